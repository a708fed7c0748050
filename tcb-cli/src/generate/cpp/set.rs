//! `Tables`, which `tcb::load_all` and `tcb::Loader` fill.

use tcb_core::format::Element;

use super::types::value_type;
use crate::generate::blueprint::{Blueprint, Content, KeyPlan, Link, Struct, TablePlan};
use crate::generate::names::{Case, Scope};
use crate::generate::{block, commas, lines, paragraphs};
use crate::schema::{Field, Layout, Shape};

pub(super) fn tables(blueprint: &Blueprint<'_>) -> String {
    let mut names = blueprint.members.clone();
    let tables = blueprint.tables.iter().map(|plan| {
        let layout = plan.table.layout;
        let layout =
            if layout == Layout::Rows { String::new() } else { format!(", tcb::Layout::{}", layout.name()) };
        format!("tcb::Table<{}{layout}> {};", plan.row.type_name, plan.member)
    });
    let mut parts = vec![lines(tables)];
    if !blueprint.links.is_empty() {
        let links = lines(blueprint.links.iter().map(|link| format!("tcb::Links {};", link.name)));
        parts.push(format!(
            "// From the number of the row that refers to the number of the row that it refers to.\n{links}"
        ));
    }
    for plan in &blueprint.tables {
        parts.push(lines(plan.keys.iter().enumerate().map(|key| lookups(blueprint, plan, key, &mut names))));
    }
    parts.push(lines(blueprint.links.iter().map(|link| follow(blueprint, link, &mut names))));
    parts.push(stages(blueprint));
    let doc = "// Every table and every reference. Fill it with tcb::load_all<Tables>, or over frames with tcb::Loader.";
    format!("{doc}\n{};", block("struct Tables", paragraphs(parts)))
}

/// Names for parameters, which must not hide a member.
fn parameters<'n>(
    blueprint: &Blueprint<'_>,
    wanted: impl IntoIterator<Item = &'n str>,
    suffix: &str,
) -> Vec<String> {
    let mut scope = blueprint.members.clone();
    let claim = |name: &str| match scope.has(name) {
        true => scope.claim(&format!("{name} {suffix}"), Case::Snake),
        false => scope.claim(name, Case::Snake),
    };
    wanted.into_iter().map(claim).collect()
}

/// One method that gives rows, and one that gives their numbers.
fn lookups(
    blueprint: &Blueprint<'_>,
    plan: &TablePlan<'_>,
    (number, key): (usize, &KeyPlan<'_>),
    names: &mut Scope,
) -> String {
    let arguments = parameters(blueprint, key.columns.iter().map(|column| column.flat.as_str()), "key");
    let declared = commas(key.columns.iter().zip(&arguments).map(|(column, name)| {
        let is_text = column.field.field_type.scalar.element() == Element::String;
        format!("{} {name}", if is_text { "std::string_view" } else { value_type(blueprint, column.field) })
    }));
    let (table, arguments) = (&plan.member, commas(arguments));
    let methods = if key.unique {
        [("", "find"), ("row", "find_row")]
    } else {
        [("", "find_all"), ("rows", "find_rows")]
    };
    lines(methods.map(|(gives, find)| {
        let name = names.claim(&format!("{table} {gives} {}", key.by), Case::Snake);
        method(
            format!("auto {name}({declared}) const"),
            format!("return {table}.{find}<{number}>({arguments});"),
        )
    }))
}

fn follow(blueprint: &Blueprint<'_>, link: &Link, names: &mut Scope) -> String {
    let (from, target) = (&blueprint.tables[link.table], &blueprint.tables[link.target].member);
    let column = &from.columns[link.column];
    let count = if column.field.field_type.shape == Shape::Single { 1 } else { 2 };
    let arguments = parameters(blueprint, ["row", "element"].into_iter().take(count), "number");
    let declared = commas(arguments.iter().map(|name| format!("size_t {name}")));
    let name = names.claim(&format!("{} of {}", column.flat, from.member), Case::Snake);
    method(
        format!("auto {name}({declared}) const"),
        format!("return {target}.at({}.get({}));", link.name, commas(arguments)),
    )
}

fn method(head: String, statement: String) -> String {
    if head.len() + statement.len() < 110 {
        format!("{head} {{ {statement} }}")
    } else {
        block(head, statement)
    }
}

fn stages(blueprint: &Blueprint<'_>) -> String {
    let stages = parameters(blueprint, ["stages"], "of loading").concat();
    let tables = blueprint.tables.iter().map(|plan| format!("{stages}.table({});", plan.member));
    let links = blueprint.links.iter().map(|Link { name, table, column, target, key }| {
        let (from, to) = (&blueprint.tables[*table], &blueprint.tables[*target].member);
        let path = pointers(&from.row, from.columns[*column].field).unwrap_or_default();
        format!("{stages}.link({name}, {}, {to}, tcb::key<{key}>, {path});", from.member)
    });
    block(format!("template <class Stages> void list(Stages& {stages})"), lines(tables.chain(links)))
}

/// `&Monster::stats, &MonsterStats::health`.
fn pointers(of: &Struct<'_>, wanted: &Field) -> Option<String> {
    of.members.iter().find_map(|member| {
        let pointer = format!("&{}::{}", of.type_name, member.identifier);
        match &member.content {
            Content::Field(field) => (field.tag == wanted.tag).then_some(pointer),
            Content::Struct(inner) => Some(format!("{pointer}, {}", pointers(inner, wanted)?)),
        }
    })
}
