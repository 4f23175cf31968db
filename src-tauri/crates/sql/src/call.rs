//! The many spellings of a function call, reduced to a name and arguments.

use crate::functions::unsupported;
use crate::{Dialect, SqlValue};
use mode_syntax::Fault;
use sqlparser::ast::{
    self, CastKind, CeilFloorKind, DateTimeField, Expr, FunctionArg, FunctionArgExpr, FunctionArguments,
    TrimWhereField, Value,
};

pub(crate) enum Argument<'a> {
    Expr(&'a Expr),
    /// A word of the syntax: a type's name, or a part of a date.
    Word(String),
}

pub(crate) struct Call<'a> {
    /// In lower case.
    pub name: String,
    pub arguments: Vec<Argument<'a>>,
}

const TAKES_DATE_PART: [&str; 8] =
    ["dateadd", "datediff", "datediff_big", "datepart", "datename", "datetrunc", "timestampadd", "timestampdiff"];

/// Whether its first argument is a word such as `day`. The name is in lower case.
pub(crate) fn takes_date_part(function: &str) -> bool {
    TAKES_DATE_PART.contains(&function)
}

/// `None` if the expression is not a call of any spelling.
pub(crate) fn as_call(expr: &Expr, dialect: Dialect) -> Result<Option<Call<'_>>, Fault> {
    let value = |expr| Some(Argument::Expr(expr));
    let word = |word: &dyn ToString| Some(Argument::Word(word.to_string().to_lowercase().replace(['[', ']'], "")));
    let (name, arguments) = match expr {
        Expr::Function(function) => return function_call(function, dialect).map(Some),
        Expr::Cast { kind, expr, data_type, format: None } => {
            (if *kind == CastKind::TryCast { "try_cast" } else { "cast" }, [value(expr), word(data_type), None])
        }
        Expr::Convert { is_try, expr, data_type, styles, .. } => {
            let target = data_type.as_ref().map_or(word(&"text"), |name| word(name));
            (if *is_try { "try_cast" } else { "cast" }, [value(expr), target, styles.first().and_then(value)])
        }
        Expr::Substring { expr, substring_from: Some(from), substring_for, .. } => {
            ("substring", [value(expr), value(from), substring_for.as_deref().and_then(value)])
        }
        Expr::Trim { expr, trim_where, trim_what, trim_characters } => {
            let name = match trim_where {
                Some(TrimWhereField::Leading) => "ltrim",
                Some(TrimWhereField::Trailing) => "rtrim",
                _ => "trim",
            };
            let unwanted = trim_what.as_deref().or(trim_characters.as_ref().and_then(|list| list.first()));
            (name, [value(expr), unwanted.and_then(value), None])
        }
        Expr::Position { expr, r#in } => ("charindex", [value(expr), value(r#in), None]),
        Expr::Extract { field, expr, .. } => ("datepart", [word(field), value(expr), None]),
        Expr::Ceil { expr, field: CeilFloorKind::DateTimeField(DateTimeField::NoDateTime) } => {
            ("ceiling", [value(expr), None, None])
        }
        Expr::Floor { expr, field: CeilFloorKind::DateTimeField(DateTimeField::NoDateTime) } => {
            ("floor", [value(expr), None, None])
        }
        Expr::TypedString(typed) => {
            ("cast", [Some(Argument::Word(literal(&typed.value.value)?.to_string())), word(&typed.data_type), None])
        }
        _ => return Ok(None),
    };
    Ok(Some(Call { name: name.to_owned(), arguments: arguments.into_iter().flatten().collect() }))
}

fn function_call(function: &ast::Function, dialect: Dialect) -> Result<Call<'_>, Fault> {
    let mut name = function.name.to_string().to_lowercase();
    let mut arguments = Vec::new();
    match &function.args {
        FunctionArguments::None => {}
        FunctionArguments::Subquery(_) => return Err(unsupported(format!("{}(SELECT …)", function.name))),
        FunctionArguments::List(list) => {
            for argument in &list.args {
                arguments.push(match argument {
                    FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Argument::Expr(expr),
                    FunctionArg::Unnamed(FunctionArgExpr::Wildcard) => Argument::Word("*".to_owned()),
                    _ => return Err(unsupported(format!("{}({argument})", function.name))),
                });
            }
        }
    }
    if name == "datediff" && arguments.len() == 2 && dialect == Dialect::MySql {
        arguments.push(Argument::Word("day".to_owned()));
        arguments.reverse();
    } else if let Some(first @ Argument::Expr(Expr::Identifier(_))) = arguments.first_mut()
        && takes_date_part(&name)
        && let Argument::Expr(Expr::Identifier(part)) = first
    {
        *first = Argument::Word(part.value.to_lowercase());
    } else if matches!(name.as_str(), "ifnull" | "nvl") {
        name = "coalesce".to_owned();
    } else if matches!(name.as_str(), "if" | "casewhen") {
        name = "iif".to_owned();
    }
    Ok(Call { name, arguments })
}

pub(crate) fn literal(value: &Value) -> Result<SqlValue, Fault> {
    Ok(match value {
        Value::Null => SqlValue::Null,
        Value::Boolean(truth) => (*truth).into(),
        Value::Number(digits, _) => match (digits.parse(), digits.parse::<f64>()) {
            (Ok(number), _) => SqlValue::Int(number),
            (_, Ok(number)) if number.is_finite() => SqlValue::Real(number),
            _ => return Err(unsupported(digits)),
        },
        Value::SingleQuotedString(text)
        | Value::NationalStringLiteral(text)
        | Value::DoubleQuotedString(text)
        | Value::EscapedStringLiteral(text)
        | Value::UnicodeStringLiteral(text) => text.as_str().into(),
        Value::DollarQuotedString(quoted) => quoted.value.as_str().into(),
        other => return Err(unsupported(other)),
    })
}

/// The index of the parameter that `tokenize` put here.
pub(crate) fn parameter_index(value: &Value) -> Option<usize> {
    let Value::Placeholder(mark) = value else { return None };
    mark.strip_prefix('?')?.parse::<usize>().ok()?.checked_sub(1)
}
