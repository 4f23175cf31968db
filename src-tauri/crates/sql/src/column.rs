//! A column, and how its type is kept in SQLite's schema.

use crate::{Detail, Dialect, FullType, Type};
use std::collections::HashMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub kind: Type,
    pub detail: Detail,
    /// It numbers the rows by itself.
    pub identity: bool,
    /// It is part of the primary key or of a unique index.
    pub is_in_key: bool,
}

impl Column {
    /// Takes a [`Type`], or a [`FullType`] where more is known.
    pub fn new(name: impl Into<String>, full_type: impl Into<FullType>) -> Self {
        let FullType { kind, detail } = full_type.into();
        Self { name: name.into(), kind, detail, identity: false, is_in_key: false }
    }

    /// With a type as that dialect's `CREATE TABLE` writes it.
    pub fn declared(name: impl Into<String>, written: &str, dialect: Dialect) -> Self {
        Self::new(name, FullType::declared(written, dialect))
    }

    pub fn full_type(&self) -> FullType {
        FullType::new(self.kind, self.detail.clone())
    }
}

const NOTE_START: &str = "/*types ";

/// A comment for a `CREATE` statement, with the types that SQLite has no place for: those of a view's columns, and of
/// an identity column, which must be declared `INTEGER`.
pub(crate) fn type_note(columns: &[Column]) -> String {
    let types = columns.iter().map(|column| (column.name.clone(), column.full_type().declaration().into()));
    let json = serde_json::Value::Object(types.collect()).to_string();
    format!("{NOTE_START}{}*/", json.replace('/', "\\/"))
}

/// Gives the columns of a table or view the types that are noted in its `CREATE` statement.
pub fn apply_type_note(statement: &str, columns: &mut [Column]) {
    let json = statement.split_once(NOTE_START).and_then(|(_, rest)| rest.split_once("*/"));
    let Some(types) = json.and_then(|(json, _)| serde_json::from_str::<HashMap<String, String>>(json).ok()) else {
        return;
    };
    for column in columns {
        if let Some(declaration) = types.get(&column.name) {
            FullType { kind: column.kind, detail: column.detail } = FullType::stored(declaration);
        }
    }
}
