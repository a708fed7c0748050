//! The types and identifiers of a C99 header over `tcb.h`.

use std::collections::HashMap;

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Error, Value};

use super::c_family::{self, KEYWORDS, PREDEFINED, check_identifiers};
use super::model::{Key, Labelled, Model, Names, Naming, Table, Type};
use super::names::{Case, Scope, original};
use super::render::{environment, render, templates, unhandled};
use crate::schema::Schema;

const NAMING: Naming = Naming {
    reserved_types: &[],
    reserved_members: &[KEYWORDS, PREDEFINED],
    reserved_tables: "",
    labels: Case::Shouty,
};

/// What the templates declare whatever the schema, after the prefix.
const OWN_NAMES: &str = "tables load link read_file load_file match optional_ticks HAS_SIZE";

/// C's name for each type of the model.
type TypeNames = HashMap<String, String>;

pub(super) fn generate(schema: &Schema, prefix: &str) -> Result<String> {
    check_identifiers([prefix])?;
    let mut model = Model::new(schema, &NAMING)?;
    let mut globals = Globals { prefix, scope: Scope::new(&[OWN_NAMES]), types: TypeNames::new() };
    globals.name_all(&mut model);
    let own = globals.name_own();

    let mut templates = environment(
        templates!("c": "header.h", "support.h", "labels.h", "row.h", "table.h", "get.h", "lookup.h", "set.h", "follow.h"),
    )?;
    c_family::add_filters(&mut templates);
    for (filter, viewed) in [("declare", false), ("declare_view", true)] {
        let types = globals.types.clone();
        templates
            .add_filter(filter, move |Serde(of): Serde<Type>, name: &str| declare(&of, name, viewed, &types));
    }
    templates.add_filter("compared_as", |Serde(of): Serde<Type>| compared_as(&of));
    templates.add_global("prefix", prefix.to_owned());
    templates.add_global("own", Value::from(Serde(own)));
    // The ABI's version rises with the image's.
    templates.add_global("abi", tcb_core::IMAGE_VERSION);
    render(&templates, "header.h", &model)
}

/// Declares `name` to be of this type. With `viewed`, an array of any length is its size alone.
fn declare(of: &Type, name: &str, viewed: bool, types: &TypeNames) -> String {
    let inner = |of, name: &str| declare(of, name, viewed, types);
    let specifier = match of {
        Type::Bool => "bool",
        Type::I32 => "int32_t",
        Type::I64 | Type::Date | Type::Duration => "int64_t",
        Type::F32 => "float",
        Type::F64 => "double",
        Type::String => "tcb_str",
        Type::Code => "uint32_t",
        Type::Uuid => "tcb_uuid",
        Type::Struct { view_name, .. } if viewed => &types[view_name],
        Type::Enum(type_name) | Type::Bitset(type_name) | Type::Struct { type_name, .. } => &types[type_name],
        Type::Optional(value) => &format!("struct {{ {}; bool present; }}", inner(value, "value")),
        Type::Array(_) if viewed => "struct { size_t size; }",
        Type::Array(element) => &format!("struct {{ const {}; size_t size; }}", inner(element, "*data")),
        Type::Fixed(element, length) => return inner(element, &format!("{name}[{length}]")),
    };
    format!("{specifier} {name}")
}

/// How the library takes a key's value of this type.
fn compared_as(of: &Type) -> Result<&'static str, Error> {
    match of {
        Type::Bool | Type::I32 | Type::I64 | Type::Date | Type::Duration => Ok("integer"),
        Type::Enum(_) | Type::Bitset(_) => Ok("integer"),
        Type::F32 | Type::F64 => Ok("float"),
        Type::String => Ok("text"),
        Type::Uuid => Ok("uuid"),
        Type::Code | Type::Struct { .. } => Err(unhandled(of)),
        Type::Optional(_) | Type::Array(_) | Type::Fixed(..) => Err(unhandled(of)),
    }
}

/// C has one scope for everything outside a struct, so every such name comes from here. The first to claim a
/// name keeps it, so claims for new things go last.
struct Globals<'p> {
    prefix: &'p str,
    scope: Scope,
    types: TypeNames,
}

impl Globals<'_> {
    fn claim(&mut self, owner: &str, part: &str) -> String {
        format!("{}_{}", self.prefix, self.scope.claim(&format!("{owner} {part}"), Case::Snake))
    }

    /// The name of a type, the same each time it is asked for.
    fn type_name(&mut self, in_model: &str) -> String {
        if !self.types.contains_key(in_model) {
            let name = self.claim(in_model, "");
            self.types.insert(in_model.into(), name);
        }
        self.types[in_model].clone()
    }

    fn name_all(&mut self, Model { enums, bitsets, tables, links, .. }: &mut Model) {
        // The schema's own names go before those that are derived from them.
        for table in tables.iter_mut() {
            table.names.insert("type", self.type_name(&table.type_name));
        }
        for labelled in enums.iter_mut().chain(bitsets) {
            labelled.names.insert("type", self.type_name(&labelled.type_name));
            self.name_constants(labelled);
        }
        for labelled in enums.iter_mut().filter(|labelled| !labelled.labels.is_empty()) {
            labelled.names.insert("label", self.claim(&labelled.type_name, "label"));
        }
        tables.iter_mut().for_each(|table| self.name_table(table));
        for link in links.iter_mut() {
            let from = &tables[link.table];
            let follow = format!("follow_{}", from.columns[link.column].flat);
            link.names.insert("follow", self.claim(&from.type_name, &follow));
        }
        for link in links {
            let from = &tables[link.table];
            let of = format!("{} of", from.columns[link.column].flat);
            link.names.insert("of", self.claim(&of, &from.type_name));
        }
        for table in tables {
            table.names.insert("load_with", self.claim(&table.type_name, "load_with"));
            for key in table.keys.iter_mut().filter(|key| key.ordered) {
                for part in ["at_most", "at_least", "between"] {
                    key.names.insert(part, self.claim(&table.type_name, &format!("{part} {}", key.words)));
                }
            }
        }
    }

    /// What the templates declare whatever the schema, under names that a table may have too.
    fn name_own(&mut self) -> Names {
        ["options", "load_with"].map(|part| (part, self.claim("", part))).into()
    }

    fn name_constants(&mut self, labelled: &mut Labelled) {
        let owner = Case::Shouty.of(&labelled.type_name);
        let labels = labelled.labels.iter();
        let aged = labels.map(|label| (label.value, format!("{owner}_{}", Case::Shouty.of(&label.name))));
        let constants = self.scope.claim_by_age(aged, Case::Shouty);
        for (label, constant) in labelled.labels.iter_mut().zip(constants) {
            label.identifier = format!("{}_{constant}", self.prefix.to_uppercase());
            label.remark = original(&label.name, &label.identifier);
        }
    }

    fn name_table(&mut self, table: &mut Table) {
        let owner = &table.type_name;
        for each in &mut table.structs {
            each.names.insert("type", self.type_name(&each.type_name));
            each.names.insert("size_check", self.claim(&each.type_name, "size_check"));
        }
        for part in ["fields", "schema", "keys", "table", "open", "load"] {
            if part != "keys" || !table.keys.is_empty() {
                table.names.insert(part, self.claim(owner, part));
            }
        }
        if table.has_packed_arrays {
            for each in &mut table.structs {
                each.names.insert("view", self.type_name(&each.view_name));
            }
        }
        for part in ["row", "get"] {
            table.names.insert(part, self.claim(owner, part));
        }
        for key in &mut table.keys {
            key.names.insert("find", self.claim(owner, &key.lookup()));
            self.name_parameters(key);
        }
        for column in table.columns.iter_mut().filter(|column| column.code) {
            column.names.insert("string_of", self.claim(owner, &format!("string_of_{}", column.flat)));
        }
    }

    fn name_parameters(&self, key: &mut Key) {
        let mut scope = Scope::new(&[KEYWORDS, PREDEFINED, "table parts first last matches"]);
        let mut parameters: Vec<_> = key.parameters.iter_mut().chain(&mut key.bounds).collect();
        for parameter in &mut parameters {
            let name = &parameter.identifier;
            let hides_type =
                [self.prefix, "tcb"].iter().any(|prefix| name.starts_with(&format!("{prefix}_")));
            let wanted = if hides_type { format!("wanted {name}") } else { name.clone() };
            parameter.identifier = scope.claim(&wanted, Case::Snake);
        }
        for parameter in parameters {
            for part in ["size", "double"] {
                let name = scope.claim(&format!("{} {part}", parameter.identifier), Case::Snake);
                parameter.names.insert(part, name);
            }
        }
    }
}
