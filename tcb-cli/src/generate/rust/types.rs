//! Enums, bitsets and row structs.

use tcb_core::ValueType;

use super::{Module, documented, methods_of};
use crate::generate::blueprint::{Content, Labelled, Struct, StructMember, borrows};
use crate::generate::names::{Case, Scope, original};
use crate::generate::{block, commas, lines, wrapped};
use crate::schema::{Field, Scalar, Shape};

/// ` as "name"`, unless the identifier spells the name.
fn label(name: &str, identifier: &str) -> String {
    if name == identifier { String::new() } else { format!(" as {name:?}") }
}

fn constants<'s>(labelled: &'s Labelled<'_>) -> impl Iterator<Item = (String, (&'s String, &'s i32))> {
    Scope::new(&[]).claim_by_age(labelled.aged(), Case::Shouty).into_iter().zip(&labelled.labels)
}

pub(super) fn open_enum(labelled: &Labelled<'_>) -> String {
    let values = constants(labelled)
        .map(|(constant, (name, value))| format!("{constant} = {value}{},", label(name, &constant)));
    let declaration = block(format!("pub struct {}", labelled.type_name), lines(values));
    block("tcb::open_enum!", documented("Newer data may hold values that have no name here.", declaration))
}

pub(super) fn bitset(labelled: &Labelled<'_>) -> String {
    let bits = constants(labelled).map(|(constant, (name, bit))| {
        documented(
            original(name, &constant).unwrap_or_default(),
            format!("pub const {constant}: i64 = 1 << {bit};"),
        )
    });
    let name = &labelled.type_name;
    let holder =
        documented("Masks for the bits of an `i64`.", format!("#[allow(dead_code)]\npub struct {name};"));
    format!("{holder}\n\n{}", methods_of(format!("impl {name}"), vec![lines(bits)]))
}

/// The struct's name, with a lifetime if it points into the arena.
pub(super) fn struct_type(of: &Struct<'_>) -> String {
    format!("{}{}", of.type_name, if of.holds(borrows) { "<'a>" } else { "" })
}

impl Module<'_> {
    /// The type of one value.
    pub(super) fn value_type(&self, field: &Field) -> &str {
        let scalar = &field.field_type.scalar;
        match (scalar, field.in_memory().value) {
            (Scalar::Date, _) => "tcb::Date",
            (Scalar::Duration, _) => "tcb::Duration",
            (_, ValueType::Enum) => self.blueprint.labelled(scalar).unwrap_or_default(),
            (_, ValueType::Str) => "tcb::Str<'a>",
            (_, ValueType::Uuid) => "tcb::Uuid",
            (_, ValueType::Code32) => "u32",
            (_, plain) => plain.element().name(),
        }
    }

    fn element_type(&self, field: &Field) -> String {
        wrapped("tcb::Optional", field.field_type.holes, self.value_type(field).into())
    }

    pub(super) fn member_type(&self, field: &Field) -> String {
        let element = self.element_type(field);
        let shaped = match field.field_type.shape {
            Shape::Single => element,
            Shape::Array => format!("tcb::Slice<'a, {element}>"),
            Shape::Fixed(length) => format!("[{element}; {length}]"),
        };
        wrapped("tcb::Optional", field.field_type.optional, shaped)
    }

    /// The row's struct and those nested in it, each with the check of its size.
    pub(super) fn structs(&self, index: usize) -> Vec<String> {
        let plan = &self.blueprint.tables[index];
        let declare = |of: &Struct<'_>| {
            let is_row = of.type_name == plan.row.type_name;
            let named = if is_row { label(&plan.table.name, &of.type_name) } else { String::new() };
            let members = lines(of.members.iter().map(|member| self.member(member)));
            let declaration = block(format!("pub struct {}{named}", struct_type(of)), members);
            let keys = plan.keys.iter().map(|key| {
                let hashed = if key.hashed { ".hashed()" } else { "" };
                format!("tcb::Key::{}(&[{}]){hashed}", if key.unique { "unique" } else { "many" }, key.tags())
            });
            let keys = (is_row && !plan.keys.is_empty()).then(|| format!("keys = [{}];", commas(keys)));
            let body = lines(["#[derive(Debug, PartialEq)]".into(), declaration, keys.unwrap_or_default()]);
            let check = format!("const _: () = assert!(has_size::<{}>({}));", of.type_name, commas(of.sizes));
            lines([block("tcb::table!", body), check])
        };
        plan.row.inside_out().into_iter().map(declare).collect()
    }

    fn member(&self, member: &StructMember<'_>) -> String {
        let declared = match &member.content {
            Content::Struct(inner) => struct_type(inner),
            Content::Field(field) => {
                let (label, required) =
                    (label(&field.name, &member.identifier), field.required.then_some(" [required]"));
                format!("{} = {}{label}{}", self.member_type(field), field.tag, required.unwrap_or_default())
            }
        };
        self.remarked(member, declared)
    }

    fn remarked(&self, member: &StructMember<'_>, declared: String) -> String {
        documented(
            self.blueprint.remark(member).unwrap_or_default(),
            format!("pub {}: {declared},", member.identifier),
        )
    }

    pub(super) fn view_type(&self, of: &Struct<'_>) -> String {
        let lifetime = of.holds(|field| field.array || borrows(field)).then_some("<'a>");
        format!("{}{}", of.view_name, lifetime.unwrap_or_default())
    }

    /// The struct with the types that a compact table gives for its members.
    pub(super) fn view(&self, of: &Struct<'_>) -> String {
        let members = of.members.iter().map(|member| {
            let declared = match &member.content {
                Content::Struct(inner) => self.view_type(inner),
                Content::Field(field) => {
                    let (element, of) = (self.element_type(field), &field.field_type);
                    let shaped = if of.shape == Shape::Single {
                        element
                    } else {
                        format!("tcb::Elements<'a, {element}>")
                    };
                    wrapped("tcb::Optional", of.optional, shaped)
                }
            };
            self.remarked(member, declared)
        });
        let declaration = block(format!("pub struct {}", self.view_type(of)), lines(members));
        let doc = format!("[`{}`], unpacked from a compact table.", of.type_name);
        documented(doc, format!("#[allow(dead_code)]\n#[derive(Clone, Copy, Debug)]\n{declaration}"))
    }
}
