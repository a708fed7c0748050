//! The order of the jobs that read the stored fields: sets are checked, and then keys are indexed.

use crate::build::{Distinct, Indexing, Mark, Shapes, Stored, Window};
use crate::image::{KeyRecord, record};
use crate::wire::{Context, OrInternal, Outcome, Progress};

/// What comes after the job in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    CheckSets,
    /// Gives back the scratch that was taken since this mark.
    BeginKeys(Mark),
    /// Keys of one field come first, so that the others can share their indexes.
    SingleKey(u16),
    CompoundKey(u16),
    Done,
}

#[derive(Clone, Debug)]
enum Current {
    None,
    Distinct(Distinct),
    Indexing(Indexing),
}

/// The second half of a load.
#[derive(Debug)]
pub struct KeySchedule {
    shapes: Option<&'static Shapes>,
    current: Current,
    stage: Stage,
}

impl KeySchedule {
    #[inline(always)]
    pub fn new(shapes: Option<&'static Shapes>) -> Self {
        Self { shapes, current: Current::None, stage: Stage::CheckSets }
    }

    pub fn step(
        &mut self,
        stored: &mut Stored,
        context: &mut Context,
        window: &mut Window,
    ) -> Outcome<Progress> {
        if stored.space.step_clearing(context, stored.arena.free_bytes())? {
            return Ok(Progress::Working);
        }
        let progress = match &mut self.current {
            Current::None => return self.start_stage(stored, context),
            Current::Distinct(job) => self.shapes.or_internal(context)?.check_sets(job, stored, context)?,
            Current::Indexing(job) => job.step(stored, context, window)?,
        };
        if progress == Progress::Done {
            self.current = Current::None;
        }
        Ok(Progress::Working)
    }

    /// Starts the stage's job, if it has one, and moves on to the next stage.
    #[inline(never)]
    fn start_stage(&mut self, stored: &mut Stored, context: &mut Context) -> Outcome<Progress> {
        context.spend(4);
        self.stage = match self.stage {
            Stage::CheckSets => {
                if stored.longest_set > 1 {
                    self.current = Current::Distinct(Distinct::NEW);
                }
                Stage::BeginKeys(stored.space.scratch)
            }
            Stage::BeginKeys(mark) => {
                (stored.space.scratch, stored.space.front) = (mark, stored.space.image_size());
                if stored.space.dry { Stage::Done } else { Stage::SingleKey(0) }
            }
            Stage::SingleKey(number) if number == stored.table.keys => Stage::CompoundKey(0),
            Stage::CompoundKey(number) if number == stored.table.keys => Stage::Done,
            Stage::SingleKey(number) | Stage::CompoundKey(number) => {
                let key: KeyRecord =
                    *record(stored.arena.free_bytes(), stored.table.key_at(number)).or_internal(context)?;
                let wants_single = self.stage == Stage::SingleKey(number);
                if wants_single == (key.field_count == 1) {
                    self.current = Current::Indexing(Indexing::new(stored, number, &key));
                }
                if wants_single { Stage::SingleKey(number + 1) } else { Stage::CompoundKey(number + 1) }
            }
            Stage::Done => Stage::Done,
        };
        Ok(Progress::done_if(self.stage == Stage::Done))
    }
}
