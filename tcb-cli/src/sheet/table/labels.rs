//! Rows of types, descriptions or units between the headings and the data.

use std::collections::HashSet;

use super::body::Body;
use super::columns::ColumnSource;
use super::findings::Findings;
use super::headings::Headings;
use crate::cells::{is_invisible, narrowed};
use crate::sheet::grid::{Cell, Entry, Row};
use crate::sheet::{Options, Sheet};

const MOST_LABEL_ROWS: usize = 5;
/// How many rows tell, without a schema, which columns hold numbers.
const SAMPLE_ROWS: usize = 30;

const TYPES: &str = "bool boolean byte sbyte char short ushort int uint long ulong integer bigint varint i u f \
    float double decimal number num real string str text date datetime time timespan duration uuid guid enum \
    bitset flags list array set map dict table json vec vector";

/// Such as `int`, `uint32`, `string[]`, `int?` or `list,int`.
fn is_type(cell: &Cell<'_>) -> bool {
    let text = cell.entry.label().to_lowercase();
    let text = text.trim_start_matches([' ', '(', '[']);
    let name = text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let rest = &text[name.len()..];
    TYPES.split(' ').any(|known| known == name) && !rest.trim_end().starts_with([' ', '_']) && text.len() > 2
}

/// Such a cell is a value with a mistake in it, not a label.
fn starts_like_a_number(text: &str) -> bool {
    let text = narrowed(text);
    text.trim_start_matches(|c| matches!(c, ' ' | '+' | '-') || is_invisible(c)).starts_with(char::is_numeric)
}

/// What a row directly under the headings holds.
struct Leading {
    number: usize,
    cells: usize,
    types: usize,
    /// Its different words in columns that are for other values. They keep it from being data.
    misfits: usize,
    first_column_fits: bool,
}

impl Leading {
    fn is_types(&self) -> bool {
        self.misfits > 0 && self.types * 2 >= self.cells
    }
}

/// Skips the rows that are surely such labels, and asks about those that may be. Without a schema there are no
/// `sources` yet, and the rows below tell which columns are for numbers.
pub(super) fn set_aside(
    sheet: &Sheet,
    headings: &Headings<'_>,
    sources: Option<&[ColumnSource<'_>]>,
    body: &mut Body<'_>,
    findings: &mut Findings,
) {
    if sheet.keys.is_some() || sheet.settings.data_row.is_some() {
        return;
    }
    let top: Vec<_> = body.rows(sheet).take(SAMPLE_ROWS).collect();
    let cells = |row| read_cells(row, headings);
    let source_of = |column| {
        sources?.iter().find(|source| source.heading.is_some_and(|heading| heading.column == column))
    };
    let is_value = |cell: Cell<'_>| match source_of(cell.column) {
        _ if matches!(cell.entry, Entry::Figure(_) | Entry::Bad { .. }) => true,
        Some(source) if source.reader.is_string() => false,
        Some(source) if source.reader.fits(Some(cell)) => true,
        _ => sheet.is_value(cell.entry) || starts_like_a_number(&cell.entry.label()),
    };
    let (upper, lower) =
        top.split_at(top.iter().take(MOST_LABEL_ROWS).take_while(|row| !cells(row).any(is_value)).count());
    let not_for_words: HashSet<_> = match sources {
        Some(sources) => sources
            .iter()
            .filter(|source| !source.reader.is_string())
            .filter_map(|source| Some(source.heading?.column))
            .collect(),
        None => sheet.columns_of_numbers(lower),
    };
    let leading = |row| {
        let misfits: HashSet<_> = cells(row)
            .filter(|cell| not_for_words.contains(&cell.column))
            .map(|cell| cell.entry.label())
            .collect();
        let first = cells(row).next().filter(|cell| headings.index_of(cell.column) == Some(0));
        Leading {
            number: row.number,
            cells: cells(row).count(),
            types: cells(row).filter(is_type).count(),
            misfits: misfits.len(),
            first_column_fits: first.is_some_and(|cell| !not_for_words.contains(&cell.column)),
        }
    };
    let leading: Vec<_> = upper.iter().map(leading).collect();
    let last_types = leading.iter().rposition(Leading::is_types);
    let (mut skipped, mut asked) = (Vec::new(), Vec::new());
    for (index, row) in leading.iter().enumerate() {
        let is_beside_types = last_types.is_some_and(|types| index < types || row.misfits > 1);
        // One word over one number says little.
        let is_odd = row.misfits > 1 || !row.first_column_fits || (lower.len() > 1 && sources.is_none());
        if row.is_types() || (row.misfits > 0 && is_beside_types && asked.is_empty()) {
            skipped.push(row.number);
        } else if (row.misfits > 0 && is_odd) || (row.types == row.cells && row.cells > 1) {
            asked.push(row.number);
        } else {
            break;
        }
    }
    findings.skipped(&skipped, "types or descriptions of the columns");
    if let (Some(first), Some(last)) = (asked.first(), asked.last()) {
        let cure = Options::cure("data-row", &format!("{} to skip it or {first} to keep it", last + 1));
        let cause =
            format_args!("it looks like a row of types, descriptions or units rather than data: {cure}");
        findings.ambiguity(format_args!(", row {first}"), cause);
    }
    // With a schema, each cell of a doubtful row still gets its own message.
    body.data.retain(|number| !skipped.contains(number) && (sources.is_some() || !asked.contains(number)));
}

fn read_cells<'a>(row: &Row<'a>, headings: &Headings<'_>) -> impl Iterator<Item = Cell<'a>> {
    row.filled().filter(|cell| headings.index_of(cell.column).is_some())
}
