//! Starts an image: checks the schema, takes the first memory, and writes the records.

use super::details;
use super::filling::Filling;
use super::schema_check::{bad, check_counts, check_fields, check_key};
use super::site::{Site, put};
use crate::image::{Details, FieldRecord, TableRecord, record, record_mut};
use crate::kernels::Kernels;
use crate::terms::{Describe, Field, Key, Layout};
use crate::wire::{Context, OrInternal, Outcome};

/// A dry space has no directory, so measuring goes on reading the schema itself.
pub fn begin(site: &mut Site, context: &mut Context, schema: &dyn Describe) -> Outcome {
    let (layout, rows) = (site.settings.layout, site.file.rows);
    let (fields, keys, row_size) = check_counts(context, schema, layout)?;
    let portable = site.file.options.kernels == Kernels::PORTABLE;
    site.table = TableRecord { rows, row_size, fields, keys, layout, portable, ..Default::default() };
    if site.space.dry {
        check_fields(context, schema, site.table.placed_row_size(), site.settings.pointer)?;
        for number in 0..keys {
            check_key(context, schema.key(number.into()), schema)?;
        }
        take_memory(site, context)?;
        for number in 0..fields {
            let field = schema.field(number.into()).ok_or_else(|| bad(context, 0))?;
            details::add(site, context, schema, &field)?;
        }
        return Ok(());
    }
    site.space.need(context, site.settings.peak.into())?;
    take_memory(site, context)?;
    write(site, context, schema)
}

/// Takes what a table needs before any field is opened.
fn take_memory(site: &mut Site, context: &mut Context) -> Outcome {
    let (table, space) = (&mut site.table, &mut site.space);
    space.resident(context, table.key_at(table.keys).into(), 1)?;
    let waiting = match table.layout {
        Layout::Rows => {
            table.cells = space.resident(context, u64::from(table.rows) * u64::from(table.row_size), 16)?;
            table.fields
        }
        Layout::Columns => table.fields.min(1),
        Layout::Compact => 0,
    };
    site.fillings = space.temporary(context, (usize::from(waiting) * size_of::<Filling>()) as u64, 0)?;
    Ok(())
}

/// Copies the schema. The copy is what gets checked, so that nothing depends on it answering the same twice.
fn write(site: &mut Site, context: &mut Context, schema: &dyn Describe) -> Outcome {
    let table = &{ site.table };
    put(context, site.arena.free_bytes(), 0, table)?;
    for number in 0..table.fields {
        let field = schema.field(number.into()).ok_or_else(|| bad(context, 0))?;
        let offset = table.placed_row_size().map_or(0, |_| u32::try_from(field.offset).unwrap_or(u32::MAX));
        let mut record =
            FieldRecord::new(field.tag, field.of, field.required, table.cells.saturating_add(offset));
        record.details = details::add(site, context, schema, &field)?;
        put(context, site.arena.free_bytes(), TableRecord::field_at(number), &record)?;
    }
    let memory = site.arena.free_bytes();
    check_fields(context, &Copied { memory, table }, table.placed_row_size(), site.settings.pointer)?;
    for number in 0..table.keys {
        let key = check_key(context, schema.key(number.into()), &Copied { memory, table })?;
        for &field in key.fields.iter().take(key.field_count.into()) {
            record_mut::<FieldRecord>(memory, TableRecord::field_at(field)).or_internal(context)?.keyed =
                true;
        }
        put(context, memory, table.key_at(number), &key)?;
    }
    Ok(())
}

/// The fields as they were written.
struct Copied<'t> {
    memory: &'t [u8],
    table: &'t TableRecord,
}

impl Describe for Copied<'_> {
    fn field_count(&self) -> usize {
        self.table.fields.into()
    }

    fn field(&self, index: usize) -> Option<Field<'_>> {
        let record: &FieldRecord = record(self.memory, TableRecord::field_at(index as u16))
            .filter(|_| index < self.field_count())?;
        let mut field = Field::new(record.tag, "", record.of, (record.cells - self.table.cells) as usize);
        if record.details != 0 {
            let details = Details::of(self.memory, record)?;
            (field.distinct, field.member) = (details.distinct, details.member());
        }
        Some(field)
    }

    fn key_count(&self) -> usize {
        0
    }

    fn key(&self, _: usize) -> Option<Key<'_>> {
        None
    }

    fn row_size(&self) -> usize {
        self.table.row_size as usize
    }
}
