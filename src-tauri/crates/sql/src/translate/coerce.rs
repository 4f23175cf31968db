//! Implicit conversions, made explicit. SQLite would otherwise rank any text above any number.

use super::{Sql, Translated, Translator, text_literal};
use crate::functions::refusal;
use crate::{Chars, Detail, Dialect, FullType, Type};
use mode_syntax::{Fault, msg};

impl Translator<'_> {
    pub(super) fn number(&self, value: Sql) -> Translated<Sql> {
        Ok(match value.kind {
            Type::Text if matches!(value.detail, Detail::Enum(_)) => place_in_enum(value),
            Type::Text if self.is(Dialect::MySql) && value.detail != Detail::Unordered => {
                Sql::call("number", &[&value.text], Type::Float)
            }
            Type::Text | Type::Any if value.detail != Detail::Unordered => {
                Sql::call("number", &[&value.text], Type::Any)
            }
            Type::Date | Type::DateTime if self.is(Dialect::SqlServer) => {
                Sql::call("day_number", &[&value.text], Type::Float)
            }
            Type::Text | Type::Any | Type::Date | Type::DateTime | Type::Time => {
                return Err(refusal(&msg!("把日期、时间或集合当作数字", "Using a date, a time or a set as a number")));
            }
            _ => value,
        })
    }

    /// A 64-bit float of any number.
    pub(super) fn float(&self, value: Sql) -> Translated<Sql> {
        let value = self.number(value)?;
        Ok(match (value.kind, &value.detail) {
            (_, Detail::Single) => Sql::call("widened", &[&value.text], Type::Float),
            (Type::Float | Type::Null, _) => value,
            _ => Sql::new(format!("CAST({} AS REAL)", value.text), Type::Float),
        })
    }

    /// The text that the dialect's server would make of a value.
    pub(super) fn textual(&self, value: Sql) -> Translated<Sql> {
        let call = |name, extra: &str| Sql::call(name, &[&value.text, extra], Type::Text);
        if let Some(spelling) = &value.spelling {
            return Ok(Sql::new(spelling, Type::Text));
        }
        Ok(match (value.kind, &value.detail, self.dialect) {
            (_, Detail::Approximate, _) => return Err(unknown_digits()),
            (Type::Text, Detail::Chars(chars), Dialect::PostgreSql) if chars.is_fixed => {
                Sql::call("rtrim", &[&value.text], FullType::from(Type::Text).collated(chars.collation))
            }
            (Type::Text | Type::Null, ..) => value,
            (Type::Numeric | Type::Date, ..) => Sql::new(value.text, Type::Text),
            (_, Detail::Money, _) => call("money_text", "0"),
            (Type::Decimal(scale), ..) => call("fixed", &scale.to_string()),
            (Type::Float, detail, _) => call("float_text", if *detail == Detail::Single { "1" } else { "0" }),
            (Type::DateTime | Type::Time, _, Dialect::PostgreSql) => Sql::call("fraction", &[&value.text], Type::Text),
            (Type::DateTime | Type::Time, Detail::Fraction(digits), _) => call("fraction", &digits.to_string()),
            (Type::Time, _, Dialect::SqlServer) => call("fraction", "7"),
            (Type::DateTime, _, Dialect::SqlServer) => call("styled", "0"),
            (Type::Bit, _, Dialect::PostgreSql) => {
                Sql::new(format!("CASE {} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END", value.text), Type::Text)
            }
            _ => call("cast", "'text'"),
        })
    }

    /// As an implicit conversion to that type does. A text is neither cut nor padded.
    pub(crate) fn converted(&self, value: Sql, target: impl Into<FullType>) -> Translated<Sql> {
        let target = target.into();
        let unchanged = |value: Sql| Ok(Sql::new(value.text, target.clone()));
        let is_same = value.kind == target.kind && (value.detail == target.detail || target.detail == Detail::Unknown);
        let value = match (value.kind, target.kind, &target.detail) {
            (Type::Null, ..) | (_, Type::Any | Type::Null, _) => return Ok(value),
            _ if is_same => return unchanged(value),
            (_, _, Detail::Enum(members)) => {
                let members: Vec<_> = members.iter().map(|member| text_literal(member)).collect();
                return Ok(Sql::call("member", &[&value.text, &members.join(", ")], target.clone()));
            }
            (_, _, Detail::Guid) => value,
            (Type::Text, Type::Text, Detail::Chars(chars)) if chars.is_fixed => return unchanged(value),
            (_, Type::Text, _) => return unchanged(self.textual(value)?),
            (Type::Bit | Type::Int | Type::BigInt, Type::Int | Type::BigInt, _) if fits(&value, &target) => {
                return unchanged(value);
            }
            (Type::Decimal(from), Type::Decimal(to), _) if from <= to && fits(&value, &target) => {
                return unchanged(value);
            }
            (Type::Int | Type::BigInt, Type::Int | Type::BigInt, Detail::Unsigned(bits)) => {
                return Ok(Sql::call("unsigned", &[&value.text, &bits.to_string()], target.clone()));
            }
            (Type::Decimal(scale), Type::Numeric, _) => {
                return Ok(Sql::call("fixed", &[&value.text, &scale.to_string()], target));
            }
            (from, Type::Float, Detail::Unknown | Detail::Approximate) if from.is_number() => {
                return unchanged(self.float(value)?);
            }
            _ => self.before_cast(value, &target)?,
        };
        Ok(Sql::call("cast", &[&value.text, &text_literal(&target.name(self.dialect))], target))
    }

    /// What the `cast` function cannot tell from the value alone.
    pub(super) fn before_cast(&self, value: Sql, target: &FullType) -> Translated<Sql> {
        let to_integer = target.kind.is_integer();
        let is_moment = |kind: Type| kind.is_date() || kind == Type::Time;
        Ok(match (value.kind, &value.detail, self.dialect) {
            (from, _, Dialect::SqlServer) if from.is_date() && to_integer => {
                Sql::call("round", &[&self.number(value)?.text], Type::Float)
            }
            (from, ..) if is_moment(from) && target.kind.is_number() => self.number(value)?,
            (Type::Time, _, Dialect::MySql | Dialect::PostgreSql) if target.kind.is_date() => {
                return Err(refusal(&msg!("把时间当作日期", "Using a time as a date")));
            }
            (_, Detail::Enum(_), _) if target.kind.is_number() => place_in_enum(value),
            (_, Detail::Approximate, _) if target.kind == Type::Numeric => return Err(unknown_digits()),
            (Type::Decimal(_) | Type::Numeric, detail, dialect) if to_integer => {
                let cuts = dialect == Dialect::SqlServer && *detail != Detail::Money;
                Sql::call(if cuts { "decimal_truncate" } else { "decimal_round" }, &[&value.text, "0", "0"], Type::Any)
            }
            (Type::Float, _, Dialect::MySql | Dialect::PostgreSql) if to_integer => {
                Sql::call("float_round", &[&value.text, "0", "0"], Type::Float)
            }
            (_, Detail::Single, Dialect::SqlServer | Dialect::MySql) => self.float(value)?,
            (_, Detail::Single, _) if target.kind == Type::Float => self.float(value)?,
            // PostgreSQL keeps 15 digits of a float.
            (Type::Float, _, Dialect::PostgreSql) if target.kind.is_decimal() => {
                Sql::call("short_float", &[&value.text], Type::Float)
            }
            _ => value,
        })
    }

    /// As a variable takes a value, or ISNULL its second: a text is cut to the length, and padded if that is fixed.
    pub(crate) fn fitted(&self, value: Sql, target: &FullType) -> Translated<Sql> {
        let chars = target.chars();
        let Some(length) = chars.length.filter(|_| value.detail != target.detail) else {
            return self.converted(value, target.clone());
        };
        let national = if self.is(Dialect::SqlServer) && !chars.counts_bytes { "n" } else { "" };
        let name = format!("'{national}{}({length})'", if chars.is_fixed { "char" } else { "varchar" });
        let value = if value.kind.is_integer() { value } else { self.textual(value)? };
        Ok(Sql::call("cast", &[&value.text, &name], target.clone()))
    }

    /// The branches of a CASE or COALESCE, in the one type that they share.
    pub(super) fn unified(&self, values: Vec<Sql>) -> Translated<(Vec<String>, FullType)> {
        let shared = self.shared_type(values.iter().map(Sql::full_type));
        let values = values.into_iter().map(|value| Ok(self.widened(value, &shared)?.text));
        Ok((values.collect::<Translated<_>>()?, shared))
    }

    /// A value in a type from [`Self::shared_type`].
    pub(super) fn widened(&self, value: Sql, shared: &FullType) -> Translated<Sql> {
        match shared.chars().is_fixed && self.is(Dialect::SqlServer) {
            true => self.fitted(value, shared),
            false => self.converted(value, shared.clone()),
        }
    }

    /// The type of a result that may be any of these.
    pub(super) fn shared_type(&self, types: impl IntoIterator<Item = FullType>) -> FullType {
        let shared = types.into_iter().reduce(|left, right| {
            let either = |test: fn(Type) -> bool| test(left.kind) || test(right.kind);
            let is_mixed = either(|kind| kind == Type::Text) || either(Type::is_number) && either(Type::is_date);
            let has_other_places =
                left.kind != right.kind && either(Type::is_decimal) && !either(|it| it == Type::Null);
            let is_char = (left.chars().is_fixed || right.chars().is_fixed)
                && left.detail != Detail::Unknown
                && right.detail != Detail::Unknown;
            let common = common_type(left.clone(), right.clone());
            match self.dialect {
                Dialect::MySql if is_mixed && common.kind != Type::Text => Type::Text.into(),
                // Each value keeps its own places.
                Dialect::PostgreSql if has_other_places && common.kind.is_decimal() => Type::Numeric.into(),
                // A `char` stays one beside a literal, and keeps its padding.
                Dialect::PostgreSql if is_char && common.kind == Type::Text => {
                    FullType::new(Type::Text, Detail::Chars(Chars { is_fixed: true, length: None, ..common.chars() }))
                }
                _ => common,
            }
        });
        shared.unwrap_or(Type::Null.into())
    }
}

/// By the precedence of types, with room for the values of both.
pub(super) fn common_type(left: FullType, right: FullType) -> FullType {
    let (high, low) = if left.kind.rank() >= right.kind.rank() { (left, right) } else { (right, left) };
    if high == low || low.kind == Type::Null {
        return high;
    }
    let detail = match (high.kind, &high.detail, &low.detail) {
        (Type::Text, Detail::Guid, _) | (Type::Text, _, Detail::Guid) => Detail::Guid,
        (Type::Text, ..) => {
            let (left, right) = (high.chars(), low.chars());
            Detail::Chars(Chars {
                length: left.length.zip(right.length).map(|(left, right)| left.max(right)),
                is_fixed: left.is_fixed && right.is_fixed,
                counts_bytes: left.counts_bytes && right.counts_bytes,
                collation: left.collation.or(right.collation),
            })
        }
        (_, Detail::Money, _) if !low.kind.is_decimal() => Detail::Money,
        _ if low.kind == Type::Text => high.detail,
        (Type::Decimal(high_scale), ..) => {
            let low_scale = low.kind.scale().unwrap_or(0);
            let whole = high.precision().saturating_sub(high_scale).max(low.precision().saturating_sub(low_scale));
            let scale = high_scale.max(low_scale);
            return FullType::decimal(whole.saturating_add(scale), scale);
        }
        (Type::Int | Type::BigInt, Detail::Unknown, _) | (Type::Int | Type::BigInt, _, Detail::Unknown) => {
            Detail::Unknown
        }
        (Type::Int, ..) => Detail::Signed(32),
        (Type::BigInt, ..) => Detail::Signed(64),
        (_, Detail::Fraction(left), Detail::Fraction(right)) => Detail::Fraction(*left.max(right)),
        (Type::DateTime, Detail::Fraction(digits), _) if low.kind == Type::DateTime => {
            Detail::Fraction(*digits.max(&3))
        }
        (Type::DateTime, _, Detail::Fraction(digits)) if low.kind == Type::DateTime => {
            Detail::Fraction(*digits.max(&3))
        }
        (Type::DateTime, ..) if low.kind == Type::DateTime => Detail::Unknown,
        (Type::Float, _, Detail::Approximate) => Detail::Approximate,
        (Type::Float, Detail::Single, _) if low.kind == Type::Float => Detail::Unknown,
        _ => high.detail,
    };
    FullType::new(high.kind, detail)
}

/// Whether every value of an exact number's type is one of the target's.
fn fits(value: &Sql, target: &FullType) -> bool {
    let whole_digits = |full: &FullType| full.precision().saturating_sub(full.kind.scale().unwrap_or(0));
    match target.detail {
        Detail::Unknown | Detail::Signed(64) => true,
        Detail::Unsigned(_) => value.kind == Type::Bit,
        Detail::Signed(_) => value.detail != Detail::Unknown && value.full_type().precision() < target.precision(),
        _ => value.detail != Detail::Unknown && whole_digits(&value.full_type()) <= whole_digits(target),
    }
}

/// Counted from 1, which is how MySQL sorts an enum and computes with it.
pub(super) fn place_in_enum(value: Sql) -> Sql {
    let Detail::Enum(members) = &value.detail else { return value };
    let places = members.iter().zip(1..).map(|(member, place)| format!(" WHEN {} THEN {place}", text_literal(member)));
    Sql::new(format!("CASE {}{} WHEN '' THEN 0 END", value.text, places.collect::<String>()), Type::Int)
}

pub(crate) fn unknown_digits() -> Fault {
    refusal(&msg!("未经 ROUND 的 numeric 乘方、开方或对数", "A power, root or logarithm of a numeric without ROUND"))
}
