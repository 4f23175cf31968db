//! Comparison and three-valued logic.

use super::number::Number;
use super::{ANY, Args, BIT, Function, INT, MANY, Outcome, lenient, strict};
use crate::{Dialect, SqlValue};
use mode_syntax::{Fault, fault};
use std::cmp::Ordering;

pub(super) static FUNCTIONS: &[Function] = &[
    strict("compare", 2..=2, INT, |a| Ok(SqlValue::Int(order(a, 0, 1)? as i64))),
    strict("=", 2..=2, BIT, |a| Ok(order(a, 0, 1)?.is_eq().into())),
    strict("<>", 2..=2, BIT, |a| Ok(order(a, 0, 1)?.is_ne().into())),
    strict("<", 2..=2, BIT, |a| Ok(order(a, 0, 1)?.is_lt().into())),
    strict("<=", 2..=2, BIT, |a| Ok(order(a, 0, 1)?.is_le().into())),
    strict(">", 2..=2, BIT, |a| Ok(order(a, 0, 1)?.is_gt().into())),
    strict(">=", 2..=2, BIT, |a| Ok(order(a, 0, 1)?.is_ge().into())),
    // A scalar subquery's value, and how many rows it had.
    lenient("only", 2..=2, ANY, |a| match a.int(1)? {
        0 | 1 => Ok(a.values[0].clone()),
        rows => Err(fault!(
            "sql-subquery",
            "子查询应只返回一个值，却返回了 {rows} 行",
            "A subquery gave {rows} rows where one value is needed"
        )),
    }),
    // SQLite would take a negative limit for none.
    lenient("row_count", 1..=1, INT, |a| match a.int_or(0, -1)? {
        count @ 0.. => Ok(count.into()),
        _ if a.is(Dialect::PostgreSql) && !a.has(0) => Ok(SqlValue::Int(-1)),
        _ => Err(fault!("sql-arguments", "行数不能是 NULL 或负数", "A number of rows cannot be NULL or negative")),
    }),
    lenient("greatest", 1..=MANY, ANY, |a| extreme(a, Ordering::Greater)),
    lenient("least", 1..=MANY, ANY, |a| extreme(a, Ordering::Less)),
    lenient("nullif", 2..=2, super::Returns::LikeArgument(0), |a| {
        Ok(if a.has(0) && a.has(1) && order(a, 0, 1)?.is_eq() { SqlValue::Null } else { a.values[0].clone() })
    }),
    lenient("choose elt", 2..=MANY, ANY, |a| {
        let index = usize::try_from(a.int_or(0, 0)?).ok().filter(|&index| index > 0);
        Ok(index.and_then(|index| a.values.get(index).cloned()).unwrap_or_default())
    }),
    lenient("field", 2..=MANY, INT, |a| {
        let found =
            (1..a.values.len()).find(|&index| a.has(0) && a.has(index) && order(a, 0, index) == Ok(Ordering::Equal));
        Ok(SqlValue::Int(found.unwrap_or(0) as i64))
    }),
];

/// `None` is SQL's unknown.
pub(crate) fn truth(value: &SqlValue) -> Result<Option<bool>, Fault> {
    match value {
        SqlValue::Null => Ok(None),
        SqlValue::Text(text) if text.trim().eq_ignore_ascii_case("true") => Ok(Some(true)),
        SqlValue::Text(text) if text.trim().eq_ignore_ascii_case("false") => Ok(Some(false)),
        _ => match Number::read(value, Dialect::PostgreSql) {
            Ok(number) => Ok(Some(number.float() != 0.0)),
            Err(_) => Err(super::cannot_convert(value, "BOOLEAN")),
        },
    }
}

fn fold_char(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    c.to_lowercase().next().filter(|lower| lower.len_utf8() == c.len_utf8()).unwrap_or(c)
}

/// Lower case with every byte offset kept, so that a match in the result is a match in the original.
pub(super) fn fold(text: &str) -> String {
    text.chars().map(fold_char).collect()
}

/// The usual collation of SQL Server and MySQL: letter case and trailing spaces do not count.
pub fn compare_ignoring_case(left: &str, right: &str) -> Ordering {
    left.trim_end_matches(' ').chars().map(fold_char).cmp(right.trim_end_matches(' ').chars().map(fold_char))
}

fn order(a: &Args, left: usize, right: usize) -> Result<Ordering, Fault> {
    Ok(match (&a.values[left], &a.values[right]) {
        (SqlValue::Text(left), SqlValue::Text(right)) if a.manner.ignores_case => compare_ignoring_case(left, right),
        (SqlValue::Text(left), SqlValue::Text(right)) if a.is(Dialect::PostgreSql) => left.cmp(right),
        (SqlValue::Text(left), SqlValue::Text(right)) => left.trim_end_matches(' ').cmp(right.trim_end_matches(' ')),
        _ => match (a.number(left)?, a.number(right)?) {
            (Number::Int(left), Number::Int(right)) => left.cmp(&right),
            (left, right) => left.float().partial_cmp(&right.float()).unwrap_or(Ordering::Equal),
        },
    })
}

fn extreme(a: &Args, wanted: Ordering) -> Outcome {
    if a.is(Dialect::MySql) && a.values.iter().any(SqlValue::is_null) {
        return Ok(SqlValue::Null);
    }
    let mut best = 0;
    for index in (1..a.values.len()).filter(|&index| a.has(index)) {
        if !a.has(best) || order(a, index, best)? == wanted {
            best = index;
        }
    }
    Ok(a.values[best].clone())
}
