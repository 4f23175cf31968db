//! Makes T-SQL readable to sqlparser: drops hints and storage options, and adds the `;` and `FROM` that T-SQL may omit.

use crate::tokens::{byte_span, is_word};
use sqlparser::tokenizer::{Token, TokenWithSpan};
use std::borrow::Cow;

const LOCK_HINTS: [&str; 6] = ["nolock", "readuncommitted", "readpast", "rowlock", "updlock", "holdlock"];
const STORAGE_OPTIONS: [&str; 4] = ["pad_index", "statistics_norecompute", "fillfactor", "ignore_dup_key"];
/// The words that a T-SQL statement can start with, and that no statement has inside at its top level.
const STATEMENT_WORDS: [&str; 6] = ["declare", "print", "begin", "commit", "while", "return"];

pub(crate) fn tidy_sql_server(sql: &str, tokens: Vec<TokenWithSpan>) -> Vec<TokenWithSpan> {
    let token = |index: usize| tokens.get(index).map_or(&Token::EOF, |token| &token.token);
    let word = |index: usize, words: &[&str]| words.iter().any(|word| is_word(token(index), word));
    let group_end = |open: usize| closing_parenthesis(&tokens, open).map_or(tokens.len(), |close| close + 1);
    let made = |token, index: usize| Cow::Owned(TokenWithSpan::new(token, tokens[index].span));
    let mut kept: Vec<Cow<'_, TokenWithSpan>> = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while at < tokens.len() {
        let opens = |offset: usize| *token(at + offset) == Token::LParen;
        let after_group = kept.last().is_some_and(|last| last.token == Token::RParen);
        if word(at, &["go"]) && is_alone_on_its_line(sql, &tokens[at]) {
            kept.push(made(Token::SemiColon, at));
            at += 1;
        } else if opens(0) && word(at + 1, &LOCK_HINTS) {
            at = group_end(at);
        } else if opens(1)
            && (word(at, &["option"])
                || word(at, &["with"]) && (word(at + 2, &LOCK_HINTS) || word(at + 2, &STORAGE_OPTIONS)))
        {
            at = group_end(at + 1);
        } else if after_group
            && word(at, &["on", "textimage_on"])
            && matches!(token(at + 1), Token::Word(name) if name.value.eq_ignore_ascii_case("primary"))
        {
            at += 2;
        } else if word(at, &["clustered", "nonclustered"]) {
            at += 1;
        } else if let (Token::Word(_), Token::Plus, Token::Eq) = (token(at), token(at + 1), token(at + 2)) {
            kept.extend([at, at + 2, at, at + 1].map(|index| Cow::Borrowed(&tokens[index])));
            at += 3;
        } else if let (Token::SingleQuotedString(alias) | Token::NationalStringLiteral(alias), Token::Eq) =
            (token(at), token(at + 1))
            && starts_select_item(&kept)
        {
            kept.push(made(Token::make_word(alias, Some('[')), at));
            at += 1;
        } else {
            // Without this the parser takes the first word of the next statement for an alias.
            let sets_variable =
                word(at, &["set"]) && matches!(token(at + 1), Token::Word(name) if name.value.starts_with('@'));
            if sets_variable || word(at, &STATEMENT_WORDS) {
                kept.push(made(Token::SemiColon, at));
            }
            kept.push(Cow::Borrowed(&tokens[at]));
            if word(at, &["delete"]) && !(at > 0 && word(at - 1, &["on"])) {
                let dots = (at + 2..).step_by(2).take_while(|&index| *token(index) == Token::Period).count();
                if !word(at + 1, &["from", "top"]) && !word(at + 2 + 2 * dots, &["from"]) {
                    kept.push(made(Token::make_keyword("FROM"), at));
                }
            }
            at += 1;
        }
    }
    // Most queries need no tidying, and then no token is copied.
    let is_same = kept.len() == tokens.len() && kept.iter().zip(&tokens).all(|(new, old)| std::ptr::eq(&**new, old));
    if is_same { tokens } else { kept.into_iter().map(Cow::into_owned).collect() }
}

/// Whether what follows these tokens begins an item of a select list, where `'name' = …` gives an alias.
fn starts_select_item(before: &[Cow<'_, TokenWithSpan>]) -> bool {
    let ends_list = |token| ["from", "values", "set", "by"].iter().any(|word| is_word(token, word));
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
