//! Excel's workbooks of XML. They are read cell by cell: a range would be huge for one stray cell in a far corner.

use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;

use anyhow::{Context, Result};
use calamine::{DataRef, Reader, Style, Xlsx};

use super::archive::{Archive, attribute};
use super::workbook::{self, Area, UNCALCULATED, UNREADABLE, Worksheets};
use crate::cells::Look;
use crate::schema::sheet::RowUse;
use crate::sheet::grid::{Builder, Cell};
use crate::sheet::{Allowance, Reading, Sheet};

struct Workbook<'a> {
    xlsx: Xlsx<Cursor<&'a [u8]>>,
    /// Its writer has left the formulas for a spreadsheet to calculate.
    awaits_calculation: bool,
    /// Of each Excel table that has a row of totals, by its name: the row's number and its columns.
    totals: HashMap<String, Area>,
}

pub fn read(bytes: &[u8], reading: &Reading<'_>, allowance: &mut Allowance) -> Result<Worksheets> {
    let mut archive = Archive::open(bytes, &reading.limits)?;
    let mut workbook = Workbook::open(bytes, &mut archive).context(UNREADABLE)?;
    workbook::each_sheet(workbook.xlsx.sheets_metadata().to_vec(), |name| {
        let settings = reading.settings(name);
        let totals =
            if settings.totals == Some(RowUse::Data) { BTreeMap::new() } else { workbook.totals_in(name) };
        let grid = workbook::grid(allowance, |builder| {
            workbook.fill(name, &totals, builder)?;
            Ok(workbook.xlsx.merge_cells_by_sheet_name(name)?.into_iter().map(Area::from).collect())
        })?;
        let untold = totals.keys().filter(|_| settings.totals.is_none());
        let notes =
            untold.map(|(row, _)| format!("skipped row {row}, the totals of an Excel table")).collect();
        Ok(Sheet { notes, ..reading.sheet(name, grid) })
    })
}

/// Runs of cells in one row: the last column, by the row's number and the first column.
type Runs = BTreeMap<(usize, usize), usize>;

impl<'a> Workbook<'a> {
    /// calamine tells neither how a workbook was calculated nor whether a table has totals.
    fn open(bytes: &'a [u8], archive: &mut Archive<'_>) -> Result<Self> {
        let mut workbook =
            Self { xlsx: Xlsx::new(Cursor::new(bytes))?, awaits_calculation: false, totals: HashMap::new() };
        for part in archive.names() {
            if part.ends_with("workbook.xml")
                && let Some(calculation) = archive.find(&part, "calcPr")?
            {
                let flag = |name| {
                    anyhow::Ok(attribute(&calculation, name)?.map(|flag| flag == "1" || flag == "true"))
                };
                workbook.awaits_calculation =
                    flag("fullCalcOnLoad")? == Some(true) || flag("calcCompleted")? == Some(false);
            } else if part.contains("/tables/")
                && part.ends_with(".xml")
                && let Some(table) = archive.find(&part, "table")?
                && attribute(&table, "totalsRowCount")?.is_some_and(|count| count != "0")
            {
                let area = attribute(&table, "ref")?.and_then(|cells| last_row(&cells));
                workbook.totals.extend(attribute(&table, "displayName")?.zip(area));
            }
        }
        if !workbook.totals.is_empty() {
            workbook.xlsx.load_tables()?;
        }
        Ok(workbook)
    }

    fn totals_in(&self, sheet: &str) -> Runs {
        let tables = if self.totals.is_empty() { Vec::new() } else { self.xlsx.table_names_in_sheet(sheet) };
        let areas = tables.into_iter().filter_map(|table| self.totals.get(table));
        areas.map(|area| ((*area.rows.end(), *area.columns.start()), *area.columns.end())).collect()
    }

    fn fill(&mut self, sheet: &str, left_out: &Runs, builder: &mut Builder<'_>) -> Result<()> {
        let (uncalculated, since_1904) = (self.uncalculated(sheet)?, self.xlsx.has_1904_epoch());
        let mut cells = self.xlsx.worksheet_cells_reader(sheet)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            let position = cell.get_position();
            let (row, column) = (position.0 as usize + 1, position.1 as usize);
            if left_out.range((row, 0)..=(row, column)).next_back().is_some_and(|(_, &last)| column <= last) {
                continue;
            }
            if uncalculated.binary_search(&position).is_ok() {
                builder.push(row, Cell::new(column, UNCALCULATED))?;
            } else {
                workbook::push(
                    builder,
                    position,
                    cell.get_value(),
                    look(cells.styles().get(style)),
                    since_1904,
                )?;
            }
        }
        Ok(())
    }

    /// The formulas that have no result, in order. calamine gives a cell's formula or its style, not both.
    fn uncalculated(&mut self, sheet: &str) -> Result<Vec<(u32, u32)>> {
        let (mut cells, mut found) = (self.xlsx.worksheet_cells_reader(sheet)?, Vec::new());
        while let Some(cell) = cells.next_cell_with_formula_metadata()? {
            let is_placeholder = self.awaits_calculation && workbook::is_placeholder(&cell.value);
            if cell.formula.is_some() && (is_placeholder || cell.value == DataRef::Empty) {
                found.push(cell.pos);
            }
        }
        Ok(found)
    }
}

fn look(style: Option<&Style>) -> Look<'_> {
    let Some(format) = style.and_then(|style| style.number_format.as_ref()) else { return Look::General };
    match (format.format_id, format.format_code.as_str()) {
        (Some(14 | 22), _) => Look::LocalDate,
        // These built-in formats differ from one language to the next, and calamine calls them General.
        (Some(5..=8 | 23..=36 | 50..=81), "General") => Look::Unknown,
        (_, "@") => Look::General,
        (_, code) if code.eq_ignore_ascii_case("general") => Look::General,
        (_, code)
            if code.to_ascii_uppercase().starts_with("[$-F800]") || code.starts_with("[$-x-sysdate]") =>
        {
            Look::LocalDate
        }
        (_, code) => Look::Format(code),
    }
}

/// The last row of a range such as `B2:D9`.
fn last_row(cells: &str) -> Option<Area> {
    let corner = |cell: &str| {
        let (letters, row) =
            cell.split_at(cell.find(|c: char| !c.is_ascii_uppercase()).filter(|at| (1..=3).contains(at))?);
        let column = letters.bytes().fold(0, |column, letter| column * 26 + usize::from(letter - b'A') + 1);
        Some((row.parse::<usize>().ok()?, column - 1))
    };
    let (first, last) = cells.split_once(':')?;
    let ((_, left), (row, right)) = (corner(first)?, corner(last)?);
    Some(Area { rows: row..=row, columns: left..=right })
}
