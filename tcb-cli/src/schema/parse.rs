//! From TOML to a checked [`Schema`], with a line number on every problem.

use std::ops::Range;

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::{Field, FieldType, Key, Labels, Layout, Reference, Schema, SheetSettings, Table, VERSION, check};
use crate::problems::Problems;

#[derive(Deserialize)]
struct Versioned {
    version: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SchemaEntry {
    #[serde(rename = "version")]
    _version: i64,
    #[serde(default)]
    enums: IndexMap<Spanned<String>, Labels>,
    #[serde(default)]
    bitsets: IndexMap<Spanned<String>, Labels>,
    #[serde(default)]
    tables: IndexMap<Spanned<String>, TableEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TableEntry {
    fields: Vec<Spanned<FieldEntry>>,
    #[serde(default)]
    keys: Vec<Spanned<KeyEntry>>,
    #[serde(default)]
    retired: Vec<u32>,
    #[serde(default, deserialize_with = "super::layout::deserialize")]
    layout: Layout,
    #[serde(default)]
    sheet: SheetSettings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FieldEntry {
    tag: u32,
    name: String,
    r#type: String,
    heading: Option<String>,
    #[serde(default)]
    required: bool,
    #[serde(default)]
    code: bool,
    references: Option<ReferenceEntry>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = r#"a key is a field's name, or { fields = ["a", "b"], unique = false, ordered = true }"#)]
enum KeyEntry {
    Field(String),
    Full { fields: Vec<String>, unique: Option<bool>, hashed: Option<bool>, ordered: Option<bool> },
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = r#"a reference is a table's name, or { table = "T", field = "f", none = true }"#)]
enum ReferenceEntry {
    Table(String),
    Full { table: String, field: Option<String>, none: Option<bool> },
}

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

    fn check(&mut self, span: Range<usize>, subject: &str, outcome: Result<(), String>) {
        if let Err(cause) = outcome {
            self.add(span, format_args!("{subject}: {cause}"));
        }
    }

    fn toml<T: serde::de::DeserializeOwned>(&mut self) -> Option<T> {
        toml::from_str(self.text)
            .map_err(|error| self.add(error.span().unwrap_or(0..0), error.message()))
            .ok()
    }
}

impl Schema {
    /// Reads and checks the text of a schema file. `file_name` is for the messages.
    pub fn parse(text: &str, file_name: &str) -> Result<Self, Problems> {
        let mut source = Source { text, name: file_name, problems: Problems::default() };
        let schema = read_entries(&mut source).map(|entries| build(&entries, &mut source));
        source.problems.or(schema.unwrap_or_default())
    }
}

/// The version comes first, so that a newer file is not blamed for its new settings.
fn read_entries(source: &mut Source<'_>) -> Option<SchemaEntry> {
    let cause = match source.toml::<Versioned>()?.version {
        Some(VERSION) => return source.toml(),
        Some(other) => format!("this is a schema of version {other}, and this tcb reads version {VERSION}"),
        None => format!("the schema has no version: start it with `version = {VERSION}`"),
    };
    source.add(0..0, cause);
    None
}

fn build(entries: &SchemaEntry, source: &mut Source<'_>) -> Schema {
    let mut schema = Schema::default();
    for (name, labels) in &entries.enums {
        source.check(name.span(), name.get_ref(), check::labels(&schema, name.get_ref(), labels, false));
        schema.enums.insert(name.get_ref().clone(), labels.clone());
    }
    for (name, labels) in &entries.bitsets {
        source.check(name.span(), name.get_ref(), check::labels(&schema, name.get_ref(), labels, true));
        schema.bitsets.insert(name.get_ref().clone(), labels.clone());
    }
    let mut references = Vec::new();
    for (name, entry) in &entries.tables {
        source.check(name.span(), name.get_ref(), check::table_name(&schema, name.get_ref()));
        let (name, retired, sheet) = (name.get_ref().clone(), entry.retired.clone(), entry.sheet.clone());
        let mut table = Table { name, retired, sheet, layout: entry.layout, ..Table::default() };
        for spanned in &entry.fields {
            let (span, entry) = (spanned.span(), spanned.get_ref());
            let subject = format!("{}.{}", table.name, entry.name);
            let added = build_field(entry, &schema).and_then(|field| {
                let outcome = check::field(&table, &field);
                if let Some(target) = &entry.references {
                    let position = (schema.tables.len(), table.fields.len());
                    references.push((span.clone(), subject.clone(), position, target));
                }
                table.fields.push(field);
                outcome
            });
            source.check(span, &subject, added);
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
            if table.fields.len() == entry.fields.len() {
                source.check(spanned.span(), &table.name, check::key(&table, &key));
            }
            table.keys.push(key);
        }
        schema.tables.push(table);
    }
    for (span, subject, (table, field), target) in references {
        let resolved = resolve(&schema, &schema.tables[table].fields[field], target);
        let outcome = resolved.map(|target| schema.tables[table].fields[field].references = Some(target));
        source.check(span, &subject, outcome);
    }
    schema
}

fn build_field(entry: &FieldEntry, schema: &Schema) -> Result<Field, String> {
    let field = Field::new(entry.tag, &entry.name, FieldType::parse(&entry.r#type, schema)?);
    Ok(Field { heading: entry.heading.clone(), required: entry.required, code: entry.code, ..field })
}

fn resolve(schema: &Schema, field: &Field, entry: &ReferenceEntry) -> Result<Reference, String> {
    let (table, wanted, none) = match entry {
        ReferenceEntry::Table(table) => (table, None, false),
        ReferenceEntry::Full { table, field, none } => (table, field.as_deref(), *none == Some(true)),
    };
    let target = schema.tables.exact(table);
    let target = target.ok_or_else(|| format!("it refers to `{table}`, which is not a table"))?;
    let key = wanted.or_else(|| target.identifiers().next()).ok_or_else(|| {
        format!(
            "`{table}` needs a unique key of one field to be referred to: add `keys = [\"id\"]`, \
             or name a key with many rows in `{{ table = \"{table}\", field = \"…\" }}`"
        )
    })?;
    let key = target
        .field(key)
        .filter(|_| target.keys.iter().any(|each| each.fields == [key]))
        .ok_or_else(|| format!("`{key}` is not a key of `{table}` on its own: add `keys = [\"{key}\"]`"))?;
    let (own, theirs) = (&field.field_type.scalar, &key.field_type.scalar);
    if own.element() != theirs.element() {
        return Err(format!("it is {}, but {table}.{} is {}", own.name(), key.name, theirs.name()));
    }
    Ok(Reference { table: table.clone(), field: key.name.clone(), none })
}
