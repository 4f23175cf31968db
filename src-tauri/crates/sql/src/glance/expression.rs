//! The glance's expressions. Nothing is evaluated, so the operators need no precedence.

use super::Reader;
use super::lexer::Token;
use crate::Dialect;
use crate::inspect::AGGREGATES;
use sqlparser::keywords::Keyword::{self, *};

/// As much about a value as naming its column takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand<'s> {
    /// The last part of its path, as written.
    Column(&'s str),
    /// An aggregate over all the rows.
    Total,
    Parenthesised,
    Other,
}

/// Words that the parser knows, and that are ordinary names all the same.
fn is_name(keyword: Keyword) -> bool {
    matches!(keyword, NoKeyword | ID | NAME | STATUS | TYPE | DAY | MONTH | YEAR | HOUR | MINUTE | LEVEL | ROLE)
        || matches!(keyword, SOURCE | CHANNEL | LOCATION | ACCOUNT | MESSAGE | RESULT | LANGUAGE | VERSION)
}

/// Those that are called as any function is.
fn is_function(keyword: Keyword) -> bool {
    matches!(keyword, NoKeyword | COUNT | SUM | AVG | MIN | MAX | COALESCE | NULLIF | LOWER | UPPER | REPLACE | ABS)
        || matches!(keyword, ROW_NUMBER | RANK | DENSE_RANK | YEAR | MONTH | DAY | LEFT | RIGHT | FORMAT)
}

impl<'s> Reader<'s> {
    pub(super) fn name(&mut self) -> Option<&'s str> {
        let text = self.lexer.text();
        let is_name =
            self.lexer.token == Token::Quoted || matches!(self.lexer.token, Token::Word(word) if is_name(word));
        is_name.then(|| self.lexer.advance()).map(|()| text)
    }

    /// Gives its last name.
    pub(super) fn path(&mut self) -> Option<&'s str> {
        let mut name = self.name()?;
        while self.take(Token::Sign(b'.')) {
            name = self.name()?;
        }
        Some(name)
    }

    pub(super) fn condition(&mut self) -> Option<()> {
        loop {
            self.take_word(NOT);
            self.predicate()?;
            if !self.take_word(AND) && !self.take_word(OR) {
                return Some(());
            }
        }
    }

    fn predicate(&mut self) -> Option<()> {
        if self.take_word(EXISTS) {
            return self.parenthesised(|reader| reader.query(false)).map(drop);
        }
        self.value()?;
        if self.take(Token::Comparison) {
            return self.value().map(drop);
        }
        if self.take_word(IS) {
            self.take_word(NOT);
            return self.expect(Token::Word(NULL));
        }
        let is_negated = self.take_word(NOT);
        if self.take_word(IN) {
            self.parenthesised(|reader| reader.query_or(|reader| reader.list(|reader| reader.value().map(drop))))
        } else if self.take_word(BETWEEN) {
            self.value()?;
            self.expect(Token::Word(AND))?;
            self.value().map(drop)
        } else if self.take_word(LIKE) {
            self.value().map(drop)
        } else {
            (!is_negated).then_some(())
        }
    }

    fn query_or(&mut self, other: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        if self.lexer.token == Token::Word(SELECT) { self.query(false).map(drop) } else { other(self) }
    }

    pub(super) fn value(&mut self) -> Option<Operand<'s>> {
        let mut operand = self.operand()?;
        while matches!(self.lexer.token, Token::Sign(b'+' | b'-' | b'*' | b'/')) {
            self.lexer.advance();
            self.operand()?;
            operand = Operand::Other;
        }
        Some(operand)
    }

    fn operand(&mut self) -> Option<Operand<'s>> {
        match self.lexer.token {
            Token::Number | Token::Value | Token::Word(NULL) => self.lexer.advance(),
            Token::Sign(b'-') => {
                self.lexer.advance();
                self.nested(Self::operand)?;
            }
            Token::Sign(b'(') => {
                return self.parenthesised(|reader| reader.query_or(Self::condition)).map(|()| Operand::Parenthesised);
            }
            Token::Word(CASE) => self.nested(Self::case)?,
            Token::Word(keyword) if self.lexer.is_followed_by("(") => return self.call(keyword),
            _ => return self.path().map(Operand::Column),
        }
        Some(Operand::Other)
    }

    fn case(&mut self) -> Option<()> {
        self.lexer.advance();
        if self.lexer.token != Token::Word(WHEN) {
            self.value()?;
        }
        self.expect(Token::Word(WHEN))?;
        loop {
            self.condition()?;
            self.expect(Token::Word(THEN))?;
            self.value()?;
            if !self.take_word(WHEN) {
                break;
            }
        }
        self.clause(ELSE, |reader| reader.value().map(drop))?;
        self.expect(Token::Word(END))
    }

    fn call(&mut self, keyword: Keyword) -> Option<Operand<'s>> {
        let is_aggregate = AGGREGATES.iter().any(|name| name.eq_ignore_ascii_case(self.lexer.text()));
        self.lexer.advance();
        self.parenthesised(|reader| match keyword {
            CAST => reader.value().and_then(|_| reader.expect(Token::Word(AS))).and_then(|()| reader.data_type()),
            CONVERT if reader.is(Dialect::SqlServer) => {
                reader.data_type()?;
                reader.expect(Token::Sign(b','))?;
                reader.value()?;
                if reader.take(Token::Sign(b',')) { reader.expect(Token::Number) } else { Some(()) }
            }
            _ if !is_function(keyword) => None,
            _ if reader.lexer.token == Token::Sign(b')') || keyword == COUNT && reader.take(Token::Sign(b'*')) => {
                Some(())
            }
            _ => {
                _ = keyword == COUNT && reader.take_word(DISTINCT);
                reader.list(|reader| reader.value().map(drop))
            }
        })?;
        let window = |reader: &mut Self| {
            reader.clause(PARTITION, |reader| reader.by(Self::condition)).and_then(|_| reader.order())
        };
        let is_windowed = is_function(keyword) && self.clause(OVER, |reader| reader.parenthesised(window).map(drop))?;
        Some(if is_aggregate && !is_windowed { Operand::Total } else { Operand::Other })
    }

    pub(super) fn data_type(&mut self) -> Option<()> {
        let sizes = match self.lexer.token {
            Token::Word(INT | BIGINT | DATE | DATETIME) => 0,
            Token::Word(VARCHAR | NVARCHAR | CHAR) => 1,
            Token::Word(DECIMAL | NUMERIC) => 2,
            _ => return None,
        };
        self.lexer.advance();
        if sizes == 0 || self.lexer.token != Token::Sign(b'(') {
            return Some(());
        }
        let size = |reader: &mut Self| {
            Some(reader.lexer.text()).filter(|size| size.len() < 10 && !size.contains('.'))?;
            reader.expect(Token::Number)
        };
        self.parenthesised(|reader| {
            size(reader)
                .and_then(|()| if sizes == 2 && reader.take(Token::Sign(b',')) { size(reader) } else { Some(()) })
        })
    }
}
