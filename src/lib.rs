//! `libtcb.a`: the C ABI of `tcb-ffi`, with the panic handler that a library without `std` needs.
//!
//! Only release builds are shipped. The others unwind, so they link `std`.
#![cfg_attr(panic = "abort", no_std)]

pub use tcb_ffi::*;

/// Nothing calls this, as a build with the `no-panic` feature shows.
#[cfg(panic = "abort")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    #[cfg(feature = "no-panic")]
    {
        #[allow(unsafe_code)]
        unsafe extern "C" {
            safe fn tcb_panic_is_reachable();
        }
        tcb_panic_is_reachable();
    }
    loop {}
}
