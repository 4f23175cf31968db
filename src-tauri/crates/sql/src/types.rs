//! The few types that decide how an operator behaves. SQLite stores them all as integers, reals or text.

use crate::SqlValue;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SqlType")]
pub enum Type {
    /// Known only from each value.
    #[default]
    Any,
    /// The literal NULL, which takes the type of whatever it meets.
    Null,
    Bit,
    Int,
    /// It computes as an `Int` does, but Java reads it as another class.
    BigInt,
    /// With this many digits after the point. [`SqlValue::decimal`] says how its values are held.
    Decimal(u8),
    /// PostgreSQL's `numeric` without a scale. Each value has its own, so it is held as text: `10.50`.
    Numeric,
    Float,
    Text,
    Time,
    Date,
    DateTime,
}

impl Type {
    /// From a type's name in any of the dialects, or from [`Type::declaration`].
    pub fn declared(name: &str) -> Self {
        let name = name.trim_start_matches(['[', '"']).to_ascii_lowercase();
        match name.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default() {
            "bit" | "bool" | "boolean" => Self::Bit,
            "int" | "integer" | "smallint" | "tinyint" | "mediumint" | "int2" | "int4" | "serial" | "smallserial"
            | "year" => Self::Int,
            "bigint" | "int8" | "bigserial" | "signed" | "unsigned" => Self::BigInt,
            "decimal" | "numeric" | "dec" => match type_arguments(&name)[..] {
                [] => Self::Numeric,
                [_, scale] => Self::Decimal(scale.min(u8::MAX.into()) as u8),
                _ => Self::Decimal(0),
            },
            "money" | "smallmoney" => Self::Decimal(4),
            "float" | "real" | "double" | "float4" | "float8" => Self::Float,
            "char" | "character" | "nchar" | "varchar" | "nvarchar" | "text" | "ntext" | "tinytext" | "mediumtext"
            | "longtext" | "clob" | "longvarchar" | "uniqueidentifier" | "uuid" | "xml" | "json" | "jsonb" | "enum"
            | "sysname" | "bpchar" => Self::Text,
            "time" => Self::Time,
            "date" => Self::Date,
            "datetime" | "datetime2" | "smalldatetime" | "timestamp" | "timestamptz" => Self::DateTime,
            _ => Self::Any,
        }
    }

    /// A column type that SQLite gives the right affinity, and [`Type::declared`] reads back.
    pub fn declaration(self) -> String {
        match self {
            Self::Any | Self::Null => "",
            Self::Bit => "BIT",
            Self::Int => "INTEGER",
            Self::BigInt => "BIGINT",
            // With any other affinity SQLite would round a long decimal to a float.
            Self::Decimal(scale) => return format!("DECIMAL BLOB(38,{scale})"),
            Self::Numeric => "NUMERIC TEXT",
            Self::Float => "REAL",
            Self::Text => "TEXT",
            Self::Time => "TIME TEXT",
            Self::Date => "DATE TEXT",
            Self::DateTime => "DATETIME TEXT",
        }
        .to_owned()
    }

    pub fn of(value: &SqlValue) -> Self {
        match value {
            SqlValue::Null => Self::Null,
            SqlValue::Int(_) => Self::Int,
            SqlValue::Real(_) => Self::Float,
            SqlValue::Text(_) => Self::Text,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Bit | Self::Int | Self::BigInt | Self::Decimal(_) | Self::Numeric | Self::Float)
    }

    /// Whether a value of it may be written otherwise than the same value of no known type.
    pub fn decides_writing(self) -> bool {
        !matches!(self, Self::Any | Self::Null | Self::Int | Self::Text | Self::Time)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::BigInt)
    }

    pub fn is_date(self) -> bool {
        matches!(self, Self::Date | Self::DateTime)
    }

    /// Digits after the point, for the types that count them exactly.
    pub(crate) fn scale(self) -> Option<u8> {
        match self {
            Self::Bit | Self::Int | Self::BigInt => Some(0),
            Self::Decimal(scale) => Some(scale),
            _ => None,
        }
    }

    /// Of two types that meet, the one with the higher rank wins.
    pub(crate) fn rank(self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Text => 1,
            Self::Bit => 2,
            Self::Int => 3,
            Self::BigInt => 4,
            Self::Decimal(_) => 5,
            Self::Numeric => 6,
            Self::Float => 7,
            Self::Time => 8,
            Self::Date => 9,
            Self::DateTime => 10,
            Self::Any => 11,
        }
    }

    pub(crate) fn is_decimal(self) -> bool {
        matches!(self, Self::Decimal(_) | Self::Numeric)
    }
}

/// The numbers in `decimal(10, 2)`.
pub(crate) fn type_arguments(name: &str) -> Vec<usize> {
    let inside = name.split(['(', ')']).nth(1).unwrap_or_default();
    inside.split(',').filter_map(|number| number.trim().parse().ok()).collect()
}
