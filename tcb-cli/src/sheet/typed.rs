//! From cells to columns, going on past bad cells so that one run reports them all.

use std::collections::{HashMap, HashSet};

use tcb_write::{Cell, Column};

use super::cell::CellReader;
use super::headings::{Heading, field_index};
use super::{Content, Sheet, Source};
use crate::cells::Reader;
use crate::column_json::ColumnJson;
use crate::problems::Problems;
use crate::schema::{self, Field, Schema};

/// A table's values, with what they mean and where they came from.
#[derive(Debug)]
pub struct Typed {
    /// From the schema, or inferred.
    pub table: schema::Table,
    /// Complete only if no problem was reported. A bad cell holds a zero.
    pub data: tcb_write::Table,
    /// The file and sheet, for messages.
    pub origin: String,
    /// The types were inferred from the cells.
    pub inferred: bool,
    /// Cells that kept inference from choosing a type. Their columns are strings.
    pub ambiguities: Problems,
    /// What the user should hear, for the caller to print in the order of the tables.
    pub notes: Vec<String>,
    row_numbers: Vec<usize>,
    column_places: HashMap<u32, String>,
    bad_cells: HashSet<(usize, u32)>,
}

impl Typed {
    /// The number that a spreadsheet shows for the row at this index.
    pub fn row_number(&self, row: usize) -> usize {
        self.row_numbers.get(row).copied().unwrap_or(row + 1)
    }

    /// A cell as messages name it.
    pub fn place(&self, row: usize, field: &Field) -> String {
        let column = self.column_places.get(&field.tag).unwrap_or(&field.name);
        format!("{}, row {}, column {column}", self.origin, self.row_number(row))
    }

    /// Whether the cell could not be read, and has been reported.
    pub fn is_bad(&self, row: usize, field: &Field) -> bool {
        self.bad_cells.contains(&(row, field.tag))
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
        let mut typed = Typed {
            table: declared.cloned().unwrap_or(schema::Table { name, ..Default::default() }),
            data: Default::default(),
            origin,
            inferred: false,
            ambiguities: Problems::default(),
            notes: Vec::new(),
            row_numbers: Vec::new(),
            column_places: HashMap::new(),
            bad_cells: HashSet::new(),
        };
        match content {
            Content::Columns(columns) => typed.take_columns(columns, declared.is_some(), problems),
            Content::Sheet(mut sheet) => {
                let headings = sheet.take_headings(&typed.origin, declared, problems)?;
                typed.read_sheet(&sheet, &headings, schema, problems);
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

    fn read_sheet(
        &mut self,
        sheet: &Sheet,
        headings: &[Heading],
        schema: Option<&Schema>,
        problems: &mut Problems,
    ) {
        self.row_numbers = sheet.rows.iter().map(|row| row.number).collect();
        self.data.rows = sheet.rows.len();
        self.inferred = schema.is_none();
        let sources = if self.inferred {
            for (heading, tag) in headings.iter().zip(1..) {
                let field_type = sheet.infer(heading, &self.origin, &mut self.ambiguities);
                self.table.fields.push(Field::new(tag, &heading.text, field_type));
            }
            headings.iter().map(Some).collect()
        } else {
            self.match_headings(headings, problems)
        };
        for (field, heading) in self.table.fields.clone().iter().zip(sources) {
            // JSON rows may leave out a key that is absent in all of them.
            if heading.is_none()
                && !(sheet.keys.is_some() && (field.field_type.optional || sheet.rows.is_empty()))
            {
                let name = field.heading.as_ref().unwrap_or(&field.name);
                let cure = "add it, or remove the field from the schema and retire its tag";
                problems.add(&self.origin, format_args!("there is no column `{name}`: {cure}"));
                continue;
            }
            self.column_places.extend(heading.map(|heading| (field.tag, heading.place.clone())));
            let scalar = &field.field_type.scalar;
            let reader =
                Reader { scalar, labels: schema.and_then(|all| all.labels(scalar)), locale: sheet.locale };
            let cells =
                CellReader { reader, field_type: &field.field_type, blank_is_null: sheet.keys.is_some() };
            let mut column = Column::empty(field.tag, field.field_type.column_type());
            for (index, row) in sheet.rows.iter().enumerate() {
                if let Err(cause) =
                    cells.push(heading.and_then(|heading| row.get(heading.column)), &mut column)
                {
                    problems.add(self.place(index, field), cause);
                    self.bad_cells.insert((index, field.tag));
                    column.push_zero();
                }
            }
            self.data.columns.push(column);
        }
    }

    /// Each field's column.
    fn match_headings<'h>(
        &self,
        headings: &'h [Heading],
        problems: &mut Problems,
    ) -> Vec<Option<&'h Heading>> {
        let mut sources: Vec<Option<&Heading>> = vec![None; self.table.fields.len()];
        for heading in headings {
            let cause = match field_index(&self.table, &heading.text)
                .map(|field| sources[field].replace(heading))
            {
                Some(None) => continue,
                Some(Some(other)) => format!("column {} is the same field: rename one", other.place),
                None => format!(
                    "table {} has no such field: add it to the schema, or start the heading with # to skip it",
                    self.table.name
                ),
            };
            problems.add(format_args!("{}, column {}", self.origin, heading.place), cause);
        }
        sources
    }
}
