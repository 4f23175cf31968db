//! Sample data, loaded into an in-memory database that every run reads.

use super::loading::{files_of, load_file};
use super::sqlite::Sqlite;
use super::thread::Stop;
use jiff::ZonedDateTime;
use mode_sql::Dialect;
use mode_syntax::Fault;
use parking_lot::Mutex;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Data whose scripts read the clock is loaded for each clock. This many of those loads are kept.
const KEPT_LOADS: usize = 4;
/// Under a running clock, such data is loaded again when it is this old.
const FRESH_SECONDS: i64 = 60;

/// Cloning shares the data.
#[derive(Clone, Default)]
pub struct SampleData {
    paths: Arc<[PathBuf]>,
    dialect: Dialect,
    /// Locked during a load, so that runs which start together load once.
    loads: Arc<Mutex<Loads>>,
}

#[derive(Default)]
struct Loads {
    /// The latest first.
    kept: Vec<Arc<Loaded>>,
    fault: Option<Fault>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clock {
    Pinned,
    Running,
}

pub(super) struct Loaded {
    /// `None` if there are no files.
    address: Option<String>,
    /// The clock that its scripts read, if they did.
    time: Option<ZonedDateTime>,
    /// SQLite frees the data when its last connection closes.
    _keeper: Option<Mutex<Sqlite>>,
}

impl SampleData {
    /// SQL scripts, SQLite files, CSV files and folders of them. They are read when a run first needs them.
    pub fn new(paths: &[PathBuf], dialect: Dialect) -> Self {
        Self { paths: paths.into(), dialect, loads: Arc::default() }
    }

    /// Reads the files at once, and so finds what is wrong with them before anything runs.
    pub fn load(paths: &[PathBuf], dialect: Dialect) -> Result<Self, Fault> {
        let sample = Self::new(paths, dialect);
        sample.at(&ZonedDateTime::now(), Clock::Pinned, &Stop::default())?;
        // No run has this clock.
        sample.loads.lock().kept.retain(|loaded| loaded.time.is_none());
        Ok(sample)
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The data as its scripts make it at `now`.
    pub(super) fn at(&self, now: &ZonedDateTime, clock: Clock, stop: &Stop) -> Result<Arc<Loaded>, Fault> {
        let mut loads = self.loads.lock();
        if let Some(fault) = &loads.fault {
            return Err(fault.clone());
        }
        if let Some(loaded) = loads.kept.iter().find(|loaded| loaded.serves(now, clock)) {
            return Ok(loaded.clone());
        }
        let loaded = self.read_files(now, stop).map(Arc::new);
        match &loaded {
            Ok(loaded) => {
                loads.kept.insert(0, loaded.clone());
                loads.kept.truncate(KEPT_LOADS);
            }
            // The next run starts it again.
            Err(_) if stop.is_set() => {}
            Err(fault) => loads.fault = Some(fault.clone()),
        }
        loaded
    }

    fn read_files(&self, now: &ZonedDateTime, stop: &Stop) -> Result<Loaded, Fault> {
        static LOADS: AtomicU64 = AtomicU64::new(0);
        let mut files = Vec::new();
        for path in self.paths.iter() {
            files.extend(files_of(path)?);
        }
        if files.is_empty() {
            return Ok(Loaded { address: None, time: None, _keeper: None });
        }
        files.sort_by_key(|(format, _)| *format);
        let address = format!("file:/sample-{}?vfs=memdb", LOADS.fetch_add(1, Ordering::Relaxed));
        let mut sqlite = Sqlite::open(&address, self.dialect)?;
        let mut reads_clock = false;
        for (format, path) in files {
            stop.check()?;
            let seed = path.file_name().unwrap_or_default().to_string_lossy();
            sqlite.start(now, &seed, super::LOAD_TIME_LIMIT, stop);
            load_file(&mut sqlite, format, &path, self.dialect)?;
            reads_clock |= sqlite.has_read_clock();
        }
        Ok(Loaded { address: Some(address), time: reads_clock.then(|| now.clone()), _keeper: Some(Mutex::new(sqlite)) })
    }
}

impl Loaded {
    pub fn read_only_address(&self) -> String {
        self.address.as_ref().map_or_else(|| ":memory:".into(), |address| format!("{address}&mode=ro"))
    }

    pub fn time(&self) -> Option<&ZonedDateTime> {
        self.time.as_ref()
    }

    fn serves(&self, now: &ZonedDateTime, clock: Clock) -> bool {
        let Some(time) = &self.time else { return true };
        let age = now.timestamp().as_second() - time.timestamp().as_second();
        let is_close = match clock {
            Clock::Pinned => time.timestamp() == now.timestamp(),
            Clock::Running => (0..FRESH_SECONDS).contains(&age),
        };
        is_close && time.offset() == now.offset()
    }
}
