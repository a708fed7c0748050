//! Reads a table's records into its columns.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use indexmap::IndexMap;
use tcb_write::{Cell, Column, Element, Value};

use super::layout::Heading;
use super::names::Index;
use super::page::Row;
use super::spread::Piece;
use super::table::Plan;
use super::values::{Rules, text_of};
use crate::cells::Shower;
use crate::problems::Problems;
use crate::schema::{Field, Scalar, Shape, Table, zero};
use crate::sheet::{Reading, Typed, column_letters};
use crate::text::{counted, excerpt};

/// A column of the wrong type is bad in every row.
const MOST_MESSAGES: usize = 1000;

/// A cell: its row's number and its heading.
type Spot<'a> = (usize, &'a Heading);
type Feed<'a> = (&'a Heading, Range<usize>);

/// What the cells of one record give a field.
#[derive(Clone, Default)]
struct Given<'a> {
    /// The text of each value, or `None` for `-`.
    values: Vec<(Option<String>, Spot<'a>)>,
    is_absent: bool,
    /// Its cell has been reported.
    is_bad: bool,
}

struct TableReader<'a> {
    plan: &'a Plan<'a>,
    table: &'a Table,
    rules: Rules<'a>,
    reading: &'a Reading<'a>,
    /// The headings of each list that has numbers or `[]`, and under `None` all others.
    lists: IndexMap<Option<(String, bool)>, Vec<&'a Feed<'a>>>,
    /// For each field, its first heading, its variant's discriminator, and the first member of its list.
    sources: Vec<&'a Heading>,
    discriminators: Vec<Option<usize>>,
    first_members: Vec<Option<usize>>,
    columns: Vec<Column>,
    problems: Problems,
    /// By field, record and element, the cells of the values that the loader may find fault with.
    spots: Vec<(usize, usize, usize, Spot<'a>)>,
}

pub(super) fn read(plan: &Plan<'_>, rules: Rules<'_>, reading: &Reading<'_>) -> Result<Typed, Problems> {
    let (layout, mut problems) = (plan.layout, Problems::default());
    let table = rules.schema.tables.exact(&layout.name).expect("each plan has added its table");
    let turned: Vec<_> = layout.turned.iter().flat_map(|(_, rows)| rows).map(|row| vec![row]).collect();
    let records = if layout.turned.is_some() { &turned } else { &layout.records };
    let rows: usize = records.iter().map(Vec::len).sum();
    let values: usize = plan.feeds.iter().map(|feed| feed.1.len()).sum();
    if let Err(cause) = reading.limits.cells().check((rows as u64).saturating_mul(values as u64)) {
        problems.add(&layout.entity.place, cause);
        return Err(problems);
    }
    let mut reader = TableReader::new(plan, table, rules, reading);
    for (number, record) in records.iter().enumerate() {
        if reader.problems.messages().len() >= MOST_MESSAGES {
            reader.problems.add(&layout.entity.place, "the rest of the table was not read");
            break;
        }
        let given = reader.gather(record);
        reader.push(number, record[0].number, &given);
    }
    std::mem::take(&mut reader.problems).or(())?;
    Ok(reader.finish(records))
}

impl<'a> TableReader<'a> {
    fn new(plan: &'a Plan<'a>, table: &'a Table, rules: Rules<'a>, reading: &'a Reading<'a>) -> Self {
        let (mut lists, mut sources) =
            (IndexMap::<_, Vec<_>>::new(), vec![plan.feeds[0].0; table.fields.len()]);
        for feed @ (heading, _) in &plan.feeds {
            let list =
                heading.name.list.map(|(at, index)| (heading.name.key_of(at + 1), index == Index::Rows));
            lists.entry(list).or_default().push(feed);
        }
        plan.feeds.iter().rev().for_each(|(heading, fields)| sources[fields.clone()].fill(heading));
        let (mut places, mut firsts) = (HashMap::new(), HashMap::new());
        let (mut discriminators, mut first_members) = (Vec::new(), Vec::new());
        for (place, field) in table.fields.iter().enumerate() {
            places.insert(&field.name, place);
            discriminators.push(field.case.as_ref().map(|case| places[&case.discriminator]));
            first_members.push(field.list.as_ref().map(|list| *firsts.entry(list).or_insert(place)));
        }
        let columns =
            table.fields.iter().map(|field| Column::empty(field.tag, field.field_type.column_type()));
        let (columns, problems, spots) = (columns.collect(), Problems::default(), Vec::new());
        Self {
            plan,
            table,
            rules,
            reading,
            lists,
            sources,
            discriminators,
            first_members,
            columns,
            problems,
            spots,
        }
    }

    /// The row's number, and the column as messages name it.
    fn position(&self, (row, heading): Spot<'_>) -> (usize, String) {
        let (row, column) =
            self.plan.layout.turned.as_ref().map_or((row, heading.column), |turned| (turned.0, row));
        (row, format!("column {} ({})", column_letters(column), heading.title))
    }

    fn message(&self, spot: Spot<'_>, cause: &str) -> String {
        let (row, column) = self.position(spot);
        format!("{}, row {row}, {column}: {cause}", self.plan.layout.entity.origin)
    }

    fn gather(&mut self, record: &[&Row<'_>]) -> Vec<Given<'a>> {
        let (mut given, mut messages) = (vec![Given::default(); self.columns.len()], Vec::new());
        for (list, feeds) in &self.lists {
            let is_in_rows = list.as_ref().is_some_and(|&(_, is_in_rows)| is_in_rows);
            for (index, row) in record.iter().enumerate() {
                let mut filled = feeds.iter().filter(|feed| row.get(feed.0.column).is_some());
                if is_in_rows && filled.next().is_some() || !is_in_rows && index == 0 {
                    messages.extend(
                        feeds.iter().filter_map(|feed| self.gather_cell(feed, row, &mut given).err()),
                    );
                } else {
                    let cause =
                        "the row has no key, so it continues the one above: give it one, or clear this cell";
                    messages.extend(filled.map(|feed| self.message((row.number, feed.0), cause)));
                }
            }
            if list.is_some() && !is_in_rows && self.rules.options.trim_arrays {
                trim(&feeds.iter().flat_map(|feed| feed.1.clone()).collect(), &mut given);
            }
        }
        messages.into_iter().for_each(|message| self.problems.push(message));
        given
    }

    fn gather_cell(
        &self,
        (heading, fields): &Feed<'a>,
        row: &Row<'_>,
        given: &mut [Given<'a>],
    ) -> Result<(), String> {
        let spot = (row.number, *heading);
        let scalar = match &self.table.fields[fields.clone()] {
            [only] => &only.field_type.scalar,
            _ => &Scalar::Plain(Element::String),
        };
        let mut sink = |field: usize, piece: Piece<'_>| match piece {
            Piece::Text(text) => given[field].values.push((Some(text.into()), spot)),
            Piece::AbsentValue => given[field].values.push((None, spot)),
            Piece::AbsentArray => given[field].is_absent = true,
        };
        let text = text_of(row.get(heading.column), scalar, self.reading.options.date_text);
        text.and_then(|text| self.rules.spread(&heading.of, &text, fields.start, &mut sink)).map_err(
            |cause| {
                given[fields.clone()].iter_mut().for_each(|field| field.is_bad = true);
                self.message(spot, &cause)
            },
        )
    }

    fn push(&mut self, record: usize, row: usize, given: &[Given<'a>]) {
        // There are none for a field whose problem has been reported.
        let mut read: Vec<Option<Vec<Option<Value<'_>>>>> = Vec::new();
        for (place, (field, own)) in self.table.fields.iter().zip(given).enumerate() {
            let cases = self.discriminators[place].map(|discriminator| read[discriminator].as_deref());
            let first = self.first_members[place].filter(|&first| !given[first].is_bad);
            let outcome = match first.filter(|&first| given[first].values.len() != own.values.len()) {
                _ if own.is_bad || cases == Some(None) => Err(None),
                Some(first) => {
                    let (count, others) = (counted(own.values.len(), "element"), given[first].values.len());
                    let cause = format!(
                        "it has {count}, but {} has {others}: give each member as many",
                        self.table.fields[first].name
                    );
                    Err(Some(self.message((row, self.sources[place]), &cause)))
                }
                None => self.values(field, own, cases.flatten()).map_err(Some),
            };
            let values = outcome.map_err(|message| message.map(|message| self.problems.push(message))).ok();
            if let Some(values) = &values {
                let column = &mut self.columns[place];
                let pushed = match field.field_type.shape {
                    Shape::Single => column.push(values.first().copied().flatten()),
                    _ if own.is_absent && field.field_type.optional => column.push(None),
                    _ => column.push_array(values),
                };
                pushed.unwrap_or_else(|cause| {
                    self.problems.push(self.message((row, self.sources[place]), &cause.to_string()))
                });
            }
            let is_elsewhere = |spot: Spot<'_>| (spot.0, spot.1.column) != (row, self.sources[place].column);
            for (element, &(_, spot)) in own.values.iter().enumerate() {
                if self.plan.layout.turned.is_some() || field.references.is_some() && is_elsewhere(spot) {
                    self.spots.push((place, record, element, spot));
                }
            }
            read.push(values);
        }
    }

    /// `cases` are the values of its variant's discriminator.
    fn values<'g>(
        &self,
        field: &Field,
        given: &'g Given<'_>,
        cases: Option<&[Option<Value<'_>>]>,
    ) -> Result<Vec<Option<Value<'g>>>, String> {
        let (mut seen, mut values) = (HashSet::new(), Vec::new());
        for (element, (text, spot)) in given.values.iter().enumerate() {
            let case = cases.and_then(|cases| *cases.get(element).or(cases.first())?);
            let applies =
                field.case.as_ref().is_none_or(|own| matches!(case, Some(Value::I32(n)) if own.includes(n)));
            let value = self.value(field, text.as_deref(), applies).and_then(|value| match value {
                Some(value) if field.distinct && !seen.insert(value) => {
                    Err(field.repeated(&Shower::of(field, self.rules.schema).text(&Cell::One(value))))
                }
                _ => Ok(value),
            });
            values.push(value.map_err(|cause| self.message(*spot, &cause))?);
        }
        Ok(values)
    }

    /// A member does not apply under another variant.
    fn value<'t>(
        &self,
        field: &Field,
        text: Option<&'t str>,
        applies: bool,
    ) -> Result<Option<Value<'t>>, String> {
        let (of, scalar) = (&field.field_type, &field.field_type.scalar);
        let may_be_absent = if of.shape == Shape::Single { of.optional } else { of.holes };
        let may_be_empty =
            matches!(scalar.element(), Element::String | Element::Bool) && field.references.is_none();
        let value = match text {
            None | Some("") if !applies => return Ok(Some(zero(scalar.element()))),
            Some(text) if !applies => {
                return Err(format!(
                    "{} is for another variant: clear the cell, or change the type",
                    excerpt(text)
                ));
            }
            None if may_be_absent => return Ok(None),
            None if field.name.contains('.') => zero(scalar.element()),
            None => return Err("`-` is for a type with `?`: write a value, or `\\-` for a dash".into()),
            Some("") if !may_be_empty => {
                return Err(format!(
                    "a value is missing: write one{}",
                    if may_be_absent { ", or `-`" } else { "" }
                ));
            }
            Some(text) => {
                self.rules.read(text, scalar).map_err(|cause| format!("{} {cause}", excerpt(text)))?
            }
        };
        field.check_value(value, self.rules.schema.labels(scalar)).map(|()| Some(value))
    }

    /// Sorts the rows by their variant, as Tabbit does.
    fn finish(mut self, records: &[Vec<&Row<'_>>]) -> Typed {
        let is_variant = |field: &Field| self.rules.schema.is_discriminator(field) && field.list.is_none();
        let mut order: Vec<_> = (0..records.len()).collect();
        if let Some(place) = self.table.fields.iter().position(is_variant) {
            order.sort_by_key(|&record| self.columns[place].values.get(record));
            self.columns.iter_mut().for_each(|column| column.reorder(&order));
        }
        let mut columns: Vec<_> = std::mem::take(&mut self.columns).into_iter().map(Some).collect();
        let columns = self.plan.order.iter().filter_map(|&place| columns[place].take()).collect();
        let data = tcb_write::Table::new(records.len(), columns);
        let numbers =
            order.iter().map(|&record| self.position((records[record][0].number, self.sources[0])).0);
        let origin = self.plan.layout.entity.origin.into();
        let mut typed = Typed::new(self.table.clone(), data, origin, numbers.collect());
        for (field, &heading) in self.table.fields.iter().zip(&self.sources) {
            typed.set_column_place(field.tag, self.position((0, heading)).1);
        }
        let mut rows = vec![0; order.len()];
        order.iter().enumerate().for_each(|(row, &record)| rows[record] = row);
        for &(place, record, element, spot) in &self.spots {
            typed.set_element_place(
                (self.table.fields[place].tag, rows[record], element),
                self.position(spot),
            );
        }
        typed
    }
}

/// Drops the last elements of a list while all of its `fields` have `-` for them.
fn trim(fields: &HashSet<usize>, given: &mut [Given<'_>]) {
    let kept = |&field: &usize| given[field].values.iter().rposition(|value| value.0.is_some());
    let length = fields.iter().filter_map(kept).max().map_or(0, |last| last + 1);
    fields.iter().for_each(|&field| given[field].values.truncate(length));
}
