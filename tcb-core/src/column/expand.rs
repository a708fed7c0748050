//! Makes a string column's dictionary: the segments first, if it has any, then the entries.

use bytemuck::try_cast_slice_mut;

use super::plan::Plan;
use super::scan::Lists;
use crate::error::{Error, ErrorKind, Result};
use crate::file::Column;
use crate::store::Dictionary;
use crate::streams::{Block, ListKind, Mode, Outcome, Sink, Span, Stream, Values, Walk};

/// Where a dictionary's text lives. Front-coded and joined strings are always expanded, with a NUL after each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Strings {
    /// Every string is copied, with a NUL after it, and the file is not needed afterwards.
    #[default]
    Copied,
    /// RAW and DICT strings stay in the file, with no NUL.
    Borrowed,
    /// As `Borrowed`, but a RAW column gets no dictionary, so it takes no memory and can only be read as views.
    Streamed,
}

impl Strings {
    pub(crate) fn mode(self, lists: &Lists) -> Mode {
        if self != Self::Copied && lists.entries.is_plain() { Mode::Borrow } else { Mode::Expand }
    }
}

#[derive(Clone, Debug)]
pub struct Expand {
    walk: Walk,
    mode: Mode,
}

impl Expand {
    pub fn new(lists: &Lists, mode: Mode) -> Self {
        Self { walk: Walk::new(if lists.segments.count > 0 { lists.segments } else { lists.entries }), mode }
    }

    pub fn is_done(&self) -> bool {
        self.walk.is_done() && self.walk.list.kind != ListKind::Segments
    }

    /// The bytes of text written, or counted.
    pub fn text(&self) -> u32 {
        if self.mode == Mode::Borrow { 0 } else { self.walk.end }
    }

    pub fn step(
        &mut self,
        block: &mut Block,
        lists: &Lists,
        spans: &mut [u8],
        text: &mut [u8],
        scratch: &mut [u8],
    ) -> Outcome {
        let (mode, text_limit, needed) = (self.mode, lists.text_limit, lists.scratch(self.mode));
        if (scratch.len() as u64) < needed {
            return Err(block.refuse(ErrorKind::ScratchTooSmall, scratch.len() as u64, needed));
        }
        let parts = scratch.split_at_mut_checked(lists.segments.count as usize * size_of::<Span>());
        let (segments, segment_text) = parts.unwrap_or_default();
        let segments = try_cast_slice_mut(segments).unwrap_or_default();
        let mut sink = if self.walk.list.kind != ListKind::Segments {
            Sink {
                mode,
                entries: try_cast_slice_mut(spans).unwrap_or_default(),
                text,
                segments,
                segment_text,
                text_limit,
            }
        } else if self.walk.is_done() {
            self.walk = Walk::new(lists.entries);
            return Ok(());
        } else {
            Sink { mode, entries: segments, text: segment_text, ..Sink::counting(text_limit) }
        };
        self.walk.step(block, &mut sink)
    }

    /// Opens the stream that lies behind the entries, now that their end is known.
    pub fn open_indexes(&self, block: &mut Block, values: &mut Values) -> Outcome {
        let list = self.walk.list;
        values.entries = list.count;
        match values.encoding.indexes() {
            Some(indexes) => {
                values.stream =
                    Stream::counters(block, list.at, indexes, values.stream.left)?.last_in(block)?
            }
            None if list.kind == ListKind::Plain => block.ends_at(list.at)?,
            None => {}
        }
        Ok(())
    }
}

/// A dictionary in the making, from [`Plan::expansion`].
#[derive(Debug)]
pub struct Expansion<'a, 's> {
    column: Column<'a>,
    lists: Lists,
    expand: Expand,
    spans: &'a mut [u8],
    text: &'a mut [u8],
    scratch: &'s mut [u8],
    failure: Option<Error>,
}

impl<'a, 's> Expansion<'a, 's> {
    pub(super) fn new(
        plan: &Plan<'a>,
        strings: Strings,
        memory: &'a mut [u8],
        scratch: &'s mut [u8],
    ) -> Result<Self> {
        let (column, needs) = (plan.column, plan.needs(strings));
        let too_small = |kind, held: usize, needed| Error::sized(kind, held, needed).with_tag(column.tag);
        if scratch.len() < needs.scratch {
            return Err(too_small(ErrorKind::ScratchTooSmall, scratch.len(), needs.scratch));
        }
        let error = too_small(ErrorKind::BufferTooSmall, memory.len(), needs.text);
        let lists = plan.lists_for(strings);
        let parts = memory
            .get_mut(..needs.text)
            .and_then(|memory| memory.split_at_mut_checked(lists.spans() as usize));
        let (spans, text) = parts.ok_or(error)?;
        Ok(Self {
            column,
            lists,
            expand: Expand::new(&lists, strings.mode(&lists)),
            spans,
            text,
            scratch,
            failure: None,
        })
    }

    /// Does about `budget` units of work: one is a value or a few bytes of text. Returns whether all is done.
    pub fn step(&mut self, budget: usize) -> Result<bool> {
        let mut block = Block::of(&self.column);
        while self.failure.is_none() && !self.expand.is_done() && block.work <= budget {
            if self.expand.step(&mut block, &self.lists, self.spans, self.text, self.scratch).is_err() {
                self.failure = Some(block.error);
            }
        }
        self.failure.map_or(Ok(self.expand.is_done()), Err)
    }

    /// Does the rest of the work. The scratch is free again afterwards.
    pub fn finish(mut self) -> Result<Dictionary<'a>> {
        self.step(usize::MAX)?;
        let text = if self.expand.mode == Mode::Borrow { self.column.block } else { self.text };
        Ok(Dictionary::of_checked(self.spans, text))
    }
}
