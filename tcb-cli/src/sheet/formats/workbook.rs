//! What the formats of workbooks share: which sheets count, Excel's values, and merged cells.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use calamine::{DataRef, Dimensions, SheetType};

use crate::cells::{Figure, Look, Sense};
use crate::sheet::grid::{Builder, Cell, Entry, Grid, Origin};
use crate::sheet::{Allowance, Sheet};

pub(super) const UNREADABLE: &str =
    "cannot read it as a workbook; open it in a spreadsheet and save it as .xlsx, with no password";

pub(super) const UNCALCULATED: Entry<'_> = Entry::Bad {
    text: "",
    cause: "the formula has no saved result: open the workbook in a spreadsheet, recalculate all of it, and save it",
};

/// A workbook's sheets, by name.
pub(super) type Worksheets = Vec<(String, Sheet)>;

pub(super) fn is_table(sheet_name: &str) -> bool {
    !sheet_name.starts_with('#')
}

/// Calls `read` with the name of each sheet that may be a table.
pub(super) fn each_sheet(
    sheets: Vec<calamine::Sheet>,
    mut read: impl FnMut(&str) -> Result<Sheet>,
) -> Result<Worksheets> {
    let tables =
        sheets.into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet && is_table(&sheet.name));
    let named = |calamine::Sheet { name, .. }| {
        let sheet = read(&name).with_context(|| format!("sheet {name}"))?;
        Ok((name, sheet))
    };
    tables.map(named).collect()
}

/// Adds a value as calamine gives it, at its row and column from 0.
pub(super) fn push(
    builder: &mut Builder<'_>,
    (row, column): (u32, u32),
    value: &DataRef<'_>,
    look: Look<'_>,
    since_1904: bool,
) -> Result<()> {
    let mut push = |entry: Entry<'_>| builder.push(row as usize + 1, Cell::new(column as usize, entry));
    let figure = |value, sense| Entry::Figure(Figure { value, sense, look });
    let text = match value {
        DataRef::SharedString(text) => *text,
        DataRef::String(text) => text,
        DataRef::Empty => "",
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => return push(Entry::Bare(text)),
        DataRef::Bool(value) => return push(Entry::Bare(if *value { "TRUE" } else { "FALSE" })),
        DataRef::Int(value) => return push(figure(*value as f64, Sense::Number)),
        DataRef::Float(value) => return push(figure(*value, Sense::Number)),
        DataRef::DateTime(time) if time.is_duration() => return push(figure(time.as_f64(), Sense::Duration)),
        DataRef::DateTime(time) if since_1904 => return push(figure(time.as_f64(), Sense::Since1904)),
        DataRef::DateTime(time) => return push(figure(time.as_f64(), Sense::Since1900)),
        DataRef::Error(error) => return push(Entry::Bad { text: "", cause: &error_cause(error) }),
    };
    match text {
        "" => Ok(()),
        _ if text.contains('\r') => push(Entry::String(&text.replace("\r\n", "\n"))),
        _ => push(Entry::String(text)),
    }
}

pub(super) fn error_cause(error: impl std::fmt::Display) -> String {
    format!("the cell shows the error {error}: correct its formula")
}

/// What a program that calculates nothing leaves as a formula's result.
pub(super) fn is_placeholder(value: &DataRef<'_>) -> bool {
    match value {
        DataRef::Empty | DataRef::Int(0) | DataRef::Float(0.0) => true,
        DataRef::DateTime(time) => time.as_f64() == 0.0,
        DataRef::String(text) => text.is_empty(),
        _ => false,
    }
}

/// A rectangle of cells, by the numbers of its rows and the indices of its columns.
pub(super) struct Area {
    pub rows: RangeInclusive<usize>,
    pub columns: RangeInclusive<usize>,
}

impl From<Dimensions> for Area {
    fn from(Dimensions { start, end }: Dimensions) -> Self {
        Self { rows: start.0 as usize + 1..=end.0 as usize + 1, columns: start.1 as usize..=end.1 as usize }
    }
}

/// The grid that `fill` builds, with each merged cell that it returns standing in every place that it covers.
pub(super) fn grid(
    allowance: &mut Allowance,
    fill: impl FnOnce(&mut Builder<'_>) -> Result<Vec<Area>>,
) -> Result<Grid> {
    let before = *allowance;
    let mut builder = Builder::new(allowance);
    let merged = fill(&mut builder)?;
    let stored = builder.finish()?;
    if merged.is_empty() {
        return Ok(stored);
    }
    *allowance = before;
    spread(&stored, merged, Builder::new(allowance))
}

/// A merge makes no row or column of its own, so a title across the whole sheet costs nothing.
fn spread(stored: &Grid, mut waiting: Vec<Area>, mut builder: Builder<'_>) -> Result<Grid> {
    let columns: Vec<_> = stored.columns().collect();
    waiting.sort_by_key(|area| std::cmp::Reverse(*area.rows.start()));
    let mut open: Vec<(Area, Option<Entry<'_>>)> = Vec::new();
    for row in stored.rows() {
        let mut cells: BTreeMap<_, _> = row.cells().map(|cell| (cell.column, cell)).collect();
        while let Some(area) = waiting.pop_if(|area| *area.rows.start() <= row.number) {
            let first = cells.get(area.columns.start()).filter(|_| *area.rows.start() == row.number);
            let entry = first.map(|cell| cell.entry);
            open.push((area, entry));
        }
        open.retain(|(area, _)| area.rows.contains(&row.number));
        for (area, entry) in &open {
            let from_left = &columns[columns.partition_point(|column| column < area.columns.start())..];
            let covered = &from_left[..from_left.partition_point(|column| column <= area.columns.end())];
            // Merges that are empty or overlap add no cell, and still take time.
            builder.allowance.take_cells(covered.len().max(1))?;
            for &column in covered {
                let origin = match (row.number == *area.rows.start(), column == *area.columns.start()) {
                    (true, true) => Origin::Own,
                    (true, false) => Origin::Left,
                    (false, _) => Origin::Above,
                };
                // A covered cell may still hold a value that nobody sees.
                cells.remove(&column);
                cells.extend(entry.map(|entry| (column, Cell { origin, ..Cell::new(column, entry) })));
            }
        }
        cells.into_values().try_for_each(|cell| builder.push(row.number, cell))?;
    }
    builder.finish()
}
