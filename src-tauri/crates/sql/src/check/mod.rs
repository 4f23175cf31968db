//! What a server would reject in a query that parses, and the names in it that the schema lacks.
//!
//! Nothing is reported on a guess: where the text or a partial sample leaves a doubt, the query is taken to be right.

mod grammar;
mod grouping;
mod names;
mod words;

pub(crate) use words::is_reserved;

use crate::columns::visit_all;
use crate::inspect::shape_of;
use crate::parse::{Statement, parse};
use crate::{Dialect, QueryShape, Schema, parameters};
use mode_syntax::{Msg, Span};
use std::cell::OnceCell;

#[derive(Clone, Debug, PartialEq)]
pub struct Objection {
    pub span: Span,
    pub ground: Ground,
    pub message: Msg,
    /// What could be written in its place.
    pub replacement: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// The dialect's server rejects it, whatever the tables hold.
    Rejected,
    /// A table whose columns are all known has no such column.
    NoSuchColumn,
    /// The sample data lacks it, but the server may not.
    NotInSample,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CheckedQuery {
    pub shape: QueryShape,
    /// In the order of the text.
    pub objections: Vec<Objection>,
}

/// Parses a query as [`crate::inspect`] does, and checks it. Spans count from the start of `sql`.
pub fn check(sql: &str, dialect: Dialect, schema: &Schema) -> Result<CheckedQuery, (Span, Msg)> {
    let found = OnceCell::new();
    let shape = crate::inspect::with_sketches(sql, dialect, |sketch| {
        let statements = parse(sketch, dialect, &parameters(sketch, dialect));
        // The first reading has every branch of the framework's. A later one may lack a table that a name needs.
        let is_whole = code_lines(sketch) == code_lines(sql);
        if is_whole && let Ok(statements) = &statements {
            found.get_or_init(|| objections(sql, statements, dialect, schema));
        }
        Ok(shape_of(&statements?, dialect))
    })?;
    Ok(CheckedQuery { shape, objections: found.into_inner().unwrap_or_default() })
}

fn code_lines(sql: &str) -> usize {
    sql.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("--")).count()
}

/// `sql` is the text as written, in which the statements' spans count.
pub(crate) fn objections(sql: &str, statements: &[Statement], dialect: Dialect, schema: &Schema) -> Vec<Objection> {
    let mut grammar = grammar::Grammar::new(sql, dialect);
    visit_all(statements, &mut grammar);
    let mut names = names::Names::new(sql, statements, dialect, schema);
    visit_all(statements, &mut names);
    let mut all = grammar.found;
    all.extend(names.found);
    // A word gets one objection, and the grammar's comes first.
    all.sort_by_key(|objection| objection.span.start);
    all.dedup_by_key(|objection| objection.span.start);
    all
}

impl Objection {
    fn rejected(span: Span, message: Msg) -> Self {
        Self { span, ground: Ground::Rejected, message, replacement: None }
    }
}
