//! What a cell seems to be while no type is known.

use std::collections::{HashMap, HashSet};

use tcb_write::{Element, Value};

use crate::cells::{Guess, Locale, Reader, Sense, guess_number};
use crate::schema::Scalar;
use crate::sheet::Sheet;
use crate::sheet::grid::{Entry, Row};

impl Sheet {
    pub(super) fn locale(&self) -> Locale {
        let (decimal, date_order) = (self.settings.decimal, self.settings.date_order);
        Locale { decimal, date_order, maybe_commas: self.maybe_commas, ..Locale::default() }
    }

    /// Takes no account of whether the file marks the cell as text.
    pub(super) fn guess(&self, entry: Entry<'_>) -> Guess {
        match entry {
            Entry::Figure(figure) => figure.guess(),
            Entry::Number(text) => guess_number(text, Locale::MACHINE),
            _ => entry.text().map_or(Guess::Text, |text| guess_number(text.trim(), self.locale())),
        }
    }

    pub(super) fn is_number(&self, entry: Entry<'_>) -> bool {
        matches!(entry, Entry::Figure(figure) if figure.sense == Sense::Number)
            || self.guess(entry) != Guess::Text
    }

    /// Whether it is a number, a bool or a workbook's date, rather than words.
    pub(super) fn is_value(&self, entry: Entry<'_>) -> bool {
        matches!(entry, Entry::Figure(_))
            || entry.text().is_some_and(is_true_or_false)
            || self.is_number(entry)
    }

    pub(super) fn number(&self, entry: Entry<'_>) -> Option<f64> {
        if let Entry::Figure(figure) = entry {
            return Some(figure.value);
        }
        let reader = Reader { scalar: &Scalar::Plain(Element::F64), labels: None, locale: self.locale() };
        if let Ok(Value::F64(value)) = reader.read(entry.text()?) { Some(value) } else { None }
    }

    /// The columns in which these rows have values and no words.
    pub(super) fn columns_of_numbers(&self, rows: &[Row<'_>]) -> HashSet<usize> {
        let mut all_values = HashMap::new();
        for cell in rows.iter().flat_map(Row::filled) {
            *all_values.entry(cell.column).or_insert(true) &= self.is_value(cell.entry);
        }
        all_values.into_iter().filter_map(|(column, all)| all.then_some(column)).collect()
    }
}

pub(super) fn is_true_or_false(text: &str) -> bool {
    ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
}
