//! A hash index over Arrow columns, built as a query engine builds that of a join.

use std::hash::{BuildHasher, Hasher};
use std::iter;

use anyhow::{Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{Array, ArrayRef, RecordBatch};
use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use tcb_write::Value;

use super::key_column::{KeyColumn, Part};
use crate::game::Key;

const NO_ROW: u32 = u32::MAX;

pub struct Index {
    last_rows: LastRows,
    /// For each row, the one before it with the same key. A unique key has none.
    earlier: Vec<u32>,
}

/// The last row that has each key.
enum LastRows {
    /// The most common key lies in the map itself, which saves a read.
    ByNumber(HashMap<i32, u32>),
    ByColumns(RowSet),
}

/// Holds only rows' numbers, and compares keys where they lie in their columns.
struct RowSet {
    columns: Vec<KeyColumn>,
    hasher: DefaultHashBuilder,
    rows: HashTable<u32>,
}

impl Index {
    pub fn build(batch: &RecordBatch, key: &Key) -> Result<Self> {
        let columns: Vec<_> =
            key.columns.iter().map(|&column| KeyColumn::new(batch.column(column))).collect();
        let count = batch.num_rows();
        let room = if key.unique { count } else { 0 };
        if let [KeyColumn::I32(numbers)] = &columns[..] {
            let (numbers, mut map) = (&numbers[..], HashMap::with_capacity(room));
            let same = |a: usize, b: usize| numbers[a] == numbers[b];
            let earlier = insert_all(count, key.unique, same, |row| map.insert(numbers[row], row as u32))?;
            return Ok(Self { last_rows: LastRows::ByNumber(map), earlier });
        }
        let (hasher, mut rows) = (DefaultHashBuilder::default(), HashTable::with_capacity(room));
        let mut hashes = vec![0; count];
        for column in &columns {
            for (row, hash) in hashes.iter_mut().enumerate() {
                *hash = hash_with(&hasher, *hash, column.get(row));
            }
        }
        let same = |a: usize, b: usize| {
            hashes[a] == hashes[b] && columns.iter().all(|column| column.get(a) == column.get(b))
        };
        let earlier = insert_all(count, key.unique, same, |row| {
            match rows.entry(hashes[row], |&other| same(row, other as usize), |&other| hashes[other as usize])
            {
                Entry::Occupied(mut entry) => Some(std::mem::replace(entry.get_mut(), row as u32)),
                Entry::Vacant(entry) => {
                    entry.insert(row as u32);
                    None
                }
            }
        })?;
        Ok(Self { last_rows: LastRows::ByColumns(RowSet { columns, hasher, rows }), earlier })
    }

    /// Whether each value that is present is a key.
    pub fn has_all(&self, values: &ArrayRef) -> bool {
        match &self.last_rows {
            LastRows::ByNumber(map) => {
                let numbers = &values.as_primitive::<Int32Type>().values()[..];
                all_present(values, |row| map.contains_key(&numbers[row]))
            }
            LastRows::ByColumns(set) => {
                // A dictionary holds only the strings that are used, so each is looked up once.
                let values = values.as_dictionary_opt::<Int32Type>().map_or(values, |coded| coded.values());
                let column = KeyColumn::new(values);
                all_present(values, |row| set.find(&[column.get(row)]).is_some())
            }
        }
    }

    pub fn find(&self, values: &[Value]) -> Vec<usize> {
        let last = match (&self.last_rows, values) {
            (LastRows::ByNumber(map), [Value::I32(number)]) => map.get(number).copied(),
            (LastRows::ByNumber(_), _) => None,
            (LastRows::ByColumns(set), _) => set.find(&Vec::from_iter(values.iter().map(Part::of))),
        };
        let earlier = |&row: &u32| self.earlier.get(row as usize).copied().filter(|&row| row != NO_ROW);
        iter::successors(last, earlier).map(|row| row as usize).collect()
    }
}

impl RowSet {
    #[inline(always)]
    fn find(&self, parts: &[Part]) -> Option<u32> {
        let hash = parts.iter().fold(0, |hash, &part| hash_with(&self.hasher, hash, part));
        let is_it = |&row: &u32| {
            self.columns.iter().zip(parts).all(|(column, &part)| column.get(row as usize) == part)
        };
        self.rows.find(hash, is_it).copied()
    }
}

#[inline(always)]
fn hash_with(builder: &DefaultHashBuilder, so_far: u64, part: Part) -> u64 {
    let mut hasher = builder.build_hasher();
    hasher.write_u64(so_far);
    match part {
        Part::Number(number) => hasher.write_i64(number),
        Part::Bytes(bytes) => hasher.write(bytes),
    }
    hasher.finish()
}

/// Gives [`Index::earlier`]. `insert` returns the row that it replaced, and is called once for a run of equal keys.
fn insert_all(
    rows: usize,
    unique: bool,
    same: impl Fn(usize, usize) -> bool,
    mut insert: impl FnMut(usize) -> Option<u32>,
) -> Result<Vec<u32>> {
    if unique {
        ensure!((0..rows).all(|row| insert(row).is_none()), "two rows have the same key");
        return Ok(Vec::new());
    }
    let mut earlier: Vec<_> = (0..rows as u32).map(|row| row.wrapping_sub(1)).collect();
    let mut run_start = 0;
    for row in (0..rows).filter(|&row| row + 1 == rows || !same(row, row + 1)) {
        earlier[run_start] = insert(row).unwrap_or(NO_ROW);
        run_start = row + 1;
    }
    Ok(earlier)
}

#[inline(always)]
fn all_present(values: &ArrayRef, holds: impl FnMut(usize) -> bool) -> bool {
    match values.nulls() {
        Some(nulls) => nulls.valid_indices().all(holds),
        None => (0..values.len()).all(holds),
    }
}
