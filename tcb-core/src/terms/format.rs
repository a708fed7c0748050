//! The facts of the wire format, stated once for the reader and the writer.

use bytemuck::{CheckedBitPattern, NoUninit};

/// The version that writers produce.
pub const VERSION: u32 = 107;
/// The oldest version that can be read.
pub const OLDEST_VERSION: u32 = 105;

/// The fixed part at the start of every file.
pub mod header {
    use core::ops::Range;

    /// The bytes in [`SIGNATURE`] and, once decrypted, in [`KEY_CHECK`].
    pub const MAGIC: [u8; 4] = *b"TCB\0";
    /// Marks the file as a table.
    pub const SIGNATURE: Range<usize> = 0..4;
    /// The format version, little endian.
    pub const VERSION: Range<usize> = 4..8;
    /// Either 0 or [`FLAG_ENCRYPTED`].
    pub const FLAGS: usize = 8;
    /// Either 0 or [`CIPHER_CHACHA20`].
    pub const CIPHER: usize = 9;
    /// Zero unless the file is encrypted.
    pub const NONCE: Range<usize> = 10..22;
    /// Zero unless the file is signed.
    pub const MAC: Range<usize> = 22..38;
    /// The first bytes under the cipher.
    pub const KEY_CHECK: Range<usize> = 38..42;
    /// Where the row count starts.
    pub const LEN: usize = 42;
    /// The only flag there is.
    pub const FLAG_ENCRYPTED: u8 = 1;
    /// The only cipher there is.
    pub const CIPHER_CHACHA20: u8 = 1;
}

/// The side file that lists a folder's signed tables.
pub mod signed_list {
    /// Its name in the folder.
    pub const FILE_NAME: &str = "signed-tables.txt";
    /// What it starts with. No table does, so the MAC of one never passes for that of the other.
    pub const START: &str = "tcb signed tables 1 ";
}

/// What one value of a column is. The discriminants are the numbers on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u8)]
pub enum Element {
    /// A 32-bit integer stored as a counter. Enums use it.
    Varint = 0,
    /// True or false.
    Bool = 1,
    /// A 32-bit integer.
    I32 = 2,
    /// A 64-bit integer. Dates and durations use it, in ticks of 100 ns.
    I64 = 3,
    /// An IEEE single.
    F32 = 4,
    /// An IEEE double.
    F64 = 5,
    /// UTF-8 text, which may contain NUL.
    String = 6,
    /// Sixteen bytes in the order of a .NET `Guid`.
    Uuid = 7,
}

impl Element {
    /// Every element, in wire order.
    pub const ALL: &[Self] =
        &[Self::Varint, Self::Bool, Self::I32, Self::I64, Self::F32, Self::F64, Self::String, Self::Uuid];

    /// The element with this number on the wire.
    pub fn from_wire(number: u8) -> Option<Self> {
        bytemuck::checked::try_cast(number).ok()
    }

    /// The lowercase name that messages and column JSON use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Varint => "varint",
            Self::Bool => "bool",
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::String => "string",
            Self::Uuid => "uuid",
        }
    }

    /// The bytes of one RAW value, where that is the same for all values.
    pub const fn raw_size(self) -> Option<usize> {
        match self {
            Self::Varint | Self::String => None,
            Self::Bool => Some(1),
            Self::I32 | Self::F32 => Some(4),
            Self::I64 | Self::F64 => Some(8),
            Self::Uuid => Some(16),
        }
    }

    /// Whether a stream of these values may use `encoding`.
    pub const fn allows(self, encoding: Encoding) -> bool {
        self.encodings().has(encoding)
    }

    pub(crate) const fn encodings(self) -> EncodingSet {
        use Encoding::*;
        match self {
            Self::Varint | Self::Bool => const { EncodingSet::of(&[Raw, Rle, Bitpack]) },
            Self::I32 => const { EncodingSet::of(&[Raw, Varint, Delta, Rle, DeltaRle, Bitpack]) },
            Self::I64 => const { EncodingSet::of(&[Raw, Dict, DictRle, Bitpack]) },
            Self::F32 | Self::F64 => const { EncodingSet::of(&[Raw, Dict, DictRle, Whole]) },
            Self::String => {
                const { EncodingSet::of(&[Raw, Dict, DictRle, DictFront, DictFrontRle, DictSeg, DictSegRle]) }
            }
            Self::Uuid => const { EncodingSet::of(&[Raw]) },
        }
    }

    /// Whether a column of this element can be read as `wanted`: the same element, or a widening.
    pub const fn reads_as(self, wanted: Self) -> bool {
        self as u8 == wanted as u8
            || matches!(
                (self, wanted),
                (Self::Varint, Self::I32 | Self::I64)
                    | (Self::I32, Self::I64 | Self::F64)
                    | (Self::F32, Self::F64)
            )
    }
}

/// How a stream of values is laid out. The discriminants are the numbers on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u8)]
pub enum Encoding {
    /// The values as they are.
    Raw = 0,
    /// A counter a value.
    Varint = 1,
    /// The first value, then differences.
    Delta = 2,
    /// Runs of one value.
    Rle = 3,
    /// The first value, then runs of one difference.
    DeltaRle = 4,
    /// Distinct values, then an index a value.
    Dict = 5,
    /// Distinct values, then runs of one index.
    DictRle = 6,
    /// Front-coded strings, then an index a value.
    DictFront = 7,
    /// Front-coded strings, then runs of one index.
    DictFrontRle = 8,
    /// An array column's lengths, then all its elements as one stream.
    Array = 9,
    /// Floats stored as integers.
    Whole = 10,
    /// Strings joined from shared segments, then an index a value.
    DictSeg = 11,
    /// Strings joined from shared segments, then runs of one index.
    DictSegRle = 12,
    /// A base, then the same few bits for each value.
    Bitpack = 13,
}

impl Encoding {
    /// Every encoding, in wire order.
    pub const ALL: &[Self] = &[
        Self::Raw,
        Self::Varint,
        Self::Delta,
        Self::Rle,
        Self::DeltaRle,
        Self::Dict,
        Self::DictRle,
        Self::DictFront,
        Self::DictFrontRle,
        Self::Array,
        Self::Whole,
        Self::DictSeg,
        Self::DictSegRle,
        Self::Bitpack,
    ];

    /// The encoding with this number on the wire.
    pub fn from_wire(number: u8) -> Option<Self> {
        bytemuck::checked::try_cast(number).ok()
    }

    /// The uppercase name that messages and column JSON use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Raw => "RAW",
            Self::Varint => "VARINT",
            Self::Delta => "DELTA",
            Self::Rle => "RLE",
            Self::DeltaRle => "DELTA_RLE",
            Self::Dict => "DICT",
            Self::DictRle => "DICT_RLE",
            Self::DictFront => "DICT_FRONT",
            Self::DictFrontRle => "DICT_FRONT_RLE",
            Self::Array => "ARRAY",
            Self::Whole => "WHOLE",
            Self::DictSeg => "DICT_SEG",
            Self::DictSegRle => "DICT_SEG_RLE",
            Self::Bitpack => "BITPACK",
        }
    }

    /// Whether this is one of the four layouts of counters, which WHOLE and byte streams nest.
    pub const fn is_counters(self) -> bool {
        EncodingSet::COUNTERS.has(self)
    }

    /// For a dictionary, the layout of the indexes that follow its entries.
    pub const fn indexes(self) -> Option<Self> {
        match self {
            Self::Dict | Self::DictFront | Self::DictSeg => Some(Self::Varint),
            Self::DictRle | Self::DictFrontRle | Self::DictSegRle => Some(Self::Rle),
            _ => None,
        }
    }
}

/// The encodings that are legal in some place.
#[derive(Clone, Copy, Debug)]
pub struct EncodingSet(u16);

impl EncodingSet {
    /// The four layouts of counters.
    pub const COUNTERS: Self =
        Self::of(&[Encoding::Varint, Encoding::Delta, Encoding::Rle, Encoding::DeltaRle]);
    /// Under a bitmap or BITPACK.
    pub const BYTES: Self = Self(Self::COUNTERS.0 | Self::of(&[Encoding::Raw]).0);
    /// Of an array column itself.
    pub const ARRAYS: Self = Self::of(&[Encoding::Raw, Encoding::Array]);
    /// Of the lengths under ARRAY.
    pub const LENGTHS: Self = Self::of(&[Encoding::Raw, Encoding::Rle]);

    const fn of(mut encodings: &[Encoding]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = encodings {
            (bits, encodings) = (bits | 1 << *first as u8, rest);
        }
        Self(bits)
    }

    /// Whether the set holds this encoding.
    pub const fn has(self, encoding: Encoding) -> bool {
        self.0 >> encoding as u8 & 1 != 0
    }
}

/// The bits of a descriptor's `wire` byte.
pub(crate) mod wire {
    pub const ELEMENT: u8 = 0x0F;
    pub const KIND: u8 = 0x30;
    pub const KIND_SHIFT: u32 = 4;
    pub const NULLABLE: u8 = 0x40;
    pub const ELEMENT_NULLABLE: u8 = 0x80;
}

/// A column's element and shape.
///
/// ```
/// use tcb_core::format::{ColumnType, Element};
///
/// let tags = ColumnType::scalar(Element::String).with_array(true).with_nullable(true);
/// assert_eq!(tags.to_wire(), 0x56);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct ColumnType {
    /// What each value is.
    pub element: Element,
    /// Each row holds any number of values.
    pub array: bool,
    /// Rows may be absent.
    pub nullable: bool,
    /// Elements of the arrays may be absent.
    pub element_nullable: bool,
}

impl ColumnType {
    /// One value a row, always present.
    pub const fn scalar(element: Element) -> Self {
        Self { element, array: false, nullable: false, element_nullable: false }
    }

    /// Sets [`array`](Self::array).
    pub const fn with_array(self, array: bool) -> Self {
        Self { array, ..self }
    }

    /// Sets [`nullable`](Self::nullable).
    pub const fn with_nullable(self, nullable: bool) -> Self {
        Self { nullable, ..self }
    }

    /// Sets [`element_nullable`](Self::element_nullable).
    pub const fn with_element_nullable(self, element_nullable: bool) -> Self {
        Self { element_nullable, ..self }
    }

    /// The descriptor's `wire` byte in version 107.
    #[cfg_attr(target_os = "none", inline(never))]
    pub const fn to_wire(self) -> u8 {
        self.element as u8
            | (self.array as u8) << wire::KIND_SHIFT
            | (self.nullable as u8 * wire::NULLABLE)
            | (self.element_nullable as u8 * wire::ELEMENT_NULLABLE)
    }

    /// The type that a `wire` byte of version 107 stands for, if it is a legal one.
    pub fn from_wire(byte: u8) -> Option<Self> {
        let kind = (byte & wire::KIND) >> wire::KIND_SHIFT;
        let found = Self {
            element: Element::from_wire(byte & wire::ELEMENT)?,
            array: kind == 1,
            nullable: byte & wire::NULLABLE != 0,
            element_nullable: byte & wire::ELEMENT_NULLABLE != 0,
        };
        (kind <= 1 && (found.array || !found.element_nullable)).then_some(found)
    }

    /// Whether a column of this type can be read as `wanted`: the same shape, and the same or a wider element.
    pub const fn reads_as(self, wanted: Self) -> bool {
        self.element.reads_as(wanted.element)
            && self.array == wanted.array
            && self.nullable == wanted.nullable
            && self.element_nullable == wanted.element_nullable
    }
}
