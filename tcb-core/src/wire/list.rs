//! A list of strings in a block, and where a walk over it writes.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use super::block::Block;
use super::context::{Context, Outcome};
use crate::kernels::CHUNK;

/// The most text that is copied or checked at once.
pub const STRETCH: u32 = 4 * CHUNK as u32;

/// Where a string lies in some text. It is packed so that any bytes can hold it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Span {
    pub start: u32,
    pub length: u32,
}

impl Span {
    /// As many spans as these bytes hold.
    #[inline(always)]
    pub fn all_in(bytes: &mut [u8]) -> &mut [Self] {
        bytemuck::must_cast_slice_mut(bytes.as_chunks_mut::<{ size_of::<Self>() }>().0)
    }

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
    pub fn open(
        &mut self,
        block: &Block,
        context: &mut Context,
        mut at: u32,
        kind: ListKind,
        allowance: u32,
    ) -> Outcome {
        let count = block.count(context, &mut at)?;
        *self = Self { at, count, allowance, kind };
        block.backs(
            context,
            at,
            count,
            if matches!(kind, ListKind::Front | ListKind::Segments) { 2 } else { 1 },
        )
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
