//! Whether each of two generations of a game reads the other's data.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

mod columns;
mod generation;
mod meaning;
pub mod rows;
mod values;

pub use generation::Generation;

use crate::integrity::Fault;
use crate::schema::{Table, fold_name};

/// What happens when a game meets the other generation's data, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It gets the values.
    Reads,
    /// It gets the values, in a wider type.
    Widens,
    /// It does not know the table or column, and passes over it.
    Skips,
    /// The data lacks the column, so it gets the field's default.
    Defaults,
    /// The data lacks the column, so it gets zero, the empty string, the empty array or absence.
    Zeroes,
    /// Loading fails.
    Refuses,
    /// Loading succeeds, with values that mean something else.
    WrongValues,
}

/// An [`Outcome`] and, for a bad one, why.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
}

impl Verdict {
    fn of(outcome: Outcome) -> Self {
        Self { outcome, cause: None }
    }

    fn because(outcome: Outcome, cause: impl Into<String>) -> Self {
        Self { outcome, cause: Some(cause.into()) }
    }

    /// What happens.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Why the data is not read, if it is not.
    pub fn cause(&self) -> Option<&str> {
        self.cause.as_deref()
    }
}

/// One column, or with no tag a table that only one generation has.
#[derive(Debug, Serialize)]
pub struct Entry {
    /// The table's name.
    pub table: String,
    /// The column's tag.
    pub tag: Option<u32>,
    /// The column's name, the new one if it has two.
    pub name: Option<String>,
    /// What differs, in words. Empty for a column that is as it was.
    pub changes: Vec<String>,
    /// The old game with the new data.
    pub old_reads_new: Verdict,
    /// The new game with the old data.
    pub new_reads_old: Verdict,
}

impl Entry {
    /// `Item.price (tag 7)`.
    pub fn place(&self) -> String {
        match (&self.name, self.tag) {
            (Some(name), Some(tag)) => format!("{}.{name} (tag {tag})", self.table),
            _ => self.table.clone(),
        }
    }
}

/// Everything that was compared.
#[derive(Debug, Default)]
pub struct Diff {
    /// In the new generation's order, each table's removed columns after its others.
    pub entries: Vec<Entry>,
    /// What loads today and may still go wrong.
    pub warnings: Vec<String>,
}

impl Diff {
    /// Pairs tables by name and columns by tag.
    pub fn new(old: &Generation, new: &Generation) -> Self {
        let mut diff = Self::default();
        if !old.has_own_names {
            let cure = "give their schema as OLD to find fields that have moved or mean something else";
            diff.warnings.push(format!("the old tables do not say what their tags stand for: {cure}"));
        }
        // Two single files are the same table whatever they are called.
        if let (Some(before), Some(after)) = (old.lone_table(), new.lone_table()) {
            columns::compare((old, before), (new, after), &mut diff);
            return diff;
        }
        let mut paired = HashSet::new();
        for after in &new.schema.tables {
            match (old.schema.table(&after.name), old.stand_in_for(&after.name, new)) {
                (Some(before), _) => {
                    paired.insert(&before.name);
                    columns::compare((old, before), (new, after), &mut diff);
                }
                (None, Some(plain)) => {
                    paired.extend(new.lone_table().map(|_| &plain.name));
                    columns::compare((old, plain), (new, after), &mut diff);
                }
                _ if old.lone_table().is_some() && new.has_twin_of(old) => {}
                _ => diff.entries.push(one_sided(after, true)),
            }
        }
        if new.lone_table().is_none() || paired.is_empty() {
            for before in old.schema.tables.iter().filter(|table| !paired.contains(&table.name)) {
                match new.stand_in_for(&before.name, old) {
                    Some(plain) => columns::compare((old, before), (new, plain), &mut diff),
                    None => diff.entries.push(one_sided(before, false)),
                }
            }
        }
        diff
    }

    /// Turns the verdict that `of` picks into a refusal for each faulty column that its game would read.
    pub fn refuse(&mut self, faults: Vec<Fault<'_>>, of: fn(&mut Entry) -> &mut Verdict) {
        let mut by_table = HashMap::<_, Vec<_>>::new();
        self.entries
            .iter_mut()
            .for_each(|entry| by_table.entry(fold_name(&entry.table)).or_default().push(entry));
        for fault in faults {
            let mut entries = by_table
                .get_mut(&fold_name(&format!("{}{}", fault.table.name, fault.suffix)))
                .into_iter()
                .flatten();
            let entry = entries.find(|entry| fault.field.is_none_or(|field| entry.tag == Some(field.tag)));
            let verdict = entry.map(|entry| of(entry));
            if let Some(verdict) = verdict
                .filter(|verdict| verdict.outcome < Outcome::Refuses && verdict.outcome != Outcome::Skips)
            {
                let row = fault.row().map(|row| format!("row {}: ", row + 1)).unwrap_or_default();
                *verdict = Verdict::because(Outcome::Refuses, row + &fault.text_for_file());
            }
        }
    }
}

fn one_sided(table: &Table, added: bool) -> Entry {
    let missing = Verdict::because(Outcome::Refuses, "the data has no such table");
    let unknown = Verdict::of(Outcome::Skips);
    let (change, old_reads_new, new_reads_old) =
        if added { ("table added", unknown, missing) } else { ("table removed", missing, unknown) };
    let (table, changes) = (table.name.clone(), vec![change.into()]);
    Entry { table, tag: None, name: None, changes, old_reads_new, new_reads_old }
}
