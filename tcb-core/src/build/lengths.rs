//! Gives the members of a list one set of lengths, before each is opened. It is the same in every layout.
//!
//! The *lead* is the first member that the file has. Another member's lengths must equal the lead's, and one that the
//! file lacks takes them. A set is its own lead, as this also finds the longest row whose elements must be distinct.

use bytemuck::must_cast_slice_mut;

use super::open::Open;
use super::site::{Job, OpenField, Site};
use super::window::{WINDOW_WORDS, Window};
use crate::decode::{Buffers, Stage};
use crate::image::Role;
use crate::kernels::head;
use crate::terms::{ErrorKind, ValueType};
use crate::wire::{Block, Column, Context, OrInternal, Outcome, Progress, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    OpeningLead,
    OpeningOwn,
    Comparing,
}

/// It leaves the field started, for [`Open`] to go on with.
#[derive(Clone, Debug)]
pub struct Lengths {
    phase: Phase,
    lead: Values,
    own: Values,
    row: u32,
}

impl Lengths {
    /// Makes the field in hand the lead, if the file has a column that it can be read from.
    pub fn try_as_lead(site: &mut Site, context: &mut Context) -> Outcome<bool> {
        let (tag, of) = (site.field.record.tag, site.field.record.of);
        site.lists.lead = 0;
        if let Some(column) = site.find_column(context, tag) {
            context.turn_to(tag, column.offset);
            if of.accepts(column.checked_type(context)?) {
                site.lists.lead = tag;
            }
        }
        Ok(site.lists.lead != 0)
    }

    /// Whether the field in hand needs this job.
    pub fn is_needed(site: &Site) -> bool {
        let OpenField { details, record, .. } = &site.field;
        (details.distinct || details.role != Role::None && site.lists.lead != record.tag)
            && site.lists.lead != 0
    }

    /// It comes before the job.
    pub fn open_lead(site: &mut Site, context: &mut Context) -> Outcome {
        let lead = turn_to_lead(site, context)?;
        site.field.opener.start(context, &lead)?;
        site.field.column = Some(lead);
        Ok(())
    }

    pub fn new() -> Self {
        Self { phase: Phase::OpeningLead, lead: Values::EMPTY, own: Values::EMPTY, row: 0 }
    }

    /// The lead is open, so the field itself can be started.
    fn start_own(&mut self, site: &mut Site, context: &mut Context) -> Outcome {
        let (lead, count) = (site.field.column.take(), site.field.opener.count);
        (self.phase, self.lead) = (Phase::OpeningOwn, site.field.opener.parts.lengths);
        Open::start(site, context)?;
        let field = &mut site.field;
        if !field.record.in_file {
            (field.column, field.opener.parts.lengths, field.opener.count) = (lead, self.lead, count);
            field.repeat_default();
        }
        Ok(())
    }

    fn compare(&mut self, site: &mut Site, context: &mut Context, window: &mut Window) -> Outcome<Progress> {
        let (leads, owns) = must_cast_slice_mut::<_, u32>(&mut window.words).split_at_mut(WINDOW_WORDS);
        let (lead, mut ahead) = (turn_to_lead(site, context)?.block, self.lead);
        let read = step(&mut ahead, &lead, context, leads)?;
        site.field.turn_to(context);
        let own = site.field.column.as_ref().or_internal(context)?.block;
        let count = if read == 0 { 0 } else { step(&mut self.own, &own, context, head(owns, read))? };
        // A step may give fewer lengths than were asked for, and the lead must not get ahead.
        if count == read {
            self.lead = ahead;
        } else {
            self.lead.read(&lead, context, ValueType::I32, must_cast_slice_mut(head(leads, count)))?;
        }
        for (&length, &expected) in head(owns, count).iter().zip(&*leads) {
            if length != expected {
                return Err(context.fail(ErrorKind::UnequalLengths, self.row.into(), site.lists.lead.into()));
            }
            if site.field.details.distinct {
                site.lists.longest_set = site.lists.longest_set.max(length);
            }
            self.row += 1;
        }
        Ok(Progress::done_if(self.row == site.table.rows))
    }
}

impl Job for Lengths {
    #[inline(never)]
    fn step(&mut self, site: &mut Site, context: &mut Context, window: &mut Window) -> Outcome<Progress> {
        let OpenField { record, column, opener, .. } = &mut site.field;
        if matches!(opener.stage, Stage::Presence | Stage::ElementPresence | Stage::Lengths | Stage::Values) {
            let column = column.as_ref().or_internal(context)?;
            context.turn_to(
                if self.phase == Phase::OpeningLead { column.tag } else { record.tag },
                column.offset,
            );
            opener.step(context, column, &mut Buffers::default())?;
            return Ok(Progress::Working);
        }
        match self.phase {
            Phase::OpeningLead => self.start_own(site, context)?,
            Phase::OpeningOwn => (self.phase, self.own) = (Phase::Comparing, opener.parts.lengths),
            Phase::Comparing => return self.compare(site, context, window),
        }
        Ok(Progress::Working)
    }
}

fn turn_to_lead<'f>(site: &mut Site<'f, '_>, context: &mut Context) -> Outcome<Column<'f>> {
    let lead = site.find_column(context, site.lists.lead).or_internal(context)?;
    context.turn_to(lead.tag, lead.offset);
    Ok(lead)
}

fn step(lengths: &mut Values, block: &Block, context: &mut Context, out: &mut [u32]) -> Outcome<usize> {
    lengths.step(block, context, ValueType::I32, must_cast_slice_mut(out))
}
