//! The report as text.

use std::io::{self, Write};

use super::Report;
use super::sheet::{self, Sheet};
use crate::text::{Grid, counted, for_terminal};

/// The totals, then each table.
pub fn print(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if report.tables.len() > 1 {
        let (bytes, tables) = (counted(report.bytes as usize, "byte"), counted(report.tables.len(), "table"));
        writeln!(out, "{bytes} in {tables}")?;
        grid(sheet::tables(report), out)?;
        grid(sheet::encodings(report), out)?;
        writeln!(out)?;
    }
    for (index, table) in report.tables.iter().enumerate() {
        let (rows, bytes) = (counted(table.rows, "row"), counted(table.bytes as usize, "byte"));
        let (gap, path) = (if index == 0 { "" } else { "\n" }, for_terminal(&table.path));
        writeln!(out, "{gap}{path}: {rows}, {bytes}, {} of them header", table.header_bytes)?;
        grid(sheet::columns(table), out)?;
        grid(sheet::candidates(table), out)?;
        if let Some(words) = table.sorted_in_words() {
            writeln!(out, "\n{}", for_terminal(&words))?;
            grid(sheet::sorted(table), out)?;
        }
    }
    if report.tables.len() == 1 {
        grid(sheet::encodings(report), out)?;
    }
    Ok(())
}

fn grid(sheet: Sheet, out: &mut dyn Write) -> io::Result<()> {
    let mut grid = Grid::new(sheet.headings);
    sheet.rows.into_iter().for_each(|row| grid.row(row));
    writeln!(out)?;
    grid.print(out)
}
