//! CREATE TABLE. Keys, NOT NULL, defaults, identities and computed columns are kept; foreign keys, checks and lengths are not.

use super::{COLLATION, NO_DEFAULT, Sql, Translated, Translator, list, quoted, same, text_literal, unknown_column};
use crate::functions::unsupported;
use crate::run::Column;
use crate::{Dialect, Type};
use sqlparser::ast::{
    ColumnDef, ColumnOption, Expr, IdentityPropertyFormatKind, IdentityPropertyKind, IndexColumn, TableConstraint,
};

impl Translator<'_> {
    /// The statements that make the table.
    pub(crate) fn create_table(
        &mut self,
        name: &str,
        temporary: bool,
        columns: &[ColumnDef],
        constraints: &[TableConstraint],
    ) -> Translated<Vec<String>> {
        let (mut items, mut seed) = (Vec::new(), None);
        // A computed column reads the others by their bare names.
        let typed = columns.iter().map(|column| Column::new(&column.name.value, self.column_type(column))).collect();
        self.scopes.push(Vec::new());
        self.add_source(name, None, typed, None);
        for field in self.scopes.iter_mut().flatten().flat_map(|source| &mut source.fields) {
            field.value.text = quoted(&field.name);
        }
        for column in columns {
            items.push(match identity_seed(column)? {
                Some(first) => {
                    seed = Some(first);
                    format!("{} INTEGER PRIMARY KEY AUTOINCREMENT", quoted(&column.name.value))
                }
                None => self.column_definition(column)?,
            });
        }
        for constraint in constraints {
            match constraint {
                TableConstraint::PrimaryKey(key) => items.push(unique(&key.columns)?),
                TableConstraint::Unique(key) => items.push(unique(&key.columns)?),
                _ => {}
            }
        }
        let schema = if temporary { "temp" } else { "main" };
        let create = format!("CREATE TABLE {schema}.{} ({})", quoted(name), list(items));
        let seed = seed.filter(|first| *first != 1).map(|first| {
            format!("INSERT INTO {schema}.sqlite_sequence VALUES ({}, {})", text_literal(name), first.saturating_sub(1))
        });
        Ok([create].into_iter().chain(seed).collect())
    }

    /// What a column of that type holds for a text.
    pub(crate) fn stored(&self, text: &str, kind: Type) -> String {
        self.converted(Sql::new(text, Type::Text), kind).text
    }

    /// Each column as a comparison with its like reads it.
    pub(crate) fn search_terms(&mut self, table: &str, names: &[String]) -> Translated<Vec<String>> {
        let columns = self.table_columns(table)?;
        let term = |name: &String| {
            let column = columns.iter().find(|column| same(&column.name, name));
            let column = column.ok_or_else(|| unknown_column(name, columns.iter().map(|column| &column.name)))?;
            let value = Sql::new(quoted(&column.name), column.kind);
            Ok(self.aligned(vec![value.clone(), value]).remove(0))
        };
        names.iter().map(term).collect()
    }

    fn column_type(&self, column: &ColumnDef) -> Type {
        match Type::declared(&column.data_type.to_string()) {
            Type::Numeric if !self.is(Dialect::PostgreSql) => Type::Decimal(0),
            Type::Numeric => Type::Float,
            kind => kind,
        }
    }

    fn column_definition(&mut self, column: &ColumnDef) -> Translated {
        let formula = column.options.iter().find_map(|option| match &option.option {
            ColumnOption::Generated { generation_expr, .. } => generation_expr.as_ref(),
            _ => None,
        });
        let formula = formula.map(|formula| self.expr(formula)).transpose()?;
        let kind = match (self.column_type(column), &formula) {
            (Type::Any, Some(formula)) => formula.kind,
            (declared, _) => declared,
        };
        let mut text = format!("{} {}", quoted(&column.name.value), kind.declaration());
        if kind == Type::Text && !self.is(Dialect::PostgreSql) {
            text += &format!(" COLLATE {COLLATION}");
        }
        for option in &column.options {
            match &option.option {
                ColumnOption::NotNull => text += " NOT NULL",
                ColumnOption::PrimaryKey(_) => text += " NOT NULL UNIQUE",
                ColumnOption::Unique(_) => text += " UNIQUE",
                ColumnOption::Default(value) => {
                    let value = match self.expr(value) {
                        Ok(value) => self.converted(value, kind).text,
                        Err(_) => format!("{NO_DEFAULT}({})", text_literal(&column.name.value)),
                    };
                    text += &format!(" DEFAULT ({value})");
                }
                _ => {}
            }
        }
        if let Some(formula) = formula {
            text += &format!(" AS ({}) STORED", self.converted(formula, kind).text);
        }
        Ok(text)
    }
}

/// The first value of a column that numbers its rows.
fn identity_seed(column: &ColumnDef) -> Translated<Option<i64>> {
    for option in &column.options {
        match &option.option {
            ColumnOption::Identity(
                IdentityPropertyKind::Identity(identity) | IdentityPropertyKind::Autoincrement(identity),
            ) => {
                let Some(IdentityPropertyFormatKind::FunctionCall(numbers)) = &identity.parameters else {
                    return Ok(Some(1));
                };
                let seed = numbers.seed.to_string().parse().ok().filter(|_| numbers.increment.to_string() == "1");
                return seed.map(Some).ok_or_else(|| unsupported(&option.option));
            }
            ColumnOption::Generated { generation_expr: None, .. } => return Ok(Some(1)),
            ColumnOption::DialectSpecific(words) if words.iter().any(|word| word.to_string().contains("INCREMENT")) => {
                return Ok(Some(1));
            }
            _ => {}
        }
    }
    Ok(column.data_type.to_string().to_lowercase().ends_with("serial").then_some(1))
}

fn unique(key: &[IndexColumn]) -> Translated {
    let names = key.iter().map(|part| match &part.column.expr {
        Expr::Identifier(name) => Ok(quoted(&name.value)),
        other => Err(unsupported(format!("UNIQUE ({other})"))),
    });
    Ok(format!("UNIQUE ({})", list(names.collect::<Translated<Vec<_>>>()?)))
}
