//! Row numbers in the one to four bytes that a table needs.
//!
//! ```text
//! | number 0 | number 1 | ... | PADDING |      each is read as four bytes, and cut to its width
//! ```

use crate::kernels::{SMALL, part_mut, read};

/// The bytes behind the last number that reading it may touch.
pub const PADDING: u32 = 3;

/// The bytes that hold any number below `count`.
pub fn width(count: u32) -> u8 {
    4 - (count.saturating_sub(1) | 1).leading_zeros() as u8 / 8
}

#[inline(always)]
pub fn get(bytes: &[u8], at: u32, width: u8) -> Option<u32> {
    let (word, spare) = (read::<u32>(bytes, at)?, 32u32.wrapping_sub(8 * u32::from(width)));
    Some(if cfg!(target_endian = "little") {
        word & u32::MAX.wrapping_shr(spare)
    } else {
        word.wrapping_shr(spare)
    })
}

#[inline(always)]
#[must_use]
pub fn put(bytes: &mut [u8], at: u32, width: u8, number: u32) -> Option<()> {
    let spare = 32u32.wrapping_sub(8 * u32::from(width));
    let word = if cfg!(target_endian = "little") { number } else { number.wrapping_shl(spare) }.to_ne_bytes();
    // Stores of a known size are one or two instructions, where a copy would be a call.
    match part_mut(bytes, at as usize, width.into())? {
        [a, b] if !SMALL => [*a, *b] = [word[0], word[1]],
        [a, b, c] if !SMALL => [*a, *b, *c] = [word[0], word[1], word[2]],
        [a] if !SMALL => *a = word[0],
        place => place.copy_from_slice(word.get(..place.len())?),
    }
    Some(())
}
