//! What the EWA framework does to a query before the database sees it: `-- ewa_test` branches, `~name`, `_split` lists,
//! `EWA_SPLIT`, `ewa_func` and typed placeholders. The framework pastes values into the text. This arrives at the same
//! result with every value bound.

mod branches;
mod calls;
mod placeholders;
mod sketch;
mod typed;

pub(crate) use sketch::inspect_sketches;

use crate::scanner::{Piece, Scanner};
use crate::{Dialect, SqlValue, parameters};
use mode_syntax::{Difference, Fault, Msg, ProfileId, Span, fault};

/// How the `@name`s of a query are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// As parameters: not inside quotes, and not the query's own variables.
    Bound,
    /// The library's way: each is replaced by a literal or by `null`, wherever it stands.
    Replaced,
    /// The library's way in a post-submit query: each is replaced by the bare text of its value.
    Pasted,
}

impl Reading {
    pub fn of(profile: ProfileId, is_post_submit: bool) -> Self {
        if is_post_submit && profile.has(Difference::PostSubmit) {
            Self::Pasted
        } else if profile.has(Difference::SqlPlaceholders) {
            Self::Replaced
        } else {
            Self::Bound
        }
    }
}

/// A placeholder's value.
pub enum Given {
    /// It is converted as the placeholder's suffix says.
    Text(String),
    /// It is bound as it is.
    Final(SqlValue),
}

impl Given {
    fn into_value(self) -> SqlValue {
        match self {
            Self::Text(text) => SqlValue::Text(text),
            Self::Final(value) => value,
        }
    }
}

/// Gets a name without its type suffix, and where it is written.
pub type Lookup<'l> = dyn FnMut(&str, Span) -> Option<Given> + 'l;

#[derive(Clone, Debug, PartialEq)]
pub struct NamedValue {
    pub name: String,
    /// In the rewritten text. Empty for a value that only shaped it.
    pub span: Span,
    pub value: SqlValue,
}

/// Something that the rewrite lost or changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    /// In the query as written.
    pub span: Span,
    pub message: Msg,
    pub difference: Option<Difference>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rewritten {
    /// Plain SQL with placeholders, on the same lines as before. A query that needs no rewriting is unchanged.
    pub text: String,
    /// One for each of the text's [`parameters`], in order.
    pub bound: Vec<NamedValue>,
    /// The values that chose a branch, named a table, or were taken apart.
    pub shaping: Vec<NamedValue>,
    pub remarks: Vec<Remark>,
}

/// An error comes with its place in `sql`.
pub fn rewrite(sql: &str, dialect: Dialect, reading: Reading, lookup: &mut Lookup) -> Result<Rewritten, (Span, Fault)> {
    let mut outcome = Rewritten::default();
    let branches = branches::find(sql);
    let holds = |test: Span| branches::holds(sql, test, reading, lookup, &mut outcome);
    let dropped = branches::dropped_lines(sql, &branches, holds);
    let kept = branches::blanked(sql, &dropped);

    let mut writer = Writer::new(&kept, 0, dialect, reading, lookup, outcome);
    writer.write_all()?;
    let rewritten = writer.outcome;
    let found = parameters(&rewritten.text, dialect);
    if !found.iter().map(|parameter| parameter.span).eq(rewritten.bound.iter().map(|bound| bound.span)) {
        let fault = fault!(
            "sql-placeholder",
            "查询里有无法作为占位符读取的 @ 名称",
            "The query has an @ name that cannot be read as a placeholder"
        );
        return Err((Span::new(0, sql.len()), fault));
    }
    Ok(rewritten)
}

type Written<T = ()> = Result<T, (Span, Fault)>;

/// Copies a text into `outcome`, with something else in place of each construct of the framework.
struct Writer<'w, 'l> {
    sql: &'w str,
    /// Where `sql` starts in the query as written.
    offset: u32,
    dialect: Dialect,
    reading: Reading,
    lookup: &'w mut Lookup<'l>,
    pieces: Vec<(Piece, &'w str)>,
    /// How much of `sql` has been dealt with.
    copied: usize,
    outcome: Rewritten,
}

impl<'w, 'l> Writer<'w, 'l> {
    fn new(
        sql: &'w str,
        offset: u32,
        dialect: Dialect,
        reading: Reading,
        lookup: &'w mut Lookup<'l>,
        outcome: Rewritten,
    ) -> Self {
        let pieces = Scanner::new(sql, dialect).collect();
        Self { sql, offset, dialect, reading, lookup, pieces, copied: 0, outcome }
    }

    fn write_all(&mut self) -> Written {
        let names = placeholders::Names::of(self.sql, self.dialect, self.reading);
        for index in 0..self.pieces.len() {
            let is_dealt_with = (self.span_of(index).start as usize) < self.copied;
            if !is_dealt_with && !self.write_construct(index)? {
                self.write_placeholders(index, &names)?;
            }
        }
        self.replace(Span::empty(self.sql.len()));
        Ok(())
    }

    fn span_of(&self, index: usize) -> Span {
        Span::of(self.pieces[index].1, self.sql)
    }

    /// Empty past the end.
    fn text_of(&self, index: usize) -> &'w str {
        self.pieces.get(index).map_or("", |&(_, text)| text)
    }

    /// Copies up to a span and passes over it. What is pushed next stands in its place.
    fn replace(&mut self, span: Span) {
        self.outcome.text += &self.sql[self.copied..span.start as usize];
        self.copied = span.end as usize;
    }

    fn push(&mut self, text: &str) {
        self.outcome.text += text;
    }

    /// Writes a placeholder as `@spelling`, and binds a value to it.
    fn push_bound(&mut self, spelling: &str, name: &str, value: SqlValue) {
        let is_name_part = |c: char| c.is_alphanumeric() || c == '_';
        let text = &mut self.outcome.text;
        if text.ends_with(is_name_part) {
            text.push(' ');
        }
        let start = text.len();
        text.push('@');
        match crate::scanner::placeholder_length(&format!("@{spelling}")) == spelling.len() + 1 {
            true => text.push_str(spelling),
            false => text.extend(spelling.chars().map(|c| if is_name_part(c) { c } else { '_' })),
        }
        let span = Span::new(start, text.len());
        self.outcome.bound.push(NamedValue { name: name.into(), span, value });
    }

    fn as_written(&self, span: Span) -> Span {
        Span { start: span.start + self.offset, end: span.end + self.offset }
    }

    fn value(&mut self, name: &str, span: Span) -> Option<Given> {
        let written = self.as_written(span);
        (self.lookup)(name, written)
    }

    /// A value that will not be bound whole.
    fn shaping_text(&mut self, name: &str, span: Span) -> Option<String> {
        let value = self.value(name, span)?.into_value();
        let text = value.to_string();
        self.outcome.shaping.push(NamedValue { name: name.into(), span: Span::default(), value });
        Some(text)
    }

    fn remark(&mut self, span: Span, message: Msg, difference: Option<Difference>) {
        self.outcome.remarks.push(Remark { span: self.as_written(span), message, difference });
    }

    fn refuse<T>(&self, span: Span, fault: Fault) -> Written<T> {
        Err((self.as_written(span), fault))
    }
}
