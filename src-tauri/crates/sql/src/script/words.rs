//! One statement's tokens, and a cursor over them. Where a function takes `words`, they are separated by spaces.

use super::lexer::{Kind, Token};
use mode_syntax::{Fault, fault};
use std::borrow::Cow;

/// Rows are read one by one. Any other statement is held whole, and sqlparser takes a hundred times its size.
const MAX_TOKENS: usize = 300_000;
const MAX_BYTES: usize = 128 << 20;

/// Without its comments.
#[derive(Clone, Default)]
pub(super) struct Statement {
    text: Vec<u8>,
    tokens: Vec<Token>,
    /// It has outgrown the limits, and only its start is here.
    pub is_cut: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    text: &'a [u8],
    tokens: &'a [Token],
}

pub(super) fn is_among(word: &[u8], words: &str) -> bool {
    words.as_bytes().split(|byte| *byte == b' ').any(|known| known.eq_ignore_ascii_case(word))
}

impl Statement {
    pub fn push(&mut self, token: Token, text: &[u8]) {
        self.is_cut |= self.tokens.len() >= MAX_TOKENS || self.text.len() > MAX_BYTES;
        if self.is_cut {
            return;
        }
        if token.is_apart {
            self.text.push(b' ');
        }
        self.tokens.push(Token { start: self.text.len(), end: self.text.len() + text.len(), ..token });
        self.text.extend_from_slice(text);
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.tokens.clear();
        self.is_cut = false;
    }

    pub fn words(&self) -> Words<'_> {
        Words { text: &self.text, tokens: &self.tokens }
    }

    pub fn require_whole(&self) -> Result<(), Fault> {
        match self.is_cut {
            true => Err(fault!(
                "sql-too-large",
                "一条语句或一行数据超过了 {MAX_TOKENS} 个词",
                "One statement or row is longer than {MAX_TOKENS} words and signs"
            )),
            false => Ok(()),
        }
    }
}

impl<'a> Words<'a> {
    pub fn len(self) -> usize {
        self.tokens.len()
    }

    pub fn is_empty(self) -> bool {
        self.tokens.is_empty()
    }

    pub fn kind(self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::Eof, |token| token.kind)
    }

    pub fn bytes(self, at: usize) -> &'a [u8] {
        self.tokens.get(at).map_or(&[], |token| &self.text[token.start..token.end])
    }

    pub fn text(self, at: usize) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes(at))
    }

    pub fn is(self, at: usize, words: &str) -> bool {
        self.kind(at) == Kind::Word && is_among(self.bytes(at), words)
    }

    pub fn is_sign(self, at: usize, sign: u8) -> bool {
        self.kind(at) == Kind::Sign(sign)
    }

    pub fn is_text(self, at: usize) -> bool {
        matches!(self.kind(at), Kind::Text | Kind::Escaped | Kind::Body)
    }

    pub fn is_variable(self, at: usize) -> bool {
        self.kind(at) == Kind::Word && self.bytes(at).starts_with(b"@")
    }

    pub fn after(self, count: usize) -> Self {
        Self { tokens: &self.tokens[count.min(self.len())..], ..self }
    }

    pub fn first(self, count: usize) -> Self {
        Self { tokens: &self.tokens[..count.min(self.len())], ..self }
    }

    /// What is left from each token on.
    pub fn tails(self) -> impl Iterator<Item = Self> {
        (0..self.len()).map(move |at| self.after(at))
    }

    pub fn has(self, words: &str) -> bool {
        (0..self.len()).any(|at| self.is(at, words))
    }

    /// What follows the first place where a phrase stands.
    pub fn behind(self, phrase: &str) -> Option<Self> {
        self.tails().find_map(|mut rest| rest.eat(phrase).then_some(rest))
    }

    /// The first token outside parentheses for which `test` holds.
    pub fn position(self, test: impl Fn(usize) -> bool) -> Option<usize> {
        let mut depth = 0;
        (0..self.len()).find(|&at| {
            depth -= i32::from(self.is_sign(at, b')') || self.is_sign(at, b']'));
            let is_found = depth == 0 && test(at);
            depth += i32::from(self.is_sign(at, b'(') || self.is_sign(at, b'['));
            is_found
        })
    }

    /// The parts between commas.
    pub fn items(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            if self.is_empty() {
                return None;
            }
            let end = self.position(|at| self.is_sign(at, b',')).unwrap_or(self.len());
            let item = self.first(end);
            self = self.after(end + 1);
            Some(item)
        })
    }

    pub fn raw(self) -> &'a [u8] {
        self.tokens.first().zip(self.tokens.last()).map_or(&[], |(first, last)| &self.text[first.start..last.end])
    }

    pub fn sql(self) -> Result<&'a str, Fault> {
        std::str::from_utf8(self.raw()).map_err(|_| not_text())
    }

    pub fn advance(&mut self) {
        *self = self.after(1);
    }

    /// Moves past a phrase, if all its words come next.
    pub fn eat(&mut self, phrase: &str) -> bool {
        let is_next = phrase.split(' ').enumerate().all(|(at, word)| self.is(at, word));
        if is_next {
            *self = self.after(phrase.split(' ').count());
        }
        is_next
    }

    /// Moves past one word, if it is among these.
    pub fn eat_any(&mut self, words: &str) -> bool {
        let is_next = self.is(0, words);
        *self = self.after(is_next.into());
        is_next
    }

    pub fn eat_sign(&mut self, sign: u8) -> bool {
        let is_next = self.is_sign(0, sign);
        *self = self.after(is_next.into());
        is_next
    }

    /// What is inside the parentheses that come next.
    pub fn group(&mut self) -> Option<Self> {
        let all = *self;
        let close = all.is_sign(0, b'(').then(|| all.position(|at| all.is_sign(at, b')')))??;
        *self = all.after(close + 1);
        Some(all.first(close).after(1))
    }

    pub fn name_at(self, at: usize) -> Option<String> {
        let text = self.text(at);
        match self.kind(at) {
            Kind::Word => Some(text.into()),
            // PowerDesigner puts names in double quotes for MySQL too.
            Kind::Quoted | Kind::Escaped if text.ends_with(['"', '`', ']']) => {
                let close = &text[text.len() - 1..];
                Some(text[1..text.len() - 1].replace(&close.repeat(2), close))
            }
            _ => None,
        }
    }

    pub fn name(&mut self) -> Result<String, Fault> {
        let name = self.name_at(0).ok_or_else(|| self.unexpected())?;
        self.advance();
        Ok(name)
    }

    /// A name with its database and schema, the name last.
    pub fn path(&mut self) -> Result<Vec<String>, Fault> {
        let mut path = vec![self.name()?];
        while self.eat_sign(b'.') {
            path.extend((!self.is_sign(0, b'.')).then(|| self.name()).transpose()?);
        }
        Ok(path)
    }

    /// Sample data has one set of tables, so the database and the schema are dropped.
    pub fn bare_name(&mut self) -> Result<String, Fault> {
        Ok(self.path()?.pop().unwrap_or_default())
    }

    /// Every word and quoted name, in lower case.
    pub fn names(self) -> impl Iterator<Item = String> + 'a {
        (0..self.len()).filter_map(move |at| Some(self.name_at(at)?.to_ascii_lowercase()))
    }

    pub fn integer(&mut self) -> Option<i64> {
        let sign = if self.eat_sign(b'-') { -1 } else { 1 };
        let number: i64 = self.text(0).parse().ok()?;
        self.advance();
        Some(sign * number)
    }

    /// For the next token.
    pub fn unexpected(self) -> Fault {
        let found: String = self.text(0).chars().take(40).collect();
        match self.is_empty() {
            true => fault!("sql-syntax", "语句没有写完", "The statement is not finished"),
            false => fault!("sql-syntax", "此处不应出现“{found}”", "“{found}” is not expected here"),
        }
    }
}

pub(super) fn not_text() -> Fault {
    fault!("bad-encoding", "文本里有不是有效 UTF-8 的字节", "A text has bytes that are not valid UTF-8")
}
