//! Where a contender puts the values that it reads: one sink a column, filled in row order.

use std::ops::Range;

use tcb_core::Uuid;
use tcb_write::{Cell, Column, Value};

pub trait Sink: Copy + Default {
    fn word(&mut self, word: u64);
    fn text(&mut self, text: &[u8]);
}

/// Depends on every bit and on their order: it shows that contenders agree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct Digest(u64);

impl Sink for Digest {
    fn word(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }

    fn text(&mut self, text: &[u8]) {
        self.word(text.len() as u64);
        text.iter().for_each(|&byte| self.word(byte.into()));
    }
}

/// As cheap as a use of a value can be, so that the time is that of reaching it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sum(u64);

impl Sink for Sum {
    fn word(&mut self, word: u64) {
        self.0 = self.0.wrapping_add(word);
    }

    fn text(&mut self, text: &[u8]) {
        self.word(text.len() as u64 + text.first().map_or(0, |&byte| u64::from(byte)));
    }
}

/// What a cell holds: a value, an [`Array`], or an `Option` of either.
pub trait Content {
    fn feed(self, sink: &mut impl Sink);
}

macro_rules! contents {
    ($($type:ty: $value:ident, $sink:ident => $feed:expr;)*) => {$(
        impl Content for $type {
            #[inline(always)]
            fn feed(self, $sink: &mut impl Sink) {
                let $value = self;
                $feed
            }
        }
    )*};
}

contents! {
    bool: value, sink => sink.word(value.into());
    i32: value, sink => sink.word(value.cast_unsigned().into());
    i64: value, sink => sink.word(value.cast_unsigned());
    f32: value, sink => sink.word(value.to_bits().into());
    f64: value, sink => sink.word(value.to_bits());
    &str: value, sink => sink.text(value.as_bytes());
    Uuid: value, sink => bytemuck::cast::<_, [u64; 2]>(value).into_iter().for_each(|half| sink.word(half));
    Value<'_>: value, sink => match value {
        Value::Bool(value) => value.feed(sink),
        Value::I32(value) => value.feed(sink),
        Value::I64(value) => value.feed(sink),
        Value::F32(value) => value.feed(sink),
        Value::F64(value) => value.feed(sink),
        Value::String(value) => value.feed(sink),
        Value::Uuid(value) => Uuid(value).feed(sink),
    };
}

impl<T: Content> Content for Option<T> {
    #[inline(always)]
    fn feed(self, sink: &mut impl Sink) {
        const ABSENT: u64 = 0xab5e_47ab_5e47_ab5e;
        match self {
            Some(content) => content.feed(sink),
            None => sink.word(ABSENT),
        }
    }
}

pub struct Array<I>(pub I);

impl<I: ExactSizeIterator<Item: Content>> Content for Array<I> {
    #[inline(always)]
    fn feed(self, sink: &mut impl Sink) {
        sink.word(self.0.len() as u64);
        self.0.for_each(|element| element.feed(sink));
    }
}

/// Feeds the cells of one column, with the sink held in a register meanwhile.
#[inline(always)]
pub fn feed_all(sink: &mut impl Sink, cells: impl Iterator<Item: Content>) {
    let mut local = *sink;
    cells.for_each(|cell| cell.feed(&mut local));
    *sink = local;
}

/// Visits a table of rows a few at a time, column by column. A column's type is then looked at once for
/// many cells while the rows stay in the cache, which comes close to code written for the table.
pub fn by_blocks<S>(rows: usize, sinks: &mut [S], mut read: impl FnMut(usize, Range<usize>, &mut S)) {
    const BLOCK: usize = 128;
    for first in (0..rows).step_by(BLOCK) {
        for (column, sink) in sinks.iter_mut().enumerate() {
            read(column, first..rows.min(first + BLOCK), sink);
        }
    }
}

/// The digest that every contender must give for `column`.
pub fn expected(column: &Column) -> Digest {
    let mut digest = Digest::default();
    for cell in column.cells() {
        match cell {
            Cell::Absent => None::<bool>.feed(&mut digest),
            Cell::One(value) => value.feed(&mut digest),
            Cell::Many(elements) => Array(elements.iter()).feed(&mut digest),
        }
    }
    digest
}
