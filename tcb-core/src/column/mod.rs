//! Composes streams into a column: presence, lengths, values and the dictionary.

mod cursor;
mod expand;
mod plan;
mod scan;

pub use cursor::{Cursor, Run, Shape};
pub(crate) use expand::{Buffers, Expand};
pub use expand::{Expansion, Strings};
pub use plan::{Encodings, Measuring, Needs, Plan};
pub(crate) use scan::{Parts, Scan};
