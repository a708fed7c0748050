//! From values to text that [`Reader`](super::Reader) reads back.

use tcb_write::{Cell, Element, Value};
use uuid::Uuid;

use super::time;
use crate::schema::{Field, Labels, Scalar, Schema};
use crate::text::quoted;

/// Shows values of one type.
#[derive(Clone, Copy)]
pub struct Shower<'s> {
    /// What the values mean.
    pub scalar: &'s Scalar,
    /// The labels of an enum or bitset.
    pub labels: Option<&'s Labels>,
}

impl<'s> Shower<'s> {
    /// Shows values as their elements, with no further meaning.
    pub const PLAIN: Self = Self { scalar: &Scalar::Plain(Element::String), labels: None };

    /// Shows the values of `field`.
    pub fn of(field: &'s Field, schema: &'s Schema) -> Self {
        let scalar = &field.field_type.scalar;
        Self { scalar, labels: schema.labels(scalar) }
    }

    /// A cell of a sheet: nothing if it is absent, and an array as JSON.
    pub fn text(&self, cell: &Cell<'_>) -> String {
        match cell {
            Cell::Absent => String::new(),
            Cell::One(value) => self.spell(*value).0,
            Cell::Many(_) => self.json(cell),
        }
    }

    /// A JSON value. What JSON has no literal for, such as a date or NaN, is a string.
    pub fn json(&self, cell: &Cell<'_>) -> String {
        Self::json_with(cell, |value| match self.spell(value) {
            (literal, true) => literal,
            (text, false) => quoted(&text),
        })
    }

    /// A JSON value, with each present value spelled by `spell`.
    pub fn json_with(cell: &Cell<'_>, spell: impl Fn(Value<'_>) -> String) -> String {
        let or_null = |value: Option<Value<'_>>| value.map_or("null".into(), &spell);
        match cell {
            Cell::Absent => or_null(None),
            Cell::One(value) => spell(*value),
            Cell::Many(elements) => {
                format!("[{}]", elements.iter().map(or_null).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// The text, and whether it is also a JSON literal.
    fn spell(&self, value: Value<'_>) -> (String, bool) {
        match (value, self.scalar) {
            (Value::I64(ticks), Scalar::Date) => (time::show_date(ticks), false),
            (Value::I64(ticks), Scalar::Duration) => (time::show_duration(ticks), false),
            (Value::I64(bits), Scalar::Bitset(_)) => (self.spell_bits(bits), false),
            (Value::I64(value), _) => (value.to_string(), true),
            (Value::I32(value), Scalar::Bitset(_)) => (self.spell_bits(value.into()), false),
            (Value::I32(value), _) => match self.labelled().find(|&(_, number)| number == value) {
                Some((label, _)) => (label.into(), false),
                None => (value.to_string(), true),
            },
            (Value::Bool(value), _) => (value.to_string(), true),
            (Value::F32(value), _) => (format!("{value:?}"), value.is_finite()),
            (Value::F64(value), _) => (format!("{value:?}"), value.is_finite()),
            (Value::String(text), _) => (text.into(), false),
            (Value::Uuid(bytes), _) => (Uuid::from_bytes_le(bytes).to_string(), false),
        }
    }

    fn labelled(&self) -> impl Iterator<Item = (&str, i32)> {
        self.labels.into_iter().flatten().map(|(label, &number)| (label.as_str(), number))
    }

    fn spell_bits(&self, mut bits: i64) -> String {
        let mut parts = Vec::new();
        for (label, bit) in self.labelled() {
            if bits & 1 << bit != 0 {
                bits &= !(1 << bit);
                parts.push(label.to_owned());
            }
        }
        match bits {
            0 if parts.is_empty() => parts.push("0".into()),
            0 => {}
            unlabelled => parts.push(format!("{unlabelled:#x}")),
        }
        parts.join("|")
    }
}
