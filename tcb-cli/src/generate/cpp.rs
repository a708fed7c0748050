//! The types and identifiers of a C++17 header over `tcb.hpp`.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use minijinja::value::Serde;

use super::c_family::{self, KEYWORDS, PREDEFINED, check_identifiers};
use super::model::{Model, Naming, Type};
use super::names::{Case, Scope};
use super::render::{environment, render, templates};
use crate::schema::Schema;

const NAMING: Naming = Naming {
    reserved_types: &["Tables Stages"],
    reserved_members: &[KEYWORDS, PREDEFINED],
    reserved_tables: "list",
    labels: Case::Pascal,
    bound: |binding| &binding.cpp,
    binds_in_place: true,
};

pub(super) fn generate(schema: &Schema, namespace: &str) -> Result<String> {
    check_identifiers(namespace.split("::"))?;
    let mut model = Model::new(schema, &NAMING)?;
    refuse_unsupported(&model)?;
    name_methods(&mut model);

    let mut templates = environment(templates!("cpp": "header.hpp", "labels.hpp", "row.hpp", "set.hpp"))?;
    c_family::add_filters(&mut templates);
    templates.add_filter("spell", |Serde(of): Serde<Type>| spell(&of, false));
    templates.add_filter("spell_view", |Serde(of): Serde<Type>| spell(&of, true));
    templates.add_global("namespace", namespace.to_owned());
    templates.add_global("stages", parameter(&mut model.members.clone(), "stages", "of loading"));
    render(&templates, "header.hpp", &model)
}

/// Code that left one of these out would load other values than the schema means.
fn refuse_unsupported(model: &Model) -> Result<()> {
    let has_plain_enums = model.enums.iter().all(|each| matches!(each.width, Type::I32) && !each.reads_i32);
    ensure!(
        model.records.is_empty() && model.constants.is_empty() && has_plain_enums,
        "no C++ can be generated for records, variants, constants, or an enum's `type` or `stored`"
    );
    for table in &model.tables {
        for column in &table.columns {
            let is_narrow = matches!(column.scalar, Type::I8 | Type::U8 | Type::I16 | Type::U16 | Type::U32);
            if is_narrow || column.list.is_some() || column.distinct || column.default.is_some() {
                let (table, column) = (&table.name, &column.name);
                bail!(
                    "{table}.{column}: no C++ can be generated for a narrow integer, a map, a set or `default`"
                );
            }
        }
    }
    Ok(())
}

/// The type in a row, or with `viewed` as a compact table gives it.
fn spell(of: &Type, viewed: bool) -> String {
    match of {
        Type::Bool => "bool".into(),
        Type::I8 => "int8_t".into(),
        Type::U8 => "uint8_t".into(),
        Type::I16 => "int16_t".into(),
        Type::U16 => "uint16_t".into(),
        Type::U32 => "uint32_t".into(),
        Type::I32 => "int32_t".into(),
        Type::I64 => "int64_t".into(),
        Type::F32 => "float".into(),
        Type::F64 => "double".into(),
        Type::String => "tcb::Str".into(),
        Type::Code => "tcb::Code32".into(),
        Type::Uuid => "tcb::Uuid".into(),
        Type::Date => "tcb::Date".into(),
        Type::Duration => "tcb::Duration".into(),
        Type::Enum(name) | Type::Bitset(name) => name.clone(),
        Type::Struct { view_name, .. } if viewed => view_name.clone(),
        Type::Struct { type_name, .. } | Type::Entry { type_name, .. } => type_name.clone(),
        Type::Set(element) | Type::List(element) | Type::Map(element) => {
            spell(&Type::Array(element.clone()), viewed)
        }
        Type::Optional(value) => format!("tcb::Optional<{}>", spell(value, viewed)),
        Type::Array(element) | Type::Fixed(element, _) if viewed => {
            format!("tcb::Elements<{}>", spell(element, viewed))
        }
        Type::Array(element) => format!("tcb::Array<{}>", spell(element, viewed)),
        Type::Fixed(element, length) => format!("std::array<{}, {length}>", spell(element, viewed)),
    }
}

/// Names the methods of `Tables`, and their parameters.
fn name_methods(Model { tables, links, members, .. }: &mut Model) {
    let mut methods = members.clone();
    for table in tables.iter_mut() {
        for key in &mut table.keys {
            let (member, by, rows) = (&table.member, &key.by, if key.unique { "row" } else { "rows" });
            key.names.insert("find", methods.claim(&format!("{member} {by}"), Case::Snake));
            key.names.insert("find_numbers", methods.claim(&format!("{member} {rows} {by}"), Case::Snake));
            let mut scope = members.clone();
            for each in key.parameters.iter_mut().chain(&mut key.bounds) {
                each.identifier = parameter(&mut scope, &each.identifier, "key");
            }
        }
    }
    let mut scope = members.clone();
    let numbers = ["row", "element"].map(|word| (word, parameter(&mut scope, word, "number")));
    for link in links.iter_mut() {
        let from = &tables[link.table];
        let follow = format!("{} of {}", from.columns[link.column].flat, from.member);
        link.names.insert("follow_number", methods.claim(&follow, Case::Snake));
        link.names.extend(numbers.clone());
    }

    // Fields of one name share a method, which is overloaded by the row.
    let mut overloads = HashMap::new();
    for link in links {
        let field = &tables[link.table].columns[link.column].flat;
        let name =
            overloads.entry(field).or_insert_with(|| methods.claim(&format!("{field} of"), Case::Snake));
        link.names.insert("follow", name.clone());
    }
    for table in tables {
        for key in table.keys.iter_mut().filter(|key| key.ordered) {
            for kind in ["at_most", "row_at_most", "at_least", "row_at_least", "between", "rows_between"] {
                let name = format!("{} {kind} {}", table.member, key.words);
                key.names.insert(kind, methods.claim(&name, Case::Snake));
            }
        }
    }
}

/// A parameter must not hide a member, so it takes `suffix` if one has its name.
fn parameter(scope: &mut Scope, name: &str, suffix: &str) -> String {
    let wanted = if scope.has(name) { format!("{name} {suffix}") } else { name.into() };
    scope.claim(&wanted, Case::Snake)
}
