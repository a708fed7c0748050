//! Goes through the *entries* of a key or of a reference: its present values, each with its row.

use bytemuck::{Pod, Zeroable};

use super::window::{Memo, Words};
use crate::kernels::{CHUNK, SMALL, WINDOW, head};
use crate::terms::{ErrorKind, KeyValue, Shown, ValueType};
use crate::view::{FieldView, KeyFields, KeyPart};
use crate::wire::{Context, Failed, Outcome};

pub const BATCH: usize = if SMALL { WINDOW / 2 } else { WINDOW };
/// The work of looking at one key that is not a plain integer, beside that of its bytes.
const KEY_WORK: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// As [`FieldView::word`] gives it, in a key of one field.
    pub word: i64,
    pub row: u32,
    /// Its number in the first field.
    pub value: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Room {
    words: [i64; BATCH],
    rows: [u32; BATCH],
    values: [u32; BATCH],
}

/// Some entries in a row: as many as there are words.
pub struct Batch<'w> {
    pub words: &'w mut [i64],
    pub rows: &'w [u32],
    pub values: &'w [u32],
}

impl Batch<'_> {
    #[inline(always)]
    pub fn get(&self, at: usize) -> Option<Entry> {
        Some(Entry { word: *self.words.get(at)?, row: *self.rows.get(at)?, value: *self.values.get(at)? })
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        self.words.iter().zip(self.rows).zip(self.values).map(|((&word, &row), &value)| Entry {
            word,
            row,
            value,
        })
    }
}

/// The place of the next entry.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entries {
    row: u32,
    /// The row's values below this number have been read.
    value: u32,
}

impl Entries {
    pub fn is_done(&self, fields: &KeyFields) -> bool {
        self.row as usize == fields.lead().rows()
    }

    /// Reads a bounded stretch of the table, which may have no entries.
    pub fn read<'w>(
        &mut self,
        context: &mut Context,
        fields: &KeyFields,
        window: &'w mut Words,
    ) -> Batch<'w> {
        let (room, lead): (&mut Room, _) = (window.lend_one(), fields.lead());
        context.spend(BATCH);
        if !SMALL && !lead.record.of.array {
            return self.read_scalars(context, fields, room);
        }
        let mut count = 0;
        let mut values = lead.values_of(self.row);
        for _ in 0..BATCH {
            let value = self.value.max(values.start);
            if self.is_done(fields) {
                break;
            } else if value >= values.end {
                *self = Self { row: self.row + 1, value: 0 };
                values = lead.values_of(self.row);
            } else {
                self.value = value + 1;
                if count < BATCH && is_entry(fields, self.row, value) {
                    (room.words[count], room.rows[count], room.values[count]) =
                        (lead.word(value), self.row, value);
                    count += 1;
                }
            }
        }
        Batch {
            words: head(&mut room.words, count),
            rows: head(&mut room.rows, count),
            values: head(&mut room.values, count),
        }
    }

    /// The quick way, where a value's number is its row.
    fn read_scalars<'w>(&mut self, context: &Context, fields: &KeyFields, room: &'w mut Room) -> Batch<'w> {
        let (lead, first) = (fields.lead(), self.row);
        let mut count = (lead.rows() - first as usize).min(BATCH);
        let (words, rows) = (&mut room.words[..count], &mut room.rows[..count]);
        self.row += count as u32;
        if count > 0 && fields.has_words() {
            lead.words(context.kernels, first, words, &mut room.values);
        }
        context.kernels.ramp(rows, first.wrapping_sub(1), 1);
        if !fields.has_every_row() {
            count = 0;
            for place in 0..words.len() {
                let (word, row) = (words[place], rows[place]);
                if let Some(kept) = words.get_mut(count).zip(rows.get_mut(count)) {
                    (*kept.0, *kept.1) = (word, row);
                }
                count += usize::from(is_entry(fields, row, row));
            }
        }
        let rows = &*head(rows, count);
        Batch { words: head(words, count), rows, values: rows }
    }

    /// Visits the batch that was just read until `visit` says to stop. What would make the step too long is left
    /// for the next batch.
    #[inline(always)]
    pub fn visit(
        &mut self,
        context: &mut Context,
        batch: &Batch,
        mut visit: impl FnMut(&mut Context, Entry) -> Outcome<bool>,
    ) -> Outcome {
        let stop = Self::stop_for(context);
        for entry in batch.iter() {
            if !self.may_visit(context, stop, entry) || !visit(context, entry)? {
                break;
            }
        }
        Ok(())
    }

    /// The count of work at which a step that starts now is long enough.
    #[inline(always)]
    pub fn stop_for(context: &Context) -> usize {
        context.work.saturating_add(2 * CHUNK)
    }

    /// Whether the step has time for this entry. If not, the next batch starts with it.
    #[inline(always)]
    pub fn may_visit(&mut self, context: &Context, stop: usize, entry: Entry) -> bool {
        if context.work > stop {
            *self = Self { row: entry.row, value: entry.value };
        }
        context.work <= stop
    }
}

/// Whether a value of the first field, in a present row of it, belongs to a whole key.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn is_entry(fields: &KeyFields, row: u32, value: u32) -> bool {
    let is_usable = |field: &FieldView| {
        let at = field.slot_of(value);
        field.is_present(row as usize)
            && !field.is_hole(at)
            && !(field.record.of.value.is_float() && field.part(value).is_nan())
    };
    fields.all().iter().all(is_usable)
}

/// The memo, unless the key has no words or is a string that no values share.
#[inline(always)]
pub fn memo_for<'m>(fields: &KeyFields, memo: &'m mut Option<Memo>) -> Option<&'m mut Memo> {
    let record = fields.lead().record;
    let may_repeat = fields.has_words() && (fields.is_integer() || record.entries < record.values);
    (!SMALL && may_repeat).then(|| memo.get_or_insert_with(Memo::new))
}

/// The work of hashing or comparing this key once.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub fn work_of(parts: &[KeyPart]) -> usize {
    KEY_WORK / 2 + parts.iter().map(|part| part.bytes().map_or(1, |bytes| bytes.len() / 16)).sum::<usize>()
}

/// Fails with an error that shows the key of this value.
#[cold]
#[inline(never)]
pub fn fail_on_key(
    context: &mut Context,
    kind: ErrorKind,
    rows: [u32; 2],
    fields: &KeyFields,
    value: u32,
) -> Failed {
    let (mut room, mut at) = (KeyFields::NO_PARTS, 0);
    context.error.key = KeyValue::NONE;
    for (part, field) in fields.parts(value, &mut room).iter().zip(fields.all()) {
        let number = if let KeyPart::Int(number) | KeyPart::Float(number) = part {
            number.to_le_bytes()
        } else {
            [0; 8]
        };
        let shown = match field.record.of.value {
            ValueType::Uuid => Shown::Uuid,
            of if of.is_integer() => Shown::Integer,
            of if of.is_float() => Shown::Float,
            _ => Shown::Text,
        };
        at = context.error.key.put(at, shown, part.bytes().unwrap_or(&number));
    }
    context.fail(kind, rows[0].into(), rows[1].into())
}
