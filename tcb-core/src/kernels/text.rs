//! Bytes as text.
#![allow(unsafe_code)]

use super::portable::is_utf8;

/// The bytes as text, if they are UTF-8. It takes less code than `core`'s check.
pub fn as_text(bytes: &[u8]) -> Option<&str> {
    // SAFETY: they are checked first.
    is_utf8(bytes).then(|| unsafe { core::str::from_utf8_unchecked(bytes) })
}
