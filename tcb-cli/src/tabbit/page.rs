//! Finds the entities on a worksheet: where each starts and ends, and which of its rows are headers.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::report::Report;
use super::types::{Settings, split_options};
use crate::sheet::grid::{Entry, Origin};
use crate::sheet::{Content, Sheet, Source, column_letters};
use crate::text::excerpt;

pub(super) const FIELD: &str = ":field";
pub(super) const TYPE: &str = ":type";
const DESC: &str = ":desc";
pub(super) const TARGET: &str = ":target";
pub(super) const VARIANT: &str = ":variant";
pub(super) const COL: &str = ":col";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Table,
    Matrix,
    Enum,
    Const,
}

impl Kind {
    fn header_rows(self) -> &'static [&'static str] {
        match self {
            Self::Table => &[FIELD, TYPE, DESC, TARGET, VARIANT],
            Self::Matrix => &[FIELD, TYPE, DESC, TARGET, COL],
            Self::Enum | Self::Const => &[FIELD],
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    /// As a spreadsheet shows it.
    pub number: usize,
    /// The filled cells by ascending column.
    pub cells: Vec<(usize, Entry<'a>)>,
}

impl<'a> Row<'a> {
    pub fn get(&self, column: usize) -> Option<Entry<'a>> {
        self.cells.binary_search_by_key(&column, |cell| cell.0).ok().map(|at| self.cells[at].1)
    }

    /// Trimmed, and empty for an empty cell.
    pub fn text(&self, column: usize) -> Cow<'a, str> {
        self.get(column).map(trimmed).unwrap_or_default()
    }

    fn between(&self, left: usize, right: usize) -> &[(usize, Entry<'a>)] {
        let start = |column| self.cells.partition_point(|cell| cell.0 < column);
        &self.cells[start(left)..start(right)]
    }
}

fn trimmed(entry: Entry<'_>) -> Cow<'_, str> {
    match entry.label() {
        Cow::Borrowed(text) => text.trim().into(),
        owned => owned,
    }
}

/// What the marker cell says of a row that is not a header.
pub(super) enum Mark<'a> {
    LeftOut,
    /// It is data, with these row tags, which may be none.
    Tags(Cow<'a, str>),
}

/// A table, matrix, enum or set of constants. Its rows lack their marker cells.
pub(super) struct Entity<'a> {
    pub kind: Kind,
    pub name: String,
    pub options: Settings,
    pub path: &'a Path,
    pub origin: &'a str,
    /// That of its declaration.
    pub place: String,
    pub headers: HashMap<&'static str, Row<'a>>,
    pub body: Vec<(Mark<'a>, Row<'a>)>,
}

impl<'a> Entity<'a> {
    pub fn place_of(&self, row: &Row<'_>, column: usize) -> String {
        place(self.origin, row.number, column)
    }

    /// A header row that must be there.
    pub fn header(&self, marker: &str) -> Result<&Row<'a>, String> {
        let missing =
            || format!("{}: {} has no {marker} row: add it above any blank row", self.place, self.name);
        self.headers.get(marker).ok_or_else(missing)
    }

    /// The columns of an enum or of constants, which have these headings and may have `desc`.
    pub fn columns<const N: usize>(&self, names: [&str; N], needed: usize) -> Result<[usize; N], String> {
        let (header, mut columns) = (self.header(FIELD)?, [usize::MAX; N]);
        for &(column, entry) in &header.cells {
            let heading = trimmed(entry).to_lowercase();
            match names.iter().position(|&name| name == heading) {
                Some(at) if columns[at] == usize::MAX => columns[at] = column,
                _ if heading == "desc" || heading.starts_with('#') => {}
                _ => {
                    let (place, names) = (self.place_of(header, column), names.join(", "));
                    return Err(format!("{place}: the headings here are {names} and desc, each once"));
                }
            }
        }
        match columns[..needed].iter().position(|&column| column == usize::MAX) {
            Some(at) => Err(format!("{}: {} needs a column `{}`", self.place, self.name, names[at])),
            None => Ok(columns),
        }
    }

    /// The rows that are not left out.
    pub fn data(&self) -> impl Iterator<Item = &Row<'a>> {
        self.body.iter().filter(|(mark, _)| matches!(mark, Mark::Tags(_))).map(|(_, row)| row)
    }

    fn add_row(&mut self, marker: Cow<'a, str>, row: Row<'a>) -> Result<(), String> {
        if marker == "#" || marker.starts_with("//") {
            self.body.push((Mark::LeftOut, row));
        } else if !marker.starts_with([':', '#']) {
            self.body.push((Mark::Tags(marker), row));
        } else {
            let known = self.kind.header_rows();
            let header =
                known.iter().find(|header| header.eq_ignore_ascii_case(&marker)).ok_or_else(|| {
                    format!("{} is not a marker here: use {}, or # alone", excerpt(&marker), known.join(", "))
                })?;
            if self.data().next().is_some() || self.headers.insert(header, row).is_some() {
                return Err(format!("a {header} row stands once, above the data: move or remove this one"));
            }
        }
        Ok(())
    }
}

fn place(origin: &str, row: usize, column: usize) -> String {
    format!("{origin}, row {row}, column {}", column_letters(column))
}

/// The kind that a cell declares, the rest of its text, and whether `#` excludes it.
fn declaration(entry: Entry<'_>) -> Option<(Kind, &str, bool)> {
    let text = entry.text()?.trim();
    let unmarked = text.strip_prefix('#').map_or(text, str::trim_start);
    let rest = unmarked.strip_prefix(':')?;
    let (word, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let kinds =
        [("table", Kind::Table), ("matrix", Kind::Matrix), ("enum", Kind::Enum), ("const", Kind::Const)];
    let (_, kind) = kinds.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?;
    Some((kind, rest, unmarked.len() < text.len()))
}

fn is_header(entry: Entry<'_>, marker: &str) -> bool {
    entry.text().is_some_and(|text| text.trim().eq_ignore_ascii_case(marker))
}

/// Whether a sheet is in Tabbit's layout. One string that looks like a marker does not make it so.
pub fn is_marked(source: &Source) -> bool {
    let Content::Sheet(sheet) = &source.content else { return false };
    let Some(grid) = sheet.spreadsheet_grid() else { return false };
    let (mut has_declaration, mut has_fields, mut has_types) = (false, false, false);
    for (number, cell) in grid.rows().flat_map(|row| row.filled()).enumerate() {
        has_declaration |= declaration(cell.entry).is_some();
        has_fields |= is_header(cell.entry, FIELD);
        has_types |= is_header(cell.entry, TYPE);
        if (has_declaration && number == 0) || (has_fields && (has_declaration || has_types)) {
            return true;
        }
    }
    false
}

/// The delimiter of a text file in Tabbit's layout, whose short rows would mislead a count.
pub fn marker_delimiter(text: &str) -> Option<u8> {
    let follows_marker = |(at, _): (usize, &str)| {
        let delimiter = *text.as_bytes().get(at + FIELD.len()).filter(|next| b",;\t|".contains(next))?;
        text[..at].ends_with(['\n', '\r', delimiter.into()]).then_some(delimiter)
    };
    let is_declared = || [":table ", ":matrix ", ":enum ", ":const "].iter().any(|word| text.contains(word));
    text.match_indices(FIELD).find_map(follows_marker).filter(|_| is_declared())
}

/// The entities of a worksheet that `#` does not exclude, from top to bottom and then from left to right.
pub(super) fn entities<'a>(
    path: &'a Path,
    origin: &'a str,
    sheet: &'a Sheet,
    report: &mut Report,
) -> Vec<Entity<'a>> {
    let rows: Vec<_> = (sheet.spreadsheet_grid().into_iter().flat_map(|grid| grid.rows()))
        .map(|row| {
            let own = row.filled().filter(|cell| cell.origin == Origin::Own);
            Row { number: row.number, cells: own.map(|cell| (cell.column, cell.entry)).collect() }
        })
        .collect();
    let cells =
        || rows.iter().enumerate().flat_map(|(top, row)| row.cells.iter().map(move |&cell| (top, cell)));
    let mut starts: Vec<_> =
        cells().filter_map(|(top, (left, entry))| Some((top, left, declaration(entry)?))).collect();
    // From the right, since an entity ends where its neighbour's marker column is.
    starts.sort_by_key(|&(top, left, _)| (Reverse(left), top));
    let (mut edges, mut markers, mut found) = (vec![usize::MAX; rows.len()], HashSet::new(), Vec::new());
    for (top, left, (kind, text, is_excluded)) in starts {
        let (height, right) = extent(&rows[top..], &edges[top..], left);
        edges[top..top + height].fill(left);
        markers.extend((top..top + height).map(|row| (row, left)));
        if is_excluded {
            continue;
        }
        let at = place(origin, rows[top].number, left);
        let Some((name, options)) = report.check(&at, split_options(text)) else { continue };
        let (name, headers, body) = (name.into(), HashMap::new(), Vec::new());
        let mut entity = Entity { kind, name, options, path, origin, place: at, headers, body };
        for row in &rows[top + 1..top + height] {
            let inside = Row { number: row.number, cells: row.between(left + 1, right).into() };
            if let Err(cause) = entity.add_row(row.text(left), inside) {
                report.problem(place(origin, row.number, left), cause);
            }
        }
        let has_desc = |row: &Row<'_>| row.cells.iter().any(|cell| is_header(cell.1, "desc"));
        let has_desc_column =
            matches!(kind, Kind::Enum | Kind::Const) && entity.headers.values().any(has_desc);
        if has_desc_column
            || entity.headers.contains_key(DESC)
            || !rows[top].between(left + 1, right).is_empty()
        {
            report.unmatched(&entity.place, "a description");
        }
        found.push(((top, left), entity));
    }
    for (top, (left, entry)) in cells() {
        // A row that starts with it is cut off from its declaration. Further right it may be a string.
        if is_header(entry, FIELD) && !markers.contains(&(top, left)) && left < edges[top] {
            let cause = "no :table, :matrix, :enum or :const stands above this, with no blank row between";
            report.problem(place(origin, rows[top].number, left), cause);
        }
    }
    found.sort_by_key(|&(start, _)| start);
    found.into_iter().map(|(_, entity)| entity).collect()
}

/// The height and the right edge of the entity that is declared in the first row. `edges` has, for each row,
/// the nearest marker column to the right.
fn extent(rows: &[Row<'_>], edges: &[usize], left: usize) -> (usize, usize) {
    let (mut height, mut right, mut last_used) = (1, edges[0], left);
    for (row, &edge) in rows.iter().zip(edges).skip(1) {
        let is_next = row.number == rows[0].number + height;
        // An entity that starts under this one's columns is below it, not beside it.
        if !is_next || edge <= last_used || row.get(left).and_then(declaration).is_some() {
            break;
        }
        let Some(&(last, _)) = row.between(left, right.min(edge)).last() else { break };
        (height, right, last_used) = (height + 1, right.min(edge), last_used.max(last));
    }
    (height, right)
}
