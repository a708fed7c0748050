//! From Tabbit's types, structs, enums and constants to those of a schema.

use std::collections::HashMap;

use tcb_write::Element;

use super::Options;
use super::declarations::{Declarations, Struct, primitive};
use super::layout::{Heading, Layout};
use super::names::{is_identifier, pascal};
use super::page::Entity;
use super::report::Report;
use super::types::{self, Base, Type, unknown_option};
use super::values::{self, text_of};
use crate::schema::{
    Allowed, Constant, Field, FieldType, Group, GroupKind, Literal, MAP_KEY, MAP_VALUE, Member, Record,
    Reference, Rules, Scalar, Schema, Shape, zero,
};
use crate::text::excerpt;

/// The options of a type that a schema has no setting for.
const OTHER_OPTIONS: [&str; 8] = ["size", "regex", "notDefault", "refs", "text", "namespace", "asset", "tag"];

/// A member of a record has no absence bits, whatever its type says.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Field,
    Member,
}

/// A schema that is being built.
pub(super) struct Model<'a> {
    pub schema: Schema,
    pub declarations: &'a Declarations,
    options: &'a Options,
    /// Each table's primary key, unless it has several columns.
    primary_keys: HashMap<&'a str, Option<&'a Heading>>,
}

impl<'a> Model<'a> {
    /// With the declared types, and no tables yet.
    pub fn new(
        declarations: &'a Declarations,
        layouts: &'a [Layout<'a>],
        options: &'a Options,
        report: &mut Report,
    ) -> Self {
        let primary_key = |layout: &'a Layout<'a>| {
            let key = if let [only] = layout.keys[0][..] { Some(&layout.headings[only]) } else { None };
            (layout.name.as_str(), key)
        };
        let primary_keys = layouts.iter().map(primary_key).collect();
        let mut model = Self { schema: Schema::default(), declarations, options, primary_keys };
        for (name, declared) in &declarations.enums {
            let mut labels = declared.labels.clone();
            if !labels.values().any(|&value| value == 0) && !labels.contains_key("None") {
                labels.shift_insert(0, "None".into(), 0);
            }
            model.schema.enums.insert(name.clone(), labels);
        }
        let own = || declarations.structs.iter().filter(|(_, each)| !each.is_built_in() && !each.is_removed);
        own().for_each(|(name, declared)| model.add_struct(name, declared, report));
        own().for_each(|(_, variant)| model.share_members(variant, report));
        model
    }

    /// Refuses the structs that columns cannot hold, such as one that holds itself.
    pub fn check_structs(&self, report: &mut Report) {
        for (name, _) in self.schema.records.iter().filter(|(_, each)| **each != Record::default()) {
            let columns = self.schema.expand(&group(name, GroupKind::Record(name.clone())));
            report.check(&self.declarations.structs[name].place, columns);
        }
    }

    fn add_struct(&mut self, name: &str, declared: &Struct, report: &mut Report) {
        let mut record = Record { cases: declared.cases.clone(), ..Record::default() };
        for each in &declared.members {
            let member = self.member(&each.name, &each.of, Standing::Member, &each.place, report);
            record.members.extend(report.check(&each.place, member));
        }
        self.schema.records.insert(name.into(), record);
    }

    /// Cases share the column of a name, for which a schema wants one spelling and one set of rules.
    fn share_members(&mut self, variant: &Struct, report: &mut Report) {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for case in variant.cases.keys() {
            for (at, member) in self.schema.records[case].members.iter().enumerate() {
                let Member::Column(field) = member else { continue };
                by_name.entry(pascal(&field.name)).or_default().push((case, at, field.clone()));
            }
        }
        for sharing in by_name.values() {
            let first = &sharing[0].2;
            let agree = sharing.iter().all(|(_, _, field)| field.rules == first.rules);
            if !agree {
                report.unmatched(&variant.place, "a limit that differs between the variants of one column");
            }
            let rules = if agree { first.rules.clone() } else { Rules::default() };
            for (case, at, field) in sharing {
                let field = Field { name: first.name.clone(), rules: rules.clone(), ..(**field).clone() };
                self.schema.records[*case].members[*at] = Member::Column(field.into());
            }
        }
    }

    /// The field or member of this name and type.
    pub fn member(
        &mut self,
        name: &str,
        of: &Type,
        standing: Standing,
        place: &str,
        report: &mut Report,
    ) -> Result<Member, String> {
        let kind = match (&of.base, self.declarations.struct_of(of)) {
            (Base::Set(element), _) => {
                let listed = Type { options: of.options.clone(), ..element.listed() };
                return self.distinct(name, &listed, place, report);
            }
            (Base::Map(entry), _) => {
                let key = self.distinct(MAP_KEY, &entry[0], place, report)?;
                GroupKind::Map(
                    [key, self.member(MAP_VALUE, &entry[1], Standing::Member, place, report)?].into(),
                )
            }
            (Base::Named(record), Some(declared)) => {
                if let Some((base, _)) = &declared.extends {
                    return Err(format!("{record} is a variant of {base}: use {base} as the type"));
                }
                if declared.is_built_in() && !self.schema.records.contains_key(record) {
                    self.add_struct(record, declared, report);
                }
                if of.is_array { GroupKind::List(record.clone()) } else { GroupKind::Record(record.clone()) }
            }
            _ => return Ok(Member::Column(self.column(name, of, standing, place, report)?.into())),
        };
        for (option, _) in &of.options {
            report.unmatched(place, format!("the option {} of a struct or a map", excerpt(option)));
        }
        Ok(group(name, kind))
    }

    /// `name`, made longer until no type or table has it.
    pub fn unused_name(&self, mut name: String) -> String {
        while self.schema.records.contains_key(&name)
            || self.schema.scalar(&name).is_some()
            || self.primary_keys.contains_key(name.as_str())
        {
            name += "Entry";
        }
        name
    }

    /// A set, or a map's keys.
    fn distinct(&self, name: &str, of: &Type, place: &str, report: &mut Report) -> Result<Member, String> {
        let field = self.column(name, of, Standing::Member, place, report)?;
        match field.field_type.scalar.is_float() {
            true => Err("a float cannot be in a set, or a map's key".into()),
            false => Ok(Member::Column(Field { distinct: true, ..field }.into())),
        }
    }

    fn column(
        &self,
        name: &str,
        of: &Type,
        standing: Standing,
        place: &str,
        report: &mut Report,
    ) -> Result<Field, String> {
        let (scalar, has_bits) = (self.scalar(&of.base)?, standing == Standing::Field);
        let shape = if of.is_array { Shape::Array } else { Shape::Single };
        let field_type =
            FieldType { scalar, shape, optional: of.optional && has_bits, holes: of.holes && has_bits };
        let mut field = Field::new(0, name, field_type);
        if let Base::Foreign { table, field: shown } = &of.base {
            let key = self.primary_key(table)?.name.path.join(".");
            // Tabbit takes 0 and the empty string for no reference.
            field.references = Some(Reference { table: table.clone(), field: key, none: true });
            shown.iter().for_each(|_| report.unmatched(place, "the field after a reference's table"));
        }
        field.rules = self.rules(of, &field.field_type.scalar, place, report)?;
        if let Some(least) = field.rules.max.as_ref().and(field.rules.min.as_ref()) {
            let bounds = Rules { allowed: Allowed::Any, ..field.rules.clone() };
            let within = Field { rules: bounds, ..field.clone() }.check_value(least.value(), None);
            within.map_err(|_| "no value is within `min` and `max`: correct them")?;
        }
        let stores_zero = !has_bits && (of.optional || of.holes);
        if stores_zero && field.check_value(zero(field.field_type.scalar.element()), None).is_err() {
            report.unmatched(place, "a limit on an optional member, which stores `-` as zero,");
            field.rules = Rules::default();
        }
        Ok(field)
    }

    fn primary_key(&self, table: &str) -> Result<&'a Heading, String> {
        let lacking =
            || format!("no input has the table {}, whose key this stores: add its sheet", excerpt(table));
        let key = self.primary_keys.get(table).ok_or_else(lacking)?;
        key.ok_or_else(|| format!("{table} cannot be referred to, as its key has several columns"))
    }

    /// A table's key may itself be a reference.
    fn scalar<'b>(&'b self, mut base: &'b Base) -> Result<Scalar, String> {
        for _ in 0..=self.primary_keys.len() {
            match base {
                Base::Foreign { table, .. } => base = &self.primary_key(table)?.of.base,
                Base::Named(name) => {
                    let declared =
                        || self.schema.scalar(name).filter(|_| self.schema.enums.contains_key(name));
                    return primitive(name).or_else(declared).ok_or_else(|| {
                        let cure = "correct it, or add the sheet or .tbs file that declares it to the inputs";
                        format!("{} is not the type of a value: {cure}", excerpt(name))
                    });
                }
                _ => break,
            }
        }
        Err("the key that this refers to has no type of its own".into())
    }

    fn cell_rules(&self) -> values::Rules<'_> {
        values::Rules { schema: &self.schema, declarations: self.declarations, options: self.options }
    }

    fn literal(&self, text: &str, scalar: &Scalar) -> Result<Literal, String> {
        let value = self.cell_rules().read(text.trim(), scalar);
        Literal::new(value.map_err(|cause| format!("{} {cause}", excerpt(text)))?, scalar)
    }

    fn rules(&self, of: &Type, scalar: &Scalar, place: &str, report: &mut Report) -> Result<Rules, String> {
        let is_ordered = !matches!(scalar, Scalar::Bitset(_))
            && !matches!(scalar.element(), Element::Bool | Element::String | Element::Uuid);
        let mut rules = Rules::default();
        for (option, value) in &of.options {
            match option.as_str() {
                "min" if is_ordered => rules.min = Some(self.literal(value, scalar)?),
                "max" if is_ordered => rules.max = Some(self.literal(value, scalar)?),
                "allowed" => {
                    let all = value.split(';').map(|one| self.literal(one, scalar));
                    rules.allowed = Allowed::Only(all.collect::<Result<_, _>>()?);
                }
                "min" | "max" => report.unmatched(place, format!("`{option}` on a {}", scalar.name())),
                other if OTHER_OPTIONS.contains(&other) => {
                    report.unmatched(place, format!("the option `{other}`"))
                }
                other => {
                    return Err(unknown_option(
                        other,
                        &format!("min, max, allowed, {}", OTHER_OPTIONS.join(", ")),
                    ));
                }
            }
        }
        Ok(rules)
    }

    /// Each is called by its set's name and its own.
    pub fn add_constants(&mut self, entity: &Entity<'_>, report: &mut Report) {
        let mut side = None;
        for (option, value) in &entity.options {
            let parsed =
                if option == "side" { types::side(value) } else { Err(unknown_option(option, "side")) };
            side = report.check(&entity.place, parsed).flatten();
        }
        let Some([name, of, value]) = report.keep(entity.columns(["name", "type", "value"], 3)) else {
            return;
        };
        for row in entity.data() {
            let place = |column| entity.place_of(row, column);
            let Some(parsed) = report.check(place(of), Type::parse(&row.text(of))) else { continue };
            let is_absent = parsed.optional && row.text(value) == "-";
            if is_absent
                || parsed.is_array
                || parsed.is_container()
                || self.declarations.struct_of(&parsed).is_some()
            {
                report.unmatched(place(name), "a constant that is not one value");
                continue;
            }
            let Some(scalar) = report.check(place(of), self.scalar(&parsed.base)) else { continue };
            let literal =
                text_of(row.get(value), &scalar, None).and_then(|text| self.literal(&text, &scalar));
            let Some(value) = report.check(place(value), literal) else { continue };
            let full_name = format!("{}_{}", entity.name, row.text(name));
            let is_new = self.schema.constants.insert(full_name, Constant { scalar, value, side }).is_none();
            if !is_new || !is_identifier(&row.text(name)) {
                report.problem(place(name), "a constant needs a name of its own, of letters, digits and `_`");
            }
        }
    }
}

pub(super) fn group(name: &str, kind: GroupKind) -> Member {
    Member::Group(Group { name: name.into(), heading: None, required: false, kind })
}
