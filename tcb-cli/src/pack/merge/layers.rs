//! What each sheet of a table is read as, and the layers of rows that it gives.

use std::collections::{HashMap, HashSet};

use tcb_write::{Cell, Column, Element, Value};

use crate::schema::{Field, FieldType, Scalar, Shape, Table, fold_name};
use crate::sheet::{Coverage, Need, Typed, units};

/// The heading of an overlay's column that says what to do with a row.
pub const ACTION: &str = "$action";
/// Extra columns take their tags from here down, where no schema has any.
const ACTION_TAG: u32 = u32::MAX;

/// How a layer's rows join those below them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// They are whole and new.
    Rows,
    /// They add, change and remove.
    Changes,
    /// They replace what they give of the plain rows.
    Translation,
}

/// What an overlay's row asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Unsaid,
    /// Empty cells keep their old values.
    Merge,
    /// Empty cells are read as in any sheet.
    Replace,
    Remove,
}

/// Rows for one file, from one sheet.
#[derive(Clone, Debug)]
pub struct Layer {
    /// Its place among the table's sheets.
    pub sheet: usize,
    pub role: Role,
    /// That of the row set, or none for the plain rows.
    pub suffix: String,
    /// 0 for the inputs, and from 1 for each overlay.
    pub level: usize,
    /// For a language's columns in the plain sheet, their tags by those of their fields. The key is among them.
    pub columns: Option<HashMap<u32, u32>>,
}

impl Layer {
    /// The tag under which its sheet has the field.
    pub fn tag_of(&self, field: &Field) -> Option<u32> {
        self.columns.as_ref().map_or(Some(field.tag), |tags| tags.get(&field.tag).copied())
    }

    pub fn column<'t>(&self, sheets: &'t [Typed], field: &Field) -> Option<&'t Column> {
        sheets[self.sheet].data.column(self.tag_of(field)?)
    }

    pub fn coverage(&self, sheets: &[Typed], row: usize, field: &Field) -> Option<Coverage> {
        Some(sheets[self.sheet].coverage(row, self.tag_of(field)?))
    }

    /// A cell, or one element of it, as messages name it.
    pub fn place(&self, sheets: &[Typed], (row, element): (usize, usize), field: &Field) -> String {
        let in_sheet = Field { tag: self.tag_of(field).unwrap_or(field.tag), ..field.clone() };
        sheets[self.sheet].place_of_element(row, element, &in_sheet)
    }
}

/// The columns that the sheets of one table may have besides its fields.
pub struct Extras<'t> {
    table: &'t Table,
    key: &'t [&'t Field],
    /// For each set that falls back, its suffix and its columns, each with the tag of its field.
    languages: Vec<(String, Vec<(u32, Field)>)>,
}

impl<'t> Extras<'t> {
    pub fn of(table: &'t Table, key: &'t [&'t Field]) -> Self {
        let units = units(&table.fields);
        let shared: HashSet<_> =
            units.iter().enumerate().filter(|(at, unit)| at != *unit).map(|(_, unit)| unit).collect();
        let alone = table
            .fields
            .iter()
            .zip(&units)
            .filter(|(_, unit)| !shared.contains(unit))
            .map(|(field, _)| field);
        let fields: Vec<_> = alone.filter(|field| field.list.is_none() && !key.contains(field)).collect();
        let has_one_text = fields.iter().filter(|field| is_text(field)).count() == 1;
        let names = table.fields.iter().flat_map(|field| field.heading.iter().chain([&field.name]));
        let taken: HashSet<_> = names.map(|name| fold_name(name)).collect();
        let is_free = |name: &String| !taken.contains(&fold_name(name));

        let (mut languages, mut tag) = (Vec::new(), ACTION_TAG);
        for set in table.row_sets.iter().filter(|_| table.fallback) {
            let mut columns = Vec::new();
            for &field in &fields {
                let name = format!("{}_{set}", field.name);
                let bare = (has_one_text && is_text(field)).then(|| set.clone());
                let heading = bare.or(field.heading.as_ref().map(|heading| format!("{heading}_{set}")));
                tag -= 1;
                if is_free(&name) {
                    columns.push((
                        field.tag,
                        Field { tag, name, heading: heading.filter(is_free), ..field.clone() },
                    ));
                }
            }
            languages.push((format!("_{set}"), columns));
        }
        Self { table, key, languages }
    }

    /// The role of a sheet's own rows.
    pub fn role(&self, suffix: &str, level: usize) -> Role {
        match level {
            _ if self.table.fallback && !suffix.is_empty() => Role::Translation,
            0 => Role::Rows,
            _ => Role::Changes,
        }
    }

    /// The table as which a sheet in this role is read.
    pub fn expected(&self, role: Role) -> (Table, Vec<Need>) {
        let need = |field| {
            if role == Role::Rows || self.key.contains(&field) { Need::EveryRow } else { Need::SomeRows }
        };
        let (mut table, mut needs) = (self.table.clone(), Vec::from_iter(self.table.fields.iter().map(need)));
        if role != Role::Translation {
            table.fields.extend(
                self.languages.iter().flat_map(|(_, columns)| columns).map(|(_, field)| field.clone()),
            );
        }
        table.fields.extend((role == Role::Changes).then(action_field));
        needs.resize(table.fields.len(), Need::Extra);
        (table, needs)
    }

    /// The layer of a sheet's own rows, and one for each language that it has columns for.
    pub fn layers(&self, own: Layer, sheet: &Typed) -> Vec<Layer> {
        let language = |(suffix, columns): &(String, Vec<(u32, Field)>)| {
            let tags = columns.iter().map(|(tag, column)| (*tag, column.tag));
            let mut tags: HashMap<_, _> = tags.filter(|&(_, tag)| sheet.data.column(tag).is_some()).collect();
            (!tags.is_empty()).then(|| {
                tags.extend(self.key.iter().map(|field| (field.tag, field.tag)));
                Layer { role: Role::Translation, suffix: suffix.clone(), columns: Some(tags), ..own.clone() }
            })
        };
        [own.clone()].into_iter().chain(self.languages.iter().filter_map(language)).collect()
    }
}

/// The table with a field for each column of a language that its sheet may have.
pub fn with_language_columns(table: &Table) -> Table {
    Extras::of(table, &table.row_key().unwrap_or_default()).expected(Role::Rows).0
}

/// What the row of an overlay asks for, or else the whole message.
pub fn action(sheet: &Typed, row: usize) -> Result<Action, String> {
    let word = sheet.data.column(ACTION_TAG).and_then(|column| column.values.get(row));
    let Some(Value::String(word)) = word else { return Ok(Action::Unsaid) };
    match word.trim().to_lowercase().as_str() {
        "" => Ok(Action::Unsaid),
        "merge" => Ok(Action::Merge),
        "replace" => Ok(Action::Replace),
        "remove" => Ok(Action::Remove),
        _ => Err(format!(
            "{}: {} is no action: write remove, merge or replace, or nothing",
            sheet.place(row, &action_field()),
            crate::text::excerpt(word)
        )),
    }
}

fn action_field() -> Field {
    let text = FieldType {
        scalar: Scalar::Plain(Element::String),
        shape: Shape::Single,
        optional: true,
        holes: false,
    };
    Field::new(ACTION_TAG, ACTION, text)
}

pub fn is_text(field: &Field) -> bool {
    field.field_type.scalar.element() == Element::String
}

/// Whether there is nothing to translate in the cell.
pub fn is_empty(cell: &Cell<'_>) -> bool {
    match cell {
        Cell::Absent | Cell::One(Value::String("")) => true,
        Cell::One(_) => false,
        Cell::Many(elements) => elements.iter().len() == 0,
    }
}
