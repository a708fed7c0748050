//! The model of one table: its structs, columns and keys.

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use tcb_core::PointerWidth;

use super::{Column, Content, Key, Labelled, Member, Names, Naming, Parameter, Step, Struct, Table, Type};
use crate::generate::names::{Case, Scope, note_twins, original};
use crate::in_memory::{self, Record};
use crate::schema::{self, Field, Layout, Shape};

/// What a table needs to know of the rest of the schema.
pub(super) struct Surroundings<'a> {
    pub naming: &'a Naming,
    pub enums: &'a [Labelled],
    pub bitsets: &'a [Labelled],
    /// The type of each table's row, by the table's name.
    pub row_types: &'a IndexMap<&'a str, String>,
}

pub(super) struct TableBuilder<'a> {
    around: &'a Surroundings<'a>,
    types: &'a mut Scope,
    structs: Vec<Struct>,
    columns: Vec<Column>,
}

impl<'a> TableBuilder<'a> {
    pub fn new(around: &'a Surroundings<'a>, types: &'a mut Scope) -> Self {
        Self { around, types, structs: Vec::new(), columns: Vec::new() }
    }

    pub fn build(mut self, table: &schema::Table, member: String) -> Result<Table> {
        ensure!(!table.fields.is_empty(), "a table needs a field to have a struct");
        let type_name = self.around.row_types[table.name.as_str()].clone();
        self.add_struct(&Record::of(table), type_name.clone(), &[])?;

        let aged = self.columns.iter().map(|column| (column.tag, &column.path));
        let flats = Scope::new(self.around.naming.reserved_members).claim_by_age(aged, Case::Snake);
        self.columns.iter_mut().zip(flats).for_each(|(column, flat)| column.flat = flat);

        let mut lookups = Scope::new(&[]);
        let keys = table.keys.iter().map(|key| self.key(table, key, &mut lookups)).collect::<Result<_>>()?;
        let has_arrays = table.fields.iter().any(|field| field.field_type.shape == Shape::Array);
        Ok(Table {
            name: table.name.clone(),
            member,
            type_name,
            layout: schema::layout_name(table.layout),
            has_packed_arrays: table.layout == Layout::Compact && has_arrays,
            structs: self.structs,
            columns: self.columns,
            keys,
            names: Names::new(),
        })
    }

    /// Adds the struct that `steps` lead to, after those nested in it, and gives its number.
    fn add_struct(&mut self, record: &Record<'_>, type_name: String, steps: &[Step]) -> Result<usize> {
        let aged = record.members.iter().map(|(name, member)| (member.least_tag(), *name));
        let identifiers = Scope::new(self.around.naming.reserved_members).claim_by_age(aged, Case::Snake);
        note_twins(&type_name, record.members.keys().copied(), Case::Snake);

        let mut members = Vec::new();
        for ((name, member), identifier) in record.members.iter().zip(identifiers) {
            let step = Step { type_name: type_name.clone(), identifier: identifier.clone() };
            let steps = [steps, &[step]].concat();
            let spelling = original(name, &identifier).map(|name| format!("{name} in the schema."));
            let mut remarks = Vec::from_iter(spelling);
            let (content, r#type) = match member {
                in_memory::Member::Field(field) => {
                    remarks.extend(self.remarks(field)?);
                    let number = self.add_column(field, steps)?;
                    (Content::Column(number), self.columns[number].r#type.clone())
                }
                in_memory::Member::Record(inner) => {
                    let nested = self.types.claim(&format!("{type_name} {identifier}"), Case::Pascal);
                    let number = self.add_struct(inner, nested, &steps)?;
                    (Content::Struct(number), self.structs[number].r#type.clone())
                }
            };
            let remark = (!remarks.is_empty()).then(|| remarks.join(" "));
            members.push(Member { identifier, r#type, remark, content });
        }

        let view_name = self.types.claim(&format!("{type_name} View"), Case::Pascal);
        let borrows = |viewed| members.iter().any(|member| member.r#type.borrows(viewed));
        let r#type = Type::Struct {
            type_name: type_name.clone(),
            view_name: view_name.clone(),
            borrows: borrows(false),
            view_borrows: borrows(true),
        };
        let sizes = [PointerWidth::Bits64, PointerWidth::Bits32].map(|pointer| record.place(pointer).size);
        self.structs.push(Struct { type_name, view_name, r#type, members, sizes, names: Names::new() });
        Ok(self.structs.len() - 1)
    }

    fn add_column(&mut self, field: &Field, steps: Vec<Step>) -> Result<usize> {
        let (shape, length) = match field.field_type.shape {
            Shape::Single => ("single", 0),
            Shape::Array => ("array", 0),
            Shape::Fixed(length) => ("fixed", length),
        };
        self.columns.push(Column {
            number: self.columns.len(),
            name: field.name.clone(),
            tag: field.tag,
            path: steps.iter().map(|step| step.identifier.as_str()).collect::<Vec<_>>().join("."),
            steps,
            // Claimed once all columns are known, as the oldest chooses first.
            flat: String::new(),
            r#type: self.scalar(field)?.in_field(field),
            loaded_as: format!("{:?}", field.in_memory().value),
            shape,
            length,
            optional: field.field_type.optional,
            holes: field.field_type.holes,
            required: field.required,
            code: field.code,
            refers: field.references.is_some(),
            names: Names::new(),
        });
        Ok(self.columns.len() - 1)
    }

    fn scalar(&self, field: &Field) -> Result<Type> {
        Type::of_scalar(&field.field_type.scalar, self.around.enums, self.around.bitsets)
    }

    /// What the field's type leaves unsaid.
    fn remarks(&self, field: &Field) -> Result<Vec<String>> {
        let mut remarks = Vec::new();
        if let Type::Bitset(bits) = self.scalar(field)? {
            remarks.push(format!("Bits of `{bits}`."));
        }
        if field.code {
            remarks.push("The code of a string.".into());
        }
        let target = field.references.as_ref().and_then(|to| self.around.row_types.get(to.table.as_str()));
        remarks.extend(target.map(|row| format!("Refers to `{row}`.")));
        Ok(remarks)
    }

    fn key(&self, table: &schema::Table, key: &schema::Key, lookups: &mut Scope) -> Result<Key> {
        let (mut tags, mut parameters) = (Vec::new(), Vec::new());
        for name in &key.fields {
            let column = self.columns.iter().find(|column| &column.name == name);
            let (column, field) = column.zip(table.field(name)).context("a key names no field")?;
            tags.push(column.tag);
            let identifier = column.flat.clone();
            parameters.push(Parameter { identifier, r#type: self.scalar(field)?, names: Names::new() });
        }
        let words: Vec<_> = parameters.iter().map(|parameter| parameter.identifier.as_str()).collect();
        let by = lookups.claim(&format!("by {}", words.join(" and ")), Case::Snake);
        let bounds = if key.ordered { bounds(&parameters) } else { Vec::new() };
        let (words, &schema::Key { unique, hashed, ordered, .. }) = (by["by_".len()..].into(), key);
        Ok(Key { by, words, unique, hashed, ordered, tags, parameters, bounds, names: Names::new() })
    }
}

fn bounds(parameters: &[Parameter]) -> Vec<Parameter> {
    let Some(last) = parameters.last() else { return Vec::new() };
    let mut scope = Scope::new(&[]);
    scope.claim_all(parameters.iter().map(|parameter| &parameter.identifier), Case::Snake);
    let bound = |identifier| Parameter { identifier, r#type: last.r#type.clone(), names: Names::new() };
    scope.claim_all(["low", "high"], Case::Snake).into_iter().map(bound).collect()
}
