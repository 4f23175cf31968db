//! What becomes of each kind of statement: it is run, it is passed over, or it fails what it would have changed.

use super::Reading;
use super::effects::events_in;
use super::flow::Branch;
use super::guards::last_part;
use super::lexer::{Kind, Lexer};
use super::literal::{text_at, texts_in};
use super::split::{PROGRAM_WORDS, object_at};
use super::words::{Statement, Words, is_among};
use crate::functions::unsupported;
use crate::{Dialect, FullType, SqlValue};
use mode_syntax::{Fault, fault};

/// The opening words of statements that change no rows.
const HARMLESS: &str = "grant deny revoke lock unlock comment pragma analyze vacuum optimize flush print raiserror throw \
    checkpoint reconfigure backup waitfor show explain describe desc reset refresh reindex cluster security savepoint \
    save release enable open close deallocate change";
/// Those of statements that change rows in a way that is not followed here.
const NOT_FOLLOWED: &str = "merge bulk load import source restore rename goto prepare";
/// Commands of `psql` and `sqlcmd` that bring in rows or statements from elsewhere, or choose among statements.
const UNFOLLOWED_COMMANDS: &str = r"\i \ir \include \include_relative \copy \if \gexec \q \quit :r";

impl Reading<'_> {
    pub(super) fn statement(&mut self, statement: &Statement, lexer: &mut Lexer, branch: &Branch) -> Result<(), Fault> {
        let words = statement.words();
        let verb = words.text(0).to_ascii_lowercase();
        if words.kind(0) == Kind::Command {
            return self.command(&verb);
        }
        if !words.is(0, HARMLESS) {
            statement.require_whole()?;
        }
        match verb.as_str() {
            "insert" | "replace" | "update" | "delete" | "truncate" | "with" if !words.is(1, "statistics") => {
                self.translated(words, branch)
            }
            "copy" => self.copy(words, lexer, branch),
            "create" | "alter" | "drop" => self.definition(words, branch),
            "select" => self.select(words, branch),
            "declare" => self.assignment(words, branch),
            "set" if words.is_variable(1) && !words.bytes(1).starts_with(b"@@") => {
                self.setting(words, lexer);
                self.assignment(words, branch)
            }
            "exec" | "execute" | "call" | "do" => self.call(words, branch),
            "begin" | "start" | "commit" | "end" => {
                self.written_in_transaction.clear();
                Ok(())
            }
            "rollback" => {
                let written: Vec<_> = std::mem::take(&mut self.written_in_transaction).into_iter().collect();
                self.fail_known(&written, &unsupported("ROLLBACK"));
                Ok(())
            }
            "return" if matches!(branch, Branch::Taken) => {
                self.has_returned = true;
                Ok(())
            }
            "vacuum" if words.has("into") => Err(unsupported("VACUUM INTO")),
            _ if words.is(0, NOT_FOLLOWED) => Err(unsupported(verb.to_uppercase())),
            _ => self.other(words, lexer),
        }
    }

    fn other(&mut self, words: Words, lexer: &mut Lexer) -> Result<(), Fault> {
        let verb = words.text(0).to_ascii_uppercase();
        match verb.as_str() {
            "SET" => self.setting(words, lexer),
            "USE" => self.settings.database = words.after(1).name()?,
            "DISABLE" => self.forget_reactions(words),
            "DBCC" if words.is(1, "checkident") && words.has("reseed") => {
                let last = words.behind("reseed").and_then(|rest| rest.after(1).integer());
                let table = texts_in(words).first().cloned().or_else(|| words.after(3).bare_name().ok());
                if let Some((table, last)) = table.zip(last) {
                    self.set_next_identity(&last_part(&table), last.saturating_add(1));
                    return Ok(());
                }
            }
            "DBCC" | "RETURN" | "UPDATE" => {}
            _ if words.is(0, HARMLESS) => {}
            _ => return Err(words.unexpected()),
        }
        self.report.is_for_server |= words.is(0, "set use lock");
        self.pass_over(match verb.as_str() {
            "UPDATE" => "UPDATE STATISTICS",
            // The user should see this one: a `timestamp` is then written in that zone.
            "SET" if words.is(1, "time_zone") => "SET TIME_ZONE",
            _ => &verb,
        });
        Ok(())
    }

    fn command(&mut self, line: &str) -> Result<(), Fault> {
        let mut parts = line.split_whitespace();
        let (name, argument) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        if name == r"\copy" {
            self.fail(&last_part(argument.split('(').next().unwrap_or_default()), &unsupported(name));
        } else if is_among(name.as_bytes(), UNFOLLOWED_COMMANDS) {
            self.fail_file(&unsupported(name));
        } else {
            if is_among(name.as_bytes(), r"\c \connect") {
                self.settings.database = argument.into();
            }
            self.pass_over(name);
        }
        Ok(())
    }

    /// The few settings that decide how later values are read.
    fn setting(&mut self, words: Words, lexer: &mut Lexer) {
        let value = texts_in(words).concat().to_ascii_lowercase();
        if words.is(1, "dateformat") {
            self.settings.is_day_first = words.is(2, "dmy ydm dym") || ["dmy", "ydm", "dym"].contains(&value.as_str());
        } else if words.is(1, "standard_conforming_strings") {
            lexer.backslash_escapes = words.has("off") || value == "off";
        } else if words.has("sql_mode") && self.dialect() == Dialect::MySql && !value.is_empty() {
            lexer.backslash_escapes = !value.contains("no_backslash_escapes");
            self.settings.keeps_zero_identity |= value.contains("no_auto_value_on_zero");
        }
    }

    fn definition(&mut self, words: Words, branch: &Branch) -> Result<(), Fault> {
        let at = object_at(words);
        let (verb, object) = (words.text(0).to_ascii_uppercase(), words.text(at).to_ascii_uppercase());
        let rest = words.after(at + 1);
        match (verb.as_str(), object.as_str()) {
            ("CREATE", "TABLE") => return branch.require_known().and_then(|()| self.create_table(words, rest)),
            ("ALTER", "TABLE") => return self.alter_table(rest, branch),
            ("CREATE", "INDEX") => return self.create_index(words.first(at), rest, branch),
            ("CREATE" | "ALTER", "VIEW") if rest.has("select") => {
                return branch.require_known().and_then(|()| self.create_view(rest));
            }
            ("DROP", "TABLE" | "VIEW") => return self.drop_tables(&object, rest, branch),
            ("DROP", "INDEX") => self.drop_indexes(rest)?,
            ("DROP", "TRIGGER" | "RULE") => self.forget_reactions(rest),
            ("CREATE", "TYPE" | "DOMAIN") if self.create_type(rest)? => return Ok(()),
            ("CREATE", "RULE") if self.dialect() == Dialect::PostgreSql => self.note_program(true, rest)?,
            ("CREATE" | "ALTER", _)
                if words.is(at, PROGRAM_WORDS) && (verb == "CREATE" || self.dialect() == Dialect::SqlServer) =>
            {
                self.note_program(object == "TRIGGER", rest)?;
            }
            ("ALTER", "SEQUENCE") => self.restart_sequence(rest)?,
            _ => {}
        }
        self.pass_over(&format!("{verb} {object}"));
        Ok(())
    }

    fn select(&mut self, words: Words, branch: &Branch) -> Result<(), Fault> {
        let into = words.position(|at| words.is(at, "into"));
        if into.is_some_and(|at| !words.is_variable(at + 1)) {
            return self.translated(words, branch);
        }
        let assigns = |at| words.is_variable(at) && (words.is_sign(at + 1, b'=') || words.is_sign(at + 1, b':'));
        if into.is_some() || words.position(assigns).is_some() {
            return self.assignment(words, branch);
        }
        if let Some(arguments) = words.behind("setval").and_then(|mut rest| rest.group())
            && let Some((sequence, last)) = text_at(arguments, 0).zip(arguments.after(2).integer())
        {
            self.set_sequence(&last_part(&sequence), last.saturating_add((!arguments.has("false")).into()));
            return Ok(());
        }
        self.pass_over_call("SELECT", words);
        Ok(())
    }

    /// One that fails matters only if its variable is used, and that use then fails.
    fn assignment(&mut self, words: Words, branch: &Branch) -> Result<(), Fault> {
        match self.translated(words, branch) {
            Err(fault) if !self.database.ends_load(&fault) => {
                self.forget_variables(words);
                self.pass_over_call(&words.text(0).to_ascii_uppercase(), words);
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn call(&mut self, words: Words, branch: &Branch) -> Result<(), Fault> {
        self.forget_variables(words);
        let verb = words.text(0).to_ascii_uppercase();
        let mut rest = words.after(if words.is_variable(1) && words.is_sign(2, b'=') { 3 } else { 1 });
        let name = if verb == "DO" { String::new() } else { rest.bare_name().unwrap_or_default().to_ascii_lowercase() };
        let texts = texts_in(rest);
        let is_dynamic = verb != "DO" && (name.is_empty() || name == "sp_executesql");
        let not_run = || fault!("sql-unsupported", "{verb} {name} 不会在这里运行", "{verb} {name} is not run here");
        match (name.as_str(), &texts[..]) {
            (_, [sql]) if is_dynamic && !(0..rest.len()).any(|at| rest.is_sign(at, b'+')) => {
                let mut bytes = sql.as_bytes();
                let mut inner = Lexer::new(&mut bytes, self.dialect(), self.line);
                self.statements(&mut inner, branch)?;
                return inner.fault.map_or(Ok(()), Err);
            }
            (_, []) if is_dynamic => self.fail_file(&not_run()),
            ("sp_addtype", [.., _]) => return self.add_alias_type(rest),
            ("sp_rename", [old, ..]) => {
                let parts: Vec<_> = old.split('.').map(last_part).collect();
                self.fail_known(&parts, &not_run());
            }
            ("sp_msforeachtable", [sql, ..]) if !sql.to_ascii_lowercase().contains("constraint") => {
                self.fail_file(&not_run());
            }
            // Their texts are descriptions.
            _ if !is_dynamic && is_system_procedure(&name) && !self.scripts.programs.contains_key(&name) => {}
            _ if !name.is_empty() && !is_dynamic && !self.scripts.programs.contains_key(&name) => {
                self.fail_file(&not_run())
            }
            _ => {
                self.pass_over_call(format!("{verb} {name}").trim_end(), words);
                return Ok(());
            }
        }
        self.pass_over(format!("{verb} {name}").trim_end());
        Ok(())
    }

    /// For a statement that may run one of the script's own programs.
    fn pass_over_call(&mut self, what: &str, words: Words) {
        let changes = match what {
            // Its texts are values, and not SQL.
            "SELECT" | "SET" | "DECLARE" => {
                words.names().filter_map(|name| self.scripts.programs.get(&name)).flatten().cloned().collect()
            }
            _ => self.changes_of(words),
        };
        let cause = fault!(
            "sql-unsupported",
            "{what} 会修改这张表，但它不会在这里运行",
            "{what} would change this table, and is not run here"
        );
        // A block that makes its own tables leaves them missing, which no query can mistake.
        if !self.fail_known(&changes, &cause) {
            self.pass_over(what);
        }
    }

    /// Runs a statement as a mode's query is run.
    pub(super) fn translated(&mut self, words: Words, branch: &Branch) -> Result<(), Fault> {
        branch.require_known()?;
        self.settle_named(words)?;
        if self.settings.is_day_first && texts_in(words).iter().any(|text| super::literal::is_date_in_doubt(text)) {
            return Err(unsupported("SET DATEFORMAT dmy"));
        }
        for table in self.run_sql(words.sql()?)? {
            self.note_write(&table, &events_in(words));
        }
        Ok(())
    }

    /// Returns the tables whose rows it changed.
    pub(super) fn run_sql(&mut self, sql: &str) -> Result<Vec<String>, Fault> {
        self.plan = None;
        self.with_session(|session, database| session.run(sql, database)).map(|((), written)| written)
    }

    pub(super) fn value_of(&mut self, expression: Words, target: &FullType) -> Result<SqlValue, Fault> {
        let sql = expression.sql()?;
        self.with_session(|session, database| session.value(sql, target, database)).map(|(value, _)| value)
    }
}

impl Branch {
    pub(super) fn require_known(&self) -> Result<(), Fault> {
        if let Self::Unknown(fault) = self { Err(fault.clone()) } else { Ok(()) }
    }
}

fn is_system_procedure(name: &str) -> bool {
    name.starts_with("sp_") || name.starts_with("xp_")
}
