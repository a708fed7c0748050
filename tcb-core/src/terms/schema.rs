//! What a game wants from a table: fields, where they lie in a row, and keys.

use core::fmt;

use super::error::Error;
use super::field::Field;
use super::message::Message;

/// One to [`Key::MAX_FIELDS`] fields that rows are looked up by.
///
/// A row in which one of them is absent is left out. An array can be a key on its own, and gives its row once
/// for each distinct element. A float can only be in an [`ordered`](field@Self::ordered) key, which leaves out NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Key<'s> {
    /// The tags of its fields.
    pub tags: &'s [u32],
    /// Two rows with the same key are an error.
    pub unique: bool,
    /// It gets a hash index of its own, even where a smaller index would serve.
    pub hashed: bool,
    /// It also finds the rows at most, at least and between values. It is then never hashed.
    pub ordered: bool,
}

impl<'s> Key<'s> {
    /// The most fields in one key.
    pub const MAX_FIELDS: usize = 4;

    /// A key that no two rows share.
    pub const fn unique(tags: &'s [u32]) -> Self {
        Self { tags, unique: true, hashed: false, ordered: false }
    }

    /// A key that any number of rows share.
    pub const fn many(tags: &'s [u32]) -> Self {
        Self { tags, unique: false, hashed: false, ordered: false }
    }

    /// Sets [`hashed`](field@Self::hashed).
    pub const fn hashed(self) -> Self {
        Self { hashed: true, ..self }
    }

    /// Sets [`ordered`](field@Self::ordered).
    pub const fn ordered(self) -> Self {
        Self { ordered: true, ..self }
    }
}

/// A table's fields and keys. The [`table!`](crate::table) macro makes one for a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Schema<'s> {
    /// Used only in messages.
    pub name: &'s str,
    /// The columns to load; the file's others are skipped.
    pub fields: &'s [Field<'s>],
    /// The keys to index.
    pub keys: &'s [Key<'s>],
    /// The bytes of one row. The other layouts ignore it.
    pub row_size: usize,
}

impl<'s> Schema<'s> {
    /// A schema without keys.
    pub const fn new(name: &'s str, fields: &'s [Field<'s>], row_size: usize) -> Self {
        Self { name, fields, keys: &[], row_size }
    }

    /// Sets [`keys`](Self::keys).
    pub const fn with_keys(self, keys: &'s [Key<'s>]) -> Self {
        Self { keys, ..self }
    }

    /// Adds the names of the table and of the field that the error is about.
    pub fn explain(&self, error: Error) -> TableError<'s> {
        let field = self.fields.iter().find(|field| field.tag == error.tag);
        TableError { error, table: self.name, field: field.map_or("", |field| field.name) }
    }
}

/// A schema in any form, such as another language's descriptors.
pub trait Describe {
    /// The number of fields.
    fn field_count(&self) -> usize;
    /// One field, or `None` if its description is invalid.
    fn field(&self, index: usize) -> Option<Field<'_>>;
    /// The number of keys.
    fn key_count(&self) -> usize;
    /// One key, or `None` if its description is invalid.
    fn key(&self, index: usize) -> Option<Key<'_>>;
    /// The bytes of one row.
    fn row_size(&self) -> usize;
}

impl Describe for Schema<'_> {
    fn field_count(&self) -> usize {
        self.fields.len()
    }

    fn field(&self, index: usize) -> Option<Field<'_>> {
        self.fields.get(index).copied()
    }

    fn key_count(&self) -> usize {
        self.keys.len()
    }

    fn key(&self, index: usize) -> Option<Key<'_>> {
        self.keys.get(index).copied()
    }

    fn row_size(&self) -> usize {
        self.row_size
    }
}

/// An [`Error`] with the names of its table and field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct TableError<'s> {
    /// The cause and the figures.
    pub error: Error,
    /// The table's name.
    pub table: &'s str,
    /// The field's name; empty if the error is about no field.
    pub field: &'s str,
}

impl TableError<'_> {
    /// The sentence that `Display` prints, without linking `core::fmt`.
    pub fn message(&self) -> Message {
        self.error.message_naming(self.table, self.field)
    }
}

impl fmt::Display for TableError<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message())
    }
}

impl core::error::Error for TableError<'_> {}
