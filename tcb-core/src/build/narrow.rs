//! Reads the values of a field that is narrower than its column, and finds those that do not fit.

use bytemuck::must_cast_slice_mut;

use super::window::Words;
use crate::kernels::{SMALL, head};
use crate::terms::{ErrorKind, ValueType};
use crate::wire::{Block, Context, Failed, Outcome, Values};

/// The first value of a step that its field cannot hold.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    pub index: u32,
    value: i64,
}

impl Misfit {
    pub fn fail(self, context: &mut Context, row: u32) -> Failed {
        context.fail(ErrorKind::OutOfRange, row.into(), self.value as u64)
    }
}

/// Decodes up to `wanted` values into `room`, and returns the low 32 bits of each.
#[cfg_attr(not(target_os = "none"), inline(never))]
#[cfg_attr(target_os = "none", inline(always))]
pub fn step<'r>(
    values: &mut Values,
    block: &Block,
    context: &mut Context,
    of: ValueType,
    room: &'r mut Words,
    wanted: usize,
) -> Outcome<(&'r [u32], Option<Misfit>)> {
    // The small build reads every type the one way that serves them all.
    if SMALL || of == ValueType::U32 {
        let room: &mut [u64] = room.lend(wanted);
        let count = values.step(block, context, ValueType::I64, must_cast_slice_mut(room))?;
        let room = head(room, count);
        let misfit = first_misfit(of, room.iter().map(|&value| value as i64));
        return Ok((keep_low_halves(room), misfit));
    }
    let words: &mut [u32] = room.lend(wanted);
    let count = values.step(block, context, ValueType::I32, must_cast_slice_mut(words))?;
    let (words, least) = (&*head(words, count), of.least() as u32);
    let bits = context.kernels.vectorized(
        #[inline(always)]
        || words.iter().fold(0, |bits, word| bits | word.wrapping_sub(least)),
    );
    let all_fit = bits.unbounded_shr(8 * of.size() as u32) == 0;
    Ok((words, if all_fit { None } else { first_misfit(of, words.iter().map(|&word| (word as i32).into())) }))
}

fn first_misfit(of: ValueType, values: impl Iterator<Item = i64>) -> Option<Misfit> {
    (0..).zip(values).map(|(index, value)| Misfit { index, value }).find(|found| !of.holds(found.value))
}

fn keep_low_halves(values: &mut [u64]) -> &[u32] {
    const LOW: usize = cfg!(target_endian = "big") as usize;
    let (count, halves): (_, &mut [u32]) = (values.len(), must_cast_slice_mut(values));
    for index in 0..count {
        if let Some(&low) = halves.get(2 * index + LOW)
            && let Some(place) = halves.get_mut(index)
        {
            *place = low;
        }
    }
    head(halves, count)
}
