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
//! These passes get batches whose words have been turned into groups.
//!
//! An array can hold one key twice. A group's stamp is the last row that was counted or placed in it.

use super::pass::{Bench, Verdict, items};
use crate::build::entries::Batch;
use crate::image::{Finder, numbers};
use crate::kernels::{CHUNK, SMALL, head};
use crate::view::Index;
use crate::wire::{Context, OrInternal, Outcome};

/// How a key's lists of rows are laid out.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowLists {
    pub groups: u32,
    pub has_stamps: bool,
    /// Every row has one entry, and the groups follow the rows' order. A place is then its own row.
    pub in_row_order: bool,
}

/// The lists, cut apart.
struct ListMemory<'m> {
    starts: &'m mut [u32],
    stamps: &'m mut [u32],
    rows: &'m mut [u32],
}

/// Each fails if an entry has no group.
impl ListMemory<'_> {
    /// Whether the group has not just had this stamp, which it now gets.
    #[inline(always)]
    fn stamp(&mut self, group: usize, stamp: u32) -> bool {
        self.stamps.get_mut(group).is_none_or(|last| core::mem::replace(last, stamp) != stamp)
    }

    /// Counts into the word `behind` each group's own.
    #[inline(always)]
    fn count(&mut self, groups: &Batch, behind: usize) -> Option<()> {
        for (&group, &row) in groups.words.iter().zip(groups.rows) {
            let is_new = self.stamp(group as usize, row + 1);
            *self.starts.get_mut(behind..)?.get_mut(group as usize)? += u32::from(is_new);
        }
        Some(())
    }

    #[inline(always)]
    fn place(&mut self, groups: &Batch) -> Option<()> {
        for (&group, &row) in groups.words.iter().zip(groups.rows) {
            if self.stamp(group as usize, !row) {
                let next = self.starts.get_mut(1..)?.get_mut(group as usize)?;
                let place = core::mem::replace(next, *next + 1);
                *self.rows.get_mut(place as usize)? = row;
            }
        }
        Some(())
    }

    /// Runs `work` in a copy of its own for lists without stamps, which is then a tighter loop.
    #[inline(always)]
    fn run(mut self, work: impl Fn(&mut ListMemory) -> Option<()>) -> Option<()> {
        if !SMALL && self.stamps.is_empty() {
            work(&mut ListMemory { stamps: &mut [], ..self })
        } else {
            work(&mut self)
        }
    }
}

impl RowLists {
    /// The bytes before the rows.
    pub fn size(&self) -> u64 {
        4 * (u64::from(self.groups) * (1 + u64::from(self.has_stamps)) + 2)
    }

    fn cut<'m>(&self, context: &mut Context, memory: &'m mut [u8]) -> Outcome<ListMemory<'m>> {
        let groups = self.groups as usize;
        let (starts, rest) = items(context, memory)?.split_at_mut_checked(groups + 2).or_internal(context)?;
        let (stamps, rows) =
            rest.split_at_mut_checked(if self.has_stamps { groups } else { 0 }).or_internal(context)?;
        Ok(ListMemory { starts, stamps, rows })
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    pub fn count(&self, context: &mut Context, bench: &mut Bench, groups: &Batch) -> Outcome<Verdict> {
        if let Some(value) = find_duplicate(bench.index, groups) {
            return Ok(Verdict::Duplicate(value));
        }
        let behind = if self.in_row_order { 1 } else { 2 };
        let counted = self.cut(context, bench.memory)?.run(
            #[inline(always)]
            |memory| memory.count(groups, behind),
        );
        counted.map(|()| Verdict::Working).or_internal(context)
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    pub fn place(&self, context: &mut Context, bench: &mut Bench, groups: &Batch) -> Outcome<Verdict> {
        let placed = self.cut(context, bench.memory)?.run(
            #[inline(always)]
            |memory| memory.place(groups),
        );
        placed.map(|()| Verdict::Working).or_internal(context)
    }
}

/// A value of a unique key whose group's witness is in another row. Only a sorted finder lets one get this far.
fn find_duplicate(index: &Index, groups: &Batch) -> Option<u32> {
    if !index.key.unique || index.key.finder != Finder::Sorted {
        return None;
    }
    let is_own = |row, group| index.fields.lead().values_of(row).contains(&index.witness(group));
    groups.iter().find(|entry| !is_own(entry.row, entry.word as u32)).map(|entry| entry.value)
}

/// Lists the one row of each group of a bitmap, in as few bytes as a row's number needs.
pub fn place_single(context: &mut Context, bench: &mut Bench, groups: &Batch) -> Outcome<Verdict> {
    let width = bench.index.key.row_width;
    for entry in groups.iter() {
        let at = (entry.word as u32).saturating_mul(width.into());
        numbers::put(bench.memory, at, width, entry.row).or_internal(context)?;
    }
    Ok(Verdict::Working)
}

/// Turns the counts into starts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum {
    done: u32,
    pub total: u32,
    /// The most rows of a group.
    pub longest: u32,
}

impl Sum {
    pub fn step(&mut self, lists: &RowLists, context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
        let rest =
            lists.cut(context, bench.memory)?.starts.get_mut(self.done as usize..).or_internal(context)?;
        let (is_last, counts) = (rest.len() <= CHUNK, head(rest, CHUNK));
        context.spend(counts.len());
        self.done += counts.len() as u32;
        self.longest = self.longest.max(context.kernels.max(counts));
        self.total = context.kernels.prefix_sum(counts, self.total);
        Ok(Verdict::done_if(is_last))
    }
}
