//! Loads one script's file.

use super::LOAD_TIME_LIMIT;
use super::loading::ends_load;
use super::script_text::ScriptText;
use super::sqlite::{IS_USERS, Sqlite, plain_fault};
use super::tracking::column_list;
use crate::files::read_text;
use mode_sql::{Dialect, ScriptDatabase, ScriptReport, Scripts, quoted};
use mode_syntax::{Fault, Msg, fault};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use std::path::Path;

impl ScriptDatabase for Sqlite {
    fn begin_statement(&mut self) -> Result<(), Fault> {
        self.renew_time_limit(LOAD_TIME_LIMIT)
    }

    fn ends_load(&self, fault: &Fault) -> bool {
        ends_load(fault)
    }
}

/// It is read in the workspace's dialect, or else as SQLite's own SQL.
pub(super) fn load_script(
    sqlite: &mut Sqlite,
    scripts: &mut Scripts,
    path: &Path,
    dialect: Dialect,
) -> Result<ScriptReport, Fault> {
    let (file, before) = (path.display().to_string(), scripts.clone());
    let mut as_written = None;
    let first_try = sqlite.atomically(|sqlite| {
        let report = scripts.run(&file, &mut ScriptText::open(path)?, sqlite)?;
        // SQLite would stop at a NUL without a word.
        let text = report.may_be_sqlites_own().then(|| read_text(path).ok()).flatten();
        as_written = text.map(|file| file.text).filter(|text| !text.contains('\0'));
        // Any error undoes what it has loaded.
        if as_written.is_some() { Err(Fault::new("sql-syntax", Msg::default())) } else { Ok(report) }
    });
    let mut report = match as_written {
        None => first_try?,
        Some(text) => {
            *scripts = before;
            match load_as_written(sqlite, &text) {
                Ok(()) => return Ok(ScriptReport::default()),
                Err(fault) if ends_load(&fault) => return Err(fault),
                Err(_) => sqlite.atomically(|sqlite| scripts.run(&file, &mut ScriptText::open(path)?, sqlite))?,
            }
        }
    };
    if report.has_unread()
        && let Some(signed) = ScriptText::open(path)?.signed_dialect().filter(|signed| *signed != dialect)
    {
        let cause = fault!(
            "sql-dialect",
            "这个脚本是为 {signed} 写的，而工作区的 SQL 方言是 {dialect}",
            "The script was written for {signed}, but the workspace's SQL dialect is {dialect}"
        );
        report.faults = vec![cause.within(Msg::verbatim(&file))];
        scripts.explain_failures(&file, &report.faults[0]);
    }
    Ok(report)
}

/// For a script in SQLite's own SQL. It stays inside this database and this transaction.
fn load_as_written(sqlite: &mut Sqlite, script: &str) -> Result<(), Fault> {
    fn confine(context: AuthContext) -> Authorization {
        match context.action {
            AuthAction::Attach { .. } | AuthAction::Detach { .. } => Authorization::Deny,
            AuthAction::Pragma { pragma_value: Some(_), .. } | AuthAction::Transaction { .. } => Authorization::Ignore,
            _ => Authorization::Allow,
        }
    }
    sqlite.atomically(|sqlite| {
        sqlite.connection.authorizer(Some(confine)).map_err(plain_fault)?;
        let outcome = sqlite.batch(script);
        sqlite.connection.authorizer(None::<fn(AuthContext) -> Authorization>).map_err(plain_fault)?;
        outcome?;
        make_followable(sqlite)
    })
}

/// A run's writes are followed by triggers of the studio's own, and by `rowid`.
fn make_followable(sqlite: &mut Sqlite) -> Result<(), Fault> {
    for trigger in sqlite.texts("SELECT name FROM main.sqlite_schema WHERE type = 'trigger'", &[])? {
        sqlite.batch(&format!("DROP TRIGGER main.{}", quoted(&trigger)))?;
    }
    let without_rowid = format!("SELECT name FROM pragma_table_list WHERE schema = 'main' AND wr AND {IS_USERS}");
    for table in sqlite.texts(&without_rowid, &[])? {
        let definition = sqlite.definition("main", &table)?.join(";\n");
        let (columns, table) = (column_list("", &sqlite.stored_columns("main", &table)?), quoted(&table));
        sqlite.batch(&format!(
            "CREATE TEMP TABLE [rows] AS SELECT {columns} FROM main.{table}; DROP TABLE main.{table}; {definition};
            INSERT INTO main.{table} ({columns}) SELECT * FROM temp.[rows]; DROP TABLE temp.[rows]"
        ))?;
    }
    Ok(())
}
