//! A table whose fields are stored, and whose sets and keys are still to be done.

use super::arena::Arena;
use super::space::Space;
use crate::image::{Image, TableRecord};
use crate::view::Table;

/// What the later jobs need of a [`Site`](super::Site). It is far smaller, which leaves them most of a small stack.
#[derive(Debug)]
pub struct Stored<'a> {
    pub arena: Arena<'a>,
    pub space: Space,
    pub table: TableRecord,
    pub key_limit: u32,
    /// The most elements in a row that must be distinct.
    pub longest_set: u32,
}

impl<'a> Stored<'a> {
    /// It holds nothing yet.
    pub fn new(arena: Arena<'a>) -> Self {
        Self {
            arena,
            space: Space::new(0, false),
            table: TableRecord::default(),
            key_limit: 0,
            longest_set: 0,
        }
    }

    /// Keeps the table in the arena.
    ///
    /// # Safety
    ///
    /// Every job of a real load must have run, and the table must not have been kept since.
    #[allow(unsafe_code)]
    pub unsafe fn keep(&mut self) -> Table<'a> {
        let bytes = self.arena.keep(self.space.image_size() as usize);
        // SAFETY: every job has written its part, and the options' lifetimes cover borrowed text.
        Table::new(unsafe { Image::new(bytes) })
    }
}
