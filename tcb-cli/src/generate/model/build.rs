//! The model of a schema. Identifiers go to whoever claims them first, so the order of claims must not change.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use tcb_core::format::Element;

use super::table::{Surroundings, TableBuilder};
use super::{Label, Labelled, Link, Model, Names, Naming, Table};
use crate::generate::names::{Case, Scope, note_twins, original};
use crate::schema::{Labels, Scalar, Schema};

/// An enum that the schema gives no name and no labels.
const VARINT: Scalar = Scalar::Plain(Element::Varint);

impl Model {
    pub fn new(schema: &Schema, naming: &Naming) -> Result<Self> {
        ensure!(!schema.tables.is_empty(), "the schema has no tables");
        let mut types = Scope::new(naming.reserved_types);
        let mut members = Scope::new(&[naming.reserved_members, &[naming.reserved_tables]].concat());
        let table_names = || schema.tables.iter().map(|table| table.name.as_str());
        note_twins("tables", table_names(), Case::Pascal);
        let row_types: IndexMap<_, _> =
            table_names().zip(types.claim_all(table_names(), Case::Pascal)).collect();

        let mut labelled = |(name, labels): (&String, _)| Labelled::new(name, labels, &mut types, naming);
        let mut enums: Vec<_> = schema.enums.iter().map(&mut labelled).collect();
        let bitsets: Vec<_> = schema.bitsets.iter().map(&mut labelled).collect();
        let mut fields = schema.tables.iter().flat_map(|table| &table.fields);
        if fields.any(|field| field.field_type.scalar == VARINT) {
            enums.push(Labelled::new(VARINT.name(), &Labels::new(), &mut types, naming));
        }

        let around = Surroundings { naming, enums: &enums, bitsets: &bitsets, row_types: &row_types };
        let mut tables = Vec::new();
        for table in &schema.tables {
            let member = members.claim(&table.name, Case::Snake);
            let built = TableBuilder::new(&around, &mut types).build(table, member);
            tables.push(built.with_context(|| table.name.clone())?);
        }
        let links = links(schema, &tables, &mut members);
        Ok(Self { enums, bitsets, tables, links, types, members })
    }
}

impl Labelled {
    fn new(name: &str, labels: &Labels, types: &mut Scope, naming: &Naming) -> Self {
        note_twins(name, labels.keys().map(String::as_str), Case::Pascal);
        let aged = labels.iter().map(|(label, &value)| (value, label));
        let identifiers = Scope::new(&[]).claim_by_age(aged, naming.labels);
        let mut values = HashSet::new();
        let labels = labels.iter().zip(identifiers).map(|((name, &value), identifier)| Label {
            name: name.clone(),
            remark: original(name, &identifier),
            identifier,
            value,
            is_alias: !values.insert(value),
        });
        let type_name = types.claim(name, Case::Pascal);
        Self { name: name.into(), type_name, labels: labels.collect(), names: Names::new() }
    }
}

fn links(schema: &Schema, tables: &[Table], members: &mut Scope) -> Vec<Link> {
    let mut link = |table: usize, column: usize| {
        let (from, referring) = (&tables[table], &tables[table].columns[column]);
        let reference = schema.tables[table].field_by_tag(referring.tag)?.references.as_ref()?;
        let target = tables.iter().position(|table| table.name == reference.table)?;
        let key = schema.tables[target].key_of(reference)?;
        let member = members.claim(&format!("{} {}", from.member, referring.flat), Case::Snake);
        let (many, none) = (!tables[target].keys[key].unique, reference.none);
        Some(Link { member, table, column, target, key, many, none, names: Names::new() })
    };
    let columns = (0..tables.len()).flat_map(|at| (0..tables[at].columns.len()).map(move |c| (at, c)));
    columns.filter_map(|(table, column)| link(table, column)).collect()
}
