//! Functions of numbers, whose result has a type that follows from the argument's.

use super::arithmetic::MAX_PRECISION;
use super::{Sql, Translated, Translator};
use crate::functions::unsupported;
use crate::{Detail, Dialect, FullType, Type};
use sqlparser::ast::BinaryOperator as Op;

const ON_FLOATS: [&str; 13] =
    ["power", "sqrt", "exp", "ln", "log", "log10", "square", "sin", "cos", "asin", "acos", "atn2", "radians"];
/// PostgreSQL has these for `numeric` too, to as many digits as it sees fit.
const ALSO_ON_NUMERICS: usize = 6;

impl Translator<'_> {
    /// `None` for any other function.
    pub(super) fn numeric(&self, name: &str, arguments: &[Sql]) -> Translated<Option<Sql>> {
        let first = || self.number(arguments[0].clone());
        Ok(Some(match name {
            "mod" => self.arithmetic(arguments[0].clone(), &Op::Modulo, arguments[1].clone())?,
            "round" | "truncate" => self.rounded(name, first()?, &arguments[1..])?,
            "ceiling" | "floor" => match first()? {
                value if value.kind.is_decimal() => {
                    let precision = value.full_type().precision();
                    let is_money = value.detail == Detail::Money;
                    let result = if is_money { value.full_type() } else { self.wide_decimal(precision, 0) };
                    Sql::call(&format!("decimal_{name}"), &[&value.text, "0", "0"], result)
                }
                value if value.detail == Detail::Approximate => Sql::call(name, &[&value.text], Type::Decimal(0)),
                value => Sql::call(name, &[&value.text], value.kind),
            },
            "abs" => match first()? {
                value @ Sql { kind: Type::Decimal(scale), .. } => {
                    Sql::call("decimal_abs", &[&value.text, &scale.to_string()], value.full_type())
                }
                value @ Sql { kind: Type::Numeric, .. } => Sql::call("decimal_abs", &[&value.text], Type::Numeric),
                value => Sql::call(name, &[&value.text], value.full_type()),
            },
            "sign" => {
                let value = first()?;
                let result = match self.dialect {
                    Dialect::SqlServer => value.full_type(),
                    Dialect::MySql => Type::BigInt.into(),
                    Dialect::PostgreSql if value.kind.is_decimal() => FullType::decimal(1, 0),
                    Dialect::PostgreSql => Type::Float.into(),
                };
                Sql::call(name, &[&value.text], result)
            }
            _ if ON_FLOATS.contains(&name) => self.on_floats(name, arguments)?,
            _ => return Ok(None),
        }))
    }

    /// PostgreSQL's results have no limit.
    fn wide_decimal(&self, precision: u8, scale: u8) -> FullType {
        if self.is(Dialect::PostgreSql) { Type::Decimal(scale).into() } else { FullType::decimal(precision, scale) }
    }

    /// `rest` is the number of places and, in T-SQL, whether to cut instead.
    fn rounded(&self, name: &str, value: Sql, rest: &[Sql]) -> Translated<Sql> {
        let places = rest.first().map_or(Ok("0".to_owned()), |places| self.number(places.clone()).map(|it| it.text))?;
        let cuts = match rest.get(1).map(|cuts| cuts.text.parse::<u32>()) {
            Some(Ok(cuts)) => cuts != 0,
            Some(Err(_)) => return Err(unsupported("ROUND(…, …, expression)")),
            None => name == "truncate",
        };
        let exact = if cuts { "decimal_truncate" } else { "decimal_round" };
        let is_negative = places.starts_with("(0 - ") && places[5..places.len() - 1].parse::<u8>().is_ok();
        let stated = if is_negative { Some(0) } else { places.parse::<u8>().ok() };
        let is_numeric = value.kind.is_decimal()
            || value.detail == Detail::Approximate
            || value.kind.is_integer() && !rest.is_empty();
        let result = match (value.kind, self.dialect) {
            (_, Dialect::PostgreSql) if is_numeric => match stated {
                Some(scale) => Type::Decimal(scale).into(),
                None => return Ok(Sql::call(exact, &[&value.text, &places], Type::Numeric)),
            },
            (Type::Float, Dialect::PostgreSql) if !rest.is_empty() => {
                return Err(unsupported(format!("{}(double precision, …)", name.to_uppercase())));
            }
            (Type::Float, _) => {
                let cuts = if cuts { "1" } else { "0" };
                return Ok(Sql::call("float_round", &[&self.float(value)?.text, &places, cuts], Type::Float));
            }
            (Type::Decimal(scale), Dialect::MySql) => {
                FullType::decimal(value.full_type().precision().saturating_add(1), stated.unwrap_or(scale).min(scale))
            }
            (Type::Decimal(_), _) => value.full_type(),
            (kind, _) => return Ok(Sql::call(if cuts { "truncate" } else { "round" }, &[&value.text, &places], kind)),
        };
        let scale = result.kind.scale().unwrap_or(0).to_string();
        Ok(Sql::call(exact, &[&value.text, &places, &scale], result))
    }

    fn on_floats(&self, name: &str, arguments: &[Sql]) -> Translated<Sql> {
        let floats = arguments.iter().map(|argument| Ok(self.float(argument.clone())?.text));
        let floats = floats.collect::<Translated<Vec<_>>>()?.join(", ");
        let first = arguments[0].full_type();
        let is_numeric = |argument: &Sql| argument.kind.is_decimal() || argument.detail == Detail::Approximate;
        let is_float = |argument: &Sql| argument.kind == Type::Float && !is_numeric(argument);
        let has_numerics = arguments.iter().any(is_numeric) || name == "log" && arguments.len() == 2;
        Ok(match (name, first.kind, self.dialect) {
            // SQL Server gives the result the type of the first argument.
            ("power", Type::Decimal(scale), Dialect::SqlServer) => {
                let result =
                    if first.detail == Detail::Money { first } else { FullType::decimal(MAX_PRECISION, scale) };
                Sql::call("decimal_power", &[&floats, &scale.to_string()], result)
            }
            ("power" | "radians", Type::Int | Type::BigInt, Dialect::SqlServer) => {
                let bits = if first.kind == Type::Int && first.detail != Detail::Unknown { 32 } else { 64 };
                let result = FullType::new(first.kind, Detail::Signed(bits));
                self.converted(Sql::call(name, &[&floats], Type::Float), result)?
            }
            ("radians", Type::Decimal(_), Dialect::SqlServer) => {
                Sql::call(name, &[&floats], FullType::new(Type::Float, Detail::Approximate))
            }
            (_, _, Dialect::PostgreSql)
                if ON_FLOATS[..ALSO_ON_NUMERICS].contains(&name) && has_numerics && !arguments.iter().any(is_float) =>
            {
                Sql::call(name, &[&floats], FullType::new(Type::Float, Detail::Approximate))
            }
            _ => Sql::call(name, &[&floats], Type::Float),
        })
    }
}
