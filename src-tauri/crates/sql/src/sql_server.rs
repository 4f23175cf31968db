//! sqlparser's T-SQL grammar, with a short cut for the operands that most of a query is made of.
//!
//! sqlparser first tries to read every operand as a data type, and builds an error when that fails. A dialect may read
//! an operand itself, but cannot inherit, so every method that `MsSqlDialect` defines is forwarded here. Compare the list
//! when sqlparser is upgraded.

use sqlparser::ast::{Expr, GranteesType, Statement};
use sqlparser::dialect::{Dialect, MsSqlDialect};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;
use std::any::TypeId;

#[derive(Debug)]
pub(crate) struct SqlServer;

macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $type),*) -> $result {
            MsSqlDialect {}.$name($($argument),*)
        })*
    };
}

impl Dialect for SqlServer {
    fn parse_prefix(&self, parser: &mut Parser) -> Option<Result<Expr, ParserError>> {
        match &parser.peek_token_ref().token {
            Token::Number(..)
            | Token::SingleQuotedString(_)
            | Token::NationalStringLiteral(_)
            | Token::Placeholder(_) => Some(parser.parse_value().map(Expr::Value)),
            Token::Word(word) if word.keyword == Keyword::NoKeyword => column(parser).map(Ok),
            _ => None,
        }
    }

    fn get_next_precedence(&self, parser: &Parser) -> Option<Result<u8, ParserError>> {
        match parser.peek_token_ref().token {
            Token::Comma | Token::RParen | Token::EOF => Some(Ok(self.prec_unknown())),
            _ => MsSqlDialect {}.get_next_precedence(parser),
        }
    }

    fn get_reserved_grantees_types(&self) -> &[GranteesType] {
        MsSqlDialect {}.get_reserved_grantees_types()
    }

    forward! {
        dialect() -> TypeId;
        is_delimited_identifier_start(character: char) -> bool;
        is_identifier_start(character: char) -> bool;
        is_identifier_part(character: char) -> bool;
        identifier_quote_style(identifier: &str) -> Option<char>;
        convert_type_before_value() -> bool;
        supports_outer_join_operator() -> bool;
        supports_dollar_as_money_prefix() -> bool;
        supports_create_proc_syntax() -> bool;
        supports_connect_by() -> bool;
        supports_eq_alias_assignment() -> bool;
        supports_try_convert() -> bool;
        supports_boolean_literals() -> bool;
        supports_named_fn_args_with_colon_operator() -> bool;
        supports_named_fn_args_with_expr_name() -> bool;
        supports_named_fn_args_with_rarrow_operator() -> bool;
        supports_start_transaction_modifier() -> bool;
        supports_end_transaction_modifier() -> bool;
        supports_set_stmt_without_operator() -> bool;
        supports_table_versioning() -> bool;
        supports_nested_comments() -> bool;
        supports_object_name_double_dot_notation() -> bool;
        is_select_item_alias(explicit: bool, keyword: &Keyword, parser: &mut Parser) -> bool;
        is_table_factor(keyword: &Keyword, parser: &mut Parser) -> bool;
        is_table_factor_alias(explicit: bool, keyword: &Keyword, parser: &mut Parser) -> bool;
        parse_statement(parser: &mut Parser) -> Option<Result<Statement, ParserError>>;
    }
}

/// `name` or `table.name`, unless what follows could make it a call, a longer path or a typed string.
fn column(parser: &mut Parser) -> Option<Expr> {
    let ends_name = |token: &Token| {
        matches!(
            token,
            Token::Word(_)
                | Token::Comma
                | Token::RParen
                | Token::Eq
                | Token::Neq
                | Token::Lt
                | Token::LtEq
                | Token::Gt
                | Token::GtEq
                | Token::EOF
        )
    };
    let [first, second, third, fourth] = parser.peek_tokens_ref();
    let (column, length) = match (&first.token, &second.token, &third.token) {
        (Token::Word(name), next, _) if ends_name(next) => (Expr::Identifier(name.to_ident(first.span)), 1),
        (Token::Word(table), Token::Period, Token::Word(name)) if ends_name(&fourth.token) => {
            (Expr::CompoundIdentifier(vec![table.to_ident(first.span), name.to_ident(third.span)]), 3)
        }
        _ => return None,
    };
    (0..length).for_each(|_| parser.advance_token());
    Some(column)
}
