//! From a cell's text to a value of its field's type.

use tcb_write::{Element, Value};
use uuid::Uuid;

use super::{Locale, invisible_character, narrowed, number, saved_bool, time, unguarded};
use crate::schema::{Labels, Narrow, Scalar, find_name};

/// Reads values of one type.
#[derive(Clone, Copy)]
pub struct Reader<'s> {
    /// What the values mean.
    pub scalar: &'s Scalar,
    /// The labels of an enum or bitset.
    pub labels: Option<&'s Labels>,
    /// How the sheet spells numbers and dates.
    pub locale: Locale,
}

impl Reader<'_> {
    /// The value of `text`, or the rest of a sentence about it that gives the cause and the cure.
    /// Spaces around it are ignored, unless it is a string.
    pub fn read<'t>(&self, text: &'t str) -> Result<Value<'t>, String> {
        if *self.scalar == Scalar::Plain(Element::String) {
            return Ok(Value::String(text));
        }
        self.read_value(text)
    }

    /// [`read`](Self::read) for any type but a string.
    pub fn read_value(&self, text: &str) -> Result<Value<'static>, String> {
        let trimmed = text.trim();
        self.read_trimmed(trimmed).or_else(|cause| {
            let plain = narrowed(unguarded(trimmed).unwrap_or(trimmed));
            let again = if plain == trimmed { Err(cause) } else { self.read_trimmed(plain.trim()) };
            again.map_err(|cause| invisible_character(text).unwrap_or(cause))
        })
    }

    fn read_trimmed(&self, trimmed: &str) -> Result<Value<'static>, String> {
        Ok(match self.scalar {
            Scalar::Plain(Element::Bool) => Value::Bool(parse_bool(trimmed)?),
            Scalar::Plain(Element::I64) => Value::I64(self.integer(trimmed)?),
            Scalar::Plain(Element::F32) => Value::F32(number::float(trimmed, self.locale)?),
            Scalar::Plain(Element::F64) => Value::F64(number::float(trimmed, self.locale)?),
            Scalar::Plain(Element::Uuid) => {
                let cure = "is not a uuid: write 32 hex digits, grouped 8-4-4-4-12";
                Value::Uuid(Uuid::try_parse(trimmed).map_err(|_| cure)?.to_bytes_le())
            }
            Scalar::Plain(_) => Value::I32(self.integer(trimmed)?),
            Scalar::Narrow(Narrow::U32) => Value::I64(self.integer(trimmed)?),
            Scalar::Narrow(_) => Value::I32(self.integer(trimmed)?),
            Scalar::Date => Value::I64(time::parse_date(trimmed, self.locale.date_order)?),
            Scalar::Duration => Value::I64(time::parse_duration(trimmed)?),
            Scalar::Enum(_) => Value::I32(self.labelled(trimmed, |value| value, || self.integer(trimmed))?),
            Scalar::Bitset(_) if trimmed.is_empty() => Value::I64(0),
            Scalar::Bitset(_) => Value::I64(self.bits(trimmed)?),
        })
    }

    fn integer<T: TryFrom<i128>>(&self, text: &str) -> Result<T, String> {
        let (number, width) = (number::integer(text, self.locale)?, self.scalar.width());
        let is_narrow_enough = width
            .is_none_or(|width| i64::try_from(number).is_ok_and(|number| width.range().contains(&number)));
        T::try_from(number).ok().filter(|_| is_narrow_enough).ok_or_else(|| {
            let name = width.map_or(self.scalar.element().name(), Narrow::name);
            format!("does not fit {name}: correct it, or give the field a wider type")
        })
    }

    fn bits(&self, text: &str) -> Result<i64, String> {
        text.split('|').map(str::trim).try_fold(0, |bits, part| {
            let number = || self.integer(part).map(u64::cast_signed).or_else(|_| self.integer(part));
            Ok(bits | self.labelled(part, |bit| 1 << bit, number)?)
        })
    }

    /// The value of a label as it is spelled, else of a number, else of a label in another case.
    fn labelled<T>(
        &self,
        text: &str,
        of_label: impl Fn(i32) -> T,
        number: impl Fn() -> Result<T, String>,
    ) -> Result<T, String> {
        let Some(labels) = self.labels else { return number() };
        if let Some(&value) = labels.get(text) {
            return Ok(of_label(value));
        }
        let names = labels.keys().map(String::as_str);
        number().or_else(|_| {
            find_name(names.clone(), text).map(|index| of_label(labels[index])).ok_or_else(|| {
                let more = if labels.len() > 12 { ", …" } else { "" };
                let some = names.take(12).collect::<Vec<_>>().join(", ");
                format!("is not a label of {}: use {some}{more}, or add it to the schema", self.scalar.name())
            })
        })
    }
}

fn parse_bool(text: &str) -> Result<bool, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "y" | "1" => Ok(true),
        "false" | "no" | "n" | "0" => Ok(false),
        _ => saved_bool(&text.to_uppercase()).ok_or("is not a bool: write true or false"),
    }
}
