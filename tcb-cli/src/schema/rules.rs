//! Values that a schema states, and what it asks of a field's values beyond their type.

use std::cmp::Ordering;

use tcb_write::{Cell, Column, ColumnType, Element, Value, Values};

use super::{Field, Labels, Scalar, Side};
use crate::cells::{Locale, Reader, Shower};
use crate::text::excerpt;

/// One value in a schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal(Values);

impl Literal {
    /// The value, in the element that stores its type.
    pub fn value(&self) -> Value<'_> {
        self.0.get(0).expect("a literal holds one value")
    }

    /// The sixteen bytes of a uuid, and none of another value.
    pub fn uuid_bytes(&self) -> &[u8] {
        if let Values::Uuid(uuids) = &self.0 { uuids.as_flattened() } else { &[] }
    }

    /// Reads TOML as a cell of the same type is read.
    pub(super) fn parse(
        toml: &toml::Value,
        scalar: &Scalar,
        labels: Option<&Labels>,
    ) -> Result<Self, String> {
        let text = match (toml, scalar) {
            (toml::Value::String(text), _) => text.clone(),
            (_, Scalar::Plain(Element::String)) => {
                return Err(format!("{toml} is not a string: put it in quotes"));
            }
            (toml::Value::Array(flags), Scalar::Bitset(_)) => {
                let flags =
                    flags.iter().map(|flag| flag.as_str().map_or_else(|| flag.to_string(), Into::into));
                flags.collect::<Vec<_>>().join("|")
            }
            (toml::Value::Float(number), _) => format!("{number:?}"),
            (toml::Value::Datetime(time), _) => time.to_string(),
            _ => toml.to_string(),
        };
        let value = Reader { scalar, labels, locale: Locale::MACHINE }.read(&text);
        Self::new(value.map_err(|cause| format!("{} {cause}", excerpt(&text)))?, scalar)
    }

    /// A value that has the element of `scalar`.
    pub fn new(value: Value<'_>, scalar: &Scalar) -> Result<Self, String> {
        let mut column = Column::empty(1, ColumnType::scalar(scalar.element()));
        column.push(Some(value)).map_err(|error| error.to_string())?;
        Ok(Self(column.values))
    }
}

/// A named value for generated code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    /// Its type.
    pub scalar: Scalar,
    /// Its value.
    pub value: Literal,
    /// The only side that has it.
    pub side: Option<Side>,
}

/// What `tcb pack` and `tcb verify` ask of each value of a field. A game does not check them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// The least value.
    pub min: Option<Literal>,
    /// The greatest value.
    pub max: Option<Literal>,
    /// The only values.
    pub allowed: Allowed,
}

/// The values that a field may take.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Allowed {
    /// Any of its type.
    #[default]
    Any,
    /// An enum's labels, or a bitset's labelled bits.
    Labels,
    /// These.
    Only(Vec<Literal>),
}

impl Field {
    /// The sentence for a value that a set, or a map's keys, hold twice.
    pub fn repeated(&self, shown: &str) -> String {
        let holder = if self.list.is_some() { "the map has the key" } else { "the set has" };
        format!("{holder} {} twice: remove one", excerpt(shown))
    }

    /// Refuses a value that breaks the field's [`Rules`], in a sentence with the cure.
    pub fn check_value(&self, value: Value<'_>, labels: Option<&Labels>) -> Result<(), String> {
        let shower = Shower { scalar: &self.field_type.scalar, labels };
        let show = |value| excerpt(&shower.text(&Cell::One(value)));
        let Rules { min, max, allowed } = &self.rules;
        for (bound, side, setting) in [(min, Ordering::Less, "min"), (max, Ordering::Greater, "max")] {
            let is_broken =
                |bound: &&Literal| compare(value, bound.value()).is_none_or(|order| order == side);
            if let Some(bound) = bound.as_ref().filter(is_broken) {
                let (value, bound) = (show(value), show(bound.value()));
                let relation = if side == Ordering::Less { "at least" } else { "at most" };
                return Err(format!(
                    "{value} must be {relation} {bound}: correct it, or the field's `{setting}`"
                ));
            }
        }
        let choices: Vec<_> = match allowed {
            Allowed::Any => return Ok(()),
            Allowed::Labels if is_labelled(value, shower) => return Ok(()),
            Allowed::Only(all)
                if all.iter().any(|one| compare(value, one.value()) == Some(Ordering::Equal)) =>
            {
                return Ok(());
            }
            Allowed::Labels => {
                labels.into_iter().flat_map(Labels::keys).map(|label| excerpt(label)).collect()
            }
            Allowed::Only(all) => all.iter().map(|one| show(one.value())).collect(),
        };
        const MOST_CHOICES: usize = 12;
        let more = if choices.len() > MOST_CHOICES { ", …" } else { "" };
        let choices = choices[..choices.len().min(MOST_CHOICES)].join(", ");
        Err(format!("{} is not allowed: use {choices}{more}, or change the schema", show(value)))
    }
}

fn is_labelled(value: Value<'_>, Shower { scalar, labels }: Shower<'_>) -> bool {
    let mut numbers = labels.into_iter().flat_map(Labels::values);
    match (integer(value), scalar) {
        (Some(bits), Scalar::Bitset(_)) => numbers.fold(bits, |rest, bit| rest & !(1 << bit)) == 0,
        (found, _) => numbers.any(|&number| Some(number.into()) == found),
    }
}

/// What a column holds where it has no value.
pub fn zero(element: Element) -> Value<'static> {
    match element {
        Element::Bool => Value::Bool(false),
        Element::I64 => Value::I64(0),
        Element::F32 => Value::F32(0.0),
        Element::F64 => Value::F64(0.0),
        Element::String => Value::String(""),
        Element::Uuid => Value::Uuid([0; 16]),
        _ => Value::I32(0),
    }
}

/// The number in a value of either integer element.
pub fn integer(value: Value<'_>) -> Option<i64> {
    match value {
        Value::I32(number) => Some(number.into()),
        Value::I64(number) => Some(number),
        _ => None,
    }
}

/// Numbers compare by value, as a file's column may be narrower than its field. NaN compares with nothing.
pub(super) fn compare(left: Value<'_>, right: Value<'_>) -> Option<Ordering> {
    let float = |value| match value {
        Value::I32(number) => Some(f64::from(number)),
        Value::F32(number) => Some(number.into()),
        Value::F64(number) => Some(number),
        _ => None,
    };
    match (integer(left).zip(integer(right)), float(left).zip(float(right))) {
        (Some((left, right)), _) => Some(left.cmp(&right)),
        (_, Some((left, right))) => left.partial_cmp(&right),
        _ => Some(left.cmp(&right)),
    }
}
