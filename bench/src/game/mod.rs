//! A set of tables with the keys and references that a game declares for them.

pub mod answers;
pub mod contenders;
pub mod live;
mod schema;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tcb_write::{Column, Element, Value};

use self::schema::Schema;
use crate::set::{Set, Source};

#[derive(Clone)]
pub struct Game {
    pub name: String,
    pub tables: Vec<Table>,
}

#[derive(Clone)]
pub struct Table {
    pub source: Source,
    /// The first is the one that references name.
    pub keys: Vec<Key>,
    pub references: Vec<Reference>,
}

/// Columns and tables are given by their places in the file and in the game.
#[derive(Clone)]
pub struct Key {
    pub columns: Vec<usize>,
    pub unique: bool,
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub column: usize,
    pub target: usize,
}

/// The schema of `sets/dex` is `sets/schemas/dex.toml`.
fn schema_path(folder: &Path) -> PathBuf {
    folder.with_file_name("schemas").join(folder.file_name().unwrap_or_default()).with_added_extension("toml")
}

impl Game {
    /// The tables in `folder` that have `text` in their names.
    pub fn read(folder: &Path, text: &str) -> Result<Self> {
        let (set, path) = (Set::read(folder)?.matching(text)?, schema_path(&folder.canonicalize()?));
        let schema = fs::read_to_string(&path).with_context(|| {
            format!("cannot read the schema {}; --mode load needs no schema", path.display())
        })?;
        let place = || path.display().to_string();
        Self::new(set, &toml::from_str(&schema).with_context(place)?).with_context(place)
    }

    fn new(set: Set, schema: &Schema) -> Result<Self> {
        let names: Vec<_> = set.sources.iter().map(|source| source.name.clone()).collect();
        let tables = set.sources.into_iter().zip(&names).map(|(source, name)| {
            let declared = schema.tables.get(name).with_context(|| format!("there is no table {name}"))?;
            Table::new(source, declared, &names).with_context(|| format!("table {name}"))
        });
        let game = Self { name: set.name, tables: tables.collect::<Result<_>>()? };
        for table in &game.tables {
            for reference in &table.references {
                let (column, target) = (table.column(reference.column), &game.tables[reference.target]);
                let element = column.values.element();
                ensure!(
                    matches!(element, Element::I32 | Element::String)
                        && column.lengths.is_none()
                        && target.primary_key().is_some_and(|key| key.columns.len() == 1)
                        && target.column(target.id_column()).values.element() == element,
                    "table {}, tag {}: a reference must be an i32 or a string, as its target's first key is, which must be unique",
                    table.source.name,
                    column.tag
                );
            }
        }
        Ok(game)
    }

    pub fn sources(&self) -> Vec<Source> {
        self.tables.iter().map(|table| table.source.clone()).collect()
    }

    pub fn set(&self) -> Set {
        Set { name: self.name.clone(), sources: self.sources() }
    }
}

impl Table {
    fn new(source: Source, declared: &schema::Table, tables: &[String]) -> Result<Self> {
        let columns = &source.table.columns;
        let place_of = |name: &String| {
            let field = declared.fields.iter().find(|field| field.name == *name);
            field
                .and_then(|field| columns.iter().position(|column| column.tag == field.tag))
                .with_context(|| format!("the file has no column for the field {name}"))
        };
        let mut keys = Vec::new();
        for key in &declared.keys {
            let places = key.fields.iter().map(place_of).collect::<Result<Vec<_>>>()?;
            ensure!(
                (1..=tcb_core::Key::MAX_FIELDS).contains(&places.len())
                    && places.iter().all(|&place| every_contender_indexes(&columns[place])),
                "the key {:?} must be one to four integers, strings or uuids that every row has",
                key.fields
            );
            keys.push(Key { columns: places, unique: key.unique.unwrap_or(true) });
        }
        ensure!(!keys.is_empty(), "it has no key");
        let mut references = Vec::new();
        for field in &declared.fields {
            if let Some(name) = &field.references {
                let target = tables.iter().position(|table| table == name);
                let target = target.with_context(|| format!("there is no file for the table {name}"))?;
                references.push(Reference { column: place_of(&field.name)?, target });
            }
        }
        Ok(Self { source, keys, references })
    }

    pub fn column(&self, place: usize) -> &Column {
        &self.source.table.columns[place]
    }

    /// The first key, if it is unique.
    pub fn primary_key(&self) -> Option<&Key> {
        self.keys.first().filter(|key| key.unique)
    }

    /// The column that references to this table name.
    pub fn id_column(&self) -> usize {
        self.keys[0].columns[0]
    }

    pub fn rows(&self) -> usize {
        self.source.table.rows
    }

    /// What `row` holds in the columns of `key`.
    pub fn key_of(&self, key: &Key, row: usize) -> Vec<Value<'_>> {
        key.columns.iter().filter_map(|&column| self.column(column).values.get(row)).collect()
    }
}

fn every_contender_indexes(column: &Column) -> bool {
    let of = column.column_type();
    !of.array && !of.nullable && !matches!(of.element, Element::Bool | Element::F32 | Element::F64)
}
