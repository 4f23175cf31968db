//! The files of a workspace, as the tree shows them.

use mode_workspace::{SETTINGS_FILE, Workspace};
use mode_world::stand_ins::ANSWERS_FOLDER;
use serde::Serialize;
use std::path::Path;
use std::time::SystemTime;
use ts_rs::TS;
use walkdir::{DirEntry, WalkDir};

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
pub fn list(workspace: &Workspace) -> Vec<FileEntry> {
    let own = workspace.opened_file().map(|_| own_entries(workspace));
    let is_wanted = |entry: &DirEntry| match &own {
        Some(names) if entry.depth() == 1 => names.iter().any(|name| entry.file_name() == *name),
        _ => !is_unlisted(entry.file_name().as_ref()),
    };
    let order = |entry: &DirEntry| (!entry.file_type().is_dir(), entry.file_name().to_ascii_lowercase());
    let walk = WalkDir::new(workspace.root()).min_depth(1).sort_by_key(order).into_iter().filter_entry(is_wanted);
    walk.flatten().take(MOST_ENTRIES).filter_map(|entry| describe(workspace.root(), entry.path())).collect()
}

/// A lone file may lie among downloads. These are the top-level entries that have to do with it.
fn own_entries(workspace: &Workspace) -> Vec<&str> {
    let modes = workspace.project().files.iter().map(|file| &*file.name);
    let named = modes.chain(workspace.settings().data.iter().map(String::as_str));
    named.filter_map(|name| name.split('/').next()).chain(STUDIO_ENTRIES).collect()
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
