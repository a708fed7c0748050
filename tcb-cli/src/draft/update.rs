//! Adds what sheets have gained to a schema's text, and leaves the rest of it as it is.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow};
use indexmap::IndexMap;
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use super::{finish_names, records};
use crate::problems::note;
use crate::schema::{Field, Member, Schema, Table, within};

/// A schema's text, and what it means.
pub struct Update {
    document: DocumentMut,
    schema: Schema,
    /// The sections of new tables, which go at the end.
    appended: String,
    /// The number of records that the text has.
    known_records: usize,
    has_windows_lines: bool,
    /// A line for each addition.
    pub changes: Vec<String>,
}

impl Update {
    /// `schema` is what `text` means.
    pub fn new(text: &str, schema: Schema) -> Result<Self> {
        let (document, known_records) = (text.parse()?, schema.records.len());
        let has_windows_lines = text.contains("\r\n");
        Ok(Self {
            document,
            schema,
            appended: String::new(),
            known_records,
            has_windows_lines,
            changes: Vec::new(),
        })
    }

    /// Adds a drafted table.
    pub fn add_table(&mut self, mut table: Table) -> Result<()> {
        records::declare_lists(&mut table, &mut self.schema).map_err(|cause| anyhow!(cause))?;
        self.appended += &format!("\n{}", self.schema.table_section(&table));
        self.changes.push(format!("{}: a new table", table.name));
        Ok(())
    }

    /// Adds the inferred fields of `added` to the table of its name, or to the records that they are members of.
    pub fn add_fields(&mut self, mut added: Table) -> Result<()> {
        let place = self.schema.tables.position(&added.name).context("the schema has no such table")?;
        let table = self.schema.tables[place].clone();
        // Another sheet of the table may have had it too.
        added.fields.retain(|field| table.field(&field.name).is_none());
        let mut by_group = IndexMap::<_, Vec<_>>::new();
        let (members, own) =
            added.fields.into_iter().partition(|field| table.outermost_group(&field.name).is_some());
        added.fields = own;
        for field in &members as &Vec<Field> {
            let innermost = table.groups.iter().rposition(|group| within(&field.name, &group.name).is_some());
            by_group.entry(innermost.unwrap_or_default()).or_default().push(field);
        }
        for (group, fields) in by_group {
            let group = &table.groups[group];
            match group.record().filter(|&record| !self.schema.records[record].is_variant()) {
                Some(record) => self.add_members(record, &group.name, &fields)?,
                None => fields.iter().for_each(|field| {
                    let of = group.spelling();
                    note(format_args!(
                        "{}.{} is not added, as only you know its place in {of}",
                        table.name, field.name
                    ));
                }),
            }
        }
        finish_names(&mut added, &table.fields);
        added.fields.iter_mut().zip(next_tag(&table)..).for_each(|(field, tag)| field.tag = tag);
        records::declare_lists(&mut added, &mut self.schema).map_err(|cause| anyhow!(cause))?;
        for (_, entry) in self.schema.field_entries(&added) {
            push_entry(&mut self.document["tables"][&table.name], &entry)?;
        }
        added.fields.iter().for_each(|field| self.changes.push(change(&table, field)));
        self.schema.tables[place].fields.extend(added.fields);
        Ok(())
    }

    fn add_members(&mut self, record: &str, path: &str, fields: &[&Field]) -> Result<()> {
        for member in records::members(path, fields, &mut self.schema) {
            // Another table's sheet may have had it too.
            if self.schema.records[record].members.iter().all(|other| other.name() != member.name()) {
                push_entry(&mut self.document["records"][record], &self.schema.member_entry(&member))?;
                self.schema.records[record].members.push(member);
            }
        }
        Ok(())
    }

    /// The new text. Each table gets tags for the new members of its records.
    pub fn finish(&mut self) -> Result<String> {
        for table in &self.schema.tables {
            let mut tag = next_tag(table);
            let outermost = table.groups.iter().filter(|group| table.outermost_group(&group.name).is_none());
            for group in outermost {
                let known: HashSet<_> = table.fields_of(group).map(|field| field.name.clone()).collect();
                let columns =
                    self.schema.expand(&Member::Group(group.clone())).map_err(|cause| anyhow!(cause))?;
                for field in columns.fields.into_iter().filter(|field| !known.contains(&field.name)) {
                    let field = Field { tag, ..field };
                    let tags = tags_of(&mut self.document["tables"][&table.name], &group.name);
                    insert_tag(
                        tags.context("a record has no `tags`")?,
                        within(&field.name, &group.name),
                        field.tag,
                    );
                    self.changes.push(change(table, &field));
                    tag = tag.saturating_add(1);
                }
            }
        }
        let records = self.schema.records.iter().skip(self.known_records);
        let records: String =
            records.map(|(name, record)| format!("\n{}", self.schema.record_section(name, record))).collect();
        let old = self.document.to_string().replace("\r\n", "\n");
        let text = format!("{old}{}{records}{}", if old.ends_with('\n') { "" } else { "\n" }, self.appended);
        Ok(if self.has_windows_lines { text.replace('\n', "\r\n") } else { text })
    }
}

/// Above all others, as a gap may be the tag of a field that was removed and never retired.
fn next_tag(table: &Table) -> u32 {
    let tags = table.fields.iter().map(|field| field.tag).chain(table.retired.iter().copied());
    tags.max().unwrap_or(0).saturating_add(1)
}

fn change(table: &Table, field: &Field) -> String {
    format!("{}.{}: {}, with tag {}", table.name, field.name, field.spelling(), field.tag)
}

/// Adds to the `fields` of a table or a record, in either of the ways in which TOML writes a list of tables.
fn push_entry(owner: &mut Item, entry: &str) -> Result<()> {
    let entry: Value = entry.parse()?;
    match (&mut owner["fields"], entry) {
        (Item::Value(Value::Array(fields)), entry) => push_on_own_line(fields, entry),
        (Item::ArrayOfTables(fields), Value::InlineTable(entry)) => fields.push(entry.into_table()),
        _ => anyhow::bail!("`fields` is not a list"),
    }
    Ok(())
}

/// A comment after the last entry stays on that entry's line.
fn push_on_own_line(fields: &mut Array, entry: Value) {
    let text =
        |raw: Option<&toml_edit::RawString>| raw.and_then(|raw| raw.as_str()).unwrap_or_default().to_owned();
    let (mut after, mut indent) = (text(Some(fields.trailing())), "  ".to_owned());
    let has_comma = fields.trailing_comma();
    if let Some(last) = fields.iter_mut().last() {
        indent = text(last.decor().prefix()).rsplit_once('\n').map_or(indent, |(_, indent)| indent.into());
        if !has_comma {
            after.insert_str(0, &text(last.decor().suffix()));
            last.decor_mut().set_suffix("");
        }
    }
    let (comments, closing) = after.rsplit_once('\n').unwrap_or(("", ""));
    fields.push_formatted(entry.decorated(format!("{comments}\n{indent}"), ""));
    fields.set_trailing(format!("\n{closing}"));
    fields.set_trailing_comma(true);
}

fn tags_of<'a>(table: &'a mut Item, group: &str) -> Option<&'a mut Item> {
    let entries: Vec<&mut dyn TableLike> = match &mut table["fields"] {
        Item::ArrayOfTables(fields) => fields.iter_mut().map(|entry| entry as _).collect(),
        fields => fields
            .as_array_mut()?
            .iter_mut()
            .filter_map(|entry| Some(entry.as_inline_table_mut()? as _))
            .collect(),
    };
    entries.into_iter().find(|entry| entry.get("name").and_then(Item::as_str) == Some(group))?.get_mut("tags")
}

/// A dotted member is one key in quotes, which clashes with no way of writing the others.
fn insert_tag(tags: &mut Item, member: Option<&str>, tag: u32) {
    tags[member.unwrap_or_default()] = toml_edit::value(i64::from(tag));
    tags.as_inline_table_mut().filter(|tags| !tags.to_string().contains('#')).map(InlineTable::fmt);
}
