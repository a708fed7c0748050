//! From a [`Schema`] to the TOML that a person would write: a line a field.

use std::fmt::{self, Display, Formatter};

use tcb_write::{Cell, Element};

use super::{
    Allowed, Binding, Field, Group, GroupKind, Key, Labels, Layout, Literal, Member, Record, Reference,
    Scalar, Schema, Side, Table, VERSION, layout_name, within,
};
use crate::cells::Shower;
use crate::text::quoted;

/// Names with their values, of which those that are `None` are left out.
type Settings = Vec<(&'static str, Option<String>)>;

impl Display for Schema {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "version = {VERSION}")?;
        for (section, sets) in [("enums", &self.enums), ("bitsets", &self.bitsets)] {
            for (name, labels) in sets {
                writeln!(f, "\n[{section}.{}]", toml_key(name))?;
                self.enum_widths
                    .get(name)
                    .iter()
                    .try_for_each(|width| writeln!(f, "type = \"{}\"", width.name()))?;
                assignments(labels).try_for_each(|label| writeln!(f, "{label}"))?;
            }
        }
        self.records
            .iter()
            .try_for_each(|(name, record)| write!(f, "\n{}", self.record_section(name, record)))?;
        if !self.constants.is_empty() {
            writeln!(f, "\n[constants]")?;
        }
        for (name, constant) in &self.constants {
            let settings = vec![
                ("type", Some(quoted(constant.scalar.name()))),
                ("value", Some(self.literal(&constant.value, &constant.scalar))),
                side(constant.side),
            ];
            writeln!(f, "{} = {}", toml_key(name), braces(given(settings)))?;
        }
        self.tables.iter().try_for_each(|table| write!(f, "\n{}", self.table_section(table)))
    }
}

impl Schema {
    /// The lines that declare a record or a variant.
    pub fn record_section(&self, name: &str, record: &Record) -> String {
        let section = if record.is_variant() { "variants" } else { "records" };
        let Binding { cpp, c, rust, include } = &record.binding;
        let binding = [("cpp", cpp), ("c", c), ("rust", rust), ("include", include)];
        let binding = inline(binding.map(|(setting, text)| (setting, text.as_deref().map(quoted))).into());
        let cases = record.is_variant().then(|| braces(assignments(&record.cases)));
        let fields = record.members.iter().map(|member| self.member_entry(member));
        let settings = lines(vec![("bind", binding), ("cases", cases)]);
        format!("[{section}.{}]\n{settings}{}", toml_key(name), field_list(fields))
    }

    /// The lines that declare a table.
    pub fn table_section(&self, table: &Table) -> String {
        let texts = |all: &[String]| (!all.is_empty()).then(|| list(all.iter().map(|text| quoted(text))));
        let settings = lines(vec![
            ("sources", texts(&table.sources)),
            ("row_sets", texts(&table.row_sets)),
            ("fallback", flag(table.fallback)),
            ("layout", (table.layout != Layout::default()).then(|| quoted(layout_name(table.layout)))),
            side(table.side),
            ("keys", (!table.keys.is_empty()).then(|| list(table.keys.iter().map(key_entry)))),
            ("retired", (!table.retired.is_empty()).then(|| list(table.retired.iter().map(u32::to_string)))),
        ]);
        let fields = field_list(self.field_entries(table).into_iter().map(|(_, entry)| entry));
        format!("[tables.{}]\n{settings}{}{fields}", toml_key(&table.name), table.sheet)
    }

    /// The entries of a table's `fields`, with their names.
    pub fn field_entries<'a>(&self, table: &'a Table) -> Vec<(&'a str, String)> {
        let mut entries: Vec<(&str, _)> = Vec::new();
        for field in &table.fields {
            match table.outermost_group(&field.name) {
                None => {
                    let tag = vec![("tag", Some(field.tag.to_string()))];
                    let settings = self.column_settings(field);
                    entries.push((&field.name, entry(tag, &field.name, &field.spelling(), settings)));
                }
                Some(group) if entries.last().is_some_and(|(name, _)| *name == group.name) => {}
                Some(group) => {
                    let settings = [
                        vec![("tags", Some(tags(table, group))), side(field.side)],
                        self.group_settings(group),
                    ]
                    .concat();
                    entries.push((&group.name, entry(Vec::new(), &group.name, &group.spelling(), settings)));
                }
            }
        }
        entries
    }

    /// An entry of a record's `fields`.
    pub fn member_entry(&self, member: &Member) -> String {
        entry(Vec::new(), member.name(), &member.spelling(), self.member_settings(member))
    }

    fn member_settings(&self, member: &Member) -> Settings {
        match member {
            Member::Column(field) => self.column_settings(field),
            Member::Group(group) => self.group_settings(group),
        }
    }

    fn group_settings(&self, group: &Group) -> Settings {
        let mut settings =
            vec![("heading", group.heading.as_deref().map(quoted)), ("required", flag(group.required))];
        if let GroupKind::Map(entry) = &group.kind {
            let [key, value] = entry.each_ref().map(|member| inline(self.member_settings(member)));
            settings.extend([("key", key), ("value", value)]);
        }
        settings
    }

    fn column_settings(&self, field: &Field) -> Settings {
        let scalar = &field.field_type.scalar;
        let literal = |value: &Literal| self.literal(value, scalar);
        let allowed = match &field.rules.allowed {
            Allowed::Any => None,
            Allowed::Labels => Some(quoted("labels")),
            Allowed::Only(values) => Some(list(values.iter().map(literal))),
        };
        vec![
            (
                "stored",
                matches!(scalar, Scalar::Enum(of) if of.stored == Element::I32).then(|| quoted("i32")),
            ),
            ("heading", field.heading.as_deref().map(quoted)),
            ("required", flag(field.required)),
            ("code", flag(field.code)),
            side(field.side),
            ("references", field.references.as_ref().map(|target| self.reference_entry(target))),
            ("default", field.default.as_ref().map(literal)),
            ("min", field.rules.min.as_ref().map(literal)),
            ("max", field.rules.max.as_ref().map(literal)),
            ("allowed", allowed),
        ]
    }

    /// A value of this type as the schema spells it.
    pub fn literal(&self, literal: &Literal, scalar: &Scalar) -> String {
        Shower { scalar, labels: self.labels(scalar) }.json(&Cell::One(literal.value()))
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

fn tags(table: &Table, group: &Group) -> String {
    braces(table.fields_of(group).map(|field| {
        let parts = within(&field.name, &group.name).unwrap_or_default().split('.');
        format!("{} = {}", parts.map(toml_key).collect::<Vec<_>>().join("."), field.tag)
    }))
}

fn entry(first: Settings, name: &str, spelling: &str, last: Settings) -> String {
    let middle = vec![("name", Some(quoted(name))), ("type", Some(quoted(spelling)))];
    braces(given([first, middle, last].concat()))
}

fn field_list(entries: impl Iterator<Item = String>) -> String {
    format!("fields = [\n{}]\n", entries.map(|entry| format!("  {entry},\n")).collect::<String>())
}

fn side(only: Option<Side>) -> (&'static str, Option<String>) {
    ("side", only.map(|side| quoted(side.name())))
}

fn flag(is_set: bool) -> Option<String> {
    is_set.then(|| "true".into())
}

fn given(settings: Settings) -> impl Iterator<Item = String> {
    settings.into_iter().filter_map(|(setting, value)| Some(format!("{setting} = {}", value?)))
}

fn lines(settings: Settings) -> String {
    given(settings).map(|line| line + "\n").collect()
}

/// An inline table, unless it would be empty.
fn inline(settings: Settings) -> Option<String> {
    settings.iter().any(|(_, value)| value.is_some()).then(|| braces(given(settings)))
}

fn assignments(labels: &Labels) -> impl Iterator<Item = String> {
    labels.iter().map(|(label, value)| format!("{} = {value}", toml_key(label)))
}

fn braces(items: impl Iterator<Item = String>) -> String {
    format!("{{ {} }}", items.collect::<Vec<_>>().join(", "))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn toml_key(name: &str) -> String {
    let bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if bare { name.into() } else { quoted(name) }
}
