//! Which tables a query expects the database to have.

use crate::parse::{Kind, Statement, parse};
use crate::{Dialect, parameters};
use mode_syntax::{Msg, same_name};
use sqlparser::ast::{self, Expr, ObjectName, Query, SetExpr, TableFactor, Visit, Visitor};
use std::ops::ControlFlow;

/// In the order written, without their schemas. What the query makes for itself is left out.
pub fn tables_used(sql: &str, dialect: Dialect) -> Result<Vec<String>, Msg> {
    let statements = parse(sql, dialect, &parameters(sql, dialect)).map_err(|(_, message)| message)?;
    Ok(expected_tables(&statements))
}

pub(crate) fn expected_tables(statements: &[Statement]) -> Vec<String> {
    let mut names = Names::default();
    names.look_through(statements);
    let mut tables: Vec<String> = Vec::new();
    for name in names.mentioned {
        let is_known = tables.iter().chain(&names.own).any(|known| same_name(known, &name));
        if !is_known && !name.starts_with(['#', '@']) {
            tables.push(name);
        }
    }
    tables
}

#[derive(Default)]
struct Names {
    mentioned: Vec<String>,
    /// Common table expressions, aliases, functions and tables that the query creates.
    own: Vec<String>,
}

fn last_part(name: &ObjectName) -> Option<String> {
    Some(name.0.last()?.as_ident()?.value.clone())
}

impl Names {
    fn look_through(&mut self, statements: &[Statement]) {
        for statement in statements {
            match &statement.kind {
                Kind::Sql(statement) => self.look_at(&**statement),
                Kind::If { condition, then, otherwise } => {
                    self.look_at(&**condition);
                    self.look_through(then);
                    self.look_through(otherwise);
                }
                Kind::While { condition, body } => {
                    self.look_at(&**condition);
                    self.look_through(body);
                }
                Kind::TableVariable { .. } | Kind::Return => {}
            }
        }
    }

    fn look_at(&mut self, node: &impl Visit) {
        let _: ControlFlow<()> = node.visit(self);
    }
}

impl Visitor for Names {
    type Break = ();

    fn pre_visit_relation(&mut self, name: &ObjectName) -> ControlFlow<()> {
        self.mentioned.extend(last_part(name));
        ControlFlow::Continue(())
    }

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<()> {
        let expressions = query.with.iter().flat_map(|with| &with.cte_tables);
        self.own.extend(expressions.map(|expression| expression.alias.name.value.clone()));
        if let SetExpr::Select(select) = &*query.body {
            for target in select.into.iter().flat_map(|into| &into.targets) {
                match target {
                    Expr::Identifier(name) => self.own.push(name.value.clone()),
                    Expr::CompoundIdentifier(path) => self.own.extend(path.last().map(|name| name.value.clone())),
                    _ => {}
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_table_factor(&mut self, factor: &TableFactor) -> ControlFlow<()> {
        if let TableFactor::Table { name, alias, args, .. } = factor {
            let table = last_part(name).unwrap_or_default();
            // T-SQL's UPDATE and DELETE may name their target by its alias.
            self.own.extend(alias.iter().map(|alias| alias.name.value.clone()).filter(|it| !same_name(it, &table)));
            self.own.extend(args.is_some().then_some(table));
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_statement(&mut self, statement: &ast::Statement) -> ControlFlow<()> {
        if let ast::Statement::CreateTable(table) = statement {
            self.own.extend(last_part(&table.name));
        }
        ControlFlow::Continue(())
    }
}
