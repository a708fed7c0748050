//! A decoder that follows `docs/format.md` a value and a bit at a time, and shares no logic with the real one.
//!
//! `None` is a refusal. Encodings go by their numbers on the wire.

use std::ops::Range;
use std::rc::Rc;

use tcb_core::format::{ColumnType, Element};
use tcb_core::{Limits, ValueType};

use super::plain_file::{Descriptor, File, Input};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Int(i64),
    F32(u32),
    F64(u64),
    Text(Rc<[u8]>),
    Uuid([u8; 16]),
}

impl Value {
    /// A value as the reader lays it out. A code is taken as a number.
    pub fn from_memory(of: ValueType, bytes: &[u8]) -> Self {
        fn read<T: bytemuck::Pod>(bytes: &[u8]) -> T {
            bytemuck::pod_read_unaligned(&bytes[..size_of::<T>()])
        }
        match of {
            ValueType::Bool | ValueType::Code8 | ValueType::U8 => Self::Int(bytes[0].into()),
            ValueType::I8 => Self::Int(read::<i8>(bytes).into()),
            ValueType::I16 => Self::Int(read::<i16>(bytes).into()),
            ValueType::U32 => Self::Int(read::<u32>(bytes).into()),
            ValueType::Code16 | ValueType::U16 => Self::Int(read::<u16>(bytes).into()),
            ValueType::Enum | ValueType::I32 | ValueType::Code32 => Self::Int(read::<i32>(bytes).into()),
            ValueType::I64 | ValueType::Ticks => Self::Int(read(bytes)),
            ValueType::F32 => Self::F32(read(bytes)),
            ValueType::F64 => Self::F64(read(bytes)),
            _ => Self::Uuid(read(bytes)),
        }
    }

    /// Whether `found` is this value, maybe widened. Widening may change the bits of a NaN.
    pub fn reads_as(&self, found: &Self) -> bool {
        match (self, found) {
            (&Self::Int(value), &Self::F64(bits)) => (value as f64).to_bits() == bits,
            (&Self::F32(value), &Self::F64(bits)) => {
                let wide = f64::from(f32::from_bits(value));
                wide.to_bits() == bits || wide.is_nan() && f64::from_bits(bits).is_nan()
            }
            _ => self == found,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub of: ColumnType,
    /// These two are empty if the column has no such bitmap.
    pub presence: Vec<bool>,
    pub element_presence: Vec<bool>,
    /// Each row's part of `values`.
    pub rows: Vec<Range<usize>>,
    pub values: Vec<Value>,
    /// The dictionary of a string column. RAW has an entry a value.
    pub entries: Vec<Value>,
    /// Whether the strings are front-coded or joined.
    pub expanded: bool,
}

impl Column {
    /// What a field is when the file lacks its column.
    pub fn missing(of: ColumnType, rows: usize) -> Self {
        let zero = raw(&mut Input::new(&[0; 16]), of.element).unwrap();
        Self {
            of,
            presence: vec![false; if of.nullable { rows } else { 0 }],
            element_presence: Vec::new(),
            rows: vec![0..usize::from(!of.array); rows],
            entries: vec![zero.clone()],
            values: vec![zero],
            expanded: false,
        }
    }

    pub fn is_present(&self, row: usize) -> bool {
        self.presence.get(row) != Some(&false)
    }

    /// A row's values as a reader sees them: none if it is absent, and `None` for a hole.
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = Option<&Value>> {
        let places = if self.is_present(row) { self.rows[row].clone() } else { 0..0 };
        places.map(|at| (self.element_presence.get(at) != Some(&false)).then(|| &self.values[at]))
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn many<T>(count: usize, mut one: impl FnMut() -> Option<T>) -> Option<Vec<T>> {
    (0..count).map(|_| one()).collect()
}

fn integers(input: &mut Input, encoding: u8, count: usize) -> Option<Vec<i32>> {
    require((1..=4).contains(&encoding))?;
    let mut values = Vec::new();
    while values.len() < count {
        let has_run = encoding == 3 || encoding == 4 && !values.is_empty();
        let run = if has_run { input.count()? } else { 1 };
        require((1..=count - values.len()).contains(&run))?;
        values.resize(values.len() + run, input.counter(32)? as i32);
    }
    if matches!(encoding, 2 | 4) {
        (1..count).for_each(|at| values[at] = values[at].wrapping_add(values[at - 1]));
    }
    Some(values)
}

/// Slots of `width` bits from a byte stream.
fn slots(input: &mut Input, count: usize, width: usize) -> Option<Vec<u64>> {
    let length = (count * width).div_ceil(8);
    let bytes = match input.byte()? {
        0 => many(length, || input.byte())?,
        inner => integers(input, inner, length)?
            .into_iter()
            .map(|byte| byte.try_into().ok())
            .collect::<Option<_>>()?,
    };
    let bit = |at: usize| u64::from(bytes[at / 8] >> (at % 8) & 1);
    Some((0..count).map(|slot| (0..width).map(|at| bit(slot * width + at) << at).sum()).collect())
}

fn bitmap(input: &mut Input, count: usize) -> Option<Vec<bool>> {
    Some(slots(input, count, 1)?.into_iter().map(|bit| bit == 1).collect())
}

fn number(element: Element, value: i64) -> Value {
    match element {
        Element::Bool => Value::Int((value as i32 != 0).into()),
        Element::I64 => Value::Int(value),
        Element::F32 => Value::F32((value as f32).to_bits()),
        Element::F64 => Value::F64((value as f64).to_bits()),
        _ => Value::Int((value as i32).into()),
    }
}

fn text(bytes: &[u8]) -> Option<Value> {
    str::from_utf8(bytes).is_ok().then(|| Value::Text(bytes.into()))
}

fn raw(input: &mut Input, element: Element) -> Option<Value> {
    Some(match element {
        Element::Varint => Value::Int(input.counter(32)?),
        Element::Bool => number(element, input.byte()?.into()),
        Element::I32 => Value::Int(i32::from_le_bytes(input.array()?).into()),
        Element::I64 => Value::Int(i64::from_le_bytes(input.array()?)),
        Element::F32 => Value::F32(u32::from_le_bytes(input.array()?)),
        Element::F64 => Value::F64(u64::from_le_bytes(input.array()?)),
        Element::Uuid => Value::Uuid(input.array()?),
        _ => input.count().and_then(|length| input.take(length)).and_then(text)?,
    })
}

fn front_coded(input: &mut Input, text_left: &mut usize) -> Option<Vec<Vec<u8>>> {
    let mut entry = Vec::new();
    many(input.count()?, || {
        let (shared, added) = (input.count()?, input.count()?);
        entry = [entry.get(..shared)?, input.take(added)?].concat();
        *text_left = text_left.checked_sub(entry.len())?;
        Some(entry.clone())
    })
}

fn dictionary(input: &mut Input, element: Element, encoding: u8, mut text_left: usize) -> Option<Vec<Value>> {
    if encoding <= 6 {
        return many(input.count()?, || raw(input, element));
    }
    let list = front_coded(input, &mut text_left)?;
    if encoding <= 8 {
        return list.iter().map(|entry| text(entry)).collect();
    }
    many(input.count()?, || {
        let pieces = many(input.count()?, || list.get(input.count()?).map(Vec::as_slice))?;
        text_left = text_left.checked_sub(pieces.iter().map(|piece| piece.len()).sum())?;
        text(&pieces.concat())
    })
}

fn values(input: &mut Input, column: &mut Column, encoding: u8, count: usize, limits: &Limits) -> Option<()> {
    use Element::*;
    let element = column.of.element;
    let numbers = |values: Vec<i32>| values.into_iter().map(|value| number(element, value.into())).collect();
    column.values = match (encoding, element) {
        (0, _) => many(count, || raw(input, element))?,
        (1..=4, I32) | (3, Varint | Bool) => numbers(integers(input, encoding, count)?),
        (10, F32 | F64) => numbers(input.byte().and_then(|inner| integers(input, inner, count))?),
        (13, Varint | Bool | I32 | I64) => {
            let (width, base) = (input.byte().filter(|width| (1..=64).contains(width))?, input.counter(64)?);
            let slots = slots(input, count, width.into())?.into_iter();
            slots.map(|slot| number(element, base.wrapping_add(slot as i64))).collect()
        }
        (5 | 6, I64 | F32 | F64 | String) | (7 | 8 | 11 | 12, String) => {
            column.entries = dictionary(input, element, encoding, limits.text_bytes as usize)?;
            column.expanded = encoding > 6;
            let indexes = integers(input, if encoding % 2 == 1 { 1 } else { 3 }, count)?.into_iter();
            indexes
                .map(|index| column.entries.get(usize::try_from(index).ok()?).cloned())
                .collect::<Option<_>>()?
        }
        _ => return None,
    };
    Some(())
}

pub fn decode(file: &File, descriptor: &Descriptor, limits: &Limits) -> Option<Column> {
    decode_from(&mut Input::new(&descriptor.block), file, descriptor, limits)
}

pub fn decode_from(
    input: &mut Input,
    file: &File,
    descriptor: &Descriptor,
    limits: &Limits,
) -> Option<Column> {
    let (wire, mut encoding, fixed) = (descriptor.wire, descriptor.encoding, file.fixed_length(descriptor));
    let (element, kind) = (*Element::ALL.get(usize::from(wire & 15))?, wire >> 4 & 3);
    let mut of = ColumnType::scalar(element);
    (of.array, of.nullable, of.element_nullable) = (kind > 0, wire & 0x40 != 0, wire & 0x80 != 0);
    require(kind <= 1 || kind == 2 && file.version() < 107)?;
    require(!of.element_nullable || of.array && file.version() > 105)?;

    let mut column = Column::missing(of, 0);
    column.values.clear();
    let within_limit = |count: &usize| !of.array || *count <= limits.elements as usize;
    if of.nullable {
        column.presence = bitmap(input, file.rows)?;
    }
    if of.element_nullable {
        column.element_presence =
            input.count().filter(within_limit).and_then(|total| bitmap(input, total))?;
    }
    let interleaved = of.array && encoding == 0;
    let lengths = if interleaved {
        many(file.rows, || {
            let length = fixed.or_else(|| input.count())?;
            column.values.extend(many(length, || raw(input, element))?);
            Some(length)
        })?
    } else if of.array {
        require(encoding == 9)?;
        encoding = input.byte()?;
        match fixed {
            Some(length) => vec![length; file.rows],
            None => {
                let inner = input.byte().filter(|inner| matches!(inner, 0 | 3))?;
                let lengths = integers(input, inner.max(1), file.rows)?.into_iter();
                lengths.map(|length| length.try_into().ok()).collect::<Option<_>>()?
            }
        }
    } else {
        vec![1; file.rows]
    };
    let mut count = 0usize;
    for length in lengths {
        column.rows.push(count..count.checked_add(length).filter(within_limit)?);
        count += length;
    }
    if !interleaved {
        values(input, &mut column, encoding, count, limits)?;
    }
    if element != Element::String || encoding == 0 {
        column.entries = if element == Element::String { column.values.clone() } else { Vec::new() };
    }
    require(input.rest().is_empty() && (!of.element_nullable || column.element_presence.len() == count))?;
    Some(column)
}
