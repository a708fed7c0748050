//! Measures a column, and decodes it whole.

use super::cursor::Cursor;
use super::dictionary::Dictionary;
use super::expand::{Buffers, Expand, Strings};
use super::opener::{Opener, Stage, Streams};
use crate::kernels::head;
use crate::terms::format::{ColumnType, Encoding};
use crate::terms::{Error, ErrorKind, Result, Value, ValueType};
use crate::wire::{Column, Context, Mode, Outcome, Progress, Span, Values};

impl<'f> Column<'f> {
    /// Finds the column's exact sizes, at about the cost of reading its block once.
    ///
    /// Only DICT_SEG uses `scratch`, and the error says how much if there is too little. It is free again afterwards.
    pub fn measure(&self, scratch: &mut [u8]) -> Result<Plan<'f>> {
        let (mut plan, context) = (Plan::idle(self), &mut self.context());
        match plan.run(context, scratch) {
            Ok(()) => Ok(plan),
            Err(_) => Err(context.error),
        }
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
    /// It has counted the dictionary's text.
    pub(super) opener: Opener,
}

impl<'f> Plan<'f> {
    #[inline(always)]
    pub(super) fn idle(column: &Column<'f>) -> Self {
        Self { column: *column, opener: Opener::IDLE }
    }

    fn run(&mut self, context: &mut Context, scratch: &mut [u8]) -> Outcome {
        self.opener.start(context, &self.column)?;
        while self.step(context, scratch)? == Progress::Working {}
        Ok(())
    }

    pub(super) fn step(&mut self, context: &mut Context, scratch: &mut [u8]) -> Outcome<Progress> {
        if self.opener.stage == Stage::AwaitingBuffers {
            self.opener.start_dictionary(Mode::Count);
        }
        self.opener.step(context, &self.column, &mut Buffers { scratch, ..Buffers::default() })?;
        Ok(Progress::done_if(self.opener.stage == Stage::Open))
    }

    /// The column that was measured.
    pub fn column(&self) -> &Column<'f> {
        &self.column
    }

    /// Its element and shape.
    pub fn column_type(&self) -> ColumnType {
        self.opener.of
    }

    /// Its sizes. Only `entries` and `text` depend on `strings`.
    #[inline]
    pub fn needs(&self, strings: Strings) -> Needs {
        let Streams { values, presence, element_presence, .. } = &self.opener.streams;
        let [entries, text, scratch] = self.dictionary_needs(strings);
        Needs {
            values: values.stream.left as usize,
            offsets: if self.opener.of.array { self.column.rows() + 1 } else { 0 },
            presence: presence.stream.left.div_ceil(8) as usize,
            element_presence: element_presence.stream.left.div_ceil(8) as usize,
            entries,
            text,
            scratch,
        }
    }

    fn dictionary_needs(&self, strings: Strings) -> [usize; 3] {
        let (lists, mode) = (&self.opener.dictionary.lists, strings.mode(&self.opener.dictionary.lists));
        let streamed = strings == Strings::Streamed && self.opener.streams.values.stream.is_raw_strings();
        let entries = if streamed { 0 } else { lists.entries.count };
        let spans = u64::from(entries) * size_of::<Span>() as u64;
        let text = if mode == Mode::Expand { self.opener.dictionary.walk.end } else { 0 };
        let size = |bytes: u64| usize::try_from(bytes).unwrap_or(usize::MAX);
        [entries as usize, size(spans + u64::from(text)), size(lists.scratch(mode))]
    }

    /// The encodings inside its block.
    pub fn encodings(&self) -> Encodings {
        let Streams { presence, element_presence, lengths, values } = &self.opener.streams;
        let separate = self.column.encoding() == Ok(Encoding::Array) && self.column.fixed_length().is_none();
        let nested = matches!(values.encoding, Encoding::Whole | Encoding::Bitpack);
        Encodings {
            presence: self.opener.of.nullable.then_some(presence.stream.encoding()),
            element_presence: self.opener.of.element_nullable.then_some(element_presence.stream.encoding()),
            lengths: separate.then_some(lengths.stream.encoding()),
            values: values.encoding,
            inner: nested.then_some(values.stream.encoding()),
        }
    }

    /// A cursor at the first row, for decoding in batches.
    pub fn cursor(&self) -> Cursor<'f> {
        Cursor::new(self.column, self.opener.streams, self.opener.of)
    }

    /// Makes the dictionary in `memory`, and checks all its text. It is empty unless the column holds strings.
    pub fn dictionary<'a>(
        &self,
        strings: Strings,
        memory: &'a mut [u8],
        scratch: &mut [u8],
    ) -> Result<Dictionary<'a>>
    where
        'f: 'a,
    {
        let (context, needs) = (&mut self.column.context(), self.needs(strings));
        let Ok(mut buffers) = divide(context, &needs, memory, scratch) else { return Err(context.error) };
        let expand = &mut self.expand(strings, &needs);
        loop {
            if let Some(dictionary) = expand.dictionary(&self.column.block, &mut buffers) {
                return Ok(dictionary);
            }
            if expand.step(&self.column.block, context, &mut buffers).is_err() {
                return Err(context.error);
            }
        }
    }

    /// A second walk over the dictionary, which writes what the first one counted.
    #[inline(always)]
    pub(super) fn expand(&self, strings: Strings, needs: &Needs) -> Expand {
        let mut expand = self.opener.dictionary;
        // A streamed column has no entries.
        expand.lists.entries.count = needs.entries as u32;
        expand.start(strings.mode(&expand.lists));
        expand
    }

    /// Decodes all values, or for strings their codes. An absent row or element has a value too.
    pub fn decode<'o, T: Value>(&self, out: &'o mut [T]) -> Result<&'o mut [T]> {
        let out = self.fit(out, self.opener.streams.values.stream.left as usize)?;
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
        let out = self.fit(out, self.opener.streams.values.stream.left as usize)?;
        self.cursor().read_strs(dictionary, out)?;
        Ok(out)
    }

    /// Decodes where the arrays lie: row `r` has the values from `offsets[r]` up to `offsets[r + 1]`.
    pub fn decode_offsets<'o>(&self, out: &'o mut [u32]) -> Result<&'o mut [u32]> {
        let out = self.fit(out, if self.opener.of.array { self.column.rows() + 1 } else { 0 })?;
        if let Some((first, ends)) = out.split_first_mut() {
            *first = 0;
            self.read(self.opener.streams.lengths, ValueType::I32, bytemuck::must_cast_slice_mut(ends))?;
            self.column.options.kernels.prefix_sum(ends, 0);
        }
        Ok(out)
    }

    /// Decodes the bitmap of rows: lowest bit first, 1 for present, and 0 after the last row.
    pub fn decode_presence<'o>(&self, out: &'o mut [u8]) -> Result<&'o mut [u8]> {
        self.decode_bitmap(self.opener.streams.presence, out)
    }

    /// Decodes the bitmap of elements, in the same form.
    pub fn decode_element_presence<'o>(&self, out: &'o mut [u8]) -> Result<&'o mut [u8]> {
        self.decode_bitmap(self.opener.streams.element_presence, out)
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
        let context = &mut self.column.context();
        values.read(&self.column.block, context, to, out).map_err(|_| context.error)
    }

    fn fit<'o, T>(&self, out: &'o mut [T], needed: usize) -> Result<&'o mut [T]> {
        if out.len() < needed {
            return Err(Error::sized(ErrorKind::BufferTooSmall, out.len(), needed).with_tag(self.column.tag));
        }
        Ok(head(out, needed))
    }
}

/// Divides a caller's memory into the buffers of a dictionary, if there is enough.
pub(super) fn divide<'a, 's>(
    context: &mut Context,
    needs: &Needs,
    memory: &'a mut [u8],
    scratch: &'s mut [u8],
) -> Outcome<Buffers<'a, 's>> {
    if scratch.len() < needs.scratch {
        return Err(context.fail_sized(ErrorKind::ScratchTooSmall, scratch.len(), needs.scratch));
    }
    if memory.len() < needs.text {
        return Err(context.fail_sized(ErrorKind::BufferTooSmall, memory.len(), needs.text));
    }
    let memory = head(memory, needs.text);
    let (spans, text) = memory.split_at_mut(memory.len().min(needs.entries * size_of::<Span>()));
    Ok(Buffers { spans: Span::all_in(spans), text, scratch })
}
