//! Excel's number formats, such as `0000` and `m-d`, as far as their text is the same on every computer.

use ssfmt::ast::{DatePart, FormatPart};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

const LONGEST: usize = 255;
const US_ENGLISH: u32 = 0x409;

fn parse(code: &str) -> Option<NumberFormat> {
    // ssfmt takes a code that ends so for `[Red]General`, and panics if it starts otherwise.
    let is_malformed =
        !code.starts_with('[') && code.contains(']') && code.trim_end().to_lowercase().ends_with("general");
    (code.len() <= LONGEST && !is_malformed).then(|| NumberFormat::parse(code).ok())?
}

fn parts(format: &NumberFormat) -> impl Iterator<Item = &FormatPart> {
    format.sections().iter().flat_map(|section| &section.parts)
}

/// The text that the format makes of `value`, without the spaces that line it up.
pub(super) fn apply(code: &str, value: f64, since_1904: bool) -> Option<String> {
    use DatePart::*;
    let format = parse(code)?;
    let has_words = parts(&format).any(|part| {
        matches!(
            part,
            FormatPart::AmPm(_)
                | FormatPart::DatePart(MonthAbbr | MonthFull | MonthLetter | DayAbbr | DayFull)
        )
    });
    let is_certain = |part: &FormatPart| match part {
        // The high bits choose other calendars and numerals.
        FormatPart::Locale(locale) => {
            locale.lcid.is_none_or(|id| id == US_ENGLISH || (id < 0xF000 && !has_words))
        }
        FormatPart::DatePart(SubSecond(digits)) => *digits <= 3,
        FormatPart::Scientific { .. } | FormatPart::Fraction { .. } => false,
        _ => true,
    };
    if !parts(&format).all(is_certain)
        || format.has_condition()
        || code.contains("[DBNum")
        || has_asian_codes(code)
    {
        return None;
    }
    let date_system = if since_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let text = format.try_format(value, &FormatOptions { date_system, ..FormatOptions::default() }).ok()?;
    // Spreadsheets differ on whether what rounds to zero keeps its sign.
    let is_minus_zero = value < 0.0 && !text.contains(|c| matches!(c, '1'..='9'));
    Some(text.trim().to_owned()).filter(|text| !text.is_empty() && !is_minus_zero)
}

/// Those for eras and days of the week, which ssfmt takes for plain letters.
fn has_asian_codes(code: &str) -> bool {
    let unquoted: String = code.split('"').step_by(2).collect();
    let codes: String = unquoted.split(['[', ']']).step_by(2).collect();
    let codes = codes.to_lowercase().replace("general", "");
    codes.contains("aaa") || codes.match_indices(['e', 'g']).any(|(at, _)| !codes[..at].ends_with('\\'))
}

pub(super) fn is_percentage(code: &str) -> bool {
    code.contains('%') && parse(code).is_some_and(|format| format.is_percentage())
}

pub(super) fn has_year_and_day(code: &str) -> bool {
    use DatePart::*;
    parse(code).is_some_and(|format| {
        parts(&format).any(|part| matches!(part, FormatPart::DatePart(Year2 | Year3 | Year4)))
            && parts(&format).any(|part| matches!(part, FormatPart::DatePart(Day | Day2)))
    })
}
