//! One statement's tree to SQLite's SQL. Only what is known to mean the same is written; the rest is refused by name.
//!
//! Every expression is typed from the schema, because `+`, `/` and `=` mean different things for different types.

mod aggregate;
mod arithmetic;
mod coerce;
mod compare;
mod expr;
mod from;
mod function;
mod numeric;
mod operator;
mod order;
mod query;
mod schema;
mod sets;
mod write;

pub(crate) use schema::table_collation;

use crate::functions::unsupported;
use crate::run::{Database, Variable};
use crate::{Column, Detail, Dialect, FullType, SqlValue, Type};
use mode_syntax::{Fault, fault};
use sqlparser::ast::{Ident, ObjectName};
use std::collections::HashMap;

/// The name under which a [`Database`] must register [`crate::Collation::group`] of the dialect's usual collation.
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
    pub detail: Detail,
    /// MySQL's CASE shows a number with the places of the branch that gave it. This gives that text.
    spelling: Option<String>,
    /// MySQL's AVG shows fewer places than arithmetic on it sees. This gives them all.
    unrounded: Option<String>,
    /// Its collation follows `COLLATE` in the query, and so overrules a column's.
    names_collation: bool,
}

impl Sql {
    fn new(text: impl Into<String>, full_type: impl Into<FullType>) -> Self {
        let FullType { kind, detail } = full_type.into();
        Self { text: text.into(), kind, detail, spelling: None, unrounded: None, names_collation: false }
    }

    /// A call of one of the registered functions.
    fn call(name: &str, arguments: &[&str], full_type: impl Into<FullType>) -> Self {
        Self::new(format!("sql_{name}({})", arguments.join(", ")), full_type)
    }

    /// In parentheses, unless it is one word.
    fn enclosed(&self) -> Self {
        let text = if self.text.contains(' ') { format!("({})", self.text) } else { self.text.clone() };
        Self { text, ..self.clone() }
    }

    pub fn full_type(&self) -> FullType {
        FullType::new(self.kind, self.detail.clone())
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
    /// Those of the aliases that hide a column of the same name.
    aliases_first: Vec<(String, Sql)>,
    /// A text that is too long for its column fails. Sample scripts are let off, as their lengths are often made up.
    pub checks_lengths: bool,
    /// Whether the SELECT that is being translated has called one.
    has_aggregate: bool,
    common_tables: Vec<(String, Vec<Column>)>,
}

impl<'a> Translator<'a> {
    pub fn new(
        dialect: Dialect,
        database: &'a mut dyn Database,
        parameters: &'a [SqlValue],
        variables: &'a HashMap<String, Variable>,
    ) -> Self {
        let (bound, scopes, aliases, aliases_first, common_tables, checks_lengths, has_aggregate) = Default::default();
        Self {
            dialect,
            database,
            parameters,
            variables,
            bound,
            scopes,
            aliases,
            aliases_first,
            common_tables,
            checks_lengths,
            has_aggregate,
        }
    }

    fn is(&self, dialect: Dialect) -> bool {
        self.dialect == dialect
    }

    fn bind(&mut self, value: SqlValue, kind: FullType) -> Sql {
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

    /// A column of the innermost FROM clause.
    fn own_field(&self, name: &str) -> Option<&Sql> {
        let mut fields = self.scopes.last()?.iter().flat_map(|source| &source.fields);
        fields.find(|field| same(&field.name, name)).map(|field| &field.value)
    }

    fn column(&mut self, table: Option<&Ident>, name: &Ident) -> Translated<Sql> {
        let among = |aliases: &[(String, Sql)]| {
            let alias = aliases.iter().find(|(alias, _)| table.is_none() && same(alias, &name.value));
            alias.map(|(_, value)| value.enclosed())
        };
        // An alias comes after the query's own columns, but before those of the queries around it.
        let unhidden = || among(&self.aliases).filter(|_| self.own_field(&name.value).is_none());
        if let Some(value) = among(&self.aliases_first).or_else(unhidden) {
            return Ok(value);
        }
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
        let written = table.map_or_else(|| name.value.clone(), |table| format!("{}.{}", table.value, name.value));
        let fields = self.scopes.iter().flatten().flat_map(|source| &source.fields);
        Err(unknown_column(&written, fields.map(|field| &field.name)))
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
