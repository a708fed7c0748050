//! Runs the jobs that build a table in order, for real or only counting. These are the public entry points.

mod field_schedule;
mod key_schedule;
mod loader;
mod measure;
mod once;
mod options;
#[cfg(feature = "alloc")]
mod owned;
mod run;

pub use loader::Loader;
pub use measure::{measure, measure_as};
pub use once::{load, load_as};
pub use options::{LoadOptions, Measurement};
#[cfg(feature = "alloc")]
pub use owned::OwnedTable;
