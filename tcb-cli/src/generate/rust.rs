//! The types and identifiers of a Rust module over `tcb-core`.

use anyhow::Result;
use minijinja::value::Serde;

use super::model::{Model, Naming, Type};
use super::names::{Case, Scope};
use super::render::{environment, render, templates};
use crate::schema::Schema;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
    struct super trait true try type typeof unsafe unsized use virtual where while yield";

const NAMING: Naming = Naming {
    reserved_types: &["Self Option Some None Result Ok Err Iterator AsRef FnMut Tables LoadError Numbered"],
    reserved_members: &[KEYWORDS],
    reserved_tables: "",
    labels: Case::Shouty,
};

pub(super) fn generate(schema: &Schema) -> Result<String> {
    let mut model = Model::new(schema, &NAMING)?;
    name_items(&mut model);
    name_follows(&mut model);

    let mut templates = environment(
        templates!("rust": "module.rs", "labels.rs", "row.rs", "table.rs", "set.rs", "follow.rs", "support.rs"),
    )?;
    templates.add_filter("spell", |Serde(of): Serde<Type>| spell(&of, false));
    templates.add_filter("spell_view", |Serde(of): Serde<Type>| spell(&of, true));
    templates.add_filter("renamed", renamed);
    render(&templates, "module.rs", &model)
}

/// The type in a row, or with `viewed` as a compact table gives it.
fn spell(of: &Type, viewed: bool) -> String {
    match of {
        Type::Bool => "bool".into(),
        Type::I32 => "i32".into(),
        Type::I64 | Type::Bitset(_) => "i64".into(),
        Type::F32 => "f32".into(),
        Type::F64 => "f64".into(),
        Type::String => "tcb::Str<'a>".into(),
        Type::Code => "u32".into(),
        Type::Uuid => "tcb::Uuid".into(),
        Type::Date => "tcb::Date".into(),
        Type::Duration => "tcb::Duration".into(),
        Type::Enum(name) => name.clone(),
        Type::Struct { type_name, view_name, .. } => {
            let name = if viewed { view_name } else { type_name };
            if of.borrows(viewed) { format!("{name}<'a>") } else { name.clone() }
        }
        Type::Optional(value) => format!("tcb::Optional<{}>", spell(value, viewed)),
        Type::Array(element) | Type::Fixed(element, _) if viewed => {
            format!("tcb::Elements<'a, {}>", spell(element, viewed))
        }
        Type::Array(element) => format!("tcb::Slice<'a, {}>", spell(element, viewed)),
        Type::Fixed(element, length) => format!("[{}; {length}]", spell(element, viewed)),
    }
}

/// ` as "name"`, which tcb-core's macros take where the identifier does not spell the name.
fn renamed(name: &str, identifier: &str) -> String {
    if name == identifier { String::new() } else { format!(" as {name:?}") }
}

/// Names each table's further types, and its lookups.
fn name_items(Model { tables, types, .. }: &mut Model) {
    for word in ["table", "row", "columns"] {
        for table in tables.iter_mut() {
            table.names.insert(word, types.claim(&format!("{} {word}", table.type_name), Case::Pascal));
        }
    }
    for table in tables {
        let viewed = table.layout == "compact";
        let values_borrow = table.structs.last().is_some_and(|row| row.r#type.borrows(viewed));
        if table.layout == "rows" || values_borrow {
            table.names.entry("row").and_modify(|row| row.push_str("<'a>"));
        }
        for key in &mut table.keys {
            key.names.insert("find", key.lookup());
        }
    }
}

/// Keeps the methods that follow references apart from the other methods of `Tables`.
fn name_follows(Model { links, types, .. }: &mut Model) {
    let parameter = types.claim("R", Case::Pascal);
    let mut methods = Scope::new(&["load_with load_borrowing load_each"]);
    for link in links {
        link.names.insert("follow", methods.claim(&link.member, Case::Snake));
        link.names.insert("any_row", parameter.clone());
    }
}
