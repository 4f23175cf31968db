//! The values of a model's JSON as parameters.

use super::Values;
use crate::java::big_decimal;
use crate::rows::json_text;
use mode_extract::exact_number;
use regex::{Captures, Regex};
use serde_json::{Number, Value};
use std::sync::LazyLock;

/// A key and its number.
static MEMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([^ \t\r\n"'{,:]+)["']?[ \t\r\n]*:[ \t\r\n]*(-?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)"#)
        .expect("the pattern is valid")
});

/// A string, with the digits in it if it has nothing else.
static STRING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:(-?[0-9][0-9.eE+-]{15,})|(?:[^"\\]|\\.)*)""#).expect("the pattern is valid"));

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
            Value::Array(_) | Value::Object(_) => self.with_long_numbers(json_text(value, self.profile)),
            Value::Number(number) if number.is_f64() => {
                self.written_digits(name, number).map_or_else(|| number.to_string(), big_decimal)
            }
            other => argument_text(other),
        }
    }

    /// A number too long for 64 bits was read as text. It is written as a number again, unless the reply quoted it.
    fn with_long_numbers(&self, json: String) -> String {
        let is_quoted =
            |digits: &str| ['"', '\''].iter().any(|quote| self.json_reply.contains(&format!("{quote}{digits}")));
        let was_number = |digits: &&str| {
            exact_number(digits).is_some_and(|read| read.is_string())
                && self.json_reply.contains(digits)
                && !is_quoted(digits)
        };
        let unquoted = |string: &Captures<'_>| {
            string.get(1).map(|digits| digits.as_str()).filter(was_number).unwrap_or(&string[0]).to_owned()
        };
        STRING.replace_all(&json, unquoted).into_owned()
    }

    /// A parsed number has forgotten whether it was `12.5` or `12.50`, but the reply has not.
    fn written_digits(&self, name: &str, number: &Number) -> Option<&str> {
        let members = MEMBER.captures_iter(&self.json_reply).map(|member| member.extract().1);
        let mut written = members.filter(|[key, _]| *key == name).map(|[_, digits]| digits);
        written.find(|digits| exact_number(digits).is_some_and(|parsed| parsed.as_number() == Some(number)))
    }
}
