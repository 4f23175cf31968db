//! SQL rows as the text of a prompt, in the library's three shapes.

use mode_sql::{Rows, SqlValue};
use serde_json::{Map, Value};
use std::fmt::Write;

/// CRLF after every line, and NULL as `""`. No CSV library quotes only its empty fields so.
pub fn rows_to_csv(rows: &Rows) -> String {
    let field = |text: String| match text.is_empty() || text.contains([',', '"', '\n', '\r']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text,
    };
    let line = |fields: Vec<String>| fields.into_iter().map(field).collect::<Vec<_>>().join(",") + "\r\n";
    let lines = rows.rows.iter().map(|row| line(row.iter().map(SqlValue::to_string).collect()));
    std::iter::once(line(rows.columns.clone())).chain(lines).collect()
}

/// An array of objects without their NULLs or, grouped by a column, an object of such arrays without that column.
pub fn rows_to_json(rows: &Rows, group: Option<usize>) -> Value {
    let object = |row: &[SqlValue]| {
        let cells = rows
            .columns
            .iter()
            .zip(row)
            .enumerate()
            .filter(|(index, (_, value))| Some(*index) != group && !value.is_null());
        Value::Object(cells.map(|(_, (name, value))| (name.clone(), json_value(value))).collect())
    };
    let Some(group) = group else { return rows.rows.iter().map(|row| object(row)).collect() };
    let mut groups = Map::new();
    for row in &rows.rows {
        let key = row.get(group).map(SqlValue::to_string).unwrap_or_default();
        if let Value::Array(members) = groups.entry(key).or_insert_with(|| Value::Array(Vec::new())) {
            members.push(object(row));
        }
    }
    Value::Object(groups)
}

fn json_value(value: &SqlValue) -> Value {
    match value {
        SqlValue::Null => Value::Null,
        SqlValue::Int(number) => (*number).into(),
        // The library's JSON writer drops a fraction of zero.
        SqlValue::Real(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
        SqlValue::Real(number) => (*number).into(),
        SqlValue::Text(text) => text.as_str().into(),
    }
}

pub(crate) fn rows_to_xml(rows: &Rows) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<data name=\"null\">\r\n");
    for row in &rows.rows {
        xml += "<r ";
        for (name, value) in rows.columns.iter().zip(row).filter(|(_, value)| !value.is_null()) {
            let _ = write!(xml, "{name}=\"{}\" ", html_escape::encode_double_quoted_attribute(&value.to_string()));
        }
        xml += " />\r\n";
    }
    xml + "</data>\r\n"
}
