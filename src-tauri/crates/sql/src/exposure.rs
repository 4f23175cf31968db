//! Follows the values of some columns through a query, to tell where its result shows them.

use crate::columns::{ColumnsUsed, columns_used, tested_for_rows, visit_all};
use crate::parse::parse;
use crate::{Dialect, parameters};
use mode_syntax::{Msg, same_name};
use sqlparser::ast::{
    self, BinaryOperator, Expr, Query, Select, SelectItem, SetExpr, TableFactor, Visitor, visit_expressions,
};
use std::ops::ControlFlow;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exposure {
    /// The label under which the result may show a watched column as it is, and that column's name.
    pub labels: Vec<(String, String)>,
    /// The result may also hold such a value in a way that no label tells: computed, renamed by position, or in JSON.
    pub is_untraced: bool,
    /// A placeholder is compared with a watched column, so its value is as private as the column's.
    pub has_watched_placeholder: bool,
}

/// `sql` is plain SQL, after the framework's rewrite. `watched` holds tables and their columns.
pub fn exposure(sql: &str, dialect: Dialect, watched: &[(String, String)]) -> Result<Exposure, Msg> {
    let statements = parse(sql, dialect, &parameters(sql, dialect)).map_err(|(_, message)| message)?;
    let used = columns_used(sql, dialect)?;
    let is_needed = |(table, column): &&(String, String)| {
        used.tables.iter().any(|used| same_name(used.name(), table) && used.needs(column))
    };
    let watched: Vec<_> = watched.iter().filter(is_needed).cloned().collect();
    if watched.is_empty() {
        return Ok(Exposure::default());
    }
    let found = Exposure { is_untraced: statements.len() > 1, ..Exposure::default() };
    let mut tracer = Tracer { used, watched, found, aliases: Vec::new(), rows: Vec::new(), under_exists: Vec::new() };
    // An outer query is visited before the inner one that gives a column its alias.
    loop {
        let known = (tracer.aliases.len(), tracer.rows.len());
        visit_all(&statements, &mut tracer);
        if known == (tracer.aliases.len(), tracer.rows.len()) {
            return Ok(tracer.found);
        }
    }
}

struct Tracer {
    used: ColumnsUsed,
    watched: Vec<(String, String)>,
    found: Exposure,
    /// Other names that the query gives to watched columns.
    aliases: Vec<(String, String)>,
    /// The names of its tables and subqueries. In PostgreSQL each also stands for a whole row.
    rows: Vec<String>,
    under_exists: Vec<*const Select>,
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

fn holds(node: &impl ast::Visit, is_wanted: impl Fn(&Expr) -> bool) -> bool {
    let check = |expr: &Expr| if is_wanted(expr) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    visit_expressions(node, check).is_break()
}

impl Tracer {
    /// The watched column that an expression is.
    fn source(&self, expr: &Expr) -> Option<String> {
        let column = self.used.column(expr)?;
        let is_it = |(table, name): &&(String, String)| {
            same_name(name, &column.name) && column.tables.iter().any(|candidate| same_name(candidate, table))
        };
        let aliased = || self.aliases.iter().find(|(alias, _)| same_name(alias, &column.name));
        self.watched.iter().find(is_it).or_else(aliased).map(|(_, source)| source.clone())
    }

    fn is_computed_from_watched(&self, node: &(impl ast::Visit + ToString)) -> bool {
        let is_row = |expr: &Expr| matches!(expr, Expr::Identifier(name) if self.rows.iter().any(|row| same_name(row, &name.value)));
        let written = node.to_string();
        let has_star = written.contains(".*") || written.replace("EXISTS (SELECT *", "").contains("SELECT *");
        has_star || holds(node, |expr| self.source(expr).is_some() || is_row(expr))
    }

    fn trace_item(&mut self, item: &SelectItem) {
        let (expr, alias) = match item {
            SelectItem::UnnamedExpr(expr) => (expr, None),
            SelectItem::ExprWithAlias { expr, alias } => (expr, Some(alias.value.clone())),
            SelectItem::ExprWithAliases { .. } => return self.found.is_untraced = true,
            SelectItem::Wildcard(_) | SelectItem::QualifiedWildcard(..) => {
                for (_, column) in &self.watched {
                    add_once(&mut self.found.labels, (column.clone(), column.clone()));
                }
                return;
            }
        };
        let Some((source, column)) = self.source(expr).zip(self.used.column(expr)) else {
            self.found.is_untraced |= self.is_computed_from_watched(expr);
            return;
        };
        add_once(&mut self.found.labels, (alias.clone().unwrap_or(column.name), source.clone()));
        if let Some(alias) = alias {
            add_once(&mut self.aliases, (alias, source));
        }
    }
}

impl Visitor for Tracer {
    type Break = ();

    fn pre_visit_statement(&mut self, statement: &ast::Statement) -> ControlFlow<()> {
        self.found.is_untraced |= !matches!(statement, ast::Statement::Query(_));
        ControlFlow::Continue(())
    }

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<()> {
        let mut named = query.with.iter().flat_map(|with| &with.cte_tables);
        let renames = named.any(|expression| !expression.alias.columns.is_empty());
        let is_plain = matches!(*query.body, SetExpr::Select(_) | SetExpr::Query(_));
        self.found.is_untraced |= renames || !is_plain || query.for_clause.is_some();
        ControlFlow::Continue(())
    }

    fn pre_visit_table_factor(&mut self, factor: &TableFactor) -> ControlFlow<()> {
        let (own_name, alias) = match factor {
            TableFactor::Table { name, alias, args: None, .. } => (name.0.last().and_then(|it| it.as_ident()), alias),
            TableFactor::Derived { alias, .. } | TableFactor::NestedJoin { alias, .. } => (None, alias),
            TableFactor::Pivot { .. } | TableFactor::Unpivot { .. } => {
                self.found.is_untraced = true;
                return ControlFlow::Continue(());
            }
            function => {
                self.found.is_untraced |= self.is_computed_from_watched(function);
                return ControlFlow::Continue(());
            }
        };
        self.found.is_untraced |= alias.as_ref().is_some_and(|alias| !alias.columns.is_empty());
        if let Some(name) = alias.as_ref().map(|alias| &alias.name).or(own_name) {
            add_once(&mut self.rows, name.value.clone());
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_select(&mut self, select: &Select) -> ControlFlow<()> {
        if !self.under_exists.contains(&std::ptr::from_ref(select)) {
            select.projection.iter().for_each(|item| self.trace_item(item));
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_expr(&mut self, expr: &Expr) -> ControlFlow<()> {
        self.under_exists.extend(tested_for_rows(expr));
        let only_groups = matches!(
            expr,
            Expr::BinaryOp { op: BinaryOperator::And | BinaryOperator::Or, .. }
                | Expr::Nested(_)
                | Expr::UnaryOp { .. }
                | Expr::Exists { .. }
                | Expr::Subquery(_)
        );
        let is_placeholder =
            |expr: &Expr| matches!(expr, Expr::Value(value) if matches!(value.value, ast::Value::Placeholder(_)));
        if !only_groups && holds(expr, is_placeholder) && holds(expr, |inner| self.source(inner).is_some()) {
            self.found.has_watched_placeholder = true;
        }
        ControlFlow::Continue(())
    }
}
