//! The passes that build a bitmap: one sets a bit for each entry, and one counts the bits before each cell.

use super::pass::{Bench, Verdict, items};
use crate::build::entries::Batch;
use crate::build::groups::close_gaps;
use crate::image::bitmap::Cell;
use crate::kernels::{CHUNK, head};
use crate::wire::{Context, OrInternal, Outcome};

pub fn mark(context: &mut Context, bench: &mut Bench, batch: &mut Batch) -> Outcome<Verdict> {
    let (cells, unique) = (items::<Cell>(context, bench.memory)?, bench.index.key.unique);
    let (first, _) = close_gaps(context, batch.words, bench.index)?;
    let marked = context.kernels.vectorized(
        #[inline(always)]
        || set_bits(cells, batch.words, first, unique),
    );
    let verdict = |count| batch.get(count).map_or(Verdict::Working, |entry| Verdict::Duplicate(entry.value));
    marked.map(verdict).or_internal(context)
}

/// Returns how many words were marked, which is all unless one repeats in a unique key.
#[inline(always)]
fn set_bits(cells: &mut [Cell], words: &[i64], first: i64, unique: bool) -> Option<usize> {
    for (count, word) in words.iter().enumerate() {
        let offset = word.wrapping_sub(first) as u32;
        let cell = cells.get_mut((offset / u32::BITS) as usize)?;
        if unique && cell.has(offset) {
            return Some(count);
        }
        cell.bits |= 1 << (offset % u32::BITS);
    }
    Some(words.len())
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rank {
    cell: u32,
    /// The bits set before that cell.
    pub distinct: u32,
}

impl Rank {
    pub fn step(&mut self, context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
        let rest =
            items::<Cell>(context, bench.memory)?.get_mut(self.cell as usize..).or_internal(context)?;
        let (is_last, cells) = (rest.len() <= CHUNK, head(rest, CHUNK));
        context.spend(cells.len());
        self.cell += cells.len() as u32;
        for cell in cells {
            cell.before = self.distinct;
            self.distinct += cell.bits.count_ones();
        }
        Ok(Verdict::done_if(is_last))
    }
}
