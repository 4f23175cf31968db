//! Dates and numbers written by a pattern: CONVERT's styles, FORMAT, DATE_FORMAT and TO_CHAR.

use super::number::at_digits;
use super::unsupported;
use jiff::civil::DateTime;
use mode_syntax::Fault;

pub(super) fn convert_style(moment: DateTime, style: i64) -> Result<String, Fault> {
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
        126 | 127 if moment.millisecond() == 0 => "%Y-%m-%dT%H:%M:%S",
        126 | 127 => "%Y-%m-%dT%H:%M:%S.%3f",
        _ => return Err(unsupported(format!("CONVERT(…, {style})"))),
    };
    let short_year = matches!(style, 1..=7 | 10..=12);
    Ok(moment.strftime(&if short_year { pattern.replace("%Y", "%y") } else { pattern.to_owned() }).to_string())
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

#[rustfmt::skip]
const DOTNET: &Fields = &[
    ("yyyy", "%Y"), ("yy", "%y"), ("MMMM", "%B"), ("MMM", "%b"), ("MM", "%m"), ("M", "%-m"), ("dddd", "%A"),
    ("ddd", "%a"), ("dd", "%d"), ("d", "%-d"), ("HH", "%H"), ("H", "%-H"), ("hh", "%I"), ("h", "%-I"), ("mm", "%M"),
    ("m", "%-M"), ("ss", "%S"), ("s", "%-S"), ("fff", "%3f"), ("tt", "%p"), ("f", ""), ("F", ""), ("y", ""), ("z", ""),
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
    ("MI", "%M"), ("mi", "%M"), ("SS", "%S"), ("ss", "%S"), ("MS", "%3f"), ("AM", "%p"), ("PM", "%p"), ("Month", ""),
    ("Mon", "%b"), ("Dy", "%a"), ("FMMonth", "%B"), ("FMDay", "%A"), ("FMMM", "%-m"), ("FMDD", "%-d"), ("FM", ""),
    ("MON", ""), ("mon", ""), ("TZ", ""), ("US", ""), ("D", ""), ("d", ""), ("Y", ""), ("y", ""), ("W", ""), ("w", ""),
    ("Q", ""), ("q", ""), ("I", ""), ("J", ""),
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

pub(super) fn fixed(number: f64, digits: usize) -> String {
    let digits = digits.min(30);
    format!("{:.digits$}", at_digits(number, digits as i64, f64::round))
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
pub(super) fn dotnet_number(number: f64, pattern: &str) -> Result<String, Fault> {
    let (letter, count) = pattern.split_at_checked(1).unwrap_or_default();
    let count =
        if count.is_empty() { Some(None) } else { count.parse::<u8>().ok().map(|count| Some(usize::from(count))) };
    let custom = match (letter, count) {
        ("N" | "n", Some(count)) => format!("#,0.{}", "0".repeat(count.unwrap_or(2))),
        ("F" | "f", Some(count)) => format!("0.{}", "0".repeat(count.unwrap_or(2))),
        ("D" | "d", Some(count)) => "0".repeat(count.unwrap_or(1)),
        _ if !pattern.is_empty() && pattern.chars().all(|c| "0#,.".contains(c)) => pattern.to_owned(),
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
