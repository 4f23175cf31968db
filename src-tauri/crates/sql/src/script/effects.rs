//! Which tables a statement would change. One that is not run must not leave them looking right.

use super::Reading;
use super::lexer::{Kind, Lexer};
use super::literal::text_at;
use super::split::object_at;
use super::words::{Statement, Words};
use crate::Dialect;
use mode_syntax::{Fault, fault};

/// A trigger, a rule or a cascading key: on the server, a write to one table would change others.
#[derive(Clone)]
pub(super) struct Reaction {
    pub name: String,
    pub table: String,
    /// Of `insert`, `update` and `delete`, those that set it off.
    pub events: Vec<&'static str>,
    pub changes: Vec<String>,
}

pub(super) fn events_in(words: Words) -> Vec<&'static str> {
    ["insert", "update", "delete"].into_iter().filter(|event| words.has(event)).collect()
}

/// The tables that follow a verb which writes, by the words alone, so that it also reads what cannot be parsed.
pub(super) fn targets(words: Words) -> Vec<String> {
    let mut found = Vec::new();
    for (at, mut rest) in words.tails().enumerate() {
        let before = at.wrapping_sub(1);
        let is_table = rest.is(0, "table view") && words.is(0, "create alter drop rename") && at == object_at(words);
        let is_verb = rest.is(0, "insert replace update delete merge truncate copy into")
            && !words.is(before, "on for after before of or key do")
            && !words.is_sign(before, b',');
        if !is_table && !is_verb {
            continue;
        }
        let is_joined = rest.is(0, "update delete");
        rest.advance();
        if rest.eat("top") {
            rest.group();
        }
        while rest.eat_any("into from table only ignore low_priority high_priority delayed if not exists or") {}
        let Ok(name) = rest.bare_name() else { continue };
        found.push(if is_joined { table_of_alias(words, &name).unwrap_or(name) } else { name });
        // MySQL's UPDATE can set the columns of any table that it joins.
        if is_joined && let Some(set) = rest.position(|at| rest.is(at, "set")) {
            found.extend(rest.first(set).tails().filter_map(|mut joined| {
                (joined.eat("join") || joined.eat_sign(b',')).then(|| joined.bare_name().ok())?
            }));
        }
    }
    found
}

fn table_of_alias(words: Words, alias: &str) -> Option<String> {
    words.tails().find_map(|mut rest| {
        let table = (rest.eat_any("from join") || rest.eat_sign(b',')).then(|| rest.bare_name().ok())??;
        rest.eat("as");
        rest.name_at(0)?.eq_ignore_ascii_case(alias).then_some(table)
    })
}

/// A statement's own words, and those of the SQL in its texts.
fn with_inner_sql(words: Words, dialect: Dialect) -> Vec<Statement> {
    let mut statements = Vec::new();
    for text in (0..words.len()).filter_map(|at| text_at(words, at)) {
        let mut bytes = text.as_bytes();
        let (mut lexer, mut statement) = (Lexer::new(&mut bytes, dialect, 1), Statement::default());
        while lexer.peek(0).kind != Kind::Eof {
            lexer.take_into(&mut statement);
        }
        statements.push(statement);
    }
    statements
}

/// Whether a trigger's body sets a value of the row that is being written.
fn sets_new_row(words: Words) -> bool {
    (1..words.len()).any(|at| {
        let is_statement_start = words.is(at - 1, "set begin then else") || words.bytes(at - 1) == b";";
        is_statement_start && words.is(at, "new") && words.is_sign(at + 1, b'.')
    })
}

/// Stands for the table of whichever trigger runs the program.
const OWN_TABLE: &str = "";

impl Reading<'_> {
    /// What a program would change: by its own statements, by SQL in its texts, and through the programs that it calls.
    pub(super) fn changes_of(&self, words: Words) -> Vec<String> {
        let inner = with_inner_sql(words, self.dialect());
        let mut changes = Vec::new();
        for words in inner.iter().map(Statement::words).chain([words]) {
            changes.extend(targets(words));
            changes.extend(sets_new_row(words).then(|| OWN_TABLE.to_owned()));
            changes.extend(words.names().filter_map(|name| self.scripts.programs.get(&name)).flatten().cloned());
        }
        changes.sort();
        changes.dedup();
        changes
    }

    /// Remembers a procedure, function, trigger or rule. `rest` starts at its name.
    pub(super) fn note_program(&mut self, is_reaction: bool, mut rest: Words) -> Result<(), Fault> {
        rest.eat("if not exists");
        let name = rest.bare_name()?.to_ascii_lowercase();
        let mut changes = self.changes_of(rest);
        if !is_reaction {
            self.scripts.programs.insert(name, changes);
            return Ok(());
        }
        // Only SQLite's form goes on otherwise, and the rest of its file has then been taken for the trigger's body.
        if self.dialect() == Dialect::SqlServer && !rest.is(0, "on") {
            return Err(rest.unexpected());
        }
        let head =
            rest.first(rest.after(1).position(|at| rest.is(at + 1, "as each do execute")).map_or(0, |at| at + 1));
        let Some(table) = head.behind("to").or(head.behind("on")).and_then(|mut rest| rest.bare_name().ok()) else {
            return Ok(());
        };
        if head.has("instead") || rest.behind("do instead").is_some() {
            changes.push(OWN_TABLE.into());
        }
        changes.iter_mut().filter(|name| *name == OWN_TABLE).for_each(|name| name.clone_from(&table));
        self.scripts.reactions.push(Reaction { name, table, events: events_in(head), changes });
        Ok(())
    }

    /// For a statement that drops or disables triggers.
    pub(super) fn forget_reactions(&mut self, words: Words) {
        let names: Vec<_> = words.names().collect();
        let is_named = |name: &str| names.contains(&name.to_ascii_lowercase());
        let is_all = words.has("all user");
        self.scripts.reactions.retain(|reaction| !is_named(if is_all { &reaction.table } else { &reaction.name }));
    }

    /// Rows of `table` have just been written.
    pub(super) fn note_write(&mut self, table: &str, events: &[&str]) {
        let key = table.to_ascii_lowercase();
        for written in [&mut self.written, &mut self.written_in_batch, &mut self.written_in_transaction] {
            if !written.contains(&key) {
                written.insert(key.clone());
            }
        }
        let is_set_off = |reaction: &mut Reaction| {
            reaction.table.eq_ignore_ascii_case(table) && reaction.events.iter().any(|event| events.contains(event))
        };
        for Reaction { name, changes, .. } in self.scripts.reactions.extract_if(.., is_set_off).collect::<Vec<_>>() {
            let cause = fault!(
                "sql-unsupported",
                "这次对 {table} 的写入会触发 {name}，它不会在这里运行",
                "This write to {table} sets off {name}, which is not run here"
            );
            self.fail_known(&changes, &cause);
        }
    }

    /// Returns whether any of the names is a table's.
    pub(super) fn fail_known(&mut self, names: &[String], cause: &Fault) -> bool {
        let known: Vec<_> = names.iter().filter(|name| self.is_known(name)).collect();
        known.iter().for_each(|name| self.fail(name, cause));
        !known.is_empty()
    }

    fn is_known(&mut self, name: &str) -> bool {
        self.scripts.failed.contains_key(&name.to_ascii_lowercase())
            || matches!(self.database.columns(name), Ok(Some(_)))
    }

    /// Lays a statement's fault on the tables that it would have changed, or else on those that it names, or else on the file.
    pub(super) fn blame(&mut self, words: Words, fault: Fault) -> Result<(), Fault> {
        if self.database.ends_load(&fault) {
            return Err(fault);
        }
        self.forget_variables(words);
        let targets = targets(words);
        targets.iter().for_each(|table| self.fail(table, &fault));
        if targets.is_empty() && !self.fail_known(&words.names().collect::<Vec<_>>(), &fault) {
            self.fail_file(&fault);
        }
        Ok(())
    }

    /// A variable whose assignment was not run has no value that could be trusted.
    pub(super) fn forget_variables(&mut self, words: Words) {
        for at in (0..words.len()).filter(|&at| words.is_variable(at)) {
            let is_assigned = words.is(at.wrapping_sub(1), "set declare into")
                || words.is_sign(at + 1, b'=')
                || words.is_sign(at + 1, b':')
                || words.is(at + 1, "out output");
            if is_assigned {
                self.session.forget(&words.text(at));
            }
        }
    }
}
