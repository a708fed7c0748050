//! Types for a sheet that has no schema, chosen so that no cell loses anything.

use tcb_write::Element;

use super::headings::Heading;
use super::{Entry, Sheet};
use crate::cells::{Guess, date_ambiguity, guess_number};
use crate::problems::{Problems, note};
use crate::schema::{FieldType, Scalar, Shape};
use crate::text::excerpt;

/// What the cells of a column have been seen to be.
#[derive(Default)]
struct Tally<'a> {
    bools: usize,
    numbers: usize,
    texts: usize,
    fractions: bool,
    beyond_i32: bool,
    beyond_f64: bool,
    first_text: Option<(usize, &'a str)>,
    unclear_numbers: Vec<(usize, String)>,
    unclear_dates: Vec<(usize, String)>,
}

impl Sheet {
    /// The column's type. Cells with several readings go to `ambiguities`, and leave it a string.
    pub(super) fn infer(&self, heading: &Heading, origin: &str, ambiguities: &mut Problems) -> FieldType {
        let (mut tally, mut blanks, mut array, mut holes) = (Tally::default(), false, false, false);
        for row in &self.rows {
            match row.get(heading.column).filter(|entry| !entry.is_spaces()) {
                None => blanks = true,
                Some(Entry::List(elements)) => {
                    array = true;
                    holes |= elements.contains(&None);
                    elements.iter().flatten().for_each(|entry| self.count(&mut tally, row.number, entry));
                }
                Some(entry) => self.count(&mut tally, row.number, entry),
            }
        }
        let place = |row| format!("{origin}, row {row}, column {}", heading.place);
        let element = tally.element();
        let unclear_numbers = if tally.texts + tally.bools == 0 { &tally.unclear_numbers[..] } else { &[] };
        for (row, cause) in unclear_numbers.iter().chain(&tally.unclear_dates) {
            ambiguities.add(place(*row), format_args!("{cause}; a schema can also make it a string"));
        }
        if let Some((row, text)) = tally.first_text.filter(|_| tally.numbers + tally.bools > tally.texts) {
            note(format_args!("{}: {} makes the whole column a string", place(row), excerpt(text)));
        }
        // Only JSON can tell an absent string from an empty one.
        let optional = blanks && (element != Element::String || self.keys.is_some());
        let shape = if array { Shape::Array } else { Shape::Single };
        FieldType { scalar: Scalar::Plain(element), shape, optional, holes }
    }

    fn count<'a>(&self, tally: &mut Tally<'a>, row: usize, entry: &'a Entry) {
        let Some(text) = entry.text().map(str::trim) else { return };
        if matches!(entry, Entry::String(_)) {
            tally.texts += 1;
            tally.first_text.get_or_insert((row, text));
            return;
        }
        if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") {
            tally.bools += 1;
            return;
        }
        match guess_number(text, entry.locale(self.locale)) {
            Guess::Integer(value) => {
                tally.numbers += 1;
                tally.beyond_i32 |= i32::try_from(value).is_err();
                tally.beyond_f64 |= value.unsigned_abs() > 1 << f64::MANTISSA_DIGITS;
            }
            Guess::Float => (tally.numbers, tally.fractions) = (tally.numbers + 1, true),
            Guess::Ambiguous(cause) => {
                tally.unclear_numbers.push((row, format!("{} {cause}", excerpt(text))))
            }
            Guess::Text => {
                tally.texts += 1;
                tally.first_text.get_or_insert((row, text));
                if let Some(cause) = date_ambiguity(text, self.locale.date_order) {
                    tally.unclear_dates.push((row, format!("{} {cause}", excerpt(text))));
                }
            }
        }
    }
}

impl Tally<'_> {
    fn element(&self) -> Element {
        match (self.bools, self.numbers, self.texts + self.unclear_numbers.len()) {
            (1.., 0, 0) => Element::Bool,
            (0, 1.., 0) if !self.fractions && !self.beyond_i32 => Element::I32,
            (0, 1.., 0) if !self.fractions => Element::I64,
            (0, 1.., 0) if !self.beyond_f64 => Element::F64,
            _ => Element::String,
        }
    }
}
