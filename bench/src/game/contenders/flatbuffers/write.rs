//! Writes a table as `code::schema` describes it, with the calls that `flatc` would generate.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, ensure};
use flatbuffers::{
    FlatBufferBuilder, Push, UnionWIPOffset, VOffsetT, WIPOffset, field_index_to_field_offset,
};
use tcb_write::{Column, ColumnType, Values};

use crate::game::{Key, Table};

#[derive(Clone, Copy)]
struct Field {
    of: ColumnType,
    slot: VOffsetT,
}

impl Field {
    fn holes_slot(self) -> VOffsetT {
        self.slot + size_of::<VOffsetT>() as VOffsetT
    }
}

pub fn file(table: &Table) -> Result<Vec<u8>> {
    let columns = &table.source.table.columns;
    ensure!(columns.len() < 2048, "too many columns for a FlatBuffers table");
    let mut slots = 0;
    let fields = columns.iter().map(|column| {
        let field = Field { of: column.column_type(), slot: field_index_to_field_offset(slots) };
        slots += 1 + VOffsetT::from(field.of.element_nullable);
        ((column, field), 0)
    });
    // Wide fields come first, as in generated code, so that rows need no padding.
    let mut fields: Vec<_> = fields.collect();
    fields.sort_by_key(|((_, Field { of, .. }), _)| {
        std::cmp::Reverse(of.element.raw_size().filter(|_| !of.array).unwrap_or(4))
    });
    let mut writer = Writer::default();
    let rows: Vec<_> = (0..table.rows()).map(|row| writer.row(&mut fields, row)).collect();
    let builder = &mut writer.builder;
    let mut vectors = vec![Some(builder.create_vector(&rows).as_union_value())];
    for key in &table.keys {
        vectors.push(order(table, key).map(|order| builder.create_vector(&order).as_union_value()));
    }
    let root = builder.start_table();
    for (vector, index) in vectors.into_iter().zip(0..) {
        vector
            .into_iter()
            .for_each(|vector| builder.push_slot_always(field_index_to_field_offset(index), vector));
    }
    let root = builder.end_table(root);
    builder.finish_minimal(root);
    Ok(builder.finished_data().to_vec())
}

/// The rows' numbers sorted by the key, unless the rows are in that order already.
fn order(table: &Table, key: &Key) -> Option<Vec<u32>> {
    let mut order: Vec<_> = (0..table.rows() as u32).collect();
    order.sort_by_cached_key(|&row| table.key_of(key, row as usize));
    (!order.is_sorted()).then_some(order)
}

#[derive(Default)]
struct Writer<'t> {
    builder: FlatBufferBuilder<'t>,
    /// Equal strings are stored once.
    strings: HashMap<&'t str, WIPOffset<&'t str>>,
}

impl<'t> Writer<'t> {
    /// Each of `columns` comes with the index of its next value.
    fn row(&mut self, columns: &mut [((&'t Column, Field), usize)], row: usize) -> WIPOffset<UnionWIPOffset> {
        let present = |column: &Column| column.presence.as_ref().is_none_or(|presence| presence[row]);
        let mut children = Vec::new();
        for ((column, field), next) in columns.iter_mut() {
            let first = *next;
            *next += column.lengths.as_ref().map_or(1, |lengths| lengths[row] as usize);
            match &column.values {
                _ if !present(column) => {}
                values if field.of.array => {
                    children.push((field.slot, self.vector(values, first..*next)));
                    if let Some(holes) = &column.element_presence {
                        let holes = self.builder.create_vector(&holes[first..*next]);
                        children.push((field.holes_slot(), holes.as_union_value()));
                    }
                }
                Values::String(all) => children.push((field.slot, self.string(&all[row]).as_union_value())),
                _ => {}
            }
        }
        let table = self.builder.start_table();
        for &((column, field), _) in
            columns.iter().filter(|((column, field), _)| present(column) && !field.of.array)
        {
            match &column.values {
                Values::Varint(all) | Values::I32(all) => self.scalar(field, all[row], all[row] == 0),
                Values::Bool(all) => self.scalar(field, all[row], !all[row]),
                Values::I64(all) => self.scalar(field, all[row], all[row] == 0),
                Values::F32(all) => self.scalar(field, all[row], all[row].to_bits() == 0),
                Values::F64(all) => self.scalar(field, all[row], all[row].to_bits() == 0),
                Values::Uuid(all) => self.scalar(field, Guid(all[row]), false),
                Values::String(_) => {}
            }
        }
        children.into_iter().for_each(|(slot, child)| self.builder.push_slot_always(slot, child));
        self.builder.end_table(table).as_union_value()
    }

    fn scalar(&mut self, field: Field, value: impl Push, is_default: bool) {
        if field.of.nullable || !is_default {
            self.builder.push_slot_always(field.slot, value);
        }
    }

    fn string(&mut self, string: &'t str) -> WIPOffset<&'t str> {
        *self.strings.entry(string).or_insert_with(|| self.builder.create_string(string))
    }

    fn vector(&mut self, values: &'t Values, range: Range<usize>) -> WIPOffset<UnionWIPOffset> {
        match values {
            Values::Varint(all) | Values::I32(all) => {
                self.builder.create_vector(&all[range]).as_union_value()
            }
            Values::Bool(all) => self.builder.create_vector(&all[range]).as_union_value(),
            Values::I64(all) => self.builder.create_vector(&all[range]).as_union_value(),
            Values::F32(all) => self.builder.create_vector(&all[range]).as_union_value(),
            Values::F64(all) => self.builder.create_vector(&all[range]).as_union_value(),
            Values::Uuid(all) => {
                self.builder.create_vector_from_iter(all[range].iter().copied().map(Guid)).as_union_value()
            }
            Values::String(all) => {
                let strings: Vec<_> = all[range].iter().map(|string| self.string(string)).collect();
                self.builder.create_vector(&strings).as_union_value()
            }
        }
    }
}

/// `struct Guid { bytes: [ubyte:16]; }`
#[repr(transparent)]
struct Guid([u8; 16]);

impl Push for Guid {
    type Output = Self;

    unsafe fn push(&self, out: &mut [u8], _: usize) {
        out[..16].copy_from_slice(&self.0);
    }
}
