//! Comparison and three-valued logic.

use super::number::Number;
use super::{ANY, Args, BIT, Function, INT, MANY, Outcome, TEXT, lenient, strict};
use crate::{Collation, Dialect, SqlValue};
use mode_syntax::{Fault, fault};
use std::cmp::Ordering;

pub(super) static FUNCTIONS: &[Function] = &[
    strict("_compare", 2..=2, INT, |a| Ok(SqlValue::Int(order(a, 0, 1)? as i64))),
    strict("=", 2..=2, BIT, |a| Ok(are_equal(a, 0, 1)?.into())),
    strict("<>", 2..=2, BIT, |a| Ok((!are_equal(a, 0, 1)?).into())),
    strict("<", 2..=2, BIT, |a| Ok(order(a, 0, 1)?.is_lt().into())),
    strict("<=", 2..=2, BIT, |a| Ok(order(a, 0, 1)?.is_le().into())),
    strict(">", 2..=2, BIT, |a| Ok(order(a, 0, 1)?.is_gt().into())),
    strict(">=", 2..=2, BIT, |a| Ok(order(a, 0, 1)?.is_ge().into())),
    strict("_equal", 2..=2, BIT, |a| Ok(are_equal(a, 0, 1)?.into())),
    strict("_guid_order", 1..=1, TEXT, |a| Ok(guid_order(&a.text(0)).into())),
    // A collation's name, a function's name, and its arguments.
    lenient("_under", 2..=MANY, ANY, |a| {
        let collation = Collation::of_name(&a.text(0)).unwrap_or(a.manner.collation);
        let function = Function::named(&a.text(1)).ok_or_else(|| super::unsupported(a.text(1)))?;
        function.call(&a.values[2..], super::Manner { collation, ..a.manner })
    }),
    // A scalar subquery's value, and how many rows it had.
    lenient("_only", 2..=2, ANY, |a| match a.int(1)? {
        0 | 1 => Ok(a.values[0].clone()),
        rows => Err(fault!(
            "sql-subquery",
            "子查询应只返回一个值，却返回了 {rows} 行",
            "A subquery gave {rows} rows where one value is needed"
        )),
    }),
    // SQLite would take a negative limit for none.
    lenient("_row_count", 1..=1, INT, |a| match a.int_or(0, -1)? {
        count @ 0.. => Ok(count.into()),
        _ if a.is(Dialect::PostgreSql) && !a.has(0) => Ok(SqlValue::Int(-1)),
        _ => Err(fault!("sql-arguments", "行数不能是 NULL 或负数", "A number of rows cannot be NULL or negative")),
    }),
    lenient("greatest", 1..=MANY, ANY, |a| extreme(a, Ordering::Greater)),
    lenient("least", 1..=MANY, ANY, |a| extreme(a, Ordering::Less)),
    lenient("nullif", 2..=2, super::Returns::LikeArgument(0), |a| {
        Ok(if a.has(0) && a.has(1) && are_equal(a, 0, 1)? { SqlValue::Null } else { a.values[0].clone() })
    }),
    lenient("choose elt", 2..=MANY, ANY, |a| {
        let index = usize::try_from(a.int_or(0, 0)?).ok().filter(|&index| index > 0);
        Ok(index.and_then(|index| a.values.get(index).cloned()).unwrap_or_default())
    }),
    lenient("field", 2..=MANY, INT, |a| {
        let found = (1..a.values.len()).find(|&index| a.has(0) && a.has(index) && are_equal(a, 0, index) == Ok(true));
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

/// Each character stands for one of the original, so positions in the two agree.
pub(super) fn fold(text: &str, collation: Collation) -> String {
    text.chars().map(|c| collation.fold(c)).collect()
}

/// A text that sorts as SQL Server sorts this id: the last group first, and the first three by their last byte.
fn guid_order(guid: &str) -> String {
    const BY_WEIGHT: [usize; 16] = [10, 11, 12, 13, 14, 15, 8, 9, 7, 6, 5, 4, 3, 2, 1, 0];
    let digits: String = guid.chars().filter(char::is_ascii_hexdigit).map(|c| c.to_ascii_uppercase()).collect();
    BY_WEIGHT.iter().filter_map(|byte| digits.get(2 * byte..2 * byte + 2)).collect()
}

fn are_equal(a: &Args, left: usize, right: usize) -> Result<bool, Fault> {
    match (&a.values[left], &a.values[right]) {
        (SqlValue::Text(left), SqlValue::Text(right)) => Ok(a.manner.collation.group(left, right).is_eq()),
        _ => Ok(order(a, left, right)?.is_eq()),
    }
}

fn order(a: &Args, left: usize, right: usize) -> Result<Ordering, Fault> {
    Ok(match (&a.values[left], &a.values[right]) {
        (SqlValue::Text(left), SqlValue::Text(right)) => a.manner.collation.order(left, right)?,
        _ if a.manner.collation == Collation::Digits => a.decimal(left)?.cmp(&a.decimal(right)?),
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
