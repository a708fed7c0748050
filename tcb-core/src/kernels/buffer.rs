//! Memory on the stack that is cleared only as far as it is used.
#![allow(unsafe_code)]

use core::mem::MaybeUninit;

use bytemuck::Pod;

/// What it lends holds zeroes, or what an earlier borrower left there.
pub struct Buffer<const WORDS: usize> {
    /// The words before this one have values.
    cleared: usize,
    words: [MaybeUninit<u64>; WORDS],
}

impl<const WORDS: usize> Buffer<WORDS> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { cleared: 0, words: [const { MaybeUninit::uninit() }; WORDS] }
    }

    /// Lends `count` items, or as many as fit.
    #[inline(always)]
    pub fn lend<T: Pod>(&mut self, count: usize) -> &mut [T] {
        const { assert!(align_of::<T>() <= align_of::<u64>()) };
        let count = count.min(8 * WORDS / size_of::<T>());
        let words = (count * size_of::<T>()).div_ceil(8);
        if words > self.cleared {
            self.clear_to(words);
        }
        // SAFETY: the items lie within words that have values and are aligned for them, and any bytes are a `T`.
        unsafe { core::slice::from_raw_parts_mut(self.words.as_mut_ptr().cast(), count) }
    }

    /// Lends one item, which must fit.
    #[inline(always)]
    pub fn lend_one<T: Pod>(&mut self) -> &mut T {
        const { assert!(size_of::<T>() <= 8 * WORDS) };
        &mut self.lend(1)[0]
    }

    #[inline(never)]
    fn clear_to(&mut self, words: usize) {
        for word in self.words.iter_mut().take(words).skip(self.cleared) {
            word.write(0);
        }
        self.cleared = words;
    }
}
