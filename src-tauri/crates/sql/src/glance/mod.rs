//! Recognises the everyday SELECT without building a tree, which is many times faster than parsing it.
//!
//! It only ever says yes. At anything unusual or wrong it gives up, and `inspect` decides. A property test holds the
//! two together: where this answers, `inspect` gives the same answer.

mod expression;
mod lexer;

use crate::{Dialect, QueryShape};
use expression::Operand;
use lexer::{Lexer, Token};
use sqlparser::keywords::Keyword::{self, *};

/// Well within what the parser allows.
const MAX_DEPTH: usize = 12;
const MAX_BYTES: usize = 4000;

/// What `inspect` would answer, if the query is a common and correct one.
pub fn glance(sql: &str, dialect: Dialect) -> Option<QueryShape> {
    let mut reader = Reader { lexer: Lexer::new(sql, dialect), depth: 0 };
    (sql.len() <= MAX_BYTES).then_some(())?;
    while reader.is(Dialect::SqlServer) && reader.take_word(DECLARE) {
        reader.declaration()?;
    }
    let shape = reader.query(true)?;
    reader.take(Token::Sign(b';'));
    reader.expect(Token::End).map(|()| shape)
}

struct Reader<'s> {
    lexer: Lexer<'s>,
    depth: usize,
}

impl<'s> Reader<'s> {
    fn is(&self, dialect: Dialect) -> bool {
        self.lexer.dialect == dialect
    }

    fn take(&mut self, token: Token) -> bool {
        let is_next = self.lexer.token == token;
        if is_next {
            self.lexer.advance();
        }
        is_next
    }

    fn take_word(&mut self, keyword: Keyword) -> bool {
        self.take(Token::Word(keyword))
    }

    fn expect(&mut self, token: Token) -> Option<()> {
        self.take(token).then_some(())
    }

    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        item(self)?;
        while self.take(Token::Sign(b',')) {
            item(self)?;
        }
        Some(())
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = (self.depth <= MAX_DEPTH).then(|| inner(self))?;
        self.depth -= 1;
        result
    }

    fn parenthesised<T>(&mut self, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.expect(Token::Sign(b'('))?;
        let result = self.nested(inner)?;
        self.expect(Token::Sign(b')')).map(|()| result)
    }

    fn declaration(&mut self) -> Option<()> {
        Some(self.lexer.text()).filter(|name| name.starts_with('@') && !name.contains('.'))?;
        self.expect(Token::Value)?;
        self.data_type()?;
        if self.lexer.text() == "=" && self.take(Token::Comparison) {
            self.value()?;
        }
        self.expect(Token::Sign(b';'))
    }

    /// Only the outermost query's columns are wanted.
    fn query(&mut self, is_outermost: bool) -> Option<QueryShape> {
        let mut shape = self.select(is_outermost)?;
        while self.take_word(UNION) {
            self.take_word(ALL);
            let right = self.select(false)?;
            (shape.limited, shape.filtered) = (shape.limited && right.limited, shape.filtered && right.filtered);
        }
        self.order()?;
        if !self.is(Dialect::SqlServer) && self.take_word(LIMIT) {
            self.expect(Token::Number)?;
            shape.limited = true;
        }
        Some(shape)
    }

    fn select(&mut self, wants_columns: bool) -> Option<QueryShape> {
        self.expect(Token::Word(SELECT))?;
        self.take_word(DISTINCT);
        let has_top = self.is(Dialect::SqlServer) && self.take_word(TOP);
        if has_top {
            Some(self.lexer.text()).filter(|count| count.len() < 10 && !count.contains('.'))?;
            self.expect(Token::Number)?;
        }
        let (mut columns, mut has_total) = (wants_columns.then(Vec::new), false);
        self.list(|reader| reader.item(&mut columns, &mut has_total))?;
        let has_tables = self.take_word(FROM);
        if has_tables {
            self.list(Self::joined_tables)?;
        }
        let filtered = self.clause(WHERE, Self::condition)?;
        let is_grouped = self.clause(GROUP, |reader| reader.by(Self::condition))?;
        self.clause(HAVING, Self::condition)?;
        Some(QueryShape { columns, limited: has_top || !has_tables || has_total && !is_grouped, filtered })
    }

    /// Whether the clause is there.
    fn clause(&mut self, keyword: Keyword, body: impl FnOnce(&mut Self) -> Option<()>) -> Option<bool> {
        if self.take_word(keyword) { body(self).map(|()| true) } else { Some(false) }
    }

    fn by(&mut self, item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.expect(Token::Word(BY))?;
        self.list(item)
    }

    fn order(&mut self) -> Option<bool> {
        let key = |reader: &mut Self| reader.value().map(|_| _ = reader.take_word(ASC) || reader.take_word(DESC));
        self.clause(ORDER, |reader| reader.by(key))
    }

    fn item(&mut self, columns: &mut Option<Vec<String>>, has_total: &mut bool) -> Option<()> {
        if self.take_wildcard() {
            *columns = None;
            return Some(());
        }
        let operand = self.value()?;
        *has_total |= operand == Operand::Total;
        let name = match (self.alias()?, operand) {
            (Some(name), _) | (None, Operand::Column(name)) => name,
            (None, Operand::Total | Operand::Other) if columns.is_none() || self.is(Dialect::SqlServer) => "",
            _ => return None,
        };
        if let Some(columns) = columns {
            columns.push(match name.strip_prefix(['[', '`']) {
                Some(quoted) => quoted[..quoted.len() - 1].into(),
                None if self.is(Dialect::PostgreSql) => name.to_ascii_lowercase(),
                None => name.into(),
            });
        }
        Some(())
    }

    /// `*` or `table.*`.
    fn take_wildcard(&mut self) -> bool {
        let before = self.lexer;
        if before.token == Token::Word(NoKeyword) && before.is_followed_by(".*") {
            self.lexer.advance();
            self.lexer.advance();
        }
        self.take(Token::Sign(b'*')) || {
            self.lexer = before;
            false
        }
    }

    fn alias(&mut self) -> Option<Option<&'s str>> {
        match self.lexer.token {
            Token::Word(NoKeyword) | Token::Quoted => self.name().map(Some),
            Token::Word(AS) => self.expect(Token::Word(AS)).and_then(|()| self.name()).map(Some),
            _ => Some(None),
        }
    }

    fn joined_tables(&mut self) -> Option<()> {
        self.table()?;
        loop {
            let is_outer = self.take_word(LEFT) || self.take_word(RIGHT);
            let is_announced = if is_outer { self.take_word(OUTER) || is_outer } else { self.take_word(INNER) };
            if !self.take_word(JOIN) {
                return (!is_announced).then_some(());
            }
            self.table()?;
            self.expect(Token::Word(ON))?;
            self.condition()?;
        }
    }

    fn table(&mut self) -> Option<()> {
        if self.lexer.token == Token::Sign(b'(') {
            self.parenthesised(|reader| reader.query(false))?;
            return self.alias()?.map(drop);
        }
        self.path()?;
        self.alias()?;
        if self.is(Dialect::SqlServer) && self.take_word(WITH) {
            self.parenthesised(|reader| reader.expect(Token::Word(NoKeyword)))?;
        }
        Some(())
    }
}
