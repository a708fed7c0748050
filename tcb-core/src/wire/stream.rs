//! A stream of integers or bit patterns, wherever they come from.

use bytemuck::{CheckedBitPattern, NoUninit, Pod};

use super::block::{Block, overrun};
use super::bulk_rows;
use super::context::{Context, OrInternal, Outcome};
use super::counters::Counters;
use crate::kernels::{CHUNK, Packing, SMALL, WINDOW, head, part_mut};
use crate::terms::format::{Element, Encoding, EncodingSet};
use crate::terms::{ErrorKind, Impossible};

/// Where a stream takes its values from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
enum Source {
    /// Stands in for a column that the file lacks.
    Zeroes,
    /// Stands in for the same with a default. It reads nothing, so `base` and two counts hold the value.
    Repeated,
    Counters,
    /// Slots in the file's own bytes. RAW values of a fixed size are slots too.
    Packed,
    /// Slots in bytes that `counters` decodes.
    PackedCounters,
    /// RAW strings, as their numbers or as views.
    Strings,
    /// RAW strings that have been read as numbers, which loses the place in their bytes.
    StringNumbers,
    /// The lengths of a RAW array, which stand between its values.
    RowLengths,
}

/// Small members come first, here and elsewhere, where Thumb's short instructions reach them.
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Stream {
    source: Source,
    element: Element,
    width: u8,
    /// Bits already used of the next byte, which is `carry` if it came from `counters`.
    bit: u8,
    carry: u8,
    ends_block: bool,
    unused: [u8; 2],
    /// Its `at` is the position for every source.
    counters: Counters,
    base: [u32; 2],
    pub left: u32,
    /// Values before the next length of a RAW array.
    row_left: u32,
}

impl Stream {
    pub const EMPTY: Self = Self {
        counters: Counters::EMPTY,
        base: [0; 2],
        left: 0,
        row_left: 0,
        source: Source::Zeroes,
        element: Element::Varint,
        width: 0,
        bit: 0,
        carry: 0,
        ends_block: false,
        unused: [0; 2],
    };

    /// Streams are opened where they lie, because moving them would take more code than decoding them.
    #[cfg_attr(target_os = "none", inline(never))]
    fn reset(&mut self, source: Source, at: u32, count: u32) {
        *self = Self::EMPTY;
        (self.source, self.left, self.row_left) = (source, count, count);
        (self.counters.at, self.counters.left) = (at, count);
    }

    pub fn open_zeroes(&mut self, count: u32) {
        self.reset(Source::Zeroes, 0, count);
    }

    /// Each lane gets the first bytes of `value`.
    pub fn open_repeated(&mut self, count: u32, value: [u32; 4]) {
        self.reset(if value == [0; 4] { Source::Zeroes } else { Source::Repeated }, 0, count);
        [self.base[0], self.base[1], self.counters.left, self.row_left] = value;
    }

    pub fn open_constant(&mut self, at: u32, count: u32, value: u32) {
        self.reset(Source::Counters, at, count);
        self.counters.repeat(value);
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn open_counters(
        &mut self,
        block: &Block,
        context: &mut Context,
        at: u32,
        encoding: Encoding,
        count: u32,
    ) -> Outcome {
        self.reset(Source::Counters, at, count);
        self.counters.open(block, context, encoding)
    }

    /// A byte stream, read as slots.
    pub fn open_packed(
        &mut self,
        block: &Block,
        context: &mut Context,
        mut at: u32,
        count: u32,
        width: u8,
    ) -> Outcome {
        let encoding = block.encoding(context, &mut at, EncodingSet::BYTES)?;
        self.reset(
            if encoding == Encoding::Raw { Source::Packed } else { Source::PackedCounters },
            at,
            count,
        );
        (self.width, self.counters.left) = (width, (u64::from(count) * u64::from(width)).div_ceil(8) as u32);
        self.counters.open(block, context, encoding)
    }

    /// Sets what is added to each slot.
    pub fn set_base(&mut self, base: u64) {
        self.base = [base as u32, (base >> 32) as u32];
    }

    pub fn open_raw(
        &mut self,
        block: &Block,
        context: &mut Context,
        at: u32,
        element: Element,
        count: u32,
    ) -> Outcome {
        let size = element.raw_size().unwrap_or(0) as u8;
        let source = match element {
            Element::Varint => Source::Counters,
            Element::String => Source::Strings,
            _ => Source::Packed,
        };
        self.reset(source, at, count);
        self.width = size * 8;
        block.backs(context, at, count, size.max(1).into())
    }

    pub fn open_row_lengths(&mut self, at: u32, element: Element, rows: u32) {
        self.reset(Source::RowLengths, at, rows);
        (self.element, self.row_left) = (element, 0);
    }

    /// Makes RAW values step over the lengths of their array's rows.
    pub fn lie_between_lengths(&mut self) {
        self.row_left = 0;
    }

    /// Requires that the block ends where this stream does.
    pub fn end_block(&mut self, block: &Block, context: &mut Context) -> Outcome {
        self.ends_block = true;
        self.advance(block, context, 0)
    }

    /// A bitmap's stream as its bytes rather than its bits.
    pub fn as_bytes(self) -> Self {
        let left = self.left.div_ceil(8);
        Self { width: 8, left, row_left: left, ..self }
    }

    pub fn at(&self) -> u32 {
        self.counters.at
    }

    /// The encoding of the counters, or of the byte stream under the slots.
    pub fn encoding(&self) -> Encoding {
        self.counters.encoding
    }

    /// Whether each value is a bit or a byte, so that it can be read into bytes of 0 or 1.
    pub fn is_flags(&self) -> bool {
        (self.width == 1 || !SMALL && self.width == 8) && self.base[0] == 0
    }

    pub fn counts_up(&self, block: &Block, context: &mut Context) -> bool {
        self.source == Source::Counters && self.counters.counts_up(block, context)
    }

    pub fn is_row_lengths(&self) -> bool {
        self.source == Source::RowLengths
    }

    pub fn is_raw_strings(&self) -> bool {
        matches!(self.source, Source::Strings | Source::StringNumbers)
    }

    /// Decodes some values into the start of `out`, and returns how many.
    #[inline(always)]
    pub fn step<T: Pod>(&mut self, block: &Block, context: &mut Context, out: &mut [T]) -> Outcome<usize> {
        self.step_bytes(block, context, size_of::<T>().trailing_zeros(), bytemuck::must_cast_slice_mut(out))
    }

    /// `out` is lanes of `1 << scale` bytes. Any source fills lanes of four; slots fill others too.
    pub fn step_bytes(
        &mut self,
        block: &Block,
        context: &mut Context,
        scale: u32,
        out: &mut [u8],
    ) -> Outcome<usize> {
        let wanted = (out.len() >> scale).min(self.left as usize).min(CHUNK);
        let (out, mut done) = (head(out, wanted << scale), 0);
        context.spend(wanted + 16);
        match self.source {
            Source::Zeroes => {
                out.fill(0);
                done = wanted;
            }
            Source::Repeated => {
                let value: [u8; 16] =
                    bytemuck::must_cast([self.base[0], self.base[1], self.counters.left, self.row_left]);
                for (at, byte) in out.iter_mut().enumerate() {
                    *byte = value[at & ((1 << scale) - 1) & 15];
                }
                done = wanted;
            }
            Source::RowLengths => {
                let out = context.lanes(out)?;
                return self.step_row_lengths(block, context, out);
            }
            Source::Strings | Source::StringNumbers => {
                // `counters` is never read, so it still holds the number of all the strings.
                let before = self.counters.left.wrapping_sub(self.left).wrapping_sub(1);
                context.kernels.ramp(context.lanes(out)?, before, 1);
                self.left -= wanted as u32;
                self.source = Source::StringNumbers;
                return Ok(wanted);
            }
            Source::PackedCounters => done = self.read_counted_slots(block, context, scale, out, wanted)?,
            Source::Counters | Source::Packed => {
                if !SMALL && self.row_left == 0 && wanted > 0 && self.is_verbatim(scale) {
                    let (read, written) = bulk_rows::values(block.rest(self.at()), scale, CHUNK, out);
                    self.counters.at += read as u32;
                    context.spend(read / 4);
                    done = written >> scale;
                }
                for _ in 0..WINDOW {
                    if done == wanted {
                        break;
                    }
                    let count = self.open_row(block, context)?.min(wanted - done);
                    let part = part_mut(out, done << scale, count << scale).or_internal(context)?;
                    if self.source == Source::Counters {
                        let part = context.lanes(part)?;
                        self.counters.read(block, context, part)?;
                    } else {
                        let bits = self.unpack(context, block.rest(self.at()), scale, part)?;
                        self.counters.at += bits / 8;
                    }
                    self.row_left -= count as u32;
                    done += count;
                    // The quick way resumes at the next step.
                    if !SMALL && self.row_left == 0 && self.is_verbatim(scale) {
                        break;
                    }
                }
            }
        }
        self.advance(block, context, done)?;
        Ok(done)
    }

    /// How many values follow before the next row length.
    fn open_row(&mut self, block: &Block, context: &mut Context) -> Outcome<usize> {
        if self.row_left == 0 {
            context.spend(8);
            self.row_left = block.count(context, &mut self.counters.at)?;
        }
        Ok(self.row_left as usize)
    }

    fn advance(&mut self, block: &Block, context: &mut Context, count: usize) -> Outcome {
        self.left -= count as u32;
        if self.left > 0 || !self.ends_block {
            return Ok(());
        }
        block.ends_at(context, self.at() + u32::from(self.source == Source::Packed && self.bit > 0))
    }

    /// Whether the slots are already lanes of `1 << scale` bytes. Those of a uuid are, in any byte order.
    fn is_verbatim(&self, scale: u32) -> bool {
        let whole = u32::from(self.width) == 8 << scale && self.base == [0; 2];
        whole && (scale > 3 || scale > 0 && cfg!(target_endian = "little"))
    }

    /// Fills `out` from `source`, which holds enough. Returns the bits from the start of `source` to the next slot.
    fn unpack(&mut self, context: &mut Context, source: &[u8], scale: u32, out: &mut [u8]) -> Outcome<u32> {
        let base = u64::from(self.base[0]) | u64::from(self.base[1]) << 32;
        let packing = Packing { bit: self.bit.into(), width: self.width.into(), base };
        let bits = packing.bit + (out.len() >> scale) as u32 * packing.width;
        match scale {
            _ if self.is_verbatim(scale) => {
                out.copy_from_slice(source.get(..out.len()).ok_or_else(|| overrun(context, self.at()))?);
            }
            _ if SMALL => packing.unpack_any(source, scale, out),
            0 if self.width == 8 => context.kernels.vectorized(
                #[inline(always)]
                || {
                    out.iter_mut().zip(source).for_each(|(flag, &byte)| *flag = u8::from(byte != 0));
                },
            ),
            0 => context.kernels.unpack_bits(source, packing.bit, out),
            2 => context.kernels.unpack32(source, packing, context.lanes(out)?),
            _ => context.kernels.unpack64(source, packing, context.lanes(out)?),
        }
        self.bit = bits as u8 % 8;
        Ok(bits)
    }

    /// Passes the bytes through a window, so that they never exist in full.
    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn read_counted_slots(
        &mut self,
        block: &Block,
        context: &mut Context,
        scale: u32,
        out: &mut [u8],
        wanted: usize,
    ) -> Outcome<usize> {
        // The slack lets the kernel read whole vectors to the end.
        const SLACK: usize = if SMALL { 1 } else { 72 };
        let (mut words, mut bytes) = ([0; WINDOW], [0; WINDOW + SLACK]);
        let (bit, width) = (usize::from(self.bit), usize::from(self.width));
        let count = wanted.min((WINDOW * 8 - bit).checked_div(width).certain());
        let (needed, carried) = ((bit + count * width).div_ceil(8), usize::from(bit > 0));
        let (start, words) = (self.at(), head(&mut words, needed - carried));
        self.counters.read(block, context, words)?;
        let largest = context.kernels.max(words);
        if largest > 0xFF {
            return Err(context.fail_expecting(ErrorKind::BadByte, start, largest as i32, 0xFF));
        }
        bytes[0] = self.carry;
        let fresh = &mut bytes[carried..];
        context.kernels.vectorized(
            #[inline(always)]
            || {
                fresh.iter_mut().zip(&*words).for_each(|(byte, &word)| *byte = word as u8);
            },
        );
        let bits = self.unpack(context, &bytes, scale, head(out, count << scale))?;
        self.carry = bytes.get(bits as usize / 8).copied().certain();
        context.spend(needed);
        Ok(count)
    }

    /// Reads lengths and skips the values between them, also those of the last row.
    fn step_row_lengths(&mut self, block: &Block, context: &mut Context, out: &mut [u32]) -> Outcome<usize> {
        let (at, mut done) = (&mut self.counters.at, 0);
        if let Some(size) = self.element.raw_size().filter(|_| !SMALL && self.row_left == 0) {
            let (read, rows) = bulk_rows::lengths(block.rest(*at), size.trailing_zeros(), out);
            (*at, self.left, done) = (*at + read as u32, self.left - rows as u32, rows);
            context.spend(2 * rows);
        }
        for _ in 0..WINDOW {
            context.spend(4);
            if self.row_left == 0 {
                let Some(slot) = out.get_mut(done) else { break };
                *slot = block.count(context, at)?;
                self.row_left = *slot;
                self.left -= 1;
                done += 1;
            } else if let Some(size) = self.element.raw_size() {
                block.backs(context, *at, self.row_left, size as u32)?;
                *at += core::mem::take(&mut self.row_left) * size as u32;
            } else if self.element == Element::String {
                let length = block.count(context, at)?;
                block.take(context, at, length)?;
                self.row_left -= 1;
            } else {
                block.counter(context, at)?;
                self.row_left -= 1;
            }
        }
        Ok(done)
    }

    /// The next RAW string's bytes, or none if an empty row came first.
    pub fn step_raw_string<'f>(
        &mut self,
        block: &Block<'f>,
        context: &mut Context,
    ) -> Outcome<Option<&'f [u8]>> {
        if self.source != Source::Strings {
            return Err(context.fail_without_figures(ErrorKind::Misuse));
        }
        if self.open_row(block, context)? == 0 {
            return Ok(None);
        }
        let length = block.count(context, &mut self.counters.at)?;
        let bytes = block.take(context, &mut self.counters.at, length)?;
        self.row_left -= 1;
        self.left -= 1;
        Ok(Some(bytes))
    }

    /// Drops the rest of the run that the last value came from. Returns how many values that was.
    pub fn skip_repeats(&mut self, block: &Block, context: &mut Context) -> Outcome<u32> {
        let skipped = if self.source == Source::Counters { self.counters.skip_repeats() } else { 0 };
        self.row_left -= skipped;
        self.advance(block, context, skipped as usize)?;
        Ok(skipped)
    }

    /// Moves a bitmap or an array's lengths toward their end, at the cost of their bytes.
    /// Returns the sum of the lengths passed, or none once `at` is the end.
    pub fn pass_over(&mut self, block: &Block, context: &mut Context) -> Outcome<Option<u64>> {
        Ok(match self.source {
            Source::RowLengths if self.left > 0 || self.row_left > 0 => {
                let mut lengths = [0; WINDOW];
                self.step_row_lengths(block, context, head(&mut lengths, self.left as usize))?;
                Some(lengths.iter().map(|&length| u64::from(length)).sum())
            }
            Source::Counters | Source::PackedCounters if self.counters.left > 0 => {
                let are_lengths = self.source == Source::Counters;
                let sum = self.counters.pass_over(block, context, are_lengths)?;
                Some(if are_lengths { sum } else { 0 })
            }
            Source::Packed => {
                self.counters.at += core::mem::take(&mut self.counters.left);
                None
            }
            _ => None,
        })
    }
}
