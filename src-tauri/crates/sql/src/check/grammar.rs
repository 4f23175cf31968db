//! What the parser lets through and the dialect's server does not: reserved words, and another dialect's SQL.

use super::Objection;
use super::words::{is_bare_value, is_reserved, may_start_statement, other_owner};
use crate::Dialect::{self, MySql, PostgreSql, SqlServer};
use crate::scanner::Scanner;
use crate::tokens::byte_span;
use mode_syntax::{Span, msg};
use sqlparser::ast::{
    self, AssignmentTarget, CastKind, CeilFloorKind, Expr, FunctionArguments, Ident, JoinConstraint, JoinOperator,
    LimitClause, ObjectName, OrderByKind, Query, Select, SelectItem, TableFactor, Visitor,
};
use std::ops::ControlFlow;

pub(super) struct Grammar<'a> {
    sql: &'a str,
    dialect: Dialect,
    /// Hints, which the parser reads as expressions.
    hints: Vec<*const Expr>,
    pub found: Vec<Objection>,
}

impl<'a> Grammar<'a> {
    pub fn new(sql: &'a str, dialect: Dialect) -> Self {
        Self { sql, dialect, hints: Vec::new(), found: Vec::new() }
    }

    fn name(&mut self, name: &Ident) {
        let (word, dialect) = (&name.value, self.dialect);
        if name.quote_style.is_none() && is_reserved(word, dialect) {
            let quoted = dialect.quoted(word);
            let message = msg!(
                "{word} 是 {dialect} 的保留字，用作名称时要写成 {quoted}",
                "{word} is a reserved word in {dialect}; as a name it must be written {quoted}"
            );
            self.found
                .push(Objection { replacement: Some(quoted), ..Objection::rejected(byte_span(name.span), message) });
        }
    }

    /// Only SQL Server minds a reserved word after a dot.
    fn path<'p>(&mut self, parts: impl IntoIterator<Item = &'p Ident>) {
        let parts: Vec<_> = parts.into_iter().collect();
        let minded = match (self.dialect, parts.len()) {
            (SqlServer, all) => all,
            (MySql, 2..) => 0,
            _ => 1,
        };
        parts.into_iter().take(minded).for_each(|part| self.name(part));
    }

    fn object(&mut self, name: &ObjectName) {
        self.path(name.0.iter().filter_map(|part| part.as_ident()));
    }

    fn alias(&mut self, alias: &Ident) {
        let before = self.sql.get(..byte_span(alias.span).start as usize).unwrap_or_default();
        let follows_as = before.split_whitespace().next_back().is_some_and(|word| word.eq_ignore_ascii_case("as"));
        if self.dialect != SqlServer || follows_as || !may_start_statement(&alias.value) {
            self.name(alias);
        }
    }

    /// Objects to a construct that is present, unless the dialect has it. The tree does not keep where its keywords
    /// stand, so it is shown at the first use of its first word.
    fn only_in(&mut self, owners: &[Dialect], construct: &str, is_present: bool) {
        if !is_present || owners.contains(&self.dialect) {
            return;
        }
        let first_word = construct.split([' ', '(']).next().unwrap_or_default();
        let mut pieces = Scanner::new(self.sql, self.dialect).map(|(_, text)| text);
        let span = match construct {
            "::" => self.sql.find("::").map(|at| Span::new(at, at + 2)),
            _ => pieces.find(|text| text.eq_ignore_ascii_case(first_word)).map(|text| Span::of(text, self.sql)),
        };
        if let Some(span) = span {
            self.foreign(span, construct, owners[0]);
        }
    }

    fn foreign(&mut self, span: Span, construct: &str, owner: Dialect) {
        let dialect = self.dialect;
        let message = msg!(
            "{dialect} 没有 {construct}，这是 {owner} 的写法。请改写查询，或在设置里更改 SQL 方言",
            "{dialect} has no {construct}; that is {owner}'s. Rewrite the query, or change the SQL dialect in the settings"
        );
        self.found.push(Objection::rejected(span, message));
    }

    fn function(&mut self, call: &ast::Function) {
        let [part] = &call.name.0[..] else { return };
        let (Some(name), FunctionArguments::List(list)) = (part.as_ident(), &call.args) else { return };
        let count = list.args.len();
        if let Some(owner) = other_owner(&name.value.to_lowercase(), count, self.dialect) {
            let construct = format!("{}({})", name.value.to_uppercase(), vec!["…"; count].join(", "));
            self.foreign(byte_span(name.span), &construct, owner);
        }
    }
}

impl Visitor for Grammar<'_> {
    type Break = ();

    fn pre_visit_statement(&mut self, statement: &ast::Statement) -> ControlFlow<()> {
        match statement {
            ast::Statement::Insert(insert) => insert.columns.iter().for_each(|column| self.object(column)),
            ast::Statement::Update(update) => {
                for assignment in &update.assignments {
                    if let AssignmentTarget::ColumnName(column) = &assignment.target {
                        self.object(column);
                    }
                }
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<()> {
        let limit = query.limit_clause.as_ref();
        let has_comma = matches!(limit, Some(LimitClause::OffsetCommaLimit { .. }));
        self.only_in(&[MySql], "LIMIT …, …", has_comma);
        self.only_in(
            &[MySql, PostgreSql],
            "LIMIT",
            matches!(limit, Some(LimitClause::LimitOffset { limit: Some(_), .. })),
        );
        if let Some(OrderByKind::Expressions(keys)) = query.order_by.as_ref().map(|order| &order.kind) {
            self.only_in(&[PostgreSql], "NULLS FIRST / LAST", keys.iter().any(|key| key.options.nulls_first.is_some()));
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_select(&mut self, select: &Select) -> ControlFlow<()> {
        self.only_in(&[SqlServer], "TOP", select.top.is_some());
        for item in &select.projection {
            // PostgreSQL takes any word after AS.
            if let (SelectItem::ExprWithAlias { alias, .. }, SqlServer | MySql) = (item, self.dialect) {
                self.alias(alias);
            }
        }
        for join in select.from.iter().flat_map(|tables| &tables.joins) {
            use JoinOperator::*;
            let operator = &join.join_operator;
            self.only_in(&[SqlServer], "APPLY", matches!(operator, CrossApply | OuterApply));
            self.only_in(&[SqlServer, PostgreSql], "FULL JOIN", matches!(operator, FullOuter(_)));
            if let Join(on) | Inner(on) | Left(on) | LeftOuter(on) = operator {
                self.only_in(&[MySql, PostgreSql], "USING", matches!(on, JoinConstraint::Using(_)));
            }
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_relation(&mut self, name: &ObjectName) -> ControlFlow<()> {
        // PostgreSQL's `FROM ONLY t` is read as a table with an alias.
        if !name.to_string().eq_ignore_ascii_case("only") {
            self.object(name);
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_table_factor(&mut self, factor: &TableFactor) -> ControlFlow<()> {
        if let TableFactor::Table { alias: Some(alias), .. } | TableFactor::Derived { alias: Some(alias), .. } = factor
        {
            self.alias(&alias.name);
        }
        if let TableFactor::Table { with_hints, .. } = factor {
            self.hints.extend(with_hints.iter().map(std::ptr::from_ref));
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_expr(&mut self, expr: &Expr) -> ControlFlow<()> {
        match expr {
            _ if self.hints.contains(&std::ptr::from_ref(expr)) => {}
            Expr::Identifier(name) if name.quote_style.is_none() && is_bare_value(&name.value) => {
                let word = name.value.to_uppercase();
                if self.dialect == SqlServer && matches!(word.as_str(), "TRUE" | "FALSE") {
                    self.foreign(byte_span(name.span), &word, MySql);
                }
            }
            Expr::Identifier(name) => self.name(name),
            Expr::CompoundIdentifier(path) => self.path(path),
            Expr::Function(call) => self.function(call),
            Expr::Cast { kind, .. } => {
                self.only_in(&[PostgreSql], "::", *kind == CastKind::DoubleColon);
                self.only_in(&[SqlServer], "TRY_CAST", *kind == CastKind::TryCast);
            }
            Expr::ILike { .. } => self.only_in(&[PostgreSql], "ILIKE", true),
            Expr::RLike { .. } => self.only_in(&[MySql], "REGEXP", true),
            Expr::Interval(_) => self.only_in(&[MySql, PostgreSql], "INTERVAL", true),
            Expr::Extract { .. } => self.only_in(&[MySql, PostgreSql], "EXTRACT", true),
            Expr::Position { .. } => self.only_in(&[MySql, PostgreSql], "POSITION", true),
            Expr::Substring { shorthand, .. } => self.only_in(&[MySql, PostgreSql], "SUBSTR", *shorthand),
            Expr::Ceil { field: CeilFloorKind::DateTimeField(_), .. } => {
                self.only_in(&[MySql, PostgreSql], "CEIL", true)
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}
