//! What is generated in every language, with its identifiers. Templates see these structs as they are.
//!
//! A `name` is the schema's own text. Numbers that stand for tables, structs, columns and keys are places in
//! their lists.

use std::collections::BTreeMap;

use serde::Serialize;

use super::names::{Case, Scope};
use crate::schema::Binding;

mod build;
mod literal;
mod records;
mod struct_builder;
mod structs;
mod surroundings;
mod table;
mod types;

pub(super) use literal::{Literal, Value};
pub(super) use structs::{Content, Member, Struct, Target, VariantCase};
pub(super) use types::Type;

/// How a language names things.
pub(super) struct Naming {
    /// The words that the language, or the code generated in it, keeps for itself.
    pub reserved_types: &'static [&'static str],
    pub reserved_members: &'static [&'static str],
    /// Further words that no table or link may be called.
    pub reserved_tables: &'static str,
    pub labels: Case,
    /// The engine's own struct for a record, in this language.
    pub bound: fn(&Binding) -> &Option<String>,
    /// Whether rows hold that struct itself, so that members are spelled as it has them.
    pub binds_in_place: bool,
}

/// Further identifiers that one language claims for an item, by the word that its templates use.
pub(super) type Names = BTreeMap<&'static str, String>;

#[derive(Serialize)]
pub(super) struct Model {
    /// The schema's, and then one for each variant's cases.
    pub enums: Vec<Labelled>,
    pub bitsets: Vec<Labelled>,
    pub constants: Vec<Constant>,
    /// The structs that tables share, each before its use: records, variants, and the entries of their maps.
    pub records: Vec<Struct>,
    /// The headers that declare the engine's structs.
    pub includes: Vec<String>,
    /// A constant or a default is infinite or NaN.
    pub has_non_finite: bool,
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
    /// The integer that it is in memory.
    pub width: Type,
    /// Some field stores this enum as i32, so it must load from such a column as well as from a varint one.
    pub reads_i32: bool,
    pub labels: Vec<Label>,
    pub names: Names,
}

#[derive(Serialize)]
pub(super) struct Constant {
    pub name: String,
    /// Cased like a label.
    pub identifier: String,
    pub literal: Literal,
    /// The schema's spelling, for a line comment, where the identifier does not show it.
    pub remark: Option<String>,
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
    /// The names of the files of its row sets.
    pub row_set_files: Vec<String>,
    /// Its identifier among all tables.
    pub member: String,
    /// That of its row.
    pub type_name: String,
    /// `rows`, `columns` or `compact`.
    pub layout: &'static str,
    /// Its rows cannot be given as the row's struct, and come as views. It is compact and has arrays of any
    /// length, or it lies in columns and has lists.
    pub has_packed_arrays: bool,
    /// Each before its use, so the row's is the last.
    pub structs: Vec<Struct>,
    /// In the order of memory, which is how the loader numbers them.
    pub columns: Vec<Column>,
    pub lists: Vec<List>,
    pub keys: Vec<Key>,
    pub names: Names,
}

/// A list of records, or a map. Its columns follow each other.
#[derive(Serialize)]
pub(super) struct List {
    /// From the row to the list: `growth.moves`.
    pub path: String,
    pub steps: Vec<Step>,
    /// One identifier: `growth_moves`.
    pub flat: String,
    /// The number of the struct of its entries.
    pub entry: usize,
    pub first_column: usize,
    pub column_count: usize,
    /// Its entries are a key and a value.
    pub is_map: bool,
    pub names: Names,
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
    /// The number of the list that it is in. Its type and shape are then those of an array, with holes if the
    /// member is optional.
    pub list: Option<usize>,
    /// `path`, but in a list from an entry to the member.
    pub local_path: String,
    pub r#type: Type,
    /// That of one present value, with a string for a code.
    pub scalar: Type,
    /// The loader's word for one value: a variant of [`tcb_core::ValueType`].
    pub loaded_as: String,
    /// `single`, `array` or `fixed`.
    pub shape: &'static str,
    /// That of a fixed array, or else 0.
    pub length: u32,
    pub optional: bool,
    pub holes: bool,
    pub required: bool,
    /// It is a set, or a map's keys.
    pub distinct: bool,
    /// Its value where a file lacks it.
    pub default: Option<Literal>,
    /// Lookups read it: it refers, is distinct, or holds the number of a variant's case.
    pub is_searched: bool,
    /// When it has a value, if a variant in the same row or entry decides that.
    pub case: Option<Condition>,
    /// Holds the codes of strings.
    pub code: bool,
    /// A link starts here.
    pub refers: bool,
    pub names: Names,
}

/// A column has a value where the `discriminator` column holds one of `numbers`, or if there are none, any but 0.
#[derive(Serialize)]
pub(super) struct Condition {
    pub discriminator: usize,
    pub numbers: Vec<i32>,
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
