//! The scalar functions of the three dialects. SQLite calls them for a query, and the `complete` test calls them
//! directly.

mod calendar;
mod convert;
mod date;
mod exact;
mod json;
mod like;
mod logic;
mod number;
mod picture;
mod text;

pub use calendar::{date_text, datetime_text, parse_datetime};
pub(crate) use date::is_within_a_day;
pub(crate) use logic::truth;

use crate::{Collation, Dialect, SqlValue, Type};
use jiff::civil::DateTime;
use mode_syntax::{Fault, Msg, fault};
use std::borrow::Cow;
use std::ops::RangeInclusive;

/// No function builds a longer text than this.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

type Outcome = Result<SqlValue, Fault>;

/// Whose behaviour to follow where databases differ.
#[derive(Clone, Copy, Debug)]
pub struct Manner {
    pub dialect: Dialect,
    pub collation: Collation,
    /// LIKE is T-SQL's, with `[a-z]`.
    pub has_classes: bool,
}

impl From<Dialect> for Manner {
    fn from(dialect: Dialect) -> Self {
        Self { dialect, collation: Collation::usual(dialect), has_classes: dialect == Dialect::SqlServer }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Returns {
    Always(Type),
    LikeArgument(usize),
}

const TEXT: Returns = Returns::Always(Type::Text);
const INT: Returns = Returns::Always(Type::Int);
const FLOAT: Returns = Returns::Always(Type::Float);
const BIT: Returns = Returns::Always(Type::Bit);
const ANY: Returns = Returns::Always(Type::Any);
const MANY: usize = 127;

#[derive(Debug)]
pub struct Function {
    /// The first name is the one that translated SQL uses. With `_` before it, no user's query may call it.
    names: &'static str,
    pub(crate) arity: RangeInclusive<usize>,
    pub(crate) returns: Returns,
    sees_nulls: bool,
    body: fn(&Args) -> Outcome,
}

/// A function whose result is NULL when any argument is.
const fn strict(
    names: &'static str,
    arity: RangeInclusive<usize>,
    returns: Returns,
    body: fn(&Args) -> Outcome,
) -> Function {
    Function { names, arity, returns, sees_nulls: false, body }
}

const fn lenient(
    names: &'static str,
    arity: RangeInclusive<usize>,
    returns: Returns,
    body: fn(&Args) -> Outcome,
) -> Function {
    Function { names, arity, returns, sees_nulls: true, body }
}

impl Function {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let numbers = [number::FUNCTIONS, exact::FUNCTIONS];
        let others = [text::FUNCTIONS, date::FUNCTIONS, convert::FUNCTIONS, logic::FUNCTIONS, json::FUNCTIONS];
        numbers.into_iter().chain(others).flatten()
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|function| function.names.trim_start_matches('_').split(' ').any(|known| known == name))
    }

    /// One that a user's query may call.
    pub(crate) fn offered(name: &str) -> Option<&'static Self> {
        Self::all().find(|function| function.names.split(' ').any(|known| known == name && !name.starts_with('_')))
    }

    pub(crate) fn name(&self) -> &'static str {
        self.names.trim_start_matches('_').split(' ').next().unwrap_or_default()
    }

    /// Whether it makes text of its arguments.
    pub(crate) fn reads_text(&self) -> bool {
        text::FUNCTIONS.iter().any(|function| function.names == self.names)
    }

    /// The name to register with SQLite. The prefix keeps it clear of SQLite's keywords and functions.
    pub fn sqlite_name(&self) -> String {
        format!("sql_{}", self.name())
    }

    pub fn call(&self, values: &[SqlValue], manner: Manner) -> Outcome {
        self.check_arity(self.name(), values.len())?;
        if !self.sees_nulls && values.iter().any(SqlValue::is_null) {
            return Ok(SqlValue::Null);
        }
        match (self.body)(&Args { values, manner })? {
            SqlValue::Real(number) if !number.is_finite() => Err(overflow()),
            value => Ok(value),
        }
    }

    pub(crate) fn check_arity(&self, written: &str, count: usize) -> Result<(), Fault> {
        if self.arity.contains(&count) {
            return Ok(());
        }
        let name = written.to_uppercase();
        Err(fault!("sql-arguments", "{name} 不能带 {count} 个参数", "{name} does not take {count} argument(s)"))
    }
}

struct Args<'a> {
    values: &'a [SqlValue],
    manner: Manner,
}

impl Args<'_> {
    fn is(&self, dialect: Dialect) -> bool {
        self.manner.dialect == dialect
    }

    fn has(&self, index: usize) -> bool {
        self.values.get(index).is_some_and(|value| !value.is_null())
    }

    fn text(&self, index: usize) -> Cow<'_, str> {
        match &self.values[index] {
            SqlValue::Text(text) => text.into(),
            other => other.to_string().into(),
        }
    }

    fn number(&self, index: usize) -> Result<number::Number, Fault> {
        number::Number::read(&self.values[index], self.manner.dialect)
    }

    fn float(&self, index: usize) -> Result<f64, Fault> {
        Ok(self.number(index)?.float())
    }

    fn int(&self, index: usize) -> Result<i64, Fault> {
        Ok(self.number(index)?.truncated())
    }

    fn int_or(&self, index: usize, default: i64) -> Result<i64, Fault> {
        if self.has(index) { self.int(index) } else { Ok(default) }
    }

    fn datetime(&self, index: usize) -> Result<DateTime, Fault> {
        calendar::read(&self.values[index], self.manner.dialect)
    }
}

fn overflow() -> Fault {
    fault!("sql-overflow", "计算结果超出范围", "The result is out of range")
}

fn cannot_convert(value: &SqlValue, target: &str) -> Fault {
    let shown: String = value.to_string().chars().take(60).collect();
    fault!("sql-conversion", "无法把“{shown}”转换为 {target}", "Cannot convert “{shown}” to {target}")
}

fn check_length(bytes: usize) -> Result<(), Fault> {
    if bytes <= MAX_TEXT_BYTES {
        return Ok(());
    }
    let megabytes = MAX_TEXT_BYTES >> 20;
    Err(fault!("sql-too-large", "一个文本值超过了 {megabytes} MB", "A text value is larger than {megabytes} MB"))
}

/// For a construct that has no faithful counterpart on sample data, named in SQL.
pub(crate) fn unsupported(what: impl std::fmt::Display) -> Fault {
    refusal(&Msg::verbatim(what.to_string().chars().take(80).collect::<String>()))
}

/// For one that takes words to name.
pub(crate) fn refusal(what: &Msg) -> Fault {
    let (zh, en) = (&what.zh, &what.en);
    fault!(
        "sql-unsupported",
        "示例数据上不支持 {zh}。请连接数据库，由服务器来回答",
        "{en} is not supported on sample data. Connect the database to have the server answer"
    )
}
