//! Files within the limits that are built to be expensive, at any size.

use tcb_core::format::Encoding::{self, *};
use tcb_core::{Field, FieldType, File, Key, PointerWidth, Schema};

use crate::wire::{counters, file};

pub struct Shape {
    pub name: &'static str,
    /// Ten times this is within the default limits.
    pub size: usize,
    pub build: fn(usize) -> Vec<u8>,
    /// Whether tag 1 is a unique key.
    pub keyed: bool,
}

const fn shape(name: &'static str, size: usize, build: fn(usize) -> Vec<u8>) -> Shape {
    Shape { name, size, build, keyed: false }
}

pub const ORDINARY_KEYS: Shape = Shape { keyed: true, ..shape("ordinary keys", 50_000, ordinary_keys) };
pub const COLLIDING_KEYS: Shape = Shape { keyed: true, ..shape("colliding keys", 50_000, colliding_keys) };
pub const COLUMNS: Shape = shape("columns, shuffled", 409, shuffled_columns);

pub const SHAPES: [Shape; 8] = [
    shape("rows from one run", 1_600_000, |rows| one_column(rows, 2, DeltaRle, [0, rows - 1, 1])),
    COLUMNS,
    shape("entries sharing 4 KB", 5000, |entries| shared_prefixes(entries, 4096)),
    shape("bytes of shared prefix", 200_000, |length| shared_prefixes(100, length)),
    shape("empty pieces", 1_000_000, empty_pieces),
    shape("empty arrays", 1_000_000, empty_arrays),
    ORDINARY_KEYS,
    COLLIDING_KEYS,
];

impl Shape {
    /// Calls `work` with a field for every column.
    pub fn with_schema<T>(&self, file: &File, work: impl FnOnce(&Schema) -> T) -> T {
        let (fields, row_size) = fields(file);
        work(&Schema::new(self.name, &fields, row_size).with_keys(&[Key::unique(&[1])][..self.keyed.into()]))
    }
}

/// A field for every column, in the order of their tags; and the size of their row.
pub fn fields(file: &File) -> (Vec<Field<'static>>, usize) {
    let field = |column: tcb_core::Column| {
        Field::new(column.tag(), "", FieldType::of(column.column_type().unwrap()), 0)
    };
    let mut fields: Vec<_> = file.columns().map(field).collect();
    fields.sort_by_key(|field| field.tag);
    let row_size = Field::lay_out(&mut fields, PointerWidth::NATIVE);
    (fields, row_size)
}

fn counts(values: impl IntoIterator<Item = usize>) -> Vec<u8> {
    counters(values.into_iter().map(|value| value as i64))
}

fn one_column(rows: usize, wire: u8, encoding: Encoding, block: impl IntoIterator<Item = usize>) -> Vec<u8> {
    file(rows, &[(1, wire, encoding, counts(block))])
}

fn shuffled<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    fastrand::Rng::with_seed(1).shuffle(&mut items);
    items
}

fn shuffled_columns(count: usize) -> Vec<u8> {
    file(1, &shuffled((1..=count as u32).map(|tag| (tag, 1, Raw, vec![1]))))
}

fn shared_prefixes(entries: usize, length: usize) -> Vec<u8> {
    let first = [counts([entries, 0, length]), vec![b'a'; length]].concat();
    file(1, &[(1, 6, DictFront, [first, counts([length, 0]).repeat(entries - 1), vec![0]].concat())])
}

/// One empty segment, and one entry that is made of it.
fn empty_pieces(pieces: usize) -> Vec<u8> {
    one_column(1, 6, DictSeg, [1, 0, 0, 1, pieces].into_iter().chain(vec![0; pieces + 1]))
}

/// As one run of lengths, and RAW.
fn empty_arrays(rows: usize) -> Vec<u8> {
    let run = [vec![Raw as u8, Rle as u8], counts([rows, 0])].concat();
    file(rows, &[(1, 0x12, Array, run), (2, 0x16, Raw, vec![0; rows])])
}

fn multiples(rows: usize, factor: u64) -> Vec<u8> {
    let keys = shuffled((0..rows as u64).map(|row| row.wrapping_mul(factor).to_le_bytes()));
    file(rows, &[(1, 3, Raw, keys.concat())])
}

fn ordinary_keys(rows: usize) -> Vec<u8> {
    multiples(rows, 1_000_003)
}

/// The index multiplies a key by a constant. This is its inverse, so that all keys fall in the first bucket.
fn colliding_keys(rows: usize) -> Vec<u8> {
    multiples(rows, 0xF1DE_83E1_9937_733D)
}
