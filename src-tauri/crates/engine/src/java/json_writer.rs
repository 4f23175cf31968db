//! JSON as org.json writes it.

use super::hash_map::in_hash_order;
use serde_json::Value;

/// Without spaces, with keys in the order of a `HashMap`, and with org.json's escapes.
pub fn write_json(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => format!("[{}]", items.iter().map(write_json).collect::<Vec<_>>().join(",")),
        Value::Object(members) => {
            let member = |(key, value): (&String, &Value)| format!("{}:{}", quoted(key), write_json(value));
            format!("{{{}}}", in_hash_order(members.iter()).into_iter().map(member).collect::<Vec<_>>().join(","))
        }
        Value::Number(number) => {
            let digits = number.to_string();
            digits.strip_suffix(".0").unwrap_or(&digits).to_owned()
        }
        Value::Null | Value::Bool(_) => value.to_string(),
    }
}

/// The same, indented by two spaces. An object or array of one item stays on its line.
pub(crate) fn write_indented_json(value: &Value) -> String {
    indented(value, 0)
}

fn indented(value: &Value, indent: usize) -> String {
    let (open, close, items): (_, _, Vec<_>) = match value {
        Value::Array(items) => ('[', ']', items.iter().map(|item| (String::new(), item)).collect()),
        Value::Object(members) => {
            let members = in_hash_order(members.iter()).into_iter();
            ('{', '}', members.map(|(key, value)| (quoted(key) + ": ", value)).collect())
        }
        scalar => return write_json(scalar),
    };
    if items.len() <= 1 {
        let only = items.first().map(|(label, item)| format!("{label}{}", indented(item, indent)));
        return format!("{open}{}{close}", only.unwrap_or_default());
    }
    let margin = " ".repeat(indent);
    let line = |(label, item): &(String, &Value)| format!("{margin}  {label}{}", indented(item, indent + 2));
    format!("{open}\n{}\n{margin}{close}", items.iter().map(line).collect::<Vec<_>>().join(",\n"))
}

fn quoted(text: &str) -> String {
    let mut written = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => written.extend(['\\', character]),
            '/' if written.ends_with('<') => written += "\\/",
            '\u{8}' => written += "\\b",
            '\t' => written += "\\t",
            '\n' => written += "\\n",
            '\u{c}' => written += "\\f",
            '\r' => written += "\\r",
            '\0'..='\u{1f}' | '\u{80}'..='\u{9f}' | '\u{2000}'..='\u{20ff}' => {
                written += &format!("\\u{:04x}", u32::from(character));
            }
            _ => written.push(character),
        }
    }
    written + "\""
}
