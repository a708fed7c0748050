//! What only some fields have: a default, a place in a list of records, or elements that are distinct.
//!
//! ```text
//! | directory | rows, in that layout | Details | a default string NUL | Details | ...
//!                                    ^ a field's `details` counts sixteen bytes from here, starting at 1
//!
//! a list in the layout of rows
//! each member's `cells`      -> | address | length |             one cell, which they share
//! each member's `elements`   -> | record 0: a b c | record 1: a b c | ...
//!                                           ^ member_offset
//! ```
//!
//! In the other layouts a list's members are arrays like any other.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::directory::{FieldRecord, TableRecord, record};
use crate::terms::ListMember;

/// What a field is to a list of records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Role {
    #[default]
    None,
    First,
    Later,
}

#[derive(Clone, Copy, Debug, Default, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Details {
    /// What the streams of a column that the file lacks repeat.
    pub default: [u32; 4],
    /// The length of a default string, which follows this record.
    pub text_length: u32,
    /// These two are 0 but for the members of lists in the layout of rows.
    pub record_size: u16,
    pub member_offset: u16,
    pub role: Role,
    pub distinct: bool,
    pub has_default: bool,
    pub unused: [u8; 5],
}

impl Details {
    /// They take whole multiples of this, so they move what follows them alike in every layout.
    pub const ALIGN: u32 = 16;

    /// Where the record with this number is.
    pub fn at(table: &TableRecord, number: u32) -> u32 {
        let start = table.key_at(table.keys).max(table.cells + table.rows * table.row_size);
        start.next_multiple_of(Self::ALIGN) + (number - 1) * Self::ALIGN
    }

    pub fn member(&self) -> Option<ListMember> {
        let member =
            ListMember::new(self.role == Role::First, self.member_offset.into(), self.record_size.into());
        (self.role != Role::None).then_some(member)
    }

    /// Those of a field in this image, if it has any.
    #[inline(always)]
    pub fn of<'i>(image: &'i [u8], field: &FieldRecord) -> Option<&'i Self> {
        if field.details == 0 { None } else { Self::numbered(image, field.details) }
    }

    #[inline(never)]
    fn numbered(image: &[u8], number: u16) -> Option<&Self> {
        let details = record(image, 0).and_then(|table| record(image, Self::at(table, number.into())));
        debug_assert!(details.is_some(), "a loaded table lacks what its directory describes");
        details
    }
}
