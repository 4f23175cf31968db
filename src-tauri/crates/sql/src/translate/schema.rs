//! CREATE TABLE. Keys, NOT NULL, defaults and identities are kept; foreign keys, checks and lengths are not.

use super::{COLLATION, Translated, Translator, list, quoted, text_literal};
use crate::functions::unsupported;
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

    fn column_definition(&mut self, column: &ColumnDef) -> Translated {
        let kind = match Type::declared(&column.data_type.to_string()) {
            Type::Numeric if !self.is(Dialect::PostgreSql) => Type::Decimal(0),
            Type::Numeric => Type::Float,
            kind => kind,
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
                    let value = self.expr(value)?;
                    text += &format!(" DEFAULT ({})", self.converted(value, kind).text);
                }
                generated @ ColumnOption::Generated { .. } => return Err(unsupported(generated)),
                _ => {}
            }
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
