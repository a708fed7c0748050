//! Builds the index of one key, in passes over its entries. `image::key` describes the result.
//!
//! ```text
//!            +-> ids that count up: done
//!            +-> few integers, many rows each -------------------+
//! census  ---+---------------------+-> mark -> rank --------------+-> count -> sum -> place
//!            +-> extents -> allot -+                              |   (only for lists that
//!            |                | no clusters                       |    would not just count up)
//!            +----------------+-> insert -------------------------+
//!            |                      | keys collide                |
//!            +----------------------+-> collect -> sort -> drop repeats
//! ```
//!
//! A key of several fields first tries to `share` the index of a key on its first field.

mod bitmap;
mod census;
mod duplicate;
mod hashed;
mod job;
mod lists;
mod pages;
mod pass;
mod shared;
mod sorted;

pub use job::Indexing;
pub(super) use pass::check_size;
