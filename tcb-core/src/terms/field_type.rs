//! A field's type, and the bytes it takes.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::format::ColumnType;
use super::value::ValueType;

/// The size of an address, which is all that a table's size depends on besides its file and schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u8)]
pub enum PointerWidth {
    /// Four bytes.
    Bits32 = 4,
    /// Eight bytes.
    Bits64 = 8,
}

impl PointerWidth {
    /// This target's.
    pub const NATIVE: Self = if size_of::<usize>() == 4 { Self::Bits32 } else { Self::Bits64 };
}

/// What a field is in memory, laid out as C would:
///
/// | shape | members |
/// | --- | --- |
/// | optional | the thing itself, then a `bool` that says it is present |
/// | array | the address of the elements, then their number as a `usize` |
/// | inline array | `length` elements |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(C)]
pub struct FieldType {
    /// Above 0, the array is inline and every present row must have this many elements.
    pub length: u32,
    /// What each value is.
    pub value: ValueType,
    /// Each row holds an array.
    pub array: bool,
    /// The field is optional.
    pub nullable: bool,
    /// The array's elements are optional.
    pub element_nullable: bool,
}

/// The sizes of a field's parts. One that overflows is `u32::MAX` or near it, which no arena holds.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// A value with its flag, if it has one.
    pub element: u32,
    /// Where the row's flag is.
    pub flag: u32,
    pub size: u32,
    pub align: u32,
}

impl FieldType {
    /// One value, always present.
    pub const fn scalar(value: ValueType) -> Self {
        Self { length: 0, value, array: false, nullable: false, element_nullable: false }
    }

    /// The type that holds a column as it is.
    pub const fn of(column: ColumnType) -> Self {
        let ColumnType { element, array, nullable, element_nullable } = column;
        Self { length: 0, value: ValueType::of(element), array, nullable, element_nullable }
    }

    /// Sets [`value`](Self::value).
    pub const fn with_value(self, value: ValueType) -> Self {
        Self { value, ..self }
    }

    /// An optional of this type.
    pub const fn optional(self) -> Self {
        Self { nullable: true, ..self }
    }

    /// An array of this scalar or optional scalar: inline with a `length`, of any length with 0.
    pub const fn array_of(self, length: u32) -> Self {
        Self { length, array: true, nullable: false, element_nullable: self.nullable, ..self }
    }

    /// One element of this array, with its flag if it has one.
    pub(crate) const fn element(self) -> Self {
        Self { nullable: self.element_nullable, ..Self::scalar(self.value) }
    }

    /// The column that this type stands for on the wire.
    pub const fn column_type(self) -> ColumnType {
        let Self { array, nullable, element_nullable, .. } = self;
        ColumnType { element: self.value.element(), array, nullable, element_nullable }
    }

    /// Whether a column can be loaded into this type.
    pub const fn accepts(self, column: ColumnType) -> bool {
        column.reads_as(self.column_type()) && self.value.accepts(column.element)
    }

    /// The bytes that it takes in a row.
    pub const fn size(self, pointer: PointerWidth) -> usize {
        self.cell(pointer).size as usize
    }

    /// The alignment that it needs in a row.
    pub const fn align(self, pointer: PointerWidth) -> usize {
        self.cell(pointer).align as usize
    }

    pub(crate) const fn is_slice(self) -> bool {
        self.array && self.length == 0
    }

    /// Whether each value has a flag behind it.
    pub(crate) const fn has_flagged_values(self) -> bool {
        if self.array { self.element_nullable } else { self.nullable }
    }

    pub(crate) const fn cell(self, pointer: PointerWidth) -> Cell {
        let value = self.value.size_with(pointer as usize) as u32;
        let value_align = match self.value {
            ValueType::Uuid => 1,
            ValueType::Str => pointer as u32,
            // 32-bit x86 aligns eight bytes to four.
            _ if value == 8 && pointer as u8 == PointerWidth::NATIVE as u8 => align_of::<i64>() as u32,
            _ => value,
        };
        let element = if self.has_flagged_values() { value + value_align } else { value };
        let (flag, align) = match (self.array, self.length) {
            (false, _) => (value, value_align),
            (true, 0) => (2 * pointer as u32, pointer as u32),
            (true, length) => (element.saturating_mul(length), value_align),
        };
        Cell { element, flag, size: flag.saturating_add(if self.nullable { align } else { 0 }), align }
    }
}

/// `align` is a power of two.
pub(super) const fn round_up(size: u32, align: u32) -> u32 {
    size.saturating_add(align - 1) & !(align - 1)
}
