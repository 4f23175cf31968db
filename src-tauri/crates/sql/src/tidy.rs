//! Makes T-SQL readable to sqlparser: drops hints and storage options, and adds the `;` and `FROM` that T-SQL may omit.

use crate::Dialect;
use crate::tokens::{byte_span, is_one_of, is_word};
use sqlparser::tokenizer::{Token, TokenWithSpan};

const LOCK_HINTS: [&str; 6] = ["nolock", "readuncommitted", "readpast", "rowlock", "updlock", "holdlock"];
const STORAGE_OPTIONS: [&str; 4] = ["pad_index", "statistics_norecompute", "fillfactor", "ignore_dup_key"];
/// The words that a T-SQL statement can start with, and that no statement has inside at its top level.
const STATEMENT_WORDS: [&str; 6] = ["declare", "print", "begin", "commit", "while", "return"];

pub(crate) fn tidy(sql: &str, dialect: Dialect, tokens: Vec<TokenWithSpan>) -> Vec<TokenWithSpan> {
    match dialect {
        Dialect::SqlServer => {}
        Dialect::MySql => return with_plain_assignments(tokens),
        Dialect::PostgreSql => return tokens,
    }
    let (mut tidied, mut copied, mut at) = (Vec::new(), 0, 0);
    while at < tokens.len() {
        let Some((end, replacement)) = change_at(sql, &tokens, at) else {
            at += 1;
            continue;
        };
        tidied.extend_from_slice(&tokens[copied..at]);
        tidied.extend(replacement);
        (copied, at) = (end, end);
    }
    // Most queries need no tidying, and then no token is copied.
    if copied == 0 {
        return tokens;
    }
    tidied.extend(tokens.into_iter().skip(copied));
    tidied
}

/// In MySQL's `SET @a := 0, @b := 1` the sign is the same as `=`, which is all that sqlparser takes there.
fn with_plain_assignments(mut tokens: Vec<TokenWithSpan>) -> Vec<TokenWithSpan> {
    let statements = tokens.split_mut(|token| token.token == Token::SemiColon);
    for statement in statements.filter(|statement| statement.first().is_some_and(|first| is_word(&first.token, "set")))
    {
        let mut depth = 0;
        for at in 2..statement.len() {
            depth += i32::from(statement[at].token == Token::LParen) - i32::from(statement[at].token == Token::RParen);
            let follows_target = at == 2 || (depth == 0 && statement[at - 2].token == Token::Comma);
            if follows_target && statement[at].token == Token::Assignment {
                statement[at].token = Token::Eq;
            }
        }
    }
    tokens
}

/// Where the tokens to be replaced end, and what takes their place.
fn change_at(sql: &str, tokens: &[TokenWithSpan], at: usize) -> Option<(usize, Vec<TokenWithSpan>)> {
    let token = |index: usize| tokens.get(index).map_or(&Token::EOF, |token| &token.token);
    let word = |index: usize, words: &[&str]| is_one_of(token(index), words);
    let before = at.wrapping_sub(1);
    let without_group =
        |open: usize| (closing_parenthesis(tokens, open).map_or(tokens.len(), |close| close + 1), vec![]);
    let made = |token| TokenWithSpan::new(token, tokens[at].span);
    // Without this the parser takes the first word of the next statement for an alias.
    let after_semicolon = || (at + 1, vec![made(Token::SemiColon), tokens[at].clone()]);
    Some(match (token(at), token(at + 1)) {
        (Token::LParen, _) if word(at + 1, &LOCK_HINTS) => without_group(at),
        (Token::SingleQuotedString(alias) | Token::NationalStringLiteral(alias), Token::Eq)
            if starts_select_item(&tokens[..at]) =>
        {
            (at + 1, vec![made(Token::make_word(alias, Some('[')))])
        }
        (Token::Word(_), Token::Plus) if matches!(token(at + 2), Token::Eq) => {
            (at + 3, [at, at + 2, at, at + 1].map(|index| tokens[index].clone()).into())
        }
        (Token::Word(_), Token::LParen)
            if word(at, &["option"])
                || word(at, &["with"]) && (word(at + 2, &LOCK_HINTS) || word(at + 2, &STORAGE_OPTIONS)) =>
        {
            without_group(at + 1)
        }
        (Token::Word(_), Token::Word(name))
            if name.value.eq_ignore_ascii_case("primary")
                && word(at, &["on", "textimage_on"])
                && ends_definition(&tokens[..at]) =>
        {
            (at + 2, vec![])
        }
        (Token::Word(_), Token::Word(name)) if name.value.starts_with('@') && word(at, &["set"]) => after_semicolon(),
        (Token::Word(_), Token::Period) => return None,
        (Token::Word(_), _) if word(at, &STATEMENT_WORDS) => after_semicolon(),
        (Token::Word(_), _) if word(at, &["go"]) && is_alone_on_its_line(sql, &tokens[at]) => {
            (at + 1, vec![made(Token::SemiColon)])
        }
        (Token::Word(_), _) if word(at, &["clustered", "nonclustered"]) => (at + 1, vec![]),
        (Token::Word(_), _) if word(at, &["delete"]) && !word(before, &["on"]) => {
            let dots = (at + 2..).step_by(2).take_while(|&index| *token(index) == Token::Period).count();
            if word(at + 1, &["from", "top"]) || word(at + 2 + 2 * dots, &["from"]) {
                return None;
            }
            (at + 1, vec![tokens[at].clone(), made(Token::make_keyword("FROM"))])
        }
        _ => return None,
    })
}

/// Whether a filegroup may follow these tokens: after a list of columns or options, or another filegroup.
fn ends_definition(before: &[TokenWithSpan]) -> bool {
    before.last().is_some_and(|last| match &last.token {
        Token::Word(name) => name.value.eq_ignore_ascii_case("primary"),
        other => *other == Token::RParen,
    })
}

/// Whether what follows these tokens begins an item of a select list, where `'name' = …` gives an alias.
fn starts_select_item(before: &[TokenWithSpan]) -> bool {
    let ends_list = |token| is_one_of(token, &["from", "values", "set", "by"]);
    let mut depth = 0;
    let mut same_level = before.iter().rev().map(|token| &token.token).map_while(|token| {
        depth += i32::from(*token == Token::RParen) - i32::from(*token == Token::LParen);
        (depth >= 0).then_some((depth, token))
    });
    before.last().is_some_and(|last| match &last.token {
        Token::Comma | Token::Number(..) | Token::RParen => true,
        word => is_word(word, "select") || is_word(word, "distinct"),
    }) && same_level
        .find(|(depth, token)| *depth == 0 && (ends_list(token) || is_word(token, "select")))
        .is_some_and(|(_, token)| !ends_list(token))
}

pub(crate) fn closing_parenthesis(tokens: &[TokenWithSpan], open: usize) -> Option<usize> {
    let mut depth = 0;
    let length = tokens[open..].iter().position(|token| {
        depth += i32::from(token.token == Token::LParen) - i32::from(token.token == Token::RParen);
        depth == 0
    });
    length.map(|length| open + length)
}

fn is_alone_on_its_line(sql: &str, token: &TokenWithSpan) -> bool {
    let span = byte_span(token.span).range();
    let before = sql[..span.start].trim_end_matches([' ', '\t']);
    let after = sql[span.end..].trim_start_matches([' ', '\t', '\r', ';']);
    (before.is_empty() || before.ends_with('\n')) && (after.is_empty() || after.starts_with('\n'))
}
