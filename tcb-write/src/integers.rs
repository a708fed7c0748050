//! The four layouts of counters, and what is built on them: byte streams, WHOLE and BITPACK.

use crate::sink::{Sink, measure};
use crate::{Column, Encoding, Level};

/// Writes `values` as VARINT, DELTA, RLE or DELTA_RLE. RAW is taken as VARINT, as it is for lengths.
pub(crate) fn write_counters(encoding: Encoding, mut values: impl Iterator<Item = i32>, out: &mut impl Sink) {
    let runs = matches!(encoding, Encoding::Rle | Encoding::DeltaRle);
    if !matches!(encoding, Encoding::Delta | Encoding::DeltaRle) {
        return write_plain_or_runs(runs, values, out);
    }
    let Some(mut previous) = values.next() else { return };
    out.counter(previous.into());
    let differences = values.map(|value| value.wrapping_sub(std::mem::replace(&mut previous, value)));
    write_plain_or_runs(runs, differences, out);
}

fn write_plain_or_runs(runs: bool, values: impl Iterator<Item = i32>, out: &mut impl Sink) {
    let mut values = values.peekable();
    while let Some(value) = values.next() {
        if runs {
            out.count(1 + std::iter::from_fn(|| values.next_if_eq(&value)).count());
        }
        out.counter(value.into());
    }
}

/// A stream inside another: the number of its encoding, then its integers.
pub(crate) struct Nested {
    pub encoding: Encoding,
    bytes: Vec<u8>,
}

impl Nested {
    /// The smallest of the encodings tried at `level`. `None` if the column has no such level.
    pub fn smallest<T: Copy + Into<i64>>(column: &Column, level: Level, values: &[T]) -> Option<Self> {
        let encoding = column
            .tried(level)
            .min_by_key(|&encoding| measure(|size| Self::write_as(level, encoding, values, size)))?;
        let mut bytes = vec![encoding as u8];
        Self::write_as(level, encoding, values, &mut bytes);
        Some(Self { encoding, bytes })
    }

    fn write_as<T: Copy + Into<i64>>(level: Level, encoding: Encoding, values: &[T], out: &mut impl Sink) {
        let values = values.iter().map(|&value| value.into() as i32);
        if encoding == Encoding::Raw && level != Level::Lengths {
            values.for_each(|value| out.byte(value as u8));
        } else {
            write_counters(encoding, values, out);
        }
    }

    pub fn write(&self, out: &mut impl Sink) {
        out.bytes(&self.bytes);
    }
}

/// Packs the low `width` bits of each slot, lowest bit first.
pub(crate) fn pack_bits(slots: impl Iterator<Item = u64>, width: u32) -> Vec<u8> {
    let mut bytes = Vec::with_capacity((slots.size_hint().0 * width as usize).div_ceil(8));
    let (mut pending, mut bits) = (0u128, 0);
    for slot in slots {
        pending |= u128::from(slot) << bits;
        bits += width;
        if bits >= 64 {
            bytes.extend_from_slice(&(pending as u64).to_le_bytes());
            pending >>= 64;
            bits -= 64;
        }
    }
    bytes.extend_from_slice(&pending.to_le_bytes()[..bits.div_ceil(8) as usize]);
    bytes
}

pub(crate) struct Bitpack {
    width: u32,
    base: i64,
    pub slots: Nested,
}

impl Bitpack {
    pub fn new<T: Copy + Into<i64>>(column: &Column, values: &[T]) -> Option<Self> {
        let values = values.iter().map(|&value| value.into());
        let base = values.clone().min().unwrap_or(0);
        let slots = values.map(|value| value.abs_diff(base));
        let width = (slots.clone().max().unwrap_or(0) | 1).ilog2() + 1;
        Some(Self { width, base, slots: Nested::smallest(column, Level::Packed, &pack_bits(slots, width))? })
    }

    pub fn write(&self, out: &mut impl Sink) {
        out.byte(self.width as u8);
        out.counter(self.base);
        self.slots.write(out);
    }
}
