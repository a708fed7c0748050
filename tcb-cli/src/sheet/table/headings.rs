//! The headings of a sheet's columns.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::findings::{Findings, Place};
use super::header;
use super::outline::{Extent, Indexed, Outline};
use crate::schema::Table;
use crate::sheet::grid::{Entry, Origin, Row};
use crate::sheet::{Options, Sheet, column_letters};
use crate::text::excerpt;

/// Longer text above the headings is prose, which each of them need not repeat.
const LONGEST_GROUP: usize = 200;

pub(super) struct Heading {
    pub column: usize,
    /// Its groups from the top, then its own text.
    pub parts: Vec<String>,
    /// The column as messages name it.
    pub place: String,
}

impl Heading {
    pub fn text(&self) -> String {
        self.parts.join(".")
    }

    /// The place of its cell in a row of a sheet.
    pub fn in_row(&self, row: usize) -> Place<'_> {
        Place { line: 0, row, column: &self.place }
    }
}

pub(super) struct Headings<'a> {
    /// The rows that they stand in. JSON has none.
    pub rows: Vec<Row<'a>>,
    /// Of the columns that are to be read, from the left.
    pub read: Vec<Heading>,
    /// Of the columns for notes, from the left.
    pub notes: Vec<Heading>,
}

impl<'a> Headings<'a> {
    pub fn find(sheet: &'a Sheet, table: Option<&Table>, findings: &mut Findings) -> Option<Self> {
        let (rows, all) = match &sheet.keys {
            Some(keys) => {
                let heading = |(column, key): &(usize, String)| Heading {
                    column: *column,
                    parts: vec![key.clone()],
                    place: format!("key {key}"),
                };
                (Vec::new(), keys.iter().map(heading).collect())
            }
            None => {
                let rows = header::find(sheet, table).map_err(|cause| findings.problem("", cause)).ok()?;
                let all = headings_of(&rows);
                (rows, all)
            }
        };
        let unreadable = report_unreadable(&rows, findings);
        let names = table.map(Outline::of);
        let is_field =
            |heading: &Heading| names.as_ref().is_some_and(|names| names.target(&heading.parts).is_some());
        let is_for_notes =
            |heading: &Heading| heading.parts.iter().any(|part| part.starts_with('#')) && !is_field(heading);
        let (mut headings, mut seen) = (Self { rows, read: Vec::new(), notes: Vec::new() }, HashSet::new());
        for heading in all {
            if unreadable.contains(&heading.column) {
                headings.notes.push(heading);
            } else if is_for_notes(&heading) {
                findings.note("", format_args!("skipped {}, as its heading starts with #", heading.place));
                headings.notes.push(heading);
            } else if seen.insert(heading.text()) {
                headings.read.push(heading);
            } else {
                let cure =
                    format!("rename one, or for two rows of headings {}", Options::cure("header-row", "1-2"));
                findings.problem(
                    format_args!(", {}", heading.place),
                    format_args!("the heading is used twice: {cure}"),
                );
                headings.notes.push(heading);
            }
        }
        Some(headings)
    }

    /// The index in `read` of a column's heading.
    pub fn index_of(&self, column: usize) -> Option<usize> {
        let at_its_place = self.read.get(column).is_some_and(|heading| heading.column == column);
        if at_its_place {
            Some(column)
        } else {
            self.read.binary_search_by_key(&column, |heading| heading.column).ok()
        }
    }

    pub fn of_notes(&self, column: usize) -> Option<&Heading> {
        self.notes
            .binary_search_by_key(&column, |heading| heading.column)
            .ok()
            .map(|index| &self.notes[index])
    }

    /// Whether any is such as `moves[].level`.
    pub fn has_continuation_rows(&self) -> bool {
        let is_per_row = |text: &str| Indexed::parse(text).is_some_and(|it| it.extent == Extent::EntryPerRow);
        self.read.iter().any(|heading| is_per_row(&heading.text()))
    }

    /// Any column as messages name it.
    pub fn place(&self, column: usize) -> String {
        let heading = self.index_of(column).map(|index| &self.read[index]).or(self.of_notes(column));
        heading.map_or_else(|| format!("column {}", column_letters(column)), |heading| heading.place.clone())
    }
}

/// Returns the columns of the headings that it reports.
fn report_unreadable(rows: &[Row<'_>], findings: &mut Findings) -> HashSet<usize> {
    let mut columns = HashSet::new();
    for (row, cell) in rows.iter().flat_map(|row| row.cells().map(|cell| (row.number, cell))) {
        if let Entry::Bad { text, cause } = cell.entry {
            findings.problem(
                format_args!(", row {row}, column {}", column_letters(cell.column)),
                sentence(text, cause),
            );
            columns.insert(cell.column);
        }
    }
    columns
}

/// The message for an [`Entry::Bad`].
pub(super) fn sentence(text: &str, cause: &str) -> String {
    if text.is_empty() { cause.into() } else { format!("{} {cause}", excerpt(text)) }
}

/// The headings that these rows make, from the left.
pub(super) fn headings_of(rows: &[Row<'_>]) -> Vec<Heading> {
    // From the bottom up, as a group reaches over the headings that are under it.
    let mut paths: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for (index, row) in rows.iter().enumerate().rev() {
        let cells = row.filled().filter(|cell| cell.origin != Origin::Above || index == 0);
        let words = |entry: Entry<'_>| entry.label().split_whitespace().collect::<Vec<_>>().join(" ");
        let texts: HashMap<_, _> = cells.map(|cell| (cell.column, words(cell.entry))).collect();
        texts.keys().for_each(|&column| _ = paths.entry(column).or_default());
        // Saved as CSV, a merged group is its name and then blanks.
        let mut group = None;
        for (column, path) in &mut paths {
            let own = texts.get(column);
            if own.is_some() {
                group = own
                    .filter(|text| !path.is_empty() && !text.starts_with('#') && text.len() <= LONGEST_GROUP);
            }
            path.splice(..0, own.or(group).cloned());
        }
    }
    let heading = |(column, parts): (usize, Vec<String>)| Heading {
        column,
        place: format!("column {} ({})", column_letters(column), parts.join(".")),
        parts,
    };
    paths.into_iter().map(heading).collect()
}
