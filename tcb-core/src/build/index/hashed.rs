//! The pass that builds a hash table: each key that is new gets a slot.

use super::pass::{Bench, Tools, Verdict, check_size};
use crate::build::entries::{Batch, Entry, memo_for, work_of};
use crate::image::buckets::{Buckets, Probe};
use crate::image::hash;
use crate::kernels::SMALL;
use crate::view::{Index, KeyFields, KeyPart};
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
        bench.with_batches(context, |context, batch, tools| {
            if !SMALL && tools.index.fields.is_integer() {
                self.add_integers(context, batch, tools)
            } else {
                self.add_any(context, batch, tools, key_limit)
            }
        })
    }

    #[inline(never)]
    fn add_integers(&mut self, context: &mut Context, batch: &Batch, tools: Tools) -> Outcome<Verdict> {
        let (index, mut verdict) = (tools.index, Verdict::Working);
        tools.entries.visit(context, batch, |context, entry| {
            let (hash, lead) = (hash::with_word(0, entry.word as u64), index.fields.lead());
            verdict = self.add(context, index, tools.memory, entry, hash, 4, |witness| {
                lead.word(witness) == entry.word
            })?;
            Ok(verdict == Verdict::Working)
        })?;
        Ok(verdict)
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn add_any(
        &mut self,
        context: &mut Context,
        batch: &Batch,
        tools: Tools,
        key_limit: u32,
    ) -> Outcome<Verdict> {
        let (index, fields, mut verdict) = (tools.index, &tools.index.fields, Verdict::Working);
        // In a unique key a string that comes again must be looked at, as it may be a duplicate.
        let mut seen = if index.key.unique { None } else { memo_for(fields, tools.memo) };
        let mut room = KeyFields::NO_PARTS;
        tools.entries.visit(context, batch, |context, entry| {
            if let Some(seen) = &mut seen {
                if seen.get(entry.word).is_some() {
                    return Ok(true);
                }
                seen.put(entry.word, 0);
            }
            let parts = fields.parts(entry.value, &mut room);
            check_size(context, parts, key_limit)?;
            let (hash, work) = (KeyPart::hash_all(parts), work_of(parts));
            verdict = self.add(context, index, tools.memory, entry, hash, work, |witness| {
                fields.starts_with(witness, parts)
            })?;
            Ok(verdict == Verdict::Working)
        })?;
        Ok(verdict)
    }

    /// `work` is that of hashing or comparing the key once.
    #[inline(always)]
    #[allow(clippy::too_many_arguments, reason = "each kind of key hashes and compares in its own way")]
    fn add(
        &mut self,
        context: &mut Context,
        index: &Index,
        memory: &mut [u8],
        entry: Entry,
        hash: u64,
        work: usize,
        is_key: impl Fn(u32) -> bool,
    ) -> Outcome<Verdict> {
        let (buckets, mut looks) =
            (Buckets { at: 0, count: index.key.span, width: index.key.witness_width }, 1);
        let probe = buckets.probe(memory, hash, |witness| {
            looks += 1;
            is_key(witness)
        });
        context.spend(work * looks);
        Ok(match probe.or_internal(context)? {
            Probe::Free { slot } => {
                buckets.put(memory, slot, hash, entry.value).or_internal(context)?;
                self.distinct += 1;
                if self.is_overfull() { Verdict::Unsuited } else { Verdict::Working }
            }
            Probe::Found { witness, .. }
                if index.key.unique && !index.fields.lead().values_of(entry.row).contains(&witness) =>
            {
                Verdict::Duplicate(entry.value)
            }
            Probe::Found { .. } => Verdict::Working,
            Probe::Crowded => Verdict::Unsuited,
        })
    }
}
