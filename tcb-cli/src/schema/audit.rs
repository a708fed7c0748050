//! Holds finished columns against what the schema asks of their values. Sheets are checked as they are read.

use std::collections::{HashMap, HashSet};

use tcb_core::Plan;
use tcb_write::{Batches, Cell, Column, Value};

use super::{Field, Rules, Schema, Table, integer};
use crate::cells::Shower;
use crate::text::counted;

/// A field that is wrong in every row needs no more messages than these.
const MOST_BREACHES: usize = 1000;
/// The rows that are decoded at a time.
const BATCH: usize = 4096;

/// A value that the schema does not allow.
#[derive(Debug)]
pub struct Breach<'s> {
    /// The field that holds it.
    pub field: &'s Field,
    /// From 0.
    pub row: usize,
    /// What is wrong, and the cure.
    pub cause: String,
}

/// Collects the breaches in one table's columns.
pub struct Audit<'s> {
    schema: &'s Schema,
    table: &'s Table,
    /// The rows that have been checked.
    rows: usize,
    breaches: Vec<Breach<'s>>,
}

impl<'s> Audit<'s> {
    /// The first breaches in whole columns.
    pub fn of_columns(schema: &'s Schema, table: &'s Table, columns: &[Column]) -> Vec<Breach<'s>> {
        let mut audit = Self { schema, table, rows: 0, breaches: Vec::new() };
        audit.add(columns);
        audit.breaches
    }

    /// The first breaches in the columns of a file with this many rows.
    pub fn of_file(
        schema: &'s Schema,
        table: &'s Table,
        plans: &[Plan<'_>],
        rows: usize,
    ) -> anyhow::Result<Vec<Breach<'s>>> {
        let mut audit = Self { schema, table, rows: 0, breaches: Vec::new() };
        let tags: HashSet<_> =
            table.fields.iter().filter(|field| audit.needs(field)).map(|field| field.tag).collect();
        let needed = plans.iter().filter(|plan| tags.contains(&plan.column().tag()));
        let mut readers = needed.map(Batches::new).collect::<Result<Vec<_>, _>>()?;
        while !readers.is_empty() && audit.rows < rows && audit.breaches.len() < MOST_BREACHES {
            audit.add(&readers.iter_mut().map(|reader| reader.read(BATCH)).collect::<Result<Vec<_>, _>>()?);
            audit.rows += BATCH;
        }
        Ok(audit.breaches)
    }

    fn needs(&self, field: &Field) -> bool {
        let has_rules = field.rules != Rules::default() || field.field_type.scalar.width().is_some();
        has_rules || field.distinct || field.list.is_some() || self.schema.is_discriminator(field)
    }

    fn add(&mut self, columns: &[Column]) {
        let by_tag: HashMap<_, _> = columns.iter().map(|column| (column.tag, column)).collect();
        let (mut by_name, mut first_members) = (HashMap::new(), HashMap::new());
        for field in &self.table.fields {
            // A column of another type is reported as that.
            let fits = |column: &&&Column| self.needs(field) && field.field_type.reads(column.column_type());
            let Some(&column) = by_tag.get(&field.tag).filter(fits) else { continue };
            by_name.insert(&field.name, column);
            if let Some(list) = &field.list {
                self.check_lengths((field, column), *first_members.entry(list).or_insert((field, column)));
            }
            match field.case.as_ref().map(|case| by_name.get(&case.discriminator)) {
                // Without its discriminator, no row has a case.
                Some(None) => {}
                discriminator => self.check_values(field, column, discriminator.flatten().copied()),
            }
        }
    }

    fn check_lengths(&mut self, (field, column): (&'s Field, &Column), (first, firsts): (&Field, &Column)) {
        let lengths = column.lengths.iter().flatten().zip(firsts.lengths.iter().flatten());
        for (row, (&own, others)) in lengths.enumerate().filter(|(_, (own, others))| own != others) {
            let own = counted(own as usize, "element");
            self.refuse(
                field,
                row,
                format!("it has {own}, but {} has {others}: give each member as many", first.name),
            );
        }
    }

    fn check_values(&mut self, field: &'s Field, column: &Column, discriminator: Option<&Column>) {
        let (shower, mut cases) = (Shower::of(field, self.schema), discriminator.map(Column::cells));
        let has_one_case = discriminator.is_some_and(|column| column.lengths.is_none());
        for (row, cell) in column.cells().enumerate() {
            let cases = cases.as_mut().and_then(Iterator::next).map(values).unwrap_or_default();
            let has_value = |entry: usize| {
                let number = cases.get(if has_one_case { 0 } else { entry });
                field
                    .case
                    .as_ref()
                    .is_none_or(|case| matches!(number, Some(&Some(Value::I32(n))) if case.includes(n)))
            };
            let mut seen = HashSet::new();
            for (entry, value) in
                values(cell).into_iter().enumerate().filter_map(|(at, value)| Some((at, value?)))
            {
                let checked = match field.distinct && !seen.insert(value) {
                    true => Err(field.repeated(&shower.text(&Cell::One(value)))),
                    false if has_value(entry) => {
                        check_width(field, value).and(field.check_value(value, shower.labels))
                    }
                    false => check_width(field, value),
                };
                checked.unwrap_or_else(|cause| self.refuse(field, row, cause));
            }
        }
    }

    fn refuse(&mut self, field: &'s Field, row: usize, cause: String) {
        if self.breaches.len() < MOST_BREACHES {
            self.breaches.push(Breach { field, row: self.rows + row, cause });
        }
    }
}

fn check_width(field: &Field, value: Value<'_>) -> Result<(), String> {
    match field.field_type.scalar.width().zip(integer(value)) {
        Some((width, number)) if !width.range().contains(&number) => Err(format!(
            "`{number}` does not fit {}: correct it, or give the field a wider type",
            width.name()
        )),
        _ => Ok(()),
    }
}

/// A cell's value or its elements.
pub fn values(cell: Cell<'_>) -> Vec<Option<Value<'_>>> {
    match cell {
        Cell::Absent => Vec::new(),
        Cell::One(value) => vec![Some(value)],
        Cell::Many(elements) => elements.iter().collect(),
    }
}
