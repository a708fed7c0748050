//! Refuses schemas that make no sense, or that would let one field overwrite another.

use super::{Describe, Key, PointerWidth};
use crate::error::ErrorKind;
use crate::streams::{Block, Failed, Outcome};
use crate::table::{KeyRecord, Layout, Order};
use crate::value::ValueType;

/// Refuses the schema, because of the field with this tag or of none.
#[cold]
pub fn bad(block: &mut Block, tag: u32) -> Failed {
    block.error.tag = tag;
    block.refuse(ErrorKind::BadSchema, 0, 0)
}

/// Returns the numbers of fields and keys, and the size of a row.
pub fn check_counts(block: &mut Block, schema: &dyn Describe, layout: Layout) -> Outcome<(u16, u16, u32)> {
    let row_size = if layout == Layout::Rows { schema.row_size() } else { 0 };
    match (schema.field_count().try_into(), schema.key_count().try_into(), i32::try_from(row_size)) {
        (Ok(fields), Ok(keys), Ok(row_size)) => Ok((fields, keys, row_size as u32)),
        _ => Err(bad(block, 0)),
    }
}

/// Offsets matter only with a `row_size`.
pub fn check_fields(
    block: &mut Block,
    schema: &dyn Describe,
    row_size: Option<u32>,
    pointer: PointerWidth,
) -> Outcome {
    let mut taken = 0;
    for index in 0..schema.field_count() {
        let field = schema.field(index).ok_or_else(|| bad(block, 0))?;
        let (of, cell) = (field.of, field.of.cell(pointer));
        let (start, end) = (field.offset, field.offset.saturating_add(cell.size as usize));
        let legal = (1..=i32::MAX as u32).contains(&field.tag)
            && (of.array || of.length == 0 && !of.element_nullable)
            && cell.size <= i32::MAX as u32;
        let apart = |other: usize| {
            let other = schema.field(other);
            other.is_some_and(|other| {
                end <= other.offset || other.offset.wrapping_add(other.of.size(pointer)) <= start
            })
        };
        let placed = |row_size: u32| {
            end <= row_size as usize
                && (start as u32 | row_size) & (cell.align - 1) == 0
                && (start >= taken || (0..index).all(apart))
        };
        if !legal || !row_size.is_none_or(placed) {
            return Err(bad(block, field.tag));
        }
        taken = taken.max(end);
    }
    Ok(())
}

/// Finds a key's fields among those of `schema`.
pub fn check_key(block: &mut Block, key: Option<Key>, schema: &dyn Describe) -> Outcome<KeyRecord> {
    let Key { tags, unique, hashed } =
        key.filter(|key| (1..=Key::MAX_FIELDS).contains(&key.tags.len())).ok_or_else(|| bad(block, 0))?;
    let mut fields = [0u16; Key::MAX_FIELDS];
    for (number, &tag) in fields.iter_mut().zip(tags) {
        let of = loop {
            match schema.field((*number).into()) {
                Some(field) if field.tag == tag => break field.of,
                Some(_) if usize::from(*number) + 1 < schema.field_count().min(u16::MAX.into()) => {
                    *number += 1
                }
                _ => return Err(bad(block, tag)),
            }
        };
        if of.array || of.nullable || matches!(of.value, ValueType::F32 | ValueType::F64) {
            return Err(bad(block, tag));
        }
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
