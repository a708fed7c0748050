//! The pass that lets a unique key of several fields use the index of a key on its first field, at no memory.
//!
//! It goes through that index's places, and checks that no group has one tail twice.

use bytemuck::must_cast_mut;

use super::pass::{Bench, Verdict};
use crate::build::entries::BATCH;
use crate::image::Tail;
use crate::kernels::{SMALL, head};
use crate::terms::ValueType;
use crate::view::{FieldView, Index, KeyFields};
use crate::wire::{Context, Outcome};

/// Whether the fields are an integer and a tail.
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
        [lead, tail @ ..] => {
            lead.record.of.value.is_integer() && matches!(tail.len(), 1 | 2) && tail.iter().all(fits)
        }
        [] => false,
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Share {
    place: u32,
    /// The group in hand: its first field's value, its first place, and its greatest tail so far.
    lead: i64,
    start: u32,
    greatest: u64,
    /// The most places between a group's first and its last.
    longest: u32,
    descends: bool,
}

impl Share {
    pub fn tail(&self) -> Tail {
        if self.descends { Tail::Scanned } else { Tail::Ascending }
    }

    #[inline(never)]
    pub fn step(&mut self, context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
        let (index, mut now) = (bench.index, *self);
        let [leads, tails]: &mut [[i64; BATCH]; 2] = must_cast_mut(&mut bench.window.words);
        let count = (index.key.places - now.place) as usize;
        let (leads, tails) = (head(leads, count), head(tails, count));
        read_keys(context, index, now.place, leads, tails);
        context.spend(4 * leads.len());
        for (&lead, &tail) in leads.iter().zip(&*tails) {
            let (tail, is_first) = (tail as u64, (lead != now.lead) | (now.place == 0));
            now.start = core::hint::select_unpredictable(is_first, now.place, now.start);
            now.longest = now.longest.max(now.place - now.start);
            if !is_first & (tail <= now.greatest) {
                now.descends = true;
                if now.longest >= Tail::LONGEST_SCAN {
                    return Ok(Verdict::Unsuited);
                }
                context.spend((now.place - now.start) as usize);
                if (now.start..now.place).any(|earlier| index.fields.tail(index.row_at(earlier)) == tail) {
                    return Ok(Verdict::Duplicate(index.row_at(now.place)));
                }
            } else {
                now.greatest = tail;
            }
            (now.lead, now.place) = (lead, now.place + 1);
        }
        *self = now;
        if now.descends && now.longest >= Tail::LONGEST_SCAN {
            return Ok(Verdict::Unsuited);
        }
        Ok(Verdict::done_if(now.place == index.key.places))
    }
}

/// Reads the first field and the tail of the rows at the places from `first` on.
fn read_keys(context: &Context, index: &Index, first: u32, leads: &mut [i64], tails: &mut [i64]) {
    let fields = &index.fields;
    if SMALL || index.key.rows != 0 || leads.is_empty() {
        for ((place, lead), tail) in (first..).zip(leads).zip(tails) {
            let row = index.row_at(place);
            (*lead, *tail) = (fields.lead().word(row), fields.tail(row) as i64);
        }
        return;
    }
    let spare = &mut [0; BATCH];
    tails.fill(0);
    for field in fields.all().iter().skip(1) {
        field.words(context.kernels, first, leads, spare);
        context.kernels.vectorized(
            #[inline(always)]
            || {
                tails
                    .iter_mut()
                    .zip(&*leads)
                    .for_each(|(tail, &word)| *tail = Tail::append(*tail as u64, word as i32) as i64)
            },
        );
    }
    fields.lead().words(context.kernels, first, leads, spare);
}
