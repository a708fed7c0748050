//! The words that all layers share: the format's tables, types, schemas, options and errors.

mod constant;
mod error;
mod field;
mod field_type;
pub mod format;
mod impossible;
mod key_value;
mod layout;
mod message;
mod options;
mod schema;
mod value;

pub use constant::Constant;
pub use error::{Error, ErrorKind, Result};
pub use field::{Field, ListMember};
pub use field_type::{FieldType, PointerWidth};
pub(crate) use impossible::Impossible;
pub(crate) use key_value::{KeyValue, Shown};
pub use layout::Layout;
pub use message::{MESSAGE_CAPACITY, Message};
pub use options::{Limits, Options};
pub use schema::{Describe, Key, Schema, TableError};
pub(crate) use value::float_order;
pub use value::{Date, Duration, Uuid, Value, ValueType};
