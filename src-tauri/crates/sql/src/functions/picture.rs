//! Dates and numbers written by a pattern: CONVERT's styles, FORMAT, DATE_FORMAT and TO_CHAR.

use super::unsupported;
use crate::{Dialect, decimal};
use bigdecimal::BigDecimal;
use jiff::civil::DateTime;
use mode_syntax::Fault;

/// `digits` after the second are those of a `datetime2` or `time`. A `datetime` has three, and other punctuation.
pub(super) fn convert_style(moment: DateTime, style: i64, digits: Option<usize>) -> Result<String, Fault> {
    let pattern = match style {
        0 | 100 => "%b %e %Y %l:%M%p",
        1 | 101 => "%m/%d/%Y",
        2 | 102 => "%Y.%m.%d",
        3 | 103 => "%d/%m/%Y",
        4 | 104 => "%d.%m.%Y",
        5 | 105 => "%d-%m-%Y",
        6 | 106 => "%d %b %Y",
        7 | 107 => "%b %d, %Y",
        8 | 24 | 108 => "%H:%M:%S",
        9 | 109 => "%b %e %Y %l:%M:%S:%3f%p",
        10 | 110 => "%m-%d-%Y",
        11 | 111 => "%Y/%m/%d",
        12 | 112 => "%Y%m%d",
        13 | 113 => "%d %b %Y %H:%M:%S:%3f",
        14 | 114 => "%H:%M:%S:%3f",
        20 | 120 => "%Y-%m-%d %H:%M:%S",
        21 | 25 | 121 => "%Y-%m-%d %H:%M:%S.%3f",
        23 => "%Y-%m-%d",
        126 | 127 if moment.subsec_nanosecond() == 0 => "%Y-%m-%dT%H:%M:%S",
        126 | 127 => "%Y-%m-%dT%H:%M:%S.%3f",
        _ => return Err(unsupported(format!("CONVERT(…, {style})"))),
    };
    let short_year = matches!(style, 1..=7 | 10..=12);
    let mut pattern = if short_year { pattern.replace("%Y", "%y") } else { pattern.to_owned() };
    if let Some(digits) = digits {
        let fraction = if digits == 0 { String::new() } else { format!(".%{digits}f") };
        pattern = pattern.replace(":%3f", ".%3f").replace(".%3f", &fraction);
    }
    Ok(moment.strftime(&pattern).to_string())
}

/// A float as text. SQL Server keeps six digits, and each server has its own idea of when to use an exponent.
pub(super) fn float(number: f64, is_single: bool, dialect: Dialect) -> String {
    let has_six_digits = dialect == Dialect::SqlServer || is_single && dialect == Dialect::MySql;
    let scientific = if has_six_digits { format!("{number:.5e}") } else { format!("{number:e}") };
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let mantissa = if mantissa.contains('.') { mantissa.trim_end_matches('0').trim_end_matches('.') } else { mantissa };
    let exponent: i32 = exponent.parse().unwrap_or(0);
    match (dialect, exponent) {
        (Dialect::SqlServer, ..-4 | 6..) => format!("{mantissa}e{exponent:+04}"),
        (Dialect::MySql, ..-15 | 15..) => format!("{mantissa}e{exponent}"),
        (Dialect::PostgreSql, ..-4 | 15..) => format!("{mantissa}e{exponent:+03}"),
        (Dialect::PostgreSql, 6..) if is_single => format!("{mantissa}e{exponent:+03}"),
        _ => scientific.parse().unwrap_or(number).to_string(),
    }
}

/// Field names and their strftime forms, longest first. An empty form marks a field that is refused.
type Fields = [(&'static str, &'static str)];

fn by_fields(moment: DateTime, pattern: &str, fields: &Fields, quotes: &[char]) -> Result<String, Fault> {
    let (mut result, mut rest) = (String::new(), pattern);
    while let Some(c) = rest.chars().next() {
        if let Some((name, form)) = fields.iter().find(|(name, _)| rest.starts_with(name)) {
            if form.is_empty() {
                return Err(unsupported(format!("'{pattern}'")));
            }
            result += &moment.strftime(form).to_string();
            rest = &rest[name.len()..];
        } else if let Some((quoted, after)) = rest.strip_prefix(quotes).and_then(|rest| rest.split_once(c)) {
            result += quoted;
            rest = after;
        } else {
            result.push(c);
            rest = &rest[c.len_utf8()..];
        }
    }
    Ok(result)
}

/// The names of months, days and halves of the day follow the login's language, so they are refused.
#[rustfmt::skip]
const DOTNET: &Fields = &[
    ("yyyy", "%Y"), ("yy", "%y"), ("MMM", ""), ("MM", "%m"), ("M", "%-m"), 
    ("ddd", ""), ("dd", "%d"), ("d", "%-d"), ("HH", "%H"), ("H", "%-H"), ("hh", "%I"), ("h", "%-I"), ("mm", "%M"),
    ("m", "%-M"), ("ss", "%S"), ("s", "%-S"), ("ffff", ""), ("fff", "%3f"), ("f", ""), ("F", ""), ("y", ""), ("z", ""),
    ("t", ""), ("g", ""), ("K", ""), ("\\:", ":"), ("\\", ""), ("%", ""),
];

#[rustfmt::skip]
const MYSQL: &Fields = &[
    ("%Y", "%Y"), ("%y", "%y"), ("%m", "%m"), ("%c", "%-m"), ("%d", "%d"), ("%e", "%-d"), ("%H", "%H"), ("%k", "%-H"),
    ("%h", "%I"), ("%I", "%I"), ("%l", "%-I"), ("%i", "%M"), ("%s", "%S"), ("%S", "%S"), ("%p", "%p"), ("%M", "%B"),
    ("%b", "%b"), ("%W", "%A"), ("%a", "%a"), ("%j", "%j"), ("%w", "%w"), ("%T", "%H:%M:%S"), ("%f", "%6f"),
    ("%r", "%I:%M:%S %p"), ("%%", "%%"), ("%", ""),
];

#[rustfmt::skip]
const POSTGRES: &Fields = &[
    ("YYYY", "%Y"), ("yyyy", "%Y"), ("YY", "%y"), ("yy", "%y"), ("MM", "%m"), ("mm", "%m"), ("DDD", "%j"), ("DD", "%d"),
    ("dd", "%d"), ("HH24", "%H"), ("hh24", "%H"), ("HH12", "%I"), ("hh12", "%I"), ("HH", "%I"), ("hh", "%I"),
    ("MI", "%M"), ("mi", "%M"), ("SSSS", ""), ("SS", "%S"), ("ss", "%S"), ("MS", "%3f"), ("AM", "%p"), ("PM", "%p"), ("Month", ""),
    ("Mon", "%b"), ("Dy", "%a"), ("FMMonth", "%B"), ("FMDay", "%A"), ("FMMM", "%-m"), ("FMDD", "%-d"), ("FM", ""),
    ("MON", ""), ("mon", ""), ("TZ", ""), ("US", ""), ("D", ""), ("d", ""), ("Y", ""), ("y", ""), ("W", ""), ("w", ""),
    ("Q", ""), ("q", ""), ("I", ""), ("J", ""), ("am", ""), ("pm", ""), ("ms", ""), ("us", ""), ("FF", ""),
    ("OF", ""), ("CC", ""), ("RM", ""), ("TH", ""), ("th", ""), ("TM", ""), ("tz", ""), ("i", ""), ("H", ""), ("M", ""),
];

pub(super) fn dotnet_date(moment: DateTime, pattern: &str) -> Result<String, Fault> {
    // A single letter names one of the server's regional formats.
    if pattern.len() == 1 {
        return Err(unsupported(format!("FORMAT(…, '{pattern}')")));
    }
    by_fields(moment, pattern, DOTNET, &['\'', '"'])
}

pub(super) fn mysql_date(moment: DateTime, pattern: &str) -> Result<String, Fault> {
    by_fields(moment, pattern, MYSQL, &[])
}

pub(super) fn postgres_date(moment: DateTime, pattern: &str) -> Result<String, Fault> {
    by_fields(moment, pattern, POSTGRES, &['"'])
}

pub(super) fn fixed(number: &BigDecimal, places: usize) -> String {
    decimal::digits(&decimal::rounded(number, places.min(100) as i64))
}

pub(super) fn grouped(number: &str) -> String {
    let start = usize::from(number.starts_with('-'));
    let mut result = number.to_owned();
    let mut at = number.find('.').unwrap_or(number.len());
    while at > start + 3 {
        at -= 3;
        result.insert(at, ',');
    }
    result
}

/// `N2`, `F1`, `D4`, and patterns made of `0`, `#`, `,` and `.`.
pub(super) fn dotnet_number(number: &BigDecimal, pattern: &str) -> Result<String, Fault> {
    let (letter, count) = pattern.split_at_checked(1).unwrap_or_default();
    let count =
        if count.is_empty() { Some(None) } else { count.parse::<u8>().ok().map(|count| Some(usize::from(count))) };
    let custom = match (letter, count) {
        ("N" | "n", Some(count)) => format!("#,0.{}", "0".repeat(count.unwrap_or(2))),
        ("F" | "f", Some(count)) => format!("0.{}", "0".repeat(count.unwrap_or(2))),
        ("D" | "d", Some(count)) => "0".repeat(count.unwrap_or(1)),
        _ if !pattern.is_empty()
            && !pattern.ends_with(',')
            && !pattern.contains(",.")
            && pattern.chars().all(|c| "0#,.".contains(c)) =>
        {
            pattern.to_owned()
        }
        _ => return Err(unsupported(format!("FORMAT(…, '{pattern}')"))),
    };
    let (before, after) = custom.split_once('.').unwrap_or((&custom, ""));
    let text = fixed(number, after.len());
    let (sign, text) = text.strip_prefix('-').map_or(("", &*text), |text| ("-", text));
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let whole = format!("{:0>1$}", whole.trim_start_matches('0'), before.matches('0').count().min(99));
    let fraction = format!("{:0<1$}", fraction.trim_end_matches('0'), after.matches('0').count().min(99));
    let whole = if before.contains(',') { grouped(&whole) } else { whole };
    Ok(format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." }))
}
