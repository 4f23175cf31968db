//! Implicit conversions, made explicit. SQLite would otherwise rank any text above any number.

use super::{COLLATION, Sql, Translator, text_literal};
use crate::{Dialect, Type};

impl Translator<'_> {
    /// Text that is compared, sorted or grouped by the dialect's rules.
    pub(super) fn collated(&self, value: Sql) -> String {
        match value.kind {
            Type::Text | Type::Any if !self.is(Dialect::PostgreSql) => format!("{} COLLATE {COLLATION}", value.text),
            _ => value.text,
        }
    }

    pub(super) fn number(&self, value: Sql) -> Sql {
        match value.kind {
            Type::Text | Type::Any => Sql::call("number", &[&value.text], Type::Any),
            Type::Date | Type::DateTime => Sql::call("day_number", &[&value.text], Type::Float),
            _ => value,
        }
    }

    /// The text that the dialect's server would make of a value.
    pub(super) fn textual(&self, value: Sql) -> Sql {
        match value.kind {
            Type::Text | Type::Null => value,
            Type::Decimal(scale) => Sql::call("fixed", &[&value.text, &scale.to_string()], Type::Text),
            Type::DateTime if self.is(Dialect::SqlServer) => {
                Sql::call("cast", &[&value.text, "'text'", "0"], Type::Text)
            }
            Type::Bit if self.is(Dialect::PostgreSql) => {
                Sql::new(format!("CASE {} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END", value.text), Type::Text)
            }
            _ => Sql::call("cast", &[&value.text, "'text'"], Type::Text),
        }
    }

    /// As an assignment to a column or variable of that type converts.
    pub(crate) fn converted(&self, value: Sql, target: Type) -> Sql {
        let name = match (value.kind, target) {
            (Type::Null, _) | (_, Type::Any | Type::Null) => return value,
            (from, to) if from == to => return value,
            (_, Type::Text) => return self.textual(value),
            (Type::Bit | Type::Int | Type::BigInt, Type::Int | Type::BigInt | Type::Decimal(_) | Type::Float)
            | (Type::Decimal(_), Type::Float) => {
                return Sql { kind: target, ..value };
            }
            (Type::Decimal(from), Type::Decimal(to)) if from < to => return Sql { kind: target, ..value },
            (_, Type::Decimal(scale)) => &format!("decimal(38,{scale})"),
            (_, Type::Bit) => "bit",
            (_, Type::Int | Type::BigInt) => "bigint",
            (_, Type::Float | Type::Numeric) => "float",
            (_, Type::Time) => "time",
            (_, Type::Date) => "date",
            (_, Type::DateTime) => "datetime",
        };
        Sql::call("cast", &[&value.text, &text_literal(name)], target)
    }

    /// The branches of a CASE or COALESCE, in the one type that they share.
    pub(super) fn unified(&self, values: Vec<Sql>) -> (Vec<String>, Type) {
        let has_text = values.iter().any(|value| value.kind == Type::Text);
        let kind = if has_text && self.is(Dialect::MySql) { Type::Text } else { common_type(&values) };
        (values.into_iter().map(|value| self.converted(value, kind).text).collect(), kind)
    }

    /// The type in which these values are compared.
    pub(super) fn comparison_type(&self, values: &[Sql]) -> Type {
        let known =
            values.iter().map(|value| value.kind).filter(|kind| *kind != Type::Any).fold(Type::Null, Type::common);
        match known {
            Type::Date if self.is(Dialect::MySql) => Type::DateTime,
            Type::Null | Type::Text => common_type(values),
            known => known,
        }
    }

    pub(super) fn comparable(&self, value: Sql, kind: Type) -> Sql {
        match (value.kind, kind) {
            (Type::Null, _) => value,
            // Also for a date column, since a user's SQLite file may spell its dates otherwise.
            (_, Type::Date) => Sql::call("date", &[&value.text], kind),
            (_, Type::DateTime) => Sql::call("datetime", &[&value.text], kind),
            (Type::Text, Type::Bit | Type::Time) => self.converted(value, kind),
            (Type::Text | Type::Any, _) if kind.is_number() => Sql { kind, ..self.number(value) },
            _ => value,
        }
    }

    /// The first value carries the collation.
    pub(super) fn aligned(&self, values: Vec<Sql>) -> Vec<String> {
        let kind = self.comparison_type(&values);
        let mut values = values.into_iter().map(|value| self.comparable(value, kind));
        values.next().map(|first| self.collated(first)).into_iter().chain(values.map(|value| value.text)).collect()
    }
}

pub(super) fn common_type(values: &[Sql]) -> Type {
    values.iter().map(|value| value.kind).fold(Type::Null, Type::common)
}

/// Binary fractions drift, as 0.1 + 0.2 does. A decimal is put back on its digits after each step.
pub(super) fn rounded(value: Sql) -> Sql {
    match value.kind {
        Type::Decimal(scale) => Sql::call("round", &[&value.text, &scale.to_string()], value.kind),
        _ => value,
    }
}
