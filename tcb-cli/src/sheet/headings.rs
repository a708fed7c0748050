//! Finds the row of headings, and the field that each column belongs to.

use std::collections::{BTreeMap, HashSet};

use super::{Entry, Row, Sheet, column_letters};
use crate::cells::{Guess, guess_number};
use crate::problems::{Problems, note};
use crate::schema::{Table, find_name};
use crate::text::{counted, excerpt};

/// A column that is to be read.
pub(super) struct Heading {
    pub column: usize,
    pub text: String,
    /// The column as messages name it.
    pub place: String,
}

/// How far down the headings are looked for.
const TOP_ROWS: usize = 30;

impl Sheet {
    /// Removes the headings and any title above them from the rows. `None` if there are none.
    pub(super) fn take_headings(
        &mut self,
        origin: &str,
        table: Option<&Table>,
        problems: &mut Problems,
    ) -> Option<Vec<Heading>> {
        let mut headings = Vec::new();
        if let Some(keys) = &self.keys {
            let heading =
                |(column, key): (usize, &String)| Heading { column, text: key.clone(), place: key.clone() };
            headings.extend(keys.iter().enumerate().filter(|(_, key)| !key.is_empty()).map(heading));
        } else {
            let index = self.find_header(table).map_err(|cause| problems.add(origin, cause)).ok()?;
            let header = self.rows.drain(..=index).next_back()?;
            if index > 0 && table.is_none() && self.header_row.is_none() {
                let (above, number) = (counted(index, "row"), header.number);
                note(format_args!("{origin}: the headings are in row {number}, under a title of {above}"));
            }
            for (column, entry) in header.filled() {
                let letters = column_letters(*column);
                if let Entry::Bad(cause) = entry {
                    problems.add(format_args!("{origin}, row {}, column {letters}", header.number), cause);
                }
                let text = entry.text().unwrap_or("#").split_whitespace().collect::<Vec<_>>().join(" ");
                headings.push(Heading { column: *column, place: format!("{letters} ({text})"), text });
            }
            self.drop_repeats_of(&header, origin, problems);
        }
        self.report_unheaded(&headings, origin, problems);
        let is_field = |text: &str| table.is_some_and(|table| field_index(table, text).is_some());
        headings.retain(|heading| !heading.text.starts_with('#') || is_field(&heading.text));
        let mut seen = HashSet::new();
        headings.retain(|Heading { text, place, .. }| {
            let first = seen.insert(text.clone());
            if !first {
                problems
                    .add(format_args!("{origin}, column {place}"), "the heading is used twice: rename one");
            }
            first
        });
        Some(headings)
    }

    fn find_header(&self, table: Option<&Table>) -> Result<usize, String> {
        if let Some(number) = self.header_row {
            let index = self.rows.iter().position(|row| row.number == number);
            return index
                .ok_or_else(|| format!("row {number} is blank: give --header-row the row of headings"));
        }
        let top = &self.rows[..self.rows.len().min(TOP_ROWS)];
        let first = top.first().ok_or("the sheet is empty: it needs at least a row of headings")?;
        let Some(table) = table else {
            let index = self.row_under_title(top).unwrap_or(0);
            if index == 0 && first.filled().next().is_some_and(|(_, entry)| self.is_number(entry)) {
                let number = first.number;
                return Err(format!(
                    "row {number} looks like data: add headings, or pass --header-row {number}"
                ));
            }
            return Ok(index);
        };
        let known =
            |row: &Row| row.filled().filter_map(|(_, entry)| field_index(table, entry.text()?)).count();
        if let Some(index) = top.iter().position(|row| known(row) * 2 > table.fields.len()) {
            return Ok(index);
        }
        let best = top.iter().map(known).enumerate().rev().max_by_key(|&(_, known)| known);
        let unreadable = first.cells.iter().any(|(_, entry)| matches!(entry, Entry::Bad(_)));
        best.filter(|&(_, known)| known > 0)
            .map(|(index, _)| index)
            .or(unreadable.then_some(0))
            .ok_or_else(|| format!("no row names the fields of table {}: add a row of headings", table.name))
    }

    /// A title is much narrower than the table, or narrower and set off by a blank row. What follows it
    /// counts as the headings only if it holds no number and has a table under it.
    fn row_under_title(&self, top: &[Row]) -> Option<usize> {
        let width = |row: &Row| row.filled().count();
        let widest = top.iter().map(width).max()?;
        let index = top.iter().position(|row| width(row) == widest)?;
        let (title, header, data) = (&top[..index], &top[index], &top[index + 1..]);
        let set_off = title.last()?.number + 1 < header.number;
        let is_title = set_off || title.iter().all(|row| width(row) * 2 <= widest);
        let has_table = data.iter().filter(|row| width(row) > 1).count() * 2 > data.len();
        (is_title && has_table && !header.filled().any(|(_, entry)| self.is_number(entry))).then_some(index)
    }

    fn is_number(&self, entry: &Entry) -> bool {
        entry.text().is_some_and(|text| guess_number(text.trim(), entry.locale(self.locale)) != Guess::Text)
    }

    fn drop_repeats_of(&mut self, header: &Row, origin: &str, problems: &mut Problems) {
        self.rows.retain(|row| {
            let repeats = header.cells.len() > 1 && row.cells == header.cells;
            if repeats {
                problems
                    .add(format_args!("{origin}, row {}", row.number), "it repeats the headings: delete it");
            }
            !repeats
        });
    }

    fn report_unheaded(&self, headings: &[Heading], origin: &str, problems: &mut Problems) {
        let mut first_cells = BTreeMap::new();
        for row in &self.rows {
            for (column, entry) in row.filled() {
                if headings.binary_search_by_key(column, |heading| heading.column).is_err() {
                    first_cells.entry(*column).or_insert((row.number, entry));
                }
            }
        }
        for (column, (number, entry)) in first_cells {
            let cell = entry.text().map_or("a value".into(), excerpt);
            let cure = "add one (`#` for notes), or put quotes around a cell that holds the delimiter";
            let place = format_args!("{origin}, row {number}, column {}", column_letters(column));
            problems.add(place, format_args!("{cell} is under no heading: {cure}"));
        }
    }
}

/// The field that a heading stands for: by its `heading` setting, else by its name.
pub(super) fn field_index(table: &Table, text: &str) -> Option<usize> {
    let names = table.fields.iter().map(|field| field.name.as_str());
    let headings = table.fields.iter().map(|field| field.heading.as_deref().unwrap_or(&field.name));
    find_name(headings, text).or_else(|| find_name(names, text))
}
