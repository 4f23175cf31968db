//! Comparing, grouping and sorting values by the dialect's rules.

use super::coerce::{common_type, place_in_enum};
use super::{COLLATION, Sql, Translated, Translator};
use crate::decimal::FLOAT_DIGITS;
use crate::functions::{refusal, unsupported};
use crate::{Chars, Collation, Detail, Dialect, FullType, Type};
use mode_syntax::msg;

/// What a comparison asks. Equality is cheaper, can use an index, and is known for more types.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Asks {
    Equality,
    Order,
}

impl Translator<'_> {
    /// The one that the query names, or the first that a column declares, or else the database's.
    pub(super) fn collation<'v>(&self, values: impl IntoIterator<Item = &'v Sql>) -> Translated<Collation> {
        match strongest_collation(values) {
            Some(Collation::Foreign) => {
                Err(refusal(&msg!("按此列的排序规则比较文本", "Comparing text by this column's collation")))
            }
            declared => Ok(declared.unwrap_or(Collation::usual(self.dialect))),
        }
    }

    /// What follows text so that SQLite tells it from others as the server does. An index needs the same.
    pub(crate) fn collate_clause(&self, full_type: &FullType) -> String {
        let declared = full_type.chars().collation.filter(|collation| *collation != Collation::usual(self.dialect));
        match (full_type.kind, declared) {
            (Type::Numeric, _) => format!(" COLLATE {}", Collation::Digits.name()),
            _ if self.is(Dialect::PostgreSql) => String::new(),
            (Type::Text, Some(collation)) => format!(" COLLATE {}", collation.name()),
            (Type::Text | Type::Any, _) => format!(" COLLATE {COLLATION}"),
            _ => String::new(),
        }
    }

    /// A value that is grouped, or told from others by DISTINCT.
    pub(super) fn collated(&self, value: Sql) -> Translated {
        self.collation([&value])?;
        Ok(format!("{}{}", value.text, self.collate_clause(&value.full_type())))
    }

    /// Whether `<` on the server goes by something other than what the studio holds of the value.
    fn has_own_order(&self, value: &Sql) -> bool {
        match value.detail {
            Detail::Unordered | Detail::Opaque => true,
            Detail::Guid => self.is(Dialect::SqlServer),
            Detail::Enum(_) => self.is(Dialect::PostgreSql),
            _ => false,
        }
    }

    /// SQL Server's `uniqueidentifier` is not in the order of its text.
    pub(super) fn is_sorted_by_bytes(&self, value: &Sql) -> bool {
        value.detail == Detail::Guid && self.is(Dialect::SqlServer)
    }

    /// A value that is compared by its order.
    pub(super) fn ordered(&self, value: Sql) -> Translated {
        if self.has_own_order(&value) {
            return Err(refusal(&msg!("给此类型的列排序", "Sorting a column of this type")));
        }
        Ok(match value.kind {
            Type::Numeric => self.collated(value)?,
            _ if is_long(&value) => format!("sql_digits({}) COLLATE {}", value.text, Collation::Digits.name()),
            Type::Text | Type::Any => format!("{} COLLATE {}", value.text, self.collation([&value])?.order_name()),
            _ => value.text,
        })
    }

    /// A value that is sorted, or whose least or greatest is taken. Unlike a condition, that may go by an estimate.
    pub(super) fn sorted(&self, value: Sql) -> Translated {
        match value.kind {
            Type::Text | Type::Any if !self.has_own_order(&value) => {
                Ok(format!("{} COLLATE {}", value.text, self.collation([&value])?.sort_name()))
            }
            _ => self.ordered(value),
        }
    }

    /// `value COLLATE name`.
    pub(super) fn with_collation(&self, value: Sql, name: &str) -> Translated<Sql> {
        let collation = Collation::declared(name, self.dialect);
        let is_text = value.kind == Type::Text && matches!(value.detail, Detail::Chars(_) | Detail::Unknown);
        if !is_text || collation == Collation::Foreign {
            return Err(unsupported(format!("COLLATE {name}")));
        }
        let full_type = value.full_type().collated(Some(collation));
        Ok(Sql { names_collation: true, ..Sql::new(value.text, full_type) })
    }

    /// A key of ORDER BY, which alone sorts an enum by its members' places.
    pub(super) fn sort_key(&self, value: Sql) -> Translated {
        if self.is_sorted_by_bytes(&value) {
            return Ok(Sql::call("guid_order", &[&value.text], Type::Text).text);
        }
        self.sorted(place_in_enum(value))
    }

    /// The type in which these values are compared.
    pub(super) fn comparison_type(&self, values: &[Sql]) -> FullType {
        let known = values.iter().map(Sql::full_type).filter(|full| full.kind != Type::Any);
        let known = known.fold(Type::Null.into(), common_type);
        let is_single = |value: &Sql| value.detail == Detail::Single || !value.kind.is_number();
        match known.kind {
            Type::Date if self.is(Dialect::MySql) => Type::DateTime.into(),
            Type::Null | Type::Text if values.iter().any(|value| value.kind == Type::Any) => Type::Any.into(),
            // Beside a `char`, no text's trailing spaces count.
            Type::Text if values.iter().any(|value| value.full_type().chars().is_fixed) => {
                FullType::new(Type::Text, Detail::Chars(Chars { is_fixed: true, ..known.chars() }))
            }
            Type::Float if self.is(Dialect::MySql) => Type::Float.into(),
            Type::Float if self.is(Dialect::PostgreSql) && !values.iter().all(is_single) => Type::Float.into(),
            _ => known,
        }
    }

    pub(super) fn comparable(&self, value: Sql, shared: &FullType) -> Translated<Sql> {
        // A sheet or a user's SQLite file may spell its dates otherwise.
        let is_as_stored = value.kind == shared.kind && value.detail != Detail::Unknown;
        let is_text = matches!(value.kind, Type::Text | Type::Any) && !matches!(value.detail, Detail::Enum(_));
        let takes_type = value.kind == Type::Text && shared.detail != Detail::Unknown && !self.is(Dialect::MySql);
        let call = |name| Sql::call(name, &[&value.text], shared.clone());
        Ok(match (shared.kind, &shared.detail, self.dialect) {
            _ if value.kind == Type::Null => value,
            (Type::Date | Type::DateTime, ..) if is_as_stored => value,
            (Type::Date, ..) => call("date"),
            (Type::DateTime, Detail::Ticks | Detail::Minutes | Detail::Unknown, Dialect::SqlServer) => {
                Sql::call("cast", &[&value.text, &format!("'{}'", shared.name(self.dialect))], shared.clone())
            }
            (Type::DateTime, ..) => call("datetime"),
            (Type::Time, ..) if is_text => self.converted(value, Type::Time)?,
            (Type::Bit, _, Dialect::SqlServer | Dialect::PostgreSql) if value.kind == Type::Text => {
                self.converted(value, Type::Bit)?
            }
            (Type::Text, Detail::Guid, _) | (Type::Float, Detail::Single, _) => {
                self.converted(value, shared.clone())?
            }
            (Type::Text, Detail::Chars(chars), Dialect::PostgreSql) if chars.is_fixed => call("rtrim"),
            (Type::Float, ..) => self.float(value)?,
            (Type::Numeric, ..) => self.converted(value, Type::Numeric)?,
            (Type::Int | Type::BigInt, ..) | (Type::Decimal(_), _, Dialect::SqlServer) if takes_type => {
                self.converted(value, shared.clone())?
            }
            (Type::Decimal(_), ..) if is_text => call("decimal"),
            (kind, ..) if kind.is_number() && !value.kind.is_number() => {
                Sql::new(self.number(value)?.text, shared.clone())
            }
            _ => value,
        })
    }

    /// Values that SQLite can compare with one another. The first carries the collation.
    pub(super) fn aligned(&self, values: Vec<Sql>, asks: Asks) -> Translated<Vec<String>> {
        let mut shared = self.comparison_type(&values).collated(strongest_collation(&values));
        let has_long = values.iter().any(is_long);
        if asks == Asks::Order && !shared.kind.is_number() && values.iter().any(|value| self.has_own_order(value)) {
            shared.detail = Detail::Unordered;
        }
        let mut texts = Vec::new();
        for value in values {
            let text = self.comparable(value, &shared)?.text;
            texts.push(match (asks, shared.kind) {
                (Asks::Order, Type::Decimal(_)) if has_long => self.ordered(Sql::new(text, shared.kind))?,
                (_, Type::Decimal(_)) => text,
                _ if !texts.is_empty() => text,
                (Asks::Order, _) => self.ordered(Sql::new(text, shared.clone()))?,
                (Asks::Equality, _) => self.collated(Sql::new(text, shared.clone()))?,
            });
        }
        Ok(texts)
    }
}

pub(super) fn strongest_collation<'v>(values: impl IntoIterator<Item = &'v Sql>) -> Option<Collation> {
    let declared = values.into_iter().filter_map(|value| Some((value, value.full_type().chars().collation?)));
    declared.min_by_key(|(value, _)| !value.names_collation).map(|(_, collation)| collation)
}

/// A decimal that may have too many digits for SQLite to hold as a number.
pub(super) fn is_long(value: &Sql) -> bool {
    match (value.kind, &value.detail) {
        (Type::Decimal(0), Detail::Digits(digits)) => *digits > 18,
        (Type::Decimal(_), Detail::Digits(digits)) => *digits > FLOAT_DIGITS,
        (kind, _) => matches!(kind, Type::Decimal(_)),
    }
}
