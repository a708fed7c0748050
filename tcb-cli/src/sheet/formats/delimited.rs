//! CSV and TSV.

use std::borrow::Cow;

use anyhow::{Result, bail};

use super::Text;
use super::fields::{Dialect, Field, Fields, Quoting};
use crate::cells::{Decimal, is_error_value, uses_mark};
use crate::schema::sheet::{Delimiter, Quotes, Trim};
use crate::sheet::grid::{Builder, Cell, Entry, Grid};
use crate::sheet::{Allowance, Options, Reading, Sheet};

pub fn read(
    name: &str,
    bytes: &[u8],
    is_tsv: bool,
    reading: &Reading<'_>,
    allowance: &mut Allowance,
) -> Result<Sheet> {
    let settings = reading.settings(name);
    let Text { text, damage } = Text::decode(bytes, &settings);
    let (declared, text) = split_declaration(&text);
    let text = text.trim_start_matches('\u{feff}');

    let marked = crate::tabbit::marker_delimiter(text);
    // Tabbit's own TSV has no quoting.
    let quotes = settings.quotes.map_or(marked != Some(b'\t'), |quotes| quotes != Quotes::Text);
    let declared = declared.or(marked.map(Delimiter));
    let mut dialect = Dialect { delimiter: b',', quotes, padded: true };
    dialect.delimiter = match settings.delimiter.or(is_tsv.then_some(Delimiter(b'\t'))).or(declared) {
        Some(Delimiter(delimiter)) => delimiter,
        None => detect(text, dialect, reading.declared(name).is_some_and(|table| table.fields.len() == 1))?,
    };
    if is_tsv && settings.delimiter.is_none() && !text.contains('\t') {
        check_one_column(text, dialect)?;
    }
    dialect.padded = settings.spaces.map_or_else(|| is_padded(text, dialect), |spaces| spaces == Trim::Trim);

    let causes = Causes::new(damage, dialect.delimiter == b'\t' && settings.quotes.is_none());
    let (mut fields, mut builder) = (Fields::new(text, dialect), Builder::new(allowance));
    while let Some(field) = fields.next() {
        if !field.text.is_empty() {
            let text = with_unix_line_ends(&field);
            let entry = match causes.of(&field) {
                Some(cause) => Entry::Bad { text: &text, cause },
                None if field.quoting == Quoting::Quoted => Entry::Quoted(&text),
                None => Entry::Bare(&text),
            };
            builder.push(field.row, Cell::new(field.column, entry))?;
        }
    }
    let grid = builder.finish()?;
    Ok(Sheet { maybe_commas: may_use_decimal_commas(&grid, dialect.delimiter), ..reading.sheet(name, grid) })
}

/// Excel reads a first line of `sep=;` and does not show it as a row.
fn split_declaration(text: &str) -> (Option<Delimiter>, &str) {
    let declared = || {
        let (delimiter, rest) = text.strip_prefix("sep=")?.split_once(['\r', '\n'])?;
        let is_crlf = text[..text.len() - rest.len()].ends_with('\r');
        Some((Some(delimiter.parse().ok()?), rest.strip_prefix('\n').filter(|_| is_crlf).unwrap_or(rest)))
    };
    declared().unwrap_or((None, text))
}

/// A file whose line ends were converted has had those inside its cells converted too.
fn with_unix_line_ends<'a>(field: &Field<'a>) -> Cow<'a, str> {
    if field.quoting == Quoting::Bare || !field.line_ends.contains('\r') || !field.text.contains('\r') {
        return field.text.into();
    }
    let text = field.text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    if field.line_ends.contains('\n') { text } else { text.replace('\r', "\n") }.into()
}

/// What is said of fields that cannot be any value.
struct Causes {
    damage: Option<String>,
    broken_quotes: String,
    swallowed_rows: Option<String>,
    error_value: String,
}

impl Causes {
    /// Many programs write TSV with no quoting at all, so there a quote may just be text.
    fn new(damage: Option<String>, quotes_are_doubtful: bool) -> Self {
        let as_text = Options::cure("quotes", "text");
        let either = Options::cure("quotes", "text or enclose");
        let guard = Options::cure("apostrophes", "trim");
        Self {
            damage,
            broken_quotes: format!(
                "has a stray or unclosed quote: put quotes around the cell and double those inside it, or {as_text}"
            ),
            swallowed_rows: quotes_are_doubtful
                .then(|| format!("starts with a quote that takes in the rows below it: {either}")),
            error_value: format!(
                "is a spreadsheet's error: correct its formula; if it is meant, put ' before it and {guard}"
            ),
        }
    }

    fn of(&self, &Field { text, quoting, .. }: &Field<'_>) -> Option<&str> {
        if quoting == Quoting::Broken {
            Some(&self.broken_quotes)
        } else if self.damage.is_some() && text.contains(char::REPLACEMENT_CHARACTER) {
            self.damage.as_deref()
        } else if text.contains('\0') {
            Some("holds a NUL character: remove it, or if the file is UTF-16, save it as UTF-8")
        } else if quoting == Quoting::Quoted && text.contains('\t') && text.contains(['\r', '\n']) {
            self.swallowed_rows.as_deref()
        } else {
            is_error_value(text).then_some(&self.error_value)
        }
    }
}

/// How one of the first rows splits under some dialect.
#[derive(Default)]
struct Sample {
    width: usize,
    is_comment: bool,
    is_broken: bool,
    /// Of its fields after the first that are not empty, those with a space before them and those without.
    padded: usize,
    unpadded: usize,
}

fn samples(text: &str, dialect: Dialect) -> Vec<Sample> {
    const ROWS: usize = 50;
    const FIELDS: usize = 1_000_000;
    let (mut fields, mut rows) = (Fields::new(text, dialect), Vec::<Sample>::new());
    for _ in 0..FIELDS {
        let Some(field) = fields.next().filter(|field| field.column > 0 || rows.len() < ROWS) else { break };
        if field.column == 0 {
            rows.push(Sample { is_comment: field.text.starts_with('#'), ..Sample::default() });
        }
        let Some(row) = rows.last_mut() else { break };
        row.width += 1;
        row.is_broken |= field.quoting == Quoting::Broken;
        if field.column > 0 && !field.text.is_empty() {
            *if field.was_padded { &mut row.padded } else { &mut row.unpadded } += 1;
        }
    }
    rows.retain(|row| !(row.is_comment && row.width == 1));
    rows
}

/// A file typed as `a, b, c` has a space after every delimiter, which is not part of the cells.
fn is_padded(text: &str, dialect: Dialect) -> bool {
    // Two rows, since a title may have a comma in it and headings may have stray spaces.
    let table = samples(text, dialect).into_iter().filter(|row| row.padded + row.unpadded > 0);
    table.take(2).map(|row| row.unpadded).max() == Some(0)
}

/// The delimiter that splits most of the first rows into one number of cells; a comma if none does.
fn detect(text: &str, dialect: Dialect, one_field: bool) -> Result<u8> {
    let fit = |delimiter| {
        let rows = samples(text, Dialect { delimiter, ..dialect });
        // Under the only heading of a table, what looks like a delimiter is part of the values.
        if one_field && rows.first()?.width == 1 {
            return None;
        }
        let split = rows.iter().filter(|row| row.width > 1);
        let rows_of = |width| rows.iter().filter(|row| row.width == width && !row.is_broken).count();
        let mostly_split = split.clone().count() * 2 >= rows.len();
        let (agreeing, width) =
            split.map(|row| (rows_of(row.width), row.width)).max().filter(|_| mostly_split)?;
        Some((agreeing, width, delimiter))
    };
    let mut fits: Vec<_> = b"|\t;,".iter().copied().filter_map(fit).collect();
    fits.sort_by_key(|&(agreeing, width, _)| (agreeing, width));
    match fits[..] {
        // More cells speak for any delimiter but the comma, which headings and numbers are full of.
        [.., (as_many, narrower, other), (agreeing, width, best)]
            if as_many == agreeing && (narrower == width || best == b',') =>
        {
            let [best, other] = [best, other].map(|delimiter| String::from(Delimiter(delimiter)));
            let cure = Options::cure("delimiter", &format!("'{best}' or '{other}'"));
            bail!("the delimiter is ambiguous, as `{best}` and `{other}` both split the rows evenly: {cure}")
        }
        [.., (_, _, best)] => Ok(best),
        [] => Ok(b','),
    }
}

/// A TSV file without a tab has one column, or was saved as CSV under its old name.
fn check_one_column(text: &str, dialect: Dialect) -> Result<()> {
    let splits_every_row = |&delimiter: &u8| {
        let rows = samples(text, Dialect { delimiter, ..dialect });
        rows.first().is_some_and(|first| first.width > 1 && rows.iter().all(|row| row.width == first.width))
    };
    if let Some(delimiter) = b";,|".iter().copied().find(splits_every_row) {
        let other = String::from(Delimiter(delimiter));
        let cure = Options::cure("delimiter", &format!("'{other}' or tab"));
        bail!("it is called .tsv and has no tab, but `{other}` splits its rows: {cure}");
    }
    Ok(())
}

/// Excel saves with semicolons where the comma is the decimal mark.
fn may_use_decimal_commas(grid: &Grid, delimiter: u8) -> bool {
    let uses = |mark, character| {
        let texts = grid.rows().flat_map(|row| row.cells()).filter_map(|cell| cell.entry.text());
        texts.filter(|text| text.contains::<char>(character)).any(|text| uses_mark(text) == Some(mark))
    };
    delimiter != b',' && (uses(Decimal::Comma, ',') || (delimiter == b';' && !uses(Decimal::Point, '.')))
}
