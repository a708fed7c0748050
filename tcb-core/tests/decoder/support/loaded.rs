//! Tables loaded with a schema made from their own columns, and their digests.

use tcb_core::{
    Arena, ErrorKind, Field, FieldType, FieldView, File, Layout, LoadOptions, Measurement, PointerWidth,
    Result, Schema, Str, Table, ValueType,
};

use super::allocations::none;
use super::decoded::Digest;

pub const LAYOUTS: [Layout; 3] = [Layout::Rows, Layout::Columns, Layout::Compact];

/// Memory full of junk, from which arenas of exact sizes are cut.
pub struct Memory(Vec<u8>);

impl Memory {
    pub fn new(size: usize) -> Self {
        Self(vec![0xA5; size + Arena::ALIGN])
    }

    pub fn bytes(&mut self, size: usize) -> &mut [u8] {
        let start = self.0.as_ptr().align_offset(Arena::ALIGN);
        &mut self.0[start..][..size]
    }

    pub fn arena(&mut self, size: usize) -> Arena<'_> {
        Arena::new(self.bytes(size))
    }
}

/// A field for every column, with its type passed through `adapt`; and the size of their row.
pub fn fields_of(file: &File, adapt: impl Fn(u32, FieldType) -> FieldType) -> (Vec<Field<'static>>, usize) {
    let field = |column: tcb_core::Column| {
        let of = column.column_type().map_or(FieldType::scalar(ValueType::I32), FieldType::of);
        Field::new(column.tag(), "", adapt(column.tag(), of), 0)
    };
    let mut fields: Vec<_> = file.columns().map(field).collect();
    let row_size = Field::lay_out(&mut fields, PointerWidth::NATIVE);
    (fields, row_size)
}

/// Measures with no more scratch than is asked for.
pub fn measured(file: &File, schema: &Schema, options: &LoadOptions) -> Result<Measurement> {
    let mut size = 0;
    loop {
        let mut scratch = Memory::new(size);
        match none(|| tcb_core::measure(file, schema, scratch.bytes(size), options)) {
            Err(error) if error.kind() == ErrorKind::ScratchTooSmall => {
                assert!(error.expected() as usize > size);
                size = (error.expected() as usize).max(size + size / 2);
            }
            outcome => return outcome,
        }
    }
}

fn string<'a>(table: &Table<'a>, field: &FieldView<'a>, row: usize, element: usize) -> Option<Str<'a>> {
    use tcb_core::{Optional, Slice};
    let (tag, of) = (field.tag(), field.field_type());
    match (of.array, of.nullable, of.element_nullable) {
        (false, false, _) => table.reader::<Str>(tag)?.get(row),
        (false, true, _) => table.reader::<Optional<Str>>(tag)?.get(row)?,
        (true, false, false) => table.reader::<Slice<Str>>(tag)?.get(row)?.get(element),
        (true, false, true) => table.reader::<Slice<Optional<Str>>>(tag)?.get(row)?.get(element)?,
        (true, true, false) => table.reader::<Optional<Slice<Str>>>(tag)?.get(row)??.get(element),
        (true, true, true) => table.reader::<Optional<Slice<Optional<Str>>>>(tag)?.get(row)??.get(element)?,
    }
}

/// The bytes that a row adds to its column's digest.
fn row_bytes(table: &Table, field: &FieldView, row: usize) -> Vec<u8> {
    let (of, mut bytes) = (field.field_type(), Vec::new());
    bytes.extend(of.nullable.then_some(u8::from(field.is_present(row))));
    if of.array && field.is_present(row) {
        bytes.extend((field.len(row) as u32).to_le_bytes());
    }
    for element in 0..field.len(row) {
        bytes.extend(of.element_nullable.then_some(u8::from(field.is_element_present(row, element))));
        let Some(value) = field.value_bytes(row, element) else { continue };
        let text = match of.value {
            ValueType::Str => string(table, field, row, element).unwrap().as_str(),
            ValueType::Code32 => field.string(u32::from_ne_bytes(value[..4].try_into().unwrap())).unwrap(),
            other => {
                let start = bytes.len();
                bytes.extend(&value[..other.size()]);
                if cfg!(target_endian = "big") && other != ValueType::Uuid {
                    bytes[start..].reverse();
                }
                continue;
            }
        };
        bytes.extend((text.len() as u32).to_le_bytes().into_iter().chain(text.bytes()));
    }
    bytes
}

/// Reads the rows in shuffled order.
pub fn digest(table: &Table, field: &FieldView) -> u64 {
    let (mut order, mut rows): (Vec<_>, _) = ((0..table.rows()).collect(), vec![Vec::new(); table.rows()]);
    fastrand::Rng::with_seed(7).shuffle(&mut order);
    for row in order {
        rows[row] = row_bytes(table, field, row);
    }
    let mut digest = Digest::default();
    rows.iter().for_each(|bytes| digest.bytes(bytes));
    digest.0
}

/// Encodes columns, which have the same number of rows.
pub fn encoded(columns: impl IntoIterator<Item = tcb_write::Column>) -> Vec<u8> {
    let columns: Vec<_> = columns.into_iter().collect();
    tcb_write::Table::new(columns[0].rows(), columns).encode().unwrap()
}

/// Loads all of a file's columns with these keys, in exactly the measured memory, and hands the table over.
pub fn with_table<R>(
    bytes: &[u8],
    layout: Layout,
    keys: &[tcb_core::Key],
    check: impl FnOnce(Table) -> R,
) -> Result<R> {
    let file = File::open(bytes)?;
    let (fields, row_size) = fields_of(&file, |_, of| of);
    let schema = Schema::new("", &fields, row_size).with_keys(keys);
    let found = measured(&file, &schema, &LoadOptions::new(layout))?;
    let mut memory = Memory::new(found.peak());
    let short =
        tcb_core::load(&file, &schema, &mut memory.arena(found.peak() - 1), &LoadOptions::new(layout))
            .unwrap_err();
    let table =
        none(|| tcb_core::load(&file, &schema, &mut memory.arena(found.peak()), &LoadOptions::new(layout)))?;
    assert_eq!((short.kind(), table.bytes().len()), (ErrorKind::ArenaTooSmall, found.resident()));
    Ok(check(table))
}
