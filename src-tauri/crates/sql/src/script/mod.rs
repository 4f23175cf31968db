//! Loads sample data from scripts, as Management Studio, Navicat, PowerDesigner, `mysqldump` and `pg_dump` write them.
//!
//! A script is read one statement at a time, and its rows one by one. Each statement is run, or is passed over because it
//! bears on no rows, or fails the tables that it would have changed. The other tables load all the same.

mod alter;
mod definition;
mod effects;
mod flow;
mod guards;
mod indexes;
mod lexer;
mod literal;
mod rows;
mod split;
mod statement;
mod tables;
mod views;
mod words;

use crate::Column;
use crate::run::Session;
use crate::translate::NO_DEFAULT;
use crate::{Database, Dialect, SqlValue};
use definition::Definition;
use flow::Branch;
use lexer::Lexer;
use mode_syntax::{Fault, Msg, msg};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::rc::Rc;

/// A file of anything but SQL has a fault in every line.
const MAX_FILE_FAULTS: usize = 20;
const MAX_KINDS_PASSED_OVER: usize = 200;

pub trait ScriptDatabase: Database {
    /// Starts the time limit afresh: it is for one statement or row, since a script may be of any length.
    fn begin_statement(&mut self) -> Result<(), Fault>;
    /// Whether a fault says nothing about the script, as when the disk is full.
    fn ends_load(&self, fault: &Fault) -> bool;
}

/// What the scripts of one sample have made so far. Its maps are keyed by names in lower case.
#[derive(Clone, Default)]
pub struct Scripts {
    dialect: Dialect,
    definitions: BTreeMap<String, Definition>,
    /// With the name as it is written, and the first cause.
    failed: BTreeMap<String, (String, Fault)>,
    types: BTreeMap<String, String>,
    /// For each procedure and function, the tables that it would change.
    programs: BTreeMap<String, Vec<String>>,
    reactions: Vec<effects::Reaction>,
    waiting_views: Vec<views::WaitingView>,
    indexes_made: u32,
}

/// What became of one script, besides its tables.
#[derive(Default)]
pub struct ScriptReport {
    pub passed_over: Vec<Passed>,
    /// Those that belong to no one table.
    pub faults: Vec<Fault>,
    has_unread: bool,
    is_for_server: bool,
}

/// The statements of one kind that were passed over.
pub struct Passed {
    pub what: String,
    /// Of the first of them.
    pub line: u32,
    pub count: u32,
}

impl ScriptReport {
    /// Some of it could not be read or translated.
    pub fn has_unread(&self) -> bool {
        self.has_unread
    }

    /// Nothing in it, such as `GO` or `SET`, shows that it was written for a server.
    pub fn may_be_sqlites_own(&self) -> bool {
        self.has_unread && !self.is_for_server
    }
}

impl Scripts {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, ..Self::default() }
    }

    /// `text` is UTF-8, but for binary values. `file` is for messages. It fails only with a fault that ends the load.
    pub fn run(
        &mut self,
        file: &str,
        text: &mut dyn Read,
        database: &mut dyn ScriptDatabase,
    ) -> Result<ScriptReport, Fault> {
        let mut lexer = Lexer::new(text, self.dialect, 1);
        let mut reading = Reading::new(self, file, database);
        reading.statements(&mut lexer, &Branch::Taken)?;
        if let Some(fault) = lexer.fault {
            let fault = fault.within(Msg::verbatim(file));
            if reading.database.ends_load(&fault) {
                return Err(fault);
            }
            // What was not read may have had rows for any of them.
            std::mem::take(&mut reading.written)
                .iter()
                .for_each(|table| reading.fail_at_own_place(table, fault.clone()));
            reading.report.has_unread = true;
            reading.report.faults.push(fault);
        }
        for table in reading.scripts.definitions.keys().cloned().collect::<Vec<_>>() {
            reading.database.begin_statement()?;
            reading.settle(&table)?;
        }
        Ok(reading.report)
    }

    /// Makes the views and indexes that have waited for all the files.
    pub fn finish(&mut self, database: &mut dyn ScriptDatabase) -> Result<(), Fault> {
        let tables: Vec<_> = self.definitions.clone().into_iter().collect();
        let mut reading = Reading::new(self, "", database);
        tables.iter().try_for_each(|(key, _)| reading.gather_children(key))?;
        reading.make_waiting_views()?;
        for (key, table) in &tables {
            if !reading.scripts.failed.contains_key(key) && !table.is_temporary {
                reading.build_indexes(table)?;
            }
        }
        Ok(())
    }

    /// Each table or view that did not load, and why. Some of its rows may be in the database.
    pub fn failures(&self) -> impl Iterator<Item = &(String, Fault)> {
        self.failed.values().filter(|(name, _)| !name.starts_with(['#', '@']))
    }

    /// Gives what has failed in a file one cause that explains it all.
    pub fn explain_failures(&mut self, file: &str, cause: &Fault) {
        let faults = self.failed.values_mut().map(|(_, fault)| fault);
        faults.filter(|fault| fault.message.en.starts_with(file)).for_each(|fault| fault.clone_from(cause));
    }

    /// The views that may yet be made.
    pub fn waiting_views(&self) -> impl Iterator<Item = &str> {
        self.waiting_views.iter().map(|view| view.name.as_str())
    }

    /// For a table that was dropped.
    fn forget(&mut self, key: &str) {
        self.definitions.remove(key);
        self.failed.remove(key);
        self.waiting_views.retain(|view| !view.name.eq_ignore_ascii_case(key));
        self.reactions.retain(|reaction| !reaction.table.eq_ignore_ascii_case(key));
        self.definitions.values_mut().for_each(|table| table.children.retain(|child| !child.eq_ignore_ascii_case(key)));
    }
}

/// One script, while it is read.
struct Reading<'a> {
    scripts: &'a mut Scripts,
    database: &'a mut dyn ScriptDatabase,
    file: &'a str,
    /// Of the statement or row in hand.
    line: u32,
    depth: usize,
    /// After `RETURN`, the rest of the batch is not run.
    has_returned: bool,
    session: Session,
    settings: Settings,
    /// That of the latest `INSERT`, until a table changes.
    plan: Option<Rc<rows::Plan>>,
    /// The tables that the script has made or written to, in lower case.
    written: BTreeSet<String>,
    written_in_batch: BTreeSet<String>,
    written_in_transaction: BTreeSet<String>,
    report: ScriptReport,
}

#[derive(Default)]
struct Settings {
    database: String,
    is_day_first: bool,
    /// Otherwise MySQL takes a 0 for "the next number".
    keeps_zero_identity: bool,
}

fn is_unread(fault: &Fault) -> bool {
    matches!(&*fault.code, "sql-syntax" | "sql-unsupported")
}

impl<'a> Reading<'a> {
    fn new(scripts: &'a mut Scripts, file: &'a str, database: &'a mut dyn ScriptDatabase) -> Self {
        Self {
            session: Session::new(scripts.dialect),
            scripts,
            database,
            file,
            line: 1,
            depth: 0,
            has_returned: false,
            settings: Settings::default(),
            plan: None,
            written: BTreeSet::new(),
            written_in_batch: BTreeSet::new(),
            written_in_transaction: BTreeSet::new(),
            report: ScriptReport::default(),
        }
    }

    fn dialect(&self) -> Dialect {
        self.scripts.dialect
    }

    fn place(&self) -> Msg {
        let line = self.line;
        Msg::verbatim(self.file).because(&msg!("SQL 第 {line} 行", "SQL line {line}"))
    }

    fn pass_over(&mut self, what: &str) {
        let passed_over = &mut self.report.passed_over;
        let what = if passed_over.len() < MAX_KINDS_PASSED_OVER { what } else { "…" };
        match passed_over.iter_mut().find(|passed| passed.what == what) {
            Some(passed) => passed.count += 1,
            None => passed_over.push(Passed { what: what.into(), line: self.line, count: 1 }),
        }
    }

    fn fail(&mut self, table: &str, cause: &Fault) {
        if !self.scripts.failed.contains_key(&table.to_ascii_lowercase()) {
            self.fail_at_own_place(table, cause.clone().within(self.place()));
        }
    }

    /// For a fault that names its file and line already.
    fn fail_at_own_place(&mut self, table: &str, fault: Fault) {
        self.report.has_unread |= is_unread(&fault);
        self.plan = None;
        self.scripts.failed.entry(table.to_ascii_lowercase()).or_insert((table.into(), fault));
    }

    fn fail_file(&mut self, cause: &Fault) {
        self.report.has_unread |= is_unread(cause);
        if self.report.faults.len() < MAX_FILE_FAULTS {
            self.report.faults.push(cause.clone().within(self.place()));
        }
    }

    /// Hands work to the translator. Also returns the tables whose rows that work changed.
    fn with_session<T>(
        &mut self,
        work: impl FnOnce(&mut Session, &mut dyn Database) -> Result<T, Fault>,
    ) -> Result<(T, Vec<String>), Fault> {
        let (failed, has_unread) = (&self.scripts.failed, &mut self.report.has_unread);
        let mut watched = Watched { database: self.database, failed, written: Vec::new(), has_unread };
        Ok((work(&mut self.session, &mut watched)?, watched.written))
    }
}

/// The database as the translator sees it. What reads a table that has failed fails with it.
struct Watched<'a> {
    database: &'a mut dyn ScriptDatabase,
    failed: &'a BTreeMap<String, (String, Fault)>,
    written: Vec<String>,
    has_unread: &'a mut bool,
}

impl Database for Watched<'_> {
    fn columns(&mut self, table: &str) -> Result<Option<Vec<Column>>, Fault> {
        match self.failed.get(&table.to_ascii_lowercase()) {
            Some((name, fault)) => Err(fault.clone().within(msg!("{name} 没能载入", "{name} could not be loaded"))),
            None => self.database.columns(table),
        }
    }

    fn select(&mut self, sql: &str, values: &[SqlValue]) -> Result<Vec<Vec<SqlValue>>, Fault> {
        self.database.select(sql, values)
    }

    fn change(&mut self, table: &str, sql: &str, values: &[SqlValue]) -> Result<usize, Fault> {
        let count = self.database.change(table, sql, values)?;
        if count > 0 && !self.written.iter().any(|known| known == table) {
            self.written.push(table.into());
        }
        Ok(count)
    }

    fn define(&mut self, name: &str, sql: &str, values: &[SqlValue]) -> Result<(), Fault> {
        *self.has_unread |= sql.contains(NO_DEFAULT);
        self.database.define(name, sql, values)
    }
}
