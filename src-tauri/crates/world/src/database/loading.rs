//! Reads each kind of sample file into SQLite.

use super::sheet::Sheet;
use super::sqlite::{IS_USERS, Sqlite, plain_fault};
use super::tracking::column_list;
use crate::files::read_text;
use mode_sql::{Database, Dialect, quoted, run_script, table_definition};
use mode_syntax::{Fault, Msg, fault};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use std::fs;
use std::path::{Path, PathBuf};
use url::Url;

/// In the order of loading, so that a script can define the table that a CSV file fills.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Format {
    Sqlite,
    Script,
    Sheet,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "db" | "sqlite" | "sqlite3" | "db3" => Some(Self::Sqlite),
            "sql" => Some(Self::Script),
            "csv" | "tsv" => Some(Self::Sheet),
            _ => None,
        }
    }
}

pub(super) fn load_file(sqlite: &mut Sqlite, format: Format, path: &Path, dialect: Dialect) -> Result<(), Fault> {
    let outcome = match format {
        Format::Sqlite => copy_database(sqlite, path),
        Format::Script => load_script(sqlite, &read_text(path)?.text, dialect),
        Format::Sheet => load_sheet(sqlite, path, &read_text(path)?.text),
    };
    outcome.map_err(|fault| fault.within(Msg::verbatim(path.display())))
}

pub(super) fn files_of(path: &Path) -> Result<Vec<(Format, PathBuf)>, Fault> {
    if !fs::metadata(path).map_err(|error| Fault::io(path, error))?.is_dir() {
        let name = path.display();
        let format = Format::of(path).ok_or_else(|| {
            fault!(
                "sample-format",
                "{name} 不能用作示例数据：请使用 .sql、.csv、.tsv、.db 或 .sqlite 文件。Excel 工作簿请另存为 CSV",
                "{name} cannot be sample data: use a .sql, .csv, .tsv, .db or .sqlite file. Save an Excel workbook as CSV"
            )
        });
        return Ok(vec![(format?, path.to_owned())]);
    }
    let entries =
        fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
    let mut paths = entries.map_err(|error| Fault::io(path, error))?;
    // Hidden files, and the lock files of an open spreadsheet.
    paths.retain(|path| {
        path.is_file() && !path.file_name().unwrap_or_default().to_string_lossy().starts_with(['.', '~'])
    });
    paths.sort();
    Ok(paths.into_iter().filter_map(|path| Some((Format::of(&path)?, path))).collect())
}

fn load_script(sqlite: &mut Sqlite, script: &str, dialect: Dialect) -> Result<(), Fault> {
    match sqlite.atomically(|sqlite| run_script(script, dialect, sqlite)) {
        // SQLite would stop at a NUL without a word.
        Err(fault) if matches!(&*fault.code, "sql-syntax" | "sql-unsupported") && !script.contains('\0') => {
            load_as_written(sqlite, script).or(Err(fault))
        }
        outcome => outcome,
    }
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
        outcome
    })
}

fn load_sheet(sqlite: &mut Sqlite, path: &Path, text: &str) -> Result<(), Fault> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let table = stem.strip_prefix("dbo.").unwrap_or(&stem);
    let defined = sqlite.columns(table)?;
    let (columns, rows) = Sheet::read(text)?.typed(defined.as_deref().unwrap_or_default())?;
    sqlite.atomically(|sqlite| {
        if defined.is_none() {
            sqlite.batch(&table_definition(table, false, &columns))?;
        }
        sqlite.insert(table, &columns.into_iter().map(|column| column.name).collect::<Vec<_>>(), &rows).map(drop)
    })
}

fn copy_database(sqlite: &mut Sqlite, path: &Path) -> Result<(), Fault> {
    let absolute = std::path::absolute(path).map_err(|error| Fault::io(path, error))?;
    let address = Url::from_file_path(absolute).map_err(|()| Fault::io(path, "not a file path"))?;
    // An attached file would otherwise be looked for in memory, like the database that it is attached to.
    let file_system = if cfg!(windows) { "win32" } else { "unix" };
    sqlite.change("", "ATTACH ?1 AS source", &[format!("{address}?mode=ro&vfs={file_system}").into()])?;
    sqlite.atomically(|sqlite| {
        let listed =
            format!("SELECT name, type FROM pragma_table_list WHERE schema = 'source' AND {IS_USERS} ORDER BY type");
        for row in sqlite.select(&listed, &[])? {
            let name = row[0].to_string();
            match row[1].to_string().as_str() {
                "table" => copy_table(sqlite, "source", &name)?,
                _ => sqlite.batch(&format!("CREATE TABLE main.{0} AS SELECT * FROM source.{0}", quoted(&name)))?,
            }
        }
        Ok(())
    })?;
    sqlite.batch("DETACH source")
}

/// Into `main`, with its indexes and the next number of its identity.
pub(super) fn copy_table(sqlite: &mut Sqlite, schema: &str, table: &str) -> Result<(), Fault> {
    let definition = sqlite.definition(schema, table)?;
    sqlite.batch(&definition.join(";\n"))?;
    if sqlite.last_identity(schema, table)?.is_some() {
        let copy = format!(
            "INSERT INTO main.sqlite_sequence SELECT * FROM {schema}.sqlite_sequence WHERE name = ?1 COLLATE NOCASE"
        );
        sqlite.change(table, &copy, &[table.into()])?;
    }
    let (columns, table) = (column_list("", &sqlite.stored_columns("main", table)?), quoted(table));
    // An index that covers every column would give the rows in its own order.
    sqlite.batch(&format!("INSERT INTO main.{table} ({columns}) SELECT {columns} FROM {schema}.{table} NOT INDEXED"))
}
