//! The values that a schema states: defaults and constants.

use serde::{Deserialize, Serialize};

use super::Type;
use crate::schema;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::generate) struct Literal {
    pub r#type: Type,
    pub value: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::generate) enum Value {
    Bool(bool),
    /// Also an enum, a bitset, a date or a duration.
    Integer(i64),
    Float(f64),
    Text(String),
    Uuid([u8; 16]),
}

impl Literal {
    pub(super) fn new(r#type: Type, stated: &schema::Literal) -> Self {
        let value = match stated.value() {
            tcb_write::Value::Bool(value) => Value::Bool(value),
            tcb_write::Value::I32(value) => Value::Integer(value.into()),
            tcb_write::Value::I64(value) => Value::Integer(value),
            tcb_write::Value::F32(value) => Value::Float(widened(value)),
            tcb_write::Value::F64(value) => Value::Float(value),
            tcb_write::Value::String(text) => Value::Text(text.into()),
            tcb_write::Value::Uuid(bytes) => Value::Uuid(bytes),
        };
        Self { r#type, value }
    }

    pub(super) fn is_non_finite(&self) -> bool {
        matches!(self.value, Value::Float(value) if !value.is_finite())
    }
}

/// The f64 with the same few digits, if that narrows back to `value`.
fn widened(value: f32) -> f64 {
    let short = value.to_string().parse().ok();
    short.filter(|&short: &f64| (short as f32).to_bits() == value.to_bits()).unwrap_or(value.into())
}
