//! Numbers under either decimal mark, with or without grouped thousands.

use std::str::FromStr;

use super::{Decimal, Locale};

/// What stands between thousands under either decimal mark.
const OTHER_SEPARATORS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// The rest of a sentence about a whole number that has lost digits.
pub const MAY_BE_ROUNDED: &str =
    "may have been rounded by a spreadsheet: enter all its digits, in a cell of text";

fn is_separator(c: char) -> bool {
    matches!(c, '.' | ',') || OTHER_SEPARATORS.contains(&c)
}

/// Whether the text that shows a number of a thousand or more has them grouped.
pub(super) fn has_thousands_separator(shown: &str) -> bool {
    let from_digits = shown.trim_start_matches(|c: char| !c.is_ascii_digit());
    let rest = from_digits.trim_start_matches(|c: char| c.is_ascii_digit());
    from_digits.len() - rest.len() <= 3 && rest.starts_with(is_separator)
}

/// Whether `text` is what Excel saves to CSV for a number of twelve digits or more, such as `7.65612E+16`.
pub fn is_rounded_id(text: &str) -> bool {
    let [b'1'..=b'9', b'.' | b',', fraction @ .., b'E', b'+', b'1'..=b'9', b'0'..=b'9'] = text.as_bytes()
    else {
        return false;
    };
    fraction.iter().all(u8::is_ascii_digit)
}

/// `text` as Rust spells it, if it is a number with this decimal mark.
fn respell(text: &str, decimal: Decimal) -> Option<String> {
    let (mark, group) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    if text.starts_with(char::is_alphabetic) {
        return None;
    }
    let (sign, text) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (text, exponent) = match (text.strip_suffix('%'), text.split_once(['e', 'E'])) {
        (Some(rest), _) => (rest.trim_end(), "e-2".into()),
        (_, Some((rest, exponent))) => (rest, format!("e{}", exponent.parse::<i16>().ok()?)),
        _ => (text, String::new()),
    };
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups: Vec<_> = whole.split(|c| c == group || OTHER_SEPARATORS.contains(&c)).collect();
    let (first, later) = groups.split_first()?;
    let well_grouped = later.is_empty()
        || ((1..=3).contains(&first.len()) && !first.starts_with('0') && later.iter().all(|g| g.len() == 3));
    let whole = groups.concat();
    let point = if fraction.is_empty() { "" } else { "." };
    (well_grouped && digits(&whole) && digits(fraction) && whole.len() + fraction.len() > 0)
        .then(|| format!("{sign}{whole}{point}{fraction}{exponent}"))
}

/// The decimal mark that `text` can only be using, if it has a fraction and no other reading.
pub fn uses_mark(text: &str) -> Option<Decimal> {
    let text = text.trim();
    if !text.contains(['.', ',']) {
        return None;
    }
    match (respell(text, Decimal::Point), respell(text, Decimal::Comma)) {
        (Some(number), None) if number.contains('.') => Some(Decimal::Point),
        (None, Some(number)) if number.contains('.') => Some(Decimal::Comma),
        _ => None,
    }
}

const AMBIGUITY_CURE: &str = "write it without separators, or pass --decimal point or --decimal comma";

/// The one reading of `text`, which in a list has no thousands separator.
fn resolve(text: &str, locale: Locale, integer: bool) -> Result<Option<String>, String> {
    const GROUPED: &str = "is ambiguous, one element or several: write a;b;c, with no thousands separators";
    let reading = only_reading(text, locale, integer);
    let separators = || text.trim_end_matches(|c| c == '%' || is_separator(c)).matches(is_separator).count();
    match &reading {
        Ok(Some(number)) if locale.in_list && separators() > usize::from(number.contains('.')) => {
            Err(GROUPED.into())
        }
        Err(_) if locale.in_list && integer => Err(GROUPED.into()),
        _ => reading,
    }
}

/// In a field of integers, `1.000` has two readings.
fn only_reading(text: &str, locale: Locale, integer: bool) -> Result<Option<String>, String> {
    let point_is_sure = locale.decimal.is_none() && !integer && !locale.maybe_commas && !text.contains(',');
    if point_is_sure && let number @ Some(_) = respell(text, Decimal::Point) {
        return Ok(number);
    }
    if let Some(decimal) = locale.decimal {
        return Ok(respell(text, decimal));
    }
    match (respell(text, Decimal::Point), respell(text, Decimal::Comma)) {
        (Some(a), Some(b)) if a != b && (integer || locale.maybe_commas || text.contains(',')) => {
            Err(format!("is ambiguous, {a} or {b}: {AMBIGUITY_CURE}"))
        }
        (point, comma) => Ok(point.or(comma)),
    }
}

/// A whole number in decimal, hexadecimal or binary. A fraction of zeroes is allowed.
pub(super) fn integer(text: &str, locale: Locale) -> Result<i128, String> {
    const NOT_WHOLE: &str = "is not a whole number: correct it, or change the field's type";
    if let Ok(value) = text.parse() {
        return Ok(value);
    }
    for (prefix, radix) in [("0x", 16), ("0X", 16), ("0b", 2)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return u64::from_str_radix(digits, radix).map(i128::from).map_err(|_| NOT_WHOLE.into());
        }
    }
    let number = resolve(text, locale, true)?.filter(|_| !text.ends_with('%')).ok_or(NOT_WHOLE)?;
    // Excel shows, and saves to CSV, six digits of any number of twelve or more.
    if !locale.exact && number.contains('e') && number.parse::<f64>().is_ok_and(|value| value.abs() >= 1e11) {
        return Err(MAY_BE_ROUNDED.into());
    }
    whole(&number).ok_or(NOT_WHOLE.into())
}

/// The exact value of a number as Rust spells it, if that is whole. One that no field holds is the largest i128.
fn whole(number: &str) -> Option<i128> {
    let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let (before, after) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all_digits = format!("{before}{after}");
    let digits = all_digits.trim_end_matches('0');
    if matches!(digits, "" | "-") {
        return Some(0);
    }
    let zeroes =
        exponent.parse::<i64>().ok()? + (all_digits.len() - digits.len()) as i64 - after.len() as i64;
    let scale = 10i128.checked_pow(zeroes.try_into().ok()?);
    Some(digits.parse::<i128>().ok().and_then(|digits| digits.checked_mul(scale?)).unwrap_or(i128::MAX))
}

/// The nearest float. `NaN` and `inf` must be spelled out: no number overflows into them.
pub(super) fn float<F: FromStr + Copy + Into<f64>>(text: &str, locale: Locale) -> Result<F, String> {
    const NOT_A_NUMBER: &str = "is not a number: correct it, or change the field's type";
    let Some(number) = resolve(text, locale, false)? else {
        return text
            .parse()
            .ok()
            .filter(|_| !text.contains(|c: char| c.is_ascii_digit()))
            .ok_or(NOT_A_NUMBER.into());
    };
    let value: F = number.parse().map_err(|_| NOT_A_NUMBER)?;
    let vanished = value.into() == 0.0 && !significant_digits(&number).is_empty();
    if value.into().is_infinite() || vanished {
        return Err("is out of range: correct it, or give the field a wider type".into());
    }
    Ok(value)
}

pub(super) fn significant_digits(number: &str) -> String {
    let digits: String = number.chars().take_while(|&c| c != 'e').filter(char::is_ascii_digit).collect();
    digits.trim_matches('0').into()
}

/// What a cell is when no schema says.
#[derive(Clone, Debug, PartialEq)]
pub enum Guess {
    /// It is whole and fits 64 bits.
    Integer(i64),
    /// An f64 keeps all its digits.
    Float,
    /// It has several readings. The message says which, and the cure.
    Ambiguous(String),
    /// Anything else, such as `007`, `+49` or twenty digits.
    Text,
}

/// Classifies trimmed text, calling it a number only where that loses nothing.
pub fn guess_number(text: &str, locale: Locale) -> Guess {
    let unsigned = text.strip_prefix(['-', '\u{2212}']).unwrap_or(text);
    let padded = matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let decorated = text.starts_with('+') || text.ends_with(['%', '.', ',']);
    if padded || decorated || text == "-0" {
        return Guess::Text;
    }
    if let Ok(value) = text.parse() {
        return Guess::Integer(value);
    }
    let number = match resolve(text, locale, false) {
        Ok(Some(number)) => number,
        Ok(None) => return Guess::Text,
        Err(message) => return Guess::Ambiguous(message),
    };
    // Only a spreadsheet's number format puts no-break spaces between digits.
    let plain = unsigned.replace(['\u{a0}', '\u{202f}'], "").parse::<f64>().is_ok();
    if locale.decimal.is_none() && !plain && !(locale.maybe_commas && uses_mark(text) == Some(Decimal::Comma))
    {
        // Without a comma it is more likely an address or a phone number than grouped thousands.
        return match text.contains(',') {
            true => Guess::Ambiguous(format!("is ambiguous, {number} or a list: {AMBIGUITY_CURE}")),
            false => Guess::Text,
        };
    }
    if !number.contains(['.', 'e']) {
        return number.parse().map_or(Guess::Text, Guess::Integer);
    }
    // Exporters write 12.0 for a whole number that they hold as a float.
    let whole =
        integer(text, locale).ok().filter(|&whole| !number.contains('e') && (whole != 0 || text == unsigned));
    if let Some(whole) = whole {
        return whole.try_into().map_or(Guess::Text, Guess::Integer);
    }
    let digits = significant_digits(&number);
    let keeps_digits = |value: f64| {
        significant_digits(&format!("{value:.*e}", digits.len().clamp(1, 17) - 1)) == digits
            || significant_digits(&format!("{value:e}")) == digits
    };
    if float::<f64>(text, locale).is_ok_and(keeps_digits) { Guess::Float } else { Guess::Text }
}
