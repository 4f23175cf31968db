//! Aggregate and window functions.

use super::coerce::rounded;
use super::{Sql, Translated, Translator, list, refuse, text_literal};
use crate::call::literal;
use crate::functions::unsupported;
use crate::{Dialect, Type};
use sqlparser::ast::{DuplicateTreatment, Function, FunctionArgumentClause, FunctionArguments, WindowType};

impl Translator<'_> {
    /// `None` for a scalar function.
    pub(super) fn aggregate(&mut self, name: &str, arguments: &[Sql], call: &Function) -> Translated<Option<Sql>> {
        let (mut order, mut separator, mut distinct) = (&call.within_group, None, "");
        if let FunctionArguments::List(given) = &call.args {
            if given.duplicate_treatment == Some(DuplicateTreatment::Distinct) {
                distinct = "DISTINCT ";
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
        let all = || list(arguments.iter().map(|argument| argument.text.clone()));
        let counted = if name == "count" && self.is(Dialect::SqlServer) { Type::Int } else { Type::BigInt };
        let (function, inside, kind) = match (name, arguments) {
            ("count" | "count_big", [star]) if star.text == "'*'" => ("count", "*".to_owned(), counted),
            ("count" | "count_big", [value]) if distinct.is_empty() => ("count", value.text.clone(), counted),
            ("count" | "count_big", [value]) => ("count", self.collated(value.clone()), counted),
            ("min" | "max", [value]) => (name, self.collated(value.clone()), value.kind),
            ("bool_or", [value]) => ("max", value.text.clone(), Type::Bit),
            ("bool_and", [value]) => ("min", value.text.clone(), Type::Bit),
            ("sum" | "avg", [value]) => {
                let value = self.number(value.clone());
                (name, value.text, self.total_type(name, value.kind))
            }
            ("string_agg", [value, between]) => {
                separator = Some(between.text.clone());
                ("group_concat", self.textual(value.clone()).text, Type::Text)
            }
            ("group_concat", [_, ..]) => {
                let parts: Vec<_> = arguments.iter().map(|part| self.textual(part.clone()).text).collect();
                ("group_concat", parts.join(" || "), Type::Text)
            }
            ("row_number" | "rank" | "dense_rank", []) | ("ntile", [_]) => (name, all(), Type::BigInt),
            ("percent_rank" | "cume_dist", []) => (name, all(), Type::Float),
            ("lag" | "lead" | "first_value" | "last_value", [value, ..]) => (name, all(), value.kind),
            _ if call.over.is_some() || !order.is_empty() => return Err(unsupported(format!("{}()", call.name))),
            _ => return Ok(None),
        };
        refuse(&[(call.null_treatment.is_some(), "IGNORE NULLS")])?;
        // SQLite takes no separator after DISTINCT, so each item brings its own and the first is cut off.
        let (inside, own_separator) = match separator {
            Some(separator) if !distinct.is_empty() => {
                (self.collated(Sql::new(format!("char(1) || {inside}"), Type::Text)), Some(separator))
            }
            Some(separator) => (format!("{inside}, {separator}"), None),
            None => (inside, None),
        };
        let mut text = format!("{function}({distinct}{inside}{})", self.order_by(order, &[])?);
        if let Some(filter) = &call.filter {
            text += &format!(" FILTER (WHERE {})", self.expr(filter)?.text);
        }
        if let Some(window) = &call.over {
            text += &self.window(window)?;
        }
        if let Some(separator) = own_separator {
            text = format!("replace(substr({text}, 2), ',' || char(1), {separator})");
        }
        Ok(Some(match (name, kind) {
            ("avg", Type::Int | Type::BigInt) => Sql::new(format!("CAST({text} AS INTEGER)"), kind),
            ("sum" | "avg", _) => rounded(Sql::new(text, kind)),
            _ => Sql::new(text, kind),
        }))
    }

    fn total_type(&self, name: &str, of: Type) -> Type {
        match (name, self.dialect, of.scale()) {
            ("sum", ..) if of == Type::Bit => Type::Int,
            ("sum", ..) => of,
            (_, Dialect::SqlServer, _) if of.is_integer() => of,
            (_, Dialect::SqlServer, Some(scale)) => Type::Decimal(scale.max(6)),
            (_, Dialect::MySql, Some(scale)) => Type::Decimal((scale + 4).min(15)),
            _ => Type::Float,
        }
    }

    fn window(&mut self, window: &WindowType) -> Translated {
        let WindowType::WindowSpec(spec) = window else { return Err(unsupported("WINDOW")) };
        let keys = self.exprs(&spec.partition_by)?;
        let mut text = String::new();
        if !keys.is_empty() {
            text = format!("PARTITION BY {}", list(keys.into_iter().map(|key| self.collated(key))));
        }
        text += &self.order_by(&spec.order_by, &[])?;
        if let Some(frame) = &spec.window_frame {
            let end = frame.end_bound.as_ref().map_or_else(|| "CURRENT ROW".to_owned(), ToString::to_string);
            let bounds = format!("{} AND {end}", frame.start_bound);
            let is_plain = |word: &str| {
                ["UNBOUNDED", "PRECEDING", "FOLLOWING", "CURRENT", "ROW", "AND"].contains(&word)
                    || word.parse::<u32>().is_ok()
            };
            refuse(&[(!bounds.split(' ').all(is_plain), &bounds)])?;
            text += &format!(" {} BETWEEN {bounds}", frame.units);
        }
        Ok(format!(" OVER ({})", text.trim_start()))
    }
}
