//! Runs the jobs that build a table in order, for real or only counting. These are the public entry points.
//!
//! The way of one value from a file into a row:
//!
//! ```text
//! File::open          finds each column's block, and reads none of them
//!
//! FieldSchedule       directory::begin   checks the schema, copies it into the image, and takes the rows' memory
//!   for each field    Open               has an Opener find the block's streams, and makes a string dictionary
//!                     park_field         leaves the open streams in scratch, as a Filling
//!   for each tile     Scatter            steps each Filling: Values decodes into the Window, and a Plane stores
//!     of rows                            from there into that member of each row
//!
//! KeySchedule         Distinct           checks sets and maps
//!   for each key      Indexing           reads the rows back through a FieldView, and builds the index
//! ```
//!
//! The layout of columns scatters each field as soon as it is open, and the compact one packs it with `Pack`.
//! [`Loader`] steps the two schedules within a budget, and [`load`] and [`measure`] run them to their ends.

mod field_schedule;
mod key_schedule;
mod loader;
mod measure;
mod once;
mod one_call;
mod options;
#[cfg(feature = "alloc")]
mod owned;

pub use loader::Loader;
pub use measure::{measure, measure_as};
pub use once::{load, load_as};
pub use options::{LoadOptions, Measurement};
#[cfg(feature = "alloc")]
pub use owned::OwnedTable;
