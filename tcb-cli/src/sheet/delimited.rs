//! CSV and TSV.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::{Entry, NOT_UTF8, Options, Row, Sheet};
use crate::cells::{Decimal, uses_mark};
use crate::text::excerpt;

pub(super) fn parse_delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !matches!(byte, b'"' | b'\r' | b'\n') => Ok(byte),
        _ => Err("give one ASCII character, or `tab`"),
    }
}

pub(super) fn read(text: &str, damaged: bool, delimiter: Option<u8>, options: &Options) -> Sheet {
    let text = with_unix_line_ends(text);
    // Excel reads a first line of `sep=;` and does not show it as a row.
    let declared = text.strip_prefix("sep=").and_then(|rest| rest.split_once('\n'));
    let declared = declared.and_then(|(delimiter, rest)| Some((parse_delimiter(delimiter).ok()?, rest)));
    let text = declared.map_or(&*text, |(_, rest)| rest).trim_start_matches('\u{feff}');
    let delimiter = delimiter.or(declared.map(|(delimiter, _)| delimiter)).unwrap_or_else(|| detect(text));
    let text = &*without_padding(text, delimiter);

    let mut reader = reader(text, delimiter);
    let (mut record, mut rows, mut number, mut start) = (StringRecord::new(), Vec::new(), 0, 0);
    // Nothing can fail: the text is UTF-8, in memory, and rows may have any length.
    while reader.read_record(&mut record).unwrap_or(false) {
        let end = reader.position().byte() as usize;
        let raw = text.get(start..end).unwrap_or_default();
        let line = raw.trim_start_matches(['\r', '\n']);
        let ends_last_line = raw.starts_with('\n') && text[..start].ends_with('\r');
        number += 1 + raw[..raw.len() - line.len()].matches('\n').count() - usize::from(ends_last_line);
        let misquoted = first_misquoted(line, &record);
        let cells = record.iter().enumerate().filter_map(|(column, cell)| {
            let cause = if misquoted == Some(column) {
                "has a stray or unclosed quote: put quotes around the cell and double those inside it"
            } else if damaged && cell.contains(char::REPLACEMENT_CHARACTER) {
                NOT_UTF8
            } else if cell.contains('\0') {
                "holds a NUL character: remove it, or if the file is UTF-16, save it as UTF-8"
            } else {
                return (!cell.is_empty()).then(|| (column, Entry::Text(cell.into())));
            };
            Some((column, Entry::Bad(format!("{} {cause}", excerpt(cell)))))
        });
        let mut row =
            Row { number, cells: Vec::with_capacity(record.iter().filter(|cell| !cell.is_empty()).count()) };
        row.cells.extend(cells);
        rows.push(row);
        start = end;
    }
    let mut sheet = Sheet::of_grid(rows, options);
    let uses = |mark| {
        let mut texts = sheet.rows.iter().flat_map(|row| &row.cells).filter_map(|(_, entry)| entry.text());
        texts.any(|text| uses_mark(text) == Some(mark))
    };
    // Excel saves with semicolons where the comma is the decimal mark.
    sheet.locale.maybe_commas =
        delimiter != b',' && (uses(Decimal::Comma) || (delimiter == b';' && !uses(Decimal::Point)));
    sheet
}

/// A file whose line ends were converted has had those inside its cells converted too.
fn with_unix_line_ends(text: &str) -> Cow<'_, str> {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => text.replace("\r\n", "\n").into(),
        Some([b'\r', ..]) => text.replace('\r', "\n").into(),
        _ => text.into(),
    }
}

/// A file typed as `a, b, c` has a space after every delimiter, which is not part of the cells.
fn without_padding(text: &str, delimiter: u8) -> Cow<'_, str> {
    let padded =
        |record: &StringRecord| record.iter().skip(1).all(|cell| cell.is_empty() || cell.starts_with(' '));
    let mut records = reader(text, delimiter).into_records().flatten();
    let mut table =
        records.by_ref().filter(|record| record.iter().skip(1).any(|cell| !cell.is_empty())).take(2);
    // Two rows, since a title may have a comma in it and headings may have stray spaces.
    if !(table.next().is_some_and(|row| padded(&row))
        && table.all(|row| padded(&row) || row.as_slice().contains('"')))
    {
        return text.into();
    }
    let (mut quoted, mut after_delimiter) = (false, false);
    let keep = |&c: &char| {
        let is_padding = after_delimiter && c == ' ';
        quoted ^= c == '"';
        after_delimiter = !quoted && c == char::from(delimiter);
        !is_padding
    };
    text.chars().filter(keep).collect::<String>().into()
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// The delimiter that splits most of the first rows into one number of cells; a comma if none does.
fn detect(text: &str) -> u8 {
    let agreement = |delimiter| {
        let records = reader(text, delimiter).into_records().take(50).flatten();
        let widths: Vec<_> = records.map(|record| record.len()).collect();
        let rows_of = |width| widths.iter().filter(|&&other| other == width).count();
        let split = widths.iter().filter(|&&width| width > 1);
        let mostly_split = split.clone().count() * 2 >= widths.len();
        split.map(|&width| (rows_of(width), width)).max().filter(|_| mostly_split)
    };
    b"|\t;,".iter().copied().max_by_key(|&delimiter| agreement(delimiter)).unwrap_or(b',')
}

/// The csv crate forgives any quoting, which can swallow rows. A cell must be spelled as it was read.
fn first_misquoted(mut line: &str, record: &StringRecord) -> Option<usize> {
    if !line.contains('"') {
        return None;
    }
    record.iter().position(|cell| {
        let spelled: Cow<'_, str> = if line.starts_with('"') {
            format!("\"{}\"", cell.replace('"', "\"\"")).into()
        } else {
            cell.into()
        };
        line.strip_prefix(&*spelled).map(|rest| line = rest.get(1..).unwrap_or_default()).is_none()
    })
}
