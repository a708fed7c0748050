//! What there is to say about one sheet.

use std::fmt::{self, Display};

use crate::problems::Problems;
use crate::schema::sheet::Rows;

/// A column of the wrong type is bad in every row, and a million messages would say no more than these.
const MOST_MESSAGES: usize = 1000;

/// Each method takes a place as it follows the sheet's name: nothing, or such as `, row 7`.
pub(super) struct Findings {
    origin: String,
    inferred: bool,
    problems: Problems,
    ambiguities: Problems,
    notes: Vec<String>,
    untold_problems: usize,
    untold_ambiguities: usize,
}

impl Findings {
    pub fn new(origin: &str, inferred: bool) -> Self {
        let (problems, ambiguities) = Default::default();
        let origin = origin.into();
        Self {
            origin,
            inferred,
            problems,
            ambiguities,
            notes: Vec::new(),
            untold_problems: 0,
            untold_ambiguities: 0,
        }
    }

    pub fn problem(&mut self, place: impl Display, cause: impl Display) {
        match self.problems.messages().len() {
            MOST_MESSAGES => self.untold_problems += 1,
            _ => self.problems.add(format_args!("{}{place}", self.origin), cause),
        }
    }

    /// What has two readings. It stops a pack, and still lets a schema be drafted.
    pub fn ambiguity(&mut self, place: impl Display, cause: impl Display) {
        match self.ambiguities.messages().len() {
            _ if !self.inferred => self.problem(place, cause),
            MOST_MESSAGES => self.untold_ambiguities += 1,
            _ => self.ambiguities.add(format_args!("{}{place}", self.origin), cause),
        }
    }

    pub fn note(&mut self, place: impl Display, text: impl Display) {
        self.notes.push(format!("{}{place}: {text}", self.origin));
    }

    /// Says that the rows with these ascending numbers, if there are any, are left out for being `what`.
    pub fn skipped(&mut self, numbers: &[usize], what: &str) {
        const MOST_RUNS: usize = 10;
        let mut runs =
            numbers.chunk_by(|a, b| a + 1 == *b).map(|run| Rows { first: run[0], last: run[run.len() - 1] });
        let listed: Vec<_> = runs.by_ref().take(MOST_RUNS).map(|rows| rows.to_string()).collect();
        let (listed, more) = (listed.join(", "), if runs.next().is_some() { " and more" } else { "" });
        match numbers.len() {
            0 => {}
            1 => self.note("", format_args!("skipped row {listed}, as {what}")),
            _ => self.note("", format_args!("skipped rows {listed}{more}, as {what}")),
        }
    }

    /// Hands the problems to `all`, and returns the ambiguities and the notes.
    pub fn finish(mut self, all: &mut Problems) -> (Problems, Vec<String>) {
        for (told, untold) in
            [(&mut self.problems, self.untold_problems), (&mut self.ambiguities, self.untold_ambiguities)]
        {
            if untold > 0 {
                told.add(&self.origin, format_args!("and {} more", crate::text::grouped(untold as u64)));
            }
        }
        all.keep(self.problems.or(()));
        (self.ambiguities, self.notes)
    }
}

/// A cell's place, as it follows the sheet's name.
pub(super) struct Place<'a> {
    /// In a JSON file, and otherwise 0.
    pub line: usize,
    pub row: usize,
    /// Such as `column C (price)`.
    pub column: &'a str,
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, ", line {}", self.line)?;
        }
        write!(f, ", row {}, {}", self.row, self.column)
    }
}
