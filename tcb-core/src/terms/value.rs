//! The types that values are decoded to.

use core::fmt;

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use super::format::Element;

/// What a value is in memory. The numbers never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u8)]
pub enum ValueType {
    /// An `i32` from a varint column. Any value is valid.
    Enum = 0,
    /// A byte of 0 or 1.
    Bool = 1,
    /// An `i32`, from an i32 or varint column.
    I32 = 2,
    /// An `i64`, from an i64, i32 or varint column.
    I64 = 3,
    /// An `f32`.
    F32 = 4,
    /// An `f64`, from an f64, f32 or i32 column.
    F64 = 5,
    /// A view of a string: its address and its length.
    Str = 6,
    /// A [`Uuid`].
    Uuid = 7,
    /// A date or a duration: an `i64` of 100 ns ticks, from an i64 column only.
    Ticks = 8,
    /// A string's number in its column's dictionary, as a `u8`.
    Code8 = 9,
    /// The same as a `u16`.
    Code16 = 10,
    /// The same as a `u32`.
    Code32 = 11,
    /// An `i8`, from an i32 or varint column, so also a narrow enum. Loading refuses a value that does not fit.
    /// This and the four after it are for the fields of tables; a [`Cursor`](crate::Cursor) refuses them.
    I8 = 12,
    /// The same as a `u8`.
    U8 = 13,
    /// The same as an `i16`.
    I16 = 14,
    /// The same as a `u16`.
    U16 = 15,
    /// The same as a `u32`, also from an i64 column.
    U32 = 16,
}

impl ValueType {
    const ALL: [Self; 17] = {
        use ValueType::*;
        [Enum, Bool, I32, I64, F32, F64, Str, Uuid, Ticks, Code8, Code16, Code32, I8, U8, I16, U16, U32]
    };

    /// The type with this number.
    pub fn from_number(number: u8) -> Option<Self> {
        bytemuck::checked::try_cast(number).ok()
    }

    /// The type that holds this element without widening it.
    pub const fn of(element: Element) -> Self {
        match element {
            Element::Varint => Self::Enum,
            Element::Bool => Self::Bool,
            Element::I32 => Self::I32,
            Element::I64 => Self::I64,
            Element::F32 => Self::F32,
            Element::F64 => Self::F64,
            Element::String => Self::Str,
            Element::Uuid => Self::Uuid,
        }
    }

    /// The element that this type stands for on the wire.
    pub const fn element(self) -> Element {
        match self {
            Self::Enum => Element::Varint,
            Self::Bool => Element::Bool,
            Self::I32 | Self::I8 | Self::U8 | Self::I16 | Self::U16 => Element::I32,
            Self::I64 | Self::Ticks | Self::U32 => Element::I64,
            Self::F32 => Element::F32,
            Self::F64 => Element::F64,
            Self::Str | Self::Code8 | Self::Code16 | Self::Code32 => Element::String,
            Self::Uuid => Element::Uuid,
        }
    }

    /// Whether a column of `element` can be decoded to this type.
    pub const fn accepts(self, element: Element) -> bool {
        // Worked out beforehand: a byte for each type, with a bit for each element.
        const ACCEPTED: [u8; ValueType::ALL.len().next_power_of_two()] = {
            let (mut table, mut at) = ([0; _], 0);
            while at < 8 * ValueType::ALL.len() {
                let (to, element) = (ValueType::ALL[at / 8], Element::ALL[at % 8]);
                let widens = !matches!(to, ValueType::Ticks) && element.reads_as(to.element());
                table[to as usize] |=
                    ((widens || element as u8 == to.element() as u8) as u8) << element as u8;
                at += 1;
            }
            table
        };
        // The remainder changes nothing, but leaves the compiler no bounds check to keep.
        ACCEPTED[self as usize % ACCEPTED.len()] >> element as u8 & 1 != 0
    }

    /// The bytes of one value on this target.
    pub const fn size(self) -> usize {
        self.size_with(size_of::<usize>())
    }

    pub(crate) const fn size_with(self, pointer: usize) -> usize {
        match self {
            Self::Bool | Self::Code8 | Self::I8 | Self::U8 => 1,
            Self::Code16 | Self::I16 | Self::U16 => 2,
            Self::Enum | Self::I32 | Self::F32 | Self::Code32 | Self::U32 => 4,
            Self::I64 | Self::F64 | Self::Ticks => 8,
            Self::Str => 2 * pointer,
            Self::Uuid => 16,
        }
    }

    /// Whether it is an integer, an enum, a bool or ticks.
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::Enum | Self::Bool | Self::I32 | Self::I64 | Self::Ticks) || self.is_narrow()
    }

    /// Whether it is an integer that is narrower than its column.
    pub const fn is_narrow(self) -> bool {
        matches!(self, Self::I8 | Self::U8 | Self::I16 | Self::U16 | Self::U32)
    }

    /// Whether it is a string or a code.
    pub(crate) const fn is_text(self) -> bool {
        matches!(self.element(), Element::String)
    }

    /// The least value of an integer.
    pub(crate) const fn least(self) -> i64 {
        match self {
            Self::Bool | Self::U8 | Self::U16 | Self::U32 => 0,
            _ => i64::MIN >> (self.unused_bits() & 63),
        }
    }

    /// Whether an integer of this type can have this value.
    pub(crate) const fn holds(self, value: i64) -> bool {
        value.wrapping_sub(self.least()).leading_zeros() >= self.unused_bits()
    }

    /// How many bits an integer has fewer than 64.
    const fn unused_bits(self) -> u32 {
        if matches!(self, Self::Bool) { 63 } else { 64u32.saturating_sub(8 * self.size() as u32) }
    }

    /// Whether it is an `f32` or an `f64`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// How many strings this type can tell apart.
    pub(crate) const fn codes(self) -> u32 {
        match self {
            Self::Code8 => 1 << 8,
            Self::Code16 => 1 << 16,
            _ => u32::MAX,
        }
    }
}

/// Sixteen bytes as the file has them, in the order of a .NET `Guid`. It prints as lowercase 8-4-4-4-12.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Uuid(pub [u8; 16]);

impl Uuid {
    /// Its 36 characters.
    pub(crate) fn spelling(self) -> impl Iterator<Item = u8> {
        // Each digit of the pattern names a byte, twice: for its high half and for its low one.
        const PATTERN: &str = "33221100-5544-7766-8899-aabbccddeeff";
        let mut is_high = false;
        PATTERN.bytes().map(move |letter| {
            let Some(at) = char::from(letter).to_digit(16) else { return letter };
            is_high = !is_high;
            let byte = self.0[at as usize & 0xF];
            b"0123456789abcdef"[usize::from(if is_high { byte >> 4 } else { byte & 0xF })]
        })
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spelling().try_for_each(|byte| fmt::Write::write_char(out, byte.into()))
    }
}

/// An integer that sorts as the float does. Both zeroes give 0.
#[inline]
pub(crate) const fn float_order(value: f64) -> i64 {
    let size = value.abs().to_bits() as i64;
    if value.is_sign_negative() { -size } else { size }
}

pub(crate) const fn float_from_order(order: i64) -> f64 {
    let size = f64::from_bits(order.unsigned_abs());
    if order < 0 { -size } else { size }
}

/// A moment, in ticks of 100 ns since the start of 0001-01-01. The file names no time zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Date(pub i64);

impl Date {
    /// The start of 1970-01-01.
    pub const UNIX_EPOCH: Self = Self(621_355_968_000_000_000);

    /// The whole seconds since [`UNIX_EPOCH`](Self::UNIX_EPOCH), rounded down.
    pub const fn unix_seconds(self) -> i64 {
        self.0.div_euclid(Duration::SECOND.0) - Self::UNIX_EPOCH.0 / Duration::SECOND.0
    }
}

/// A length of time, in ticks of 100 ns. It may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Duration(pub i64);

impl Duration {
    /// One second.
    pub const SECOND: Self = Self(10_000_000);

    /// The seconds, with their fraction.
    pub const fn seconds(self) -> f64 {
        self.0 as f64 / Self::SECOND.0 as f64
    }
}

/// A type that a [`Cursor`](crate::Cursor) decodes to. `u8`, `u16` and `u32` are codes of strings.
pub trait Value: Copy + Default + sealed::Bits {
    /// Its name at run time.
    const TYPE: ValueType;
}

pub(crate) mod sealed {
    /// The plain bytes that the decoder writes for a value.
    pub trait Bits: Sized {
        #[doc(hidden)]
        type Bits: bytemuck::Pod;

        #[doc(hidden)]
        fn from_bits(bits: Self::Bits) -> Self;
        /// The same memory as bytes, unless some bytes would not be a valid value.
        #[doc(hidden)]
        fn as_bytes(values: &mut [Self]) -> Option<&mut [u8]>;
    }
}

macro_rules! plain_values {
    ($($type:ty => $name:ident),*) => {$(
        impl Value for $type {
            const TYPE: ValueType = ValueType::$name;
        }

        impl sealed::Bits for $type {
            type Bits = Self;

            fn from_bits(bits: Self) -> Self {
                bits
            }

            fn as_bytes(values: &mut [Self]) -> Option<&mut [u8]> {
                Some(bytemuck::must_cast_slice_mut(values))
            }
        }
    )*};
}

plain_values!(i32 => I32, i64 => I64, f32 => F32, f64 => F64, Uuid => Uuid, u8 => Code8, u16 => Code16, u32 => Code32);

impl Value for bool {
    const TYPE: ValueType = ValueType::Bool;
}

impl sealed::Bits for bool {
    type Bits = u8;

    fn from_bits(bits: u8) -> Self {
        bits != 0
    }

    fn as_bytes(_: &mut [Self]) -> Option<&mut [u8]> {
        None
    }
}
