//! Refuses schemas that make no sense, or that would let one field overwrite another.

use crate::image::KeyRecord;
use crate::terms::{Describe, ErrorKind, Field, Key, Layout, PointerWidth};
use crate::wire::{Context, Failed, Outcome};

/// Refuses the schema, because of the field with this tag or of none.
#[cold]
pub fn fail_on_schema(context: &mut Context, tag: u32) -> Failed {
    context.error.tag = tag;
    context.fail_without_figures(ErrorKind::BadSchema)
}

/// Returns the numbers of fields and keys, and the size of a row.
pub fn check_counts(
    context: &mut Context,
    schema: &dyn Describe,
    layout: Layout,
) -> Outcome<(u16, u16, u32)> {
    let row_size = if layout == Layout::Rows { schema.row_size() } else { 0 };
    match (schema.field_count().try_into(), schema.key_count().try_into(), i32::try_from(row_size)) {
        (Ok(fields), Ok(keys), Ok(row_size)) => Ok((fields, keys, row_size as u32)),
        _ => Err(fail_on_schema(context, 0)),
    }
}

/// Offsets matter only with a `row_size`. A field overlaps no earlier one, unless they `may_share` a cell.
#[inline(never)]
pub fn check_fields(
    context: &mut Context,
    schema: &dyn Describe,
    row_size: Option<u32>,
    pointer: PointerWidth,
    may_share: impl Fn(&Field, &Field) -> bool,
) -> Outcome {
    let mut taken = 0;
    for index in 0..schema.field_count() {
        let field = schema.field(index).ok_or_else(|| fail_on_schema(context, 0))?;
        let (of, cell) = (field.of, field.of.cell(pointer));
        let (start, end) = (field.offset, field.offset.saturating_add(cell.size as usize));
        let legal = (1..=i32::MAX as u32).contains(&field.tag)
            && (of.array || of.length == 0 && !of.element_nullable)
            && cell.size <= i32::MAX as u32;
        let is_clear_of = |other: &Field| {
            end <= other.offset
                || other.offset.wrapping_add(other.of.size(pointer)) <= start
                || may_share(&field, other)
        };
        let apart = |other: usize| schema.field(other).as_ref().is_some_and(is_clear_of);
        let placed = |row_size: u32| {
            end <= row_size as usize
                && (start as u32 | row_size) & (cell.align - 1) == 0
                && (start >= taken || (0..index).all(apart))
        };
        if !legal || !row_size.is_none_or(placed) {
            return Err(fail_on_schema(context, field.tag));
        }
        taken = taken.max(end);
    }
    Ok(())
}

/// Finds a key's fields among those of `schema`.
pub fn check_key(context: &mut Context, key: Option<Key>, schema: &dyn Describe) -> Outcome<KeyRecord> {
    let key = key
        .filter(|key| (1..=Key::MAX_FIELDS).contains(&key.tags.len()))
        .ok_or_else(|| fail_on_schema(context, 0))?;
    let mut fields = [0u16; Key::MAX_FIELDS];
    for (number, &tag) in fields.iter_mut().zip(key.tags) {
        let of = loop {
            match schema.field((*number).into()) {
                Some(field) if field.tag == tag => break field.of,
                Some(_) if usize::from(*number) + 1 < schema.field_count().min(u16::MAX.into()) => {
                    *number += 1
                }
                _ => return Err(fail_on_schema(context, tag)),
            }
        };
        if of.array && key.tags.len() > 1 || of.value.is_float() && !key.ordered {
            return Err(fail_on_schema(context, tag));
        }
    }
    Ok(KeyRecord::new(&key, fields))
}
