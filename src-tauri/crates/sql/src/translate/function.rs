//! Scalar function calls.

use super::compare::is_long;
use super::{Sql, Translated, Translator, text_literal};
use crate::call::{Argument, Call};
use crate::functions::{Function, Returns, unsupported};
use crate::{Chars, Collation, Detail, Dialect, FullType, Type};
use sqlparser::ast::Expr;

/// The text functions whose result depends on a collation.
const COMPARES_TEXT: [&str; 11] = [
    "like",
    "regexp_like",
    "charindex",
    "instr",
    "patindex",
    "replace",
    "find_in_set",
    "field",
    "nullif",
    "greatest",
    "least",
];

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
        // Inside an aggregate a name is a column's, even where an alias would come first.
        let is_aggregate = crate::inspect::AGGREGATES.contains(&name);
        let aliases_first = if is_aggregate { std::mem::take(&mut self.aliases_first) } else { Vec::new() };
        let mut arguments = Vec::new();
        for argument in &call.arguments {
            arguments.push(match argument {
                Argument::Expr(expr) => self.expr(expr)?,
                Argument::Word(word) => Sql::new(text_literal(word), Type::Text),
            });
        }
        if is_aggregate {
            self.aliases_first = aliases_first;
        }
        if let Expr::Function(function) = expr
            && let Some(aggregate) = self.aggregate(name, &arguments, function)?
        {
            self.has_aggregate |= function.over.is_none();
            return Ok(aggregate);
        }
        let new_id =
            FullType::new(Type::Text, if self.is(Dialect::PostgreSql) { Detail::Guid } else { Detail::Unknown });
        Ok(match (name, arguments.len()) {
            ("getdate" | "sysdatetime" | "now" | "current_timestamp" | "localtimestamp" | "sysdate", 0..=1) => {
                self.clock("sql_now()", name, arguments.first())
            }
            ("getutcdate" | "sysutcdatetime" | "utc_timestamp", 0) => self.clock("sql_utc_now()", name, None),
            ("current_date" | "curdate", 0) => {
                Sql::call("date", &["sql_now()"], FullType::new(Type::Date, Detail::Fraction(0)))
            }
            ("newid" | "newsequentialid", 0) => Sql::call("upper", &["sql_newid()"], new_id),
            ("uuid" | "gen_random_uuid", 0) => Sql::call("newid", &[], new_id),
            ("rand" | "random", 0) => Sql::call("rand", &[], Type::Float),
            ("scope_identity" | "last_insert_id" | "lastval", 0) => self.last_identity(),
            ("object_id", 1..=2) if arguments[0].text.starts_with('\'') => {
                let table = arguments[0].text.rsplit('.').next().unwrap_or_default().trim_matches(['\'', '[', ']']);
                Sql::new(if self.database.columns(table)?.is_some() { "1" } else { "NULL" }, Type::Int)
            }
            ("isnull", 1) => self.truth(format!("(({}) IS NULL)", arguments[0].text)),
            ("isnull", 2) => {
                let (fallback, value) = (arguments.remove(1), arguments.remove(0));
                let result = if value.kind == Type::Null { fallback.full_type() } else { value.full_type() };
                Sql::new(format!("coalesce({}, {})", value.text, self.fitted(fallback, &result)?.text), result)
            }
            ("coalesce", 2..) => {
                let (values, result) = self.unified(arguments)?;
                Sql::new(format!("coalesce({})", values.join(", ")), result)
            }
            ("iif", 3) => {
                let test = arguments.remove(0).text;
                self.choice_of(arguments, |values| format!("iif({test}, {})", values.join(", ")))?
            }
            ("choose", 2..) => {
                let index = self.converted(arguments.remove(0), Type::BigInt)?;
                let (values, result) = self.unified(arguments)?;
                Sql::call("choose", &[&index.text, &values.join(", ")], result)
            }
            ("cast" | "try_cast", 2..=3) => self.cast(name, arguments)?,
            _ => {
                let unknown = || unsupported(format!("{}()", name.to_uppercase()));
                let function = Function::offered(name).ok_or_else(unknown)?;
                function.check_arity(name, arguments.len())?;
                self.registered(function, name, arguments)?
            }
        })
    }

    pub(super) fn last_identity(&self) -> Sql {
        let result = if self.is(Dialect::SqlServer) { FullType::decimal(38, 0) } else { Type::BigInt.into() };
        Sql::new("last_insert_rowid()", result)
    }

    fn clock(&self, now: &str, name: &str, digits: Option<&Sql>) -> Sql {
        let digits = digits.and_then(|digits| digits.text.parse().ok());
        let detail = match self.dialect {
            Dialect::SqlServer if !name.starts_with("sys") => Detail::Ticks,
            Dialect::SqlServer => Detail::Fraction(7),
            Dialect::MySql => Detail::Fraction(digits.unwrap_or(0)),
            Dialect::PostgreSql => Detail::Fraction(digits.unwrap_or(6)),
        };
        let result = FullType::new(Type::DateTime, detail);
        // MySQL drops the digits that it does not want, where a cast would round.
        let now = match result.detail {
            Detail::Fraction(digits) if self.is(Dialect::MySql) => &format!("sql_fraction({now}, {digits})"),
            _ => now,
        };
        Sql::call("cast", &[now, &text_literal(&result.name(self.dialect))], result)
    }

    fn cast(&self, name: &str, mut arguments: Vec<Sql>) -> Translated<Sql> {
        let written = arguments[1].text.trim_matches('\'').to_owned();
        let mut target = FullType::declared(&written, self.dialect);
        let value = arguments[0].clone();
        arguments[0] = match target.kind {
            Type::Text if value.kind == Type::Any => value,
            Type::Text => {
                target = target.collated(value.full_type().chars().collation);
                let style = arguments.drain(2..).next();
                self.styled(value, style)?
            }
            Type::Numeric if value.kind.is_decimal() => return self.converted(value, target),
            _ => self.before_cast(value, &target)?,
        };
        if self.is(Dialect::SqlServer) && matches!(written.as_str(), "varchar" | "nvarchar" | "char" | "nchar") {
            target = FullType::declared(&format!("{written}(30)"), self.dialect).collated(target.chars().collation);
        }
        Ok(Sql::call(name, &texts(&arguments), target))
    }

    /// What CONVERT makes of a value before it looks at the length. A style means nothing for most types.
    fn styled(&self, value: Sql, style: Option<Sql>) -> Translated<Sql> {
        let Some(style) = style.map(|style| style.text) else {
            return if value.kind.is_integer() { Ok(value) } else { self.textual(value) };
        };
        let call = |arguments: &[&str]| Sql::call("styled", &[&[value.text.as_str()], arguments].concat(), Type::Text);
        let digits = if let Detail::Fraction(digits) = value.detail { digits } else { 7 }.to_string();
        Ok(match (value.kind, &value.detail, style.parse().unwrap_or(-1)) {
            (Type::DateTime, Detail::Fraction(_), _) => call(&[&style, &digits]),
            (Type::Date, Detail::Fraction(_), 20 | 21 | 25 | 120 | 121 | 126 | 127) => call(&["23"]),
            (Type::Date, Detail::Fraction(_), 1..=7 | 10..=12 | 23 | 101..=107 | 110..=112) => call(&[&style]),
            (Type::Time, _, 8 | 20 | 24 | 108 | 120) => call(&["108"]),
            (Type::Time, _, 21 | 25 | 121) => self.textual(value)?,
            (Type::Date, Detail::Fraction(_), _) | (Type::Time, ..) | (Type::Float, _, -1 | 1..) => {
                let from = value.full_type().name(self.dialect);
                return Err(unsupported(format!("CONVERT(varchar, {from}, {style})")));
            }
            (Type::Date | Type::DateTime, ..) => call(&[&style]),
            (_, Detail::Money, _) => Sql::call("money_text", &[&value.text, &style], Type::Text),
            _ => self.styled(value, None)?,
        })
    }

    /// `written` is the one of its names that the query uses.
    pub(super) fn registered(&self, function: &Function, written: &str, mut arguments: Vec<Sql>) -> Translated<Sql> {
        let name = function.name();
        if let Some(result) = self.numeric(name, &arguments)? {
            return Ok(result);
        }
        // A function's result would lose the precedence of a collation that the query names.
        if !COMPARES_TEXT.contains(&name) && arguments.iter().any(|argument| argument.names_collation) {
            return Err(unsupported(format!("{}(… COLLATE …)", name.to_uppercase())));
        }
        let declared_collation = arguments.iter().find_map(|argument| argument.full_type().chars().collation);
        let mut collation = if COMPARES_TEXT.contains(&name) { Some(self.collation(&arguments)?) } else { None };
        let first = arguments.first().map(Sql::full_type).unwrap_or_default();
        let mut result = match function.returns {
            Returns::Always(Type::Text) => text_type(name, &arguments).collated(declared_collation),
            Returns::Always(Type::Int | Type::Bit) if self.is(Dialect::MySql) => Type::BigInt.into(),
            Returns::Always(Type::Date) => FullType::new(Type::Date, Detail::Fraction(0)),
            Returns::Always(kind) => kind.into(),
            Returns::LikeArgument(index) => arguments[index].full_type(),
        };
        match name {
            _ if function.reads_text() => {
                for (index, argument) in arguments.iter_mut().enumerate() {
                    *argument = self.text_argument(name, index, argument.clone())?;
                }
            }
            "dateadd" => {
                let count = self.number(arguments[1].clone())?;
                return self.date_add(&arguments[0].text, &count.text, arguments[2].clone());
            }
            "datetrunc" if self.is(Dialect::SqlServer) && arguments[1].kind.is_date() => {
                let moment = Sql::call(name, &texts(&arguments), Type::Text);
                return self.converted(moment, arguments[1].full_type());
            }
            "datetrunc" | "date_format" | "to_char" | "format" if arguments.iter().any(|it| it.kind == Type::Time) => {
                return Err(unsupported(format!("{}(TIME)", written.to_uppercase())));
            }
            "to_char" if first.kind.is_number() => return Err(unsupported("TO_CHAR(number)")),
            "datetrunc" if self.is(Dialect::SqlServer) => result.detail = Detail::Fraction(7),
            "datediff" if written == "datediff_big" => result = Type::BigInt.into(),
            "datediff" if self.is(Dialect::SqlServer) => {
                return Ok(Sql::call("signed", &[&Sql::call(name, &texts(&arguments), Type::Int).text, "32"], result));
            }
            "datepart" if self.is(Dialect::PostgreSql) => {
                let places = if arguments[0].text.starts_with("'sec") { 6 } else { 0 };
                result = if written == "date_part" { Type::Float.into() } else { FullType::decimal(12, places) };
            }
            "choose" => {
                for argument in &mut arguments[1..] {
                    *argument = self.textual(argument.clone())?;
                }
                result = Type::Text.into();
            }
            "nullif" if self.is(Dialect::PostgreSql) && arguments.iter().any(|it| it.full_type().chars().is_fixed) => {
                collation = Some(Collation::PaddedBinary);
                result.detail = Detail::Chars(Chars { is_fixed: true, length: None, ..first.chars() });
            }
            "nullif" if first.kind != Type::Text => {
                let shared = self.comparison_type(&arguments);
                let other = self.comparable(arguments[1].clone(), &shared)?;
                if first.kind.is_decimal() {
                    collation = Some(Collation::Digits);
                } else if first.kind == Type::Date && shared.kind == Type::DateTime {
                    let moment = self.comparable(arguments[0].clone(), &shared)?;
                    return Ok(Sql::call("date", &[&format!("nullif({}, {})", moment.text, other.text)], first));
                }
                arguments[1] = other;
            }
            "greatest" | "least" => {
                let is_number = |argument: &Sql| argument.kind.is_number();
                if self.is(Dialect::MySql)
                    && arguments.iter().any(|it| it.kind == Type::Text)
                    && arguments.iter().any(is_number)
                {
                    return Err(unsupported(format!("{}(text, number)", written.to_uppercase())));
                }
                let (values, shared) = self.unified(arguments)?;
                arguments = values.into_iter().map(|value| Sql::new(value, shared.clone())).collect();
                if is_long(&arguments[0]) || shared.kind == Type::Numeric {
                    collation = Some(Collation::Digits);
                } else if shared.kind.is_date() || shared.kind == Type::Time {
                    collation = Some(Collation::Binary);
                }
                result = shared;
            }
            _ => {}
        }
        Ok(match collation.filter(|collation| *collation != Collation::usual(self.dialect)) {
            Some(collation) => {
                let (collation, name) = (text_literal(collation.name()), text_literal(name));
                Sql::call("under", &[&collation, &name, &texts(&arguments).join(", ")], result)
            }
            None => Sql::call(name, &texts(&arguments), result),
        })
    }

    fn text_argument(&self, function: &str, index: usize, value: Sql) -> Translated<Sql> {
        let is_count = matches!(
            (function, index),
            ("space" | "char" | "nchar", 0)
                | ("left" | "right" | "replicate" | "lpad" | "rpad", 1)
                | ("substring" | "stuff", 1 | 2)
                | ("charindex" | "substring_index" | "split_part", 2)
        );
        // PostgreSQL shows these a value as it would print it.
        let as_printed = self.is(Dialect::PostgreSql) && matches!(function, "concat" | "concat_ws" | "like" | "ilike");
        match value.kind {
            Type::Int | Type::BigInt | Type::Any => Ok(value),
            _ if is_count => self.converted(value, Type::BigInt),
            Type::Text if as_printed => Ok(value),
            Type::Bit if as_printed => Ok(Sql::call("left", &[&self.textual(value)?.text, "1"], Type::Text)),
            _ => self.textual(value),
        }
    }
}

/// How long a text function's result can be, which ISNULL then cuts its second value to.
fn text_type(name: &str, arguments: &[Sql]) -> FullType {
    let source = arguments.first().map(|first| first.full_type().chars()).unwrap_or_default();
    let stated = arguments.last().and_then(|count| count.text.parse::<u32>().ok());
    let length = match name {
        "upper" | "lower" | "trim" | "ltrim" | "rtrim" | "reverse" => source.length,
        "left" | "right" | "substring" => source.length.map(|length| length.min(stated.unwrap_or(length).max(1))),
        _ => return Type::Text.into(),
    };
    FullType::new(Type::Text, Detail::Chars(Chars { length, is_fixed: false, ..source }))
}

fn texts(values: &[Sql]) -> Vec<&str> {
    values.iter().map(|value| value.text.as_str()).collect()
}
