//! SQL rows as text, in the library's three shapes.

use crate::effect::SqlResult;
use crate::java::{self, jdbc};
use jiff::tz::TimeZone;
use mode_sql::{Rows, SqlValue, Type};
use mode_syntax::{Difference, ProfileId};
use serde_json::{Map, Value};

const HIDDEN: &str = "******";
/// The group of the rows that have no value in the grouping column.
const NO_GROUP: &str = "NULL";

/// The rows as they are, for a view. CRLF after every line, and NULL as `""`: no CSV library quotes only empty fields so.
pub fn rows_to_csv(rows: &Rows) -> String {
    csv(rows, |_, cell| cell.to_string())
}

/// The rows as they are: an array of objects without their NULLs or, grouped by a column, an object of such arrays.
pub fn rows_to_json(rows: &Rows, group: Option<usize>) -> Value {
    json(rows, group, |_, cell| plain_json(cell), |_, cell| cell.to_string())
}

/// Each cell as a prompt gets it: its text, and its JSON. Two results that agree in these give the same prompt.
pub fn cells_in_prompt(result: &SqlResult, profile: ProfileId) -> Vec<Vec<(String, String)>> {
    let table = Table { result, profile, zone: &TimeZone::UTC };
    let json = |column, cell: &SqlValue| {
        cell.long_decimal(table.kind(column)).unwrap_or_else(|| json_text(&table.json_value(column, cell), profile))
    };
    let both = |(column, cell)| match table.is_password(column) {
        true => (HIDDEN.into(), HIDDEN.into()),
        false => (table.text(column, cell), json(column, cell)),
    };
    result.rows.rows.iter().map(|row| row.iter().enumerate().map(both).collect()).collect()
}

/// Whether the library hides a column of this name from the model.
pub fn is_password_column(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    name.contains("PASSWORD") || name.ends_with("_PWD") || name.ends_with("_PASS")
}

/// A query's result as a profile shows it to the model.
pub(crate) struct Table<'r> {
    pub result: &'r SqlResult,
    pub profile: ProfileId,
    pub zone: &'r TimeZone,
}

impl Table<'_> {
    pub fn csv(&self) -> String {
        csv(&self.result.rows, |column, cell| self.masked_text(column, cell))
    }

    pub fn json(&self, group: Option<usize>) -> String {
        let quoted = self.marked_json(group, "");
        let is_long = |(column, cell): (usize, &SqlValue)| cell.long_decimal(self.kind(column)).is_some();
        if !self.result.rows.rows.iter().any(|row| row.iter().enumerate().any(is_long)) {
            return quoted;
        }
        // A JSON value here holds no number longer than a float, so each goes in as marked text, and loses its quotes.
        let mark =
            (0..).map(|attempt| format!("number{attempt}:")).find(|mark| !quoted.contains(mark)).unwrap_or_default();
        let marked = self.marked_json(group, &mark);
        let opening = format!("\"{mark}");
        let mut parts = marked.split(&opening);
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |json, part| json + &part.replacen('"', "", 1))
    }

    /// `mark` goes before each decimal that is held as text.
    fn marked_json(&self, group: Option<usize>, mark: &str) -> String {
        let masks = group.is_none() || !self.profile.has(Difference::GroupedPasswords);
        let value = |column: usize, cell: &SqlValue| match masks && self.is_password(column) {
            true => HIDDEN.into(),
            false => match cell.long_decimal(self.kind(column)) {
                Some(digits) => format!("{mark}{digits}").into(),
                None => self.json_value(column, cell),
            },
        };
        let key =
            |column, cell: &SqlValue| if masks { self.masked_text(column, cell) } else { self.text(column, cell) };
        json_text(&json(&self.result.rows, group, value, key), self.profile)
    }

    fn json_value(&self, column: usize, cell: &SqlValue) -> Value {
        self.jdbc_type(column).and_then(|kind| jdbc::json(cell, kind)).unwrap_or_else(|| plain_json(cell))
    }

    pub fn xml(&self) -> String {
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<data name=\"null\">\r\n");
        for row in &self.result.rows.rows {
            xml += "<r ";
            for (column, (name, cell)) in self.result.rows.columns.iter().zip(row).enumerate() {
                if !cell.is_null() || self.is_password(column) {
                    xml += &self.xml_attribute(column, name, cell);
                }
            }
            xml += " />\r\n";
        }
        xml + "</data>\r\n"
    }

    fn xml_attribute(&self, column: usize, name: &str, cell: &SqlValue) -> String {
        let kind = self.jdbc_type(column).filter(|_| !self.is_password(column));
        if let Some(moment) = kind.and_then(|kind| jdbc::timestamp(cell, kind))
            && let Ok(instant) = self.zone.to_timestamp(moment)
        {
            return format!("{name}=\"{}\"  {name}_TS=\"{}\" ", moment.strftime("%FT%T"), instant.as_millisecond());
        }
        let text = self.masked_text(column, cell);
        let escaped = html_escape::encode_double_quoted_attribute(&text);
        let apostrophe = if self.profile.has(Difference::Cells) { "&apos;" } else { "'" };
        format!("{name}=\"{}\" ", escaped.replace('\'', apostrophe))
    }

    fn is_password(&self, column: usize) -> bool {
        self.result.rows.columns.get(column).is_some_and(|name| is_password_column(name))
    }

    fn kind(&self, column: usize) -> Type {
        self.result.types.get(column).copied().unwrap_or_default()
    }

    /// The column's type, if the profile prints cells as Java does.
    fn jdbc_type(&self, column: usize) -> Option<Type> {
        self.profile.has(Difference::Cells).then(|| self.kind(column))
    }

    fn masked_text(&self, column: usize, cell: &SqlValue) -> String {
        if self.is_password(column) { HIDDEN.into() } else { self.text(column, cell) }
    }

    fn text(&self, column: usize, cell: &SqlValue) -> String {
        let as_java = self.jdbc_type(column).and_then(|kind| jdbc::text(cell, kind));
        as_java.unwrap_or_else(|| cell.written_as(self.kind(column)))
    }
}

/// JSON that the engine itself writes into a request.
pub(crate) fn json_text(value: &Value, profile: ProfileId) -> String {
    if profile.has(Difference::JsonText) { java::write_json(value) } else { value.to_string() }
}

fn csv(rows: &Rows, text: impl Fn(usize, &SqlValue) -> String) -> String {
    let field = |text: String| match text.is_empty() || text.contains([',', '"', '\n', '\r']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text,
    };
    let line = |fields: Vec<String>| fields.into_iter().map(field).collect::<Vec<_>>().join(",") + "\r\n";
    let lines = rows.rows.iter().map(|row| line(row.iter().enumerate().map(|(at, cell)| text(at, cell)).collect()));
    std::iter::once(line(rows.columns.clone())).chain(lines).collect()
}

fn json(
    rows: &Rows,
    group: Option<usize>,
    value: impl Fn(usize, &SqlValue) -> Value,
    key: impl Fn(usize, &SqlValue) -> String,
) -> Value {
    let object = |row: &[SqlValue]| {
        let cells = rows.columns.iter().zip(row).enumerate().filter(|(column, _)| Some(*column) != group);
        let members = cells.map(|(column, (name, cell))| (name.clone(), value(column, cell)));
        Value::Object(members.filter(|(_, value)| !value.is_null()).collect())
    };
    let Some(group) = group else { return rows.rows.iter().map(|row| object(row)).collect() };
    let mut groups = Map::new();
    for row in &rows.rows {
        let name = row.get(group).map(|cell| key(group, cell)).filter(|name| !name.trim().is_empty());
        let members = groups.entry(name.unwrap_or_else(|| NO_GROUP.into())).or_insert_with(|| Value::Array(Vec::new()));
        if let Value::Array(members) = members {
            members.push(object(row));
        }
    }
    Value::Object(groups)
}

fn plain_json(cell: &SqlValue) -> Value {
    match cell {
        SqlValue::Null => Value::Null,
        SqlValue::Int(number) => (*number).into(),
        // The library's JSON writer drops a fraction of zero.
        SqlValue::Real(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
        SqlValue::Real(number) => (*number).into(),
        SqlValue::Text(text) => text.as_str().into(),
    }
}
