//! Measures the stack, which the start-up code has painted.

use core::ops::Range;

use cortex_m_rt::STACK_PAINT_VALUE;

fn words() -> Range<*const u32> {
    unsafe extern "C" {
        static _stack_end: u32;
        static _stack_start: u32;
    }
    &raw const _stack_end..&raw const _stack_start
}

/// The bytes of RAM that statics have left over.
pub fn size() -> usize {
    words().end.addr() - words().start.addr()
}

/// The most bytes that have been in use.
pub fn peak() -> usize {
    // SAFETY: these words are RAM, and the search ends at the first that a frame has written.
    let is_painted = |&word: &usize| unsafe { words().start.add(word).read_volatile() } == STACK_PAINT_VALUE;
    size() - 4 * (0..size() / 4).take_while(is_painted).count()
}
