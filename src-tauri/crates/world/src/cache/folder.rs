//! The cache's files.
//!
//! | File                           | Holds                                                               |
//! | ------------------------------ | ------------------------------------------------------------------- |
//! | `SLOT.VERSION.VARIANT.db`      | A finished database. It appears by a rename, and is never written.  |
//! | `SLOT.VERSION.VARIANT.sources` | The stamps of its files. The time of this file is its last use.     |
//! | `SLOT.part`                    | A database that is being built, or whose builder was killed.        |
//! | `S.lock`                       | Held by whoever builds or sweeps a slot that starts with that digit |

use super::{Built, Home, KEPT_VARIANTS, Maker, PATIENCE, Recipe, Stamp};
use crate::database::{STORAGE_FAILED, Stop};
use crate::files::create_private_folder;
use mode_syntax::Fault;
use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use url::Url;

const MAX_BYTES: u64 = 4 << 30;
const HOUR: Duration = Duration::from_secs(3600);
const MAX_UNUSED: Duration = Duration::from_secs(14 * 24 * 3600);
/// Its time is that of the last sweep.
const SWEPT: &str = "swept";

#[derive(Clone)]
pub(super) struct Folder {
    path: PathBuf,
}

/// A finished database.
struct Entry {
    path: PathBuf,
    slot: String,
    version: String,
    variant: String,
}

impl Folder {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn find(&self, recipe: &Recipe, maker: &dyn Maker) -> Option<Built> {
        let mut entries = self.files().into_iter().filter_map(Entry::at);
        let entry = entries.find(|entry| {
            entry.slot == recipe.slot
                && entry.version == recipe.version
                && maker.accepts(&entry.variant)
                && is_whole(&entry.path).unwrap_or(false)
        })?;
        if entry.unused_for() > HOUR {
            let _ = File::options().write(true).open(entry.sources()).and_then(|it| it.set_modified(SystemTime::now()));
        }
        entry.built()
    }

    /// Fails with [`STORAGE_FAILED`] if the folder is to blame.
    pub fn build(&self, recipe: &Recipe, maker: &dyn Maker, stop: &Stop) -> Result<Built, Fault> {
        create_private_folder(&self.path).map_err(|error| self.fault(error))?;
        let lock = loop {
            match self.try_lock(&recipe.slot).map_err(|error| self.fault(error))? {
                Some(lock) => break lock,
                None => std::thread::sleep(PATIENCE),
            }
            stop.check()?;
        };
        // Whoever held the lock may have built it.
        if let Some(built) = self.find(recipe, maker) {
            return Ok(built);
        }
        let part = self.path.join(format!("{}.part", recipe.slot));
        let outcome = self.build_through(&part, recipe, maker);
        let _ = fs::remove_file(&part);
        drop(lock);
        self.sweep(Some(recipe));
        outcome
    }

    fn build_through(&self, part: &Path, recipe: &Recipe, maker: &dyn Maker) -> Result<Built, Fault> {
        let unusable = || self.fault(io::ErrorKind::InvalidFilename.into());
        let file = File::create(part).map_err(|error| self.fault(error))?;
        let variant = maker.build(&address_of(part).ok_or_else(unusable)?)?;
        let (slot, version) = (recipe.slot.clone(), recipe.version.clone());
        let entry = Entry { path: self.path.join(format!("{slot}.{version}.{variant}.db")), slot, version, variant };
        let publish = || {
            file.sync_all()?;
            drop(file);
            fs::write(entry.sources(), serde_json::to_vec(&recipe.sources)?)?;
            fs::rename(part, &entry.path)
        };
        publish().map_err(|error| self.fault(error))?;
        entry.built().ok_or_else(unusable)
    }

    pub fn sweep_if_due(&self) {
        if self.path.is_dir() && age(&self.path.join(SWEPT)) > HOUR {
            self.sweep(None);
        }
    }

    /// What cannot be removed now, as a file that is open on Windows, is left for the next sweep. `latest` was just built.
    fn sweep(&self, latest: Option<&Recipe>) {
        let _ = File::create(self.path.join(SWEPT)).and_then(|file| file.set_modified(SystemTime::now()));
        let mut entries: Vec<_> = self.files().into_iter().filter_map(Entry::at).collect();
        entries.sort_by_cached_key(Entry::unused_for);
        let (mut bytes, mut variants) = (0, HashMap::<String, usize>::new());
        for entry in entries {
            let size = entry.path.metadata().map_or(0, |file| file.len());
            let kept = variants.entry(entry.slot.clone()).or_default();
            let is_wanted = match latest.filter(|latest| latest.slot == entry.slot) {
                Some(latest) => latest.version == entry.version,
                // The most recent one stays, however large it is.
                None => {
                    (bytes == 0 || bytes + size <= MAX_BYTES) && entry.unused_for() < MAX_UNUSED && entry.is_current()
                }
            };
            if is_wanted && *kept < KEPT_VARIANTS {
                (bytes, *kept) = (bytes + size, *kept + 1);
            } else {
                let _ = fs::remove_file(&entry.path);
            }
        }
        self.remove_leftovers();
    }

    fn remove_leftovers(&self) {
        for path in self.files() {
            let is_left = || match path.extension().and_then(|extension| extension.to_str()) {
                Some("part") => true,
                Some("sources") => !path.with_extension("db").exists(),
                _ => false,
            };
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if is_left()
                && let Ok(Some(_lock)) = self.try_lock(&name)
                && is_left()
            {
                let _ = fs::remove_file(&path);
            }
        }
    }

    /// The system releases it when its holder ends, however that happens. A lock file cannot safely be removed, so slots
    /// share a fixed few.
    fn try_lock(&self, slot: &str) -> io::Result<Option<File>> {
        let digit = slot.chars().next().unwrap_or('0');
        let file =
            File::options().create(true).write(true).truncate(false).open(self.path.join(format!("{digit}.lock")))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn files(&self) -> Vec<PathBuf> {
        fs::read_dir(&self.path).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    fn fault(&self, error: io::Error) -> Fault {
        Fault::new(STORAGE_FAILED, Fault::io(&self.path, error).message)
    }
}

impl Entry {
    fn at(path: PathBuf) -> Option<Self> {
        let parts: Vec<_> = path.file_name()?.to_str()?.split('.').collect();
        let [slot, version, variant, "db"] = parts[..] else { return None };
        Some(Self { slot: slot.into(), version: version.into(), variant: variant.into(), path })
    }

    fn sources(&self) -> PathBuf {
        self.path.with_extension("sources")
    }

    fn unused_for(&self) -> Duration {
        age(&self.sources())
    }

    fn is_current(&self) -> bool {
        let stamps = fs::read(self.sources()).ok().and_then(|json| serde_json::from_slice::<Vec<Stamp>>(&json).ok());
        stamps.is_some_and(|stamps| stamps.iter().all(Stamp::is_current))
    }

    fn built(self) -> Option<Built> {
        Some(Built { address: address_of(&self.path)?, variant: self.variant, home: Home::File(Stamp::of(&self.path)) })
    }
}

/// SQLite takes no locks: a database has one builder, and after that nobody writes to it. It refuses a host in a URI, so
/// that of a network path goes into the path.
fn address_of(path: &Path) -> Option<String> {
    let url = Url::from_file_path(path).ok()?;
    let host = url.host_str().map(|host| format!("//{host}")).unwrap_or_default();
    Some(format!("file://{host}{}?nolock=1", url.path()))
}

fn age(path: &Path) -> Duration {
    path.metadata().and_then(|file| file.modified()).map_or(Duration::MAX, |time| time.elapsed().unwrap_or_default())
}

/// Whether the file is as long as its SQLite header says. It is opened for writing, as a run will open it.
fn is_whole(path: &Path) -> io::Result<bool> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let mut header = [0; 32];
    file.read_exact(&mut header)?;
    let page_bytes = u16::from_be_bytes([header[16], header[17]]);
    let pages = u32::from_be_bytes([header[28], header[29], header[30], header[31]]);
    Ok(header.starts_with(b"SQLite format 3\0") && file.metadata()?.len() == u64::from(page_bytes) * u64::from(pages))
}
