//! Designers' sheets, from a file's bytes to typed tables. `docs/sheets.md` has the rules.
//!
//! [`read`] turns each format into the same untyped [`Sheet`], and [`Source::into_typed`] finds its
//! headings, takes types from the schema or infers them, and reads every cell.

use std::path::Path;

use anyhow::{Result, bail};

use crate::cells::{Decimal, Locale};
use crate::column_json::ColumnJson;
use crate::limits::Limits;
use crate::schema::Schema;

mod cell;
mod delimited;
mod headings;
mod infer;
mod json;
mod typed;
mod workbook;

pub use crate::schema::SheetSettings as Options;
pub use typed::Typed;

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

impl Options {
    fn locale(&self) -> Locale {
        Locale { decimal: self.decimal, date_order: self.date_order, maybe_commas: false }
    }
}

/// What a cell that is not blank holds.
#[derive(Clone, Debug, PartialEq)]
enum Entry {
    /// Text that may spell a value of any type.
    Text(String),
    /// A number that its file marks as one, so that no locale applies.
    Number(String),
    /// Text that its file marks as a string, so that it is not inferred to be anything else.
    String(String),
    /// A JSON array, with `None` for null.
    List(Vec<Option<Entry>>),
    /// What cannot be any value, with the cause and the cure.
    Bad(String),
}

impl Entry {
    fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Number(text) | Self::String(text) => Some(text),
            Self::List(_) | Self::Bad(_) => None,
        }
    }

    fn is_spaces(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }

    fn locale(&self, sheet: Locale) -> Locale {
        if matches!(self, Self::Number(_)) {
            Locale { decimal: Some(Decimal::Point), ..sheet }
        } else {
            sheet
        }
    }
}

#[derive(Debug, Default)]
struct Row {
    /// As a spreadsheet shows it, from 1.
    number: usize,
    /// By ascending column. Blanks are left out, so that one far-off cell costs nothing.
    cells: Vec<(usize, Entry)>,
}

impl Row {
    fn get(&self, column: usize) -> Option<&Entry> {
        self.cells.binary_search_by_key(&column, |&(at, _)| at).ok().map(|index| &self.cells[index].1)
    }

    fn filled(&self) -> impl Iterator<Item = &(usize, Entry)> {
        self.cells.iter().filter(|(_, entry)| !entry.is_spaces())
    }
}

/// Rows of cells that have no types yet.
#[derive(Debug, Default)]
pub struct Sheet {
    /// JSON names its columns. Other sheets have their headings in one of the rows.
    keys: Option<Vec<String>>,
    rows: Vec<Row>,
    locale: Locale,
    header_row: Option<usize>,
}

impl Sheet {
    /// A sheet of the rows that are not blank.
    fn of_grid(mut rows: Vec<Row>, options: &Options) -> Self {
        rows.retain(|row| row.filled().next().is_some());
        Self {
            keys: None,
            rows,
            locale: options.locale(),
            header_row: options.header_row.map(|rows| rows.last),
        }
    }
}

/// What an input holds for one table.
#[derive(Debug)]
pub enum Content {
    /// Cells to be given types.
    Sheet(Sheet),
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
pub const EXTENSIONS: &[&str] = &["csv", "tsv", "xlsx", "xlsm", "json", "jsonl", "ndjson"];

/// The tables in a file's `bytes`. `path` gives the format and the names; it is not opened.
pub fn read(path: &Path, bytes: Vec<u8>, reading: &Reading<'_>) -> Result<Vec<Source>> {
    let name = reading.table.map_or_else(|| crate::files::stem(path), str::to_owned);
    let declared = reading.schema.and_then(|schema| schema.table(&name));
    let options = &declared.map_or(reading.options.clone(), |table| table.sheet.or(reading.options));
    let bytes = &bytes[..];
    let file = path.display().to_string();
    let extension = crate::files::extension(path);
    // Bytes that are not text become U+FFFD here, and are reported with their cells.
    let decode = || encoding_rs::UTF_8.decode(bytes);
    let tables = match extension.as_str() {
        "csv" | "tsv" | "txt" => {
            let (text, _, damaged) = decode();
            let delimiter =
                options.delimiter.map(|delimiter| delimiter.0).or((extension == "tsv").then_some(b'\t'));
            vec![(None, Content::Sheet(delimited::read(&text, damaged, delimiter, options)))]
        }
        "json" | "jsonl" | "ndjson" => {
            let (text, _, damaged) = decode();
            json::read(&file, &text, damaged, extension != "json", options)?
        }
        "xlsx" | "xlsm" => workbook::read(&file, bytes, options)?,
        _ => bail!("{file}: this is not a sheet that tcb reads: save it as .csv, .tsv, .xlsx or .json"),
    };
    let source = |(sheet, content): (Option<String>, _)| Source {
        origin: sheet.as_ref().map_or(file.clone(), |sheet| format!("{file}, sheet {sheet}")),
        name: sheet.map_or_else(|| crate::files::stem(path), |sheet| sheet.trim().into()),
        content,
    };
    Ok(tables.into_iter().map(source).collect())
}

const NOT_UTF8: &str = "is not UTF-8: save the file as UTF-8 (in Excel, as \"CSV UTF-8\")";

/// A column's letters in a spreadsheet: A to Z, then AA.
fn column_letters(column: usize) -> String {
    let before = if column < 26 { String::new() } else { column_letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
