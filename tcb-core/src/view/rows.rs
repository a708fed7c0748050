//! A table of the caller's own structs.

use core::ops::Deref;

use super::index::Index;
use super::key_part::Lookup;
use super::row::Row;
use super::table::Table;

/// A table loaded as rows of `R`. It derefs to `[R]`.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a, R> {
    table: Table<'a>,
    rows: &'a [R],
    first_key: Option<Index<'a>>,
}

impl<'a, R: Row<'a>> Rows<'a, R> {
    /// The table as rows, if it was loaded so with the fields of `R`.
    pub fn of(table: Table<'a>) -> Option<Self> {
        Some(Self { table, rows: table.as_rows()?, first_key: table.index(0) })
    }

    /// The same table without its type, for the other keys and for references.
    pub fn table(&self) -> &Table<'a> {
        &self.table
    }

    /// The rows, for as long as the arena lives.
    pub fn as_slice(&self) -> &'a [R] {
        self.rows
    }

    /// The first row with this value of the schema's first key.
    #[inline]
    pub fn find<'k>(&self, key: impl Lookup<'k>) -> Option<&'a R> {
        self.rows.get(self.first_key.as_ref()?.find(key)?)
    }
}

impl<R> Deref for Rows<'_, R> {
    type Target = [R];

    fn deref(&self) -> &[R] {
        self.rows
    }
}
