//! Excel's binary workbooks. Of a cell's format, calamine tells only whether it is a date or a duration.

use std::io::Cursor;

use anyhow::{Context, Result};
use calamine::{Reader, Xlsb};

use super::archive::Archive;
use super::workbook::{self, Area, UNREADABLE, Worksheets};
use crate::cells::Look;
use crate::sheet::{Allowance, Reading};

pub fn read(bytes: &[u8], reading: &Reading<'_>, allowance: &mut Allowance) -> Result<Worksheets> {
    Archive::open(bytes, &reading.limits)?;
    let mut xlsb = Xlsb::new(Cursor::new(bytes)).context(UNREADABLE)?;
    let since_1904 = xlsb.has_1904_epoch();
    workbook::each_sheet(xlsb.sheets_metadata().to_vec(), |name| {
        let grid = workbook::grid(allowance, |builder| {
            let merged = xlsb.merge_cells_by_sheet_name(name)?;
            let mut cells = xlsb.worksheet_cells_reader(name)?;
            while let Some(cell) = cells.next_cell()? {
                workbook::push(builder, cell.get_position(), cell.get_value(), Look::Unknown, since_1904)?;
            }
            Ok(merged.into_iter().map(Area::from).collect())
        })?;
        Ok(reading.sheet(name, grid))
    })
}
