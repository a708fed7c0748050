//! Bit-packed slots.

use crate::kernels::checked_once::map_windows;
use crate::kernels::size::SMALL;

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
        let (width, mask) = (self.width as usize, Self::mask(self.width));
        let mut done = 0;
        if !SMALL && width <= 56 {
            // Eight slots take whole bytes, so every group has them at the same bits.
            let bits: [u8; 8] = core::array::from_fn(|index| ((self.bit as usize + index * width) % 8) as u8);
            let starts: [u8; 8] =
                core::array::from_fn(|index| ((self.bit as usize + index * width) / 8) as u8);
            done = 8 * map_windows(source, width, out.as_chunks_mut::<8>().0, |bytes: &[u8; 71]| {
                core::array::from_fn(|index| {
                    let word = bytes[usize::from(starts[index] & 63)..].first_chunk().copied();
                    let slot = u64::from_le_bytes(word.unwrap_or_default()) >> bits[index] & mask;
                    narrow(self.base.wrapping_add(slot))
                })
            });
        }
        let mut bit = self.bit as usize + done * width;
        for value in out.iter_mut().skip(done) {
            let slot = Self::slot(source.get(bit / 8..).unwrap_or_default(), bit as u32, self.width);
            *value = narrow(self.base.wrapping_add(slot));
            bit += width;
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
