//! Makes calls, at times first with a spoiled pointer.

use std::ptr;

use tcb_core::ValueType;
use tcb_ffi::*;

use crate::oracle::choices::Choices;
use crate::oracle::memory::Buffer;
use crate::oracle::plain::Value;

/// Calls a function and gives its status. `[place]` stands for a pointer that must not be null or misaligned,
/// and a last argument named `error` for a `tcb_error`.
macro_rules! call {
    ($caller:expr, $function:ident($($arguments:tt)*)) => { call!(@next $caller, $function [] $($arguments)*,) };
    (@next $caller:expr, $function:ident [$($done:expr),*] error,) => {
        call!(@next $caller, $function [$($done,)* $caller.error()])
    };
    (@next $caller:expr, $function:ident [$($done:expr),*] [$place:expr], $($rest:tt)*) => {
        call!(@next $caller, $function [$($done,)* $caller.pointer(&raw mut $place)] $($rest)*)
    };
    (@next $caller:expr, $function:ident [$($done:expr),*] $argument:expr, $($rest:tt)*) => {
        call!(@next $caller, $function [$($done,)* $argument] $($rest)*)
    };
    (@next $caller:expr, $function:ident [$($done:expr),*]) => {
        loop {
            let status = unsafe { $function($($done),*) };
            if $caller.counts(status) {
                break status;
            }
        }
    };
}
pub(super) use call;

pub struct Caller {
    pub choices: Choices<'static>,
    error: tcb_error,
    reporting: bool,
    spoiled: bool,
}

/// Only for the header's structs, which all start from `{0}`.
pub fn zeroed<T>() -> T {
    unsafe { std::mem::zeroed() }
}

/// Only for the header's structs, which C can copy.
pub fn copy<T>(state: &T) -> T {
    unsafe { ptr::read(state) }
}

pub fn status_of<T>(outcome: tcb_core::Result<T>) -> tcb_status {
    outcome.map_or_else(|error| error.kind() as tcb_status, |_| TCB_OK)
}

/// A value that a call wrote. A view is followed, which AddressSanitizer watches.
pub fn value(of: ValueType, bytes: &[u8]) -> Value {
    if of == ValueType::Str {
        text(unsafe { bytes.as_ptr().cast::<tcb_str>().read_unaligned() })
    } else {
        Value::from_memory(of, bytes)
    }
}

pub fn text(view: tcb_str) -> Value {
    let bytes =
        if view.size == 0 { &[] } else { unsafe { std::slice::from_raw_parts(view.data.cast(), view.size) } };
    assert!(str::from_utf8(bytes).is_ok());
    Value::Text(bytes.into())
}

impl Caller {
    pub fn new(choices: Choices<'static>) -> Self {
        Self { choices, error: zeroed(), reporting: false, spoiled: false }
    }

    pub fn pointer<T>(&mut self, pointer: *mut T) -> *mut T {
        if !self.choices.one_in(64) {
            return pointer;
        }
        self.spoiled = true;
        self.choices.pick(&[ptr::null_mut(), pointer.wrapping_byte_add(1)])
    }

    pub fn error(&mut self) -> *mut tcb_error {
        (self.error, self.reporting) = (zeroed(), !self.choices.one_in(4));
        if self.reporting { &raw mut self.error } else { ptr::null_mut() }
    }

    /// Checks what was reported. A spoiled call must have been refused, and is made again.
    pub fn counts(&mut self, status: tcb_status) -> bool {
        if std::mem::take(&mut self.reporting) {
            assert_eq!(self.error.status, status.max(TCB_OK));
            let mut out = Buffer::new(2 + self.choices.size(TCB_MESSAGE_CAPACITY));
            if status > TCB_OK {
                let length = unsafe { tcb_error_message(&self.error, out.as_mut_ptr().cast(), out.len()) };
                assert!(
                    out[length] == 0
                        && str::from_utf8(&out[..length]).is_ok()
                        && (length > 0 || out.len() < 5)
                );
            }
        }
        let spoiled = std::mem::take(&mut self.spoiled);
        assert!(!spoiled || status >= TCB_ERROR_NULL_ARGUMENT, "a spoiled call gives {status}");
        !spoiled
    }
}
