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
pub use loader::Loader;
use loader::Method;
pub use measure::{Measurement, measure, measure_as};
pub(crate) use opening::Opening;
#[cfg(feature = "alloc")]
pub use owned::OwnedTable;
pub(crate) use space::Space;

use crate::error::{Error, ErrorKind, Result};
use crate::file::File;
use crate::schema::{Describe, PointerWidth};
use crate::streams::{Block, Outcome};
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
    Request { file, schema, settings: &options.settings, method: Method::of::<COMPACT>() }.load(arena)
}

/// What is to be loaded or measured.
struct Request<'r, 'f> {
    file: &'r File<'f>,
    schema: &'r dyn Describe,
    settings: &'r Settings,
    method: &'r Method,
}

impl<'f> Request<'_, 'f> {
    fn load<'a>(&self, arena: &mut Arena<'a>) -> Result<Table<'a>> {
        let block = &mut Block::between_columns(self.file);
        if let Ok(table) = self.run(block, arena) {
            return Ok(table);
        }
        let (error, mut measured) = (block.error, Measurement::NONE);
        if error.kind != ErrorKind::ArenaTooSmall {
            return Err(error);
        }
        block.error.tag = 0;
        Err(match self.measure(block, arena.free_bytes(), &mut measured) {
            Ok(()) if measured.peak() > arena.free() => {
                Error::sized(error.kind, arena.free(), measured.peak())
            }
            Err(_) if block.error.kind != ErrorKind::ScratchTooSmall => block.error,
            _ => error,
        })
    }

    /// Not inlined, so that the loader is off the stack before measuring puts another there.
    #[inline(never)]
    fn run<'a>(&self, block: &mut Block<'f>, arena: &mut Arena<'a>) -> Outcome<Table<'a>> {
        self.method.check(block, self.settings.layout)?;
        let loader = &mut Loader::idle(self.file, core::mem::take(arena), self.settings);
        let loaded =
            loader.begin(block, self.schema).and_then(|()| loader.advance(block, self.method, usize::MAX));
        let table = loaded.map(|_| loader.keep());
        *arena = loader.take_arena();
        table
    }
}
