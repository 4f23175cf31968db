//! A cell as the object that JDBC gives for it. Each function has nothing for a cell that Java prints as anyone would.

use super::numbers::double;
use jiff::civil::DateTime;
use mode_sql::{SqlValue, Type};
use serde_json::Value;

pub(crate) fn text(cell: &SqlValue, kind: Type) -> Option<String> {
    match (kind, cell) {
        (Type::Bit, SqlValue::Int(bit)) => Some((*bit != 0).to_string()),
        (Type::Float, SqlValue::Real(number)) => Some(double(*number)),
        (Type::Float, SqlValue::Int(number)) => Some(double(*number as f64)),
        _ => timestamp(cell, kind).map(|moment| {
            let fraction = if moment.subsec_nanosecond() == 0 { ".0" } else { "" };
            format!("{}{fraction}", moment.strftime("%F %T%.f"))
        }),
    }
}

pub(crate) fn json(cell: &SqlValue, kind: Type) -> Option<Value> {
    match (kind, cell) {
        (Type::Bit, SqlValue::Int(bit)) => Some((*bit != 0).into()),
        (Type::BigInt, SqlValue::Int(number)) => Some(number.to_string().into()),
        (Type::Date | Type::DateTime, _) => text(cell, kind).map(Value::from),
        _ => None,
    }
}

/// A date is read as a timestamp too.
pub(crate) fn timestamp(cell: &SqlValue, kind: Type) -> Option<DateTime> {
    match cell {
        SqlValue::Text(text) if kind.is_date() => text.parse().ok(),
        _ => None,
    }
}
