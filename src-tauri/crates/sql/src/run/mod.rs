//! Runs a batch of statements. Each is translated when its turn comes, since earlier ones may change the schema.

mod assignments;
mod session;
mod tables;
mod variables;

pub(crate) use session::Session;
pub use tables::table_definition;
pub(crate) use variables::Variable;

use crate::check::objections;
use crate::column::type_note;
use crate::functions::{Function, truth, unsupported};
use crate::inspect::assigns_variables;
use crate::parse::{Kind, Statement, parse};
use crate::tables::expected_tables;
use crate::translate::{Relation, Translator, bare_name, missing_table, quoted, table_collation};
use crate::{
    Column, Detail, Dialect, FullType, Ground, ParameterKind, Rows, Schema, SqlValue, Table, Type, parameters,
};
use mode_syntax::{Fault, Msg, Span, msg};
use sqlparser::ast::{self, Expr, ObjectType, Query, Select, SetExpr};
use std::collections::HashMap;

/// SQLite, with each [`crate::Collation`] and every [`Function`] registered, and `sql_now`, `sql_utc_now`, `sql_newid`
/// and `sql_rand`, which need a clock or a seed, and [`crate::NO_DEFAULT`].
pub trait Database {
    /// `None` if there is no such table or view.
    fn columns(&mut self, table: &str) -> Result<Option<Vec<Column>>, Fault>;
    fn select(&mut self, sql: &str, values: &[SqlValue]) -> Result<Vec<Vec<SqlValue>>, Fault>;
    /// Changes the rows of a table, and counts them.
    fn change(&mut self, table: &str, sql: &str, values: &[SqlValue]) -> Result<usize, Fault>;
    /// Makes or drops a table or view.
    fn define(&mut self, name: &str, sql: &str, values: &[SqlValue]) -> Result<(), Fault>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The last result.
    pub rows: Rows,
    /// The type of each of its columns.
    pub types: Vec<Type>,
    /// What SQLite ran.
    pub translated: String,
    pub changed: usize,
}

/// The shown translation stops growing here, as a loop would repeat it for ever.
const MAX_SHOWN_BYTES: usize = 100_000;

/// Runs a mode's query, with one value for each of its [`parameters`].
pub fn run_query(
    sql: &str,
    dialect: Dialect,
    values: &[SqlValue],
    database: &mut dyn Database,
) -> Result<Outcome, Fault> {
    let parameters = parameters(sql, dialect);
    let statements = parse(sql, dialect, &parameters).map_err(|error| syntax_fault(sql, error))?;
    refuse_what_a_server_rejects(sql, &statements, dialect, database)?;
    let typed = parameters.iter().zip(values).map(|(parameter, value)| match (parameter.kind, value) {
        (ParameterKind::Text | ParameterKind::Number | ParameterKind::Date, _) => Ok(value.clone()),
        (_, SqlValue::Text(text)) if text.trim().is_empty() => Ok(SqlValue::Null),
        _ => cast(value.clone(), "bigint", Dialect::SqlServer)
            .map_err(|fault| fault.within(Msg::verbatim(&sql[parameter.span.range()]))),
    });
    let mut batch = Batch::new(dialect, database, typed.collect::<Result<_, _>>()?);
    batch.checks_lengths = true;
    batch.run(&statements).map_err(|(_, fault)| fault)?;
    Ok(batch.outcome)
}

/// SQLite would answer these, and the query would then fail only in production.
fn refuse_what_a_server_rejects(
    sql: &str,
    statements: &[Statement],
    dialect: Dialect,
    database: &mut dyn Database,
) -> Result<(), Fault> {
    let mut schema = Schema::default();
    // What GROUP BY may leave out depends on the tables' keys. A table that cannot be read fails when its turn comes.
    for name in expected_tables(statements).into_iter().filter(|_| dialect != Dialect::SqlServer) {
        if let Ok(Some(columns)) = database.columns(&name) {
            schema.tables.push(Table { name, columns, has_every_column: false });
        }
    }
    match objections(sql, statements, dialect, &schema).into_iter().find(|found| found.ground == Ground::Rejected) {
        Some(found) => Err(Fault::new("sql-rejected", line(sql, found.span).because(&found.message))),
        None => Ok(()),
    }
}

fn line(sql: &str, span: Span) -> Msg {
    let line = sql[..span.start as usize].matches('\n').count() + 1;
    msg!("SQL 第 {line} 行", "SQL line {line}")
}

fn syntax_fault(sql: &str, (span, message): (Span, Msg)) -> Fault {
    Fault::new("sql-syntax", line(sql, span).because(&message))
}

pub(crate) fn cast(value: SqlValue, to: &str, dialect: Dialect) -> Result<SqlValue, Fault> {
    Function::named("cast").ok_or_else(|| unsupported("CAST"))?.call(&[value, to.into()], dialect.into())
}

struct Batch<'a> {
    dialect: Dialect,
    database: &'a mut dyn Database,
    parameters: Vec<SqlValue>,
    variables: HashMap<String, Variable>,
    checks_lengths: bool,
    outcome: Outcome,
}

impl<'a> Batch<'a> {
    fn new(dialect: Dialect, database: &'a mut dyn Database, parameters: Vec<SqlValue>) -> Self {
        let mut batch = Self {
            dialect,
            database,
            parameters,
            variables: HashMap::new(),
            checks_lengths: false,
            outcome: Outcome::default(),
        };
        batch.count_rows(0);
        batch
    }

    /// False after RETURN.
    fn run(&mut self, statements: &[Statement]) -> Result<bool, (Span, Fault)> {
        for statement in statements {
            let here = |fault| (statement.span, fault);
            let goes_on = match &statement.kind {
                Kind::Return => false,
                Kind::If { condition, then, otherwise } => {
                    let holds = self.holds(condition).map_err(here)?;
                    self.run(if holds { then } else { otherwise })?
                }
                Kind::While { condition, body } => {
                    let mut goes_on = true;
                    while goes_on && self.holds(condition).map_err(here)? {
                        goes_on = self.run(body)?;
                    }
                    goes_on
                }
                Kind::TableVariable { name, columns, constraints } => {
                    self.create_table(&name.value, true, columns, constraints, None).map(|()| true).map_err(here)?
                }
                Kind::Sql(sql) => self.statement(sql).map(|()| true).map_err(here)?,
            };
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn translate<T>(
        &mut self,
        write: impl FnOnce(&mut Translator) -> Result<T, Fault>,
    ) -> Result<(T, Vec<SqlValue>), Fault> {
        let mut translator = Translator::new(self.dialect, self.database, &self.parameters, &self.variables);
        translator.checks_lengths = self.checks_lengths;
        Ok((write(&mut translator)?, translator.bound))
    }

    fn show(&mut self, sql: &str) {
        let shown = &mut self.outcome.translated;
        if shown.len() < MAX_SHOWN_BYTES {
            shown.extend([if shown.is_empty() { "" } else { ";\n\n" }, sql]);
        }
    }

    fn count_rows(&mut self, count: usize) {
        let value = SqlValue::Int(count as i64);
        self.variables
            .insert("@@rowcount".to_owned(), Variable { value, full_type: Type::Int.into(), is_declared: false });
    }

    /// Converted to the target, if there is one.
    fn scalar(&mut self, expr: &Expr, target: Option<&FullType>) -> Result<(SqlValue, FullType), Fault> {
        let (value, bound) = self.translate(|translator| {
            let value = translator.expr(expr)?;
            target.map_or(Ok(value.clone()), |target| translator.fitted(value, target))
        })?;
        let sql = format!("SELECT {}", value.text);
        self.show(&sql);
        let found = self.database.select(&sql, &bound)?.into_iter().flatten().next().unwrap_or_default();
        Ok((found, value.full_type()))
    }

    fn holds(&mut self, condition: &Expr) -> Result<bool, Fault> {
        Ok(truth(&self.scalar(condition, None)?.0)? == Some(true))
    }

    fn statement(&mut self, statement: &ast::Statement) -> Result<(), Fault> {
        use ast::Statement as S;
        match statement {
            S::Query(query) => self.query(query),
            S::Insert(_) | S::Update(_) | S::Delete(_) => self.write(statement, None),
            S::Truncate(truncate) => truncate.table_names.iter().try_for_each(|target| {
                let table = bare_name(&target.name);
                self.database.columns(&table)?.ok_or_else(|| missing_table(&table))?;
                self.change(&table, &format!("DELETE FROM {}", quoted(&table)), &[])
            }),
            S::Declare { stmts, .. } => stmts.iter().try_for_each(|declaration| self.declare(declaration)),
            S::Set(set) => self.set(set),
            S::CreateTable(create) => {
                let name = bare_name(&create.name);
                let temporary = create.temporary || name.starts_with('#');
                match &create.query {
                    _ if create.if_not_exists && self.database.columns(&name)?.is_some() => Ok(()),
                    Some(query) => self.create_from(&name, temporary, query),
                    None => {
                        let collation = table_collation(&create.table_options, self.dialect);
                        self.create_table(&name, temporary, &create.columns, &create.constraints, collation)
                    }
                }
            }
            S::CreateView(view) if view.columns.is_empty() => {
                let (name, (relation, _)) =
                    (bare_name(&view.name), self.translate(|translator| translator.query(&view.query))?);
                self.define(
                    &name,
                    &format!("CREATE VIEW {} AS {} {}", quoted(&name), type_note(&relation.columns), relation.text),
                    &[],
                )
            }
            S::Drop { object_type: kind @ (ObjectType::Table | ObjectType::View), if_exists, names, .. } => {
                names.iter().map(bare_name).try_for_each(|name| match self.database.columns(&name)? {
                    None if *if_exists => Ok(()),
                    None => Err(missing_table(&name)),
                    Some(_) => self.define(&name, &format!("DROP {kind} {}", quoted(&name)), &[]),
                })
            }
            // The whole batch is one transaction anyway.
            S::StartTransaction { statements, modifier: None, .. } if statements.is_empty() => Ok(()),
            S::Commit { .. } | S::Print(_) | S::Use(_) => Ok(()),
            other => Err(unsupported(other.to_string().split(' ').take(2).collect::<Vec<_>>().join(" "))),
        }
    }

    fn query(&mut self, query: &Query) -> Result<(), Fault> {
        let select = match &*query.body {
            SetExpr::Insert(write) | SetExpr::Update(write) | SetExpr::Delete(write) => {
                return self.write(write, query.with.as_ref());
            }
            body => first_select(body),
        };
        if let Some(into) = select.and_then(|select| select.into.as_ref()) {
            let name = match &into.targets[..] {
                [Expr::Identifier(name)] if !name.value.starts_with('@') => &name.value,
                [Expr::CompoundIdentifier(path)] => &path[path.len() - 1].value,
                _ => return Err(unsupported(into)),
            };
            return self.create_from(name, into.temporary || name.starts_with('#'), query);
        }
        if select.is_some_and(assigns_variables) {
            return self.assign_from_rows(query);
        }
        let (Relation { text, columns }, bound) = self.translate(|translator| translator.result(query))?;
        self.show(&text);
        let rows = self.database.select(&text, &bound)?;
        self.count_rows(rows.len());
        let as_read = |column: &Column| if column.detail == Detail::Flag { Type::Bit } else { column.kind };
        self.outcome.types = columns.iter().map(as_read).collect();
        self.outcome.rows = Rows { columns: columns.into_iter().map(|column| column.name).collect(), rows };
        Ok(())
    }

    fn write(&mut self, statement: &ast::Statement, with: Option<&ast::With>) -> Result<(), Fault> {
        let (write, bound) = self.translate(|translator| translator.write(statement, with))?;
        self.change(&write.table, &write.text, &bound)
    }

    fn change(&mut self, table: &str, sql: &str, values: &[SqlValue]) -> Result<(), Fault> {
        self.show(sql);
        let count = self.database.change(table, sql, values)?;
        self.count_rows(count);
        if !table.starts_with(['#', '@']) {
            self.outcome.changed += count;
        }
        Ok(())
    }
}

fn first_select(mut body: &SetExpr) -> Option<&Select> {
    while let SetExpr::SetOperation { left, .. } = body {
        body = left;
    }
    body.as_select()
}
