//! Counters, and runs of them.

use crate::kernels::bulk::{self, mostly_short};

/// The bytes of the longest `counter32`.
pub const LONGEST_COUNTER: usize = 5;

/// The bytes whose top bits make one word.
const BLOCK: usize = 64;
const TOP_BITS: u64 = 0x8080_8080_8080_8080;

/// One `counter32` and its length, unless it is cut short or too long.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub fn counter(source: &[u8]) -> Option<(i32, usize)> {
    let mut folded = 0u32;
    for index in 0..LONGEST_COUNTER {
        let byte = *source.get(index)?;
        if index == LONGEST_COUNTER - 1 && byte > 0x0F {
            break;
        }
        folded |= u32::from(byte & 0x7F) << (7 * index);
        if byte < 0x80 {
            return Some(((folded >> 1) as i32 ^ -((folded & 1) as i32), index + 1));
        }
    }
    None
}

/// Decodes counters until `out` is full or one is bad. Returns the bytes read and the values written.
pub fn counters(source: &[u8], out: &mut [u32]) -> (usize, usize) {
    mostly_short(source, out, short_counters)
}

/// Decodes counters of up to four bytes, a block at a time.
fn short_counters(source: &[u8], out: &mut [u32]) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    while let Some(bytes) = source.get(read..).and_then(|rest| rest.first_chunk::<{ BLOCK + 4 }>())
        && let Some(room @ [_, _, _, _, ..]) = out.get_mut(written..)
    {
        let continued = top_bits(&bytes[..BLOCK]);
        if continued == 0 {
            room.iter_mut().zip(&bytes[..BLOCK]).for_each(|(slot, &byte)| *slot = unfold(byte.into()));
            let count = room.len().min(BLOCK);
            (read, written) = (read + count, written + count);
            continue;
        }
        let twice = continued & continued >> 1;
        let too_long = twice & twice >> 2;
        let mut ends = !continued & (too_long ^ too_long.wrapping_sub(1));
        let count = room.len().min(ends.count_ones() as usize);
        let (slots, mut start) = (room.get_mut(..count).unwrap_or_default(), 0);
        // Apart, the first loop does not wait for its loads, and the compiler can vectorise the second.
        for slot in slots.iter_mut() {
            *slot = u32::from_le_bytes(bytes[start % BLOCK..].first_chunk().copied().unwrap_or_default());
            start = ends.trailing_zeros() as usize + 1;
            ends &= ends.wrapping_sub(1);
        }
        for slot in slots {
            let ends = !*slot & 0x8080_8080;
            let own = *slot & (ends ^ ends.wrapping_sub(1));
            let pairs = own & 0x007F_007F | own >> 1 & 0x3F80_3F80;
            *slot = unfold(pairs & 0x3FFF | pairs >> 2 & 0x0FFF_C000);
        }
        (read, written) = (read + start, written + count);
        if too_long != 0 {
            break;
        }
    }
    (read, written)
}

#[inline(always)]
fn top_bits(block: &[u8]) -> u64 {
    let of_word = |word| (u64::from_le_bytes(word) & TOP_BITS).wrapping_mul(0x0002_0408_1020_4081) >> 56;
    block.as_chunks().0.iter().rev().fold(0, |bits, &word| bits << 8 | of_word(word))
}

#[inline(always)]
fn unfold(folded: u32) -> u32 {
    folded >> 1 ^ (folded & 1).wrapping_neg()
}

/// The counter that starts these bytes, unless it is too long.
#[inline(always)]
fn counter_in(bytes: [u8; 8]) -> Option<u32> {
    let word = u64::from_le_bytes(bytes);
    let ends = !word & TOP_BITS;
    let own = word & (ends ^ ends.wrapping_sub(1));
    let folded = (0..LONGEST_COUNTER).fold(0, |folded, at| folded | own >> at & 0x7F << (7 * at));
    (own >> 36 == 0).then(|| unfold(folded as u32))
}

/// What [`counters`] does, with no quicker way for short ones.
#[inline]
pub fn any_counters(source: &[u8], out: &mut [u32]) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    // With a block's ends known, no counter waits for the one before it.
    while written < out.len()
        && let Some(bytes) = source.get(read..).and_then(|rest| rest.first_chunk::<{ BLOCK + 8 }>())
    {
        let (mut ends, mut start) = (!top_bits(&bytes[..BLOCK]), 0);
        while ends != 0
            && let Some(slot) = out.get_mut(written)
            && let Some(value) = bytes[start % BLOCK..].first_chunk().copied().and_then(counter_in)
        {
            (*slot, start, written) = (value, ends.trailing_zeros() as usize + 1, written + 1);
            ends &= ends - 1;
        }
        if start == 0 {
            break;
        }
        read += start;
    }
    for slot in out.iter_mut().skip(written) {
        let Some((value, length)) = source.get(read..).and_then(counter) else { break };
        *slot = value as u32;
        read += length;
        written += 1;
    }
    (read, written)
}

/// The length of whole counters without the last `unused` of them.
#[inline(always)]
pub fn without_last(mut counters: &[u8], mut unused: usize) -> usize {
    while let Some((rest, last)) = counters.split_last_chunk::<8>()
        && let ends = (!u64::from_le_bytes(*last) & TOP_BITS).count_ones() as usize
        && ends <= unused
    {
        (counters, unused) = (rest, unused - ends);
    }
    let mut ends = counters.iter().enumerate().rev().filter(|(_, byte)| **byte < 0x80);
    ends.nth(unused).map_or(0, |(at, _)| at + 1)
}

/// Expands pairs of length and value until one is bad or does not fit. Returns the bytes read and the values written.
pub fn runs(source: &[u8], out: &mut [u32]) -> (usize, usize) {
    bulk::runs::<8>(source, out, short_counters)
}
