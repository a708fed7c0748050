//! A set of small integers that also knows how many of them lie below each.
//!
//! ```text
//! | bits for 0..32 | count before | bits for 32..64 | count before | ...      each a u32
//! ```

use bytemuck::{Pod, Zeroable};

use crate::kernels::{part, read};

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Cell {
    pub bits: u32,
    pub before: u32,
}

/// The bytes of a bitmap for the integers below `span`.
pub fn size(span: u32) -> u32 {
    span.div_ceil(u32::BITS) * size_of::<Cell>() as u32
}

/// All cells of a bitmap that starts at `at`.
#[inline(always)]
pub fn cells(bytes: &[u8], at: u32, span: u32) -> Option<&[Cell]> {
    bytemuck::try_cast_slice(part(bytes, at as usize, size(span) as usize)?).ok()
}

/// The cell that holds `offset`, in a bitmap that starts at `at`.
#[inline(always)]
pub fn cell(bytes: &[u8], at: u32, offset: u32) -> Option<Cell> {
    read(bytes, at.wrapping_add(offset / u32::BITS * size_of::<Cell>() as u32))
}

impl Cell {
    #[inline(always)]
    pub fn has(self, offset: u32) -> bool {
        self.bits >> (offset % u32::BITS) & 1 != 0
    }

    /// How many members are below `offset`.
    #[inline(always)]
    pub fn rank(self, offset: u32) -> u32 {
        self.before + (self.bits & !(u32::MAX << (offset % u32::BITS))).count_ones()
    }
}
