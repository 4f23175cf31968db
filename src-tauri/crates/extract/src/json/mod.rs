//! JSON replies: finding the value, and holding it to a declared shape.

mod find;
mod lenient;
mod shape;

pub use find::{FoundJson, NoJson, find_json, find_json_where};
pub use shape::{JsonNote, JsonNoteKind, Shape, ShapeField, ShapeType, Structured};

use serde_json::Value;

/// A string without its quotes, nothing for null, and anything else as JSON.
pub fn plain_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// A whole number is written without `.0`.
pub(crate) fn json_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}
