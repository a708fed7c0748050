//! Whether a file's columns are what the schema's fields expect.

use tcb_write::{Cell, Column, ColumnType};

use super::{Field, FieldType, Shape};

impl Field {
    /// Refuses a column that does not load into this field, or its absence if the field is required.
    pub fn check_type(&self, column: Option<ColumnType>) -> Result<(), String> {
        match column {
            None if self.required => Err("the file lacks this required field".into()),
            Some(found) if !self.field_type.reads(found) => {
                Err(format!("the file has {}, the field is {}", FieldType::from(found), self.field_type))
            }
            _ => Ok(()),
        }
    }

    /// Refuses an array of another length than a fixed one. `column` starts after `rows_before` rows.
    pub fn check_lengths(&self, column: &Column, rows_before: usize) -> Result<(), String> {
        let Shape::Fixed(length) = self.field_type.shape else { return Ok(()) };
        let misfit = |cell| matches!(cell, Cell::Many(elements) if elements.iter().len() != length as usize);
        match column.cells().position(misfit) {
            Some(row) => Err(format!("row {} does not have {length} elements", rows_before + row + 1)),
            None => Ok(()),
        }
    }
}
