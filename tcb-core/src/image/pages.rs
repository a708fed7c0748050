//! Closes the wide gaps between clusters of integers, such as 100001, 100002, 200001, so that a bitmap can hold them.
//!
//! The integers are cut into pages of one size. A page has bits only from its least integer to its greatest.
//!
//! ```text
//! | least | first bit | least | first bit | ... | unused | number of bits | the bitmap |      each a u32
//! |------ page 0 -----|------ page 1 -----|
//! ```

use bytemuck::{Pod, Zeroable};

use crate::kernels::part;

/// A page holds at most two to this power of integers.
pub const LARGEST_SHIFT: u32 = 31;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Page {
    /// Counted from the page's start.
    pub least: u32,
    pub first_bit: u32,
}

/// The bytes of `count` pages and of their end.
pub fn size(count: u32) -> u32 {
    (count + 1) * size_of::<Page>() as u32
}

/// The pages that start at `at`, and their end.
#[inline(always)]
pub fn all(bytes: &[u8], at: u32, count: u32) -> Option<&[Page]> {
    bytemuck::try_cast_slice(part(bytes, at as usize, size(count) as usize)?).ok()
}

/// The number of an offset's page, and its place there.
#[inline(always)]
pub fn split(offset: u64, shift: u8) -> Option<(usize, u32)> {
    let shift = u32::from(shift) & LARGEST_SHIFT;
    Some((usize::try_from(offset >> shift).ok()?, offset as u32 & !(u32::MAX << shift)))
}

/// The bit of an offset, if its page has one for it.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub fn bit_of(pages: &[Page], shift: u8, offset: u64) -> Option<u32> {
    let (number, within) = split(offset, shift)?;
    let [page, next] = pages.get(number..)?.first_chunk()?;
    let distance = within.wrapping_sub(page.least);
    (distance < next.first_bit - page.first_bit).then(|| page.first_bit + distance)
}
