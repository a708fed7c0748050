//! A table's rows as JSON objects, with its records, lists and maps as JSON has them.

use std::collections::{HashMap, HashSet};

use tcb_write::{Cell, Value};

use crate::cells::Shower;
use crate::schema::{Case, Field, Group, GroupKind, Schema, Table, values, within, zero};
use crate::text::quoted;

/// One of a file's columns.
pub struct JsonColumn<'a> {
    /// Its key, unless it is in a group.
    pub name: &'a str,
    /// Its field, if a schema has one.
    pub field: Option<&'a Field>,
    /// Spells its values.
    pub shower: Shower<'a>,
}

/// Spells the rows of one file.
pub struct RowJson<'a> {
    columns: Vec<JsonColumn<'a>>,
    members: Vec<(String, Node)>,
    /// The columns that hold the cases of variants, by name.
    discriminators: HashMap<&'a str, usize>,
}

enum Node {
    Column(usize),
    /// Its members, with their keys in quotes.
    Record(Vec<(String, Self)>),
    /// The members of each entry, and all their columns.
    List {
        members: Vec<(String, Self)>,
        columns: Vec<usize>,
        is_map: bool,
    },
}

/// A row's cells, and the elements of those that are members of groups.
struct Row<'r> {
    cells: &'r [Cell<'r>],
    values: Vec<Vec<Option<Value<'r>>>>,
}

impl<'a> RowJson<'a> {
    /// `columns` are in the order of the cells that [`row`](Self::row) will get.
    pub fn new(columns: Vec<JsonColumn<'a>>, declared: Option<(&Table, &Schema)>) -> Self {
        let places: HashMap<_, _> =
            columns.iter().enumerate().map(|(at, column)| (column.name, at)).collect();
        let (mut members, mut seen, mut discriminators) = (Vec::new(), HashSet::new(), HashMap::new());
        for (at, column) in columns.iter().enumerate() {
            let known = declared.zip(column.field);
            if known.is_some_and(|((_, schema), field)| schema.is_discriminator(field)) {
                discriminators.insert(column.name, at);
            }
            match known.and_then(|((table, _), field)| Some((table, table.outermost_group(&field.name)?))) {
                None => members.push((quoted(column.name), Node::Column(at))),
                Some((table, group)) if seen.insert(&group.name) => {
                    members.push((quoted(&group.name), node(table, group, &places)));
                }
                Some(_) => {}
            }
        }
        Self { columns, members, discriminators }
    }

    /// One object.
    pub fn row(&self, cells: &[Cell<'_>]) -> String {
        let is_member = |field: &Field| {
            field.list.is_some() || field.case.is_some() || self.discriminators.contains_key(&*field.name)
        };
        let split = |(column, cell): (&JsonColumn<'_>, _)| match column.field.is_some_and(is_member) {
            true => values(Cell::clone(cell)),
            false => Vec::new(),
        };
        let row = Row { cells, values: self.columns.iter().zip(cells).map(split).collect() };
        object(self.members.iter().map(|(key, node)| (key.clone(), or_null(self.spell(node, &row, None)))))
    }

    /// `None` for what is only there because a variant has other cases too.
    fn spell(&self, node: &Node, row: &Row<'_>, entry: Option<usize>) -> Option<String> {
        match node {
            Node::Column(column) => self.value(*column, row, entry),
            Node::Record(members) => self.record(members, row, entry),
            Node::List { members, columns, is_map } => {
                let entries = 0..columns.iter().map(|&column| row.values[column].len()).max()?;
                if entries.is_empty() && self.is_of_other_case(columns[0], row, None) {
                    return None;
                }
                if let ([(_, key), (_, value)], true) = (members.as_slice(), is_map) {
                    let spell = |node, entry| or_null(self.spell(node, row, Some(entry)));
                    return Some(object(
                        entries.map(|entry| (as_key(spell(key, entry)), spell(value, entry))),
                    ));
                }
                let entries: Vec<_> =
                    entries.map(|entry| or_null(self.record(members, row, Some(entry)))).collect();
                Some(format!("[{}]", entries.join(", ")))
            }
        }
    }

    fn record(&self, members: &[(String, Node)], row: &Row<'_>, entry: Option<usize>) -> Option<String> {
        let members =
            members.iter().filter_map(|(key, node)| Some((key.clone(), self.spell(node, row, entry)?)));
        let mut members = members.peekable();
        members.peek().is_some().then(|| object(members))
    }

    fn value(&self, column: usize, row: &Row<'_>, entry: Option<usize>) -> Option<String> {
        let JsonColumn { name, shower, .. } = &self.columns[column];
        let all = &row.values[column];
        let own = entry.map_or(&all[..], |entry| all.get(entry..=entry).unwrap_or_default());
        let is_zero = own.iter().flatten().all(|&value| value == zero(shower.scalar.element()));
        if is_zero && (self.discriminators.contains_key(name) || self.is_of_other_case(column, row, entry)) {
            return None;
        }
        Some(match (entry, own) {
            (None, _) => shower.json(&row.cells[column]),
            (_, [Some(value)]) => shower.json(&Cell::One(*value)),
            _ => or_null(None),
        })
    }

    fn is_of_other_case(&self, column: usize, row: &Row<'_>, entry: Option<usize>) -> bool {
        let number = |case: &Case| {
            let at = *self.discriminators.get(&*case.discriminator)?;
            let entry = if self.columns[at].field?.list.is_some() { entry? } else { 0 };
            if let Some(Value::I32(number)) = *row.values[at].get(entry)? { Some(number) } else { None }
        };
        let case = self.columns[column].field.and_then(|field| field.case.as_ref());
        case.is_some_and(|case| number(case).is_some_and(|number| !case.includes(number)))
    }
}

/// A group, with those of its columns that the file has at `places`.
fn node(table: &Table, group: &Group, places: &HashMap<&str, usize>) -> Node {
    let (mut members, mut columns, mut last) = (Vec::new(), Vec::new(), "");
    for field in table.fields_of(group) {
        let Some((&column, rest)) = places.get(&*field.name).zip(within(&field.name, &group.name)) else {
            continue;
        };
        columns.push(column);
        let key = rest.split('.').next().unwrap_or(rest);
        if std::mem::replace(&mut last, key) != key {
            let inner = table.group(&format!("{}.{key}", group.name));
            members
                .push((quoted(key), inner.map_or(Node::Column(column), |inner| node(table, inner, places))));
        }
    }
    match group.kind {
        GroupKind::Record(_) => Node::Record(members),
        GroupKind::List(_) => Node::List { members, columns, is_map: false },
        GroupKind::Map(_) => Node::List { members, columns, is_map: true },
    }
}

fn object(members: impl Iterator<Item = (String, String)>) -> String {
    format!("{{{}}}", members.map(|(key, value)| format!("{key}: {value}")).collect::<Vec<_>>().join(", "))
}

/// An object's keys are strings, even where they are numbers.
fn as_key(json: String) -> String {
    if json.starts_with('"') { json } else { quoted(&json) }
}

fn or_null(json: Option<String>) -> String {
    json.unwrap_or_else(|| "null".into())
}
