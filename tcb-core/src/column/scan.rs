//! Finds where each stream of a block starts, at no more than the cost of the block's bytes.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::expand::Expand;
use crate::error::ErrorKind;
use crate::file::{Column, Fault};
use crate::format::{ColumnType, Element, Encoding, EncodingSet};
use crate::streams::{Block, List, ListKind, Mode, Outcome, Sink, Span, Stream, Values, Walk};

/// A column's streams, each at its next value. Those that the column lacks are empty.
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Parts {
    pub values: Values,
    pub lengths: Values,
    pub presence: Values,
    pub element_presence: Values,
}

/// The lists of a string column.
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Lists {
    pub entries: List,
    pub segments: List,
    /// The size of the segments once expanded.
    pub segment_text: u32,
    pub text_limit: u32,
}

impl Lists {
    pub const NONE: Self = Self { entries: List::NONE, segments: List::NONE, segment_text: 0, text_limit: 0 };

    /// Puts `walk` before the first list.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn start(&self, walk: &mut Walk) {
        *walk = Walk::new(*if self.segments.count > 0 { &self.segments } else { &self.entries });
    }

    /// The scratch that walking the entries takes.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn scratch(&self, mode: Mode) -> u64 {
        let text = if mode == Mode::Expand { self.segment_text } else { 0 };
        self.segment_spans() + u64::from(text)
    }

    /// One span more than there are segments: joining treats a NUL as one.
    pub fn segment_spans(&self) -> u64 {
        u64::from(self.segments.count + u32::from(self.segments.count > 0)) * size_of::<Span>() as u64
    }

    pub fn spans(&self) -> u64 {
        u64::from(self.entries.count) * size_of::<Span>() as u64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Presence,
    ElementPresence,
    Lengths,
    Values,
    Segments,
    Done,
}

/// Once done, every stream is open but the indexes of a string dictionary, which lie behind its entries.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Scan {
    stage: Stage,
    pub of: ColumnType,
    /// The values: rows, or the sum of the arrays' lengths.
    pub count: u32,
    /// Until the values are opened, their stream passes over each earlier part; the next starts where it ends.
    pub parts: Parts,
}

impl Scan {
    pub const IDLE: Self = Self {
        parts: Parts {
            presence: Values::EMPTY,
            element_presence: Values::EMPTY,
            lengths: Values::EMPTY,
            values: Values::EMPTY,
        },
        of: ColumnType::scalar(Element::Varint),
        count: 0,
        stage: Stage::Presence,
    };

    /// Turns to a column, if its descriptor is legal.
    #[inline(never)]
    pub fn start(&mut self, block: &mut Block, column: &Column) -> Outcome {
        let mut start = || {
            self.reset(column.checked_type()?, column.rows);
            self.parts.values.encoding = column.encoding_for(self.of)?;
            Ok(())
        };
        start().map_err(|(kind, found): Fault| block.refuse(kind, found.into(), 0))
    }

    /// Stands in for a column that the file lacks: every row is zero, empty or absent.
    pub fn start_with_nothing(&mut self, of: ColumnType, rows: u32) {
        self.reset(of, rows);
        self.parts.presence.stream.open_zeroes(rows);
        self.parts.lengths.stream.open_zeroes(rows);
        self.parts.values.stream.open_zeroes(self.count);
        self.stage = Stage::Done;
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn reset(&mut self, of: ColumnType, rows: u32) {
        *self = Self::IDLE;
        (self.of, self.count) = (of, if of.array { 0 } else { rows });
        let Parts { presence, element_presence, values, .. } = &mut self.parts;
        (presence.element, element_presence.element, values.element) =
            (Element::Bool, Element::Bool, of.element);
    }

    pub fn is_done(&self) -> bool {
        self.stage == Stage::Done
    }

    /// Only until it is done. A string column's lists go to `expand`, which starts idle.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn step(&mut self, block: &mut Block, column: &Column, expand: &mut Expand) -> Outcome {
        let limit = column.options.limits.elements;
        let passing: &mut Stream = &mut self.parts.values.stream;
        if let Some(lengths) = passing.survey(block)? {
            if lengths > 0 {
                self.count = within_limit(block, lengths.saturating_add(self.count.into()), limit)?;
            }
            return Ok(());
        }
        let mut at = passing.at();
        block.spend(16);
        let (next, opened) = match self.stage {
            Stage::Presence if self.of.nullable => {
                passing.open_packed(block, at, column.rows, 1)?;
                (Stage::ElementPresence, &mut self.parts.presence)
            }
            Stage::Presence | Stage::ElementPresence if self.of.element_nullable => {
                let total = block.count(&mut at)?;
                let total = within_limit(block, total.into(), limit)?;
                passing.open_packed(block, at, total, 1)?;
                (Stage::Lengths, &mut self.parts.element_presence)
            }
            Stage::Presence | Stage::ElementPresence | Stage::Lengths if self.of.array => {
                self.open_lengths(block, at, column)?;
                (Stage::Values, &mut self.parts.lengths)
            }
            Stage::Segments => return self.count_segments(block, expand),
            _ => {
                expand.lists.text_limit = column.options.limits.text_bytes;
                return self.open_values(block, at, expand);
            }
        };
        (self.stage, opened.stream) = (next, self.parts.values.stream);
        Ok(())
    }

    fn open_lengths(&mut self, block: &mut Block, mut at: u32, column: &Column) -> Outcome {
        let Values { element, encoding, stream: passing, .. } = &mut self.parts.values;
        let separate = *encoding == Encoding::Array;
        if separate {
            *encoding = block.encoding(&mut at, element.encodings())?;
        }
        match column.fixed_length() {
            Some(length) => passing.open_constant(at, column.rows, length),
            None if separate => {
                let encoding = block.encoding(&mut at, EncodingSet::LENGTHS)?;
                passing.open_counters(block, at, encoding, column.rows)?;
            }
            None => passing.open_row_lengths(at, *element, column.rows),
        }
        Ok(())
    }

    fn open_values(
        &mut self,
        block: &mut Block,
        mut at: u32,
        Expand { lists, walk, .. }: &mut Expand,
    ) -> Outcome {
        let (Values { element, encoding, .. }, count) = (self.parts.values, self.count);
        let declared = self.parts.element_presence.stream.left;
        if self.of.element_nullable && declared != count {
            return Err(block.fail(ErrorKind::ElementTotal, at, declared as i32, count));
        }
        let interleaved = self.parts.lengths.stream.is_row_lengths();
        if interleaved {
            // Passing over the lengths has passed over the values too.
            block.ends_at(at)?;
            at = self.parts.lengths.stream.at();
        }
        let values = &mut self.parts.values;
        let kind = match encoding {
            Encoding::DictFront | Encoding::DictFrontRle => ListKind::Front,
            Encoding::DictSeg | Encoding::DictSegRle => ListKind::Segments,
            _ if interleaved => ListKind::Rows,
            _ => ListKind::Plain,
        };
        self.stage = Stage::Done;
        if element != Element::String || encoding == Encoding::Raw {
            values.open(block, at, count)?;
            if interleaved {
                values.stream.lie_between_lengths();
            }
            if element == Element::String {
                lists.entries = List { at, count, allowance: 0, kind };
            } else if !interleaved {
                values.stream.end_block(block)?;
            }
            return Ok(());
        }
        values.stream.open_zeroes(count);
        if kind != ListKind::Segments {
            return lists.entries.open(block, at, kind, lists.text_limit);
        }
        self.stage = Stage::Segments;
        lists.segments.open(block, at, kind, lists.text_limit)?;
        walk.list = lists.segments;
        Ok(())
    }

    fn count_segments(&mut self, block: &mut Block, Expand { lists, walk, .. }: &mut Expand) -> Outcome {
        if !walk.is_done() {
            return walk.step(block, &mut Sink::counting(lists.text_limit));
        }
        (self.stage, lists.segment_text) = (Stage::Done, walk.end);
        let allowance = lists.text_limit - (walk.end - lists.segments.count);
        lists.entries.open(block, walk.list.at, ListKind::Joined, allowance)
    }
}

#[cfg_attr(target_os = "none", inline(never))]
fn within_limit(block: &mut Block, elements: u64, limit: u32) -> Outcome<u32> {
    if elements > limit.into() {
        return Err(block.refuse(ErrorKind::ElementLimit, elements.min(i64::MAX as u64), limit.into()));
    }
    Ok(elements as u32)
}
