//! DECLARE and SET. Variables live here, and are bound into each statement that reads them.

use super::{Batch, cast};
use crate::functions::unsupported;
use crate::translate::bare_name;
use crate::{SqlValue, Type};
use mode_syntax::Fault;
use sqlparser::ast::{self, DeclareAssignment, Expr, Set};

const HARMLESS_SETTINGS: [&str; 9] = [
    "NOCOUNT",
    "XACT_ABORT",
    "ANSI_NULLS ON",
    "ANSI_WARNINGS",
    "QUOTED_IDENTIFIER ON",
    "ARITHABORT",
    "IDENTITY_INSERT",
    "TRANSACTION",
    "NAMES",
];

pub(crate) struct Variable {
    pub value: SqlValue,
    pub kind: Type,
    /// The type that assignments are cast to. MySQL's variables have none.
    pub declared: Option<String>,
}

impl Batch<'_> {
    pub(super) fn declare(&mut self, declaration: &ast::Declare) -> Result<(), Fault> {
        let (Some(declared), [name]) = (&declaration.data_type, &declaration.names[..]) else {
            return Err(unsupported("CURSOR"));
        };
        let declared = declared.to_string();
        let variable = Variable { value: SqlValue::Null, kind: Type::declared(&declared), declared: Some(declared) };
        self.variables.insert(name.value.to_lowercase(), variable);
        match &declaration.assignment {
            Some(DeclareAssignment::MsSqlAssignment(value) | DeclareAssignment::Expr(value)) => {
                self.assign(&name.value, value)
            }
            Some(other) => Err(unsupported(other)),
            None => Ok(()),
        }
    }

    pub(super) fn set(&mut self, set: &Set) -> Result<(), Fault> {
        let written = set.to_string().to_uppercase();
        match set {
            Set::SingleAssignment { variable, values, .. } if values.len() == 1 && written.starts_with("SET @") => {
                self.assign(&bare_name(variable), &values[0])
            }
            Set::MultipleAssignments { assignments } if written.starts_with("SET @") => {
                assignments.iter().try_for_each(|one| self.assign(&bare_name(&one.name), &one.value))
            }
            _ if HARMLESS_SETTINGS.iter().any(|setting| written[4..].starts_with(setting)) => Ok(()),
            _ => Err(unsupported(written)),
        }
    }

    fn assign(&mut self, name: &str, value: &Expr) -> Result<(), Fault> {
        let declared = self.variables.get(&name.to_lowercase()).filter(|variable| variable.declared.is_some());
        let value = self.scalar(value, declared.map_or(Type::Any, |variable| variable.kind))?;
        self.store(name, value)
    }

    pub(super) fn store(&mut self, name: &str, value: SqlValue) -> Result<(), Fault> {
        match self.variables.get_mut(&name.to_lowercase()) {
            Some(Variable { value: stored, declared: Some(declared), .. }) => {
                *stored = cast(value, declared, self.dialect)?
            }
            _ => drop(
                self.variables.insert(name.to_lowercase(), Variable { kind: Type::of(&value), value, declared: None }),
            ),
        }
        Ok(())
    }
}
