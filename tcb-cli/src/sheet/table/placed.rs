//! A table that another reader has typed, with the cells that its values came from.

use super::Typed;
use super::plan::Spot;
use crate::column_json::ColumnJson;
use crate::problems::Problems;
use crate::schema::{FieldsByName, Schema, Side, Table};

impl Typed {
    /// `row_numbers` are those that a spreadsheet shows.
    pub fn new(table: Table, data: tcb_write::Table, origin: String, row_numbers: Vec<usize>) -> Self {
        Self { table, data, origin, row_numbers, ..Self::default() }
    }

    /// Says how messages name the column of the field with this tag.
    pub fn set_column_place(&mut self, tag: u32, place: String) {
        self.headings.insert(tag, self.column_places.len());
        self.column_places.push(place);
    }

    /// Gives the row's number and the column of one value, by its tag, row and element.
    pub fn set_element_place(&mut self, element: (u32, usize, usize), (row, column): (usize, String)) {
        self.element_spots.insert(element, Spot { line: 0, row, heading: Some(self.column_places.len()) });
        self.column_places.push(column);
    }

    /// Holds the table against its namesake in `schema`, and makes it that one. The sides of both count.
    pub fn fit_to(&mut self, schema: &Schema, problems: &mut Problems) {
        const CURE: &str = "correct the schema, or draft it again with `tcb schema`";
        let Some(rows) = schema.rows(&self.table.name) else {
            let name = &self.table.name;
            return problems.add(&self.origin, format_args!("the schema has no table `{name}`: {CURE}"));
        };
        if rows.table.fallback {
            let cause = "`fallback` does not fill marker sheets: remove it, and give each set all its rows";
            problems.add(&self.origin, cause);
        }
        let (mut declared, by_name) =
            (Table { name: rows.name(), ..rows.table.clone() }, FieldsByName::of(rows.table));
        let mut differs = |what: &str| {
            problems.add(
                &self.origin,
                format_args!("{what} has another tag or side in the schema, or none: {CURE}"),
            );
        };
        if !join(&mut declared.side, self.table.side) {
            differs(&self.table.name);
        }
        for own in &self.table.fields {
            let has_moved = by_name.get(&own.name).is_some_and(|field| field.tag != own.tag);
            let twin = declared.fields.iter_mut().find(|field| field.tag == own.tag);
            if has_moved || !twin.is_some_and(|twin| join(&mut twin.side, own.side)) {
                differs(&format!("{}.{}", self.table.name, own.name));
            }
        }
        self.table = declared;
        let columns = ColumnJson { data: std::mem::take(&mut self.data), fields: Vec::new() };
        self.take_columns(columns, Some(schema), problems);
    }
}

/// Returns false if the two name opposite sides.
fn join(side: &mut Option<Side>, other: Option<Side>) -> bool {
    other.is_none_or(|other| *side.get_or_insert(other) == other)
}
