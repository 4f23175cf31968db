//! Tells when something in the workspace changed on disk.

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

/// A save by another editor, or a checkout, is a burst of events with the file missing or half-written in between.
const QUIET: Duration = Duration::from_millis(60);
const LONGEST_BURST: usize = 2000;

/// Watches folders rather than files, since editors save by renaming. Dropping it ends the watch and its thread.
pub struct Watcher {
    inner: RecommendedWatcher,
    /// The folder that is watched to any depth.
    covered: Option<PathBuf>,
}

impl Watcher {
    pub fn start(root: &Path, recursive: bool, changed: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let (sender, events) = mpsc::channel();
        let top = root.to_owned();
        let handler = move |event: notify::Result<Event>| {
            let ignored = |event: Event| {
                let is_unlisted = |path: &PathBuf| path.strip_prefix(&top).is_ok_and(super::listing::is_unlisted);
                !event.paths.is_empty() && event.paths.iter().all(is_unlisted)
            };
            if !event.is_ok_and(ignored) {
                let _ = sender.send(());
            }
        };
        // Reads are left out, or looking at the files would wake the watcher again.
        let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let mut inner = RecommendedWatcher::new(handler, config)?;
        inner.watch(root, if recursive { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })?;
        std::thread::spawn(move || {
            while events.recv().is_ok() {
                std::iter::from_fn(|| events.recv_timeout(QUIET).ok()).take(LONGEST_BURST).for_each(drop);
                changed();
            }
        });
        Ok(Self { inner, covered: recursive.then(|| root.to_owned()) })
    }

    /// Watches the folder that a file really is in, as for a link. If that fails, a save still checks the disk first.
    pub fn cover(&mut self, path: &Path) {
        let is_covered = |target: &PathBuf| self.covered.as_ref().is_some_and(|root| target.starts_with(root));
        let target = dunce::canonicalize(path).ok().filter(|target| !is_covered(target));
        if let Some(folder) = target.as_deref().and_then(Path::parent) {
            let _ = self.inner.watch(folder, RecursiveMode::NonRecursive);
        }
    }
}
