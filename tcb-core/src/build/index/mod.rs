//! Builds the index of one key, in passes over its entries. `image::key` describes the result.
//!
//! ```text
//!            +-> ids that count up: done
//!            +-> few integers, many rows each -------------------+
//! survey  ---+-> mark -> rank -----------------------------------+-> count -> sum -> place
//!            +-> insert -----------------------------------------+   (only for lists that
//!            |     | keys collide                                |    would not just count up)
//!            +-----+-> collect -> sort -> drop repeats ----------+
//! ```
//!
//! A key of several fields first tries to `share` the index of a key on its first field.

mod bitmap;
mod duplicate;
mod hashed;
mod job;
mod lists;
mod pass;
mod shared;
mod sorted;
mod survey;

pub use job::Indexing;
pub(super) use pass::check_size;
