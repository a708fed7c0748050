//! Rows of cells that have no types yet: what every format is read into.
//!
//! Only filled cells are kept, at about two bytes each besides their text. Their texts stand one after another in
//! one string, and all else about them is a stream of small numbers, so rows and cells are read in order.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use indexmap::IndexSet;

use super::{Allowance, column_letters};
use crate::cells::{Figure, Look, Sense};

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Entry<'a> {
    /// Text that may spell a value of any type.
    Bare(&'a str),
    /// The same in quotes, so that spaces around it are meant.
    Quoted(&'a str),
    /// Text that its file marks as such, so that it is not inferred to be anything else.
    String(&'a str),
    /// A number of JSON, which is exact and has no locale.
    Number(&'a str),
    /// An array or an object of JSON, as it is written.
    List(&'a str),
    /// A workbook's number, date or time.
    Figure(Figure<'a>),
    /// What cannot be any value. `cause` has the cure too, and follows the text in a sentence, if there is any.
    Bad { text: &'a str, cause: &'a str },
}

impl<'a> Entry<'a> {
    /// The text of a cell that is nothing but text.
    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::Bare(text) | Self::Quoted(text) | Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// Any cell as text, for a heading or a message.
    pub fn label(self) -> Cow<'a, str> {
        match self {
            Self::Figure(figure) => figure.plain().into(),
            Self::Number(text) | Self::List(text) | Self::Bad { text, .. } => text.into(),
            _ => self.text().unwrap_or_default().into(),
        }
    }

    pub fn is_spaces(self) -> bool {
        self.text().is_some_and(|text| text.trim_start().is_empty())
    }
}

/// Where a cell has its entry from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Own,
    /// It is merged with a cell to its left.
    Left,
    /// It is merged with a cell in a row above.
    Above,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cell<'a> {
    /// From 0.
    pub column: usize,
    pub entry: Entry<'a>,
    pub origin: Origin,
    /// In JSON, how many lines below its row's first it stands.
    pub lines_down: usize,
}

impl<'a> Cell<'a> {
    pub fn new(column: usize, entry: Entry<'a>) -> Self {
        Self { column, entry, origin: Origin::Own, lines_down: 0 }
    }
}

/// A cell's first number is its kind, with a flag for more numbers on where it is.
mod kind {
    pub const BARE: u64 = 0;
    pub const QUOTED: u64 = 1;
    pub const STRING: u64 = 2;
    pub const NUMBER: u64 = 3;
    pub const LIST: u64 = 4;
    pub const BAD: u64 = 5;
    pub const FIGURE: u64 = 6;
    pub const END_OF_ROW: u64 = 7;
    /// The cell is not simply the next one to the right.
    pub const PLACED: u64 = 8;
}

const ORIGINS: [Origin; 3] = [Origin::Own, Origin::Left, Origin::Above];
const SENSES: [Sense; 4] = [Sense::Number, Sense::Since1900, Sense::Since1904, Sense::Duration];

#[derive(Debug, Default)]
pub(crate) struct Grid {
    /// Seven bits a byte, the lowest first.
    numbers: Vec<u8>,
    text: String,
    /// Number formats and causes, which many cells share.
    phrases: IndexSet<Box<str>>,
    /// For each column, whether any row has a cell in it.
    used: Vec<bool>,
}

impl Grid {
    /// By ascending number. Those without cells are left out, except in JSON.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        let mut rest = Cells { grid: self, numbers: &self.numbers, text: &self.text, column: 0 };
        std::iter::from_fn(move || {
            if rest.numbers.is_empty() {
                return None;
            }
            rest.column = 0;
            let row = Row { number: rest.size(), line: rest.size(), cells: rest.clone() };
            rest.by_ref().for_each(drop);
            Some(row)
        })
    }

    /// The columns that any row has a cell in, ascending.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        (0..self.used.len()).filter(|&column| self.used[column])
    }
}

#[derive(Clone)]
pub(crate) struct Row<'a> {
    /// As a spreadsheet shows it, from 1.
    pub number: usize,
    /// Where it starts in a JSON file, and otherwise 0.
    pub line: usize,
    cells: Cells<'a>,
}

impl<'a> Row<'a> {
    /// By ascending column.
    pub fn cells(&self) -> impl Iterator<Item = Cell<'a>> + use<'a> {
        self.cells.clone()
    }

    /// The cells that hold more than spaces.
    pub fn filled(&self) -> impl Iterator<Item = Cell<'a>> + use<'a> {
        self.cells().filter(|cell| !cell.entry.is_spaces())
    }

    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }
}

/// Reads back what [`Builder`] wrote, up to the end of a row.
#[derive(Clone)]
struct Cells<'a> {
    grid: &'a Grid,
    numbers: &'a [u8],
    text: &'a str,
    column: usize,
}

impl<'a> Cells<'a> {
    fn number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        while let Some(&byte) = self.numbers.split_off_first() {
            number |= u64::from(byte & 0x7f) << shift;
            shift += 7;
            if byte < 0x80 {
                break;
            }
        }
        number
    }

    fn size(&mut self) -> usize {
        self.number() as usize
    }

    fn text(&mut self) -> &'a str {
        let length = self.size();
        let text;
        (text, self.text) = self.text.split_at(length);
        text
    }

    fn phrase(&mut self) -> &'a str {
        &self.grid.phrases[self.size()]
    }

    fn figure(&mut self) -> Figure<'a> {
        let (value, sense) = (f64::from_bits(self.number().swap_bytes()), SENSES[self.size()]);
        let look = match self.number() {
            0 => Look::General,
            1 => Look::Format(self.phrase()),
            2 => Look::Text(self.text()),
            3 => Look::LocalDate,
            _ => Look::Unknown,
        };
        Figure { value, sense, look }
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = Cell<'a>;

    fn next(&mut self) -> Option<Cell<'a>> {
        let first = self.number();
        let (column, origin, lines_down) = match first & kind::PLACED {
            0 => (self.column, Origin::Own, 0),
            _ => (self.size(), ORIGINS[self.size()], self.size()),
        };
        self.column = column + 1;
        let entry = match first & !kind::PLACED {
            kind::BARE => Entry::Bare(self.text()),
            kind::QUOTED => Entry::Quoted(self.text()),
            kind::STRING => Entry::String(self.text()),
            kind::NUMBER => Entry::Number(self.text()),
            kind::LIST => Entry::List(self.text()),
            kind::BAD => Entry::Bad { text: self.text(), cause: self.phrase() },
            kind::FIGURE => Entry::Figure(self.figure()),
            _ => return None,
        };
        Some(Cell { column, entry, origin, lines_down })
    }
}

/// Fills a grid from left to right and from top to bottom, within the limits.
pub(super) struct Builder<'a> {
    grid: Grid,
    pub allowance: &'a mut Allowance,
    rows: usize,
    /// The number of the row that is being filled, and the first column that is free in it.
    next: (usize, usize),
}

impl<'a> Builder<'a> {
    pub fn new(allowance: &'a mut Allowance) -> Self {
        Self { grid: Grid::default(), allowance, rows: 0, next: (0, 0) }
    }

    /// Starts a row that counts even if it gets no cell.
    pub fn start_row(&mut self, number: usize, line: usize) {
        self.end_row();
        self.sizes([number, line]);
        (self.rows, self.next) = (self.rows + 1, (number, 0));
    }

    /// Adds a cell to the row with this number.
    pub fn push(&mut self, row: usize, cell: Cell<'_>) -> Result<()> {
        self.append(row, cell).with_context(|| format!("row {row}, column {}", column_letters(cell.column)))
    }

    pub fn finish(mut self) -> Result<Grid> {
        self.end_row();
        self.allowance.take_area(self.rows, self.grid.columns().count())?;
        Ok(self.grid)
    }

    fn append(&mut self, row: usize, Cell { column, entry, origin, lines_down }: Cell<'_>) -> Result<()> {
        ensure!(
            (row, column) >= self.next,
            "the cells are out of order: open the file in a spreadsheet and save it"
        );
        self.allowance.limits.columns().check(column as u64 + 1)?;
        self.allowance.take_cells(1)?;
        if row != self.next.0 {
            self.start_row(row, 0);
        }
        let kind = match entry {
            Entry::Bare(_) => kind::BARE,
            Entry::Quoted(_) => kind::QUOTED,
            Entry::String(_) => kind::STRING,
            Entry::Number(_) => kind::NUMBER,
            Entry::List(_) => kind::LIST,
            Entry::Bad { .. } => kind::BAD,
            Entry::Figure(_) => kind::FIGURE,
        };
        if (column, origin, lines_down) == (self.next.1, Origin::Own, 0) {
            self.number(kind);
        } else {
            self.number(kind | kind::PLACED);
            self.sizes([column, origin as usize, lines_down]);
        }
        match entry {
            Entry::Figure(figure) => self.figure(figure)?,
            _ => self.text(&entry.label())?,
        }
        if let Entry::Bad { cause, .. } = entry {
            self.phrase(cause);
        }
        self.next.1 = column + 1;
        self.grid.used.resize(self.grid.used.len().max(column + 1), false);
        self.grid.used[column] = true;
        Ok(())
    }

    fn end_row(&mut self) {
        if self.rows > 0 {
            self.number(kind::END_OF_ROW);
        }
    }

    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.grid.numbers.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.grid.numbers.push(number as u8);
    }

    fn sizes<const N: usize>(&mut self, sizes: [usize; N]) {
        sizes.into_iter().for_each(|size| self.number(size as u64));
    }

    fn text(&mut self, text: &str) -> Result<()> {
        self.allowance.take_text(text.len())?;
        // The elements of an array cost what cells do.
        let separator = if text.starts_with(['[', '{']) { ',' } else { ';' };
        self.allowance.take_cells(text.matches(separator).count())?;
        let all = &mut self.grid.text;
        // Doubling could ask for twice the limit.
        if all.capacity() - all.len() < text.len() {
            all.reserve_exact(text.len() + all.len() / 4);
        }
        all.push_str(text);
        self.sizes([text.len()]);
        Ok(())
    }

    fn phrase(&mut self, phrase: &str) {
        let phrases = &mut self.grid.phrases;
        let index = phrases.get_index_of(phrase).unwrap_or_else(|| phrases.insert_full(phrase.into()).0);
        self.sizes([index]);
    }

    fn figure(&mut self, Figure { value, sense, look }: Figure<'_>) -> Result<()> {
        // The low bytes of a round number are zeroes, which take no room at the high end.
        self.number(value.to_bits().swap_bytes());
        self.number(sense as u64);
        match look {
            Look::General => self.number(0),
            Look::Format(code) => {
                self.number(1);
                self.phrase(code);
            }
            Look::Text(text) => {
                self.number(2);
                self.text(text)?;
            }
            Look::LocalDate => self.number(3),
            Look::Unknown => self.number(4),
        }
        Ok(())
    }
}
