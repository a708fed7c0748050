//! Looks up a batch of entries in an index, with one tight loop for each kind of finder.

use super::entries::{Batch, Entries, Entry, memo_for, work_of};
use super::window::Memo;
use crate::image::bitmap::Cell;
use crate::image::{Finder, KeyRecord, bitmap, pages};
use crate::kernels::{SMALL, head};
use crate::view::{Index, KeyFields, KeyPart, Makeup};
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
    let KeyRecord { finder, first, span, .. } = index.key;
    let is_alike = !SMALL && source.makeup() == index.fields.makeup();
    let (makeup, words) = (if is_alike { source.makeup() } else { Makeup::Any }, &mut *batch.words);
    context.spend(words.len());
    match (finder, makeup) {
        (Finder::Counting, Makeup::Integer) => context.kernels.vectorized(
            #[inline(always)]
            || subtract(words, first, span),
        ),
        (Finder::Bitmap | Finder::Paged, Makeup::Integer) => {
            let (first, bits) = close_gaps(context, words, index)?;
            let cells = bitmap::cells(index.bytes(), index.key.bitmap_at(), bits).or_internal(context)?;
            context.kernels.vectorized(
                #[inline(always)]
                || rank(words, first, cells),
            );
        }
        (Finder::Hashed, Makeup::Integer) => {
            let memo = memo.get_or_insert_with(Memo::new);
            context.spend(2 * words.len());
            context.kernels.vectorized(
                #[inline(always)]
                || probe(words, index, memo),
            );
        }
        _ => {
            let count = if (finder, makeup) == (Finder::Hashed, Makeup::Text) {
                search(context, entries, batch, (source, index), Makeup::Text, memo)
            } else {
                search(context, entries, batch, (source, index), Makeup::Any, memo)
            };
            batch.words = head(core::mem::take(&mut batch.words), count);
        }
    }
    Ok(())
}

/// Passes words through the index's pages, if it has any. Returns the word of the bitmap's first bit, and its bits.
pub fn close_gaps(context: &mut Context, words: &mut [i64], index: &Index) -> Outcome<(i64, u32)> {
    let key = index.key;
    if key.finder != Finder::Paged {
        return Ok((key.first, key.span));
    }
    let pages = pages::all(index.bytes(), key.finder_at, key.span).or_internal(context)?;
    context.kernels.vectorized(
        #[inline(always)]
        move || {
            for word in words {
                *word = pages::bit_of(pages, key.page_shift, key.offset(*word)).map_or(-1, i64::from);
            }
        },
    );
    Ok((0, pages.last().or_internal(context)?.first_bit))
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

#[inline(always)]
fn probe(words: &mut [i64], index: &Index, memo: &mut Memo) {
    for word in words {
        if let Some(group) = memo.get(*word) {
            *word = group.into();
            continue;
        }
        let group = index.probe(Makeup::Integer, &[KeyPart::Int(*word)]).unwrap_or(NO_GROUP);
        memo.put(*word, group);
        *word = group.into();
    }
}

/// The way that serves every key. Returns how many entries the step had time for.
#[inline(always)]
fn search(
    context: &mut Context,
    entries: &mut Entries,
    batch: &mut Batch,
    (source, index): (&KeyFields, &Index),
    makeup: Makeup,
    memo: &mut Option<Memo>,
) -> usize {
    let (stop, mut memo) = (Entries::stop_for(context), memo_for(source, memo));
    let comparisons =
        if index.key.finder == Finder::Sorted { 32 - index.key.span.leading_zeros() as usize } else { 2 };
    for (count, ((word, &row), &value)) in
        batch.words.iter_mut().zip(batch.rows).zip(batch.values).enumerate()
    {
        if let Some(group) = memo.as_ref().and_then(|memo| memo.get(*word)) {
            *word = group.into();
            continue;
        }
        if !entries.may_visit(context, stop, Entry { word: *word, row, value }) {
            return count;
        }
        let mut room = KeyFields::NO_PARTS;
        let parts = source.parts_as(makeup, value, *word, &mut room);
        context.spend(work_of(parts).saturating_mul(comparisons));
        let found = if makeup == Makeup::Any { index.locate(parts) } else { index.probe(makeup, parts) };
        let group = found.unwrap_or(NO_GROUP);
        if let Some(memo) = &mut memo {
            memo.put(*word, group);
        }
        *word = group.into();
    }
    batch.words.len()
}
