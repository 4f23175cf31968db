//! Tokens for the glance, with no allocation. Whatever the dialects read differently is `Unsure`.

use crate::Dialect;
use rustc_hash::FxHashMap;
use sqlparser::keywords::{ALL_KEYWORDS, ALL_KEYWORDS_INDEX, Keyword};
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    /// `NoKeyword` for a plain name.
    Word(Keyword),
    /// `[name]` or `` `name` ``.
    Quoted,
    Number,
    /// A string or a placeholder.
    Value,
    /// `= <> != < <= > >=`
    Comparison,
    Sign(u8),
    End,
    Unsure,
}

/// A word's first bytes, in any letter case. Longer words that share them count as the keyword, which is only cautious.
fn key(word: &[u8]) -> u128 {
    let mut bytes = [0; 16];
    let length = word.len().min(16);
    bytes[..length].copy_from_slice(&word[..length]);
    u128::from_le_bytes(bytes) | u128::from_le_bytes([0x20; 16])
}

static KEYWORDS: LazyLock<FxHashMap<u128, Keyword>> = LazyLock::new(|| {
    ALL_KEYWORDS.iter().map(|word| key(word.as_bytes())).zip(ALL_KEYWORDS_INDEX.iter().copied()).collect()
});

#[derive(Clone, Copy)]
pub(super) struct Lexer<'s> {
    sql: &'s str,
    pub dialect: Dialect,
    pub token: Token,
    start: usize,
    end: usize,
}

impl<'s> Lexer<'s> {
    pub fn new(sql: &'s str, dialect: Dialect) -> Self {
        let mut lexer = Self { sql, dialect, token: Token::End, start: 0, end: 0 };
        lexer.advance();
        lexer
    }

    pub fn text(&self) -> &'s str {
        &self.sql[self.start..self.end]
    }

    pub fn is_followed_by(&self, text: &str) -> bool {
        self.sql.as_bytes()[self.end..].starts_with(text.as_bytes())
    }

    pub fn advance(&mut self) {
        let bytes = self.sql.as_bytes();
        let mut at = self.run(self.end, |byte| matches!(byte, b' ' | b'\n' | b'\t'));
        while bytes[at..].starts_with(b"-- ") {
            at = self.run(self.run(at, |byte| byte != b'\n'), |byte| matches!(byte, b' ' | b'\n' | b'\t'));
        }
        let (token, end) = match bytes[at..] {
            [] => (Token::End, at),
            [b'\'', ..] => self.string(at + 1),
            [b'N', b'\'', ..] => self.string(at + 2),
            [b'a'..=b'z' | b'A'..=b'Z', ..] => {
                let end = self.run(at, is_word_byte);
                self.whole(Token::Word(KEYWORDS.get(&key(&bytes[at..end])).copied().unwrap_or(Keyword::NoKeyword)), end)
            }
            [b'0'..=b'9', ..] => self.whole(Token::Number, self.dotted(at, |byte| byte.is_ascii_digit())),
            [b'@', b'a'..=b'z' | b'A'..=b'Z', ..] => self.whole(Token::Value, self.dotted(at + 1, is_word_byte)),
            [b'[', ..] if self.dialect == Dialect::SqlServer => self.quoted(at + 1, b']'),
            [b'`', ..] if self.dialect == Dialect::MySql => self.quoted(at + 1, b'`'),
            [b'<', b'>' | b'=', ..] | [b'>' | b'!', b'=', ..] => self.operator(Token::Comparison, at + 2),
            [b'=' | b'<' | b'>', ..] => self.operator(Token::Comparison, at + 1),
            [sign @ (b'+' | b'-' | b'*' | b'/'), ..] => self.operator(Token::Sign(sign), at + 1),
            [sign @ (b'(' | b')' | b',' | b';'), ..] | [sign @ b'.', b'A'..=b'z' | b'*', ..] => {
                (Token::Sign(sign), at + 1)
            }
            _ => (Token::Unsure, at),
        };
        (self.token, self.start, self.end) = (token, at, end);
    }

    fn run(&self, from: usize, goes_on: impl Fn(u8) -> bool) -> usize {
        let rest = &self.sql.as_bytes()[from..];
        from + rest.iter().position(|&byte| !goes_on(byte)).unwrap_or(rest.len())
    }

    /// `1.5`, or `id.int`.
    fn dotted(&self, from: usize, goes_on: impl Fn(u8) -> bool + Copy) -> usize {
        let end = self.run(from, goes_on);
        match self.sql.as_bytes()[end..] {
            [b'.', next, ..] if goes_on(next) => self.run(end + 1, goes_on),
            _ => end,
        }
    }

    /// The token, unless some dialect would read on.
    fn whole(&self, token: Token, end: usize) -> (Token, usize) {
        let reads_on = |&next: &u8| is_word_byte(next) || !next.is_ascii() || b"'\"@#$&".contains(&next);
        (if self.sql.as_bytes().get(end).is_some_and(reads_on) { Token::Unsure } else { token }, end)
    }

    fn operator(&self, token: Token, end: usize) -> (Token, usize) {
        let next = self.sql.as_bytes().get(end);
        let is_postgres_operator = self.dialect == Dialect::PostgreSql && next == Some(&b'@');
        (
            if is_postgres_operator || next.is_some_and(|next| b"+-*/<>=".contains(next)) {
                Token::Unsure
            } else {
                token
            },
            end,
        )
    }

    fn string(&self, mut at: usize) -> (Token, usize) {
        loop {
            at = self.run(at, |byte| byte != b'\'' && byte != b'\\');
            match self.sql.as_bytes()[at..] {
                [b'\'', b'\'', ..] => at += 2,
                [b'\'', ..] => return self.whole(Token::Value, at + 1),
                _ => return (Token::Unsure, at),
            }
        }
    }

    fn quoted(&self, from: usize, close: u8) -> (Token, usize) {
        let end = self.run(from, |byte| byte != close);
        match self.sql.as_bytes()[end..] {
            [_, next, ..] if next == close => (Token::Unsure, end),
            [_, ..] if end > from => self.whole(Token::Quoted, end + 1),
            _ => (Token::Unsure, end),
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
