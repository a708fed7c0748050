//! Runs both halves of a load to their ends, within one call. Only one of them is on the stack at a time.

use super::field_schedule::{FieldSchedule, Purpose};
use super::key_schedule::KeySchedule;
use super::options::LoadOptions;
use crate::build::{Arena, Settings, Shapes, Stored, Window};
use crate::terms::Describe;
use crate::wire::{Context, File, Outcome, Progress};

/// It can be run again in the same arena, for another purpose.
pub struct OneCall<'r, 'a> {
    file: &'r File<'r>,
    pub schema: &'r dyn Describe,
    pub settings: Settings,
    shapes: Option<&'static Shapes>,
    pub stored: Stored<'a>,
    /// A bit for each of the first fields that count up.
    pub counting_fields: u32,
}

impl<'r, 'a> OneCall<'r, 'a> {
    #[inline(always)]
    pub fn new(file: &'r File, schema: &'r dyn Describe, arena: Arena<'a>, options: &LoadOptions) -> Self {
        Self {
            file,
            schema,
            settings: options.settings,
            shapes: options.shapes,
            stored: Stored::new(arena),
            counting_fields: 0,
        }
    }

    #[inline(never)]
    pub fn store_fields<const COMPACT: bool>(&mut self, context: &mut Context, purpose: Purpose) -> Outcome {
        let schedule = &mut FieldSchedule::new(
            self.file,
            core::mem::take(&mut self.stored.arena),
            &self.settings,
            self.shapes,
        );
        let outcome = schedule.run::<COMPACT>(context, self.schema, purpose);
        schedule.hand_over(&mut self.stored);
        (self.settings.meanings, self.counting_fields) =
            (schedule.site.settings.meanings, schedule.counting_fields);
        outcome
    }

    #[inline(never)]
    pub fn index_keys(&mut self, context: &mut Context) -> Outcome {
        let (schedule, window) = (&mut KeySchedule::new(self.shapes), &mut Window::new());
        while schedule.step(&mut self.stored, context, window)? == Progress::Working {}
        Ok(())
    }
}
