//! From a grid to a typed table, going on past bad cells so that one run reports them all.
//!
//! `header` finds the rows of headings and `headings` their fields. `body` sorts the other rows into data and
//! the rest, with `labels`, `comments` and `totals` for those that only look like data. `infer` gives types where
//! no schema does, and `columns` has `cell` read every cell.

use std::collections::HashMap;

use tcb_write::{Cell, Column};

use super::{Content, Sheet, Source};
use crate::column_json::ColumnJson;
use crate::problems::Problems;
use crate::schema::{self, Field, Schema};

mod body;
mod cell;
mod columns;
mod comments;
mod findings;
mod guess;
mod header;
mod headings;
mod infer;
mod labels;
mod padding;
mod totals;

use body::Body;
use cell::CellReader;
use columns::ColumnSource;
use findings::{Findings, Place};
use headings::Headings;

/// A table's values, with what they mean and where they came from.
#[derive(Debug, Default)]
pub struct Typed {
    /// From the schema, or inferred.
    pub table: schema::Table,
    /// Complete only if no problem was reported. A bad cell holds a zero.
    pub data: tcb_write::Table,
    /// The file and sheet, for messages.
    pub origin: String,
    /// The types were inferred from the cells.
    pub inferred: bool,
    /// Cells and rows that kept inference from being sure. Such a cell makes its column a string.
    pub ambiguities: Problems,
    /// What the user should hear, for the caller to print in the order of the tables.
    pub notes: Vec<String>,
    row_numbers: Vec<usize>,
    /// Empty unless the rows are JSON's.
    row_lines: Vec<usize>,
    column_places: HashMap<u32, String>,
    /// By tag, for each row up to the last bad one.
    bad_cells: HashMap<u32, Vec<bool>>,
}

impl Typed {
    /// The number that a spreadsheet shows for the row at this index.
    pub fn row_number(&self, row: usize) -> usize {
        self.row_numbers.get(row).copied().unwrap_or(row + 1)
    }

    /// A cell as messages name it.
    pub fn place(&self, row: usize, field: &Field) -> String {
        let unplaced = || format!("column {}", field.name);
        let column = self.column_places.get(&field.tag).cloned().unwrap_or_else(unplaced);
        let line = self.row_lines.get(row).copied().unwrap_or(0);
        format!("{}{}", self.origin, Place { line, row: self.row_number(row), column: &column })
    }

    /// Whether the cell could not be read, and has been reported.
    pub fn is_bad(&self, row: usize, field: &Field) -> bool {
        self.bad_cells.get(&field.tag).is_some_and(|rows| rows.get(row) == Some(&true))
    }
}

impl Source {
    /// Reads every cell as `schema` says, or as inferred. `None` if there is not even a partial table.
    pub fn into_typed(self, schema: Option<&Schema>, problems: &mut Problems) -> Option<Typed> {
        let Self { name, origin, content } = self;
        let declared = schema.and_then(|schema| schema.table(&name));
        if schema.is_some() && declared.is_none() {
            let cure = "add it, pass --table, or start the sheet's name with # to skip it";
            problems.add(origin, format_args!("the schema has no table `{name}`: {cure}"));
            return None;
        }
        let table = declared.cloned().unwrap_or(schema::Table { name, ..Default::default() });
        let mut typed = Typed { table, origin, ..Typed::default() };
        match content {
            Content::Columns(columns) => typed.take_columns(columns, declared.is_some(), problems),
            Content::Sheet(sheet) => {
                let mut findings = Findings::new(&typed.origin, schema.is_none());
                let read = typed.read_sheet(&sheet, schema, &mut findings);
                (typed.ambiguities, typed.notes) = findings.finish(problems);
                read?;
            }
        }
        Some(typed)
    }
}

impl Typed {
    fn take_columns(
        &mut self,
        ColumnJson { data, fields }: ColumnJson,
        declared: bool,
        problems: &mut Problems,
    ) {
        self.data = data;
        if !declared {
            self.table.fields = fields;
            return;
        }
        for field in &self.table.fields {
            let column = self.data.column(field.tag);
            let fits = field.check_type(column.map(Column::column_type));
            let lengths =
                field.check_lengths(column.into_iter().flat_map(Column::cells).map(|cell| match cell {
                    Cell::Many(elements) => Some(elements.iter().len()),
                    _ => None,
                }));
            if let Err(cause) = fits.and(lengths) {
                problems
                    .add(format_args!("{}, column {} (tag {})", self.origin, field.name, field.tag), cause);
            }
        }
    }

    fn read_sheet(&mut self, sheet: &Sheet, schema: Option<&Schema>, findings: &mut Findings) -> Option<()> {
        self.inferred = schema.is_none();
        sheet.notes.iter().for_each(|note| findings.note("", note));
        let declared = schema.map(|_| &self.table);
        let headings = Headings::find(sheet, declared, findings)?;
        let mut body = Body::survey(sheet, &headings, findings);

        let mut table = self.table.clone();
        if self.inferred {
            labels::set_aside(sheet, &headings, None, &mut body, findings);
        }
        totals::set_aside(sheet, &headings, &mut body, findings);
        let matched = match schema {
            Some(_) => headings.of_fields(&table, findings),
            None => {
                table = infer::table(table.name, sheet, &headings, &body, findings);
                headings.read.iter().map(Some).collect()
            }
        };
        let settings = table.sheet.or(&sheet.settings);
        let mut sources = Vec::new();
        for (field, heading) in table.fields.iter().zip(matched) {
            // JSON rows may leave out a key that is absent in all of them.
            if heading.is_some()
                || (sheet.keys.is_some() && (field.field_type.optional || body.data.is_empty()))
            {
                let reader = CellReader::new(&field.field_type, schema, sheet, &settings);
                sources.push(ColumnSource { field, heading, reader });
            } else {
                let name = field.heading.as_ref().unwrap_or(&field.name);
                let cure = "add it, or remove the field from the schema and retire its tag";
                findings.problem("", format_args!("there is no column `{name}`: {cure}"));
            }
        }
        if !self.inferred {
            labels::set_aside(sheet, &headings, Some(&sources), &mut body, findings);
        }
        body.check_title(&sources, findings);
        comments::settle(&headings, &sources, &body, findings);
        padding::check(sheet, &headings, &sources, &body, findings);

        let cells = (body.data.len() as u64).saturating_mul(sources.len() as u64);
        sheet.limits.cells().check(cells).map_err(|cause| findings.problem("", cause)).ok()?;
        self.fill_columns(sheet, &body, &sources, findings);
        self.row_numbers = body.data;
        self.table = table;
        Some(())
    }
}
