//! Single values as people write and read them.

use serde::{Deserialize, Serialize};

mod figure;
mod guard;
mod number;
mod number_format;
mod parse;
mod show;
mod time;
mod words;

pub use figure::{Figure, Look, Sense};
pub use guard::{guarded, unguarded};
pub use number::{Guess, MAY_BE_ROUNDED, guess_number, is_rounded_id, uses_mark};
pub use parse::Reader;
pub use show::Shower;
pub use time::date_ambiguity;
pub use words::{invisible_character, is_error_value, is_invisible, narrowed, saved_bool};

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// Which comes first in a date that ends with its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    /// 03/04/2025 is the 3rd of April
    Dmy,
    /// 03/04/2025 is the 4th of March
    Mdy,
}

/// What is known about how a sheet spells numbers and dates. What is not known is never guessed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Locale {
    /// As the user said.
    pub decimal: Option<Decimal>,
    /// As the user said.
    pub date_order: Option<DateOrder>,
    /// The sheet may come from a place where `1.234` is over a thousand and `1,5` is a number.
    pub maybe_commas: bool,
    /// No spreadsheet has shortened the number, so `1e12` is just that.
    pub exact: bool,
    /// The number is an element of an array, where a thousands separator more likely separates elements.
    pub in_list: bool,
}

impl Locale {
    /// For a number that its file marks as one, and that no designer has spelled.
    pub const MACHINE: Self = Self {
        decimal: Some(Decimal::Point),
        date_order: None,
        maybe_commas: false,
        exact: true,
        in_list: false,
    };
}
