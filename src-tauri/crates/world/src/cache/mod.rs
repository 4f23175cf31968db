//! Databases that are built from a user's files: once, on disk, for every run and every process.
//!
//! A database never changes once it is built. Its name is a digest of all that it was made from, so a changed file
//! asks for another name, and the old database is removed.

mod folder;
mod stamp;

pub(crate) use stamp::Stamp;

use crate::database::{STORAGE_FAILED, Stop, plain_fault};
use folder::Folder;
use mode_syntax::Fault;
use parking_lot::Mutex;
use rusqlite::Connection;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// The version of the folder's layout. What is inside a database is versioned by the fingerprint of the code.
const FORMAT: u32 = 1;
/// How many sets of files a process remembers, and how many variants of each are kept.
const KEPT_SHELVES: usize = 16;
const KEPT_VARIANTS: usize = 4;
/// How often one who waits for another's build looks whether it was stopped.
const PATIENCE: Duration = Duration::from_millis(20);

static SHARED: OnceLock<Cache> = OnceLock::new();

/// Clones share it. The default one has no folder, and keeps its databases in memory.
#[derive(Clone, Default)]
pub struct Cache {
    folder: Option<Folder>,
    /// The latest first.
    shelves: Arc<Mutex<Vec<(String, SharedShelf)>>>,
}

/// Locked during a build, so that runs which start together build once.
type SharedShelf = Arc<Mutex<Shelf>>;

/// What this process has of one set of files.
#[derive(Default)]
struct Shelf {
    version: String,
    /// The latest first.
    built: Vec<Arc<Built>>,
    fault: Option<Fault>,
}

/// What a database is made from.
pub(crate) struct Recipe {
    /// Stays the same while the files are edited.
    slot: String,
    /// Changes with every edit.
    version: String,
    sources: Vec<Stamp>,
}

/// How one kind of database is built and recognised.
pub(crate) trait Maker {
    /// Fills the empty database at `address`. The same files may give several, such as one for each clock: the result
    /// names this variant, in characters that suit a file name.
    fn build(&self, address: &str) -> Result<String, Fault>;

    fn accepts(&self, _variant: &str) -> bool {
        true
    }
}

pub(crate) struct Built {
    /// A URI for SQLite, with a query to which more can be added.
    pub address: String,
    pub variant: String,
    home: Home,
}

enum Home {
    File(Stamp),
    /// SQLite frees the data when its last connection closes.
    Memory {
        _keeper: Mutex<Connection>,
    },
}

impl Recipe {
    /// `name` says which files are meant, and `settings` is all else that decides what is made of them.
    pub fn new(name: &str, settings: &str, sources: Vec<Stamp>) -> Self {
        let short = |hasher: Sha256| hex::encode(&hasher.finalize()[..12]);
        let code = env!("CODE_FINGERPRINT");
        let mut version = Sha256::new_with_prefix(format!("{code} {} {settings}\0", rusqlite::version()));
        for source in &sources {
            version.update(source.path.as_os_str().as_encoded_bytes());
            version.update([0]);
            source.numbers().iter().for_each(|number| version.update(number.to_le_bytes()));
        }
        Self { slot: short(Sha256::new_with_prefix(format!("{FORMAT} {name}"))), version: short(version), sources }
    }
}

impl Built {
    pub fn read_only_address(&self) -> String {
        format!("{}&mode=ro", self.address)
    }

    /// Another process may have swept it away.
    fn is_there(&self) -> bool {
        match &self.home {
            Home::File(stamp) => stamp.is_current(),
            Home::Memory { .. } => true,
        }
    }
}

impl Cache {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: std::path::absolute(folder).ok().map(Folder::new), shelves: Arc::default() }
    }

    /// Makes `cache` in the user's data folder the shared one. A program calls it once, before it loads anything.
    pub fn install(data_folder: PathBuf) {
        SHARED.get_or_init(|| Self::in_folder(&data_folder.join("cache")));
    }

    pub fn shared() -> Self {
        SHARED.get_or_init(Self::default).clone()
    }

    /// Removes what was made from files that have since changed or gone, unless that was done within the hour.
    pub fn sweep_if_due(&self) {
        self.folder.iter().for_each(Folder::sweep_if_due);
    }

    /// The database of a recipe, which is built if nobody has built it yet.
    pub(crate) fn get(&self, recipe: &Recipe, maker: &dyn Maker, stop: &Stop) -> Result<Arc<Built>, Fault> {
        let shelf = self.shelf(&recipe.slot);
        let mut shelf = loop {
            match shelf.try_lock_for(PATIENCE) {
                Some(shelf) => break shelf,
                None => stop.check()?,
            }
        };
        if let Some(built) = shelf.find(recipe, maker) {
            return Ok(built);
        }
        if let Some(fault) = &shelf.fault {
            return Err(fault.clone());
        }
        let outcome = self.find_or_build(recipe, maker, stop).map(Arc::new);
        match &outcome {
            Ok(built) => {
                shelf.built.insert(0, built.clone());
                shelf.built.truncate(KEPT_VARIANTS);
            }
            // The next run tries again: a file may only have been locked by the program that has it open.
            Err(fault) if stop.is_set() || fault.code == "io" => {}
            Err(fault) => shelf.fault = Some(fault.clone()),
        }
        outcome
    }

    /// As `get`, but it neither builds nor waits.
    pub(crate) fn peek(&self, recipe: &Recipe, maker: &dyn Maker) -> Option<Arc<Built>> {
        let known = self.shelf(&recipe.slot).try_lock()?.find(recipe, maker);
        known.or_else(|| self.folder.as_ref()?.find(recipe, maker).map(Arc::new))
    }

    fn shelf(&self, slot: &str) -> SharedShelf {
        let mut shelves = self.shelves.lock();
        let known = shelves.iter().position(|(known, _)| known == slot);
        let entry = known.map_or_else(|| (slot.to_owned(), Arc::default()), |at| shelves.remove(at));
        shelves.insert(0, entry.clone());
        shelves.truncate(KEPT_SHELVES);
        entry.1
    }

    fn find_or_build(&self, recipe: &Recipe, maker: &dyn Maker, stop: &Stop) -> Result<Built, Fault> {
        if let Some(built) = self.folder.as_ref().and_then(|folder| folder.find(recipe, maker)) {
            return Ok(built);
        }
        recipe.sources.iter().for_each(Stamp::wait_until_settled);
        match self.folder.as_ref().map(|folder| folder.build(recipe, maker, stop)) {
            // The folder is read-only, or the disk is full.
            Some(Err(fault)) if fault.code == STORAGE_FAILED => build_in_memory(maker),
            Some(outcome) => outcome,
            None => build_in_memory(maker),
        }
    }
}

impl Shelf {
    fn find(&mut self, recipe: &Recipe, maker: &dyn Maker) -> Option<Arc<Built>> {
        if self.version != recipe.version {
            *self = Self { version: recipe.version.clone(), ..Self::default() };
        }
        self.built.retain(|built| built.is_there());
        self.built.iter().find(|built| maker.accepts(&built.variant)).cloned()
    }
}

fn build_in_memory(maker: &dyn Maker) -> Result<Built, Fault> {
    static BUILDS: AtomicU64 = AtomicU64::new(0);
    let address = format!("file:/built-{}?vfs=memdb", BUILDS.fetch_add(1, Ordering::Relaxed));
    let keeper = Connection::open(&address).map_err(plain_fault)?;
    let variant = maker.build(&address)?;
    Ok(Built { address: format!("{address}&nolock=1"), variant, home: Home::Memory { _keeper: Mutex::new(keeper) } })
}
