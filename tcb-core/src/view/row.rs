//! What [`table!`](crate::table) implements for a struct.
#![allow(unsafe_code)]

use super::leaves::Group;
use crate::terms::Schema;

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
