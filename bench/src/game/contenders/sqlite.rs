//! SQLite: one database with its indexes built, opened where it lies in memory, and its foreign keys checked.
//!
//! Table 3 is named `t3`, and a table's column 2 `c2`.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use rusqlite::types::Value as Stored;
use rusqlite::{Connection, MAIN_DB, Row, ffi, params_from_iter};
use tcb_write::{Cell, Column, Element, Value};

use super::{Contender, Dangling, Inspect, Load};
use crate::cost;
use crate::game::answers::Loaded;
use crate::game::{Game, Table};

/// `rusqlite` reads in place only what lives for good.
pub struct Sqlite(&'static [u8]);

impl Sqlite {
    pub fn new(game: &Game) -> Result<Self> {
        let database = Connection::open_in_memory()?;
        database.execute_batch("PRAGMA foreign_keys = OFF; BEGIN")?;
        for (number, table) in game.tables.iter().enumerate() {
            database.execute_batch(&definition(game, number))?;
            let places = vec!["?"; table.source.table.columns.len()].join(", ");
            let mut insert = database.prepare(&format!("INSERT INTO t{number} VALUES ({places})"))?;
            for row in stored_rows(table) {
                insert.execute(params_from_iter(row))?;
            }
        }
        database.execute_batch("COMMIT; VACUUM")?;
        Ok(Self(database.serialize(MAIN_DB)?.to_vec().leak()))
    }
}

impl Contender for Sqlite {
    fn file_bytes(&self) -> usize {
        self.0.len()
    }

    fn load(&mut self, inspect: Inspect) -> Result<Load> {
        let before = Heap::since_last_time().now;
        let (cost, database) = cost::with_result(|| {
            let mut database = Connection::open_in_memory()?;
            database.deserialize_bytes(MAIN_DB, self.0)?;
            // Pages are then read in place, rather than copied to a cache.
            database.pragma_update(None, "mmap_size", i32::MAX)?;
            ensure!(!database.prepare("PRAGMA foreign_key_check")?.exists([])?, Dangling);
            Ok(database)
        })?;
        let heap = Heap::since_last_time();
        inspect(&database)?;
        Ok(Load { cost, resident: self.0.len() + heap.now - before, peak: self.0.len() + heap.most - before })
    }
}

/// The bytes that SQLite has allocated, by its own count.
struct Heap {
    now: usize,
    most: usize,
}

impl Heap {
    fn since_last_time() -> Self {
        // SAFETY: both only read SQLite's counters, and the second resets its own.
        unsafe {
            Self { now: ffi::sqlite3_memory_used() as usize, most: ffi::sqlite3_memory_highwater(1) as usize }
        }
    }
}

/// The rows lie in the first key's tree, which also serves any key that it starts with.
fn definition(game: &Game, number: usize) -> String {
    let table = &game.tables[number];
    let columns = table.source.table.columns.iter().enumerate();
    let mut parts: Vec<_> =
        columns.map(|(place, column)| format!("c{place} {}", type_name(column))).collect();
    let primary = &table.keys[0].columns;
    parts.push(format!("PRIMARY KEY ({})", names(primary)));
    for reference in &table.references {
        parts.push(format!("FOREIGN KEY (c{}) REFERENCES t{}", reference.column, reference.target));
    }
    let is_rowid = primary.len() == 1 && type_name(table.column(primary[0])) == "INTEGER";
    let mut sql = format!(
        "CREATE TABLE t{number} ({}){};",
        parts.join(", "),
        if is_rowid { "" } else { " WITHOUT ROWID" }
    );
    for (place, key) in table.keys.iter().enumerate().skip(1) {
        if key.unique || !primary.starts_with(&key.columns) {
            let unique = if key.unique { "UNIQUE" } else { "" };
            sql +=
                &format!("CREATE {unique} INDEX t{number}k{place} ON t{number} ({});", names(&key.columns));
        }
    }
    sql
}

fn names(columns: &[usize]) -> String {
    Vec::from_iter(columns.iter().map(|column| format!("c{column}"))).join(", ")
}

fn type_name(column: &Column) -> &'static str {
    match column.values.element() {
        _ if column.lengths.is_some() => "BLOB",
        Element::F32 | Element::F64 => "REAL",
        Element::String => "TEXT",
        Element::Uuid => "BLOB",
        _ => "INTEGER",
    }
}

fn stored_rows(table: &Table) -> impl Iterator<Item = Vec<Stored>> {
    let mut columns: Vec<_> = table.source.table.columns.iter().map(stored_cells).collect();
    (0..table.rows()).map(move |_| columns.iter_mut().filter_map(Iterator::next).collect())
}

/// An array is a blob of its elements. Where it can have holes, each comes after a byte that says if it is there.
fn stored_cells(column: &Column) -> impl Iterator<Item = Stored> {
    column.cells().map(|cell| match cell {
        Cell::Absent => Stored::Null,
        Cell::One(value) => stored(&value),
        Cell::Many(elements) => {
            let mut blob = Vec::new();
            for element in elements.iter() {
                blob.extend(column.element_presence.as_ref().map(|_| u8::from(element.is_some())));
                element.into_iter().for_each(|value| append(value, &mut blob));
            }
            Stored::Blob(blob)
        }
    })
}

fn stored(value: &Value) -> Stored {
    match *value {
        Value::Bool(value) => value.into(),
        Value::I32(value) => value.into(),
        Value::I64(value) => value.into(),
        Value::F32(value) => value.into(),
        Value::F64(value) => value.into(),
        Value::String(value) => value.to_owned().into(),
        Value::Uuid(value) => value.to_vec().into(),
    }
}

fn append(value: Value, blob: &mut Vec<u8>) {
    match value {
        Value::Bool(value) => blob.push(value.into()),
        Value::I32(value) => blob.extend(value.to_le_bytes()),
        Value::I64(value) => blob.extend(value.to_le_bytes()),
        Value::F32(value) => blob.extend(value.to_le_bytes()),
        Value::F64(value) => blob.extend(value.to_le_bytes()),
        Value::String(value) => blob.extend(value.bytes().chain([0])),
        Value::Uuid(value) => blob.extend(value),
    }
}

fn selected(row: &Row) -> rusqlite::Result<Vec<Stored>> {
    (0..row.as_ref().column_count()).map(|column| row.get(column)).collect()
}

/// SQLite does not keep the order of rows, so a row is known by its first key.
impl Loaded for Connection {
    fn holds_values(&self, number: usize, table: &Table) -> Result<bool> {
        let primary = &table.keys[0];
        let mut expected: Vec<_> = stored_rows(table).enumerate().collect();
        expected.sort_by_cached_key(|&(row, _)| table.key_of(primary, row));
        let mut select =
            self.prepare(&format!("SELECT * FROM t{number} ORDER BY {}", names(&primary.columns)))?;
        let found = select.query_map([], selected)?.collect::<Result<Vec<_>, _>>()?;
        Ok(found.iter().eq(expected.iter().map(|(_, row)| row)))
    }

    fn find(
        &self,
        number: usize,
        table: &Table,
        key: usize,
        wanted: &[Vec<Value>],
    ) -> Result<Vec<Vec<usize>>> {
        let (primary, columns) = (&table.keys[0], &table.keys[key].columns);
        // Stored values cannot be hashed, but their text can.
        let label = |values: Vec<Stored>| format!("{values:?}");
        let rows: HashMap<_, _> = (0..table.rows())
            .map(|row| (label(table.key_of(primary, row).iter().map(stored).collect()), row))
            .collect();
        let mut select = self.prepare(&format!(
            "SELECT {} FROM t{number} WHERE ({}) = ({})",
            names(&primary.columns),
            names(columns),
            vec!["?"; columns.len()].join(", ")
        ))?;
        let find = |values: &Vec<Value>| {
            let found = select.query_map(params_from_iter(values.iter().map(stored)), selected)?;
            found.map(|id| rows.get(&label(id?)).copied().context("the row is not in the table")).collect()
        };
        wanted.iter().map(find).collect()
    }
}
