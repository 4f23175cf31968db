//! An answer that the studio kept for the user, and how it is written down and read back exactly.

use super::asked::{Asked, AskedKind};
use crate::files::Files;
use mode_engine::{ActionResult, Call, CommandResult, HttpResponse, ModelReply, Origin, Output, SqlResult, Traced};
use mode_sql::{Rows, SqlValue, Type};
use mode_syntax::{Fault, Msg, fault};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Long answers go in this folder of the workspace.
pub const ANSWERS_FOLDER: &str = "kept-answers";
const MOST_INLINE_LINES: usize = 12;
const MOST_INLINE_BYTES: usize = 1500;
const LONGEST_FILE_STEM: usize = 40;

/// Which questions a kept answer is for, from the narrowest to the widest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "KeptScope")]
pub enum Scope {
    /// Only the one that was asked.
    #[default]
    Exact,
    /// The same values and message, in any turn.
    AnyTurn,
    /// Any values and message, in any turn. The file and the declaration must still be the same.
    AnyValue,
}

impl Scope {
    fn is_exact(&self) -> bool {
        *self == Self::Exact
    }
}

/// An answer with the question that it was given to. The studio writes these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeptAnswer {
    pub asked: Asked,
    #[serde(default, skip_serializing_if = "Scope::is_exact")]
    pub scope: Scope,
    /// A snapshot kept it. It gives way to every other stand-in, and to the server.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub from_snapshot: bool,
    /// An API's status, 200 unless given, or a command's, 0 unless given.
    pub status: Option<i32>,
    /// A reply, a response's body, a command's output or an action's text.
    pub text: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// The type of each column, where one of them decides how a value is written, as a decimal's scale does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<String>,
    /// Each row has one value for each column. NULL is written `{}`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Vec<Cell>>,
    /// A TOML file of the workspace that holds `text`, or `columns` and `rows`.
    pub file: Option<String>,
}

/// A value of a row. TOML has no NULL of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[schemars(rename = "KeptCell")]
pub enum Cell {
    Int(i64),
    Real(f64),
    Text(String),
    Null {},
}

impl From<&SqlValue> for Cell {
    fn from(value: &SqlValue) -> Self {
        match value {
            SqlValue::Null => Self::Null {},
            SqlValue::Int(number) => Self::Int(*number),
            SqlValue::Real(number) => Self::Real(*number),
            SqlValue::Text(text) => Self::Text(text.clone()),
        }
    }
}

impl From<Cell> for SqlValue {
    fn from(cell: Cell) -> Self {
        match cell {
            Cell::Null {} => Self::Null,
            Cell::Int(number) => Self::Int(number),
            Cell::Real(number) => Self::Real(number),
            Cell::Text(text) => Self::Text(text),
        }
    }
}

/// The part of an answer that may be long.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Content {
    text: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    columns: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rows: Vec<Vec<Cell>>,
}

/// A file that has to be written for a long answer.
#[derive(Debug)]
pub struct AnswerFile {
    /// Relative to the workspace.
    pub name: String,
    pub text: String,
}

impl KeptAnswer {
    /// A reply that is kept in this way survives edits to the prompt.
    pub(super) fn new(asked: Asked, output: &Output) -> Result<Self, Fault> {
        let declaration = asked.declaration.clone().filter(|_| asked.kind != AskedKind::Model);
        Self::exactly(Asked { declaration, ..asked }, output)
    }

    /// A reply that is kept in this way answers only the very request that it was given to.
    pub fn exactly(asked: Asked, output: &Output) -> Result<Self, Fault> {
        let mut kept = Self { asked, ..Self::default() };
        match output {
            Output::Model(reply) if reply.failure.is_none() => kept.text = Some(reply.text.clone()),
            Output::Http(response) => {
                kept.status = Some(response.status.into()).filter(|&status| status != 200);
                kept.text = Some(response.body.clone());
            }
            Output::Command(result) => {
                kept.status = result.status.filter(|&status| status != 0);
                kept.text = Some(result.output.clone());
            }
            Output::Sql(result) => {
                kept.columns.clone_from(&result.rows.columns);
                if result.types.iter().any(|kind| kind.decides_writing()) {
                    kept.types = result.types.iter().map(|kind| kind.declaration()).collect();
                }
                kept.rows = result.rows.rows.iter().map(|row| row.iter().map(Cell::from).collect()).collect();
            }
            Output::Action(result) => kept.text = Some(result.text.to_string()),
            _ => return Err(nothing_to_keep()),
        }
        Ok(kept)
    }

    fn inline_content(&self) -> Content {
        Content { text: self.text.clone(), columns: self.columns.clone(), rows: self.rows.clone() }
    }

    /// Moves a long answer out. Its file is named after what it holds, so it never replaces another answer.
    pub fn set_apart(&mut self) -> Result<Option<AnswerFile>, Fault> {
        let document = toml_edit::ser::to_document(&self.inline_content());
        let mut document = document.map_err(|error| Fault::new("bad-answer", Msg::verbatim(error)))?;
        one_row_a_line(document.as_table_mut());
        let text = document.to_string();
        if text.len() <= MOST_INLINE_BYTES && text.lines().count() <= MOST_INLINE_LINES {
            return Ok(None);
        }
        let safe = |character: char| if character.is_alphanumeric() { character } else { '_' };
        let stem: String = self.asked.name.chars().map(safe).take(LONGEST_FILE_STEM).collect();
        let name = format!("{ANSWERS_FOLDER}/{stem}-{}.toml", mode_engine::digest(&text));
        self.text = None;
        self.columns.clear();
        self.rows.clear();
        self.file = Some(name.clone());
        Ok(Some(AnswerFile { name, text }))
    }

    fn content(&self, files: &Files) -> Result<Content, Fault> {
        let Some(file) = &self.file else { return Ok(self.inline_content()) };
        toml_edit::de::from_str(&files.read(file)?)
            .map_err(|error| Fault::new("bad-answer", Msg::verbatim(error)).within(Msg::verbatim(file)))
    }

    pub(super) fn reply(&self, files: &Files) -> Result<ModelReply, Fault> {
        Ok(ModelReply::of(self.content(files)?.text.unwrap_or_default()))
    }

    /// The answer, as it was given.
    pub fn output(&self, call: &Call<'_>, files: &Files) -> Result<Output, Fault> {
        let Content { text, columns, rows } = self.content(files)?;
        let text = text.unwrap_or_default();
        Ok(match self.asked.kind {
            AskedKind::Model => Output::Model(ModelReply::of(text)),
            AskedKind::Query => Output::Sql(SqlResult {
                rows: self.table(columns, rows)?,
                types: self.types.iter().map(|name| Type::declared(name)).collect(),
                ..SqlResult::default()
            }),
            AskedKind::Api => {
                Output::Http(HttpResponse { status: self.http_status()?, body: text, ..HttpResponse::default() })
            }
            AskedKind::Command => Output::Command(CommandResult { status: self.status.or(Some(0)), output: text }),
            AskedKind::Action => {
                let text = Traced::new(text, Origin::Action { event: call.event });
                Output::Action(ActionResult { text, written: Vec::new() })
            }
        })
    }

    fn table(&self, columns: Vec<String>, rows: Vec<Vec<Cell>>) -> Result<Rows, Fault> {
        if let Some(index) = rows.iter().position(|row| row.len() != columns.len()) {
            let (name, number, width) = (&self.asked.name, index + 1, columns.len());
            return Err(fault!(
                "bad-answer",
                "为 {name} 保存的第 {number} 行不是 {width} 个值",
                "Row {number} of those kept for {name} does not have {width} values"
            ));
        }
        let rows = rows.into_iter().map(|row| row.into_iter().map(SqlValue::from).collect()).collect();
        Ok(Rows { columns, rows })
    }

    fn http_status(&self) -> Result<u16, Fault> {
        let status = self.status.unwrap_or(200);
        u16::try_from(status)
            .map_err(|_| fault!("bad-status", "{status} 不是 HTTP 状态码", "{status} is not an HTTP status"))
    }
}

/// Lays out the `rows` of a kept answer's table.
pub fn one_row_a_line(table: &mut toml_edit::Table) {
    let Some(rows) = table.get_mut("rows").and_then(toml_edit::Item::as_array_mut) else { return };
    rows.iter_mut().for_each(|row| row.decor_mut().set_prefix("\n  "));
    rows.set_trailing_comma(true);
    rows.set_trailing("\n");
}

pub fn nothing_to_keep() -> Fault {
    fault!("no-answer", "这次调用没有得到回答", "The call got no answer")
}
