//! Finds `@name` placeholders.

use crate::Dialect;
use crate::scanner::{Piece, Scanner, placeholder_length};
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
    Number,
    Date,
}

impl ParameterKind {
    fn of_suffix(suffix: &str) -> Option<Self> {
        Some(match suffix.to_ascii_lowercase().as_str() {
            "int" => Self::Int,
            "long" | "bigint" => Self::Long,
            "number" | "double" => Self::Number,
            "date" => Self::Date,
            _ => return None,
        })
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Long | Self::Number)
    }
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
    let (mut found, variables) = at_names(sql, dialect);
    found.retain(|parameter| variables.is_empty() || !variables.contains(&parameter.name.to_lowercase()));
    found
}

/// Each occurrence of a variable that the query declares, in the order of the text.
pub fn declared_variables(sql: &str, dialect: Dialect) -> Vec<Parameter> {
    let (mut found, variables) = at_names(sql, dialect);
    found.retain(|parameter| variables.contains(&parameter.name.to_lowercase()));
    found
}

/// Every `@name` outside quotes and comments, and the names, in lower case, that are the query's own variables.
fn at_names(sql: &str, dialect: Dialect) -> (Vec<Parameter>, HashSet<String>) {
    if !sql.contains('@') {
        return Default::default();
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
    (found, variables)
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

pub(crate) fn parameter(text: &str, span: Span) -> Parameter {
    // `@EWA.DATE` is a name of its own.
    let split = text[1..].rsplit_once('.').filter(|(name, _)| !name.eq_ignore_ascii_case("ewa"));
    let typed = split.and_then(|(name, suffix)| Some((name, ParameterKind::of_suffix(suffix)?)));
    let (name, kind) = typed.unwrap_or((&text[1..], ParameterKind::Text));
    Parameter { span, name: name.to_owned(), kind }
}
