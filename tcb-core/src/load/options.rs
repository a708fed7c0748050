//! How to load, and what measuring finds.

use core::marker::PhantomData;

use crate::build::{Meanings, Settings, Shapes};
use crate::terms::{Layout, PointerWidth};

/// Keeps the compiler from changing a lifetime, so that what `borrowing` proved stays true.
type Invariant<'l> = PhantomData<fn(&'l ()) -> &'l ()>;

/// How to load from a file that lives for `'f` into an arena that lives for `'a`.
#[derive(Clone, Copy, Debug)]
pub struct LoadOptions<'f, 'a> {
    pub(super) settings: Settings,
    pub(super) shapes: Option<&'static Shapes>,
    _lifetimes: (Invariant<'f>, Invariant<'a>),
}

impl Default for LoadOptions<'_, '_> {
    fn default() -> Self {
        Self::new(Layout::Rows)
    }
}

impl<'f, 'a> LoadOptions<'f, 'a> {
    /// This layout, with every string copied once and a NUL after it.
    pub const fn new(layout: Layout) -> Self {
        Self::linking(layout, Some(Shapes::ALL))
    }

    /// [`new`](Self::new), for firmware that counts its bytes. With `None` the code for lists of records, sets and
    /// defaults is not linked, and a schema that has any is refused. [`Rows::load`](crate::Rows::load) chooses by itself.
    pub const fn linking(layout: Layout, shapes: Option<&'static Shapes>) -> Self {
        let settings = Settings {
            layout,
            borrow: false,
            pointer: PointerWidth::NATIVE,
            peak: 0,
            meanings: Meanings::UNKNOWN,
        };
        Self { settings, shapes, _lifetimes: (PhantomData, PhantomData) }
    }

    /// The same options for another layout.
    pub const fn with_layout(mut self, layout: Layout) -> Self {
        self.settings.layout = layout;
        self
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

    /// Reuses what [`measure`](crate::measure) found for the same file, schema and options: a small arena is refused
    /// before any work, and the compact layout does not weigh a dictionary of numbers again. A measurement of
    /// something else can cost memory, but gives no wrong values.
    pub const fn reusing(mut self, measured: &Measurement) -> Self {
        (self.settings.peak, self.settings.meanings) = (measured.peak, measured.meanings);
        self
    }
}

/// What loading one table takes, from [`measure`](crate::measure).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Measurement {
    pub(super) resident: u32,
    pub(super) peak: u32,
    pub(super) meanings: Meanings,
}

impl Measurement {
    /// The bytes that the loaded table holds.
    pub fn resident(&self) -> usize {
        self.resident as usize
    }

    /// The free bytes that loading needs, scratch included. With one fewer it fails.
    pub fn peak(&self) -> usize {
        self.peak as usize
    }
}
