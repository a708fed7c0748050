//! Looks up a batch of entries in an index, with one tight loop for each kind of finder.

use super::entries::{Batch, Entries, Entry, memo_for, work_of};
use super::window::Memo;
use crate::image::bitmap::Cell;
use crate::image::{Finder, KeyRecord, bitmap};
use crate::kernels::{SMALL, head};
use crate::view::{Index, KeyFields};
use crate::wire::{Context, OrInternal, Outcome};

/// The group of a key that the index lacks. No list is long enough to have this place.
pub const NO_GROUP: u32 = u32::MAX;

/// Turns the words of the batch that was just read from `source` into their groups in `index`.
/// What would make the step too long is cut off, and left for the next batch.
#[inline(never)]
pub fn find_groups(
    context: &mut Context,
    entries: &mut Entries,
    batch: &mut Batch,
    (source, index): (&KeyFields, &Index),
    memo: &mut Option<Memo>,
) -> Outcome {
    if SMALL || !source.is_integer() || !index.fields.is_integer() || index.key.finder == Finder::Sorted {
        let (mut memo, mut count) = (memo_for(source, memo), 0);
        let stop = Entries::stop_for(context);
        while let Some(entry) = batch.get(count)
            && entries.may_visit(context, stop, entry)
        {
            let group = group_of(context, source, index, memo.as_deref_mut(), entry);
            *batch.words.get_mut(count).or_internal(context)? = group.into();
            count += 1;
        }
        batch.words = head(core::mem::take(&mut batch.words), count);
        return Ok(());
    }
    context.spend(batch.words.len());
    let (words, KeyRecord { first, span, finder_at, .. }) = (&mut *batch.words, index.key);
    match index.key.finder {
        Finder::Counting => context.kernels.vectorized(
            #[inline(always)]
            || subtract(words, first, span),
        ),
        Finder::Bitmap => {
            let cells = bitmap::cells(index.bytes(), finder_at, span).or_internal(context)?;
            context.kernels.vectorized(
                #[inline(always)]
                || rank(words, first, cells),
            );
        }
        _ => {
            for word in words {
                *word = index.probe_integer(*word).unwrap_or(NO_GROUP).into();
            }
        }
    }
    Ok(())
}

#[inline(always)]
fn subtract(words: &mut [i64], first: i64, span: u32) {
    for word in words {
        let offset = word.wrapping_sub(first);
        *word = if (offset as u64) < span.into() { offset } else { NO_GROUP.into() };
    }
}

#[inline(always)]
fn rank(words: &mut [i64], first: i64, cells: &[Cell]) {
    for word in words {
        let offset = word.wrapping_sub(first) as u64;
        let cell = usize::try_from(offset / u64::from(u32::BITS)).ok().and_then(|number| cells.get(number));
        *word = match cell {
            Some(cell) if cell.has(offset as u32) => cell.rank(offset as u32).into(),
            _ => {
                core::hint::cold_path();
                NO_GROUP.into()
            }
        };
    }
}

/// The way that serves every key.
#[inline(always)]
fn group_of(
    context: &mut Context,
    source: &KeyFields,
    index: &Index,
    memo: Option<&mut Memo>,
    entry: Entry,
) -> u32 {
    if let Some(group) = memo.as_ref().and_then(|memo| memo.get(entry.word)) {
        return group;
    }
    let mut room = KeyFields::NO_PARTS;
    let parts = source.parts(entry.value, &mut room);
    let comparisons =
        if index.key.finder == Finder::Sorted { 32 - index.key.span.leading_zeros() as usize } else { 2 };
    context.spend(work_of(parts).saturating_mul(comparisons));
    let Some(group) = index.locate(parts) else { return NO_GROUP };
    if let Some(memo) = memo {
        memo.put(entry.word, group);
    }
    group
}
