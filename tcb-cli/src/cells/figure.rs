//! A workbook's number, date or time, which holds one thing and may show another.

use calamine::{ExcelDateTime, ExcelDateTimeType};
use tcb_write::Element;

use super::{Guess, number, number_format, time};
use crate::schema::sheet::DateText;
use crate::schema::{Scalar, SheetSettings};
use crate::text::excerpt;

/// The number in a workbook's cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure<'a> {
    /// As it is stored.
    pub value: f64,
    /// What it counts.
    pub sense: Sense,
    /// How it is shown.
    pub look: Look<'a>,
}

/// What a [`Figure`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Nothing in particular.
    Number,
    /// Days of Excel's calendar, or with few of them a time.
    Since1900,
    /// The same in the calendar of old Macs.
    Since1904,
    /// Days.
    Duration,
}

/// What a file tells of how a [`Figure`] is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look<'a> {
    /// It has no format.
    General,
    /// By this number format.
    Format(&'a str),
    /// As this text.
    Text(&'a str),
    /// As a whole date, in the manner of the computer that opens it.
    LocalDate,
    /// Nothing.
    Unknown,
}

/// A spreadsheet keeps 15 digits of what is typed, so from here on whole numbers are rounded.
const ROUNDED: f64 = 1e15;
/// More days than this under a format of dates or times are a date, not a duration.
const LONGEST_DURATION: f64 = 10_000.0;
const DAYS_TO_YEAR_10000: f64 = 2_958_466.0;

impl Figure<'_> {
    /// The text from which a value of `scalar` is to be read, or a sentence with the cause and the cure.
    pub fn spell(&self, scalar: &Scalar, date_text: Option<DateText>) -> Result<String, String> {
        let Self { value, sense, .. } = *self;
        if sense != Sense::Number && (value.is_nan() || value.abs() >= DAYS_TO_YEAR_10000) {
            return Err(format!("{value} is formatted as a date and is not one: change the cell's format"));
        }
        match (scalar, sense) {
            (Scalar::Plain(Element::F32 | Element::F64), _) => Ok(self.plain()),
            (_, Sense::Number) if value.abs() >= ROUNDED => {
                Err(format!("`{value:e}` {}", number::MAY_BE_ROUNDED))
            }
            (Scalar::Plain(Element::String), Sense::Number) => {
                self.shown().ok_or_else(|| self.unknown_look(""))
            }
            (Scalar::Plain(Element::String), _) => self.date_as_string(date_text),
            (_, Sense::Number) => Ok(self.percentage().unwrap_or_else(|| self.digits().to_string())),
            (Scalar::Duration, _) if value < LONGEST_DURATION && !self.shows_whole_date() => Ok(self.clock()),
            (Scalar::Date, _) if value < LONGEST_DURATION && self.shows_only_time() => Ok(self.clock()),
            _ => Ok(self.plain()),
        }
    }

    /// Refuses what a spreadsheet may have made of a list, as it makes one number of `101,102,103`.
    pub fn check_as_element(&self) -> Result<(), String> {
        if self.sense != Sense::Number || self.value.abs() < 1000.0 || self.look == Look::General {
            return Ok(());
        }
        let cure = "write a;b;c, or for one element take the separators out of the cell's format";
        match self.shown() {
            Some(shown) if number::has_thousands_separator(&shown) => {
                Err(format!("{} is ambiguous, one element or several: {cure}", excerpt(&shown)))
            }
            // Nobody types a list with an element such as 008.
            None if !crate::text::grouped(self.value.abs() as u64).contains(",0") => {
                Err(self.unknown_look(""))
            }
            _ => Ok(()),
        }
    }

    /// What it is when no schema says.
    pub fn guess(&self) -> Guess {
        let value = self.digits();
        // An id has more digits than anybody gives a quantity.
        let is_long_id =
            || value.abs() < 1e20 && number::significant_digits(&format!("{value:e}")).len() > 12;
        if self.sense != Sense::Number || self.has_leading_zero() {
            Guess::Text
        } else if value.abs() >= ROUNDED && is_long_id() {
            Guess::Ambiguous(number::MAY_BE_ROUNDED.into())
        } else if value.fract() == 0.0 && value.abs() < ROUNDED && self.percentage().is_none() {
            Guess::Integer(value as i64)
        } else {
            Guess::Float
        }
    }

    /// Without its format: a number with all its digits, a date in ISO's order, a time as 26:30:00.
    pub fn plain(&self) -> String {
        match self.sense {
            Sense::Number if self.value.abs() >= ROUNDED => format!("{:e}", self.value),
            Sense::Number => self.value.to_string(),
            Sense::Since1900 | Sense::Since1904 if self.value >= 1.0 => self.date(),
            _ => self.clock(),
        }
    }

    /// Whether it shows a year, a month and a day.
    pub fn shows_whole_date(&self) -> bool {
        match self.look {
            _ if !matches!(self.sense, Sense::Since1900 | Sense::Since1904) => false,
            Look::LocalDate | Look::General => true,
            Look::Format(code) => number_format::has_year_and_day(code),
            Look::Text(text) => {
                let date: String = text.split_inclusive(' ').filter(|word| !word.contains(':')).collect();
                let numbers = date.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
                let has_name = date.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() >= 3);
                numbers.count() + usize::from(has_name) >= 3
            }
            Look::Unknown => false,
        }
    }

    fn shows_only_time(&self) -> bool {
        self.shown().is_some_and(|shown| shown.contains(':')) && !self.shows_whole_date()
    }

    /// The value to the 15 digits that a spreadsheet shows, which hide the noise of its arithmetic.
    fn digits(&self) -> f64 {
        if self.value.fract() == 0.0 {
            return self.value + 0.0;
        }
        format!("{:.14e}", self.value).parse().unwrap_or(self.value)
    }

    fn shown(&self) -> Option<String> {
        match self.look {
            Look::General if self.sense == Sense::Number => Some(self.digits().to_string()),
            Look::General => Some(self.plain()),
            // 1.005 is stored as a little less, and still rounds up.
            Look::Format(code) if self.sense == Sense::Number && self.value.fract() != 0.0 => {
                number_format::apply(code, self.digits() * (1.0 + 2.0 * f64::EPSILON), false)
            }
            Look::Format(code) => number_format::apply(code, self.value, self.sense == Sense::Since1904),
            Look::Text(text) => Some(text.into()),
            Look::LocalDate | Look::Unknown => None,
        }
    }

    fn percentage(&self) -> Option<String> {
        let is_percentage = match self.look {
            Look::Format(code) => number_format::is_percentage(code),
            // The sign may also be a mere suffix of the value.
            Look::Text(text) => {
                text.strip_suffix('%').is_some_and(|shown| shown.trim().parse() != Ok(self.value))
            }
            _ => false,
        };
        is_percentage.then(|| format!("{}%", Self { value: self.value * 100.0, ..*self }.digits()))
    }

    fn has_leading_zero(&self) -> bool {
        let may_pad = match self.look {
            Look::Format(code) => code.starts_with('0') && code[1..].starts_with(|c| !matches!(c, '.' | '%')),
            other => matches!(other, Look::Text(_)),
        };
        may_pad && self.shown().is_some_and(|shown| matches!(shown.as_bytes(), [b'0', b'0'..=b'9', ..]))
    }

    fn date_as_string(&self, date_text: Option<DateText>) -> Result<String, String> {
        let plain = self.plain();
        match (self.shown(), date_text) {
            (Some(shown), _) if !self.shows_whole_date() || shown == plain => Ok(shown),
            (_, Some(DateText::Iso)) => Ok(plain),
            (Some(shown), Some(DateText::Shown)) => Ok(shown),
            (Some(shown), None) => {
                let cure = SheetSettings::cure("date-text", "shown or iso");
                Err(format!(
                    "the date is ambiguous as text, {} or `{plain}`: make the field a date, or {cure}",
                    excerpt(&shown)
                ))
            }
            (None, _) => Err(self.unknown_look(&format!(", or {}", SheetSettings::cure("date-text", "iso")))),
        }
    }

    fn unknown_look(&self, other_cure: &str) -> String {
        let (cause, cure) = match self.look {
            Look::Format(code) => (format!("has the format {}, which tcb cannot apply", excerpt(code)), ""),
            Look::LocalDate => ("is shown as each computer shows dates".into(), ""),
            _ => (
                "has a format that this file does not tell".into(),
                "save it as .xlsx with a custom format, or ",
            ),
        };
        format!("`{}` {cause}: {cure}enter it as text{other_cure}", self.plain())
    }

    /// To the millisecond that Excel keeps.
    fn clock(&self) -> String {
        time::show_duration(((self.value * 86_400_000.0).round() as i64).saturating_mul(10_000))
    }

    fn date(&self) -> String {
        let time =
            ExcelDateTime::new(self.value, ExcelDateTimeType::DateTime, self.sense == Sense::Since1904);
        let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
        let date = format!("{year:04}-{month:02}-{day:02}");
        match (hour, minute, second, milli) {
            (0, 0, 0, 0) => date,
            (.., 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
            _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
        }
    }
}
