//! The pass that lets a unique key of several fields use the index of a key on its first field, at no memory.
//!
//! It goes through that index's places, and checks that no group has one tail twice.

use super::pass::Verdict;
use crate::build::entries::BATCH;
use crate::build::window::Words;
use crate::image::{Tail, hash};
use crate::kernels::{Kernels, SMALL, head, part};
use crate::terms::{Impossible, ValueType};
use crate::view::{FieldView, Index, KeyFields};
use crate::wire::Context;

/// Whether the fields are an integer or a string, and a tail.
pub fn have_a_tail(fields: &KeyFields) -> bool {
    let fits = |field: &FieldView| {
        !field.record.of.nullable
            && matches!(
                field.record.of.value,
                ValueType::I32
                    | ValueType::Enum
                    | ValueType::Bool
                    | ValueType::I8
                    | ValueType::U8
                    | ValueType::I16
                    | ValueType::U16
            )
    };
    match fields.all() {
        [lead, tail @ ..] => lead.has_words() && matches!(tail.len(), 1 | 2) && tail.iter().all(fits),
        [] => false,
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Share {
    /// The last place that is known to be sound. Each step reads it again, to compare the next one with.
    place: u32,
    descends: bool,
}

impl Share {
    pub fn tail(&self) -> Tail {
        if self.descends { Tail::Scanned } else { Tail::Ascending }
    }

    #[inline(never)]
    pub fn step(&mut self, context: &mut Context, index: &Index, room: &mut Words) -> Verdict {
        let first = self.place;
        let [leads, tails]: &mut [[i64; BATCH]; 2] = room.lend_one();
        let left = (index.key.places - first) as usize;
        let (leads, tails) = (head(leads, left), head(tails, left));
        read_keys(context, index, first, leads, tails);
        context.spend(4 * leads.len());
        let stretch = Stretch { index, first, leads, tails };
        self.descends = self.descends
            || context.kernels.vectorized(
                #[inline(always)]
                || stretch.descends(),
            );
        if self.descends {
            if index.key.has_long_groups {
                return Verdict::Unsuited;
            }
            if let Some(place) = stretch.find_repeat(context) {
                return Verdict::Duplicate(index.row_at(place));
            }
        }
        self.place += BATCH as u32 - 1;
        Verdict::done_if(left <= BATCH)
    }
}

/// The keys at the places from `first` on.
struct Stretch<'s> {
    index: &'s Index<'s>,
    first: u32,
    leads: &'s [i64],
    tails: &'s [i64],
}

impl Stretch<'_> {
    /// Whether a tail is not above the one before it in its group.
    #[inline(always)]
    fn descends(&self) -> bool {
        let ([_, leads @ ..], [_, tails @ ..]) = (self.leads, self.tails) else { return false };
        let mut descents = 0u64;
        for ((lead, tail), (lead_before, tail_before)) in
            leads.iter().zip(tails).zip(self.leads.iter().zip(self.tails))
        {
            descents += u64::from((lead == lead_before) & (*tail as u64 <= *tail_before as u64));
        }
        descents > 0
    }

    /// The first place whose key an earlier one has.
    fn find_repeat(&self, context: &mut Context) -> Option<u32> {
        let ([first, leads @ ..], [_, tails @ ..]) = (self.leads, self.tails) else { return None };
        // Each tail of a group sets one of 64 bits, and is new if that was clear. Those before the stretch set all.
        let (mut lead_before, mut seen) = (*first, u64::MAX);
        for (at, (&lead, &tail)) in (1..).zip(leads.iter().zip(tails)) {
            seen = core::hint::select_unpredictable(lead == lead_before, seen, 0);
            let bit = 1 << (hash::with_word(0, tail as u64) >> (u64::BITS - 6));
            if seen & bit != 0 && self.came_before(context, at, lead, tail) {
                return Some(self.first + at as u32);
            }
            (lead_before, seen) = (lead, seen | bit);
        }
        None
    }

    #[inline(never)]
    fn came_before(&self, context: &mut Context, at: usize, lead: i64, tail: i64) -> bool {
        for place in (0..self.first + at as u32).rev() {
            let within = place.wrapping_sub(self.first) as usize;
            let (other_lead, other_tail) = match (self.leads.get(within), self.tails.get(within)) {
                (Some(&lead), Some(&tail)) => (lead, tail),
                _ => key_at(self.index, place),
            };
            context.spend(1);
            if other_lead != lead || other_tail == tail {
                return other_lead == lead;
            }
        }
        false
    }
}

/// The first field and the tail of the row at a place.
#[inline(never)]
fn key_at(index: &Index, place: u32) -> (i64, i64) {
    let row = index.row_at(place);
    (index.fields.lead().word(row), index.fields.tail(row) as i64)
}

/// Reads the keys at the places from `first` on.
fn read_keys(context: &Context, index: &Index, first: u32, leads: &mut [i64], tails: &mut [i64]) {
    if SMALL || leads.is_empty() {
        for ((place, lead), tail) in (first..).zip(leads).zip(tails) {
            (*lead, *tail) = key_at(index, place);
        }
        return;
    }
    let (kernels, spare) = (context.kernels, &mut [0; BATCH]);
    let listed = index.listed_rows().map(|rows| part(rows, first as usize, leads.len()).certain());
    // Tables that are nearly sorted have long stretches of rows in their own order.
    let start = listed.and_then(|rows| rows.first().copied()).unwrap_or(first);
    let scattered = listed.filter(|rows| !count_up_from(kernels, start, rows));
    let mut read = |field: &FieldView, words: &mut [i64]| match scattered {
        Some(rows) => field.words_in(rows, words),
        None => field.words(kernels, start, words, spare),
    };
    tails.fill(0);
    for field in index.fields.all().iter().skip(1) {
        read(field, leads);
        kernels.vectorized(
            #[inline(always)]
            || {
                for (tail, &word) in tails.iter_mut().zip(&*leads) {
                    *tail = Tail::append(*tail as u64, word as i32) as i64;
                }
            },
        );
    }
    read(index.fields.lead(), leads);
}

fn count_up_from(kernels: Kernels, start: u32, rows: &[u32]) -> bool {
    kernels.vectorized(
        #[inline(always)]
        || rows.iter().enumerate().fold(0, |off, (at, row)| off | row ^ start.wrapping_add(at as u32)) == 0,
    )
}
