//! Memory on the stack that jobs use within a step.

use crate::kernels::{SMALL, WINDOW};

pub const WINDOW_WORDS: usize = if SMALL { WINDOW } else { 2 * WINDOW };
const MEMO_SLOTS: usize = if SMALL { 0 } else { 1024 };

/// It lasts for one call of the library, so that it is cleared once and not at every step.
pub struct Window {
    /// Values wait here between being read and being used. Nothing stays from one step to the next.
    pub words: [u64; WINDOW_WORDS],
    /// Made when a pass first needs it, and dropped when the next pass starts.
    pub memo: Option<Memo>,
}

impl Window {
    #[inline(always)]
    pub fn new() -> Self {
        Self { words: [0; WINDOW_WORDS], memo: None }
    }
}

/// Remembers what was found for recent strings, so that a dictionary's entry is not hashed again for every row.
pub struct Memo {
    /// The low half of a string's word, and one more than what was found; or zeroes.
    slots: [[u32; 2]; MEMO_SLOTS],
}

impl Memo {
    pub fn new() -> Self {
        Self { slots: [[0; 2]; MEMO_SLOTS] }
    }

    /// A field's text is less than 4 GiB, so the low halves of its words differ.
    #[inline(always)]
    fn place(word: i64) -> usize {
        ((word as u32).wrapping_mul(0x9E37_79B1) >> (32 - MEMO_SLOTS.max(2).ilog2())) as usize
    }

    #[inline(always)]
    pub fn get(&self, word: i64) -> Option<u32> {
        let &[held, found] = self.slots.get(Self::place(word))?;
        found.checked_sub(1).filter(|_| held == word as u32)
    }

    #[inline(always)]
    pub fn put(&mut self, word: i64, found: u32) {
        if let Some(slot) = self.slots.get_mut(Self::place(word)) {
            *slot = [word as u32, found + 1];
        }
    }
}
