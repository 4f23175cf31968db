//! What may be sent to a real server. A query has to pass twice: word by word, and then as a tree.
//!
//! The words come first because a parser can be wrong about where a statement begins: to sqlparser, the second word of
//! `SELECT 1 SHUTDOWN` is a column's name.

mod lexer;
mod names;
mod rules;

pub use names::{Names, may_escape_transaction};

use crate::parse::{Kind, Statement, parse};
use crate::{Dialect, SqlValue, parameters};
use lexer::{Token, TokenKind};
use mode_syntax::{Fault, Msg, fault, msg};
use sqlparser::ast::{self, Visit, Visitor};
use std::ops::ControlFlow;

/// The code of the fault on a query that is kept from the server.
pub const NOT_A_READ: &str = "not-a-read";

#[derive(Clone, Debug, PartialEq)]
pub enum Access {
    Reads,
    /// It reads, and calls these stored procedures. Their names are in lower case, with their schemas as written.
    Calls(Vec<String>),
    /// It changes rows or tables, so it belongs on the sample data.
    Writes,
    /// It locks, acts outside its transaction, or cannot be told to do neither.
    Refused(Msg),
}

/// A query as it is sent: without comments, and with the server's own marks in place of its placeholders.
#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    /// SQL Server gets the whole batch as one, since its variables last no longer.
    pub statements: Vec<BoundStatement>,
    pub procedures: Vec<String>,
    pub names: Names,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BoundStatement {
    pub text: String,
    /// None is NULL, which is written in the text, so that it takes the type of what it meets.
    pub values: Vec<SqlValue>,
    pub is_call: bool,
}

pub fn access(sql: &str, dialect: Dialect) -> Access {
    match checked(sql, dialect) {
        Ok((_, procedures)) if procedures.is_empty() => Access::Reads,
        Ok((_, procedures)) => Access::Calls(procedures),
        Err(Objection::Writes) => Access::Writes,
        Err(Objection::Other(reason)) => Access::Refused(reason),
    }
}

/// The only source of text for a server. It takes one value for each of the query's [`parameters`].
pub fn as_read(sql: &str, dialect: Dialect, values: &[SqlValue]) -> Result<Read, Fault> {
    let (tokens, procedures) = checked(sql, dialect).map_err(Objection::into_fault)?;
    let statements = statements_of(&tokens, dialect).map(|statement| bind(statement, dialect, values));
    Ok(Read { statements: statements.collect::<Result<_, _>>()?, procedures, names: Names::of(&tokens, dialect) })
}

enum Objection {
    Writes,
    Other(Msg),
}

impl From<Msg> for Objection {
    fn from(reason: Msg) -> Self {
        Self::Other(reason)
    }
}

impl Objection {
    fn into_fault(self) -> Fault {
        let reason = match self {
            Self::Writes => msg!("它会写入，而写入只在本地进行", "It writes, and writes stay local"),
            Self::Other(reason) => reason,
        };
        let consequence = msg!("这条查询没有发给数据库", "This query was not sent to the database");
        Fault::new(NOT_A_READ, consequence.because(&reason))
    }
}

/// The query's tokens, and the procedures that it calls.
fn checked(sql: &str, dialect: Dialect) -> Result<(Vec<Token>, Vec<String>), Objection> {
    let placeholders = parameters(sql, dialect);
    let tokens = lexer::tokens(sql, dialect, &placeholders)?;
    let procedures = rules::check(&tokens, dialect)?;
    let statements = parse(sql, dialect, &placeholders).map_err(|(_, reason)| {
        msg!("无法解析它，因此不能确认它只读取", "It cannot be parsed, so it is not known to only read")
            .because(&reason)
    })?;
    if !only_read(&statements) {
        return Err(msg!("它含有不是读取的语句", "It has a statement that is not a read").into());
    }
    Ok((tokens, procedures))
}

fn only_read(statements: &[Statement]) -> bool {
    statements.iter().all(|statement| match &statement.kind {
        Kind::Sql(statement) => statement.visit(&mut ReadsOnly).is_continue(),
        Kind::If { then, otherwise, .. } => only_read(then) && only_read(otherwise),
        Kind::While { body, .. } => only_read(body),
        other => matches!(other, Kind::TableVariable { .. } | Kind::Return),
    })
}

/// Also meets the statements inside others, such as a write in a common table expression.
struct ReadsOnly;

impl Visitor for ReadsOnly {
    type Break = ();

    fn pre_visit_statement(&mut self, statement: &ast::Statement) -> ControlFlow<()> {
        use ast::Statement as S;
        match statement {
            S::Query(_) | S::Declare { .. } | S::Set(_) | S::Print(_) | S::Execute { .. } | S::Call(_) => {
                ControlFlow::Continue(())
            }
            _ => ControlFlow::Break(()),
        }
    }
}

fn statements_of(tokens: &[Token], dialect: Dialect) -> impl Iterator<Item = &[Token]> {
    let ends_statement = move |token: &Token| dialect != Dialect::SqlServer && token.is_sign(";");
    tokens.split(ends_statement).filter(|statement| !statement.is_empty())
}

fn bind(tokens: &[Token], dialect: Dialect, given: &[SqlValue]) -> Result<BoundStatement, Fault> {
    let (mut text, mut values) = (String::new(), Vec::new());
    for token in tokens {
        text += &token.gap;
        let TokenKind::Placeholder(index) = token.kind else {
            text += &token.text;
            continue;
        };
        let name = &token.text;
        let value =
            given.get(index).ok_or_else(|| fault!("sql-placeholder", "{name} 没有值", "{name} has no value"))?;
        text += &mark_for(value, dialect, &mut values);
    }
    Ok(BoundStatement { text: text.trim_start().to_owned(), values, is_call: tokens[0].is_word("call") })
}

/// Equal values share a mark, or an expression in GROUP BY would differ from its twin in the select list. PostgreSQL's
/// texts do not, since each takes its type from its own place.
fn mark_for(value: &SqlValue, dialect: Dialect, values: &mut Vec<SqlValue>) -> String {
    let may_share = match (dialect, value) {
        (_, SqlValue::Null) => return "NULL".to_owned(),
        (Dialect::MySql, _) | (Dialect::PostgreSql, SqlValue::Text(_)) => false,
        _ => true,
    };
    let shared = if may_share { values.iter().position(|earlier| earlier == value) } else { None };
    let number = 1 + shared.unwrap_or_else(|| {
        values.push(value.clone());
        values.len() - 1
    });
    match dialect {
        Dialect::SqlServer => format!("@P{number}"),
        Dialect::MySql => "?".to_owned(),
        Dialect::PostgreSql => format!("${number}"),
    }
}
