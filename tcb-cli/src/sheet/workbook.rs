//! Excel workbooks, a sheet a table.

use std::collections::BTreeMap;
use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use calamine::{DataRef, ExcelDateTime, Reader, SheetType, Xlsx};

use super::{Content, Entry, Options, Row, Sheet};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) fn read(file: &str, bytes: &[u8], options: &Options) -> Result<Vec<(Option<String>, Content)>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).with_context(|| {
        format!("{file}: cannot read it as a workbook; save it as .xlsx, with no password")
    })?;
    let mut tables = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && !sheet.name.starts_with('#') {
            let rows =
                rows(&mut workbook, &sheet.name).with_context(|| format!("{file}, sheet {}", sheet.name))?;
            let content = Sheet::of_grid(rows, options);
            if !content.rows.is_empty() {
                tables.push((Some(sheet.name), Content::Sheet(content)));
            }
        }
    }
    ensure!(!tables.is_empty(), "{file}: every sheet is empty, or has a name that starts with #");
    Ok(tables)
}

/// Reads cell by cell: a dense range would be huge for one stray cell in a far corner.
fn rows(workbook: &mut Workbook<'_>, sheet: &str) -> Result<Vec<Row>> {
    let merged = workbook.merge_cells_by_sheet_name(sheet)?;
    let mut rows: BTreeMap<u32, BTreeMap<usize, Entry>> = BTreeMap::new();
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        if let Some(entry) = entry(cell.value, cell.formula.is_some()) {
            rows.entry(cell.pos.0).or_default().insert(cell.pos.1 as usize, entry);
        }
    }
    // A cell merged downwards is stored once, and meant for each of its rows.
    for area in merged.iter().filter(|area| area.start.0 < area.end.0) {
        let column = area.start.1 as usize;
        if let Some(entry) = rows.get(&area.start.0).and_then(|row| row.get(&column)).cloned() {
            rows.range_mut(area.start.0..=area.end.0)
                .for_each(|(_, row)| drop(row.insert(column, entry.clone())));
        }
    }
    let row = |(index, cells): (u32, BTreeMap<_, _>)| Row {
        number: index as usize + 1,
        cells: Vec::from_iter(cells),
    };
    Ok(rows.into_iter().map(row).collect())
}

fn entry(value: DataRef<'_>, is_formula: bool) -> Option<Entry> {
    let text = |text: &str| (!text.is_empty()).then(|| Entry::Text(text.replace("\r\n", "\n")));
    Some(match value {
        DataRef::Empty if is_formula => Entry::Bad(
            "the formula has no saved result: open the workbook in a spreadsheet and save it".into(),
        ),
        DataRef::Empty => return None,
        DataRef::SharedString(string) => text(string)?,
        DataRef::String(string) | DataRef::DateTimeIso(string) | DataRef::DurationIso(string) => {
            text(&string)?
        }
        DataRef::Bool(value) => text(if value { "TRUE" } else { "FALSE" })?,
        DataRef::Int(value) => Entry::Number(value.to_string()),
        // Excel keeps 15 digits. The exponent stops a longer integer from passing as exact.
        DataRef::Float(value) if value.abs() >= 1e15 => Entry::Number(format!("{value:e}")),
        DataRef::Float(value) => Entry::Number(value.to_string()),
        DataRef::DateTime(value) => time(&value),
        DataRef::Error(error) => Entry::Bad(format!("the cell shows the error {error}: correct its formula")),
    })
}

/// As a CSV file would spell it, to the millisecond that Excel keeps.
fn time(value: &ExcelDateTime) -> Entry {
    const DAYS_TO_YEAR_10000: f64 = 2_958_466.0;
    let days = value.as_f64();
    if days.is_nan() || days.abs() >= DAYS_TO_YEAR_10000 {
        return Entry::Bad(format!("{days} is formatted as a date and is not one: change the cell's format"));
    }
    let clock = |milliseconds: i64| {
        let ticks = tcb_write::Cell::One(tcb_write::Value::I64(milliseconds * 10_000));
        crate::cells::Shower { scalar: &crate::schema::Scalar::Duration, labels: None }.text(&ticks)
    };
    if value.is_duration() || days < 1.0 {
        return Entry::Text(clock((days * 86_400_000.0).round() as i64));
    }
    let (year, month, day, hour, minute, second, milli) = value.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    Entry::Text(match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    })
}
