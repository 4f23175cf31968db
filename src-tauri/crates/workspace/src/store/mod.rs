//! The studio's own SQLite file: runs, drafts and settings. The window and command lines may use it at once.

mod damage;
mod erasing;
mod fallback;
mod loading;
mod released;
mod runs;
mod saving;
mod texts;
mod values;

pub use erasing::erase_thoroughly;
pub use runs::{RunQuery, RunSummary};
pub use values::Draft;

use mode_syntax::{Fault, Msg, fault, msg};
use mode_world::cache::Cache;
use mode_world::files::create_private_folder;
use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};
use rusqlite_migration::{HookResult, M, Migrations};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub const STORE_FILE: &str = "studio.db";
const BUSY_TIMEOUT: Duration = Duration::from_secs(20);
/// Set before the first table is made. A turn takes 2 to 3 KB, so pages of the default size would be half empty.
const FILE_SETTINGS: &str = "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL";

/// The store's format: the number of its migrations.
const VERSION: usize = 3;

/// A released entry never changes.
fn migrations() -> Migrations<'static> {
    let move_runs = |db: &rusqlite::Transaction| -> HookResult { Ok(released::move_runs(db)?) };
    let all: [M; VERSION] = [
        M::up(include_str!("schema.sql")),
        M::up(include_str!("suites.sql")),
        M::up_with_hook(include_str!("texts.sql"), move_runs),
    ];
    Migrations::new(all.into())
}

/// `MODE_STUDIO_DATA_DIR`, or else the user's data folder.
pub fn data_dir() -> PathBuf {
    let given = std::env::var_os("MODE_STUDIO_DATA_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    given.unwrap_or_else(|| dirs::data_local_dir().unwrap_or_default().join("mode-studio"))
}

/// Keeps loaded sample data and knowledge indexes in the data folder. Until a program calls this, they are in memory.
pub fn keep_cache_on_disk() {
    Cache::install(data_dir());
}

/// Removes from the cache what was made of files that have changed or gone. It does so at most once an hour.
pub fn sweep_cache() {
    Cache::shared().sweep_if_due();
}

pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
    set_aside: Option<PathBuf>,
    known_sources: Mutex<saving::KnownSources>,
    /// Its user can do without it.
    is_optional: bool,
    failure: Mutex<Option<Fault>>,
}

enum OpenError {
    Damaged,
    Other(Fault),
}

impl Store {
    /// A damaged store is set aside under another name, and one from a newer version is refused untouched.
    pub fn open(folder: &Path) -> Result<Self, Fault> {
        create_private_folder(folder).map_err(|error| Fault::io(folder, error))?;
        let path = folder.join(STORE_FILE);
        let (connection, set_aside) = match connect(&path) {
            Err(OpenError::Damaged) => {
                let aside = set_aside(&path)?;
                (connect(&path), Some(aside))
            }
            other => (other, None),
        };
        let connection = connection.map_err(|error| match error {
            OpenError::Other(fault) => fault,
            OpenError::Damaged => damaged(&path),
        })?;
        Ok(Self { set_aside, ..Self::with_connection(path, connection) })
    }

    fn with_connection(path: PathBuf, connection: Connection) -> Self {
        Self {
            path,
            connection: Mutex::new(connection),
            set_aside: None,
            known_sources: Mutex::default(),
            is_optional: false,
            failure: Mutex::default(),
        }
    }

    /// What to tell the user, if opening had to set a damaged store aside.
    pub fn notice(&self) -> Option<Msg> {
        let aside = self.set_aside.as_ref()?.display();
        Some(msg!(
            "存储文件已损坏，已另存为 {aside}，并新建了一个。",
            "The store was damaged. It is kept as {aside}, and a new one was made."
        ))
    }

    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Fault> {
        work(&self.connection.lock()).map_err(|error| self.explain(error))
    }

    /// All of it happens, or none. The text of any run or batch that it deletes is then erased.
    pub fn write<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Fault> {
        let mut connection = self.connection.lock();
        let transact = || {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = work(&transaction)?;
            transaction.commit().map(|()| result)
        };
        let result = transact().map_err(|error| self.explain(error))?;
        // The write has succeeded whatever becomes of this, and the next one tries again.
        let _ = erasing::erase_pending(&connection);
        Ok(result)
    }

    fn explain(&self, error: rusqlite::Error) -> Fault {
        if let rusqlite::Error::FromSqlConversionFailure(.., cause) = &error {
            let path = self.path.display();
            return fault!(
                "damaged-record",
                "存储文件 {path} 中的这条记录已损坏，无法读取：{cause}",
                "This record is damaged in the store {path}, and cannot be read: {cause}"
            );
        }
        match classify(&self.path, error) {
            OpenError::Other(fault) => fault,
            OpenError::Damaged => {
                // Other processes may have it open, so it is moved only when it is next opened.
                let _ = std::fs::write(damage_mark(&self.path), "");
                damaged(&self.path)
            }
        }
    }
}

fn damage_mark(path: &Path) -> PathBuf {
    path.with_extension("db-damaged")
}

fn damaged(path: &Path) -> Fault {
    let path = path.display();
    fault!(
        "store-damaged",
        "存储文件 {path} 已损坏。下次启动时会把它另存，并新建一个",
        "The store {path} is damaged. The next start sets it aside and makes a new one"
    )
}

fn classify(path: &Path, error: rusqlite::Error) -> OpenError {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => OpenError::Damaged,
        _ => OpenError::Other(Fault::io(path, error)),
    }
}

fn connect(path: &Path) -> Result<Connection, OpenError> {
    if damage_mark(path).exists() {
        return Err(OpenError::Damaged);
    }
    let failed = |error| classify(path, error);
    let mut connection = Connection::open(path).map_err(failed)?;
    connection.busy_timeout(BUSY_TIMEOUT).map_err(failed)?;
    let version =
        |connection: &Connection| connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0));
    let found = version(&connection).map_err(failed)? as usize;
    if found > VERSION {
        let path = path.display();
        return Err(OpenError::Other(fault!(
            "newer-format",
            "{path} 来自更新的版本（第 {found} 版格式），未作改动。请升级 Mode Studio",
            "{path} is from a newer version (format {found}), and was left untouched. Upgrade Mode Studio"
        )));
    }
    connection
        .execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        .map_err(failed)?;
    // Saving a run takes more statements than are kept by default.
    connection.set_prepared_statement_cache_capacity(32);
    // Two processes may both find a new store. SQLite does not wait in a change of journal mode, so the loser tries again.
    let started = Instant::now();
    while (version(&connection).map_err(failed)? as usize) < VERSION {
        let upgrade = connection.execute_batch(FILE_SETTINGS).map_err(rusqlite_migration::Error::from);
        if let Err(error) = upgrade.and_then(|()| migrations().to_latest(&mut connection)) {
            let rusqlite_migration::Error::RusqliteError { err: error, .. } = error else {
                return Err(OpenError::Other(Fault::io(path, error)));
            };
            let is_busy =
                error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) && started.elapsed() < BUSY_TIMEOUT;
            if !is_busy && version(&connection).map_err(failed)? as usize == found {
                return Err(failed(error));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }
    if found < VERSION {
        // If this fails, the next write tries again.
        let _ = erasing::erase_pending(&connection);
    }
    Ok(connection)
}

fn set_aside(path: &Path) -> Result<PathBuf, Fault> {
    let aside =
        path.with_file_name(format!("studio-damaged-{}.db", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%3f")));
    for ending in ["db-wal", "db-shm", "db"] {
        let part = path.with_extension(ending);
        if part.exists() {
            std::fs::rename(&part, aside.with_extension(ending)).map_err(|error| Fault::io(&part, error))?;
        }
    }
    let _ = std::fs::remove_file(damage_mark(path));
    Ok(aside)
}

/// For a column that holds JSON.
pub fn to_json(value: &impl serde::Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

pub fn from_json<T: serde::de::DeserializeOwned>(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<T> {
    serde_json::from_slice(row.get_ref(column)?.as_bytes()?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Text, error.into()))
}
