//! Arithmetic, with each dialect's way of reading text as a number.

use super::{ANY, Args, FLOAT, Function, INT, Outcome, Returns, cannot_convert, lenient, overflow, strict, text};
use crate::{Detail, Dialect, SqlValue};
use bigdecimal::{RoundingMode, ToPrimitive};
use mode_syntax::{Fault, fault};

const SAME: Returns = Returns::LikeArgument(0);

pub(super) static FUNCTIONS: &[Function] = &[
    strict("_add", 2..=2, ANY, |a| match a.values {
        [SqlValue::Text(_), SqlValue::Text(_)] if a.is(Dialect::SqlServer) => text::join(a, 0, ""),
        _ => combine(a, i64::checked_add, |x, y| x + y),
    }),
    strict("_subtract", 2..=2, ANY, |a| combine(a, i64::checked_sub, |x, y| x - y)),
    strict("_multiply", 2..=2, ANY, |a| combine(a, i64::checked_mul, |x, y| x * y)),
    strict("_divide", 2..=2, ANY, |a| {
        if a.is(Dialect::MySql) {
            by_nonzero(a, || Ok((a.float(0)? / a.float(1)?).into()))
        } else {
            by_nonzero(a, || combine(a, i64::checked_div, |x, y| x / y))
        }
    }),
    strict("_div", 2..=2, INT, |a| {
        by_nonzero(a, || {
            let quotient = (a.decimal(0)? / a.decimal(1)?).with_scale_round(0, RoundingMode::Down);
            Ok(quotient.to_i64().ok_or_else(overflow)?.into())
        })
    }),
    // The result of SQLite's own arithmetic, which turns to a float where it overflows, and the bits that it must fit.
    strict("_signed", 2..=2, ANY, |a| checked(a, &Detail::Signed(a.int(1)? as u8))),
    strict("_unsigned", 2..=2, ANY, |a| checked(a, &Detail::Unsigned(a.int(1)? as u8))),
    // The total of a list with commas, added in its order, and whether in 32 bits.
    strict("_float_total", 2..=2, FLOAT, |a| {
        let list = a.text(0);
        let terms = list.split(',').filter_map(|term| term.parse::<f64>().ok());
        Ok(match a.int(1)? {
            0 => terms.sum::<f64>().into(),
            _ => terms.map(|term| term as f32).sum::<f32>().to_string().parse::<f64>().ok().into(),
        })
    }),
    strict("_short_float", 1..=1, FLOAT, |a| Ok(format!("{:.14e}", a.float(0)?).parse::<f64>().ok().into())),
    strict("mod", 2..=2, ANY, |a| by_nonzero(a, || combine(a, i64::checked_rem, |x, y| x % y))),
    strict("_number", 1..=1, ANY, |a| Ok(a.number(0)?.into())),
    strict("abs", 1..=1, SAME, |a| match a.number(0)? {
        Number::Int(number) => Ok(number.checked_abs().ok_or_else(overflow)?.into()),
        Number::Real(number) => Ok(number.abs().into()),
    }),
    strict("sign", 1..=1, INT, |a| Ok((i64::from(a.float(0)? > 0.0) - i64::from(a.float(0)? < 0.0)).into())),
    strict("ceiling ceil", 1..=1, ANY, |a| whole(a, f64::ceil)),
    strict("floor", 1..=1, ANY, |a| whole(a, f64::floor)),
    strict("round", 1..=3, SAME, |a| to_digits(a, if a.int_or(2, 0)? == 0 { f64::round } else { f64::trunc })),
    // A float is rounded as it is, so 2.675, which is 2.67499…, goes down. The third argument cuts instead.
    strict("_float_round", 3..=3, FLOAT, |a| {
        let (number, places, cuts) = (a.float(0)?, a.int(1)?.clamp(-300, 300), a.int(2)? != 0);
        if a.is(Dialect::SqlServer) {
            let exact = bigdecimal::BigDecimal::try_from(number).map_err(|_| overflow())?;
            let mode = if cuts { RoundingMode::Down } else { RoundingMode::HalfUp };
            return Ok(exact.with_scale_round(places, mode).to_string().parse::<f64>().ok().into());
        }
        let (unit, cut) = (10_f64.powi(places.abs() as i32), if cuts { f64::trunc } else { f64::round_ties_even });
        Ok(SqlValue::Real(if places < 0 { cut(number / unit) * unit } else { cut(number * unit) / unit } + 0.0))
    }),
    strict("truncate trunc", 1..=2, SAME, |a| to_digits(a, f64::trunc)),
    strict("power pow", 2..=2, ANY, |a| {
        let result = a.float(0)?.powf(a.float(1)?);
        match a.values[0] {
            SqlValue::Int(_) if a.is(Dialect::SqlServer) => Ok(to_int(result.trunc())?.into()),
            _ => Ok(result.into()),
        }
    }),
    strict("sqrt", 1..=1, FLOAT, |a| defined(a, a.float(0)?.sqrt())),
    strict("square", 1..=1, FLOAT, |a| Ok(a.float(0)?.powi(2).into())),
    strict("exp", 1..=1, FLOAT, |a| Ok(a.float(0)?.exp().into())),
    strict("ln", 1..=1, FLOAT, |a| defined(a, a.float(0)?.ln())),
    strict("log10", 1..=1, FLOAT, |a| defined(a, a.float(0)?.log10())),
    strict("log", 1..=2, FLOAT, |a| {
        let logarithm = match (a.has(1), a.manner.dialect) {
            (false, Dialect::PostgreSql) => a.float(0)?.log10(),
            (false, _) => a.float(0)?.ln(),
            (true, Dialect::SqlServer) => a.float(0)?.log(a.float(1)?),
            (true, _) => a.float(1)?.log(a.float(0)?),
        };
        defined(a, logarithm)
    }),
    strict("pi", 0..=0, FLOAT, |_| Ok(std::f64::consts::PI.into())),
    strict("sin", 1..=1, FLOAT, |a| Ok(a.float(0)?.sin().into())),
    strict("cos", 1..=1, FLOAT, |a| Ok(a.float(0)?.cos().into())),
    strict("asin", 1..=1, FLOAT, |a| defined(a, a.float(0)?.asin())),
    strict("acos", 1..=1, FLOAT, |a| defined(a, a.float(0)?.acos())),
    strict("atn2 atan2", 2..=2, FLOAT, |a| Ok(a.float(0)?.atan2(a.float(1)?).into())),
    strict("radians", 1..=1, FLOAT, |a| Ok(a.float(0)?.to_radians().into())),
    // It also holds for what only `money` can be made of, such as a lone sign.
    lenient("isnumeric", 1..=1, INT, |a| {
        let text = a.text(0);
        let digits = text.trim().replace([',', '$', '¥', '￥'], "");
        let is_bare_sign = !text.trim().is_empty() && matches!(digits.as_str(), "" | "+" | "-" | "." | "+." | "-.");
        Ok((is_bare_sign || Number::parse(&digits.replace(['d', 'D'], "e")).is_some()).into())
    }),
];

#[derive(Clone, Copy)]
pub(super) enum Number {
    Int(i64),
    Real(f64),
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let real = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Self::Real);
        text.parse().ok().map(Self::Int).or_else(real)
    }

    /// SQL Server reads blank text as 0, and MySQL reads as much of a text as is a number.
    pub fn read(value: &SqlValue, dialect: Dialect) -> Result<Self, Fault> {
        let text = match value {
            SqlValue::Int(number) => return Ok(Self::Int(*number)),
            SqlValue::Real(number) => return Ok(Self::Real(*number)),
            SqlValue::Text(text) => text.trim(),
            SqlValue::Null => "",
        };
        let lenient = || match dialect {
            Dialect::SqlServer => text.is_empty().then_some(Self::Int(0)),
            Dialect::MySql => {
                let leading = (1..=text.len().min(40)).rev().find_map(|end| Self::parse(text.get(..end)?));
                leading.or(Some(Self::Int(0)))
            }
            Dialect::PostgreSql => None,
        };
        Self::parse(text).or_else(lenient).ok_or_else(|| cannot_convert(value, "NUMERIC"))
    }

    pub fn float(self) -> f64 {
        match self {
            Self::Int(number) => number as f64,
            Self::Real(number) => number,
        }
    }

    pub fn truncated(self) -> i64 {
        match self {
            Self::Int(number) => number,
            Self::Real(number) => number as i64,
        }
    }
}

impl From<Number> for SqlValue {
    fn from(number: Number) -> Self {
        match number {
            Number::Int(number) => Self::Int(number),
            Number::Real(number) => Self::Real(number),
        }
    }
}

pub(super) fn to_int(number: f64) -> Result<i64, Fault> {
    if number.abs() < i64::MAX as f64 { Ok(number as i64) } else { Err(overflow()) }
}

/// Shifts the point in the decimal spelling, where 1.005 is not yet 1.00499….
fn at_digits(number: f64, digits: i64, cut: fn(f64) -> f64) -> f64 {
    let shift = |number: f64, by: i64| format!("{number}e{by}").parse().unwrap_or(number);
    let digits = digits.clamp(-30, 30);
    // Adding zero turns a negative zero into a plain one.
    shift(cut(shift(number, digits)), -digits) + 0.0
}

fn to_digits(a: &Args, cut: fn(f64) -> f64) -> Outcome {
    Ok(match (a.number(0)?, a.int_or(1, 0)?) {
        (Number::Int(number), 0..) => number.into(),
        (Number::Int(number), digits) => to_int(at_digits(number as f64, digits, cut))?.into(),
        (Number::Real(number), digits) => at_digits(number, digits, cut).into(),
    })
}

fn whole(a: &Args, cut: fn(f64) -> f64) -> Outcome {
    Ok(match a.number(0)? {
        Number::Int(number) => number.into(),
        Number::Real(number) => (cut(number) + 0.0).into(),
    })
}

fn combine(a: &Args, ints: fn(i64, i64) -> Option<i64>, reals: fn(f64, f64) -> f64) -> Outcome {
    match (a.number(0)?, a.number(1)?) {
        (Number::Int(left), Number::Int(right)) => Ok(ints(left, right).ok_or_else(overflow)?.into()),
        (left, right) => Ok(reals(left.float(), right.float()).into()),
    }
}

pub(super) fn by_nonzero(a: &Args, divide: impl FnOnce() -> Outcome) -> Outcome {
    match a.float(1)? == 0.0 {
        false => divide(),
        true if a.is(Dialect::MySql) => Ok(SqlValue::Null),
        true => Err(fault!("sql-division-by-zero", "除数为零", "Division by zero")),
    }
}

/// MySQL has NULL for the root or logarithm of a negative number, where the others fail.
fn defined(a: &Args, result: f64) -> Outcome {
    Ok(if result.is_finite() || !a.is(Dialect::MySql) { result.into() } else { SqlValue::Null })
}

fn checked(a: &Args, detail: &Detail) -> Outcome {
    match a.number(0)? {
        Number::Int(number) => within(number, detail),
        // A user's SQLite file may have a fraction in a column of integers.
        Number::Real(number) => to_int(number).map(|_| number.into()),
    }
}

pub(super) fn within(number: i64, detail: &Detail) -> Outcome {
    let range = match *detail {
        Detail::Signed(bits @ 1..64) => -(1 << (bits - 1))..=(1 << (bits - 1)) - 1,
        Detail::Unsigned(bits @ ..63) => 0..=(1 << bits) - 1,
        Detail::Unsigned(_) => 0..=i64::MAX,
        _ => i64::MIN..=i64::MAX,
    };
    if range.contains(&number) { Ok(number.into()) } else { Err(overflow()) }
}
