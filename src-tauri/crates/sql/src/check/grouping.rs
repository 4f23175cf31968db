//! A column that is neither grouped nor inside an aggregate.

use super::Objection;
use super::names::{Columns, Source};
use super::words::is_bare_value;
use crate::Dialect;
use crate::call::{Argument, as_call};
use crate::functions::Function;
use crate::inspect::AGGREGATES;
use crate::tokens::byte_span;
use mode_syntax::{msg, same_name};
use sqlparser::ast::{Expr, GroupByExpr, Ident, OrderByExpr, Select, SelectItem, visit_expressions};
use std::ops::ControlFlow;

/// Scalar functions that the translator handles itself. One that is unknown may be an aggregate.
const ALSO_SCALAR: [&str; 3] = ["isnull", "coalesce", "iif"];

/// A column, with its table's alias if that is written.
type Reference<'e> = (Option<&'e Ident>, &'e Ident);

/// The columns and aggregates of some expressions, outside any aggregate or subquery.
#[derive(Default)]
struct Parts<'e> {
    columns: Vec<Reference<'e>>,
    has_aggregate: bool,
}

impl<'e> Parts<'e> {
    #[recursive::recursive]
    fn add(&mut self, expr: &'e Expr, dialect: Dialect) {
        let inner: Vec<&Expr> = match (expr, as_call(expr, dialect)) {
            (Expr::Function(function), _) if function.over.is_some() => Vec::new(),
            (_, Ok(Some(call))) => {
                let name = call.name.as_str();
                self.has_aggregate |= AGGREGATES.contains(&name);
                let is_scalar = Function::offered(name).is_some() || ALSO_SCALAR.contains(&name);
                let value =
                    |argument: &Argument<'e>| if let Argument::Expr(expr) = argument { Some(*expr) } else { None };
                call.arguments.iter().filter(|_| is_scalar).filter_map(value).collect()
            }
            (
                Expr::Nested(inner) | Expr::UnaryOp { expr: inner, .. } | Expr::IsNull(inner) | Expr::IsNotNull(inner),
                _,
            ) => {
                vec![inner]
            }
            (Expr::BinaryOp { left, right, .. }, _) => vec![left, right],
            (Expr::Case { operand, conditions, else_result, .. }, _) => {
                let branches = conditions.iter().flat_map(|branch| [&branch.condition, &branch.result]);
                branches.chain(operand.as_deref()).chain(else_result.as_deref()).collect()
            }
            _ => {
                self.columns.extend(reference(expr));
                Vec::new()
            }
        };
        inner.into_iter().for_each(|inner| self.add(inner, dialect));
    }
}

fn reference(expr: &Expr) -> Option<Reference<'_>> {
    match expr {
        Expr::Identifier(name) if !name.value.starts_with(['@', '$']) && !is_bare_value(&name.value) => {
            Some((None, name))
        }
        Expr::CompoundIdentifier(path) => Some((path.iter().nth_back(1), path.last()?)),
        _ => None,
    }
}

/// The names of the columns anywhere in an expression, with their tables' aliases.
fn mentioned(expr: &Expr) -> Vec<(Option<String>, String)> {
    let mut names = Vec::new();
    let _: ControlFlow<()> = visit_expressions(expr, |expr| {
        names.extend(reference(expr).map(|(table, name)| (table.map(|it| it.value.clone()), name.value.clone())));
        ControlFlow::Continue(())
    });
    names
}

/// A column counts as grouped if any key mentions it, so a few that a server rejects are missed.
pub(super) fn ungrouped(
    select: &Select,
    order: &[OrderByExpr],
    sources: &[Source],
    is_outermost: bool,
    dialect: Dialect,
) -> Vec<Objection> {
    let GroupByExpr::Expressions(keys, _) = &select.group_by else { return Vec::new() };
    let (mut items, mut aliases) = (Vec::new(), Vec::new());
    for item in &select.projection {
        match item {
            SelectItem::UnnamedExpr(expr) => items.push((None, expr)),
            SelectItem::ExprWithAlias { expr, alias } => items.push((Some(alias), expr)),
            _ => return Vec::new(),
        }
    }
    let mut parts = Parts::default();
    items.iter().for_each(|(_, expr)| parts.add(expr, dialect));
    let in_list = parts.columns.len();
    select.having.iter().chain(order.iter().map(|key| &key.expr)).for_each(|expr| parts.add(expr, dialect));
    if keys.is_empty() && !parts.has_aggregate {
        return Vec::new();
    }

    let mut grouped: Vec<_> = keys.iter().flat_map(mentioned).collect();
    for (number, (alias, expr)) in (1..).zip(&items) {
        aliases.extend(*alias);
        let is_named = alias.is_some_and(|alias| grouped.iter().any(|(_, name)| same_name(name, &alias.value)));
        let is_numbered = keys.iter().any(|key| key.to_string() == format!("{number}"));
        if dialect != Dialect::SqlServer && (is_named || is_numbered) {
            grouped.extend(mentioned(expr));
        }
    }
    // MySQL counts a column that WHERE holds to one value, and drops the ORDER BY of a single total.
    if dialect == Dialect::MySql {
        grouped.extend(select.selection.iter().flat_map(mentioned));
        parts.columns.truncate(if keys.is_empty() { in_list } else { parts.columns.len() });
    }

    let mut found = Vec::new();
    for (index, (qualifier, name)) in parts.columns.into_iter().enumerate() {
        let is_same_table = |table: &Option<String>| {
            table.as_ref().zip(qualifier).is_none_or(|(table, qualifier)| same_name(table, &qualifier.value))
        };
        let is_grouped = grouped.iter().any(|(table, column)| same_name(column, &name.value) && is_same_table(table));
        let is_alias = index >= in_list && aliases.iter().any(|alias| same_name(&alias.value, &name.value));
        let source = sources.iter().find(|source| match qualifier {
            Some(qualifier) => same_name(&source.alias, &qualifier.value),
            None => source.has(&name.value),
        });
        // Otherwise it may be a column of the query around this one.
        let is_own = source.is_some() || is_outermost && qualifier.is_none() && !sources.is_empty();
        let may_follow_from_key = match dialect {
            Dialect::SqlServer => false,
            Dialect::PostgreSql if keys.is_empty() => false,
            Dialect::MySql if sources.len() > 1 => true,
            _ => !source.is_some_and(|source| groups_by_no_key(source, &grouped)),
        };
        if is_own && !is_grouped && !is_alias && !may_follow_from_key {
            let column = &name.value;
            let message = msg!(
                "{column} 既不在 GROUP BY 里，也不在聚合函数里",
                "{column} is neither in GROUP BY nor inside an aggregate"
            );
            found.push(Objection::rejected(byte_span(name.span), message));
        }
    }
    found
}

/// MySQL and PostgreSQL allow any column of a table that is grouped by its key.
fn groups_by_no_key(source: &Source, grouped: &[(Option<String>, String)]) -> bool {
    let Columns::Stored(table) = source.columns else { return false };
    let may_be_key = |name: &str| table.column(name).map_or(!table.has_every_column, |column| column.is_in_key);
    table.columns.iter().any(|column| column.is_in_key) && !grouped.iter().any(|(_, name)| may_be_key(name))
}
