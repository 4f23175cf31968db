//! What the user has said about a sheet, where the reader would otherwise decide.

use mode_sql::Type;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use ts_rs::TS;

/// How one sheet is read. Whatever is left out is found from the sheet itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "SheetChoices", optional_fields)]
pub struct Choices {
    /// The table that it becomes.
    pub table: Option<String>,
    /// The line of the header, or 0 if there is none.
    pub header: Option<u32>,
    /// The line of the first row. Those between the header and it are left out.
    pub first_row: Option<u32>,
    /// The names of the columns, in place of the headings.
    pub names: Option<Vec<String>>,
    /// The character between cells.
    pub separator: Option<char>,
    /// Whether quotes enclose cells. If false, they are text, and a row goes on until it has all its cells.
    pub quotes: Option<bool>,
    /// Whether 01/02/2026 is in February.
    pub day_first: Option<bool>,
    /// Whether 1,5 is one and a half.
    pub decimal_comma: Option<bool>,
    /// Further spellings of NULL in a column that is not text.
    pub nulls: Option<Vec<String>>,
    /// By the name of the column.
    pub types: Option<BTreeMap<String, ColumnType>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum ColumnType {
    Text,
    Number,
    Date,
    DateTime,
    Bit,
}

impl ColumnType {
    /// Nothing for a type that leaves it to the cells.
    pub fn of(kind: Type) -> Option<Self> {
        match kind {
            Type::Any | Type::Null => None,
            Type::Bit => Some(Self::Bit),
            Type::Date => Some(Self::Date),
            _ if kind.is_number() => Some(Self::Number),
            _ if kind.is_date() => Some(Self::DateTime),
            _ => Some(Self::Text),
        }
    }
}

impl Choices {
    pub(super) fn type_of(&self, column: &str) -> Option<ColumnType> {
        self.types.iter().flatten().find(|(name, _)| name.eq_ignore_ascii_case(column)).map(|(_, kind)| *kind)
    }

    pub(super) fn with_type(&self, column: &str, kind: ColumnType) -> Self {
        let mut changed = self.clone();
        changed.types.get_or_insert_default().insert(column.into(), kind);
        changed
    }
}

/// The choices for all the sheets of the sample data, by canonical path and worksheet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SheetChoices(BTreeMap<(PathBuf, Option<String>), Choices>);

impl SheetChoices {
    pub fn insert(&mut self, file: PathBuf, worksheet: Option<String>, choices: Choices) {
        self.0.insert((file, worksheet), choices);
    }

    pub fn of(&self, file: &Path, worksheet: Option<&str>) -> Choices {
        let file = dunce::canonicalize(file).unwrap_or_else(|_| file.into());
        self.0.get(&(file, worksheet.map(String::from))).cloned().unwrap_or_default()
    }
}
