//! The schema file as it is written, before anything in it is checked.

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::{Binding, Labels, Layout, SheetSettings, Side};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SchemaEntry {
    #[serde(rename = "version")]
    _version: i64,
    #[serde(default)]
    pub enums: IndexMap<Spanned<String>, IndexMap<String, LabelEntry>>,
    #[serde(default)]
    pub bitsets: IndexMap<Spanned<String>, Labels>,
    #[serde(default)]
    pub records: IndexMap<Spanned<String>, RecordEntry>,
    #[serde(default)]
    pub variants: IndexMap<Spanned<String>, VariantEntry>,
    #[serde(default)]
    pub constants: IndexMap<Spanned<String>, ConstantEntry>,
    #[serde(default)]
    pub tables: IndexMap<Spanned<String>, TableEntry>,
}

/// A label may be called `type` too, so it is the value that tells it from the enum's width.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a label's value is a whole number that fits i32")]
pub(super) enum LabelEntry {
    Number(i32),
    Width(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RecordEntry {
    pub fields: Vec<Spanned<FieldEntry>>,
    #[serde(default)]
    pub bind: Binding,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VariantEntry {
    #[serde(default)]
    pub fields: Vec<Spanned<FieldEntry>>,
    pub cases: Labels,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"a constant such as { type = "i32", value = 6 }"#)]
pub(super) struct ConstantEntry {
    pub r#type: String,
    pub value: toml::Value,
    pub side: Option<Side>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TableEntry {
    pub fields: Vec<Spanned<FieldEntry>>,
    #[serde(default)]
    pub keys: Vec<Spanned<KeyEntry>>,
    #[serde(default)]
    pub retired: Vec<u32>,
    pub side: Option<Side>,
    #[serde(default, deserialize_with = "super::layout::deserialize")]
    pub layout: Layout,
    #[serde(default)]
    pub sheet: SheetSettings,
    #[serde(default)]
    pub row_sets: Vec<String>,
    #[serde(default)]
    pub fallback: bool,
    #[serde(default)]
    pub sources: Vec<String>,
}

/// A field of a table or a record, or the settings of a map's key or value.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FieldEntry {
    pub tag: Option<u32>,
    pub tags: Option<toml::Table>,
    pub name: String,
    pub r#type: String,
    pub heading: Option<String>,
    pub required: bool,
    pub code: bool,
    pub side: Option<Side>,
    pub references: Option<ReferenceEntry>,
    pub stored: Option<String>,
    pub default: Option<toml::Value>,
    pub min: Option<toml::Value>,
    pub max: Option<toml::Value>,
    pub allowed: Option<toml::Value>,
    pub key: Option<Box<Self>>,
    pub value: Option<Box<Self>>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = r#"a key is a field's name, or { fields = ["a", "b"], unique = false, ordered = true }"#)]
pub(super) enum KeyEntry {
    Field(String),
    Full { fields: Vec<String>, unique: Option<bool>, hashed: Option<bool>, ordered: Option<bool> },
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = r#"a reference is a table's name, or { table = "T", field = "f", none = true }"#)]
pub(super) enum ReferenceEntry {
    Table(String),
    Full { table: String, field: Option<String>, none: Option<bool> },
}
