//! A value that a schema gives.

use bytemuck::{must_cast, try_pod_read_unaligned};

use super::impossible::Impossible;
use super::value::ValueType;

/// What a field holds where the file lacks its column; see [`Field::with_default`](crate::Field::with_default).
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Constant<'s> {
    /// For an integer, an enum, a bool, a date or a duration. It must fit the field's type.
    Int(i64),
    /// For an `f64`, or for an `f32`, which takes the nearest value.
    Float(f64),
    /// A string's UTF-8, also for a field of codes; or a uuid's sixteen bytes.
    Bytes(&'s [u8]),
}

impl Constant<'_> {
    /// Whether it is of the type's sort, and within its range. Loading also checks that a string is UTF-8.
    pub const fn fits(&self, of: ValueType) -> bool {
        match *self {
            Self::Int(value) => of.is_integer() && of.holds(value),
            Self::Float(_) => of.is_float(),
            Self::Bytes(bytes) => of.is_text() || matches!(of, ValueType::Uuid) && bytes.len() == 16,
        }
    }

    /// What a stream of the type's element would give for it, followed by zeroes. A string is code 0.
    pub(crate) fn as_decoded(&self, of: ValueType) -> [u32; 4] {
        let is_long = of.size() == 8 || of == ValueType::U32;
        match *self {
            Self::Int(value) if is_long => must_cast([value, 0]),
            Self::Int(value) => [value as u32, 0, 0, 0],
            Self::Float(value) if is_long => must_cast([value.to_bits(), 0]),
            Self::Float(value) => [(value as f32).to_bits(), 0, 0, 0],
            Self::Bytes(bytes) if of == ValueType::Uuid => try_pod_read_unaligned(bytes).ok().certain(),
            Self::Bytes(_) => [0; 4],
        }
    }
}

/// Floats are compared by their bits, so that every constant equals itself.
impl PartialEq for Constant<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Constant<'_> {}
