//! Gets one field ready to be stored: finds its column, checks its type, opens its streams, and makes its dictionary.

use super::site::{Job, OpenField, Site};
use super::space::{Mark, Regions};
use super::window::Window;
use crate::decode::{Buffers, Stage};
use crate::image::TableRecord;
use crate::kernels::part_mut;
use crate::terms::format::Element;
use crate::terms::{ErrorKind, Layout, ValueType};
use crate::wire::{Context, Mode, OrInternal, Outcome, Progress, Span};

/// Afterwards a string field's spans are at its `entries_at`: in the image if it holds codes, and otherwise in scratch.
#[derive(Clone, Debug, Default)]
pub struct Open {
    /// The scratch that was out before the segments took theirs.
    before_segments: Mark,
}

impl Open {
    /// Turns to the field whose record is in hand. It comes before the job.
    pub fn start(site: &mut Site, context: &mut Context) -> Outcome {
        site.field.column = site.find_column(context, site.field.record.tag);
        site.field.turn_to(context);
        let OpenField { record, column, opener, .. } = &mut site.field;
        let wanted = record.of.column_type();
        record.in_file = column.is_some();
        match column {
            Some(column) => opener.start(context, column)?,
            None if record.required => return Err(context.fail_without_figures(ErrorKind::MissingField)),
            None => opener.start_with_nothing(wanted, site.file.rows),
        }
        if !record.of.accepts(opener.of) && record.in_file {
            return Err(context.fail_on_type(opener.of, wanted));
        }
        if site.table.layout == Layout::Columns {
            let size = u64::from(site.table.rows) * u64::from(record.of.cell(site.settings.pointer).size);
            record.cells = site.space.resident(context, size, 16)?;
        }
        Ok(())
    }

    fn reserve_dictionary(&mut self, site: &mut Site, context: &mut Context) -> Outcome {
        let (lists, is_compact) = (site.field.opener.dictionary.lists, site.table.layout == Layout::Compact);
        let record = &mut site.field.record;
        // A missing column reads as one string: its default, or the empty one.
        record.entries = if record.in_file { lists.entries.count } else { 1 };
        let (codes, spans) = (record.of.value.codes(), u64::from(record.entries) * size_of::<Span>() as u64);
        if record.entries > codes {
            return Err(context.fail(ErrorKind::CodeTooNarrow, record.entries.into(), codes.into()));
        }
        record.entries_at = if is_compact || record.of.value == ValueType::Str {
            site.space.temporary(context, spans, if is_compact { spans } else { 0 })?
        } else {
            site.space.resident(context, spans, 4)?
        };
        self.before_segments = site.space.scratch;
        site.space.temporary(context, lists.scratch(Mode::Expand), lists.scratch(Mode::Count))?;
        record.borrowed = site.settings.borrow && !is_compact && lists.entries.is_plain() && record.in_file;
        let mode = match (site.space.dry, record.borrowed) {
            (true, _) => Mode::Count,
            (false, true) => Mode::Borrow,
            (false, false) => Mode::Expand,
        };
        site.field.opener.start_dictionary(mode);
        Ok(())
    }

    /// The text was written into the gap and is taken only now, which spares a pass to count it.
    fn keep_dictionary(&self, site: &mut Site, context: &mut Context) -> Outcome {
        let OpenField { record, column, opener, .. } = &site.field;
        let text = match column {
            // A default has set its place already.
            _ if !record.in_file => record.text_place().max(TableRecord::EMPTY_TEXT as usize),
            Some(column) if record.borrowed => column.block.bytes.as_ptr().expose_provenance(),
            _ => site.space.resident(context, opener.dictionary.text().into(), 1)? as usize,
        };
        site.field.record.set_text(text);
        site.space.scratch = self.before_segments;
        Ok(())
    }
}

impl Job for Open {
    fn step(&mut self, site: &mut Site, context: &mut Context, _: &mut Window) -> Outcome<Progress> {
        site.field.turn_to(context);
        match site.field.opener.stage {
            Stage::AwaitingBuffers => self.reserve_dictionary(site, context)?,
            Stage::Open => {
                let OpenField { record, column, opener, .. } = &mut site.field;
                record.values = opener.count;
                record.counts_up = site.table.keys > 0
                    && column.as_ref().is_some_and(|column| opener.counts_up(context, column));
                if opener.of.element == Element::String {
                    self.keep_dictionary(site, context)?;
                }
                return Ok(Progress::Done);
            }
            _ => step_opener(site, context)?,
        }
        Ok(Progress::Working)
    }
}

fn step_opener(site: &mut Site, context: &mut Context) -> Outcome {
    let OpenField { record, details, column, opener, .. } = &mut site.field;
    let mut buffers = Buffers::default();
    if opener.stage == Stage::Dictionary {
        let Regions { image, gap, scratch } =
            site.space.regions(site.arena.free_bytes()).or_internal(context)?;
        let segments =
            opener.dictionary.lists.scratch(if site.space.dry { Mode::Count } else { Mode::Expand });
        let (segments, older) =
            scratch.split_at_mut_checked(segments.next_multiple_of(8) as usize).or_internal(context)?;
        let size = record.entries as usize * size_of::<Span>();
        let spans = match site.table.layout {
            Layout::Rows | Layout::Columns if site.space.dry => Some(&mut [][..]),
            Layout::Rows | Layout::Columns if record.of.value != ValueType::Str => {
                part_mut(image, record.entries_at as usize, size)
            }
            _ => older.get_mut(..size),
        };
        buffers = Buffers { spans: Span::all_in(spans.or_internal(context)?), text: gap, scratch: segments };
    }
    let Some(column) = column.as_ref().filter(|_| record.in_file) else {
        buffers.spans.fill(Span { start: 0, length: details.text_length });
        opener.stage = Stage::Open;
        return Ok(());
    };
    let outcome = opener.step(context, column, &mut buffers);
    if outcome.is_err() && context.error.kind == ErrorKind::BufferTooSmall {
        site.space.need_gap(context, context.error.expected as u64)?;
    }
    outcome
}
