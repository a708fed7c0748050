//! What is generated in every language, with its identifiers.

use anyhow::{Result, ensure};
use tcb_core::format::Element;
use tcb_core::{PointerWidth, ValueType};

use super::names::{Case, Scope, note_twins, original};
use crate::in_memory::{Member, Record};
use crate::schema::{Field, Labels, Scalar, Schema, Table};

/// An enum that the schema gives no name and no labels.
const VARINT: Scalar = Scalar::Plain(Element::Varint);

/// The words that a language, or the code generated in it, keeps for itself.
pub(super) struct Reserved {
    pub types: &'static [&'static str],
    pub members: &'static [&'static str],
    /// Further words that no table or link may be called.
    pub tables: &'static str,
}

pub(super) struct Blueprint<'s> {
    pub enums: Vec<Labelled<'s>>,
    pub bitsets: Vec<Labelled<'s>>,
    pub tables: Vec<TablePlan<'s>>,
    pub links: Vec<Link>,
    /// For further types that one language needs.
    pub types: Scope,
    /// The names of the tables and links.
    pub members: Scope,
}

/// An enum or a bitset.
pub(super) struct Labelled<'s> {
    pub name: &'s str,
    pub type_name: String,
    pub labels: Labels,
}

impl Labelled<'_> {
    /// Each label's value and name.
    pub fn aged(&self) -> impl Iterator<Item = (i32, &String)> {
        self.labels.iter().map(|(label, &value)| (value, label))
    }
}

pub(super) struct TablePlan<'s> {
    pub table: &'s Table,
    /// Its name among all tables.
    pub member: String,
    pub row: Struct<'s>,
    /// In the order of memory, which is how the loader numbers them.
    pub columns: Vec<ColumnPlan<'s>>,
    pub keys: Vec<KeyPlan<'s>>,
}

pub(super) struct Struct<'s> {
    pub type_name: String,
    /// That of its counterpart with what a compact table gives for each member.
    pub view_name: String,
    pub members: Vec<StructMember<'s>>,
    /// With 64-bit pointers, and with 32-bit ones.
    pub sizes: [usize; 2],
}

pub(super) struct StructMember<'s> {
    pub identifier: String,
    /// The schema's spelling, where the identifier does not show it.
    pub original: Option<String>,
    pub content: Content<'s>,
}

pub(super) enum Content<'s> {
    Field(&'s Field),
    Struct(Struct<'s>),
}

#[derive(Clone)]
pub(super) struct ColumnPlan<'s> {
    pub field: &'s Field,
    /// From the row to the member: `stats.health`.
    pub path: String,
    /// One identifier: `stats_health`.
    pub flat: String,
}

pub(super) struct KeyPlan<'s> {
    /// `by_monster_and_item`.
    pub by: String,
    pub unique: bool,
    pub hashed: bool,
    pub columns: Vec<ColumnPlan<'s>>,
}

/// A field that refers to a key. The numbers are places in [`Blueprint::tables`] and in their lists.
pub(super) struct Link {
    /// `monster_zone`, which no table is called.
    pub name: String,
    pub table: usize,
    pub column: usize,
    pub target: usize,
    pub key: usize,
}

impl<'s> Blueprint<'s> {
    pub fn new(schema: &'s Schema, reserved: &Reserved) -> Result<Self> {
        ensure!(!schema.tables.is_empty(), "the schema has no tables");
        let (mut types, mut members) =
            (Scope::new(reserved.types), Scope::new(&[reserved.members, &[reserved.tables]].concat()));
        let table_names = || schema.tables.iter().map(|table| &table.name);
        note_twins("tables", table_names().map(String::as_str), Case::Pascal);
        for (name, labels) in schema.enums.iter().chain(&schema.bitsets) {
            note_twins(name, labels.keys().map(String::as_str), Case::Pascal);
        }
        let type_names = types.claim_all(table_names(), Case::Pascal);
        let [mut enums, bitsets]: [Vec<_>; 2] = [&schema.enums, &schema.bitsets].map(|all| {
            let named = all.iter().zip(types.claim_all(all.keys(), Case::Pascal));
            named
                .map(|((name, labels), type_name)| Labelled { name, type_name, labels: labels.clone() })
                .collect()
        });
        if schema.tables.iter().flat_map(|table| &table.fields).any(|field| field.field_type.scalar == VARINT)
        {
            let type_name = types.claim(VARINT.name(), Case::Pascal);
            enums.push(Labelled { name: Element::Varint.name(), type_name, labels: Labels::new() });
        }
        let mut tables = Vec::new();
        let names = type_names.into_iter().zip(members.claim_all(table_names(), Case::Snake));
        for (table, (type_name, member)) in schema.tables.iter().zip(names) {
            ensure!(!table.fields.is_empty(), "{}: a table needs a field to have a struct", table.name);
            let row = Struct::new(&Record::of(table), type_name, &mut types, reserved);
            tables.push(TablePlan::new(table, member, row, reserved));
        }
        let links = links(&tables, &mut members);
        Ok(Self { enums, bitsets, tables, links, types, members })
    }

    /// The type of an enum's values, or that which holds a bitset's constants.
    pub fn labelled(&self, scalar: &Scalar) -> Option<&str> {
        let all = if scalar.element() == Element::Varint { &self.enums } else { &self.bitsets };
        all.iter().find(|labelled| labelled.name == scalar.name()).map(|labelled| labelled.type_name.as_str())
    }

    /// For each table, a type named after its row.
    pub fn claim_types(&mut self, suffix: &str) -> Vec<String> {
        let name = |plan: &TablePlan<'_>| format!("{} {suffix}", plan.row.type_name);
        self.types.claim_all(self.tables.iter().map(name), Case::Pascal)
    }

    /// What a member's type and identifier leave unsaid, for a line comment.
    pub fn remark(&self, member: &StructMember<'_>) -> Option<String> {
        let mut remarks = Vec::from_iter(member.original.iter().map(|name| format!("{name} in the schema.")));
        if let Content::Field(field) = member.content {
            let scalar = &field.field_type.scalar;
            let bits = self.labelled(scalar).filter(|_| matches!(scalar, Scalar::Bitset(_)));
            remarks.extend(bits.map(|bits| format!("Bits of `{bits}`.")));
            remarks.extend(field.code.then(|| "The code of a string.".into()));
            let target = field.references.as_ref().and_then(|target| find_table(&self.tables, &target.table));
            remarks
                .extend(target.map(|target| format!("Refers to `{}`.", self.tables[target].row.type_name)));
        }
        (!remarks.is_empty()).then(|| remarks.join(" "))
    }
}

fn find_table(tables: &[TablePlan<'_>], name: &str) -> Option<usize> {
    tables.iter().position(|plan| plan.table.name == name)
}

fn links(tables: &[TablePlan<'_>], names: &mut Scope) -> Vec<Link> {
    let mut link = |table: usize, column: usize| {
        let ColumnPlan { field, flat, .. } = &tables[table].columns[column];
        let reference = field.references.as_ref()?;
        let target = find_table(tables, &reference.table)?;
        let key = tables[target].table.key_of(reference)?;
        let name = names.claim(&format!("{} {flat}", tables[table].member), Case::Snake);
        Some(Link { name, table, column, target, key })
    };
    let columns =
        tables.iter().enumerate().flat_map(|(at, plan)| (0..plan.columns.len()).map(move |c| (at, c)));
    columns.filter_map(|(table, column)| link(table, column)).collect()
}

impl<'s> TablePlan<'s> {
    fn new(table: &'s Table, member: String, row: Struct<'s>, reserved: &Reserved) -> Self {
        let paths = row.paths();
        let flat = Scope::new(reserved.members)
            .claim_by_age(paths.iter().map(|(path, field)| (field.tag, &**path)), Case::Snake);
        let columns: Vec<_> = paths
            .into_iter()
            .zip(flat)
            .map(|((path, field), flat)| ColumnPlan { field, path, flat })
            .collect();
        let mut lookups = Scope::new(&[]);
        let keys = table.keys.iter().map(|key| {
            let named = |name: &String| columns.iter().find(|column| &column.field.name == name).cloned();
            let columns: Vec<_> = key.fields.iter().filter_map(named).collect();
            let words: Vec<_> = columns.iter().map(|column| column.flat.as_str()).collect();
            let by = lookups.claim(&format!("by {}", words.join(" and ")), Case::Snake);
            KeyPlan { by, unique: key.unique, hashed: key.hashed, columns }
        });
        Self { table, member, row, keys: keys.collect(), columns }
    }

    /// The column of one of the row's fields.
    pub fn column(&self, field: &Field) -> &ColumnPlan<'s> {
        self.columns
            .iter()
            .find(|column| column.field.tag == field.tag)
            .expect("the row's fields are its columns")
    }
}

impl KeyPlan<'_> {
    /// `find_by_id`, or `all_by_zone`.
    pub fn lookup(&self) -> String {
        format!("{}_{}", if self.unique { "find" } else { "all" }, self.by)
    }

    pub fn tags(&self) -> String {
        super::commas(self.columns.iter().map(|column| column.field.tag))
    }
}

impl<'s> Struct<'s> {
    fn new(record: &Record<'s>, type_name: String, types: &mut Scope, reserved: &Reserved) -> Self {
        let aged = record.members.iter().map(|(name, member)| (member.least_tag(), *name));
        let identifiers = Scope::new(reserved.members).claim_by_age(aged, Case::Snake);
        note_twins(&type_name, record.members.keys().copied(), Case::Snake);
        let members = record.members.iter().zip(identifiers).map(|((name, member), identifier)| {
            let content = match member {
                Member::Field(field) => Content::Field(field),
                Member::Record(inner) => {
                    let nested = types.claim(&format!("{type_name} {identifier}"), Case::Pascal);
                    Content::Struct(Self::new(inner, nested, types, reserved))
                }
            };
            StructMember { original: original(name, &identifier), identifier, content }
        });
        let sizes = [PointerWidth::Bits64, PointerWidth::Bits32].map(|pointer| record.place(pointer).size);
        let members = members.collect();
        let view_name = types.claim(&format!("{type_name} View"), Case::Pascal);
        Self { type_name, view_name, members, sizes }
    }

    pub fn name(&self, viewed: bool) -> &str {
        if viewed { &self.view_name } else { &self.type_name }
    }

    fn paths(&self) -> Vec<(String, &'s Field)> {
        let below = |StructMember { identifier, content, .. }: &StructMember<'s>| match content {
            Content::Field(field) => vec![(identifier.clone(), *field)],
            Content::Struct(inner) => inner
                .paths()
                .into_iter()
                .map(|(path, field)| (format!("{identifier}.{path}"), field))
                .collect(),
        };
        self.members.iter().flat_map(below).collect()
    }

    /// The nested structs and then this one, so that each is declared before its use.
    pub fn inside_out(&self) -> Vec<&Self> {
        let nested = self.members.iter().flat_map(|member| match &member.content {
            Content::Struct(inner) => inner.inside_out(),
            Content::Field(_) => Vec::new(),
        });
        nested.chain([self]).collect()
    }

    /// Whether any field, here or in a nested struct, is such.
    pub fn holds(&self, such: impl Fn(tcb_core::FieldType) -> bool) -> bool {
        self.paths().iter().any(|(_, field)| such(field.in_memory()))
    }
}

/// Whether a member of this type points into the arena.
pub(super) fn borrows(of: tcb_core::FieldType) -> bool {
    of.value == ValueType::Str || (of.array && of.length == 0)
}
