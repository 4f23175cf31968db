//! Reads one JSON value, mending the slips that models make. It never supplies a missing end.

use super::doubts::{Backslash, backslash_before, inner_quotation};
use super::exact_number;
use mode_syntax::{Msg, msg};
use serde_json::{Map, Value};
use std::collections::BTreeSet;

const MAX_DEPTH: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slip {
    TrailingComma,
    Quotes,
    BareKey,
    Comment,
    Literal,
    RawControl,
    BadEscape,
    InnerQuotes,
    WidePunctuation,
}

impl Slip {
    pub(super) fn message(self) -> Msg {
        match self {
            Self::TrailingComma => msg!("去掉了多余的结尾逗号", "Removed a trailing comma"),
            Self::Quotes => msg!("把单引号或中文引号改成了双引号", "Changed single or curly quotes to double quotes"),
            Self::BareKey => msg!("给键名补上了引号", "Put quotes round a key"),
            Self::Comment => msg!("去掉了注释", "Removed a comment"),
            Self::Literal => msg!("把 True、False 或 None 改成了 JSON 写法", "Respelt True, False or None as JSON"),
            Self::RawControl => {
                msg!("转义了字符串里的换行或控制字符", "Escaped a line break or control character in a string")
            }
            Self::BadEscape => msg!("修正了字符串里无效的转义", "Mended an invalid escape in a string"),
            Self::InnerQuotes => msg!("转义了字符串里的引号", "Escaped quotes inside a string"),
            Self::WidePunctuation => {
                msg!("把全角标点或空格改成了半角", "Changed full-width punctuation or spaces to ASCII")
            }
        }
    }
}

/// Every method gives `None` at the first thing that it cannot read, and leaves `at` there.
pub(super) struct Reader<'a> {
    text: &'a str,
    pub at: usize,
    /// Brackets still open.
    pub depth: usize,
    /// Whether enough was read to rule out prose that merely has a bracket in it.
    pub is_json: bool,
    pub slips: BTreeSet<Slip>,
    /// The writer left some backslash unescaped, so `\t` need not be a tab.
    has_lone_backslash: bool,
    is_second_reading: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self {
            text,
            at,
            depth: 0,
            is_json: false,
            slips: BTreeSet::new(),
            has_lone_backslash: false,
            is_second_reading: false,
        }
    }

    /// A lone backslash puts the escapes before it in doubt too, so such a value is read a second time.
    pub fn whole_value(&mut self) -> Option<Value> {
        let start = self.at;
        let value = self.value()?;
        if !self.has_lone_backslash {
            return Some(value);
        }
        let end = std::mem::replace(&mut self.at, start);
        self.is_second_reading = true;
        let value = self.value();
        (self.at, self.depth) = (end, 0);
        value
    }

    fn value(&mut self) -> Option<Value> {
        match self.peek()? {
            '{' => self.object(),
            '[' => self.array(),
            '"' | '\'' | '“' => self.string(true).map(Value::String),
            _ => self.word(),
        }
    }

    fn object(&mut self) -> Option<Value> {
        let mut members = Map::new();
        self.items('}', |reader| {
            let key = reader.key()?;
            reader.punctuation(':', '：')?;
            members.insert(key, reader.value()?);
            reader.is_json = true;
            Some(())
        })?;
        Some(Value::Object(members))
    }

    fn array(&mut self) -> Option<Value> {
        let mut items = Vec::new();
        self.items(']', |reader| {
            let item = reader.value()?;
            reader.is_json |= item.is_array() && reader.peek() == Some(',');
            items.push(item);
            Some(())
        })?;
        Some(Value::Array(items))
    }

    fn items(&mut self, close: char, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        if self.depth == MAX_DEPTH {
            self.is_json = true;
            return None;
        }
        self.at += 1;
        self.depth += 1;
        while self.peek()? != close {
            item(self)?;
            if self.peek()? != close {
                self.punctuation(',', '，')?;
                if self.peek()? == close {
                    self.slips.insert(Slip::TrailingComma);
                }
            }
        }
        self.at += 1;
        self.depth -= 1;
        Some(())
    }

    fn key(&mut self) -> Option<String> {
        let first = self.peek()?;
        if matches!(first, '"' | '\'' | '“') {
            self.is_json |= first == '"';
            return self.string(false);
        }
        self.slips.insert(Slip::BareKey);
        let key = self.take_while(|c| c.is_alphanumeric() || c == '_' || c == '$');
        (!key.is_empty()).then(|| key.to_owned())
    }

    fn word(&mut self) -> Option<Value> {
        let word = self.take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '+' | '.'));
        let python = match word {
            "True" => Value::Bool(true),
            "False" => Value::Bool(false),
            "None" => Value::Null,
            _ => return exact_number(word).or_else(|| serde_json::from_str(word).ok()),
        };
        self.slips.insert(Slip::Literal);
        Some(python)
    }

    fn string(&mut self, may_quote: bool) -> Option<String> {
        let open = self.next()?;
        let close = if open == '“' { '”' } else { open };
        if open != '"' {
            self.slips.insert(Slip::Quotes);
        }
        let mut string = String::new();
        loop {
            match self.next()? {
                '"' if open == '"' && may_quote => {
                    let Some(quoted) = inner_quotation(&self.text[self.at..]) else { return Some(string) };
                    self.slips.insert(Slip::InnerQuotes);
                    string.extend(["\"", quoted, "\""]);
                    self.at += quoted.len() + 1;
                }
                c if c == close => return Some(string),
                '\\' => self.escape(&mut string)?,
                // An apostrophe in prose must not swallow the lines after it.
                '\n' if open != '"' && !self.is_json => return None,
                c => {
                    if c < ' ' {
                        self.slips.insert(Slip::RawControl);
                    }
                    string.push(c);
                }
            }
        }
    }

    fn escape(&mut self, string: &mut String) -> Option<()> {
        let start = self.at - 1;
        if self.is_second_reading {
            match backslash_before(&self.text[self.at..]) {
                Backslash::Escape => {}
                Backslash::Itself => {
                    string.push('\\');
                    return Some(());
                }
                Backslash::Either => return None,
            }
        }
        // One character, one \u unit, or a surrogate pair.
        for length in [2, 6, 12] {
            let Some(escape) = self.text.get(start..start + length) else { break };
            if let Ok(decoded) = serde_json::from_str::<char>(&format!("\"{escape}\"")) {
                string.push(decoded);
                self.at = start + length;
                return Some(());
            }
            if !escape.starts_with("\\u") {
                break;
            }
        }
        self.slips.insert(Slip::BadEscape);
        match self.next()? {
            '\'' => string.push('\''),
            other => {
                self.has_lone_backslash = true;
                string.extend(['\\', other]);
            }
        }
        Some(())
    }

    fn punctuation(&mut self, ascii: char, wide: char) -> Option<()> {
        let found = self.peek().filter(|&c| c == ascii || c == wide)?;
        if found == wide {
            self.slips.insert(Slip::WidePunctuation);
        }
        self.at += found.len_utf8();
        Some(())
    }

    /// The next character after white space and comments.
    fn peek(&mut self) -> Option<char> {
        loop {
            if !self.take_while(char::is_whitespace).is_ascii() {
                self.slips.insert(Slip::WidePunctuation);
            }
            let rest = &self.text[self.at..];
            let end = match rest.as_bytes() {
                [b'/', b'/', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                _ => return rest.chars().next(),
            };
            self.slips.insert(Slip::Comment);
            self.at += rest[2..].find(end).map_or(rest.len(), |at| 2 + at + end.len());
        }
    }

    fn next(&mut self) -> Option<char> {
        let c = self.text[self.at..].chars().next()?;
        self.at += c.len_utf8();
        Some(c)
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Moves past the rest of a value that could not be read, so that no part of it is taken for an answer.
    /// False if the text, or its code fence, ends first.
    pub fn skip_rest(&mut self) -> bool {
        while self.depth > 0 {
            let rest = &self.text[self.at..];
            if rest.is_empty() || rest.starts_with("```") {
                return false;
            }
            if rest.starts_with('"') {
                self.string(false);
                continue;
            }
            match self.next() {
                Some('{' | '[') => self.depth += 1,
                Some('}' | ']') => self.depth -= 1,
                _ => {}
            }
        }
        true
    }
}
