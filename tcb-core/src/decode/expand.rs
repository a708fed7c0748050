//! Makes a string column's dictionary: the segments first, if it has any, then the entries.

use super::dictionary::Dictionary;
use crate::kernels::CHUNK;
use crate::terms::ErrorKind;
use crate::wire::{Block, Context, List, ListKind, Mode, OrInternal, Outcome, Sink, Span, Values, Walk};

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
    pub(crate) fn mode(self, lists: &StringLists) -> Mode {
        if self != Self::Copied && lists.entries.is_plain() { Mode::Borrow } else { Mode::Expand }
    }
}

/// Where a dictionary is made. Counting needs only the scratch.
#[derive(Debug, Default)]
pub struct Buffers<'a, 's> {
    pub spans: &'a mut [Span],
    pub text: &'a mut [u8],
    pub scratch: &'s mut [u8],
}

/// The lists of a string column.
#[derive(Clone, Copy, Debug)]
pub struct StringLists {
    pub entries: List,
    pub segments: List,
    /// The size of the segments once expanded.
    pub segment_text: u32,
    pub text_limit: u32,
}

impl StringLists {
    pub const NONE: Self = Self { entries: List::NONE, segments: List::NONE, segment_text: 0, text_limit: 0 };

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
}

/// A walk over the lists, which counts their text, checks it or writes it.
#[derive(Clone, Copy, Debug)]
pub struct Expand {
    pub lists: StringLists,
    pub(super) walk: Walk,
    pub(super) mode: Mode,
}

impl Expand {
    pub const IDLE: Self = Self { lists: StringLists::NONE, walk: Walk::IDLE, mode: Mode::Count };

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn start(&mut self, mode: Mode) {
        let StringLists { segments, entries, .. } = &self.lists;
        self.walk.start(if segments.count > 0 { segments } else { entries });
        self.mode = mode;
    }

    pub fn is_done(&self) -> bool {
        self.walk.is_done() && self.walk.list.kind != ListKind::Segments
    }

    /// The bytes of text written, or counted.
    pub fn text(&self) -> u32 {
        if self.mode == Mode::Borrow { 0 } else { self.walk.end }
    }

    pub fn step(&mut self, block: &Block, context: &mut Context, buffers: &mut Buffers) -> Outcome {
        let (lists, Buffers { spans, text, scratch }) = (&self.lists, buffers);
        let (mode, text_limit, needed) = (self.mode, lists.text_limit, lists.scratch(self.mode));
        if (scratch.len() as u64) < needed {
            return Err(context.fail(ErrorKind::ScratchTooSmall, scratch.len() as u64, needed));
        }
        let parts = scratch.split_at_mut_checked(lists.segment_spans() as usize);
        let (segments, segment_text) = parts.or_internal(context)?;
        let segments: &mut [Span] = Span::all_in(segments);
        let mut sink = if self.walk.list.kind != ListKind::Segments {
            Sink { mode, entries: spans, text, segments, segment_text, text_limit }
        } else if self.walk.is_done() {
            // Any byte will do, as the NUL itself is written afterwards.
            if let [.., nul] = segments {
                *nul = Span { start: 0, length: 1 };
            }
            self.walk.turn_to(&lists.entries);
            return Ok(());
        } else {
            Sink { mode, entries: segments, text: segment_text, ..Sink::counting(text_limit) }
        };
        let start = context.work;
        while !self.walk.is_done() && context.work - start <= CHUNK / 8 {
            self.walk.step(block, context, &mut sink)?;
        }
        Ok(())
    }

    /// Takes the dictionary out of the buffers that every step was given, once the walk is done.
    #[allow(unsafe_code)]
    pub(super) fn dictionary<'a>(
        &self,
        block: &Block<'a>,
        buffers: &mut Buffers<'a, '_>,
    ) -> Option<Dictionary<'a>> {
        if !self.is_done() || self.mode == Mode::Count {
            return None;
        }
        let Buffers { spans, text, .. } = core::mem::take(buffers);
        let text = if self.mode == Mode::Borrow { block.bytes } else { &*text };
        // SAFETY: the finished walk wrote these spans, and checked the text of each.
        Some(unsafe { Dictionary::of_checked(spans, text) })
    }

    /// Opens the stream that lies behind the entries, now that their end is known.
    pub fn open_indexes(&self, block: &Block, context: &mut Context, values: &mut Values) -> Outcome {
        let list = self.walk.list;
        values.entries = list.count;
        match values.encoding.indexes() {
            Some(indexes) => {
                values.stream.open_counters(block, context, list.at, indexes, values.stream.left)?;
                values.stream.end_block(block, context)?;
            }
            None if list.kind == ListKind::Plain => block.ends_at(context, list.at)?,
            None => {}
        }
        Ok(())
    }
}
