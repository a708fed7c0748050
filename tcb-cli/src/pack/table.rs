//! One sheet, from its cells to the bytes of its file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use tcb_core::File;

use super::merge::Origins;
use crate::expansion;
use crate::integrity::{Cause, Fault, Loaded};
use crate::limits::{self, Limits};
use crate::problems::Problems;
use crate::schema::{Field, fold_name};
use crate::sheet::{Reading, Source, Typed};

/// A table that is encoded. Its values are not kept, so that a pack holds only those of the tables in hand.
pub struct Packed<'s> {
    /// Its fields, and where its rows and columns came from. `data` is empty.
    pub sheet: Typed,
    /// The file that holds the sheet.
    pub source: PathBuf,
    /// `--table` gave it a name that is not its sheet's.
    pub is_renamed: bool,
    /// How many rows it has.
    pub rows: usize,
    /// How many columns it has.
    pub columns: usize,
    /// Its file. There is none if the table cannot be written.
    pub bytes: Vec<u8>,
    /// As a game with the schema loads it.
    pub loaded: Option<Loaded<'s>>,
    /// Something about it has been reported.
    pub has_problems: bool,
    /// What merging did, for the user.
    pub remarks: Vec<String>,
    /// It is a row set with no sheet of its own, and holds the plain rows.
    pub(super) lacks_sheet: bool,
    /// If it is merged from several sheets, which of them gave each cell.
    pub(super) origins: Option<Origins>,
    /// For each row of the file, its index in the sheet. It is empty unless the rows were sorted.
    order: Vec<usize>,
}

impl<'s> Packed<'s> {
    /// Types, sorts, encodes and loads one sheet of the file at `path`. `None` if there is not even a partial table.
    pub fn new(
        source: Source,
        path: &Path,
        reading: &Reading<'s>,
        sort_by: &[String],
        problems: &mut Problems,
    ) -> Option<Self> {
        let problems_before = problems.messages().len();
        let name = reading.table.map_or(source.name.clone(), Into::into);
        let is_renamed = fold_name(&name) != fold_name(&source.name);
        let mut sheet = Source { name, ..source }.into_typed(reading.schema, problems)?;
        problems.append(std::mem::take(&mut sheet.ambiguities));
        let packed = Self::of_typed(sheet, path, reading, sort_by, problems);
        Some(Self { is_renamed, has_problems: problems.messages().len() > problems_before, ..packed })
    }

    /// Sorts, encodes and loads rows that have their types.
    pub(super) fn of_typed(
        mut sheet: Typed,
        path: &Path,
        reading: &Reading<'s>,
        sort_by: &[String],
        problems: &mut Problems,
    ) -> Self {
        let problems_before = problems.messages().len();
        let data = std::mem::take(&mut sheet.data);
        let (rows, columns) = (data.rows, data.columns.len());
        let declared = reading.schema.and_then(|schema| schema.rows(&sheet.table.name));
        let table = declared.map_or(&sheet.table, |rows| rows.table);
        let tags: Vec<_> = sort_by.iter().filter_map(|column| Some(table.column(column)?.tag)).collect();
        let encoded = encode(data, &tags).and_then(|(bytes, order)| {
            sheet.notes.extend(
                check_limits(&bytes, reading.limits)?.map(|cause| format!("{}: {cause}", sheet.origin)),
            );
            Ok((bytes, order))
        });
        let (bytes, order) = problems.keep(encoded.context(sheet.origin.clone())).unwrap_or_default();

        let load = |schema: &'s crate::schema::Schema| {
            let rows = schema.rows(&sheet.table.name)?;
            Some(
                Loaded::new(&bytes, reading.limits.loader_options(), rows.table, schema).of_set(&rows.suffix),
            )
        };
        let loaded = reading.schema.filter(|_| !bytes.is_empty()).and_then(load);
        let has_problems = problems.messages().len() > problems_before;
        Self {
            sheet,
            source: path.into(),
            is_renamed: false,
            rows,
            columns,
            bytes,
            loaded,
            has_problems,
            remarks: Vec::new(),
            lacks_sheet: false,
            origins: None,
            order,
        }
    }

    /// Gives the fields these tags, in their order.
    pub(super) fn retag(&mut self, tags: &[u32], limits: Limits) -> Result<()> {
        let fields = &mut self.sheet.table.fields;
        if !fields.iter().map(|field| &field.tag).eq(tags) {
            let mut data =
                tcb_write::Table::decode(&File::open_with(&self.bytes, &limits.loader_options())?)?;
            for ((field, column), &tag) in fields.iter_mut().zip(&mut data.columns).zip(tags) {
                (field.tag, column.tag) = (tag, tag);
            }
            self.bytes = data.encode()?;
        }
        Ok(())
    }

    /// Records the table's faults, each at the cell of the sheet that holds it.
    pub fn report(&self, faults: &[Fault<'_>], problems: &mut Problems) {
        let sheet = &self.sheet;
        for fault in faults.iter().filter(|fault| !self.follows_from_bad_cells(fault)) {
            let place = match (fault.row(), fault.field) {
                (Some(row), Some(field)) => {
                    let element = if let Cause::Dangling { element, .. } = fault.cause { element } else { 0 };
                    self.place(row, element, field)
                }
                (_, Some(field)) => format!("{}, column {}", sheet.origin, field.name),
                (_, None) => sheet.origin.clone(),
            };
            let call = |row| match fault.field.filter(|_| self.origins.is_some()) {
                Some(field) => self.place(row, 0, field),
                None => format!("row {}", sheet.row_number(self.row_in_sheet(row))),
            };
            problems.add(place, fault.text(call));
        }
    }

    /// The cell that gave an element of a row of the file.
    fn place(&self, row: usize, element: usize, field: &Field) -> String {
        match &self.origins {
            Some(origins) => origins.place(self.row_in_sheet(row), element, field),
            None => self.sheet.place_of_element(self.row_in_sheet(row), element, field),
        }
    }

    /// A cell that could not be read has been reported, and holds a zero that is not the designer's.
    fn follows_from_bad_cells(&self, fault: &Fault<'_>) -> bool {
        let Some(field) = fault.field else { return self.has_problems };
        let is_bad = |row, field| self.sheet.is_bad(self.row_in_sheet(row), field);
        match fault.cause {
            Cause::Duplicate { row, first, .. } => {
                let keys = fault.table.keys.iter().filter(|key| key.fields[0] == field.name);
                let mut fields = keys.flat_map(|key| &key.fields).filter_map(|name| fault.table.field(name));
                fields.any(|field| is_bad(row, field) || is_bad(first, field))
            }
            Cause::LongKey { row, .. } | Cause::Dangling { row, .. } => is_bad(row, field),
            Cause::More(_) | Cause::Refused(_) => self.has_problems,
        }
    }

    fn row_in_sheet(&self, row: usize) -> usize {
        self.order.get(row).copied().unwrap_or(row)
    }
}

/// The file, and the order of its rows if there are tags to sort by.
fn encode(mut data: tcb_write::Table, sort_by: &[u32]) -> Result<(Vec<u8>, Vec<usize>)> {
    let mut order = Vec::new();
    if !sort_by.is_empty() {
        order = data.order_by(sort_by)?;
        data.columns.iter_mut().for_each(|column| column.reorder(&order));
    }
    Ok((data.encode()?, order))
}

/// Refuses a file that a game or another command would refuse. If the limits are lifted, it only returns a note.
fn check_limits(bytes: &[u8], limits: Limits) -> Result<Option<String>> {
    let measure = |options| {
        let file = File::open_with(bytes, &options)?;
        file.columns().try_for_each(|column| tcb_write::measure(&column).map(drop)).map(|()| file)
    };
    let file = measure(limits.loader_options()).map_err(|error: tcb_core::Error| {
        anyhow!("a game would refuse the table: {error}{}", limits::cure(error))
    })?;
    limits.bytes().check(bytes.len() as u64)?;
    expansion::check(&file, limits)?;
    let refusal = limits.are_lifted().then(|| measure(Default::default()).err()).flatten();
    Ok(refusal.map(|error| format!("a reader with the default limits will refuse the table: {error}")))
}
