//! Gets one field ready to be filled: finds its streams, checks its type, and makes its dictionary.

use super::Settings;
use super::space::{Mark, Space};
use crate::column::{Buffers, Expand, Scan};
use crate::error::ErrorKind;
use crate::file::{Column, File, Position};
use crate::format::Element;
use crate::streams::{Block, Mode, Outcome, Span, slice_mut};
use crate::table::{FieldRecord, Layout};
use crate::value::ValueType;

#[derive(Clone, Debug)]
pub struct Opening<'f> {
    pub record: FieldRecord,
    pub scan: Scan,
    pub column: Option<Column<'f>>,
    /// Whether the dictionary has its memory, and is being made.
    expanding: bool,
    /// Where the search for the next column starts.
    hint: Position,
    before_segments: Mark,
}

impl<'f> Opening<'f> {
    #[inline(always)]
    pub fn idle() -> Self {
        Self {
            record: FieldRecord::new(0, crate::FieldType::scalar(ValueType::Enum), false, 0),
            scan: Scan::IDLE,
            column: None,
            expanding: false,
            hint: Position::START,
            before_segments: Mark::NONE,
        }
    }

    /// Turns to the next field, and aims the block at its column.
    pub fn start(&mut self, block: &mut Block<'f>, file: &File<'f>, record: &FieldRecord) -> Outcome {
        (self.record, self.expanding) = (*record, false);
        self.column = file.column_from(&mut self.hint, record.tag, &mut block.work);
        self.aim(block);
        let wanted = record.of.column_type();
        let Some(column) = &self.column else {
            self.scan.start_with_nothing(wanted, file.rows);
            return if record.required { Err(block.refuse(ErrorKind::MissingField, 0, 0)) } else { Ok(()) };
        };
        self.scan.start(block, column)?;
        if record.of.accepts(self.scan.of) { Ok(()) } else { Err(block.mismatch(self.scan.of, wanted)) }
    }

    pub fn aim(&self, block: &mut Block<'f>) {
        let (bytes, origin) =
            self.column.as_ref().map_or((&[][..], 0), |column| (column.block, column.offset));
        block.aim(bytes, origin, self.record.tag);
    }

    /// Returns whether the field is open. Its spans are then at `record.entries_at`, in scratch unless it holds codes.
    /// `expand` starts idle, and is not needed afterwards.
    pub fn step(
        &mut self,
        block: &mut Block<'f>,
        space: &mut Space,
        memory: &mut [u8],
        settings: &Settings,
        expand: &mut Expand,
    ) -> Outcome<bool> {
        if let Some(column) = &self.column
            && !self.scan.is_done()
        {
            self.scan.step(block, column, expand)?;
            return Ok(false);
        }
        if self.scan.of.element == Element::String
            && !self.step_dictionary(block, space, memory, settings, expand)?
        {
            return Ok(false);
        }
        self.record.in_file = self.column.is_some();
        self.record.values = self.scan.count;
        Ok(true)
    }

    /// The text is written into the gap and taken afterwards, which spares a pass to count it.
    fn step_dictionary(
        &mut self,
        block: &mut Block<'f>,
        space: &mut Space,
        memory: &mut [u8],
        settings: &Settings,
        expand: &mut Expand,
    ) -> Outcome<bool> {
        let (lists, compact) = (&expand.lists, settings.layout == Layout::Compact);
        let missing = self.column.is_none();
        let borrowed = settings.borrow && !compact && lists.entries.is_plain() && !missing;
        // A missing column reads as one empty string.
        let spans = if missing { size_of::<Span>() as u64 } else { lists.spans() };
        if !self.expanding {
            let (entries, codes) = (lists.entries.count.max(missing.into()), self.record.of.value.codes());
            if entries > codes {
                return Err(block.refuse(ErrorKind::CodeTooNarrow, entries.into(), codes.into()));
            }
            self.record.entries = entries;
            self.record.entries_at = if compact || self.record.of.value == ValueType::Str {
                space.temporary(block, spans, if compact { spans } else { 0 })?
            } else {
                space.resident(block, spans, 4)?
            };
            self.before_segments = space.scratch;
            space.temporary(block, lists.scratch(Mode::Expand), lists.scratch(Mode::Count))?;
            let mode = if space.dry {
                Mode::Count
            } else if borrowed {
                Mode::Borrow
            } else {
                Mode::Expand
            };
            expand.start(mode);
            self.expanding = true;
            return Ok(false);
        }
        let base = memory.as_ptr().expose_provenance();
        let has_spans = !space.dry || compact;
        let (front, scratch_at) =
            (if space.dry { 0 } else { space.front as usize }, space.scratch_at() as usize);
        let (low, high) = memory.split_at_mut_checked(scratch_at).unwrap_or_default();
        let (table, gap) = low.split_at_mut_checked(front).unwrap_or_default();
        let segments = lists.scratch(if space.dry { Mode::Count } else { Mode::Expand }) as usize;
        let (segments, older) = high.split_at_mut_checked(segments).unwrap_or_default();
        let at = self.record.entries_at as usize;
        let spans = match at.checked_sub(scratch_at + segments.len()) {
            _ if !has_spans => &mut [],
            Some(at) => slice_mut(older, at, spans as usize),
            None => slice_mut(table, at, spans as usize),
        };
        if !expand.is_done() {
            if let Err(failed) = expand.step(block, &mut Buffers { spans, text: gap, scratch: segments }) {
                if block.error.kind == ErrorKind::BufferTooSmall {
                    space.need(
                        block,
                        u64::from(space.front + space.scratch_size()) + block.error.expected as u64,
                    )?;
                }
                return Err(failed);
            }
            return Ok(false);
        }
        let text = if missing {
            1
        } else if borrowed {
            0
        } else {
            expand.text()
        };
        let text_at = space.resident(block, text.into(), 1)?;
        self.record.set_text(if borrowed {
            block.bytes.as_ptr().expose_provenance()
        } else {
            base.wrapping_add(text_at as usize)
        });
        space.scratch = self.before_segments;
        if missing {
            spans.fill(0);
            slice_mut(gap, 0, 1).fill(0);
        } else {
            expand.open_indexes(block, &mut self.scan.parts.values)?;
        }
        Ok(true)
    }

    /// Whether the open field is one run that goes up by one, which makes it a key without a look at its values.
    pub fn counts_up(&self, block: &mut Block) -> bool {
        self.scan.of.element == Element::I32 && self.scan.parts.values.stream.counts_up(block)
    }
}
