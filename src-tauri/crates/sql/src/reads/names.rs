//! The functions and views that a text may be using, and which functions act outside their transaction.

use super::lexer::Token;
use super::rules::listed;
use crate::Dialect;
use std::collections::BTreeSet;

/// By how their names start. PostgreSQL's others are found in its catalogue, where they are marked volatile.
const POSTGRES_OUTSIDE: &str = "dblink crosstab connectby xpath_table query_to_xml cursor_to_xml";
/// MySQL has no such mark. These are its own functions, and those of the plug-ins that are common.
const MYSQL_OUTSIDE: &str = "asynchronous_connection_failover_ audit_api_ audit_log_ get_lock group_replication_ \
    keyring_ load_file mroonga_ mysql_firewall_ release_all_locks release_lock service_get_ service_release_ \
    set_firewall_mode spider_ sys_eval sys_exec sys_set version_tokens_";
const SEQUENCE_FUNCTIONS: &str = "nextval setval";

/// In lower case, and without their schemas.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    /// Those that may be functions.
    pub called: BTreeSet<String>,
    /// Every name, since any may be a view or a schema.
    pub all: BTreeSet<String>,
}

impl Names {
    pub(super) fn of(tokens: &[Token], dialect: Dialect) -> Self {
        let mut names = Self::default();
        for (index, token) in tokens.iter().enumerate() {
            if let Some(name) = token.name() {
                names.add(name, is_called(tokens, index, dialect));
            }
        }
        names
    }

    /// For the source of a stored function or a view, which no parser here reads. Words in texts and comments count too.
    pub fn in_source(source: &str) -> Self {
        let mut names = Self::default();
        let source = source.to_lowercase();
        let mut rest = source.as_str();
        while let Some(start) = rest.find(is_name_part) {
            let length = rest[start..].find(|c| !is_name_part(c)).unwrap_or(rest.len() - start);
            let name;
            (name, rest) = rest[start..].split_at(length);
            names.add(name, rest.trim_start_matches(['"', '`']).trim_start().starts_with('('));
        }
        names
    }

    pub fn extend(&mut self, other: Self) {
        self.called.extend(other.called);
        self.all.extend(other.all);
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.called.is_subset(&other.called) && self.all.is_subset(&other.all)
    }

    fn add(&mut self, name: &str, is_called: bool) {
        self.all.insert(name.to_owned());
        if is_called {
            self.called.insert(name.to_owned());
        }
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// PostgreSQL also reads `(x).f` as `f(x)`.
pub(super) fn is_called(tokens: &[Token], index: usize, dialect: Dialect) -> bool {
    let follows_dot = index > 0 && tokens[index - 1].is_sign(".");
    tokens.get(index + 1).is_some_and(|next| next.is_sign("(")) || (follows_dot && dialect == Dialect::PostgreSql)
}

pub(super) fn acts_outside(function: &str, dialect: Dialect) -> bool {
    reaches_out(function, dialect) || (dialect != Dialect::SqlServer && listed(SEQUENCE_FUNCTIONS, function))
}

fn reaches_out(function: &str, dialect: Dialect) -> bool {
    let starts = match dialect {
        Dialect::SqlServer => "",
        Dialect::MySql => MYSQL_OUTSIDE,
        Dialect::PostgreSql => POSTGRES_OUTSIDE,
    };
    starts.split_ascii_whitespace().any(|start| function.starts_with(start))
}

/// Whether a stored function or a view with these names in its source might do what a read-only transaction does not
/// stop. An ordinary write does not count, nor does a sequence: the server refuses those. A view has no statements, so
/// there the word that starts one is only a column's name.
pub fn may_escape_transaction(source: &Names, has_statements: bool, dialect: Dialect) -> bool {
    let words = match dialect {
        _ if !has_statements => "",
        Dialect::SqlServer => "",
        Dialect::MySql => "call dumpfile global kill outfile persist persist_only",
        Dialect::PostgreSql => "checkpoint copy execute load lock transaction_read_only",
    };
    source.all.iter().any(|word| listed(words, word)) || source.called.iter().any(|name| reaches_out(name, dialect))
}
