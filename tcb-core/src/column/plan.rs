//! Measures a column, and decodes it whole.

use super::cursor::Cursor;
use super::expand::{Buffers, Expand, Strings};
use super::scan::{Parts, Scan};
use crate::error::{Error, ErrorKind, Result};
use crate::file::Column;
use crate::format::{ColumnType, Element, Encoding};
use crate::store::Dictionary;
use crate::streams::{Block, Mode, Outcome, Span, Values, head};
use crate::value::{Value, ValueType};

impl<'f> Column<'f> {
    /// Finds the column's exact sizes, at about the cost of reading its block once.
    ///
    /// Only DICT_SEG uses `scratch`, and the error says how much if there is too little. It is free again afterwards.
    pub fn measure(&self, scratch: &mut [u8]) -> Result<Plan<'f>> {
        let block = &mut Block::of(self);
        let mut plan = Plan::idle(self);
        if plan.scan.start(block, self).is_err() || plan.advance(block, scratch, usize::MAX).is_err() {
            return Err(block.error);
        }
        Ok(plan)
    }

    /// Starts [`measure`](Self::measure), to go on in steps.
    pub fn measuring(&self) -> Result<Measuring<'f>> {
        let block = &mut Block::of(self);
        let mut plan = Plan::idle(self);
        plan.scan.start(block, self).map_err(|_| block.error)?;
        Ok(Measuring { plan, failure: None })
    }
}

/// A column being measured. Every call needs the same scratch, unchanged, except that one which was too
/// small can be replaced.
#[derive(Clone, Debug)]
pub struct Measuring<'f> {
    plan: Plan<'f>,
    failure: Option<Error>,
}

impl<'f> Measuring<'f> {
    /// Does about `budget` units of work: one is a value or a few bytes of text. Returns whether all is done.
    pub fn step(&mut self, scratch: &mut [u8], budget: usize) -> Result<bool> {
        let mut block = Block::of(&self.plan.column);
        self.failure.map_or(Ok(()), Err)?;
        self.plan.advance(&mut block, scratch, budget).map_err(|_| {
            self.failure = Some(block.error).filter(|error| error.kind != ErrorKind::ScratchTooSmall);
            block.error
        })
    }

    /// Does the rest of the work.
    pub fn finish(&mut self, scratch: &mut [u8]) -> Result<Plan<'f>> {
        self.step(scratch, usize::MAX).map(|_| self.plan.clone())
    }
}

/// The exact sizes of the buffers that a column is decoded into. One that no buffer can have is `usize::MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Needs {
    /// Values, views or codes: one a row, or one an element of the arrays.
    pub values: usize,
    /// `u32` offsets: one more than the rows for an array, otherwise none.
    pub offsets: usize,
    /// Bytes of the bitmap of rows.
    pub presence: usize,
    /// Bytes of the bitmap of elements.
    pub element_presence: usize,
    /// Strings in the dictionary, so that the narrowest code can be chosen.
    pub entries: usize,
    /// Bytes of the dictionary, at any alignment: 8 an entry, and the text that is not borrowed.
    pub text: usize,
    /// Bytes needed only while the dictionary is made, at any alignment.
    pub scratch: usize,
}

/// The encodings inside a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Encodings {
    /// That of the bitmap of rows.
    pub presence: Option<Encoding>,
    /// That of the bitmap of elements.
    pub element_presence: Option<Encoding>,
    /// That of the lengths, under ARRAY.
    pub lengths: Option<Encoding>,
    /// That of the values: the descriptor's, or the elements' under ARRAY.
    pub values: Encoding,
    /// That of WHOLE's integers or of BITPACK's bytes.
    pub inner: Option<Encoding>,
}

/// A measured column. Its values are checked as they are decoded, and its text as its dictionary is made.
///
/// Each `decode` method fills the start of its buffer and returns that part. After an error the buffer holds junk.
#[derive(Clone, Debug)]
pub struct Plan<'f> {
    pub(super) column: Column<'f>,
    scan: Scan,
    /// Counts the dictionary's text, once the scan is done.
    pub(super) count: Expand,
}

impl<'f> Plan<'f> {
    #[inline(always)]
    fn idle(column: &Column<'f>) -> Self {
        Self { column: *column, scan: Scan::IDLE, count: Expand::IDLE }
    }

    /// Returns whether the column is measured.
    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn advance(&mut self, block: &mut Block, scratch: &mut [u8], budget: usize) -> Outcome<bool> {
        let Self { column, scan, count } = self;
        while block.work <= budget {
            if !scan.is_done() {
                scan.step(block, column, count)?;
                if scan.is_done() {
                    count.start(Mode::Count);
                }
            } else if scan.of.element != Element::String {
                return Ok(true);
            } else if count.is_done() {
                return count.open_indexes(block, &mut scan.parts.values).map(|()| true);
            } else {
                count.step(block, &mut Buffers { scratch, ..Buffers::default() })?;
            }
        }
        Ok(false)
    }

    /// The column that was measured.
    pub fn column(&self) -> &Column<'f> {
        &self.column
    }

    /// Its element and shape.
    pub fn column_type(&self) -> ColumnType {
        self.scan.of
    }

    /// Its sizes. Only `entries` and `text` depend on `strings`.
    #[inline]
    pub fn needs(&self, strings: Strings) -> Needs {
        let Parts { values, presence, element_presence, .. } = &self.scan.parts;
        let [entries, text, scratch] = self.dictionary_needs(strings);
        Needs {
            values: values.stream.left as usize,
            offsets: if self.scan.of.array { self.column.rows() + 1 } else { 0 },
            presence: presence.stream.left.div_ceil(8) as usize,
            element_presence: element_presence.stream.left.div_ceil(8) as usize,
            entries,
            text,
            scratch,
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn dictionary_needs(&self, strings: Strings) -> [usize; 3] {
        let (lists, mode) = (&self.count.lists, strings.mode(&self.count.lists));
        let streamed = strings == Strings::Streamed && self.scan.parts.values.stream.is_raw_strings();
        let entries = if streamed { 0 } else { lists.entries.count };
        let spans = u64::from(entries) * size_of::<Span>() as u64;
        let text = if mode == Mode::Expand { self.count.walk.end } else { 0 };
        let size = |bytes: u64| usize::try_from(bytes).unwrap_or(usize::MAX);
        [entries as usize, size(spans + u64::from(text)), size(lists.scratch(mode))]
    }

    /// The encodings inside its block.
    pub fn encodings(&self) -> Encodings {
        let Parts { presence, element_presence, lengths, values } = &self.scan.parts;
        let separate = self.column.encoding() == Ok(Encoding::Array) && self.column.fixed_length().is_none();
        let nested = matches!(values.encoding, Encoding::Whole | Encoding::Bitpack);
        Encodings {
            presence: self.scan.of.nullable.then_some(presence.stream.encoding()),
            element_presence: self.scan.of.element_nullable.then_some(element_presence.stream.encoding()),
            lengths: separate.then_some(lengths.stream.encoding()),
            values: values.encoding,
            inner: nested.then_some(values.stream.encoding()),
        }
    }

    /// A cursor at the first row, for decoding in batches.
    pub fn cursor(&self) -> Cursor<'f> {
        Cursor::new(self.column, self.scan.parts, self.scan.of)
    }

    /// Decodes all values, or for strings their codes. An absent row or element has a value too.
    pub fn decode<'o, T: Value>(&self, out: &'o mut [T]) -> Result<&'o mut [T]> {
        let out = self.fit(out, self.scan.parts.values.stream.left as usize)?;
        self.cursor().read(out)?;
        Ok(out)
    }

    /// Decodes all strings as views.
    pub fn decode_strs<'a, 'o, S: From<&'a str>>(
        &self,
        dictionary: &Dictionary<'a>,
        out: &'o mut [S],
    ) -> Result<&'o mut [S]>
    where
        'f: 'a,
    {
        let out = self.fit(out, self.scan.parts.values.stream.left as usize)?;
        self.cursor().read_strs(dictionary, out)?;
        Ok(out)
    }

    /// Decodes where the arrays lie: row `r` has the values from `offsets[r]` up to `offsets[r + 1]`.
    pub fn decode_offsets<'o>(&self, out: &'o mut [u32]) -> Result<&'o mut [u32]> {
        let out = self.fit(out, if self.scan.of.array { self.column.rows() + 1 } else { 0 })?;
        if let Some((first, ends)) = out.split_first_mut() {
            *first = 0;
            self.read(self.scan.parts.lengths, ValueType::I32, bytemuck::must_cast_slice_mut(ends))?;
            self.column.options.kernels.prefix_sum(ends, 0);
        }
        Ok(out)
    }

    /// Decodes the bitmap of rows: lowest bit first, 1 for present, and 0 after the last row.
    pub fn decode_presence<'o>(&self, out: &'o mut [u8]) -> Result<&'o mut [u8]> {
        self.decode_bitmap(self.scan.parts.presence, out)
    }

    /// Decodes the bitmap of elements, in the same form.
    pub fn decode_element_presence<'o>(&self, out: &'o mut [u8]) -> Result<&'o mut [u8]> {
        self.decode_bitmap(self.scan.parts.element_presence, out)
    }

    fn decode_bitmap<'o>(&self, mut bitmap: Values, out: &'o mut [u8]) -> Result<&'o mut [u8]> {
        let padding = bitmap.stream.left.wrapping_neg() % 8;
        bitmap.stream = bitmap.stream.as_bytes();
        let out = self.fit(out, bitmap.stream.left as usize)?;
        self.read(bitmap, ValueType::Code8, out)?;
        if let Some(last) = out.last_mut() {
            *last &= 0xFF >> padding;
        }
        Ok(out)
    }

    fn read(&self, mut values: Values, to: ValueType, out: &mut [u8]) -> Result<usize> {
        let mut block = Block::of(&self.column);
        values.read(&mut block, to, out).map_err(|_| block.error)
    }

    fn fit<'o, T>(&self, out: &'o mut [T], needed: usize) -> Result<&'o mut [T]> {
        if out.len() < needed {
            return Err(Error::sized(ErrorKind::BufferTooSmall, out.len(), needed).with_tag(self.column.tag));
        }
        Ok(head(out, needed))
    }
}
