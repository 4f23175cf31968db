//! TOML and JSON as one kind of tree, in which each key and string knows where it is written.

use crate::mention::Spelling;
use mode_syntax::Span;
use regex::Regex;
use std::sync::LazyLock;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(super) enum Node {
    Text(Written),
    List(Vec<Node>),
    Table(Vec<(Written, Node)>),
    /// A number, a date or a boolean, as it is written.
    Other(Span),
    Absent,
}

/// A string or a key.
pub(super) struct Written {
    pub value: String,
    /// Inside the quotes.
    pub span: Span,
    pub spelling: Spelling,
}

impl Written {
    fn new(text: &str, whole: Span, value: String) -> Self {
        let written = text.get(whole.range()).unwrap_or_default();
        let Some(quote) = written.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
            return Self { value, span: whole, spelling: Spelling::BareKey };
        };
        Self { value, span: Span::of(written.trim_matches(quote), text), spelling: Spelling::Quoted(whole) }
    }
}

impl Node {
    /// As much as can be read, even of a text that is being typed.
    pub fn of_toml(text: &str) -> Self {
        Self::of_table(text, DeTable::parse_recoverable(text).0.into_inner())
    }

    fn of_table(text: &str, table: DeTable<'_>) -> Self {
        let entries = table.into_iter().map(|(key, value)| {
            let span = Span::new(key.span().start, key.span().end);
            (Written::new(text, span, key.into_inner().into_owned()), Self::of_value(text, value))
        });
        Self::Table(entries.collect())
    }

    fn of_value(text: &str, value: Spanned<DeValue<'_>>) -> Self {
        let span = Span::new(value.span().start, value.span().end);
        match value.into_inner() {
            DeValue::String(value) => Self::Text(Written::new(text, span, value.into_owned())),
            DeValue::Array(items) => Self::List(items.into_iter().map(|item| Self::of_value(text, item)).collect()),
            DeValue::Table(table) => Self::of_table(text, table),
            _ => Self::Other(span),
        }
    }

    /// `json` is a slice of `text`.
    pub fn of_json(text: &str, json: &str) -> Self {
        static TOKEN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|[{}\[\]]|[^\s,:"{}\[\]]+"#).expect("a valid pattern"));
        // This also limits the depth.
        if serde_json::from_str::<serde_json::Value>(json).is_err() {
            return Self::Absent;
        }
        Self::next_json(text, &mut TOKEN.find_iter(json).map(|token| token.as_str())).unwrap_or(Self::Absent)
    }

    /// Nothing at the end of an object or an array.
    fn next_json<'t>(text: &'t str, tokens: &mut impl Iterator<Item = &'t str>) -> Option<Self> {
        let token = tokens.next()?;
        let span = Span::of(token, text);
        Some(match token {
            "}" | "]" => return None,
            "[" => Self::List(std::iter::from_fn(|| Self::next_json(text, tokens)).collect()),
            "{" => {
                let mut members = Vec::new();
                while let Some(Self::Text(key)) = Self::next_json(text, tokens) {
                    members.push((key, Self::next_json(text, tokens)?));
                }
                Self::Table(members)
            }
            _ => match serde_json::from_str(token) {
                Ok(value) => Self::Text(Written::new(text, span, value)),
                Err(_) => Self::Other(span),
            },
        })
    }

    pub fn entries(&self) -> &[(Written, Node)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Node] {
        match self {
            Self::List(items) => items,
            Self::Absent => &[],
            one => std::slice::from_ref(one),
        }
    }

    pub fn is_given(&self) -> bool {
        !matches!(self, Self::Absent)
    }

    /// The one string, or those of a list.
    pub fn texts(&self) -> impl Iterator<Item = &Written> {
        self.items().iter().filter_map(|item| if let Self::Text(written) = item { Some(written) } else { None })
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(written) = self { Some(&written.value) } else { None }
    }
}

impl std::ops::Index<&str> for Node {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.entries().iter().find(|(written, _)| written.value == key).map_or(&Self::Absent, |(_, value)| value)
    }
}
