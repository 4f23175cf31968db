//! What takes the store's place when it is refused, full or read-only, and the user still has work to do.

use super::{STORE_FILE, Store, migrations};
use mode_syntax::Fault;
use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, OpenFlags};
use std::path::Path;

impl Store {
    /// A store that keeps nothing.
    pub fn in_memory() -> Self {
        let mut connection = Connection::open_in_memory().expect("it needs only memory");
        migrations().to_latest(&mut connection).expect("the schema is valid");
        Self::with_connection(":memory:".into(), connection)
    }

    /// For a command that has a job besides storing. If the store cannot be opened for writing, this is a copy in memory
    /// of as much as can be read. The command must report [`Self::failure`] when it ends.
    pub fn open_if_possible(folder: &Path) -> Result<Self, Fault> {
        let store = match Self::open(folder) {
            Ok(store) => store,
            Err(fault) if fault.code == "newer-format" => return Err(fault),
            Err(fault) => {
                let copy = copy_of(&folder.join(STORE_FILE));
                let store = copy.map_or_else(Self::in_memory, |copy| Self::with_connection(":memory:".into(), copy));
                *store.failure.lock() = Some(fault);
                store
            }
        };
        Ok(Self { is_optional: true, ..store })
    }

    /// Why a store from [`Self::open_if_possible`] has stopped keeping what it is given.
    pub fn failure(&self) -> Option<Fault> {
        self.failure.lock().clone()
    }

    /// As `write`. But in a store from [`Self::open_if_possible`] a failure is only noted, and ends the writing.
    pub fn write_if_possible<T: Default>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Fault> {
        if self.failure().is_some() {
            return Ok(T::default());
        }
        match self.write(work) {
            Err(fault) if self.is_optional => {
                *self.failure.lock() = Some(fault);
                Ok(T::default())
            }
            outcome => outcome,
        }
    }
}

fn copy_of(path: &Path) -> Option<Connection> {
    let address = url::Url::from_file_path(std::path::absolute(path).ok()?).ok()?;
    // SQLite makes a file beside the store even to read it, unless told that it cannot change. It then ignores the log.
    let has_log = path.with_extension("db-wal").metadata().is_ok_and(|log| log.len() > 0);
    let address = format!("{address}?{}", if has_log { "mode=ro" } else { "immutable=1" });
    let file =
        Connection::open_with_flags(address, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI).ok()?;
    let mut copy = Connection::open_in_memory().ok()?;
    let copied = Backup::new(&file, &mut copy).ok()?.step(-1).ok()?;
    migrations().to_latest(&mut copy).ok()?;
    (copied == StepResult::Done).then_some(copy)
}
