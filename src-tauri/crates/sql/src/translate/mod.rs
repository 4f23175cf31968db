//! One statement's tree to SQLite's SQL. Only what is known to mean the same is written; the rest is refused by name.
//!
//! Every expression is typed from the schema, because `+`, `/` and `=` mean different things for different types.

mod aggregate;
mod coerce;
mod expr;
mod from;
mod function;
mod operator;
mod query;
mod schema;
mod write;

use crate::functions::unsupported;
use crate::run::{Column, Database, Variable};
use crate::{Dialect, SqlValue, Type};
use mode_syntax::{Fault, fault};
use sqlparser::ast::{Ident, ObjectName};
use std::collections::HashMap;

/// The collation that a [`Database`] must register, with `compare_ignoring_case`.
pub const COLLATION: &str = "ci";

/// The function that a [`Database`] must register to fail, given a column's name. It is the default of a column whose own
/// cannot be translated, so that only the rows which need that default fail.
pub const NO_DEFAULT: &str = "sql_no_default";

pub(crate) type Translated<T = String> = Result<T, Fault>;

/// An expression in SQLite's SQL.
#[derive(Clone)]
pub(crate) struct Sql {
    pub text: String,
    pub kind: Type,
}

impl Sql {
    fn new(text: impl Into<String>, kind: Type) -> Self {
        Self { text: text.into(), kind }
    }

    /// A call of one of the registered functions.
    fn call(name: &str, arguments: &[&str], kind: Type) -> Self {
        Self::new(format!("sql_{name}({})", arguments.join(", ")), kind)
    }
}

/// A query in SQLite's SQL.
pub(crate) struct Relation {
    pub text: String,
    pub columns: Vec<Column>,
}

/// A table of a FROM clause.
struct Source {
    alias: String,
    /// The stored table behind it, if there is one.
    table: Option<String>,
    fields: Vec<Field>,
}

struct Field {
    name: String,
    value: Sql,
    /// Merged into an earlier table's column by `USING`.
    merged: bool,
}

pub(crate) struct Translator<'a> {
    dialect: Dialect,
    database: &'a mut dyn Database,
    parameters: &'a [SqlValue],
    variables: &'a HashMap<String, Variable>,
    /// The values of `?1`, `?2`, … in what was written.
    pub bound: Vec<SqlValue>,
    /// The FROM clauses in reach, innermost last.
    scopes: Vec<Vec<Source>>,
    /// The select list, where a clause may name its aliases.
    aliases: Vec<(String, Sql)>,
    common_tables: Vec<(String, Vec<Column>)>,
}

impl<'a> Translator<'a> {
    pub fn new(
        dialect: Dialect,
        database: &'a mut dyn Database,
        parameters: &'a [SqlValue],
        variables: &'a HashMap<String, Variable>,
    ) -> Self {
        let (bound, scopes, aliases, common_tables) = Default::default();
        Self { dialect, database, parameters, variables, bound, scopes, aliases, common_tables }
    }

    fn is(&self, dialect: Dialect) -> bool {
        self.dialect == dialect
    }

    fn bind(&mut self, value: SqlValue, kind: Type) -> Sql {
        let known = self.bound.iter().position(|bound| *bound == value);
        let index = known.unwrap_or_else(|| {
            self.bound.push(value);
            self.bound.len() - 1
        });
        Sql::new(format!("?{}", index + 1), kind)
    }

    fn table_columns(&mut self, table: &str) -> Translated<Vec<Column>> {
        self.database.columns(table)?.ok_or_else(|| missing_table(table))
    }

    fn column(&mut self, table: Option<&Ident>, name: &Ident) -> Translated<Sql> {
        for scope in self.scopes.iter().rev() {
            let sources = scope.iter().filter(|source| table.is_none_or(|table| same(&source.alias, &table.value)));
            let mut fields = (sources.flat_map(|source| &source.fields))
                .filter(|field| same(&field.name, &name.value) && (table.is_some() || !field.merged));
            match (fields.next(), fields.next()) {
                (Some(field), None) => return Ok(field.value.clone()),
                (Some(_), Some(_)) => {
                    return Err(fault!(
                        "sql-column",
                        "不止一个表有 {name} 列",
                        "More than one table has a column {name}"
                    ));
                }
                _ => {}
            }
        }
        let alias = self.aliases.iter().find(|(alias, _)| table.is_none() && same(alias, &name.value));
        alias.map(|(_, value)| value.clone()).ok_or_else(|| {
            let written = table.map_or_else(|| name.value.clone(), |table| format!("{}.{}", table.value, name.value));
            unknown_column(
                &written,
                self.scopes.iter().flatten().flat_map(|source| &source.fields).map(|field| &field.name),
            )
        })
    }
}

pub(crate) fn missing_table(table: &str) -> Fault {
    fault!("sql-no-table", "示例数据中没有 {table} 表", "The sample data has no table {table}")
}

fn unknown_column<'a>(name: &str, known: impl Iterator<Item = &'a String>) -> Fault {
    let known = known.take(40).map(String::as_str).collect::<Vec<_>>().join(", ");
    if known.is_empty() {
        return fault!("sql-column", "没有 {name} 列", "There is no column {name}");
    }
    fault!("sql-column", "没有 {name} 列；现有的列：{known}", "There is no column {name}; the columns are {known}")
}

fn same(left: &str, right: &str) -> bool {
    left.eq_ignore_ascii_case(right)
}

/// A name in SQLite's SQL.
pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn text_literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''").replace('\0', "' || char(0) || '"))
}

/// Without its server, database and schema: sample data has one set of tables.
pub(crate) fn bare_name(name: &ObjectName) -> String {
    name.0.last().and_then(|part| part.as_ident()).map(|last| last.value.clone()).unwrap_or_default()
}

/// Refuses the first construct that is present.
fn refuse(constructs: &[(bool, &str)]) -> Translated<()> {
    constructs.iter().find(|(present, _)| *present).map_or(Ok(()), |(_, name)| Err(unsupported(name)))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// `c1, c2, …`.
fn numbered(count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("c{number}")).collect()
}

impl Relation {
    /// `select` sees the columns under `names`, whatever they were called.
    fn reshaped(&self, names: &[String], select: &str) -> String {
        format!("WITH _rows({}) AS ({}) SELECT {select} FROM _rows", names.join(", "), self.text)
    }
}
