//! Colours SQL, JSON, HTML and curl for read-only views, the terminal and reports.

use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, ScopeStack, SyntaxSet};
use syntect::util::LinesWithEndings;
use ts_rs::TS;

/// A longer text is left plain: colouring it would be slower than reading it is likely.
pub const MAX_HIGHLIGHT_BYTES: usize = 64 << 10;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    Sql,
    Json,
    Html,
    Shell,
}

impl Syntax {
    /// By the look of a body's first character.
    pub fn guess(text: &str) -> Option<Self> {
        match text.trim_start().chars().next()? {
            '{' | '[' => Some(Self::Json),
            '<' => Some(Self::Html),
            _ => None,
        }
    }
}

/// Each view has its own colours for these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum TokenClass {
    Plain,
    Comment,
    Key,
    String,
    Number,
    Keyword,
    Name,
}

/// The tokens join to exactly the text.
pub fn tokens(text: &str, syntax: Syntax) -> Vec<(TokenClass, String)> {
    (text.len() <= MAX_HIGHLIGHT_BYTES)
        .then(|| parse(text, syntax))
        .flatten()
        .unwrap_or_else(|| vec![(TokenClass::Plain, text.into())])
}

fn parse(text: &str, syntax: Syntax) -> Option<Vec<(TokenClass, String)>> {
    let extension = match syntax {
        Syntax::Sql => "sql",
        Syntax::Json => "json",
        // XML's grammar takes any tag, and is far smaller than HTML's.
        Syntax::Html => "xml",
        Syntax::Shell => "sh",
    };
    let (mut state, mut stack) = (ParseState::new(SYNTAXES.find_syntax_by_extension(extension)?), ScopeStack::new());
    let mut tokens: Vec<(TokenClass, String)> = Vec::new();
    for line in LinesWithEndings::from(text) {
        for (part, operation) in ScopeRegionIterator::new(&state.parse_line(line, &SYNTAXES).ok()?, line) {
            stack.apply(operation).ok()?;
            match (tokens.last_mut(), class_of(&stack)) {
                _ if part.is_empty() => {}
                (Some((last, text)), class) if *last == class => *text += part,
                (_, class) => tokens.push((class, part.into())),
            }
        }
    }
    Some(tokens)
}

fn class_of(stack: &ScopeStack) -> TokenClass {
    let classes = [
        ("comment", TokenClass::Comment),
        ("string", TokenClass::String),
        ("constant", TokenClass::Number),
        ("keyword.other", TokenClass::Keyword),
        ("keyword.operator.logical", TokenClass::Keyword),
        ("storage", TokenClass::Keyword),
        ("entity.name.tag", TokenClass::Keyword),
        ("entity", TokenClass::Name),
        ("support", TokenClass::Name),
        ("variable", TokenClass::Name),
    ];
    let scopes: Vec<String> = stack.as_slice().iter().map(|scope| scope.build_string()).collect();
    if scopes.iter().any(|scope| scope.contains(".key.")) {
        return TokenClass::Key;
    }
    let class = |scope: &String| classes.iter().find(|(prefix, _)| scope.starts_with(prefix)).map(|&(_, class)| class);
    scopes.iter().rev().find_map(class).unwrap_or(TokenClass::Plain)
}

/// In the terminal's own palette, so that it reads on a light background as on a dark one.
pub fn for_terminal(text: &str, syntax: Syntax) -> String {
    let paint = |(class, text): (TokenClass, String)| {
        let code = match class {
            TokenClass::Plain => return text,
            TokenClass::Comment => 2,
            TokenClass::Key | TokenClass::Name => 34,
            TokenClass::String => 32,
            TokenClass::Number => 36,
            TokenClass::Keyword => 35,
        };
        format!("\x1b[{code}m{text}\x1b[0m")
    };
    tokens(text, syntax).into_iter().map(paint).collect()
}
