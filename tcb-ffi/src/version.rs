//! The handshake between a header and a library.

use crate::error::{Outcome, tcb_error};
use crate::status::TCB_ERROR_ABI_MISMATCH;

/// The release that this header belongs to.
pub const TCB_VERSION_MAJOR: u32 = 0;
/// See `TCB_VERSION_MAJOR`.
pub const TCB_VERSION_MINOR: u32 = 1;
/// See `TCB_VERSION_MAJOR`.
pub const TCB_VERSION_PATCH: u32 = 0;

/// Rises whenever this header gains something. A library accepts its own number and all earlier ones.
pub const TCB_ABI_VERSION: u32 = 1;

/// The `TCB_ABI_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn tcb_abi_version() -> u32 {
    TCB_ABI_VERSION
}

pub(crate) fn handshake(abi: u32, report: &mut tcb_error) -> Outcome {
    if (1..=TCB_ABI_VERSION).contains(&abi) {
        return Ok(());
    }
    Err(report.set(TCB_ERROR_ABI_MISMATCH, abi, TCB_ABI_VERSION))
}
