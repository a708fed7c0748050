//! Spaces that line up the columns of a text file, which look just like spaces that belong to its strings.

use super::body::Body;
use super::findings::Findings;
use super::headings::Headings;
use super::plan::ColumnSource;
use crate::sheet::grid::{Cell, Entry, Row};
use crate::sheet::{Options, Sheet};
use crate::text::excerpt;

#[derive(Default)]
struct Tally<'a> {
    cells: usize,
    padded: usize,
    first: Option<(usize, &'a str)>,
    /// A padded cell stands in a row that is padded throughout.
    in_padded_row: bool,
}

fn padded_text<'a>(cell: &Cell<'a>) -> Option<&'a str> {
    match cell.entry {
        Entry::Bare(text) if text.starts_with([' ', '\t']) || text.ends_with([' ', '\t']) => Some(text),
        _ => None,
    }
}

fn is_padded_throughout(row: &Row<'_>) -> bool {
    row.cells().count() > 2
        && row.cells().skip(1).all(|cell| padded_text(&cell).is_some_and(|text| text.starts_with(' ')))
}

/// Asks about each column of strings that seems to be padded. A stray space in one cell is kept.
pub(super) fn check(
    sheet: &Sheet,
    headings: &Headings<'_>,
    sources: &[ColumnSource<'_>],
    body: &Body<'_>,
    findings: &mut Findings,
) {
    if sheet.settings.spaces.is_some() {
        return;
    }
    let mut tallies: Vec<_> = headings.read.iter().map(|_| Tally::default()).collect();
    for row in body.rows(sheet) {
        let mut throughout = None;
        for (cell, index) in row.cells().filter_map(|cell| Some((cell, headings.index_of(cell.column)?))) {
            let tally = &mut tallies[index];
            tally.cells += 1;
            if let Some(text) = padded_text(&cell) {
                tally.padded += 1;
                tally.first.get_or_insert((row.number, text));
                tally.in_padded_row |= *throughout.get_or_insert_with(|| is_padded_throughout(&row));
            }
        }
    }
    let has_padded_heading =
        headings.rows.iter().flat_map(Row::cells).any(|cell| padded_text(&cell).is_some());
    let strings = sources.iter().filter(|source| source.holds_single_strings());
    for heading in strings.map(|source| source.heading) {
        let Some(tally) = headings.index_of(heading.column).map(|index| &tallies[index]) else { continue };
        let mostly = tally.padded > 1 && tally.padded * 2 >= tally.cells;
        if let Some((row, text)) = tally.first.filter(|_| has_padded_heading || mostly || tally.in_padded_row)
        {
            let (text, cure) = (excerpt(text), Options::cure("spaces", "trim or keep"));
            let cause = format_args!("the spaces around {text} may be padding or part of the string: {cure}");
            findings.ambiguity(heading.in_row(row), cause);
        }
    }
}
