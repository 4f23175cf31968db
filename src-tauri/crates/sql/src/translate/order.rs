//! ORDER BY and row limits.

use super::compare::is_long;
use super::{Sql, Translated, Translator, list, refuse, same};
use crate::functions::unsupported;
use crate::{Detail, Dialect};
use mode_syntax::fault;
use sqlparser::ast::{Expr, LimitClause, OrderByExpr, OrderBySort, Query, Top, TopQuantity, Value};

impl Translator<'_> {
    /// A bare name or a number refers to one of the `results` first.
    pub(super) fn order_by(&mut self, keys: &[OrderByExpr], results: &[(String, Sql)]) -> Translated {
        let mut written = Vec::new();
        for key in keys {
            let index = match &key.expr {
                Expr::Identifier(name) => results.iter().position(|(result, _)| same(result, &name.value)),
                other => position(other, results.len())?,
            };
            let value = match index.map(|index| (index + 1, &results[index].1)) {
                Some((_, value)) if needs_sort_function(value) || self.is_sorted_by_bytes(value) => value.clone(),
                Some((number, value)) => Sql::new(number.to_string(), value.full_type()),
                None => not_a_position(self.passed(&key.expr)?),
            };
            written.push(self.directed(value, key)?);
        }
        Ok(if written.is_empty() { String::new() } else { format!("\nORDER BY {}", list(written)) })
    }

    /// The ORDER BY of an aggregate or a window. A number refers to one of the `parts`, if there are any.
    pub(super) fn order_within(&mut self, keys: &[OrderByExpr], parts: &[Sql]) -> Translated {
        let mut written = Vec::new();
        for key in keys {
            let index = if parts.is_empty() { None } else { position(&key.expr, parts.len())? };
            let value = index.map_or_else(|| self.expr(&key.expr), |index| Ok(parts[index].clone()))?;
            written.push(self.directed(value, key)?);
        }
        Ok(if written.is_empty() { String::new() } else { format!(" ORDER BY {}", list(written)) })
    }

    fn directed(&self, value: Sql, key: &OrderByExpr) -> Translated {
        let descending = match &key.options.sort {
            Some(OrderBySort::Using(_)) => return Err(unsupported("ORDER BY … USING")),
            sort => *sort == Some(OrderBySort::Desc),
        };
        let nulls = match key.options.nulls_first.or(self.is(Dialect::PostgreSql).then_some(descending)) {
            Some(true) => " NULLS FIRST",
            Some(false) => " NULLS LAST",
            None => "",
        };
        Ok(format!("{}{}{nulls}", self.sort_key(value)?, if descending { " DESC" } else { "" }))
    }

    pub(super) fn row_count(&mut self, count: &Expr) -> Translated {
        let count = self.expr(count)?;
        Ok(if count.text.parse::<u64>().is_ok() { count.text } else { format!("sql_row_count({})", count.text) })
    }

    pub(super) fn top(&mut self, top: Option<&Top>) -> Translated {
        let count = match top {
            None => return Ok(String::new()),
            Some(Top { with_ties: true, .. }) => return Err(unsupported("TOP … WITH TIES")),
            Some(Top { quantity: Some(TopQuantity::Constant(count)), .. }) => count.to_string(),
            Some(Top { quantity: Some(TopQuantity::Expr(count)), .. }) => self.row_count(count)?,
            Some(other) => return Err(unsupported(other)),
        };
        match top.is_some_and(|top| top.percent) {
            false => Ok(format!("\nLIMIT {count}")),
            true if count == "100" => Ok(String::new()),
            true => Err(unsupported("TOP … PERCENT")),
        }
    }

    pub(super) fn limit(&mut self, query: &Query) -> Translated {
        let (mut limit, offset) = match &query.limit_clause {
            Some(LimitClause::LimitOffset { limit, offset, .. }) => {
                (limit.as_ref(), offset.as_ref().map(|offset| &offset.value))
            }
            Some(LimitClause::OffsetCommaLimit { offset, limit }) => (Some(limit), Some(offset)),
            None => (None, None),
        };
        let mut unstated = "-1";
        if let Some(fetch) = &query.fetch {
            refuse(&[(fetch.with_ties, "FETCH … WITH TIES"), (fetch.percent, "FETCH … PERCENT")])?;
            (limit, unstated) = (fetch.quantity.as_ref(), "1");
        }
        let limit = limit.map_or(Ok(unstated.to_owned()), |limit| self.row_count(limit))?;
        Ok(match offset {
            Some(offset) => format!("\nLIMIT {limit} OFFSET {}", self.row_count(offset)?),
            None if limit == "-1" => String::new(),
            None => format!("\nLIMIT {limit}"),
        })
    }
}

/// Whether it is sorted by something other than the value that is shown.
fn needs_sort_function(value: &Sql) -> bool {
    is_long(value) || value.spelling.is_some() || matches!(value.detail, Detail::Enum(_))
}

/// The index of the item that `ORDER BY 2` or `GROUP BY 2` names.
pub(super) fn position(key: &Expr, count: usize) -> Translated<Option<usize>> {
    let Expr::Value(value) = key else { return Ok(None) };
    let Value::Number(digits, _) = &value.value else { return Ok(None) };
    match digits.parse::<usize>() {
        Ok(number) if (1..=count).contains(&number) => Ok(Some(number - 1)),
        _ => Err(fault!("sql-column", "没有第 {digits} 列", "There is no column number {digits}")),
    }
}

/// SQLite takes any whole number there for a position, however it came to be written.
pub(super) fn not_a_position(key: Sql) -> Sql {
    let is_number = key.text.trim_matches(['(', ')']).parse::<u64>().is_ok();
    if is_number { Sql::new(format!("({} + 0)", key.text), key.kind) } else { key }
}
