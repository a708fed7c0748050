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

/// The rows lie in the primary key's tree, which also serves any key that it starts with.
fn definition(game: &Game, number: usize) -> String {
    let table = &game.tables[number];
    let columns = table.source.table.columns.iter().enumerate();
    let mut parts: Vec<_> =
        columns.map(|(place, column)| format!("c{place} {}", type_name(column))).collect();
    let primary = table.primary_key().map(|key| &key.columns[..]);
    parts.extend(primary.map(|columns| format!("PRIMARY KEY ({})", names(columns))));
    for reference in &table.references {
        parts.push(format!("FOREIGN KEY (c{}) REFERENCES t{}", reference.column, reference.target));
    }
    let kind = match primary {
        None => "",
        Some(&[id]) if type_name(table.column(id)) == "INTEGER" => "",
        Some(_) => "WITHOUT ROWID",
    };
    let mut sql = format!("CREATE TABLE t{number} ({}) {kind};", parts.join(", "));
    for (place, key) in table.keys.iter().enumerate() {
        let is_served = primary.is_some_and(|primary| {
            primary == key.columns || !key.unique && primary.starts_with(&key.columns)
        });
        if !is_served {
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

/// SQLite does not keep the order of rows, so a row is known by its primary key, or else by its rowid.
struct Identities {
    columns: String,
    /// Stored values cannot be hashed, so these are printed.
    rows: HashMap<String, usize>,
}

impl Identities {
    fn of(table: &Table) -> Self {
        let identity = |row: usize| match table.primary_key() {
            Some(key) => table.key_of(key, row).iter().map(stored).collect(),
            None => vec![Stored::Integer(row as i64 + 1)],
        };
        Self {
            columns: table.primary_key().map_or("rowid".into(), |key| names(&key.columns)),
            rows: (0..table.rows()).map(|row| (format!("{:?}", identity(row)), row)).collect(),
        }
    }

    fn row(&self, identity: &[Stored]) -> Result<usize> {
        self.rows.get(&format!("{identity:?}")).copied().context("the row is not in the table")
    }
}

impl Loaded for Connection {
    fn holds_values(&self, number: usize, table: &Table) -> Result<bool> {
        let identities = Identities::of(table);
        let mut select = self.prepare(&format!("SELECT *, {} FROM t{number}", identities.columns))?;
        let mut found = vec![Vec::new(); table.rows()];
        for values in select.query_map([], selected)? {
            let mut values = values?;
            let row = identities.row(&values.split_off(table.source.table.columns.len()))?;
            found[row] = values;
        }
        Ok(found.into_iter().eq(stored_rows(table)))
    }

    fn find(
        &self,
        number: usize,
        table: &Table,
        key: usize,
        wanted: &[Vec<Value>],
    ) -> Result<Vec<Vec<usize>>> {
        let (identities, columns) = (Identities::of(table), &table.keys[key].columns);
        let mut select = self.prepare(&format!(
            "SELECT {} FROM t{number} WHERE ({}) = ({})",
            identities.columns,
            names(columns),
            vec!["?"; columns.len()].join(", ")
        ))?;
        let find = |values: &Vec<Value>| {
            let found = select.query_map(params_from_iter(values.iter().map(stored)), selected)?;
            found.map(|identity| identities.row(&identity?)).collect()
        };
        wanted.iter().map(find).collect()
    }
}
