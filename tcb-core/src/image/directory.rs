//! The records at the start of an image, and the cells that they point to.
//!
//! ```text
//! | TableRecord | FieldRecord for each field | KeyRecord for each key |
//!
//! rows      table.cells -> | row 0: a b c | row 1: a b c | ...     field.cells points into row 0
//! columns   field.cells -> | a | a | a | ...                       one such array for each field
//! compact   field.cells -> | LaneRecord for each Part |            see `lane`
//!
//! a string's cell   | address | length | -> | text NUL | text NUL | ...    from field.text on
//! an array's cell   | address | length | -> | element | element | ...      from field.elements on
//! a code's cell     | code | -> | Span | Span | ... -> the text            from field.entries_at on
//! ```
#![allow(unsafe_code)]

use core::mem::offset_of;

use bytemuck::{CheckedBitPattern, NoUninit, checked};

use super::key::KeyRecord;
use crate::kernels::{part, part_mut};
use crate::terms::{FieldType, Layout};

#[derive(Clone, Copy, Debug, Default, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct TableRecord {
    pub rows: u32,
    pub row_size: u32,
    /// The array of rows.
    pub cells: u32,
    pub fields: u16,
    pub keys: u16,
    pub layout: Layout,
    pub portable: bool,
    /// The first of these is the text of every string that no file gave.
    pub zeroes: [u8; 6],
}

impl TableRecord {
    pub const EMPTY_TEXT: u32 = offset_of!(Self, zeroes) as u32;

    /// The size of a row, in the one layout where fields have offsets.
    pub fn placed_row_size(&self) -> Option<u32> {
        (self.layout == Layout::Rows).then_some(self.row_size)
    }

    pub fn field_at(number: u16) -> u32 {
        size_of::<Self>() as u32 + u32::from(number) * size_of::<FieldRecord>() as u32
    }

    pub fn key_at(&self, number: u16) -> u32 {
        Self::field_at(self.fields) + u32::from(number) * size_of::<KeyRecord>() as u32
    }
}

/// What the integers in a compact field's lane of values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Meaning {
    /// The values' own bits, or the codes of strings.
    Plain,
    /// Indexes into a dictionary of little-endian numbers.
    Indexes,
    /// Floats that are whole numbers.
    Whole,
}

#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct FieldRecord {
    pub tag: u32,
    pub of: FieldType,
    /// The first row's cell, or a compact field's lanes.
    pub cells: u32,
    /// The first element of arrays that are neither inline nor compact, or the first record of a list in rows.
    pub elements: u32,
    /// One a row, or one an element.
    pub values: u32,
    /// The spans of a code field, or a compact field's dictionary of numbers.
    pub entries_at: u32,
    /// The strings in the field's dictionary.
    pub entries: u32,
    /// A `u64`: the place that spans count from, or an address in the file if the text is borrowed.
    pub text: [u32; 2],
    pub borrowed: bool,
    pub required: bool,
    pub in_file: bool,
    /// Some key has this field.
    pub keyed: bool,
    /// Each value is known to be one more than the last.
    pub counts_up: bool,
    pub meaning: Meaning,
    /// The number of its [`Details`](super::Details), or 0 if it has none.
    pub details: u16,
}

impl FieldRecord {
    pub const fn new(tag: u32, of: FieldType, required: bool, cells: u32) -> Self {
        Self {
            tag,
            of,
            cells,
            elements: 0,
            values: 0,
            entries_at: 0,
            entries: 0,
            text: [0; 2],
            borrowed: false,
            required,
            in_file: false,
            keyed: false,
            counts_up: false,
            meaning: Meaning::Plain,
            details: 0,
        }
    }

    /// The address that spans count from.
    #[inline(always)]
    pub fn text_address(&self, image: &[u8]) -> usize {
        let start = if self.borrowed { 0 } else { image.as_ptr().addr() };
        start.wrapping_add(self.text_place())
    }

    #[inline(always)]
    pub fn text_place(&self) -> usize {
        bytemuck::must_cast::<_, u64>(self.text) as usize
    }

    pub fn set_text(&mut self, place: usize) {
        self.text = bytemuck::must_cast(place as u64);
    }
}

/// Bytes that a loader has filled, where it filled them. Holding one is what makes their addresses safe to follow.
#[derive(Clone, Copy, Debug, Default)]
pub struct Image<'a> {
    bytes: &'a [u8],
}

impl<'a> Image<'a> {
    /// # Safety
    ///
    /// A loader must have written the directory and every field that will be read, at this address.
    /// A file whose text it borrowed must live for `'a`.
    #[inline]
    pub unsafe fn new(bytes: &'a [u8]) -> Self {
        // Strings and arrays point into these bytes by address.
        bytes.as_ptr().expose_provenance();
        Self { bytes }
    }

    #[inline(always)]
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The default image has none.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn table(&self) -> Option<&'a TableRecord> {
        record(self.bytes, 0)
    }

    #[inline]
    pub fn field(&self, number: usize) -> Option<&'a FieldRecord> {
        self.table().filter(|table| number < table.fields.into())?;
        record(self.bytes, TableRecord::field_at(number as u16))
    }

    pub fn key(&self, number: usize) -> Option<&'a KeyRecord> {
        let table = self.table().filter(|table| number < table.keys.into())?;
        record(self.bytes, table.key_at(number as u16))
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
pub fn record<T: CheckedBitPattern>(bytes: &[u8], at: u32) -> Option<&T> {
    checked::try_from_bytes(part(bytes, at as usize, size_of::<T>())?).ok()
}

pub fn record_mut<T: CheckedBitPattern + NoUninit>(bytes: &mut [u8], at: u32) -> Option<&mut T> {
    checked::try_from_bytes_mut(part_mut(bytes, at as usize, size_of::<T>())?).ok()
}
