//! Designers' sheets, from a file's bytes to typed tables. `docs/sheets.md` has the rules.
//!
//! There are two steps. [`read`] has `formats` turn any file into the same `grid` of untyped cells. Then
//! [`Source::into_typed`] has `table` find the headings and the data in it, and read every cell as its type.
//! Neither prints or shares anything, so tables can be read on several threads.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::column_json::ColumnJson;
use crate::limits::Limits;
use crate::schema::Schema;

mod allowance;
mod formats;
pub(crate) mod grid;
mod table;

pub use crate::schema::SheetSettings as Options;
use allowance::Allowance;
use formats::{delimited, json, ods, xls, xlsb, xlsx};
use grid::Grid;
pub use table::{Coverage, Mention, Need, Typed, units};

/// What applies to the files of one run.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    /// The settings from the command line.
    pub options: &'a Options,
    /// It may have settings of its own for each table.
    pub schema: Option<&'a Schema>,
    /// The table that a file of one sheet holds, if the user has named it.
    pub table: Option<&'a str>,
    /// How much a file may hold.
    pub limits: Limits,
}

impl<'a> Reading<'a> {
    fn declared(&self, sheet: &str) -> Option<&'a crate::schema::Table> {
        Some(self.schema?.rows(self.table.unwrap_or(sheet.trim()))?.table)
    }

    fn settings(&self, sheet: &str) -> Options {
        self.declared(sheet).map_or_else(|| self.options.clone(), |table| table.sheet.or(self.options))
    }

    /// The sheet of this name, with nothing known of it but its cells.
    fn sheet(&self, name: &str, grid: Grid) -> Sheet {
        let (settings, limits) = (self.settings(name), self.limits);
        Sheet {
            grid,
            keys: None,
            nulls: Vec::new(),
            maybe_commas: false,
            notes: Vec::new(),
            settings,
            limits,
        }
    }
}

/// Cells that have no types yet, and what their file and the user say about them.
#[derive(Debug)]
pub struct Sheet {
    grid: Grid,
    /// JSON names its columns, which stand here with their indices. Other sheets have their headings among the rows.
    keys: Option<Vec<(usize, String)>>,
    /// The numbers of the rows and the columns where JSON says null, ascending. The grid has no cell there.
    nulls: Vec<(u32, u32)>,
    /// The file may come from a place where the comma is the decimal mark.
    maybe_commas: bool,
    /// What was left out of the grid.
    notes: Vec<String>,
    settings: Options,
    limits: Limits,
}

impl Sheet {
    /// Its cells, unless they are JSON's.
    pub(crate) fn spreadsheet_grid(&self) -> Option<&Grid> {
        self.keys.is_none().then_some(&self.grid)
    }
}

/// What an input holds for one table.
#[derive(Debug)]
pub enum Content {
    /// Cells to be given types.
    Sheet(Box<Sheet>),
    /// Column JSON, which has its own.
    Columns(ColumnJson),
}

/// One table of an input file.
#[derive(Debug)]
pub struct Source {
    /// The worksheet's name, or the file's without its extension.
    pub name: String,
    /// The file and sheet, for messages.
    pub origin: String,
    /// Its rows.
    pub content: Content,
}

/// The extensions of the files that [`read`] takes from a folder.
pub const EXTENSIONS: &[&str] =
    &["csv", "tsv", "xlsx", "xlsm", "xlsb", "xls", "ods", "json", "jsonl", "ndjson"];

/// The tables in a file's `bytes`. `path` gives the format and the names; it is not opened.
pub fn read(path: &Path, bytes: Vec<u8>, reading: &Reading<'_>) -> Result<Vec<Source>> {
    let (file, stem) = (path.display().to_string(), crate::files::stem(path));
    let tables = tables(&crate::files::extension(path), &stem, &bytes, reading).context(file.clone())?;
    let source = |(sheet, content): (Option<String>, _)| Source {
        origin: sheet.as_ref().map_or(file.clone(), |sheet| format!("{file}, sheet {sheet}")),
        name: sheet.map_or(stem.clone(), |sheet| sheet.trim().into()),
        content,
    };
    Ok(tables.into_iter().map(source).collect())
}

/// A file's tables, with their names if it gives them any.
type Tables = Vec<(Option<String>, Content)>;

fn tables(extension: &str, stem: &str, bytes: &[u8], reading: &Reading<'_>) -> Result<Tables> {
    reading.limits.bytes().check(bytes.len() as u64)?;
    let allowance = &mut Allowance::new(reading.limits);
    let worksheets = match extension {
        "csv" | "tsv" | "txt" => {
            let sheet = delimited::read(stem, bytes, extension == "tsv", reading, allowance)?;
            return Ok(vec![(None, Content::Sheet(sheet.into()))]);
        }
        "jsonl" | "ndjson" => return json::read_lines(stem, bytes, reading, allowance),
        _ if bytes.is_empty() => bail!("the file is empty: save it again"),
        "json" => return json::read(stem, bytes, reading, allowance),
        "xlsx" | "xlsm" => xlsx::read(bytes, reading, allowance)?,
        "xlsb" => xlsb::read(bytes, reading, allowance)?,
        "xls" => xls::read(bytes, reading, allowance)?,
        "ods" => ods::read(bytes, reading, allowance)?,
        _ => bail!("this is not a sheet that tcb reads: save it as .csv, .tsv, .xlsx, .ods or .json"),
    };
    let filled = worksheets.into_iter().filter(|(_, sheet)| sheet.grid.rows().any(|row| !row.is_blank()));
    let tables: Tables = filled.map(|(name, sheet)| (Some(name), Content::Sheet(sheet.into()))).collect();
    ensure!(!tables.is_empty(), "every sheet is empty, or has a name that starts with #");
    Ok(tables)
}

/// A column's letters in a spreadsheet: A to Z, then AA.
pub(crate) fn column_letters(column: usize) -> String {
    let before = if column < 26 { String::new() } else { column_letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
