//! The values that keys are made of.

use crate::kernels::SMALL;
use crate::store::Str;
use crate::table::FieldView;
use crate::value::{Date, Duration, Uuid, ValueType};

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
    i32: value => Self::Int(value.into());
    i64: value => Self::Int(value);
    Date: value => Self::Int(value.0);
    Duration: value => Self::Int(value.0);
    &'k str: value => Self::Bytes(value.as_bytes());
    Str<'k>: value => Self::Bytes(value.as_str().as_bytes());
    Uuid: value => Self::Uuid(value);
}

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

impl KeyPart<'_> {
    #[inline(always)]
    pub(super) fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Int(_) => None,
            Self::Bytes(bytes) => Some(bytes),
            Self::Uuid(uuid) => Some(&uuid.0),
        }
    }

    /// Integers come before all bytes, so a part of the wrong sort matches nothing.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn compare(&self, other: &KeyPart) -> core::cmp::Ordering {
        match (self, other) {
            (Self::Int(a), KeyPart::Int(b)) => a.cmp(b),
            _ => self.bytes().cmp(&other.bytes()),
        }
    }

    /// Mixes the part into a hash whose top bits pick the bucket. Collisions cost a binary search, so it need not be secret.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn mix(&self, hash: u64) -> u64 {
        let add = |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(GOLDEN);
        let bytes = match self {
            Self::Int(value) => return add(hash, *value as u64),
            _ => self.bytes().unwrap_or_default(),
        };
        if SMALL {
            return bytes.iter().fold(hash, |hash, &byte| add(hash, byte.into()));
        }
        let last = match (bytes.last_chunk(), bytes.first_chunk().zip(bytes.last_chunk())) {
            (Some(eight), _) => u64::from_le_bytes(*eight),
            (_, Some((first, last))) => {
                u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last))
            }
            _ => bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        let words = bytes.split_last().map_or(&[][..], |(_, before)| before.as_chunks().0);
        let hash =
            words.iter().fold(hash ^ bytes.len() as u64, |hash, word| add(hash, u64::from_le_bytes(*word)));
        add(add(hash, last), 0)
    }
}

impl<'a> FieldView<'a> {
    /// The value in a slot, as part of a key.
    pub(super) fn part(&self, at: usize) -> KeyPart<'a> {
        let bytes = self.any_value(at);
        let ([word, ..], [long, _]): ([i32; 4], [i64; 2]) =
            (bytemuck::must_cast(bytes), bytemuck::must_cast(bytes));
        let code = match self.field_type().value {
            ValueType::Bool => return KeyPart::Int(bytes[0].into()),
            ValueType::Enum | ValueType::I32 | ValueType::F32 => return word.into(),
            ValueType::I64 | ValueType::Ticks | ValueType::F64 => return long.into(),
            ValueType::Uuid => return Uuid(bytes).into(),
            ValueType::Str => {
                let words: [usize; 16 / size_of::<usize>()] = bytemuck::must_cast(bytes);
                return Str::of_checked([words[0], words[1]]).into();
            }
            ValueType::Code8 => bytes[0].into(),
            ValueType::Code16 => u16::from_ne_bytes([bytes[0], bytes[1]]).into(),
            ValueType::Code32 => word as u32,
        };
        self.string(code).unwrap_or_default().into()
    }

    pub(super) fn row_part(&self, row: usize) -> KeyPart<'a> {
        self.row(row).map_or(KeyPart::Int(0), |slot| self.part(slot.at))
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
            fn parts(self) -> impl AsRef<[KeyPart<'k>]> {
                [$(self.$index.into()),*]
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
