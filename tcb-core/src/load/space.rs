//! Hands out an arena's free bytes: the table grows from the front, and scratch from the back.
//!
//! Measuring makes the same calls on a *dry* space, which only counts. That is why its figures are exact.

use super::arena::Arena;
use crate::error::ErrorKind;
use crate::schema::PointerWidth;
use crate::streams::{Block, Outcome};

const ALIGN: u64 = Arena::ALIGN as u64;
/// Places in a table are 32 bits.
const LARGEST: u32 = u32::MAX - (ALIGN as u32 - 1);

/// How much scratch is out.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    back: u32,
    /// What a dry space really had to hand out.
    real: u32,
}

impl Mark {
    pub const NONE: Self = Self { back: 0, real: 0 };
}

#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub front: u32,
    pub scratch: Mark,
    pub peak: u32,
    pub pointer: PointerWidth,
    pub dry: bool,
    /// The bytes that exist: the arena's, or those of measuring's scratch.
    size: u32,
}

impl Space {
    pub fn new(size: usize, pointer: PointerWidth, dry: bool) -> Self {
        Self { front: 0, scratch: Mark::NONE, peak: 0, pointer, dry, size: size.min(LARGEST as usize) as u32 }
    }

    /// Takes bytes for the table, and returns where they are. `align` is a power of two.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn resident(&mut self, block: &mut Block, size: u64, align: u32) -> Outcome<u32> {
        let at = (self.front + (align - 1)) & !(align - 1);
        self.need(block, u64::from(at) + size + u64::from(self.scratch.back))?;
        self.front = at + size as u32;
        Ok(at)
    }

    /// Takes scratch, at a multiple of 8. A dry space counts `size`, and really takes only `dry_size`.
    pub fn temporary(&mut self, block: &mut Block, size: u64, dry_size: u64) -> Outcome<u32> {
        let back = u64::from(self.scratch.back) + size.next_multiple_of(8);
        self.need(block, u64::from(self.front) + back)?;
        let real = if self.dry { u64::from(self.scratch.real) + dry_size.next_multiple_of(8) } else { back };
        if real > self.size.into() {
            return Err(block.refuse(
                ErrorKind::ScratchTooSmall,
                self.size.into(),
                real.next_multiple_of(ALIGN),
            ));
        }
        self.scratch = Mark { back: back as u32, real: real as u32 };
        Ok(self.scratch_at())
    }

    /// Where the newest scratch starts, and the gap ends.
    pub fn scratch_at(&self) -> u32 {
        self.size - self.scratch.real
    }

    pub fn scratch_size(&self) -> u32 {
        self.scratch.back
    }

    pub fn need(&mut self, block: &mut Block, total: u64) -> Outcome {
        let total = total.next_multiple_of(ALIGN);
        if total > LARGEST.into() {
            return Err(block.refuse(ErrorKind::OutOfMemory, LARGEST.into(), total));
        }
        if !self.dry && total > self.size.into() {
            return Err(block.refuse(ErrorKind::ArenaTooSmall, self.size.into(), total));
        }
        self.peak = self.peak.max(total as u32);
        Ok(())
    }

    /// The table's size once it is complete.
    pub fn table_size(&self) -> u32 {
        self.front.next_multiple_of(ALIGN as u32)
    }
}
