//! Exported rows of `AI_CHAT_MSG`, from CSV or JSON. They are held compactly, since there may be a great many.

use indexmap::IndexMap;
use mode_engine::argument_text;
use mode_sql::SqlValue;
use mode_syntax::{Fault, fault};
use mode_world::database::read_rows;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use std::sync::Arc;

pub(super) struct Row {
    /// In capitals. Rows with the same columns share them.
    columns: Arc<[String]>,
    /// A NULL is empty.
    cells: Box<[Box<str>]>,
}

impl Row {
    pub fn text(&self, column: &str) -> Option<&str> {
        let at = self.columns.iter().position(|name| name == column)?;
        self.cells.get(at).map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }

    pub fn number(&self, column: &str) -> Option<i64> {
        self.text(column)?.trim().parse().ok()
    }

    pub fn flag(&self, column: &str) -> Option<bool> {
        self.text(column).map(|text| ["1", "true", "y"].iter().any(|yes| text.trim().eq_ignore_ascii_case(yes)))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell)
    }
}

pub(super) fn read(text: &str) -> Result<Vec<Row>, Fault> {
    if text.trim_start().starts_with(['[', '{']) {
        return read_json(text)
            .map_err(|error| fault!("bad-json", "不是有效的 JSON：{error}", "This is not valid JSON: {error}"));
    }
    let table = read_rows(text)?;
    let columns: Arc<[String]> = column_names(&table.columns).into();
    let cell = |value: SqlValue| match value {
        SqlValue::Text(text) => text.into(),
        other => other.to_string().into(),
    };
    let row = |values: Vec<SqlValue>| Row { columns: columns.clone(), cells: values.into_iter().map(cell).collect() };
    Ok(table.rows.into_iter().map(row).collect())
}

fn column_names<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    names.into_iter().map(|name| name.trim().to_uppercase()).collect()
}

fn read_json(text: &str) -> serde_json::Result<Vec<Row>> {
    let mut rows: Vec<Row> = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        for item in items(value?)?.into_iter().filter(|item| item.get().starts_with('{')) {
            let object: Map<String, Value> = serde_json::from_str(item.get())?;
            let names = column_names(object.keys());
            let shared = rows.last().map(|last| &last.columns).filter(|columns| columns[..] == names[..]).cloned();
            let cells = object.values().map(|value| argument_text(value).into()).collect();
            rows.push(Row { columns: shared.unwrap_or_else(|| names.into()), cells });
        }
    }
    Ok(rows)
}

/// Database tools give an array, an array under the table's name, or an object on each line.
fn items(value: &RawValue) -> serde_json::Result<Vec<&RawValue>> {
    let is_array = |value: &&RawValue| value.get().starts_with('[');
    let mut array = Some(value).filter(is_array);
    if value.get().starts_with('{') {
        let members: IndexMap<String, &RawValue> = serde_json::from_str(value.get())?;
        array = members.into_values().find(is_array);
    }
    array.map_or_else(|| Ok(vec![value]), |array| serde_json::from_str(array.get()))
}
