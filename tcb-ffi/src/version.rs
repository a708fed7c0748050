//! The handshake between a header and a library.

use crate::error::{Outcome, tcb_error};
use crate::status::TCB_ERROR_ABI_MISMATCH;

/// The release that this header belongs to.
pub const TCB_VERSION_MAJOR: u32 = 0;
/// See `TCB_VERSION_MAJOR`.
pub const TCB_VERSION_MINOR: u32 = 1;
/// See `TCB_VERSION_MAJOR`.
pub const TCB_VERSION_PATCH: u32 = 0;

/// Rises whenever the structs here or the bytes of a loaded table change. A library accepts only its own number,
/// because tcb.hpp reads those bytes itself.
pub const TCB_ABI_VERSION: u32 = 2;
const _: () = assert!(tcb_core::IMAGE_VERSION == 2, "the image has changed, so raise TCB_ABI_VERSION");

/// The `TCB_ABI_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn tcb_abi_version() -> u32 {
    TCB_ABI_VERSION
}

pub(crate) fn handshake(abi: u32, report: &mut tcb_error) -> Outcome {
    if abi == TCB_ABI_VERSION {
        return Ok(());
    }
    Err(report.set(TCB_ERROR_ABI_MISMATCH, abi, TCB_ABI_VERSION))
}
