//! CAST, CONVERT and FORMAT.

use super::calendar::{date_text, datetime_text, parse_datetime, time_text};
use super::number::{Number, at_digits, to_int};
use super::{ANY, Args, Function, Outcome, TEXT, cannot_convert, overflow, picture, strict, truth, unsupported};
use crate::types::type_arguments;
use crate::{Dialect, SqlValue, Type};

pub(super) static FUNCTIONS: &[Function] = &[
    // The value, the type's name, and CONVERT's style.
    strict("cast", 2..=3, ANY, cast),
    strict("try_cast", 2..=3, ANY, |a| match cast(a) {
        Err(fault) if fault.code != "sql-unsupported" => Ok(SqlValue::Null),
        outcome => outcome,
    }),
    strict("fixed", 2..=2, TEXT, |a| Ok(picture::fixed(a.float(0)?, a.int(1)?.max(0) as usize).into())),
    strict("str", 1..=3, TEXT, |a| {
        let width = a.int_or(1, 10)?.clamp(0, 8000) as usize;
        let text = picture::fixed(a.float(0)?, a.int_or(2, 0)?.max(0) as usize);
        Ok(if text.len() > width { "*".repeat(width) } else { format!("{text:>width$}") }.into())
    }),
    strict("format", 2..=2, TEXT, |a| {
        Ok(SqlValue::Text(match (a.manner.dialect, &a.values[0]) {
            (Dialect::PostgreSql, _) => return Err(unsupported("FORMAT")),
            (Dialect::MySql, _) => picture::grouped(&picture::fixed(a.float(0)?, a.int(1)?.max(0) as usize)),
            (_, SqlValue::Text(_)) => picture::dotnet_date(a.datetime(0)?, &a.text(1))?,
            _ => picture::dotnet_number(a.float(0)?, &a.text(1))?,
        }))
    }),
];

fn cast(a: &Args) -> Outcome {
    let (value, name) = (&a.values[0], a.text(1).to_ascii_lowercase());
    let refused = || cannot_convert(value, &name.to_uppercase());
    let moment = || match a.int_or(2, 0)? {
        3..=5 | 103..=105 => parse_datetime(&a.text(0), true).ok_or_else(refused),
        _ => a.datetime(0),
    };
    Ok(match Type::declared(&name) {
        Type::Bit if a.is(Dialect::PostgreSql) && matches!(&*a.text(0), "t" | "f") => (a.text(0) == "t").into(),
        Type::Bit => truth(value)?.into(),
        Type::Int | Type::BigInt => {
            let number = match (a.number(0).map_err(|_| refused())?, value, a.manner.dialect) {
                (Number::Int(number), ..) => number,
                (Number::Real(number), SqlValue::Text(_), Dialect::MySql) => to_int(number)?,
                (_, SqlValue::Text(_), _) => return Err(refused()),
                (Number::Real(number), _, Dialect::SqlServer) => to_int(number)?,
                (Number::Real(number), ..) => to_int(number.round())?,
            };
            if name == "int" && i32::try_from(number).is_err() { return Err(overflow()) } else { number.into() }
        }
        Type::Decimal(scale) => at_digits(a.float(0)?, scale.into(), f64::round).into(),
        Type::Numeric if a.is(Dialect::PostgreSql) => a.float(0)?.into(),
        Type::Numeric => a.float(0)?.round().into(),
        Type::Float => a.float(0)?.into(),
        Type::Date => date_text(moment()?).into(),
        Type::DateTime => datetime_text(moment()?).into(),
        Type::Time => time_text(moment()?).into(),
        Type::Text => to_text(a, &name)?,
        Type::Any | Type::Null => return Err(unsupported(format!("CAST(… AS {})", name.to_uppercase()))),
    })
}

fn to_text(a: &Args, name: &str) -> Outcome {
    let moment =
        (a.has(2) && matches!(a.values[0], SqlValue::Text(_))).then(|| parse_datetime(&a.text(0), false)).flatten();
    let text = match moment {
        Some(moment) => picture::convert_style(moment, a.int(2)?)?,
        None if a.int_or(2, 0)? != 0 && matches!(a.values[0], SqlValue::Real(_)) => {
            return Err(unsupported(format!("CONVERT({name}, number, {})", a.text(2))));
        }
        None => a.text(0).into_owned(),
    };
    // SQL Server's character types hold 30 characters when no length is given.
    let unsized_type = a.is(Dialect::SqlServer) && matches!(name, "varchar" | "nvarchar" | "char" | "nchar");
    let Some(length) = type_arguments(name).first().copied().or(unsized_type.then_some(30)) else {
        return Ok(text.into());
    };
    let kept: String = text.chars().take(length).collect();
    if a.is(Dialect::SqlServer) && kept.len() < text.len() && !matches!(a.values[0], SqlValue::Text(_)) {
        return Err(overflow());
    }
    let padded = a.is(Dialect::SqlServer) && matches!(name.split('(').next(), Some("char" | "nchar"));
    Ok(if padded { format!("{kept:<0$}", length.min(8000)) } else { kept }.into())
}
