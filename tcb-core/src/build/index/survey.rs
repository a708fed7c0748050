//! The first pass: counts a key's entries, and finds the range and the order of its integers.

use super::pass::{Bench, Verdict};
use crate::wire::{Context, Outcome};

#[derive(Clone, Copy, Debug)]
pub struct Survey {
    pub count: u32,
    pub least: i64,
    pub greatest: i64,
    /// Some entry is below the one before it.
    pub descends: bool,
    /// The entries that equal the one before them, counted until one descends.
    pub repeats: u32,
}

impl Survey {
    pub const NEW: Self = Self { count: 0, least: i64::MAX, greatest: i64::MIN, descends: false, repeats: 0 };

    pub fn step(&mut self, context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
        bench.with_batches(context, |context, batch, _| {
            context.kernels.vectorized(
                #[inline(always)]
                || self.add(batch.words),
            );
            Ok(Verdict::Working)
        })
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

    /// How many integers lie from the least to the greatest, or `u32::MAX` if that is more.
    pub fn span(&self) -> u32 {
        let distance = self.greatest.wrapping_sub(self.least) as u64;
        if self.count == 0 { 0 } else { u32::try_from(distance).unwrap_or(u32::MAX).saturating_add(1) }
    }
}
