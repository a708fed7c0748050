//! Each kernel in plain Rust. The SIMD versions must agree with these, and use them for their tails.

mod counters;
mod packed;
mod utf8;

use super::abreast::{Abreast, transpose_plainly};
pub use counters::{counters, runs};
pub use packed::{Packing, store_low, unpack_bits, unpack32, unpack64};
pub use utf8::is_utf8;
#[cfg(test)]
pub use utf8::is_utf8_bytewise;

pub use super::checked_once::max;

/// Fills `out` with `before + step`, `before + 2 * step` and so on. A step of 0 is a plain fill.
#[inline(always)]
pub fn ramp(out: &mut [u32], before: u32, step: u32) {
    let mut value = before;
    for slot in out {
        value = value.wrapping_add(step);
        *slot = value;
    }
}

/// Turns differences into values. Returns the last.
#[inline]
pub fn prefix_sum(values: &mut [u32], before: u32) -> u32 {
    values.iter_mut().fold(before, |sum, value| {
        *value = value.wrapping_add(sum);
        *value
    })
}

/// Replaces each index, which the caller has checked, by its little-endian entry.
#[inline]
pub fn lookup32(entries: &[[u8; 4]], indexes: &mut [u32]) {
    for index in indexes {
        *index = entries.get(*index as usize).map_or(0, |entry| u32::from_le_bytes(*entry));
    }
}

#[inline]
pub fn lookup64(entries: &[[u8; 8]], indexes: &[u32], out: &mut [u64]) {
    for (&index, value) in indexes.iter().zip(out) {
        *value = entries.get(index as usize).map_or(0, |entry| u64::from_le_bytes(*entry));
    }
}

pub fn store_abreast(place: Abreast, rows: &mut [u8], words: &[u32]) -> Option<()> {
    place.store(rows, words, transpose_plainly)
}
