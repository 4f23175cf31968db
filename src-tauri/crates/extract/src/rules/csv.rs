//! An extraction as one CSV sheet.

use super::{Extraction, Record, Rule};
use serde_json::Value;

/// A spreadsheet shows a longer number rounded, or with an exponent.
const MAX_PLAIN_DIGITS: usize = 11;

impl Extraction<'_> {
    /// A line for each innermost row, with its parents' values repeated. UTF-8 with a BOM and CRLF, as Excel expects.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{FEFF}"));
        let header = headers(self.rule, "").iter().map(|name| spreadsheet_text(name)).collect();
        for line in std::iter::once(header).chain(lines(self.rule, &self.records)) {
            writer.write_record(line).expect("lines of one width fit in memory");
        }
        String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
    }
}

fn headers(rule: &Rule, prefix: &str) -> Vec<String> {
    let lists = rule.lists.iter().flat_map(|(name, list)| headers(list, &format!("{prefix}{name}.")));
    rule.fields.keys().map(|name| format!("{prefix}{name}")).chain(lists).collect()
}

fn width(rule: &Rule) -> usize {
    rule.fields.len() + rule.lists.values().map(width).sum::<usize>()
}

fn lines(rule: &Rule, records: &[Record]) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    for record in records {
        let mut own: Vec<_> = record.cells.iter().map(|cell| spell(&cell.value)).collect();
        own.resize(width(rule), String::new());
        let (before, mut column) = (all.len(), rule.fields.len());
        for (list, rows) in rule.lists.values().zip(&record.lists) {
            for inner in lines(list, rows) {
                let mut line = own.clone();
                line.splice(column..column + inner.len(), inner);
                all.push(line);
            }
            column += width(list);
        }
        if all.len() == before {
            all.push(own);
        }
    }
    all
}

fn spell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => spreadsheet_text(text),
        other => other.to_string(),
    }
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula, or spoil as a number.
pub fn spreadsheet_text(text: &str) -> String {
    let formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let digits = text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_digit());
    let spoilt = digits && (text.starts_with('0') || text.len() > MAX_PLAIN_DIGITS);
    if formula || spoilt { format!("'{text}") } else { text.to_owned() }
}
