//! From a [`Schema`] to the TOML that a person would write: a line a field.

use std::fmt::{self, Display, Formatter};

use super::{Field, Key, Layout, Reference, Schema, VERSION, layout_name};
use crate::text::quoted;

impl Display for Schema {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "version = {VERSION}")?;
        for (section, sets) in [("enums", &self.enums), ("bitsets", &self.bitsets)] {
            for (name, labels) in sets {
                writeln!(f, "\n[{section}.{}]", toml_key(name))?;
                labels.iter().try_for_each(|(label, value)| writeln!(f, "{} = {value}", toml_key(label)))?;
            }
        }
        for table in &self.tables {
            writeln!(f, "\n[tables.{}]", toml_key(&table.name))?;
            if table.layout != Layout::default() {
                writeln!(f, "layout = \"{}\"", layout_name(table.layout))?;
            }
            if !table.keys.is_empty() {
                writeln!(f, "keys = {}", list(table.keys.iter().map(key_entry)))?;
            }
            if !table.retired.is_empty() {
                writeln!(f, "retired = {}", list(table.retired.iter().map(u32::to_string)))?;
            }
            write!(f, "{}", table.sheet)?;
            writeln!(f, "fields = [")?;
            table.fields.iter().try_for_each(|field| self.write_field(field, f))?;
            writeln!(f, "]")?;
        }
        Ok(())
    }
}

impl Schema {
    fn write_field(&self, field: &Field, f: &mut Formatter<'_>) -> fmt::Result {
        let spelling = quoted(&field.field_type.to_string());
        write!(f, "  {{ tag = {}, name = {}, type = {spelling}", field.tag, quoted(&field.name))?;
        let settings = [
            ("heading", field.heading.as_deref().map(quoted)),
            ("required", field.required.then(|| "true".into())),
            ("code", field.code.then(|| "true".into())),
            ("references", field.references.as_ref().map(|target| self.reference_entry(target))),
        ];
        for (setting, value) in settings {
            value.iter().try_for_each(|value| write!(f, ", {setting} = {value}"))?;
        }
        writeln!(f, " }},")
    }

    fn reference_entry(&self, Reference { table, field, none }: &Reference) -> String {
        let is_implied = self.table(table).and_then(|target| target.identifiers().next()) == Some(field);
        if is_implied && !none {
            return quoted(table);
        }
        let field = if is_implied { String::new() } else { format!(", field = {}", quoted(field)) };
        format!("{{ table = {}{field}{} }}", quoted(table), if *none { ", none = true" } else { "" })
    }
}

fn key_entry(key: &Key) -> String {
    let settings = [
        (!key.unique, ", unique = false"),
        (key.hashed, ", hashed = true"),
        (key.ordered, ", ordered = true"),
    ];
    let settings: String = settings.iter().filter(|(is_set, _)| *is_set).map(|(_, text)| *text).collect();
    match key.fields.as_slice() {
        [field] if settings.is_empty() => quoted(field),
        fields => format!("{{ fields = {}{settings} }}", list(fields.iter().map(|name| quoted(name)))),
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn toml_key(name: &str) -> String {
    let bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if bare { name.into() } else { quoted(name) }
}
