//! The values of a model's JSON as parameters.

use super::Values;
use crate::java::big_decimal;
use crate::rows::json_text;
use regex::Regex;
use serde_json::{Number, Value};
use std::sync::LazyLock;

/// A key and its number.
static MEMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([^ \t\r\n"'{,:]+)["']?[ \t\r\n]*:[ \t\r\n]*(-?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)"#)
        .expect("the pattern is valid")
});

/// A JSON value as a parameter: a string is itself, null is empty, and the rest is its JSON.
pub fn argument_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

impl Values {
    /// The value of a key in the model's last JSON reply, as the profile makes it a parameter.
    pub(crate) fn text_of(&self, name: &str, value: &Value) -> String {
        match value {
            Value::Array(_) | Value::Object(_) => json_text(value, self.profile),
            Value::Number(number) if number.is_f64() => {
                self.written_digits(name, number).map_or_else(|| number.to_string(), big_decimal)
            }
            other => argument_text(other),
        }
    }

    /// A parsed number has forgotten whether it was `12.5` or `12.50`, but the reply has not.
    fn written_digits(&self, name: &str, number: &Number) -> Option<&str> {
        let members = MEMBER.captures_iter(&self.json_reply).map(|member| member.extract().1);
        let mut written = members.filter(|[key, _]| *key == name).map(|[_, digits]| digits);
        written.find(|digits| digits.parse::<Number>().is_ok_and(|parsed| parsed == *number))
    }
}
