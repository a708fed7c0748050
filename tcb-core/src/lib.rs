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

// The layers. Each uses only those before it.
mod kernels;

mod terms;

mod wire;

mod decode;

mod image;

mod view;

mod build;

mod load;

#[doc(hidden)]
pub use build::Links;
pub use build::{Aligned, Arena, ReferenceCheck, Shapes};
pub use decode::{Cursor, Dictionary, Encodings, Expansion, Measuring, Needs, Plan, Run, Shape, Strings};
pub use image::IMAGE_VERSION;
pub use kernels::Kernels;
#[cfg(feature = "alloc")]
pub use load::OwnedTable;
pub use load::{LoadOptions, Loader, Measurement, load, load_as, measure, measure_as};
pub use terms::{
    Constant, Date, Describe, Duration, Error, ErrorKind, Field, FieldType, Key, Layout, Limits, ListMember,
    MESSAGE_CAPACITY, Message, Options, PointerWidth, Result, Schema, TableError, Uuid, Value, ValueType,
    format,
};
pub use view::{
    Elements, Entry, FieldView, Index, KeyPart, Leaves, Lookup, Map, Matches, Member, Optional, Reader, Row,
    Rows, Scalar, Set, Slice, Str, Table, U8, U16, U32,
};
#[doc(hidden)]
pub use view::{Group, Literal, flatten};
#[cfg(feature = "envelope")]
pub use wire::envelope;
pub use wire::{Column, Columns, File, Header, OpenOptions};

/// Compiles the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;
