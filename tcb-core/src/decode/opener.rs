//! Finds where each stream of a block starts, at about the cost of reading the block once.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::expand::{Buffers, Expand};
use crate::terms::ErrorKind;
use crate::terms::format::{ColumnType, Element, Encoding, EncodingSet};
use crate::wire::{Block, Column, Context, List, ListKind, Mode, Outcome, Sink, Stream, Values};

/// A column's streams, each at its next value. Those that the column lacks are empty.
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Streams {
    pub values: Values,
    pub lengths: Values,
    pub presence: Values,
    pub element_presence: Values,
}

/// What an [`Opener`] does next. A column skips the stages for what it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Presence,
    ElementPresence,
    Lengths,
    Values,
    /// Passes over the segments of joined strings, to find their entries.
    Segments,
    /// The dictionary's lists are known. It waits for [`Opener::start_dictionary`].
    AwaitingBuffers,
    /// Walks the dictionary, behind which the strings' indexes lie.
    Dictionary,
    /// Every stream is at its first value.
    Open,
}

/// Opens a column in bounded steps.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Opener {
    pub stage: Stage,
    pub of: ColumnType,
    /// The values: rows, or the sum of the arrays' lengths.
    pub count: u32,
    /// Until the values are opened, their stream passes over each earlier part; the next starts where it ends.
    pub streams: Streams,
    pub dictionary: Expand,
}

impl Opener {
    pub const IDLE: Self = Self {
        streams: Streams {
            presence: Values::EMPTY,
            element_presence: Values::EMPTY,
            lengths: Values::EMPTY,
            values: Values::EMPTY,
        },
        of: ColumnType::scalar(Element::Varint),
        count: 0,
        stage: Stage::Presence,
        dictionary: Expand::IDLE,
    };

    /// Turns to a column, if its descriptor is legal.
    #[inline(never)]
    pub fn start(&mut self, context: &mut Context, column: &Column) -> Outcome {
        self.reset(column.checked_type(context)?, column.rows);
        self.streams.values.encoding = column.encoding_for(context, self.of)?;
        self.dictionary.lists.text_limit = column.options.limits.text_bytes;
        Ok(())
    }

    /// Stands in for a column that the file lacks: every row is zero, empty or absent.
    pub fn start_with_nothing(&mut self, of: ColumnType, rows: u32) {
        self.reset(of, rows);
        self.streams.presence.stream.open_zeroes(rows);
        self.streams.lengths.stream.open_zeroes(rows);
        self.streams.values.stream.open_zeroes(self.count);
        self.stage = if of.element == Element::String { Stage::AwaitingBuffers } else { Stage::Open };
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn reset(&mut self, of: ColumnType, rows: u32) {
        *self = Self::IDLE;
        (self.of, self.count) = (of, if of.array { 0 } else { rows });
        let Streams { presence, element_presence, values, .. } = &mut self.streams;
        (presence.element, element_presence.element, values.element) =
            (Element::Bool, Element::Bool, of.element);
    }

    /// Says how to walk the dictionary. Later steps need the buffers for that.
    pub fn start_dictionary(&mut self, mode: Mode) {
        self.dictionary.start(mode);
        self.stage = Stage::Dictionary;
    }

    /// Whether an open column is one run that goes up by one, which makes it a key without a look at its values.
    pub fn counts_up(&self, context: &mut Context, column: &Column) -> bool {
        let is_plain_i32 = self.of == ColumnType::scalar(Element::I32);
        is_plain_i32 && self.streams.values.stream.counts_up(&column.block, context)
    }

    pub fn step(&mut self, context: &mut Context, column: &Column, buffers: &mut Buffers) -> Outcome {
        let block = &column.block;
        match self.stage {
            Stage::AwaitingBuffers | Stage::Open => Ok(()),
            Stage::Segments => self.count_segments(block, context),
            Stage::Dictionary if !self.dictionary.is_done() => self.dictionary.step(block, context, buffers),
            Stage::Dictionary => {
                self.stage = Stage::Open;
                self.dictionary.open_indexes(block, context, &mut self.streams.values)
            }
            _ => self.find_next_stream(context, column),
        }
    }

    fn find_next_stream(&mut self, context: &mut Context, column: &Column) -> Outcome {
        let block = &column.block;
        let limit = column.options.limits.elements;
        let passing: &mut Stream = &mut self.streams.values.stream;
        if let Some(lengths) = passing.pass_over(block, context)? {
            if lengths > 0 {
                self.count = within_limit(context, lengths + u64::from(self.count), limit)?;
            }
            return Ok(());
        }
        let mut at = passing.at();
        context.spend(16);
        let (next, opened) = match self.stage {
            Stage::Presence if self.of.nullable => {
                passing.open_packed(block, context, at, column.rows, 1)?;
                (Stage::ElementPresence, &mut self.streams.presence)
            }
            Stage::Presence | Stage::ElementPresence if self.of.element_nullable => {
                let total = block.count(context, &mut at)?;
                let total = within_limit(context, total.into(), limit)?;
                passing.open_packed(block, context, at, total, 1)?;
                (Stage::Lengths, &mut self.streams.element_presence)
            }
            Stage::Presence | Stage::ElementPresence | Stage::Lengths if self.of.array => {
                self.open_lengths(block, context, at, column)?;
                (Stage::Values, &mut self.streams.lengths)
            }
            _ => return self.open_values(block, context, at),
        };
        (self.stage, opened.stream) = (next, self.streams.values.stream);
        Ok(())
    }

    fn open_lengths(
        &mut self,
        block: &Block,
        context: &mut Context,
        mut at: u32,
        column: &Column,
    ) -> Outcome {
        let Values { element, encoding, stream: passing, .. } = &mut self.streams.values;
        let separate = *encoding == Encoding::Array;
        if separate {
            *encoding = block.encoding(context, &mut at, element.encodings())?;
        }
        match column.fixed_length() {
            Some(length) => passing.open_constant(at, column.rows, length),
            None if separate => {
                let encoding = block.encoding(context, &mut at, EncodingSet::LENGTHS)?;
                passing.open_counters(block, context, at, encoding, column.rows)?;
            }
            None => passing.open_row_lengths(at, *element, column.rows),
        }
        Ok(())
    }

    fn open_values(&mut self, block: &Block, context: &mut Context, mut at: u32) -> Outcome {
        let Expand { lists, walk, .. } = &mut self.dictionary;
        let (Values { element, encoding, .. }, count) = (self.streams.values, self.count);
        let declared = self.streams.element_presence.stream.left;
        if self.of.element_nullable && declared != count {
            return Err(context.fail_expecting(ErrorKind::ElementTotal, at, declared as i32, count));
        }
        let interleaved = self.streams.lengths.stream.is_row_lengths();
        if interleaved {
            // Passing over the lengths has passed over the values too.
            block.ends_at(context, at)?;
            at = self.streams.lengths.stream.at();
        }
        let values = &mut self.streams.values;
        let kind = match encoding {
            Encoding::DictFront | Encoding::DictFrontRle => ListKind::Front,
            Encoding::DictSeg | Encoding::DictSegRle => ListKind::Segments,
            _ if interleaved => ListKind::Rows,
            _ => ListKind::Plain,
        };
        self.stage = if element == Element::String { Stage::AwaitingBuffers } else { Stage::Open };
        if element != Element::String || encoding == Encoding::Raw {
            values.open(block, context, at, count)?;
            if interleaved {
                values.stream.lie_between_lengths();
            }
            if element == Element::String {
                lists.entries = List { at, count, allowance: 0, kind };
            } else if !interleaved {
                values.stream.end_block(block, context)?;
            }
            return Ok(());
        }
        values.stream.open_zeroes(count);
        if kind != ListKind::Segments {
            return lists.entries.open(block, context, at, kind, lists.text_limit);
        }
        self.stage = Stage::Segments;
        lists.segments.open(block, context, at, kind, lists.text_limit)?;
        walk.list = lists.segments;
        Ok(())
    }

    fn count_segments(&mut self, block: &Block, context: &mut Context) -> Outcome {
        let Expand { lists, walk, .. } = &mut self.dictionary;
        if !walk.is_done() {
            return walk.step(block, context, &mut Sink::counting(lists.text_limit));
        }
        (self.stage, lists.segment_text) = (Stage::AwaitingBuffers, walk.end);
        let allowance = lists.text_limit - (walk.end - lists.segments.count);
        lists.entries.open(block, context, walk.list.at, ListKind::Joined, allowance)
    }
}

#[cfg_attr(target_os = "none", inline(never))]
fn within_limit(context: &mut Context, elements: u64, limit: u32) -> Outcome<u32> {
    if elements > limit.into() {
        return Err(context.fail(ErrorKind::ElementLimit, elements, limit.into()));
    }
    Ok(elements as u32)
}
