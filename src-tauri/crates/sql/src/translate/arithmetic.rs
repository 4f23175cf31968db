//! `+`, `-`, `*`, `/` and `%` on numbers, with the type that each server gives the result.

use super::coerce::common_type;
use super::{Sql, Translated, Translator};
use crate::{Detail, Dialect, FullType, Type};
use sqlparser::ast::BinaryOperator as Op;

/// The most digits of a decimal on SQL Server.
pub(super) const MAX_PRECISION: u8 = 38;
pub(super) const MYSQL_MAX_SCALE: u8 = 30;
/// MySQL's `div_precision_increment`: the places that a quotient gains.
pub(super) const MYSQL_EXTRA_PLACES: u8 = 4;
/// MySQL divides in groups of this many digits. A quotient that fills its last group is cut, as no digit is left to round by.
pub(super) const MYSQL_GROUP: u8 = 9;

impl Translator<'_> {
    pub(super) fn arithmetic(&self, left: Sql, op: &Op, right: Sql) -> Translated<Sql> {
        let (left_type, right_type) = (left.full_type(), right.full_type());
        let (left, right) = (self.term(left, &right_type)?, self.term(right, &left_type)?);
        let name = match op {
            Op::Plus => "add",
            Op::Minus => "subtract",
            Op::Multiply => "multiply",
            Op::Divide => "divide",
            _ => "mod",
        };
        let common = common_type(left.full_type(), right.full_type());
        let is_exact_quotient = *op == Op::Divide && self.is(Dialect::MySql);
        Ok(match common.kind {
            Type::Null => Sql::new("NULL", Type::Null),
            Type::Float => self.float_arithmetic(left, name, right, common)?,
            Type::Bit | Type::Int | Type::BigInt if !is_exact_quotient => {
                let text = match op {
                    Op::Divide | Op::Modulo => format!("sql_{name}({}, {})", left.text, right.text),
                    _ => format!("({}) {op} ({})", left.text, right.text),
                };
                checked(&text, self.integer_type(&left, &right))
            }
            Type::Bit | Type::Int | Type::BigInt | Type::Decimal(_) | Type::Numeric => {
                self.exact_arithmetic(left, op, name, right, &common)?
            }
            _ => Sql::call(name, &[&left.text, &right.text], Type::Any),
        })
    }

    /// Text takes the type of the number beside it, except in MySQL, where it is a float.
    fn term(&self, value: Sql, other: &FullType) -> Translated<Sql> {
        match (value.kind, self.dialect) {
            (Type::Text, Dialect::PostgreSql) if other.kind.is_decimal() => self.converted(value, Type::Numeric),
            (Type::Text, Dialect::SqlServer | Dialect::PostgreSql) if other.kind.is_number() => {
                self.converted(value, other.clone())
            }
            (Type::Text, Dialect::MySql) => self.float(value),
            // It may yet be text, which `+` joins.
            (Type::Text | Type::Any, _) => Ok(Sql::new(value.text, Type::Any)),
            _ => self.number(value),
        }
    }

    fn float_arithmetic(&self, left: Sql, name: &str, right: Sql, common: FullType) -> Translated<Sql> {
        let is_single = match self.dialect {
            Dialect::SqlServer => common.detail == Detail::Single,
            Dialect::MySql => false,
            Dialect::PostgreSql => left.detail == Detail::Single && right.detail == Detail::Single,
        };
        let result = Sql::call(name, &[&self.float(left)?.text, &self.float(right)?.text], Type::Float);
        match common.detail {
            _ if is_single => self.converted(result, common),
            Detail::Approximate => Ok(Sql::new(result.text, common)),
            _ => Ok(result),
        }
    }

    fn integer_type(&self, left: &Sql, right: &Sql) -> FullType {
        if self.is(Dialect::MySql) {
            let is_unsigned = [left, right].iter().any(|value| matches!(value.detail, Detail::Unsigned(_)));
            return FullType::new(Type::BigInt, if is_unsigned { Detail::Unsigned(64) } else { Detail::Signed(64) });
        }
        match common_type(left.full_type(), right.full_type()) {
            FullType { kind: Type::Bit, .. } => Type::Int.into(),
            FullType { kind: Type::Int, detail: Detail::Digits(_) } => FullType::new(Type::Int, Detail::Signed(32)),
            common => common,
        }
    }

    fn exact_arithmetic(&self, left: Sql, op: &Op, name: &str, right: Sql, common: &FullType) -> Translated<Sql> {
        let name = format!("decimal_{name}");
        if self.is(Dialect::PostgreSql) && (*op == Op::Divide || common.kind == Type::Numeric) {
            let (left, right) = (self.converted(left, Type::Numeric)?, self.converted(right, Type::Numeric)?);
            return Ok(Sql::call(&name, &[&left.text, &right.text], Type::Numeric));
        }
        let result = match common.detail {
            Detail::Money => common.clone(),
            _ => self.decimal_type(&left.full_type(), op, &right.full_type()),
        };
        let scale = result.kind.scale().unwrap_or(0);
        let has_no_spare_digit = self.is(Dialect::MySql) && right.kind.scale() == Some(0) && scale % MYSQL_GROUP == 0;
        let name = if *op == Op::Divide && has_no_spare_digit { "decimal_divide_down" } else { &name };
        let [left, right] = [&left, &right].map(|value| value.unrounded.as_deref().unwrap_or(&value.text));
        Ok(Sql::call(name, &[left, right, &scale.to_string()], result))
    }

    /// SQL Server's rules are those of "Precision, scale, and length" in its manual.
    fn decimal_type(&self, left: &FullType, op: &Op, right: &FullType) -> FullType {
        let parts = |full: &FullType| {
            let scale = u32::from(full.kind.scale().unwrap_or(0));
            (u32::from(full.precision()).saturating_sub(scale), scale)
        };
        let ((left_whole, left_scale), (right_whole, right_scale)) = (parts(left), parts(right));
        let (whole, scale) = match op {
            Op::Multiply => (left_whole + right_whole + 1, left_scale + right_scale),
            Op::Divide if self.is(Dialect::MySql) => {
                (left_whole + right_scale, left_scale + u32::from(MYSQL_EXTRA_PLACES))
            }
            Op::Divide => (left_whole + right_scale, (left_scale + right_whole + right_scale + 1).max(6)),
            Op::Modulo => (left_whole.min(right_whole), left_scale.max(right_scale)),
            _ => (left_whole.max(right_whole) + 1, left_scale.max(right_scale)),
        };
        let most = u32::from(MAX_PRECISION);
        let (precision, scale) = match (self.dialect, op) {
            (Dialect::MySql, _) => (whole + scale, scale.min(MYSQL_MAX_SCALE.into())),
            (Dialect::SqlServer, Op::Multiply | Op::Divide) if whole + scale > most => {
                (most, scale.min(most.saturating_sub(whole).max(6)))
            }
            (Dialect::SqlServer, _) if whole + scale > most => (most, scale.min(most.saturating_sub(whole - 1))),
            _ => (whole + scale, scale),
        };
        let [precision, scale] = [precision, scale].map(|digits| digits.min(u8::MAX.into()) as u8);
        FullType::decimal(precision, scale)
    }

    pub(super) fn negated(&self, value: Sql) -> Translated<Sql> {
        let value = self.number(value)?;
        Ok(match (value.kind, &value.detail) {
            (Type::Numeric, _) => Sql::call("decimal_subtract", &["0", &value.text], Type::Numeric),
            (Type::Decimal(scale), _) if super::compare::is_long(&value) => {
                Sql::call("decimal_subtract", &["0", &value.text, &scale.to_string()], value.full_type())
            }
            (_, Detail::Unsigned(_)) => Sql::new(format!("(0 - {})", value.text), value.kind),
            _ => Sql::new(format!("(0 - {})", value.text), value.full_type()),
        })
    }
}

/// An integer that fails where the server's would overflow.
pub(super) fn checked(text: &str, result: FullType) -> Sql {
    match result.detail {
        Detail::Unsigned(bits) => Sql::call("unsigned", &[text, &bits.to_string()], result),
        Detail::Signed(bits) => Sql::call("signed", &[text, &bits.to_string()], result),
        _ => Sql::call("signed", &[text, "64"], result),
    }
}
