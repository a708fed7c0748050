//! What the user can say about a sheet that leaves it open: as options, or as a table's `sheet` settings.

use std::fmt::{self, Display};
use std::str::FromStr;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::cells::{DateOrder, Decimal};

/// How a sheet is saved and laid out. What is not set is found out, or asked for in a message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Ambiguous sheets (a table's `sheet` settings in the schema come first)")]
pub struct SheetSettings {
    /// The encoding of text files, such as gbk, shift-jis, cp949 or windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<TextEncoding>,
    /// The character between the cells of a CSV file [default: detected]
    #[arg(long, value_name = "CHAR")]
    pub delimiter: Option<Delimiter>,
    /// What quotes in a CSV or TSV file do
    #[arg(long, value_name = "USE")]
    pub quotes: Option<Quotes>,
    /// The row that holds the headings, counted from 1, or rows such as 1-2 [default: detected]
    #[arg(long, value_name = "ROW")]
    pub header_row: Option<Rows>,
    /// The first row of data, below any types and descriptions
    #[arg(long, value_name = "ROW")]
    pub data_row: Option<usize>,
    /// Rows to leave out, such as 2,10-12
    #[arg(long, value_name = "ROWS", value_delimiter = ',')]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skip_rows: Vec<Rows>,
    /// What to do with rows that start with # or //
    #[arg(long, value_name = "USE")]
    pub comments: Option<RowUse>,
    /// What to do with a row of totals
    #[arg(long, value_name = "USE")]
    pub totals: Option<RowUse>,
    /// The decimal mark, for numbers such as 1,234
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<Decimal>,
    /// The order of day and month, for dates such as 03/04/2025
    #[arg(long, value_name = "ORDER")]
    pub date_order: Option<DateOrder>,
    /// How a workbook's dates are spelled in string fields
    #[arg(long, value_name = "FORM")]
    pub date_text: Option<DateText>,
    /// What to do with spaces around a string that has no quotes, in a CSV or TSV file
    #[arg(long, value_name = "USE")]
    pub spaces: Option<Trim>,
    /// What to do with the apostrophe that keeps text such as '-5 HP from running as a formula
    #[arg(long, value_name = "USE")]
    pub apostrophes: Option<Trim>,
    /// What the full-width semicolon is in an array of strings
    #[arg(long, value_name = "USE")]
    pub wide_semicolon: Option<WideSemicolon>,
}

impl SheetSettings {
    /// These settings, with `others` for those that are not set.
    pub fn or(&self, others: &Self) -> Self {
        Self {
            encoding: self.encoding.or(others.encoding),
            delimiter: self.delimiter.or(others.delimiter),
            quotes: self.quotes.or(others.quotes),
            header_row: self.header_row.or(others.header_row),
            data_row: self.data_row.or(others.data_row),
            skip_rows: if self.skip_rows.is_empty() { &others.skip_rows } else { &self.skip_rows }.clone(),
            comments: self.comments.or(others.comments),
            totals: self.totals.or(others.totals),
            decimal: self.decimal.or(others.decimal),
            date_order: self.date_order.or(others.date_order),
            date_text: self.date_text.or(others.date_text),
            spaces: self.spaces.or(others.spaces),
            apostrophes: self.apostrophes.or(others.apostrophes),
            wide_semicolon: self.wide_semicolon.or(others.wide_semicolon),
        }
    }

    /// The cure for a message: to give the option `name` one of `choices`.
    pub fn cure(name: &str, choices: &str) -> String {
        format!("pass --{name} {choices} (in a schema, `sheet.{}`)", name.replace('-', "_"))
    }
}

/// The lines of TOML for the settings that are set.
impl Display for SheetSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let settings = toml::Table::try_from(self).map_err(|_| fmt::Error)?;
        settings.iter().try_for_each(|(name, value)| writeln!(f, "sheet.{name} = {value}"))
    }
}

/// What quotes in delimited text do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Quotes {
    /// They enclose cells, as spreadsheets write them
    Enclose,
    /// They are text like any other
    Text,
}

/// What to do with a row that may not be data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RowUse {
    /// Leave it out
    Skip,
    /// Read it like the others
    Data,
}

/// How a workbook's date is spelled as a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum DateText {
    /// As 2025-03-04
    Iso,
    /// As the cell's format shows it
    Shown,
}

/// What to do with characters at the edge of a string that may not be part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Trim {
    /// Leave it out
    Trim,
    /// Keep it as part of the string
    Keep,
}

/// What `；` is in an array of strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum WideSemicolon {
    /// It separates elements
    Separator,
    /// It is part of an element
    Text,
}

/// The encoding of a text file that has no byte order mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct TextEncoding(pub &'static encoding_rs::Encoding);

impl FromStr for TextEncoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let code_page = name.to_lowercase().strip_prefix("cp").and_then(|number| number.parse().ok());
        let by_name = || encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        let encoding = code_page.and_then(codepage::to_encoding_no_replacement).or_else(by_name);
        encoding.map(Self).ok_or("give an encoding such as utf-8, gbk, shift-jis, cp949 or windows-1252")
    }
}

impl TryFrom<String> for TextEncoding {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl From<TextEncoding> for String {
    fn from(encoding: TextEncoding) -> Self {
        encoding.0.name().into()
    }
}

/// The ASCII character between cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Delimiter(pub u8);

impl FromStr for Delimiter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.as_bytes() {
            b"tab" | b"\\t" => Ok(Self(b'\t')),
            &[byte] if !matches!(byte, b'"' | b'\r' | b'\n') => Ok(Self(byte)),
            _ => Err("give one ASCII character, or `tab`"),
        }
    }
}

impl TryFrom<String> for Delimiter {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Delimiter> for String {
    fn from(Delimiter(byte): Delimiter) -> Self {
        if byte == b'\t' { "tab".into() } else { char::from(byte).into() }
    }
}

/// One row or several in a row, by the numbers that a spreadsheet shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub struct Rows {
    /// At least 1.
    pub first: usize,
    /// At least `first`.
    pub last: usize,
}

impl Rows {
    /// Whether the row with this number is one of them.
    pub fn contains(self, number: usize) -> bool {
        (self.first..=self.last).contains(&number)
    }
}

impl FromStr for Rows {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match [first, last].map(|number| number.trim().parse::<u32>().map(|number| number as usize)) {
            [Ok(first @ 1..), Ok(last)] if first <= last => Ok(Self { first, last }),
            _ => Err("give a row's number, counted from 1, or rows such as \"2-4\""),
        }
    }
}

impl Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first, last } = self;
        if first == last { write!(f, "{first}") } else { write!(f, "{first}-{last}") }
    }
}

impl TryFrom<toml::Value> for Rows {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl From<Rows> for toml::Value {
    fn from(rows: Rows) -> Self {
        if rows.first == rows.last { Self::Integer(rows.first as i64) } else { rows.to_string().into() }
    }
}
