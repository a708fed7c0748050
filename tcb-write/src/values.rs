//! Values of the eight elements, one at a time and as a stream.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::Element;

/// One value. Floats are equal when their bits are, and are ordered as by `total_cmp`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the variants are the elements")]
pub enum Value<'a> {
    Bool(bool),
    /// A value of either [`Element::I32`] or [`Element::Varint`].
    I32(i32),
    I64(i64),
    F32(f32),
    F64(f64),
    String(&'a str),
    /// In the order of the wire, which is that of a .NET `Guid`.
    Uuid([u8; 16]),
}

impl Value<'_> {
    /// The kind, then a number or bytes that order values of that kind.
    fn key(&self) -> (u8, i64, &[u8]) {
        match self {
            Self::Bool(value) => (0, i64::from(*value), &[]),
            Self::I32(value) => (1, i64::from(*value), &[]),
            Self::I64(value) => (2, *value, &[]),
            Self::F32(value) => (3, float_order(i64::from(value.to_bits().cast_signed())), &[]),
            Self::F64(value) => (4, float_order(value.to_bits().cast_signed()), &[]),
            Self::String(value) => (5, 0, value.as_bytes()),
            Self::Uuid(value) => (6, 0, value),
        }
    }
}

/// Negative floats count away from zero, so their magnitude bits are flipped.
fn float_order(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl Ord for Value<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Value<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// All values of a column: one a row, or for an array column all rows' elements in a row.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the variants are the elements")]
pub enum Values {
    Varint(Vec<i32>),
    Bool(Vec<bool>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
    /// Shared, so that many rows of few strings hold few strings.
    String(Vec<Arc<str>>),
    Uuid(Vec<[u8; 16]>),
}

/// Runs `$body` on the vector, whatever its element.
macro_rules! with_vector {
    ($values:expr, $vector:ident => $body:expr) => {
        match $values {
            Values::Varint($vector) | Values::I32($vector) => $body,
            Values::Bool($vector) => $body,
            Values::I64($vector) => $body,
            Values::F32($vector) => $body,
            Values::F64($vector) => $body,
            Values::String($vector) => $body,
            Values::Uuid($vector) => $body,
        }
    };
}

impl Values {
    /// No values yet.
    pub fn new(element: Element) -> Self {
        match element {
            Element::Varint => Self::Varint(Vec::new()),
            Element::Bool => Self::Bool(Vec::new()),
            Element::I32 => Self::I32(Vec::new()),
            Element::I64 => Self::I64(Vec::new()),
            Element::F32 => Self::F32(Vec::new()),
            Element::F64 => Self::F64(Vec::new()),
            Element::String => Self::String(Vec::new()),
            Element::Uuid => Self::Uuid(Vec::new()),
            other => unreachable!("{other:?} is newer than this version of tcb-write"),
        }
    }

    /// Strings from anything that yields text.
    pub fn strings(strings: impl IntoIterator<Item = impl Into<Arc<str>>>) -> Self {
        Self::String(strings.into_iter().map(Into::into).collect())
    }

    /// What each value is.
    pub fn element(&self) -> Element {
        match self {
            Self::Varint(_) => Element::Varint,
            Self::Bool(_) => Element::Bool,
            Self::I32(_) => Element::I32,
            Self::I64(_) => Element::I64,
            Self::F32(_) => Element::F32,
            Self::F64(_) => Element::F64,
            Self::String(_) => Element::String,
            Self::Uuid(_) => Element::Uuid,
        }
    }

    /// How many values there are.
    pub fn len(&self) -> usize {
        with_vector!(self, vector => vector.len())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value at `index`.
    pub fn get(&self, index: usize) -> Option<Value<'_>> {
        Some(match self {
            Self::Varint(vector) | Self::I32(vector) => Value::I32(*vector.get(index)?),
            Self::Bool(vector) => Value::Bool(*vector.get(index)?),
            Self::I64(vector) => Value::I64(*vector.get(index)?),
            Self::F32(vector) => Value::F32(*vector.get(index)?),
            Self::F64(vector) => Value::F64(*vector.get(index)?),
            Self::String(vector) => Value::String(vector.get(index)?),
            Self::Uuid(vector) => Value::Uuid(*vector.get(index)?),
        })
    }

    /// Every value in order, the zeroes under absent ones included.
    pub fn iter(&self) -> impl Iterator<Item = Value<'_>> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    /// Appends `value`, or the element's zero. Returns false if it is of another element.
    pub(crate) fn push(&mut self, value: Option<Value<'_>>) -> bool {
        match (self, value) {
            (values, None) => with_vector!(values, vector => vector.push(Default::default())),
            (Self::Varint(vector) | Self::I32(vector), Some(Value::I32(value))) => vector.push(value),
            (Self::Bool(vector), Some(Value::Bool(value))) => vector.push(value),
            (Self::I64(vector), Some(Value::I64(value))) => vector.push(value),
            (Self::F32(vector), Some(Value::F32(value))) => vector.push(value),
            (Self::F64(vector), Some(Value::F64(value))) => vector.push(value),
            (Self::String(vector), Some(Value::String(value))) => vector.push(value.into()),
            (Self::Uuid(vector), Some(Value::Uuid(value))) => vector.push(value),
            _ => return false,
        }
        true
    }

    /// Appends `more`, whose strings stay shared. Values of another element are left out.
    pub(crate) fn append(&mut self, more: &Self) {
        match (self, more) {
            (Self::String(own), Self::String(more)) => own.extend_from_slice(more),
            (own, _) => more.iter().for_each(|value| _ = own.push(Some(value))),
        }
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        with_vector!(self, vector => vector.truncate(len));
    }

    pub(crate) fn reorder(&mut self, order: &[usize]) {
        with_vector!(self, vector => reorder(vector, order));
    }
}

pub(crate) fn reorder<T: Clone>(vector: &mut Vec<T>, order: &[usize]) {
    *vector = order.iter().map(|&index| vector[index].clone()).collect();
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        self.element() == other.element() && self.iter().eq(other.iter())
    }
}

impl Eq for Values {}
