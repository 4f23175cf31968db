//! Binary operators.

use super::coerce::rounded;
use super::{Sql, Translated, Translator, text_literal};
use crate::functions::unsupported;
use crate::{Dialect, Type};
use sqlparser::ast::{BinaryOperator as Op, Expr, Interval};

impl Translator<'_> {
    pub(super) fn binary(&mut self, left: &Expr, op: &Op, right: &Expr) -> Translated<Sql> {
        if let (moment, Op::Plus | Op::Minus, Expr::Interval(interval)) | (Expr::Interval(interval), Op::Plus, moment) =
            (left, op, right)
        {
            return self.shifted(moment, interval, *op == Op::Minus);
        }
        let (left, right) = (self.expr(left)?, self.expr(right)?);
        let truth = |text: String| Sql::new(text, Type::Bit);
        let matching = |not: &str, name: &str| truth(format!("{not}sql_{name}({}, {})", left.text, right.text));
        Ok(match op {
            Op::And | Op::Or => truth(format!("{} {op} {}", left.text, right.text)),
            Op::Eq | Op::NotEq | Op::Lt | Op::LtEq | Op::Gt | Op::GtEq => {
                let values = vec![left, right];
                truth(match self.comparison_type(&values) {
                    Type::Any => format!("sql_compare({}, {}) {op} 0", values[0].text, values[1].text),
                    _ => self.aligned(values).join(&format!(" {op} ")),
                })
            }
            Op::Spaceship => truth(self.aligned(vec![left, right]).join(" IS ")),
            // MySQL reads it as OR unless the server is set otherwise, which the studio cannot know.
            Op::StringConcat if self.is(Dialect::MySql) => return Err(unsupported("|| (MySQL)")),
            Op::StringConcat => self.joined(left, right),
            Op::Plus | Op::Minus if left.kind.is_date() || right.kind.is_date() => self.date_sum(left, op, right)?,
            Op::Plus | Op::Minus | Op::Multiply | Op::Divide | Op::Modulo => self.arithmetic(left, op, right),
            Op::MyIntegerDivide => Sql::call("div", &[&left.text, &right.text], Type::Int),
            Op::BitwiseAnd | Op::BitwiseOr => {
                Sql::new(format!("(({}) {op} ({}))", self.number(left).text, self.number(right).text), Type::Int)
            }
            Op::PGRegexMatch => matching("", "regexp_like"),
            Op::PGRegexNotMatch => matching("NOT ", "regexp_like"),
            Op::PGRegexIMatch => matching("", "regexp_ilike"),
            Op::PGRegexNotIMatch => matching("NOT ", "regexp_ilike"),
            Op::LongArrow => Sql::call("json_text", &[&left.text, &right.text], Type::Text),
            other => return Err(unsupported(other)),
        })
    }

    fn joined(&self, left: Sql, right: Sql) -> Sql {
        Sql::new(format!("{} || {}", self.textual(left).text, self.textual(right).text), Type::Text)
    }

    fn arithmetic(&self, left: Sql, op: &Op, right: Sql) -> Sql {
        let common = left.kind.common(right.kind);
        if *op == Op::Plus && common == Type::Text && self.is(Dialect::SqlServer) {
            return self.joined(left, right);
        }
        let scales = left.kind.scale().zip(right.kind.scale());
        let kind = match (op, scales, common) {
            (Op::Divide, Some((scale, _)), _) if self.is(Dialect::MySql) => Type::Decimal((scale + 4).min(15)),
            (Op::Divide, Some((scale, _)), Type::Decimal(_)) if self.is(Dialect::SqlServer) => {
                // The divisor's precision counts: a literal's digits, or else those of an int.
                let digits = right.text.parse::<f64>().map_or(10, |_| right.text.replace('.', "").len().min(15) as u8);
                Type::Decimal((scale + digits + 1).clamp(6, 15))
            }
            (Op::Divide, _, Type::Decimal(_)) => Type::Float,
            (Op::Multiply, Some((left, right)), Type::Decimal(_)) => Type::Decimal((left + right).min(15)),
            (_, Some(_), Type::Bit) => Type::Int,
            (_, Some(_), _) | (_, _, Type::Float | Type::Null) => common,
            _ => Type::Any,
        };
        let call = |name, left: &str| Sql::call(name, &[left, &right.text], kind);
        rounded(match op {
            // A whole number in a decimal column may be stored as an integer.
            Op::Divide if matches!(common, Type::Decimal(_) | Type::Float) => {
                call("divide", &format!("{} * 1.0", self.number(left).text))
            }
            Op::Divide => call("divide", &left.text),
            Op::Modulo => call("mod", &left.text),
            _ if left.kind.is_number() && right.kind.is_number() => {
                Sql::new(format!("{} {op} {}", left.text, right.text), kind)
            }
            Op::Plus => call("add", &left.text),
            Op::Minus => call("subtract", &left.text),
            _ => call("multiply", &left.text),
        })
    }

    fn date_sum(&self, left: Sql, op: &Op, right: Sql) -> Translated<Sql> {
        let (moment, days) = if left.kind.is_date() || *op == Op::Minus { (left, right) } else { (right, left) };
        let days = match (self.dialect, moment.kind, days.kind) {
            (Dialect::PostgreSql, Type::Date, Type::Date) if *op == Op::Minus => {
                return Ok(Sql::call("datediff", &["'day'", &days.text, &moment.text], Type::Int));
            }
            (Dialect::PostgreSql, Type::Date, Type::Int) => days,
            // Text beside a date is read as a date, so `'Day ' + date` fails as it does on the server.
            (Dialect::SqlServer, _, Type::Text) => self.number(self.converted(days, Type::DateTime)),
            (Dialect::SqlServer, ..) => self.number(days),
            _ => return Err(unsupported(format!("DATETIME {op} … (INTERVAL)"))),
        };
        Ok(Sql::call("add_days", &[&moment.text, &format!("{op}({})", days.text)], moment.kind))
    }

    pub(super) fn shifted(&mut self, moment: &Expr, interval: &Interval, back: bool) -> Translated<Sql> {
        let (mut moment, amount) = (self.expr(moment)?, self.expr(&interval.value)?);
        if self.is(Dialect::PostgreSql) {
            moment = self.converted(moment, Type::DateTime);
        }
        // PostgreSQL writes the units inside the literal: '1 day 2 hours'.
        let words: Vec<_> = amount.text.trim_matches('\'').split_whitespace().collect();
        let steps = match (&interval.leading_field, &interval.last_field) {
            (Some(unit), None) => vec![(self.number(amount.clone()).text, unit.to_string())],
            (None, _) if words.len() % 2 == 0 && words.iter().step_by(2).all(|count| count.parse::<i64>().is_ok()) => {
                words.chunks(2).map(|pair| (pair[0].to_owned(), pair[1].to_owned())).collect()
            }
            _ => return Err(unsupported(interval)),
        };
        let kind = if moment.kind.is_date() { Type::DateTime } else { moment.kind };
        Ok(steps.iter().fold(moment, |moment, (count, unit)| {
            let count = if back { &format!("-({count})") } else { count };
            Sql::call("dateadd", &[&text_literal(unit), count, &moment.text], kind)
        }))
    }
}
