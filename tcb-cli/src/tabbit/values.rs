//! One value by Tabbit's rules. Where they agree with those of other sheets, `cells` reads it.

use std::borrow::Cow;

use tcb_write::{Element, Value};

use super::Options;
use super::declarations::Declarations;
use crate::cells::{DateOrder, Locale, Reader};
use crate::schema::sheet::DateText;
use crate::schema::{Scalar, Schema};
use crate::sheet::grid::Entry;
use crate::text::excerpt;

/// As .NET's invariant culture spells numbers and dates.
const INVARIANT: Locale = Locale { date_order: Some(DateOrder::Mdy), ..Locale::MACHINE };
const TICKS_A_SECOND: i64 = 10_000_000;

/// All that reading a cell depends on.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub schema: &'a Schema,
    pub declarations: &'a Declarations,
    pub options: &'a Options,
}

impl Rules<'_> {
    /// The value of trimmed text, or the rest of a sentence about it with the cause and the cure.
    pub fn read<'t>(&self, text: &'t str, scalar: &Scalar) -> Result<Value<'t>, String> {
        let reader = Reader { scalar, labels: self.schema.labels(scalar), locale: INVARIANT };
        let read = |text: &str| reader.read_value(text);
        match scalar {
            Scalar::Plain(Element::String) => Ok(Value::String(if text == "\\-" { "-" } else { text })),
            Scalar::Plain(Element::Bool) => match text.parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(Value::Bool(number != 0.0)),
                _ if text.is_empty() => Ok(Value::Bool(false)),
                _ => read(text),
            },
            Scalar::Enum(of) => {
                let declared = self.declarations.enums.get(&of.name);
                let is_label = reader.labels.is_some_and(|labels| labels.contains_key(text));
                let alias = declared.and_then(|declared| declared.aliases.get(text)).filter(|_| !is_label);
                let value = alias.map_or_else(|| read(text), |&number| Ok(Value::I32(number)))?;
                let mut numbers = reader.labels.into_iter().flat_map(|labels| labels.values());
                match is_label || numbers.any(|&number| value == Value::I32(number)) {
                    true => Ok(value),
                    false => Err(format!("is the number of no label of {}: correct it", of.name)),
                }
            }
            Scalar::Date => match read(text)? {
                Value::I64(ticks) if text.parse::<jiff::Timestamp>().is_err() => {
                    let offset = i64::from(self.options.utc_offset.seconds()) * TICKS_A_SECOND;
                    let utc = ticks.checked_sub(offset).filter(|&utc| utc >= 0);
                    utc.map(Value::I64).ok_or("is before the year 1 in UTC: correct it".into())
                }
                with_offset => Ok(with_offset),
            },
            // .NET takes a number alone as days, and two as hours and minutes.
            Scalar::Duration if text.parse::<i32>().is_ok() => read(&format!("{text}d")),
            Scalar::Duration if text.matches(':').count() == 1 => read(&format!("{text}:00")),
            Scalar::Bitset(_) if text.starts_with('-') => Err("has a sign, and flags have none".into()),
            _ => match read(&without_underscores(text))? {
                Value::F32(number) if !number.is_finite() => Err(NOT_FINITE.into()),
                Value::F64(number) if !number.is_finite() => Err(NOT_FINITE.into()),
                value => Ok(value),
            },
        }
    }
}

const NOT_FINITE: &str = "is not a finite number: correct it";

fn without_underscores(text: &str) -> Cow<'_, str> {
    let is_grouped = text.contains('_') && !text.contains(',') && !text.split('_').any(str::is_empty);
    if is_grouped { text.replace('_', "").into() } else { text.into() }
}

pub(super) fn integer(text: &str) -> Result<i32, String> {
    let reader = Reader { scalar: &Scalar::Plain(Element::I32), labels: None, locale: INVARIANT };
    match reader.read_value(&without_underscores(text))? {
        Value::I32(number) => Ok(number),
        _ => Err("is not a whole number".into()),
    }
}

/// A cell's text. A workbook's number is spelled for a value of `scalar`.
pub(super) fn text_of<'a>(
    entry: Option<Entry<'a>>,
    scalar: &Scalar,
    dates: Option<DateText>,
) -> Result<Cow<'a, str>, String> {
    match entry {
        Some(Entry::Figure(figure)) => figure.spell(scalar, dates).map(Cow::Owned),
        Some(Entry::Bad { text: "", cause }) => Err(cause.into()),
        Some(Entry::Bad { text, cause }) => Err(format!("{} {cause}", excerpt(text))),
        _ => Ok(entry.map(Entry::label).unwrap_or_default()),
    }
}
