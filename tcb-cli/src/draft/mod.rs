//! A first schema from what sheets, tables and a baseline each know.

use std::collections::HashSet;

use indexmap::IndexMap;
use tcb_write::Column;

use crate::integrity::fits_key;
use crate::problems::note;
use crate::schema::{Field, Key, Schema, Table, find_name};

mod records;
mod row_sets;
mod update;

pub use update::Update;

/// What the inputs say of each table, by its name in lowercase.
#[derive(Default)]
pub struct Draft {
    sheets: IndexMap<String, Table>,
    files: IndexMap<String, Table>,
    baseline: Vec<Table>,
}

impl Draft {
    /// Adds a sheet, which knows names. `first` is its first column, the likeliest key.
    pub fn add_sheet(&mut self, table: Table, first: Option<&Column>) -> Result<(), String> {
        add(&mut self.sheets, table, first)
    }

    /// Adds a table's file, which knows tags and types.
    pub fn add_file(&mut self, table: Table, first: Option<&Column>) -> Result<(), String> {
        add(&mut self.files, table, first)
    }

    /// Adds a baseline, which knows names and retired tags.
    pub fn add_baseline(&mut self, tables: Vec<Table>) {
        self.baseline.extend(tables);
    }

    /// The schema, still to be checked. It starts with what marker sheets have `declared`.
    pub fn finish(mut self, declared: Schema) -> Result<Schema, String> {
        if let Some(twin) = self.sheets.values().find(|table| declared.rows(&table.name).is_some()) {
            return Err(format!("two inputs hold a table {}: rename one", twin.name));
        }
        self.files.retain(|_, table| declared.rows(&table.name).is_none());
        self.baseline.retain(|table| declared.rows(&table.name).is_none());
        let mut tables = self.into_tables();
        // A record is not to take the name of a table.
        let mut schema =
            Schema { tables: declared.tables.iter().chain(&tables).cloned().collect(), ..declared.clone() };
        tables.iter_mut().try_for_each(|table| records::declare_lists(table, &mut schema))?;
        Ok(Schema { tables: declared.tables.iter().cloned().chain(tables).collect(), ..schema })
    }

    /// The tables, whose lists have no records yet.
    pub fn into_tables(mut self) -> Vec<Table> {
        row_sets::declare(&mut self.files, &self.baseline);
        row_sets::declare(&mut self.sheets, &self.baseline);
        self.sheets.retain(|name, _| !row_sets::is_set_among(&self.files, name));
        for (key, file) in &mut self.files {
            let in_baseline = find_name(self.baseline.iter().map(|table| table.name.as_str()), &file.name);
            let sheet = self.sheets.shift_remove(key);
            file.sheet = sheet.as_ref().map(|table| table.sheet.clone()).unwrap_or_default();
            match (sheet, in_baseline) {
                (_, Some(index)) => name_by_tag(file, &self.baseline[index]),
                (Some(sheet), None) => name_by_position(file, &sheet),
                (None, None) if self.baseline.is_empty() => {}
                (None, None) => note(format_args!("the baseline has no table {}", file.name)),
            }
        }
        if self.files.is_empty() && !self.baseline.is_empty() {
            note("a baseline does not say which fields are optional: give the .tcb files too");
            self.files.extend(self.baseline.into_iter().map(|table| (table.name.to_lowercase(), table)));
            self.sheets.retain(|key, _| !self.files.contains_key(key));
        }
        let mut tables: Vec<_> = self.files.into_values().chain(self.sheets.into_values()).collect();
        tables.iter_mut().for_each(|table| finish_names(table, &[]));
        tables
    }
}

/// A key's field is filled in once names are final.
fn add(tables: &mut IndexMap<String, Table>, mut table: Table, first: Option<&Column>) -> Result<(), String> {
    Table::check_name(&table.name)?;
    let mut seen = HashSet::new();
    if table.fields.first().is_some_and(Field::can_identify)
        && first.is_some_and(|column| {
            column.rows() > 0 && column.values.iter().all(|value| fits_key(value) && seen.insert(value))
        })
    {
        table.keys.push(Key { unique: true, ..Key::default() });
    }
    match tables.insert(table.name.to_lowercase(), table) {
        Some(twin) => Err(format!("another input holds a table {} too: rename one", twin.name)),
        None => Ok(()),
    }
}

fn name_by_tag(file: &mut Table, baseline: &Table) {
    file.retired = baseline.retired.clone();
    file.fields.retain(|field| !baseline.retired.contains(&field.tag));
    for known in &baseline.fields {
        match file.fields.iter_mut().find(|field| field.tag == known.tag) {
            Some(field) => field.name = known.name.clone(),
            None => file.fields.push(known.clone()),
        }
    }
    if !file.fields.first().is_some_and(Field::can_identify) {
        file.keys.clear();
    }
}

fn name_by_position(file: &mut Table, sheet: &Table) {
    if file.fields.len() != sheet.fields.len() {
        return note(format_args!("the sheet and the file of {} differ in their columns", file.name));
    }
    file.fields.iter_mut().zip(&sheet.fields).for_each(|(field, named)| field.name = named.name.clone());
}

/// A heading such as `No.`, `Avg. dmg` or `hp.max` beside `hp` cannot be a dotted name, so its dots are replaced.
fn finish_names(table: &mut Table, beside: &[Field]) {
    let names: HashSet<_> = table.fields.iter().chain(beside).map(|field| field.name.clone()).collect();
    for field in table.fields.iter_mut().filter(|field| field.list.is_none()) {
        let name = &field.name;
        if name.split('.').any(|part| part.is_empty() || part != part.trim())
            || name.split('.').count() > Field::MAX_DEPTH
            || name.match_indices('.').any(|(at, _)| names.contains(&name[..at]))
        {
            let plain = name.replace('.', "_");
            field.heading = Some(std::mem::replace(&mut field.name, plain));
        }
    }
    for key in &mut table.keys {
        key.fields.extend(table.fields.first().map(|field| field.name.clone()));
    }
}
