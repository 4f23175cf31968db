//! What the scripts of Management Studio, mysqldump and pg_dump hold besides tables and rows.

use crate::parse::{Kind, Statement};
use crate::tokens::{byte_span, is_word};
use crate::translate::bare_name;
use sqlparser::ast::{self, ColumnOption, ColumnOptionDef};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

/// The opening words of statements that sample data can do without.
const PASSED_OVER: &str = "use, grant, revoke, lock, unlock, comment, pragma, analyze, create database, alter database, \
    drop database, create schema, alter schema, create extension, create sequence, alter sequence, create index, \
    create unique index, create user, create role, alter role, select pg_catalog, exec sys, exec sp_addextendedproperty";
const PROGRAMS: [&str; 4] = ["proc", "procedure", "function", "trigger"];

/// Reads past the next statement if it is of that kind.
pub(crate) fn pass_over(sql: &str, parser: &mut Parser, earlier: &mut [Statement]) -> Result<bool, ParserError> {
    let opens_with = |words: &str| {
        words.split_whitespace().enumerate().all(|(at, word)| is_word(&parser.peek_nth_token_ref(at).token, word))
    };
    if opens_with("insert") {
        return Ok(false);
    }
    let is_program = PROGRAMS.iter().any(|kind| opens_with(&format!("create {kind}")));
    let sets_variable = matches!(&parser.peek_nth_token_ref(1).token, Token::Word(name) if name.value.starts_with('@'))
        && !(2..5).any(|at| parser.peek_nth_token_ref(at).token.to_string().starts_with("@@"))
        && !parser.peek_nth_token_ref(1).token.to_string().starts_with("@@");
    if opens_with("alter table") {
        alter_table(parser, earlier)?;
    } else if is_program || opens_with("set") && !sets_variable || PASSED_OVER.split(',').any(opens_with) {
        parser.advance_token();
    } else {
        return Ok(false);
    }
    loop {
        let next = parser.peek_token_ref();
        let ends = match &next.token {
            Token::EOF => true,
            // A program's body has semicolons of its own, so only GO ends it.
            Token::SemiColon if is_program => sql[byte_span(next.span).range()].eq_ignore_ascii_case("go"),
            Token::SemiColon => true,
            word => {
                !is_program
                    && ["insert", "create", "if"].iter().any(|opening| is_word(word, opening))
                    && starts_line(sql, parser)
            }
        };
        if ends {
            return Ok(true);
        }
        parser.advance_token();
    }
}

fn starts_line(sql: &str, parser: &Parser) -> bool {
    sql[..byte_span(parser.peek_token_ref().span).start as usize].trim_end_matches([' ', '\t']).ends_with('\n')
}

/// A default that is added later goes into its table's definition. Constraints and owners are left unread.
fn alter_table(parser: &mut Parser, earlier: &mut [Statement]) -> Result<(), ParserError> {
    parser.expect_keywords(&[Keyword::ALTER, Keyword::TABLE])?;
    let _ = (parser.parse_keywords(&[Keyword::IF, Keyword::EXISTS]), parser.parse_keyword(Keyword::ONLY));
    let table = bare_name(&parser.parse_object_name(false)?);
    if matches!(parser.peek_token_ref().token.to_string().to_lowercase().as_str(), "drop" | "rename" | "change") {
        return parser.expected_ref("ADD", parser.peek_token_ref());
    }
    if !parser.parse_keyword(Keyword::ADD) {
        return Ok(());
    }
    if parser.parse_keyword(Keyword::CONSTRAINT) {
        parser.parse_identifier()?;
    }
    let is_default = parser.parse_keyword(Keyword::DEFAULT);
    let constraints = ["primary", "foreign", "unique", "check", "key", "index"];
    if constraints.iter().any(|word| is_word(&parser.peek_token_ref().token, word)) {
        return Ok(());
    }
    let create = earlier.iter_mut().rev().find_map(|statement| match &mut statement.kind {
        Kind::Sql(sql) => match &mut **sql {
            ast::Statement::CreateTable(create) if bare_name(&create.name).eq_ignore_ascii_case(&table) => Some(create),
            _ => None,
        },
        _ => None,
    });
    let Some(create) = create.filter(|_| is_default) else {
        return parser.expected_ref("CONSTRAINT (put the column in CREATE TABLE)", parser.peek_token_ref());
    };
    let option = ColumnOption::Default(parser.parse_expr()?);
    parser.expect_keyword(Keyword::FOR)?;
    let name = parser.parse_identifier()?;
    if let Some(column) = create.columns.iter_mut().find(|column| column.name.value.eq_ignore_ascii_case(&name.value)) {
        column.options.push(ColumnOptionDef { name: None, option });
    }
    Ok(())
}
