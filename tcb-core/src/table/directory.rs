//! The records at the start of a loaded table: its own, one a field, one a key. Places count from that start.

use bytemuck::{CheckedBitPattern, NoUninit, checked};

use crate::schema::{FieldType, Key};

/// How a table lies in memory. The numbers never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u8)]
pub enum Layout {
    /// One array of the caller's structs.
    #[default]
    Rows = 0,
    /// One array a field.
    Columns = 1,
    /// Bit-packed, with any value still at hand in constant time. Strings are always copied.
    Compact = 2,
}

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
    pub unused: [u8; 6],
}

impl TableRecord {
    /// The size of a row, in the one layout where fields have offsets.
    pub fn placed_row_size(&self) -> Option<u32> {
        (self.layout == Layout::Rows).then_some(self.row_size)
    }

    pub fn field_at(index: usize) -> u32 {
        (size_of::<Self>() + index * size_of::<FieldRecord>()) as u32
    }

    pub fn key_at(&self, index: usize) -> u32 {
        Self::field_at(self.fields.into()) + (index * size_of::<KeyRecord>()) as u32
    }
}

/// What the integers in a compact field's lane of values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Meaning {
    /// The values' own bits, or the codes of strings.
    Plain,
    /// Indexes into a dictionary of numbers.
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
    /// One a row, or one an element.
    pub values: u32,
    /// The spans of a code field, or a compact field's dictionary of numbers.
    pub entries_at: u32,
    pub entries: u32,
    /// The address that spans count from, which may be the file's.
    pub text: [u32; 2],
    pub required: bool,
    pub in_file: bool,
    /// Each value is known to be one more than the last.
    pub counts_up: bool,
    pub meaning: Meaning,
}

impl FieldRecord {
    pub fn new(tag: u32, of: FieldType, required: bool, cells: u32) -> Self {
        let (in_file, counts_up, meaning) = (false, false, Meaning::Plain);
        Self {
            tag,
            of,
            cells,
            values: 0,
            entries_at: 0,
            entries: 0,
            text: [0; 2],
            required,
            in_file,
            counts_up,
            meaning,
        }
    }

    #[inline(always)]
    pub fn text(&self) -> usize {
        bytemuck::must_cast::<_, u64>(self.text) as usize
    }

    pub fn set_text(&mut self, address: usize) {
        self.text = bytemuck::must_cast(address as u64);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Order {
    /// The row is the key minus the first key.
    Dense,
    Sorted,
    Hashed,
}

#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct KeyRecord {
    /// For a leading integer: its first value, and how its distance from there scales to a row.
    pub first: i64,
    pub scale: u64,
    /// How far before and after that guess the row can be.
    pub before: u32,
    pub after: u32,
    /// The buckets of a hash index, and behind them its rows.
    pub buckets: u32,
    pub shift: u8,
    pub field_count: u8,
    pub unique: bool,
    pub order: Order,
    pub fields: [u16; Key::MAX_FIELDS],
}

#[cfg_attr(not(target_os = "none"), inline(always))]
pub fn plain<T: CheckedBitPattern>(bytes: &[u8], at: u32) -> Option<&T> {
    checked::try_from_bytes(bytes.get(at as usize..)?.get(..size_of::<T>())?).ok()
}

pub fn plain_mut<T: CheckedBitPattern + NoUninit>(bytes: &mut [u8], at: u32) -> Option<&mut T> {
    checked::try_from_bytes_mut(bytes.get_mut(at as usize..)?.get_mut(..size_of::<T>())?).ok()
}
