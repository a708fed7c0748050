//! Refuses a set or a map with a key twice in one row. It sorts the numbers of each row's values in scratch.

use core::cmp::Ordering;

use crate::build::entries::{fail_on_key, work_of};
use crate::build::index::check_size;
use crate::build::space::Regions;
use crate::build::stored::Stored;
use crate::image::Image;
use crate::kernels::{CHUNK, HeapSort};
use crate::terms::ErrorKind;
use crate::view::{FieldView, KeyFields};
use crate::wire::{Context, OrInternal, Outcome, Progress};

/// What happens to a row next. The numbers are places in its array.
#[derive(Clone, Copy, Debug)]
enum Phase {
    List(u32),
    Sort(HeapSort),
    CompareWithLast(u32),
}

#[derive(Clone, Debug)]
pub struct Distinct {
    field: u16,
    row: u32,
    phase: Phase,
    has_scratch: bool,
}

impl Distinct {
    pub const NEW: Self = Self { field: 0, row: 0, phase: Phase::List(0), has_scratch: false };

    /// Does the work of one value, or of one move of the sort.
    fn advance(
        &mut self,
        context: &mut Context,
        key: &KeyFields,
        scratch: &mut [u32],
        limit: u32,
    ) -> Outcome {
        let values = key.lead().values_of(self.row);
        let sorted = scratch.get_mut(..values.len()).or_internal(context)?;
        match &mut self.phase {
            Phase::List(place) => match sorted.get_mut(*place as usize) {
                Some(value) => {
                    (*value, *place) = (values.start + *place, *place + 1);
                    check_size(context, key.parts(*value, &mut { KeyFields::NO_PARTS }), limit)?;
                }
                None => self.phase = Phase::Sort(HeapSort::new(*place)),
            },
            Phase::Sort(heap) if heap.is_done() => self.phase = Phase::CompareWithLast(1),
            Phase::Sort(heap) => heap.step(sorted, |a, b| compare(context, key, a, b).is_lt()),
            Phase::CompareWithLast(place) => match sorted.get(*place as usize - 1..) {
                Some(&[last, value, ..]) if compare(context, key, last, value).is_eq() => {
                    let place = [self.row, value.max(last) - values.start];
                    return Err(fail_on_key(context, ErrorKind::DuplicateElement, place, key, value));
                }
                Some([_, _, ..]) => *place += 1,
                _ => (self.row, self.phase) = (self.row + 1, Phase::List(0)),
            },
        }
        Ok(())
    }

    /// Takes one step.
    pub(super) fn check_sets(&mut self, stored: &mut Stored, context: &mut Context) -> Outcome<Progress> {
        if !core::mem::replace(&mut self.has_scratch, true) {
            stored.space.temporary(context, 4 * u64::from(stored.longest_set), 0)?;
            return Ok(Progress::done_if(stored.space.dry));
        }
        let Regions { image, scratch, .. } =
            stored.space.regions(stored.arena.free_bytes()).or_internal(context)?;
        // SAFETY: this job runs once the directory and all fields are written.
        #[allow(unsafe_code)]
        let field = FieldView::new(unsafe { Image::new(image) }, self.field.into()).or_internal(context)?;
        context.turn_to(field.tag(), 0);
        context.spend(16);
        if self.row == stored.table.rows || !field.details().is_some_and(|details| details.distinct) {
            (self.field, self.row) = (self.field + 1, 0);
            return Ok(Progress::done_if(self.field == stored.table.fields));
        }
        let (key, scratch) = (&KeyFields::alone(&field), context.lanes(scratch)?);
        let started = context.work;
        for _ in 0..CHUNK {
            if self.row == stored.table.rows || context.work - started > CHUNK {
                break;
            }
            context.spend(4);
            self.advance(context, key, scratch, stored.key_limit)?;
        }
        Ok(Progress::Working)
    }
}

#[inline(never)]
fn compare(context: &mut Context, key: &KeyFields, a: u32, b: u32) -> Ordering {
    let mut room = KeyFields::NO_PARTS;
    let parts = key.parts(b, &mut room);
    context.spend(work_of(parts));
    key.compare(a, parts)
}
