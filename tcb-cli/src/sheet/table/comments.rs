//! Rows that start with `#` or `//`: comments, unless they could be data.

use super::body::Body;
use super::findings::Findings;
use super::headings::Headings;
use super::plan::{ColumnSource, cells_of};
use crate::sheet::Options;
use crate::sheet::grid::{Origin, Row};
use crate::text::excerpt;

/// The last is the fence of a table that was copied from a chat or a README.
const STARTS: [&str; 3] = ["#", "//", "```"];

/// The column and the text of the cell that makes a row look like a comment: its leftmost, or its only one.
pub(super) fn marker<'a>(row: &Row<'a>, headings: &Headings<'_>) -> Option<(usize, &'a str)> {
    let mut cells = row.filled().filter(|cell| cell.origin != Origin::Left);
    let first = cells.next()?;
    let text = first.entry.text()?.trim_start();
    let is_leftmost = || headings.read.first().is_some_and(|heading| first.column <= heading.column);
    STARTS
        .iter()
        .any(|start| text.starts_with(start))
        .then_some((first.column, text))
        .filter(|_| is_leftmost() || cells.next().is_none())
}

/// Skips the rows that cannot be data, and asks about the others.
pub(super) fn settle(
    headings: &Headings<'_>,
    sources: &[ColumnSource<'_>],
    body: &Body<'_>,
    findings: &mut Findings,
) {
    let mut skipped = Vec::new();
    for (row, (column, text)) in body.comments.iter().filter_map(|row| Some((row, marker(row, headings)?))) {
        if could_be_data(row, column, text, headings, sources) {
            let cure = Options::cure("comments", "skip or data");
            let place = format_args!(", row {}, {}", row.number, headings.place(column));
            findings.ambiguity(
                place,
                format_args!("{} may start a comment or a row of data: {cure}", excerpt(text)),
            );
        } else {
            skipped.push(row.number);
        }
    }
    findings.skipped(&skipped, if skipped.len() == 1 { "a comment" } else { "comments" });
}

fn could_be_data(
    row: &Row<'_>,
    column: usize,
    text: &str,
    headings: &Headings<'_>,
    sources: &[ColumnSource<'_>],
) -> bool {
    // A column headed `##var`, as Luban has it, is there for nothing but such marks.
    if text.starts_with("##")
        && headings.of_notes(column).is_some_and(|heading| heading.parts[0].starts_with("##"))
    {
        return false;
    }
    // A string holds anything, so only the other fields can tell.
    let typed = sources.iter().zip(cells_of(row, sources)).filter(|(source, _)| !source.reader.is_string());
    let (mut any_misfit, mut any_value) = (false, false);
    for (source, cell) in typed {
        match source.reader.fits(cell) {
            false if cell.is_some_and(|cell| cell.column == column) => return false,
            false => any_misfit = true,
            true => any_value |= cell.is_some(),
        }
    }
    // `#FF0000` beside a bad cell is data with a mistake in it. `# bosses` is not.
    let is_one_word = text
        .strip_prefix('#')
        .is_some_and(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric));
    !any_misfit || any_value || (is_one_word && headings.index_of(column).is_some())
}
