//! The fields of a key, read together.

use core::cmp::Ordering;

use super::field::FieldView;
use super::key_part::KeyPart;
use crate::image::{Image, KeyRecord, Tail};
use crate::kernels::{SMALL, head};
use crate::terms::{Key, ValueType};

/// Room for the parts of one key.
pub type KeyParts<'a> = [KeyPart<'a>; Key::MAX_FIELDS];

/// What a key is made of. Where this is a constant, the compiler leaves out the questions about types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Makeup {
    Integer,
    Text,
    Any,
}

/// Their values go by number, as [`FieldView::values_of`] counts them. Only a key of one field can be an array.
#[derive(Clone, Copy, Debug)]
pub struct KeyFields<'a> {
    /// Those past `count` repeat the first.
    fields: [FieldView<'a>; Key::MAX_FIELDS],
    count: u8,
}

impl<'a> KeyFields<'a> {
    pub const NO_PARTS: KeyParts<'a> = [KeyPart::Int(0); Key::MAX_FIELDS];

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn alone(field: &FieldView<'a>) -> Self {
        // Written out, because `[*field; _]` would be built aside and then copied.
        Self { fields: [*field, *field, *field, *field], count: 1 }
    }

    /// Adds the key's fields after the first.
    pub fn add_the_others(&mut self, image: Image<'a>, key: &KeyRecord) -> Option<()> {
        self.count = key.field_count;
        for place in 1..usize::from(key.field_count).min(Key::MAX_FIELDS) {
            self.fields[place] = FieldView::new(image, key.fields[place].into())?;
        }
        Some(())
    }

    #[inline(always)]
    pub fn lead(&self) -> &FieldView<'a> {
        &self.fields[0]
    }

    #[inline(always)]
    pub fn all(&self) -> &[FieldView<'a>] {
        &self.fields[..usize::from(self.count).min(Key::MAX_FIELDS)]
    }

    /// Whether the key is one integer, and so is its own word.
    #[inline(always)]
    pub fn is_integer(&self) -> bool {
        self.count == 1 && self.lead().record.of.value.is_integer()
    }

    #[inline(always)]
    pub fn makeup(&self) -> Makeup {
        match self.lead().record.of.value {
            _ if self.is_integer() => Makeup::Integer,
            ValueType::Str if self.count == 1 => Makeup::Text,
            _ => Makeup::Any,
        }
    }

    /// Whether the key is one field in which equal [`word`](FieldView::word)s are equal keys.
    #[inline(always)]
    pub fn has_words(&self) -> bool {
        self.count == 1 && self.lead().has_words()
    }

    /// Whether each row has exactly one key.
    #[inline]
    pub fn has_every_row(&self) -> bool {
        let is_whole = |field: &FieldView| {
            let of = field.record.of;
            !of.array && !of.nullable && !of.value.is_float()
        };
        self.all().iter().all(is_whole)
    }

    /// Reads the key of a value into `room`.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn parts<'r>(&self, value: u32, room: &'r mut KeyParts<'a>) -> &'r [KeyPart<'a>] {
        for (part, field) in room.iter_mut().zip(self.all()) {
            *part = field.part(value);
        }
        head(room, self.count.into())
    }

    /// [`parts`](Self::parts) for a key of this makeup, whose word has been read.
    #[inline(always)]
    pub fn parts_as<'r>(
        &self,
        makeup: Makeup,
        value: u32,
        word: i64,
        room: &'r mut KeyParts<'a>,
    ) -> &'r [KeyPart<'a>] {
        room[0] = match makeup {
            Makeup::Integer => KeyPart::Int(word),
            Makeup::Text => KeyPart::Bytes(self.lead().text(value, Some(word))),
            Makeup::Any => return self.parts(value, room),
        };
        &room[..1]
    }

    /// Orders the key of a value against `parts`, over as many fields as there are parts.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn compare(&self, value: u32, parts: &[KeyPart]) -> Ordering {
        for (field, part) in self.fields.iter().zip(parts) {
            let order = field.part(value).compare(part);
            if order.is_ne() {
                return order;
            }
        }
        Ordering::Equal
    }

    /// Whether the key of a value starts with `parts`. Unequal strings are mostly told by their lengths.
    #[inline(always)]
    pub fn starts_with(&self, makeup: Makeup, value: u32, parts: &[KeyPart]) -> bool {
        match (makeup, parts) {
            _ if SMALL => return self.compare(value, parts).is_eq(),
            (Makeup::Integer, &[KeyPart::Int(word)]) => return self.lead().word(value) == word,
            (Makeup::Text, &[KeyPart::Bytes(text)]) => {
                return is_same_text(self.lead().text(value, None), text);
            }
            _ => {}
        }
        for (field, part) in self.fields.iter().zip(parts) {
            let is_same = match (field.part(value), part) {
                (KeyPart::Bytes(own), KeyPart::Bytes(other)) => is_same_text(own, other),
                (own, _) => own.compare(part).is_eq(),
            };
            if !is_same {
                return false;
            }
        }
        true
    }

    /// The fields after the first, which are 32-bit integers, as one number.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn tail(&self, row: u32) -> u64 {
        let mut tail = 0;
        for field in self.all().iter().skip(1) {
            tail = Tail::append(tail, field.word(row) as i32);
        }
        tail
    }
}

/// The rows that share a dictionary's string have its address.
#[inline(always)]
fn is_same_text(a: &[u8], b: &[u8]) -> bool {
    core::ptr::eq(a, b) || a == b
}
