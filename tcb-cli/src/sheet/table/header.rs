//! Finds the rows that hold the headings.

use std::collections::HashSet;
use std::ops::Range;

use super::headings::headings_of;
use super::outline::{Extent, Outline, Part, Target};
use crate::schema::Table;
use crate::sheet::grid::{Cell, Entry, Origin, Row};
use crate::sheet::{Options, Sheet};

/// How far down the headings are looked for.
const TOP_ROWS: usize = 30;
/// The most rows of headings that are found without being told: groups of groups.
const TALLEST: usize = 3;

impl Sheet {
    /// Whether the user has said to leave out the row with this number.
    pub(super) fn skips(&self, number: usize) -> bool {
        self.settings.skip_rows.iter().any(|rows| rows.contains(number))
    }
}

/// One row or more, from the top.
pub(super) fn find<'a>(sheet: &'a Sheet, table: Option<&Table>) -> Result<Vec<Row<'a>>, String> {
    let given = sheet.settings.header_row;
    let rows = sheet.grid.rows().filter(|row| !row.is_blank() && !sheet.skips(row.number));
    let from_given = rows.skip_while(|row| given.is_some_and(|rows| row.number < rows.first));
    let top: Vec<_> = from_given.take(TOP_ROWS).collect();
    let mut block = match (given, table) {
        (Some(rows), _) => match top.iter().take_while(|row| rows.contains(row.number)).count() {
            0 => return Err(format!("row {rows} is blank: give --header-row the row of headings")),
            count => 0..count,
        },
        _ if top.is_empty() => return Err("the sheet is empty: it needs at least a row of headings".into()),
        (None, Some(table)) => naming_most_fields(&top, table)?,
        (None, None) => by_shape(&top, sheet)?,
    };
    // A heading that is merged downwards makes the next row one of headings too.
    while top.get(block.end).is_some_and(|row| has(row, Origin::Above) && follows(&top[block.end - 1], row)) {
        block.end += 1;
    }
    Ok(top[block].to_vec())
}

fn has(row: &Row<'_>, origin: Origin) -> bool {
    row.filled().any(|cell| cell.origin == origin)
}

fn follows(upper: &Row<'_>, lower: &Row<'_>) -> bool {
    upper.number + 1 == lower.number
}

fn own_cells<'a>(row: &Row<'a>) -> impl Iterator<Item = Cell<'a>> + use<'a> {
    row.filled().filter(|cell| cell.origin == Origin::Own)
}

/// Of those that name as many, the first of the fewest rows.
fn naming_most_fields(top: &[Row<'_>], table: &Table) -> Result<Range<usize>, String> {
    let (names, mut best) = (Outline::of(table), (0, 0..1));
    for block in (1..=TALLEST.min(top.len()))
        .flat_map(|height| (0..=top.len() - height).map(move |at| at..at + height))
    {
        let headings = headings_of(&top[block.clone()]);
        // A row of data under the headings adds nothing to their names.
        let named: HashSet<_> =
            headings.iter().filter_map(|heading| names.by_last_parts(&heading.parts)).collect();
        let is_field =
            |target: &&Target| matches!(target, Target { part: Part::Field(_), extent: Extent::Whole });
        if named.len() > best.0 {
            best = (named.len(), block);
        }
        if named.iter().filter(is_field).count() == table.fields.len() {
            break;
        }
    }
    let unreadable = top[0].cells().any(|cell| matches!(cell.entry, Entry::Bad { .. }));
    match best {
        (0, _) if !unreadable => {
            Err(format!("no row names the fields of table {}: add a row of headings", table.name))
        }
        (_, block) => Ok(block),
    }
}

fn by_shape(top: &[Row<'_>], sheet: &Sheet) -> Result<Range<usize>, String> {
    let index = row_under_title(top, sheet).unwrap_or(0);
    if index == 0 && top[0].filled().next().is_some_and(|cell| sheet.is_number(cell.entry)) {
        let number = top[0].number;
        let cure = Options::cure("header-row", &number.to_string());
        return Err(format!("row {number} looks like data: add headings, or {cure}"));
    }
    let mut block = index..index + 1;
    let is_over = |upper: usize| top.get(upper + 1).is_some_and(|lower| groups(&top[upper], lower));
    while block.start > 0 && (has(&top[block.start], Origin::Above) || is_over(block.start - 1)) {
        block.start -= 1;
    }
    while is_over(block.end - 1) && !top[block.end].filled().any(|cell| sheet.is_number(cell.entry)) {
        block.end += 1;
    }
    Ok(block)
}

/// Whether `upper` is no mere title, and its cells that are merged across are all that `lower` has cells under.
fn groups(upper: &Row<'_>, lower: &Row<'_>) -> bool {
    let merged = upper.filled().filter(|cell| cell.origin == Origin::Left);
    let grouped: HashSet<_> = merged.flat_map(|cell| [cell.column - 1, cell.column]).collect();
    let alone: HashSet<_> =
        own_cells(upper).map(|cell| cell.column).filter(|column| !grouped.contains(column)).collect();
    follows(upper, lower)
        && !grouped.is_empty()
        && own_cells(upper).count() > 1
        && own_cells(lower).all(|cell| !alone.contains(&cell.column))
}

/// A title is much narrower than the table, or narrower and set off by a blank row. What follows it counts as
/// the headings only if it holds no number and has a table under it.
fn row_under_title(top: &[Row<'_>], sheet: &Sheet) -> Option<usize> {
    let width = |row: &Row<'_>| own_cells(row).count();
    let widest = top.iter().map(width).max()?;
    let index = top.iter().position(|row| width(row) == widest)?;
    let (title, header, data) = (&top[..index], &top[index], &top[index + 1..]);
    let title_width = title.iter().map(width).max()?;
    if header.filled().any(|cell| sheet.is_number(cell.entry)) {
        return None;
    }
    // Without a word over a column of numbers, it may as well be the first row of data, with notes beside it.
    let numbers = sheet.columns_of_numbers(data);
    let names_numbers = header.filled().any(|cell| numbers.contains(&cell.column));
    let is_narrow = title_width * 2 <= widest && (title_width == 1 || names_numbers);
    let least_width = if names_numbers { 1 } else { title_width };
    let has_table = data.iter().filter(|row| row.filled().count() > least_width).count() * 2 > data.len();
    (has_table && (is_narrow || !follows(title.last()?, header))).then_some(index)
}
