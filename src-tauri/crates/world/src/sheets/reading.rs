//! What the reader made of a sheet, for the user to see.

use super::choices::{Choices, ColumnType};
use mode_sql::Type;
use mode_syntax::Msg;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SheetReading")]
pub struct Reading {
    /// Nothing for a workbook.
    pub encoding: Option<String>,
    /// Nothing for a workbook, or for columns that are lined up with spaces.
    pub separator: Option<char>,
    /// Nothing if it has no header.
    pub header_line: Option<u32>,
    pub columns: Vec<ColumnReading>,
    pub row_count: u32,
    /// The first of the lines that are neither empty, nor the header, nor a row.
    pub skipped: Vec<SkippedLine>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ColumnReading {
    pub name: String,
    /// Which cell of a row it is, from 0.
    pub place: u32,
    pub kind: Type,
    /// Nothing if it has only NULL.
    pub read_as: Option<ColumnType>,
    /// A script has defined the column, and so its type.
    pub is_defined: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SkippedLine {
    pub line: u32,
    /// Its beginning.
    pub text: String,
}

/// Something that could have been read another way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "SheetNote")]
pub struct Note {
    pub code: String,
    pub message: Msg,
    pub remedies: Vec<Remedy>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "SheetRemedy")]
pub struct Remedy {
    pub label: Msg,
    /// All the sheet's choices, with this one made.
    pub choices: Choices,
}

impl Note {
    pub(super) fn new(code: &str, message: Msg) -> Self {
        Self { code: code.into(), message, remedies: Vec::new() }
    }

    pub(crate) fn of_unread_workbook(path: &std::path::Path) -> Self {
        let name = path.file_name().unwrap_or_default().display();
        let message = mode_syntax::msg!(
            "{name} 里同名的表没有载入。如果要用它，请移走现在这个文件。",
            "The table of the same name in {name} is not loaded. To use that one, move this table's file away."
        );
        Self::new("unread-workbook", message)
    }

    pub(super) fn or(mut self, label: Msg, choices: Choices) -> Self {
        self.remedies.push(Remedy { label, choices });
        self
    }
}

/// Enough of a cell or a line to know it by.
pub(super) fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
