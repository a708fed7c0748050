//! The types and identifiers of a Rust module over `tcb-core`.

use anyhow::Result;
use minijinja::value::Serde;

use super::model::{Literal, Model, Naming, Type, Value};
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
    bound: |binding| &binding.rust,
    binds_in_place: false,
};

pub(super) fn generate(schema: &Schema) -> Result<String> {
    let mut model = Model::new(schema, &NAMING)?;
    name_items(&mut model);
    name_variants(&mut model);
    name_constants(&mut model);
    let list = model.types.claim("List", Case::Pascal);
    name_follows(&mut model);

    let mut templates = environment(templates!(
        "rust": "module.rs", "labels.rs", "struct.rs", "view.rs", "variant.rs", "gather.rs", "table.rs", "set.rs",
        "follow.rs", "list.rs", "support.rs"
    ))?;
    for (filter, viewed) in [("spell", false), ("spell_view", true)] {
        let list = list.clone();
        templates.add_filter(filter, move |Serde(of): Serde<Type>| spell(&of, viewed.then_some(&list)));
    }
    templates.add_filter("spell_plain", |Serde(of): Serde<Type>| spell_plain(&of));
    templates.add_filter("constant", |Serde(of): Serde<Literal>| constant(&of));
    templates.add_filter("as_default", |Serde(of): Serde<Literal>| as_default(&of.value));
    templates.add_filter("literal", |text: &str| format!("{text:?}"));
    templates.add_filter("renamed", renamed);
    templates.add_global("List", list);
    let structs = model.records.iter().chain(model.tables.iter().flat_map(|table| &table.structs));
    let mut types = structs.flat_map(|each| &each.members).map(|member| &member.r#type);
    templates.add_global(
        "has_collections",
        types.any(|of| matches!(of, Type::Set(_) | Type::List(_) | Type::Map(_))),
    );
    render(&templates, "module.rs", &model)
}

/// The type in a row. With the name of the module's type of `list`, it is as a compact table gives it.
fn spell(of: &Type, list: Option<&String>) -> String {
    let inner = |of| spell(of, list);
    match (of, list) {
        (Type::Bool, _) => "bool".into(),
        (Type::I8, _) => "i8".into(),
        (Type::U8, _) => "tcb::U8".into(),
        (Type::I16, _) => "i16".into(),
        (Type::U16, _) => "tcb::U16".into(),
        (Type::U32, _) => "tcb::U32".into(),
        (Type::I32, _) => "i32".into(),
        (Type::I64 | Type::Bitset(_), _) => "i64".into(),
        (Type::F32, _) => "f32".into(),
        (Type::F64, _) => "f64".into(),
        (Type::String, _) => "tcb::Str<'a>".into(),
        (Type::Code, _) => "u32".into(),
        (Type::Uuid, _) => "tcb::Uuid".into(),
        (Type::Date, _) => "tcb::Date".into(),
        (Type::Duration, _) => "tcb::Duration".into(),
        (Type::Enum(name), _) => name.clone(),
        (Type::Struct { type_name, view_name, .. }, _) => {
            let name = if list.is_some() { view_name } else { type_name };
            if of.borrows(list.is_some()) { format!("{name}<'a>") } else { name.clone() }
        }
        (Type::Entry { key, value, .. }, _) => format!("tcb::Entry<{}, {}>", inner(key), inner(value)),
        (Type::Optional(value), _) => format!("tcb::Optional<{}>", inner(value)),
        (Type::Array(element) | Type::Fixed(element, _), Some(_)) => {
            format!("tcb::Elements<'a, {}>", inner(element))
        }
        (Type::List(element), Some(list)) => format!("{list}<'a, {}>", inner(element)),
        (Type::Set(element) | Type::Map(element), Some(list)) => {
            format!("{list}<'a, {}, true>", inner(element))
        }
        (Type::Array(element) | Type::List(element), None) => format!("tcb::Slice<'a, {}>", inner(element)),
        (Type::Fixed(element, length), None) => format!("[{}; {length}]", inner(element)),
        (Type::Set(element), None) => format!("tcb::Set<'a, {}>", inner(element)),
        (Type::Map(entry), None) => inner(entry).replacen("tcb::Entry<", "tcb::Map<'a, ", 1),
    }
}

/// The type of a parameter, a constant or an enum's number. Only in rows does a bare `u8` mean a code.
fn spell_plain(of: &Type) -> String {
    match of {
        Type::U8 => "u8".into(),
        Type::U16 => "u16".into(),
        Type::U32 => "u32".into(),
        Type::String => "&str".into(),
        other => spell(other, None),
    }
}

/// The value as an expression of its [plain](spell_plain) type.
fn constant(Literal { r#type, value }: &Literal) -> String {
    let plain = spell_plain(r#type);
    match (value, r#type) {
        (Value::Bool(value), _) => value.to_string(),
        (Value::Integer(value), Type::Enum(_) | Type::Date | Type::Duration) => format!("{plain}({value})"),
        (Value::Integer(value), _) => value.to_string(),
        (Value::Float(value), _) if value.is_nan() => format!("{plain}::NAN"),
        (Value::Float(value), _) if value.is_infinite() => {
            format!("{plain}::{}INFINITY", if *value < 0.0 { "NEG_" } else { "" })
        }
        (Value::Float(value), Type::F32) => format!("{:?}", *value as f32),
        (Value::Float(value), _) => format!("{value:?}"),
        (Value::Text(text), _) => format!("{text:?}"),
        (Value::Uuid(bytes), _) => format!("tcb::Uuid({bytes:?})"),
    }
}

/// `table!` takes every integer as an `i64`, and every float as an `f64`.
fn as_default(value: &Value) -> String {
    let r#type = if matches!(value, Value::Float(_)) { Type::F64 } else { Type::I64 };
    constant(&Literal { r#type, value: value.clone() })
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
        let viewed = table.layout == "compact" || table.has_packed_arrays;
        let values_borrow = table.structs.last().is_some_and(|row| row.r#type.borrows(viewed));
        if table.layout == "rows" || values_borrow {
            table.names.entry("row").and_modify(|row| row.push_str("<'a>"));
        }
        for key in &mut table.keys {
            key.names.insert("find", key.lookup());
        }
    }
}

/// Names the enum of each variant and of its view, with their lifetimes, and the enums' cases.
fn name_variants(Model { records, types, .. }: &mut Model) {
    let all: Vec<_> =
        records.iter().map(|record| (record.type_name.clone(), record.r#type.clone())).collect();
    for variant in records.iter_mut().filter(|record| !record.cases.is_empty()) {
        for (word, owner, viewed) in
            [("case", &variant.type_name, false), ("view_case", &variant.view_name, true)]
        {
            let borrows = variant.cases.iter().any(|case| all[case.record].1.borrows(viewed));
            let name = types.claim(&format!("{owner} Case"), Case::Pascal);
            variant.names.insert(word, if borrows { name + "<'a>" } else { name });
        }
        let mut cases = Scope::new(&["Self None Unknown"]);
        for case in &mut variant.cases {
            case.names.insert("case", cases.claim(&all[case.record].0, Case::Pascal));
        }
    }
}

/// A constant must differ from the module's own, and from the types that are also values.
fn name_constants(Model { constants, types, .. }: &mut Model) {
    types.claim_all(["MISMATCH", "KEYED"], Case::Shouty);
    for constant in constants {
        constant.identifier = types.claim(&constant.name, Case::Shouty);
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
