//! What a JSON file that is one object holds of a table that the schema has.

use std::collections::HashSet;

use serde_json::value::RawValue;

use crate::schema::{Field, Table, fold_name};

pub(super) enum Form<'t> {
    /// `{"id": 7, "name": "Imp"}`
    OneRow,
    /// `{"7": {"name": "Imp"}}`, where the keys are values of this field.
    KeyedBy(&'t Field),
}

impl<'t> Form<'t> {
    /// `None` for an object of tables, and for column JSON.
    pub fn of(members: &[(String, &RawValue)], table: &'t Table) -> Option<Self> {
        let all_start_with = |start| members.iter().all(|(_, value)| value.get().starts_with(start));
        let has = |name: &str| members.iter().any(|(key, _)| key == name);
        let id = table.row_key().filter(|key| key.len() == 1).map(|key| key[0]);
        let has_id = id.is_some_and(|id| members.iter().any(|(key, _)| is_key_of(key, id)));
        if all_start_with('[') || (has("rows") && has("columns") && !has_id) {
            return None;
        }
        // A row that is nothing but records has their names for keys.
        let records = table.fields.iter().filter_map(|field| Some(field.name.split_once('.')?.0));
        let records: HashSet<_> = records.map(fold_name).collect();
        let is_keyed =
            all_start_with('{') && !members.iter().all(|(key, _)| records.contains(&fold_name(key)));
        Some(id.filter(|_| is_keyed).map_or(Self::OneRow, Self::KeyedBy))
    }
}

/// Whether a row's key names this field.
pub(super) fn is_key_of(key: &str, field: &Field) -> bool {
    field.heading.iter().chain([&field.name]).any(|name| fold_name(name) == fold_name(key))
}
