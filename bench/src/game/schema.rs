//! The part of a schema file that a game's load needs: fields, keys and references.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
pub struct Schema {
    pub version: u32,
    pub tables: BTreeMap<String, Table>,
}

#[derive(Deserialize, Serialize)]
pub struct Table {
    pub keys: Vec<Key>,
    pub fields: Vec<Field>,
}

/// Other settings are refused, as the figures would not reflect them.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    pub fields: Vec<String>,
    pub unique: Option<bool>,
}

#[derive(Deserialize, Serialize)]
pub struct Field {
    pub tag: u32,
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub references: Option<String>,
}
