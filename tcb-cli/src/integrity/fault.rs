//! Why a game would refuse a table, in words.

use std::fmt::Display;

use tcb_core::ErrorKind;
use tcb_write::ColumnType;

use crate::limits;
use crate::schema::{Field, Table};
use crate::text::grouped;

/// One reason why a game would refuse a table.
#[derive(Debug)]
pub struct Fault<'s> {
    /// The table in the game's schema.
    pub table: &'s Table,
    /// That of its row set, or none for the plain rows.
    pub suffix: String,
    /// The field, or a key's first. There is none if the file is refused as a whole.
    pub field: Option<&'s Field>,
    /// What is wrong.
    pub cause: Cause,
}

/// What is wrong. Rows count from 0, in the order of the file.
#[derive(Debug)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Cause {
    /// `row` has the `key` that row `first` has.
    Duplicate { row: usize, first: usize, key: String },
    /// The key of `row` has more than `most` bytes.
    LongKey { row: usize, most: usize },
    /// This `element` of `row` names a `key`, given with its field, that `table` lacks.
    Dangling { row: usize, element: usize, table: String, key: String },
    /// This many further rows have the fault before this one.
    More(usize),
    /// Any other error of the loader.
    Refused(tcb_core::Error),
}

impl Fault<'_> {
    /// The row that is to blame, if one is.
    pub fn row(&self) -> Option<usize> {
        match self.cause {
            Cause::Duplicate { row, .. } | Cause::LongKey { row, .. } | Cause::Dangling { row, .. } => {
                Some(row)
            }
            Cause::More(_) | Cause::Refused(_) => None,
        }
    }

    /// The cause and its cure, without the place. `call` gives what users call a row.
    pub fn text(&self, call: impl Fn(usize) -> String) -> String {
        match &self.cause {
            Cause::Duplicate { first, key, .. } => {
                format!("the key {key} is a duplicate of {}: change or remove one", call(*first))
            }
            Cause::LongKey { most, .. } => {
                format!("a key can have at most {most} bytes: shorten it, or choose another")
            }
            Cause::Dangling { table, key, .. } => {
                format!("no row of {table} has the {key}: correct the reference, or add the row")
            }
            Cause::More(count) => format!("and {} more", grouped(*count as u64)),
            Cause::Refused(error) => self.refusal(*error),
        }
    }

    /// The whole message, for a table that was read from `file`.
    pub fn in_file(&self, file: impl Display) -> String {
        let row = self.row().map(|row| format!(", row {}", row + 1)).unwrap_or_default();
        let field = self.field.map(|field| format!(", field {} (tag {})", field.name, field.tag));
        format!("{file}{row}{}: {}", field.unwrap_or_default(), self.text_for_file())
    }

    /// The cause and its cure, with rows counted as in the file.
    pub fn text_for_file(&self) -> String {
        self.text(|row| format!("row {}", row + 1))
    }

    fn refusal(&self, error: tcb_core::Error) -> String {
        match (self.field, ColumnType::from_wire(error.found() as u8)) {
            // The loader knows a date or an enum only by the element that stores it.
            (Some(field), Some(stored)) if error.kind() == ErrorKind::TypeMismatch => {
                format!("the file has {stored}, the field is {}", field.field_type)
            }
            (Some(_), _) => format!("{}{}", error.with_tag(0).with_offset(0), limits::cure(error)),
            (None, _) => format!("{error}{}", limits::cure(error)),
        }
    }
}
