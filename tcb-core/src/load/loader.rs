//! Loads a table in bounded steps.

use core::mem::MaybeUninit;

use super::options::LoadOptions;
use super::schedule::{Purpose, Schedule};
use crate::build::{Arena, Window};
use crate::terms::{Describe, Error, ErrorKind, Layout, Result};
use crate::view::Table;
use crate::wire::{File, Runner};

/// A load that is spread over frames: call [`step`](Self::step) until it is done, then [`finish`](Self::finish).
///
/// It holds the arena meanwhile. [`take_arena`](Self::take_arena) gives that back at any time, which cancels
/// an unfinished load and leaves the arena with as much room as before.
#[derive(Debug)]
pub struct Loader<'f, 'a> {
    schedule: Schedule<'f, 'a>,
    runner: Runner,
}

impl<'f, 'a> Loader<'f, 'a> {
    /// Checks and copies the schema, and reads no block yet. An error is kept for the first step.
    pub fn new(
        file: &File<'f>,
        schema: &impl Describe,
        arena: Arena<'a>,
        options: &LoadOptions<'f, 'a>,
    ) -> Self {
        let mut loader = Self::idle(file, arena, options);
        loader.begin(schema);
        loader
    }

    /// [`new`](Self::new) right in `place`, so that no copy of the loader lies on a small stack.
    #[inline(never)]
    pub fn new_in<'p>(
        place: &'p mut MaybeUninit<Self>,
        file: &File<'f>,
        schema: &impl Describe,
        arena: Arena<'a>,
        options: &LoadOptions<'f, 'a>,
    ) -> &'p mut Self {
        let loader = place.write(Self::idle(file, arena, options));
        loader.begin(schema);
        loader
    }

    #[inline(always)]
    fn idle(file: &File<'f>, arena: Arena<'a>, options: &LoadOptions<'f, 'a>) -> Self {
        Self { schedule: Schedule::new(file, arena, &options.settings), runner: Runner::Running }
    }

    #[inline(never)]
    fn begin(&mut self, schema: &dyn Describe) {
        let context = &mut self.schedule.context();
        if self.schedule.begin(context, schema, Purpose::Load).is_err() {
            self.runner = Runner::Failed(context.error);
        }
    }

    fn is_compact(&self) -> bool {
        self.schedule.site.settings.layout == Layout::Compact
    }

    /// Does about `budget` units of work, and returns whether the table is ready to [`finish`](Self::finish).
    ///
    /// A unit is a value or a few bytes of text. A step always makes progress, and passes its budget by no more
    /// than a few thousand units. [`ErrorKind::ArenaTooSmall`] says what was needed so far, not the peak.
    pub fn step(&mut self, budget: usize) -> Result<bool> {
        if self.is_compact() { self.step_as::<true>(budget) } else { self.step_as::<false>(budget) }
    }

    /// [`step`](Self::step) for the compact layout alone, or for the other two alone, so that the linker can drop the rest.
    #[inline(never)]
    pub fn step_as<const COMPACT: bool>(&mut self, budget: usize) -> Result<bool> {
        let (context, window) = (&mut self.schedule.context(), &mut Window::new());
        self.schedule.check_layout::<COMPACT>(context).map_err(|_| context.error)?;
        self.runner.run(context, budget, |context| self.schedule.step::<COMPACT>(context, window, None))
    }

    /// Does the rest of the work, and keeps the table in the arena. It can be called once.
    pub fn finish(&mut self) -> Result<Table<'a>> {
        if self.is_compact() { self.finish_as::<true>() } else { self.finish_as::<false>() }
    }

    /// [`finish`](Self::finish) for the compact layout alone, or for the other two alone.
    #[allow(unsafe_code)]
    pub fn finish_as<const COMPACT: bool>(&mut self) -> Result<Table<'a>> {
        while !self.step_as::<COMPACT>(usize::MAX)? {}
        self.end();
        // SAFETY: the runner says that the schedule has run to its end, and will not say so again.
        Ok(unsafe { self.schedule.keep() })
    }

    /// Gives the arena back, and ends the load.
    pub fn take_arena(&mut self) -> Arena<'a> {
        self.end();
        core::mem::take(&mut self.schedule.site.arena)
    }

    fn end(&mut self) {
        self.runner = Runner::Failed(Error::of(ErrorKind::Misuse));
    }
}
