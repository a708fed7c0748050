//! The hash of a key. It is the same on every processor, because an index's size depends on it.
//!
//! It need not be secret: keys that collide on purpose make the index a sorted one.

use crate::kernels::SMALL;

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
/// Only this much of a string counts, so that hashing one is a bounded piece of work.
const HASHED_BYTES: usize = 1024;

/// Adds an integer to a hash, which starts at 0.
#[inline(always)]
pub fn with_word(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(29) ^ word).wrapping_mul(GOLDEN)
}

/// Adds a string or a uuid: its little-endian words, the last one filled up with zeroes, and then its length.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub fn with_bytes(hash: u64, bytes: &[u8]) -> u64 {
    let hashed = &bytes[..bytes.len().min(HASHED_BYTES)];
    let whole = hashed.split_last().map_or(&[][..], |(_, before)| before.as_chunks().0);
    let hash = whole.iter().fold(hash, |hash, word| with_word(hash, u64::from_le_bytes(*word)));
    with_word(with_word(hash, last_word(hashed, hashed.len() - 8 * whole.len())), bytes.len() as u64)
}

/// The last `count` bytes, up to eight, as a little-endian number.
#[inline(always)]
fn last_word(bytes: &[u8], count: usize) -> u64 {
    if !SMALL && let Some(eight) = bytes.last_chunk() {
        return u64::from_le_bytes(*eight).wrapping_shr(64 - 8 * count as u32);
    }
    if !SMALL && let Some((low, high)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        let (low, high) = (u64::from(u32::from_le_bytes(*low)), u64::from(u32::from_le_bytes(*high)));
        return low | high.wrapping_shl(8 * (count as u32 - 4));
    }
    bytes.iter().rev().take(count).fold(0, |word, &byte| word << 8 | u64::from(byte))
}
