//! A loaded table, and reading it in any layout.

mod directory;
mod field;
mod reader;
mod rows;
mod unpack;
mod untyped;

pub use directory::Layout;
pub(crate) use directory::{FieldRecord, KeyRecord, Meaning, Order, TableRecord, plain, plain_mut};
pub use field::FieldView;
pub use reader::{Elements, Reader};
pub use rows::Rows;

use crate::keys::Index;
use crate::store::Member;

/// A loaded table: a borrowed part of an arena that describes itself. It can be read from any thread.
///
/// Fields and keys are numbered as in the schema. The default is a table with nothing in it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Table<'a> {
    bytes: &'a [u8],
}

impl<'a> Table<'a> {
    /// Only for bytes that a loader has filled, where it filled them.
    pub(crate) fn of_loaded(bytes: &'a [u8]) -> Self {
        // Strings and arrays point into these bytes by address.
        bytes.as_ptr().expose_provenance();
        Self { bytes }
    }

    /// All the memory that the table holds. It contains addresses, so it cannot be moved or saved.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.record().map_or(0, |record| record.rows as usize)
    }

    /// How it was loaded.
    pub fn layout(&self) -> Layout {
        self.record().map_or(Layout::Rows, |record| record.layout)
    }

    /// The array of rows, for callers that know its type by other means.
    pub fn row_bytes(&self) -> Option<&'a [u8]> {
        let record = self.record().filter(|record| record.layout == Layout::Rows)?;
        self.bytes.get(record.cells as usize..)?.get(..record.rows.wrapping_mul(record.row_size) as usize)
    }

    /// The field with this number.
    pub fn field_at(&self, index: usize) -> Option<FieldView<'a>> {
        Some(FieldView::new(self.bytes, self.record()?, self.field_record(index)?))
    }

    /// The first field with this tag.
    pub fn field(&self, tag: u32) -> Option<FieldView<'a>> {
        self.find_field(|field| field.tag == tag)
    }

    /// All fields.
    pub fn fields(&self) -> impl Iterator<Item = FieldView<'a>> + use<'a> {
        let table = *self;
        (0..usize::MAX).map_while(move |index| table.field_at(index))
    }

    /// Typed access to the field with this tag, if it is a `T`. Keep the reader rather than asking for each row.
    pub fn reader<T: Member<'a>>(&self, tag: u32) -> Option<Reader<'a, T>> {
        self.find_field(|field| field.tag == tag && field.of == T::TYPE)?.typed()
    }

    /// Lookups by the key with this number. Keep the index rather than asking for each lookup.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn index(&self, key: usize) -> Option<Index<'a>> {
        let record = self.record().filter(|record| key < record.keys.into())?;
        Index::new(*self, plain(self.bytes, record.key_at(key))?)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn record(&self) -> Option<&'a TableRecord> {
        plain(self.bytes, 0)
    }

    pub(crate) fn field_record(&self, index: usize) -> Option<&'a FieldRecord> {
        self.record().filter(|record| index < record.fields.into())?;
        plain(self.bytes, TableRecord::field_at(index))
    }

    pub(crate) fn find_field(&self, wanted: impl Fn(&FieldRecord) -> bool) -> Option<FieldView<'a>> {
        let record =
            (0..usize::MAX).map_while(|index| self.field_record(index)).find(|record| wanted(record))?;
        Some(FieldView::new(self.bytes, self.record()?, record))
    }
}
