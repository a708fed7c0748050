//! Sheets that give only some of each row: overlays and translations.

use std::collections::{HashMap, HashSet};

use super::findings::Findings;
use super::gather::Gathered;
use super::outline::{Extent, Part, prefixes};
use super::plan::Plan;
use super::{Typed, Wanted};
use crate::problems::Problems;
use crate::schema::{Field, Schema, Table};
use crate::sheet::{Content, Source};

/// How much a sheet must say of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Every row has a value, as in any sheet.
    EveryRow,
    /// It may have no column, and a row may leave it out.
    SomeRows,
    /// Likewise, and without a column the data has none either.
    Extra,
}

/// What a row says of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mention {
    /// It gives a value.
    Value,
    /// It gives JSON's null.
    Null,
    /// Its cell is empty.
    Empty,
    /// It has no such column or key.
    Nothing,
}

/// One field of one row.
#[derive(Clone, Copy, Debug)]
pub struct Coverage {
    /// What the row says.
    pub mention: Mention,
    /// The data holds a value that the field takes: the one given, or what a blank stands for.
    pub is_usable: bool,
}

impl Source {
    /// Reads it as `table`, with a need for each field. `None` if there is any problem.
    pub fn into_partial(
        self,
        (table, needs): (Table, Vec<Need>),
        schema: Option<&Schema>,
        problems: &mut Problems,
    ) -> Option<Typed> {
        let Content::Sheet(sheet) = &self.content else {
            let cure = "give the rows as `tcb dump --format json` prints them";
            problems.add(
                self.origin,
                format_args!("column JSON is packed as it is, and cannot be merged: {cure}"),
            );
            return None;
        };
        let (mut findings, before) = (Findings::new(&self.origin, false), problems.messages().len());
        let mut typed = Typed { table, needs, origin: self.origin, ..Typed::default() };
        let read = typed.read_sheet(sheet, schema, Wanted::Columns, &mut findings);
        (_, typed.notes) = findings.finish(problems);
        read.filter(|()| problems.messages().len() == before).map(|()| typed)
    }
}

impl Typed {
    /// What the row at this index says of the field with this tag, which has a column in `data`.
    pub fn coverage(&self, row: usize, tag: u32) -> Coverage {
        let whole = Coverage { mention: Mention::Value, is_usable: true };
        self.coverages.get(&tag).map_or(whole, |rows| rows[row])
    }

    /// How many entries the field's numbered columns have room for, if it has any.
    pub fn numbered_columns(&self, tag: u32) -> Option<usize> {
        self.numbered.get(&tag).copied()
    }
}

/// By tag, how many entries the headings such as `w[0]` have room for.
pub(super) fn numbered(plan: &Plan<'_>) -> HashMap<u32, usize> {
    let mut counts = HashMap::new();
    for target in plan.targets.iter().flatten() {
        let Extent::Numbered(rank) = target.extent else { continue };
        for field in plan.outline.fields_of(target.part) {
            let count = counts.entry(plan.outline.fields[field].tag).or_insert(0);
            *count = (rank + 1).max(*count);
        }
    }
    counts
}

/// For each field, the first of those that only make sense together: the members of a list, a map or a variant.
pub fn units(fields: &[Field]) -> Vec<usize> {
    let variants =
        fields.iter().filter_map(|field| Some(field.case.as_ref()?.discriminator.rsplit_once('.')?.0));
    let wholes: HashSet<_> =
        variants.chain(fields.iter().filter_map(|field| field.list.as_deref())).collect();
    let mut firsts = HashMap::new();
    let unit = |(index, field)| {
        let field: &Field = field;
        let whole = prefixes(&field.name).find(|name| wholes.contains(name));
        whole.map_or(index, |name| *firsts.entry(name).or_insert(index))
    };
    fields.iter().enumerate().map(unit).collect()
}

/// What the row with this `number` says of each field. What it says of a member, it says of its whole unit.
pub(super) fn mentions(row: &Gathered<'_>, number: usize, units: &[usize]) -> Vec<Mention> {
    let (plan, is_json) = (row.plan, row.plan.sheet.keys.is_some());
    let mut mentions = vec![Mention::Nothing; units.len()];
    for field in (0..units.len()).filter(|&field| !is_json && plan.first_headings[field].is_some()) {
        mentions[units[field]] = Mention::Empty;
    }
    let nulls = &plan.sheet.nulls[plan.sheet.nulls.partition_point(|&(row, _)| (row as usize) < number)..];
    let nulls = nulls.iter().take_while(|&&(row, _)| row as usize == number);
    for target in nulls.filter_map(|&(_, column)| plan.targets[plan.headings.index_of(column as usize)?]) {
        plan.outline
            .fields_of(target.part)
            .into_iter()
            .for_each(|field| mentions[units[field]] = Mention::Null);
    }
    for (field, slot) in row.slots.iter().enumerate() {
        // Some programs put every cell in quotes, the empty ones too.
        let has_text = slot.values.iter().flatten().any(|(value, _)| is_json || !value.text().is_empty());
        let has_entries =
            plan.outline.list_of(Part::Field(field)).is_some_and(|list| row.lists[list].is_given());
        if has_text || has_entries || slot.whole.is_some() || slot.is_bad {
            mentions[units[field]] = Mention::Value;
        }
    }
    units.iter().map(|&unit| mentions[unit]).collect()
}
