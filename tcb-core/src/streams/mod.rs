//! Decoders that can stop after any value and go on.
//!
//! Their state is a few plain numbers with no references, so it can wait in a caller's bytes between steps.
//! A `step` does a bounded piece of work, possibly without producing a value, and adds it to [`Block::work`].

mod block;
mod bulk_rows;
mod bulk_strings;
mod counters;
mod stream;
mod strings;
mod values;

pub(crate) use block::{Block, Failed, Outcome, head, slice_mut};
pub(crate) use stream::Stream;
pub(crate) use strings::{List, ListKind, Mode, Sink, Span, Walk};
pub(crate) use values::Values;

/// The most values that one step decodes: few enough to stay in L1 between its passes.
pub(crate) const CHUNK: usize = if crate::kernels::SMALL { 256 } else { 2048 };
