//! Reads the rows of data into columns.

use std::collections::HashSet;
use std::sync::Arc;

use tcb_write::{Column, Values};

use super::Typed;
use super::body::Body;
use super::cell::CellReader;
use super::findings::{Findings, Place};
use super::headings::Heading;
use crate::schema::Field;
use crate::sheet::Sheet;
use crate::sheet::grid::{Cell, Row};

/// Where a field's values come from.
pub(super) struct ColumnSource<'a> {
    pub field: &'a Field,
    /// JSON has none for a key that no row has.
    pub heading: Option<&'a Heading>,
    pub reader: CellReader<'a>,
}

/// The row's cell for each source.
pub(super) fn cells_of<'a>(row: &Row<'a>, sources: &[ColumnSource<'_>]) -> Vec<Option<Cell<'a>>> {
    let cells: Vec<_> = row.cells().collect();
    let find = |column| {
        let at_its_place = cells.get(column).filter(|cell: &&Cell<'_>| cell.column == column);
        at_its_place
            .or_else(|| {
                cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| &cells[index])
            })
            .copied()
    };
    sources.iter().map(|source| find(source.heading?.column)).collect()
}

impl Typed {
    pub(super) fn fill_columns(
        &mut self,
        sheet: &Sheet,
        body: &Body<'_>,
        sources: &[ColumnSource<'_>],
        findings: &mut Findings,
    ) {
        let empty = |ColumnSource { field, .. }: &ColumnSource<'_>| {
            (Column::empty(field.tag, field.field_type.column_type()), Strings::default())
        };
        let mut columns: Vec<_> = sources.iter().map(empty).collect();
        for (index, row) in body.rows(sheet).enumerate() {
            self.row_lines.extend((row.line > 0).then_some(row.line));
            for ((source, cell), (column, strings)) in
                sources.iter().zip(cells_of(&row, sources)).zip(&mut columns)
            {
                let before = column.values.len();
                if let Err(cause) = source.reader.push(cell, column) {
                    let line = row.line + cell.map_or(0, |cell| cell.lines_down);
                    let place = source.heading.map_or(&source.field.name, |heading| &heading.place);
                    findings.problem(Place { line, row: row.number, column: place }, cause);
                    let bad_rows = self.bad_cells.entry(column.tag).or_default();
                    bad_rows.resize(index, false);
                    bad_rows.push(true);
                    column.push_zero();
                }
                if let Values::String(values) = &mut column.values {
                    values[before..].iter_mut().for_each(|value| strings.share(value));
                }
            }
        }
        self.data =
            tcb_write::Table::new(body.data.len(), columns.into_iter().map(|(column, _)| column).collect());
        self.column_places = sources
            .iter()
            .filter_map(|source| Some((source.field.tag, source.heading?.place.clone())))
            .collect();
    }
}

/// A column's strings, so that its rows can share them.
#[derive(Default)]
struct Strings(HashSet<Arc<str>>);

impl Strings {
    /// A column with more than these has few repeats, and the set would cost more than it saves.
    const MOST: usize = 50_000;

    fn share(&mut self, string: &mut Arc<str>) {
        match self.0.get(string) {
            Some(known) => *string = known.clone(),
            None if self.0.len() < Self::MOST => _ = self.0.insert(string.clone()),
            None => {}
        }
    }
}
