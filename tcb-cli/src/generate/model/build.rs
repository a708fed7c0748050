//! The model of a schema. Identifiers go to whoever claims them first, so the order of claims must not change.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use indexmap::{IndexMap, IndexSet};
use tcb_core::format::Element;

use super::records::RecordsBuilder;
use super::struct_builder::StructBuilder;
use super::surroundings::{Surroundings, TypeNames};
use super::{Constant, Label, Labelled, Link, Literal, Model, Names, Naming, Table, Target, Type};
use crate::generate::names::{Case, Scope, note_twins, original};
use crate::schema::{self, Field, Labels, Scalar, Schema};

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

        let mut labelled =
            |(name, labels): (&String, _)| Labelled::new(name, name, labels, &mut types, naming);
        let mut enums: Vec<_> = schema.enums.iter().map(&mut labelled).collect();
        let mut bitsets: Vec<_> = schema.bitsets.iter().map(&mut labelled).collect();
        bitsets.iter_mut().for_each(|bitset| bitset.width = Type::I64);
        let scalars = scalars(schema);
        if scalars.contains(&&VARINT) {
            enums.push(Labelled::new(VARINT.name(), VARINT.name(), &Labels::new(), &mut types, naming));
        }
        let record_names = || schema.records.keys().map(String::as_str);
        note_twins("records", record_names(), Case::Pascal);
        let record_types = record_names().zip(types.claim_all(record_names(), Case::Pascal)).collect();
        for (name, variant) in schema.records.iter().filter(|(_, record)| record.is_variant()) {
            let cases = Labelled::new(name, &format!("{name} Type"), &variant.cases, &mut types, naming);
            enums.push(Labelled { reads_i32: true, ..cases });
        }
        for each in &mut enums {
            each.width = schema.enum_widths.get(&each.name).copied().map_or(Type::I32, Type::of_narrow);
            let is_i32 = |of: &schema::EnumType| of.name == each.name && of.stored == Element::I32;
            each.reads_i32 |= scalars.iter().any(|scalar| matches!(scalar, Scalar::Enum(of) if is_i32(of)));
        }

        let around = &Surroundings {
            schema,
            naming,
            enums: &enums,
            bitsets: &bitsets,
            row_types: &row_types,
            record_types: &record_types,
        };
        let mut types = TypeNames { scope: types, derived: HashMap::new() };
        let mut records = RecordsBuilder { around, types: &mut types, structs: Vec::new() };
        for name in record_names() {
            records.add(name).with_context(|| name.to_owned())?;
        }
        let (records, mut tables) = (records.structs, Vec::new());
        for table in &schema.tables {
            let member = members.claim(&table.name, Case::Snake);
            let built = Table::new(table, member, StructBuilder::new(around, &mut types));
            tables.push(built.with_context(|| table.name.clone())?);
        }
        let (links, constants) = (links(around, &tables, &mut members), constants(around)?);

        let all_structs = records.iter().chain(tables.iter().flat_map(|table| &table.structs));
        let defaults = all_structs.flat_map(|each| &each.members).flat_map(|member| &member.default);
        let mut literals = defaults.chain(constants.iter().map(|constant| &constant.literal));
        let has_non_finite = literals.any(Literal::is_non_finite);
        let (includes, types) = (includes(schema, naming), types.scope);
        Ok(Self {
            enums,
            bitsets,
            constants,
            records,
            includes,
            has_non_finite,
            tables,
            links,
            types,
            members,
        })
    }
}

/// The types of all values, in tables, records and constants.
fn scalars(schema: &Schema) -> Vec<&Scalar> {
    fn columns(member: &schema::Member) -> Vec<&Field> {
        match member {
            schema::Member::Column(field) => vec![field],
            schema::Member::Group(group) => match &group.kind {
                schema::GroupKind::Map(entry) => entry.iter().flat_map(columns).collect(),
                schema::GroupKind::Record(_) | schema::GroupKind::List(_) => Vec::new(),
            },
        }
    }
    let in_records = schema.records.values().flat_map(|record| &record.members).flat_map(columns);
    let fields = schema.tables.iter().flat_map(|table| &table.fields).chain(in_records);
    let constants = schema.constants.values().map(|constant| &constant.scalar);
    fields.map(|field| &field.field_type.scalar).chain(constants).collect()
}

fn includes(schema: &Schema, naming: &Naming) -> Vec<String> {
    let bindings = schema.records.values().map(|record| &record.binding);
    let headers =
        bindings.filter(|each| (naming.bound)(each).is_some()).filter_map(|each| each.include.clone());
    headers.collect::<IndexSet<_>>().into_iter().collect()
}

fn constants(around: &Surroundings<'_>) -> Result<Vec<Constant>> {
    let (all, mut scope) = (&around.schema.constants, Scope::new(&[]));
    note_twins("constants", all.keys().map(String::as_str), Case::Pascal);
    let constants = all.iter().map(|(name, constant)| {
        let r#type = Type::of_scalar(&constant.scalar, around.enums, around.bitsets)?;
        let (identifier, literal) =
            (scope.claim(name, around.naming.labels), Literal::new(r#type, &constant.value));
        Ok(Constant { name: name.clone(), remark: original(name, &identifier), identifier, literal })
    });
    constants.collect()
}

impl Labelled {
    /// Its type is named after `title`.
    fn new(name: &str, title: &str, labels: &Labels, types: &mut Scope, naming: &Naming) -> Self {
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
        Self {
            name: name.into(),
            type_name: types.claim(title, Case::Pascal),
            width: Type::I32,
            reads_i32: false,
            labels: labels.collect(),
            names: Names::new(),
        }
    }
}

fn links(around: &Surroundings<'_>, tables: &[Table], members: &mut Scope) -> Vec<Link> {
    let mut link = |table: usize, column: usize| {
        let (from, referring) = (&tables[table], &tables[table].columns[column]);
        let field = around.schema.tables[table].field_by_tag(referring.tag)?;
        let Target { table: target, key } = around.target(field)?;
        let member = members.claim(&format!("{} {}", from.member, referring.flat), Case::Snake);
        let (many, none) = (!tables[target].keys[key].unique, field.references.as_ref()?.none);
        Some(Link { member, table, column, target, key, many, none, names: Names::new() })
    };
    let columns = (0..tables.len()).flat_map(|at| (0..tables[at].columns.len()).map(move |c| (at, c)));
    columns.filter_map(|(table, column)| link(table, column)).collect()
}
