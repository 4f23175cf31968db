//! FROM clauses: tables, derived tables and joins.

use super::compare::Asks;
use super::sets::renamed;
use super::{Field, Relation, Source, Sql, Translated, Translator, bare_name, list, numbered, quoted, refuse, same};
use crate::functions::unsupported;
use crate::{Column, Type};
use sqlparser::ast::{
    FunctionArg, FunctionArgExpr, Ident, JoinConstraint, JoinOperator as Join, ObjectName, TableAlias, TableFactor,
    TableWithJoins,
};

impl Translator<'_> {
    /// Adds the tables to the innermost scope.
    pub(super) fn from<'t>(&mut self, tables: impl IntoIterator<Item = &'t TableWithJoins>) -> Translated {
        let tables = tables.into_iter().map(|table| self.joined_tables(table)).collect::<Translated<Vec<_>>>()?;
        Ok(if tables.is_empty() { String::new() } else { format!("\nFROM {}", list(tables)) })
    }

    fn joined_tables(&mut self, tables: &TableWithJoins) -> Translated {
        let mut text = self.table(&tables.relation, false)?;
        for join in &tables.joins {
            let (keyword, constraint) = match &join.join_operator {
                Join::Join(on) | Join::Inner(on) | Join::CrossJoin(on) | Join::StraightJoin(on) => ("JOIN", on),
                Join::Left(on) | Join::LeftOuter(on) => ("LEFT JOIN", on),
                Join::Right(on) | Join::RightOuter(on) => ("RIGHT JOIN", on),
                Join::FullOuter(on) => ("FULL JOIN", on),
                Join::CrossApply => ("JOIN", &JoinConstraint::None),
                Join::OuterApply => ("LEFT JOIN", &JoinConstraint::None),
                _ => return Err(unsupported(join)),
            };
            let table =
                self.table(&join.relation, matches!(join.join_operator, Join::CrossApply | Join::OuterApply))?;
            let condition = match constraint {
                JoinConstraint::None => String::new(),
                JoinConstraint::On(condition) => format!(" ON {}", self.expr(condition)?.text),
                JoinConstraint::Using(names) if matches!(keyword, "JOIN" | "LEFT JOIN") => self.using(names)?,
                JoinConstraint::Natural => return Err(unsupported("NATURAL JOIN")),
                _ => return Err(unsupported(format!("{keyword} … USING"))),
            };
            text += &format!("\n{keyword} {table}{condition}");
        }
        Ok(text)
    }

    fn using(&mut self, names: &[ObjectName]) -> Translated {
        let mut tests = Vec::new();
        for name in names.iter().map(bare_name) {
            let joined = self.scopes.last_mut().and_then(|scope| scope.last_mut());
            let field = joined.and_then(|source| source.fields.iter_mut().find(|field| same(&field.name, &name)));
            let field = field.ok_or_else(|| super::unknown_column(&name, [].iter()))?;
            field.merged = true;
            let right = field.value.clone();
            let left = self.column(None, &Ident::new(name))?;
            tests.push(self.aligned(vec![left, right], Asks::Equality)?.join(" = "));
        }
        Ok(format!(" ON {}", tests.join(" AND ")))
    }

    fn table(&mut self, factor: &TableFactor, applied: bool) -> Translated {
        match factor {
            TableFactor::Table { name, alias, args: Some(arguments), .. } => {
                self.table_function(name, &arguments.args, alias)
            }
            TableFactor::Table { name, alias, version, sample, .. } => {
                refuse(&[(version.is_some(), "FOR SYSTEM_TIME"), (sample.is_some(), "TABLESAMPLE")])?;
                let table = bare_name(name);
                let common = self.common_tables.iter().rfind(|(known, _)| name.0.len() == 1 && same(known, &table));
                let (columns, stored) = match common {
                    Some((_, columns)) => (columns.clone(), None),
                    None if same(&table, "dual") => return Ok("(SELECT 1)".to_owned()),
                    None => (self.table_columns(&table)?, Some(table.clone())),
                };
                let Some(alias) = alias else {
                    self.add_source(&table, stored, columns, None);
                    return Ok(quoted(&table));
                };
                refuse(&[(!alias.columns.is_empty(), &format!("{name} {alias}"))])?;
                self.add_source(&alias.name.value, stored, columns, None);
                Ok(format!("{} AS {}", quoted(&table), quoted(&alias.name.value)))
            }
            TableFactor::Derived { lateral, subquery, alias, .. } => {
                let lateral = *lateral || applied;
                // Only a lateral table sees the tables before it.
                let siblings = if lateral { None } else { self.scopes.pop() };
                let relation = self.query(subquery);
                self.scopes.extend(siblings);
                self.derived(relation?, alias.as_ref(), lateral)
            }
            TableFactor::NestedJoin { table_with_joins, alias: None } => {
                Ok(format!("({})", self.joined_tables(table_with_joins)?))
            }
            TableFactor::Pivot { .. } => Err(unsupported("PIVOT")),
            TableFactor::Unpivot { .. } => Err(unsupported("UNPIVOT")),
            TableFactor::OpenJsonTable { .. } => Err(unsupported("OPENJSON")),
            other => Err(unsupported(other)),
        }
    }

    fn derived(&mut self, relation: Relation, alias: Option<&TableAlias>, lateral: bool) -> Translated {
        let name = alias.map_or_else(|| self.fresh_alias(), |alias| alias.name.value.clone());
        let columns = alias.map_or(Ok(relation.columns.clone()), |alias| renamed(relation.columns.clone(), alias))?;
        if lateral {
            // SQLite has no lateral join, but the argument of json_each may look at the tables before it.
            let names = numbered(columns.len());
            let rows = relation.reshaped(&names, &format!("json_group_array(json_array({}))", names.join(", ")));
            self.add_source(&name, None, columns, Some(|index| format!("value ->> {index}")));
            return Ok(format!("json_each(({rows})) AS {}", quoted(&name)));
        }
        let text = match alias {
            Some(alias) if !alias.columns.is_empty() => {
                relation.reshaped(&columns.iter().map(|column| quoted(&column.name)).collect::<Vec<_>>(), "*")
            }
            _ => relation.text,
        };
        self.add_source(&name, None, columns, None);
        Ok(format!("({text}) AS {}", quoted(&name)))
    }

    fn table_function(
        &mut self,
        name: &ObjectName,
        arguments: &[FunctionArg],
        alias: &Option<TableAlias>,
    ) -> Translated {
        let (text, separator) = match arguments {
            [
                FunctionArg::Unnamed(FunctionArgExpr::Expr(text)),
                FunctionArg::Unnamed(FunctionArgExpr::Expr(separator)),
            ] if same(&name.to_string(), "string_split") => (self.expr(text)?, self.expr(separator)?.text),
            _ => return Err(unsupported(format!("{name}()"))),
        };
        let text = self.textual(text)?.text;
        let alias = alias.as_ref().map_or_else(|| self.fresh_alias(), |alias| alias.name.value.clone());
        self.add_source(&alias, None, vec![Column::new("value", Type::Text)], None);
        Ok(format!("json_each(sql_split({text}, {separator})) AS {}", quoted(&alias)))
    }

    fn fresh_alias(&self) -> String {
        format!("_t{}", self.scopes.iter().map(Vec::len).sum::<usize>())
    }

    pub(super) fn add_source(
        &mut self,
        alias: &str,
        table: Option<String>,
        columns: Vec<Column>,
        read: Option<fn(usize) -> String>,
    ) {
        let field = |(index, column): (usize, Column)| {
            let text = match read {
                Some(read) => format!("({}.{})", quoted(alias), read(index)),
                None => format!("{}.{}", quoted(alias), quoted(&column.name)),
            };
            Field { value: Sql::new(text, column.full_type()), name: column.name, merged: false }
        };
        let fields = columns.into_iter().enumerate().map(field).collect();
        if let Some(scope) = self.scopes.last_mut() {
            scope.push(Source { alias: alias.to_owned(), table, fields });
        }
    }
}
