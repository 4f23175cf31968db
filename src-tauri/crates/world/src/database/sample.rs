//! Sample data: files that are loaded into one database, which every run reads.

use super::catalogue::Catalogue;
use super::loading::{Format, Loader, files_of};
use super::sqlite::Sqlite;
use super::thread::Stop;
use crate::cache::{Built, Cache, Maker, Recipe, Stamp};
use crate::sheets::{SheetChoices, has_workbook_extension};
use jiff::{Timestamp, ZonedDateTime, tz::Offset};
use mode_sql::Dialect;
use mode_syntax::Fault;
use parking_lot::Mutex;
use std::path::PathBuf;
use std::sync::Arc;

/// Under a running clock, data whose scripts read the clock is loaded again when it is this old.
const FRESH_SECONDS: i64 = 60;
/// The variant of data whose scripts do not read the clock.
const TIMELESS: &str = "always";

/// It only names the files. What is made of them is in the cache, for as long as they stay as they are.
#[derive(Clone, Default)]
pub struct SampleData {
    paths: Arc<[PathBuf]>,
    dialect: Dialect,
    choices: Arc<SheetChoices>,
    cache: Cache,
    latest_catalogue: Arc<Mutex<Option<KnownCatalogue>>>,
}

struct KnownCatalogue {
    address: String,
    catalogue: Arc<Catalogue>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clock {
    Pinned,
    Running,
    /// For a reader who wants the tables, and not their rows.
    Any,
}

/// One asking for the data.
struct Load<'a> {
    sample: &'a SampleData,
    files: Vec<(Format, PathBuf)>,
    now: &'a ZonedDateTime,
    clock: Clock,
    stop: &'a Stop,
}

impl SampleData {
    /// SQL scripts, SQLite files, sheets and folders of them. They are read when a run first needs them.
    pub fn new(paths: &[PathBuf], dialect: Dialect) -> Self {
        Self { paths: paths.into(), dialect, cache: Cache::shared(), ..Self::default() }
    }

    /// Reads the files at once. It fails if something did not load and no table did; see [`Self::catalogue`] for the rest.
    pub fn load(paths: &[PathBuf], dialect: Dialect) -> Result<Self, Fault> {
        Self::new(paths, dialect).loaded()
    }

    /// As [`Self::load`], for data that has been named already.
    pub fn loaded(self) -> Result<Self, Fault> {
        let catalogue = self.catalogue()?;
        let has_table = catalogue.tables.iter().any(|table| table.fault.is_none());
        catalogue.all_faults().next().filter(|_| !has_table).map_or(Ok(self), |fault| Err(fault.clone()))
    }

    pub fn with_cache(self, cache: Cache) -> Self {
        Self { cache, ..self }
    }

    pub fn with_choices(self, choices: SheetChoices) -> Self {
        Self { choices: choices.into(), ..self }
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// It loads the files if they have changed, and is cheap otherwise.
    pub fn catalogue(&self) -> Result<Arc<Catalogue>, Fault> {
        match self.at(&ZonedDateTime::now(), Clock::Any, &Stop::default())? {
            Some(built) => self.catalogue_of(&built),
            None => Ok(Arc::default()),
        }
    }

    /// For a caller who must not wait: `None` if the files have yet to be loaded as they are now.
    pub fn catalogue_if_loaded(&self) -> Option<Arc<Catalogue>> {
        let (now, stop) = (ZonedDateTime::now(), Stop::default());
        let load = Load { sample: self, files: self.files().ok()?, now: &now, clock: Clock::Any, stop: &stop };
        self.catalogue_of(&*self.cache.peek(&load.recipe(), &load)?).ok()
    }

    fn catalogue_of(&self, built: &Built) -> Result<Arc<Catalogue>, Fault> {
        let mut latest = self.latest_catalogue.lock();
        if let Some(known) = latest.as_ref().filter(|known| known.address == built.address) {
            return Ok(known.catalogue.clone());
        }
        let mut sqlite = Sqlite::open(&built.read_only_address(), self.dialect)?;
        let catalogue = Arc::new(Catalogue::read(&mut sqlite)?.with_columns(&mut sqlite)?);
        *latest = Some(KnownCatalogue { address: built.address.clone(), catalogue: catalogue.clone() });
        Ok(catalogue)
    }

    /// The data as its scripts make it at `now`. `None` if no files are named.
    pub(super) fn at(&self, now: &ZonedDateTime, clock: Clock, stop: &Stop) -> Result<Option<Arc<Built>>, Fault> {
        if self.paths.is_empty() {
            return Ok(None);
        }
        let load = Load { sample: self, files: self.files()?, now, clock, stop };
        self.cache.get(&load.recipe(), &load, stop).map(Some)
    }

    fn files(&self) -> Result<Vec<(Format, PathBuf)>, Fault> {
        let mut files = Vec::new();
        for path in self.paths.iter() {
            files.extend(files_of(&std::path::absolute(path).map_err(|error| Fault::io(path, error))?)?);
        }
        files.sort_by_key(|(format, path)| (*format, has_workbook_extension(path)));
        Ok(files)
    }
}

impl Load<'_> {
    fn recipe(&self) -> Recipe {
        let mut sources = Vec::new();
        for (format, path) in &self.files {
            sources.push(Stamp::of(path));
            if *format == Format::Sqlite {
                // Its latest rows may be in its log. Reading it can leave an empty one.
                let mut log = path.clone().into_os_string();
                log.push("-wal");
                let log = PathBuf::from(log);
                sources.extend(log.metadata().is_ok_and(|log| log.len() > 0).then(|| Stamp::of(&log)));
            }
        }
        let paths: Vec<_> = self.sample.paths.iter().filter_map(|path| std::path::absolute(path).ok()).collect();
        let settings = format!("{} {:?}", self.sample.dialect, self.sample.choices);
        Recipe::new(&format!("sample {paths:?}"), &settings, sources)
    }
}

impl Maker for Load<'_> {
    fn build(&self, address: &str) -> Result<String, Fault> {
        let mut loader = Loader::new(address, self.sample.dialect, self.now, self.stop)?;
        for (format, path) in &self.files {
            loader.load(*format, path, &self.sample.choices)?;
        }
        Ok(match loader.finish()? {
            true => format!("{}_{}", self.now.timestamp().as_nanosecond(), self.now.offset().seconds()),
            false => TIMELESS.into(),
        })
    }

    fn accepts(&self, variant: &str) -> bool {
        let Some(time) = time_of(variant) else { return variant == TIMELESS };
        let age = self.now.timestamp().as_second() - time.timestamp().as_second();
        match self.clock {
            Clock::Any => true,
            _ if time.offset() != self.now.offset() => false,
            Clock::Pinned => time.timestamp() == self.now.timestamp(),
            Clock::Running => (0..FRESH_SECONDS).contains(&age),
        }
    }
}

/// The clock that the scripts of a variant read, if they did.
pub(super) fn time_of(variant: &str) -> Option<ZonedDateTime> {
    let (nanoseconds, offset) = variant.split_once('_')?;
    let zone = Offset::from_seconds(offset.parse().ok()?).ok()?.to_time_zone();
    Some(ZonedDateTime::new(Timestamp::from_nanosecond(nanoseconds.parse().ok()?).ok()?, zone))
}
