//! Keys as an option of loading, and opening a file with them in steps.

use core::ffi::{CStr, c_char, c_void};

use tcb_core::envelope::{Keys, Opening, SignedList};
use tcb_core::{Header, Options};

use crate::arguments::{Argument, call, input, output, sized};
use crate::envelope::Key;
use crate::error::{OrReport, tcb_error};
use crate::file::{tcb_file, tcb_options};
use crate::span::Span;
use crate::state::{Kind, State, build};
use crate::status::{TCB_PENDING, tcb_status};
use crate::version::handshake;

/// A game's keys, from `tcb_keys_init`. Generated loaders take it as an option. It borrows its buffer and its list.
#[repr(C)]
pub struct tcb_keys {
    opaque: [u64; 20],
    /// Counts the files that were decrypted into the buffer. When it changes, the last of them has ended.
    pub turn: usize,
    /// `tcb_open_begin`. Loaders call it through here, so that a game without keys does not link the ciphers.
    pub begin: Option<
        unsafe extern "C" fn(
            keys: *mut tcb_keys,
            name: *const c_char,
            bytes: *const c_void,
            size: usize,
            options: *const tcb_options,
            opening: *mut tcb_opening,
            error: *mut tcb_error,
        ) -> tcb_status,
    >,
    /// `tcb_open_step`, likewise.
    pub step: Option<
        unsafe extern "C" fn(
            opening: *mut tcb_opening,
            budget: usize,
            file: *mut tcb_file,
            error: *mut tcb_error,
        ) -> tcb_status,
    >,
}

pub(crate) struct HeldKeys {
    cipher: Option<Key>,
    mac: Option<Key>,
    buffer: (*mut u8, usize),
    list: Option<SignedList<'static>>,
    needs_list: bool,
}

impl HeldKeys {
    fn lend(&self) -> Keys<'_> {
        let keys = Keys::new(self.cipher.as_ref(), self.mac.as_ref());
        match self.list {
            Some(list) => keys.with_list(list),
            None if self.needs_list => keys,
            None => keys.without_list(),
        }
    }
}

impl State for tcb_keys {
    const KIND: Kind = Kind::Keys;
    const ROOM: usize = core::mem::offset_of!(Self, turn);
    type Value = HeldKeys;
}

/// A file that is being checked and decrypted. It borrows the file's bytes and the buffer of the keys.
#[repr(C)]
pub struct tcb_opening {
    opaque: [u64; 48],
}

impl State for tcb_opening {
    const KIND: Kind = Kind::Opening;
    type Value = Opening<'static>;
}

/// Copies the keys, each of which is null or has `TCB_KEY_SIZE` bytes. Encrypted files are decrypted into `buffer`,
/// one at a time, so it must hold the largest; without a cipher key it may be null. With a MAC key, go on to
/// `tcb_keys_use_list`. A library built without the `envelope` feature lacks this function and the next four.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_keys_init(
    abi: u32,
    cipher_key: *const u8,
    mac_key: *const u8,
    buffer: *mut c_void,
    buffer_size: usize,
    keys: *mut tcb_keys,
    error: *mut tcb_error,
) -> tcb_status {
    let (cipher, mac, buffer) = (cipher_key.cast::<Key>(), mac_key.cast::<Key>(), buffer.cast::<u8>());
    let arguments = [
        Argument::optional(2, cipher),
        Argument::optional(3, mac),
        Argument::output(4, buffer, buffer_size),
        Argument::output(6, keys, 1),
    ];
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&arguments, error, |report| {
            handshake(abi, report)?;
            let (cipher, mac) = (cipher.as_ref().copied(), mac.as_ref().copied());
            let held = HeldKeys { cipher, mac, buffer: (buffer, buffer_size), list: None, needs_list: true };
            State::fill(keys, Default::default(), held);
            (*keys).turn = 0;
            (*keys).begin = Some(tcb_open_begin);
            (*keys).step = Some(tcb_open_step);
            Ok(())
        })
    }
}

/// Checks the folder's `signed-tables.txt` with the MAC key. From then on only the files that it lists are opened,
/// each under its own name. After an error no list is in use, and one is required.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_keys_use_list(
    keys: *mut tcb_keys,
    list: *const c_void,
    size: usize,
    error: *mut tcb_error,
) -> tcb_status {
    let list = list.cast::<u8>();
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&[Argument::state(1, keys).written(), Argument::input(2, list, size)], error, |report| {
            let held = State::get_mut(keys);
            (held.list, held.needs_list) = (None, true);
            let mac_key = held.mac.as_ref().ok_or_else(|| report.invalid(1))?;
            held.list = Some(*SignedList::open(input(list, size), mac_key).or_report(report)?);
            State::claim(keys, [Span::of(list, size), Span::default()]);
            Ok(())
        })
    }
}

/// Opens signed files with no list, so that a swapped or an older table passes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_keys_without_list(keys: *mut tcb_keys, error: *mut tcb_error) -> tcb_status {
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&[Argument::state(1, keys).written()], error, |_| {
            let held = State::get_mut(keys);
            (held.list, held.needs_list) = (None, false);
            State::claim(keys, Default::default());
            Ok(())
        })
    }
}

/// Begins what `tcb_file_open` does, with keys. `name` is the file's without its extension, such as "Text_de".
/// The file's bytes are only read, and lie apart from the buffer. `options` may be null. A file that is refused
/// is reported by a step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_open_begin(
    keys: *mut tcb_keys,
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
    options: *const tcb_options,
    opening: *mut tcb_opening,
    error: *mut tcb_error,
) -> tcb_status {
    let bytes = bytes.cast::<u8>();
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        let (buffer, room) = State::checked(keys).map_or((core::ptr::null_mut(), 0), |held| held.buffer);
        let arguments = [
            Argument::state(1, keys).written(),
            Argument::output(1, buffer, room),
            Argument::input(2, name, 1),
            Argument::input(3, bytes, size),
            Argument::optional(5, options),
            Argument::output(6, opening, 1),
        ];
        call(&arguments, error, |report| {
            let mut settings = Options::default();
            if let Some(options) = options.as_ref() {
                sized::<tcb_options>(options.size, 5, report)?;
                options.apply(&mut settings);
            }
            let (name, file) = (CStr::from_ptr(name).to_bytes(), input(bytes, size));
            // Other files leave the keys as they are, so that threads can share them.
            let is_encrypted = Header::read(file).is_ok_and(|header| header.encrypted);
            if is_encrypted {
                (*keys).turn = (*keys).turn.wrapping_add(1);
            }
            let buffer = output(buffer, if is_encrypted { room } else { 0 });
            let place = State::claim(opening, [Span::bytes(file), Span::bytes(buffer)]);
            build(place, || Opening::new(name, file, &State::get(keys).lend(), buffer, &settings));
            Ok(())
        })
    }
}

/// Does about `budget` units of work, where a unit is four bytes. Returns `TCB_PENDING` while there is more, and
/// `TCB_OK` when it has filled `file`. An encrypted file then lies in the buffer, until the next one is begun.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_open_step(
    opening: *mut tcb_opening,
    budget: usize,
    file: *mut tcb_file,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&[Argument::state(1, opening).written(), Argument::output(3, file, 1)], error, |report| {
            let opening = State::get_mut(opening);
            if *opening.step(budget).or_report(report)? {
                let opened = opening.finish();
                let opened = opened.or_report(report)?;
                State::fill(file, [Span::bytes(opened.bytes()), Span::default()], *opened);
            } else {
                report.status = TCB_PENDING;
            }
            Ok(())
        })
    }
}
