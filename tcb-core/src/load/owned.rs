//! Tables that own their memory.

use alloc::vec::Vec;

use super::measure::measure;
use super::once::load;
use super::options::LoadOptions;
use crate::build::Arena;
use crate::image::Image;
use crate::kernels::part;
use crate::terms::{Describe, Error, ErrorKind, Impossible, Layout, Result};
use crate::view::{Row, Rows, Table};
use crate::wire::File;

/// A table in one allocation of its peak size, with its strings copied. Running out of memory is an error.
#[derive(Debug)]
pub struct OwnedTable {
    memory: Vec<u8>,
    start: usize,
    size: usize,
}

impl OwnedTable {
    /// Measures, allocates and loads.
    pub fn load(file: &File, schema: &impl Describe, layout: Layout) -> Result<Self> {
        let mut memory = Vec::new();
        let measured = loop {
            match measure(file, schema, &mut memory, &LoadOptions::new(layout)) {
                Err(error) if error.kind == ErrorKind::ScratchTooSmall => {
                    // Growing by half as well keeps the retries few.
                    let size = (error.expected as usize).max(memory.len() + memory.len() / 2);
                    allocate(&mut memory, size)?;
                }
                outcome => break outcome?,
            }
        };
        allocate(&mut memory, measured.peak())?;
        let base = memory.as_ptr().addr();
        let table =
            load(file, schema, &mut Arena::new(&mut memory), &LoadOptions::new(layout).reusing(&measured))?;
        let (start, size) = (table.bytes().as_ptr().addr() - base, table.bytes().len());
        Ok(Self { memory, start, size })
    }

    /// The table.
    #[allow(unsafe_code)]
    pub fn table(&self) -> Table<'_> {
        // SAFETY: a loader filled these bytes where they are, and nothing has touched them since.
        Table::new(unsafe { Image::new(part(&self.memory, self.start, self.size).certain()) })
    }

    /// The table as rows, if it was loaded so with the fields of `R`.
    pub fn rows<'a, R: Row<'a>>(&'a self) -> Option<Rows<'a, R>> {
        Rows::of(self.table())
    }
}

/// Replaces `memory` by enough for an arena of `size` bytes at any alignment.
fn allocate(memory: &mut Vec<u8>, size: usize) -> Result<()> {
    let size = size.saturating_add(Arena::ALIGN - 1);
    *memory = Vec::new();
    memory.try_reserve_exact(size).map_err(|_| Error::sized(ErrorKind::OutOfMemory, 0, size))?;
    memory.resize(size, 0);
    Ok(())
}
