//! Unseals or authenticates a single file in one call, with no signed list.

use core::ffi::c_void;

use tcb_core::envelope::{self, Keys};

use crate::arguments::{Argument, call, input, output};
use crate::error::{OrReport, tcb_error};
use crate::status::tcb_status;

/// The bytes in a key.
pub const TCB_KEY_SIZE: usize = 32;

pub(crate) type Key = [u8; TCB_KEY_SIZE];

/// Checks the MAC and decrypts in place, so that the bytes can be opened. On an error they are as they were.
/// Each key is null or has `TCB_KEY_SIZE` bytes. With `mac_key`, a file that is not signed is refused; without
/// it, no MAC is checked. A library built without the `envelope` feature lacks this function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_unseal(
    bytes: *mut c_void,
    size: usize,
    cipher_key: *const u8,
    mac_key: *const u8,
    error: *mut tcb_error,
) -> tcb_status {
    let (bytes, cipher_key, mac_key) = (bytes.cast::<u8>(), cipher_key.cast::<Key>(), mac_key.cast::<Key>());
    let arguments =
        [Argument::output(1, bytes, size), Argument::optional(3, cipher_key), Argument::optional(4, mac_key)];
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&arguments, error, |report| {
            let keys = Keys::new(cipher_key.as_ref(), mac_key.as_ref());
            envelope::unseal(output(bytes, size), &keys).or_report(report).copied()
        })
    }
}

/// Checks the MAC and writes nothing. The file can then be opened with `tcb_options.skip_mac`.
/// A library built without the `envelope` feature lacks this function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_authenticate(
    bytes: *const c_void,
    size: usize,
    mac_key: *const u8,
    error: *mut tcb_error,
) -> tcb_status {
    let (bytes, mac_key) = (bytes.cast::<u8>(), mac_key.cast::<Key>());
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&[Argument::input(1, bytes, size), Argument::input(3, mac_key, 1)], error, |report| {
            envelope::authenticate(input(bytes, size), &*mac_key).or_report(report).copied()
        })
    }
}
