//! JSON rows: an array of objects, one object a line, or an object of such arrays.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Content, Entry, NOT_UTF8, Options, Row, Sheet};
use crate::column_json::ColumnJson;
use crate::schema::Field;

/// An object's members as written. A map would drop repeated keys, and a `Value` would round numbers.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("rows as objects, such as [{\"id\": 1}]")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

pub(super) fn read(
    file: &str,
    text: &str,
    damaged: bool,
    line_by_line: bool,
    options: &Options,
) -> Result<Vec<(Option<String>, Content)>> {
    if let Some((before, _)) = text.split_once(char::REPLACEMENT_CHARACTER).filter(|_| damaged) {
        bail!("{file}, line {}: the text {NOT_UTF8}", 1 + before.matches('\n').count());
    }
    let tables = || {
        if line_by_line {
            let objects = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>()?;
            return Ok(vec![(None, sheet(objects, options)?)]);
        }
        if !text.trim_start().starts_with('{') {
            return Ok(vec![(None, sheet(serde_json::from_str(text)?, options)?)]);
        }
        let Members(members) = serde_json::from_str(text)?;
        let is_array = |value: &RawValue| value.get().starts_with('[');
        if members.iter().any(|(key, value)| key == "rows" && !is_array(value)) {
            return Ok(vec![(None, Content::Columns(ColumnJson::parse(text)?))]);
        }
        ensure!(!members.is_empty(), "there are no rows: write an array of objects");
        let table = |(name, rows): (String, &RawValue)| {
            ensure!(is_array(rows), "`{name}` is not an array of rows: write an array of objects");
            let objects = serde_json::from_str(rows.get()).with_context(|| format!("within `{name}`"))?;
            Ok((Some(name), sheet(objects, options)?))
        };
        members.into_iter().map(table).collect()
    };
    tables().context(file.to_owned())
}

fn sheet(objects: Vec<Members<'_>>, options: &Options) -> Result<Content> {
    let (mut keys, mut rows) = (IndexSet::new(), Vec::new());
    for (object, number) in objects.into_iter().zip(1..) {
        let mut cells = Vec::new();
        flatten("", object, 0, &mut |key, entry| cells.push((keys.insert_full(key).0, entry)))
            .with_context(|| format!("row {number}"))?;
        cells.sort_by_key(|&(column, _)| column);
        let cell = |same: &mut [(usize, Option<Entry>)]| match same {
            [(column, entry)] => Some((*column, entry.take()?)),
            _ => Some((same[0].0, Entry::Bad("the row has this key twice: remove one".into()))),
        };
        rows.push(Row { number, cells: cells.chunk_by_mut(|a, b| a.0 == b.0).filter_map(cell).collect() });
    }
    let mut sheet = Sheet { keys: None, rows, locale: options.locale(), header_row: None };
    // A record that is null in some rows has left a key of its own beside those of its members.
    let is_record = |key: &str| keys.iter().any(|other: &String| other.starts_with(&format!("{key}.")));
    let is_null = |column| sheet.rows.iter().all(|row| row.get(column).is_none());
    let named = |(column, key): (usize, &String)| match is_null(column) && is_record(key) {
        true => String::new(),
        false => key.clone(),
    };
    sheet.keys = Some(keys.iter().enumerate().map(named).collect());
    Ok(Content::Sheet(sheet))
}

/// Gives the members of nested objects dotted names.
fn flatten(
    prefix: &str,
    object: Members<'_>,
    depth: usize,
    add: &mut impl FnMut(String, Option<Entry>),
) -> Result<()> {
    ensure!(depth < Field::MAX_DEPTH, "objects are nested more than {} deep", Field::MAX_DEPTH);
    for (key, value) in object.0 {
        if value.get().starts_with('{') {
            flatten(&format!("{prefix}{key}."), serde_json::from_str(value.get())?, depth + 1, add)?;
        } else {
            add(format!("{prefix}{key}"), list(value.get()).or_else(|| single(value)));
        }
    }
    Ok(())
}

/// The elements of `text`, if it is a JSON array.
pub(super) fn list(text: &str) -> Option<Entry> {
    let elements: Vec<&RawValue> = text.starts_with('[').then(|| serde_json::from_str(text).ok())??;
    Some(Entry::List(elements.into_iter().map(single).collect()))
}

fn single(value: &RawValue) -> Option<Entry> {
    let text = value.get();
    Some(match text.bytes().next()? {
        b'n' => return None,
        b't' | b'f' => Entry::Text(text.into()),
        b'"' => serde_json::from_str(text).map_or_else(
            |_| Entry::Bad("the string has half a surrogate pair: correct it".into()),
            Entry::String,
        ),
        b'[' | b'{' => {
            Entry::Bad("an array holds only plain values: give each member an array of its own".into())
        }
        _ => Entry::Number(text.into()),
    })
}
