//! Exported rows of `AI_CHAT_MSG`, from a sheet or JSON. They are held compactly, since there may be a great many.

use indexmap::IndexMap;
use mode_engine::argument_text;
use mode_syntax::{Fault, fault};
use mode_world::sheets;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use std::sync::Arc;

pub const MESSAGE: &str = "AIM_MSG";

pub struct Row {
    /// In capitals. Rows with the same columns share them.
    pub columns: Arc<[String]>,
    pub cells: Box<[Box<str>]>,
}

impl Row {
    /// Nothing for a NULL. A message is never taken for one, since a user may type the word.
    pub fn text(&self, column: &str) -> Option<&str> {
        let at = self.columns.iter().position(|name| name == column)?;
        let cell = &**self.cells.get(at)?;
        let is_absent = if column == MESSAGE { cell.is_empty() } else { is_null(cell) };
        (!is_absent).then_some(cell)
    }

    pub fn has_column(&self, column: &str) -> bool {
        self.columns.iter().any(|name| name == column)
    }

    pub fn name(&self, column: &str) -> Option<String> {
        self.text(column).map(|text| text.trim().to_owned())
    }

    pub fn number(&self, column: &str) -> Option<i64> {
        whole_number(self.text(column)?)
    }

    pub fn flag(&self, column: &str) -> Option<bool> {
        self.text(column).map(|text| sheets::flag(text.trim()) == Some(true))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell)
    }
}

pub fn is_null(cell: &str) -> bool {
    sheets::is_null(cell.trim()) || cell.trim().eq_ignore_ascii_case("null")
}

/// A spreadsheet may have grouped its digits, or given it a fraction of zero.
pub fn whole_number(cell: &str) -> Option<i64> {
    let cell = cell.trim();
    let whole = cell.strip_suffix(".0").or(cell.strip_suffix(".00")).unwrap_or(cell);
    whole.parse().ok().or_else(|| whole.replace(',', "").parse().ok())
}

pub fn no_column(column: &str) -> Fault {
    fault!(
        "not-messages",
        "没有找到 {column} 列。请导出 AI_CHAT_MSG 表的行，并带上列名（SSMS：“复制或保存结果时包括列标题”）",
        "No {column} column was found. Export rows of AI_CHAT_MSG, with the names of their columns (in SSMS: \"Include column headers when copying or saving the results\")"
    )
}

pub fn read(text: &str) -> Result<Vec<Row>, Fault> {
    if !text.trim_start().starts_with(['[', '{']) {
        return super::sheet::read(text);
    }
    read_json(text).map_err(|error| fault!("bad-json", "不是有效的 JSON：{error}", "This is not valid JSON: {error}"))
}

/// Some tools put the table's name in front.
pub fn column_name(heading: &str) -> String {
    let name = heading.rsplit('.').next().unwrap_or(heading);
    name.trim().trim_matches(['"', '`', '[', ']']).to_uppercase()
}

fn read_json(text: &str) -> serde_json::Result<Vec<Row>> {
    let mut rows: Vec<Row> = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        for item in items(value?)?.into_iter().filter(|item| item.get().starts_with('{')) {
            let object: Map<String, Value> = serde_json::from_str(item.get())?;
            let names: Vec<String> = object.keys().map(|key| column_name(key)).collect();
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
