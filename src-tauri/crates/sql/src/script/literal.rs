//! Values as the tools write them. Nearly all of a dump is these, so they are read without the parser.

use super::definition::Nature;
use super::lexer::Kind;
use super::words::{Words, not_text};
use crate::functions::{date_text, datetime_text, parse_datetime, unsupported};
use crate::{Dialect, SqlValue, Type};
use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use mode_syntax::Fault;
use std::borrow::Cow;
use std::fmt::Write;

pub(super) enum Literal<'a> {
    Null,
    Int(i64),
    /// A number with a fraction or an exponent, or too long for an integer, as it is written.
    Digits(String),
    /// It may turn out to be binary: MariaDB does not mark that.
    Text(Cow<'a, [u8]>),
    Bytes(Vec<u8>),
}

/// `None` for any other expression.
pub(super) fn literal(words: Words<'_>, dialect: Dialect) -> Option<Literal<'_>> {
    match (words.len(), words.kind(0)) {
        (1, Kind::Number) => number("", &words.text(0)),
        (1, Kind::Word) if words.is(0, "null") => Some(Literal::Null),
        (1, Kind::Word) if words.is(0, "true false") => Some(Literal::Int(words.is(0, "true").into())),
        // Among values it is no column, so the script has turned QUOTED_IDENTIFIER off.
        (1, Kind::Quoted) if dialect == Dialect::SqlServer && words.bytes(0).starts_with(b"\"") => {
            Some(Literal::Text(words.name_at(0)?.into_bytes().into()))
        }
        (1, _) => bytes_at(words, 0, dialect).map(Literal::Text),
        (2, Kind::Sign(b'-')) if words.kind(1) == Kind::Number => number("-", &words.text(1)),
        (2, Kind::Sign(b'+' | b'$')) if words.kind(1) == Kind::Number => number("", &words.text(1)),
        (2, Kind::Word) if words.is(0, "_binary") && words.kind(1) == Kind::Number => number("", &words.text(1)),
        (2, Kind::Word) => {
            let bytes = bytes_at(words, 1, dialect)?;
            match words.text(0).to_ascii_lowercase().as_str() {
                "b" if dialect == Dialect::MySql => {
                    i64::from_str_radix(std::str::from_utf8(&bytes).ok()?, 2).ok().map(Literal::Int)
                }
                "n" | "b" => Some(Literal::Text(bytes)),
                "_binary" => Some(Literal::Bytes(bytes.into())),
                "x" => from_hex(&bytes).map(Literal::Bytes),
                _ => None,
            }
        }
        _ => None,
    }
}

fn number(sign: &str, digits: &str) -> Option<Literal<'static>> {
    if let Some(hex) = digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        return from_hex(hex.as_bytes()).filter(|_| sign.is_empty()).map(Literal::Bytes);
    }
    Some(match digits.parse::<i64>() {
        Ok(number) => Literal::Int(if sign.is_empty() { number } else { -number }),
        Err(_) => Literal::Digits(format!("{sign}{digits}")),
    })
}

/// An odd number of digits has a 0 in front.
pub(super) fn from_hex(digits: &[u8]) -> Option<Vec<u8>> {
    digits.rchunks(2).rev().map(|pair| u8::from_str_radix(std::str::from_utf8(pair).ok()?, 16).ok()).collect()
}

/// The content of a token that is a text.
fn bytes_at(words: Words<'_>, at: usize, dialect: Dialect) -> Option<Cow<'_, [u8]>> {
    let token = words.is_text(at).then(|| words.bytes(at))?;
    if words.kind(at) == Kind::Body {
        let tag = token[1..].iter().position(|byte| *byte == b'$')? + 2;
        return Some(token[tag..token.len() - tag].into());
    }
    let (quote, escapes) = (*token.last()?, words.kind(at) == Kind::Escaped);
    let mut rest = &token[if token[0] == quote { 1 } else { 2 }..token.len() - 1];
    let is_special = |byte: &u8| *byte == quote || escapes && *byte == b'\\';
    if !rest.iter().any(is_special) {
        return Some(rest.into());
    }
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(at) = rest.iter().position(is_special) {
        bytes.extend_from_slice(&rest[..at]);
        let length = match rest[at] {
            b'\\' => unescape(&rest[at + 1..], dialect, &mut bytes),
            _ => {
                bytes.push(quote);
                1
            }
        };
        rest = rest.get(at + 1 + length..).unwrap_or_default();
    }
    bytes.extend_from_slice(rest);
    Some(bytes.into())
}

/// Adds what a backslash before `rest` stands for, and returns how much of `rest` belongs to it.
pub(super) fn unescape(rest: &[u8], dialect: Dialect, bytes: &mut Vec<u8>) -> usize {
    let digits = |from: usize, most: usize, radix: u32| {
        let count = rest[from..].iter().take(most).take_while(|byte| char::from(**byte).is_digit(radix)).count();
        let number = u32::from_str_radix(std::str::from_utf8(&rest[from..from + count]).ok()?, radix).ok()?;
        Some((number, from + count))
    };
    let Some(&first) = rest.first() else { return 0 };
    let is_mysql = dialect == Dialect::MySql;
    let (number, length) = match first {
        b'n' => (10, 1),
        b'r' => (13, 1),
        b't' => (9, 1),
        b'b' => (8, 1),
        b'0' if is_mysql => (0, 1),
        b'Z' if is_mysql => (26, 1),
        // MySQL keeps these two for LIKE.
        b'%' | b'_' if is_mysql => (b'\\'.into(), 0),
        _ if is_mysql => (first.into(), 1),
        b'f' => (12, 1),
        b'v' => (11, 1),
        b'0'..=b'7' => digits(0, 3, 8).unwrap_or((0, 1)),
        b'x' => digits(1, 2, 16).unwrap_or((first.into(), 1)),
        b'u' | b'U' => {
            let (code, length) = digits(1, if first == b'u' { 4 } else { 8 }, 16).unwrap_or((first.into(), 1));
            // Half of a surrogate pair becomes a byte that no text may hold.
            bytes.extend(char::from_u32(code).map_or(vec![0xFF], |found| found.to_string().into_bytes()));
            return length;
        }
        _ => (first.into(), 1),
    };
    bytes.push(number as u8);
    length
}

/// A text that is a name or SQL.
pub(super) fn text_at(words: Words, at: usize) -> Option<String> {
    bytes_at(words, at, Dialect::MySql).map(|bytes| String::from_utf8_lossy(&bytes).into())
}

pub(super) fn texts_in(words: Words) -> Vec<String> {
    (0..words.len()).filter_map(|at| text_at(words, at)).collect()
}

/// The value and the type's name of `CAST(… AS …)` or `…::…`.
pub(super) fn as_cast(words: Words<'_>) -> Option<(Words<'_>, Words<'_>)> {
    if words.is(0, "cast") {
        let mut rest = words.after(1);
        let inside = rest.group().filter(|_| rest.is_empty())?;
        let at = inside.position(|at| inside.is(at, "as"))?;
        return Some((inside.first(at), inside.after(at + 1)));
    }
    let name = words.after(3);
    let is_type = |at| {
        matches!(
            name.kind(at),
            Kind::Word | Kind::Quoted | Kind::Number | Kind::Sign(b'(' | b')' | b',' | b'.' | b'[' | b']')
        )
    };
    (words.is_sign(1, b':') && words.is_sign(2, b':') && (0..name.len()).all(is_type)).then(|| (words.first(1), name))
}

/// Management Studio before 2014 wrote a date as the bytes in which SQL Server stores it.
pub(super) fn stored_moment(bytes: &[u8], type_name: &str) -> Option<String> {
    let big = |bytes: &[u8]| bytes.iter().fold(0_i64, |sum, byte| sum << 8 | i64::from(*byte));
    let little = |bytes: &[u8]| bytes.iter().rev().fold(0_i64, |sum, byte| sum << 8 | i64::from(*byte));
    let moment = |year: i16, days: i64, time: SignedDuration| -> Option<DateTime> {
        date(year, 1, 1).at(0, 0, 0, 0).checked_add(SignedDuration::from_hours(days * 24) + time).ok()
    };
    // The first byte says how many digits of a second the next ones count, and so how many of those there are.
    let scaled = || {
        let length = match *bytes.first()? {
            0..=2 => 3,
            3..=4 => 4,
            5..=7 => 5,
            _ => return None,
        };
        let nanoseconds = little(bytes.get(1..=length)?).checked_mul(10_i64.pow(9 - u32::from(bytes[0])))?;
        Some((SignedDuration::from_nanos(nanoseconds), &bytes[length + 1..]))
    };
    Some(match (type_name.to_ascii_lowercase().as_str(), bytes.len()) {
        ("datetime", 8) => {
            // It counts three hundredths of a second.
            let time = SignedDuration::from_millis((big(&bytes[4..]) * 10 + 1) / 3);
            datetime_text(moment(1900, (big(&bytes[..4]) as i32).into(), time)?)
        }
        ("smalldatetime", 4) => {
            datetime_text(moment(1900, big(&bytes[..2]), SignedDuration::from_mins(big(&bytes[2..])))?)
        }
        ("date", 3 | 4) => date_text(moment(1, little(&bytes[..3]), SignedDuration::ZERO)?),
        ("datetime2", _) => {
            let (time, day) = scaled()?;
            moment(1, little(day.get(..3)?), time)?.to_string()
        }
        ("time", _) => moment(1900, 0, scaled()?.0)?.time().to_string(),
        _ => return None,
    })
}

/// What a column stores for bytes. A query sees a binary value as `0x…`, but one that is a text as that text.
pub(super) fn from_bytes(bytes: &[u8], nature: Nature, kind: Type, dialect: Dialect) -> Result<SqlValue, Fault> {
    let text = std::str::from_utf8(bytes).ok().filter(|_| dialect == Dialect::MySql);
    let is_legible = |text: &&str| !text.chars().any(|c| c.is_control() && !c.is_ascii_whitespace());
    match (nature, text.filter(is_legible)) {
        _ if kind == Type::Bit || kind.is_integer() => {
            let number = bytes.iter().try_fold(0_i64, |sum, byte| sum.checked_mul(256)?.checked_add((*byte).into()));
            number.map(SqlValue::Int).ok_or_else(|| unsupported(hex(bytes)))
        }
        (Nature::Binary, Some(text)) => Ok(text.into()),
        (Nature::Binary, None) => Ok(hex(bytes).into()),
        _ if dialect == Dialect::MySql => text.map(SqlValue::from).ok_or_else(not_text),
        _ if kind == Type::Any => Ok(hex(bytes).into()),
        _ => Err(unsupported(format!("{} → {}", hex(&bytes[..bytes.len().min(16)]), kind.declaration()))),
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold("0x".to_owned(), |mut text, byte| {
        let _ = write!(text, "{byte:02X}");
        text
    })
}

/// Whether `SET DATEFORMAT` decides what a text means.
pub(super) fn is_date_in_doubt(text: &str) -> bool {
    date_parts(text).is_some() && !text.contains('T')
}

/// Three numbers between separators, and what follows them.
fn date_parts(text: &str) -> Option<([&str; 3], &str)> {
    let (day, time) = text.split_at(text.find([' ', 'T']).unwrap_or(text.len()));
    let parts: [&str; 3] = day.split(['/', '-', '.']).collect::<Vec<_>>().try_into().ok()?;
    parts.iter().all(|part| part.parse::<u16>().is_ok()).then_some((parts, time))
}

/// A date with its year last, as SQL Server reads it. It takes the years 50 to 99 for the last century.
pub(super) fn with_year_first(text: &str, is_day_first: bool) -> Option<String> {
    let ([first, second, year], time) = date_parts(text).filter(|([first, ..], _)| first.len() <= 2)?;
    let century = match year.len() {
        2 if year < "50" => "20",
        2 => "19",
        _ => "",
    };
    let (month, day) = if is_day_first { (second, first) } else { (first, second) };
    Some(format!("{century}{year}-{month}-{day}{time}")).filter(|text| parse_datetime(text, false).is_some())
}

/// A time without the `+08` or `+08:00` behind it, if it has one.
pub(super) fn without_offset(text: &str) -> Option<&str> {
    let (time, offset) = text.split_at(text.rfind(['+', '-'])?);
    (time.contains(':') && offset[1..].bytes().all(|byte| byte.is_ascii_digit() || byte == b':'))
        .then_some(time.trim_end())
}
