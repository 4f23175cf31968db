//! CAST and CONVERT, and the text that each server makes of a value.

use super::calendar::{self, date_text, datetime_text, parse_datetime, time_text};
use super::number::{Number, to_int};
use super::{ANY, Args, Function, MANY, Outcome, TEXT, cannot_convert, overflow, picture, strict, truth, unsupported};
use crate::decimal::{self, digits, held, rounded};
use crate::{Chars, Detail, Dialect, FullType, SqlValue, Type};
use bigdecimal::{BigDecimal, Zero};
use mode_syntax::fault;

pub(super) static FUNCTIONS: &[Function] = &[
    // The value, the type's name, and CONVERT's style.
    strict("cast", 2..=3, ANY, cast),
    strict("try_cast", 2..=3, ANY, |a| match cast(a) {
        Err(fault) if fault.code != "sql-unsupported" => Ok(SqlValue::Null),
        outcome => outcome,
    }),
    // A date or time, one of CONVERT's styles, and the digits after the second if it is no `datetime`.
    strict("_styled", 2..=3, TEXT, |a| {
        let digits = a.has(2).then(|| a.int(2)).transpose()?;
        Ok(picture::convert_style(a.datetime(0)?, a.int(1)?, digits.map(|digits| digits as usize))?.into())
    }),
    // A date or time with exactly so many digits after the second or, without a number, with no trailing zero.
    strict("_fraction", 1..=2, TEXT, |a| {
        let text = a.text(0);
        let (seconds, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let count = a.int_or(1, fraction.trim_end_matches('0').len() as i64)? as usize;
        Ok(if count == 0 { seconds.to_owned() } else { format!("{seconds}.{fraction:0<count$.count$}") }.into())
    }),
    strict("_money_text", 2..=2, TEXT, |a| {
        Ok(SqlValue::Text(match a.int(1)? {
            0 => picture::fixed(&a.decimal(0)?, 2),
            2 | 126 => picture::fixed(&a.decimal(0)?, 4),
            _ => picture::grouped(&picture::fixed(&a.decimal(0)?, 2)),
        }))
    }),
    // A float, and whether it has only 32 bits.
    strict("_float_text", 2..=2, TEXT, |a| Ok(picture::float(a.float(0)?, a.int(1)? == 1, a.manner.dialect).into())),
    // A 32-bit float is held as the shortest decimal that gives it back. This is its true value.
    strict("_widened", 1..=1, ANY, |a| Ok(f64::from(a.float(0)? as f32).into())),
    // A text for a column: its length, whether that counts bytes, and the column's name.
    strict("_fitting", 4..=4, TEXT, |a| {
        let (text, length, column) = (a.text(0), a.int(1)?, a.text(3));
        let chars = Chars { length: Some(length as u32), counts_bytes: a.int(2)? == 1, ..Chars::default() };
        let kept = cut(&text, chars, a.manner.dialect);
        if kept.len() < text.trim_end_matches(' ').len() {
            return Err(fault!(
                "sql-too-long",
                "{column} 列的长度是 {length}，放不下这个值",
                "The value is too long for the column {column}, whose length is {length}"
            ));
        }
        Ok(kept.into())
    }),
    // A text for a column of fixed length: that length, and whether it counts bytes.
    strict("_padded", 3..=3, TEXT, |a| {
        let chars =
            Chars { length: Some(a.int(1)? as u32), is_fixed: true, counts_bytes: a.int(2)? == 1, collation: None };
        let text = a.text(0);
        Ok(padded(if a.is(Dialect::MySql) { text.trim_end_matches(' ') } else { &text }, chars, a.manner.dialect)
            .into())
    }),
    // A value for an enum, and its members.
    strict("_member", 2..=MANY, TEXT, |a| {
        let members = &a.values[1..];
        let wanted = a.text(0);
        let is_wanted = |member: &&SqlValue| a.manner.collation.group(&member.to_string(), wanted.trim_end()).is_eq();
        let by_number = || members.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        let by_name = members.iter().find(is_wanted).filter(|_| matches!(a.values[0], SqlValue::Text(_)));
        // MySQL keeps an empty text for a value that it once let through.
        let invalid = wanted.is_empty().then_some(&a.values[0]);
        by_name.or_else(by_number).or(invalid).cloned().ok_or_else(|| cannot_convert(&a.values[0], "ENUM"))
    }),
    strict("str", 1..=3, TEXT, |a| {
        let width = a.int_or(1, 10)?.clamp(0, 8000) as usize;
        // It rounds the float itself, and gives up decimals before it gives up the number.
        let number = BigDecimal::try_from(a.float(0)?).map_err(|_| overflow())?;
        let texts = (0..=a.int_or(2, 0)?.clamp(0, 16)).rev().map(|places| picture::fixed(&number, places as usize));
        let fitting = texts.into_iter().find(|text| text.len() <= width);
        Ok(fitting.map_or_else(|| "*".repeat(width), |text| format!("{text:>width$}")).into())
    }),
    strict("format", 2..=2, TEXT, |a| {
        Ok(SqlValue::Text(match a.manner.dialect {
            Dialect::PostgreSql => return Err(unsupported("FORMAT")),
            Dialect::MySql => picture::grouped(&picture::fixed(&a.decimal(0)?, a.int(1)?.clamp(0, 30) as usize)),
            Dialect::SqlServer => match decimal::of(&a.values[0]) {
                Some(number) => picture::dotnet_number(&number, &a.text(1))?,
                None => picture::dotnet_date(a.datetime(0)?, &a.text(1))?,
            },
        }))
    }),
];

fn cast(a: &Args) -> Outcome {
    let (value, name) = (&a.values[0], a.text(1).to_ascii_lowercase());
    let target = FullType::declared(&name, a.manner.dialect);
    let refused = || cannot_convert(value, &name.to_uppercase());
    let moment = || {
        let moment = match a.int_or(2, 0)? {
            3..=5 | 103..=105 => parse_datetime(&a.text(0), true).ok_or_else(refused)?,
            _ => a.datetime(0)?,
        };
        calendar::rounded(moment, &target)
    };
    Ok(match target.kind {
        Type::Bit if a.is(Dialect::PostgreSql) => match a.text(0).trim().to_ascii_lowercase().as_str() {
            "t" | "y" | "yes" | "on" => true.into(),
            "f" | "n" | "no" | "off" => false.into(),
            _ => truth(value)?.into(),
        },
        Type::Bit if a.text(0).trim().is_empty() => false.into(),
        Type::Bit => truth(value)?.into(),
        Type::Int | Type::BigInt => {
            let number = match (a.number(0).map_err(|_| refused())?, value, a.manner.dialect) {
                (Number::Int(number), ..) => number,
                (Number::Real(number), SqlValue::Text(_), Dialect::MySql) => to_int(number)?,
                (_, SqlValue::Text(_), _) => return Err(refused()),
                (Number::Real(number), _, Dialect::SqlServer) => to_int(number)?,
                (Number::Real(number), ..) => to_int(number.round())?,
            };
            super::number::within(number, &target.detail)?
        }
        Type::Decimal(_) if target.detail == Detail::Money => {
            let text = a.text(0).replace([',', '$', '¥', '￥'], "");
            let number = if text.trim().is_empty() { Some(BigDecimal::zero()) } else { decimal::parse(&text) };
            held(&rounded(&number.ok_or_else(refused)?, 4))
        }
        Type::Decimal(scale) => {
            let has_exponent = matches!(value, SqlValue::Text(text) if text.contains(['e', 'E']));
            let number = a.decimal(0).ok().filter(|_| !has_exponent || !a.is(Dialect::SqlServer));
            // MySQL has no cast to `numeric`, so that name marks an assignment, which fails.
            let takes_nearest = a.is(Dialect::MySql) && name.starts_with("dec");
            to_decimal(rounded(&number.ok_or_else(refused)?, scale.into()), target.precision(), takes_nearest)?
        }
        Type::Numeric => digits(&a.decimal(0)?).into(),
        Type::Float if target.detail == Detail::Single => {
            (a.float(0)? as f32).to_string().parse::<f64>().map_err(|_| overflow())?.into()
        }
        Type::Float => a.float(0)?.into(),
        Type::Date => date_text(moment()?).into(),
        Type::DateTime => datetime_text(moment()?).into(),
        Type::Time => time_text(moment()?).into(),
        Type::Text if target.detail == Detail::Guid => guid(&a.text(0), a.manner.dialect).ok_or_else(refused)?.into(),
        Type::Text => to_text(a, &name, target.chars())?,
        Type::Any | Type::Null => return Err(unsupported(format!("CAST(… AS {})", name.to_uppercase()))),
    })
}

/// A number that does not fit fails, or else gives the nearest that does.
fn to_decimal(number: BigDecimal, precision: u8, takes_nearest: bool) -> Outcome {
    if number.digits() <= precision.into() {
        return Ok(held(&number));
    }
    let scale = number.fractional_digit_count();
    let largest = BigDecimal::new(1.into(), scale - i64::from(precision)) - BigDecimal::new(1.into(), scale);
    let is_negative = number < BigDecimal::zero();
    takes_nearest.then(|| held(&if is_negative { -largest } else { largest })).ok_or_else(overflow)
}

fn guid(text: &str, dialect: Dialect) -> Option<String> {
    let digits = text.trim().trim_matches(['{', '}']).replace('-', "");
    hex::decode(&digits).ok().filter(|bytes| bytes.len() == 16)?;
    let text = [&digits[..8], &digits[8..12], &digits[12..16], &digits[16..20], &digits[20..]].join("-");
    Some(if dialect == Dialect::SqlServer { text.to_ascii_uppercase() } else { text.to_ascii_lowercase() })
}

fn to_text(a: &Args, name: &str, mut chars: Chars) -> Outcome {
    // A style is still given only for a value of unknown type.
    let moment =
        (a.has(2) && matches!(a.values[0], SqlValue::Text(_))).then(|| parse_datetime(&a.text(0), false)).flatten();
    let text = match moment {
        Some(moment) => picture::convert_style(moment, a.int(2)?, None)?,
        None if a.int_or(2, 0)? != 0 && matches!(a.values[0], SqlValue::Real(_)) => {
            return Err(unsupported(format!("CONVERT({name}, number, {})", a.text(2))));
        }
        None => a.text(0).into_owned(),
    };
    match (a.manner.dialect, name) {
        (Dialect::SqlServer, "varchar" | "nvarchar" | "char" | "nchar") => chars.length = Some(30),
        (Dialect::PostgreSql, "char" | "character") => chars.length = Some(1),
        _ => {}
    }
    let kept = cut(&text, chars, a.manner.dialect);
    if a.is(Dialect::SqlServer) && kept.len() < text.len() && !matches!(a.values[0], SqlValue::Text(_)) {
        let is_small_integer = matches!(a.values[0], SqlValue::Int(number) if i32::try_from(number).is_ok());
        return if is_small_integer && chars.counts_bytes { Ok("*".into()) } else { Err(overflow()) };
    }
    Ok(padded(kept, chars, a.manner.dialect).into())
}

fn padded(text: &str, chars: Chars, dialect: Dialect) -> String {
    let used: usize = text.chars().map(|c| width(c, chars, dialect)).sum();
    let length = chars
        .length
        .filter(|_| chars.is_fixed && dialect != Dialect::MySql)
        .map_or(0, |length| (length as usize).min(8000));
    text.to_owned() + &" ".repeat(length.saturating_sub(used))
}

fn width(c: char, chars: Chars, dialect: Dialect) -> usize {
    match dialect {
        Dialect::SqlServer if chars.counts_bytes => 1 + usize::from(!c.is_ascii()),
        Dialect::SqlServer => c.len_utf16(),
        _ => 1,
    }
}

/// As much of a text as fits.
fn cut(text: &str, chars: Chars, dialect: Dialect) -> &str {
    let Some(length) = chars.length else { return text };
    let mut used = 0;
    let first_left_out = text.char_indices().find(|(_, c)| {
        used += width(*c, chars, dialect);
        used > length as usize
    });
    &text[..first_left_out.map_or(text.len(), |(at, _)| at)]
}
