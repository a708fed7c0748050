//! Duplicate keys and dangling references among the tables of one run.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use tcb_core::Limits;
use tcb_write::{Cell, Value};

use crate::cells::Shower;
use crate::problems::{Problems, note};
use crate::schema::{Field, Key, Reference, Schema};
use crate::sheet::Typed;
use crate::text::excerpt;

/// Reports every row that repeats a unique key or names a key that does not exist.
pub fn check(tables: &[Typed], schema: &Schema, problems: &mut Problems) {
    for typed in tables {
        for key in typed.table.keys.iter().filter(|key| key.unique) {
            for (row, first, values) in duplicates(typed, key) {
                let shown: Vec<_> = values.iter().map(|(field, cell)| show(schema, field, cell)).collect();
                let (shown, first) = (shown.join(", "), typed.row_number(first));
                let cause = format!("the key {shown} is a duplicate of row {first}: change or remove one");
                problems.add(typed.place(row, values[0].0), cause);
            }
        }
        for field in &typed.table.fields {
            if typed.table.keys.iter().any(|key| key.fields.contains(&field.name)) {
                check_key_sizes(typed, field, problems);
            }
            field
                .references
                .iter()
                .for_each(|to| check_reference(tables, typed, field, to, schema, problems));
        }
    }
    let is_read = |name: &str| tables.iter().any(|typed| typed.table.name == name);
    for table in &schema.tables {
        for (field, to) in table.fields.iter().filter_map(|field| Some((field, field.references.as_ref()?))) {
            if is_read(&table.name) != is_read(&to.table) {
                let unread = if is_read(&table.name) { &to.table } else { &table.name };
                note(format_args!(
                    "{}.{} is not checked against {}, as {unread} was not read in this run: \
                     `tcb verify --schema` checks a folder of tables",
                    table.name, field.name, to.table
                ));
            }
        }
    }
}

/// Whether a game with the default limits takes the value as a key.
pub fn fits_key(value: Value<'_>) -> bool {
    !matches!(value, Value::String(text) if text.len() > Limits::DEFAULT.key_bytes as usize)
}

fn check_key_sizes(typed: &Typed, field: &Field, problems: &mut Problems) {
    let values = typed.data.column(field.tag).into_iter().flat_map(|column| column.values.iter());
    for (row, _) in values.enumerate().filter(|&(_, value)| !fits_key(value)) {
        let most = Limits::DEFAULT.key_bytes;
        problems.add(
            typed.place(row, field),
            format!("a key can have at most {most} bytes: shorten it, or choose another"),
        );
    }
}

type KeyCells<'a> = Vec<(&'a Field, Cell<'a>)>;

/// Each row that repeats `key`, with the row that had it first.
fn duplicates<'a>(typed: &'a Typed, key: &Key) -> Vec<(usize, usize, KeyCells<'a>)> {
    let columns = key.fields.iter().map(|name| {
        let field = typed.table.field(name)?;
        Some((field, typed.data.column(field.tag)?.cells()))
    });
    let Some(mut columns) = columns.collect::<Option<Vec<_>>>() else { return Vec::new() };
    let (mut first_rows, mut found) = (HashMap::new(), Vec::new());
    for row in 0..typed.data.rows {
        let cells: KeyCells<'_> =
            columns.iter_mut().filter_map(|(of, cells)| Some((*of, cells.next()?))).collect();
        if cells.iter().any(|(field, _)| typed.is_bad(row, field)) {
            continue;
        }
        match first_rows.entry(cells.iter().map(|(_, cell)| cell.clone()).collect::<Vec<_>>()) {
            Entry::Occupied(first) => found.push((row, *first.get(), cells)),
            Entry::Vacant(slot) => _ = slot.insert(row),
        }
    }
    found
}

fn check_reference(
    tables: &[Typed],
    typed: &Typed,
    field: &Field,
    Reference { table, field: key }: &Reference,
    schema: &Schema,
    problems: &mut Problems,
) {
    let Some(target) = tables.iter().find(|other| &other.table.name == table) else { return };
    let keys = target.table.field(key).and_then(|key| target.data.column(key.tag));
    let (Some(keys), Some(column)) = (keys, typed.data.column(field.tag)) else { return };
    let keys: HashSet<Value<'_>> = keys.values.iter().collect();
    for (row, cell) in column.cells().enumerate().filter(|&(row, _)| !typed.is_bad(row, field)) {
        let values = match cell {
            Cell::Absent => Vec::new(),
            Cell::One(value) => vec![value],
            Cell::Many(elements) => elements.iter().flatten().collect(),
        };
        for value in values.into_iter().filter(|value| !keys.contains(value)) {
            let shown = show(schema, field, &Cell::One(value));
            let cause =
                format!("no row of {table} has the {key} {shown}: correct the reference, or add the row");
            problems.add(typed.place(row, field), cause);
        }
    }
}

fn show(schema: &Schema, field: &Field, cell: &Cell<'_>) -> String {
    excerpt(&Shower::of(field, schema).text(cell))
}
