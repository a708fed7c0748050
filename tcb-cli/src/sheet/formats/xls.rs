//! Excel's workbooks from before 2007. Of a cell's format, calamine tells only whether it is a date or a duration.

use std::io::{Cursor, Read};

use anyhow::{Context, Result};
use calamine::{Data, DataRef, Range, Reader, Xls, XlsError, XlsOptions};

use super::workbook::{self, Area, UNCALCULATED, UNREADABLE, Worksheets};
use crate::cells::Look;
use crate::limits::{Exceeded, Limits};
use crate::sheet::grid::{Builder, Cell};
use crate::sheet::{Allowance, Reading};

pub fn read(bytes: &[u8], reading: &Reading<'_>, allowance: &mut Allowance) -> Result<Worksheets> {
    let mut xls = open(bytes, &reading.limits)?;
    workbook::each_sheet(xls.sheets_metadata().to_vec(), |name| {
        let grid = workbook::grid(allowance, |builder| {
            fill(&xls.worksheet_range(name)?, &xls.worksheet_formula(name)?, xls.has_1904_epoch(), builder)?;
            Ok(xls.merge_cells_by_sheet_name(name)?.into_iter().map(Area::from).collect())
        })?;
        Ok(reading.sheet(name, grid))
    })
}

/// calamine reads all sheets at once, with their empty cells and with a copy of its text in each cell.
fn open<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Xls<Cursor<&'a [u8]>>> {
    limits.text().check(repeated_text(bytes).unwrap_or(0))?;
    let mut options = XlsOptions::default();
    options.max_cells =
        usize::try_from(limits.blanks().most).unwrap_or(usize::MAX).saturating_add(bytes.len());
    match Xls::new_with_options(Cursor::new(bytes), options) {
        Err(XlsError::CellLimitExceeded { .. }) => Err(Exceeded(limits.blanks()).into()),
        other => other.context(UNREADABLE),
    }
}

fn fill(
    values: &Range<Data>,
    formulas: &Range<String>,
    since_1904: bool,
    builder: &mut Builder<'_>,
) -> Result<()> {
    let value = |position| values.get_value(position).map_or(DataRef::Empty, borrow);
    // The file does not say whether it was calculated, but then some formula would have a result.
    let never_calculated = positions(formulas).all(|position| workbook::is_placeholder(&value(position)));
    let uncalculated: Vec<_> = positions(formulas).filter(|_| never_calculated).collect();
    let mut filled: Vec<_> = positions(values).chain(uncalculated.iter().copied()).collect();
    filled.sort_unstable();
    filled.dedup();
    filled.into_iter().try_for_each(|position @ (row, column)| match uncalculated.binary_search(&position) {
        Ok(_) => builder.push(row as usize + 1, Cell::new(column as usize, UNCALCULATED)),
        Err(_) => workbook::push(builder, position, &value(position), Look::Unknown, since_1904),
    })
}

fn positions<T: calamine::CellType>(range: &Range<T>) -> impl Iterator<Item = (u32, u32)> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().map(move |(row, column, _)| (top + row as u32, left + column as u32))
}

fn borrow(value: &Data) -> DataRef<'_> {
    match value {
        Data::Int(value) => DataRef::Int(*value),
        Data::Float(value) => DataRef::Float(*value),
        Data::Bool(value) => DataRef::Bool(*value),
        Data::DateTime(value) => DataRef::DateTime(*value),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) if !text.is_empty() => {
            DataRef::SharedString(text)
        }
        _ => DataRef::Empty,
    }
}

/// The characters that the cells take from the table of shared strings, with repeats counted.
fn repeated_text(bytes: &[u8]) -> Option<u64> {
    const SHARED_STRINGS: u16 = 0xFC;
    const CONTINUATION: u16 = 0x3C;
    const CELL_OF_SHARED_STRING: u16 = 0xFD;
    let mut stream = Vec::new();
    cfb::CompoundFile::open(Cursor::new(bytes))
        .ok()?
        .open_stream("Workbook")
        .ok()?
        .read_to_end(&mut stream)
        .ok()?;
    let mut rest = &stream[..];
    let records = std::iter::from_fn(move || {
        let (kind, length) = (u16::from_le_bytes(take(&mut rest)?), u16::from_le_bytes(take(&mut rest)?));
        Some((kind, rest.split_off(..usize::from(length))?))
    });
    let mut from_table = records.clone().skip_while(|&(kind, _)| kind != SHARED_STRINGS);
    let first = from_table.next()?.1.get(8..)?;
    let mut table = Strings {
        record: first,
        later: from_table.take_while(|&(kind, _)| kind == CONTINUATION).map(|(_, data)| data),
    };
    let lengths: Vec<_> = std::iter::from_fn(|| table.next_length()).collect();
    let cells = records.filter(|&(kind, _)| kind == CELL_OF_SHARED_STRING);
    let length =
        |(_, cell): (_, &[u8])| lengths.get(u32::from_le_bytes(take(&mut cell.get(6..)?)?) as usize).copied();
    Some(cells.filter_map(length).map(u64::from).sum())
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// The shared strings, which run on from one record into the next.
struct Strings<'a, I> {
    record: &'a [u8],
    later: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> Strings<'a, I> {
    fn next_length(&mut self) -> Option<u16> {
        const WIDE: u8 = 1;
        const PHONETIC: u8 = 4;
        const RICH: u8 = 8;
        if self.record.is_empty() {
            self.record = self.later.next()?;
        }
        let (length, [mut flags]) = (u16::from_le_bytes(take(&mut self.record)?), take(&mut self.record)?);
        let runs = if flags & RICH == 0 { 0 } else { u16::from_le_bytes(take(&mut self.record)?) };
        let phonetic = if flags & PHONETIC == 0 { 0 } else { u32::from_le_bytes(take(&mut self.record)?) };
        let mut characters = usize::from(length);
        loop {
            let width = if flags & WIDE == 0 { 1 } else { 2 };
            characters -= self.skip(characters * width) / width;
            if characters == 0 {
                break;
            }
            // Each record says anew how wide its characters are.
            self.record = self.later.next()?;
            [flags] = take(&mut self.record)?;
        }
        let mut extras = (4 * usize::from(runs)).saturating_add(phonetic as usize);
        while extras > 0 {
            extras -= self.skip(extras);
            if extras > 0 {
                self.record = self.later.next()?;
            }
        }
        Some(length)
    }

    /// Skips as many of these bytes as the record has.
    fn skip(&mut self, bytes: usize) -> usize {
        let skipped = bytes.min(self.record.len());
        self.record = &self.record[skipped..];
        skipped
    }
}
