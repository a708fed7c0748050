//! Each kernel in plain Rust. The SIMD versions must agree with these, and use them for their tails.

use super::SMALL;

/// The bytes of the longest `counter32`.
pub const LONGEST_COUNTER: usize = 5;

/// Where bit-packed slots start, how wide they are, and what is added to them.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    /// The bits to skip in the first byte, 0 to 7.
    pub bit: u32,
    /// 1 to 64.
    pub width: u32,
    pub base: u64,
}

impl Packing {
    /// The slot that starts `bit` bits into `source`, with zeroes for what lies past its end.
    #[inline(always)]
    pub fn slot(source: &[u8], bit: u32, width: u32) -> u64 {
        let bytes = match source.first_chunk::<9>() {
            Some(bytes) if !SMALL => *bytes,
            _ => core::array::from_fn(|index| source.get(index).copied().unwrap_or(0)),
        };
        let [low @ .., high] = bytes;
        let bits = u64::from_le_bytes(low) >> (bit & 7) | (u64::from(high) << 1) << (63 - (bit & 7));
        bits & Self::mask(width)
    }

    #[inline(always)]
    pub fn mask(width: u32) -> u64 {
        u64::MAX.wrapping_shr(64u32.wrapping_sub(width))
    }

    /// Unpacks into lanes of `1 << scale` bytes. It serves every size in little code.
    #[inline(never)]
    pub fn unpack_any(self, source: &[u8], scale: u32, out: &mut [u8]) {
        let mut bit = self.bit as usize;
        for lane in out.chunks_mut(1 << (scale & 3)) {
            let slot = Self::slot(source.get(bit / 8..).unwrap_or_default(), bit as u32, self.width);
            store_low(lane, self.base.wrapping_add(slot));
            bit += self.width as usize;
        }
    }

    #[inline(always)]
    fn each<T>(self, source: &[u8], out: &mut [T], narrow: impl Fn(u64) -> T) {
        let (mut bit, mut done) = (self.bit as usize, 0);
        while self.width <= 56
            && let (Some(value), Some(bytes)) = (out.get_mut(done), source.get(bit / 8..bit / 8 + 8))
        {
            let bits = u64::from_le_bytes(bytes.try_into().unwrap_or_default()) >> (bit % 8);
            *value = narrow(self.base.wrapping_add(bits & Self::mask(self.width)));
            (bit, done) = (bit + self.width as usize, done + 1);
        }
        for value in out.iter_mut().skip(done) {
            let slot = Self::slot(source.get(bit / 8..).unwrap_or_default(), bit as u32, self.width);
            *value = narrow(self.base.wrapping_add(slot));
            bit += self.width as usize;
        }
    }
}

/// Stores as many of the low bytes as `lane` has, as a number of that size.
#[inline(never)]
pub fn store_low(lane: &mut [u8], mut bits: u64) {
    for byte in lane.iter_mut() {
        (*byte, bits) = (bits as u8, bits >> 8);
    }
    if cfg!(target_endian = "big") {
        lane.reverse();
    }
}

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
#[inline]
pub fn counters(source: &[u8], out: &mut [u32]) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    // Eight bytes at once need no branch on a counter's length.
    while let (Some(slot), Some(bytes)) = (out.get_mut(written), source.get(read..read + 8)) {
        let word = u64::from_le_bytes(bytes.try_into().unwrap_or_default());
        let ends = !word & 0x8080_8080_8080_8080;
        let own = word & (ends ^ ends.wrapping_sub(1));
        if own >> 36 != 0 {
            break;
        }
        let folded = (0..LONGEST_COUNTER).fold(0, |folded, at| folded | own >> at & 0x7F << (7 * at)) as u32;
        *slot = folded >> 1 ^ (folded & 1).wrapping_neg();
        (read, written) = (read + ends.trailing_zeros() as usize / 8 + 1, written + 1);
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
        && let ends = (!u64::from_le_bytes(*last) & 0x8080_8080_8080_8080).count_ones() as usize
        && ends <= unused
    {
        (counters, unused) = (rest, unused - ends);
    }
    let mut ends = counters.iter().enumerate().rev().filter(|(_, byte)| **byte < 0x80);
    ends.nth(unused).map_or(0, |(at, _)| at + 1)
}

/// Expands pairs of length and value until one is bad or does not fit. Returns the bytes read and the values written.
pub fn runs(source: &[u8], out: &mut [u32]) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    while let Some((length, first)) = source.get(read..).and_then(counter)
        && let Some((value, second)) = source.get(read + first..).and_then(counter)
        && let Some(room) = out.get_mut(written..)
        && put_run::<4>(room, length as u32, value as u32)
    {
        read += first + second;
        written += length as usize;
    }
    (read, written)
}

/// Writes a run if it is legal and fits. A short one is stored `WIDE` values at once, whatever its length.
#[inline(always)]
pub fn put_run<const WIDE: usize>(room: &mut [u32], length: u32, value: u32) -> bool {
    let last = length.wrapping_sub(1) as usize;
    if let Some(wide) = room.first_chunk_mut::<WIDE>()
        && last < WIDE
    {
        *wide = [value; WIDE];
        return true;
    }
    let Some(run) = room.get_mut(..=last) else { return false };
    run.fill(value);
    true
}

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

#[inline(always)]
pub fn max(values: &[u32]) -> u32 {
    values.iter().fold(0, |max, &value| max.max(value))
}

/// Spreads bits, from bit `bit` of the first byte on, to bytes of 0 or 1.
#[inline]
pub fn unpack_bits(source: &[u8], bit: u32, out: &mut [u8]) {
    for (index, group) in out.chunks_mut(8).enumerate() {
        let byte = |at| source.get(at).map_or(0, |&byte| u64::from(byte));
        let bits = (byte(index) | byte(index + 1) << 8) >> (bit & 7) & 0xFF;
        let apart = bits.wrapping_mul(0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
        let flags = ((apart + 0x7F7F_7F7F_7F7F_7F7F) >> 7 & 0x0101_0101_0101_0101).to_le_bytes();
        match group.first_chunk_mut() {
            Some(whole) => *whole = flags,
            None => group.iter_mut().zip(flags).for_each(|(slot, flag)| *slot = flag),
        }
    }
}

/// Unpacks slots and keeps the low half of each sum.
pub fn unpack32(source: &[u8], packing: Packing, out: &mut [u32]) {
    packing.each(source, out, |value| value as u32);
}

pub fn unpack64(source: &[u8], packing: Packing, out: &mut [u64]) {
    packing.each(source, out, |value| value);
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

pub fn is_utf8(text: &[u8]) -> bool {
    if SMALL { is_utf8_bytewise(text) } else { core::str::from_utf8(text).is_ok() }
}

/// Takes a fifth of the flash that `core`'s check and its table do.
#[inline(never)]
pub fn is_utf8_bytewise(text: &[u8]) -> bool {
    let (mut left, mut least, mut most) = (0, 0x80, 0xBF);
    for &byte in text {
        if left > 0 && (least..=most).contains(&byte) {
            (left, least, most) = (left - 1, 0x80, 0xBF);
        } else if left == 0 && (0xC2..=0xF4).contains(&byte) {
            left = byte.leading_ones() - 1;
            // These four could start a character that is overlong, a surrogate or past the last.
            match byte {
                0xE0 => least = 0xA0,
                0xED => most = 0x9F,
                0xF0 => least = 0x90,
                0xF4 => most = 0x8F,
                _ => {}
            }
        } else if left > 0 || byte >= 0x80 {
            return false;
        }
    }
    left == 0
}
