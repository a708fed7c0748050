//! Reads a lane: any one value in constant time, or many on the kernels.

use bytemuck::{Pod, Zeroable, try_pod_read_unaligned};

use super::word::Word;
use crate::format::Element;
use crate::kernels::{Kernels, Packing, SMALL};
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

/// A group's line as it is stored.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header<W> {
    base: W,
    slope: W,
    /// Where the group's remainders start, in units, above their width.
    place: u32,
}

impl Line {
    pub const fn header_size<W>() -> usize {
        size_of::<Header<W>>()
    }

    pub fn write<W: Word>(self, place: u32, out: &mut [u8]) {
        if let Ok(header) = bytemuck::try_from_bytes_mut(out) {
            *header = Header {
                base: W::of(self.base),
                slope: W::of(self.slope),
                place: place << WIDTH_BITS | self.width,
            };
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

    /// The records that start at `lanes`, and maybe other bytes after them.
    pub fn records(table: &[u8], lanes: u32) -> &[LaneRecord] {
        let records =
            table.get(lanes as usize..).unwrap_or_default().as_chunks::<{ size_of::<LaneRecord>() }>().0;
        bytemuck::try_cast_slice(records).unwrap_or_default()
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
}

#[derive(Clone, Copy, Debug)]
pub struct Lane<'a> {
    table: &'a [u8],
    pub record: LaneRecord,
}

/// One value's group, and its place there.
struct Place<W> {
    base: W,
    slope: W,
    width: u32,
    within: u32,
    /// Where its remainder starts, from the start of the lane.
    bit: u64,
}

impl<W: Word> Place<W> {
    /// The value at a place in this group, given its remainder in the low end of `bits`.
    #[inline(always)]
    fn value(&self, within: u32, bits: u64) -> W {
        let whole_word = size_of::<W>() == 8 && self.width == 64;
        let mask = if whole_word { u64::MAX } else { !u64::MAX.wrapping_shl(self.width) };
        self.base.plus(self.slope.rise_of_one(within)).plus(W::of(bits & mask))
    }
}

impl<'a> Lane<'a> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn new(table: &'a [u8], records: &[LaneRecord], part: Part) -> Self {
        Self { table, record: records.get(part as usize).copied().unwrap_or_default() }
    }

    #[inline(always)]
    fn read<T: Pod>(&self, at: usize) -> T {
        let Some(bytes) = self.table.get(at..at.wrapping_add(size_of::<T>())) else {
            core::hint::cold_path();
            return T::zeroed();
        };
        try_pod_read_unaligned(bytes).unwrap_or(T::zeroed())
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn locate<W: Word>(&self, index: u32) -> Place<W> {
        let grouped = self.record.shift != LaneRecord::ONE_GROUP;
        let group = if grouped { index / GROUP as u32 } else { 0 };
        let within = index - group * GROUP as u32;
        let at = self.record.headers.wrapping_add(group.wrapping_mul(Line::header_size::<W>() as u32));
        let Header { base, slope, place } = self.read::<Header<W>>(at as usize);
        let width = place & ((1 << WIDTH_BITS) - 1);
        // A unit has as many bits as a group has values, so the place is already a number of bits.
        const { assert!(GROUP == 1 << WIDTH_BITS) };
        Place {
            base,
            slope,
            width,
            within,
            bit: u64::from(place - width) + u64::from(within) * u64::from(width),
        }
    }

    /// At least 57 bits of the remainders, from this one on.
    #[inline(always)]
    fn bits_at(&self, bit: u64) -> u64 {
        u64::from_le(self.read(self.record.data.wrapping_add((bit / 8) as u32) as usize)) >> (bit % 8)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn get<W: Word>(&self, index: usize) -> W {
        let place = self.locate::<W>(index as u32);
        place.value(place.within, self.bits_at(place.bit))
    }

    /// In a lane of ends, where the thing at `index` starts and ends.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn bounds(&self, index: usize) -> (u32, u32) {
        let end = self.locate::<u32>(index as u32);
        if SMALL || end.within == 0 || end.width > 28 {
            core::hint::cold_path();
            return self.bounds_apart(index);
        }
        let both = self.bits_at(end.bit - u64::from(end.width));
        (end.value(end.within - 1, both), end.value(end.within, both >> end.width))
    }

    #[inline(never)]
    fn bounds_apart(self, index: usize) -> (u32, u32) {
        (index.checked_sub(1).map_or(0, |before| self.get(before)), self.get(index))
    }

    /// Fills `out` with the values from `index` on, all of which exist.
    pub fn unpack<W: Word>(&self, kernels: Kernels, mut index: usize, mut out: &mut [W]) {
        while !out.is_empty() {
            let Place { base, slope, width, within, bit } = self.locate::<W>(index as u32);
            let part = head(out, (1u32.wrapping_shl(self.record.shift) - within) as usize);
            if width == 0 {
                part.fill(base);
            } else {
                let source =
                    self.table.get(self.record.data as usize + (bit / 8) as usize..).unwrap_or_default();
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
