//! From TOML to a checked [`Schema`], with a line number on every problem.

use std::ops::Range;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml::Spanned;
use toml::de::DeTable;

use super::check::{self, require};
use super::entries::{ConstantEntry, FieldEntry, KeyEntry, LabelEntry, SchemaEntry, TableEntry};
use super::members::Known;
use super::{
    Constant, Key, Labels, Literal, Member, Narrow, Record, Schema, Table, Tables, VERSION, fold_name,
};
use crate::problems::Problems;

/// Turns byte spans into `file:line`.
struct Source<'a> {
    text: &'a str,
    name: &'a str,
    problems: Problems,
}

impl Source<'_> {
    fn add(&mut self, span: Range<usize>, cause: impl std::fmt::Display) {
        let line = 1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        self.problems.add(format_args!("{}:{line}", self.name), cause);
    }

    fn check<T>(&mut self, span: Range<usize>, subject: &str, outcome: Result<T, String>) -> Option<T> {
        outcome.map_err(|cause| self.add(span, format_args!("{subject}: {cause}"))).ok()
    }

    fn check_named<T>(&mut self, name: &Spanned<String>, outcome: Result<T, String>) -> Option<T> {
        self.check(name.span(), name.get_ref(), outcome)
    }

    fn toml<T>(&mut self, outcome: Result<T, toml::de::Error>) -> Option<T> {
        outcome.map_err(|error| self.add(error.span().unwrap_or(0..0), error.message())).ok()
    }
}

impl Schema {
    /// Reads and checks the text of a schema file. `file_name` is for the messages.
    pub fn parse(text: &str, file_name: &str) -> Result<Self, Problems> {
        let mut source = Source { text, name: file_name, problems: Problems::default() };
        let schema = read_entries(&mut source).map(|entries| {
            // A reference can name a later table, so a first pass finds the keys of all.
            let first = build(&entries, None, &mut Source { text, name: "", problems: Problems::default() });
            build(&entries, Some(&first.tables), &mut source)
        });
        source.problems.or(schema.unwrap_or_default())
    }
}

/// The version comes first, so that a newer file is not blamed for its new settings.
fn read_entries(source: &mut Source<'_>) -> Option<SchemaEntry> {
    let document = source.toml(DeTable::parse(source.text))?;
    let version =
        document.get_ref().get("version").map(|value| i64::deserialize(value.clone().into_deserializer()));
    let cause = match source.toml(version.transpose())? {
        Some(VERSION) => {
            return source.toml(SchemaEntry::deserialize(toml::de::Deserializer::from(document)));
        }
        Some(other) => format!("this is a schema of version {other}, and this tcb reads version {VERSION}"),
        None => format!("the schema has no version: start it with `version = {VERSION}`"),
    };
    source.add(0..0, cause);
    None
}

fn build(entries: &SchemaEntry, tables: Option<&Tables>, source: &mut Source<'_>) -> Schema {
    let mut schema = Schema::default();
    add_labels(&mut schema, entries, source);
    add_records(&mut schema, entries, tables, source);
    for (name, entry) in &entries.constants {
        let constant = source.check_named(name, constant(&schema, name.get_ref(), entry));
        schema.constants.extend(constant.map(|constant| (name.get_ref().clone(), constant)));
    }
    for (name, entry) in &entries.tables {
        source.check_named(name, check::table_name(&schema, name.get_ref()));
        let table = table(name.get_ref(), entry, Known { schema: &schema, tables }, source);
        schema.tables.push(table);
    }
    for (name, table) in entries.tables.keys().zip(&schema.tables) {
        source.check_named(name, super::row_sets::check(&schema, table));
    }
    schema
}

fn add_labels(schema: &mut Schema, entries: &SchemaEntry, source: &mut Source<'_>) {
    for (name, entry) in &entries.enums {
        let (labels, width) = source.check_named(name, enum_labels(entry)).unwrap_or_default();
        source.check_named(name, check::labels(schema, name.get_ref(), &labels, false));
        schema.enums.insert(name.get_ref().clone(), labels);
        schema.enum_widths.extend(width.map(|width| (name.get_ref().clone(), width)));
    }
    for (name, labels) in &entries.bitsets {
        let checked = source.check_named(name, check::labels(schema, name.get_ref(), labels, true));
        // A bit number that is out of range must never be shifted by.
        schema.bitsets.insert(name.get_ref().clone(), checked.map(|()| labels.clone()).unwrap_or_default());
    }
}

fn enum_labels(entry: &IndexMap<String, LabelEntry>) -> Result<(Labels, Option<Narrow>), String> {
    let (mut labels, mut width) = (Labels::new(), None);
    for (label, value) in entry {
        match value {
            LabelEntry::Number(number) => _ = labels.insert(label.clone(), *number),
            LabelEntry::Width(_) if label != "type" => return Err(format!("`{label}` needs a number")),
            LabelEntry::Width(word) if word == "i32" => {}
            LabelEntry::Width(word) => {
                let narrow = Narrow::named(word).filter(|&narrow| narrow != Narrow::U32);
                width = Some(narrow.ok_or("an enum's `type` is i8, u8, i16, u16 or i32")?);
            }
        }
    }
    for (width, (label, &number)) in
        width.iter().flat_map(|width| labels.iter().map(move |each| (width, each)))
    {
        require(width.range().contains(&number.into()), format!("`{label}` does not fit {}", width.name()))?;
    }
    Ok((labels, width))
}

fn add_records(schema: &mut Schema, entries: &SchemaEntry, tables: Option<&Tables>, source: &mut Source<'_>) {
    let records = entries.records.iter().map(|(name, entry)| {
        let record = Record { binding: entry.bind.clone(), ..Record::default() };
        (name, &entry.fields, check::binding(&entry.bind), record)
    });
    let variants = entries.variants.iter().map(|(name, entry)| {
        let record = Record { cases: entry.cases.clone(), ..Record::default() };
        (name, &entry.fields, check::cases(&entry.cases), record)
    });
    // All names come first, so that a record can hold one that is declared after it.
    let mut declared = Vec::new();
    for (name, fields, outcome, record) in records.chain(variants) {
        if source.check_named(name, check::record_name(schema, name.get_ref())).is_some() {
            source.check_named(name, outcome);
            schema.records.insert(name.get_ref().clone(), record);
            declared.push((name, fields));
        }
    }
    for (name, fields) in &declared {
        let members = members(name.get_ref(), fields, Known { schema, tables }, source);
        schema.records[name.get_ref()].members = members;
    }
    for (name, _) in declared {
        source.check_named(name, check::record(schema, name.get_ref()));
    }
}

fn members(
    record: &str,
    entries: &[Spanned<FieldEntry>],
    known: Known<'_>,
    source: &mut Source<'_>,
) -> Vec<Member> {
    let mut members = Vec::new();
    for spanned in entries {
        let entry = spanned.get_ref();
        let is_untagged = entry.tag.is_none() && entry.tags.is_none();
        let member = require(is_untagged, "a record has no tags: each table that holds it gives its own")
            .and_then(|()| {
                require(
                    entry.side.is_none(),
                    "a record is the same on both sides: give `side` to a table's field",
                )
            })
            .and_then(|()| check::member_name(&members, &entry.name))
            .and_then(|()| known.member(entry));
        members.extend(source.check(spanned.span(), &format!("{record}.{}", entry.name), member));
    }
    members
}

fn constant(schema: &Schema, name: &str, entry: &ConstantEntry) -> Result<Constant, String> {
    require(!name.trim().is_empty(), "a constant needs a name")?;
    let scalar = schema.scalar(entry.r#type.trim());
    let scalar = scalar.ok_or_else(|| format!("`{}` is not the type of a single value", entry.r#type))?;
    let value = Literal::parse(&entry.value, &scalar, schema.labels(&scalar))?;
    Ok(Constant { value, scalar, side: entry.side })
}

fn table(name: &str, entry: &TableEntry, known: Known<'_>, source: &mut Source<'_>) -> Table {
    let (retired, sheet) = (entry.retired.clone(), entry.sheet.clone());
    let mut table = Table { name: name.into(), retired, sheet, layout: entry.layout, ..Table::default() };
    (table.row_sets, table.sources) = (entry.row_sets.clone(), entry.sources.clone());
    table.fallback = entry.fallback;
    table.side = entry.side;
    let mut has_all_fields = true;
    for spanned in &entry.fields {
        let (span, subject) = (spanned.span(), format!("{name}.{}", spanned.get_ref().name));
        let Some(columns) = source.check(span.clone(), &subject, known.columns(spanned.get_ref())) else {
            has_all_fields = false;
            continue;
        };
        source.check(span.clone(), &subject, check::apart(&table, &spanned.get_ref().name, &columns));
        for field in columns.fields {
            // The first pass reports nothing, and this check is the slow one.
            if known.tables.is_some() {
                source.check(span.clone(), &format!("{name}.{}", field.name), check::field(&table, &field));
            }
            table.fields.push(field);
        }
        table.groups.extend(columns.groups);
    }
    for spanned in &entry.keys {
        let key = match spanned.get_ref() {
            KeyEntry::Field(field) => Key { fields: vec![field.clone()], unique: true, ..Key::default() },
            KeyEntry::Full { fields, unique, hashed, ordered } => Key {
                fields: fields.clone(),
                unique: *unique != Some(false),
                hashed: *hashed == Some(true),
                ordered: *ordered == Some(true),
            },
        };
        // A field that could not be built has been reported already.
        if has_all_fields {
            source.check(spanned.span(), name, check::key(&table, &key));
        }
        table.keys.push(key);
    }
    // The first pass is only asked about keys, and thousands of tables are large.
    if known.tables.is_none() {
        let keys = &table.keys;
        let is_key =
            |name: &str| keys.iter().flat_map(|key| &key.fields).any(|key| fold_name(key) == fold_name(name));
        table.fields.retain(|field| is_key(&field.name));
    }
    table.fields.shrink_to_fit();
    table
}
