//! Writes the records that a table starts with.

use bytemuck::NoUninit;

use super::fill::Filling;
use super::measure::Measurement;
use super::space::Space;
use crate::file::File;
use crate::kernels::Kernels;
use crate::schema::{self, Describe, Field, Key, PointerWidth};
use crate::streams::{Block, Outcome};
use crate::table::{FieldRecord, Layout, Order, TableRecord, plain};

/// Makes the table's own record, but for where its rows are.
pub fn describe(
    block: &mut Block,
    file: &File,
    schema: &dyn Describe,
    layout: Layout,
    table: &mut TableRecord,
) -> Outcome {
    let (fields, keys, row_size) = schema::check_counts(block, schema, layout)?;
    let portable = file.options.kernels == Kernels::PORTABLE;
    *table = TableRecord { rows: file.rows, row_size, fields, keys, layout, portable, ..Default::default() };
    Ok(())
}

/// Takes what a table needs before any field is opened. Returns where its fields wait.
pub fn take_memory(block: &mut Block, space: &mut Space, table: &mut TableRecord) -> Outcome<u32> {
    space.resident(block, table.key_at(table.keys.into()).into(), 1)?;
    let waiting = match table.layout {
        Layout::Rows => {
            table.cells = space.resident(block, u64::from(table.rows) * u64::from(table.row_size), 16)?;
            table.fields
        }
        Layout::Columns => table.fields.min(1),
        Layout::Compact => 0,
    };
    space.temporary(block, (usize::from(waiting) * size_of::<Filling>()) as u64, 0)
}

/// Copies the schema. The copy is what gets checked, so that nothing depends on it answering the same twice.
pub fn write(
    block: &mut Block,
    memory: &mut [u8],
    table: &TableRecord,
    schema: &dyn Describe,
    measured: &Measurement,
) -> Outcome {
    put(memory, 0, table);
    for index in 0..table.fields.into() {
        let field = schema.field(index).ok_or_else(|| schema::bad(block, 0))?;
        let offset = table.placed_row_size().map_or(0, |_| u32::try_from(field.offset).unwrap_or(u32::MAX));
        let record =
            FieldRecord::new(field.tag, field.of, field.required, table.cells.saturating_add(offset));
        put(memory, TableRecord::field_at(index), &record);
    }
    schema::check_fields(block, &Copied { memory, table }, table.placed_row_size(), PointerWidth::NATIVE)?;
    for index in 0..table.keys.into() {
        let mut key = schema::check_key(block, schema.key(index), &Copied { memory, table })?;
        if measured.is_hashed(index) {
            key.order = Order::Hashed;
        }
        put(memory, table.key_at(index), &key);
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
        let record: &FieldRecord =
            plain(self.memory, TableRecord::field_at(index)).filter(|_| index < self.field_count())?;
        Some(Field::new(record.tag, "", record.of, (record.cells - self.table.cells) as usize))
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

/// Writes a record into memory that was taken for it.
pub fn put<T: NoUninit>(memory: &mut [u8], at: u32, record: &T) {
    put_bytes(memory, at, bytemuck::must_cast_slice(core::slice::from_ref(record)));
}

#[cfg_attr(target_os = "none", inline(never))]
pub fn put_bytes(memory: &mut [u8], at: u32, bytes: &[u8]) {
    if let Some(place) = memory.get_mut(at as usize..).and_then(|rest| rest.get_mut(..bytes.len())) {
        place.copy_from_slice(bytes);
    }
}
