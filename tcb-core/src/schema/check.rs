//! Refuses schemas that make no sense, or that would let one field overwrite another.

use super::{FieldType, Key, PointerWidth};
use crate::error::{Error, ErrorKind, Result};
use crate::table::{KeyRecord, Layout, Order};
use crate::value::ValueType;

const BAD: Error = Error::of(ErrorKind::BadSchema);

pub fn check_counts([fields, keys, row_size]: [usize; 3], layout: Layout) -> Result<()> {
    let fit =
        fields.max(keys) <= u16::MAX.into() && (layout != Layout::Rows || row_size <= i32::MAX as usize);
    if fit { Ok(()) } else { Err(BAD) }
}

/// `field` gives a field's tag, type and offset. Offsets matter only with a `row_size`.
pub fn check_fields(
    count: usize,
    field: &impl Fn(usize) -> Option<(u32, FieldType, u32)>,
    row_size: Option<u32>,
    pointer: PointerWidth,
) -> Result<()> {
    let mut taken = 0;
    for index in 0..count {
        let (tag, of, start) = field(index).ok_or(BAD)?;
        let cell = of.cell(pointer);
        let end = start.saturating_add(cell.size);
        let legal = (1..=i32::MAX as u32).contains(&tag)
            && (of.array || of.length == 0 && !of.element_nullable)
            && cell.size <= i32::MAX as u32;
        let apart =
            |(_, other, at): (u32, FieldType, u32)| end <= at || at + other.cell(pointer).size <= start;
        let placed = |row_size: u32| {
            end <= row_size
                && (start | row_size) & (cell.align - 1) == 0
                && (start >= taken || (0..index).all(|other| field(other).is_some_and(apart)))
        };
        if !legal || !row_size.is_none_or(placed) {
            return Err(BAD.with_tag(tag));
        }
        taken = taken.max(end);
    }
    Ok(())
}

/// Finds a key's fields among `count` of them, whose tags and types `field` gives.
pub fn check_key(
    key: Option<Key>,
    count: usize,
    field: impl Fn(usize) -> Option<(u32, FieldType)>,
) -> Result<KeyRecord> {
    let Key { tags, unique, hashed } =
        key.filter(|key| (1..=Key::MAX_FIELDS).contains(&key.tags.len())).ok_or(BAD)?;
    let mut fields = [0; Key::MAX_FIELDS];
    for (number, &tag) in fields.iter_mut().zip(tags) {
        let found =
            (0..count).find_map(|index| Some((index, field(index).filter(|field| field.0 == tag)?.1)));
        let comparable = found.filter(|(_, of)| {
            !of.array && !of.nullable && !matches!(of.value, ValueType::F32 | ValueType::F64)
        });
        *number = comparable.ok_or(BAD.with_tag(tag))?.0 as u16;
    }
    let (order, field_count) = (if hashed { Order::Hashed } else { Order::Dense }, tags.len() as u8);
    Ok(KeyRecord {
        first: 0,
        scale: 0,
        before: 0,
        after: 0,
        buckets: 0,
        shift: 0,
        field_count,
        unique,
        order,
        fields,
    })
}
