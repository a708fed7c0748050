//! Records, variants and maps, and the columns that they stand for.
//!
//! A table's fields are always its leaf columns, so most code needs to know nothing of this. A [`Group`] says
//! what the fields under one dotted name are together.

use serde::Deserialize;
use tcb_write::Element;

use super::{EnumType, Field, FieldType, Labels, Scalar, Schema, Shape, Table};

/// The member of a variant that holds the number of its case.
pub const DISCRIMINATOR: &str = "type";
/// The members of a map's entries.
pub const MAP_KEY: &str = "key";
/// See [`MAP_KEY`].
pub const MAP_VALUE: &str = "value";

/// Records that each hold two of the next would otherwise have more columns than memory holds.
const MOST_COLUMNS: usize = 4096;

/// A named struct, or with cases a variant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Of a variant, those that all its cases share.
    pub members: Vec<Member>,
    /// The number of each case, from 1, by the name of the record that has its further members.
    pub cases: Labels,
    /// The engine's own structs that stand for it.
    pub binding: Binding,
}

/// The name of an existing struct in each language that has one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Binding {
    /// Such as `glm::vec3`.
    pub cpp: Option<String>,
    /// Such as `Vector3`, or `struct vector3`.
    pub c: Option<String>,
    /// Such as `glam::Vec3`.
    pub rust: Option<String>,
    /// The header that declares it for C and C++, such as `glm/vec3.hpp`.
    pub include: Option<String>,
}

/// An entry of a list of `fields`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Member {
    /// One column. Inside a record its tag is 0, as each table gives its own.
    Column(Box<Field>),
    /// Several columns.
    Group(Group),
}

/// A field whose type is a record, a variant, a list of either, or a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// In [`Table::groups`], the whole dotted name.
    pub name: String,
    /// Its heading in sheets, where that is not its name.
    pub heading: Option<String>,
    /// Each of its columns is [required](Field::required).
    pub required: bool,
    /// What it holds.
    pub kind: GroupKind,
}

/// What a [`Group`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GroupKind {
    /// One entry of [`Schema::records`].
    Record(String),
    /// Any number of them. Each column is an array, and in a row all have one length.
    List(String),
    /// A list whose members are a [key](MAP_KEY) and a [value](MAP_VALUE).
    Map(Box<[Member; 2]>),
}

/// When a member of a variant has a value. At other times its column holds zero, or nothing if it is optional.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The name of the field that holds the number of the case. It comes before the member, and 0 is no case.
    pub discriminator: String,
    /// The cases that have the member, or none if every case has it.
    pub numbers: Vec<i32>,
}

impl Case {
    /// Whether the case with this number has the member.
    pub fn includes(&self, number: i32) -> bool {
        number != 0 && (self.numbers.is_empty() || self.numbers.contains(&number))
    }
}

impl Record {
    /// Whether it has cases.
    pub fn is_variant(&self) -> bool {
        !self.cases.is_empty()
    }
}

impl Member {
    /// Its name.
    pub fn name(&self) -> &str {
        match self {
            Self::Column(field) => &field.name,
            Self::Group(group) => &group.name,
        }
    }

    /// Its type as the schema spells it.
    pub fn spelling(&self) -> String {
        match self {
            Self::Column(field) => field.spelling(),
            Self::Group(group) => group.spelling(),
        }
    }
}

impl Group {
    /// Whether a row holds any number of entries.
    pub fn is_list(&self) -> bool {
        !matches!(self.kind, GroupKind::Record(_))
    }

    /// The name of its record or variant. A map has none.
    pub fn record(&self) -> Option<&str> {
        match &self.kind {
            GroupKind::Record(name) | GroupKind::List(name) => Some(name),
            GroupKind::Map(_) => None,
        }
    }

    /// Its type as the schema spells it.
    pub fn spelling(&self) -> String {
        match &self.kind {
            GroupKind::Record(name) => name.clone(),
            GroupKind::List(name) => format!("{name}[]"),
            GroupKind::Map(entry) => format!("map<{}, {}>", entry[0].spelling(), entry[1].spelling()),
        }
    }
}

/// What follows `outer` and a dot in `name`.
pub fn within<'a>(name: &'a str, outer: &str) -> Option<&'a str> {
    name.strip_prefix(outer)?.strip_prefix('.')
}

impl Table {
    /// The group with exactly this dotted name.
    pub fn group(&self, name: &str) -> Option<&Group> {
        self.groups.iter().find(|group| group.name == name)
    }

    /// The group of the table's own `fields` that the field or group with this name is inside.
    pub fn outermost_group(&self, name: &str) -> Option<&Group> {
        self.groups.iter().find(|group| within(name, &group.name).is_some())
    }

    /// The columns of a group.
    pub fn fields_of<'a>(&'a self, group: &'a Group) -> impl Iterator<Item = &'a Field> {
        self.fields.iter().filter(|field| within(&field.name, &group.name).is_some())
    }
}

impl Field {
    /// Its type in one record: in a [list](Self::list), that of the elements of its column.
    pub fn member_type(&self) -> FieldType {
        if self.list.is_some() { self.field_type.element_type() } else { self.field_type.clone() }
    }

    /// Its [member type](Self::member_type) as the schema spells it.
    pub fn spelling(&self) -> String {
        match self.field_type.shape {
            Shape::Array if self.distinct && self.list.is_none() => {
                format!("set<{}>", self.field_type.scalar.name())
            }
            _ => self.member_type().to_string(),
        }
    }
}

/// The columns that a member stands for, without their tags, and the groups around them from the outside in.
#[derive(Debug, Default)]
pub struct Expansion {
    /// The columns.
    pub fields: Vec<Field>,
    /// The groups.
    pub groups: Vec<Group>,
}

/// What a member inherits from the groups around it.
#[derive(Clone, Default)]
struct Surroundings {
    /// With their last dot.
    name: String,
    heading: String,
    required: bool,
    list: Option<String>,
    case: Option<Case>,
    records: Vec<String>,
}

impl Surroundings {
    /// A member's whole name, and its whole heading if that differs.
    fn qualify(&self, name: &str, heading: Option<&str>) -> (String, Option<String>) {
        let is_renamed = heading.is_some() || self.heading != self.name;
        let heading = is_renamed.then(|| format!("{}{}", self.heading, heading.unwrap_or(name)));
        (format!("{}{name}", self.name), heading)
    }

    fn refuse_list(&self, name: &str) -> Result<(), String> {
        let Some(list) = &self.list else { return Ok(()) };
        Err(format!(
            "`{name}` is a list inside the list `{list}`, which columns cannot hold: give `{list}` a table of \
             its own, with a row for each entry and a reference back"
        ))
    }
}

impl Schema {
    /// Whether the field holds the case of a variant.
    pub fn is_discriminator(&self, field: &Field) -> bool {
        matches!(&field.field_type.scalar, Scalar::Enum(of) if self.records.contains_key(&of.name))
    }

    /// The columns and groups that `member` stands for.
    pub fn expand(&self, member: &Member) -> Result<Expansion, String> {
        let mut all = Expansion::default();
        self.expand_into(&mut all, member, &Surroundings::default())?;
        Ok(all)
    }

    fn expand_into(&self, all: &mut Expansion, member: &Member, around: &Surroundings) -> Result<(), String> {
        if all.fields.len() >= MOST_COLUMNS {
            return Err(format!("a record can have at most {MOST_COLUMNS} columns"));
        }
        match member {
            Member::Column(field) => all.fields.push(leaf(field, around)?),
            Member::Group(group) => self.expand_group(all, group, around)?,
        }
        Ok(())
    }

    fn expand_group(&self, all: &mut Expansion, group: &Group, around: &Surroundings) -> Result<(), String> {
        let (name, heading) = around.qualify(&group.name, group.heading.as_deref());
        let mut inside = Surroundings {
            name: format!("{name}."),
            heading: format!("{}.", heading.as_ref().unwrap_or(&name)),
            required: around.required || group.required,
            ..around.clone()
        };
        if group.is_list() {
            around.refuse_list(&name)?;
            inside.list = Some(name.clone());
        }
        all.groups.push(Group { name, heading, ..group.clone() });
        match &group.kind {
            GroupKind::Record(record) | GroupKind::List(record) => self.expand_record(all, record, inside),
            GroupKind::Map(entry) => {
                entry.iter().try_for_each(|member| self.expand_into(all, member, &inside))
            }
        }
    }

    fn expand_record(&self, all: &mut Expansion, name: &str, mut inside: Surroundings) -> Result<(), String> {
        if inside.records.iter().any(|outer| outer == name) {
            return Err(format!(
                "`{name}` holds itself: make it a table, whose rows can refer to each other"
            ));
        }
        if inside.records.len() >= Field::MAX_DEPTH {
            return Err(format!("records can be at most {} deep", Field::MAX_DEPTH));
        }
        inside.records.push(name.into());
        let record = self.records.get(name).ok_or_else(|| format!("`{name}` is not a record"))?;
        if !record.is_variant() {
            if record.members.is_empty() {
                return Err(format!("`{name}` has no fields, so it can only be a variant's case"));
            }
            return record.members.iter().try_for_each(|member| self.expand_into(all, member, &inside));
        }
        let scalar = Scalar::Enum(EnumType { name: name.into(), width: None, stored: Element::I32 });
        let discriminator = leaf(&Field::new(0, DISCRIMINATOR, FieldType::single(scalar)), &inside)?;
        let case = |numbers| Some(Case { discriminator: discriminator.name.clone(), numbers });
        all.fields.push(discriminator.clone());
        self.variant_members(record)?.into_iter().try_for_each(|(member, numbers)| {
            inside.case = case(numbers);
            self.expand_into(all, member, &inside)
        })
    }

    /// A variant's members after its discriminator, each with the [numbers](Case::numbers) of its cases.
    pub fn variant_members<'a>(&'a self, variant: &'a Record) -> Result<Vec<(&'a Member, Vec<i32>)>, String> {
        let mut all: Vec<_> = variant.members.iter().map(|member| (member, Vec::new())).collect();
        for (case, &number) in &variant.cases {
            let record = self.records.get(case).filter(|record| !record.is_variant());
            let record =
                record.ok_or_else(|| format!("the case `{case}` is not a record: add [records.{case}]"))?;
            for member in &record.members {
                let name = member.name();
                match all.iter_mut().find(|(other, _)| other.name() == name) {
                    None => all.push((member, vec![number])),
                    Some((_, numbers)) if numbers.is_empty() => {
                        return Err(format!("`{case}` has `{name}`, and so has the variant: rename one"));
                    }
                    Some((other, numbers)) if *other == member => numbers.push(number),
                    Some(_) => {
                        return Err(format!(
                            "`{case}` shares the column `{name}` with another case: give both the same type and \
                             settings, or rename one"
                        ));
                    }
                }
            }
        }
        match all.iter().any(|(member, _)| member.name() == DISCRIMINATOR) {
            true => {
                Err(format!("a variant's `{DISCRIMINATOR}` holds its case: rename the member of that name"))
            }
            false => Ok(all),
        }
    }
}

fn leaf(member: &Field, around: &Surroundings) -> Result<Field, String> {
    let mut field = member.clone();
    (field.name, field.heading) = around.qualify(&member.name, member.heading.as_deref());
    field.required |= around.required;
    (field.list, field.case) = (around.list.clone(), around.case.clone());
    if member.field_type.shape != Shape::Single {
        around.refuse_list(&field.name)?;
    } else if around.list.is_some() {
        field.field_type = member.field_type.array_of();
    }
    // Under another case the column holds zero, which names no row.
    field.references.iter_mut().for_each(|reference| reference.none |= around.case.is_some());
    Ok(field)
}
