//! The passes that build a bitmap: one sets a bit for each entry, and one counts the bits before each cell.

use super::pass::{Bench, Verdict, items};
use crate::image::bitmap::Cell;
use crate::kernels::{CHUNK, head};
use crate::wire::{Context, OrInternal, Outcome};

pub fn mark(context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
    bench.with_batch(context, |context, batch, tools| {
        let (cells, first, unique) =
            (items::<Cell>(context, tools.memory)?, tools.index.key.first, tools.index.key.unique);
        for entry in batch.iter() {
            let offset = entry.word.wrapping_sub(first) as u32;
            let cell = cells.get_mut((offset / u32::BITS) as usize).or_internal(context)?;
            if unique && cell.has(offset) {
                return Ok(Verdict::Duplicate(entry.value));
            }
            cell.bits |= 1 << (offset % u32::BITS);
        }
        Ok(Verdict::Working)
    })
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
