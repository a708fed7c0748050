//! The rows that two versions of one table do not share.

use std::collections::{HashMap, HashSet, VecDeque};

use anyhow::{Result, bail};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;
use tcb_write::{Cell, Column};

use crate::cells::Shower;
use crate::schema::{Field, Schema, Table};
use crate::text::excerpt;

/// Values as JSON, by the names of their columns.
pub(super) type Values = IndexMap<String, Box<RawValue>>;

/// What has become of one table.
#[derive(Default, Serialize)]
pub struct TableChanges {
    pub(super) table: String,
    /// The table that it is a row set of, or else its own name.
    #[serde(skip)]
    pub(super) plain_table: String,
    /// The columns that pair its rows. With none, only equal rows are the same.
    pub(super) key: Vec<String>,
    pub(super) columns_added: Vec<String>,
    pub(super) columns_removed: Vec<String>,
    pub(super) added: Vec<RowChange>,
    pub(super) removed: Vec<RowChange>,
    pub(super) changed: Vec<RowChange>,
    pub(super) unchanged: usize,
    /// The rows that both versions have are in another order.
    pub(super) reordered: bool,
}

/// One row. If both versions have it, the values are those that differ.
#[derive(Serialize)]
pub(super) struct RowChange {
    pub key: Values,
    /// As `--allow-removed` takes it.
    #[serde(skip)]
    pub key_text: String,
    pub old: Option<Values>,
    pub new: Option<Values>,
}

const OLD: usize = 0;
const NEW: usize = 1;

/// A column of either version.
struct Both<'t> {
    name: String,
    shower: Shower<'t>,
    columns: [Option<&'t Column>; 2],
}

impl<'t> Both<'t> {
    fn cells(&self, side: usize) -> impl Iterator<Item = Cell<'t>> + use<'t> {
        self.columns[side].into_iter().flat_map(Column::cells)
    }

    fn value(&self, cell: &Cell<'_>) -> Result<(String, Box<RawValue>)> {
        Ok((self.name.clone(), RawValue::from_string(self.shower.json(cell))?))
    }
}

impl TableChanges {
    /// `sides` are the old version and the new. Unless the schema `has_keys`, a first column without repeats is the key.
    pub(super) fn new(
        name: &str,
        sides: &[Option<tcb_write::Table>; 2],
        (declared, schema): (Option<&Table>, &Schema),
        has_keys: bool,
    ) -> Result<Self> {
        let columns = columns_of(sides, declared, schema);
        let is_shared = |both: &&Both<'_>| {
            [OLD, NEW].iter().all(|&side| both.columns[side].is_some() || sides[side].is_none())
        };
        let key: Vec<_> = match declared.filter(|_| has_keys) {
            Some(table) => table
                .row_key()
                .into_iter()
                .flatten()
                .map(|field| (&field.name, columns.get(&field.tag)))
                .map(|(name, both)| {
                    both.filter(is_shared)
                        .ok_or_else(|| anyhow::anyhow!("one version lacks the key's column {name}"))
                })
                .collect::<Result<_>>()?,
            None => columns
                .values()
                .next()
                .filter(is_shared)
                .filter(|first| can_be_key(first))
                .into_iter()
                .collect(),
        };
        let shared: Vec<_> = columns.values().filter(is_shared).collect();
        let only_in = |side: usize| {
            let own = columns.values().filter(|both| !is_shared(both) && both.columns[side].is_some());
            own.map(|both| both.name.clone()).collect()
        };
        let mut changes = Self {
            table: name.into(),
            plain_table: declared.map_or(name, |table| &table.name).into(),
            key: key.iter().map(|both| both.name.clone()).collect(),
            columns_added: only_in(NEW),
            columns_removed: only_in(OLD),
            ..Self::default()
        };
        let rows = sides.each_ref().map(|side| side.as_ref().map_or(0, |table| table.rows));
        let twins = pair(if key.is_empty() { &shared } else { &key }, rows, !key.is_empty())?;
        changes.reordered = !twins.iter().flatten().is_sorted();
        changes.list(&columns, &key, &twins, rows[OLD])?;
        Ok(changes)
    }

    /// `twins` has the old row of each new one. The columns are gone through one at a time, to hold few cells.
    fn list(
        &mut self,
        columns: &IndexMap<u32, Both<'_>>,
        key: &[&Both<'_>],
        twins: &[Option<usize>],
        old_rows: usize,
    ) -> Result<()> {
        let kept: HashSet<_> = twins.iter().flatten().copied().collect();
        let (mut added, mut removed) = (IndexMap::<usize, Values>::new(), IndexMap::<usize, Values>::new());
        added.extend((0..twins.len()).filter(|&row| twins[row].is_none()).map(|row| (row, Values::new())));
        removed.extend((0..old_rows).filter(|row| !kept.contains(row)).map(|row| (row, Values::new())));
        let mut changed = std::collections::BTreeMap::<usize, [Values; 2]>::new();
        for both in columns.values().filter(|both| !self.key.contains(&both.name)) {
            let [old, new] = [OLD, NEW].map(|side| both.cells(side).collect::<Vec<_>>());
            for (rows, cells) in [(&mut removed, &old), (&mut added, &new)] {
                for (cell, values) in
                    rows.iter_mut().filter_map(|(&row, values)| Some((cells.get(row)?, values)))
                {
                    values.extend([both.value(cell)?]);
                }
            }
            for (row, (after, twin)) in new.iter().zip(twins).enumerate() {
                let Some(before) = twin.and_then(|twin| old.get(twin)).filter(|before| *before != after)
                else {
                    continue;
                };
                // A number that was only widened is spelled alike.
                if both.shower.json(before) != both.shower.json(after) {
                    let values = changed.entry(row).or_default();
                    values[OLD].extend([both.value(before)?]);
                    values[NEW].extend([both.value(after)?]);
                }
            }
        }
        let keys = [OLD, NEW]
            .map(|side| Vec::from_iter(key.iter().map(|both| both.cells(side).collect::<Vec<_>>())));
        let change = |side: usize, row: usize, old, new| {
            let parts = key.iter().zip(&keys[side]).map(|(both, cells)| (both, &cells[row]));
            let key_text =
                parts.clone().map(|(both, cell)| both.shower.text(cell)).collect::<Vec<_>>().join(",");
            anyhow::Ok(RowChange {
                key: parts.map(|(both, cell)| both.value(cell)).collect::<Result<_>>()?,
                key_text,
                old,
                new,
            })
        };
        self.unchanged = kept.len() - changed.len();
        self.added =
            added.into_iter().map(|(row, new)| change(NEW, row, None, Some(new))).collect::<Result<_>>()?;
        self.removed =
            removed.into_iter().map(|(row, old)| change(OLD, row, Some(old), None)).collect::<Result<_>>()?;
        self.changed = changed
            .into_iter()
            .map(|(row, [old, new])| change(NEW, row, Some(old), Some(new)))
            .collect::<Result<_>>()?;
        Ok(())
    }

    /// Whether both versions have the same columns and rows, in the same order.
    pub(super) fn is_empty(&self) -> bool {
        let rows = self.added.len() + self.removed.len() + self.changed.len();
        rows + self.columns_added.len() + self.columns_removed.len() == 0 && !self.reordered
    }
}

/// By tag, in the order of the old version and then of the new.
fn columns_of<'t>(
    sides: &'t [Option<tcb_write::Table>; 2],
    declared: Option<&'t Table>,
    schema: &'t Schema,
) -> IndexMap<u32, Both<'t>> {
    let fields: HashMap<_, _> =
        declared.into_iter().flat_map(|table| &table.fields).map(|field| (field.tag, field)).collect();
    let mut all = IndexMap::new();
    for (side, table) in sides.iter().enumerate() {
        for column in table.iter().flat_map(|table| &table.columns) {
            let field = fields.get(&column.tag);
            let both = all.entry(column.tag).or_insert_with(|| Both {
                name: field.map_or_else(|| Field::name_for(column.tag), |field| field.name.clone()),
                shower: field.map_or(Shower::PLAIN, |field| Shower::of(field, schema)),
                columns: [None; 2],
            });
            both.columns[side] = Some(column);
        }
    }
    all
}

fn can_be_key(both: &Both<'_>) -> bool {
    both.columns.iter().flatten().all(|column| {
        let mut seen = HashSet::new();
        Field::unnamed(column.tag, column.column_type()).can_identify()
            && column.cells().all(|cell| seen.insert(cell))
    })
}

/// For each new row, the old one that has its values in the columns `by`.
fn pair(by: &[&Both<'_>], rows: [usize; 2], is_key: bool) -> Result<Vec<Option<usize>>> {
    let [old, new] = [OLD, NEW].map(|side| {
        let mut columns: Vec<_> =
            by.iter().map(|both| both.cells(side).map(|cell| both.shower.json(&cell))).collect();
        (0..rows[side])
            .map(move |_| columns.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>().join(", "))
    });
    let repeated = |age: &str, key: &str| bail!("the {age} version has the key {} twice", excerpt(key));
    let mut unpaired = HashMap::<String, VecDeque<usize>>::new();
    for (row, text) in old.enumerate() {
        if is_key && unpaired.contains_key(&text) {
            return repeated("old", &text);
        }
        unpaired.entry(text).or_default().push_back(row);
    }
    let (mut twins, mut seen) = (Vec::new(), HashSet::new());
    for text in new {
        twins.push(unpaired.get_mut(&text).and_then(VecDeque::pop_front));
        if let Some(twice) = is_key.then(|| seen.replace(text)).flatten() {
            return repeated("new", &twice);
        }
    }
    Ok(twins)
}
