//! What is generated in every language, with its identifiers. Templates see these structs as they are.
//!
//! A `name` is the schema's own text. Numbers that stand for tables, structs, columns and keys are places in
//! their lists.

use std::collections::BTreeMap;

use serde::Serialize;

use super::names::{Case, Scope};

mod build;
mod table;
mod types;

pub(super) use types::Type;

/// How a language names things.
pub(super) struct Naming {
    /// The words that the language, or the code generated in it, keeps for itself.
    pub reserved_types: &'static [&'static str],
    pub reserved_members: &'static [&'static str],
    /// Further words that no table or link may be called.
    pub reserved_tables: &'static str,
    pub labels: Case,
}

/// Further identifiers that one language claims for an item, by the word that its templates use.
pub(super) type Names = BTreeMap<&'static str, String>;

#[derive(Serialize)]
pub(super) struct Model {
    pub enums: Vec<Labelled>,
    pub bitsets: Vec<Labelled>,
    pub tables: Vec<Table>,
    pub links: Vec<Link>,
    /// The names of all types.
    #[serde(skip)]
    pub types: Scope,
    /// The names of the tables and links.
    #[serde(skip)]
    pub members: Scope,
}

/// An enum or a bitset.
#[derive(Serialize)]
pub(super) struct Labelled {
    pub name: String,
    pub type_name: String,
    pub labels: Vec<Label>,
    pub names: Names,
}

#[derive(Serialize)]
pub(super) struct Label {
    pub name: String,
    pub identifier: String,
    /// In a bitset, the bit's number.
    pub value: i32,
    /// An earlier label has the same value.
    pub is_alias: bool,
    /// The schema's spelling, for a line comment, where the identifier does not show it.
    pub remark: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Table {
    pub name: String,
    /// Its identifier among all tables.
    pub member: String,
    /// That of its row.
    pub type_name: String,
    /// `rows`, `columns` or `compact`.
    pub layout: &'static str,
    /// It is compact and has arrays of any length, so its rows cannot be given as the row's struct.
    pub has_packed_arrays: bool,
    /// Each before its use, so the row's is the last.
    pub structs: Vec<Struct>,
    /// In the order of memory, which is how the loader numbers them.
    pub columns: Vec<Column>,
    pub keys: Vec<Key>,
    pub names: Names,
}

#[derive(Serialize)]
pub(super) struct Struct {
    pub type_name: String,
    /// That of its counterpart with what a compact table gives for each member.
    pub view_name: String,
    pub r#type: Type,
    pub members: Vec<Member>,
    /// With 64-bit pointers, and with 32-bit ones.
    pub sizes: [usize; 2],
    pub names: Names,
}

#[derive(Serialize)]
pub(super) struct Member {
    pub identifier: String,
    pub r#type: Type,
    /// What the type and the identifier leave unsaid, for a line comment.
    pub remark: Option<String>,
    pub content: Content,
}

/// Templates see `content.kind` and `content.number`.
#[derive(Serialize)]
#[serde(tag = "kind", content = "number", rename_all = "lowercase")]
pub(super) enum Content {
    Column(usize),
    Struct(usize),
}

#[derive(Serialize)]
pub(super) struct Column {
    pub number: usize,
    pub name: String,
    pub tag: u32,
    /// From the row to the member: `stats.health`.
    pub path: String,
    /// The same, with the struct that each member is in.
    pub steps: Vec<Step>,
    /// One identifier: `stats_health`.
    pub flat: String,
    pub r#type: Type,
    /// The loader's word for one value: a variant of [`tcb_core::ValueType`].
    pub loaded_as: String,
    /// `single`, `array` or `fixed`.
    pub shape: &'static str,
    /// That of a fixed array, or else 0.
    pub length: u32,
    pub optional: bool,
    pub holes: bool,
    pub required: bool,
    /// Holds the codes of strings.
    pub code: bool,
    /// A link starts here.
    pub refers: bool,
    pub names: Names,
}

#[derive(Clone, Serialize)]
pub(super) struct Step {
    pub type_name: String,
    pub identifier: String,
}

#[derive(Serialize)]
pub(super) struct Key {
    /// `by_monster_and_item`.
    pub by: String,
    /// `monster_and_item`.
    pub words: String,
    pub unique: bool,
    pub hashed: bool,
    /// It also finds the rows at most, at least and between values.
    pub ordered: bool,
    pub tags: Vec<u32>,
    /// What a lookup takes, one for each field.
    pub parameters: Vec<Parameter>,
    /// `low` and `high`, which a lookup between values takes in place of the last parameter. Empty unless ordered.
    pub bounds: Vec<Parameter>,
    pub names: Names,
}

#[derive(Serialize)]
pub(super) struct Parameter {
    pub identifier: String,
    /// That of one present value. A string is looked up by its text, even where rows hold its code.
    pub r#type: Type,
    pub names: Names,
}

/// A column that refers to a key of the `target` table. Loading checks it, and a lookup follows it.
#[derive(Serialize)]
pub(super) struct Link {
    /// `monster_zone`, which no table is called.
    pub member: String,
    pub table: usize,
    pub column: usize,
    pub target: usize,
    pub key: usize,
    /// The key is not unique, so one value refers to any number of rows.
    pub many: bool,
    /// A 0, empty string or nil uuid that the target lacks refers to nothing.
    pub none: bool,
    pub names: Names,
}

impl Key {
    /// `find_by_id`, or `all_by_zone`.
    pub fn lookup(&self) -> String {
        format!("{}_{}", if self.unique { "find" } else { "all" }, self.by)
    }
}
