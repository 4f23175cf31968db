//! Exact decimals. SQLite has none, so each value has one form in which SQLite can hold it and tell it from others.

use crate::{SqlValue, Type};
use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive};

/// A 64-bit float gives back every decimal of this many digits.
pub(crate) const FLOAT_DIGITS: u8 = 15;
/// No server's decimal has more, and `1e999999999` must not be spelt out.
const MAX_DIGITS: usize = 400;

pub(crate) fn parse(text: &str) -> Option<BigDecimal> {
    let text = text.trim();
    let is_plain = text.len() <= MAX_DIGITS && text.parse::<f64>().is_ok_and(f64::is_finite);
    let number: BigDecimal = is_plain.then(|| text.parse().ok())??;
    (number.fractional_digit_count().unsigned_abs() as usize <= MAX_DIGITS).then_some(number)
}

/// A float counts as the shortest decimal that gives it back.
pub(crate) fn of(value: &SqlValue) -> Option<BigDecimal> {
    match value {
        SqlValue::Null => None,
        SqlValue::Int(number) => Some((*number).into()),
        SqlValue::Real(number) => parse(&number.to_string()),
        SqlValue::Text(text) => parse(text),
    }
}

/// Halves go away from zero, as on all three servers.
pub(crate) fn rounded(number: &BigDecimal, scale: i64) -> BigDecimal {
    number.with_scale_round(scale, RoundingMode::HalfUp)
}

/// With the digits after the point that the number has, and no exponent.
pub(crate) fn digits(number: &BigDecimal) -> String {
    number.with_scale(number.fractional_digit_count().max(0)).to_plain_string()
}

pub(crate) fn held(number: &BigDecimal) -> SqlValue {
    let shortest = number.normalized();
    let text = digits(&shortest);
    let significant = text.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
    if significant <= usize::from(FLOAT_DIGITS)
        && let Ok(number) = text.parse()
    {
        return SqlValue::Real(number);
    }
    match shortest.to_i64().filter(|_| shortest.is_integer()) {
        Some(whole) => SqlValue::Int(whole),
        None => SqlValue::Text(text),
    }
}

impl SqlValue {
    /// The value of a [`Type::Decimal`] with these digits: a `Real` up to 15 digits, else an `Int` if it is whole and
    /// fits, else `Text`. No digit is lost, and equal numbers give equal values. `None` if it is no number.
    pub fn decimal(digits: &str) -> Option<Self> {
        parse(digits).map(|number| held(&number))
    }

    /// The digits of a decimal that is held as text, without zeros at the end of its fraction.
    pub fn long_decimal(&self, kind: Type) -> Option<String> {
        let Self::Text(text) = self else { return None };
        kind.is_decimal().then(|| parse(text))?.map(|number| digits(&number.normalized()))
    }

    /// As a cell of that type reads. A decimal has all its places: `10.50`.
    pub fn written_as(&self, kind: Type) -> String {
        if let Type::Decimal(scale) = kind
            && let Some(number) = of(self)
        {
            return digits(&rounded(&number, scale.into()));
        }
        self.to_string()
    }
}
