//! How a loaded table lies in its arena. It is plain data, and `include/tcb/image.hpp` mirrors it.
//!
//! ```text
//! | directory | rows | details | cells or lanes, text and dictionaries, field by field | indexes, key by key |
//! ```
//!
//! Places count from the image's start, which is a multiple of 16. The only addresses are those in callers' cells,
//! and that of borrowed text. Numbers are in the processor's byte order unless a file says otherwise.
//!
//! After any change here, raise [`IMAGE_VERSION`].

pub mod bitmap;
pub mod buckets;
mod details;
mod directory;
pub mod hash;
mod key;
mod lane;
pub mod numbers;
pub mod pages;
mod word;

pub(crate) use details::{Details, Role};
pub(crate) use directory::{FieldRecord, Image, Meaning, TableRecord, record, record_mut};
pub(crate) use key::{Finder, KeyRecord, Tail};
pub(crate) use lane::{GROUP, Lane, LaneRecord, Line, Part, UNIT, WIDTH_BITS};
pub(crate) use word::{FRACTION, Word};

/// Rises whenever the bytes of a loaded table change their meaning, so that code which reads them can refuse.
pub const IMAGE_VERSION: u32 = 2;
