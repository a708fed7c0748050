//! A column from its streams: presence, lengths, values and the dictionary.
//!
//! [`Opener`] finds the streams for everyone: the column API here, and the jobs that load a table.

mod cursor;
mod dictionary;
mod expand;
mod opener;
mod plan;
mod steps;

pub use cursor::{Cursor, Run, Shape};
pub use dictionary::Dictionary;
pub(crate) use expand::Buffers;
pub use expand::Strings;
pub(crate) use opener::{Opener, Stage, Streams};
pub use plan::{Encodings, Needs, Plan};
pub use steps::{Expansion, Measuring};
