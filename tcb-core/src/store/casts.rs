//! A loaded table's bytes as the caller's own types, once its directory has shown that they are.

use super::members::{Member, Row};
use crate::table::{Layout, Table};

impl<'a> Table<'a> {
    /// The rows, if the table was loaded as rows with the fields of `R`.
    pub fn as_rows<R: Row<'a>>(&self) -> Option<&'a [R]> {
        let (record, wanted) = (self.record()?, R::SCHEMA.fields);
        let same = |(loaded, field): (&crate::table::FieldRecord, &crate::Field)| {
            (loaded.tag, loaded.of, loaded.cells.wrapping_sub(record.cells) as usize)
                == (field.tag, field.of, field.offset)
        };
        let loaded = (0..wanted.len()).map_while(|index| self.field_record(index));
        let matches = record.layout == Layout::Rows
            && record.row_size as usize == size_of::<R>()
            && loaded.zip(wanted).filter(|&pair| same(pair)).count() == wanted.len();
        // SAFETY: the loader filled every member of `R` with a value of its type.
        matches.then(|| unsafe { self.cells(record.cells) })?
    }

    /// One field's array, if the table was loaded as columns and the field is a `T`.
    pub fn as_column<T: Member<'a>>(&self, tag: u32) -> Option<&'a [T]> {
        let field = self.find_field(|field| field.tag == tag && field.of == T::TYPE)?;
        // SAFETY: the loader filled the array with values of this type.
        (self.layout() == Layout::Columns).then(|| unsafe { self.cells(field.record.cells) })?
    }

    /// # Safety
    ///
    /// A valid `T` for each row must start at `at`.
    unsafe fn cells<T>(&self, at: u32) -> Option<&'a [T]> {
        let bytes = self.bytes().get(at as usize..)?.get(..self.rows().checked_mul(size_of::<T>())?)?;
        let first = bytes.as_ptr().cast::<T>();
        // SAFETY: in bounds and aligned as just checked, and valid by the caller's promise.
        first.is_aligned().then(|| unsafe { core::slice::from_raw_parts(first, self.rows()) })
    }
}
