//! Scalar function calls.

use super::coerce::common_type;
use super::{Sql, Translated, Translator, text_literal};
use crate::call::{Argument, Call};
use crate::functions::{Function, Returns, unsupported};
use crate::{Dialect, Type};
use sqlparser::ast::Expr;

/// Functions that turn their arguments into text, where a decimal keeps its trailing zeros.
const TAKES_TEXT: [&str; 9] = ["concat", "concat_ws", "left", "right", "len", "replace", "ltrim", "rtrim", "substring"];

impl Translator<'_> {
    pub(super) fn call(&mut self, call: Call, expr: &Expr) -> Translated<Sql> {
        let name = call.name.as_str();
        if let (
            "date_add" | "adddate" | "date_sub" | "subdate",
            [Argument::Expr(moment), Argument::Expr(Expr::Interval(by))],
        ) = (name, &call.arguments[..])
        {
            return self.shifted(moment, by, name.contains("sub"));
        }
        let mut arguments = Vec::new();
        for argument in &call.arguments {
            arguments.push(match argument {
                Argument::Expr(expr) => self.expr(expr)?,
                Argument::Word(word) => Sql::new(text_literal(word), Type::Text),
            });
        }
        if let Expr::Function(function) = expr
            && let Some(aggregate) = self.aggregate(name, &arguments, function)?
        {
            return Ok(aggregate);
        }
        Ok(match (name, arguments.len()) {
            ("getdate" | "sysdatetime" | "now" | "current_timestamp" | "localtimestamp" | "sysdate", 0..=1) => {
                Sql::call("now", &[], Type::DateTime)
            }
            ("getutcdate" | "sysutcdatetime" | "utc_timestamp", 0) => Sql::call("utc_now", &[], Type::DateTime),
            ("current_date" | "curdate", 0) => Sql::call("date", &["sql_now()"], Type::Date),
            ("newid" | "newsequentialid", 0) => Sql::call("upper", &["sql_newid()"], Type::Text),
            ("uuid" | "gen_random_uuid", 0) => Sql::call("newid", &[], Type::Text),
            ("rand" | "random", 0) => Sql::call("rand", &[], Type::Float),
            ("scope_identity" | "last_insert_id" | "lastval", 0) => Sql::new("last_insert_rowid()", Type::Int),
            ("object_id", 1..=2) if arguments[0].text.starts_with('\'') => {
                let table = arguments[0].text.rsplit('.').next().unwrap_or_default().trim_matches(['\'', '[', ']']);
                Sql::new(if self.database.columns(table)?.is_some() { "1" } else { "NULL" }, Type::Int)
            }
            ("isnull", 1) => Sql::new(format!("(({}) IS NULL)", arguments[0].text), Type::Bit),
            ("isnull", 2) => {
                let (fallback, value) = (arguments.remove(1), arguments.remove(0));
                let fallback = self.converted(fallback, value.kind);
                let kind = if value.kind == Type::Null { fallback.kind } else { value.kind };
                Sql::new(format!("coalesce({}, {})", value.text, fallback.text), kind)
            }
            ("coalesce", 2..) => {
                let (values, kind) = self.unified(arguments);
                Sql::new(format!("coalesce({})", values.join(", ")), kind)
            }
            ("iif", 3) => {
                let test = arguments.remove(0).text;
                let (values, kind) = self.unified(arguments);
                Sql::new(format!("iif({test}, {})", values.join(", ")), kind)
            }
            ("cast" | "try_cast", 2..=3) => self.cast(name, arguments),
            _ => self.registered(name, arguments)?,
        })
    }

    fn cast(&self, name: &str, mut arguments: Vec<Sql>) -> Sql {
        let target = Type::declared(arguments[1].text.trim_matches('\''));
        let (value, styled) = (arguments[0].clone(), arguments.len() == 3);
        if target == Type::Text && !styled && !matches!(value.kind, Type::Int | Type::BigInt | Type::Any) {
            arguments[0] = self.textual(value);
        } else if target.is_number() && value.kind.is_date() && self.is(Dialect::SqlServer) {
            let days = self.number(value);
            arguments[0] = if target.is_integer() { Sql::call("round", &[&days.text], Type::Float) } else { days };
        }
        Sql::call(name, &texts(&arguments), target)
    }

    fn registered(&self, name: &str, mut arguments: Vec<Sql>) -> Translated<Sql> {
        let function = Function::named(name).ok_or_else(|| unsupported(format!("{}()", name.to_uppercase())))?;
        function.check_arity(name, arguments.len())?;
        match function.name() {
            name if TAKES_TEXT.contains(&name) => {
                for argument in arguments
                    .iter_mut()
                    .filter(|argument| !matches!(argument.kind, Type::Int | Type::BigInt | Type::Any))
                {
                    *argument = self.textual(argument.clone());
                }
            }
            "dateadd" if !arguments[2].kind.is_date() => {
                arguments[2] = self.converted(arguments[2].clone(), Type::DateTime)
            }
            "abs" | "round" | "truncate" => arguments[0] = self.number(arguments[0].clone()),
            "greatest" | "least" => {
                let kind = self.comparison_type(&arguments);
                arguments = arguments.into_iter().map(|argument| self.comparable(argument, kind)).collect();
            }
            _ => {}
        }
        let kind = match (function.returns, function.name(), arguments.first().map(|first| first.kind)) {
            (_, "greatest" | "least", _) => common_type(&arguments),
            (_, "ceiling" | "floor", Some(Type::Decimal(_))) => Type::Decimal(0),
            (_, "round" | "truncate", Some(Type::Decimal(scale))) if !self.is(Dialect::SqlServer) => {
                Type::Decimal(arguments.get(1).map_or(0, |digits| digits.text.parse().unwrap_or(scale).min(15)))
            }
            (Returns::Always(kind), ..) => kind,
            (Returns::LikeArgument(index), ..) => arguments[index].kind,
        };
        Ok(Sql::call(function.name(), &texts(&arguments), kind))
    }
}

fn texts(values: &[Sql]) -> Vec<&str> {
    values.iter().map(|value| value.text.as_str()).collect()
}
