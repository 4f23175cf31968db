//! Text stays text: how a value is written into each kind of place.

use mode_syntax::{Msg, SiteKind, msg};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// A prompt's own text or prefix.
    Prompt,
    /// A prompt of a mode that runs as a tool.
    UseModePrompt,
    /// Rows, a response or an action's text, on the way into a prompt.
    Data,
    Url,
    /// A header's or a form field's value, which the request encodes.
    Field,
    Body(BodyKind),
    /// One argument of a command.
    Argument,
    Html,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BodyKind {
    Json,
    Xml,
    Form,
    Plain,
}

impl Place {
    pub(super) fn kind(self) -> SiteKind {
        match self {
            Self::Prompt => SiteKind::Prompt,
            Self::UseModePrompt => SiteKind::UseModePrompt,
            Self::Data => SiteKind::Data,
            Self::Url | Self::Field | Self::Argument => SiteKind::Request,
            Self::Body(_) => SiteKind::Body,
            Self::Html => SiteKind::Html,
        }
    }

    pub(crate) fn body(text: &str, content_type: Option<&str>) -> (Self, &'static str) {
        let says = |word| content_type.is_some_and(|given| given.to_ascii_lowercase().contains(word));
        let (kind, default_type) = match text.as_bytes().first() {
            _ if says("urlencoded") => (BodyKind::Form, ""),
            Some(b'{' | b'[') => (BodyKind::Json, "application/json"),
            _ if says("json") => (BodyKind::Json, ""),
            Some(b'<') => (BodyKind::Xml, "application/xml; charset=utf-8"),
            _ => (BodyKind::Plain, "text/plain; charset=utf-8"),
        };
        (Self::Body(kind), default_type)
    }

    /// `before` is what is written in front of the placeholder.
    pub(super) fn escape(self, value: &str, before: &str) -> String {
        match self {
            Self::Html if is_in_handler(before) => value.chars().map(script_character).collect(),
            Self::Url | Self::Body(BodyKind::Form) => percent_encode(value),
            Self::Html | Self::Body(BodyKind::Xml) => html_escape::encode_quoted_attribute(value).into(),
            Self::Body(BodyKind::Json) => {
                let literal = Value::from(value).to_string();
                match is_in_json_string(before) {
                    true => literal[1..literal.len() - 1].into(),
                    false if serde_json::from_str::<Value>(value).is_ok() => value.into(),
                    false => literal,
                }
            }
            _ => value.into(),
        }
    }

    /// What goes wrong in the library, which pastes values in as they are.
    pub(super) fn raw_paste_damage(self, name: &str, value: &str) -> Option<Msg> {
        match self {
            Self::Url if crate::java::illegal_in_uri(value).is_some() => Some(msg!(
                "@{name} 的值已编码。Java 库会原样拼进 URL，其中的空格或特殊字符会使本轮失败。",
                "The value of @{name} was encoded. The library pastes it into the URL as it is, where its spaces or symbols fail the turn."
            )),
            Self::Url if value.contains(['&', '#', '%', '+']) => Some(msg!(
                "@{name} 的值已编码。Java 库会原样拼进 URL，其中的 & # % + 会改变或拆开参数。",
                "The value of @{name} was encoded. The library pastes it into the URL as it is, where & # % and + change or split it."
            )),
            Self::Argument if value.contains(|c: char| c.is_whitespace() || "\"'".contains(c)) => Some(msg!(
                "@{name} 的值保持为一个参数。Java 库会按空格和引号把它拆开。",
                "The value of @{name} was kept as one argument. The library splits it at spaces and quotes."
            )),
            Self::Html if value.contains(['<', '"']) => Some(msg!(
                "@{name} 的值已转义。Java 库会把它当作 HTML 插入页面。",
                "The value of @{name} was escaped. The library puts it into the page as HTML."
            )),
            _ => None,
        }
    }
}

const NOT_UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub(crate) fn percent_encode(value: &str) -> String {
    utf8_percent_encode(value, NOT_UNRESERVED).to_string()
}

/// Inside `onclick="…"` and its kind, where the browser undoes HTML's escapes before it runs the text.
fn is_in_handler(before: &str) -> bool {
    before.match_indices('=').rev().any(|(at, _)| {
        let name = before[..at].trim_end().rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let value = before[at + 1..].trim_start();
        let is_open = |quote| value.strip_prefix(quote).is_some_and(|inside| !inside.contains(quote));
        name.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("on")) && (is_open('"') || is_open('\''))
    })
}

fn script_character(character: char) -> String {
    match character.is_ascii() && !character.is_ascii_alphanumeric() && !"-_./: ".contains(character) {
        true => format!("\\x{:02x}", character as u32),
        false => character.into(),
    }
}

fn is_in_json_string(before: &str) -> bool {
    let (mut characters, mut quoted) = (before.chars(), false);
    while let Some(character) = characters.next() {
        match character {
            '\\' if quoted => drop(characters.next()),
            '"' => quoted = !quoted,
            _ => {}
        }
    }
    quoted
}
