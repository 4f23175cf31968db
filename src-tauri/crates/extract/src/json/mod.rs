//! JSON replies: finding the value, and holding it to a declared shape.

mod doubts;
mod find;
mod lenient;
mod shape;

pub use find::{FoundJson, NoJson, find_json, find_json_where};
pub use shape::{JsonNote, JsonNoteKind, Shape, ShapeField, ShapeType, Structured};

use serde_json::{Number, Value};

/// A string without its quotes, nothing for null, and anything else as JSON.
pub fn plain_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// A JSON number. One whose digits a 64-bit number cannot hold, such as a payment's id, is kept as text.
pub fn exact_number(written: &str) -> Option<Value> {
    let number: Number = written.parse().ok()?;
    if !number.is_f64() {
        return Some(number.into());
    }
    let significant = |text: &str| {
        let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
        mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
    };
    let nearest: f64 = written.parse().ok()?;
    let is_whole = !written.contains(['.', 'e', 'E']) && nearest != 0.0;
    let is_exact = !is_whole && significant(written) == significant(&format!("{nearest:e}"));
    Some(if is_exact { nearest.into() } else { written.into() })
}

/// A whole number is written without `.0`.
pub(crate) fn json_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}
