//! Reads a loaded table in any layout: its fields, rows and keys.

mod casts;
mod collections;
mod field;
mod index;
mod key_fields;
mod key_part;
mod leaves;
mod macros;
mod matches;
mod member;
mod ordered;
mod reader;
mod row;
mod rows;
mod table;
mod unpack;
mod unsigned;
mod values;

pub use collections::{Entry, Map, Set};
pub use field::FieldView;
pub use index::Index;
pub(crate) use key_fields::{KeyFields, Makeup};
pub use key_part::{KeyPart, Lookup};
pub use leaves::{Group, Leaves, Literal, flatten};
pub use matches::Matches;
pub use member::{Elements, Member};
pub use reader::Reader;
pub use row::Row;
pub use rows::Rows;
pub use table::Table;
pub use unsigned::{U8, U16, U32};
pub use values::{Optional, Scalar, Slice, Str};
