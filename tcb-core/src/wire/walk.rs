//! Walks a list of strings, to count its bytes, to point into it or to expand it.
//!
//! Every entry is a few pieces: one from the file, a prefix of the entry before and one from the file, or any
//! number of segments. This file goes piece by piece and finds every error; `bulk_strings` takes the easy stretches.

use super::block::Block;
use super::bulk_strings::{self, Stretch};
use super::context::{Context, OrInternal, Outcome};
use super::list::{List, ListKind, Mode, STRETCH, Sink, Span};
use crate::kernels::{Kernels, SMALL};
use crate::terms::ErrorKind;

/// Where a walk stands in an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Entry {
    Before,
    /// A front-coded entry begins with bytes of the entry before.
    AtPrefix,
    /// Those bytes are being copied.
    InPrefix,
    /// Its other pieces are being read.
    InPieces,
}

#[derive(Clone, Copy, Debug)]
pub struct Walk {
    /// Its `at` moves on.
    pub list: List,
    index: u32,
    previous: Span,
    /// The size of the text so far, NULs included.
    pub end: u32,
    start: u32,
    checked: u32,
    row_left: u32,
    at: Entry,
    pieces_left: u32,
    /// What is left to move of the open piece.
    piece: Span,
    /// Every segment is UTF-8 on its own, as writers make them, so whatever is joined from them is too.
    sound_segments: bool,
}

impl Walk {
    pub const IDLE: Self = {
        let none = Span { start: 0, length: 0 };
        Self {
            list: List::NONE,
            index: 0,
            previous: none,
            end: 0,
            start: 0,
            checked: 0,
            row_left: 0,
            at: Entry::Before,
            pieces_left: 0,
            piece: none,
            sound_segments: false,
        }
    };

    /// Stands before the list's first entry.
    pub fn start(&mut self, list: &List) {
        *self = Self::IDLE;
        (self.list, self.sound_segments) = (*list, !SMALL && list.kind == ListKind::Segments);
    }

    /// Turns from the segments to the entries that are joined from them.
    pub fn turn_to(&mut self, entries: &List) {
        let were_sound = !SMALL && self.sound_segments;
        self.start(entries);
        self.sound_segments = were_sound;
    }

    /// Checks new text, which is whole characters if it is text at all.
    fn accepts(&mut self, kernels: Kernels, text: &[u8]) -> bool {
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

    pub fn step(&mut self, block: &Block, context: &mut Context, sink: &mut Sink) -> Outcome {
        if !SMALL && self.at == Entry::Before && self.take_stretch(block, context, sink) {
            return Ok(());
        }
        context.spend(4);
        match self.at {
            Entry::Before => self.open_entry(block, context),
            _ if self.piece.length > 0 => self.move_piece(block, context, sink),
            _ if self.pieces_left > 0 => self.open_piece(block, context, sink),
            _ => self.close_entry(block, context, sink),
        }
    }

    /// Takes many whole entries the quick way. Returns whether there were any, all of them sound.
    fn take_stretch(&mut self, block: &Block, context: &mut Context, sink: &mut Sink) -> bool {
        let (list, index) = (self.list, self.index as usize);
        let previous = self.previous.length as usize;
        let start = Stretch { at: list.at as usize, end: self.end as usize, previous, taken: 0 };
        let now = bulk_strings::take(start, &list, index, block.bytes, context.kernels, sink);
        // ASCII stands between the strings, a length or a NUL, so all are UTF-8 if the stretch is.
        let unchecked = match sink.mode {
            Mode::Borrow => block.bytes.get(start.at..now.at),
            Mode::Expand => sink.text.get(start.end..now.end),
            Mode::Count => Some(&[][..]),
        };
        let is_sound = now.taken > 0
            && (list.is_plain() || now.end - (index + now.taken) <= list.allowance as usize)
            && unchecked.is_some_and(|text| self.accepts(context.kernels, text));
        if is_sound {
            context.spend(16 + now.taken * 2 + (now.at - start.at + unchecked.map_or(0, <[u8]>::len)) / 8);
            (self.list.at, self.index, self.end) =
                (now.at as u32, (index + now.taken) as u32, now.end as u32);
            let start = now.end.wrapping_sub(now.previous + 1);
            self.previous = Span { start: start as u32, length: now.previous as u32 };
        }
        is_sound
    }

    fn open_entry(&mut self, block: &Block, context: &mut Context) -> Outcome {
        (self.at, self.pieces_left) = match self.list.kind {
            ListKind::Plain => (Entry::InPieces, 1),
            ListKind::Rows if self.row_left == 0 => {
                self.row_left = block.count(context, &mut self.list.at)?;
                return Ok(());
            }
            ListKind::Rows => {
                self.row_left -= 1;
                (Entry::InPieces, 1)
            }
            ListKind::Front | ListKind::Segments => (Entry::AtPrefix, 1),
            ListKind::Joined => (Entry::InPieces, block.count(context, &mut self.list.at)?),
        };
        (self.start, self.checked) = (self.end, self.end);
        Ok(())
    }

    fn open_piece(&mut self, block: &Block, context: &mut Context, sink: &Sink) -> Outcome {
        if self.at == Entry::AtPrefix {
            self.at = Entry::InPrefix;
        } else {
            (self.at, self.pieces_left) = (Entry::InPieces, self.pieces_left - 1);
        }
        let at = self.list.at;
        let piece = if self.list.kind == ListKind::Joined {
            let index = block.counter(context, &mut self.list.at)?;
            let segments = sink.segments.split_last().map_or(&[][..], |(_, segments)| segments);
            let segment = segments.get(index as u32 as usize);
            *segment.ok_or_else(|| {
                context.fail_expecting(ErrorKind::BadIndex, at, index, segments.len() as u32)
            })?
        } else {
            let length = block.count(context, &mut self.list.at)?;
            let mut start = self.list.at;
            if self.at == Entry::InPieces {
                block.take(context, &mut self.list.at, length)?;
            } else if length <= self.previous.length {
                start = self.previous.start;
            } else {
                return Err(context.fail_expecting(
                    ErrorKind::BadSharedLength,
                    at,
                    length as i32,
                    self.previous.length,
                ));
            }
            Span { start, length }
        };
        let size = u64::from(self.end.saturating_sub(self.index)) + u64::from(piece.length);
        if !self.list.is_plain() && size > self.list.allowance.into() {
            let before = sink.text_limit - self.list.allowance;
            return Err(context.fail(ErrorKind::TextLimit, size + u64::from(before), sink.text_limit.into()));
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

    fn move_piece(&mut self, block: &Block, context: &mut Context, sink: &mut Sink) -> Outcome {
        let part = Span { length: STRETCH.min(self.piece.length), ..self.piece };
        if sink.mode == Mode::Expand {
            let (written, room) = self.room(context, sink.text, part.length)?;
            let source = match self.list.kind {
                ListKind::Joined => sink.segment_text,
                _ if self.at == Entry::InPrefix => written,
                _ => block.bytes,
            };
            let source = part.of(source).filter(|source| source.len() == room.len());
            room.copy_from_slice(source.or_internal(context)?);
        }
        self.piece = Span { start: part.start + part.length, length: self.piece.length - part.length };
        self.end += part.length;
        context.spend(part.length as usize / 16);
        if self.end - self.checked >= STRETCH { self.check(block, context, sink, false) } else { Ok(()) }
    }

    /// The text so far, and the next `length` bytes.
    fn room<'t>(
        &self,
        context: &mut Context,
        text: &'t mut [u8],
        length: u32,
    ) -> Outcome<(&'t [u8], &'t mut [u8])> {
        let (held, needed) = (text.len(), (self.end as usize).saturating_add(length as usize));
        let parts = text.split_at_mut_checked(self.end as usize);
        let parts = parts.and_then(|(written, rest)| Some((&*written, rest.get_mut(..length as usize)?)));
        parts.ok_or_else(|| context.fail_sized(ErrorKind::BufferTooSmall, held, needed))
    }

    /// Checks the new text. Unless the entry is `whole`, its last character is left for later.
    fn check(&mut self, block: &Block, context: &mut Context, sink: &Sink, whole: bool) -> Outcome {
        if sink.mode == Mode::Count {
            self.checked = self.end;
            return Ok(());
        }
        let text = if sink.mode == Mode::Borrow { block.bytes } else { &*sink.text };
        let mut fresh = text.get(self.checked as usize..self.end as usize).or_internal(context)?;
        for _ in 0..if whole { 0 } else { 4 } {
            let Some((last, before)) = fresh.split_last() else { break };
            fresh = before;
            if last & 0xC0 != 0x80 {
                break;
            }
        }
        self.checked += fresh.len() as u32;
        if self.accepts(context.kernels, fresh) {
            Ok(())
        } else {
            Err(context.fail_at(ErrorKind::Utf8, self.list.at, self.index as i32))
        }
    }

    fn close_entry(&mut self, block: &Block, context: &mut Context, sink: &mut Sink) -> Outcome {
        self.check(block, context, sink, true)?;
        self.previous = Span { start: self.start, length: self.end - self.start };
        if sink.mode == Mode::Expand {
            self.room(context, sink.text, 1)?.1.fill(0);
        }
        match sink.entries.get_mut(self.index as usize) {
            Some(entry) => *entry = self.previous,
            None => debug_assert!(sink.mode == Mode::Count, "an entry has no room for its span"),
        }
        self.end += u32::from(sink.mode != Mode::Borrow);
        self.index += 1;
        self.at = Entry::Before;
        Ok(())
    }
}
