//! Text to sqlparser's tokens, with placeholders numbered and positions as byte offsets.

use crate::{Dialect, Parameter};
use mode_syntax::{Msg, Span, msg};
use sqlparser::dialect::{MsSqlDialect, MySqlDialect, PostgreSqlDialect};
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{self, Location, Token, TokenWithSpan, Tokenizer, Word};

/// Trees are dropped by recursion, so a chain such as `1+1+1+…` must end somewhere.
const MAX_CHAIN_TOKENS: usize = 4000;

pub(crate) type SyntaxError = (Span, Msg);

pub(crate) fn grammar(dialect: Dialect) -> &'static dyn sqlparser::dialect::Dialect {
    match dialect {
        Dialect::SqlServer => &MsSqlDialect {},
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

pub(crate) fn is_one_of(token: &Token, words: &[&str]) -> bool {
    matches!(token, Token::Word(Word { value, quote_style: None, .. }) if words.iter().any(|word| value.eq_ignore_ascii_case(word)))
}

/// Parameter `n` becomes the token `?n+1`. Every token is put on line 1, at the column of its byte offset.
pub(crate) fn tokenize(
    sql: &str,
    dialect: Dialect,
    parameters: &[Parameter],
) -> Result<Vec<TokenWithSpan>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut read = 0;
    // The dialects disagree on what `@a.b` is, so sqlparser is given only the text between placeholders.
    for (index, parameter) in parameters.iter().enumerate() {
        tokens.extend(tokens_between(sql, dialect, read, parameter.span.start as usize)?);
        tokens.push(TokenWithSpan::new(Token::Placeholder(format!("?{}", index + 1)), token_span(parameter.span)));
        read = parameter.span.end as usize;
    }
    tokens.extend(tokens_between(sql, dialect, read, sql.len())?);
    refuse_long_chains(&tokens)?;
    Ok(tokens)
}

/// Without white space and comments.
fn tokens_between(sql: &str, dialect: Dialect, start: usize, end: usize) -> Result<Vec<TokenWithSpan>, SyntaxError> {
    let mut offsets = Offsets { text: &sql[..end], offset: start, at: Location::new(1, 1) };
    let mut tokens = Tokenizer::new(grammar(dialect), &sql[start..end]).tokenize_with_location().map_err(|error| {
        let (start, detail) = (offsets.of(error.location), error.message);
        let end = sql[start..].find('\n').map_or(sql.len(), |length| start + length);
        (Span::new(start, end), msg!("引号或注释有误（{detail}）", "{detail}"))
    })?;
    tokens.retain(|token| !matches!(token.token, Token::Whitespace(_)));
    for token in &mut tokens {
        let span = Span::new(offsets.of(token.span.start), offsets.of(token.span.end));
        if let text @ Token::Placeholder(_) = &token.token {
            return Err((span, msg!("{text} 不会被绑定，请写成 @名称", "Nothing binds {text}; write @name instead")));
        }
        token.span = token_span(span);
    }
    Ok(tokens)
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
