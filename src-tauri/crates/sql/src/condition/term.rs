//! One expression of a condition, checked once and then evaluated.

use crate::call::{Argument, as_call, literal, parameter_index};
use crate::functions::{Function, Manner, truth, unsupported};
use crate::{Collation, Dialect, SqlValue};
use mode_syntax::{Fault, fault};
use sqlparser::ast::{BinaryOperator as Op, Expr, InTarget, UnaryOperator};

/// The test borrows T-SQL's operators, but letter case counts, and its LIKE is the standard one.
const MANNER: Manner = Manner { dialect: Dialect::SqlServer, collation: Collation::PaddedBinary, has_classes: false };

#[derive(Debug)]
pub(super) enum Term {
    Value(SqlValue),
    Parameter(usize),
    Call(&'static Function, Vec<Term>),
    Chain {
        settled_by: bool,
        operands: Vec<Term>,
    },
    Not(Box<Term>),
    IsNull(Box<Term>),
    Coalesce(Vec<Term>),
    Case(Vec<(Term, Term)>, Box<Term>),
    /// Evaluates the first term once, for each `Subject` of the second.
    About(Box<Term>, Box<Term>),
    Subject,
}

pub(super) fn call(name: &str, values: &[SqlValue]) -> Result<SqlValue, Fault> {
    Function::named(name).ok_or_else(|| unsupported(name))?.call(values, MANNER)
}

pub(super) fn combine(settled_by: bool, left: Option<bool>, right: Option<bool>) -> Option<bool> {
    if left == Some(settled_by) || right == Some(settled_by) { Some(settled_by) } else { left.and(right) }
}

impl Term {
    #[recursive::recursive]
    pub fn of(expr: &Expr) -> Result<Self, Fault> {
        if let Some(call) = as_call(expr, MANNER.dialect)? {
            let term = |argument: &Argument| match argument {
                Argument::Expr(expr) => Self::of(expr),
                Argument::Word(word) => Ok(Self::Value(word.as_str().into())),
            };
            return Self::call(&call.name, call.arguments.iter().map(term).collect::<Result<_, _>>()?);
        }
        let subject_is = |op: &str, other: &Expr| Self::call(op, vec![Self::Subject, Self::of(other)?]);
        let about = |subject: &Expr, body| Ok::<_, Fault>(Self::About(Box::new(Self::of(subject)?), Box::new(body)));
        Ok(match expr {
            Expr::Nested(inner) => Self::of(inner)?,
            Expr::Value(value) => match parameter_index(&value.value) {
                Some(index) => Self::Parameter(index),
                None => Self::Value(literal(&value.value)?),
            },
            Expr::Identifier(name) if name.quote_style.is_none() && truth(&name.value.as_str().into()).is_ok() => {
                Self::Value(name.value.eq_ignore_ascii_case("true").into())
            }
            Expr::Identifier(name) => {
                let name = &name.value;
                return Err(fault!(
                    "condition-syntax",
                    "无法识别 {name}：占位符要写成 @{name}，文本要写成 '{name}'",
                    "{name} is unknown: write @{name} for a placeholder, or '{name}' for text"
                ));
            }
            Expr::UnaryOp { op: UnaryOperator::Not, expr } => Self::of(expr)?.negated(true),
            Expr::UnaryOp { op: UnaryOperator::Plus, expr } => Self::of(expr)?,
            Expr::UnaryOp { op: UnaryOperator::Minus, expr } => {
                Self::call("subtract", vec![Self::Value(SqlValue::Int(0)), Self::of(expr)?])?
            }
            Expr::BinaryOp { left, op, right } => Self::binary(op, vec![Self::of(left)?, Self::of(right)?])?,
            Expr::IsNull(inner) | Expr::IsUnknown(inner) => Self::IsNull(Box::new(Self::of(inner)?)),
            Expr::IsNotNull(inner) | Expr::IsNotUnknown(inner) => {
                Self::IsNull(Box::new(Self::of(inner)?)).negated(true)
            }
            Expr::IsTrue(inner) => Self::Coalesce(vec![Self::of(inner)?, Self::Value(false.into())]),
            Expr::IsFalse(inner) => Self::Coalesce(vec![Self::of(inner)?.negated(true), Self::Value(false.into())]),
            Expr::Like { negated, any: false, expr, pattern, escape_char } => {
                let operands = [expr, pattern].into_iter().chain(escape_char).map(|operand| Self::of(operand));
                Self::call("like", operands.collect::<Result<_, _>>()?)?.negated(*negated)
            }
            Expr::Between { expr, negated, low, high } => {
                let operands = vec![subject_is(">=", low)?, subject_is("<=", high)?];
                about(expr, Self::Chain { settled_by: false, operands })?.negated(*negated)
            }
            Expr::In { expr, target: InTarget::List(list), negated, .. } => {
                let operands = list.iter().map(|item| subject_is("=", item)).collect::<Result<_, _>>()?;
                about(expr, Self::Chain { settled_by: true, operands })?.negated(*negated)
            }
            Expr::Case { operand, conditions, else_result, .. } => {
                let mut branches = Vec::new();
                for branch in conditions {
                    let when = if operand.is_some() {
                        subject_is("=", &branch.condition)
                    } else {
                        Self::of(&branch.condition)
                    };
                    branches.push((when?, Self::of(&branch.result)?));
                }
                let otherwise = else_result.as_deref().map_or(Ok(Self::Value(SqlValue::Null)), Self::of)?;
                let case = Self::Case(branches, Box::new(otherwise));
                match operand {
                    Some(operand) => about(operand, case)?,
                    None => case,
                }
            }
            Expr::Subquery(_) | Expr::Exists { .. } | Expr::In { .. } => return Err(unsupported("SELECT")),
            other => return Err(unsupported(other)),
        })
    }

    fn negated(self, negated: bool) -> Self {
        if negated { Self::Not(Box::new(self)) } else { self }
    }

    fn binary(op: &Op, operands: Vec<Self>) -> Result<Self, Fault> {
        let name = match op {
            Op::And | Op::Or => return Ok(Self::Chain { settled_by: *op == Op::Or, operands }),
            Op::Plus => "add",
            Op::Minus => "subtract",
            Op::Multiply => "multiply",
            Op::Divide => "divide",
            Op::Modulo => "mod",
            Op::StringConcat => "join_text",
            _ => &op.to_string(),
        };
        Self::call(name, operands)
    }

    fn call(name: &str, mut arguments: Vec<Self>) -> Result<Self, Fault> {
        match (name, arguments.len()) {
            ("coalesce", 1..) | ("isnull", 2) => Ok(Self::Coalesce(arguments)),
            ("iif", 3) => {
                let branch = (arguments.remove(0), arguments.remove(0));
                Ok(Self::Case(vec![branch], Box::new(arguments.remove(0))))
            }
            (_, count) => {
                let function = Function::named(name).ok_or_else(|| unsupported(name.to_uppercase()))?;
                function.check_arity(name, count)?;
                Ok(Self::Call(function, arguments))
            }
        }
    }

    pub fn evaluate(&self, values: &[SqlValue]) -> Result<SqlValue, Fault> {
        self.about(&SqlValue::Null, values)
    }

    #[recursive::recursive]
    fn about(&self, subject: &SqlValue, values: &[SqlValue]) -> Result<SqlValue, Fault> {
        let value = |term: &Self| term.about(subject, values);
        Ok(match self {
            Self::Value(value) => value.clone(),
            Self::Parameter(index) => values[*index].clone(),
            Self::Subject => subject.clone(),
            Self::About(subject, body) => body.about(&value(subject)?, values)?,
            Self::Call(function, arguments) => {
                function.call(&arguments.iter().map(value).collect::<Result<Vec<_>, _>>()?, MANNER)?
            }
            Self::Not(inner) => truth(&value(inner)?)?.map(|holds| !holds).into(),
            Self::IsNull(inner) => value(inner)?.is_null().into(),
            Self::Coalesce(terms) => {
                terms.iter().map(value).find(|found| found != &Ok(SqlValue::Null)).transpose()?.unwrap_or_default()
            }
            Self::Chain { settled_by, operands } => {
                let mut holds = Some(!settled_by);
                for operand in operands {
                    if holds != Some(*settled_by) {
                        holds = combine(*settled_by, holds, truth(&value(operand)?)?);
                    }
                }
                holds.into()
            }
            Self::Case(branches, otherwise) => {
                for (when, then) in branches {
                    if truth(&value(when)?)? == Some(true) {
                        return value(then);
                    }
                }
                value(otherwise)?
            }
        })
    }
}
