//! Lays layers of rows on one another by key. It copies no value, and only notes where each will come from.

use std::collections::HashMap;

use tcb_write::{Cell, Column};

mod doubts;
mod values;

use super::layers::{Action, Layer, Role, action};
use super::origins::At;
use crate::cells::Shower;
use crate::problems::Problems;
use crate::schema::{Field, Schema, Table};
use crate::sheet::{Mention, Typed};
use crate::text::{excerpt, grouped};
use doubts::Doubt;

/// A wrong column is wrong in every row, and a million messages would say no more than these.
const MOST_MESSAGES: usize = 1000;

/// All that was read for one table.
pub struct Material<'t> {
    pub table: &'t Table,
    pub schema: &'t Schema,
    /// It is empty if the table has none, and its sheets can then only follow one another.
    pub key: &'t [&'t Field],
    pub sheets: &'t [Typed],
    pub layers: &'t [Layer],
}

/// The rows of one file, so far.
#[derive(Clone)]
pub struct Stack<'t> {
    material: &'t Material<'t>,
    /// Where each was added, unless it has been removed since.
    rows: Vec<Option<At>>,
    /// By field and row, the cells that come from elsewhere.
    changes: Vec<HashMap<usize, At>>,
    /// Each key's row, and the last to name it.
    by_key: HashMap<Vec<Cell<'t>>, (usize, At)>,
    /// For each field, old cells with the new ones that may or may not be meant to clear them.
    doubts: Vec<Vec<(At, At, Doubt)>>,
    pub tally: Tally,
    /// The place of the first row that a translation has added, which is often a mistyped or an old key.
    pub first_stray: Option<String>,
    messages: Vec<String>,
    untold: usize,
}

/// What the layers above the first rows have done.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub added: usize,
    pub changed: usize,
    pub removed: usize,
}

impl<'t> Stack<'t> {
    pub fn new(material: &'t Material<'t>) -> Self {
        let fields = material.table.fields.len();
        Self {
            material,
            rows: Vec::new(),
            changes: vec![HashMap::new(); fields],
            by_key: HashMap::new(),
            doubts: vec![Vec::new(); fields],
            tally: Tally::default(),
            first_stray: None,
            messages: Vec::new(),
            untold: 0,
        }
    }

    /// Lays on the layers of the row set with this suffix.
    pub fn lay(&mut self, suffix: &str, problems: &mut Problems) {
        let Material { table, key, sheets, layers, .. } = *self.material;
        for (number, layer) in layers.iter().enumerate().filter(|(_, layer)| layer.suffix == suffix) {
            let columns = table.fields.iter().map(|field| layer.column(sheets, field).map(Column::cells));
            let mut columns: Vec<_> = columns.collect();
            let key_places: Vec<_> =
                key.iter().filter_map(|part| table.fields.iter().position(|field| field == *part)).collect();
            for row in 0..sheets[layer.sheet].data.rows {
                let cells: Vec<_> = columns.iter_mut().map(|cells| cells.as_mut()?.next()).collect();
                let key = key_places.iter().filter_map(|&place| cells[place].clone()).collect();
                self.lay_row(At { layer: number, row }, key, &cells);
            }
        }
        self.settle_doubts();
        self.messages.drain(..).for_each(|message| problems.push(message));
        if self.untold > 0 {
            let untold = grouped(std::mem::take(&mut self.untold) as u64);
            problems.add(format_args!("table {}{suffix}", table.name), format_args!("and {untold} more"));
        }
    }

    fn lay_row(&mut self, at: At, key: Vec<Cell<'t>>, cells: &[Option<Cell<'t>>]) {
        let Material { sheets, layers, .. } = *self.material;
        let layer = &layers[at.layer];
        if key.is_empty() {
            return self.rows.push(Some(at));
        }
        let is_translated = |field| self.is_translated(at, field, cells);
        if layer.columns.is_some() && !(0..cells.len()).any(is_translated) {
            return;
        }
        let known = self.by_key.get(&key).copied();
        let is_rival = |other: At| {
            (layers[other.layer].level, &layers[other.layer].suffix) == (layer.level, &layer.suffix)
        };
        if let Some((_, other)) = known.filter(|&(_, other)| is_rival(other)) {
            let other = layers[other.layer].place(sheets, (other.row, 0), self.material.key[0]);
            let cause =
                format!("the key {} is a duplicate of {other}: change or remove one", self.show(&key));
            return self.refuse(at, self.material.key[0], &cause);
        }
        let action = match layer.role {
            Role::Changes => action(&sheets[layer.sheet], at.row),
            Role::Rows | Role::Translation => Ok(Action::Unsaid),
        };
        let action = match action {
            Ok(action) => action,
            Err(message) => return self.tell(message),
        };
        let row = known.map(|(row, _)| row);
        let row = match (row.filter(|&row| self.rows[row].is_some()), action) {
            (Some(row), Action::Remove) => {
                (self.rows[row], self.tally.removed) = (None, self.tally.removed + 1);
                row
            }
            (Some(row), _) => {
                self.change(row, at, action, cells);
                row
            }
            (None, Action::Remove) => {
                let cause = format!("there is no row with the key {} to remove: correct it", self.show(&key));
                return self.refuse(at, self.material.key[0], &cause);
            }
            // An overlay has removed the plain row, and its translations go with it.
            (None, _) if row.is_some() && layer.role == Role::Translation => return,
            (None, _) => self.add(at, &key),
        };
        self.by_key.insert(key, (row, at));
    }

    fn add(&mut self, at: At, key: &[Cell<'_>]) -> usize {
        let Material { table, sheets, layers, .. } = *self.material;
        let layer = &layers[at.layer];
        if layer.role != Role::Rows {
            let is_lacking =
                |field: &&Field| !layer.coverage(sheets, at.row, field).is_some_and(|cell| cell.is_usable);
            let lacking: Vec<_> = table.fields.iter().filter(is_lacking).map(|field| &*field.name).collect();
            if !lacking.is_empty() {
                let (key, lacking) = (self.show(key), lacking.join(", "));
                let cause = format!(
                    "{} has no row with the key {key}: correct it, or to add the row give {lacking}",
                    table.name
                );
                self.refuse(at, self.material.key[0], &cause);
            }
            if layer.role == Role::Translation && self.first_stray.is_none() {
                self.first_stray = Some(layer.place(sheets, (at.row, 0), self.material.key[0]));
            }
            self.tally.added += 1;
        }
        self.rows.push(Some(at));
        self.rows.len() - 1
    }

    fn change(&mut self, row: usize, at: At, action: Action, cells: &[Option<Cell<'t>>]) {
        let Material { table, sheets, layers, .. } = *self.material;
        let layer = &layers[at.layer];
        self.tally.changed += usize::from(layer.role == Role::Changes);
        for (index, field) in table.fields.iter().enumerate() {
            let Some(coverage) = layer.coverage(sheets, at.row, field) else { continue };
            let is_changed = match (coverage.mention, action) {
                _ if layer.role == Role::Translation => self.is_translated(at, index, cells),
                (Mention::Value | Mention::Null, _) | (Mention::Empty, Action::Replace) => true,
                _ => false,
            };
            let doubt = match (coverage.mention, action) {
                (Mention::Empty, Action::Unsaid) if coverage.is_usable => Some(Doubt::Empty),
                (Mention::Value, Action::Unsaid | Action::Merge) => {
                    sheets[layer.sheet].numbered_columns(field.tag).map(Doubt::Numbered)
                }
                _ => None,
            };
            if let Some((doubt, old)) = doubt
                .filter(|_| layer.role == Role::Changes)
                .and_then(|doubt| Some((doubt, self.source(row, index)?)))
            {
                self.doubts[index].push((old, at, doubt));
            }
            if is_changed && !coverage.is_usable {
                self.refuse(at, field, &format!("{} cannot be cleared: give it a value", field.name));
            } else if is_changed {
                self.changes[index].insert(row, at);
            }
        }
    }

    /// Tools for translators write an empty string for what is still to do.
    fn is_translated(&self, at: At, index: usize, cells: &[Option<Cell<'_>>]) -> bool {
        let Material { table, key, sheets, layers, .. } = *self.material;
        let field = &table.fields[index];
        layers[at.layer].coverage(sheets, at.row, field).is_some_and(|cell| cell.mention == Mention::Value)
            && (field.case.is_some() || cells[index] != Some(Cell::One(tcb_write::Value::String(""))))
            && key.iter().all(|part| part.tag != field.tag)
    }

    fn source(&self, row: usize, field: usize) -> Option<At> {
        self.rows[row].map(|added| self.changes[field].get(&row).copied().unwrap_or(added))
    }

    fn show(&self, key: &[Cell<'_>]) -> String {
        let part = |(field, cell): (&&Field, _)| excerpt(&Shower::of(field, self.material.schema).text(cell));
        self.material.key.iter().zip(key).map(part).collect::<Vec<_>>().join(", ")
    }

    fn refuse(&mut self, at: At, field: &Field, cause: &str) {
        let place = self.material.layers[at.layer].place(self.material.sheets, (at.row, 0), field);
        self.tell(format!("{place}: {cause}"));
    }

    fn tell(&mut self, message: String) {
        if self.messages.len() < MOST_MESSAGES { self.messages.push(message) } else { self.untold += 1 }
    }
}
