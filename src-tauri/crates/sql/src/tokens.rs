//! Text to sqlparser's tokens, with placeholders numbered and positions as byte offsets.

use crate::scanner::{Piece, Scanner, plain_length};
use crate::sql_server::SqlServer;
use crate::{Dialect, Parameter};
use mode_syntax::{Msg, Span, msg};
use rustc_hash::FxHashMap;
use sqlparser::dialect::{MySqlDialect, PostgreSqlDialect};
use sqlparser::keywords::{ALL_KEYWORDS, ALL_KEYWORDS_INDEX, Keyword};
use sqlparser::tokenizer::{self, Location, Token, TokenWithSpan, Tokenizer, Word};
use std::sync::LazyLock;

/// Trees are dropped by recursion, so a chain such as `1+1+1+…` must end somewhere.
const MAX_CHAIN_TOKENS: usize = 4000;

pub(crate) type SyntaxError = (Span, Msg);

pub(crate) fn grammar(dialect: Dialect) -> &'static dyn sqlparser::dialect::Dialect {
    match dialect {
        Dialect::SqlServer => &SqlServer,
        Dialect::MySql => &MySqlDialect {},
        Dialect::PostgreSql => &PostgreSqlDialect {},
    }
}

/// The place of a token from [`tokenize`], or of a node made from such tokens.
pub(crate) fn byte_span(span: tokenizer::Span) -> Span {
    Span::new(span.start.column.saturating_sub(1) as usize, span.end.column.saturating_sub(1) as usize)
}

fn token_span(span: Span) -> tokenizer::Span {
    let location = |offset: u32| Location::new(1, u64::from(offset) + 1);
    tokenizer::Span::new(location(span.start), location(span.end))
}

pub(crate) fn is_word(token: &Token, word: &str) -> bool {
    is_one_of(token, &[word])
}

#[inline]
pub(crate) fn is_one_of(token: &Token, words: &[&str]) -> bool {
    matches!(token, Token::Word(Word { value, quote_style: None, .. }) if words.iter().any(|word| value.eq_ignore_ascii_case(word)))
}

/// Parameter `n` becomes the token `?n+1`. Every token is put on line 1, at the column of its byte offset.
///
/// Most of a query is names, commas and parentheses that the scanner has already found, so sqlparser's tokenizer, which
/// takes as long as its parser, is given only what lies between them.
pub(crate) fn tokenize(
    sql: &str,
    dialect: Dialect,
    parameters: &[Parameter],
) -> Result<Vec<TokenWithSpan>, SyntaxError> {
    let mut list = TokenList::new(sql, dialect);
    let mut pending = parameters.iter().enumerate().peekable();
    let mut scanner = Scanner::new(sql, dialect);
    while let Some((piece, text)) = scanner.next() {
        let span = Span::of(text, sql);
        match (piece, text) {
            (Piece::Other, "(") => list.push(Token::LParen, span)?,
            (Piece::Other, ")") => list.push(Token::RParen, span)?,
            (Piece::Other, ",") => list.push(Token::Comma, span)?,
            (Piece::Placeholder, _) => {
                if let Some((index, _)) = pending.next_if(|(_, parameter)| parameter.span == span) {
                    list.push(Token::Placeholder(format!("?{}", index + 1)), span)?;
                }
            }
            (Piece::Word, _) => {
                if let Some(path) = plain_path_at(sql, span.start as usize) {
                    list.push_path(path)?;
                    scanner = Scanner::new(&sql[list.read..], dialect);
                }
            }
            _ => {}
        }
    }
    list.finish()
}

/// For a dump, in which rows may follow `COPY` as bare text that only sqlparser knows the end of.
pub(crate) fn tokenize_script(sql: &str, dialect: Dialect) -> Result<Vec<TokenWithSpan>, SyntaxError> {
    TokenList::new(sql, dialect).finish()
}

/// A name such as `a.CITY_ID`, if it is ASCII and stands apart, so that every dialect reads it the same way.
fn plain_path_at(sql: &str, start: usize) -> Option<&str> {
    let is_edge = |byte: &u8| matches!(byte, b' ' | b'\n' | b'\t' | b'(' | b')' | b',' | b'=' | b'<' | b'>');
    let bytes = sql.as_bytes();
    if !bytes[..start].last().is_none_or(is_edge) {
        return None;
    }
    let mut end = start;
    while bytes.get(end)?.is_ascii_alphabetic() {
        end += plain_length(&sql[end..]);
        if bytes.get(end) != Some(&b'.') {
            return bytes.get(end).is_none_or(is_edge).then(|| &sql[start..end]);
        }
        end += 1;
    }
    None
}

/// sqlparser's own search through its list is several times slower.
fn keyword(word: &str) -> Keyword {
    static KEYWORDS: LazyLock<FxHashMap<&[u8], Keyword>> = LazyLock::new(|| {
        ALL_KEYWORDS.iter().map(|name| name.as_bytes()).zip(ALL_KEYWORDS_INDEX.iter().copied()).collect()
    });
    let mut buffer = [0; 64];
    let Some(upper) = buffer.get_mut(..word.len()) else { return Keyword::NoKeyword };
    upper.copy_from_slice(word.as_bytes());
    upper.make_ascii_uppercase();
    KEYWORDS.get(&*upper).copied().unwrap_or(Keyword::NoKeyword)
}

struct TokenList<'a> {
    sql: &'a str,
    dialect: Dialect,
    tokens: Vec<TokenWithSpan>,
    /// The text before this offset is in `tokens`.
    read: usize,
}

impl<'a> TokenList<'a> {
    fn new(sql: &'a str, dialect: Dialect) -> Self {
        // Tokens are large, so growing the list step by step is much of the cost of a short query.
        Self { sql, dialect, tokens: Vec::with_capacity((sql.len() / 3).min(1024)), read: 0 }
    }

    #[inline]
    fn push(&mut self, token: Token, span: Span) -> Result<(), SyntaxError> {
        if !matches!(&self.sql.as_bytes()[self.read..span.start as usize], [] | [b' ']) {
            self.read_up_to(span.start as usize)?;
        }
        self.tokens.push(TokenWithSpan::new(token, token_span(span)));
        self.read = span.end as usize;
        Ok(())
    }

    fn push_path(&mut self, mut path: &str) -> Result<(), SyntaxError> {
        loop {
            let (name, rest) = path.split_at(plain_length(path));
            let word = Word { value: name.to_owned(), quote_style: None, keyword: keyword(name) };
            self.push(Token::Word(word), Span::of(name, self.sql))?;
            let Some(next) = rest.strip_prefix('.') else { return Ok(()) };
            self.push(Token::Period, Span::of(&rest[..1], self.sql))?;
            path = next;
        }
    }

    fn read_up_to(&mut self, end: usize) -> Result<(), SyntaxError> {
        let (sql, first) = (self.sql, self.tokens.len());
        let unread = &sql[self.read..end];
        let spaces = unread.len() - unread.trim_ascii_start().len();
        if spaces == unread.len() {
            return Ok(());
        }
        // Each space becomes a token. One has to stay: in MySQL, `a .5` is not `a.5`.
        let text = &unread[spaces.saturating_sub(1)..];
        let mut offsets = Offsets { text: &sql[..end], offset: end - text.len(), at: Location::new(1, 1) };
        Tokenizer::new(grammar(self.dialect), text).tokenize_with_location_into_buf(&mut self.tokens).map_err(
            |error| {
                let (start, detail) = (offsets.of(error.location), error.message);
                let end = sql[start..].find('\n').map_or(sql.len(), |length| start + length);
                (Span::new(start, end), msg!("引号或注释有误（{detail}）", "{detail}"))
            },
        )?;
        self.tokens.extract_if(first.., |token| matches!(token.token, Token::Whitespace(_))).for_each(drop);
        for token in &mut self.tokens[first..] {
            let span = Span::new(offsets.of(token.span.start), offsets.of(token.span.end));
            if let text @ Token::Placeholder(_) = &token.token {
                return Err((
                    span,
                    msg!("{text} 不会被绑定，请写成 @名称", "Nothing binds {text}; write @name instead"),
                ));
            }
            token.span = token_span(span);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<TokenWithSpan>, SyntaxError> {
        self.read_up_to(self.sql.len())?;
        refuse_long_chains(&self.tokens)?;
        Ok(self.tokens)
    }
}

struct Offsets<'a> {
    text: &'a str,
    offset: usize,
    at: Location,
}

impl Offsets<'_> {
    /// Locations must be asked for in ascending order.
    fn of(&mut self, location: Location) -> usize {
        for c in self.text[self.offset..].chars() {
            if self.at >= location {
                break;
            }
            self.offset += c.len_utf8();
            self.at = match c {
                '\n' => Location::new(self.at.line + 1, 1),
                _ => Location::new(self.at.line, self.at.column + 1),
            };
        }
        self.offset
    }
}

fn refuse_long_chains(tokens: &[TokenWithSpan]) -> Result<(), SyntaxError> {
    #[derive(Default)]
    struct Level {
        run: usize,
        longest: usize,
        unions: usize,
    }
    let (mut outer, mut level) = (Vec::new(), Level::default());
    for token in tokens {
        match &token.token {
            Token::LParen => outer.push(std::mem::take(&mut level)),
            Token::RParen => {
                let inner = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.run += inner.longest + 1;
            }
            Token::SemiColon => (level.run, level.unions) = (0, 0),
            Token::Comma => level.run = 0,
            Token::Word(word) => match word.keyword {
                Keyword::INSERT => (level.run, level.unions) = (0, 0),
                Keyword::WHEN | Keyword::SELECT | Keyword::SET => level.run = 0,
                Keyword::UNION | Keyword::EXCEPT | Keyword::INTERSECT => level.unions += 2,
                _ => level.run += 1,
            },
            _ => level.run += 1,
        }
        level.longest = level.longest.max(level.run + level.unions);
        if level.longest > MAX_CHAIN_TOKENS {
            let message = msg!(
                "一个表达式超过了 {MAX_CHAIN_TOKENS} 个词",
                "One expression is longer than {MAX_CHAIN_TOKENS} words and signs"
            );
            return Err((byte_span(token.span), message));
        }
    }
    Ok(())
}
