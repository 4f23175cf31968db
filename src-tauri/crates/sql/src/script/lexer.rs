//! A script's bytes to tokens, a little at a time. It reads bytes, since `mysqldump` writes binary values raw.

use super::words::Statement;
use crate::Dialect;
use mode_syntax::{Fault, Msg, fault, msg};
use std::collections::VecDeque;
use std::io::Read;

const CHUNK_BYTES: usize = 64 << 10;
/// Of one value, comment or line of `COPY`.
const MAX_TOKEN_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Word,
    /// A name in brackets, backticks or double quotes.
    Quoted,
    Text,
    /// A text in which a backslash escapes.
    Escaped,
    /// PostgreSQL's `$$ … $$`.
    Body,
    /// Also `0x1F`.
    Number,
    Sign(u8),
    /// `;`, or what `DELIMITER` has put in its place.
    End,
    /// A line of `GO`, with any count.
    Go,
    /// A line for `psql` or `sqlcmd`.
    Command,
    Eof,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    pub line: u32,
    /// White space or a comment comes before it.
    pub is_apart: bool,
}

pub(super) struct Lexer<'a> {
    source: &'a mut dyn Read,
    pub dialect: Dialect,
    bytes: Vec<u8>,
    has_ended: bool,
    /// Where scanning goes on, and the line there.
    at: usize,
    line: u32,
    ahead: VecDeque<Token>,
    previous: Kind,
    delimiter: Vec<u8>,
    /// Inside MySQL's `/*!50001 … */`, which the server runs.
    in_versioned_comment: bool,
    pub backslash_escapes: bool,
    /// Every token that is taken is added to it too.
    pub recording: Option<Statement>,
    /// Why the rest of the script cannot be read. Only [`Kind::Eof`] follows.
    pub fault: Option<Fault>,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'@' | b'#') || byte >= 0x80
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a mut dyn Read, dialect: Dialect, line: u32) -> Self {
        Self {
            source,
            dialect,
            bytes: Vec::new(),
            has_ended: false,
            at: 0,
            line,
            ahead: VecDeque::new(),
            previous: Kind::Go,
            delimiter: b";".into(),
            in_versioned_comment: false,
            backslash_escapes: dialect == Dialect::MySql,
            recording: None,
            fault: None,
        }
    }

    pub fn peek(&mut self, offset: usize) -> Token {
        while self.ahead.len() <= offset {
            let token = self.scan();
            self.ahead.push_back(token);
        }
        self.ahead[offset]
    }

    /// Whether a token ahead is one of some words, which are separated by spaces.
    pub fn next_is(&mut self, offset: usize, words: &str) -> bool {
        let token = self.peek(offset);
        token.kind == Kind::Word && super::words::is_among(&self.bytes[token.start..token.end], words)
    }

    pub fn skip(&mut self) -> Token {
        let token = self.peek(0);
        self.ahead.pop_front();
        if let Some(recording) = &mut self.recording {
            recording.push(token, &self.bytes[token.start..token.end]);
        }
        token
    }

    pub fn take_into(&mut self, statement: &mut Statement) {
        let token = self.skip();
        statement.push(token, &self.bytes[token.start..token.end]);
    }

    pub fn has_own_delimiter(&self) -> bool {
        self.delimiter != b";"
    }

    /// The rest of the current line and its number, for the rows of `COPY`. No token may have been looked at ahead.
    pub fn raw_line(&mut self) -> Option<(&[u8], u32)> {
        self.forget_read();
        self.byte(self.at)?;
        let (start, end, line) = (self.at, self.line_end(self.at), self.line);
        self.advance_to((end + 1).min(self.bytes.len()));
        self.fault.is_none().then(|| (&self.bytes[start..end], line))
    }

    pub fn give_up(&mut self, line: u32, fault: Fault) {
        self.fault.get_or_insert(fault.within(msg!("SQL 第 {line} 行", "SQL line {line}")));
    }

    #[inline]
    fn byte(&mut self, at: usize) -> Option<u8> {
        if at >= self.bytes.len() {
            self.fill(at);
        }
        self.bytes.get(at).copied()
    }

    #[cold]
    fn fill(&mut self, wanted: usize) {
        while wanted >= self.bytes.len() && !self.has_ended {
            let outcome = match self.bytes.len() > MAX_TOKEN_BYTES {
                true => Err(too_long()),
                false => (&mut self.source).take(CHUNK_BYTES as u64).read_to_end(&mut self.bytes).map_err(unreadable),
            };
            self.has_ended = !matches!(outcome, Ok(1..));
            if let Err(fault) = outcome {
                self.give_up(self.line, fault);
            }
        }
    }

    fn forget_read(&mut self) {
        // The byte before stays, to tell whether a token starts its line.
        let read = self.ahead.front().map_or(self.at, |token| token.start).saturating_sub(1);
        if read > CHUNK_BYTES {
            self.bytes.drain(..read);
            self.at -= read;
            self.ahead.iter_mut().for_each(|token| (token.start, token.end) = (token.start - read, token.end - read));
        }
    }

    fn advance_to(&mut self, end: usize) {
        self.line += self.bytes[self.at..end].iter().filter(|byte| **byte == b'\n').count() as u32;
        self.at = end;
    }

    #[inline]
    fn end_of(&mut self, mut at: usize, goes_on: impl Fn(u8) -> bool) -> usize {
        while self.byte(at).is_some_and(&goes_on) {
            at += 1;
        }
        at
    }

    fn line_end(&mut self, at: usize) -> usize {
        self.end_of(at, |byte| byte != b'\n')
    }

    fn has_at(&mut self, at: usize, text: &[u8]) -> bool {
        self.byte(at + text.len() - 1).is_some() && self.bytes[at..].starts_with(text)
    }

    fn has_delimiter_at(&mut self, at: usize) -> bool {
        self.byte(at) == Some(self.delimiter[0])
            && self.byte(at + self.delimiter.len() - 1).is_some()
            && self.bytes[at..].starts_with(&self.delimiter)
    }

    fn scan(&mut self) -> Token {
        let mut is_apart = false;
        loop {
            self.forget_read();
            let start = self.at;
            if let Some(end) = self.gap_end(start) {
                self.advance_to(end);
                is_apart = true;
                continue;
            }
            let (kind, end) = self.token_at(start);
            let (kind, end) = if self.fault.is_some() { (Kind::Eof, start) } else { (kind, end) };
            let token = Token { kind, start, end, line: self.line, is_apart };
            self.advance_to(end);
            self.previous = kind;
            return token;
        }
    }

    /// Where the white space, the comment or the `DELIMITER` line at `at` ends.
    fn gap_end(&mut self, at: usize) -> Option<usize> {
        let is_mysql = self.dialect == Dialect::MySql;
        Some(match self.byte(at).filter(|_| self.fault.is_none())? {
            // Old editors end a file with Ctrl-Z.
            b' ' | b'\t' | b'\n' | b'\r' | 0x0C | 0x1A => at + 1,
            b'-' if self.has_at(at, b"--") => {
                let is_statement_start = matches!(self.previous, Kind::End | Kind::Go);
                if is_mysql && !is_statement_start && self.byte(at + 2).is_some_and(|next| next > b' ') {
                    return None;
                }
                self.line_end(at)
            }
            b'#' if is_mysql => self.line_end(at),
            b'/' if self.has_at(at, b"/*") && !self.has_delimiter_at(at) => self.comment_end(at),
            b'*' if self.in_versioned_comment && self.has_at(at, b"*/") => {
                self.in_versioned_comment = false;
                at + 2
            }
            b'd' | b'D' if is_mysql && matches!(self.previous, Kind::End | Kind::Go) => self.delimiter_line_end(at)?,
            // `_utf8mb4'…'` names the character set that the text has anyway.
            b'_' if is_mysql && self.has_at(at, b"_utf8") => {
                let end = self.end_of(at, is_word_byte);
                self.has_at(end, b"'").then_some(end)?
            }
            // Files that were joined have a BOM in the middle, and Chinese text brings its wide space.
            0xEF if self.has_at(at, "\u{feff}".as_bytes()) => at + 3,
            0xE3 if self.has_at(at, "\u{3000}".as_bytes()) => at + 3,
            _ => return None,
        })
    }

    fn comment_end(&mut self, start: usize) -> usize {
        let is_mysql = self.dialect == Dialect::MySql;
        for mark in [&b"/*!"[..], b"/*M!"] {
            // MariaDB gives a line for its own client a version that no server has.
            if is_mysql && self.has_at(start, mark) && !self.has_at(start + mark.len(), b"999999") {
                self.in_versioned_comment = true;
                return self.end_of(start + mark.len(), |byte| byte.is_ascii_digit());
            }
        }
        let (mut at, mut depth) = (start + 2, 1);
        while depth > 0 {
            match (self.byte(at), self.byte(at + 1)) {
                (Some(b'*'), Some(b'/')) => (at, depth) = (at + 2, depth - 1),
                (Some(b'/'), Some(b'*')) if !is_mysql => (at, depth) = (at + 2, depth + 1),
                (Some(_), _) => at += 1,
                (None, _) => return self.never_closed("/*"),
            }
        }
        at
    }

    fn delimiter_line_end(&mut self, at: usize) -> Option<usize> {
        let word_end = self.end_of(at, |byte| byte.is_ascii_alphabetic());
        if !self.bytes[at..word_end].eq_ignore_ascii_case(b"delimiter") {
            return None;
        }
        let start = self.end_of(word_end, |byte| matches!(byte, b' ' | b'\t'));
        let end = self.end_of(start, |byte| !byte.is_ascii_whitespace());
        if start == word_end || end == start {
            return None;
        }
        self.delimiter = self.bytes[start..end].into();
        Some(self.line_end(end))
    }

    fn token_at(&mut self, at: usize) -> (Kind, usize) {
        let Some(first) = self.byte(at) else { return (Kind::Eof, at) };
        if self.has_delimiter_at(at) {
            return (Kind::End, at + self.delimiter.len());
        }
        let text = if self.backslash_escapes { Kind::Escaped } else { Kind::Text };
        let next = self.byte(at + 1).unwrap_or(b' ');
        match (first, self.dialect) {
            (b'\'', _) | (b'"', Dialect::MySql) => self.quoted(text, at, first),
            (b'"' | b'`', _) => self.quoted(Kind::Quoted, at, first),
            (b'[', Dialect::SqlServer) => self.quoted(Kind::Quoted, at, b']'),
            (b'e' | b'E', Dialect::PostgreSql) if next == b'\'' => self.quoted(Kind::Escaped, at + 1, next),
            (b'$', Dialect::PostgreSql) => self.body(at),
            (b'\\', Dialect::PostgreSql) => (Kind::Command, self.line_end(at)),
            (b':', Dialect::SqlServer) if next.is_ascii_alphabetic() && self.starts_line(at) => {
                (Kind::Command, self.line_end(at))
            }
            (b'0'..=b'9', _) => self.number(at),
            (b'.', _) if next.is_ascii_digit() => self.number(at),
            (b'$', Dialect::SqlServer) if !next.is_ascii_alphabetic() => (Kind::Sign(first), at + 1),
            _ if is_word_byte(first) => self.word(at),
            _ => (Kind::Sign(first), at + 1),
        }
    }

    fn quoted(&mut self, kind: Kind, open: usize, close: u8) -> (Kind, usize) {
        let mut at = open + 1;
        loop {
            at = self.end_of(at, |byte| byte != close && (byte != b'\\' || kind != Kind::Escaped));
            match (self.byte(at), self.byte(at + 1)) {
                (None, _) => return (kind, self.never_closed(char::from(self.bytes[open]))),
                (Some(byte), next) if byte == close && next != Some(close) => return (kind, at + 1),
                _ => at += 2,
            }
        }
    }

    fn body(&mut self, start: usize) -> (Kind, usize) {
        let tag_end = self.end_of(start + 1, |byte| byte != b'$' && is_word_byte(byte));
        if self.byte(tag_end) != Some(b'$') {
            return (Kind::Sign(b'$'), start + 1);
        }
        let (tag, mut at) = (self.bytes[start..=tag_end].to_vec(), tag_end);
        loop {
            at = self.end_of(at + 1, |byte| byte != b'$');
            if self.has_at(at, &tag) {
                return (Kind::Body, at + tag.len());
            } else if self.byte(at).is_none() {
                return (Kind::Body, self.never_closed(String::from_utf8_lossy(&tag)));
            }
        }
    }

    fn number(&mut self, start: usize) -> (Kind, usize) {
        if self.has_at(start, b"0x") || self.has_at(start, b"0X") {
            return (Kind::Number, self.end_of(start + 2, |byte| byte.is_ascii_hexdigit()));
        }
        let is_digit = |byte: u8| byte.is_ascii_digit();
        let mut end = self.end_of(start, is_digit);
        if self.byte(end) == Some(b'.') {
            end = self.end_of(end + 1, is_digit);
        }
        if matches!(self.byte(end), Some(b'e' | b'E')) {
            let digits = end + 1 + usize::from(matches!(self.byte(end + 1), Some(b'+' | b'-')));
            if self.byte(digits).is_some_and(is_digit) {
                end = self.end_of(digits, is_digit);
            }
        }
        (Kind::Number, end)
    }

    fn word(&mut self, start: usize) -> (Kind, usize) {
        let mut end = start + 1;
        let ends_at_hash = self.dialect != Dialect::SqlServer;
        while self.byte(end).is_some_and(|byte| is_word_byte(byte) && !(ends_at_hash && byte == b'#'))
            && !self.has_delimiter_at(end)
        {
            end += 1;
        }
        let is_go = self.dialect == Dialect::SqlServer && self.bytes[start..end].eq_ignore_ascii_case(b"go");
        if is_go && self.starts_line(start) {
            let count_end = self.end_of(end, |byte| matches!(byte, b' ' | b'\t' | b'\r' | b';' | b'0'..=b'9'));
            if matches!(self.byte(count_end), None | Some(b'\n')) || self.has_at(count_end, b"--") {
                return (Kind::Go, count_end);
            }
        }
        (Kind::Word, end)
    }

    fn starts_line(&self, at: usize) -> bool {
        self.bytes[..at].iter().rfind(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(|byte| *byte == b'\n')
    }

    fn never_closed(&mut self, opening: impl std::fmt::Display) -> usize {
        self.give_up(
            self.line,
            fault!("sql-syntax", "这里的 {opening} 没有闭合", "The {opening} here is never closed"),
        );
        self.bytes.len()
    }
}

fn too_long() -> Fault {
    let megabytes = MAX_TOKEN_BYTES >> 20;
    fault!("sql-too-large", "一个值超过了 {megabytes} MB", "One value is larger than {megabytes} MB")
}

/// The source may wrap a fault of its own, such as bytes that are not of its encoding.
fn unreadable(error: std::io::Error) -> Fault {
    error.downcast::<Fault>().unwrap_or_else(|error| Fault::new("io", Msg::verbatim(error)))
}
