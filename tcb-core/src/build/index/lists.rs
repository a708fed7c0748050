//! The passes that list each group's rows, by a counting sort.
//!
//! ```text
//! | starts: one a group, and two more | stamps: one a group, only for an array | rows |
//! ```
//!
//! Counts go two words behind their group's own. Once summed, the word right behind a group's own is where its rows
//! start, and placing them moves it on to where they end, which is the next group's start. Rows that need no
//! placing are counted into that word directly.
//!
//! An array can hold one key twice. A group's stamp is the last row that was counted or placed in it.

use super::pass::{Bench, Verdict, items};
use crate::image::numbers;
use crate::kernels::{CHUNK, head};
use crate::wire::{Context, OrInternal, Outcome};

/// The shape of a key's lists.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lists {
    pub groups: u32,
    pub has_stamps: bool,
    /// Every row has one entry, and the groups follow the rows' order. A place is then its own row.
    pub in_row_order: bool,
}

/// The lists, cut apart.
struct Words<'m> {
    starts: &'m mut [u32],
    stamps: &'m mut [u32],
    rows: &'m mut [u32],
}

impl Words<'_> {
    /// Whether the group has not just had this stamp, which it now gets.
    #[inline(always)]
    fn stamp(&mut self, group: u32, stamp: u32) -> bool {
        self.stamps.get_mut(group as usize).is_none_or(|last| core::mem::replace(last, stamp) != stamp)
    }
}

impl Lists {
    /// The bytes before the rows.
    pub fn size(&self) -> u64 {
        4 * (u64::from(self.groups) * (1 + u64::from(self.has_stamps)) + 2)
    }

    fn words<'m>(&self, context: &mut Context, memory: &'m mut [u8]) -> Outcome<Words<'m>> {
        let groups = self.groups as usize;
        let (starts, rest) = items(context, memory)?.split_at_mut_checked(groups + 2).or_internal(context)?;
        let (stamps, rows) =
            rest.split_at_mut_checked(if self.has_stamps { groups } else { 0 }).or_internal(context)?;
        Ok(Words { starts, stamps, rows })
    }

    #[inline(never)]
    pub fn count(&self, context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
        bench.with_batch(context, |context, batch, tools| {
            let (mut words, index) = (self.words(context, tools.memory)?, tools.index);
            let (behind, unique) = (if self.in_row_order { 1 } else { 2 }, index.key.unique);
            let mut verdict = Some(Verdict::Working);
            tools.entries.locate(
                context,
                batch,
                (&index.fields, index),
                tools.memo,
                #[inline(always)]
                |entry, found| {
                    let Some(found) = found else { return stop(&mut verdict, None) };
                    // Only a sorted finder lets a duplicate get this far. What the memo knows was seen before.
                    let is_own = |witness| index.fields.lead().values_of(entry.row).contains(&witness);
                    let is_new = words.stamp(found.group, entry.row + 1);
                    if unique && is_new && !found.witness.is_some_and(is_own) {
                        return stop(&mut verdict, Some(Verdict::Duplicate(entry.value)));
                    }
                    let Some(count) = words.starts.get_mut(found.group as usize + behind) else {
                        return stop(&mut verdict, None);
                    };
                    *count += u32::from(is_new);
                    true
                },
            )?;
            verdict.or_internal(context)
        })
    }

    #[inline(never)]
    pub fn place(&self, context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
        bench.with_batch(context, |context, batch, tools| {
            let (mut words, index) = (self.words(context, tools.memory)?, tools.index);
            let mut verdict = Some(Verdict::Working);
            tools.entries.locate(
                context,
                batch,
                (&index.fields, index),
                tools.memo,
                #[inline(always)]
                |entry, found| {
                    let mut place = || {
                        let group = found?.group;
                        if words.stamp(group, !entry.row) {
                            let next = words.starts.get_mut(group as usize + 1)?;
                            *words.rows.get_mut(*next as usize)? = entry.row;
                            *next += 1;
                        }
                        Some(())
                    };
                    place().is_some() || stop(&mut verdict, None)
                },
            )?;
            verdict.or_internal(context)
        })
    }
}

/// Lists the one row of each group of a bitmap, in as few bytes as a row's number needs.
pub fn place_single(context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
    bench.with_batch(context, |context, batch, tools| {
        let (index, width) = (tools.index, tools.index.key.row_width);
        let placed = context.kernels.vectorized(
            #[inline(always)]
            || {
                for entry in batch.iter() {
                    numbers::put(
                        tools.memory,
                        index.rank(entry.word)?.group * u32::from(width),
                        width,
                        entry.row,
                    )?;
                }
                Some(Verdict::Working)
            },
        );
        placed.or_internal(context)
    })
}

#[inline(always)]
fn stop(verdict: &mut Option<Verdict>, because: Option<Verdict>) -> bool {
    core::hint::cold_path();
    *verdict = because;
    false
}

/// Turns the counts into starts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum {
    done: u32,
    pub total: u32,
}

impl Sum {
    pub fn step(&mut self, lists: &Lists, context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
        let rest =
            lists.words(context, bench.memory)?.starts.get_mut(self.done as usize..).or_internal(context)?;
        let (is_last, counts) = (rest.len() <= CHUNK, head(rest, CHUNK));
        context.spend(counts.len());
        self.done += counts.len() as u32;
        self.total = context.kernels.prefix_sum(counts, self.total);
        Ok(Verdict::done_if(is_last))
    }
}
