//! Writes TCB game tables, byte for byte as Tabbit's converter does.
//!
//! A [`Table`] owns its values, column by column. [`Table::encode`] measures every legal encoding of
//! every stream and keeps the smallest, and [`seal`] encrypts and signs the result. [`Table::decode`]
//! goes the other way, for tools that have a heap.
//!
//! ```
//! use tcb_write::{Column, Table, Values};
//!
//! let table = Table::new(3, vec![
//!     Column::new(1, Values::I32(vec![1001, 1002, 1003])),
//!     Column::new(2, Values::strings(["sword", "shield", ""])).with_presence(vec![true, true, false]),
//!     Column::new(3, Values::F32(vec![1.5, 2.0, 0.25])).with_lengths(vec![2, 0, 1]),
//! ]);
//! let file = table.encode()?;
//! assert!(file.starts_with(b"TCB\0"));
//! # Ok::<(), tcb_write::Error>(())
//! ```
#![forbid(unsafe_code)]

mod block;
mod column;
mod decode;
mod dictionary;
mod error;
mod integers;
mod pins;
mod seal;
mod sink;
mod stream;
mod table;
mod values;

pub use block::Candidate;
pub use column::{Cell, Column, Elements};
pub use decode::{Batches, measure, text_bytes, verify};
pub use error::Error;
pub use pins::Level;
pub use seal::{mac_of, seal, signed_list};
pub use table::Table;
pub use tcb_core::format::{ColumnType, Element, Encoding};
pub use values::{Value, Values};
