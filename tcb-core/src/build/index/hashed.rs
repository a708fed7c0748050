//! The pass that builds a hash table: each key that is new gets a slot.

use super::pass::{Bench, Verdict, check_size};
use super::sorted::compare;
use crate::build::entries::{BATCH, Batch, Entries, Entry, memo_for, work_of};
use crate::image::buckets::{Buckets, Probe};
use crate::image::hash;
use crate::kernels::{SMALL, head};
use crate::view::{FieldView, KeyFields, KeyPart, Makeup};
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

    pub fn take(&mut self, context: &mut Context, bench: &mut Bench, batch: &mut Batch) -> Outcome<Verdict> {
        let (fields, key_limit) = (&bench.index.fields, bench.key_limit);
        let are_integers = fields.all().iter().all(|field| field.record.of.value.is_integer());
        match fields.makeup() {
            Makeup::Integer if !SMALL => self.add(context, batch, bench, OneInteger(*fields.lead())),
            Makeup::Text if !SMALL => self.add(context, batch, bench, AnyKey::<true> { fields, key_limit }),
            _ if !SMALL && are_integers => {
                hash_integers(fields, batch);
                self.add(context, batch, bench, HashedIntegers(fields))
            }
            _ => self.add(context, batch, bench, AnyKey::<false> { fields, key_limit }),
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn add(
        &mut self,
        context: &mut Context,
        batch: &Batch,
        bench: &mut Bench,
        keys: impl Keys,
    ) -> Outcome<Verdict> {
        let (key, fields) = (bench.index.key, &bench.index.fields);
        let (buckets, memory) = (Buckets { at: 0, ..key.buckets() }, &mut *bench.memory);
        // In a unique key a value that comes again must be looked at, as it may be a duplicate.
        let mut seen = if key.unique { None } else { memo_for(fields, bench.memo) };
        let stop = Entries::stop_for(context);
        for entry in batch.iter() {
            if seen.as_ref().is_some_and(|seen| seen.get(entry.word).is_some()) {
                continue;
            }
            if !bench.entries.may_visit(context, stop, entry) {
                break;
            }
            if let Some(seen) = &mut seen {
                seen.put(entry.word, 0);
            }
            let hash = keys.hash(context, entry)?;
            let probe = buckets.probe(
                memory,
                hash,
                #[inline(always)]
                |witness| keys.are_same(context, entry, witness),
            );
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

/// How a kind of key is hashed and compared. Both count their work.
trait Keys {
    fn hash(&self, context: &mut Context, entry: Entry) -> Outcome<u64>;
    fn are_same(&self, context: &mut Context, entry: Entry, witness: u32) -> bool;
}

const INTEGER_WORK: usize = 4;

struct OneInteger<'k>(FieldView<'k>);

impl Keys for OneInteger<'_> {
    #[inline(always)]
    fn hash(&self, context: &mut Context, entry: Entry) -> Outcome<u64> {
        context.spend(INTEGER_WORK);
        Ok(hash::with_word(0, entry.word as u64))
    }

    #[inline(always)]
    fn are_same(&self, context: &mut Context, entry: Entry, witness: u32) -> bool {
        context.spend(INTEGER_WORK);
        self.0.word(witness) == entry.word
    }
}

/// Several integers, whose batch has been through [`hash_integers`].
struct HashedIntegers<'k>(&'k KeyFields<'k>);

/// Makes each word of the batch the hash of its key, going a field at a time.
fn hash_integers(fields: &KeyFields, batch: &mut Batch) {
    let mut words = [0; BATCH];
    let words = head(&mut words, batch.words.len());
    batch.words.fill(0);
    for field in fields.all() {
        field.words_in(batch.rows, words);
        for (hash, &word) in batch.words.iter_mut().zip(&*words) {
            *hash = hash::with_word(*hash as u64, word as u64) as i64;
        }
    }
}

impl Keys for HashedIntegers<'_> {
    #[inline(always)]
    fn hash(&self, context: &mut Context, entry: Entry) -> Outcome<u64> {
        context.spend(2 * INTEGER_WORK);
        Ok(entry.word as u64)
    }

    #[inline(never)]
    fn are_same(&self, context: &mut Context, entry: Entry, witness: u32) -> bool {
        context.spend(2 * INTEGER_WORK);
        self.0.all().iter().all(|field| field.word(witness) == field.word(entry.value))
    }
}

/// Any key, or one that is a single string.
struct AnyKey<'k, const IS_TEXT: bool> {
    fields: &'k KeyFields<'k>,
    key_limit: u32,
}

impl<const IS_TEXT: bool> Keys for AnyKey<'_, IS_TEXT> {
    #[inline(always)]
    fn hash(&self, context: &mut Context, entry: Entry) -> Outcome<u64> {
        let (makeup, mut room) = (if IS_TEXT { Makeup::Text } else { Makeup::Any }, KeyFields::NO_PARTS);
        let parts = self.fields.parts_as(makeup, entry.value, entry.word, &mut room);
        check_size(context, parts, self.key_limit)?;
        context.spend(work_of(parts));
        Ok(KeyPart::hash_all(parts))
    }

    #[inline(always)]
    fn are_same(&self, context: &mut Context, entry: Entry, witness: u32) -> bool {
        IS_TEXT && self.fields.lead().word(witness) == entry.word
            || compare(context, self.fields, witness, entry.value).is_eq()
    }
}
