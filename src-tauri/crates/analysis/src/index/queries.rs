//! A file's queries. Parsing them is most of the work of a check, so each text is parsed once, and only when asked for.

use super::Analysis;
use mode_sql::{Dialect, QueryShape};
use mode_syntax::{Element, Msg, Span};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// An error's span counts from the start of the query's text.
pub(crate) type Query = Result<QueryShape, (Span, Msg)>;

#[derive(Default)]
pub(super) struct Queries<'a> {
    /// Modes often have the same query, such as the one for the last reply.
    slots: FxHashMap<&'a str, u32>,
    parsed: Vec<OnceLock<Query>>,
}

impl<'a> Queries<'a> {
    pub fn slot_for(&mut self, written: &'a str) -> u32 {
        *self.slots.entry(written).or_insert_with(|| {
            self.parsed.push(OnceLock::new());
            self.parsed.len() as u32 - 1
        })
    }
}

impl Analysis<'_> {
    /// Of a live `<sql>`.
    pub(crate) fn query(&self, sql: Element<'_>) -> &Query {
        self.queries.parsed[self.node(sql).slot as usize]
            .get_or_init(|| parse(sql.text().as_str(), self.settings.dialect))
    }

    /// The columns of a live `<sql>`, if its text tells.
    pub(crate) fn columns(&self, sql: Element<'_>) -> Option<&[String]> {
        let is_readable = !self.node(sql).is_torn && !sql.text().is_empty();
        self.query(sql).as_ref().ok().filter(|_| is_readable)?.columns.as_deref()
    }
}

/// sqlparser makes a token of every space, so the indentation is left out unless an error needs its exact place.
fn parse(sql: &str, dialect: Dialect) -> Query {
    let mut flush = String::with_capacity(sql.len());
    flush.extend(sql.split_inclusive('\n').map(|line| line.trim_start_matches([' ', '\t'])));
    mode_sql::inspect(&flush, dialect).or_else(|_| mode_sql::inspect(sql, dialect))
}
