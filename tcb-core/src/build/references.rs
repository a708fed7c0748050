//! Checks that every value of a field is a key of another table. It stores nothing.

use super::entries::{Entries, fail_on_key};
use super::groups::{NO_GROUP, find_groups};
use super::window::Window;
use crate::image::Finder;
use crate::kernels::Kernels;
use crate::terms::{ErrorKind, Result};
use crate::view::{FieldView, Index, KeyFields, KeyPart};
use crate::wire::{Context, Outcome, Progress, Runner};

/// Checks a field that refers to a key of one field, at once or in steps. It needs no memory.
///
/// A reference is followed by a lookup, with [`FieldView::key`] and [`Index::find`], so it stays right when either
/// table is loaded anew. Absent values, and all of a field that the file lacked and
/// that has no default, refer to nothing.
#[derive(Clone, Debug)]
pub struct ReferenceCheck<'a> {
    work: Checking<'a>,
    runner: Runner,
}

#[derive(Clone, Debug)]
struct Checking<'a> {
    source: KeyFields<'a>,
    target: Index<'a>,
    allows_none: bool,
    entries: Entries,
}

impl<'a> ReferenceCheck<'a> {
    /// Does no work yet.
    #[inline]
    pub fn new(field: &FieldView<'a>, target: &Index<'a>) -> Self {
        let work = Checking {
            source: KeyFields::alone(field),
            target: *target,
            allows_none: false,
            entries: Entries::default(),
        };
        Self { work, runner: Runner::Running }
    }

    /// Sets whether 0, the empty string or the nil uuid means no reference, where the target lacks that key.
    #[inline]
    pub fn allowing_none(mut self, allowed: bool) -> Self {
        self.work.allows_none = allowed;
        self
    }

    /// Does about `budget` units of work, and returns whether all is checked.
    ///
    /// [`ErrorKind::DanglingReference`] gives the first row with a value that the target lacks, and that value's
    /// place in its array as [`expected`](crate::Error::expected).
    pub fn step(&mut self, budget: usize) -> Result<bool> {
        let (field, window) = (self.work.source.lead(), &mut Window::new());
        let context = &mut Context::new(if field.portable { Kernels::PORTABLE } else { Kernels::best() });
        context.turn_to(field.tag(), 0);
        self.runner.run(context, budget, |context| self.work.step(context, window))
    }

    /// Does the rest of the work.
    pub fn finish(&mut self) -> Result<()> {
        self.step(usize::MAX).map(drop)
    }
}

impl Checking<'_> {
    fn step(&mut self, context: &mut Context, window: &mut Window) -> Outcome<Progress> {
        let Self { source, target, allows_none, entries } = self;
        if target.key.field_count != 1 {
            return Err(context.fail_without_figures(ErrorKind::BadSchema));
        }
        if !source.lead().can_refer() || entries.is_done(source) {
            return Ok(Progress::Done);
        }
        let batch = &mut entries.read(context, source, &mut window.words);
        find_groups(context, entries, batch, (source, target), &mut window.memo)?;
        let has_empty_groups = target.key.finder == Finder::Counting && target.key.starts != 0;
        if !has_empty_groups && all_are_found(context.kernels, batch.words) {
            return Ok(Progress::Working);
        }
        let dangling = batch.iter().find(|entry| {
            let group = entry.word as u32;
            let has_rows = group != NO_GROUP && !(has_empty_groups && target.places_of(group).is_empty());
            !(has_rows || *allows_none && means_none(source.lead(), entry.value))
        });
        let Some(entry) = dangling else { return Ok(Progress::Working) };
        let element = entry.value - source.lead().values_of(entry.row).start;
        Err(fail_on_key(context, ErrorKind::DanglingReference, [entry.row, element], source, entry.value))
    }
}

#[inline(always)]
fn all_are_found(kernels: Kernels, groups: &[i64]) -> bool {
    kernels.vectorized(
        #[inline(always)]
        || groups.iter().map(|&group| u64::from(group == NO_GROUP.into())).sum::<u64>() == 0,
    )
}

#[inline(never)]
fn means_none(field: &FieldView, value: u32) -> bool {
    match field.part(value) {
        KeyPart::Int(number) | KeyPart::Float(number) => number == 0,
        KeyPart::Bytes(text) => text.is_empty(),
        KeyPart::Uuid(uuid) => uuid.0 == [0; 16],
    }
}
