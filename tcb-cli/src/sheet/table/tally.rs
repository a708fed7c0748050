//! The type of a column that has no schema, chosen so that no cell loses anything.

use tcb_write::Element;

use super::findings::{Findings, Place};
use super::guess::is_true_or_false;
use super::headings::Heading;
use crate::cells::{Guess, date_ambiguity, invisible_character, is_invisible, narrowed, saved_bool};
use crate::sheet::Sheet;
use crate::sheet::formats::json;
use crate::sheet::grid::Entry;
use crate::text::excerpt;

/// Enough of a column's ambiguous cells to show what they have in common.
const MOST_AMBIGUITIES: usize = 100;

/// A line and a row, as in a [`Place`].
pub(super) type At = (usize, usize);

/// What the cells of a column have been seen to be.
#[derive(Default)]
pub(super) struct Tally {
    pub filled: usize,
    pub array: bool,
    /// Each cell is one element of an array.
    pub spread: bool,
    pub holes: bool,
    bools: usize,
    /// How many say TRUE, and how many FALSE, in another language.
    translated_bools: [usize; 2],
    numbers: usize,
    /// Those of the numbers that are in full-width digits, and those that a workbook stores as text.
    wide_numbers: usize,
    integers_as_text: usize,
    texts: usize,
    /// How many of the first texts are so only because a workbook stores them as such.
    numeric_texts: usize,
    fractions: bool,
    beyond_i32: bool,
    beyond_f64: bool,
    pub whole_dates: bool,
    first_integer_as_text: Option<(At, String)>,
    first_text: Option<(At, String)>,
    unclear_numbers: Vec<(At, String)>,
    unclear_others: Vec<(At, String)>,
}

impl Tally {
    /// Counts a cell that is not blank.
    pub fn add(&mut self, entry: Entry<'_>, at: At, sheet: &Sheet) {
        self.filled += 1;
        let Entry::List(list) = entry else { return self.count(entry, at, sheet) };
        self.array = true;
        let mut buffer = String::new();
        for value in json::list(list).unwrap_or_default() {
            match json::entry(value, &mut buffer) {
                Some(entry) => self.count(entry, at, sheet),
                None => self.holes = true,
            }
        }
    }

    fn count(&mut self, entry: Entry<'_>, at: At, sheet: &Sheet) {
        match entry {
            Entry::Bad { .. } | Entry::List(_) => {}
            Entry::String(text) if sheet.keys.is_none() && is_plain_integer(text) => {
                self.integers_as_text += 1;
                self.first_integer_as_text.get_or_insert_with(|| (at, excerpt(text)));
                self.count_number(sheet.guess(entry), entry, at);
            }
            Entry::String(_) => {
                let all_alike = sheet.keys.is_none() && self.numeric_texts == self.texts;
                self.numeric_texts += usize::from(all_alike && sheet.is_value(entry));
                self.count_text(entry, at);
            }
            Entry::Bare(text) | Entry::Quoted(text) if is_true_or_false(text) => self.bools += 1,
            _ => {
                if !self.count_number(sheet.guess(entry), entry, at) {
                    self.count_other(entry, at, sheet);
                }
            }
        }
    }

    /// Returns whether the guess is one of a number.
    fn count_number(&mut self, guess: Guess, entry: Entry<'_>, at: At) -> bool {
        match guess {
            Guess::Integer(value) => {
                self.numbers += 1;
                self.beyond_i32 |= i32::try_from(value).is_err();
                self.beyond_f64 |= value.unsigned_abs() > 1 << f64::MANTISSA_DIGITS;
            }
            Guess::Float => (self.numbers, self.fractions) = (self.numbers + 1, true),
            // A workbook's number is no string, whatever else it is.
            Guess::Ambiguous(cause) if matches!(entry, Entry::Figure(_)) => {
                remember(&mut self.unclear_others, at, entry, &cause);
                return self.count_number(Guess::Float, entry, at);
            }
            Guess::Ambiguous(cause) => remember(&mut self.unclear_numbers, at, entry, &cause),
            Guess::Text => return false,
        }
        true
    }

    /// What is not plainly a number may be one in disguise, a bool in another language, or a date.
    fn count_other(&mut self, entry: Entry<'_>, at: At, sheet: &Sheet) {
        let text = entry.text().unwrap_or_default().trim();
        if text.starts_with(|c: char| c.is_numeric() || !c.is_alphabetic()) && !text.is_ascii() {
            if let Some(cause) = invisible_character(text)
                && sheet.is_value(Entry::Bare(&narrowed(&text.replace(is_invisible, ""))))
            {
                return remember(&mut self.unclear_numbers, at, entry, &cause);
            }
            if self.count_number(sheet.guess(Entry::Bare(&narrowed(text))), entry, at) {
                self.wide_numbers += 1;
                return;
            }
        }
        if self.translated_bools.iter().sum::<usize>() == self.texts
            && let Some(value) = saved_bool(text)
        {
            self.translated_bools[usize::from(value)] += 1;
        }
        if let Some(cause) = date_ambiguity(text, sheet.settings.date_order) {
            remember(&mut self.unclear_others, at, entry, &cause);
        }
        self.whole_dates =
            self.whole_dates || matches!(entry, Entry::Figure(figure) if figure.shows_whole_date());
        self.count_text(entry, at);
    }

    fn count_text(&mut self, entry: Entry<'_>, at: At) {
        self.texts += 1;
        self.first_text.get_or_insert_with(|| (at, excerpt(entry.label().trim())));
    }

    pub fn element(&self) -> Element {
        // One such word alone, such as SAND, may be just a word.
        let [no, yes] = self.translated_bools;
        let translated = if no > 0 && yes > 0 { no + yes } else { 0 };
        match (self.bools + translated, self.numbers, self.texts - translated + self.unclear_numbers.len()) {
            (1.., 0, 0) => Element::Bool,
            // These are numbers only among others that leave no doubt.
            (0, 1.., 0) if self.wide_numbers + self.integers_as_text == self.numbers => Element::String,
            (0, 1.., 0) if !self.fractions && !self.beyond_i32 => Element::I32,
            (0, 1.., 0) if !self.fractions => Element::I64,
            (0, 1.., 0) if !self.beyond_f64 => Element::F64,
            _ => Element::String,
        }
    }

    pub fn report(&self, heading: &Heading, findings: &mut Findings) {
        let place = |&(line, row): &At| Place { line, row, column: &heading.place };
        let unclear_numbers = if self.texts + self.bools == 0 { &self.unclear_numbers[..] } else { &[] };
        for (at, cause) in unclear_numbers.iter().chain(&self.unclear_others) {
            findings.ambiguity(place(at), format_args!("{cause}; a schema can also settle its type"));
        }
        let culprit = self.first_text.as_ref().or(self.first_integer_as_text.as_ref());
        if let Some((at, text)) = culprit
            && self.element() == Element::String
            && (self.numbers + self.bools > self.texts || self.numeric_texts == self.texts)
        {
            let stored = if self.numeric_texts == self.texts { " is stored as text, which" } else { "" };
            findings.note(place(at), format_args!("{text}{stored} makes the whole column a string"));
        }
    }
}

/// Whether `text` is spelled just as the number would be shown.
fn is_plain_integer(text: &str) -> bool {
    text.parse::<i32>().is_ok_and(|number| number.to_string() == text)
}

fn remember(unclear: &mut Vec<(At, String)>, at: At, entry: Entry<'_>, cause: &str) {
    if unclear.len() < MOST_AMBIGUITIES {
        unclear.push((at, format!("{} {cause}", excerpt(entry.label().trim()))));
    }
}
