//! The times of rows, as database tools and spreadsheets write them.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use mode_workspace::parse_time;
use regex::Regex;
use std::sync::LazyLock;

static DATE_AND_TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^([0-9]{1,4})[-/.年]([0-9]{1,2})[-/.月]([0-9]{1,4})[^0-9]*(?:([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?)?",
    )
    .expect("the pattern is valid")
});

/// The line that the library ends a tool check with, before the user's input.
static TIME_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(当前时间：|Current time: )(\S+ \S+) ([-+][0-9:]{5})\n(?:用户输入：|User input: )")
        .expect("the pattern is valid")
});

#[derive(Clone)]
pub struct RowTime {
    pub at: ZonedDateTime,
    pub has_seconds: bool,
}

/// The end of a tool check's text.
pub struct CheckEnding<'t> {
    /// The only place where the rows give the server's time zone.
    pub time: ZonedDateTime,
    pub is_english: bool,
    pub message: &'t str,
}

pub fn check_ending(text: &str) -> Option<CheckEnding<'_>> {
    let found = TIME_LINE.captures(text)?;
    Some(CheckEnding {
        time: parse_time(&format!("{}{}", found[2].replace(' ', "T"), &found[3])).ok()?,
        is_english: found[1].is_ascii(),
        message: &text[found.get_match().end()..],
    })
}

/// Nothing for `10/3/2027`, which may be in March or in October.
pub fn row_time(text: &str, zone: &TimeZone) -> Option<RowTime> {
    let text = text.trim();
    let milliseconds = || text.parse().ok().filter(|_| text.len() == 13).map(Timestamp::from_millisecond)?.ok();
    if let Some(moment) = text.parse::<Timestamp>().ok().or_else(milliseconds) {
        return Some(RowTime { at: moment.to_zoned_datetime(zone.clone()), has_seconds: true });
    }
    let found = DATE_AND_TIME.captures(text)?;
    let part = |index| found.get(index).and_then(|digits| digits.as_str().parse::<i16>().ok()).unwrap_or_default();
    let (year, month, day) = match (part(1), part(2), part(3)) {
        (year, month, day) if year > 999 => (year, month, day),
        (day, month, year) if year > 999 && (day > 12 || day == month) => (year, month, day),
        (month, day, year) if year > 999 && day > 12 => (year, month, day),
        _ => return None,
    };
    let says = |words: [&str; 2]| words.iter().any(|word| text.to_uppercase().contains(word));
    let hour = match part(4) {
        hour if says(["PM", "下午"]) => hour % 12 + 12,
        hour if says(["AM", "上午"]) => hour % 12,
        hour => hour,
    };
    let small = |number: i16| i8::try_from(number).ok();
    let time =
        DateTime::new(year, small(month)?, small(day)?, small(hour)?, small(part(5))?, small(part(6))?, 0).ok()?;
    Some(RowTime { at: time.to_zoned_datetime(zone.clone()).ok()?, has_seconds: found.get(6).is_some() })
}
