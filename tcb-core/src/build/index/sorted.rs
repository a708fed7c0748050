//! The passes that build a sorted list of witnesses, for ordered keys and for keys that collide in a hash table.
//!
//! They cost n log n comparisons for any keys.

use core::cmp::Ordering;

use super::pass::{Bench, Verdict, check_size, items};
use crate::build::entries::{BATCH, Batch, work_of};
use crate::kernels::{HeapSort, SMALL};
use crate::view::{KeyFields, KeyPart};
use crate::wire::{Context, OrInternal, Outcome};

/// Lists every entry, and notes whether they are in order already.
#[derive(Clone, Copy, Debug, Default)]
pub struct Collect {
    count: u32,
    pub descends: bool,
}

impl Collect {
    #[inline(never)]
    pub fn take(&mut self, context: &mut Context, bench: &mut Bench, batch: &Batch) -> Outcome<Verdict> {
        let (list, fields) = (items::<u32>(context, bench.memory)?, &bench.index.fields);
        let key_limit = bench.key_limit;
        bench.entries.visit(context, batch, |context, entry| {
            check_size(context, fields.parts(entry.value, &mut { KeyFields::NO_PARTS }), key_limit)?;
            if let Some(&before) = list.get((self.count as usize).wrapping_sub(1)) {
                self.descends |= compare(context, fields, entry.value, before).is_lt();
            }
            *list.get_mut(self.count as usize).or_internal(context)? = entry.value;
            self.count += 1;
            Ok(true)
        })?;
        Ok(Verdict::Working)
    }
}

pub fn sort(heap: &mut HeapSort, context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
    let list = items::<u32>(context, bench.memory)?;
    heap.step(list, |a, b| compare(context, &bench.index.fields, a, b).is_lt());
    Ok(Verdict::done_if(heap.is_done()))
}

/// Keeps one witness of each key, at the start of the sorted list.
#[derive(Clone, Copy, Debug, Default)]
pub struct DropRepeats {
    read: u32,
    pub distinct: u32,
}

impl DropRepeats {
    pub fn step(&mut self, context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
        let list = items::<u32>(context, bench.memory)?;
        for _ in 0..BATCH.min(32) {
            let Some(&witness) = list.get(self.read as usize) else { return Ok(Verdict::Done) };
            let kept = list.get((self.distinct as usize).wrapping_sub(1));
            if kept.is_none_or(|&kept| compare(context, &bench.index.fields, kept, witness).is_ne()) {
                *list.get_mut(self.distinct as usize).or_internal(context)? = witness;
                self.distinct += 1;
            }
            self.read += 1;
        }
        Ok(Verdict::Working)
    }
}

/// Orders the keys of two values.
#[inline(never)]
pub fn compare(context: &mut Context, fields: &KeyFields, a: u32, b: u32) -> Ordering {
    if !SMALL && fields.is_integer() {
        context.spend(work_of(&[KeyPart::Int(0)]));
        return fields.lead().word(a).cmp(&fields.lead().word(b));
    }
    let mut room = KeyFields::NO_PARTS;
    let parts = fields.parts(b, &mut room);
    context.spend(work_of(parts));
    fields.compare(a, parts)
}
