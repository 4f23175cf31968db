//! Sample data, loaded once into an in-memory database that every run reads.

use super::sqlite::{Sqlite, plain_fault};
use super::{LOAD_TIME_LIMIT, sheet::Sheet};
use crate::files::read_text;
use jiff::ZonedDateTime;
use mode_sql::{Database, Dialect, quoted, run_script, table_definition};
use mode_syntax::{Fault, Msg, fault};
use parking_lot::Mutex;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use url::Url;

/// Cloning shares the data.
#[derive(Clone, Default)]
pub struct SampleData {
    dialect: Dialect,
    loaded: Option<Arc<Loaded>>,
}

struct Loaded {
    address: String,
    tables: Vec<String>,
    /// SQLite frees the data when its last connection closes.
    _keeper: Mutex<Sqlite>,
}

/// In the order of loading, so that a script can define the table that a CSV file fills.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Format {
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

impl SampleData {
    /// Reads SQL scripts, SQLite files, CSV files and folders of them. No paths give an empty database.
    pub fn load(paths: &[PathBuf], dialect: Dialect) -> Result<Self, Fault> {
        static LOADS: AtomicU64 = AtomicU64::new(0);
        let mut files = Vec::new();
        for path in paths {
            files.extend(files_of(path)?);
        }
        if files.is_empty() {
            return Ok(Self { dialect, loaded: None });
        }
        files.sort_by_key(|(format, _)| *format);
        let address = format!("file:/sample-{}?vfs=memdb", LOADS.fetch_add(1, Ordering::Relaxed));
        let mut sqlite = Sqlite::open(&address, dialect)?;
        for (format, path) in files {
            sqlite.start(&ZonedDateTime::now(), path.file_name(), LOAD_TIME_LIMIT);
            let outcome = match format {
                Format::Sqlite => copy_database(&mut sqlite, &path),
                Format::Script => load_script(&mut sqlite, &read_text(&path)?.text, dialect),
                Format::Sheet => load_sheet(&mut sqlite, &path, &read_text(&path)?.text),
            };
            outcome.map_err(|fault| fault.within(Msg::verbatim(path.display())))?;
        }
        let tables = sqlite.texts(
            &format!("SELECT name FROM pragma_table_list WHERE schema = 'main' AND {IS_USERS} ORDER BY name"),
            &[],
        )?;
        Ok(Self { dialect, loaded: Some(Arc::new(Loaded { address, tables, _keeper: Mutex::new(sqlite) })) })
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The names of its tables and views.
    pub fn tables(&self) -> &[String] {
        self.loaded.as_ref().map_or(&[], |loaded| &loaded.tables)
    }

    pub(super) fn read_only_address(&self) -> Option<String> {
        self.loaded.as_ref().map(|loaded| format!("{}&mode=ro", loaded.address))
    }
}

/// Of the rows of `pragma_table_list`, those that are not SQLite's own.
pub(super) const IS_USERS: &str = r"type <> 'shadow' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'";

fn files_of(path: &Path) -> Result<Vec<(Format, PathBuf)>, Fault> {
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
    let name = [table.into()];
    let listed = format!(
        "SELECT sql FROM {schema}.sqlite_schema WHERE tbl_name = ?1 COLLATE NOCASE AND type IN ('table', 'index') \
         AND sql IS NOT NULL ORDER BY type DESC"
    );
    let definitions = sqlite.texts(&listed, &name)?.join(";\n");
    sqlite.batch(&definitions)?;
    if definitions.to_uppercase().contains("AUTOINCREMENT") {
        let copy = format!(
            "INSERT INTO main.sqlite_sequence SELECT * FROM {schema}.sqlite_sequence WHERE name = ?1 COLLATE NOCASE"
        );
        sqlite.change(table, &copy, &name)?;
    }
    let stored = sqlite.texts("SELECT name FROM pragma_table_info(?1, 'main')", &name)?;
    let columns = stored.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    sqlite.batch(&format!("INSERT INTO main.{0} ({columns}) SELECT {columns} FROM {schema}.{0}", quoted(table)))
}
