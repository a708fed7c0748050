//! Finds whether a loaded table is sorted by a key, and builds a hash index if not.
//!
//! Each bucket is sorted by key, with a heapsort, so keys that all collide cost n log n and no more.

use core::cmp::Ordering;

use super::index::{Index, bucket, bucket_count};
use super::part::KeyPart;
use crate::error::ErrorKind;
use crate::kernels::SMALL;
use crate::load::{Space, put};
use crate::streams::{Block, CHUNK, Outcome, slice_mut};
use crate::table::{KeyRecord, Order, Table, plain};

/// The buckets that are cleared, summed or passed over at a time.
const STRETCH: usize = 64;
/// The work of reading one row's key, beside that of its bytes.
const KEY_WORK: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Start,
    CheckOrder,
    Unordered,
    Clear,
    Count,
    Sum,
    Place,
    CheckBuckets,
    /// Sifts what is below `heap` down, and then takes the largest off `size` by `size`.
    Sort {
        heap: u32,
        size: u32,
    },
    Done,
}

#[derive(Clone, Debug)]
pub struct Indexing {
    key_at: u32,
    /// Written back to `key_at` once it is ready.
    key: KeyRecord,
    stage: Stage,
    /// The row, bucket or place that the stage has reached.
    next: u32,
    bucket: u32,
}

/// Takes the memory of a hash index.
pub fn take_index(block: &mut Block, space: &mut Space, rows: u32) -> Outcome<u32> {
    space.resident(block, (u64::from(bucket_count(rows)) + 1 + u64::from(rows)) * 4, 4)
}

impl Indexing {
    pub fn new(block: &mut Block, memory: &[u8], key_at: u32) -> Outcome<Self> {
        let key = *plain(memory, key_at).ok_or_else(|| block.misuse())?;
        Ok(Self { key_at, key, stage: Stage::Start, next: 0, bucket: 0 })
    }

    /// True between finding that the rows are in no order and taking memory for that.
    pub fn found_disorder(&self) -> bool {
        self.stage == Stage::Unordered
    }

    /// Returns whether the key is ready.
    pub fn step(
        &mut self,
        block: &mut Block,
        space: &mut Space,
        memory: &mut [u8],
        key_limit: u32,
    ) -> Outcome<bool> {
        let key = &mut self.key;
        let table_end = if key.buckets == 0 { space.front } else { key.buckets };
        let (table, rest) = memory.split_at_mut_checked(table_end as usize).unwrap_or_default();
        let index = Index::without_buckets(Table::of_loaded(table), key);
        let index = index.as_ref().ok_or_else(|| block.misuse())?;
        let (rows, keys) = (index.lead.rows() as u32, Keys { index, key_limit });
        block.aim(&[], 0, index.lead.tag());
        block.spend(32);
        if self.stage == Stage::Unordered {
            key.order = Order::Hashed;
            key.buckets = take_index(block, space, rows)?;
            key.shift = 64 - bucket_count(rows).trailing_zeros() as u8;
            self.turn_to(Stage::Clear);
        } else {
            let words = block.lanes(crate::streams::head(rest, (space.front - table_end) as usize))?;
            let (buckets, listed) =
                words.split_at_mut_checked(bucket_count(rows) as usize + 1).unwrap_or_default();
            let stop = block.work.saturating_add(CHUNK);
            for _ in 0..CHUNK {
                if block.work > stop || matches!(self.stage, Stage::Unordered | Stage::Done) {
                    break;
                }
                self.turn(block, &keys, buckets, listed)?;
            }
        }
        if self.stage == Stage::Done {
            put(memory, self.key_at, &self.key);
        }
        Ok(self.stage == Stage::Done)
    }

    fn turn_to(&mut self, stage: Stage) {
        (self.stage, self.next) = (stage, 0);
    }

    fn turn(&mut self, block: &mut Block, keys: &Keys, buckets: &mut [u32], listed: &mut [u32]) -> Outcome {
        let (rows, next, key) = (keys.index.lead.rows() as u32, self.next, &mut self.key);
        self.next += 1;
        block.spend(1);
        match self.stage {
            Stage::Start if key.order == Order::Hashed => self.turn_to(Stage::Unordered),
            Stage::Start => {
                let counts_up = aim(keys, key);
                self.turn_to(if counts_up { Stage::Done } else { Stage::CheckOrder });
            }
            Stage::CheckOrder if next == rows => self.turn_to(Stage::Done),
            Stage::CheckOrder => {
                if !check_row(block, keys, key, next)? {
                    self.turn_to(Stage::Unordered);
                }
            }
            Stage::Clear | Stage::Sum => {
                let before = (next as usize * STRETCH)
                    .checked_sub(1)
                    .and_then(|last| buckets.get(last))
                    .map_or(0, |end| *end);
                match (slice_mut(buckets, next as usize * STRETCH, STRETCH), self.stage == Stage::Clear) {
                    ([], clear) => self.turn_to(if clear { Stage::Count } else { Stage::Place }),
                    (counts, true) => counts.fill(0),
                    (counts, false) => _ = block.kernels.prefix_sum(counts, before),
                }
                block.spend(STRETCH);
            }
            Stage::Count if next == rows => self.turn_to(Stage::Sum),
            Stage::Count => *keys.bucket(block, next, buckets)? += 1,
            Stage::Place if next == rows => self.turn_to(Stage::CheckBuckets),
            // Going backwards turns each bucket's end into its start, and leaves its rows ascending.
            Stage::Place => {
                let start = keys.bucket(block, rows - 1 - next, buckets)?;
                *start -= 1;
                *listed.get_mut(*start as usize).ok_or_else(|| block.misuse())? = rows - 1 - next;
            }
            _ => match buckets.get(self.bucket as usize..) {
                Some(bounds @ &[start, end, ..]) if !SMALL && end - start < 2 => {
                    let ordered = bounds
                        .array_windows()
                        .take(STRETCH)
                        .take_while(|[start, end]| end - start < 2)
                        .count();
                    block.spend(ordered);
                    (self.bucket, self.next) = (self.bucket + ordered as u32, 0);
                }
                Some(&[start, end, ..]) => {
                    self.order_bucket(
                        block,
                        keys,
                        next,
                        listed.get_mut(start as usize..end as usize).unwrap_or_default(),
                    )?;
                }
                _ => self.turn_to(Stage::Done),
            },
        }
        Ok(())
    }

    fn order_bucket(&mut self, block: &mut Block, keys: &Keys, next: u32, rows: &mut [u32]) -> Outcome {
        match self.stage {
            Stage::Sort { size: 0..=1, .. } => self.turn_to(Stage::CheckBuckets),
            Stage::Sort { heap: 0, size } => {
                let Some([largest, .., last]) = rows.get_mut(..size as usize) else {
                    return Err(block.misuse());
                };
                core::mem::swap(largest, last);
                self.stage = Stage::Sort { heap: 1, size: size - 1 };
            }
            Stage::Sort { heap, size } => {
                keys.sift_down(block, crate::streams::head(rows, size as usize), heap as usize - 1)?;
                self.stage = Stage::Sort { heap: heap - 1, size };
            }
            _ => match rows.get(next as usize..) {
                Some(&[row, after, ..]) => {
                    if !keys.in_order(block, row, after)? {
                        self.turn_to(Stage::Sort { heap: rows.len() as u32 / 2, size: rows.len() as u32 });
                    }
                }
                _ => (self.bucket, self.next) = (self.bucket + 1, 0),
            },
        }
        Ok(())
    }
}

/// Draws the line from the first row's leading integer to the last's. Returns whether the key is known to count up.
fn aim(keys: &Keys, key: &mut KeyRecord) -> bool {
    let (lead, last_row) = (&keys.index.lead, keys.index.lead.rows().saturating_sub(1));
    key.order = Order::Sorted;
    if let (KeyPart::Int(first), KeyPart::Int(last)) = (lead.row_part(0), lead.row_part(last_row)) {
        let span = last.wrapping_sub(first) as u64;
        (key.first, key.shift) = (first, 32u32.saturating_sub(span.leading_zeros()) as u8);
        key.scale = ((last_row as u64) << 32).checked_div(span >> key.shift).unwrap_or(0);
        if key.field_count == 1 && span == last_row as u64 {
            key.order = Order::Dense;
        }
    }
    key.order == Order::Dense && lead.record.counts_up
}

/// Widens the key's window to hold this row, and returns whether the row is in order.
fn check_row(block: &mut Block, keys: &Keys, key: &mut KeyRecord, row: u32) -> Outcome<bool> {
    let lead = keys.part(block, row, 0)?;
    let guess = key.guess(&lead).min(u32::MAX as usize) as u32;
    key.before = key.before.max(guess.saturating_sub(row));
    key.after = key.after.max(row.saturating_sub(guess));
    if key.order == Order::Dense && lead != KeyPart::Int(key.first.wrapping_add(row.into())) {
        key.order = Order::Sorted;
    }
    keys.in_order(block, row.saturating_sub(1), row)
}

/// Reads keys, within the limit on their size, and counts the work.
struct Keys<'a> {
    index: &'a Index<'a>,
    key_limit: u32,
}

impl<'a> Keys<'a> {
    #[inline(always)]
    fn part(&self, block: &mut Block, row: u32, index: usize) -> Outcome<KeyPart<'a>> {
        if let Some(value) = self.index.integer(row) {
            block.spend(KEY_WORK / 4);
            return Ok(KeyPart::Int(value));
        }
        let part = self.index.part(row as usize, index);
        self.weigh(block, &part).map(|()| part)
    }

    fn weigh(&self, block: &mut Block, part: &KeyPart) -> Outcome {
        let size = if let KeyPart::Bytes(bytes) = part { bytes.len() } else { 0 };
        if size > self.key_limit as usize {
            return Err(block.refuse(ErrorKind::KeyLimit, size as u64, self.key_limit.into()));
        }
        block.spend(KEY_WORK + size / 8);
        Ok(())
    }

    fn bucket<'b>(&self, block: &mut Block, row: u32, buckets: &'b mut [u32]) -> Outcome<&'b mut u32> {
        let mut hash = 0;
        for index in 0..self.index.key.field_count.into() {
            hash = self.part(block, row, index)?.mix(hash);
        }
        buckets.get_mut(bucket(hash, self.index.key.shift)).ok_or_else(|| block.misuse())
    }

    fn compare(&self, block: &mut Block, a: u32, b: u32) -> Outcome<Ordering> {
        for index in 0..self.index.key.field_count.into() {
            let order = self.part(block, a, index)?.compare(&self.part(block, b, index)?);
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(Ordering::Equal)
    }

    /// Whether row `a` may stand before row `b`. A duplicate in a unique key is an error.
    fn in_order(&self, block: &mut Block, a: u32, b: u32) -> Outcome<bool> {
        match self.compare(block, a, b)? {
            Ordering::Equal if self.index.key.unique && a != b => {
                Err(block.refuse(ErrorKind::DuplicateKey, b.into(), a.into()))
            }
            order => Ok(order.is_le()),
        }
    }

    fn sift_down(&self, block: &mut Block, heap: &mut [u32], mut parent: usize) -> Outcome {
        let Some(&row) = heap.get(parent) else { return Ok(()) };
        loop {
            let mut largest = (parent, row);
            for child in [2 * parent + 1, 2 * parent + 2] {
                if let Some(&other) = heap.get(child)
                    && self.compare(block, other, largest.1)?.then(other.cmp(&largest.1)).is_gt()
                {
                    largest = (child, other);
                }
            }
            if let Some(place) = heap.get_mut(parent) {
                *place = largest.1;
            }
            if largest.0 == parent {
                return Ok(());
            }
            parent = largest.0;
        }
    }
}
