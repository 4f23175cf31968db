//! A query's rows as text that the user edits or pastes.

use indexmap::{IndexMap, IndexSet};
use mode_sql::{Rows, SqlValue};
use mode_syntax::{Fault, fault};
use mode_world::sheets::read_rows;

/// CSV, unless that would lose something, such as empty text or a number held as text: then a JSON object on each line.
pub(crate) fn write(rows: &Rows) -> String {
    let quoted = |text: &String| match text.contains([',', '"', '\n']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.clone(),
    };
    let cell = |value: &SqlValue| if value.is_null() { "NULL".into() } else { quoted(&value.to_string()) };
    let header = rows.columns.iter().map(quoted).collect::<Vec<_>>();
    let lines = std::iter::once(header).chain(rows.rows.iter().map(|row| row.iter().map(cell).collect()));
    let csv: String = lines.map(|cells| cells.join(",") + "\n").collect();
    if rows.rows.is_empty() || read(&csv).is_ok_and(|again| again == *rows) {
        return csv;
    }
    let object = |row: &Vec<SqlValue>| serde_json::json!(rows.columns.iter().zip(row).collect::<IndexMap<_, _>>());
    format!("[\n{}\n]\n", rows.rows.iter().map(|row| object(row).to_string()).collect::<Vec<_>>().join(",\n"))
}

pub(crate) fn read(text: &str) -> Result<Rows, Fault> {
    // A header may start with a bracket too, as `[NAME]` does.
    let is_json = text.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']']));
    if !is_json {
        return if text.trim().is_empty() { Ok(Rows::default()) } else { read_rows(text) };
    }
    let objects: Vec<IndexMap<String, SqlValue>> = serde_json::from_str(text).map_err(|error| {
        fault!(
            "bad-rows",
            "不是由扁平对象组成的 JSON 数组：{error}",
            "This is not a JSON array of flat objects: {error}"
        )
    })?;
    let columns: IndexSet<&String> = objects.iter().flat_map(IndexMap::keys).collect();
    let cells = |object: &IndexMap<String, SqlValue>| {
        columns.iter().map(|&name| object.get(name).cloned().unwrap_or_default()).collect()
    };
    Ok(Rows { rows: objects.iter().map(cells).collect(), columns: columns.into_iter().cloned().collect() })
}
