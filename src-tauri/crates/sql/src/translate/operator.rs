//! Binary operators.

use super::compare::{Asks, strongest_collation};
use super::{Sql, Translated, Translator, text_literal};
use crate::functions::{is_within_a_day, unsupported};
use crate::{Chars, Detail, Dialect, FullType, Type};
use sqlparser::ast::{BinaryOperator as Op, Expr, Interval};

impl Translator<'_> {
    pub(super) fn binary(&mut self, left: &Expr, op: &Op, right: &Expr) -> Translated<Sql> {
        if let (moment, Op::Plus | Op::Minus, Expr::Interval(interval)) | (Expr::Interval(interval), Op::Plus, moment) =
            (left, op, right)
        {
            return self.shifted(moment, interval, *op == Op::Minus);
        }
        let (left, right) = (self.expr(left)?, self.expr(right)?);
        let is_text = |value: &Sql| matches!(value.kind, Type::Text | Type::Null);
        let matching = |not: &str, name: &str| self.truth(format!("{not}sql_{name}({}, {})", left.text, right.text));
        Ok(match op {
            Op::And | Op::Or => self.truth(format!("{} {op} {}", left.text, right.text)),
            Op::Eq | Op::NotEq | Op::Lt | Op::LtEq | Op::Gt | Op::GtEq => self.comparison(left, op, right)?,
            Op::Spaceship => self.truth(self.aligned(vec![left, right], Asks::Equality)?.join(" IS ")),
            // MySQL reads it as OR unless the server is set otherwise, which the studio cannot know.
            Op::StringConcat if self.is(Dialect::MySql) => return Err(unsupported("|| (MySQL)")),
            Op::StringConcat => self.joined(left, right)?,
            Op::Plus if self.is(Dialect::SqlServer) && is_text(&left) && is_text(&right) => self.joined(left, right)?,
            Op::Plus | Op::Minus if left.kind.is_date() || right.kind.is_date() => self.date_sum(left, op, right)?,
            Op::Plus | Op::Minus | Op::Multiply | Op::Divide | Op::Modulo => self.arithmetic(left, op, right)?,
            Op::MyIntegerDivide => {
                Sql::call("div", &[&self.number(left)?.text, &self.number(right)?.text], Type::BigInt)
            }
            Op::BitwiseAnd | Op::BitwiseOr => {
                let shared = self.shared_type([left.full_type(), right.full_type()]);
                let (left, right) = (self.converted(left, Type::BigInt)?, self.converted(right, Type::BigInt)?);
                let kind = if shared.kind.scale() == Some(0) { shared.kind } else { Type::BigInt };
                Sql::new(format!("(({}) {op} ({}))", left.text, right.text), kind)
            }
            Op::PGRegexMatch => matching("", "regexp_like"),
            Op::PGRegexNotMatch => matching("NOT ", "regexp_like"),
            Op::PGRegexIMatch => matching("", "regexp_ilike"),
            Op::PGRegexNotIMatch => matching("NOT ", "regexp_ilike"),
            Op::LongArrow => {
                // What MySQL takes out of JSON is compared by its bytes.
                let collation = self.is(Dialect::MySql).then_some(crate::Collation::PaddedBinary);
                Sql::call("json_text", &[&left.text, &right.text], FullType::from(Type::Text).collated(collation))
            }
            other => return Err(unsupported(other)),
        })
    }

    /// A condition. MySQL's is a number.
    pub(super) fn truth(&self, text: String) -> Sql {
        Sql::new(text, if self.is(Dialect::MySql) { Type::BigInt } else { Type::Bit })
    }

    fn comparison(&self, left: Sql, op: &Op, right: Sql) -> Translated<Sql> {
        let asks = if matches!(op, Op::Eq | Op::NotEq) { Asks::Equality } else { Asks::Order };
        let is_typeless = |value: &Sql| value.kind == Type::Any && value.detail == Detail::Unknown;
        let values = vec![left, right];
        let by_values = self.comparison_type(&values).kind == Type::Any && values.iter().any(is_typeless);
        Ok(self.truth(match (by_values, asks) {
            (true, Asks::Equality) => format!("sql_equal({}, {}) {op} 1", values[0].text, values[1].text),
            (true, Asks::Order) => format!("sql_compare({}, {}) {op} 0", values[0].text, values[1].text),
            (false, _) => self.aligned(values, asks)?.join(&format!(" {op} ")),
        }))
    }

    fn joined(&self, left: Sql, right: Sql) -> Translated<Sql> {
        let (first, second) = (left.full_type().chars(), right.full_type().chars());
        let chars = Chars {
            length: first.length.zip(second.length).map(|(first, second)| first.saturating_add(second)),
            is_fixed: false,
            counts_bytes: first.counts_bytes && second.counts_bytes,
            collation: strongest_collation([&left, &right]),
        };
        let names_collation = left.names_collation || right.names_collation;
        let text = format!("({} || {})", self.textual(left)?.text, self.textual(right)?.text);
        Ok(Sql { names_collation, ..Sql::new(text, FullType::new(Type::Text, Detail::Chars(chars))) })
    }

    fn date_sum(&self, left: Sql, op: &Op, right: Sql) -> Translated<Sql> {
        let (moment, days) = if left.kind.is_date() || *op == Op::Minus { (left, right) } else { (right, left) };
        let days = match (self.dialect, moment.kind, days.kind) {
            (Dialect::PostgreSql, Type::Date, Type::Date | Type::Text) if *op == Op::Minus => {
                return Ok(Sql::call("datediff", &["'day'", &days.text, &moment.text], Type::Int));
            }
            (Dialect::PostgreSql, Type::Date, Type::Int) => days,
            // Only `datetime` and `smalldatetime` take part in arithmetic.
            (Dialect::SqlServer, ..) if matches!(moment.detail, Detail::Fraction(_)) => {
                return Err(unsupported(format!("{} {op} …", moment.full_type().name(self.dialect).to_uppercase())));
            }
            // Text beside a date is read as a date, so `'Day ' + date` fails as it does on the server.
            (Dialect::SqlServer, _, Type::Text) => self.number(self.converted(days, Type::DateTime)?)?,
            (Dialect::SqlServer, ..) => self.float(days)?,
            _ => return Err(unsupported(format!("DATETIME {op} … (INTERVAL)"))),
        };
        let result = if moment.kind.is_date() { moment.full_type() } else { Type::DateTime.into() };
        Ok(self.moment(format!("sql_add_days({}, {op}({}))", moment.text, days.text), result))
    }

    /// A computed moment, rounded to what its type can hold.
    pub(super) fn moment(&self, text: String, result: FullType) -> Sql {
        match result.kind {
            Type::DateTime | Type::Time if self.is(Dialect::SqlServer) => {
                Sql::call("cast", &[&text, &text_literal(&result.name(self.dialect))], result)
            }
            _ => Sql::new(text, result),
        }
    }

    /// `unit` is a literal, such as `'day'`.
    pub(super) fn date_add(&self, unit: &str, count: &str, moment: Sql) -> Translated<Sql> {
        let has_time = is_within_a_day(unit.trim_matches('\''));
        let moment = match (moment.kind, self.dialect) {
            (Type::Time, _) => {
                return Ok(self.moment(format!("sql_time_add({unit}, {count}, {})", moment.text), moment.full_type()));
            }
            (Type::Date, Dialect::SqlServer) if has_time && moment.detail != Detail::Unknown => {
                return Err(unsupported(format!("DATEADD({}, …, DATE)", unit.trim_matches('\''))));
            }
            (Type::Date, Dialect::SqlServer | Dialect::MySql) if !has_time => moment,
            (Type::DateTime, _) | (Type::Text, Dialect::MySql) => moment,
            _ => self.converted(moment, Type::DateTime)?,
        };
        let result = if moment.kind == Type::Text { Type::Text.into() } else { moment.full_type() };
        Ok(self.moment(format!("sql_dateadd({unit}, {count}, {})", moment.text), result))
    }

    pub(super) fn shifted(&mut self, moment: &Expr, interval: &Interval, back: bool) -> Translated<Sql> {
        let (mut moment, amount) = (self.expr(moment)?, self.expr(&interval.value)?);
        // PostgreSQL writes the units inside the literal: '1 day 2 hours'.
        let words: Vec<_> = amount.text.trim_matches('\'').split_whitespace().collect();
        let steps = match (&interval.leading_field, &interval.last_field) {
            (Some(unit), None) => vec![(self.number(amount.clone())?.text, unit.to_string())],
            (None, _) if words.len() % 2 == 0 && words.iter().step_by(2).all(|count| count.parse::<i64>().is_ok()) => {
                words.chunks(2).map(|pair| (pair[0].to_owned(), pair[1].to_owned())).collect()
            }
            _ => return Err(unsupported(interval)),
        };
        for (count, unit) in steps {
            let count = if back { format!("-({count})") } else { count };
            moment = self.date_add(&text_literal(&unit), &count, moment)?;
        }
        Ok(moment)
    }
}
