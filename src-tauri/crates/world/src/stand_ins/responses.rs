//! Fixed responses for APIs and commands, and fixed rows for queries.

use crate::files::Files;
use crate::sheets;
use indexmap::IndexMap;
use mode_engine::HttpResponse;
use mode_sql::{Rows, SqlValue};
use mode_syntax::Fault;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ApiStandIn {
    /// The `<api>` or `<tool>`.
    pub name: String,
    /// It answers only calls with these arguments or placeholder values.
    #[serde(default, deserialize_with = "super::scalars", skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, Value>")]
    pub args: IndexMap<String, String>,
    /// 200 unless given.
    pub status: Option<u16>,
    pub body: Option<String>,
    /// A file of the workspace that holds the body.
    pub file: Option<String>,
    /// A JavaScript file of the workspace that makes the body.
    pub script: Option<String>,
}

impl ApiStandIn {
    pub fn response(&self, files: &Files) -> Result<HttpResponse, Fault> {
        let body = match &self.file {
            Some(file) => files.read(file)?.trim_end().into(),
            None => self.body.clone().unwrap_or_default(),
        };
        Ok(HttpResponse { status: self.status.unwrap_or(200), body, ..HttpResponse::default() })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct QueryStandIn {
    /// The `<sql>`.
    pub name: String,
    /// It answers only when these values are bound.
    #[serde(default, deserialize_with = "super::scalars", skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, Value>")]
    pub args: IndexMap<String, String>,
    /// Their order. Unless given, the order in which `rows` first has them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// A column that a row leaves out is NULL.
    #[serde(default)]
    pub rows: Vec<IndexMap<String, SqlValue>>,
    /// A CSV file or a workbook that holds the rows. `book.xlsx#Prices` names one worksheet.
    pub file: Option<String>,
}

impl QueryStandIn {
    pub fn rows(&self, files: &Files) -> Result<Rows, Fault> {
        if let Some(file) = &self.file {
            return sheets::read_file(files, file);
        }
        let columns: indexmap::IndexSet<&String> =
            self.columns.iter().chain(self.rows.iter().flat_map(IndexMap::keys)).collect();
        let cells = |row: &IndexMap<String, SqlValue>| {
            columns.iter().map(|&name| row.get(name).cloned().unwrap_or(SqlValue::Null)).collect()
        };
        Ok(Rows { rows: self.rows.iter().map(cells).collect(), columns: columns.into_iter().cloned().collect() })
    }
}
