//! The four layouts of 32-bit integers: VARINT, DELTA, RLE and DELTA_RLE.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::block::Block;
use super::context::{Context, OrInternal, Outcome};
use crate::kernels::{Kernels, SMALL, WINDOW, head, without_last};
use crate::terms::ErrorKind;
use crate::terms::format::Encoding;

/// From this length on, a run is written on its own rather than among others.
const LONG_RUN: u32 = 32;

#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Counters {
    pub at: u32,
    /// Values not yet delivered, those of the open run among them.
    pub left: u32,
    run: u32,
    repeated: u32,
    sum: u32,
    pub encoding: Encoding,
    runs: bool,
    deltas: bool,
    unused: u8,
}

impl Counters {
    pub const EMPTY: Self = Self {
        at: 0,
        left: 0,
        run: 0,
        repeated: 0,
        sum: 0,
        encoding: Encoding::Raw,
        runs: false,
        deltas: false,
        unused: 0,
    };

    /// Makes all that is left one run of `value`, which takes no bytes.
    pub fn repeat(&mut self, value: u32) {
        (self.run, self.repeated, self.runs) = (self.left, value, true);
    }

    /// Takes what is left to be in this encoding. RAW reads as VARINT, which is what RAW enums and lengths are.
    pub fn open(&mut self, block: &Block, context: &mut Context, encoding: Encoding) -> Outcome {
        self.encoding = encoding;
        self.runs = matches!(encoding, Encoding::Rle | Encoding::DeltaRle);
        self.deltas = matches!(encoding, Encoding::Delta | Encoding::DeltaRle);
        if !self.runs {
            block.backs(context, self.at, self.left, 1)?;
        } else if self.deltas && self.left > 0 {
            // The first value is a run of one difference from zero.
            (self.run, self.repeated) = (1, block.counter(context, &mut self.at)? as u32);
        }
        Ok(())
    }

    /// Fills `out`, which is no longer than what is left.
    pub fn read(&mut self, block: &Block, context: &mut Context, mut out: &mut [u32]) -> Outcome {
        let kernels = context.kernels;
        while !out.is_empty() {
            if self.run == 0 && (SMALL || self.runs) {
                self.open_run(block, context)?;
            }
            let short = self.run < LONG_RUN;
            let mut done = (self.run as usize).min(out.len());
            if self.run > 0 {
                let (before, step) = if self.deltas { (self.sum, self.repeated) } else { (self.repeated, 0) };
                kernels.ramp(head(out, done), before, step);
                self.sum = before.wrapping_add(step.wrapping_mul(done as u32));
                self.run -= done as u32;
            }
            // An id column is its first value and one long run; neither needs the bulk kernel.
            let bulk = !SMALL && short && !(self.runs && self.at_long_run(block));
            if bulk && let Some(room @ [_, ..]) = out.get_mut(done..) {
                let rest = block.rest(self.at);
                let (read, written) =
                    if self.runs { kernels.runs(rest, room) } else { kernels.counters(rest, room) };
                self.at += read as u32;
                if self.deltas {
                    self.sum = kernels.prefix_sum(head(room, written), self.sum);
                }
                if !self.runs && written < room.len() {
                    self.open_run(block, context)?;
                }
                done += written;
            }
            self.left -= done as u32;
            out = out.get_mut(done..).or_internal(context)?;
        }
        Ok(())
    }

    fn at_long_run(&self, block: &Block) -> bool {
        block.rest(self.at).first().is_some_and(|&folded| u32::from(folded) >= 2 * LONG_RUN)
    }

    /// Reads one pair, or one counter as a run of one. Every error of this stream is found here.
    fn open_run(&mut self, block: &Block, context: &mut Context) -> Outcome {
        let mut at = self.at;
        let length = if self.runs { block.counter(context, &mut at)? } else { 1 };
        if length < 1 || length as u32 > self.left {
            return Err(context.fail_expecting(ErrorKind::BadRun, self.at, length, self.left));
        }
        self.repeated = block.counter(context, &mut at)? as u32;
        (self.at, self.run) = (at, length as u32);
        Ok(())
    }

    /// Whether an unread stream is a first value and one run of steps of 1 that does not wrap.
    pub fn counts_up(mut self, block: &Block, context: &mut Context) -> bool {
        let fits = (self.repeated as i32).checked_add_unsigned(self.left).is_some();
        self.left = self.left.saturating_sub(1);
        self.encoding == Encoding::DeltaRle
            && fits
            && self.open_run(block, context).is_ok()
            && (self.run, self.repeated) == (self.left, 1)
    }

    /// Drops what remains of the open run, if its values are all the same. Returns how many that was.
    pub fn skip_repeats(&mut self) -> u32 {
        let skipped = if self.deltas { 0 } else { core::mem::take(&mut self.run) };
        self.left -= skipped;
        skipped
    }

    /// Passes over some values without expanding runs, and returns their sum if they are `lengths`.
    pub fn pass_over(&mut self, block: &Block, context: &mut Context, lengths: bool) -> Outcome<u64> {
        let mut total = 0u64;
        context.spend(32);
        if !SMALL
            && self.run == 0
            && self.left > LONG_RUN
            && !(self.runs && self.at_long_run(block))
            && let Some(total) = self.pass_over_many(block, context.kernels, lengths)
        {
            context.spend(WINDOW);
            return Ok(total);
        }
        // Few at a time, so that one long run does not keep the short ones after it off the kernels.
        for _ in 0..16 {
            if self.left == 0 {
                break;
            }
            let start = self.at;
            if self.run == 0 {
                self.open_run(block, context)?;
            }
            if lengths && (self.repeated as i32) < 0 {
                return Err(context.fail_at(ErrorKind::NegativeCount, start, self.repeated as i32));
            }
            // All runs together are fewer than 2^32 values, so this cannot overflow.
            total += u64::from(self.run) * u64::from(self.repeated);
            self.left -= core::mem::take(&mut self.run);
        }
        Ok(total)
    }

    /// The same on the kernels. It does nothing, and leaves the error to be found, if anything is wrong.
    fn pass_over_many(&mut self, block: &Block, kernels: Kernels, lengths: bool) -> Option<u64> {
        let (mut window, rest) = ([0; WINDOW], block.rest(self.at));
        let (read, count) =
            kernels.counters(rest, head(&mut window, (self.left as usize) << u32::from(self.runs)));
        let (mut unused, mut left, mut total, mut signs) = (window.get(..count)?, self.left, 0u64, 0);
        if self.runs {
            while let [length @ 1..=0x7FFF_FFFF, value, after @ ..] = unused
                && *length <= left
            {
                (left, signs) = (left - length, signs | value);
                (total, unused) = (total + u64::from(*length) * u64::from(*value), after);
            }
        } else {
            (total, signs) = unused
                .iter()
                .fold((0, 0), |(total, signs), &value| (total + u64::from(value), signs | value));
            (left, unused) = (left - count as u32, &[]);
        }
        if left == self.left || lengths && signs > i32::MAX as u32 {
            return None;
        }
        (self.at, self.left) = (self.at + without_last(rest.get(..read)?, unused.len()) as u32, left);
        Some(total)
    }
}
