//! Makes a string column's dictionary: the segments first, if it has any, then the entries.

use bytemuck::try_cast_slice_mut;

use super::plan::Plan;
use super::scan::Lists;
use crate::error::{Error, ErrorKind, Result};
use crate::store::Dictionary;
use crate::streams::{Block, CHUNK, ListKind, Mode, Outcome, Sink, Span, Values, Walk, head};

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
    #[cfg_attr(target_os = "none", inline(never))]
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
        let parts = scratch.split_at_mut_checked(lists.segment_spans() as usize);
        let (segments, segment_text) = parts.unwrap_or_default();
        let segments: &mut [Span] = try_cast_slice_mut(segments).unwrap_or_default();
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
            // Any byte will do, as the NUL itself is written afterwards.
            segments.last_mut().into_iter().for_each(|nul| *nul = Span { start: 0, length: 1 });
            self.walk.turn_to(lists.entries);
            return Ok(());
        } else {
            Sink { mode, entries: segments, text: segment_text, ..Sink::counting(text_limit) }
        };
        let start = block.work;
        while !self.walk.is_done() && block.work - start <= CHUNK / 8 {
            self.walk.step(block, &mut sink)?;
        }
        Ok(())
    }

    /// Opens the stream that lies behind the entries, now that their end is known.
    pub fn open_indexes(&self, block: &mut Block, values: &mut Values) -> Outcome {
        let list = self.walk.list;
        values.entries = list.count;
        match values.encoding.indexes() {
            Some(indexes) => {
                values.stream.open_counters(block, list.at, indexes, values.stream.left)?;
                values.stream.end_block(block)?;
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
    block: Block<'a>,
    lists: Lists,
    expand: Expand,
    spans: &'a mut [u8],
    text: &'a mut [u8],
    scratch: &'s mut [u8],
    failed: bool,
}

impl<'a, 's> Expansion<'a, 's> {
    #[inline(always)]
    pub(super) fn new(
        plan: &Plan<'a>,
        strings: Strings,
        memory: &'a mut [u8],
        scratch: &'s mut [u8],
    ) -> Result<Self> {
        let needs = plan.needs(strings);
        let (kind, held, needed) = if scratch.len() < needs.scratch {
            (ErrorKind::ScratchTooSmall, scratch.len(), needs.scratch)
        } else {
            (ErrorKind::BufferTooSmall, memory.len(), needs.text)
        };
        if held < needed {
            return Err(Error::sized(kind, held, needed).with_tag(plan.column.tag));
        }
        let mut lists = plan.lists;
        lists.entries.count = needs.entries as u32;
        let (spans, text) =
            head(memory, needed).split_at_mut_checked(lists.spans() as usize).unwrap_or_default();
        let (block, expand) = (Block::of(&plan.column), Expand::new(&lists, strings.mode(&lists)));
        Ok(Self { block, lists, expand, spans, text, scratch, failed: false })
    }

    /// Does about `budget` units of work: one is a value or a few bytes of text. Returns whether all is done.
    pub fn step(&mut self, budget: usize) -> Result<bool> {
        self.block.work = 0;
        while !self.failed && !self.expand.is_done() && self.block.work <= budget {
            self.failed =
                self.expand.step(&mut self.block, &self.lists, self.spans, self.text, self.scratch).is_err();
        }
        if self.failed { Err(self.block.error) } else { Ok(self.expand.is_done()) }
    }

    /// Does the rest of the work. The scratch is free again afterwards.
    #[inline(always)]
    pub fn finish(mut self) -> Result<Dictionary<'a>> {
        self.step(usize::MAX)?;
        let text = if self.expand.mode == Mode::Borrow { self.block.bytes } else { self.text };
        Ok(Dictionary::of_checked(self.spans, text))
    }
}
