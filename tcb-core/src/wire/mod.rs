//! The bytes of a file: its envelope, header and descriptors, and the streams inside its blocks.
//!
//! A stream can stop after any value and go on. Its state is a few plain numbers with no references, so it can wait
//! in a caller's bytes between steps. A `step` does a bounded piece of work, possibly without giving a value.

mod block;
mod bulk_rows;
mod bulk_strings;
mod context;
mod counters;
#[cfg(feature = "envelope")]
pub mod envelope;
mod file;
mod header;
mod list;
mod open_options;
mod runner;
mod stream;
mod values;
mod walk;

pub(crate) use block::Block;
pub(crate) use context::{Context, Failed, OrInternal, Outcome};
pub(crate) use file::Position;
pub use file::{Column, Columns, File};
pub use header::Header;
pub(crate) use list::{List, ListKind, Mode, Sink, Span};
pub use open_options::OpenOptions;
pub(crate) use runner::{Progress, Runner};
pub(crate) use stream::Stream;
pub(crate) use values::Values;
pub(crate) use walk::Walk;
