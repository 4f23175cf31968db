//! Dates as text. They are stored as `2026-06-01` and `2026-06-01 09:30:00`, which sort as they should.

use super::{cannot_convert, overflow};
use crate::{Detail, Dialect, FullType, SqlValue, Type};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, date};
use mode_syntax::Fault;

/// SQL Server's day 0.
pub(super) const EPOCH: DateTime = date(1900, 1, 1).at(0, 0, 0, 0);

pub fn date_text(moment: DateTime) -> String {
    format!("{:04}-{:02}-{:02}", moment.year(), moment.month(), moment.day())
}

pub(super) fn time_text(moment: DateTime) -> String {
    let seconds = format!("{:02}:{:02}:{:02}", moment.hour(), moment.minute(), moment.second());
    // No server keeps more than seven digits.
    match moment.subsec_nanosecond() / 100 {
        0 => seconds,
        fraction if fraction % 10_000 == 0 => format!("{seconds}.{:03}", fraction / 10_000),
        fraction if fraction % 10 == 0 => format!("{seconds}.{:06}", fraction / 10),
        fraction => format!("{seconds}.{fraction:07}"),
    }
}

/// To the nearest moment that the type can hold.
pub(super) fn rounded(moment: DateTime, to: &FullType) -> Result<DateTime, Fault> {
    let nearest = |amount: i64, unit: i64| (amount + unit / 2) / unit;
    let nanos = moment.duration_since(moment.start_of_day()).as_nanos() as i64;
    let ticks = nearest(nanos * 3, 10_000_000);
    let nanos = match to.detail {
        _ if to.kind == Type::Date => nanos,
        Detail::Ticks => nearest(ticks * 10, 3) * 1_000_000,
        Detail::Minutes => nearest(ticks, 60 * 300) * 60_000_000_000,
        Detail::Fraction(digits @ ..=9) => {
            let unit = 10_i64.pow(9 - u32::from(digits));
            nearest(nanos, unit) * unit
        }
        _ => nanos,
    };
    moment.start_of_day().checked_add(SignedDuration::from_nanos(nanos)).map_err(|_| overflow())
}

pub fn datetime_text(moment: DateTime) -> String {
    format!("{} {}", date_text(moment), time_text(moment))
}

/// Reads year-first dates with `-`, `/`, `.`, `年月日` or no separator, and year-last ones in the order asked for. A
/// time may follow. `1 Jun 2026` and its like are read too.
pub fn parse_datetime(text: &str, day_first: bool) -> Option<DateTime> {
    let text = text.trim();
    if text.len() < 20 && text.bytes().filter(u8::is_ascii_alphabetic).count() == 3 {
        let forms = ["%d %b %Y", "%d-%b-%y", "%d-%b-%Y", "%b %d %Y", "%b %d, %Y"];
        return forms.iter().find_map(|form| Date::strptime(form, text).ok()).map(|day| day.at(0, 0, 0, 0));
    }
    let (day, time) = text.split_once([' ', 'T']).unwrap_or((text, ""));
    let time = if time.is_empty() { Time::midnight() } else { parse_time(time)? };
    Some(parse_date(day, day_first)?.to_datetime(time))
}

fn digits<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

fn parse_date(text: &str, day_first: bool) -> Option<Date> {
    let parts: Vec<_> = text.trim_end_matches('日').split(['-', '/', '.', '年', '月']).collect();
    let (year, month, day) = match parts[..] {
        [all] if all.len() == 8 => (all.get(..4)?, all.get(4..6)?, all.get(6..)?),
        [year, month, day] if year.len() == 4 => (year, month, day),
        [day, month, year] if year.len() == 4 && day_first => (year, month, day),
        [month, day, year] if year.len() == 4 => (year, month, day),
        _ => return None,
    };
    Date::new(digits(year)?, digits(month)?, digits(day)?).ok()
}

fn parse_time(text: &str) -> Option<Time> {
    let text = text.trim().trim_end_matches('Z').to_ascii_uppercase();
    let (clock, half) = match (text.strip_suffix("AM"), text.strip_suffix("PM")) {
        (Some(clock), _) => (clock.trim_end(), Some(0)),
        (_, Some(clock)) => (clock.trim_end(), Some(12)),
        _ => (text.as_str(), None),
    };
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, "0"));
    let (hour, minute, second) = match clock.split(':').collect::<Vec<_>>()[..] {
        [hour, minute] => (hour, minute, "0"),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let hour: i8 = digits(hour)?;
    let nanos = digits(format!("{fraction:0<9}").get(..9)?)?;
    Time::new(half.map_or(hour, |half| hour % 12 + half), digits(minute)?, digits(second)?, nanos).ok()
}

pub(super) fn add_days(moment: DateTime, days: f64) -> Result<DateTime, Fault> {
    moment.checked_add(SignedDuration::from_millis((days * 86_400_000.0).round() as i64)).map_err(|_| overflow())
}

/// SQL Server also takes a number of days since 1900, and blank text for day 0.
pub(super) fn read(value: &SqlValue, dialect: Dialect) -> Result<DateTime, Fault> {
    let found = match (value, dialect) {
        (SqlValue::Int(days), Dialect::SqlServer) => return add_days(EPOCH, *days as f64),
        (SqlValue::Real(days), Dialect::SqlServer) => return add_days(EPOCH, *days),
        (SqlValue::Text(text), Dialect::SqlServer) if text.trim().is_empty() => Some(EPOCH),
        // MySQL reads no date with its year last, and no name of a month.
        (SqlValue::Text(text), Dialect::MySql) if !starts_with_year(text) => {
            parse_time(text).map(|time| EPOCH.date().to_datetime(time))
        }
        (SqlValue::Text(text), _) => {
            parse_datetime(text, false).or_else(|| Some(EPOCH.date().to_datetime(parse_time(text)?)))
        }
        _ => parse_datetime(&value.to_string(), false),
    };
    found.ok_or_else(|| cannot_convert(value, "DATETIME"))
}

fn starts_with_year(text: &str) -> bool {
    text.trim_start().get(..4).and_then(digits::<u16>).is_some()
}
