//! Decodes TCB game tables into memory that the caller supplies. It never allocates, panics or recurses.
//!
//! Open a [`File`], [`measure`](Column::measure) a column, give it buffers of the sizes that it
//! [`needs`](Plan::needs), and decode it whole or through a [`Cursor`]:
//!
//! ```
//! use tcb_core::{File, Strings};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let mut bytes = b"TCB\0k".to_vec();
//! # bytes.resize(38, 0);
//! # bytes.extend(b"TCB\0\x06\x02\x02\x06\x06\x08\0\0\0\x02\x08iron\x06\0");
//! let file = File::open(&bytes)?;
//! let plan = file.column(1).ok_or("no such column")?.measure(&mut [])?;
//! let needs = plan.needs(Strings::Copied);
//!
//! let mut text = vec![0; needs.text];
//! let dictionary = plan.dictionary(Strings::Copied, &mut text, &mut vec![0; needs.scratch])?;
//! let mut names = vec![""; needs.values];
//! plan.decode_strs(&dictionary, &mut names)?;
//! assert_eq!(names, ["iron"; 3]);
//! # Ok(())
//! # }
//! ```
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

mod column;
mod compact;
#[cfg(feature = "envelope")]
pub mod envelope;
mod error;
mod file;
pub mod format;
mod kernels;
mod keys;
mod load;
mod message;
mod options;
mod schema;
mod store;
mod streams;
mod table;
mod value;

pub use column::{Cursor, Encodings, Expansion, Measuring, Needs, Plan, Run, Shape, Strings};
pub use error::{Error, ErrorKind, Result};
pub use file::{Column, Columns, File, Header};
pub use kernels::Kernels;
pub use keys::{Index, KeyPart, Linker, Links, Lookup, Matches};
#[doc(hidden)]
pub use load::Method;
#[cfg(feature = "alloc")]
pub use load::OwnedTable;
pub use load::{Aligned, Arena, LoadOptions, Loader, Measurement, load, load_as, measure, measure_as};
pub use message::{MESSAGE_CAPACITY, Message};
pub use options::{Limits, Options};
pub use schema::{Describe, Field, FieldType, Key, PointerWidth, Schema, TableError};
#[doc(hidden)]
pub use schema::{Group, flatten};
pub use store::{Dictionary, Member, Optional, Row, Scalar, Slice, Str};
pub use table::{Elements, FieldView, Layout, Reader, Rows, Table};
pub use value::{Date, Duration, Uuid, Value, ValueType};

/// Compiles the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;
