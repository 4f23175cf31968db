//! Which columns of which tables a query needs. Where the text leaves a doubt, the column counts as needed.

use crate::ewa::inspect_sketches;
use crate::parse::{Kind, Statement, parse};
use crate::{Dialect, QueryShape, parameters, tables_used};
use mode_syntax::{Msg, Span, same_name};
use sqlparser::ast::{
    self, BinaryOperator, Expr, Ident, ObjectName, Select, SelectItem, TableFactor, TableObject, TableWithJoins, Visit,
    Visitor,
};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColumnsUsed {
    /// One for each mention of a table, in the order written.
    pub tables: Vec<TableUse>,
    /// The columns that it compares for equality, as a join does.
    pub joins: Vec<[ColumnUse; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableUse {
    /// Its database and schema where they are written, and then its name, as the server reads them.
    pub path: Vec<String>,
    alias: Option<String>,
    every_column: bool,
    /// In lower case. An unqualified name is listed for every table, whether or not it has such a column.
    names: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnUse {
    /// The tables that it may belong to.
    pub tables: Vec<String>,
    pub name: String,
}

impl TableUse {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn needs(&self, column: &str) -> bool {
        self.every_column || self.names.contains(&column.to_lowercase())
    }

    fn is_called(&self, qualifier: &str) -> bool {
        same_name(self.alias.as_deref().unwrap_or(self.name()), qualifier)
    }
}

impl ColumnsUsed {
    /// The column that an expression is, if it is no more than one.
    pub(crate) fn column(&self, expr: &Expr) -> Option<ColumnUse> {
        let (qualifier, name) = match expr {
            Expr::Identifier(name) => (None, name),
            Expr::CompoundIdentifier(path) => (path.iter().nth_back(1), path.last()?),
            _ => return None,
        };
        let is_meant = |table: &&TableUse| qualifier.is_some_and(|qualifier| table.is_called(&qualifier.value));
        let mut tables: Vec<&TableUse> = self.tables.iter().filter(is_meant).collect();
        if tables.is_empty() {
            tables = self.tables.iter().filter(|table| table.needs(&name.value)).collect();
        }
        Some(ColumnUse { tables: tables.iter().map(|table| table.name().into()).collect(), name: name.value.clone() })
    }
}

/// Reads a query as it is written, with every branch of the framework's. A table that is written `~name` is left out.
pub fn columns_used(sql: &str, dialect: Dialect) -> Result<ColumnsUsed, Msg> {
    let all = RefCell::new(ColumnsUsed::default());
    // A sketch has `_name` in place of `~name`.
    let is_given_later = |name: &str| name.strip_prefix('_').is_some_and(|name| sql.contains(&format!("~{name}")));
    let add = |sketch: &str| {
        let used = read(sketch, dialect, &is_given_later).map_err(|message| (Span::default(), message))?;
        let mut all = all.borrow_mut();
        all.tables.extend(used.tables);
        all.joins.extend(used.joins);
        Ok(QueryShape::default())
    };
    inspect_sketches(sql, dialect, add).map_err(|(_, message)| message)?;
    Ok(all.into_inner())
}

fn read(sql: &str, dialect: Dialect, is_given_later: &dyn Fn(&str) -> bool) -> Result<ColumnsUsed, Msg> {
    let statements = parse(sql, dialect, &parameters(sql, dialect)).map_err(|(_, message)| message)?;
    let mut mentions = Mentions { dialect, ..Mentions::default() };
    visit_all(&statements, &mut mentions);
    let Mentions { mut tables, starred, qualified, mut bare, equalities, .. } = mentions;
    bare.retain(|_, count| *count > 0);

    let expected = tables_used(sql, dialect)?;
    tables.retain(|table| expected.iter().any(|name| same_name(name, table.name())) && !is_given_later(table.name()));
    for table in &mut tables {
        let own = qualified.iter().filter(|(qualifier, _)| table.is_called(qualifier)).map(|(_, name)| name);
        let names: Vec<&String> = own.chain(bare.keys()).collect();
        // A table's name on its own is that of `t.*`, or of a whole row.
        table.every_column = starred.iter().any(|name| same_name(name, table.name()))
            || bare.keys().any(|name| table.is_called(name))
            || names.iter().any(|name| is_given_later(name));
        table.names = names.iter().map(|name| name.to_lowercase()).collect();
    }
    let mut used = ColumnsUsed { tables, joins: Vec::new() };
    let pair = |[left, right]: &[Expr; 2]| Some([used.column(left)?, used.column(right)?]);
    used.joins = equalities.iter().filter_map(pair).collect();
    Ok(used)
}

pub(crate) fn visit_all(statements: &[Statement], visitor: &mut impl Visitor<Break = ()>) {
    for statement in statements {
        match &statement.kind {
            Kind::Sql(statement) => _ = statement.visit(visitor),
            Kind::If { condition, then, otherwise } => {
                _ = condition.visit(visitor);
                visit_all(then, visitor);
                visit_all(otherwise, visitor);
            }
            Kind::While { condition, body } => {
                _ = condition.visit(visitor);
                visit_all(body, visitor);
            }
            _ => {}
        }
    }
}

/// The `SELECT` of `EXISTS (…)`, whose columns nobody reads.
pub(crate) fn tested_for_rows(expr: &Expr) -> Option<*const Select> {
    match expr {
        Expr::Exists { subquery, .. } => subquery.body.as_select().map(std::ptr::from_ref),
        _ => None,
    }
}

#[derive(Default)]
struct Mentions {
    dialect: Dialect,
    tables: Vec<TableUse>,
    /// The tables that `*` stands for.
    starred: Vec<String>,
    qualified: Vec<(String, String)>,
    /// How often each name occurs, less the times that it is known not to be a column's.
    bare: HashMap<String, i32>,
    equalities: Vec<[Expr; 2]>,
    under_exists: Vec<*const Select>,
}

fn parts(name: &ObjectName) -> impl DoubleEndedIterator<Item = &Ident> {
    name.0.iter().filter_map(|part| part.as_ident())
}

fn is_column(expr: &Expr) -> bool {
    matches!(expr, Expr::Identifier(_) | Expr::CompoundIdentifier(_))
}

impl Mentions {
    fn discount<'i>(&mut self, names: impl IntoIterator<Item = &'i Ident>) {
        for name in names {
            *self.bare.entry(name.value.clone()).or_default() -= 1;
        }
    }

    fn add_table(&mut self, name: &ObjectName, alias: Option<&Ident>) {
        let as_read = |part: &Ident| match (self.dialect, part.quote_style) {
            (Dialect::PostgreSql, None) => part.value.to_ascii_lowercase(),
            _ => part.value.clone(),
        };
        let path = parts(name).map(as_read).collect();
        self.tables.push(TableUse { path, alias: alias.map(|alias| alias.value.clone()), ..TableUse::default() });
    }

    fn star_table(&mut self, name: &ObjectName) {
        self.starred.extend(parts(name).next_back().map(|name| name.value.clone()));
    }

    fn star(&mut self, from: &TableWithJoins) {
        for factor in std::iter::once(&from.relation).chain(from.joins.iter().map(|join| &join.relation)) {
            self.star_factor(factor);
        }
    }

    fn star_factor(&mut self, factor: &TableFactor) {
        match factor {
            TableFactor::Table { name, .. } => self.star_table(name),
            TableFactor::NestedJoin { table_with_joins, .. } => self.star(table_with_joins),
            _ => {}
        }
    }
}

impl Visitor for Mentions {
    type Break = ();

    fn pre_visit_ident(&mut self, name: &Ident) -> ControlFlow<()> {
        *self.bare.entry(name.value.clone()).or_default() += 1;
        ControlFlow::Continue(())
    }

    fn pre_visit_relation(&mut self, name: &ObjectName) -> ControlFlow<()> {
        self.discount(parts(name));
        ControlFlow::Continue(())
    }

    fn pre_visit_table_factor(&mut self, factor: &TableFactor) -> ControlFlow<()> {
        match factor {
            TableFactor::Table { name, alias, .. } => {
                let alias_name = alias.as_ref().map(|alias| &alias.name);
                self.discount(alias_name);
                self.add_table(name, alias_name);
                // Columns that are renamed by position must all be there.
                if alias.as_ref().is_some_and(|alias| !alias.columns.is_empty()) {
                    self.star_table(name);
                }
            }
            TableFactor::Pivot { table, .. } | TableFactor::Unpivot { table, .. } => self.star_factor(table),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_select(&mut self, select: &Select) -> ControlFlow<()> {
        for item in &select.projection {
            if let SelectItem::ExprWithAlias { alias, .. } = item {
                self.discount([alias]);
            }
        }
        let has_star = select.projection.iter().any(|item| matches!(item, SelectItem::Wildcard(_)))
            && !self.under_exists.contains(&std::ptr::from_ref(select));
        for from in &select.from {
            if has_star || from.joins.iter().any(|join| join.to_string().trim_start().starts_with("NATURAL")) {
                self.star(from);
            }
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_expr(&mut self, expr: &Expr) -> ControlFlow<()> {
        self.under_exists.extend(tested_for_rows(expr));
        match expr {
            Expr::CompoundIdentifier(path) => {
                if let [.., qualifier, name] = &path[..] {
                    self.qualified.push((qualifier.value.clone(), name.value.clone()));
                    self.discount(path);
                }
            }
            Expr::Function(call) => self.discount(parts(&call.name)),
            Expr::BinaryOp { left, op: BinaryOperator::Eq, right } if is_column(left) && is_column(right) => {
                self.equalities.push([(**left).clone(), (**right).clone()]);
            }
            Expr::In { expr: left, target: ast::InTarget::Subquery(subquery), .. } => {
                if let Some([SelectItem::UnnamedExpr(right)]) = subquery.body.as_select().map(|it| &it.projection[..]) {
                    self.equalities.push([(**left).clone(), right.clone()]);
                }
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_statement(&mut self, statement: &ast::Statement) -> ControlFlow<()> {
        match statement {
            ast::Statement::Insert(ast::Insert { table: TableObject::TableName(name), columns, .. }) => {
                self.add_table(name, None);
                if columns.is_empty() {
                    self.star_table(name);
                }
            }
            ast::Statement::Truncate(truncate) => {
                truncate.table_names.iter().for_each(|target| self.add_table(&target.name, None));
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}
