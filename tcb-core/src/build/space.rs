//! Hands out an arena's free bytes: the image grows from the front, and scratch from the back.
//!
//! ```text
//! 0            front              scratch_at            size
//! | image  ->  |       gap        |  <-  scratch        |
//! ```
//!
//! Measuring makes the same calls on a *dry* space, which only counts. That is why its figures are exact.

use core::ops::Range;

use super::arena::Arena;
use crate::kernels::{CHUNK, part_mut};
use crate::terms::ErrorKind;
use crate::wire::{Context, OrInternal, Outcome};

const ALIGN: u64 = Arena::ALIGN as u64;
/// Places in an image are 32 bits.
const LARGEST: u32 = u32::MAX - (ALIGN as u32 - 1);

/// How much scratch is out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    counted: u32,
    /// A dry space hands out less than it counts.
    real: u32,
}

#[derive(Clone, Debug)]
pub struct Space {
    pub front: u32,
    pub scratch: Mark,
    pub peak: u32,
    pub dry: bool,
    /// The bytes that exist: the arena's, or those of measuring's scratch.
    size: u32,
    /// What is to be cleared before the job's next step.
    uncleared: Range<u32>,
}

/// What a dry space has counted.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    front: u32,
    scratch: u32,
    peak: u32,
}

/// The arena's free bytes, cut where the space has divided them. A dry space has no image.
pub struct Regions<'m> {
    pub image: &'m mut [u8],
    pub gap: &'m mut [u8],
    pub scratch: &'m mut [u8],
}

impl Space {
    pub fn new(size: usize, dry: bool) -> Self {
        let size = size.min(LARGEST as usize) as u32;
        Self { front: 0, scratch: Mark::default(), peak: 0, dry, size, uncleared: 0..0 }
    }

    pub fn tally(&self) -> Tally {
        Tally { front: self.front, scratch: self.scratch.counted, peak: self.peak }
    }

    /// Makes this space dry, to count on from `tally`.
    pub fn count_on_from(&mut self, Tally { front, scratch, peak }: Tally) {
        (self.dry, self.front, self.scratch.counted, self.peak) = (true, front, scratch, peak);
    }

    /// Takes bytes for the image, and returns where they are. `align` is a power of two.
    pub fn resident(&mut self, context: &mut Context, size: u64, align: u32) -> Outcome<u32> {
        let at = (self.front + (align - 1)) & !(align - 1);
        self.need(context, u64::from(at) + size + u64::from(self.scratch.counted))?;
        self.front = at + size as u32;
        Ok(at)
    }

    /// Takes words for the image, which will be zero at the job's next step.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn zeroed(&mut self, context: &mut Context, size: u64) -> Outcome<u32> {
        let at = self.resident(context, size, 4)?;
        self.clear(at..self.front);
        Ok(at)
    }

    /// Has these bytes cleared before the job's next step.
    pub fn clear(&mut self, bytes: Range<u32>) {
        self.uncleared = bytes;
    }

    /// Clears some of what was asked for. Returns whether there was any.
    pub fn step_clearing(&mut self, context: &mut Context, memory: &mut [u8]) -> Outcome<bool> {
        let count = self.uncleared.len().min(16 * CHUNK);
        if count > 0 {
            part_mut(memory, self.uncleared.start as usize, count).or_internal(context)?.fill(0);
            context.spend(count / 16);
            self.uncleared.start += count as u32;
        }
        Ok(count > 0)
    }

    /// Takes scratch, at a multiple of 8. A dry space counts `size`, and really takes only `dry_size`.
    pub fn temporary(&mut self, context: &mut Context, size: u64, dry_size: u64) -> Outcome<u32> {
        let counted = u64::from(self.scratch.counted) + size.next_multiple_of(8);
        self.need(context, u64::from(self.front) + counted)?;
        let real =
            if self.dry { u64::from(self.scratch.real) + dry_size.next_multiple_of(8) } else { counted };
        if real > self.size.into() {
            return Err(context.fail(
                ErrorKind::ScratchTooSmall,
                self.size.into(),
                real.next_multiple_of(ALIGN),
            ));
        }
        self.scratch = Mark { counted: counted as u32, real: real as u32 };
        Ok(self.scratch_at())
    }

    /// Where the newest scratch starts, and the gap ends.
    pub fn scratch_at(&self) -> u32 {
        self.size - self.scratch.real
    }

    /// Fails unless the gap has this many bytes.
    pub fn need_gap(&mut self, context: &mut Context, size: u64) -> Outcome {
        self.need(context, u64::from(self.front + self.scratch.counted) + size)
    }

    pub fn need(&mut self, context: &mut Context, total: u64) -> Outcome {
        let total = total.next_multiple_of(ALIGN);
        if total > LARGEST.into() {
            return Err(context.fail(ErrorKind::OutOfMemory, LARGEST.into(), total));
        }
        if !self.dry && total > self.size.into() {
            return Err(context.fail(ErrorKind::ArenaTooSmall, self.size.into(), total));
        }
        self.peak = self.peak.max(total as u32);
        Ok(())
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn regions<'m>(&self, memory: &'m mut [u8]) -> Option<Regions<'m>> {
        let (below, scratch) = memory.split_at_mut_checked(self.scratch_at() as usize)?;
        let (image, gap) = below.split_at_mut_checked(if self.dry { 0 } else { self.front as usize })?;
        Some(Regions { image, gap, scratch })
    }

    /// The image's size, were it complete now.
    pub fn image_size(&self) -> u32 {
        self.front.next_multiple_of(ALIGN as u32)
    }
}
