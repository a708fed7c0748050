//! A hash table whose buckets have eight slots, all searched at once.
//!
//! ```text
//! bucket:  | 8 marks, a byte each | 8 witnesses, as numbers |      the last bucket is followed by numbers::PADDING
//! ```
//!
//! A mark is 0 in a free slot, and otherwise 0x80 and seven bits of the hash. A key whose bucket is full goes to
//! another that its hash picks, at most [`PROBES`] times.

use super::numbers;
use crate::kernels::read;

pub const SLOTS: u32 = 8;
/// With four slots in five taken, an ordinary key needs this many less than once in a million million.
pub const PROBES: u32 = 24;

const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

/// Where a table is, and its shape.
#[derive(Clone, Copy, Debug)]
pub struct Buckets {
    pub at: u32,
    pub count: u32,
    pub width: u8,
}

/// What a search ends at.
#[derive(Clone, Copy, Debug, Default)]
pub enum Probe {
    Found {
        slot: u32,
        witness: u32,
    },
    Free {
        slot: u32,
    },
    /// Every bucket that the key may use is full of others.
    #[default]
    Crowded,
}

impl Buckets {
    /// The buckets that hold `keys`, with four slots in five taken.
    pub fn needed(keys: u32) -> u32 {
        (keys + keys / 4) / SLOTS + 1
    }

    pub fn size(&self) -> u64 {
        u64::from(self.count) * u64::from(self.bucket_size()) + u64::from(numbers::PADDING)
    }

    #[inline(always)]
    fn bucket_size(&self) -> u32 {
        SLOTS * (1 + u32::from(self.width))
    }

    #[inline(always)]
    fn witness_at(&self, bucket_at: u32, within: u32) -> u32 {
        bucket_at + SLOTS + within * u32::from(self.width)
    }

    /// Looks for the key with this hash whose witness `is_key`. Fails only if the table is not within `bytes`.
    #[inline(always)]
    pub fn probe(&self, bytes: &[u8], hash: u64, mut is_key: impl FnMut(u32) -> bool) -> Option<Probe> {
        let (wanted, mut pick) = (u64::from(mark(hash)) * LOW_BITS, (hash >> 32) as u32);
        for _ in 0..PROBES {
            let bucket = ((u64::from(pick) * u64::from(self.count)) >> 32) as u32;
            let at = self.at + bucket * self.bucket_size();
            let marks = u64::from_le(read(bytes, at)?);
            // Subtracting borrows from each byte that equals the mark. A neighbour may show too, and is then compared.
            let mut alike = (marks ^ wanted).wrapping_sub(LOW_BITS) & !(marks ^ wanted) & HIGH_BITS;
            while alike != 0 {
                let within = alike.trailing_zeros() / 8;
                let witness = numbers::get(bytes, self.witness_at(at, within), self.width)?;
                if is_key(witness) {
                    return Some(Probe::Found { slot: bucket * SLOTS + within, witness });
                }
                alike &= alike - 1;
            }
            let free = !marks & HIGH_BITS;
            if free != 0 {
                return Some(Probe::Free { slot: bucket * SLOTS + free.trailing_zeros() / 8 });
            }
            pick = next_pick(pick);
        }
        Some(Probe::Crowded)
    }

    /// Fills a free slot.
    #[inline(always)]
    #[must_use]
    pub fn put(&self, bytes: &mut [u8], slot: u32, hash: u64, witness: u32) -> Option<()> {
        let (at, within) = (self.at + slot / SLOTS * self.bucket_size(), slot % SLOTS);
        *bytes.get_mut((at + within) as usize)? = mark(hash);
        numbers::put(bytes, self.witness_at(at, within), self.width, witness)
    }
}

#[inline(always)]
fn mark(hash: u64) -> u8 {
    (hash >> 32) as u8 | 0x80
}

#[inline(always)]
fn next_pick(pick: u32) -> u32 {
    (pick ^ pick >> 15).wrapping_add(1).wrapping_mul(0x9E37_79B1)
}
