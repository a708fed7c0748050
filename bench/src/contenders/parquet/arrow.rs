//! Columns as Arrow arrays, and the reading of them.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{
    ArrayAccessor, ArrayRef, BooleanArray, DictionaryArray, FixedSizeBinaryArray, Float32Array, Float64Array,
    Int32Array, Int64Array, ListArray, StringArray, StringViewArray,
};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field};
use tcb_core::Uuid;
use tcb_write::{Column, Values};

use crate::sink::{Array, Content, Sink, feed_all};

/// Arrow's three forms of a string column.
#[derive(Clone, Copy, PartialEq)]
pub enum Text {
    Offsets,
    Views,
    Codes,
}

pub fn array(column: &Column, text: Text) -> ArrayRef {
    let presence = if column.lengths.is_some() { &column.element_presence } else { &column.presence };
    let nulls = presence.as_deref().map(NullBuffer::from);
    let values: ArrayRef = match &column.values {
        Values::Varint(all) | Values::I32(all) => Arc::new(Int32Array::new(all.clone().into(), nulls)),
        Values::Bool(all) => Arc::new(BooleanArray::new(all.clone().into(), nulls)),
        Values::I64(all) => Arc::new(Int64Array::new(all.clone().into(), nulls)),
        Values::F32(all) => Arc::new(Float32Array::new(all.clone().into(), nulls)),
        Values::F64(all) => Arc::new(Float64Array::new(all.clone().into(), nulls)),
        Values::Uuid(all) => Arc::new(FixedSizeBinaryArray::new(16, Buffer::from(all.as_flattened()), nulls)),
        Values::String(all) => {
            let present = |index| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(index));
            let strings = all.iter().enumerate().map(|(index, string)| present(index).then_some(&**string));
            match text {
                Text::Offsets => Arc::new(strings.collect::<StringArray>()),
                Text::Views => Arc::new(strings.collect::<StringViewArray>()),
                Text::Codes => Arc::new(strings.collect::<DictionaryArray<Int32Type>>()),
            }
        }
    };
    let Some(lengths) = &column.lengths else { return values };
    let element = Field::new_list_field(values.data_type().clone(), presence.is_some());
    let offsets = OffsetBuffer::from_lengths(lengths.iter().map(|&length| length as usize));
    Arc::new(ListArray::new(
        element.into(),
        offsets,
        values,
        column.presence.as_deref().map(NullBuffer::from),
    ))
}

pub fn read(array: &ArrayRef, sink: &mut impl Sink) {
    let list = array.as_list_opt::<i32>();
    let values = list.map_or(array, ListArray::values);
    match values.data_type() {
        DataType::Boolean => read_as(list, values.as_boolean(), |value| value, sink),
        DataType::Int32 => read_as(list, values.as_primitive::<Int32Type>(), |value| value, sink),
        DataType::Int64 => read_as(list, values.as_primitive::<Int64Type>(), |value| value, sink),
        DataType::Float32 => read_as(list, values.as_primitive::<Float32Type>(), |value| value, sink),
        DataType::Float64 => read_as(list, values.as_primitive::<Float64Type>(), |value| value, sink),
        DataType::Utf8 => read_as(list, values.as_string::<i32>(), |value| value, sink),
        DataType::Utf8View => read_as(list, values.as_string_view(), |value| value, sink),
        DataType::FixedSizeBinary(_) => {
            read_as(list, values.as_fixed_size_binary(), bytemuck::pod_read_unaligned::<Uuid>, sink);
        }
        _ => {
            let codes = values.as_dictionary::<Int32Type>();
            let strings = codes.values().as_string::<i32>();
            read_as(list, codes.keys(), |code| strings.value(code as usize), sink);
        }
    }
}

fn read_as<A: ArrayAccessor, T: Content>(
    list: Option<&ListArray>,
    values: A,
    convert: impl Fn(A::Item) -> T,
    sink: &mut impl Sink,
) {
    use arrow_array::Array as _;
    let (all, nulls) = (0..values.len(), values.nulls());
    let value = |index| convert(values.value(index));
    let optional = |index| nulls.is_none_or(|nulls| nulls.is_valid(index)).then(|| value(index));
    match list {
        None if nulls.is_none() => feed_all(sink, all.map(value)),
        None => feed_all(sink, all.map(optional)),
        Some(list) => {
            let rows = list.offsets().windows(2).enumerate();
            let elements = |ends: &[i32]| Array((ends[0] as usize..ends[1] as usize).map(optional));
            feed_all(sink, rows.map(|(row, ends)| list.is_valid(row).then(|| elements(ends))));
        }
    }
}
