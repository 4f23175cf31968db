//! Aggregate and window functions.

use super::arithmetic::{MAX_PRECISION, MYSQL_EXTRA_PLACES, MYSQL_GROUP, MYSQL_MAX_SCALE, checked};
use super::compare::is_long;
use super::{Sql, Translated, Translator, list, refuse, text_literal};
use crate::call::literal;
use crate::functions::unsupported;
use crate::{Detail, Dialect, FullType, Type};
use sqlparser::ast::{
    BinaryOperator as Op, DuplicateTreatment, Function, FunctionArgumentClause, FunctionArguments, OrderByExpr,
    WindowFrameUnits, WindowType,
};

/// A decimal with more places than this soon has too many digits to be added as an integer.
const MOST_PLACES_AS_INTEGER: u8 = 6;
const MOST_DIGITS_AS_INTEGER: u8 = 18;

/// The rows that an aggregate takes, as they are written around its argument.
struct Over {
    distinct: &'static str,
    /// FILTER and OVER.
    clauses: String,
}

impl Over {
    fn call(&self, function: &str, inside: &str) -> String {
        format!("{function}({}{inside}){}", self.distinct, self.clauses)
    }
}

impl Translator<'_> {
    /// `None` for a scalar function.
    pub(super) fn aggregate(&mut self, name: &str, arguments: &[Sql], call: &Function) -> Translated<Option<Sql>> {
        let (mut order, mut separator) = (&call.within_group, None);
        let mut over = Over { distinct: "", clauses: String::new() };
        if let FunctionArguments::List(given) = &call.args {
            if given.duplicate_treatment == Some(DuplicateTreatment::Distinct) {
                over.distinct = "DISTINCT ";
            }
            for clause in &given.clauses {
                match clause {
                    FunctionArgumentClause::OrderBy(keys) => order = keys,
                    FunctionArgumentClause::Separator(text) => {
                        separator = Some(text_literal(&literal(&text.value)?.to_string()));
                    }
                    other => return Err(unsupported(other)),
                }
            }
        }
        refuse(&[(call.null_treatment.is_some(), "IGNORE NULLS")])?;
        if let Some(filter) = &call.filter {
            over.clauses += &format!(" FILTER (WHERE {})", self.expr(filter)?.text);
        }
        if let Some(window) = &call.over {
            over.clauses += &self.window(window)?;
        }
        let all = || list(arguments.iter().map(|argument| argument.text.clone()));
        let counted = match (name, self.dialect) {
            ("count", Dialect::SqlServer) => FullType::new(Type::Int, Detail::Signed(32)),
            _ => FullType::new(Type::BigInt, Detail::Signed(64)),
        };
        Ok(Some(match (name, arguments) {
            ("count" | "count_big", [star]) if star.text == "'*'" => Sql::new(over.call("count", "*"), counted),
            ("count" | "count_big", [value]) => Sql::new(self.count(value, &over)?, counted),
            ("min" | "max", [value]) => {
                let extreme = over.call(name, &self.sorted(value.clone())?);
                let detail = if matches!(value.detail, Detail::Enum(_) | Detail::Flag) {
                    Detail::Unknown
                } else {
                    value.detail.clone()
                };
                let result = FullType::new(value.kind, detail);
                if is_long(value) { Sql::call("decimal", &[&extreme], result) } else { Sql::new(extreme, result) }
            }
            ("bool_or", [value]) => Sql::new(over.call("max", &value.text), Type::Bit),
            ("bool_and", [value]) => Sql::new(over.call("min", &value.text), Type::Bit),
            ("sum", [value]) => self.sum(self.number(value.clone())?, &over)?,
            ("avg", [value]) => self.average(self.number(value.clone())?, &over)?,
            ("string_agg", [value, between]) => {
                self.text_list(std::slice::from_ref(value), Some(between.text.clone()), order, &over)?
            }
            ("group_concat", [_, ..]) => self.text_list(arguments, separator, order, &over)?,
            ("row_number" | "rank" | "dense_rank", []) | ("ntile", [_]) => Sql::new(over.call(name, &all()), counted),
            ("percent_rank" | "cume_dist", []) => Sql::new(over.call(name, ""), Type::Float),
            ("lag" | "lead", [value, steps, otherwise]) => {
                let (values, result) = match self.dialect {
                    Dialect::SqlServer => {
                        let otherwise = self.fitted(otherwise.clone(), &value.full_type())?;
                        (vec![value.text.clone(), otherwise.text], value.full_type())
                    }
                    _ => self.unified(vec![value.clone(), otherwise.clone()])?,
                };
                Sql::new(over.call(name, &format!("{}, {}, {}", values[0], steps.text, values[1])), result)
            }
            ("lag" | "lead" | "first_value" | "last_value", [value, ..]) => {
                Sql::new(over.call(name, &all()), value.full_type())
            }
            _ if call.over.is_some() || !order.is_empty() => return Err(unsupported(format!("{}()", call.name))),
            _ => return Ok(None),
        }))
    }

    fn count(&self, value: &Sql, over: &Over) -> Translated {
        let inside = if over.distinct.is_empty() { value.text.clone() } else { self.collated(value.clone())? };
        Ok(over.call("count", &inside))
    }

    fn sum(&self, value: Sql, over: &Over) -> Translated<Sql> {
        let listed = || over.call("group_concat", &format!("sql_digits({}) COLLATE digits", value.text));
        // A list is exact at any length, but a window would build it again for every row.
        let is_short = value.full_type().precision() <= MOST_DIGITS_AS_INTEGER;
        let plain = over.call("sum", &value.text);
        let total = |scale: u8| match (&value.detail, self.dialect) {
            (Detail::Money, _) => value.full_type(),
            (_, Dialect::SqlServer) => FullType::decimal(MAX_PRECISION, scale),
            _ => Type::Decimal(scale).into(),
        };
        Ok(match (value.kind, self.dialect) {
            (Type::Numeric, _) => Sql::call("total", &[&listed()], Type::Numeric),
            (Type::Decimal(scale @ 1..=MOST_PLACES_AS_INTEGER), _) if is_short || over.clauses.contains(" OVER (") => {
                let units = over.call("sum", &format!("sql_unscaled({}, {scale})", value.text));
                Sql::call("scaled", &[&units, &scale.to_string()], total(scale))
            }
            (Type::Decimal(scale), _) => Sql::call("total", &[&listed(), &scale.to_string()], total(scale)),
            (Type::Bit | Type::Int | Type::BigInt, Dialect::MySql) | (Type::BigInt, Dialect::PostgreSql) => {
                Sql::new(plain, FullType::decimal(18, 0))
            }
            (Type::Int, Dialect::PostgreSql) => Sql::new(plain, Type::BigInt),
            (Type::Int, _) if value.detail != Detail::Unknown => {
                checked(&plain, FullType::new(Type::Int, Detail::Signed(32)))
            }
            (Type::Bit, _) => Sql::new(plain, Type::Int),
            (Type::Float, _) => self.float_total(value, over)?,
            (kind, _) => Sql::new(plain, kind),
        })
    }

    /// SQLite's own sum makes up for rounding, which no server's does, so its last digit would differ.
    fn float_total(&self, value: Sql, over: &Over) -> Translated<Sql> {
        let is_single = value.detail == Detail::Single && self.is(Dialect::PostgreSql);
        let result =
            if is_single || value.detail == Detail::Approximate { value.full_type() } else { Type::Float.into() };
        let listed = over.call("group_concat", &format!("sql_digits({})", self.float(value)?.text));
        Ok(Sql::call("float_total", &[&listed, if is_single { "1" } else { "0" }], result))
    }

    fn average(&self, value: Sql, over: &Over) -> Translated<Sql> {
        let count = Sql::new(format!("nullif({}, 0)", self.count(&value, over)?), Type::BigInt);
        let value = if value.kind == Type::Float { self.float(value)? } else { value };
        let sum = self.sum(value, over)?;
        let at = |name, scale: u8| format!("sql_{name}({}, {}, {scale})", sum.text, count.text);
        Ok(match (sum.kind, self.dialect) {
            (Type::Any | Type::Null, _) => self.arithmetic(self.float(sum)?, &Op::Divide, count)?,
            (Type::Int | Type::BigInt, Dialect::SqlServer) => {
                Sql::call("divide", &[&sum.text, &count.text], sum.full_type())
            }
            (Type::Decimal(scale), Dialect::SqlServer) if sum.detail != Detail::Money => {
                Sql::new(at("decimal_divide", scale.max(6)), FullType::decimal(MAX_PRECISION, scale.max(6)))
            }
            (Type::Decimal(scale), Dialect::MySql) => {
                let shown = scale.min(MYSQL_MAX_SCALE - MYSQL_EXTRA_PLACES) + MYSQL_EXTRA_PLACES;
                let unrounded = at("decimal_divide_down", shown.next_multiple_of(MYSQL_GROUP));
                let text = format!("sql_decimal_round({unrounded}, {shown}, {shown})");
                Sql { unrounded: Some(unrounded), ..Sql::new(text, Type::Decimal(shown)) }
            }
            (Type::BigInt, _) => self.arithmetic(self.converted(sum, Type::Numeric)?, &Op::Divide, count)?,
            _ => self.arithmetic(sum, &Op::Divide, count)?,
        })
    }

    fn text_list(
        &mut self,
        parts: &[Sql],
        separator: Option<String>,
        order: &[OrderByExpr],
        over: &Over,
    ) -> Translated<Sql> {
        let collation = parts.iter().find_map(|part| part.full_type().chars().collation);
        let result = FullType::from(Type::Text).collated(collation);
        let texts = parts.iter().map(|part| Ok(self.textual(part.clone())?.text));
        let item = texts.collect::<Translated<Vec<_>>>()?.join(" || ");
        // In MySQL a number names one of the parts.
        let order = self.order_within(order, if self.is(Dialect::MySql) { parts } else { &[] })?;
        let separator = separator.unwrap_or_else(|| "','".to_owned());
        let text = if over.distinct.is_empty() {
            over.call("group_concat", &format!("{item}, {separator}{order}"))
        } else {
            // SQLite takes no separator after DISTINCT, so each item brings its own and the first is cut off.
            let item = self.collated(Sql::new(format!("(char(1) || {item})"), result.clone()))?;
            let marked = over.call("group_concat", &format!("{item}{order}"));
            format!("replace(substr({marked}, 2), ',' || char(1), {separator})")
        };
        Ok(if self.is(Dialect::MySql) { Sql::call("short_list", &[&text], result) } else { Sql::new(text, result) })
    }

    fn window(&mut self, window: &WindowType) -> Translated {
        let WindowType::WindowSpec(spec) = window else { return Err(unsupported("WINDOW")) };
        let keys = self.exprs(&spec.partition_by)?.into_iter().map(|key| self.collated(key));
        let keys = keys.collect::<Translated<Vec<_>>>()?;
        let mut text = if keys.is_empty() { String::new() } else { format!("PARTITION BY {}", list(keys)) };
        let order = self.order_within(&spec.order_by, &[])?;
        text += &order;
        if let Some(frame) = &spec.window_frame {
            let end = frame.end_bound.as_ref().map_or_else(|| "CURRENT ROW".to_owned(), ToString::to_string);
            let bounds = format!("{} AND {end}", frame.start_bound);
            // SQLite can measure a distance only between its own numbers.
            let can_count = frame.units != WindowFrameUnits::Range || !order.contains(" COLLATE ");
            let is_plain = |word: &str| {
                ["UNBOUNDED", "PRECEDING", "FOLLOWING", "CURRENT", "ROW", "AND"].contains(&word)
                    || can_count && word.parse::<u32>().is_ok()
            };
            refuse(&[(!bounds.split(' ').all(is_plain), &bounds)])?;
            text += &format!(" {} BETWEEN {bounds}", frame.units);
        }
        Ok(format!(" OVER ({})", text.trim_start()))
    }
}
