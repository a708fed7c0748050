//! Splits delimited text. The csv crate finds where each field ends; this tells how it was written.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub delimiter: u8,
    pub quotes: bool,
    /// A space after a delimiter is not part of the field, and nor are those before an opening quote.
    pub padded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    Bare,
    Quoted,
    /// The crate forgives a stray or unclosed quote, which can swallow rows.
    Broken,
}

pub(super) struct Field<'a> {
    /// As a spreadsheet counts them: from 1, with blank lines, and without the line ends inside fields.
    pub row: usize,
    pub column: usize,
    pub text: &'a str,
    pub quoting: Quoting,
    pub was_padded: bool,
    /// What stands between this row and the last.
    pub line_ends: &'a str,
}

pub(super) struct Fields<'a> {
    reader: Reader,
    padded: bool,
    quotes: bool,
    text: &'a str,
    /// How far the reader has come, and where the last field's own text ended.
    consumed: usize,
    last_end: usize,
    row: usize,
    column: usize,
    line_ends: &'a str,
    unquoted: Vec<u8>,
}

impl<'a> Fields<'a> {
    pub fn new(text: &'a str, Dialect { delimiter, quotes, padded }: Dialect) -> Self {
        let reader = ReaderBuilder::new().delimiter(delimiter).quoting(quotes).build();
        let (padded, unquoted) = (padded && delimiter != b' ', vec![0; 1024]);
        Self {
            reader,
            padded,
            quotes,
            text,
            consumed: 0,
            last_end: 0,
            row: 1,
            column: 0,
            line_ends: "",
            unquoted,
        }
    }

    pub fn next(&mut self) -> Option<Field<'_>> {
        let was_padded = self.skip_padding();
        let start = self.consumed;
        let (end, length, ends_row) = self.read()?;
        let mut written = &self.text[start..end];
        if self.column == 0 {
            written = written.trim_start_matches(['\r', '\n']);
            self.line_ends = &self.text[self.last_end..end - written.len()];
            let line_end = if self.line_ends.contains('\n') { '\n' } else { '\r' };
            self.row += self.line_ends.matches(line_end).count();
        }
        let column = self.column;
        (self.column, self.last_end) = (if ends_row { 0 } else { column + 1 }, end);
        let (text, quoting) = match self.quotes && written.starts_with('"') {
            true => unquote(written, str::from_utf8(&self.unquoted[..length]).ok()?),
            false => (written, Quoting::Bare),
        };
        Some(Field { row: self.row, column, text, quoting, was_padded, line_ends: self.line_ends })
    }

    fn skip_padding(&mut self) -> bool {
        if !self.padded || self.column == 0 {
            return false;
        }
        let rest = &self.text[self.consumed..];
        let field = rest.trim_start_matches(' ');
        let spaces = rest.len() - field.len();
        self.consumed += if field.starts_with('"') { spaces } else { spaces.min(1) };
        spaces > 0
    }

    /// Where the next field ends, its length without quotes, and whether it is the last of its row.
    fn read(&mut self) -> Option<(usize, usize, bool)> {
        let mut length = 0;
        loop {
            let input = &self.text.as_bytes()[self.consumed..];
            let (result, read, wrote) = self.reader.read_field(input, &mut self.unquoted[length..]);
            (self.consumed, length) = (self.consumed + read, length + wrote);
            match result {
                // The last byte that was read is the delimiter or line end, unless the text has ended.
                ReadFieldResult::Field { record_end } => {
                    return Some((self.consumed - read.min(1), length, record_end));
                }
                ReadFieldResult::End => return None,
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull => self.unquoted.resize(length + length / 4, 0),
            }
        }
    }
}

/// A field is well quoted if what was `written` is what was `read`, with its quotes doubled and two around it.
fn unquote<'a>(written: &'a str, read: &'a str) -> (&'a str, Quoting) {
    let closed = written.trim_end_matches(' ');
    let text = read.strip_suffix(&written[closed.len()..]).unwrap_or(read);
    if closed.ends_with('"') && closed.len() == text.len() + text.matches('"').count() + 2 {
        (text, Quoting::Quoted)
    } else {
        (written, Quoting::Broken)
    }
}
