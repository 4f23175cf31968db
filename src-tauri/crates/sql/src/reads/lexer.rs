//! Splits a query so that the server cannot split it otherwise.
//!
//! What is sent is put together again from these tokens, so no comment is in it. Whatever a server reads in two ways,
//! by its version or its settings, is respelt or refused.

use crate::{Dialect, Parameter};
use mode_syntax::{Msg, msg};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TokenKind {
    /// A keyword or a name without quotes, in lower case.
    Word(String),
    /// In lower case, without its quotes.
    QuotedName(String),
    Literal,
    /// The query's own `@name`, or the server's `@@name`.
    Variable,
    /// Its position among the query's placeholders.
    Placeholder(usize),
    Sign,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    /// The white space before it. Line breaks are kept, so that the server's line numbers are the query's.
    pub gap: String,
    pub text: String,
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            TokenKind::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            TokenKind::Word(name) | TokenKind::QuotedName(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.word() == Some(word)
    }

    pub fn is_sign(&self, sign: &str) -> bool {
        self.kind == TokenKind::Sign && self.text == sign
    }
}

pub(super) fn tokens(sql: &str, dialect: Dialect, placeholders: &[Parameter]) -> Result<Vec<Token>, Msg> {
    if sql.contains('\0') {
        return Err(unclear("\0"));
    }
    let mut lexer = Lexer { rest: sql, dialect };
    let mut pending = placeholders.iter().enumerate().peekable();
    let mut tokens: Vec<Token> = Vec::new();
    loop {
        let gap = lexer.gap()?;
        if lexer.rest.is_empty() {
            break;
        }
        let offset = sql.len() - lexer.rest.len();
        let (kind, text) = match pending.next_if(|(_, found)| found.span.start as usize == offset) {
            Some((index, found)) => (TokenKind::Placeholder(index), lexer.take(found.span.range().len()).to_owned()),
            None => lexer.token()?,
        };
        let mut token = Token { kind, gap, text };
        if let Some(previous) = tokens.last() {
            keep_apart(previous, &mut token, dialect)?;
        }
        tokens.push(token);
    }
    match pending.next() {
        Some((_, missed)) => Err(unclear(&sql[missed.span.range()])),
        None => Ok(tokens),
    }
}

fn keep_apart(previous: &Token, token: &mut Token, dialect: Dialect) -> Result<(), Msg> {
    let is_quoted = |token: &Token| token.kind == TokenKind::Literal && token.text.ends_with('\'');
    // PostgreSQL joins two strings across a line break, and reads the second with the escapes of the first.
    if dialect == Dialect::PostgreSql && is_quoted(previous) && is_quoted(token) {
        return Err(unclear(&token.text));
    }
    let is_placeholder = |token: &Token| matches!(token.kind, TokenKind::Placeholder(_));
    let is_punctuation = |token: &Token| ["(", ")", ","].iter().any(|sign| token.is_sign(sign));
    let touches_mark =
        (is_placeholder(previous) && !is_punctuation(token)) || (is_placeholder(token) && !is_punctuation(previous));
    // Two minus signs must not become a comment. And MySQL's driver overlooks a quote that follows one of these signs.
    let may_mislead = dialect == Dialect::MySql
        && (previous.is_sign("-") || previous.is_sign("/"))
        && token.text.starts_with(['-', '\'', '"', '`']);
    if token.gap.is_empty() && (touches_mark || may_mislead) {
        token.gap.push(' ');
    }
    Ok(())
}

fn unclear(text: &str) -> Msg {
    let text: String = text.chars().take(30).collect();
    let text = text.escape_debug();
    msg!("数据库对“{text}”的理解可能与这里不同", "The database might read “{text}” otherwise than it is read here")
}

fn unclosed() -> Msg {
    msg!("有引号或注释没有结束", "A quote or a comment is not closed")
}

/// Some collations of SQL Server take a full-width letter for the ASCII one.
fn is_letter(c: char) -> bool {
    c == '_' || (c.is_alphabetic() && !('\u{FF00}'..='\u{FFEF}').contains(&c))
}

/// By way of capitals, so that `ſ` and `ı` count as the letters that a server may take them for.
fn folded(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}

struct Lexer<'a> {
    rest: &'a str,
    dialect: Dialect,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// White space, with a space for each comment.
    fn gap(&mut self) -> Result<String, Msg> {
        let mut gap = String::new();
        loop {
            let spaces = self.rest.len() - self.rest.trim_start().len();
            gap.extend(self.take(spaces).chars().map(|c| if c == '\n' { c } else { ' ' }));
            let Some(length) = self.comment_length()? else { return Ok(gap) };
            gap.push(' ');
            gap.extend(self.take(length).matches('\n'));
        }
    }

    fn comment_length(&self) -> Result<Option<usize>, Msg> {
        let (rest, is_mysql) = (self.rest, self.dialect == Dialect::MySql);
        let opens_comment = |after: &str| !is_mysql || after.chars().next().is_none_or(char::is_whitespace);
        if rest.strip_prefix("--").is_some_and(opens_comment) || (is_mysql && rest.starts_with('#')) {
            return Ok(Some(rest.find('\n').unwrap_or(rest.len())));
        }
        let Some(inside) = rest.strip_prefix("/*") else { return Ok(None) };
        if is_mysql && (inside.starts_with('!') || inside.starts_with("M!")) {
            return Err(msg!("MySQL 会执行 /*! … */ 里的内容", "MySQL runs what is inside /*! … */"));
        }
        let (mut at, mut depth) = (2, 1);
        while depth > 0 {
            match rest.as_bytes()[at..] {
                [] => return Err(unclosed()),
                [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
                [b'/', b'*', ..] if !is_mysql => (at, depth) = (at + 2, depth + 1),
                _ => at += 1,
            }
        }
        Ok(Some(at))
    }

    fn token(&mut self) -> Result<(TokenKind, String), Msg> {
        use Dialect::{MySql, PostgreSql, SqlServer};
        let rest = self.rest;
        let mut chars = rest.chars();
        let (first, second) = (chars.next().unwrap_or_default(), chars.next().unwrap_or_default());
        match (self.dialect, first, second) {
            (_, '\'', _) => Ok((TokenKind::Literal, self.quoted(1, '\'', self.dialect == MySql)?)),
            (PostgreSql, 'e' | 'E', '\'') => Ok((TokenKind::Literal, self.quoted(2, '\'', true)?)),
            // Escapes could spell any name.
            (PostgreSql, 'u' | 'U', '&') if rest[2..].starts_with('"') => Err(unclear(rest)),
            (PostgreSql, '$', _) => self.dollar_quoted(),
            // In MySQL it is a text or a name, depending on ANSI_QUOTES.
            (_, '"', _) => self.quoted_name('"', self.dialect == MySql),
            (MySql, '`', _) => self.quoted_name('`', false),
            (SqlServer, '[', _) => self.quoted_name(']', false),
            (_, '0'..='9', _) => self.number(),
            (SqlServer | MySql, '@', _) => Ok((TokenKind::Variable, self.take(self.name_length(1)).to_owned())),
            (SqlServer, '#', _) => self.word(),
            _ if is_letter(first) => self.word(),
            (MySql, ':', '=') => Ok((TokenKind::Sign, self.take(2).to_owned())),
            _ if self.signs().contains(first) => Ok((TokenKind::Sign, self.take(1).to_owned())),
            _ => Err(unclear(&rest[..first.len_utf8()])),
        }
    }

    fn signs(&self) -> &'static str {
        match self.dialect {
            Dialect::SqlServer => "(),.;+-*/%=<>!~&|^:",
            Dialect::MySql => "(),.;+-*/%=<>!~&|^",
            Dialect::PostgreSql => "(),.;+-*/%=<>!~&|^:[]#@?",
        }
    }

    fn name_length(&self, skip: usize) -> usize {
        let others = match self.dialect {
            Dialect::SqlServer => "$@#",
            Dialect::MySql if self.rest.starts_with('@') => "$@",
            _ => "$",
        };
        let ends_name = |c: char| !is_letter(c) && !c.is_ascii_digit() && !others.contains(c);
        self.rest[skip..].find(ends_name).map_or(self.rest.len(), |length| skip + length)
    }

    fn word(&mut self) -> Result<(TokenKind, String), Msg> {
        let word = self.take(self.name_length(0));
        Ok((TokenKind::Word(folded(word)), word.to_owned()))
    }

    /// A server ends a number where it can, so `1DELETE` and `1e0INTO` are two words each.
    fn number(&mut self) -> Result<(TokenKind, String), Msg> {
        let bytes = self.rest.as_bytes();
        let end_of = |from: usize, fits: fn(&u8) -> bool| from + bytes[from..].iter().take_while(|&b| fits(b)).count();
        let mut end = end_of(0, u8::is_ascii_digit);
        if let [b'0', b'x' | b'X', ..] = bytes {
            end = end_of(2, u8::is_ascii_hexdigit);
        } else {
            if bytes.get(end) == Some(&b'.') {
                end = end_of(end + 1, u8::is_ascii_digit);
            }
            if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[end..] {
                end = end_of(end + 2, u8::is_ascii_digit);
            }
        }
        match self.name_length(end) {
            length if length > end => Err(unclear(&self.rest[..length])),
            _ => Ok((TokenKind::Literal, self.take(end).to_owned())),
        }
    }

    /// An escaped quote becomes a doubled one, so that the text ends in the same place whether or not the server
    /// takes backslashes for escapes.
    fn quoted(&mut self, opening: usize, close: char, has_escapes: bool) -> Result<String, Msg> {
        let mut text = self.take(opening).to_owned();
        let mut chars = self.rest.chars();
        loop {
            match chars.next().ok_or_else(unclosed)? {
                '\\' if has_escapes => {
                    let escaped = chars.next().ok_or_else(unclosed)?;
                    text.extend([if escaped == close { close } else { '\\' }, escaped]);
                }
                c if c == close && chars.as_str().starts_with(close) => {
                    text.extend([c].into_iter().chain(chars.next()))
                }
                c if c == close => break,
                c => text.push(c),
            }
        }
        self.rest = chars.as_str();
        text.push(close);
        Ok(text)
    }

    fn quoted_name(&mut self, close: char, has_escapes: bool) -> Result<(TokenKind, String), Msg> {
        let text = self.quoted(1, close, has_escapes)?;
        let name = text[1..text.len() - 1].replace(&format!("{close}{close}"), &close.to_string());
        Ok((TokenKind::QuotedName(folded(name.trim_end())), text))
    }

    fn dollar_quoted(&mut self) -> Result<(TokenKind, String), Msg> {
        let rest = self.rest;
        let tag_length = rest[1..].find(|c: char| !c.is_ascii_alphabetic() && c != '_').map_or(0, |length| length + 2);
        let tag = rest.get(..tag_length).filter(|tag| tag.ends_with('$')).ok_or_else(|| unclear(rest))?;
        let inside = rest[tag.len()..].find(tag).ok_or_else(unclosed)?;
        Ok((TokenKind::Literal, self.take(inside + 2 * tag.len()).to_owned()))
    }
}
