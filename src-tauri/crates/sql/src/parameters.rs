//! Finds `@name` placeholders. It scans rather than parses, so that it also works on SQL that is being typed.

use crate::Dialect;
use mode_syntax::Span;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ParameterKind {
    Text,
    Int,
    Long,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "SqlParameter")]
pub struct Parameter {
    /// From the `@` to the end of the type suffix.
    pub span: Span,
    /// Without the `@` and the type suffix.
    pub name: String,
    pub kind: ParameterKind,
}

/// The placeholders to bind, one entry per occurrence, in the order of the text.
pub fn parameters(sql: &str, dialect: Dialect) -> Vec<Parameter> {
    if !sql.contains('@') {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut variables = HashSet::new();
    let mut declaring = false;
    let mut depth = 0_u32;
    let mut previous = "";
    for (kind, text) in Scanner::new(sql, dialect) {
        let span = Span::of(text, sql);
        match (kind, text) {
            (Piece::Placeholder, _) => {
                let opens_item = previous == "," && depth == 0 || opens_declaration(previous, dialect);
                let assigned = dialect == Dialect::MySql && sql[span.end as usize..].trim_start().starts_with(":=");
                if declaring && opens_item || assigned {
                    variables.insert(text[1..].to_lowercase());
                }
                found.push(parameter(text, span));
            }
            (Piece::Word, _) if opens_declaration(text, dialect) => (declaring, depth) = (true, 0),
            (Piece::Word, _) if depth == 0 && STATEMENT_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text)) => {
                declaring = false;
            }
            (Piece::Other, ";") => declaring = false,
            (Piece::Other, "(") => depth += 1,
            (Piece::Other, ")") => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = text;
    }
    if !variables.is_empty() {
        found.retain(|parameter| !variables.contains(&parameter.name.to_lowercase()));
    }
    found
}

/// What looks like a placeholder inside a string literal, where nothing binds it. Mail addresses do not count.
pub fn quoted_placeholders(sql: &str, dialect: Dialect) -> Vec<Parameter> {
    if !sql.contains('@') {
        return Vec::new();
    }
    let literals = Scanner::new(sql, dialect).filter(|(kind, _)| *kind == Piece::Literal);
    let found = literals.flat_map(|(_, literal)| {
        literal.match_indices('@').filter_map(move |(at, _)| {
            let text = &literal[at..at + placeholder_length(&literal[at..])];
            let in_word = literal[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '@');
            let found = parameter(text, Span::of(text, sql));
            let is_domain = found.name.contains('.') && !found.name.to_ascii_uppercase().starts_with("EWA.");
            (text.len() > 1 && !in_word && !is_domain).then_some(found)
        })
    });
    found.collect()
}

const STATEMENT_WORDS: [&str; 9] = ["select", "set", "insert", "update", "delete", "if", "with", "exec", "print"];

fn opens_declaration(word: &str, dialect: Dialect) -> bool {
    word.eq_ignore_ascii_case(if dialect == Dialect::MySql { "set" } else { "declare" })
}

fn parameter(text: &str, span: Span) -> Parameter {
    let (name, kind) = match text[1..].rsplit_once('.') {
        Some((name, suffix)) if suffix.eq_ignore_ascii_case("int") => (name, ParameterKind::Int),
        Some((name, suffix)) if suffix.eq_ignore_ascii_case("long") => (name, ParameterKind::Long),
        _ => (&text[1..], ParameterKind::Text),
    };
    Parameter { span, name: name.to_owned(), kind }
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// `text` starts with `@`. A dot belongs to the name only between name characters.
fn placeholder_length(text: &str) -> usize {
    let mut end = 1;
    loop {
        end += text[end..].find(|c| !is_name_char(c)).unwrap_or(text.len() - end);
        match text[end..].strip_prefix('.') {
            Some(rest) if end > 1 && rest.starts_with(is_name_char) => end += 1,
            _ => return end,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Word,
    Placeholder,
    Literal,
    Other,
}

/// Yields everything but white space and comments.
struct Scanner<'a> {
    rest: &'a str,
    dialect: Dialect,
}

impl<'a> Scanner<'a> {
    fn new(sql: &'a str, dialect: Dialect) -> Self {
        Self { rest: sql, dialect }
    }

    fn quoted_length(&self, skip: usize, close: u8, backslash_escapes: bool) -> usize {
        let bytes = self.rest.as_bytes();
        let mut at = skip;
        while at < bytes.len() {
            match bytes[at] {
                b'\\' if backslash_escapes => at += 2,
                byte if byte == close && bytes.get(at + 1) == Some(&close) => at += 2,
                byte if byte == close => return at + 1,
                _ => at += 1,
            }
        }
        bytes.len()
    }

    fn comment_length(&self) -> Option<usize> {
        let (rest, mysql) = (self.rest, self.dialect == Dialect::MySql);
        let dashes = rest.strip_prefix("--").is_some_and(|after| !mysql || after.starts_with(char::is_whitespace));
        if dashes || mysql && rest.starts_with('#') {
            return Some(rest.find('\n').unwrap_or(rest.len()));
        }
        rest.strip_prefix("/*")?;
        let (mut at, mut depth) = (2, 1);
        while depth > 0 && at < rest.len() {
            match rest.as_bytes()[at..] {
                [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
                [b'/', b'*', ..] if !mysql => (at, depth) = (at + 2, depth + 1),
                _ => at += 1,
            }
        }
        Some(at)
    }

    fn dollar_quoted_length(&self) -> Option<usize> {
        let tag_end = 1 + self.rest[1..].find(|c| !is_name_char(c))?;
        let tag = self.rest.get(..=tag_end).filter(|tag| tag.ends_with('$'))?;
        Some(self.rest[tag.len()..].find(tag).map_or(self.rest.len(), |at| at + 2 * tag.len()))
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = (Piece, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        self.rest = self.rest.trim_start();
        while let Some(length) = self.comment_length() {
            self.rest = self.rest[length..].trim_start();
        }
        let (rest, dialect) = (self.rest, self.dialect);
        let (mysql, postgres) = (dialect == Dialect::MySql, dialect == Dialect::PostgreSql);
        let word_length = || rest.find(|c| !is_name_char(c) && c != '@').unwrap_or(rest.len());
        let (kind, length) = match rest.chars().next()? {
            '\'' => (Piece::Literal, self.quoted_length(1, b'\'', mysql)),
            '"' if mysql => (Piece::Literal, self.quoted_length(1, b'"', true)),
            '"' => (Piece::Other, self.quoted_length(1, b'"', false)),
            '`' if mysql => (Piece::Other, self.quoted_length(1, b'`', false)),
            '[' if dialect == Dialect::SqlServer => (Piece::Other, self.quoted_length(1, b']', false)),
            'e' | 'E' if postgres && rest[1..].starts_with('\'') => {
                (Piece::Literal, self.quoted_length(2, b'\'', true))
            }
            '$' if postgres => self.dollar_quoted_length().map_or((Piece::Other, 1), |length| (Piece::Literal, length)),
            '@' if rest[1..].starts_with(is_name_char) => (Piece::Placeholder, placeholder_length(rest)),
            c if c == '@' || is_name_char(c) => (Piece::Word, word_length()),
            c => (Piece::Other, c.len_utf8()),
        };
        let (text, rest) = rest.split_at(length);
        self.rest = rest;
        Some((kind, text))
    }
}
