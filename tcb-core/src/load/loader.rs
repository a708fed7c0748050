//! Loads a table in bounded steps.

use core::mem::MaybeUninit;

use super::field_schedule::{FieldSchedule, Purpose, check_layout};
use super::key_schedule::KeySchedule;
use super::options::LoadOptions;
use crate::build::{Arena, Stored, Window};
use crate::kernels::Kernels;
use crate::terms::{Describe, Error, ErrorKind, Layout, Result};
use crate::view::Table;
use crate::wire::{Context, File, Outcome, Progress, Runner};

/// A load that is spread over frames: call [`step`](Self::step) until it is done, then [`finish`](Self::finish).
///
/// It holds the arena meanwhile. [`take_arena`](Self::take_arena) gives that back at any time, which cancels
/// an unfinished load and leaves the arena with as much room as before.
#[derive(Debug)]
pub struct Loader<'f, 'a> {
    half: Half<'f, 'a>,
    layout: Layout,
    kernels: Kernels,
    runner: Runner,
}

#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "there is no heap")]
enum Half<'f, 'a> {
    Fields(FieldSchedule<'f, 'a>),
    Keys(KeySchedule, Stored<'a>),
}

impl Half<'_, '_> {
    #[inline(always)]
    fn step<const COMPACT: bool>(&mut self, context: &mut Context, window: &mut Window) -> Outcome<Progress> {
        match self {
            Self::Fields(schedule) => {
                if schedule.step::<COMPACT>(context, window, None)? == Progress::Done {
                    self.turn_to_keys();
                }
                Ok(Progress::Working)
            }
            Self::Keys(schedule, stored) => schedule.step(stored, context, window),
        }
    }

    #[inline(never)]
    fn turn_to_keys(&mut self) {
        if let Self::Fields(schedule) = self {
            let mut stored = Stored::new(Arena::default());
            schedule.hand_over(&mut stored);
            *self = Self::Keys(KeySchedule::new(schedule.shapes), stored);
        }
    }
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

    /// [`new`](Self::new) right in `place`, so that no copy of the loader stays on a small stack.
    pub fn new_in<'p>(
        place: &'p mut MaybeUninit<Self>,
        file: &File<'f>,
        schema: &impl Describe,
        arena: Arena<'a>,
        options: &LoadOptions<'f, 'a>,
    ) -> &'p mut Self {
        let loader = Self::idle_in(place, file, arena, options);
        loader.begin(schema);
        loader
    }

    #[inline(never)]
    fn idle_in<'p>(
        place: &'p mut MaybeUninit<Self>,
        file: &File<'f>,
        arena: Arena<'a>,
        options: &LoadOptions<'f, 'a>,
    ) -> &'p mut Self {
        place.write(Self::idle(file, arena, options))
    }

    #[inline(always)]
    fn idle(file: &File<'f>, arena: Arena<'a>, options: &LoadOptions<'f, 'a>) -> Self {
        let half = Half::Fields(FieldSchedule::new(file, arena, &options.settings, options.shapes));
        Self { half, layout: options.settings.layout, kernels: file.options.kernels, runner: Runner::Running }
    }

    #[inline(never)]
    fn begin(&mut self, schema: &dyn Describe) {
        let context = &mut Context::new(self.kernels);
        if let Half::Fields(schedule) = &mut self.half
            && schedule.begin(context, schema, Purpose::Load).is_err()
        {
            self.runner = Runner::Failed(context.error);
        }
    }

    fn is_compact(&self) -> bool {
        self.layout == Layout::Compact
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
        let (context, window) = (&mut Context::new(self.kernels), &mut Window::new());
        check_layout::<COMPACT>(context, self.layout).map_err(|_| context.error)?;
        self.runner.run(context, budget, |context| self.half.step::<COMPACT>(context, window))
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
        match &mut self.half {
            // SAFETY: the runner says that both halves have run to their ends, and will not say so again.
            Half::Keys(_, stored) => Ok(unsafe { stored.keep() }),
            Half::Fields(_) => Err(Error::of(ErrorKind::Internal)),
        }
    }

    /// Gives the arena back, and ends the load.
    pub fn take_arena(&mut self) -> Arena<'a> {
        self.end();
        core::mem::take(match &mut self.half {
            Half::Fields(schedule) => &mut schedule.site.arena,
            Half::Keys(_, stored) => &mut stored.arena,
        })
    }

    fn end(&mut self) {
        self.runner = Runner::Failed(Error::of(ErrorKind::Misuse));
    }
}
