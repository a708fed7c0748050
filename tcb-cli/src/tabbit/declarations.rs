//! The enums and structs of a project, with Tabbit's own vectors and colours.

use std::collections::HashMap;

use indexmap::IndexMap;
use tcb_write::Element;

use super::names::{is_identifier, pascal};
use super::page::Entity;
use super::report::Report;
use super::types::{Base, Type, unknown_option};
use super::values;
use crate::schema::{Labels, Scalar};
use crate::text::excerpt;

#[derive(Default)]
pub(super) struct Declarations {
    pub enums: IndexMap<String, Enum>,
    pub structs: IndexMap<String, Struct>,
}

#[derive(Default)]
pub(super) struct Enum {
    pub labels: Labels,
    pub aliases: HashMap<String, i32>,
}

/// How a struct is spelled in one cell.
#[derive(Default, PartialEq)]
pub(super) enum Notation {
    /// It needs a column for each member.
    #[default]
    None,
    Separated(String),
    Vector,
    Colour,
}

#[derive(Default)]
pub(super) struct Struct {
    pub place: String,
    pub members: Vec<StructMember>,
    pub notation: Notation,
    pub is_abstract: bool,
    /// The abstract struct that it extends, and its number there if it states one.
    pub extends: Option<(String, Option<i32>)>,
    pub is_removed: bool,
    /// Of an abstract struct, those that extend it and are not removed.
    pub cases: Labels,
}

pub(super) struct StructMember {
    pub name: String,
    pub of: Type,
    pub place: String,
}

impl Struct {
    pub fn is_built_in(&self) -> bool {
        matches!(self.notation, Notation::Vector | Notation::Colour)
    }
}

impl Enum {
    pub fn add(&mut self, label: &str, value: &str) -> Result<i32, String> {
        let number =
            values::integer(value).map_err(|cause| format!("the value {} {cause}", excerpt(value)))?;
        if !is_identifier(label) || label.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(format!("{} is not a label: use letters, digits and `_`", excerpt(label)));
        }
        match self.labels.insert(label.into(), number) {
            Some(_) => Err(format!("the enum has {} twice: rename one", excerpt(label))),
            None => Ok(number),
        }
    }
}

/// The types that are one column.
pub(super) fn primitive(name: &str) -> Option<Scalar> {
    Some(match name {
        "int" => Scalar::Plain(Element::I32),
        "bigint" => Scalar::Plain(Element::I64),
        "float" => Scalar::Plain(Element::F32),
        "double" => Scalar::Plain(Element::F64),
        "bool" => Scalar::Plain(Element::Bool),
        "string" => Scalar::Plain(Element::String),
        "uuid" => Scalar::Plain(Element::Uuid),
        "bitset" => Scalar::Bitset(None),
        "datetime" => Scalar::Date,
        "timespan" => Scalar::Duration,
        _ => return None,
    })
}

impl Declarations {
    pub fn built_in() -> Self {
        let (int, float) = (Type::named("int"), Type::named("float"));
        let limits = [("min", "0"), ("max", "255")].map(|(name, value)| (name.into(), value.into()));
        let byte = Type { options: limits.into(), ..int.clone() };
        let all = [
            ("vec2i", &int, "X Y", Notation::Vector),
            ("vec3i", &int, "X Y Z", Notation::Vector),
            ("vec4i", &int, "X Y Z W", Notation::Vector),
            ("vec2f", &float, "X Y", Notation::Vector),
            ("vec3f", &float, "X Y Z", Notation::Vector),
            ("vec4f", &float, "X Y Z W", Notation::Vector),
            ("euler", &float, "X Y Z", Notation::Vector),
            ("quat", &float, "X Y Z W", Notation::Vector),
            ("axisangle", &float, "X Y Z Angle", Notation::Vector),
            ("color", &float, "R G B A", Notation::Colour),
            ("color32", &byte, "R G B A", Notation::Colour),
        ];
        let structs = all.map(|(name, of, members, notation)| {
            let member =
                |member: &str| StructMember { name: member.into(), of: of.clone(), place: name.into() };
            (
                name.into(),
                Struct { members: members.split(' ').map(member).collect(), notation, ..Struct::default() },
            )
        });
        Self { structs: structs.into(), ..Self::default() }
    }

    pub fn check_new_name(&self, name: &str) -> Result<(), String> {
        if !is_identifier(name) {
            return Err(format!("{} is not a type's name: use letters, digits and `_`", excerpt(name)));
        }
        match primitive(name).is_some() || self.enums.contains_key(name) || self.structs.contains_key(name) {
            true => Err(format!("another type is called {name}: rename one")),
            false => Ok(()),
        }
    }

    pub fn add_sheet_enum(&mut self, entity: &Entity<'_>, report: &mut Report) {
        report.check(&entity.place, self.check_new_name(&entity.name));
        for (option, _) in &entity.options {
            match option.as_str() {
                "side" => report.unmatched(&entity.place, "an enum's side"),
                _ => report.problem(&entity.place, unknown_option(option, "side")),
            }
        }
        let Some([label, value, alias]) = report.keep(entity.columns(["label", "value", "alias"], 2)) else {
            return;
        };
        let mut new = Enum::default();
        for row in entity.data() {
            let number =
                report.check(entity.place_of(row, label), new.add(&row.text(label), &row.text(value)));
            if let Some(number) = number.filter(|_| row.get(alias).is_some()) {
                report.unmatched(entity.place_of(row, alias), "an alias, which cells can use,");
                new.aliases.insert(row.text(alias).into(), number);
            }
        }
        self.enums.insert(entity.name.clone(), new);
    }

    /// Gives each abstract struct its cases, which may stand in any file.
    pub fn link_cases(&mut self, report: &mut Report) {
        let mut numbers: HashMap<String, Vec<i32>> = HashMap::new();
        for index in 0..self.structs.len() {
            let Some((name, case)) = self.structs.get_index(index) else { continue };
            let Some((base, number)) = case.extends.clone() else { continue };
            let (name, place, is_removed) = (name.clone(), case.place.clone(), case.is_removed);
            let Some(variant) = self.structs.get_mut(&base).filter(|base| base.is_abstract) else {
                report.problem(place, format_args!("{} is not an abstract struct", excerpt(&base)));
                continue;
            };
            let taken = numbers.entry(base).or_default();
            let number = number.unwrap_or(taken.len() as i32 + 1);
            if taken.contains(&number) {
                report.problem(&place, format_args!("another variant has the number {number}"));
            }
            taken.push(number);
            match is_removed {
                true => report.unmatched(place, "the number of a removed variant"),
                false => _ = variant.cases.insert(name, number),
            }
        }
    }

    pub fn struct_of(&self, of: &Type) -> Option<&Struct> {
        if let Base::Named(name) = &of.base { self.structs.get(name) } else { None }
    }

    /// The type of what `path` names inside `outer`. Inside a list or a map, it is an array.
    pub fn member_type(&self, outer: &Type, path: &[String]) -> Option<Type> {
        let Some((name, rest)) = path.split_first() else { return Some(outer.clone()) };
        let name = pascal(name);
        let member = match (&outer.base, self.struct_of(outer)) {
            (Base::Map(entry), _) => entry[["Key", "Value"].iter().position(|&part| part == name)?].listed(),
            (_, Some(variant)) if variant.is_abstract && name == "Type" => Type::named("int"),
            (_, declared) => {
                let cases = declared?.cases.keys().map(|case| &self.structs[case]);
                let mut members = declared.into_iter().chain(cases).flat_map(|each| &each.members);
                members.find(|member| pascal(&member.name) == name)?.of.clone()
            }
        };
        self.member_type(&if outer.is_array { member.listed() } else { member }, rest)
    }

    /// The columns that one cell of this type fills. No struct may hold itself.
    pub fn width(&self, of: &Type) -> usize {
        match (&of.base, self.struct_of(of)) {
            (Base::Map(entry), _) => 1 + self.width(&entry[1]),
            (_, Some(declared)) => declared.members.iter().map(|member| self.width(&member.of)).sum(),
            _ => 1,
        }
    }

    /// Refuses a type that holds a struct for which a cell has no spelling. No struct may hold itself.
    pub fn check_fits_a_cell(&self, of: &Type) -> Result<(), String> {
        match (&of.base, self.struct_of(of)) {
            (Base::Map(entry), _) => self.check_fits_a_cell(&entry[1]),
            (Base::Named(name), Some(declared))
                if declared.notation == Notation::None || declared.is_abstract =>
            {
                Err(format!("{name} does not fit one cell: give each member a column, or the struct a `sep`"))
            }
            (_, declared) => (declared.iter().flat_map(|declared| &declared.members))
                .try_for_each(|member| self.check_fits_a_cell(&member.of)),
        }
    }
}
