//! Makes a string column's dictionary: the segments first, if it has any, then the entries.

use bytemuck::try_cast_slice_mut;

use super::plan::{Needs, Plan};
use super::scan::Lists;
use crate::error::{ErrorKind, Result};
use crate::store::Dictionary;
use crate::streams::{Block, CHUNK, List, ListKind, Mode, Outcome, Sink, Span, Values, Walk, head};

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

/// Where a dictionary is made. Counting needs only the scratch.
#[derive(Debug, Default)]
pub struct Buffers<'a, 's> {
    pub spans: &'a mut [u8],
    pub text: &'a mut [u8],
    pub scratch: &'s mut [u8],
}

impl<'a, 's> Buffers<'a, 's> {
    /// Divides a caller's memory, if there is enough.
    fn fit(block: &mut Block, needs: &Needs, memory: &'a mut [u8], scratch: &'s mut [u8]) -> Outcome<Self> {
        let mut refuse =
            |kind, held: usize, needed: usize| Err(block.refuse(kind, held as u64, needed as u64));
        if scratch.len() < needs.scratch {
            return refuse(ErrorKind::ScratchTooSmall, scratch.len(), needs.scratch);
        }
        if memory.len() < needs.text {
            return refuse(ErrorKind::BufferTooSmall, memory.len(), needs.text);
        }
        let memory = head(memory, needs.text);
        let (spans, text) = memory.split_at_mut(memory.len().min(needs.entries * size_of::<Span>()));
        Ok(Self { spans, text, scratch })
    }

    fn into_dictionary(self, block: &Block<'a>, mode: Mode) -> Dictionary<'a> {
        Dictionary::of_checked(self.spans, if mode == Mode::Borrow { block.bytes } else { self.text })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Expand {
    pub lists: Lists,
    pub(super) walk: Walk,
    mode: Mode,
}

impl Expand {
    pub const IDLE: Self = Self { lists: Lists::NONE, walk: Walk::new(List::NONE), mode: Mode::Count };

    pub fn start(&mut self, mode: Mode) {
        self.lists.start(&mut self.walk);
        self.mode = mode;
    }

    pub fn is_done(&self) -> bool {
        self.walk.is_done() && self.walk.list.kind != ListKind::Segments
    }

    /// The bytes of text written, or counted.
    pub fn text(&self) -> u32 {
        if self.mode == Mode::Borrow { 0 } else { self.walk.end }
    }

    pub fn step(&mut self, block: &mut Block, buffers: &mut Buffers) -> Outcome {
        let (lists, Buffers { spans, text, scratch }) = (&self.lists, buffers);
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
            if let [.., nul] = segments {
                *nul = Span { start: 0, length: 1 };
            }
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

impl<'f> Plan<'f> {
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
        let (block, needs) = (&mut Block::of(&self.column), self.needs(strings));
        let Ok(mut buffers) = Buffers::fit(block, &needs, memory, scratch) else { return Err(block.error) };
        let expand = &mut self.expand(strings, &needs);
        while !expand.is_done() {
            if expand.step(block, &mut buffers).is_err() {
                return Err(block.error);
            }
        }
        Ok(buffers.into_dictionary(block, expand.mode))
    }

    /// Starts [`dictionary`](Self::dictionary), to go on in steps.
    pub fn expansion<'a, 's>(
        &self,
        strings: Strings,
        memory: &'a mut [u8],
        scratch: &'s mut [u8],
    ) -> Result<Expansion<'a, 's>>
    where
        'f: 'a,
    {
        let (mut block, needs) = (Block::of(&self.column), self.needs(strings));
        let buffers = Buffers::fit(&mut block, &needs, memory, scratch).map_err(|_| block.error)?;
        Ok(Expansion { block, expand: self.expand(strings, &needs), buffers, failed: false })
    }

    #[inline(always)]
    fn expand(&self, strings: Strings, needs: &Needs) -> Expand {
        let mut expand = self.count;
        // A streamed column has no entries.
        expand.lists.entries.count = needs.entries as u32;
        expand.start(strings.mode(&expand.lists));
        expand
    }
}

/// A dictionary in the making, from [`Plan::expansion`].
#[derive(Debug)]
pub struct Expansion<'a, 's> {
    block: Block<'a>,
    expand: Expand,
    buffers: Buffers<'a, 's>,
    failed: bool,
}

impl<'a> Expansion<'a, '_> {
    /// Does about `budget` units of work: one is a value or a few bytes of text. Returns whether all is done.
    pub fn step(&mut self, budget: usize) -> Result<bool> {
        self.block.work = 0;
        while !self.failed && !self.expand.is_done() && self.block.work <= budget {
            self.failed = self.expand.step(&mut self.block, &mut self.buffers).is_err();
        }
        if self.failed { Err(self.block.error) } else { Ok(self.expand.is_done()) }
    }

    /// Does the rest of the work. The scratch is free again afterwards.
    pub fn finish(mut self) -> Result<Dictionary<'a>> {
        self.step(usize::MAX)?;
        Ok(self.buffers.into_dictionary(&self.block, self.expand.mode))
    }
}
