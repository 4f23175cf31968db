//! Making tables.

use super::Batch;
use crate::translate::quoted;
use crate::{Collation, Column, SqlValue};
use mode_syntax::{Fault, fault};
use sqlparser::ast::{self, Query};

impl Batch<'_> {
    pub(super) fn define(&mut self, name: &str, sql: &str, values: &[SqlValue]) -> Result<(), Fault> {
        self.show(sql);
        self.database.define(name, sql, values)
    }

    fn refuse_existing(&mut self, name: &str) -> Result<(), Fault> {
        match self.database.columns(name)? {
            Some(_) => Err(fault!("sql-table-exists", "{name} 表已经存在", "The table {name} already exists")),
            None => Ok(()),
        }
    }

    pub(super) fn create_table(
        &mut self,
        name: &str,
        temporary: bool,
        columns: &[ast::ColumnDef],
        keys: &[ast::TableConstraint],
        collation: Option<Collation>,
    ) -> Result<(), Fault> {
        self.refuse_existing(name)?;
        let (steps, _) =
            self.translate(|translator| translator.create_table(name, temporary, columns, keys, collation))?;
        steps.iter().try_for_each(|sql| self.define(name, sql, &[]))
    }

    pub(super) fn create_from(&mut self, name: &str, temporary: bool, query: &Query) -> Result<(), Fault> {
        self.refuse_existing(name)?;
        let (relation, bound) = self.translate(|translator| translator.query(query))?;
        self.define(name, &table_definition(name, temporary, &relation.columns), &[])?;
        self.change(name, &format!("INSERT INTO {}\n{}", quoted(name), relation.text), &bound)
    }
}

/// A table with no keys or defaults, in SQLite's SQL.
pub fn table_definition(name: &str, temporary: bool, columns: &[Column]) -> String {
    let columns: Vec<_> =
        columns.iter().map(|column| format!("{} {}", quoted(&column.name), column.full_type().declaration())).collect();
    format!("CREATE TABLE {}.{} ({})", if temporary { "temp" } else { "main" }, quoted(name), columns.join(", "))
}
