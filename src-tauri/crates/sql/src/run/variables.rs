//! DECLARE and SET. Variables live here, and are bound into each statement that reads them.

use super::Batch;
use crate::functions::unsupported;
use crate::translate::bare_name;
use crate::{FullType, SqlValue, Type};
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
    pub full_type: FullType,
    /// What is assigned takes the variable's type. MySQL's variables take that of their value instead.
    pub is_declared: bool,
}

impl Batch<'_> {
    pub(super) fn declare(&mut self, declaration: &ast::Declare) -> Result<(), Fault> {
        let (Some(declared), [name]) = (&declaration.data_type, &declaration.names[..]) else {
            return Err(unsupported("CURSOR"));
        };
        let mut declared = declared.to_string().to_lowercase();
        // Unlike in a cast, these hold one character when no length is given.
        if matches!(declared.as_str(), "varchar" | "nvarchar" | "char" | "nchar") {
            declared += "(1)";
        }
        let full_type = FullType::declared(&declared, self.dialect);
        let variable = Variable { value: SqlValue::Null, full_type, is_declared: true };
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

    pub(super) fn assign(&mut self, name: &str, value: &Expr) -> Result<(), Fault> {
        let name = name.to_lowercase();
        let declared = self.variables.get(&name).filter(|variable| variable.is_declared);
        let declared = declared.map(|variable| variable.full_type.clone());
        let (value, found) = self.scalar(value, declared.as_ref())?;
        let is_declared = declared.is_some();
        let own_type = if found.kind == Type::Any { Type::of(&value).into() } else { found };
        self.variables.insert(name, Variable { value, full_type: declared.unwrap_or(own_type), is_declared });
        Ok(())
    }
}
