//! The schema: what a set of tables means, which their files do not say. `docs/schema.md` has its syntax.
//!
//! A schema from [`Schema::parse`] or [`Schema::load`] is consistent: every enum, bitset, key field and
//! reference that it names exists, and names and tags are unique.

use std::path::Path;

use anyhow::Context;
use indexmap::IndexMap;

mod audit;
mod by_name;
mod check;
mod entries;
mod fit;
mod layout;
mod members;
mod parse;
mod print;
mod records;
mod row_sets;
mod rules;
pub mod sheet;
mod sides;
mod tables;
mod types;

pub use audit::{Audit, Breach, values};
pub use by_name::FieldsByName;
pub use layout::{layout_name, layout_parser};
pub use records::{
    Binding, Case, DISCRIMINATOR, Expansion, Group, GroupKind, MAP_KEY, MAP_VALUE, Member, Record, within,
};
pub use row_sets::RowSet;
pub use rules::{Allowed, Constant, Literal, Rules, integer, zero};
pub use sheet::SheetSettings;
pub use sides::Side;
pub use tables::Tables;
pub use tcb_core::Layout;
pub use types::{EnumType, FieldType, Narrow, Scalar, Shape};

/// The version of the schema file that is read and written.
pub const VERSION: i64 = 1;

/// An enum's values, or a bitset's bit numbers, by label and in the file's order.
pub type Labels = IndexMap<String, i32>;

/// A set of tables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schema {
    /// Enums by name. They are open: a value needs no label.
    pub enums: IndexMap<String, Labels>,
    /// The enums that are narrower than i32 in memory.
    pub enum_widths: IndexMap<String, Narrow>,
    /// Bitsets with labelled bits, by name.
    pub bitsets: IndexMap<String, Labels>,
    /// Records, and then variants, by name.
    pub records: IndexMap<String, Record>,
    /// Values for generated code, by name.
    pub constants: IndexMap<String, Constant>,
    /// The tables in the file's order.
    pub tables: Tables,
}

/// One table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// Also the name of its sheet, and of its file without the extension.
    pub name: String,
    /// Its columns, in the order in which they are written. A record is here as its leaves.
    pub fields: Vec<Field>,
    /// The records, variants, lists and maps among them, each before those inside it.
    pub groups: Vec<Group>,
    /// The ways to look rows up.
    pub keys: Vec<Key>,
    /// Tags of removed fields, never to be used again.
    pub retired: Vec<u32>,
    /// The only side that has it.
    pub side: Option<Side>,
    /// How generated code holds the table in memory.
    pub layout: Layout,
    /// How its sheet is saved and laid out.
    pub sheet: SheetSettings,
    /// Its further sets of rows. The file of `de` is called `NAME_de`.
    pub row_sets: Vec<String>,
    /// What a set lacks is filled from the plain rows.
    pub fallback: bool,
    /// Patterns for the files that its rows come from, besides sheets of its name.
    pub sources: Vec<String>,
}

/// One column of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Identifies the column in files.
    pub tag: u32,
    /// Dots separate a record from its members. No part is empty, and no field is also a record.
    pub name: String,
    /// What it holds.
    pub field_type: FieldType,
    /// The heading of its column in sheets, where that is not its name.
    pub heading: Option<String>,
    /// A file without this column is refused, rather than read as zeroes.
    pub required: bool,
    /// A string is loaded as a code into the column's dictionary.
    pub code: bool,
    /// The key that its values, or its arrays' elements, name.
    pub references: Option<Reference>,
    /// The value of an empty cell, and of a column that a file lacks. In a list, that of each entry.
    pub default: Option<Literal>,
    /// What its values must keep to.
    pub rules: Rules,
    /// No row holds a value twice: it is a set, or a map's keys.
    pub distinct: bool,
    /// The list of records or the map that it is a member of. Its type is then an array of the member's.
    pub list: Option<String>,
    /// The innermost variant that it is a member of.
    pub case: Option<Case>,
    /// The only side that has it. All columns of a group have the same.
    pub side: Option<Side>,
}

/// Fields by which rows are looked up. A row in which one is absent is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Key {
    /// The names of one or more fields.
    pub fields: Vec<String>,
    /// One row a key, rather than many.
    pub unique: bool,
    /// Has a hash index even where a smaller index would serve.
    pub hashed: bool,
    /// Also finds the rows at most, at least and between values.
    pub ordered: bool,
}

/// A field that alone is a key of its table. It has the element of the field that refers to it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Reference {
    /// The table's name.
    pub table: String,
    /// The field's name.
    pub field: String,
    /// A 0, empty string or nil uuid that the table lacks means no reference.
    pub none: bool,
}

impl Schema {
    /// Reads and checks a schema file.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let name = path.display().to_string();
        anyhow::ensure!(
            !crate::files::is_table(path),
            "{name} is a table, not a schema: `tcb schema` drafts one"
        );
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
        Ok(Self::parse(&text, &name)?)
    }

    /// The table for a sheet or file stem, spelled exactly or as [`find_name`] allows.
    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.position(name).map(|index| &self.tables[index])
    }

    /// The labels of an enum or a bitset, or the cases of a variant.
    pub fn labels(&self, scalar: &Scalar) -> Option<&Labels> {
        match scalar {
            Scalar::Enum(of) => self.enums.get(&of.name).or_else(|| Some(&self.records.get(&of.name)?.cases)),
            Scalar::Bitset(Some(name)) => self.bitsets.get(name),
            _ => None,
        }
    }
}

impl Table {
    /// The field with this name, spelled exactly or as [`find_name`] allows.
    pub fn field(&self, name: &str) -> Option<&Field> {
        find_name(self.fields.iter().map(|field| field.name.as_str()), name).map(|index| &self.fields[index])
    }

    /// The field that a command line means by `name`, `Table.name` or a tag.
    pub fn column(&self, column: &str) -> Option<&Field> {
        let qualified = || self.field(column.strip_prefix(&self.name)?.strip_prefix('.')?);
        self.field(column).or_else(qualified).or_else(|| self.field_by_tag(column.parse().ok()?))
    }

    /// The field with this tag.
    pub fn field_by_tag(&self, tag: u32) -> Option<&Field> {
        self.fields.iter().find(|field| field.tag == tag)
    }

    /// The place among its keys of the one that `reference` means.
    pub fn key_of(&self, reference: &Reference) -> Option<usize> {
        self.keys.iter().position(|key| key.fields == [reference.field.as_str()])
    }

    /// The fields that are each a unique key on their own. A reference means the first, unless it says.
    pub fn identifiers(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().filter(|key| key.unique && key.fields.len() == 1).map(|key| key.fields[0].as_str())
    }
}

impl Field {
    /// A field with no further settings.
    pub fn new(tag: u32, name: impl Into<String>, field_type: FieldType) -> Self {
        Self {
            tag,
            name: name.into(),
            field_type,
            heading: None,
            required: false,
            code: false,
            references: None,
            default: None,
            rules: Rules::default(),
            distinct: false,
            list: None,
            case: None,
            side: None,
        }
    }

    /// The field for a column of which only its file tells.
    pub fn unnamed(tag: u32, column_type: tcb_write::ColumnType) -> Self {
        Self::new(tag, Self::name_for(tag), column_type.into())
    }

    /// What a column is called when nothing names it.
    pub fn name_for(tag: u32) -> String {
        format!("tag{tag}")
    }
}

/// A name without what people vary when they type it: case, spaces, `_`, `-` and `.`.
/// A `-` at the end stays, as `A-` is not `A`.
pub fn fold_name(name: &str) -> String {
    let kept = |c: &char| !c.is_whitespace() && !matches!(c, '_' | '-' | '.' | '\u{200b}' | '\u{feff}');
    let minus = name.trim_end().ends_with('-').then_some('-');
    name.chars().filter(kept).flat_map(char::to_lowercase).chain(minus).collect()
}

/// The position of `wanted` among `names`: the exact one, or else the only one that [folds](fold_name) alike.
pub fn find_name<'a>(names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    names.clone().position(|name| name == wanted).or_else(|| {
        let wanted = fold_name(wanted);
        let mut alike = names.enumerate().filter(|(_, name)| !wanted.is_empty() && fold_name(name) == wanted);
        alike.next().filter(|_| alike.next().is_none()).map(|(index, _)| index)
    })
}
