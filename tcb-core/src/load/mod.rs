//! Loads a whole table into an arena.

mod arena;
mod directory;
mod fill;
mod loader;
mod measure;
mod opening;
#[cfg(feature = "alloc")]
mod owned;
mod space;

use core::marker::PhantomData;

pub use arena::{Aligned, Arena};
pub(crate) use directory::put;
pub use loader::{Loader, Method};
pub use measure::{Measurement, measure, measure_as};
pub(crate) use opening::Opening;
#[cfg(feature = "alloc")]
pub use owned::OwnedTable;
pub(crate) use space::Space;

use crate::error::{ErrorKind, Result};
use crate::file::File;
use crate::schema::{Describe, PointerWidth};
use crate::streams::Block;
use crate::table::{Layout, Table};

/// Keeps the compiler from changing a lifetime, so that what `borrowing` proved stays true.
type Invariant<'l> = PhantomData<fn(&'l ()) -> &'l ()>;

/// How to load from a file that lives for `'f` into an arena that lives for `'a`.
#[derive(Clone, Copy, Debug)]
pub struct LoadOptions<'f, 'a> {
    pub(crate) settings: Settings,
    _lifetimes: (Invariant<'f>, Invariant<'a>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub layout: Layout,
    pub borrow: bool,
    pub pointer: PointerWidth,
    pub measured: Measurement,
}

impl Default for LoadOptions<'_, '_> {
    fn default() -> Self {
        Self::new(Layout::Rows)
    }
}

impl<'f, 'a> LoadOptions<'f, 'a> {
    /// This layout, with every string copied once and a NUL after it.
    pub const fn new(layout: Layout) -> Self {
        let settings =
            Settings { layout, borrow: false, pointer: PointerWidth::NATIVE, measured: Measurement::NONE };
        Self { settings, _lifetimes: (PhantomData, PhantomData) }
    }

    /// Leaves RAW and DICT strings in the file, with no NUL, so the file must outlive the table.
    /// The compact layout copies them all the same.
    pub const fn borrowing(mut self) -> Self
    where
        'f: 'a,
    {
        self.settings.borrow = true;
        self
    }

    /// Measures for another target. Loading refuses any width but its own.
    pub const fn for_pointer_width(mut self, pointer: PointerWidth) -> Self {
        self.settings.pointer = pointer;
        self
    }

    /// Reuses what [`measure`] found for the same file, schema and options: a small arena is refused before
    /// any work, and choices that took a pass over the values are not made again. A measurement of something
    /// else can cost memory, but gives no wrong values.
    pub const fn reusing(mut self, measured: &Measurement) -> Self {
        self.settings.measured = *measured;
        self
    }
}

/// Loads a table in one call. After an error the arena has as much room as before.
///
/// [`ErrorKind::ArenaTooSmall`] gives the exact peak, unless the arena is too small even to be [`measure`]'s scratch.
pub fn load<'f, 'a>(
    file: &File<'f>,
    schema: &impl Describe,
    arena: &mut Arena<'a>,
    options: &LoadOptions<'f, 'a>,
) -> Result<Table<'a>> {
    if options.settings.layout == Layout::Compact {
        load_as::<true>(file, schema, arena, options)
    } else {
        load_as::<false>(file, schema, arena, options)
    }
}

/// [`load`] for the compact layout alone, or for the other two alone, so that the linker can drop the rest.
pub fn load_as<'f, 'a, const COMPACT: bool>(
    file: &File<'f>,
    schema: &impl Describe,
    arena: &mut Arena<'a>,
    options: &LoadOptions<'f, 'a>,
) -> Result<Table<'a>> {
    Method::of::<COMPACT>().load(file, schema, arena, options)
}

impl Method {
    /// [`load_as`] for a method chosen at run time.
    pub fn load<'f, 'a>(
        &self,
        file: &File<'f>,
        schema: &impl Describe,
        arena: &mut Arena<'a>,
        options: &LoadOptions<'f, 'a>,
    ) -> Result<Table<'a>> {
        Request { file, schema, settings: &options.settings, method: self }.load(arena)
    }

    /// [`measure_as`] for a method chosen at run time.
    pub fn measure(
        &self,
        file: &File,
        schema: &impl Describe,
        scratch: &mut [u8],
        options: &LoadOptions,
    ) -> Result<Measurement> {
        Request { file, schema, settings: &options.settings, method: self }.measurement(scratch)
    }
}

/// What is to be loaded or measured.
struct Request<'r, 'f> {
    file: &'r File<'f>,
    schema: &'r dyn Describe,
    settings: &'r Settings,
    method: &'r Method,
}

impl<'f> Request<'_, 'f> {
    /// One loader serves for loading and for measuring, so that a small stack never holds two.
    fn load<'a>(&self, arena: &mut Arena<'a>) -> Result<Table<'a>> {
        let block = &mut Block::between_columns(self.file);
        let loader = &mut Loader::idle(self.file, core::mem::take(arena), self.settings);
        let loaded = self.method.check(block, self.settings.layout);
        let loaded = loaded.and_then(|()| loader.begin(block, self.schema));
        let table =
            loaded.and_then(|()| loader.advance(block, self.method, usize::MAX)).map(|_| loader.keep());
        if table.is_err() && block.error.kind == ErrorKind::ArenaTooSmall {
            self.find_peak(block, loader);
        }
        *arena = loader.take_arena();
        table.map_err(|_| block.error)
    }

    /// Turns what was needed so far into the whole peak, or into the damage that lies further on.
    fn find_peak(&self, block: &mut Block<'f>, loader: &mut Loader<'f, '_>) {
        let (tag, so_far, mut measured) = (block.error.tag, block.error.expected as u32, Measurement::NONE);
        block.error.tag = 0;
        let needed;
        (block.error.tag, needed) = match self.measure(block, loader, &mut measured) {
            Ok(()) if measured.peak() > loader.free() => (0, measured.peak() as u32),
            Err(_) if block.error.kind != ErrorKind::ScratchTooSmall => return,
            _ => (tag, so_far),
        };
        block.refuse(ErrorKind::ArenaTooSmall, loader.free() as u64, needed.into());
    }
}
