//! What [`table!`](crate::table) implements for a struct.
#![allow(unsafe_code)]

use crate::terms::{Field, FieldType, Schema, ValueType};

/// A struct that a table's rows load into.
///
/// # Safety
///
/// The schema must list every member with its true offset and type. Only [`table!`](crate::table) implements it.
pub unsafe trait Row<'a>: Copy {
    /// Its fields and keys.
    const SCHEMA: Schema<'static>;
    #[doc(hidden)]
    const GROUPS: &'static [Group];
}

/// One member of a struct: a field, or the fields of a nested struct at an offset.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Group {
    Field(Field<'static>),
    Nested(&'static [Field<'static>], usize),
}

impl Group {
    pub const fn count(groups: &[Self]) -> usize {
        let (mut count, mut rest) = (0, groups);
        while let [group, after @ ..] = rest {
            count += if let Self::Nested(fields, _) = group { fields.len() } else { 1 };
            rest = after;
        }
        count
    }
}

#[doc(hidden)]
pub const fn flatten<const COUNT: usize>(mut groups: &[Group]) -> [Field<'static>; COUNT] {
    let (mut flat, mut next) = ([Field::new(0, "", FieldType::scalar(ValueType::Bool), 0); COUNT], 0);
    while let [group, after @ ..] = groups {
        let (mut fields, offset) = match group {
            Group::Field(field) => (core::slice::from_ref(field), 0),
            Group::Nested(fields, offset) => (*fields, *offset),
        };
        while let [field, others @ ..] = fields
            && next < COUNT
        {
            flat[next] = Field { offset: field.offset + offset, ..*field };
            (fields, next) = (others, next + 1);
        }
        groups = after;
    }
    flat
}
