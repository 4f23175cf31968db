//! Runs a script's statements one at a time, and keeps its variables between them.

use super::{Batch, Database, Variable};
use crate::functions::unsupported;
use crate::parse::{Kind, Statement, parse};
use crate::{Column, Dialect, FullType, SqlValue};
use mode_syntax::Fault;
use sqlparser::ast::{self, SelectItem};
use std::collections::HashMap;

pub(crate) struct Session {
    dialect: Dialect,
    variables: HashMap<String, Variable>,
}

impl Session {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, variables: HashMap::new() }
    }

    pub fn run(&mut self, sql: &str, database: &mut dyn Database) -> Result<(), Fault> {
        let statements = self.parse(sql)?;
        self.with_batch(database, |batch| batch.run(&statements).map(drop).map_err(|(_, fault)| fault))
    }

    /// Of one expression, as a column of that type would hold it.
    pub fn value(&mut self, sql: &str, target: &FullType, database: &mut dyn Database) -> Result<SqlValue, Fault> {
        let statements = self.parse(&format!("SELECT ({sql})"))?;
        if let [Statement { kind: Kind::Sql(statement), .. }] = &statements[..]
            && let ast::Statement::Query(query) = &**statement
            && let Some([SelectItem::UnnamedExpr(expr)]) = query.body.as_select().map(|select| &select.projection[..])
        {
            return self.with_batch(database, |batch| Ok(batch.scalar(expr, Some(target))?.0));
        }
        Err(unsupported(sql))
    }

    /// SQLite's SQL that makes that column's value from the text that `mark` stands for.
    pub fn conversion(&mut self, mark: &str, column: &Column, database: &mut dyn Database) -> Result<String, Fault> {
        self.with_batch(database, |batch| Ok(batch.translate(|translator| translator.stored_text(mark, column))?.0))
    }

    /// What an index on these columns must hold, for a query to use it.
    pub fn search_terms(
        &mut self,
        table: &str,
        columns: &[String],
        database: &mut dyn Database,
    ) -> Result<Vec<String>, Fault> {
        self.with_batch(database, |batch| Ok(batch.translate(|translator| translator.search_terms(table, columns))?.0))
    }

    pub fn forget(&mut self, variable: &str) {
        self.variables.remove(&variable.to_lowercase());
    }

    fn parse(&self, sql: &str) -> Result<Vec<Statement>, Fault> {
        parse(sql, self.dialect, &[]).map_err(|(_, message)| Fault::new("sql-syntax", message))
    }

    fn with_batch<T>(&mut self, database: &mut dyn Database, work: impl FnOnce(&mut Batch) -> T) -> T {
        let mut batch = Batch::new(self.dialect, database, Vec::new());
        batch.variables.extend(self.variables.drain());
        let outcome = work(&mut batch);
        self.variables = batch.variables;
        outcome
    }
}
