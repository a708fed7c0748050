//! Starts an image: checks the schema, takes the first memory, and writes the records.

use super::filling::Filling;
use super::schema_check::{check_counts, check_fields, check_key, fail_on_schema};
use super::shapes::Shapes;
use super::site::{Site, put};
use crate::image::{Details, FieldRecord, TableRecord, record, record_mut};
use crate::kernels::Kernels;
use crate::terms::{Describe, ErrorKind, Field, Key, Layout};
use crate::wire::{Context, OrInternal, Outcome};

/// A dry space has no directory, so measuring goes on reading the schema itself.
pub fn begin(
    site: &mut Site,
    context: &mut Context,
    schema: &dyn Describe,
    shapes: Option<&Shapes>,
) -> Outcome {
    let (layout, rows) = (site.settings.layout, site.file.rows);
    let (fields, keys, row_size) = check_counts(context, schema, layout)?;
    let portable = site.file.options.kernels == Kernels::PORTABLE;
    site.table = TableRecord { rows, row_size, fields, keys, layout, portable, ..Default::default() };
    if !site.space.dry {
        site.space.need(context, site.settings.peak.into())?;
    }
    take_memory(site, context)?;
    copy_fields(site, context, schema, shapes)?;
    let (table, pointer) = (&{ site.table }, site.settings.pointer);
    let copied = Copied { memory: site.arena.free_bytes(), table };
    let may_share = |field: &Field, other: &Field| {
        shapes.is_some_and(|shapes| shapes.lie_side_by_side(field, other, pointer))
    };
    check_fields(
        context,
        if site.space.dry { schema } else { &copied },
        table.placed_row_size(),
        pointer,
        may_share,
    )?;
    for number in 0..keys {
        let first_field = copy_key(site, context, schema, number)?;
        shapes.map_or(Ok(()), |shapes| shapes.add_key(site, context, first_field))?;
    }
    Ok(())
}

/// A field as the directory has it, or in a dry space as the schema does.
pub fn field_record(site: &mut Site, schema: Option<&dyn Describe>, number: u16) -> Option<FieldRecord> {
    if !site.space.dry {
        return record(site.arena.free_bytes(), TableRecord::field_at(number)).copied();
    }
    let field = schema?.field(number.into())?;
    let mut record = FieldRecord::new(field.tag, field.of, field.required, 0);
    record.details = field.has_details().into();
    Some(record)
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

/// The copy is what gets checked, so that nothing depends on the schema answering the same twice.
#[inline(never)]
fn copy_fields(
    site: &mut Site,
    context: &mut Context,
    schema: &dyn Describe,
    shapes: Option<&Shapes>,
) -> Outcome {
    let (table, is_real) = (&{ site.table }, !site.space.dry);
    if is_real {
        put(context, site.arena.free_bytes(), 0, table)?;
    }
    for number in 0..table.fields {
        let field = schema.field(number.into()).ok_or_else(|| fail_on_schema(context, 0))?;
        let offset = table.placed_row_size().map_or(0, |_| u32::try_from(field.offset).unwrap_or(u32::MAX));
        let mut record =
            FieldRecord::new(field.tag, field.of, field.required, table.cells.saturating_add(offset));
        if field.has_details() {
            let shapes = shapes.ok_or_else(|| context.fail_without_figures(ErrorKind::ShapesNotLinked))?;
            record.details = shapes.add_field(site, context, number, &field)?;
        }
        if is_real {
            put(context, site.arena.free_bytes(), TableRecord::field_at(number), &record)?;
        }
    }
    Ok(())
}

/// Returns the number of the key's first field.
#[inline(never)]
fn copy_key(site: &mut Site, context: &mut Context, schema: &dyn Describe, number: u16) -> Outcome<u16> {
    let (table, memory) = (&site.table, site.arena.free_bytes());
    let copied = Copied { memory, table };
    let key = check_key(context, schema.key(number.into()), if site.space.dry { schema } else { &copied })?;
    if !site.space.dry {
        for &field in key.fields.iter().take(key.field_count.into()) {
            record_mut::<FieldRecord>(memory, TableRecord::field_at(field)).or_internal(context)?.keyed =
                true;
        }
        put(context, memory, table.key_at(number), &key)?;
    }
    Ok(key.fields[0])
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
        field.member = Details::of(self.memory, record).and_then(Details::member);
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
