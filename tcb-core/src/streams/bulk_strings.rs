//! The quick way through a list of strings: many whole entries at a time, copied by whole vectors.
//!
//! It reports nothing. At anything unusual it stops, or drops what it did, and the piecewise walk goes on from there.

use super::block::{Block, head};
use super::strings::{ListKind, Mode, STRETCH, Sink, Span, Walk};
use crate::kernels::{Kernels, WINDOW, counter, without_last};

/// The bytes that are stored at once, whatever a string's true length.
const WIDE: usize = 32;
/// The most entries of one stretch.
const ENTRIES: usize = 512;

/// `WIDE` bytes of ones, then of zeroes: any window of it masks a prefix.
static PREFIX_MASKS: [[u8; WIDE]; 2] = [[0xFF; WIDE], [0; WIDE]];

#[derive(Clone, Copy)]
struct Progress {
    at: usize,
    index: usize,
    end: usize,
    previous: Span,
}

impl Progress {
    #[inline(always)]
    fn close(&mut self, entries: &mut [Span], start: usize, length: usize) {
        self.previous = Span { start: start as u32, length: length as u32 };
        if let Some(entry) = entries.get_mut(self.index) {
            *entry = self.previous;
        }
        self.index += 1;
        self.end += length + 1;
    }
}

/// Returns whether it took any entry.
pub fn take_some(walk: &mut Walk, block: &mut Block, sink: &mut Sink) -> bool {
    let (list, bytes, kernels) = (walk.list, block.bytes, block.kernels);
    let start = Progress {
        at: list.at as usize,
        index: walk.index as usize,
        end: walk.end as usize,
        previous: walk.previous,
    };
    let last = (list.count as usize).min(start.index + ENTRIES);
    let now = kernels.vectorized(
        #[inline(always)]
        || {
            let mut now = start;
            match (list.kind, sink.mode) {
                (ListKind::Rows, _) => None,
                (ListKind::Plain, Mode::Count) => count::<false>(&mut now, bytes, last, sink.entries),
                (ListKind::Plain, Mode::Borrow) => borrow(&mut now, bytes, last, sink.entries),
                (ListKind::Plain, Mode::Expand) => copy(&mut now, bytes, last, sink.entries, sink.text),
                (ListKind::Joined, Mode::Expand) => join::<true>(&mut now, kernels, bytes, last, sink),
                (ListKind::Joined, _) => join::<false>(&mut now, kernels, bytes, last, sink),
                (_, Mode::Expand) => unfold(&mut now, bytes, last, sink.entries, sink.text),
                _ => count::<true>(&mut now, bytes, last, sink.entries),
            };
            now
        },
    );
    // ASCII stands between the strings, a length or a NUL, so all are UTF-8 if the stretch is.
    let unchecked = match sink.mode {
        Mode::Borrow => bytes.get(start.at..now.at),
        Mode::Expand if list.kind != ListKind::Segments => sink.text.get(start.end..now.end),
        _ => Some(&[][..]),
    };
    let taken = now.index > start.index
        && (list.is_plain() || now.end - now.index <= list.allowance as usize)
        && unchecked.is_some_and(|text| text.is_empty() || kernels.is_utf8(text));
    if taken {
        block.spend(
            16 + (now.index - start.index) * 2 + (now.at - start.at + unchecked.map_or(0, <[u8]>::len)) / 8,
        );
        (walk.list.at, walk.index, walk.end, walk.previous) =
            (now.at as u32, now.index as u32, now.end as u32, now.previous);
    }
    taken
}

/// An entry's shared length, where its own bytes start, and their length.
#[inline(always)]
fn entry<const FRONT: bool>(now: &Progress, bytes: &[u8]) -> Option<(usize, usize, usize)> {
    let rest = bytes.get(now.at..)?;
    let (shared, from, length) = match *rest {
        [length, ..] if !FRONT && length & 0x81 == 0 => (0, now.at + 1, usize::from(length >> 1)),
        [shared, length, ..] if FRONT && (shared | length) & 0x81 == 0 => {
            (usize::from(shared >> 1), now.at + 2, usize::from(length >> 1))
        }
        _ => {
            let (shared, first) = if FRONT { counter(rest)? } else { (0, 0) };
            let (length, second) = counter(rest.get(first..)?)?;
            if (shared | length) as u32 >= STRETCH {
                return None;
            }
            (shared as usize, now.at + first + second, length as usize)
        }
    };
    (shared <= now.previous.length as usize && from + length <= bytes.len()).then_some((shared, from, length))
}

#[inline(always)]
fn count<const FRONT: bool>(
    now: &mut Progress,
    bytes: &[u8],
    last: usize,
    entries: &mut [Span],
) -> Option<()> {
    while now.index < last {
        let (shared, from, length) = entry::<FRONT>(now, bytes)?;
        now.at = from + length;
        now.close(entries, now.end, shared + length);
    }
    None
}

#[inline(always)]
fn borrow(now: &mut Progress, bytes: &[u8], last: usize, entries: &mut [Span]) -> Option<()> {
    let stop = now.at + STRETCH as usize;
    while now.index < last && now.at < stop {
        // A longer length is not ASCII, so the check of the stretch would trip on it.
        let (_, from, length) = entry::<false>(now, bytes).filter(|&(_, from, _)| from == now.at + 1)?;
        now.at = from + length;
        now.close(entries, from, length);
    }
    None
}

/// Copies `length` bytes, and maybe some after them.
#[inline(always)]
fn put(text: &mut [u8], at: usize, source: &[u8], from: usize, length: usize) -> Option<()> {
    if length <= WIDE
        && let Some(wide) = source.get(from..from.wrapping_add(WIDE))
        && let Some(room) = text.get_mut(at..at.wrapping_add(WIDE))
    {
        *room.first_chunk_mut::<WIDE>()? = *wide.first_chunk()?;
    } else {
        let (room, source) = (text.get_mut(at..)?.get_mut(..length)?, source.get(from..)?.get(..length)?);
        room.copy_from_slice(source);
    }
    Some(())
}

#[inline(always)]
fn copy(now: &mut Progress, bytes: &[u8], last: usize, entries: &mut [Span], text: &mut [u8]) -> Option<()> {
    let stop = now.end + STRETCH as usize;
    while now.index < last && now.end < stop {
        let (_, from, length) = entry::<false>(now, bytes)?;
        put(text, now.end, bytes, from, length)?;
        *text.get_mut(now.end + length)? = 0;
        now.at = from + length;
        now.close(entries, now.end, length);
    }
    None
}

/// The start of the entry before stays in a register: loading it back from two overlapping stores would stall.
#[inline(always)]
fn unfold(
    now: &mut Progress,
    bytes: &[u8],
    last: usize,
    entries: &mut [Span],
    text: &mut [u8],
) -> Option<()> {
    let stop = now.end + STRETCH as usize;
    let mut front: [u8; WIDE] = *text.get(now.previous.start as usize..)?.first_chunk()?;
    while now.index < last && now.end < stop {
        let (shared, from, length) = entry::<true>(now, bytes)?;
        let (aligned, whole) = (from.checked_sub(shared)?, shared + length);
        let (written, room) = text.split_at_mut_checked(now.end)?;
        if shared < WIDE {
            let own: &[u8; WIDE] = bytes.get(aligned..)?.first_chunk()?;
            let mask: &[u8; WIDE] = PREFIX_MASKS.as_flattened().get(WIDE - shared..)?.first_chunk()?;
            for at in 0..WIDE {
                front[at] = front[at] & mask[at] | own[at] & !mask[at];
            }
            if whole > WIDE {
                put(room, WIDE, bytes, aligned + WIDE, whole - WIDE)?;
            }
        } else {
            put(room, WIDE, written, now.previous.start as usize + WIDE, shared - WIDE)?;
            put(room, shared, bytes, from, length)?;
        }
        *room.first_chunk_mut()? = front;
        *room.get_mut(whole)? = 0;
        now.at = from + length;
        now.close(entries, now.end, whole);
    }
    None
}

#[inline(always)]
fn join<const WRITE: bool>(
    now: &mut Progress,
    kernels: Kernels,
    bytes: &[u8],
    last: usize,
    sink: &mut Sink,
) -> Option<()> {
    let mut window = [0; 2 * WINDOW];
    let rest = bytes.get(now.at..)?;
    let (read, count) = kernels.counters(rest, head(&mut window, (last - now.index) * 16));
    let (mut unused, stop) = (window.get(..count)?, now.end + STRETCH as usize);
    let (segments, segment_text, text) = (sink.segments, sink.segment_text, &mut *sink.text);
    'entries: while now.index < last
        && let Some((&pieces, after)) = unused.split_first()
        && let Some((pieces, after)) = after.split_at_checked(pieces as usize)
    {
        let mut end = now.end;
        for &piece in pieces {
            let Some(&Span { start, length }) = segments.get(piece as usize) else { break 'entries };
            let (start, length) = (start as usize, length as usize);
            if end + length > stop || WRITE && put(text, end, segment_text, start, length).is_none() {
                break 'entries;
            }
            end += length;
        }
        if WRITE {
            let Some(nul) = text.get_mut(end) else { break };
            *nul = 0;
        }
        now.close(sink.entries, now.end, end - now.end);
        unused = after;
    }
    now.at += without_last(rest.get(..read).unwrap_or_default(), unused.len());
    None
}
