//! Tells words and placeholders from literals and comments. It never fails, so it also reads SQL that is being typed.

use crate::Dialect;

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// `text` starts with `@`. A dot belongs to the name only between name characters.
pub(crate) fn placeholder_length(text: &str) -> usize {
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
pub(crate) enum Piece {
    Word,
    Placeholder,
    Literal,
    Other,
}

/// Yields everything but white space and comments.
pub(crate) struct Scanner<'a> {
    rest: &'a str,
    dialect: Dialect,
}

impl<'a> Scanner<'a> {
    pub fn new(sql: &'a str, dialect: Dialect) -> Self {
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
        let (kind, length) = self.measure_piece()?;
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some((kind, text))
    }
}

impl Scanner<'_> {
    /// Passes over comments, and gives the kind and length of what follows.
    fn measure_piece(&mut self) -> Option<(Piece, usize)> {
        self.rest = self.rest.trim_start();
        while let Some(length) = self.comment_length() {
            self.rest = self.rest[length..].trim_start();
        }
        let (rest, dialect) = (self.rest, self.dialect);
        let (mysql, postgres) = (dialect == Dialect::MySql, dialect == Dialect::PostgreSql);
        let word_length = || rest.find(|c| !is_name_char(c) && c != '@').unwrap_or(rest.len());
        Some(match rest.chars().next()? {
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
        })
    }
}
