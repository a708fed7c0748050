//! Rows of types, descriptions or units between the headings and the data.

use std::collections::{HashMap, HashSet};

use super::body::Body;
use super::findings::Findings;
use super::headings::Headings;
use super::plan::ColumnSource;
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

/// A row directly under the headings that holds nothing but words.
struct Wordy {
    number: usize,
    /// Half of its words or more are types, one of them in a column that is not for words.
    is_types: bool,
    is_all_types: bool,
    /// Its different words in columns that are not for words. They keep it from being data.
    misfits: usize,
    first_column_fits: bool,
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
    let wordy = wordy_rows(&top, sheet, headings, sources);
    let last_types = wordy.iter().rposition(|row| row.is_types);
    // Without a schema, one word would turn a column of numbers into strings.
    let would_change_type = sources.is_none() && top.len() > wordy.len() + 1;
    let (mut skipped, mut asked) = (Vec::new(), Vec::new());
    for (index, row) in wordy.iter().enumerate() {
        let describes_types = last_types.is_some_and(|types| index < types || !row.first_column_fits);
        let is_odd = row.misfits > 1 || !row.first_column_fits || would_change_type;
        if row.is_types || (row.misfits > 0 && describes_types && asked.is_empty()) {
            skipped.push(row.number);
        } else if (row.misfits > 0 && is_odd) || row.is_all_types {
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

/// The rows of `top` before the first that holds a value.
fn wordy_rows(
    top: &[Row<'_>],
    sheet: &Sheet,
    headings: &Headings<'_>,
    sources: Option<&[ColumnSource<'_>]>,
) -> Vec<Wordy> {
    let placed = sources.into_iter().flatten().map(|source| (source.heading.column, &source.reader));
    let readers: HashMap<_, _> = placed.collect();
    let is_value = |cell: Cell<'_>| match readers.get(&cell.column) {
        _ if matches!(cell.entry, Entry::Figure(_) | Entry::Bad { .. }) => true,
        Some(reader) if reader.is_string() => false,
        Some(reader) if reader.fits(Some(cell)) => true,
        _ => sheet.is_value(cell.entry) || starts_like_a_number(&cell.entry.label()),
    };
    let has_no_value = |row: &&Row<'_>| !read_cells(row, headings).any(is_value);
    let (upper, lower) = top.split_at(top.iter().take(MOST_LABEL_ROWS).take_while(has_no_value).count());
    let not_for_words: HashSet<_> = match sources {
        Some(_) => {
            readers.iter().filter(|(_, reader)| !reader.is_string()).map(|(&column, _)| column).collect()
        }
        None => sheet.columns_of_numbers(lower),
    };
    let is_misfit = |cell: &&Cell<'_>| not_for_words.contains(&cell.column);
    let wordy = |row: &Row<'_>| {
        let cells: Vec<_> = read_cells(row, headings).collect();
        let types = cells.iter().filter(|cell| is_type(cell)).count();
        let first = cells.first().filter(|cell| headings.index_of(cell.column) == Some(0));
        Wordy {
            number: row.number,
            is_types: types * 2 >= cells.len() && cells.iter().filter(is_misfit).any(is_type),
            is_all_types: types == cells.len() && types > 1,
            misfits: cells
                .iter()
                .filter(is_misfit)
                .map(|cell| cell.entry.label())
                .collect::<HashSet<_>>()
                .len(),
            first_column_fits: first.is_some_and(|cell| !is_misfit(&cell)),
        }
    };
    upper.iter().map(wordy).collect()
}

fn read_cells<'a>(row: &Row<'a>, headings: &Headings<'_>) -> impl Iterator<Item = Cell<'a>> {
    row.filled().filter(|cell| headings.index_of(cell.column).is_some())
}
