//! The first pass: counts a key's entries, and finds the range and the order of its integers.

use super::pass::Verdict;
use crate::build::entries::Batch;
use crate::image::pages;
use crate::wire::Context;

/// A bitmap may cover this many integers for each entry, and then takes about what a hash table would.
const BITMAP_SPREAD: u32 = 16;

#[derive(Clone, Copy, Debug)]
pub struct Census {
    pub count: u32,
    pub least: i64,
    pub greatest: i64,
    /// Some entry is below the one before it.
    pub descends: bool,
    /// The entries that equal the one before them, if none descends.
    pub repeats: u32,
}

impl Census {
    pub const NEW: Self = Self { count: 0, least: i64::MAX, greatest: i64::MIN, descends: false, repeats: 0 };

    pub fn take(&mut self, context: &Context, batch: &Batch) -> Verdict {
        context.kernels.vectorized(
            #[inline(always)]
            || self.add(batch.words),
        );
        Verdict::Working
    }

    #[inline(always)]
    fn add(&mut self, words: &[i64]) {
        let ([first, later @ ..], [.., last]) = (words, words) else { return };
        // As long as the entries ascend, the greatest so far is the one before.
        self.descends |= self.count > 0 && *first < self.greatest;
        self.repeats += u32::from(self.count > 0 && *first == self.greatest);
        if !self.descends {
            // Counts stay in vectors where flags would not.
            let (mut descents, mut repeats) = (0u64, 0u64);
            for (before, word) in words.iter().zip(later) {
                (descents, repeats) =
                    (descents + u64::from(word < before), repeats + u64::from(word == before));
            }
            (self.descends, self.repeats) = (descents > 0, self.repeats + repeats as u32);
        }
        let (mut least, mut greatest) = (self.least.min(*first), self.greatest.max(*last));
        if self.descends {
            for &word in words {
                (least, greatest) = (least.min(word), greatest.max(word));
            }
        }
        (self.least, self.greatest, self.count) = (least, greatest, self.count + words.len() as u32);
    }

    /// From the least to the greatest.
    pub fn distance(&self) -> u64 {
        self.greatest.wrapping_sub(self.least) as u64
    }

    /// How many integers lie from the least to the greatest, or `u32::MAX` if that is more.
    pub fn span(&self) -> u32 {
        if self.count == 0 { 0 } else { u32::try_from(self.distance()).unwrap_or(u32::MAX).saturating_add(1) }
    }

    /// No fewer than the distinct integers, and exactly those if they ascend.
    pub fn most_distinct(&self) -> u32 {
        if self.descends { self.count } else { self.count - self.repeats }
    }

    /// Whether a bitmap of this many bits would be too large for these entries.
    pub fn is_too_sparse(&self, bits: u32) -> bool {
        bits / BITMAP_SPREAD > self.count + 32
    }

    /// The size of the pages that are worth a try, as a power of two.
    ///
    /// They take at most two bytes an entry, which is less than the hash table and lists that may replace them.
    /// So an index never takes more memory on the way than in the end, which measuring relies on.
    pub fn page_shift(&self) -> Option<u32> {
        let pages = (self.count / 4).min(self.most_distinct() / 16 + 64).checked_sub(1)?;
        (0..=pages::LARGEST_SHIFT).find(|&shift| self.distance() >> shift < pages.into())
    }
}
