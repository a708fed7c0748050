//! Single values as people write and read them.

use serde::{Deserialize, Serialize};

mod number;
mod parse;
mod show;
mod time;

pub use number::{Guess, guess_number, uses_mark};
pub use parse::Reader;
pub use show::Shower;
pub use time::date_ambiguity;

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
}
