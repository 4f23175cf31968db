//! Expressions.

use super::compare::Asks;
use super::{Sql, Translated, Translator, numbered, text_literal};
use crate::call::{as_call, literal, parameter_index};
use crate::functions::{Function, refusal, unsupported};
use crate::{Chars, Collation, Detail, Dialect, FullType, SqlValue, Type};
use mode_syntax::{fault, msg};
use sqlparser::ast::{AccessExpr, BinaryOperator, CaseWhen, Expr, Ident, InTarget, Query, UnaryOperator, Value};

/// An alias or an average repeats what it stands for, so nesting them doubles the text at each level.
const MAX_TEXT_BYTES: usize = 2 * crate::functions::MAX_TEXT_BYTES;

impl Translator<'_> {
    /// A value that is computed with.
    pub(crate) fn expr(&mut self, expr: &Expr) -> Translated<Sql> {
        let value = self.passed(expr)?;
        if value.detail == Detail::Opaque {
            return Err(refusal(&msg!("用 {expr} 这种类型的值做计算", "Computing with a value of the type of {expr}")));
        }
        if value.text.len() > MAX_TEXT_BYTES {
            return Err(fault!("sql-too-large", "表达式过于复杂", "An expression is too intricate"));
        }
        Ok(value)
    }

    /// A value that is only passed on, and so may be of any type.
    #[recursive::recursive]
    pub(crate) fn passed(&mut self, expr: &Expr) -> Translated<Sql> {
        // `ORDER BY CONVERT(name USING gbk)` is how MySQL is asked to sort by pinyin.
        if let Expr::Convert { expr, data_type: None, charset: Some(charset), .. } = expr {
            let value = self.expr(expr)?;
            let collation = Collation::of_character_set(&charset.to_string());
            return Ok(Sql::new(self.textual(value)?.text, FullType::from(Type::Text).collated(Some(collation))));
        }
        if let Some(call) = as_call(expr, self.dialect)? {
            return self.call(call, expr);
        }
        let not = |negated: &bool| if *negated { "NOT " } else { "" };
        let text = match expr {
            Expr::Value(value) => return self.value(&value.value),
            Expr::Identifier(name) => return self.identifier(name),
            Expr::CompoundIdentifier(path) => return self.column(path.iter().nth_back(1), &path[path.len() - 1]),
            Expr::Nested(inner) => return Ok(self.passed(inner)?.enclosed()),
            Expr::BinaryOp { left, op, right } => return self.binary(left, op, right),
            Expr::UnaryOp { op, expr } => return self.unary(op, expr),
            Expr::Case { operand, conditions, else_result, .. } => {
                return self.case(operand.as_deref(), conditions, else_result.as_deref());
            }
            Expr::Subquery(query) => return self.scalar_query(query),
            Expr::CompoundFieldAccess { root, access_chain } => return self.xml_value(root, access_chain),
            Expr::IsNull(inner) => format!("{} IS NULL", self.passed(inner)?.text),
            Expr::IsNotNull(inner) => format!("{} IS NOT NULL", self.passed(inner)?.text),
            Expr::IsTrue(inner) => format!("{} IS TRUE", self.expr(inner)?.text),
            Expr::IsNotTrue(inner) => format!("{} IS NOT TRUE", self.expr(inner)?.text),
            Expr::IsFalse(inner) => format!("{} IS FALSE", self.expr(inner)?.text),
            Expr::IsNotFalse(inner) => format!("{} IS NOT FALSE", self.expr(inner)?.text),
            Expr::IsDistinctFrom(left, right) => self.compared([&**left, right], Asks::Equality)?.join(" IS NOT "),
            Expr::IsNotDistinctFrom(left, right) => self.compared([&**left, right], Asks::Equality)?.join(" IS "),
            Expr::Between { expr, negated, low, high } => {
                let values = self.compared([&**expr, low, high], Asks::Order)?;
                format!("{} {}BETWEEN {} AND {}", values[0], not(negated), values[1], values[2])
            }
            Expr::In { expr, target: InTarget::List(items), negated, .. } => {
                let values = self.compared(std::iter::once(&**expr).chain(items), Asks::Equality)?;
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
                format!("{}{}", not(negated), self.matching(name, [subject, pattern].into_iter().chain(escape_char))?)
            }
            Expr::RLike { negated, expr, pattern, .. } => {
                format!("{}{}", not(negated), self.matching("regexp_like", [expr, pattern])?)
            }
            Expr::Collate { expr, collation } => {
                let value = self.expr(expr)?;
                return self.with_collation(value, &collation.to_string());
            }
            Expr::AtTimeZone { .. } => return Err(unsupported("AT TIME ZONE")),
            Expr::MatchAgainst { .. } => return Err(unsupported("MATCH … AGAINST")),
            other => return Err(unsupported(other)),
        };
        Ok(self.truth(text))
    }

    fn matching<'e>(&mut self, name: &str, operands: impl IntoIterator<Item = &'e Box<Expr>>) -> Translated {
        let operands = self.exprs(operands.into_iter().map(Box::as_ref))?;
        let function = Function::named(name).ok_or_else(|| unsupported(name))?;
        Ok(self.registered(function, name, operands)?.text)
    }

    pub(super) fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Translated<Vec<Sql>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn compared<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>, asks: Asks) -> Translated<Vec<String>> {
        let values = self.exprs(exprs)?;
        self.aligned(values, asks)
    }

    fn value(&mut self, value: &Value) -> Translated<Sql> {
        if let Some(index) = parameter_index(value) {
            let value = self.parameters.get(index).cloned().unwrap_or_default();
            let is_long = matches!(value, SqlValue::Int(number) if i32::try_from(number).is_err());
            let kind = if is_long { Type::BigInt } else { Type::of(&value) };
            return Ok(self.bind(value, kind.into()));
        }
        Ok(match (literal(value)?, value) {
            (SqlValue::Null, _) => Sql::new("NULL", Type::Null),
            (SqlValue::Text(text), _) => {
                let is_national = matches!(value, Value::NationalStringLiteral(_));
                let counts_bytes = self.is(Dialect::SqlServer) && !is_national && text.is_ascii();
                let length = Some(text.encode_utf16().count().max(1) as u32);
                let chars = Chars { length, counts_bytes, ..Chars::default() };
                Sql::new(text_literal(&text), FullType::new(Type::Text, Detail::Chars(chars)))
            }
            (SqlValue::Int(number), Value::Boolean(_)) => self.truth(number.to_string()),
            _ => self.number_literal(&value.to_string())?,
        })
    }

    fn number_literal(&self, written: &str) -> Translated<Sql> {
        if written.contains(['e', 'E']) {
            return Ok(Sql::new(written, Type::Float));
        }
        let (whole, fraction) = written.split_once('.').unwrap_or((written, ""));
        let precision = u8::try_from((whole.trim_start_matches('0').len() + fraction.len()).max(1));
        let (Ok(precision), Some(held)) = (precision, SqlValue::decimal(written)) else {
            return Err(unsupported(written));
        };
        let kind = match written.parse::<i64>() {
            Ok(number) if i32::try_from(number).is_ok() && !self.is(Dialect::MySql) => Type::Int,
            // SQL Server has no literal of type bigint.
            Ok(_) if !self.is(Dialect::SqlServer) => Type::BigInt,
            _ => Type::Decimal(fraction.len() as u8),
        };
        let text = match held {
            SqlValue::Real(number) if !kind.is_integer() => format!("{number:?}"),
            SqlValue::Text(digits) => text_literal(&digits),
            _ => whole.to_owned(),
        };
        Ok(Sql::new(text, FullType::new(kind, Detail::Digits(precision))))
    }

    fn identifier(&mut self, name: &Ident) -> Translated<Sql> {
        if name.quote_style.is_some() {
            return self.column(None, name);
        }
        match name.value.to_lowercase().as_str() {
            "@@identity" => Ok(self.last_identity()),
            key if key.starts_with('@') => match self.variables.get(key) {
                Some(variable) => Ok(self.bind(variable.value.clone(), variable.full_type.clone())),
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
            UnaryOperator::Not => self.truth(format!("NOT {}", operand.text)),
            UnaryOperator::Plus => operand,
            UnaryOperator::Minus => self.negated(operand)?,
            other => return Err(unsupported(other)),
        })
    }

    fn case(&mut self, operand: Option<&Expr>, branches: &[CaseWhen], otherwise: Option<&Expr>) -> Translated<Sql> {
        let tests = operand.into_iter().chain(branches.iter().map(|branch| &branch.condition));
        let mut text = "CASE".to_owned();
        let tests = match operand {
            Some(_) => {
                let mut tests = self.compared(tests, Asks::Equality)?;
                text = format!("CASE {}", tests.remove(0));
                tests
            }
            None => self.exprs(tests)?.into_iter().map(|test| test.text).collect(),
        };
        let results = self.exprs(branches.iter().map(|branch| &branch.result).chain(otherwise))?;
        self.choice_of(results, |results| {
            let mut text = text.clone();
            for (index, result) in results.iter().enumerate() {
                text += &match tests.get(index) {
                    Some(test) => format!(" WHEN {test} THEN {result}"),
                    None => format!(" ELSE {result}"),
                };
            }
            text + " END"
        })
    }

    /// A CASE or IF, which `write` makes of its branches.
    pub(super) fn choice_of(&self, branches: Vec<Sql>, write: impl Fn(&[String]) -> String) -> Translated<Sql> {
        let (values, shared) = self.unified(branches.clone())?;
        let has_other_places = |branch: &Sql| ![shared.kind, Type::Null].contains(&branch.kind);
        let mut spelling = None;
        if self.is(Dialect::MySql) && shared.kind.is_decimal() && branches.iter().any(has_other_places) {
            let texts = branches.into_iter().map(|branch| Ok(self.textual(branch)?.text));
            spelling = Some(write(&texts.collect::<Translated<Vec<_>>>()?));
        }
        Ok(Sql { spelling, ..Sql::new(write(&values), shared) })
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
        let value = Sql::new(format!("({only})"), relation.columns[0].full_type());
        // MySQL hands a subquery's float over as a double.
        if self.is(Dialect::MySql) && value.detail == Detail::Single { self.float(value) } else { Ok(value) }
    }

    fn in_query(&mut self, subject: &Expr, query: &Query) -> Translated {
        let (subject, relation) = (self.expr(subject)?, self.one_column(query)?);
        let values = self.aligned(vec![subject, Sql::new("c1", relation.columns[0].full_type())], Asks::Equality)?;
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
