//! The `test` of `<complete>`: an SQL condition, evaluated without a database and explained part by part.

mod hsqldb;
mod term;

use crate::functions::truth;
use crate::parse::{MAX_NESTING, explain};
use crate::tidy::closing_parenthesis;
use crate::tokens::{SyntaxError, byte_span, grammar, is_word, tokenize};
use crate::{Dialect, Parameter, ParameterKind, SqlValue, parameters};
use mode_syntax::{Fault, Msg, Span, msg};
use serde::{Deserialize, Serialize};
use sqlparser::dialect::Precedence;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithSpan};
use term::Term;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ConditionVerdict")]
pub struct Verdict {
    pub holds: bool,
    /// The whole test first, then each operand of its ANDs, ORs and NOTs in the order of the text.
    pub parts: Vec<ConditionPart>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ConditionPart {
    pub span: Span,
    pub text: String,
    pub depth: u32,
    /// `None` is SQL's unknown, which comes of comparing with NULL.
    pub holds: Option<bool>,
}

#[derive(Debug)]
pub struct Condition {
    /// The placeholders that the test reads.
    pub parameters: Vec<Parameter>,
    root: Node,
}

#[derive(Debug)]
struct Node {
    span: Span,
    kind: NodeKind,
}

#[derive(Debug)]
enum NodeKind {
    /// OR is settled by a true operand, and AND by a false one.
    Chain {
        settled_by: bool,
        operands: Vec<Node>,
    },
    Not(Box<Node>),
    Leaf(Term),
}

pub fn parse_condition(test: &str) -> Result<Condition, (Span, Msg)> {
    let parameters = parameters(test, Dialect::SqlServer);
    let tokens = tokenize(test, Dialect::SqlServer, &parameters)?;
    let parser = Parser::new(grammar(Dialect::SqlServer)).with_recursion_limit(MAX_NESTING);
    let mut reader = Reader { test, parser: parser.with_tokens_with_locations(tokens.clone()), tokens };
    let root = reader.chain(true, 0)?;
    reader.expect(&Token::EOF, "AND / OR")?;
    Ok(Condition { parameters, root })
}

/// `lookup` gets a placeholder's name without its `@` and type suffix. An unknown one is NULL.
pub fn evaluate_condition(test: &str, lookup: &dyn Fn(&str) -> Option<SqlValue>) -> Result<Verdict, Fault> {
    let condition = parse_condition(test).map_err(|(_, message)| {
        Fault::new("condition-syntax", msg!("无法解析 test 条件", "The test does not parse").because(&message))
    })?;
    let value = |parameter: &Parameter| match (lookup(&parameter.name).unwrap_or_default(), parameter.kind) {
        (value, ParameterKind::Text | ParameterKind::Date) => Ok(value),
        (value, ParameterKind::Number) => term::call("cast", &[value, "float".into()]),
        (value, ParameterKind::Int | ParameterKind::Long) => term::call("cast", &[value, "bigint".into()]),
    };
    let values = condition.parameters.iter().map(value).collect::<Result<Vec<_>, _>>()?;
    condition.judge(test, &values)
}

impl Condition {
    /// `test` is the text that was parsed, and `values` has one for each of the parameters.
    pub(crate) fn judge(&self, test: &str, values: &[SqlValue]) -> Result<Verdict, Fault> {
        let mut parts = Vec::new();
        let holds = self.root.judge(test, values, 0, &mut parts)? == Some(true);
        Ok(Verdict { holds, parts })
    }
}

impl Node {
    fn judge(
        &self,
        test: &str,
        values: &[SqlValue],
        depth: u32,
        parts: &mut Vec<ConditionPart>,
    ) -> Result<Option<bool>, Fault> {
        let index = parts.len();
        parts.push(ConditionPart { span: self.span, text: test[self.span.range()].to_owned(), depth, holds: None });
        let holds = match &self.kind {
            NodeKind::Leaf(term) => truth(&term.evaluate(values)?)?,
            NodeKind::Not(operand) => operand.judge(test, values, depth + 1, parts)?.map(|holds| !holds),
            NodeKind::Chain { settled_by, operands } => {
                let mut holds = Some(!settled_by);
                for operand in operands {
                    // Operands after the deciding one are evaluated only to be shown, so they cannot fail the test.
                    match operand.judge(test, values, depth + 1, parts) {
                        _ if holds == Some(*settled_by) => {}
                        outcome => holds = term::combine(*settled_by, holds, outcome?),
                    }
                }
                holds
            }
        };
        parts[index].holds = holds;
        Ok(holds)
    }
}

/// Reads the logical skeleton itself, because sqlparser's spans leave out parentheses and keywords.
struct Reader<'a> {
    test: &'a str,
    tokens: Vec<TokenWithSpan>,
    parser: Parser<'static>,
}

impl Reader<'_> {
    fn next_span(&self) -> Span {
        byte_span(self.parser.peek_token_ref().span)
    }

    fn since(&self, start: Span) -> Span {
        let last = self.tokens[..self.parser.index().min(self.tokens.len())].last();
        last.map_or(start, |last| start.cover(byte_span(last.span)))
    }

    fn expect(&mut self, token: &Token, name: &str) -> Result<(), SyntaxError> {
        if self.parser.consume_token(token) {
            return Ok(());
        }
        self.parser.expected_ref(name, self.parser.peek_token_ref()).map_err(|error| explain(self.test, error))
    }

    fn chain(&mut self, is_or: bool, depth: usize) -> Result<Node, SyntaxError> {
        let start = self.next_span();
        let mut operands = Vec::new();
        while operands.is_empty() || self.parser.parse_keyword(if is_or { Keyword::OR } else { Keyword::AND }) {
            operands.push(if is_or { self.chain(false, depth)? } else { self.operand(depth)? });
        }
        Ok(match operands.len() {
            1 => operands.remove(0),
            _ => Node { span: self.since(start), kind: NodeKind::Chain { settled_by: is_or, operands } },
        })
    }

    fn operand(&mut self, depth: usize) -> Result<Node, SyntaxError> {
        if depth > MAX_NESTING {
            return Err(explain(self.test, ParserError::RecursionLimitExceeded));
        }
        let start = self.next_span();
        if self.parser.parse_keyword(Keyword::NOT) {
            let operand = self.operand(depth + 1)?;
            return Ok(Node { span: self.since(start), kind: NodeKind::Not(Box::new(operand)) });
        }
        if self.at_group() {
            self.parser.advance_token();
            let inner = self.chain(true, depth + 1)?;
            self.expect(&Token::RParen, ")")?;
            return Ok(inner);
        }
        let above_not = grammar(Dialect::SqlServer).prec_value(Precedence::UnaryNot);
        let expr = self.parser.parse_subexpr(above_not).map_err(|error| explain(self.test, error))?;
        let span = self.since(start);
        Ok(Node { span, kind: NodeKind::Leaf(Term::of(&expr).map_err(|fault| (span, fault.message))?) })
    }

    /// Parentheses around a whole operand, unlike those of `(a + b) > c`.
    fn at_group(&self) -> bool {
        self.parser.peek_token_ref().token == Token::LParen
            && closing_parenthesis(&self.tokens, self.parser.index()).is_some_and(|close| {
                let next = self.tokens.get(close + 1).map(|next| &next.token);
                next.is_none_or(|next| *next == Token::RParen || is_word(next, "and") || is_word(next, "or"))
            })
    }
}
