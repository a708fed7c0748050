//! Starts a field that has details: gives the members of a list one set of lengths, and a column that the file lacks
//! its default. It is the same in every layout.
//!
//! The *lead* is the first member that the file has. Another member's lengths must equal the lead's, and one that the
//! file lacks takes them. A set is its own lead, as this also finds the longest row whose elements must be distinct.

use crate::build::open::Open;
use crate::build::site::{OpenField, Site};
use crate::build::window::{WINDOW_WORDS, Window};
use crate::decode::{Buffers, Stage};
use crate::image::Details;
use crate::kernels::head;
use crate::terms::ErrorKind;
use crate::wire::{Column, Context, OrInternal, Outcome, Progress, Stream};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Start,
    /// Tries the field of the note `next`, in the list that starts with the note `first`.
    FindingLead {
        first: u16,
        next: u16,
    },
    OpeningLead,
    OpeningOwn,
    Comparing,
}

/// It leaves the field started, for [`Open`] to go on with.
#[derive(Clone, Debug)]
pub struct Lengths {
    phase: Phase,
    lead_tag: u32,
    /// Opening has passed over both, and found any damage in them.
    lead: Stream,
    own: Stream,
    row: u32,
}

impl Lengths {
    pub const NEW: Self =
        Self { phase: Phase::Start, lead_tag: 0, lead: Stream::EMPTY, own: Stream::EMPTY, row: 0 };

    /// Takes one step.
    pub(super) fn start_field(
        &mut self,
        site: &mut Site,
        context: &mut Context,
        window: &mut Window,
    ) -> Outcome<Progress> {
        context.spend(16);
        let OpenField { number, record, column, opener, .. } = &mut site.field;
        let has_lengths = !matches!(
            opener.stage,
            Stage::Presence | Stage::ElementPresence | Stage::Lengths | Stage::Values
        );
        match self.phase {
            Phase::Start => {
                let number = *number;
                let note = site.note_on(number).or_internal(context)?;
                site.field.details = note.details;
                self.phase = Phase::FindingLead { first: note.first, next: note.first };
            }
            Phase::FindingLead { first, next } => return self.try_lead(site, context, first, next),
            Phase::OpeningLead | Phase::OpeningOwn if !has_lengths => {
                let column = column.as_ref().or_internal(context)?;
                context.turn_to(
                    if self.phase == Phase::OpeningLead { self.lead_tag } else { record.tag },
                    column.offset,
                );
                opener.step(context, column, &mut Buffers::default())?;
            }
            Phase::OpeningLead => self.start_beside_lead(site, context)?,
            Phase::OpeningOwn => (self.phase, self.own) = (Phase::Comparing, opener.streams.lengths.stream),
            Phase::Comparing => return self.compare(site, context, window),
        }
        Ok(Progress::Working)
    }

    #[inline(never)]
    fn try_lead(
        &mut self,
        site: &mut Site,
        context: &mut Context,
        first: u16,
        next: u16,
    ) -> Outcome<Progress> {
        let member = site.note(next).filter(|note| note.first == first && note.of.array);
        let Some((tag, of)) = member.map(|note| (note.tag, note.of)) else {
            return start_alone(site, context);
        };
        self.phase = Phase::FindingLead { first, next: next + 1 };
        let Some(column) = site.find_column(context, tag) else { return Ok(Progress::Working) };
        if tag == site.field.record.tag && !site.field.details.distinct {
            return start_alone(site, context);
        }
        context.turn_to(tag, column.offset);
        site.field.opener.start(context, &column)?;
        if !of.accepts(site.field.opener.of) {
            return Err(context.fail_on_type(site.field.opener.of, of.column_type()));
        }
        (self.phase, self.lead_tag, site.field.column) = (Phase::OpeningLead, tag, Some(column));
        Ok(Progress::Working)
    }

    /// The lead is open, so the field itself can be started.
    #[inline(never)]
    fn start_beside_lead(&mut self, site: &mut Site, context: &mut Context) -> Outcome {
        let (lead, count) = (site.field.column.take(), site.field.opener.count);
        (self.phase, self.lead) = (Phase::OpeningOwn, site.field.opener.streams.lengths.stream);
        Open::start(site, context)?;
        let field = &mut site.field;
        if !field.record.in_file {
            (field.column, field.opener.streams.lengths.stream, field.opener.count) =
                (lead, self.lead, count);
            repeat_default(site);
        }
        Ok(())
    }

    #[inline(never)]
    fn compare(&mut self, site: &mut Site, context: &mut Context, window: &mut Window) -> Outcome<Progress> {
        let (leads, owns) = window.words.lend::<u32>(2 * WINDOW_WORDS).split_at_mut(WINDOW_WORDS);
        let Column { block: lead, offset, .. } =
            site.find_column(context, self.lead_tag).or_internal(context)?;
        context.turn_to(self.lead_tag, offset);
        let mut ahead = self.lead;
        let read = ahead.step(&lead, context, leads)?;
        site.field.turn_to(context);
        let own = site.field.column.as_ref().or_internal(context)?.block;
        let count = if read == 0 { 0 } else { self.own.step(&own, context, head(owns, read))? };
        // A step may give fewer lengths than were asked for, and the lead must not get ahead.
        if count == read {
            self.lead = ahead;
        } else {
            let mut done = 0;
            while let Some(rest @ [_, ..]) = leads.get_mut(done..count) {
                done += self.lead.step(&lead, context, rest)?;
            }
        }
        for (&length, &expected) in head(owns, count).iter().zip(&*leads) {
            if length != expected {
                return Err(context.fail(ErrorKind::UnequalLengths, self.row.into(), self.lead_tag.into()));
            }
            if site.field.details.distinct {
                site.lists.longest_set = site.lists.longest_set.max(length);
            }
            self.row += 1;
        }
        Ok(Progress::done_if(self.row == site.table.rows))
    }
}

/// Starts a field whose lengths depend on no other.
fn start_alone(site: &mut Site, context: &mut Context) -> Outcome<Progress> {
    Open::start(site, context)?;
    if !site.field.record.in_file {
        repeat_default(site);
    }
    Ok(Progress::Done)
}

/// Opens the values of a column that the file lacks: each is the default, or else zero, empty or absent.
fn repeat_default(site: &mut Site) {
    let OpenField { record, details, opener, .. } = &mut site.field;
    let (streams, count) = (&mut opener.streams, opener.count);
    let flags = if record.of.array { &mut streams.element_presence } else { &mut streams.presence };
    flags.stream.open_repeated(count, [details.has_default.into(), 0, 0, 0]);
    streams.values.stream.open_repeated(count, details.default);
    if details.has_default {
        record.set_text(Details::at(&site.table, record.details.into()) as usize + size_of::<Details>());
    }
}
