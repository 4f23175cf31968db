//! The files of a workspace, as the tree shows them.

use mode_workspace::{SETTINGS_FILE, Workspace, remove_if_abandoned};
use mode_world::stand_ins::ANSWERS_FOLDER;
use serde::Serialize;
use std::collections::{HashMap, VecDeque};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;
use ts_rs::TS;
use walkdir::WalkDir;

const MOST_ENTRIES: usize = 20_000;
const STUDIO_ENTRIES: [&str; 6] = [SETTINGS_FILE, ANSWERS_FOLDER, "stand-ins", "scenarios", "recordings", "samples"];

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FileEntry {
    /// Relative to the workspace, with `/` between folders.
    pub path: String,
    pub folder: bool,
    /// Size and time, to tell a real change from an event about nothing.
    #[serde(skip)]
    stamp: Option<(u64, SystemTime)>,
}

/// Hidden files, editors' backups, and folders that tools fill.
pub fn is_unlisted(relative: &Path) -> bool {
    relative.iter().map(|name| name.to_string_lossy()).any(|name| {
        name.starts_with('.') || name.ends_with('~') || matches!(&*name, "node_modules" | "target" | "__pycache__")
    })
}

/// Depth first, with each folder's folders before its files.
///
/// Where there are too many, the workspace's own files are listed first, and then those nearest the top. The
/// temporary files of saves that were killed are removed on the way.
pub fn list(workspace: &Workspace) -> Vec<FileEntry> {
    let mut listing = Listing { root: workspace.root(), entries: HashMap::new() };
    let modes = workspace.project().files.iter().map(|file| &*file.name);
    let own: Vec<_> = modes.chain(STUDIO_ENTRIES).chain(workspace.settings().data.iter().map(String::as_str)).collect();
    let own = own.into_iter().map(|name| Path::new(name.trim_start_matches("./")));
    let own: Vec<_> = own.filter(|name| name.iter().count() > 0 && is_plain(name)).collect();
    for name in own.iter().flat_map(|name| name.ancestors()).filter(|name| name.iter().count() > 0) {
        listing.add(&workspace.root().join(name));
    }
    listing.add_below(own.iter().map(|name| workspace.root().join(name)));
    if workspace.opened_file().is_some() {
        // A lone file may lie among downloads, so only the top-level entries that have to do with it are listed.
        listing.add_below(own.iter().filter_map(|name| name.iter().next()).map(|top| workspace.root().join(top)));
    } else {
        listing.add_below([workspace.root().to_owned()]);
    }
    let mut entries: Vec<_> = listing.entries.into_values().collect();
    entries.sort_by_cached_key(FileEntry::order);
    entries
}

pub fn is_cut(entries: &[FileEntry]) -> bool {
    entries.len() >= MOST_ENTRIES
}

/// It has no `..`, and does not begin at a root.
fn is_plain(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_)))
}

struct Listing<'r> {
    root: &'r Path,
    entries: HashMap<PathBuf, FileEntry>,
}

impl Listing<'_> {
    fn add(&mut self, path: &Path) {
        if !self.entries.contains_key(path) {
            self.entries.extend(describe(self.root, path).map(|entry| (path.to_owned(), entry)));
        }
    }

    /// Level by level, until the listing is full. A link to a folder is not followed.
    fn add_below(&mut self, folders: impl IntoIterator<Item = PathBuf>) {
        let mut waiting: VecDeque<_> = folders.into_iter().collect();
        while let Some(folder) = waiting.pop_front() {
            for entry in WalkDir::new(folder).follow_root_links(false).min_depth(1).max_depth(1).sort_by_file_name() {
                let Ok(entry) = entry else { continue };
                if self.entries.len() >= MOST_ENTRIES {
                    return;
                }
                if is_unlisted(entry.file_name().as_ref()) {
                    remove_if_abandoned(entry.path());
                    continue;
                }
                self.add(entry.path());
                waiting.extend(entry.file_type().is_dir().then(|| entry.into_path()));
            }
        }
    }
}

impl FileEntry {
    fn order(&self) -> impl Ord + use<> {
        let depth = self.path.matches('/').count();
        let part = |(level, name): (usize, &str)| {
            let is_file = level == depth && !self.folder;
            (is_file, name.to_ascii_lowercase(), name.to_owned())
        };
        self.path.split('/').enumerate().map(part).collect::<Vec<_>>()
    }
}

pub fn name_in(root: &Path, path: &Path) -> Option<String> {
    let names: Option<Vec<_>> = path.strip_prefix(root).ok()?.iter().map(|name| name.to_str()).collect();
    Some(names?.join("/"))
}

fn describe(root: &Path, path: &Path) -> Option<FileEntry> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file() || metadata.is_dir())?;
    let stamp = metadata.modified().ok().filter(|_| metadata.is_file()).map(|time| (metadata.len(), time));
    Some(FileEntry { path: name_in(root, path)?, folder: metadata.is_dir(), stamp })
}
