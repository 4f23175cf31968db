//! From the text that a prompt held back to the answer that made it, so that the chat can be played again with its data.

use mode_engine::{ActionResult, CommandResult, Effect, EventId, HttpResponse, Origin, Output, SqlResult, Traced};
use mode_sql::{Rows, SqlValue};
use mode_syntax::Document;
use serde_json::Value;

const FAILURE: &str = "{\"RST\":false,\"HTTP_CODE\":";

/// `group` is the prompt's `dataGroupField`.
pub fn output(effect: &Effect, event: EventId, text: &str, group: Option<&str>) -> Output {
    match effect {
        Effect::Sql(request) => {
            Output::Sql(SqlResult { rows: rows(text, &request.text, group), ..SqlResult::default() })
        }
        Effect::Action(_) => {
            Output::Action(ActionResult { text: Traced::new(text, Origin::Action { event }), written: Vec::new() })
        }
        Effect::Command(_) => Output::Command(CommandResult { status: Some(0), output: text.into() }),
        Effect::Http(_) | Effect::Model(_) => Output::Http(response(text)),
    }
}

pub fn response(text: &str) -> HttpResponse {
    let failed = text.strip_prefix(FAILURE).and_then(|rest| rest.strip_suffix('}')?.parse().ok());
    match failed.filter(|&status| status != 200) {
        Some(status) => HttpResponse { status, ..HttpResponse::default() },
        None => HttpResponse { status: 200, body: text.into(), ..HttpResponse::default() },
    }
}

/// The JSON or XML that a text ends with.
pub fn structured_end(text: &str) -> Option<&str> {
    const MOST_TRIED: usize = 20;
    let starts = text.match_indices(['[', '{']).take(MOST_TRIED).map(|(at, _)| &text[at..]);
    let mut json = starts.filter(|rest| serde_json::from_str::<serde::de::IgnoredAny>(rest).is_ok());
    json.next().or_else(|| Some(&text[text.find("<?xml")?..]).filter(|rest| rest.trim_end().ends_with("</data>")))
}

/// A short line in front of an endpoint's JSON is a prefix that the file does not have, and no part of the response.
pub fn without_label(text: &str) -> &str {
    const LONGEST_LABEL: usize = 200;
    let Some(json) = structured_end(text).filter(|json| json.starts_with('{') || json.starts_with("[{")) else {
        return text;
    };
    let label = text[..text.len() - json.len()].trim();
    let is_label = label.len() <= LONGEST_LABEL && label.ends_with([':', '：']) && !label.contains(['\n', '{', '[']);
    if is_label { json } else { text }
}

/// Words in front of the rows are left out: they are a prefix that the file does not have.
fn rows(text: &str, query: &str, group: Option<&str>) -> Rows {
    let mut table = Table::default();
    match structured_end(text).map(|data| (data, serde_json::from_str(data))) {
        Some((_, Ok(Value::Array(items)))) => items.iter().for_each(|item| table.add(json_cells(item))),
        Some((_, Ok(Value::Object(groups)))) => {
            for (key, members) in &groups {
                for member in members.as_array().into_iter().flatten() {
                    let grouped = group.map(|column| (column.to_owned(), SqlValue::Text(key.clone())));
                    table.add(json_cells(member).chain(grouped));
                }
            }
        }
        Some((xml, _)) => {
            for row in Document::parse(xml).elements().filter(|element| element.tag_name() == "r") {
                table.add(row.attributes().map(|cell| (cell.name().to_owned(), SqlValue::Text(cell.value().into()))));
            }
        }
        None => table.0 = csv_rows(from_header(text, query)),
    }
    table.finish(group)
}

fn from_header<'t>(text: &'t str, query: &str) -> &'t str {
    let header = text.split("\r\n").next().unwrap_or_default();
    let query = query.to_lowercase();
    let is_selected = |rest: &str| query.contains(&rest.split([',', '\r']).next().unwrap_or_default().to_lowercase());
    let after_words = header.rmatch_indices([':', '：', '\n']).next().map(|(at, mark)| &text[at + mark.len()..]);
    after_words.filter(|_| !is_selected(text)).unwrap_or(text)
}

fn csv_rows(text: &str) -> Rows {
    let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut records = reader.into_records().flatten();
    let columns = records.next().iter().flatten().map(String::from).collect();
    Rows {
        columns,
        rows: records.map(|record| record.iter().map(|cell| SqlValue::Text(cell.into())).collect()).collect(),
    }
}

fn json_cells(row: &Value) -> impl Iterator<Item = (String, SqlValue)> {
    row.as_object().into_iter().flatten().map(|(column, cell)| {
        let number = cell.as_i64().map(SqlValue::Int).or(cell.as_f64().map(SqlValue::Real));
        (column.clone(), number.unwrap_or_else(|| SqlValue::Text(mode_engine::argument_text(cell))))
    })
}

/// JSON and XML leave a NULL out, so columns turn up row by row.
#[derive(Default)]
struct Table(Rows);

impl Table {
    fn column(&mut self, name: &str) -> usize {
        self.0.column(name).unwrap_or_else(|| {
            self.0.columns.push(name.into());
            self.0.columns.len() - 1
        })
    }

    fn add(&mut self, cells: impl Iterator<Item = (String, SqlValue)>) {
        let mut row = Vec::new();
        for (name, value) in cells {
            let at = self.column(&name);
            row.resize(row.len().max(at + 1), SqlValue::Null);
            row[at] = value;
        }
        self.0.rows.push(row);
    }

    fn finish(mut self, group: Option<&str>) -> Rows {
        if let Some(group) = group {
            self.column(group);
        }
        let Rows { columns, mut rows } = self.0;
        rows.iter_mut().for_each(|row| row.resize(columns.len(), SqlValue::Null));
        Rows { columns, rows }
    }
}
