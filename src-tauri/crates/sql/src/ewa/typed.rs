//! A placeholder's text as the type that its suffix names.

use crate::{Parameter, ParameterKind, SqlValue};
use jiff::civil::Time;
use mode_syntax::{Fault, fault, parse_date, parse_number};

pub(super) fn converted(text: &str, placeholder: &Parameter) -> Result<SqlValue, Fault> {
    let (name, trimmed) = (&placeholder.name, text.trim());
    // A page sends these words for a field that has no value.
    let is_absent = ["", "null", "undefined"].iter().any(|word| trimmed.eq_ignore_ascii_case(word));
    let digits = trimmed.replace(',', "");
    match placeholder.kind {
        ParameterKind::Text => Ok(text.into()),
        _ if is_absent => Ok(SqlValue::Null),
        ParameterKind::Int | ParameterKind::Long => {
            let whole = digits.split('.').next().unwrap_or_default();
            whole.parse().map(SqlValue::Int).map_err(|_| {
                fault!(
                    "not-an-integer",
                    "@{name} 应为整数，实际是“{text}”",
                    "@{name} should be an integer, but is \"{text}\""
                )
            })
        }
        ParameterKind::Number => number(&digits).ok_or_else(|| {
            fault!("not-a-number", "@{name} 应为数字，实际是“{text}”", "@{name} should be a number, but is \"{text}\"")
        }),
        ParameterKind::Date => moment(trimmed).map(SqlValue::Text).ok_or_else(|| {
            fault!("not-a-date", "@{name} 应为日期，实际是“{text}”", "@{name} should be a date, but is \"{text}\"")
        }),
    }
}

pub(super) fn number(text: &str) -> Option<SqlValue> {
    text.parse().ok().map(SqlValue::Int).or_else(|| parse_number(text).map(SqlValue::Real))
}

fn moment(text: &str) -> Option<String> {
    let time = match text.split_once([' ', 'T']) {
        Some((_, time)) => time.trim().trim_end_matches('Z').parse().ok()?,
        None => Time::midnight(),
    };
    Some(parse_date(text)?.to_datetime(time).strftime("%F %T").to_string())
}
