//! JSON rows: an array of objects, one object a line, an object of such arrays, or what `json_forms` knows.

use std::collections::HashSet;
use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indexmap::IndexSet;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::Text;
use super::json_forms::{Form, is_key_of};
use crate::column_json::ColumnJson;
use crate::schema::{Field, fold_name};
use crate::sheet::grid::{Builder, Cell, Entry};
use crate::sheet::{Allowance, Content, Reading, Sheet, Tables};
use crate::text::excerpt;

/// An object's members as written. A map would drop repeated keys, and a `Value` would round numbers.
struct Members<'a, Key = String>(Vec<(Key, &'a RawValue)>);

impl<'de, Key: Deserialize<'de>> Deserialize<'de> for Members<'de, Key> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de, Key: Deserialize<'de>> Visitor<'de> for Members<'de, Key> {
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

pub fn read(name: &str, bytes: &[u8], reading: &Reading<'_>, allowance: &mut Allowance) -> Result<Tables> {
    let text = Text::decode(bytes, &reading.settings(name));
    let mut document = Document::new(&text, reading)?;
    let whole = document.text;
    if !whole.trim_start().starts_with('{') {
        let rows: Vec<_> = document.parse(whole)?;
        return Ok(vec![(None, document.sheet(name, rows.into_iter().map(Ok), allowance)?)]);
    }
    let Members::<String>(members) = document.parse(whole)?;
    let rows = match reading.declared(name).and_then(|table| Form::of(&members, table)) {
        Some(Form::OneRow) => Some(vec![document.parse(whole)?]),
        Some(Form::KeyedBy(field)) => {
            let (ids, rows) = document.parse::<Members<'_, &RawValue>>(whole)?.0.into_iter().unzip();
            document.ids = Some((field, ids));
            Some(rows)
        }
        None => None,
    };
    if let Some(rows) = rows {
        return Ok(vec![(None, document.sheet(name, rows.into_iter().map(Ok), allowance)?)]);
    }
    let is_array = |value: &RawValue| value.get().starts_with('[');
    if members.iter().any(|(key, value)| key == "rows" && !is_array(value)) {
        return Ok(vec![(None, Content::Columns(ColumnJson::parse(whole)?))]);
    }
    ensure!(!members.is_empty(), "there are no rows: write an array of objects");
    let table = |(name, rows): (String, _)| {
        let line = document.line_of(rows);
        ensure!(is_array(rows), "line {line}: `{name}` is not an array of rows: write an array of objects");
        let rows: Vec<_> = document.parse(rows.get())?;
        let content = document.sheet(&name, rows.into_iter().map(Ok), allowance);
        let content = content.with_context(|| format!("within `{name}`"))?;
        Ok((Some(name), content))
    };
    members.into_iter().map(table).collect()
}

pub fn read_lines(
    name: &str,
    bytes: &[u8],
    reading: &Reading<'_>,
    allowance: &mut Allowance,
) -> Result<Tables> {
    let text = Text::decode(bytes, &reading.settings(name));
    let mut document = Document::new(&text, reading)?;
    let rows = serde_json::Deserializer::from_str(document.text).into_iter();
    Ok(vec![(None, document.sheet(name, rows, allowance)?)])
}

/// A file's text. All values are slices of it, which is how their lines are known.
struct Document<'a> {
    text: &'a str,
    reading: &'a Reading<'a>,
    /// Lines are counted on from the last value that was asked for: its offset and its line.
    counted: (usize, usize),
    /// The folded names of the current table's records and maps, whose objects stay whole.
    groups: HashSet<String>,
    /// In an object that is keyed by id, that field and the key of each row.
    ids: Option<(&'a Field, Vec<&'a RawValue>)>,
}

/// A value that is not taken apart, under its dotted name.
type Leaf<'a> = (String, &'a RawValue);

impl<'a> Document<'a> {
    fn new(Text { text, damage }: &'a Text<'a>, reading: &'a Reading<'a>) -> Result<Self> {
        if let Some(cause) = damage {
            let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            bail!("line {}: the text {cause}", 1 + before.matches('\n').count());
        }
        // Values take memory before they are cells, and each but the last has a comma after it.
        reading.limits.cells().check(text.matches(',').count() as u64)?;
        Ok(Self { text, reading, counted: (0, 1), groups: HashSet::new(), ids: None })
    }

    fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// Values must be asked for in the order of the file.
    fn line_of(&mut self, value: &RawValue) -> usize {
        let ((from, line), to) = (self.counted, self.offset_of(value.get()));
        self.counted = (to, line + self.text[from..to].matches('\n').count());
        self.counted.1
    }

    fn parse<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| self.locate(part, &error))
    }

    /// The error with the file's own line, and with the text before it, which shows the key.
    fn locate(&self, part: &str, error: &serde_json::Error) -> anyhow::Error {
        let lines_above: usize =
            part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let before =
            &self.text[..self.text.floor_char_boundary(self.offset_of(part) + lines_above + error.column())];
        let near: Vec<_> = before[before.floor_char_boundary(before.len().saturating_sub(50))..]
            .split_whitespace()
            .collect();
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        anyhow!("line {}, after {}: {cause}", 1 + before.matches('\n').count(), excerpt(&near.join(" ")))
    }

    fn sheet(
        &mut self,
        name: &str,
        rows: impl Iterator<Item = serde_json::Result<&'a RawValue>>,
        allowance: &mut Allowance,
    ) -> Result<Content> {
        let (mut keys, mut builder, mut buffer) = (IndexSet::new(), Builder::new(allowance), String::new());
        let groups = self.reading.declared(name).into_iter().flat_map(|table| &table.groups);
        self.groups = groups
            .flat_map(|group| group.heading.iter().chain([&group.name]))
            .map(|name| fold_name(name))
            .collect();
        let mut nulls = Vec::new();
        for (row, number) in rows.zip(1..) {
            let row = row.map_err(|error| self.locate(self.text, &error))?;
            let id = self.ids.as_ref().map(|(field, ids)| (*field, ids[number - 1]));
            let (line, mut leaves) = (self.line_of(id.map_or(row, |(_, id)| id)), Vec::new());
            self.flatten("", row, 1, &mut leaves, builder.allowance)?;
            id.into_iter()
                .try_for_each(|id| put_id_first(id, &mut leaves))
                .with_context(|| format!("line {line}"))?;
            let mut values: Vec<_> = leaves
                .into_iter()
                .map(|(key, value)| (keys.insert_full(key).0, self.line_of(value), value))
                .collect();
            values.sort_by_key(|&(column, ..)| column);
            self.reading.limits.columns().check(keys.len() as u64)?;
            builder.allowance.take_cells(usize::from(values.is_empty()))?;
            builder.start_row(number, line);
            for same_key in values.chunk_by(|a, b| a.0 == b.0) {
                let (column, own_line, value) = same_key[same_key.len() - 1];
                let entry = match same_key.len() {
                    1 => entry(value, &mut buffer),
                    _ => Some(Entry::Bad { text: "", cause: "the row has this key twice: remove one" }),
                };
                nulls.extend(entry.is_none().then_some((number as u32, column as u32)));
                if let Some(entry) = entry {
                    builder.push(number, Cell { lines_down: own_line - line, ..Cell::new(column, entry) })?;
                }
            }
        }
        let grid = builder.finish()?;
        let keys = Some(column_names(&keys, &grid.columns().collect()));
        Ok(Content::Sheet(Sheet { keys, nulls, ..self.reading.sheet(name, grid) }.into()))
    }

    /// Gives the members of nested objects dotted names.
    fn flatten(
        &self,
        prefix: &str,
        object: &'a RawValue,
        depth: u64,
        leaves: &mut Vec<Leaf<'a>>,
        allowance: &mut Allowance,
    ) -> Result<()> {
        allowance.limits.nesting().check(depth).with_context(|| format!("key {}", excerpt(prefix)))?;
        for (key, value) in self.parse::<Members<'a>>(object.get())?.0 {
            ensure!(
                !key.is_empty() || depth > 1,
                "row {}: a key is empty: give it a name",
                excerpt(object.get())
            );
            // The file has a record's name once, and each of its members gets a copy.
            allowance.take_text(prefix.len())?;
            let name = format!("{prefix}{key}");
            if value.get().starts_with('{') && !self.groups.contains(&fold_name(&name)) {
                self.flatten(&format!("{name}."), value, depth + 1, leaves, allowance)?;
            } else {
                leaves.push((name, value));
            }
        }
        Ok(())
    }
}

/// Gives a row the id that it stands under. It may have that id inside too.
fn put_id_first<'a>((field, id): (&Field, &'a RawValue), leaves: &mut Vec<Leaf<'a>>) -> Result<()> {
    let text =
        |value: &RawValue| serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned());
    for (key, own) in leaves.extract_if(.., |(key, _)| is_key_of(key, field)) {
        let (outer, inner): (String, String) = (text(id), text(own));
        ensure!(
            outer == inner,
            "the row under {} has the {key} {}: correct one",
            excerpt(&outer),
            excerpt(&inner)
        );
    }
    leaves.insert(0, (field.name.clone(), id));
    Ok(())
}

/// A record that is null in some rows has left a key of its own beside those of its members. It is left out.
fn column_names(keys: &IndexSet<String>, filled: &HashSet<usize>) -> Vec<(usize, String)> {
    let mut sorted: Vec<_> = keys.iter().collect();
    sorted.sort();
    let is_record = |key: &str| {
        let prefix = format!("{key}.");
        sorted
            .get(sorted.partition_point(|other| **other < prefix))
            .is_some_and(|other| other.starts_with(&prefix))
    };
    let columns = keys.iter().cloned().enumerate();
    columns.filter(|(column, key)| filled.contains(column) || !is_record(key)).collect()
}

/// The elements of `text`, if it is a JSON array.
pub fn list(text: &str) -> Option<Vec<&RawValue>> {
    serde_json::from_str(text).ok()
}

/// The members of `text` as they are written, if it is a JSON object.
pub fn members(text: &str) -> Option<Vec<(String, &RawValue)>> {
    serde_json::from_str(text).ok().map(|Members(members)| members)
}

/// A value as a cell, or `None` for null. A string is put in `buffer`.
pub fn entry<'a>(value: &'a RawValue, buffer: &'a mut String) -> Option<Entry<'a>> {
    let (text, bad) = (value.get(), |cause| Entry::Bad { text: "", cause });
    Some(match text.bytes().next()? {
        b'n' => return None,
        b't' | b'f' => Entry::Bare(text),
        b'"' => match serde_json::from_str(text) {
            Ok(string) => {
                *buffer = string;
                Entry::String(buffer)
            }
            Err(_) => bad("the string has half a surrogate pair: correct it"),
        },
        b'[' | b'{' => Entry::List(text),
        _ => Entry::Number(text),
    })
}
