//! JSON as org.json reads it: text after the value, trailing commas, single quotes and bare words pass.

use mode_extract::exact_number;
use serde_json::{Map, Value};

const MAX_DEPTH: usize = 100;
const ENDS_BARE_WORD: &str = ",:]}/\\\"[{;=#";

/// The object or array that a text starts with. Nothing if it starts otherwise, is malformed, or repeats a key.
pub(crate) fn read_json(text: &str) -> Option<Value> {
    let mut reader = Reader { rest: text };
    reader.peek().filter(|first| matches!(first, '{' | '['))?;
    reader.value(0)
}

struct Reader<'t> {
    rest: &'t str,
}

impl Reader<'_> {
    /// The next character that is not white space.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start_matches(|character| character <= ' ');
        self.rest.chars().next()
    }

    fn take(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn skip(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.take().is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            None
        } else if self.skip('{') {
            self.object(depth + 1)
        } else if self.skip('[') {
            self.array(depth + 1)
        } else if matches!(self.peek()?, '"' | '\'') {
            self.string().map(Value::String)
        } else {
            self.bare_word()
        }
    }

    fn object(&mut self, depth: usize) -> Option<Value> {
        let mut members = Map::new();
        while !self.skip('}') {
            let key = match self.value(depth)? {
                Value::String(key) => key,
                Value::Array(_) | Value::Object(_) => return None,
                other => other.to_string(),
            };
            let is_new = self.skip(':') && members.insert(key, self.value(depth)?).is_none();
            if !is_new || !(self.skip(',') || self.skip(';') || self.peek() == Some('}')) {
                return None;
            }
        }
        Some(Value::Object(members))
    }

    fn array(&mut self, depth: usize) -> Option<Value> {
        let mut items = Vec::new();
        while !self.skip(']') {
            items.push(if self.peek()? == ',' { Value::Null } else { self.value(depth)? });
            if !self.skip(',') && self.peek() != Some(']') {
                return None;
            }
        }
        Some(Value::Array(items))
    }

    fn string(&mut self) -> Option<String> {
        let quote = self.take()?;
        // An escape may hold half of a surrogate pair.
        let mut units: Vec<u16> = Vec::new();
        loop {
            match self.take()? {
                '\0' | '\n' | '\r' => return None,
                '\\' => units.push(self.escape()?),
                character if character == quote => return Some(String::from_utf16_lossy(&units)),
                character => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            }
        }
    }

    fn escape(&mut self) -> Option<u16> {
        Some(match self.take()? {
            'b' => 0x08,
            't' => 0x09,
            'n' => 0x0a,
            'f' => 0x0c,
            'r' => 0x0d,
            itself @ ('"' | '\'' | '\\' | '/') => itself as u16,
            'u' => {
                let (digits, rest) = self.rest.split_at_checked(4)?;
                self.rest = rest;
                u16::from_str_radix(digits, 16).ok()?
            }
            _ => return None,
        })
    }

    fn bare_word(&mut self) -> Option<Value> {
        let end = self.rest.find(|character| character < ' ' || ENDS_BARE_WORD.contains(character));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        let word = word.trim_ascii();
        Some(match word.to_ascii_lowercase().as_str() {
            "" => return None,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            "null" => Value::Null,
            _ => exact_number(word).unwrap_or_else(|| word.into()),
        })
    }
}
