//! Dates and durations, to and from ticks of 100 ns.

use jiff::civil::{Date, DateTime, Time, datetime};
use jiff::tz::Offset;
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};

use super::DateOrder;

const EPOCH: DateTime = datetime(1, 1, 1, 0, 0, 0, 0);
const TICKS_A_SECOND: u64 = 10_000_000;

/// The spelling for a value that no calendar has.
fn raw_ticks(text: &str) -> Option<i64> {
    text.strip_suffix("ticks")?.trim_end().parse().ok()
}

fn to_ticks(duration: SignedDuration) -> Result<i64, String> {
    if duration.as_nanos() % 100 != 0 {
        return Err("is finer than the 100 ns that a table holds: round it".into());
    }
    (duration.as_nanos() / 100).try_into().map_err(|_| "is out of range: correct it".into())
}

/// Every different day that `text` can mean, each with the time that follows it.
fn readings(text: &str, order: Option<DateOrder>) -> Vec<DateTime> {
    let unambiguous = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y. %m. %d.", "%Y年%m月%d日", "%Y년 %m월 %d일"];
    let named = ["%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"];
    let day_first =
        ["%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y"].into_iter().filter(|_| order != Some(DateOrder::Mdy));
    let month_first =
        ["%m/%d/%Y", "%m-%d-%Y", "%m.%d.%Y"].into_iter().filter(|_| order != Some(DateOrder::Dmy));
    let formats = unambiguous.into_iter().chain(named).chain(day_first).chain(month_first);
    let splits = text.match_indices([' ', 'T']).take(4).map(|(at, _)| (&text[..at], text[at + 1..].trim()));
    let mut found = Vec::new();
    for (day, time) in splits.chain([(text, "00:00")]) {
        let clock = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
        let Some(time) = clock.into_iter().find_map(|format| Time::strptime(format, time).ok()) else {
            continue;
        };
        // A year of two digits could be any century's, or the day.
        if day.split(|c: char| !c.is_ascii_digit()).any(|number| number.len() == 4) {
            let days = formats.clone().filter_map(|format| Date::strptime(format, day).ok());
            found.extend(days.map(|day| day.to_datetime(time)));
        }
    }
    found.dedup();
    found
}

/// The message for a date whose day and month could be either way round.
pub fn date_ambiguity(text: &str, order: Option<DateOrder>) -> Option<String> {
    let plausible = order.is_none() && text.len() <= 40 && text.starts_with(|c: char| c.is_ascii_digit());
    let [first, second, ..] = plausible.then(|| readings(text, order))?[..] else { return None };
    let (first, second) = (first.date(), second.date());
    Some(format!("is ambiguous, {first} or {second}: write it that way, or pass --date-order dmy or mdy"))
}

/// A time with an offset is stored as UTC; any other as it is written.
pub(super) fn parse_date(text: &str, order: Option<DateOrder>) -> Result<i64, String> {
    if let Some(ticks) = raw_ticks(text) {
        return Ok(ticks);
    }
    let date = match (text.parse::<Timestamp>(), &readings(text, order)[..]) {
        (Ok(instant), _) => Offset::UTC.to_datetime(instant),
        (_, &[only]) => only,
        _ => {
            let not_a_date = "is not a date: write it as 2025-03-04 or 2025-03-04 18:30:00";
            return Err(date_ambiguity(text, order).unwrap_or(not_a_date.into()));
        }
    };
    if date < EPOCH {
        return Err("is before the year 1: correct it".into());
    }
    to_ticks(date.duration_since(EPOCH))
}

pub(super) fn show_date(ticks: i64) -> String {
    let since = SignedDuration::from_micros(ticks / 10) + SignedDuration::from_nanos(ticks % 10 * 100);
    match EPOCH.checked_add(since) {
        Ok(date) if ticks >= 0 && date.time() == Time::midnight() => date.date().to_string(),
        Ok(date) if ticks >= 0 => date.to_string(),
        _ => format!("{ticks} ticks"),
    }
}

pub(super) fn parse_duration(text: &str) -> Result<i64, String> {
    if let Some(ticks) = raw_ticks(text).or((text == "0").then_some(0)) {
        return Ok(ticks);
    }
    if text.matches(':').count() == 1 {
        return Err("is ambiguous, hours or minutes first: write it as 1:30:00 or 0:01:30".into());
    }
    // .NET writes days before a dot, as in 1.02:03:04.
    let with_days = text.split_once('.').filter(|(days, clock)| !days.contains(':') && clock.contains(':'));
    let text = with_days.map_or(text.into(), |(days, clock)| format!("{days}d {clock}"));
    let days_of_24_hours = || text.parse::<Span>()?.to_duration(SpanRelativeTo::days_are_24_hours());
    let duration = text.parse().or_else(|_| days_of_24_hours());
    to_ticks(duration.map_err(|_| "is not a duration: write it as 1:30:00, 90m or 2d 12h")?)
}

pub(super) fn show_duration(ticks: i64) -> String {
    let sign = if ticks < 0 { "-" } else { "" };
    let (seconds, rest) = (ticks.unsigned_abs() / TICKS_A_SECOND, ticks.unsigned_abs() % TICKS_A_SECOND);
    let fraction = format!(".{rest:07}");
    let fraction = fraction.trim_end_matches(['0', '.']);
    format!("{sign}{}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
