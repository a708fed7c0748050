//! A loaded table, and reading it in any layout.

use super::field::FieldView;
use super::index::Index;
use super::member::Member;
use super::reader::Reader;
use crate::image::{FieldRecord, Image};
use crate::kernels::part;
use crate::terms::Layout;

/// A loaded table: a borrowed part of an arena that describes itself. It can be read from any thread.
///
/// Fields and keys are numbered as in the schema. The default is a table with nothing in it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Table<'a> {
    pub(super) image: Image<'a>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(image: Image<'a>) -> Self {
        Self { image }
    }

    /// All the memory that the table holds. It contains addresses, so it cannot be moved or saved.
    pub fn bytes(&self) -> &'a [u8] {
        self.image.bytes()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.image.table().map_or(0, |record| record.rows as usize)
    }

    /// How it was loaded.
    pub fn layout(&self) -> Layout {
        self.image.table().map_or(Layout::Rows, |record| record.layout)
    }

    /// The array of rows, for callers that know its type by other means.
    pub fn row_bytes(&self) -> Option<&'a [u8]> {
        let record = self.image.table().filter(|record| record.layout == Layout::Rows)?;
        part(self.bytes(), record.cells as usize, record.rows.wrapping_mul(record.row_size) as usize)
    }

    /// The field with this number.
    pub fn field_at(&self, index: usize) -> Option<FieldView<'a>> {
        FieldView::new(self.image, index)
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
    pub fn index(&self, key: usize) -> Option<Index<'a>> {
        Index::new(self.image, self.image.key(key)?)
    }

    pub(super) fn find_field(&self, wanted: impl Fn(&FieldRecord) -> bool) -> Option<FieldView<'a>> {
        self.field_at((0..usize::MAX).map_while(|number| self.image.field(number)).position(wanted)?)
    }
}
