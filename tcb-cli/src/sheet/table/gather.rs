//! Sorts the cells of one row of a table by field and by entry, however the sheet spells its lists.

use super::cell::{Content, Spelled};
use super::findings::Findings;
use super::outline::{Extent, Part, Target};
use super::plan::{Plan, Spot};
use crate::sheet::grid::{Entry, Row};
use crate::text::counted;

/// What the cells have given one field.
#[derive(Default)]
pub(super) struct Slot<'a> {
    /// Its value or its elements, as far as any is given.
    pub values: Vec<Option<(Spelled<'a>, Spot)>>,
    /// The cell that gave a whole array.
    pub whole: Option<Spot>,
    /// A problem has been reported, so a lack of values needs no other message.
    pub is_bad: bool,
}

/// The entries of one list of records.
#[derive(Default)]
pub(super) struct Entries {
    /// The first cell of each, or none for a gap among numbered columns.
    pub spots: Vec<Option<Spot>>,
    /// A cell has given all of them, so no other can add one.
    is_closed: bool,
}

impl Entries {
    /// Whether a cell has given an entry, or said that there is none.
    pub fn is_given(&self) -> bool {
        self.is_closed || !self.spots.is_empty()
    }
}

pub(super) struct Gathered<'a> {
    pub plan: &'a Plan<'a>,
    /// By field.
    pub slots: Vec<Slot<'a>>,
    /// By branch.
    pub lists: Vec<Entries>,
    /// The values in all lists so far. `{}` is short, and stands for every member.
    list_cells: u64,
    /// They are more than the limit, which has been reported.
    pub is_past_limit: bool,
}

impl<'a> Gathered<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let slots = plan.readers.iter().map(|_| Slot::default()).collect();
        let lists = plan.outline.branches.iter().map(|_| Entries::default()).collect();
        Self { plan, slots, lists, list_cells: 0, is_past_limit: false }
    }

    pub fn clear(&mut self) {
        for slot in &mut self.slots {
            slot.values.clear();
            (slot.whole, slot.is_bad) = (None, false);
        }
        self.lists.iter_mut().for_each(|list| *list = Entries::default());
    }

    pub fn add_row(&mut self, row: &Row<'a>, findings: &mut Findings) {
        self.add_cells(row, |_| true, findings);
    }

    /// Takes only the new entries, as other cells may be merged down into the row.
    pub fn add_continuation(&mut self, row: &Row<'a>, findings: &mut Findings) {
        self.add_cells(row, |extent| extent == Extent::EntryPerRow, findings);
    }

    fn add_cells(&mut self, row: &Row<'a>, is_wanted: impl Fn(Extent) -> bool, findings: &mut Findings) {
        for cell in row.cells() {
            let heading = self.plan.headings.index_of(cell.column);
            let spot = Spot { line: row.line + cell.lines_down, row: row.number, heading };
            let Some(Target { part, extent }) = self.plan.target_at(spot).filter(|to| is_wanted(to.extent))
            else {
                continue;
            };
            let entry = match extent {
                Extent::Whole => None,
                Extent::Numbered(rank) => Some(rank),
                Extent::EntryPerRow => Some(self.entry_in_row(part, row.number)),
            };
            match part {
                Part::Field(field) => {
                    self.add_value(field, entry, spot, self.content(field, entry, cell.entry), findings)
                }
                Part::Branch(_) if cell.entry.is_spaces() => {}
                Part::Branch(branch) => self.add_nested(branch, entry, spot, cell.entry, findings),
            }
        }
    }

    /// Closing a gap would move the entries after it to other numbers than the sheet gives them.
    pub fn report_gaps(&self, findings: &mut Findings) {
        for (list, Entries { spots, .. }) in self.lists.iter().enumerate() {
            if let Some(&spot) = spots.iter().skip_while(|spot| spot.is_some()).flatten().next() {
                let (name, part) = (self.plan.outline.branches[list].name, self.plan.target_at(spot));
                let cause =
                    format!("an earlier entry of {name} is empty: fill it in, or move this one there");
                self.plan.report(
                    spot,
                    part.map_or(Part::Branch(list), |own| own.part),
                    None,
                    &cause,
                    findings,
                );
            }
        }
    }

    /// The entry that another cell of this row has started, or else a new one.
    fn entry_in_row(&self, part: Part, row: usize) -> usize {
        match (self.plan.outline.list_of(part), part) {
            (None, Part::Field(field)) => self.slots[field].values.len(),
            (list, _) => {
                let spots = list.map_or(&[][..], |list| &self.lists[list].spots);
                spots.len() - usize::from(matches!(spots.last(), Some(Some(last)) if last.row == row))
            }
        }
    }

    /// What a cell gives a field, or one entry of it.
    pub fn content<'e>(
        &self,
        field: usize,
        entry: Option<usize>,
        cell: Entry<'e>,
    ) -> Result<Content<'e>, String> {
        match self.plan.readers[field] {
            Some(reader) if entry.is_some() => reader.of_entry().content(cell),
            Some(reader) => reader.content(cell),
            None => Ok(Content::Blank),
        }
    }

    pub fn add_value(
        &mut self,
        field: usize,
        entry: Option<usize>,
        spot: Spot,
        content: Result<Content<'a>, String>,
        findings: &mut Findings,
    ) {
        let part = Part::Field(field);
        let added = match content {
            Ok(Content::Blank) => Ok(()),
            Ok(Content::One(value)) => self
                .open_entry(part, entry, spot)
                .and_then(|()| self.put(field, entry.unwrap_or(0), value, spot)),
            Ok(Content::Many(values)) => self.open_all(part, values.len(), spot).and_then(|()| {
                let slot = &mut self.slots[field];
                if slot.whole.replace(spot).is_some() || !slot.values.is_empty() {
                    return Err(GIVEN_TWICE.into());
                }
                slot.values.extend(values.into_iter().map(|value| Some((value?, spot))));
                Ok(())
            }),
            Err(cause) => self.open_entry(part, entry, spot).and(Err(cause)),
        };
        added.unwrap_or_else(|cause| self.refuse(part, entry, spot, &cause, findings));
    }

    fn put(&mut self, field: usize, index: usize, value: Spelled<'a>, spot: Spot) -> Result<(), String> {
        let Slot { values, whole, .. } = &mut self.slots[field];
        if whole.is_some() || values.get(index).is_some_and(Option::is_some) {
            return Err(GIVEN_TWICE.into());
        }
        values.resize_with(values.len().max(index + 1), || None);
        values[index] = Some((value, spot));
        Ok(())
    }

    /// Says that the part's list, if it has one, has this entry.
    pub fn open_entry(&mut self, part: Part, entry: Option<usize>, spot: Spot) -> Result<(), String> {
        let Some((list, entry)) = self.plan.outline.list_of(part).zip(entry) else { return Ok(()) };
        self.lengthen(list, entry + 1)?;
        self.lists[list].spots[entry].get_or_insert(spot);
        Ok(())
    }

    /// Says that the part's list, if it has one, has exactly `length` entries.
    pub fn open_all(&mut self, part: Part, length: usize, spot: Spot) -> Result<(), String> {
        let Some(list) = self.plan.outline.list_of(part) else { return Ok(()) };
        if length < self.lists[list].spots.len() {
            return Err(self.unequal(list, length));
        }
        self.lengthen(list, length)?;
        self.lists[list].is_closed = true;
        self.lists[list].spots.iter_mut().for_each(|first| _ = first.get_or_insert(spot));
        Ok(())
    }

    fn lengthen(&mut self, list: usize, length: usize) -> Result<(), String> {
        let added = length.saturating_sub(self.lists[list].spots.len());
        if added == 0 {
            return Ok(());
        }
        if self.lists[list].is_closed {
            return Err(self.unequal(list, length));
        }
        let members = self.plan.outline.branches[list].fields.len();
        self.list_cells = self.list_cells.saturating_add((added as u64).saturating_mul(members as u64));
        let counted = self.plan.sheet.limits.cells().check(self.list_cells);
        self.is_past_limit |= counted.is_err();
        counted.map_err(|cause| cause.to_string())?;
        self.lists[list].spots.resize(length, None);
        Ok(())
    }

    fn unequal(&self, list: usize, length: usize) -> String {
        let (name, others) = (self.plan.outline.branches[list].name, self.lists[list].spots.len());
        let own = counted(length, "element");
        format!("the cell has {own}, but another member of {name} has {others}: give each member as many")
    }

    pub fn refuse(
        &mut self,
        part: Part,
        entry: Option<usize>,
        spot: Spot,
        cause: &str,
        findings: &mut Findings,
    ) {
        self.plan.report(spot, part, entry, cause, findings);
        self.plan.outline.fields_of(part).into_iter().for_each(|field| self.slots[field].is_bad = true);
    }
}

const GIVEN_TWICE: &str = "the row gives this value twice: remove one";
