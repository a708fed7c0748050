//! One column's block: its bitmaps, then the smallest layout of its values.

use crate::integers::{Nested, pack_bits};
use crate::sink::{Sink, measure};
use crate::stream::Stream;
use crate::{Column, Element, Encoding, Error, Level};

/// One way to write a column, and what it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// What the descriptor says.
    pub encoding: Encoding,
    /// The encoding of the values: the same as `encoding`, except under ARRAY.
    pub values: Encoding,
    /// The smallest encoding inside WHOLE or BITPACK.
    pub inner: Option<Encoding>,
    /// The length of the whole block, bitmaps and array lengths included.
    pub bytes: u64,
    /// How much of `bytes` the bitmaps take. All candidates of a column share them.
    pub bitmap_bytes: u64,
}

impl Column {
    /// Every layout that the writer tries, measured, in order of encoding number. The first of the
    /// smallest is the one that is written.
    pub fn candidates(&self) -> Result<Vec<Candidate>, Error> {
        self.check(self.rows())?;
        Ok(Block::new(self).candidates())
    }
}

pub(crate) struct Block<'a> {
    column: &'a Column,
    bitmaps: Vec<u8>,
    lengths: Option<Nested>,
    values: Stream<'a>,
}

impl<'a> Block<'a> {
    /// `column` has passed its check.
    pub fn new(column: &'a Column) -> Self {
        let bitmap = |level, bits: &Option<Vec<bool>>| {
            Nested::smallest(column, level, &pack_bits(bits.as_ref()?.iter().map(|&bit| bit.into()), 1))
        };
        let mut bitmaps = Vec::new();
        if let Some(rows) = bitmap(Level::Presence, &column.presence) {
            rows.write(&mut bitmaps);
        }
        if let Some(elements) = bitmap(Level::ElementPresence, &column.element_presence) {
            bitmaps.count(column.values.len());
            elements.write(&mut bitmaps);
        }
        let lengths = column.lengths.as_ref().and_then(|all| Nested::smallest(column, Level::Lengths, all));
        Self { column, bitmaps, lengths, values: Stream::new(column) }
    }

    fn candidates(&self) -> Vec<Candidate> {
        let column = self.column;
        let streams = column.tried(Level::Values).filter(|&encoding| self.values.fits(encoding));
        let mut layouts = Vec::new();
        if column.lengths.is_none() {
            layouts.extend(streams.map(|encoding| (encoding, encoding)));
        } else {
            let pin = column.pins.get(Level::Array);
            if pin != Some(Encoding::Array) {
                layouts.push((Encoding::Raw, Encoding::Raw));
            }
            // Tabbit leaves uuid arrays RAW even where run-length lengths would be smaller.
            if pin.map_or(column.values.element() != Element::Uuid, |pin| pin == Encoding::Array) {
                layouts.extend(streams.map(|encoding| (Encoding::Array, encoding)));
            }
        }
        let measured = |(encoding, values)| Candidate {
            encoding,
            values,
            inner: self.values.inner(values),
            bytes: measure(|size| self.write_as(encoding, values, size)),
            bitmap_bytes: self.bitmaps.len() as u64,
        };
        layouts.into_iter().map(measured).collect()
    }

    /// Appends the smallest layout and returns its descriptor's encoding and length.
    pub fn write(&self, out: &mut Vec<u8>) -> Result<(Encoding, u32), Error> {
        let smallest = self.candidates().into_iter().min_by_key(|candidate| candidate.bytes);
        let Candidate { encoding, values, bytes, .. } =
            smallest.ok_or(Error::NotWhole { tag: self.column.tag })?;
        let length =
            bytes.try_into().map_err(|_| Error::TooLarge { what: "bytes in a column", found: bytes })?;
        self.write_as(encoding, values, out);
        Ok((encoding, length))
    }

    fn write_as(&self, encoding: Encoding, values: Encoding, out: &mut impl Sink) {
        out.bytes(&self.bitmaps);
        match &self.lengths {
            None => self.values.write(values, out),
            Some(lengths) if encoding == Encoding::Array => {
                out.byte(values as u8);
                lengths.write(out);
                self.values.write(values, out);
            }
            Some(_) => self.column.ranges().for_each(|row| {
                out.count(row.len());
                self.values.write_raw(row, out);
            }),
        }
    }
}
