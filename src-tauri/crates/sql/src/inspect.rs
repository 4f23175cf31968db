//! What the validator wants to know about a query.

use crate::parse::{Kind, Statement, parse};
use crate::{Dialect, parameters};
use mode_syntax::{Msg, Span};
use sqlparser::ast::{self, Expr, GroupByExpr, LimitClause, Query, Select, SelectItem, SetExpr};

pub(crate) const AGGREGATES: [&str; 8] =
    ["count", "count_big", "sum", "avg", "min", "max", "string_agg", "group_concat"];

/// The last result of a query.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QueryShape {
    /// Empty when no statement returns rows. `None` when the text does not tell: `*`, or a procedure.
    pub columns: Option<Vec<String>>,
    /// It has TOP, LIMIT or FETCH, or cannot give more than one row.
    pub limited: bool,
    /// It has a WHERE clause.
    pub filtered: bool,
}

/// Parses a query as it is written, with the framework's branches, `~name` and `TOP @n.int`. An error's span counts from
/// the start of `sql`.
pub fn inspect(sql: &str, dialect: Dialect) -> Result<QueryShape, (Span, Msg)> {
    with_sketches(sql, dialect, |sketch| Ok(shape_of(&parse(sketch, dialect, &parameters(sketch, dialect))?, dialect)))
}

/// Reads the plain texts that a query with the framework's additions stands for.
pub(crate) fn with_sketches(
    sql: &str,
    dialect: Dialect,
    read: impl Fn(&str) -> Result<QueryShape, (Span, Msg)>,
) -> Result<QueryShape, (Span, Msg)> {
    // Most queries have none, and are read once.
    if !sql.contains('~')
        && let Ok(shape) = read(sql)
    {
        return Ok(shape);
    }
    crate::ewa::inspect_sketches(sql, dialect, read)
}

pub(crate) fn shape_of(statements: &[Statement], dialect: Dialect) -> QueryShape {
    let no_result = || QueryShape { columns: Some(Vec::new()), limited: true, filtered: false };
    last_result(statements, dialect).unwrap_or_else(no_result)
}

fn last_result(statements: &[Statement], dialect: Dialect) -> Option<QueryShape> {
    statements.iter().rev().find_map(|statement| match &statement.kind {
        Kind::Sql(statement) => match &**statement {
            ast::Statement::Query(query) => query_shape(query, dialect),
            ast::Statement::Execute { .. } | ast::Statement::Call(_) => {
                Some(QueryShape { columns: None, limited: true, filtered: true })
            }
            _ => None,
        },
        Kind::If { then, otherwise, .. } => last_result(otherwise, dialect).or_else(|| last_result(then, dialect)),
        _ => None,
    })
}

pub(crate) fn query_shape(query: &Query, dialect: Dialect) -> Option<QueryShape> {
    let mut shape = body_shape(&query.body, dialect)?;
    shape.limited |= query.fetch.is_some()
        || query.for_clause.is_some()
        || matches!(
            query.limit_clause,
            Some(LimitClause::LimitOffset { limit: Some(_), .. } | LimitClause::OffsetCommaLimit { .. })
        );
    Some(shape)
}

#[recursive::recursive]
fn body_shape(body: &SetExpr, dialect: Dialect) -> Option<QueryShape> {
    match body {
        SetExpr::Select(select) if select.into.is_some() || assigns_variables(select) => None,
        SetExpr::Select(select) => Some(QueryShape {
            columns: select.projection.iter().map(|item| column_name(item, dialect)).collect(),
            limited: select.top.is_some() || select.from.is_empty() || is_one_total(select),
            filtered: select.selection.is_some(),
        }),
        SetExpr::Query(query) => query_shape(query, dialect),
        SetExpr::SetOperation { left, right, .. } => {
            let (left, right) = (body_shape(left, dialect)?, body_shape(right, dialect)?);
            Some(QueryShape {
                limited: left.limited && right.limited,
                filtered: left.filtered && right.filtered,
                ..left
            })
        }
        _ => None,
    }
}

fn is_one_total(select: &Select) -> bool {
    let is_total = |item: &SelectItem| match item {
        SelectItem::UnnamedExpr(Expr::Function(call))
        | SelectItem::ExprWithAlias { expr: Expr::Function(call), .. } => {
            call.over.is_none() && AGGREGATES.contains(&call.name.to_string().to_lowercase().as_str())
        }
        _ => false,
    };
    matches!(&select.group_by, GroupByExpr::Expressions(keys, _) if keys.is_empty())
        && select.projection.iter().any(is_total)
}

/// T-SQL's `SELECT @total = …`.
pub(crate) fn assigns_variables(select: &Select) -> bool {
    matches!(select.projection.first(), Some(SelectItem::ExprWithAlias { alias, .. })
        if alias.quote_style.is_none() && alias.value.starts_with('@'))
}

/// The label that the dialect's own server gives a column. `None` for a wildcard.
pub(crate) fn column_name(item: &SelectItem, dialect: Dialect) -> Option<String> {
    let label = |name: &ast::Ident| match (dialect, name.quote_style) {
        (Dialect::PostgreSql, None) => name.value.to_lowercase(),
        _ => name.value.clone(),
    };
    let mut expr = match item {
        SelectItem::ExprWithAlias { alias, .. } => return Some(label(alias)),
        SelectItem::UnnamedExpr(expr) => expr,
        _ => return None,
    };
    loop {
        return Some(match (expr, dialect) {
            (Expr::Nested(inner), _)
            | (Expr::Cast { expr: inner, .. } | Expr::Case { else_result: Some(inner), .. }, Dialect::PostgreSql) => {
                expr = inner;
                continue;
            }
            (Expr::Identifier(name), _) if !name.value.starts_with('@') => label(name),
            (Expr::CompoundIdentifier(path), _) => label(path.last()?),
            (_, Dialect::SqlServer) => String::new(),
            (_, Dialect::MySql) => expr.to_string(),
            (Expr::Function(call), Dialect::PostgreSql) => call.name.to_string().to_lowercase(),
            (_, Dialect::PostgreSql) => "?column?".to_owned(),
        });
    }
}
