//! Memory on the stack that jobs use within a step.

use crate::image::hash;
use crate::kernels::{Buffer, SMALL, WINDOW};

pub const WINDOW_WORDS: usize = if SMALL { WINDOW } else { 4 * WINDOW };
const MEMO_SLOTS: usize = if SMALL { 0 } else { 1024 };

pub type Words = Buffer<WINDOW_WORDS>;

/// It lasts for one call of the library, so that it is cleared once and not at every step.
pub struct Window {
    /// Values wait here between being read and being used. Nothing stays from one step to the next.
    pub words: Words,
    /// Made when a pass first needs it, and dropped when the next pass starts.
    pub memo: Option<Memo>,
}

impl Window {
    #[inline(always)]
    pub fn new() -> Self {
        Self { words: Words::new(), memo: None }
    }
}

/// Remembers what was found for recent words, so that a value that many rows share is not hashed again for each.
pub struct Memo {
    words: [i64; MEMO_SLOTS],
    found: [u32; MEMO_SLOTS],
}

impl Memo {
    pub fn new() -> Self {
        let mut memo = Self { words: [0; MEMO_SLOTS], found: [0; MEMO_SLOTS] };
        // A slot is empty while it holds a word that belongs elsewhere. Zero belongs in the first, and 1 does not.
        if let Some(first) = memo.words.first_mut() {
            *first = 1;
        }
        memo
    }

    #[inline(always)]
    fn place(word: i64) -> usize {
        (hash::with_word(0, word as u64) >> (u64::BITS - MEMO_SLOTS.max(2).ilog2())) as usize
    }

    #[inline(always)]
    pub fn get(&self, word: i64) -> Option<u32> {
        let place = Self::place(word);
        self.found.get(place).copied().filter(|_| self.words.get(place) == Some(&word))
    }

    #[inline(always)]
    pub fn put(&mut self, word: i64, found: u32) {
        let place = Self::place(word);
        if let Some(slot) = self.words.get_mut(place).zip(self.found.get_mut(place)) {
            (*slot.0, *slot.1) = (word, found);
        }
    }
}
