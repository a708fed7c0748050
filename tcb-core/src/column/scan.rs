//! Finds where each stream of a block starts, at no more than the cost of the block's bytes.

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::error::{ErrorKind, Result};
use crate::file::Column;
use crate::format::{ColumnType, Element, Encoding};
use crate::streams::{Block, List, ListKind, Mode, Outcome, Sink, Span, Stream, Values, Walk};

/// A column's streams, each at its next value. Those that the column lacks are empty.
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Parts {
    pub presence: Values,
    pub element_presence: Values,
    pub lengths: Values,
    pub values: Values,
}

impl Parts {
    pub const EMPTY: Self = {
        let flags = Values::plain(Stream::zeroes(0), Element::Bool);
        let integers = Values::plain(Stream::zeroes(0), Element::I32);
        Self { presence: flags, element_presence: flags, lengths: integers, values: integers }
    };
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
    /// The scratch that walking the entries takes.
    pub fn scratch(&self, mode: Mode) -> u64 {
        let text = if mode == Mode::Expand { self.segment_text } else { 0 };
        u64::from(self.segments.count) * size_of::<Span>() as u64 + u64::from(text)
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
pub struct Scan {
    pub parts: Parts,
    pub lists: Lists,
    pub of: ColumnType,
    /// The values: rows, or the sum of the arrays' lengths.
    pub count: u32,
    stage: Stage,
    encoding: Encoding,
    /// The stream being passed over; the next part starts where it ends.
    passing: Stream,
    segments: Walk,
}

impl Scan {
    pub fn new(column: &Column) -> Result<Self> {
        let (of, encoding) = (column.column_type()?, column.encoding()?);
        let legal = if of.array {
            matches!(encoding, Encoding::Raw | Encoding::Array)
        } else {
            of.element.allows(encoding)
        };
        if !legal {
            return Err(column.error(ErrorKind::IllegalEncoding, encoding as u8));
        }
        Ok(Self::start(of, encoding, column.rows, column.options.limits.text_bytes))
    }

    fn start(of: ColumnType, encoding: Encoding, rows: u32, text_limit: u32) -> Self {
        Self {
            parts: Parts::EMPTY,
            lists: Lists { entries: List::NONE, segments: List::NONE, segment_text: 0, text_limit },
            of,
            count: if of.array { 0 } else { rows },
            stage: Stage::Presence,
            encoding,
            passing: Stream::zeroes(0),
            segments: Walk::new(List::NONE),
        }
    }

    /// Stands in for a column that the file lacks: every row is zero, empty or absent.
    pub fn of_nothing(of: ColumnType, rows: u32) -> Self {
        let mut scan = Self::start(of, Encoding::Raw, rows, 0);
        scan.parts.presence.stream = Stream::zeroes(rows);
        scan.parts.lengths.stream = Stream::zeroes(rows);
        scan.parts.values = Values::plain(Stream::zeroes(scan.count), of.element);
        scan.stage = Stage::Done;
        scan
    }

    pub fn is_done(&self) -> bool {
        self.stage == Stage::Done
    }

    pub fn step(&mut self, block: &mut Block, column: &Column) -> Outcome {
        let limit = column.options.limits.elements;
        if let Some(lengths) = self.passing.survey(block)? {
            if lengths > 0 {
                self.count = within_limit(block, lengths.saturating_add(self.count.into()), limit)?;
            }
            return Ok(());
        }
        let mut at = self.passing.at();
        block.spend(16);
        self.stage = match self.stage {
            Stage::Presence if self.of.nullable => {
                self.passing = Stream::packed(block, at, column.rows, 1, 0)?;
                self.parts.presence.stream = self.passing;
                Stage::ElementPresence
            }
            Stage::Presence | Stage::ElementPresence if self.of.element_nullable => {
                let total = block.count(&mut at)?;
                let total = within_limit(block, total.into(), limit)?;
                self.passing = Stream::packed(block, at, total, 1, 0)?;
                self.parts.element_presence.stream = self.passing;
                Stage::Lengths
            }
            Stage::Presence | Stage::ElementPresence | Stage::Lengths if self.of.array => {
                self.passing = self.open_lengths(block, at, column)?;
                self.parts.lengths.stream = self.passing;
                Stage::Values
            }
            Stage::Segments => self.count_segments(block)?,
            Stage::Done => Stage::Done,
            _ => self.open_values(block, at)?,
        };
        Ok(())
    }

    fn open_lengths(&mut self, block: &mut Block, mut at: u32, column: &Column) -> Outcome<Stream> {
        let (element, separate) = (self.of.element, self.encoding == Encoding::Array);
        if separate {
            self.encoding = block.encoding(&mut at, |inner| element.allows(inner))?;
        }
        match column.fixed_length() {
            Some(length) => Ok(Stream::constant(at, column.rows, length)),
            None if separate => {
                let encoding =
                    block.encoding(&mut at, |inner| matches!(inner, Encoding::Raw | Encoding::Rle))?;
                Stream::counters(block, at, encoding, column.rows)
            }
            None => Ok(Stream::row_lengths(at, element, column.rows)),
        }
    }

    fn open_values(&mut self, block: &mut Block, mut at: u32) -> Outcome<Stage> {
        let (element, encoding, count) = (self.of.element, self.encoding, self.count);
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
        if element != Element::String || encoding == Encoding::Raw {
            *values = Values::open(block, at, element, encoding, count)?;
            if interleaved {
                values.stream = values.stream.between_lengths();
            } else if element != Element::String {
                values.stream = values.stream.last_in(block)?;
            }
            if element == Element::String {
                self.lists.entries = List { at, count, allowance: 0, kind };
            }
            return Ok(Stage::Done);
        }
        *values = Values::plain(Stream::zeroes(count), element);
        values.encoding = encoding;
        let list = open_list(block, at, kind, self.lists.text_limit)?;
        if kind == ListKind::Segments {
            (self.lists.segments, self.segments) = (list, Walk::new(list));
            return Ok(Stage::Segments);
        }
        self.lists.entries = list;
        Ok(Stage::Done)
    }

    fn count_segments(&mut self, block: &mut Block) -> Outcome<Stage> {
        let (walk, lists) = (&mut self.segments, &mut self.lists);
        if !walk.is_done() {
            walk.step(block, &mut Sink::counting(lists.text_limit))?;
            return Ok(Stage::Segments);
        }
        lists.segment_text = walk.end;
        let allowance = lists.text_limit - (walk.end - lists.segments.count);
        lists.entries = open_list(block, walk.list.at, ListKind::Joined, allowance)?;
        Ok(Stage::Done)
    }
}

fn open_list(block: &mut Block, mut at: u32, kind: ListKind, allowance: u32) -> Outcome<List> {
    let count = block.count(&mut at)?;
    block.backs(at, count, if matches!(kind, ListKind::Front | ListKind::Segments) { 2 } else { 1 })?;
    Ok(List { at, count, allowance, kind })
}

fn within_limit(block: &mut Block, elements: u64, limit: u32) -> Outcome<u32> {
    if elements > limit.into() {
        return Err(block.refuse(ErrorKind::ElementLimit, elements.min(i64::MAX as u64), limit.into()));
    }
    Ok(elements as u32)
}
