//! Counters, and runs of them.

use crate::kernels::bulk::{self, mostly_short};
use crate::kernels::counter::{BLOCK, top_bits, unfold};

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

/// Expands pairs of length and value until one is bad or does not fit. Returns the bytes read and the values written.
pub fn runs(source: &[u8], out: &mut [u32]) -> (usize, usize) {
    bulk::runs::<8>(source, out, short_counters)
}
