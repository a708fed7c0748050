//! Reads a lane: any one value in constant time, or many on the kernels.

use bytemuck::{Pod, Zeroable, try_pod_read_unaligned};

use super::word::Word;
use crate::format::Element;
use crate::kernels::{Kernels, Packing};
use crate::schema::FieldType;
use crate::streams::head;

/// The values in a group, unless the whole lane is one.
pub const GROUP: usize = 128;
/// The bytes that a full group takes for each bit of its width. Groups are placed in these units.
pub const UNIT: usize = GROUP / 8;
pub const WIDTH_BITS: u32 = 7;

/// A value is `base`, plus the rise of `slope`, plus its remainder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub base: u64,
    pub slope: u64,
    /// 0 to 56, or 64, so that one load of eight bytes holds any remainder.
    pub width: u32,
}

impl Line {
    /// A group's header is its base, its slope, and a `u32` of its place and width.
    pub const fn header_size<W>() -> usize {
        2 * size_of::<W>() + 4
    }

    pub fn write<W: Word>(self, place: u32, header: &mut [u8]) {
        let (line, place) =
            ([W::of(self.base), W::of(self.slope)], (place << WIDTH_BITS | self.width).to_ne_bytes());
        if let Some((first, last)) = header.split_last_chunk_mut()
            && first.len() == size_of_val(&line)
        {
            first.copy_from_slice(bytemuck::must_cast_slice(&line));
            *last = place;
        }
    }
}

/// The lanes of a field, the commonest first: it has records only up to the last that it uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Values,
    TextEnds,
    Presence,
    ArrayEnds,
    ElementPresence,
}

impl Part {
    /// The lanes that a field has: a bit for each.
    pub fn all(of: FieldType) -> u32 {
        let bit = |part: Self, has: bool| u32::from(has) << part as u32;
        bit(Self::Values, true)
            | bit(Self::TextEnds, of.value.element() == Element::String)
            | bit(Self::Presence, of.nullable)
            | bit(Self::ArrayEnds, of.array)
            | bit(Self::ElementPresence, of.element_nullable)
    }

    /// The lane that is packed after this one, if the field has it.
    pub fn next(self) -> Self {
        match self {
            Self::ElementPresence => Self::Presence,
            Self::Presence => Self::ArrayEnds,
            Self::ArrayEnds => Self::TextEnds,
            Self::TextEnds | Self::Values => Self::Values,
        }
    }

    /// Where its record is, given where a field's records start.
    #[inline(always)]
    pub fn at(self, lanes: u32) -> u32 {
        lanes + self as u32 * size_of::<LaneRecord>() as u32
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn record(self, table: &[u8], lanes: u32) -> LaneRecord {
        let bytes = table
            .get(self.at(lanes) as usize..)
            .and_then(|rest| rest.first_chunk::<{ size_of::<LaneRecord>() }>());
        bytes.map_or(LaneRecord::default(), |bytes| bytemuck::must_cast(*bytes))
    }
}

/// A lane's remainders lie right before its headers, which are what a load past their end reads.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct LaneRecord {
    pub data: u32,
    pub headers: u32,
    /// Turns an index into its group's number.
    pub shift: u32,
}

impl LaneRecord {
    pub const ONE_GROUP: u32 = 31;

    pub fn at(data: u32) -> Self {
        Self { data, headers: u32::MAX, shift: 0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Lane<'a> {
    pub data: &'a [u8],
    headers: &'a [u8],
    shift: u32,
}

impl<'a> Lane<'a> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn new(table: &'a [u8], record: LaneRecord) -> Self {
        let from = |at: u32| table.get(at as usize..).unwrap_or_default();
        Self { data: from(record.data), headers: from(record.headers), shift: record.shift }
    }

    /// The line of the group that holds `index`, the index within it, and the bit where its remainder starts.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn locate<W: Word>(&self, index: usize) -> Option<([W; 2], u32, u32, u64)> {
        let (group, size) = ((index as u32).wrapping_shr(self.shift), Line::header_size::<W>());
        let (within, at) = (index as u32 ^ group.wrapping_shl(self.shift), group as usize * size);
        let (line, place) = self.headers.get(at..at + size)?.split_last_chunk()?;
        let place = u32::from_ne_bytes(*place);
        let width = place & ((1 << WIDTH_BITS) - 1);
        // A unit has as many bits as a group has values, so the place is already a number of bits.
        const { assert!(GROUP == 1 << WIDTH_BITS) };
        Some((
            try_pod_read_unaligned(line).ok()?,
            width,
            within,
            u64::from(place - width) + u64::from(within) * u64::from(width),
        ))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn get<W: Word>(&self, index: usize) -> W {
        let value = || {
            let ([base, slope], width, within, bit) = self.locate::<W>(index)?;
            let at = (bit / 8) as usize;
            let bits =
                u64::from_le_bytes(*self.data.get(at..at.wrapping_add(8))?.first_chunk()?) >> (bit % 8);
            let mask =
                if size_of::<W>() == 8 && width == 64 { u64::MAX } else { !u64::MAX.wrapping_shl(width) };
            Some(base.plus(slope.rise(within)).plus(W::of(bits & mask)))
        };
        value().unwrap_or(W::zeroed())
    }

    /// In a lane of ends, where the thing at `index` starts and ends.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn bounds(&self, index: usize) -> (u32, u32) {
        (index.checked_sub(1).map_or(0, |before| self.get(before)), self.get(index))
    }

    /// Fills `out` with the values from `index` on, all of which exist.
    pub fn unpack<W: Word>(&self, kernels: Kernels, mut index: usize, mut out: &mut [W]) {
        while !out.is_empty()
            && let Some(([base, slope], width, within, bit)) = self.locate::<W>(index)
        {
            let part = head(out, (1u32.wrapping_shl(self.shift) - within) as usize);
            if width == 0 {
                part.fill(base);
            } else {
                let source = self.data.get((bit / 8) as usize..).unwrap_or_default();
                W::unpack(kernels, source, Packing { bit: bit as u32 % 8, width, base: base.bits() }, part);
            }
            if slope.bits() != 0 {
                kernels.vectorized(
                    #[inline(always)]
                    || {
                        for (offset, value) in part.iter_mut().enumerate() {
                            *value = value.plus(slope.rise(within + offset as u32));
                        }
                    },
                );
            }
            let done = part.len();
            (index, out) = (index + done, out.get_mut(done..).unwrap_or_default());
        }
    }
}
