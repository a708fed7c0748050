//! A *lane* of integers, which is what everything in a compact field is: its values or codes, its flags, and where
//! its arrays and strings end. It is cut into groups, or is one group, and each is a line plus packed remainders.
//!
//! ```text
//! record.data                                   record.headers
//! | remainders of group 0 | of group 1 | ...    | base slope place | base slope place | ...
//!
//! value = base + (slope * index in the group >> 8) + remainder          remainders are packed lowest bit first
//! ```

use bytemuck::{Pod, Zeroable};

use super::word::Word;
use crate::kernels::{Kernels, Packing, SMALL, head, part_mut, read};
use crate::terms::format::Element;
use crate::terms::{FieldType, Impossible};

/// The values in a group, unless the whole lane is one.
pub const GROUP: usize = 128;
/// The bytes that a full group takes for each bit of its width. Groups are placed in these units.
pub const UNIT: usize = GROUP / 8;
pub const WIDTH_BITS: u32 = 7;

/// A value is `base`, plus the rise of `slope`, plus its remainder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(Rust, packed(4))] // With no padding, an `Option` of it is no larger.
pub struct Line {
    pub base: u64,
    pub slope: u64,
    /// 0 to 56, or 64, so that one load of eight bytes holds any remainder.
    pub width: u32,
}

/// A group's line as it is stored.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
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

    /// Writes the header at `at`, for remainders that start `place` units into their lane.
    #[must_use]
    pub fn write<W: Word>(self, place: u32, image: &mut [u8], at: u32) -> Option<()> {
        let header =
            bytemuck::try_from_bytes_mut(part_mut(image, at as usize, Self::header_size::<W>())?).ok()?;
        *header = Header {
            base: W::of(self.base),
            slope: W::of(self.slope),
            place: place << WIDTH_BITS | self.width,
        };
        Some(())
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
    /// The shift of a lane that is one group: no index reaches this bit.
    pub const ONE_GROUP: u32 = 31;
}

#[derive(Clone, Copy, Debug)]
pub struct Lane<'a> {
    pub image: &'a [u8],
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
    /// One lane of a field whose records start at `lanes`.
    #[inline(always)]
    pub fn new(image: &'a [u8], lanes: u32, part: Part) -> Self {
        Self { image, record: read(image, part.at(lanes)).certain() }
    }

    #[inline(always)]
    fn locate<W: Word>(&self, index: u32) -> Place<W> {
        let group = index.wrapping_shr(self.record.shift);
        let within = index - group * GROUP as u32;
        let at = self.record.headers.wrapping_add(group.wrapping_mul(Line::header_size::<W>() as u32));
        let Header { base, slope, place } = read::<Header<W>>(self.image, at).certain();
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
        u64::from_le(read(self.image, self.record.data.wrapping_add((bit / 8) as u32)).certain()) >> (bit % 8)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn get<W: Word>(&self, index: usize) -> W {
        let place = self.locate::<W>(index as u32);
        place.value(place.within, self.bits_at(place.bit))
    }

    /// In a lane of ends, where the thing at `index` starts and ends.
    #[inline(always)]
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
                let source = self.image.get(self.record.data as usize + (bit / 8) as usize..).certain();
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
            (index, out) = (index + done, out.get_mut(done..).certain());
        }
    }
}
