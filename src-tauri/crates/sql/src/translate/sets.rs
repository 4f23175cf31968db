//! UNION, INTERSECT, EXCEPT, VALUES and common table expressions.

use super::query::Rows;
use super::{Relation, Sql, Translated, Translator, list, numbered, quoted};
use crate::functions::{refusal, unsupported};
use crate::{Column, Dialect, FullType, Type};
use mode_syntax::{fault, msg};
use sqlparser::ast::{OrderByExpr, SetExpr, SetOperator, SetQuantifier, TableAlias, Values, With};

/// One SELECT of a chain of set operations.
struct Operand {
    /// What joins it to those before it, such as `UNION ALL`.
    operator: String,
    rows: Rows,
}

impl Translator<'_> {
    pub(super) fn with(&mut self, with: Option<&With>) -> Translated {
        let Some(with) = with else { return Ok(String::new()) };
        let mut tables = Vec::new();
        for table in &with.cte_tables {
            let name = &table.alias.name.value;
            let index = self.common_tables.len();
            // A table that names itself gets its columns from its first part.
            let mut anchor = Vec::new();
            if let SetExpr::SetOperation { left, .. } = &*table.query.body {
                let mut first = left;
                while let SetExpr::SetOperation { left, .. } = &**first {
                    first = left;
                }
                let bound = self.bound.len();
                anchor = renamed(self.operand(first)?.columns(), &table.alias)?;
                self.bound.truncate(bound);
                self.common_tables.push((name.clone(), anchor.clone()));
            }
            let relation = self.query(&table.query)?;
            let columns = renamed(relation.columns, &table.alias)?;
            let is_recursive = relation.text.to_lowercase().contains(&quoted(&name.to_lowercase()));
            if is_recursive && anchor.iter().zip(&columns).any(|(first, all)| changes_type(first.kind, all.kind)) {
                return Err(refusal(&msg!(
                    "列的类型在递归中改变的 {name}",
                    "A column that changes its type as {name} recurs"
                )));
            }
            let names = list(columns.iter().map(|column| quoted(&column.name)));
            tables.push(format!("{}({names}) AS ({})", quoted(name), relation.text));
            self.common_tables.truncate(index);
            self.common_tables.push((name.clone(), columns));
        }
        Ok(format!("WITH {}\n", list(tables)))
    }

    /// Any body but a plain SELECT. Each column is converted to the type that all operands share.
    pub(super) fn set_operation(&mut self, body: &SetExpr, order: &[OrderByExpr]) -> Translated<Relation> {
        let mut operands = Vec::new();
        self.operands(body, String::new(), &mut operands)?;
        let names = operands[0].rows.columns().into_iter().map(|column| column.name);
        let types = self.column_types(operands.iter().map(|operand| operand.rows.values()))?;
        let columns: Vec<_> = names.zip(&types).map(|(name, shared)| Column::new(name, shared.clone())).collect();
        let is_compared = operands[1..].iter().any(|operand| !operand.operator.contains("ALL"));
        let mut text = String::new();
        for Operand { operator, mut rows } in operands {
            for ((_, value), shared) in rows.items.iter_mut().zip(&types) {
                *value = Sql::new(self.widened(value.clone(), shared)?.text, shared.clone());
            }
            text += &operator;
            text += &self.written(rows, is_compared)?.text;
        }
        let relation = Relation { text, columns };
        if order.is_empty() {
            return Ok(relation);
        }
        let mut rows = enclosed(relation);
        rows.clauses += &self.order_by(order, &rows.items)?;
        self.written(rows, false)
    }

    #[recursive::recursive]
    fn operands(&mut self, body: &SetExpr, operator: String, into: &mut Vec<Operand>) -> Translated<()> {
        let SetExpr::SetOperation { left, op, set_quantifier, right } = body else {
            into.push(Operand { operator, rows: self.operand(body)? });
            return Ok(());
        };
        let next = match (op, set_quantifier) {
            (SetOperator::Union, SetQuantifier::All) => "\nUNION ALL ".to_owned(),
            (_, SetQuantifier::None | SetQuantifier::Distinct) if *op != SetOperator::Minus => format!("\n{op} "),
            _ => return Err(unsupported(format!("{op} {set_quantifier}"))),
        };
        self.operands(left, operator, into)?;
        into.push(Operand { operator: next, rows: self.operand(right)? });
        Ok(())
    }

    fn operand(&mut self, body: &SetExpr) -> Translated<Rows> {
        Ok(match body {
            SetExpr::Select(select) if select.top.is_none() => self.select(select, &[])?,
            SetExpr::Select(select) => {
                let rows = self.select(select, &[])?;
                enclosed(self.written(rows, false)?)
            }
            SetExpr::Query(query) => enclosed(self.query(query)?),
            SetExpr::SetOperation { .. } => enclosed(self.set_operation(body, &[])?),
            SetExpr::Values(values) => enclosed(self.values(values)?),
            other => return Err(unsupported(other)),
        })
    }

    fn values(&mut self, values: &Values) -> Translated<Relation> {
        let rows = values.rows.iter().map(|row| self.exprs(&row.content)).collect::<Translated<Vec<_>>>()?;
        let types = self.column_types(rows.iter().map(|row| row.iter().collect()))?;
        let mut written = Vec::new();
        for row in rows {
            let row = row.into_iter().zip(&types).map(|(value, shared)| Ok(self.widened(value, shared)?.text));
            written.push(format!("({})", list(row.collect::<Translated<Vec<_>>>()?)));
        }
        let (prefix, first) = if self.is(Dialect::MySql) { ("column_", 0) } else { ("column", 1) };
        let names = (first..).map(|number: u32| format!("{prefix}{number}"));
        let columns = names.zip(types).map(|(name, shared)| Column::new(name, shared)).collect();
        Ok(Relation { text: format!("VALUES {}", list(written)), columns })
    }

    fn column_types<'v>(&self, rows: impl Iterator<Item = Vec<&'v Sql>>) -> Translated<Vec<FullType>> {
        let rows: Vec<_> = rows.collect();
        let width = rows.first().map_or(0, Vec::len);
        if let Some(other) = rows.iter().map(Vec::len).find(|other| *other != width) {
            return Err(fault!(
                "sql-column",
                "一部分有 {width} 列，另一部分却有 {other} 列",
                "One part has {width} columns, and another has {other}"
            ));
        }
        Ok((0..width).map(|index| self.shared_type(rows.iter().map(|row| row[index].full_type()))).collect())
    }
}

/// The recursive part was translated for the first part's types.
fn changes_type(first: Type, all: Type) -> bool {
    first != all && !(first.is_integer() && all.is_integer()) && all != Type::Any
}

/// A SELECT of a query's rows, which can stand where the query itself cannot.
fn enclosed(relation: Relation) -> Rows {
    let names = numbered(relation.columns.len());
    let item = |(name, column): (&String, &Column)| {
        (column.name.clone(), Sql::new(format!("_part.{name}"), column.full_type()))
    };
    Rows {
        items: names.iter().zip(&relation.columns).map(item).collect(),
        is_distinct: false,
        clauses: format!(" FROM ({}) AS _part", relation.reshaped(&names, "*")),
    }
}

/// The columns under the names of `AS t(a, b)`, if there are any.
pub(super) fn renamed(mut columns: Vec<Column>, alias: &TableAlias) -> Translated<Vec<Column>> {
    let (table, named, found) = (&alias.name, alias.columns.len(), columns.len());
    if named != 0 && named != found {
        return Err(fault!(
            "sql-column",
            "{table} 有 {found} 列，却给了 {named} 个列名",
            "{table} has {found} columns but {named} names"
        ));
    }
    for (column, given) in columns.iter_mut().zip(&alias.columns) {
        column.name.clone_from(&given.name.value);
    }
    Ok(columns)
}
