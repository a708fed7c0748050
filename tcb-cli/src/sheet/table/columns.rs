//! Reads the rows of data into columns.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tcb_write::{Column, Value, Values};

use super::Typed;
use super::body::Body;
use super::continuation::Continuation;
use super::findings::Findings;
use super::gather::Gathered;
use super::partial::{Coverage, Mention, Need, mentions, numbered};
use super::plan::{Plan, Spot};
use super::values::FieldValues;

/// A column that is being filled.
struct Filling {
    /// Its place among the table's fields.
    field: usize,
    column: Column,
    strings: Strings,
    /// Where in the list of these its variant's discriminator is, if it is a member of one.
    discriminator: Option<usize>,
    /// Where the values of the latest row start, unless that row is bad.
    latest: Option<usize>,
    /// The loader may find fault with one of its elements.
    keeps_spots: bool,
}

impl Typed {
    pub(super) fn fill_columns(
        &mut self,
        plan: &Plan<'_>,
        body: &Body<'_>,
        findings: &mut Findings,
    ) -> Option<()> {
        let mut columns = self.empty_columns(plan);
        let continuation = Continuation::new(plan, body, self.table.identifiers().next());
        let (mut gathered, mut rows) = (Gathered::new(plan), body.rows(plan.sheet).peekable());
        rows.peek().inspect(|first| _ = continuation.continues(first, None, findings));
        let is_partial = |field: usize| self.needs.get(field).is_some_and(|&need| need != Need::EveryRow);
        let partial: Vec<_> = columns.iter().map(|filling| is_partial(filling.field)).collect();
        // What a row need not give is no problem yet, as another sheet may give it.
        let mut unheard = Findings::new("", false);
        while let Some(row) = rows.next() {
            gathered.clear();
            gathered.add_row(&row, findings);
            let mut last = row.number;
            while let Some(more) = rows.next_if(|next| continuation.continues(next, Some(last), findings)) {
                gathered.add_continuation(&more, findings);
                last = more.number;
            }
            if gathered.is_past_limit {
                return None;
            }
            let start = Spot { line: row.line, row: row.number, heading: None };
            gathered.report_gaps(findings);
            let said = partial.contains(&true).then(|| mentions(&gathered, row.number, &plan.units));
            for (index, &is_partial) in partial.iter().enumerate() {
                let (before, own) = columns.split_at_mut(index);
                let own = &mut own[0];
                let mention = said.as_ref().filter(|_| is_partial).map(|said| said[own.field]);
                let is_given = mention.is_none_or(|mention| mention == Mention::Value);
                self.fill(own, before, &gathered, start, if is_given { findings } else { &mut unheard });
                if let Some(mention) = mention {
                    let coverage = Coverage { mention, is_usable: own.latest.is_some() };
                    self.coverages.entry(own.column.tag).or_default().push(coverage);
                }
            }
            self.row_lines.extend((row.line > 0).then_some(row.line));
            self.row_numbers.push(row.number);
        }
        self.numbered = numbered(plan);
        self.column_places = plan.headings.read.iter().map(|heading| heading.place.clone()).collect();
        let heading = |filling: &Filling| Some((filling.column.tag, plan.first_headings[filling.field]?));
        self.headings = columns.iter().filter_map(heading).collect();
        let columns = columns.into_iter().map(|filling| filling.column).collect();
        self.data = tcb_write::Table::new(self.row_numbers.len(), columns);
        Some(())
    }

    fn empty_columns(&self, plan: &Plan<'_>) -> Vec<Filling> {
        let (mut columns, mut places) = (Vec::new(), HashMap::new());
        for (index, field) in
            plan.outline.fields.iter().enumerate().filter(|&(at, _)| plan.readers[at].is_some())
        {
            let is_key = self.table.keys.iter().any(|key| key.fields.contains(&field.name));
            let column = Column::empty(field.tag, field.field_type.column_type());
            places.insert(&field.name, columns.len());
            columns.push(Filling {
                field: index,
                keeps_spots: column.lengths.is_some() && (is_key || field.references.is_some()),
                column,
                strings: Strings::default(),
                discriminator: field.case.as_ref().and_then(|case| places.get(&case.discriminator).copied()),
                latest: None,
            });
        }
        columns
    }

    fn fill(
        &mut self,
        own: &mut Filling,
        before: &[Filling],
        row: &Gathered<'_>,
        start: Spot,
        findings: &mut Findings,
    ) {
        let case_of = |entry: Option<usize>| {
            let Filling { column, latest, .. } = &before[own.discriminator?];
            let entry = entry.filter(|_| column.lengths.is_some()).unwrap_or(0);
            if let Value::I32(number) = column.values.get((*latest)? + entry)? { Some(number) } else { None }
        };
        let (index, first) = (self.row_numbers.len(), own.column.values.len());
        let is_sound = FieldValues::new(row, own.field, start, &case_of, findings).push_to(&mut own.column);
        own.latest = is_sound.then_some(first);
        if !is_sound {
            let bad_rows = self.bad_cells.entry(own.column.tag).or_default();
            bad_rows.resize(index, false);
            bad_rows.push(true);
        }
        if own.keeps_spots {
            let usual = (start.line, start.row, row.plan.first_headings[own.field]);
            let spots = row.slots[own.field].values.iter().enumerate();
            let spots = spots
                .filter_map(|(element, value)| Some(((own.column.tag, index, element), value.as_ref()?.1)));
            self.element_spots.extend(spots.filter(|(_, spot)| (spot.line, spot.row, spot.heading) != usual));
        }
        if let Values::String(values) = &mut own.column.values {
            values[first..].iter_mut().for_each(|value| own.strings.share(value));
        }
    }
}

/// A column's strings, so that its rows can share them.
#[derive(Default)]
struct Strings(HashSet<Arc<str>>);

impl Strings {
    /// A column with more than these has few repeats, and the set would cost more than it saves.
    const MOST: usize = 50_000;

    fn share(&mut self, string: &mut Arc<str>) {
        match self.0.get(string) {
            Some(known) => *string = known.clone(),
            None if self.0.len() < Self::MOST => _ = self.0.insert(string.clone()),
            None => {}
        }
    }
}
