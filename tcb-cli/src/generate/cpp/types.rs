//! Enums, bitsets, row structs and their field lists.

use indoc::formatdoc;
use tcb_core::ValueType;

use crate::generate::blueprint::{Blueprint, ColumnPlan, Content, Labelled, Struct, TablePlan};
use crate::generate::c_family::{self, int32, label_switch, mask, string, with_original};
use crate::generate::names::{Case, Scope};
use crate::generate::{block, commas, indented, lines, paragraphs, wrapped};
use crate::schema::{Field, Layout, Scalar, Shape};

/// The declaration, and its enumerators.
fn enumeration(labelled: &Labelled<'_>, underlying: &str, spell: fn(i32) -> String) -> (String, Vec<String>) {
    let names = Scope::new(&[]).claim_by_age(labelled.aged(), Case::Pascal);
    let enumerators = labelled.labels.iter().zip(&names);
    let enumerators = enumerators
        .map(|((label, &value), name)| with_original(format!("{name} = {},", spell(value)), label, name));
    (block(format!("enum class {} : {underlying}", labelled.type_name), lines(enumerators)) + ";", names)
}

pub(super) fn open_enum(labelled: &Labelled<'_>) -> String {
    let ((declaration, enumerators), name) = (enumeration(labelled, "int32_t", int32), &labelled.type_name);
    if enumerators.is_empty() {
        return declaration;
    }
    let switch = label_switch(labelled, enumerators.iter().map(|each| format!("{name}::{each}")));
    let label = block(format!("constexpr std::string_view label({name} value)"), switch + "\nreturn {};");
    format!("{declaration}\n\n// Empty for a value without a name, which newer data may hold.\n{label}")
}

pub(super) fn bitset(labelled: &Labelled<'_>) -> String {
    let ((declaration, _), name) = (enumeration(labelled, "int64_t", mask), &labelled.type_name);
    formatdoc! {"
        {declaration}

        constexpr {name} operator|({name} a, {name} b) {{
            return static_cast<{name}>(static_cast<int64_t>(a) | static_cast<int64_t>(b));
        }}

        // Whether `set` has all of `flags`.
        constexpr bool has({name} set, {name} flags) {{ return (set | flags) == set; }}"}
}

/// The type of one value.
pub(super) fn value_type<'b>(blueprint: &'b Blueprint<'_>, field: &Field) -> &'b str {
    let scalar = &field.field_type.scalar;
    blueprint.labelled(scalar).unwrap_or(match (scalar, field.in_memory().value) {
        (Scalar::Date, _) => "tcb::Date",
        (Scalar::Duration, _) => "tcb::Duration",
        (_, ValueType::Str) => "tcb::Str",
        (_, ValueType::Uuid) => "tcb::Uuid",
        (_, ValueType::Code32) => "tcb::Code32",
        (_, number) => c_family::number_type(number),
    })
}

/// The member's type in the row, or with `viewed` as a compact table gives it.
fn member_type(blueprint: &Blueprint<'_>, field: &Field, viewed: bool) -> String {
    let of = &field.field_type;
    let element = wrapped("tcb::Optional", of.holes, value_type(blueprint, field).into());
    let shaped = match of.shape {
        Shape::Single => element,
        _ if viewed => format!("tcb::Elements<{element}>"),
        Shape::Array => format!("tcb::Array<{element}>"),
        Shape::Fixed(length) => format!("std::array<{element}, {length}>"),
    };
    wrapped("tcb::Optional", of.optional, shaped)
}

fn declaration(blueprint: &Blueprint<'_>, of: &Struct<'_>, viewed: bool) -> String {
    let members = of.members.iter().map(|member| {
        let spelled = match &member.content {
            Content::Struct(inner) => inner.name(viewed).into(),
            Content::Field(field) => member_type(blueprint, field, viewed),
        };
        c_family::member(blueprint, member, format!("{spelled} {}", member.identifier))
    });
    block(format!("struct {}", of.name(viewed)), lines(members)) + ";"
}

/// The row's struct, those nested in it, and its description.
pub(super) fn row(blueprint: &Blueprint<'_>, plan: &TablePlan<'_>) -> String {
    let checked = plan.row.inside_out().into_iter().map(|of| {
        let check = format!("static_assert(has_size<{}>({}));", of.type_name, commas(of.sizes));
        lines([declaration(blueprint, of, false), check])
    });
    let needs_view = plan.table.layout == Layout::Compact && plan.row.holds(|of| of.array && of.length == 0);
    paragraphs(checked.chain([description(plan)]).chain(needs_view.then(|| view(blueprint, plan))))
}

fn description(plan: &TablePlan<'_>) -> String {
    let row = &plan.row.type_name;
    let fields = plan.columns.iter().map(|ColumnPlan { field, path, .. }| {
        let (tag, required) = (field.tag, if field.required { ".required()" } else { "" });
        match &field.name == path {
            true => format!("TCB_FIELD({row}, {path}, {tag}){required},"),
            false => format!("TCB_NAMED_FIELD({row}, {path}, {tag}, {}){required},", string(&field.name)),
        }
    });
    let keys = plan.keys.iter().map(|key| {
        let hashed = if key.hashed { ".hashed()" } else { "" };
        format!("tcb::Key{{{}}}{}{hashed}", key.tags(), if key.unique { "" } else { ".many()" })
    });
    let keys = if plan.keys.is_empty() { String::new() } else { format!(", {{{}}}", commas(keys)) };
    let fields = block(format!("return tcb::describe({},", string(&plan.table.name)), lines(fields));
    block(format!("constexpr auto tcb_describe(tcb::Type<{row}>)"), format!("{fields}{keys});"))
}

/// A compact table has no arrays to point at, so its rows come as structs that unpack them on demand.
fn view(blueprint: &Blueprint<'_>, plan: &TablePlan<'_>) -> String {
    let structs = plan.row.inside_out().into_iter().map(|of| {
        format!("// {}, unpacked from a compact table.\n{}", of.type_name, declaration(blueprint, of, true))
    });
    let Struct { type_name: row, view_name: view, .. } = &plan.row;
    let members = plan.columns.iter().enumerate().map(|(number, ColumnPlan { path, .. })| {
        format!("view.{path} = tcb::Column<decltype({row}{{}}.{path}), tcb::Layout::compact>{{table, {number}}}[row];")
    });
    let members = indented(&lines(members));
    let unpack = formatdoc! {"
        inline {view} tcb_view(tcb::Type<{row}>, const tcb_table& table, size_t row) {{
            {view} view{{}};
        {members}
            return view;
        }}"};
    paragraphs(structs.chain([unpack]))
}
