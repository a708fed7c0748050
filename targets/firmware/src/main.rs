//! Uses TCB tables on a Cortex-M4 with 64 KiB of RAM. The files stay in flash.
//!
//! `targets/check cortex-m4` runs it under qemu. It ends with status 0 only if every value is right.
#![no_std]
#![no_main]

mod arena;
mod curve;
mod heap;
mod stack;
mod stream;
mod tables;

use defmt::{assert_eq, info, unwrap, warn};
use defmt_semihosting as _;
use semihosting::process::exit;
use tcb_core::{ErrorKind, File};

#[cortex_m_rt::entry]
fn main() -> ! {
    unwrap!(arena::load_and_look_up());
    unwrap!(stream::stream_the_curve());
    unwrap!(heap::load_until_it_is_full());
    log_a_refusal();
    info!("peak stack: {} of {} bytes", stack::peak(), stack::size());
    defmt::assert!(stack::peak() < stack::size());
    exit(0)
}

#[inline(never)]
fn log_a_refusal() {
    let interrupted_download = &tables::ITEMS[..tables::ITEMS.len() - 9];
    let error = unwrap!(File::open(interrupted_download).err());
    warn!("refused: {}", error);
    warn!("in words: {=str}", error.message().as_str());
    assert_eq!(error.kind(), ErrorKind::Truncated);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    defmt::error!("panicked");
    exit(1)
}

#[cortex_m_rt::exception]
unsafe fn HardFault(frame: &cortex_m_rt::ExceptionFrame) -> ! {
    defmt::error!("hard fault at {=u32:#x}", frame.pc());
    exit(2)
}
