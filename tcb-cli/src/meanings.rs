//! What the tags of a folder's tables stood for when they were packed, which their own files do not say.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tcb_write::{Column, Value, Values};

use crate::keys::Keys;
use crate::limits::Limits;
use crate::schema::{Field, FieldType, Labels, Reference, Scalar, Schema, Table};
use crate::table_file::TableReader;

/// The file is JSON in a table of one cell, so that it is encrypted like the tables whose names and labels it holds.
pub const FILE_NAME: &str = ".tcb-meanings";

/// The part of a schema that gives stored values their meaning.
#[derive(Default, Serialize, Deserialize)]
pub struct Meanings {
    /// By the name of the table's file, without its extension.
    tables: BTreeMap<String, TableMeaning>,
    enums: BTreeMap<String, Labels>,
    bitsets: BTreeMap<String, Labels>,
}

#[derive(Serialize, Deserialize)]
struct TableMeaning {
    columns: Vec<ColumnMeaning>,
    retired: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct ColumnMeaning {
    tag: u32,
    name: String,
    scalar: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    required: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    references: Option<Box<Reference>>,
}

impl Meanings {
    /// Those that `folder` keeps, if any.
    pub fn of_folder(folder: &Path, keys: &Keys) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let read = || {
            let reader = TableReader::new(None, keys.cipher_only(), Limits::default());
            let table = tcb_write::Table::decode(&reader.read(&path)?.open()?)?;
            let Some(Value::String(json)) = table.column(1).and_then(|column| column.values.get(0)) else {
                bail!("{} is some other table", path.display());
            };
            Ok(serde_json::from_str(json)?)
        };
        read()
            .context("cannot read what the tags stand for: packing all the tables in one run writes it anew")
    }

    /// The content of their file.
    pub fn encode(&self, keys: &Keys) -> Result<Vec<u8>> {
        let column = Column::new(1, Values::strings([serde_json::to_string(self)?]));
        let mut bytes = tcb_write::Table::new(1, vec![column]).encode()?;
        tcb_write::seal(&mut bytes, keys.cipher.as_ref(), None)?;
        Ok(bytes)
    }

    /// Whether they tell of no table.
    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// Notes that the file called `name` holds `table`.
    pub fn add(&mut self, name: String, table: &Table, schema: &Schema) {
        for Field { field_type: FieldType { scalar, .. }, .. } in &table.fields {
            let Some(labels) = schema.labels(scalar) else { continue };
            let sets = if matches!(scalar, Scalar::Enum(_)) { &mut self.enums } else { &mut self.bitsets };
            sets.entry(scalar.name().into()).or_insert_with(|| labels.clone());
        }
        let column = |field: &Field| ColumnMeaning {
            tag: field.tag,
            name: field.name.clone(),
            scalar: field.field_type.scalar.name().into(),
            required: field.required,
            references: field.references.clone().map(Box::new),
        };
        let columns = table.fields.iter().map(column).collect();
        self.tables.insert(name, TableMeaning { columns, retired: table.retired.clone() });
    }

    /// Forgets every table but those with these names, and the labels that only the others had.
    pub fn retain(&mut self, names: &HashSet<String>) {
        self.tables.retain(|name, _| names.contains(name));
        let columns = self.tables.values().flat_map(|table| &table.columns);
        let used: HashSet<_> = columns.map(|column| &column.scalar).collect();
        self.enums.retain(|name, _| used.contains(name));
        self.bitsets.retain(|name, _| used.contains(name));
    }

    /// Adds the `newer` ones, which prevail.
    pub fn extend(&mut self, newer: Self) {
        self.tables.extend(newer.tables);
        self.enums.extend(newer.enums);
        self.bitsets.extend(newer.bitsets);
    }

    /// As a schema with a table for each file. Each field is a single value, as only the files know the shapes.
    pub fn schema(&self) -> Schema {
        let (enums, bitsets) = (self.enums.clone(), self.bitsets.clone());
        let mut schema = Schema {
            enums: enums.into_iter().collect(),
            bitsets: bitsets.into_iter().collect(),
            ..Schema::default()
        };
        for (name, table) in &self.tables {
            let field = |column: &ColumnMeaning| {
                let plain =
                    Field::new(column.tag, &column.name, FieldType::single(schema.scalar(&column.scalar)?));
                Some(Field {
                    required: column.required,
                    references: column.references.as_deref().cloned(),
                    ..plain
                })
            };
            let fields = table.columns.iter().filter_map(field).collect();
            schema.tables.push(Table {
                name: name.clone(),
                fields,
                retired: table.retired.clone(),
                ..Table::default()
            });
        }
        schema
    }
}
