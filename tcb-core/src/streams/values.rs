//! A column's values: a stream, what its integers mean, and the widenings.

use bytemuck::{CheckedBitPattern, NoUninit, Pod};

use super::block::{Block, Outcome, head};
use super::stream::Stream;
use crate::error::ErrorKind;
use crate::format::{Element, Encoding, EncodingSet};
use crate::kernels::{SMALL, store_low, with_window};
use crate::value::ValueType;

#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Values {
    pub element: Element,
    pub encoding: Encoding,
    unused: [u8; 2],
    pub stream: Stream,
    /// Where a dictionary of numbers starts.
    pub entries_at: u32,
    /// The size of the dictionary, or the number of RAW strings.
    pub entries: u32,
}

impl Values {
    pub const EMPTY: Self = Self {
        stream: Stream::EMPTY,
        entries_at: 0,
        entries: 0,
        element: Element::Varint,
        encoding: Encoding::Raw,
        unused: [0; 2],
    };

    /// Opens anything but a dictionary of strings, whose end takes a walk to find. The element and encoding are set.
    pub fn open(&mut self, block: &mut Block, mut at: u32, count: u32) -> Outcome {
        let mut counters = self.encoding;
        if counters == Encoding::Raw {
            return self.stream.open_raw(block, at, self.element, count);
        } else if counters == Encoding::Bitpack {
            let width = block.byte(&mut at)?;
            if !(1..=64).contains(&width) {
                return Err(block.fail(ErrorKind::BadWidth, at - 1, width.into(), 64));
            }
            let base = block.counter64(&mut at)?;
            self.stream.open_packed(block, at, count, width)?;
            self.stream.set_base(base);
            return Ok(());
        } else if counters == Encoding::Whole {
            counters = block.encoding(&mut at, EncodingSet::COUNTERS)?;
        } else if let Some(indexes) = counters.indexes() {
            let size = self.element.raw_size().unwrap_or(0) as u32;
            self.entries = block.count(&mut at)?;
            block.backs(at, self.entries, size)?;
            (self.entries_at, counters) = (at, indexes);
            at += self.entries * size;
        }
        self.stream.open_counters(block, at, counters, count)
    }

    /// Decodes some values into the start of `out`, and returns how many. Strings come as codes.
    ///
    /// An error is always that of the first bad value, whatever the size of `out`, and leaves the stream before it.
    pub fn step(&mut self, block: &mut Block, to: ValueType, mut out: &mut [u8]) -> Outcome<usize> {
        let (start, scale) = (self.stream, to.size().trailing_zeros());
        loop {
            let outcome = self.convert(block, to, scale, out);
            let count = out.len() >> scale;
            if outcome.is_err() {
                self.stream = start;
            }
            if outcome.is_ok() || count <= 1 {
                return outcome;
            }
            out = head(out, (count.min(super::CHUNK) / 2) << scale);
        }
    }

    /// Calls `step` until `out` is full or the values end.
    pub fn read(&mut self, block: &mut Block, to: ValueType, out: &mut [u8]) -> Outcome<usize> {
        let (scale, mut done) = (to.size().trailing_zeros(), 0);
        while self.stream.left > 0
            && let Some(room) = out.get_mut(done << scale..)
            && room.len() >> scale > 0
        {
            done += self.step(block, to, room)?;
        }
        Ok(done)
    }

    fn convert(&mut self, block: &mut Block, to: ValueType, scale: u32, out: &mut [u8]) -> Outcome<usize> {
        let slots = matches!(self.encoding, Encoding::Raw | Encoding::Bitpack);
        let direct = match self.element {
            Element::I64 | Element::F64 | Element::Uuid => slots,
            Element::Bool => to == ValueType::Bool && self.stream.is_flags(),
            _ => false,
        };
        if direct {
            self.stream.step_bytes(block, scale, out)
        } else if scale == 2 {
            let out = block.lanes(out)?;
            self.words(block, out)
        } else {
            let wanted = (out.len() >> scale).min(self.stream.left as usize);
            with_window(wanted, |window| self.resize(block, to, scale, window, out))
        }
    }

    /// Gives the values of a 32-bit element, and otherwise what stands for them: codes or whole numbers.
    pub fn words(&mut self, block: &mut Block, out: &mut [u32]) -> Outcome<usize> {
        let start = self.stream.at();
        let count = self.stream.step(block, out)?;
        let words = head(out, count);
        if self.encoding.indexes().is_some() && count > 0 {
            let largest = block.kernels.max(words);
            if largest >= self.entries {
                return Err(block.fail(ErrorKind::BadIndex, start, largest as i32, self.entries));
            }
            if self.element == Element::F32 {
                block.kernels.lookup32(self.dictionary(block), words);
            }
        } else if self.encoding == Encoding::Whole && self.element == Element::F32 {
            block.kernels.vectorized(
                #[inline(always)]
                || {
                    words.iter_mut().for_each(|word| *word = (*word as i32 as f32).to_bits());
                },
            );
        }
        Ok(count)
    }

    /// The entries of a dictionary of numbers.
    pub fn dictionary<'f, const SIZE: usize>(&self, block: &Block<'f>) -> &'f [[u8; SIZE]] {
        block.rest(self.entries_at).as_chunks().0.get(..self.entries as usize).unwrap_or_default()
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn resize(
        &mut self,
        block: &mut Block,
        to: ValueType,
        scale: u32,
        window: &mut [u32],
        out: &mut [u8],
    ) -> Outcome<usize> {
        let count = self.words(block, window)?;
        let (words, out) = (&*head(window, count), head(out, count << scale));
        if SMALL {
            for (lane, &word) in out.chunks_mut(1 << (scale & 3)).zip(words) {
                store_low(lane, self.meaning_of(block, to, word));
            }
            return Ok(count);
        }
        match (to, self.element) {
            (ValueType::Bool, _) => map(block, words, out, |word| u8::from(word != 0)),
            (ValueType::Code8, _) => map(block, words, out, |word| word as u8),
            (ValueType::Code16, _) => map(block, words, out, |word| word as u16),
            (_, Element::F32) => map(block, words, out, |word| f64::from(f32::from_bits(word))),
            _ if self.encoding.indexes().is_some() => {
                let out = block.lanes(out)?;
                block.kernels.lookup64(self.dictionary(block), words, out);
                Ok(())
            }
            (ValueType::F64, _) => map(block, words, out, |word| f64::from(word as i32)),
            _ => map(block, words, out, |word| i64::from(word as i32)),
        }?;
        Ok(count)
    }

    /// What `resize` makes of one word, in the low bits.
    fn meaning_of(&self, block: &Block, to: ValueType, word: u32) -> u64 {
        match (to, self.element) {
            (ValueType::Bool, _) => (word != 0).into(),
            (_, Element::String) => word.into(),
            (_, Element::F32) => f64::from(f32::from_bits(word)).to_bits(),
            _ if self.encoding.indexes().is_some() => {
                self.dictionary(block).get(word as usize).map_or(0, |entry| u64::from_le_bytes(*entry))
            }
            (ValueType::F64, _) => f64::from(word as i32).to_bits(),
            _ => word as i32 as u64,
        }
    }
}

fn map<T: Pod>(block: &mut Block, words: &[u32], out: &mut [u8], convert: impl Fn(u32) -> T) -> Outcome {
    let out = block.lanes::<T>(out)?;
    block.kernels.vectorized(
        #[inline(always)]
        move || {
            out.iter_mut().zip(words).for_each(|(value, &word)| *value = convert(word));
        },
    );
    Ok(())
}
