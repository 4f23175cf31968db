//! Text to statements. T-SQL's control flow is read here, and everything else by sqlparser.

use crate::tidy::tidy;
use crate::tokens::{SyntaxError, byte_span, grammar, is_one_of, is_word, tokenize};
use crate::{Dialect, Parameter};
use mode_syntax::{Span, msg};
use sqlparser::ast::{self, Expr, Ident};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

pub(crate) const MAX_NESTING: usize = 64;

pub(crate) struct Statement {
    pub span: Span,
    pub kind: Kind,
}

pub(crate) enum Kind {
    Sql(Box<ast::Statement>),
    If {
        condition: Box<Expr>,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    While {
        condition: Box<Expr>,
        body: Vec<Statement>,
    },
    /// `DECLARE @name TABLE (…)`.
    TableVariable {
        name: Ident,
        columns: Vec<ast::ColumnDef>,
        constraints: Vec<ast::TableConstraint>,
    },
    Return,
}

pub(crate) fn parse(sql: &str, dialect: Dialect, parameters: &[Parameter]) -> Result<Vec<Statement>, SyntaxError> {
    let tokens = tidy(sql, dialect, tokenize(sql, dialect, parameters)?);
    let parser = Parser::new(grammar(dialect)).with_recursion_limit(MAX_NESTING).with_tokens_with_locations(tokens);
    let mut reader = Reader { parser, dialect };
    let mut statements = Vec::new();
    while reader.skip_semicolons() != &Token::EOF {
        reader.statement(&mut statements, 0).map_err(|error| explain(sql, error))?;
    }
    Ok(statements)
}

struct Reader {
    parser: Parser<'static>,
    dialect: Dialect,
}

impl Reader {
    fn skip_semicolons(&mut self) -> &Token {
        while self.parser.consume_token(&Token::SemiColon) {}
        &self.parser.peek_token_ref().token
    }

    fn next_is(&self, offset: usize, words: &[&str]) -> bool {
        is_one_of(&self.parser.peek_nth_token_ref(offset).token, words)
    }

    fn branch(&mut self, depth: usize) -> Result<Vec<Statement>, ParserError> {
        let mut statements = Vec::new();
        self.skip_semicolons();
        self.statement(&mut statements, depth + 1)?;
        Ok(statements)
    }

    fn statement(&mut self, into: &mut Vec<Statement>, depth: usize) -> Result<(), ParserError> {
        if depth > MAX_NESTING {
            return Err(ParserError::RecursionLimitExceeded);
        }
        let start = byte_span(self.parser.peek_token_ref().span);
        let kind = match self.dialect {
            Dialect::SqlServer if self.next_is(0, &["begin"]) && !self.next_is(1, &["tran", "transaction"]) => {
                return self.block(into, depth);
            }
            Dialect::SqlServer => self.sql_server_statement(depth)?,
            _ => {
                let statement = self.parser.parse_statement()?;
                if !matches!(self.parser.peek_token_ref().token, Token::SemiColon | Token::EOF) {
                    return self.parser.expected_ref("end of statement", self.parser.peek_token_ref());
                }
                Kind::Sql(Box::new(statement))
            }
        };
        let last = byte_span(self.parser.get_current_token().span);
        into.push(Statement { span: Span { start: start.start, end: last.end.max(start.end) }, kind });
        Ok(())
    }

    /// A CATCH block is read but left out: on sample data an error is there to be seen.
    fn block(&mut self, into: &mut Vec<Statement>, depth: usize) -> Result<(), ParserError> {
        self.parser.advance_token();
        let label = self.parser.parse_one_of_keywords(&[Keyword::TRY, Keyword::CATCH]);
        let mut statements = Vec::new();
        while !is_word(self.skip_semicolons(), "end") {
            self.statement(&mut statements, depth + 1)?;
        }
        self.parser.advance_token();
        if label != Some(Keyword::CATCH) {
            into.append(&mut statements);
        }
        label.map_or(Ok(()), |label| self.parser.expect_keyword_is(label))
    }

    fn sql_server_statement(&mut self, depth: usize) -> Result<Kind, ParserError> {
        if self.parser.parse_keyword(Keyword::IF) {
            let condition = Box::new(self.parser.parse_expr()?);
            let then = self.branch(depth)?;
            self.skip_semicolons();
            let otherwise = if self.parser.parse_keyword(Keyword::ELSE) { self.branch(depth)? } else { Vec::new() };
            Ok(Kind::If { condition, then, otherwise })
        } else if self.parser.parse_keyword(Keyword::WHILE) {
            Ok(Kind::While { condition: Box::new(self.parser.parse_expr()?), body: self.branch(depth)? })
        } else if self.parser.parse_keyword(Keyword::RETURN) {
            Ok(Kind::Return)
        } else if self.next_is(0, &["declare"]) && self.next_is(2, &["table"]) {
            self.parser.advance_token();
            let name = self.parser.parse_identifier()?;
            self.parser.advance_token();
            let (columns, constraints) = self.parser.parse_columns()?;
            Ok(Kind::TableVariable { name, columns, constraints })
        } else {
            Ok(Kind::Sql(Box::new(self.parser.parse_statement()?)))
        }
    }
}

/// sqlparser gives an error's place only inside its text.
pub(crate) fn explain(sql: &str, error: ParserError) -> SyntaxError {
    let (ParserError::TokenizerError(text) | ParserError::ParserError(text)) = error else {
        let message = msg!("嵌套超过了 {MAX_NESTING} 层", "Nesting is deeper than {MAX_NESTING} levels");
        return (Span::new(0, sql.len()), message);
    };
    let (detail, offset) = match text.rsplit_once(" at Line: 1, Column: ") {
        Some((detail, column)) => (detail, column.parse::<usize>().ok().and_then(|column| column.checked_sub(1))),
        None => (text.as_str(), None),
    };
    let expected = detail.strip_prefix("Expected: ").and_then(|rest| rest.rsplit_once(", found: "));
    let expected = expected.map(|(expected, _)| expected);
    let Some(rest) = offset.and_then(|offset| sql.get(offset..)).filter(|rest| !rest.is_empty()) else {
        let last = sql.split_whitespace().next_back().map_or(Span::empty(0), |word| Span::of(word, sql));
        let message = match expected {
            Some(expected) => msg!("语句没有写完，缺少 {expected}", "The text ends where {expected} was expected"),
            None => msg!("语法错误：{detail}", "{detail}"),
        };
        return (last, message);
    };
    let word_end = rest.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '@')).unwrap_or(rest.len());
    let found = &rest[..word_end.max(rest.chars().next().map_or(0, char::len_utf8))];
    let message = match expected {
        _ if found.starts_with(['，', '（', '）', '；', '‘', '’', '“', '”', '＝']) => {
            msg!("“{found}”是全角符号，请改用半角", "“{found}” is a full-width sign; use its ASCII form")
        }
        Some("an SQL statement" | "end of statement") => {
            msg!("此处不应出现“{found}”", "“{found}” is not expected here")
        }
        Some("an expression") => msg!("“{found}”之前缺少表达式", "An expression is missing before “{found}”"),
        Some(expected) => msg!("此处应为 {expected}，却是“{found}”", "Expected {expected}, but found “{found}”"),
        None => msg!("语法错误：{detail}", "{detail}"),
    };
    (Span::of(found, sql), message)
}
