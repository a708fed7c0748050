//! The model of one table: its structs, columns and keys.

use anyhow::{Context, Result, ensure};

use super::struct_builder::{Place, StructBuilder};
use super::{Column, Key, Names, Parameter, Table};
use crate::generate::names::{Case, Scope};
use crate::in_memory::Record;
use crate::schema::{self, Layout, Shape};

impl Table {
    pub(super) fn new(table: &schema::Table, member: String, mut builder: StructBuilder<'_>) -> Result<Self> {
        ensure!(!table.fields.is_empty(), "a table needs a field to have a struct");
        let type_name = builder.around.row_types[table.name.as_str()].clone();
        builder.add_struct(&Record::of(table), type_name.clone(), &Place::default())?;
        let StructBuilder { around, structs, mut columns, lists, .. } = builder;

        let aged = columns.iter().map(|column| (column.tag, &column.path));
        let flats = Scope::new(around.naming.reserved_members).claim_by_age(aged, Case::Snake);
        columns.iter_mut().zip(flats).for_each(|(column, flat)| column.flat = flat);

        let mut lookups = Scope::new(&[]);
        let keys = table.keys.iter().map(|each| key(each, &columns, &mut lookups)).collect::<Result<_>>()?;
        let has_packed_arrays = if table.layout == Layout::Compact {
            table.fields.iter().any(|field| field.field_type.shape == Shape::Array)
        } else {
            table.layout == Layout::Columns && !lists.is_empty()
        };
        Ok(Self {
            name: table.name.clone(),
            row_set_files: table.all_rows().skip(1).map(|set| set.name()).collect(),
            member,
            type_name,
            layout: schema::layout_name(table.layout),
            has_packed_arrays,
            structs,
            columns,
            lists,
            keys,
            names: Names::new(),
        })
    }
}

fn key(key: &schema::Key, columns: &[Column], lookups: &mut Scope) -> Result<Key> {
    let (mut tags, mut parameters) = (Vec::new(), Vec::new());
    for name in &key.fields {
        let column = columns.iter().find(|column| &column.name == name).context("a key names no field")?;
        tags.push(column.tag);
        let identifier = column.flat.clone();
        parameters.push(Parameter { identifier, r#type: column.scalar.clone(), names: Names::new() });
    }
    let words: Vec<_> = parameters.iter().map(|parameter| parameter.identifier.as_str()).collect();
    let by = lookups.claim(&format!("by {}", words.join(" and ")), Case::Snake);
    let bounds = if key.ordered { bounds(&parameters) } else { Vec::new() };
    let (words, &schema::Key { unique, hashed, ordered, .. }) = (by["by_".len()..].into(), key);
    Ok(Key { by, words, unique, hashed, ordered, tags, parameters, bounds, names: Names::new() })
}

fn bounds(parameters: &[Parameter]) -> Vec<Parameter> {
    let Some(last) = parameters.last() else { return Vec::new() };
    let mut scope = Scope::new(&[]);
    scope.claim_all(parameters.iter().map(|parameter| &parameter.identifier), Case::Snake);
    let bound = |identifier| Parameter { identifier, r#type: last.r#type.clone(), names: Names::new() };
    scope.claim_all(["low", "high"], Case::Snake).into_iter().map(bound).collect()
}
