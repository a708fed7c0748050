//! The passes that build pages: one finds each page's least and greatest integer, and one gives each its bits.

use super::pass::{Bench, Verdict, items};
use crate::build::entries::Batch;
use crate::image::pages;
use crate::kernels::{CHUNK, head};
use crate::wire::{Context, OrInternal, Outcome};

/// A page before it has its bits. Both members only rise, so all zeroes is a page with no integer.
type Extent = [u32; 2];

pub fn find_extents(context: &mut Context, bench: &mut Bench, batch: &Batch) -> Outcome<Verdict> {
    let (extents, key) = (items::<Extent>(context, bench.memory)?, bench.index.key);
    for word in &*batch.words {
        let (number, within) = pages::split(key.offset(*word), key.page_shift).or_internal(context)?;
        let [inverted_least, end] = extents.get_mut(number).or_internal(context)?;
        (*inverted_least, *end) = ((*inverted_least).max(!within), (*end).max(within + 1));
    }
    Ok(Verdict::Working)
}

/// Turns the extents into pages.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allot {
    page: u32,
    /// The bits before that page, or `u32::MAX` if they are more.
    pub bits: u32,
}

impl Allot {
    pub fn step(&mut self, context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
        let rest =
            items::<Extent>(context, bench.memory)?.get_mut(self.page as usize..).or_internal(context)?;
        let (is_last, extents) = (rest.len() <= CHUNK, head(rest, CHUNK));
        context.spend(extents.len());
        self.page += extents.len() as u32;
        for extent in extents {
            let [least, end] = [!extent[0], extent[1]];
            *extent = bytemuck::must_cast(pages::Page { least, first_bit: self.bits });
            self.bits = self.bits.saturating_add(end.saturating_sub(least));
        }
        Ok(Verdict::done_if(is_last))
    }
}
