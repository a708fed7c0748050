//! Errors as C sees them, and their messages.

use core::ffi::{CStr, c_char};
use core::ptr;

use tcb_core::{Error, ErrorKind};

use crate::status::*;

/// A buffer of this size holds any message and its NUL.
pub const TCB_MESSAGE_CAPACITY: usize = 256;
const _: () = assert!(TCB_MESSAGE_CAPACITY > tcb_core::MESSAGE_CAPACITY);

/// Why a call failed. `tcb_error_message` turns it into a sentence.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct tcb_error {
    /// What the call returned.
    pub status: tcb_status,
    /// The column's tag, or 0.
    pub tag: u32,
    /// The offending figure.
    pub found: i64,
    /// The figure that was allowed or is needed.
    pub expected: i64,
    /// Where in the file the reader stood, or 0.
    pub offset: usize,
    /// The name of the table, from its schema, or null.
    pub table: *const c_char,
    /// The name of the field, from its schema, or null.
    pub field: *const c_char,
    /// The value of the key that the error is about, for `tcb_error_message` to show.
    pub key: [u8; 40],
}

/// Says that the error has been written down. It is empty so that results stay in registers.
pub(crate) struct Reported(());

pub(crate) type Outcome<T = ()> = Result<T, Reported>;

impl tcb_error {
    pub(crate) const NONE: Self = Self {
        status: TCB_OK,
        tag: 0,
        found: 0,
        expected: 0,
        offset: 0,
        table: ptr::null(),
        field: ptr::null(),
        key: [0; Error::KEY_SIZE],
    };

    #[cold]
    #[inline(never)]
    pub(crate) fn set(&mut self, status: tcb_status, found: u32, expected: u32) -> Reported {
        (self.status, self.found, self.expected) = (status, found.into(), expected.into());
        Reported(())
    }

    /// Refuses the argument at `position`, counted from 1.
    pub(crate) fn invalid(&mut self, position: u32) -> Reported {
        self.set(TCB_ERROR_INVALID_ARGUMENT, position, 0)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn copy_from(&mut self, error: &Error) -> Reported {
        (self.status, self.found, self.expected) =
            (error.kind() as tcb_status, error.found(), error.expected());
        (self.tag, self.offset, self.key) = (error.tag().unwrap_or(0), error.offset(), *error.key());
        Reported(())
    }
}

pub(crate) trait OrReport<T> {
    /// Borrows, because taking a large value out of its result would copy it twice.
    fn or_report(&self, report: &mut tcb_error) -> Outcome<&T>;
}

impl<T> OrReport<T> for tcb_core::Result<T> {
    #[inline(always)]
    fn or_report(&self, report: &mut tcb_error) -> Outcome<&T> {
        self.as_ref().map_err(|error| report.copy_from(error))
    }
}

/// Writes a sentence such as "Item.price (tag 3): the file has i64, the field is i32", and a NUL.
/// A sentence that does not fit is cut between characters. Returns its length as written, without the NUL,
/// or 0 if an argument is unusable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_error_message(
    error: *const tcb_error,
    out: *mut c_char,
    capacity: usize,
) -> usize {
    if error.is_null() || !error.is_aligned() || out.is_null() || capacity == 0 {
        return 0;
    }
    // SAFETY: the error was just checked, and its names are null or those of a schema.
    let (error, table, field) = unsafe { (&*error, name((*error).table), name((*error).field)) };
    let kind = ErrorKind::ALL.get((error.status as usize).wrapping_sub(1));
    let message = match kind {
        Some(&kind) => Error::new(kind, error.found, error.expected)
            .with_tag(error.tag)
            .with_offset(error.offset)
            .with_key(error.key)
            .message_naming(table, field),
        None => border_message(error),
    };
    let length = message.floor_char_boundary(capacity - 1);
    // SAFETY: `out` has `capacity` bytes, which is more than `length`. The error is no longer borrowed.
    unsafe {
        ptr::copy_nonoverlapping(message.as_ptr(), out.cast(), length);
        out.add(length).write(0);
    }
    length
}

unsafe fn name<'a>(name: *const c_char) -> &'a [u8] {
    // SAFETY: the caller passes null or a C string.
    if name.is_null() { &[] } else { unsafe { CStr::from_ptr(name) }.to_bytes() }
}

/// The sentences of the statuses that tcb-core does not know.
fn border_message(error: &tcb_error) -> tcb_core::Message {
    let sentence = match error.status {
        TCB_OK | TCB_PENDING | TCB_ABSENT => "no error",
        TCB_ERROR_NULL_ARGUMENT => "argument # is null",
        TCB_ERROR_MISALIGNED_ARGUMENT => "argument # is misaligned",
        TCB_ERROR_OVERLAPPING_ARGUMENT => "argument # overlaps other memory of the call",
        TCB_ERROR_INVALID_ARGUMENT => "argument # is out of range or was never filled",
        TCB_ERROR_ABI_MISMATCH => "tcb.h does not match the library; take both from one release",
        _ => "unknown status",
    };
    let mut message = tcb_core::Message::new();
    for byte in sentence.bytes() {
        // No function has more than nine arguments.
        let byte = if byte == b'#' { b'0' | (error.found as u8 & 0xF) } else { byte };
        let _ = message.push(char::from(byte & 0x7F));
    }
    message
}
