//! Whether a file's columns are what the schema's fields expect.

use tcb_write::ColumnType;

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

    /// Refuses an array of another length than a fixed one, given each present row's length.
    pub fn check_lengths(&self, mut lengths: impl Iterator<Item = Option<usize>>) -> Result<(), String> {
        let Shape::Fixed(fixed) = self.field_type.shape else { return Ok(()) };
        match lengths.position(|length| length.is_some_and(|length| length != fixed as usize)) {
            Some(row) => Err(format!("row {} does not have {fixed} elements", row + 1)),
            None => Ok(()),
        }
    }
}
