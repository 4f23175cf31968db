//! Finds workspaces and mode files on disk.

use crate::settings::SETTINGS_FILE;
use mode_syntax::{Document, Tag};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub(crate) fn has_settings(folder: &Path) -> bool {
    folder.join(SETTINGS_FILE).is_file()
}

/// In name order, without hidden folders and those that builds fill.
fn walk(folder: &Path, depth: usize, enters: impl Fn(&Path) -> bool) -> impl Iterator<Item = DirEntry> {
    let is_wanted = move |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_skipped_folder = || matches!(&*name, "node_modules" | "target") || !enters(entry.path());
        entry.depth() == 0 || !(name.starts_with('.') || (entry.file_type().is_dir() && is_skipped_folder()))
    };
    WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter().filter_entry(is_wanted).flatten()
}

/// The files of one kind that belong to a folder, and not to a workspace within it.
pub(crate) fn files_in(folder: &Path, depth: usize, extension: &str) -> Vec<PathBuf> {
    let paths = walk(folder, depth, |inner| !has_settings(inner)).map(DirEntry::into_path);
    paths
        .filter(|path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) && path.is_file())
        .collect()
}

/// What to open, to cover a path: itself, and every folder below it that has its own `studio.toml`.
pub fn find_workspaces(path: &Path) -> Vec<PathBuf> {
    let inner = walk(path, usize::MAX, |_| true).filter(|entry| entry.depth() > 0 && entry.file_type().is_dir());
    std::iter::once(path.into()).chain(inner.map(DirEntry::into_path).filter(|folder| has_settings(folder))).collect()
}

/// Sets a mode file, however broken, apart from the other XML of a project.
pub fn is_mode_file(document: &Document) -> bool {
    document.root().is_some_and(|root| matches!(root.tag(), Tag::Modes | Tag::Mode))
        || document.routers().next().is_some()
        || document.modes().any(|mode| mode.steps().next().is_some())
}

/// Whether a file begins like a mode file, however large or damaged it is. One that cannot be opened may be one.
pub(crate) fn may_be_mode_file(path: &Path) -> bool {
    const BEGINNING: u64 = 64 << 10;
    let mut bytes = Vec::new();
    if File::open(path).and_then(|file| file.take(BEGINNING).read_to_end(&mut bytes)).is_err() {
        return true;
    }
    // Without its zeros, the markup of UTF-16 reads as ASCII too.
    bytes.retain(|&byte| byte != 0);
    is_mode_file(&Document::parse(String::from_utf8_lossy(&bytes)))
}

/// A path inside `root`, as the workspace names it.
pub fn name_in(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
