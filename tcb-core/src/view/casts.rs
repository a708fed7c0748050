//! A loaded table's bytes as the caller's own types, once its directory has shown that they are.
#![allow(unsafe_code)]

use super::member::Member;
use super::row::Row;
use super::table::Table;
use crate::image::Details;
use crate::kernels::part;
use crate::terms::{Field, Layout};

impl<'a> Table<'a> {
    /// The rows, if the table was loaded as rows with the fields of `R`.
    pub fn as_rows<R: Row<'a>>(&self) -> Option<&'a [R]> {
        let table = self.image.table()?;
        let was_loaded = |(number, wanted): (usize, &Field)| {
            self.image.field(number).is_some_and(|loaded| {
                let offset = loaded.cells.wrapping_sub(table.cells) as usize;
                (loaded.tag, loaded.of, offset) == (wanted.tag, wanted.of, wanted.offset)
                    && Details::of(self.bytes(), loaded).and_then(Details::member) == wanted.member
            })
        };
        let matches = table.layout == Layout::Rows
            && table.row_size as usize == size_of::<R>()
            && R::SCHEMA.fields.iter().enumerate().all(was_loaded);
        // SAFETY: the loader filled every member of `R` with a value of its type.
        matches.then(|| unsafe { self.cells(table.cells) })?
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
        let first =
            part(self.bytes(), at as usize, self.rows().checked_mul(size_of::<T>())?)?.as_ptr().cast::<T>();
        // SAFETY: in bounds and aligned as just checked, and valid by the caller's promise.
        first.is_aligned().then(|| unsafe { core::slice::from_raw_parts(first, self.rows()) })
    }
}
