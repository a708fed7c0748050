//! Checks that contenders do the same job: they hold the same values, find the same rows and refuse the same files.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use tcb_write::{Value, Values};

use super::contenders::{self, Dangling};
use super::live::{self, Ids};
use super::{Game, Table};
use crate::contenders::Name;
use crate::set::Source;
use crate::sink::{self, Digest};

/// About how many rows of a table are looked up by each key.
const SAMPLES: usize = 200;

/// A game as one contender has loaded it. A table is given by its number, and by what it should hold.
pub trait Loaded {
    fn holds_values(&self, number: usize, table: &Table) -> Result<bool>;
    /// For each of `wanted`, the rows that have it as their key, in any order.
    fn find(
        &self,
        number: usize,
        table: &Table,
        key: usize,
        wanted: &[Vec<Value>],
    ) -> Result<Vec<Vec<usize>>>;
}

/// Whether `read` feeds each column's values to its digest.
pub fn digests_match(table: &Table, read: impl FnOnce(&mut [Digest])) -> bool {
    let columns = &table.source.table.columns;
    let mut digests = vec![Digest::default(); columns.len()];
    read(&mut digests);
    digests.into_iter().eq(columns.iter().map(sink::expected))
}

pub fn check(game: &Game, loaded: &dyn Loaded) -> Result<()> {
    for (number, table) in game.tables.iter().enumerate() {
        let name = &table.source.name;
        ensure!(loaded.holds_values(number, table)?, "{name}: wrong values");
        for key in 0..table.keys.len() {
            let (wanted, expected): (Vec<_>, Vec<_>) = lookups(table, key).into_iter().unzip();
            let mut found = loaded.find(number, table, key, &wanted)?;
            found.iter_mut().for_each(|rows| rows.sort_unstable());
            ensure!(found == expected, "{name}: key {} finds the wrong rows", key + 1);
        }
    }
    Ok(())
}

/// Keys of rows from all over the table, and others close to them, each with the rows that have it.
fn lookups(table: &Table, key: usize) -> HashMap<Vec<Value<'_>>, Vec<usize>> {
    let (key, mut lookups) = (&table.keys[key], HashMap::new());
    for row in (0..table.rows()).rev().step_by(1 + table.rows() / SAMPLES) {
        let mut parts = table.key_of(key, row);
        lookups.insert(parts.clone(), Vec::new());
        parts.last_mut().into_iter().for_each(|part| *part = neighbour(*part));
        lookups.insert(parts, Vec::new());
    }
    for row in 0..table.rows() {
        if let Some(rows) = lookups.get_mut(&table.key_of(key, row)) {
            rows.push(row);
        }
    }
    lookups
}

fn neighbour(value: Value) -> Value {
    match value {
        Value::I32(number) => Value::I32(number.wrapping_add(1)),
        Value::I64(number) => Value::I64(number.wrapping_add(1)),
        Value::String(text) => Value::String(&text[..text.char_indices().last().map_or(0, |(at, _)| at)]),
        Value::Uuid(bytes) => Value::Uuid(u128::from_le_bytes(bytes).wrapping_add(1).to_le_bytes()),
        other => other,
    }
}

/// Breaks each reference of a small game in turn, in its last row. Every contender must notice.
pub fn check_refusals(names: &[Name]) -> Result<()> {
    let sound = live::game(&[Ids::Gappy, Ids::Strings], 40)?;
    for (number, table) in sound.tables.iter().enumerate() {
        for reference in &table.references {
            let mut broken = sound.clone();
            broken.tables[number].source = with_dangling_value(&table.source, reference.column)?;
            for &name in names {
                match contenders::prepare(name, &broken) {
                    Err(error) if error.is::<Dangling>() => {}
                    Err(error) => return Err(error),
                    Ok(_) => bail!("contender {name} accepts a dangling reference in {}", table.source.name),
                }
            }
        }
    }
    Ok(())
}

fn with_dangling_value(source: &Source, column: usize) -> Result<Source> {
    let (mut columns, rows) = (source.table.columns.clone(), source.table.rows);
    let (column, last) = (&mut columns[column], rows.checked_sub(1).context("the table is empty")?);
    match &mut column.values {
        Values::I32(ids) => ids[last] = -1,
        Values::String(ids) => ids[last] = "nothing".into(),
        _ => bail!("the column is no reference"),
    }
    column.presence.iter_mut().for_each(|presence| presence[last] = true);
    Source::encode(&source.name, rows, columns)
}
