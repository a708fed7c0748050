//! Finding rows by key, and following references between tables.

mod build;
mod index;
mod links;
mod part;

pub(crate) use build::{Indexing, take_index};
pub use index::{Index, Matches};
pub use links::{Linker, Links};
pub use part::{KeyPart, Lookup};
