//! The values that keys are made of.

use core::cmp::Ordering;

use super::unsigned::{U8, U16, U32};
use super::values::Str;
use crate::image::hash;
use crate::terms::{Date, Duration, Uuid, float_order};

/// One field's value in a key. Integers of any width are alike, and a code field is looked up by its string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum KeyPart<'k> {
    /// An integer, enum, bool, date or duration.
    Int(i64),
    /// A string's UTF-8, or a uuid's sixteen bytes.
    Bytes(&'k [u8]),
    /// A uuid by value. It matches what `Bytes` of it does.
    Uuid(Uuid),
    /// A float, as an integer that sorts as it does. Make it from an `f32` or an `f64`.
    #[non_exhaustive]
    Float(i64),
}

macro_rules! parts {
    ($($type:ty: $value:ident => $part:expr;)*) => {$(
        impl<'k> From<$type> for KeyPart<'k> {
            #[inline(always)]
            fn from($value: $type) -> Self {
                $part
            }
        }
    )*};
}

parts! {
    bool: value => Self::Int(value.into());
    i8: value => Self::Int(value.into());
    i16: value => Self::Int(value.into());
    U8: value => Self::Int(value.0.into());
    U16: value => Self::Int(value.0.into());
    U32: value => Self::Int(value.0.into());
    i32: value => Self::Int(value.into());
    i64: value => Self::Int(value);
    f32: value => Self::Float(float_order(value.into()));
    f64: value => Self::Float(float_order(value));
    Date: value => Self::Int(value.0);
    Duration: value => Self::Int(value.0);
    &'k str: value => Self::Bytes(value.as_bytes());
    Str<'k>: value => Self::Bytes(value.as_str().as_bytes());
    Uuid: value => Self::Uuid(value);
}

impl KeyPart<'_> {
    /// A string's or a uuid's.
    #[inline(always)]
    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Int(_) | Self::Float(_) => None,
            Self::Bytes(bytes) => Some(bytes),
            Self::Uuid(uuid) => Some(&uuid.0),
        }
    }

    #[inline(always)]
    pub(crate) fn is_nan(&self) -> bool {
        matches!(self, Self::Float(order) if order.unsigned_abs() > f64::INFINITY.to_bits())
    }

    /// Parts of different sorts are never equal.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn compare(&self, other: &KeyPart) -> Ordering {
        match (self, other) {
            (Self::Int(a), KeyPart::Int(b)) | (Self::Float(a), KeyPart::Float(b)) => a.cmp(b),
            _ => self.bytes().zip(other.bytes()).map_or(Ordering::Less, |(a, b)| a.cmp(b)),
        }
    }

    /// The hash of a key's parts.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn hash_all(parts: &[Self]) -> u64 {
        let mut hash = 0;
        for part in parts {
            hash = match part {
                Self::Int(word) | Self::Float(word) => hash::with_word(hash, *word as u64),
                Self::Bytes(bytes) => hash::with_bytes(hash, bytes),
                Self::Uuid(uuid) => hash::with_bytes(hash, &uuid.0),
            };
        }
        hash
    }
}

/// What can be looked up: one value, a tuple of them for a key of several fields, or a slice of [`KeyPart`]s.
pub trait Lookup<'k> {
    /// The parts, in the order of the key's fields.
    fn parts(self) -> impl AsRef<[KeyPart<'k>]>;
}

impl<'k, A: Into<KeyPart<'k>>> Lookup<'k> for A {
    #[inline(always)]
    fn parts(self) -> impl AsRef<[KeyPart<'k>]> {
        [self.into()]
    }
}

impl<'k> Lookup<'k> for &[KeyPart<'k>] {
    #[inline(always)]
    fn parts(self) -> impl AsRef<[KeyPart<'k>]> {
        self
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<'k, $($type: Into<KeyPart<'k>>),*> Lookup<'k> for ($($type,)*) {
            #[inline(always)]
            fn parts(self) -> impl AsRef<[KeyPart<'k>]> {
                [$(self.$index.into()),*]
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
