//! FlatBuffers, verified and then read in place.
//!
//! A file is a vector of tables, one a row. The tables are known only at run time, so this makes the calls
//! that `flatc` would generate. An array with holes is a vector of values beside a vector of bools.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, ensure};
use flatbuffers::{
    FlatBufferBuilder, Follow, ForwardsUOffset, InvalidFlatbuffer, Push, SimpleToVerifyInSlice, Table,
    TableVerifier, UnionWIPOffset, VOffsetT, Vector, Verifiable, Verifier, VerifierOptions, WIPOffset,
    field_index_to_field_offset,
};
use tcb_write::{Column, ColumnType, Values};

use super::Format;
use crate::set::Source;
use crate::sink::{Array, Content, Sink, by_blocks, feed_all};

pub struct FlatBuffers(Vec<File>);

pub struct File {
    bytes: Vec<u8>,
    fields: Vec<Field>,
}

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

type Rows<'a> = Vector<'a, ForwardsUOffset<Table<'a>>>;
type Verified<T> = Result<T, InvalidFlatbuffer>;

/// Evaluates `$body` with `$T` as the type that a table or vector holds for `$element`.
macro_rules! with_stored {
    ($element:expr, $T:ident => $body:expr) => {
        crate::sink::with_element!($element, $T => $body, Varint | I32: i32, Bool: bool, I64: i64, F32: f32,
            F64: f64, String: ForwardsUOffset<&'a str>, Uuid: Guid)
    };
}

impl FlatBuffers {
    pub fn new(sources: &[Source]) -> Result<Self> {
        sources.iter().map(|source| File::write(&source.table)).collect::<Result<_>>().map(Self)
    }
}

impl Format for FlatBuffers {
    type Loaded<'a> = (&'a File, Rows<'a>);

    fn file_bytes(&self) -> usize {
        self.0.iter().map(|file| file.bytes.len()).sum()
    }

    fn load<'a>(&'a mut self, tables: &mut Vec<Self::Loaded<'a>>) -> Result<()> {
        for file in &self.0 {
            file.verify()?;
            // SAFETY: the root was just verified as a vector of tables.
            tables.push((file, unsafe { flatbuffers::root_unchecked::<Rows>(&file.bytes) }));
        }
        Ok(())
    }

    fn held_bytes((file, _): &Self::Loaded<'_>) -> usize {
        file.bytes.len()
    }

    fn read((file, rows): &Self::Loaded<'_>, columns: &mut [impl Sink]) {
        let mut opened = Vec::new();
        by_blocks(rows.len(), columns, |column, block, sink| {
            if column == 0 {
                opened.clear();
                opened.extend(block.map(|row| Row::new(rows.get(row))));
            }
            let (field, rows) = (file.fields[column], opened.iter().copied());
            // SAFETY: the field was verified as this type in every row.
            with_stored!(field.of.element, T => unsafe { read_field::<T>(rows, field, sink) });
        });
    }
}

/// A table with its vtable at hand. The crate's own `get` is about half as fast unless LTO inlines it.
#[derive(Clone, Copy)]
struct Row<'a> {
    table: Table<'a>,
    vtable: &'a [u8],
}

impl<'a> Row<'a> {
    #[inline(always)]
    fn new(table: Table<'a>) -> Self {
        let word = |at: usize| bytemuck::pod_read_unaligned::<i32>(&table.buf()[at..][..4]);
        let start = table.loc().wrapping_add_signed(-word(table.loc()) as isize);
        Self { table, vtable: &table.buf()[start..][..usize::from(word(start) as VOffsetT)] }
    }

    /// # Safety
    /// The slot has been verified as a `T`.
    #[inline(always)]
    unsafe fn get<T: Follow<'a>>(self, slot: VOffsetT) -> Option<T::Inner> {
        let offset = VOffsetT::from_le_bytes(*self.vtable.get(slot.into()..)?.first_chunk()?);
        // SAFETY: the caller vouches for the type.
        (offset != 0).then(|| unsafe { T::follow(self.table.buf(), self.table.loc() + usize::from(offset)) })
    }
}

/// # Safety
/// `field` has been verified in each of `rows`, with `T` as its element.
unsafe fn read_field<'a, T: Follow<'a, Inner: Content + Default> + 'a>(
    rows: impl Iterator<Item = Row<'a>>,
    field: Field,
    sink: &mut impl Sink,
) {
    // SAFETY: the caller vouches for the types.
    let (value, vector, holes) = unsafe {
        (
            |row: Row<'a>| row.get::<T>(field.slot),
            |row: Row<'a>| row.get::<ForwardsUOffset<Vector<T>>>(field.slot),
            |row: Row<'a>| row.get::<ForwardsUOffset<Vector<bool>>>(field.holes_slot()),
        )
    };
    if field.of.element_nullable {
        let both = rows.map(|row| vector(row).zip(holes(row)));
        let elements = |(values, holes): (Vector<'a, T>, Vector<'a, bool>)| {
            Array(values.iter().zip(holes).map(|(value, present)| present.then_some(value)))
        };
        feed_all(sink, both.map(|both| both.map(elements)));
    } else if field.of.array {
        feed_all(sink, rows.map(|row| vector(row).map(|values| Array(values.iter()))));
    } else if field.of.nullable {
        feed_all(sink, rows.map(value));
    } else {
        feed_all(sink, rows.map(|row| value(row).unwrap_or_default()));
    }
}

impl File {
    fn verify(&self) -> Verified<()> {
        let options = VerifierOptions { max_tables: usize::MAX, ..Default::default() };
        let verifier = &mut Verifier::new(&options, &self.bytes);
        let vector = verifier.get_uoffset(0)? as usize;
        for row in 0..verifier.get_uoffset(vector)? as usize {
            let at = vector + 4 * (row + 1);
            let table = at + verifier.get_uoffset(at)? as usize;
            let mut table = verifier.visit_table(table)?;
            for &field in &self.fields {
                with_stored!(field.of.element, T => verify_field::<T>(&mut table, field))?;
            }
            table.finish();
        }
        Ok(())
    }

    fn write(table: &tcb_write::Table) -> Result<Self> {
        ensure!(table.columns.len() < 2048, "too many columns for a FlatBuffers table");
        let mut slots = 0;
        let fields = table.columns.iter().map(|column| {
            let field = Field { of: column.column_type(), slot: field_index_to_field_offset(slots) };
            slots += 1 + VOffsetT::from(field.of.element_nullable);
            field
        });
        let fields: Vec<_> = fields.collect();
        // Wide fields come first, as in generated code, so that rows need no padding.
        let mut order: Vec<_> =
            table.columns.iter().zip(fields.iter().copied()).map(|both| (both, 0)).collect();
        order.sort_by_key(|((_, Field { of, .. }), _)| {
            std::cmp::Reverse(of.element.raw_size().filter(|_| !of.array).unwrap_or(4))
        });
        let mut writer = Writer::default();
        let rows: Vec<_> = (0..table.rows).map(|row| writer.row(&mut order, row)).collect();
        let root = writer.builder.create_vector(&rows);
        writer.builder.finish_minimal(root);
        Ok(Self { bytes: writer.builder.finished_data().to_vec(), fields })
    }
}

#[inline(always)]
fn verify_field<'b, T: Verifiable + 'b>(table: &mut TableVerifier, field: Field) -> Verified<()>
where
    Vector<'b, T>: Verifiable,
{
    if field.of.element_nullable {
        verify_slot::<ForwardsUOffset<Vector<bool>>>(table, field.holes_slot())?;
    }
    match field.of.array {
        true => verify_slot::<ForwardsUOffset<Vector<'b, T>>>(table, field.slot),
        false => verify_slot::<T>(table, field.slot),
    }
}

/// `visit_field` without the field's name for errors, which is slow unless the whole verifier is inlined.
#[inline(always)]
fn verify_slot<T: Verifiable>(table: &mut TableVerifier, slot: VOffsetT) -> Verified<()> {
    match table.deref(slot)? {
        Some(at) => T::run_verifier(table.verifier(), at),
        None => Ok(()),
    }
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

impl Follow<'_> for Guid {
    type Inner = tcb_core::Uuid;

    unsafe fn follow(file: &[u8], at: usize) -> Self::Inner {
        bytemuck::pod_read_unaligned(&file[at..at + 16])
    }
}

impl Verifiable for Guid {
    fn run_verifier(verifier: &mut Verifier, at: usize) -> Verified<()> {
        verifier.in_buffer::<Self>(at)
    }
}

impl SimpleToVerifyInSlice for Guid {}
