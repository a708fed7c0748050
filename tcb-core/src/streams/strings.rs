//! Walks a list of strings, to count its bytes, to point into it or to expand it.
//!
//! Every entry is a few pieces: one from the file, a prefix of the entry before and one from the file, or any
//! number of segments. This file goes piece by piece and finds every error; `bulk_strings` takes the easy stretches.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use super::block::{Block, Outcome};
use super::{CHUNK, bulk_strings};
use crate::error::ErrorKind;
use crate::kernels::{Kernels, SMALL};

/// The most text that is copied or checked at once.
pub(super) const STRETCH: u32 = 4 * CHUNK as u32;

/// Where a string lies in some text. It is packed so that any bytes can hold it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Span {
    pub start: u32,
    pub length: u32,
}

impl Span {
    #[inline(always)]
    pub fn of(self, text: &[u8]) -> Option<&[u8]> {
        text.get(self.start as usize..)?.get(..self.length as usize)
    }
}

impl From<Span> for (u32, u32) {
    #[inline(always)]
    fn from(span: Span) -> Self {
        (span.start, span.length)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub enum ListKind {
    Plain,
    /// Plain, with the lengths of a RAW array between the strings.
    Rows,
    Front,
    /// Front-coded pieces of strings, which need not be UTF-8.
    Segments,
    Joined,
}

#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct List {
    pub at: u32,
    pub count: u32,
    /// How much of the text limit this list may use.
    pub allowance: u32,
    pub kind: ListKind,
}

impl List {
    pub const NONE: Self = Self { at: 0, count: 0, allowance: 0, kind: ListKind::Plain };

    /// Reads the number of entries that stands before them.
    pub fn open(&mut self, block: &mut Block, mut at: u32, kind: ListKind, allowance: u32) -> Outcome {
        let count = block.count(&mut at)?;
        *self = Self { at, count, allowance, kind };
        block.backs(at, count, if matches!(kind, ListKind::Front | ListKind::Segments) { 2 } else { 1 })
    }

    /// Whether the file holds each string in one piece.
    pub fn is_plain(&self) -> bool {
        matches!(self.kind, ListKind::Plain | ListKind::Rows)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Finds the spans that `Expand` would write, and touches no text.
    Count,
    /// Checks a plain list and points into the block.
    Borrow,
    /// Writes each string with a NUL after it.
    Expand,
}

/// Where a walk writes. It must be the same at every step, though `text` may end anywhere.
pub struct Sink<'s> {
    pub mode: Mode,
    /// May be empty while counting.
    pub entries: &'s mut [Span],
    pub text: &'s mut [u8],
    /// With one more after them, for a NUL.
    pub segments: &'s [Span],
    pub segment_text: &'s [u8],
    /// The whole limit, for messages.
    pub text_limit: u32,
}

impl Sink<'_> {
    pub fn counting(text_limit: u32) -> Self {
        Self {
            mode: Mode::Count,
            entries: &mut [],
            text: &mut [],
            segments: &[],
            segment_text: &[],
            text_limit,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Walk {
    /// Its `at` moves on.
    pub list: List,
    pub(super) index: u32,
    pub(super) previous: Span,
    /// The size of the text so far, NULs included.
    pub end: u32,
    start: u32,
    checked: u32,
    row_left: u32,
    /// One more than the pieces still to open; 0 between entries.
    turns: u32,
    piece: Span,
    /// Every segment is UTF-8 on its own, as writers make them, so whatever is joined from them is too.
    sound_segments: bool,
}

impl Walk {
    pub const fn new(list: List) -> Self {
        let none = Span { start: 0, length: 0 };
        Self {
            list,
            index: 0,
            previous: none,
            end: 0,
            start: 0,
            checked: 0,
            row_left: 0,
            turns: 0,
            piece: none,
            sound_segments: !SMALL && matches!(list.kind, ListKind::Segments),
        }
    }

    /// Turns from the segments to the entries that are joined from them.
    pub fn turn_to(&mut self, entries: List) {
        *self = Self { sound_segments: self.sound_segments, ..Self::new(entries) };
    }

    /// Checks new text, which is whole characters if it is text at all.
    pub(super) fn accepts(&mut self, kernels: Kernels, text: &[u8]) -> bool {
        let is_utf8 = || text.is_empty() || kernels.is_utf8(text);
        if self.list.kind == ListKind::Segments {
            self.sound_segments = !SMALL && self.sound_segments && is_utf8();
            return true;
        }
        !SMALL && self.sound_segments || is_utf8()
    }

    pub fn is_done(&self) -> bool {
        self.index == self.list.count
    }

    pub fn step(&mut self, block: &mut Block, sink: &mut Sink) -> Outcome {
        if !SMALL && self.turns == 0 && bulk_strings::take_some(self, block, sink) {
            return Ok(());
        }
        block.spend(4);
        if self.piece.length > 0 {
            self.move_piece(block, sink)
        } else if self.turns == 0 {
            self.open_entry(block)
        } else if self.turns == 1 {
            self.close_entry(block, sink)
        } else {
            self.open_piece(block, sink)
        }
    }

    fn open_entry(&mut self, block: &mut Block) -> Outcome {
        let pieces = match self.list.kind {
            ListKind::Plain => 1,
            ListKind::Rows if self.row_left == 0 => {
                self.row_left = block.count(&mut self.list.at)?;
                return Ok(());
            }
            ListKind::Rows => {
                self.row_left -= 1;
                1
            }
            ListKind::Front | ListKind::Segments => 2,
            ListKind::Joined => block.count(&mut self.list.at)?,
        };
        (self.turns, self.start, self.checked) = (pieces + 1, self.end, self.end);
        Ok(())
    }

    fn is_at_prefix(&self) -> bool {
        self.turns == 2 && matches!(self.list.kind, ListKind::Front | ListKind::Segments)
    }

    fn open_piece(&mut self, block: &mut Block, sink: &Sink) -> Outcome {
        self.turns -= 1;
        let at = self.list.at;
        let piece = if self.list.kind == ListKind::Joined {
            let index = block.counter(&mut self.list.at)?;
            let segments = sink.segments.split_last().map_or(&[][..], |(_, segments)| segments);
            let segment = segments.get(index as u32 as usize);
            *segment.ok_or_else(|| block.fail(ErrorKind::BadIndex, at, index, segments.len() as u32))?
        } else {
            let length = block.count(&mut self.list.at)?;
            let mut start = self.list.at;
            if !self.is_at_prefix() {
                block.take(&mut self.list.at, length)?;
            } else if length <= self.previous.length {
                start = self.previous.start;
            } else {
                return Err(block.fail(ErrorKind::BadSharedLength, at, length as i32, self.previous.length));
            }
            Span { start, length }
        };
        let size = u64::from(self.end.saturating_sub(self.index)) + u64::from(piece.length);
        if !self.list.is_plain() && size > self.list.allowance.into() {
            let before = sink.text_limit - self.list.allowance;
            return Err(block.refuse(ErrorKind::TextLimit, size + u64::from(before), sink.text_limit.into()));
        }
        match sink.mode {
            Mode::Count => self.end += piece.length,
            Mode::Borrow => {
                (self.piece, self.start, self.checked, self.end) =
                    (piece, piece.start, piece.start, piece.start)
            }
            Mode::Expand => self.piece = piece,
        }
        Ok(())
    }

    fn move_piece(&mut self, block: &mut Block, sink: &mut Sink) -> Outcome {
        let part = Span { length: STRETCH.min(self.piece.length), ..self.piece };
        if sink.mode == Mode::Expand {
            let (written, room) = self.room(block, sink.text, part.length)?;
            let source = match self.list.kind {
                ListKind::Joined => sink.segment_text,
                _ if self.is_at_prefix() => written,
                _ => block.bytes,
            };
            let source = part.of(source).filter(|source| source.len() == room.len());
            room.copy_from_slice(source.ok_or_else(|| block.misuse())?);
        }
        self.piece = Span { start: part.start + part.length, length: self.piece.length - part.length };
        self.end += part.length;
        block.spend(part.length as usize / 16);
        if self.end - self.checked >= STRETCH { self.check(block, sink, false) } else { Ok(()) }
    }

    /// The text so far, and the next `length` bytes.
    fn room<'t>(
        &self,
        block: &mut Block,
        text: &'t mut [u8],
        length: u32,
    ) -> Outcome<(&'t [u8], &'t mut [u8])> {
        let (held, needed) = (text.len() as u64, u64::from(self.end) + u64::from(length));
        let parts = text.split_at_mut_checked(self.end as usize);
        let parts = parts.and_then(|(written, rest)| Some((&*written, rest.get_mut(..length as usize)?)));
        parts.ok_or_else(|| block.refuse(ErrorKind::BufferTooSmall, held, needed))
    }

    /// Checks the new text. Unless the entry is `whole`, its last character is left for later.
    fn check(&mut self, block: &mut Block, sink: &Sink, whole: bool) -> Outcome {
        if sink.mode == Mode::Count {
            self.checked = self.end;
            return Ok(());
        }
        let text = if sink.mode == Mode::Borrow { block.bytes } else { &*sink.text };
        let mut fresh = text.get(self.checked as usize..self.end as usize).ok_or_else(|| block.misuse())?;
        for _ in 0..if whole { 0 } else { 4 } {
            let Some((last, before)) = fresh.split_last() else { break };
            fresh = before;
            if last & 0xC0 != 0x80 {
                break;
            }
        }
        self.checked += fresh.len() as u32;
        if self.accepts(block.kernels, fresh) {
            Ok(())
        } else {
            Err(block.fault(ErrorKind::Utf8, self.list.at, self.index as i32))
        }
    }

    fn close_entry(&mut self, block: &mut Block, sink: &mut Sink) -> Outcome {
        self.check(block, sink, true)?;
        self.previous = Span { start: self.start, length: self.end - self.start };
        if sink.mode == Mode::Expand {
            self.room(block, sink.text, 1)?.1.fill(0);
        }
        if let Some(entry) = sink.entries.get_mut(self.index as usize) {
            *entry = self.previous;
        }
        self.end += u32::from(sink.mode != Mode::Borrow);
        self.index += 1;
        self.turns = 0;
        Ok(())
    }
}
