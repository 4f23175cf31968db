//! CREATE TABLE. Keys, NOT NULL, defaults, identities and computed columns are kept; foreign keys and checks are not.

use super::{NO_DEFAULT, Sql, Translated, Translator, list, quoted, same, text_literal, unknown_column};
use crate::column::type_note;
use crate::functions::unsupported;
use crate::{Collation, Column, Dialect, FullType, Type};
use sqlparser::ast::{
    ColumnDef, ColumnOption, CreateTableOptions, Expr, IdentityPropertyFormatKind, IdentityPropertyKind, IndexColumn,
    SqlOption, TableConstraint,
};

impl Translator<'_> {
    /// The statements that make the table.
    pub(crate) fn create_table(
        &mut self,
        name: &str,
        temporary: bool,
        columns: &[ColumnDef],
        constraints: &[TableConstraint],
        collation: Option<Collation>,
    ) -> Translated<Vec<String>> {
        let (mut items, mut seed) = (Vec::new(), None);
        // A computed column reads the others by their bare names.
        let typed = columns.iter().map(|column| self.declared_column(column, collation)).collect();
        self.scopes.push(Vec::new());
        self.add_source(name, None, typed, None);
        for field in self.scopes.iter_mut().flatten().flat_map(|source| &mut source.fields) {
            field.value.text = quoted(&field.name);
        }
        for column in columns {
            items.push(match identity_seed(column)? {
                Some(first) => {
                    seed = Some(first);
                    let note = type_note(
                        &[self.declared_column(column, None)]
                            .into_iter()
                            .filter(|it| it.kind.is_integer())
                            .collect::<Vec<_>>(),
                    );
                    format!("{} INTEGER PRIMARY KEY AUTOINCREMENT {note}", quoted(&column.name.value))
                }
                None => self.column_definition(column, collation)?,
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

    /// What that column holds for a text.
    pub(crate) fn stored_text(&self, text: &str, column: &Column) -> Translated {
        Ok(self.stored(Sql::new(text, Type::Text), column)?.text)
    }

    /// Each column as a comparison with its like reads it.
    pub(crate) fn search_terms(&mut self, table: &str, names: &[String]) -> Translated<Vec<String>> {
        let columns = self.table_columns(table)?;
        let term = |name: &String| {
            let column = columns.iter().find(|column| same(&column.name, name));
            let column = column.ok_or_else(|| unknown_column(name, columns.iter().map(|column| &column.name)))?;
            let value = Sql::new(quoted(&column.name), column.full_type());
            let shared = self.comparison_type(std::slice::from_ref(&value));
            Ok(self.comparable(value, &shared)?.text + &self.collate_clause(&shared))
        };
        names.iter().map(term).collect()
    }

    /// `collation` is the table's.
    pub(crate) fn declared_column(&self, column: &ColumnDef, collation: Option<Collation>) -> Column {
        let options = || column.options.iter().map(|option| &option.option);
        let named = options().find_map(|option| match option {
            ColumnOption::Collation(name) => Some(Collation::declared(&name.to_string(), self.dialect)),
            _ => None,
        });
        let of_character_set = options().find_map(|option| match option {
            ColumnOption::CharacterSet(name) => Some(Collation::of_character_set(&name.to_string())),
            _ => None,
        });
        let declared = FullType::declared(&column.data_type.to_string(), self.dialect);
        Column::new(&column.name.value, declared.collated(named.or(of_character_set).or(collation)))
    }

    fn column_definition(&mut self, column: &ColumnDef, collation: Option<Collation>) -> Translated {
        let formula = column.options.iter().find_map(|option| match &option.option {
            ColumnOption::Generated { generation_expr, .. } => generation_expr.as_ref(),
            _ => None,
        });
        let formula = formula.map(|formula| self.expr(formula)).transpose()?;
        let declared = match (self.declared_column(column, collation), &formula) {
            (Column { name, kind: Type::Any, .. }, Some(formula)) => Column::new(name, formula.full_type()),
            (declared, _) => declared,
        };
        let mut text = format!("{} {}", quoted(&declared.name), declared.full_type().declaration());
        if declared.kind != Type::Any {
            text += &self.collate_clause(&declared.full_type());
        }
        for option in &column.options {
            match &option.option {
                ColumnOption::NotNull => text += " NOT NULL",
                ColumnOption::PrimaryKey(_) => text += " NOT NULL UNIQUE",
                ColumnOption::Unique(_) => text += " UNIQUE",
                ColumnOption::Default(value) => {
                    let value = match self.passed(value).and_then(|value| self.stored(value, &declared)) {
                        Ok(value) => value.text,
                        Err(_) => format!("{NO_DEFAULT}({})", text_literal(&column.name.value)),
                    };
                    text += &format!(" DEFAULT ({value})");
                }
                _ => {}
            }
        }
        if let Some(formula) = formula {
            text += &format!(" AS ({}) STORED", self.stored(formula, &declared)?.text);
        }
        Ok(text)
    }
}

/// What MySQL's `DEFAULT CHARSET=… COLLATE=…` gives the text columns that name none.
pub(crate) fn table_collation(options: &CreateTableOptions, dialect: Dialect) -> Option<Collation> {
    let CreateTableOptions::Plain(options) = options else { return None };
    let value_of = |ending: &[&str]| {
        options.iter().find_map(|option| match option {
            SqlOption::KeyValue { key, value } if ending.iter().any(|end| key.to_string().ends_with(end)) => {
                Some(value.to_string())
            }
            _ => None,
        })
    };
    let named = value_of(&["COLLATE"]).map(|name| Collation::declared(&name, dialect));
    named.or_else(|| value_of(&["CHARSET", "CHARACTER SET"]).map(|name| Collation::of_character_set(&name)))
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
