//! Sorts the rows around the headings into data and the rest. None is left out without a word.

use std::collections::HashSet;

use super::comments;
use super::findings::Findings;
use super::headings::{Headings, sentence};
use super::plan::{ColumnSource, cells_of};
use crate::schema::sheet::RowUse;
use crate::sheet::grid::{Entry, Origin, Row};
use crate::sheet::{Options, Sheet};
use crate::text::excerpt;

#[derive(Default)]
pub(super) struct Body<'a> {
    /// The numbers of the rows of data, ascending.
    pub data: Vec<usize>,
    /// The rows that start like comments. Their types will tell.
    pub comments: Vec<Row<'a>>,
    /// The rows above headings that the user has not placed.
    title: Vec<Row<'a>>,
}

/// What a row under the headings is.
enum Kind {
    Data,
    Notes,
    Comment,
    /// The user has said to leave it out, or it has been reported.
    Settled,
}

impl<'a> Body<'a> {
    pub fn survey(sheet: &'a Sheet, headings: &Headings<'a>, findings: &mut Findings) -> Self {
        let mut body = Self::default();
        let (Some(first), Some(last)) = (headings.rows.first(), headings.rows.last()) else {
            body.data = sheet.grid.rows().map(|row| row.number).collect();
            return body;
        };
        if first.number < last.number && sheet.settings.header_row.is_none() {
            findings.note("", format_args!("the headings are in rows {}-{}", first.number, last.number));
        }
        let (mut notes, mut unheaded) = (Vec::new(), HashSet::new());
        for row in sheet.grid.rows().filter(|row| !(first.number..=last.number).contains(&row.number)) {
            if swallows_rows(&row, headings, findings) || row.is_blank() || sheet.skips(row.number) {
                continue;
            }
            if row.number < first.number {
                body.title.extend(sheet.settings.header_row.is_none().then_some(row));
                continue;
            }
            match kind(&row, sheet, headings, findings) {
                Kind::Data => {
                    report_unheaded(&row, headings, &mut unheaded, findings);
                    body.data.push(row.number);
                }
                Kind::Notes => notes.push(row.number),
                Kind::Comment => body.comments.push(row),
                Kind::Settled => {}
            }
        }
        findings.skipped(&notes, "nothing but notes");
        body
    }

    /// The rows of data.
    pub fn rows<'s>(&self, sheet: &'s Sheet) -> impl Iterator<Item = Row<'s>> {
        let mut numbers = self.data.iter().peekable();
        sheet.grid.rows().filter(move |row| numbers.next_if(|&&number| number == row.number).is_some())
    }

    /// Sorting a sheet can move its headings down among the data.
    pub fn check_title(&self, sources: &[ColumnSource<'_>], findings: &mut Findings) {
        let mut skipped = Vec::new();
        for row in &self.title {
            let cells = cells_of(row, sources);
            let has_value =
                sources.iter().zip(&cells).any(|(source, cell)| cell.is_some() && !source.reader.is_string());
            if has_value
                && sources.iter().zip(&cells).all(|(source, &cell)| source.reader.fits(cell))
                && cells.iter().flatten().count() * 2 > sources.len()
            {
                let cure = Options::cure("header-row", "with the row of headings");
                let cause =
                    format_args!("it looks like data, and stands above the headings: move it, or {cure}");
                findings.ambiguity(format_args!(", row {}", row.number), cause);
            } else {
                skipped.push(row.number);
            }
        }
        findings.skipped(&skipped, "a title above the headings");
    }
}

fn kind(row: &Row<'_>, sheet: &Sheet, headings: &Headings<'_>, findings: &mut Findings) -> Kind {
    let place = format_args!(", row {}", row.number);
    let is_comment = comments::marker(row, headings).is_some();
    let repeats = |header: &Row<'_>| header.cells().nth(1).is_some() && row.cells().eq(header.cells());
    if sheet.settings.data_row.is_some_and(|first| row.number < first) {
        return Kind::Settled;
    }
    if row.filled().all(|cell| headings.of_notes(cell.column).is_some()) {
        return Kind::Notes;
    }
    match sheet.settings.comments {
        None if is_comment => return Kind::Comment,
        Some(RowUse::Skip) if is_comment => return Kind::Settled,
        _ => {}
    }
    if headings.rows.iter().any(repeats) {
        findings.problem(place, "it repeats the headings: delete it");
        return Kind::Settled;
    }
    if is_one_merged_cell(row) {
        let cure = format!(
            "unmerge it, start it with # to make it a comment, or {}",
            Options::cure("skip-rows", &row.number.to_string())
        );
        findings
            .ambiguity(place, format_args!("it is one merged cell, as the title of a section is: {cure}"));
        return Kind::Settled;
    }
    Kind::Data
}

fn is_one_merged_cell(row: &Row<'_>) -> bool {
    let mut later = row.filled().skip(1).peekable();
    later.peek().is_some() && later.all(|cell| cell.origin == Origin::Left)
}

/// A bad quote takes in the rows below it even where its own cell is not read.
fn swallows_rows(row: &Row<'_>, headings: &Headings<'_>, findings: &mut Findings) -> bool {
    let swallower = row.cells().find_map(|cell| match cell.entry {
        Entry::Bad { text, cause } if text.contains(['\r', '\n']) => {
            Some((cell.column, sentence(text, cause)))
        }
        _ => None,
    });
    let Some((column, cause)) = swallower else { return false };
    findings.problem(format_args!(", row {}, {}", row.number, headings.place(column)), cause);
    true
}

/// Reports the first value of each column that has no heading.
fn report_unheaded(
    row: &Row<'_>,
    headings: &Headings<'_>,
    reported: &mut HashSet<usize>,
    findings: &mut Findings,
) {
    let is_unheaded = |column| headings.index_of(column).is_none() && headings.of_notes(column).is_none();
    for cell in row.filled().filter(|cell| is_unheaded(cell.column) && reported.insert(cell.column)) {
        let (value, rows) = (
            excerpt(&cell.entry.label()),
            Options::cure("header-row", "with their row, or rows such as 1-2"),
        );
        let cure = format!(
            "add one (`#` for notes), put quotes around a cell that holds the delimiter, or if the headings are \
             elsewhere, {rows}"
        );
        let place = format_args!(", row {}, {}", row.number, headings.place(cell.column));
        findings.problem(place, format_args!("{value} is under no heading: {cure}"));
    }
}
