//! Arithmetic on exact decimals. With a scale the result is a `Decimal`; without one, PostgreSQL's `Numeric`.

use super::number::Number;
use super::{ANY, Args, Function, Outcome, TEXT, cannot_convert, overflow, refusal, strict};
use crate::decimal::{self, digits, held, rounded};
use crate::{Dialect, SqlValue};
use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive, Zero};
use mode_syntax::{Fault, msg};

pub(super) static FUNCTIONS: &[Function] = &[
    strict("_decimal_add", 2..=3, ANY, |a| result(a, 2, a.decimal(0)? + a.decimal(1)?, wider_scale(a)?)),
    strict("_decimal_subtract", 2..=3, ANY, |a| result(a, 2, a.decimal(0)? - a.decimal(1)?, wider_scale(a)?)),
    strict("_decimal_multiply", 2..=3, ANY, |a| {
        let (left, right) = (a.decimal(0)?, a.decimal(1)?);
        let scale = scale_of(&left) + scale_of(&right);
        result(a, 2, left * right, scale)
    }),
    strict("_decimal_mod", 2..=3, ANY, |a| {
        super::number::by_nonzero(a, || result(a, 2, a.decimal(0)? % a.decimal(1)?, wider_scale(a)?))
    }),
    strict("_decimal_divide", 2..=3, ANY, |a| divide(a, a.is(Dialect::SqlServer))),
    strict("_decimal_divide_down", 3..=3, ANY, |a| divide(a, true)),
    strict("_decimal_abs", 1..=2, ANY, |a| result(a, 1, a.decimal(0)?.abs(), scale_of(&a.decimal(0)?))),
    strict("_decimal_round", 2..=3, ANY, |a| to_places(a, RoundingMode::HalfUp)),
    strict("_decimal_truncate", 2..=3, ANY, |a| to_places(a, RoundingMode::Down)),
    strict("_decimal_ceiling", 2..=3, ANY, |a| to_places(a, RoundingMode::Ceiling)),
    strict("_decimal_floor", 2..=3, ANY, |a| to_places(a, RoundingMode::Floor)),
    strict("_decimal_power", 3..=3, ANY, power),
    // Any number, as a `Decimal` is held and as text.
    strict("_decimal", 1..=1, ANY, |a| Ok(held(&a.decimal(0)?))),
    strict("_digits", 1..=1, TEXT, |a| match a.values[0] {
        SqlValue::Text(_) => Ok(digits(&a.decimal(0)?).into()),
        _ => Ok(a.text(0).into_owned().into()),
    }),
    strict("_fixed", 2..=2, TEXT, |a| Ok(digits(&rounded(&a.decimal(0)?, a.int(1)?)).into())),
    // SQLite adds integers exactly, so a total is taken in the smallest unit.
    strict("_unscaled", 2..=2, ANY, |a| {
        let (units, _) = rounded(&a.decimal(0)?, a.int(1)?).into_bigint_and_scale();
        let too_long = || refusal(&msg!("对超过 18 位的数求和", "A total of numbers of more than 18 digits"));
        Ok(units.to_i64().ok_or_else(too_long)?.into())
    }),
    strict("_scaled", 2..=2, ANY, |a| Ok(held(&BigDecimal::new(a.int(0)?.into(), a.int(1)?)))),
    // The total of a list with commas, for numbers that have too many digits for that.
    strict("_total", 1..=2, ANY, |a| {
        let terms: Vec<_> = a.text(0).split(',').filter_map(decimal::parse).collect();
        let scale = terms.iter().map(scale_of).max().unwrap_or(0);
        result(a, 1, terms.into_iter().sum(), scale)
    }),
];

impl Args<'_> {
    pub(super) fn decimal(&self, index: usize) -> Result<BigDecimal, Fault> {
        let value = &self.values[index];
        let leading = || decimal::of(&Number::read(value, Dialect::MySql).ok()?.into());
        let found = decimal::of(value).or_else(|| self.is(Dialect::MySql).then(leading)?);
        found.ok_or_else(|| cannot_convert(value, "NUMERIC"))
    }
}

fn scale_of(number: &BigDecimal) -> i64 {
    number.fractional_digit_count().max(0)
}

fn wider_scale(a: &Args) -> Result<i64, Fault> {
    Ok(scale_of(&a.decimal(0)?).max(scale_of(&a.decimal(1)?)))
}

/// At the scale that the argument `scale_at` gives, or else as a `Numeric` with `own_scale`.
fn result(a: &Args, scale_at: usize, number: BigDecimal, own_scale: i64) -> Outcome {
    let number = rounded(&number, a.int_or(scale_at, own_scale)?);
    let most_digits = match a.manner.dialect {
        Dialect::SqlServer => 38,
        Dialect::MySql => 65,
        Dialect::PostgreSql => 300,
    };
    if number.digits() > most_digits {
        return Err(overflow());
    }
    Ok(if a.has(scale_at) { held(&number) } else { digits(&number).into() })
}

fn divide(a: &Args, cuts: bool) -> Outcome {
    super::number::by_nonzero(a, || {
        let (left, right) = (a.decimal(0)?, a.decimal(1)?);
        let scale = if a.has(2) { a.int(2)? } else { quotient_scale(&left, &right) };
        let quotient = left / right;
        result(a, 2, if cuts { quotient.with_scale_round(scale, RoundingMode::Down) } else { quotient }, scale)
    })
}

/// PostgreSQL gives a quotient at least 16 significant digits, which it estimates in base 10,000.
fn quotient_scale(left: &BigDecimal, right: &BigDecimal) -> i64 {
    let leading_group = |number: &BigDecimal| {
        if number.is_zero() {
            return (0, 0);
        }
        let weight = (number.digits() as i64 - number.fractional_digit_count() - 1).div_euclid(4);
        let shifted = number.abs() * BigDecimal::new(1.into(), weight * 4);
        (weight, shifted.with_scale_round(0, RoundingMode::Down).to_i64().unwrap_or(0))
    };
    let ((left_weight, left_group), (right_weight, right_group)) = (leading_group(left), leading_group(right));
    let weight = left_weight - right_weight - i64::from(left_group <= right_group);
    (16 - weight * 4).max(scale_of(left)).max(scale_of(right))
}

fn to_places(a: &Args, mode: RoundingMode) -> Outcome {
    let places = a.int(1)?.clamp(-100, 100);
    result(a, 2, a.decimal(0)?.with_scale_round(places, mode), places.max(0))
}

/// SQL Server works it out in floats, and gives it the scale of the base.
fn power(a: &Args) -> Outcome {
    let number = decimal::of(&a.float(0)?.powf(a.float(1)?).into()).ok_or_else(overflow)?;
    result(a, 2, number, 0)
}
