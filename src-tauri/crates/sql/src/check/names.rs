//! Tables and columns, against the schema and the query's own FROM clauses.

use super::words::is_bare_value;
use super::{Ground, Objection, grouping};
use crate::call::takes_date_part;
use crate::inspect::query_shape;
use crate::parse::Statement;
use crate::tables::expected_tables;
use crate::tokens::byte_span;
use crate::{Dialect, Schema, Table};
use mode_syntax::{msg, same_name};
use sqlparser::ast::{
    self, AssignmentTarget, Expr, FromTable, FunctionArg, FunctionArgExpr, FunctionArguments, Ident, ObjectName,
    OrderByKind, Query, Select, SelectItem, TableAlias, TableFactor, TableObject, TableWithJoins, UpdateTableFromKind,
    Visitor,
};
use std::ops::ControlFlow;

/// The schemas whose tables sample data is taken to hold.
const USUAL_SCHEMAS: [&str; 2] = ["dbo", "public"];
/// Besides those that take a part of a date, these have a word for their first argument.
const TAKES_A_WORD: [&str; 4] = ["date_bucket", "get_format", "identity", "index"];
/// What T-SQL reads from a spatial column with a dot.
const PROPERTIES: [&str; 7] = ["lat", "long", "stx", "sty", "stsrid", "m", "z"];
/// A shorter name is too easily one letter from another.
const SHORTEST_SLIP: usize = 4;

/// A table of a FROM clause.
pub(super) struct Source<'a> {
    pub alias: String,
    pub columns: Columns<'a>,
}

pub(super) enum Columns<'a> {
    Stored(&'a Table),
    /// Of a subquery.
    Listed(Vec<String>),
    Unknown,
}

/// What one query or statement brings into reach.
#[derive(Default)]
struct Scope<'a> {
    sources: Vec<Source<'a>>,
    aliases: Vec<String>,
}

pub(super) struct Names<'a> {
    sql: &'a str,
    dialect: Dialect,
    schema: &'a Schema,
    /// The tables that the query does not make for itself.
    expected: Vec<String>,
    scopes: Vec<Scope<'a>>,
    /// Expressions that are words of the syntax, and no columns.
    words: Vec<*const Expr>,
    pub found: Vec<Objection>,
}

impl Source<'_> {
    fn unknown(alias: &str) -> Self {
        Self { alias: alias.to_owned(), columns: Columns::Unknown }
    }

    pub fn names(&self) -> Vec<&str> {
        match &self.columns {
            Columns::Stored(table) => table.columns.iter().map(|column| column.name.as_str()).collect(),
            Columns::Listed(names) => names.iter().map(String::as_str).collect(),
            Columns::Unknown => Vec::new(),
        }
    }

    pub fn has(&self, column: &str) -> bool {
        self.names().iter().any(|name| name.to_lowercase() == column.to_lowercase())
    }
}

impl<'a> Names<'a> {
    pub fn new(sql: &'a str, statements: &[Statement], dialect: Dialect, schema: &'a Schema) -> Self {
        let (scopes, words, found) = Default::default();
        Self { sql, dialect, schema, expected: expected_tables(statements), scopes, words, found }
    }

    /// The framework puts a value in the place of `~name`.
    fn is_given_later(&self, name: &Ident) -> bool {
        self.sql.as_bytes().get(byte_span(name.span).start as usize) == Some(&b'~')
    }

    /// The name of a table that the sample data ought to have.
    fn sample_name<'n>(&self, path: &'n ObjectName) -> Option<&'n Ident> {
        let mut parts = path.0.iter().rev().filter_map(|part| part.as_ident());
        let name = parts.next()?;
        let is_own = parts.all(|schema| USUAL_SCHEMAS.iter().any(|usual| same_name(usual, &schema.value)));
        let is_expected = self.expected.iter().any(|table| same_name(table, &name.value));
        let is_the_servers = ["sys", "pg_", "dual"].iter().any(|start| name.value.to_lowercase().starts_with(start))
            && self.schema.table(&name.value).is_none();
        (is_own && is_expected && !is_the_servers && !self.is_given_later(name)).then_some(name)
    }

    fn stored(&self, path: &ObjectName, alias: Option<&TableAlias>) -> Source<'a> {
        let table = self.sample_name(path).and_then(|name| self.schema.table(&name.value));
        let table = table.filter(|_| alias.is_none_or(|alias| alias.columns.is_empty()));
        let alias = alias.map_or_else(|| crate::translate::bare_name(path), |alias| alias.name.value.clone());
        Source { alias, columns: table.map_or(Columns::Unknown, Columns::Stored) }
    }

    fn sources<'t>(&self, tables: impl IntoIterator<Item = &'t TableWithJoins>) -> Vec<Source<'a>> {
        let mut sources = Vec::new();
        for tables in tables {
            for factor in std::iter::once(&tables.relation).chain(tables.joins.iter().map(|join| &join.relation)) {
                match factor {
                    TableFactor::Table { name, alias, .. } => sources.push(self.stored(name, alias.as_ref())),
                    TableFactor::Derived { subquery, alias: Some(alias), .. } if alias.columns.is_empty() => {
                        let names = query_shape(subquery, self.dialect).and_then(|shape| shape.columns);
                        // PostgreSQL has more ways to name a column than the studio follows.
                        let names = names.filter(|_| self.dialect != Dialect::PostgreSql && !self.sql.contains('~'));
                        let columns = names.map_or(Columns::Unknown, Columns::Listed);
                        sources.push(Source { alias: alias.name.value.clone(), columns });
                    }
                    TableFactor::Derived { alias: Some(alias), .. } => sources.push(Source::unknown(&alias.name.value)),
                    TableFactor::NestedJoin { table_with_joins, alias: None } => {
                        sources.extend(self.sources([&**table_with_joins]));
                    }
                    // With no alias, it may go by any.
                    _ => sources.push(Source::unknown("")),
                }
            }
        }
        sources
    }

    fn scope_of(&self, select: &Select) -> Scope<'a> {
        let alias = |item: &SelectItem| match item {
            SelectItem::ExprWithAlias { alias, .. } => Some(alias.value.clone()),
            // PostgreSQL names the column after the function.
            SelectItem::UnnamedExpr(Expr::Function(call)) => Some(call.name.to_string()),
            _ => None,
        };
        Scope { sources: self.sources(&select.from), aliases: select.projection.iter().filter_map(alias).collect() }
    }

    fn column(&mut self, qualifier: Option<&Ident>, name: &Ident) {
        let is_variable = qualifier.unwrap_or(name).value.starts_with(['@', '$']);
        let is_word = qualifier.is_none() && name.quote_style.is_none() && is_bare_value(&name.value);
        if is_variable || is_word || qualifier.into_iter().chain([name]).any(|part| self.is_given_later(part)) {
            return;
        }
        let all = || self.scopes.iter().rev().flat_map(|scope| &scope.sources);
        let is_meant = |source: &&Source| {
            qualifier.is_none_or(|qualifier| source.alias.is_empty() || same_name(&source.alias, &qualifier.value))
        };
        let sources: Vec<_> = all().filter(is_meant).collect();
        let mut aliases = self.scopes.iter().flat_map(|scope| &scope.aliases).chain(all().map(|source| &source.alias));
        let is_alias = qualifier.is_none() && aliases.any(|alias| same_name(alias, &name.value));
        let may_have = |source: &&Source| matches!(source.columns, Columns::Unknown) || source.has(&name.value);
        if is_alias || sources.iter().any(may_have) {
            return;
        }
        let objection = match qualifier {
            _ if !sources.is_empty() => missing_column(name, &sources),
            Some(qualifier) if all().next().is_some() && !PROPERTIES.iter().any(|it| same_name(it, &name.value)) => {
                let alias = &qualifier.value;
                let message = msg!("FROM 里没有叫 {alias} 的表", "No table of the FROM clause is called {alias}");
                Some(Objection::rejected(byte_span(qualifier.span), message))
            }
            _ => None,
        };
        self.found.extend(objection);
    }

    fn target_column(&mut self, path: &ObjectName) {
        let mut parts = path.0.iter().rev().filter_map(|part| part.as_ident());
        if let Some(name) = parts.next() {
            self.column(parts.next(), name);
        }
    }
}

fn missing_column(name: &Ident, sources: &[&Source]) -> Option<Objection> {
    let (column, span) = (&name.value, byte_span(name.span));
    let label = |source: &&Source| match source.columns {
        Columns::Stored(table) => table.name.clone(),
        _ => source.alias.clone(),
    };
    // A table may be in view twice, as in a query with ORDER BY or a join with itself.
    let tables = Vec::from_iter(sources.iter().map(label).collect::<std::collections::BTreeSet<_>>()).join(", ");
    let replacement = slip_for(column, sources.iter().flat_map(|source| source.names()));
    let is_partial = |source: &&Source| matches!(source.columns, Columns::Stored(table) if !table.has_every_column);
    if !sources.iter().any(is_partial) {
        let message = msg!("{tables} 里没有 {column} 列", "There is no column {column} in {tables}");
        return Some(Objection { span, ground: Ground::NoSuchColumn, message, replacement });
    }
    let message = msg!("示例数据的 {tables} 里没有 {column} 列", "The sample data has no column {column} in {tables}");
    replacement.is_some().then_some(Objection { span, ground: Ground::NotInSample, message, replacement })
}

/// The known name that this one is a slip of the finger for. Sister names, such as `TEL1` and `TEL2`, `NAME_CN` and
/// `NAME_EN`, or `ORDER` and `ORDERS`, differ in one place too, so a changed or last character does not count.
fn slip_for<'k>(written: &str, mut known: impl Iterator<Item = &'k str>) -> Option<String> {
    let letters = |name: &str| name.to_lowercase().chars().collect::<Vec<_>>();
    let written = letters(written);
    let is_slip = |name: &&str| {
        let name = letters(name);
        let same = written.iter().zip(&name).take_while(|(left, right)| left == right).count();
        match (&written[same..], &name[same..]) {
            ([a, b, rest @ ..], [c, d, other @ ..]) if (a, b) == (d, c) && rest == other => !a.is_numeric(),
            ([odd, rest @ ..], other) | (other, [odd, rest @ ..]) if rest == other => {
                same > 0 && !rest.is_empty() && !odd.is_numeric()
            }
            _ => false,
        }
    };
    known.find(is_slip).filter(|name| name.len() >= SHORTEST_SLIP).map(String::from)
}

impl Visitor for Names<'_> {
    type Break = ();

    fn pre_visit_statement(&mut self, statement: &ast::Statement) -> ControlFlow<()> {
        let sources = match statement {
            ast::Statement::Query(_) | ast::Statement::Declare { .. } | ast::Statement::Set(_) => Vec::new(),
            ast::Statement::Update(update) if update.output.is_none() && update.returning.is_none() => {
                let others = update.from.iter().flat_map(|from| match from {
                    UpdateTableFromKind::BeforeSet(tables) | UpdateTableFromKind::AfterSet(tables) => tables,
                });
                self.sources(std::iter::once(&update.table).chain(others))
            }
            ast::Statement::Delete(delete) if delete.output.is_none() && delete.returning.is_none() => {
                let (FromTable::WithFromKeyword(from) | FromTable::WithoutKeyword(from)) = &delete.from;
                self.sources(from.iter().chain(delete.using.iter().flatten()))
            }
            ast::Statement::Insert(insert) => {
                if let TableObject::TableName(table) = &insert.table {
                    self.scopes.push(Scope { sources: vec![self.stored(table, None)], aliases: Vec::new() });
                    insert.columns.iter().for_each(|column| self.target_column(column));
                    self.scopes.pop();
                }
                let is_plain = insert.on.is_none() && insert.output.is_none() && insert.returning.is_none();
                if is_plain { Vec::new() } else { vec![Source::unknown("")] }
            }
            _ => vec![Source::unknown("")],
        };
        self.scopes.push(Scope { sources, aliases: Vec::new() });
        if let ast::Statement::Update(update) = statement {
            for assignment in &update.assignments {
                if let AssignmentTarget::ColumnName(column) = &assignment.target {
                    self.target_column(column);
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn post_visit_statement(&mut self, _: &ast::Statement) -> ControlFlow<()> {
        self.scopes.pop();
        ControlFlow::Continue(())
    }

    /// ORDER BY belongs to the query, and sees what its SELECT does.
    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<()> {
        let order = match query.order_by.as_ref().map(|order| &order.kind) {
            Some(OrderByKind::Expressions(keys)) => keys.as_slice(),
            _ => &[],
        };
        let scope = match query.body.as_select() {
            Some(select) => self.scope_of(select),
            None if order.is_empty() => Scope::default(),
            None => Scope { sources: vec![Source::unknown("")], aliases: Vec::new() },
        };
        // The framework may keep one branch's columns and another's GROUP BY apart.
        if let Some(select) = query.body.as_select().filter(|_| !self.sql.contains("ewa_") && !self.sql.contains('~')) {
            let is_outermost = self.scopes.iter().all(|scope| scope.sources.is_empty());
            self.found.extend(grouping::ungrouped(select, order, &scope.sources, is_outermost, self.dialect));
        }
        self.scopes.push(scope);
        ControlFlow::Continue(())
    }

    fn post_visit_query(&mut self, _: &Query) -> ControlFlow<()> {
        self.scopes.pop();
        ControlFlow::Continue(())
    }

    fn pre_visit_select(&mut self, select: &Select) -> ControlFlow<()> {
        self.words.extend(select.into.iter().flat_map(|into| &into.targets).map(std::ptr::from_ref));
        self.scopes.push(self.scope_of(select));
        ControlFlow::Continue(())
    }

    fn post_visit_select(&mut self, _: &Select) -> ControlFlow<()> {
        self.scopes.pop();
        ControlFlow::Continue(())
    }

    fn pre_visit_relation(&mut self, path: &ObjectName) -> ControlFlow<()> {
        if let Some(name) = self.sample_name(path).filter(|name| self.schema.table(&name.value).is_none()) {
            let table = &name.value;
            let replacement = slip_for(table, self.schema.tables.iter().map(|known| known.name.as_str()));
            // Beside a few sheets or a snapshot, most of the server's tables are missing.
            if replacement.is_some() || self.schema.tables.iter().any(|known| known.has_every_column) {
                let message = msg!("示例数据中没有 {table} 表", "The sample data has no table {table}");
                self.found.push(Objection {
                    span: byte_span(name.span),
                    ground: Ground::NotInSample,
                    message,
                    replacement,
                });
            }
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_table_factor(&mut self, factor: &TableFactor) -> ControlFlow<()> {
        if let TableFactor::Table { with_hints, .. } = factor {
            for hint in with_hints {
                let _: ControlFlow<()> = ast::visit_expressions(hint, |word| {
                    self.words.push(word);
                    ControlFlow::Continue(())
                });
            }
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_expr(&mut self, expr: &Expr) -> ControlFlow<()> {
        match expr {
            _ if self.words.contains(&std::ptr::from_ref(expr)) => {}
            Expr::Identifier(name) => self.column(None, name),
            Expr::CompoundIdentifier(path) => {
                if let [qualifier, name] = &path[..] {
                    self.column(Some(qualifier), name);
                }
            }
            // A method of a column, or a field of a value.
            Expr::CompoundFieldAccess { root, access_chain } => {
                self.words.push(&**root);
                for access in access_chain {
                    if let ast::AccessExpr::Dot(field) = access {
                        self.words.push(field);
                    }
                }
            }
            Expr::Function(call) => {
                let name = call.name.to_string().to_lowercase();
                let FunctionArguments::List(list) = &call.args else { return ControlFlow::Continue(()) };
                for (index, argument) in list.args.iter().enumerate() {
                    match argument {
                        FunctionArg::ExprNamed { name, .. } => self.words.push(name),
                        FunctionArg::Unnamed(FunctionArgExpr::Expr(first))
                            if index == 0 && (takes_date_part(&name) || TAKES_A_WORD.contains(&name.as_str())) =>
                        {
                            self.words.push(first);
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}
