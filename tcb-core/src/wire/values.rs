//! A column's values: a stream, what its integers mean, and the widenings.

use bytemuck::{CheckedBitPattern, NoUninit, Pod};

use super::block::Block;
use super::context::{Context, OrInternal, Outcome};
use super::stream::Stream;
use crate::kernels::{CHUNK, SMALL, head, part_mut, store_low, with_window};
use crate::terms::format::{Element, Encoding, EncodingSet};
use crate::terms::{ErrorKind, Impossible, ValueType};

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
    pub fn open(&mut self, block: &Block, context: &mut Context, mut at: u32, count: u32) -> Outcome {
        let mut counters = self.encoding;
        if counters == Encoding::Raw {
            return self.stream.open_raw(block, context, at, self.element, count);
        } else if counters == Encoding::Bitpack {
            let width = block.byte(context, &mut at)?;
            if !(1..=64).contains(&width) {
                return Err(context.fail_expecting(ErrorKind::BadWidth, at - 1, width.into(), 64));
            }
            let base = block.counter64(context, &mut at)?;
            self.stream.open_packed(block, context, at, count, width)?;
            self.stream.set_base(base);
            return Ok(());
        } else if counters == Encoding::Whole {
            counters = block.encoding(context, &mut at, EncodingSet::COUNTERS)?;
        } else if let Some(indexes) = counters.indexes() {
            let size = self.element.raw_size().certain() as u32;
            self.entries = block.count(context, &mut at)?;
            block.backs(context, at, self.entries, size)?;
            (self.entries_at, counters) = (at, indexes);
            at += self.entries * size;
        }
        self.stream.open_counters(block, context, at, counters, count)
    }

    /// Decodes some values into the start of `out`, and returns how many. Strings come as codes.
    ///
    /// An error is always that of the first bad value, whatever the size of `out`, and leaves the stream before it.
    pub fn step(
        &mut self,
        block: &Block,
        context: &mut Context,
        to: ValueType,
        mut out: &mut [u8],
    ) -> Outcome<usize> {
        let (start, scale) = (self.stream, to.size().trailing_zeros());
        loop {
            let outcome = self.convert(block, context, to, scale, out);
            let count = out.len() >> scale;
            if outcome.is_err() {
                self.stream = start;
            }
            if outcome.is_ok() || count <= 1 {
                return outcome;
            }
            out = head(out, (count.min(CHUNK) / 2) << scale);
        }
    }

    /// Calls `step` until `out` is full or the values end.
    pub fn read(
        &mut self,
        block: &Block,
        context: &mut Context,
        to: ValueType,
        out: &mut [u8],
    ) -> Outcome<usize> {
        let (scale, mut done) = (to.size().trailing_zeros(), 0);
        while self.stream.left > 0
            && let Some(room) = out.get_mut(done << scale..)
            && room.len() >> scale > 0
        {
            done += self.step(block, context, to, room)?;
        }
        Ok(done)
    }

    fn convert(
        &mut self,
        block: &Block,
        context: &mut Context,
        to: ValueType,
        scale: u32,
        out: &mut [u8],
    ) -> Outcome<usize> {
        let slots = matches!(self.encoding, Encoding::Raw | Encoding::Bitpack);
        let direct = match self.element {
            Element::I64 | Element::F64 | Element::Uuid => slots,
            Element::Bool => to == ValueType::Bool && self.stream.is_flags(),
            _ => false,
        };
        if direct {
            self.stream.step_bytes(block, context, scale, out)
        } else if scale == 2 {
            let out = context.lanes(out)?;
            self.words(block, context, out)
        } else {
            let wanted = (out.len() >> scale).min(self.stream.left as usize);
            with_window(wanted, |window| self.resize(block, context, to, scale, window, out))
        }
    }

    /// Gives the values of a 32-bit element, and otherwise what stands for them: codes or whole numbers.
    pub fn words(&mut self, block: &Block, context: &mut Context, out: &mut [u32]) -> Outcome<usize> {
        let start = self.stream.at();
        let count = self.stream.step(block, context, out)?;
        let words = head(out, count);
        if self.encoding.indexes().is_some() && count > 0 {
            let largest = context.kernels.max(words);
            if largest >= self.entries {
                return Err(context.fail_expecting(ErrorKind::BadIndex, start, largest as i32, self.entries));
            }
            if self.element == Element::F32 {
                context.kernels.lookup32(self.dictionary(block).or_internal(context)?, words);
            }
        } else if self.encoding == Encoding::Whole && self.element == Element::F32 {
            context.kernels.vectorized(
                #[inline(always)]
                || {
                    words.iter_mut().for_each(|word| *word = (*word as i32 as f32).to_bits());
                },
            );
        }
        Ok(count)
    }

    /// The entries of a dictionary of numbers.
    pub fn dictionary<'f, const SIZE: usize>(&self, block: &Block<'f>) -> Option<&'f [[u8; SIZE]]> {
        block.rest(self.entries_at).as_chunks().0.get(..self.entries as usize)
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn resize(
        &mut self,
        block: &Block,
        context: &mut Context,
        to: ValueType,
        scale: u32,
        window: &mut [u32],
        out: &mut [u8],
    ) -> Outcome<usize> {
        let count = self.words(block, context, window)?;
        let (words, out) = (&*head(window, count), head(out, count << scale));
        if SMALL {
            for (index, &word) in words.iter().enumerate() {
                let lane = part_mut(out, index << scale, 1 << scale).or_internal(context)?;
                store_low(lane, self.meaning_of(block, to, word).or_internal(context)?);
            }
            return Ok(count);
        }
        match (to, self.element) {
            (ValueType::Bool, _) => map(context, words, out, |word| u8::from(word != 0)),
            (ValueType::Code8, _) => map(context, words, out, |word| word as u8),
            (ValueType::Code16, _) => map(context, words, out, |word| word as u16),
            (_, Element::F32) => map(context, words, out, |word| f64::from(f32::from_bits(word))),
            _ if self.encoding.indexes().is_some() => {
                let out = context.lanes(out)?;
                context.kernels.lookup64(self.dictionary(block).or_internal(context)?, words, out);
                Ok(())
            }
            (ValueType::F64, _) => map(context, words, out, |word| f64::from(word as i32)),
            _ => map(context, words, out, |word| i64::from(word as i32)),
        }?;
        Ok(count)
    }

    /// What `resize` makes of one word, in the low bits.
    fn meaning_of(&self, block: &Block, to: ValueType, word: u32) -> Option<u64> {
        Some(match (to, self.element) {
            (ValueType::Bool, _) => (word != 0).into(),
            (_, Element::String) => word.into(),
            (_, Element::F32) => f64::from(f32::from_bits(word)).to_bits(),
            _ if self.encoding.indexes().is_some() => {
                u64::from_le_bytes(*self.dictionary(block)?.get(word as usize)?)
            }
            (ValueType::F64, _) => f64::from(word as i32).to_bits(),
            _ => word as i32 as u64,
        })
    }
}

fn map<T: Pod>(context: &mut Context, words: &[u32], out: &mut [u8], convert: impl Fn(u32) -> T) -> Outcome {
    let out = context.lanes::<T>(out)?;
    context.kernels.vectorized(
        #[inline(always)]
        move || {
            out.iter_mut().zip(words).for_each(|(value, &word)| *value = convert(word));
        },
    );
    Ok(())
}
