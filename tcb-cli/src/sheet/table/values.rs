//! What was gathered for one field, as one row of its column.

use std::collections::HashSet;

use tcb_write::{Cell, Column, Value};

use super::cell::{Blank, CellReader, Spelled};
use super::findings::Findings;
use super::gather::{Gathered, Slot};
use super::outline::{Extent, Part};
use super::plan::{Plan, Spot};
use crate::schema::{Field, FieldType, Shape, zero};
use crate::text::{counted, excerpt};

pub(super) struct FieldValues<'v, 'a> {
    row: &'v Gathered<'a>,
    plan: &'a Plan<'a>,
    index: usize,
    field: &'a Field,
    slot: &'v Slot<'a>,
    /// The row's first line and its number.
    start: Spot,
    /// The number of the variant's case in the row or in an entry, unless that could not be read.
    case_of: &'v dyn Fn(Option<usize>) -> Option<i32>,
    findings: &'v mut Findings,
    is_sound: bool,
}

/// Whether a field has a value in a row or an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Wanted,
    /// It is a member of other cases.
    Unwanted,
    /// Its variant's case has been reported.
    Unknown,
}

impl<'v, 'a> FieldValues<'v, 'a> {
    pub fn new(
        row: &'v Gathered<'a>,
        index: usize,
        start: Spot,
        case_of: &'v dyn Fn(Option<usize>) -> Option<i32>,
        findings: &'v mut Findings,
    ) -> Self {
        let (plan, slot) = (row.plan, &row.slots[index]);
        let field = &plan.outline.fields[index];
        Self { row, plan, index, field, slot, start, case_of, findings, is_sound: !slot.is_bad }
    }

    /// Appends one row, with zeroes for what is bad. Returns whether nothing is.
    pub fn push_to(mut self, column: &mut Column) -> bool {
        let Some(reader) = self.plan.readers[self.index] else { return false };
        let pushed = match (self.plan.outline.list_of(Part::Field(self.index)), self.field.field_type.shape) {
            (Some(list), _) => column.push_array(&self.members(reader.of_entry(), list)),
            (None, Shape::Single) => column.push(self.single(reader, None, self.start)),
            (None, _) => match self.array(reader) {
                Some(elements) => column.push_array(&elements),
                None => column.push(None),
            },
        };
        if let Err(error) = pushed {
            self.refuse(self.start, None, &error.to_string());
            column.push_zero();
        }
        self.is_sound
    }

    fn members(&mut self, reader: CellReader<'a>, list: usize) -> Vec<Option<Value<'v>>> {
        let mut values = Vec::new();
        for (entry, spot) in self.row.lists[list].spots.iter().enumerate() {
            // A gap is reported once for its list.
            self.is_sound &= spot.is_some();
            values.push(spot.map_or(self.filler(reader), |spot| self.single(reader, Some(entry), spot)));
        }
        self.refuse_repeats(reader, &values);
        values
    }

    /// The value in the row or the entry that starts at `around`.
    fn single(&mut self, reader: CellReader<'a>, entry: Option<usize>, around: Spot) -> Option<Value<'v>> {
        let given = self.slot.values.get(entry.unwrap_or(0)).and_then(Option::as_ref);
        let (read, spot) = match (self.use_in(entry), given) {
            (Use::Wanted, Some((text, spot))) => (reader.value(text).map(Some), *spot),
            (Use::Wanted, None) if !self.slot.is_bad => {
                let (spot, blank) = self.blank(around);
                (reader.blank(blank), spot)
            }
            (Use::Unwanted, Some((text, spot))) => {
                (self.unwanted(reader, text).map(|()| self.filler(reader)), *spot)
            }
            _ => return self.filler(reader),
        };
        read.unwrap_or_else(|cause| {
            self.refuse(spot, entry, &cause);
            self.filler(reader)
        })
    }

    /// The elements of an array of plain values, unless it is absent.
    fn array(&mut self, reader: CellReader<'a>) -> Option<Vec<Option<Value<'v>>>> {
        let (of, slot, element) = (&self.field.field_type, self.slot, reader.of_entry());
        let fixed = if let Shape::Fixed(length) = of.shape { Some(length as usize) } else { None };
        let filler = self.filler(element);
        let fillers = || (!of.optional).then(|| vec![filler; fixed.unwrap_or(0)]);
        let usage = self.use_in(None);
        if usage == Use::Unwanted {
            let mut given = slot.values.iter().flatten();
            let unwanted = given.find_map(|(text, spot)| Some((self.unwanted(element, text).err()?, *spot)));
            unwanted.inspect(|(cause, spot)| self.refuse(*spot, None, cause));
        }
        if usage != Use::Wanted
            || slot.is_bad
            || (of.optional && slot.whole.is_none() && slot.values.is_empty())
        {
            return fillers();
        }
        let whole = slot.whole.unwrap_or(self.blank(self.start).0);
        // Numbered columns may end in holes.
        let length = fixed.filter(|_| of.holes && slot.whole.is_none() && !slot.values.is_empty());
        let length = length.unwrap_or(0).max(slot.values.len());
        if fixed.is_some_and(|fixed| fixed != length) {
            let found = counted(length, "element");
            self.refuse(whole, None, &format!("the cell has {found}, but the field is {of}: correct it"));
            return fillers();
        }
        let mut values = Vec::new();
        for index in 0..length {
            let (read, spot) = match slot.values.get(index).and_then(Option::as_ref) {
                Some((text, spot)) => (element.value(text).map(Some), *spot),
                None if of.holes => (Ok(None), whole),
                None => {
                    let with_holes = FieldType { holes: true, ..of.clone() };
                    let or = if self.field.distinct {
                        String::new()
                    } else {
                        format!(", or make the field {with_holes}")
                    };
                    let heading =
                        self.plan.own_heading(self.index, Extent::Numbered(index)).or(whole.heading);
                    (Err(format!("element {} is empty: remove it{or}", index + 1)), Spot { heading, ..whole })
                }
            };
            match read {
                Ok(value) => values.push(value),
                Err(cause) => {
                    self.refuse(spot, None, &cause);
                    return fillers();
                }
            }
        }
        self.refuse_repeats(reader, &values);
        Some(values)
    }

    fn use_in(&mut self, entry: Option<usize>) -> Use {
        match self.field.case.as_ref().map(|case| (self.case_of)(entry).map(|number| case.includes(number))) {
            None | Some(Some(true)) => Use::Wanted,
            Some(Some(false)) => Use::Unwanted,
            Some(None) => {
                self.is_sound = false;
                Use::Unknown
            }
        }
    }

    /// A zero is what the column holds anyway, and what a dumped table has there.
    fn unwanted(&self, reader: CellReader<'a>, text: &Spelled<'_>) -> Result<(), String> {
        if reader.unchecked(text).is_ok_and(|value| value == zero(self.field.field_type.scalar.element())) {
            return Ok(());
        }
        let discriminator = self.field.case.as_ref().map_or("", |case| &case.discriminator);
        let text = excerpt(text.text());
        Err(format!(
            "{text} would be lost, as the case has no such member: clear it, or correct {discriminator}"
        ))
    }

    /// Where the value would stand in the row or the entry that starts at `around`, and what is there instead.
    fn blank(&self, around: Spot) -> (Spot, Blank) {
        let extent = self.plan.target_at(around).map_or(Extent::Whole, |target| target.extent);
        let own = self.plan.own_heading(self.index, extent);
        let heading = own.or(around.heading).or(self.plan.first_headings[self.index]);
        let is_cell = own.is_some() && self.plan.sheet.keys.is_none();
        (Spot { heading, ..around }, if is_cell { Blank::EmptyCell } else { Blank::Null })
    }

    fn filler(&self, reader: CellReader<'a>) -> Option<Value<'static>> {
        (!reader.is_optional()).then(|| zero(self.field.field_type.scalar.element()))
    }

    fn refuse_repeats(&mut self, reader: CellReader<'a>, values: &[Option<Value<'_>>]) {
        if !self.field.distinct || !self.is_sound {
            return;
        }
        let mut seen = HashSet::new();
        for (entry, value) in values.iter().enumerate().filter_map(|(entry, value)| Some((entry, (*value)?)))
        {
            if !seen.insert(value) {
                let spot =
                    self.slot.values.get(entry).and_then(Option::as_ref).map_or(self.start, |given| given.1);
                self.refuse(
                    spot,
                    Some(entry),
                    &self.field.repeated(&reader.shower().text(&Cell::One(value))),
                );
            }
        }
    }

    fn refuse(&mut self, spot: Spot, entry: Option<usize>, cause: &str) {
        self.plan.report(spot, Part::Field(self.index), entry, cause, self.findings);
        self.is_sound = false;
    }
}
