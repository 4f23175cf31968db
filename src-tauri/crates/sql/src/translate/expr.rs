//! Expressions.

use super::{Sql, Translated, Translator, numbered, text_literal};
use crate::call::{as_call, literal, parameter_index};
use crate::functions::unsupported;
use crate::{Dialect, SqlValue, Type};
use mode_syntax::fault;
use sqlparser::ast::{AccessExpr, BinaryOperator, CaseWhen, Expr, Ident, InTarget, Query, UnaryOperator, Value};

impl Translator<'_> {
    #[recursive::recursive]
    pub(crate) fn expr(&mut self, expr: &Expr) -> Translated<Sql> {
        if let Some(call) = as_call(expr, self.dialect)? {
            return self.call(call, expr);
        }
        let not = |negated: &bool| if *negated { "NOT " } else { "" };
        let text = match expr {
            Expr::Value(value) => return self.value(&value.value),
            Expr::Identifier(name) => return self.identifier(name),
            Expr::CompoundIdentifier(path) => return self.column(path.iter().nth_back(1), &path[path.len() - 1]),
            Expr::Nested(inner) => {
                return self.expr(inner).map(|inner| Sql::new(format!("({})", inner.text), inner.kind));
            }
            Expr::BinaryOp { left, op, right } => return self.binary(left, op, right),
            Expr::UnaryOp { op, expr } => return self.unary(op, expr),
            Expr::Case { operand, conditions, else_result, .. } => {
                return self.case(operand.as_deref(), conditions, else_result.as_deref());
            }
            Expr::Subquery(query) => return self.scalar_query(query),
            Expr::CompoundFieldAccess { root, access_chain } => return self.xml_value(root, access_chain),
            Expr::IsNull(inner) => format!("{} IS NULL", self.expr(inner)?.text),
            Expr::IsNotNull(inner) => format!("{} IS NOT NULL", self.expr(inner)?.text),
            Expr::IsTrue(inner) => format!("{} IS TRUE", self.expr(inner)?.text),
            Expr::IsNotTrue(inner) => format!("{} IS NOT TRUE", self.expr(inner)?.text),
            Expr::IsFalse(inner) => format!("{} IS FALSE", self.expr(inner)?.text),
            Expr::IsNotFalse(inner) => format!("{} IS NOT FALSE", self.expr(inner)?.text),
            Expr::IsDistinctFrom(left, right) => self.compared([&**left, right])?.join(" IS NOT "),
            Expr::IsNotDistinctFrom(left, right) => self.compared([&**left, right])?.join(" IS "),
            Expr::Between { expr, negated, low, high } => {
                let values = self.compared([&**expr, low, high])?;
                format!("{} {}BETWEEN {} AND {}", values[0], not(negated), values[1], values[2])
            }
            Expr::In { expr, target: InTarget::List(items), negated, .. } => {
                let values = self.compared(std::iter::once(&**expr).chain(items))?;
                format!("{} {}IN ({})", values[0], not(negated), values[1..].join(", "))
            }
            Expr::In { expr, target: InTarget::Subquery(query), negated, .. } => {
                format!("{}{}", not(negated), self.in_query(expr, query)?)
            }
            Expr::AnyOp { left, compare_op: BinaryOperator::Eq, right, .. } => match &**right {
                Expr::Subquery(query) => self.in_query(left, query)?,
                _ => return Err(unsupported("= ANY (array)")),
            },
            Expr::Exists { subquery, negated } => format!("{}EXISTS ({})", not(negated), self.query(subquery)?.text),
            Expr::Like { negated, any: false, expr: subject, pattern, escape_char }
            | Expr::ILike { negated, any: false, expr: subject, pattern, escape_char } => {
                let name = if matches!(expr, Expr::Like { .. }) { "like" } else { "ilike" };
                let mut arguments = Vec::new();
                for operand in [subject, pattern].into_iter().chain(escape_char) {
                    let operand = self.expr(operand)?;
                    arguments.push(self.textual(operand).text);
                }
                format!("{}sql_{name}({})", not(negated), arguments.join(", "))
            }
            Expr::RLike { negated, expr, pattern, .. } => {
                format!("{}sql_regexp_like({}, {})", not(negated), self.expr(expr)?.text, self.expr(pattern)?.text)
            }
            Expr::Collate { collation, .. } => return Err(unsupported(format!("COLLATE {collation}"))),
            Expr::AtTimeZone { .. } => return Err(unsupported("AT TIME ZONE")),
            Expr::MatchAgainst { .. } => return Err(unsupported("MATCH … AGAINST")),
            other => return Err(unsupported(other)),
        };
        Ok(Sql::new(text, Type::Bit))
    }

    pub(super) fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Translated<Vec<Sql>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn compared<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Translated<Vec<String>> {
        let values = self.exprs(exprs)?;
        Ok(self.aligned(values))
    }

    fn value(&mut self, value: &Value) -> Translated<Sql> {
        if let Some(index) = parameter_index(value) {
            let value = self.parameters.get(index).cloned().unwrap_or_default();
            let kind = Type::of(&value);
            return Ok(self.bind(value, kind));
        }
        Ok(match (literal(value)?, value) {
            (SqlValue::Null, _) => Sql::new("NULL", Type::Null),
            (SqlValue::Text(text), _) => Sql::new(text_literal(&text), Type::Text),
            (SqlValue::Int(number), Value::Boolean(_)) => Sql::new(number.to_string(), Type::Bit),
            (SqlValue::Int(number), _) => Sql::new(number.to_string(), Type::Int),
            (SqlValue::Real(_), _) => {
                let digits = value.to_string();
                let fraction = digits.split_once('.').filter(|_| !digits.contains(['e', 'E']));
                let kind = fraction.map_or(Type::Float, |(_, fraction)| Type::Decimal(fraction.len().min(15) as u8));
                Sql::new(digits, kind)
            }
        })
    }

    fn identifier(&mut self, name: &Ident) -> Translated<Sql> {
        if name.quote_style.is_some() {
            return self.column(None, name);
        }
        match name.value.to_lowercase().as_str() {
            "@@identity" => Ok(Sql::new("last_insert_rowid()", Type::Int)),
            key if key.starts_with('@') => match self.variables.get(key) {
                Some(variable) => Ok(self.bind(variable.value.clone(), variable.kind)),
                None if key.starts_with("@@") => Err(unsupported(name)),
                None => {
                    Err(fault!("sql-variable", "{name} 在声明之前就被使用", "{name} is used before it is declared"))
                }
            },
            // T-SQL has no such words, but plain SQL scripts do.
            word @ ("true" | "false") => {
                self.column(None, name).or(Ok(Sql::new(u8::from(word == "true").to_string(), Type::Bit)))
            }
            _ => self.column(None, name),
        }
    }

    fn unary(&mut self, op: &UnaryOperator, operand: &Expr) -> Translated<Sql> {
        let operand = self.expr(operand)?;
        Ok(match op {
            UnaryOperator::Not => Sql::new(format!("NOT {}", operand.text), Type::Bit),
            UnaryOperator::Plus => operand,
            UnaryOperator::Minus => {
                let operand = self.number(operand);
                Sql::new(format!("(- {})", operand.text), operand.kind)
            }
            other => return Err(unsupported(other)),
        })
    }

    fn case(&mut self, operand: Option<&Expr>, branches: &[CaseWhen], otherwise: Option<&Expr>) -> Translated<Sql> {
        let tests = operand.into_iter().chain(branches.iter().map(|branch| &branch.condition));
        let mut text = "CASE".to_owned();
        let tests = match operand {
            Some(_) => {
                let mut tests = self.compared(tests)?;
                text = format!("CASE {}", tests.remove(0));
                tests
            }
            None => self.exprs(tests)?.into_iter().map(|test| test.text).collect(),
        };
        let results = self.exprs(branches.iter().map(|branch| &branch.result).chain(otherwise))?;
        let (results, kind) = self.unified(results);
        for (index, result) in results.iter().enumerate() {
            text += &tests
                .get(index)
                .map_or_else(|| format!(" ELSE {result}"), |test| format!(" WHEN {test} THEN {result}"));
        }
        Ok(Sql::new(text + " END", kind))
    }

    fn one_column(&mut self, query: &Query) -> Translated<super::Relation> {
        let relation = self.query(query)?;
        if relation.columns.len() != 1 {
            return Err(fault!("sql-subquery", "此处的子查询只能有一列", "A subquery here must have one column"));
        }
        Ok(relation)
    }

    /// SQLite alone would take the first of several rows, where the servers fail.
    fn scalar_query(&mut self, query: &Query) -> Translated<Sql> {
        let relation = self.one_column(query)?;
        let only = relation.reshaped(&numbered(1), "sql_only(c1, count(*))");
        Ok(Sql::new(format!("({only})"), relation.columns[0].kind))
    }

    fn in_query(&mut self, subject: &Expr, query: &Query) -> Translated {
        let (subject, relation) = (self.expr(subject)?, self.one_column(query)?);
        let values = self.aligned(vec![subject, Sql::new("c1", relation.columns[0].kind)]);
        let rows = if values[1] == "c1" { relation.text } else { relation.reshaped(&numbered(1), &values[1]) };
        Ok(format!("{} IN ({rows})", values[0]))
    }

    /// `(SELECT … FOR XML PATH(''), TYPE).value('.', 'nvarchar(max)')`, the way to join text without escaping it.
    fn xml_value(&mut self, root: &Expr, chain: &[AccessExpr]) -> Translated<Sql> {
        match (root, chain) {
            (Expr::Subquery(query), [AccessExpr::Dot(method)])
                if self.is(Dialect::SqlServer)
                    && query.for_clause.is_some()
                    && method.to_string().to_lowercase().starts_with("value('.',") =>
            {
                Ok(Sql::call("xml_unescape", &[&self.scalar_query(query)?.text], Type::Text))
            }
            _ => Err(unsupported(chain.iter().map(ToString::to_string).collect::<String>())),
        }
    }
}
