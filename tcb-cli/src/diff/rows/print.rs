//! Changed rows as text, a line a row, and as JSON.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::TableChanges;
use super::compare::{RowChange, Values};
use crate::text::{self, counted, for_terminal, grouped};

/// Every table, the unchanged ones too.
pub fn print_json(tables: &[TableChanges], out: &mut dyn Write) -> Result<()> {
    #[derive(Serialize)]
    struct All<'a> {
        tables: &'a [TableChanges],
    }
    Ok(out.write_all(text::json(&All { tables })?.as_bytes())?)
}

/// The tables that differ, and how many do not.
pub fn print_text(tables: &[TableChanges], out: &mut dyn Write) -> Result<()> {
    let mut print = |line: String| writeln!(out, "{}", for_terminal(&line));
    for table in tables.iter().filter(|table| !table.is_empty()) {
        let counts = [table.added.len(), table.removed.len(), table.changed.len(), table.unchanged];
        let [added, removed, changed, unchanged] = counts.map(|count| grouped(count as u64));
        let order = if table.reordered { ", in another order" } else { "" };
        print(format!(
            "{}: {added} added, {removed} removed, {changed} changed, {unchanged} unchanged{order}",
            table.table
        ))?;
        table.columns_removed.iter().try_for_each(|name| print(format!("- column {name}")))?;
        table.columns_added.iter().try_for_each(|name| print(format!("+ column {name}")))?;
        table
            .removed
            .iter()
            .chain(&table.added)
            .chain(&table.changed)
            .try_for_each(|row| print(line(row)))?;
    }
    match tables.iter().filter(|table| table.is_empty()).count() {
        0 => Ok(()),
        same => Ok(print(format!("{} unchanged.", counted(same, "table")))?),
    }
}

fn line(row: &RowChange) -> String {
    let listed =
        |values: &Values| Vec::from_iter(values.iter().map(|(name, value)| format!("{name} {value}")));
    let (mark, values) = match (&row.old, &row.new) {
        (Some(old), Some(new)) => {
            ('~', listed(old).iter().zip(new.values()).map(|(old, new)| format!("{old} -> {new}")).collect())
        }
        (Some(old), None) => ('-', listed(old)),
        (None, new) => ('+', new.iter().flat_map(listed).collect()),
    };
    let parts =
        [listed(&row.key), values].into_iter().filter(|part| !part.is_empty()).map(|part| part.join(", "));
    format!("{mark} {}", parts.collect::<Vec<_>>().join(": "))
}
