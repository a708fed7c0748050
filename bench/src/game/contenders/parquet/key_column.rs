//! An Arrow array of any type that a key can have, with that type looked up once.

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{ArrayRef, FixedSizeBinaryArray, StringArray, StringViewArray};
use arrow_buffer::ScalarBuffer;
use arrow_schema::DataType;
use tcb_write::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Part<'a> {
    Number(i64),
    Bytes(&'a [u8]),
}

impl<'a> Part<'a> {
    pub fn of(value: &'a Value) -> Self {
        match value {
            Value::I32(number) => Self::Number((*number).into()),
            Value::I64(number) => Self::Number(*number),
            Value::String(text) => Self::Bytes(text.as_bytes()),
            Value::Uuid(bytes) => Self::Bytes(bytes),
            other => unreachable!("no key has {other:?}"),
        }
    }
}

pub enum KeyColumn {
    I32(ScalarBuffer<i32>),
    I64(ScalarBuffer<i64>),
    Uuids(FixedSizeBinaryArray),
    Offsets(StringArray),
    Views(StringViewArray),
    Codes { codes: ScalarBuffer<i32>, strings: StringArray },
}

impl KeyColumn {
    /// It shares the array's buffers.
    pub fn new(array: &ArrayRef) -> Self {
        match array.data_type() {
            DataType::Int32 => Self::I32(array.as_primitive::<Int32Type>().values().clone()),
            DataType::Int64 => Self::I64(array.as_primitive::<Int64Type>().values().clone()),
            DataType::FixedSizeBinary(_) => Self::Uuids(array.as_fixed_size_binary().clone()),
            DataType::Utf8 => Self::Offsets(array.as_string().clone()),
            DataType::Utf8View => Self::Views(array.as_string_view().clone()),
            _ => {
                let coded = array.as_dictionary::<Int32Type>();
                Self::Codes {
                    codes: coded.keys().values().clone(),
                    strings: coded.values().as_string().clone(),
                }
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Part<'_> {
        match self {
            Self::I32(numbers) => Part::Number(numbers[row].into()),
            Self::I64(numbers) => Part::Number(numbers[row]),
            Self::Uuids(uuids) => Part::Bytes(uuids.value(row)),
            Self::Offsets(strings) => Part::Bytes(strings.value(row).as_bytes()),
            Self::Views(strings) => Part::Bytes(strings.value(row).as_bytes()),
            Self::Codes { codes, strings } => Part::Bytes(strings.value(codes[row] as usize).as_bytes()),
        }
    }
}
