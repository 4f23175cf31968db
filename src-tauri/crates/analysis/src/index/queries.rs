//! A file's queries. Parsing them is most of the work of a check, so each text is parsed once, and only when asked for.

use super::Analysis;
use crate::{Harm, Settings};
use mode_sql::CheckedQuery;
use mode_syntax::{Element, Msg, Span};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// An error's span counts from the start of the query's text.
pub(crate) type Query = Result<CheckedQuery, (Span, Msg)>;

#[derive(Default)]
pub(super) struct Queries<'a> {
    /// Modes often have the same query, such as the one for the last reply.
    slots: FxHashMap<&'a str, u32>,
    parsed: Vec<(Element<'a>, OnceLock<Query>)>,
}

impl<'a> Queries<'a> {
    pub fn slot_for(&mut self, sql: Element<'a>) -> u32 {
        *self.slots.entry(sql.document().slice(sql.content())).or_insert_with(|| {
            self.parsed.push((sql, OnceLock::new()));
            self.parsed.len() as u32 - 1
        })
    }

    fn get(&self, slot: usize, settings: &Settings) -> &Query {
        let (sql, query) = &self.parsed[slot];
        query.get_or_init(|| mode_sql::check(sql.text().as_str(), settings.dialect, &settings.schema))
    }

    /// On every core.
    pub fn parse_all(&self, settings: &Settings) {
        (0..self.parsed.len()).into_par_iter().with_max_len(16).for_each(|slot| _ = self.get(slot, settings));
    }
}

impl Analysis<'_> {
    /// Of a live `<sql>`.
    pub(crate) fn query(&self, sql: Element<'_>) -> &Query {
        self.queries.get(self.node(sql).slot as usize, self.settings)
    }

    /// What it does to a chat in production if this `<sql>` fails.
    pub(crate) fn harm_of_failing(&self, sql: Element<'_>) -> Harm {
        match self.node(sql) {
            node if node.is_vital => Harm::TurnFails,
            node if node.is_used => Harm::WrongPrompt,
            _ => Harm::Unnoticed,
        }
    }

    /// The columns of a live `<sql>`, if its text tells.
    pub(crate) fn columns(&self, sql: Element<'_>) -> Option<&[String]> {
        let is_readable = !self.node(sql).is_torn && !sql.text().is_empty();
        self.query(sql).as_ref().ok().filter(|_| is_readable)?.shape.columns.as_deref()
    }
}
