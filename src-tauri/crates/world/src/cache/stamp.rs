//! Tells whether a file has changed, without reading it.

use serde::{Deserialize, Serialize};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// File systems round a file's time: most to a tick of the system's clock, FAT to two seconds.
const FINE_TICK: Duration = Duration::from_millis(20);
const COARSE_TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub path: PathBuf,
    /// `None` if there is no such file.
    state: Option<State>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct State {
    bytes: u64,
    /// Since 1970.
    modified: Duration,
    /// A time that a copy or an archive cannot put back, as they can the other.
    replaced: Duration,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let state = path.metadata().ok().map(|found| State {
            bytes: found.len(),
            modified: since_1970(found.modified()),
            replaced: replaced(&found),
        });
        Self { path: path.into(), state }
    }

    pub fn is_current(&self) -> bool {
        *self == Self::of(&self.path)
    }

    /// All but the path, for a key.
    pub(super) fn numbers(&self) -> [u64; 3] {
        let numbers = |state: &State| [state.bytes, state.modified.as_nanos() as u64, state.replaced.as_nanos() as u64];
        self.state.as_ref().map_or([u64::MAX; 3], numbers)
    }

    /// A second write within one tick would leave the stamp as it is, so a file is read only after its tick has ended.
    pub(super) fn wait_until_settled(&self) {
        let Some(state) = &self.state else { return };
        let written = state.modified.max(state.replaced);
        let tick = if written.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
        if let Some(age) = since_1970(Ok(SystemTime::now())).checked_sub(written) {
            std::thread::sleep(tick.saturating_sub(age));
        }
    }
}

fn since_1970(time: std::io::Result<SystemTime>) -> Duration {
    time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default()
}

#[cfg(unix)]
fn replaced(file: &Metadata) -> Duration {
    use std::os::unix::fs::MetadataExt;
    Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}

#[cfg(not(unix))]
fn replaced(file: &Metadata) -> Duration {
    since_1970(file.created())
}
