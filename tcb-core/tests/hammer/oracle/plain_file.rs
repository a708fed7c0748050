//! The plain decoder's view of a file: its descriptors and blocks, which it can also put together again.

use std::ops::Range;

use tcb_core::Limits;

/// Reads primitives, and remembers where each one was.
#[derive(Default)]
pub struct Input<'b> {
    bytes: &'b [u8],
    pub at: usize,
    /// With whether it is a counter.
    pub fields: Option<Vec<(Range<usize>, bool)>>,
}

impl<'b> Input<'b> {
    pub fn new(bytes: &'b [u8]) -> Self {
        Self { bytes, ..Self::default() }
    }

    pub fn rest(&self) -> &'b [u8] {
        &self.bytes[self.at..]
    }

    fn advance(&mut self, length: usize, counter: bool) -> Option<&'b [u8]> {
        let bytes = self.rest().get(..length)?;
        self.fields.iter_mut().for_each(|fields| fields.push((self.at..self.at + length, counter)));
        self.at += length;
        Some(bytes)
    }

    pub fn take(&mut self, length: usize) -> Option<&'b [u8]> {
        self.advance(length, false)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn byte(&mut self) -> Option<u8> {
        Some(self.take(1)?[0])
    }

    pub fn counter(&mut self, bits: usize) -> Option<i64> {
        let length = self.rest().iter().take(bits.div_ceil(7)).position(|&byte| byte < 0x80)? + 1;
        let bytes = self.advance(length, true)?;
        let folded = bytes.iter().rev().fold(0, |folded, &byte| folded << 7 | u128::from(byte & 0x7F));
        (folded >> bits == 0).then_some((folded >> 1) as i64 ^ -((folded & 1) as i64))
    }

    pub fn count(&mut self) -> Option<usize> {
        self.counter(32)?.try_into().ok()
    }
}

pub fn counter(value: i64) -> Vec<u8> {
    let (mut folded, mut bytes) = ((value << 1 ^ value >> 63) as u64, Vec::new());
    while folded >= 0x80 {
        bytes.push(folded as u8 | 0x80);
        folded >>= 7;
    }
    bytes.push(folded as u8);
    bytes
}

#[derive(Clone, Debug)]
pub struct Descriptor {
    pub tag: u32,
    pub wire: u8,
    pub encoding: u8,
    pub count: usize,
    pub block: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct File {
    pub header: [u8; 42],
    pub rows: usize,
    pub columns: Vec<Descriptor>,
}

impl File {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        Self::mend(bytes).and_then(|(file, whole)| whole.then_some(file))
    }

    /// Cuts or stretches blocks so that they end with the file. Also says whether they did already.
    pub fn mend(bytes: &[u8]) -> Option<(Self, bool)> {
        let input = &mut Input::new(bytes);
        let mut file = Self { header: input.array()?, rows: input.count()?, columns: Vec::new() };
        let mut lengths = Vec::new();
        for _ in 0..input.count()? {
            let (tag, wire, encoding) = (input.count()? as u32, input.byte()?, input.byte()?);
            let count = if file.version() < 107 { input.count()? } else { 0 };
            lengths.push(u64::from(u32::from_le_bytes(input.array()?)));
            file.columns.push(Descriptor { tag, wire, encoding, count, block: Vec::new() });
        }
        let whole = lengths.iter().sum::<u64>() == input.rest().len() as u64;
        lengths.last_mut().into_iter().for_each(|last| *last = u64::MAX);
        for (column, length) in file.columns.iter_mut().zip(lengths) {
            column.block = input.take(length.min(input.rest().len() as u64) as usize)?.to_vec();
        }
        Some((file, whole))
    }

    pub fn version(&self) -> u32 {
        u32::from_le_bytes(self.header[4..8].try_into().unwrap())
    }

    pub fn fixed_length(&self, column: &Descriptor) -> Option<usize> {
        (self.version() < 107 && column.wire & 0x30 == 0x10).then_some(column.count)
    }

    pub fn may_open(&self, limits: &Limits) -> bool {
        let sound = |(index, column): (usize, &Descriptor)| {
            column.tag > 0
                && self.columns[..index].iter().all(|other| other.tag != column.tag)
                && (column.encoding != 0
                    || column.block.len() >= self.rows
                    || self.fixed_length(column) == Some(0))
        };
        [&self.header[..4], &self.header[38..]] == [b"TCB\0"; 2]
            && (105..=107).contains(&self.version())
            && self.header[8..10] == [0, 0]
            && self.rows <= limits.rows as usize
            && self.columns.len() <= limits.columns as usize
            && self.columns.iter().enumerate().all(sound)
    }

    pub fn write(&self) -> Vec<u8> {
        let mut bytes =
            [&self.header[..], &counter(self.rows as i64), &counter(self.columns.len() as i64)].concat();
        for column in &self.columns {
            bytes.extend(counter(column.tag.into()));
            bytes.extend([column.wire, column.encoding]);
            if self.version() < 107 {
                bytes.extend(counter(column.count as i64));
            }
            bytes.extend((column.block.len() as u32).to_le_bytes());
        }
        self.columns.iter().for_each(|column| bytes.extend(&column.block));
        bytes
    }

    /// Each column as a file of its own.
    pub fn split(&self) -> impl Iterator<Item = Self> {
        self.columns.iter().map(|column| Self {
            header: self.header,
            rows: self.rows,
            columns: vec![column.clone()],
        })
    }
}
