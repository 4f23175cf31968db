//! INSERT, UPDATE and DELETE.

use super::{
    Sql, Translated, Translator, bare_name, list, numbered, quoted, refuse, same, text_literal, unknown_column,
};
use crate::functions::{refusal, unsupported};
use crate::{Column, Dialect};
use mode_syntax::{fault, msg};
use sqlparser::ast::{
    AssignmentTarget, Delete, Expr, FromTable, Insert, ObjectName, OnConflictAction, OnInsert, OrderByExpr, SetExpr,
    Statement, TableFactor, TableObject, TableWithJoins, Update, UpdateTableFromKind, With,
};

/// A statement that changes the rows of one table.
pub(crate) struct Write {
    pub table: String,
    pub text: String,
}

/// The rows that an UPDATE or DELETE chooses.
struct Choice {
    table: String,
    alias: String,
    /// From FROM to LIMIT.
    clauses: String,
}

impl Translator<'_> {
    pub(crate) fn write(&mut self, statement: &Statement, with: Option<&With>) -> Translated<Write> {
        let with = self.with(with)?;
        let write = match statement {
            Statement::Insert(insert) => self.insert(insert)?,
            Statement::Update(update) => self.update(update)?,
            Statement::Delete(delete) => self.delete(delete)?,
            other => return Err(unsupported(other)),
        };
        Ok(Write { text: with + &write.text, ..write })
    }

    fn insert(&mut self, insert: &Insert) -> Translated<Write> {
        let (TableObject::TableName(name), Some(source)) = (&insert.table, &insert.source) else {
            return Err(unsupported(insert));
        };
        refuse(&[(insert.returning.is_some(), "RETURNING"), (insert.output.is_some(), "OUTPUT")])?;
        let verb = match &insert.on {
            None if insert.replace_into => "REPLACE",
            None if insert.ignore => "INSERT OR IGNORE",
            None if insert.or.is_none() => "INSERT",
            Some(OnInsert::OnConflict(conflict)) if conflict.action == OnConflictAction::DoNothing => {
                "INSERT OR IGNORE"
            }
            Some(other) => return Err(unsupported(other.to_string().trim())),
            None => return Err(unsupported("INSERT OR …")),
        };
        let table = bare_name(name);
        let all = self.table_columns(&table)?;
        let targets = |count: usize| -> Translated<Vec<Column>> {
            let columns: Vec<_> = match insert.columns.is_empty() {
                true => all.iter().filter(|column| !column.identity || count == all.len()).cloned().collect(),
                false => insert.columns.iter().map(|name| find_column(&all, name)).collect::<Translated<_>>()?,
            };
            let wanted = columns.len();
            if wanted != count {
                return Err(fault!(
                    "sql-column",
                    "{table} 需要 {wanted} 个值，却给了 {count} 个",
                    "{table} takes {wanted} values, not {count}"
                ));
            }
            Ok(columns)
        };
        let (columns, rows) = if let SetExpr::Values(values) = &*source.body {
            let (mut columns, mut rows) = (Vec::new(), Vec::new());
            for row in &values.rows {
                if columns.len() != row.content.len() {
                    columns = targets(row.content.len())?;
                }
                let values =
                    row.content.iter().zip(&columns).map(|(value, column)| Ok(self.assigned(value, column)?.text));
                rows.push(format!("({})", list(values.collect::<Translated<Vec<_>>>()?)));
            }
            (columns, format!("VALUES {}", list(rows)))
        } else {
            let relation = self.query(source)?;
            let (columns, names) = (targets(relation.columns.len())?, numbered(relation.columns.len()));
            let values = (names.iter().zip(&relation.columns).zip(&columns))
                .map(|((name, from), to)| Ok(self.stored(Sql::new(name, from.full_type()), to)?.text));
            let rows = relation.reshaped(&names, &list(values.collect::<Translated<Vec<_>>>()?));
            (columns, rows)
        };
        let names = list(columns.iter().map(|column| quoted(&column.name)));
        Ok(Write { text: format!("{verb} INTO {} ({names})\n{rows}", quoted(&table)), table })
    }

    fn assigned(&mut self, value: &Expr, column: &Column) -> Translated<Sql> {
        if matches!(value, Expr::Identifier(word) if word.quote_style.is_none() && same(&word.value, "default")) {
            return if column.identity { Ok(Sql::new("NULL", column.kind)) } else { Err(unsupported("DEFAULT")) };
        }
        let value = self.passed(value)?;
        self.stored(value, column)
    }

    /// A value as that column keeps it.
    pub(crate) fn stored(&self, value: Sql, column: &Column) -> Translated<Sql> {
        let target = column.full_type();
        let mut value = self.converted(value, target.clone())?;
        let chars = target.chars();
        if let Some(length) = chars.length.filter(|_| self.checks_lengths) {
            let arguments = [length.to_string(), u8::from(chars.counts_bytes).to_string(), text_literal(&column.name)];
            value = Sql::call("fitting", &[&value.text, &arguments.join(", ")], value.kind);
        }
        match chars.length.filter(|_| chars.is_fixed) {
            Some(length) => {
                let arguments = format!("{length}, {}", u8::from(chars.counts_bytes));
                Ok(Sql::call("padded", &[&value.text, &arguments], target))
            }
            None => Ok(Sql::new(value.text, target)),
        }
    }

    /// MySQL assigns from left to right, so what follows reads the new value.
    fn reassign(&mut self, alias: &str, column: &str, value: &Sql) {
        let sources = self.scopes.last_mut().into_iter().flatten().filter(|source| source.alias == alias);
        for field in sources.flat_map(|source| &mut source.fields).filter(|field| field.name == column) {
            field.value = value.enclosed();
        }
    }

    fn update(&mut self, update: &Update) -> Translated<Write> {
        refuse(&[(update.returning.is_some(), "RETURNING"), (update.output.is_some(), "OUTPUT")])?;
        let others = match &update.from {
            Some(UpdateTableFromKind::BeforeSet(tables) | UpdateTableFromKind::AfterSet(tables)) => tables.as_slice(),
            None => &[],
        };
        let choice =
            self.choose(&update.table, others, update.selection.as_ref(), &update.order_by, update.limit.as_ref())?;
        let columns = self.table_columns(&choice.table)?;
        let (mut settings, mut values) = (Vec::new(), Vec::new());
        let has_joins = self.scopes.last().is_some_and(|sources| sources.len() > 1);
        // What a later assignment must not read: a value that would be drawn again, or one whose turn is not defined.
        let mut unreadable: Vec<String> = Vec::new();
        for (assignment, name) in update.assignments.iter().zip(numbered(update.assignments.len())) {
            let column =
                match &assignment.target {
                    AssignmentTarget::ColumnName(target)
                        if target.0.iter().nth_back(1).and_then(|part| part.as_ident()).is_none_or(|table| {
                            same(&table.value, &choice.alias) || same(&table.value, &choice.table)
                        }) =>
                    {
                        find_column(&columns, target)?
                    }
                    other => return Err(unsupported(format!("SET {other}"))),
                };
            settings.push(format!("{} = _new.{name}", quoted(&column.name)));
            let value = self.assigned(&assignment.value, &column)?;
            if let Some(earlier) = unreadable.iter().find(|earlier| value.text.contains(&marked(earlier))) {
                return Err(refusal(&msg!(
                    "在同一个 SET 里读取刚赋值的 {earlier}",
                    "Reading {earlier} in the SET that assigns it"
                )));
            }
            if self.is(Dialect::MySql)
                && (has_joins || ["sql_rand(", "sql_newid("].iter().any(|it| value.text.contains(it)))
            {
                self.reassign(&choice.alias, &column.name, &Sql::new(marked(&column.name), column.full_type()));
                unreadable.push(column.name);
            } else if self.is(Dialect::MySql) {
                self.reassign(&choice.alias, &column.name, &value);
            }
            values.push(format!("{} AS {name}", value.text));
        }
        let (table, alias) = (quoted(&choice.table), quoted(&choice.alias));
        let rows = format!("SELECT {alias}.rowid AS id, {}{}", list(values), choice.clauses);
        let text =
            format!("UPDATE {table} SET {}\nFROM ({rows}) AS _new\nWHERE {table}.rowid = _new.id", list(settings));
        Ok(Write { table: choice.table, text })
    }

    fn delete(&mut self, delete: &Delete) -> Translated<Write> {
        refuse(&[(delete.returning.is_some(), "RETURNING"), (delete.output.is_some(), "OUTPUT")])?;
        let (FromTable::WithFromKeyword(from) | FromTable::WithoutKeyword(from)) = &delete.from;
        let (filter, order, limit) = (delete.selection.as_ref(), &delete.order_by, delete.limit.as_ref());
        let choice = match (&delete.tables[..], &from[..]) {
            ([], [target]) => self.choose(target, delete.using.as_deref().unwrap_or_default(), filter, order, limit)?,
            ([name], _) => {
                self.scopes.push(Vec::new());
                let from = self.from(from)?;
                self.choice(&bare_name(name), from, filter, order, limit)?
            }
            _ => return Err(unsupported(delete)),
        };
        let rows = format!("SELECT {}.rowid{}", quoted(&choice.alias), choice.clauses);
        Ok(Write {
            text: format!("DELETE FROM {} WHERE rowid IN ({rows})", quoted(&choice.table)),
            table: choice.table,
        })
    }

    fn choose(
        &mut self,
        target: &TableWithJoins,
        others: &[TableWithJoins],
        filter: Option<&Expr>,
        order: &[OrderByExpr],
        limit: Option<&Expr>,
    ) -> Translated<Choice> {
        let TableFactor::Table { name, alias, .. } = &target.relation else { return Err(unsupported(target)) };
        let name = alias.as_ref().map_or_else(|| bare_name(name), |alias| alias.name.value.clone());
        // T-SQL names its target again in FROM, by table or by alias.
        let mut factors =
            others.iter().flat_map(|tables| tables.joins.iter().map(|join| &join.relation).chain([&tables.relation]));
        let named_again = alias.is_none()
            && self.is(Dialect::SqlServer)
            && factors.any(|factor| {
                matches!(factor, TableFactor::Table { name: table, alias, .. }
                    if same(&bare_name(table), &name) || alias.as_ref().is_some_and(|alias| same(&alias.name.value, &name)))
            });
        self.scopes.push(Vec::new());
        let from = self.from((!named_again).then_some(target).into_iter().chain(others))?;
        self.choice(&name, from, filter, order, limit)
    }

    fn choice(
        &mut self,
        name: &str,
        from: String,
        filter: Option<&Expr>,
        order: &[OrderByExpr],
        limit: Option<&Expr>,
    ) -> Translated<Choice> {
        let sources = || self.scopes.last().into_iter().flatten();
        let source = (sources().find(|source| same(&source.alias, name)))
            .or_else(|| sources().find(|source| source.table.as_ref().is_some_and(|table| same(table, name))));
        let (alias, table) = (source.and_then(|source| Some((source.alias.clone(), source.table.clone()?))))
            .ok_or_else(|| unsupported(format!("UPDATE / DELETE {name}")))?;
        let mut clauses = from + &self.clause("WHERE", filter)? + &self.order_by(order, &[])?;
        if let Some(limit) = limit {
            clauses += &format!(" LIMIT {}", self.row_count(limit)?);
        }
        Ok(Choice { table, alias, clauses })
    }
}

/// Stands for a column in a translation that is then refused. No literal has a NUL.
fn marked(column: &str) -> String {
    format!("\0{column}\0")
}

fn find_column(columns: &[Column], name: &ObjectName) -> Translated<Column> {
    let name = bare_name(name);
    let found = columns.iter().find(|column| same(&column.name, &name));
    found.cloned().ok_or_else(|| unknown_column(&name, columns.iter().map(|column| &column.name)))
}
