//! The pass that builds a hash table: each key that is new gets a slot.

use super::pass::{Bench, Tools, Verdict, check_size};
use crate::build::entries::{Batch, Entries, memo_for, work_of};
use crate::image::buckets::{Buckets, Probe};
use crate::view::{KeyFields, KeyPart, Makeup};
use crate::wire::{Context, OrInternal, Outcome};

#[derive(Clone, Copy, Debug)]
pub struct Insert {
    pub distinct: u32,
    /// The keys that the table was made for. With more, or with keys that collide, it is unsuited.
    pub capacity: u32,
}

impl Insert {
    pub fn is_overfull(&self) -> bool {
        self.distinct > self.capacity
    }

    pub fn step(&mut self, context: &mut Context, bench: &mut Bench) -> Outcome<Verdict> {
        let key_limit = bench.key_limit;
        bench.with_batches(context, |context, batch, mut tools| {
            tools.index.fields.makeup().specialize(
                #[inline(always)]
                |makeup| self.add(context, batch, &mut tools, makeup, key_limit),
            )
        })
    }

    #[inline(always)]
    fn add(
        &mut self,
        context: &mut Context,
        batch: &Batch,
        tools: &mut Tools,
        makeup: Makeup,
        key_limit: u32,
    ) -> Outcome<Verdict> {
        let (key, fields) = (tools.index.key, &tools.index.fields);
        let (buckets, memory) = (Buckets { at: 0, ..key.buckets() }, &mut *tools.memory);
        // In a unique key a value that comes again must be looked at, as it may be a duplicate.
        let skips_repeats = !key.unique && fields.has_words();
        let mut seen = if skips_repeats { memo_for(makeup, fields, tools.memo) } else { None };
        let (stop, mut word_before) = (Entries::stop_for(context), None);
        for entry in batch.iter() {
            if skips_repeats && word_before.replace(entry.word) == Some(entry.word) {
                continue;
            }
            if !tools.entries.may_visit(context, stop, entry) {
                break;
            }
            if let Some(seen) = &mut seen {
                if seen.get(entry.word).is_some() {
                    continue;
                }
                seen.put(entry.word, 0);
            }
            let mut room = KeyFields::NO_PARTS;
            let parts = fields.parts_as(makeup, entry.value, entry.word, &mut room);
            check_size(context, parts, key_limit)?;
            let (hash, mut looks) = (KeyPart::hash_all(parts), 1);
            let probe = buckets.probe(
                memory,
                hash,
                #[inline(always)]
                |witness| {
                    looks += 1;
                    fields.starts_with(makeup, witness, parts)
                },
            );
            context.spend(work_of(parts) * looks);
            match probe.or_internal(context)? {
                Probe::Free { slot } => {
                    buckets.put(memory, slot, hash, entry.value).or_internal(context)?;
                    self.distinct += 1;
                    if self.is_overfull() {
                        return Ok(Verdict::Unsuited);
                    }
                }
                Probe::Found { witness, .. }
                    if key.unique && !fields.lead().values_of(entry.row).contains(&witness) =>
                {
                    return Ok(Verdict::Duplicate(entry.value));
                }
                Probe::Found { .. } => {}
                Probe::Crowded => return Ok(Verdict::Unsuited),
            }
        }
        Ok(Verdict::Working)
    }
}
