//! Opening and closing workspaces, and remembering which were open.

use super::Desk;
use super::drafts::Drafts;
use super::views::{OpenedWorkspace, RecentEntry, Shelf};
use super::watcher::Watcher;
use crate::{Launch, Studio};
use mode_syntax::{Fault, fault};
use mode_workspace::examples;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const RECENT: &str = "recent-workspaces";
const LAST_OPEN: &str = "open-workspace";
const MOST_RECENT: usize = 20;

/// What the command line named, or else what was open last.
pub fn open_at_start(studio: &Arc<Studio>) -> Result<Option<OpenedWorkspace>, Fault> {
    let Launch { path, example } = std::mem::take(&mut *studio.launch.lock());
    let last = || studio.store().value::<PathBuf>(LAST_OPEN).ok().flatten().filter(|path| path.exists());
    match example {
        Some(name) => open_example(studio, &name).map(Some),
        None => path.or_else(last).map(|path| open(studio, &path)).transpose(),
    }
}

pub fn open_example(studio: &Arc<Studio>, name: &str) -> Result<OpenedWorkspace, Fault> {
    open(studio, &examples::install(name, studio.data_dir())?)
}

pub fn open(studio: &Arc<Studio>, path: &Path) -> Result<OpenedWorkspace, Fault> {
    let desk = Desk::open(studio, path)?;
    watch(studio, &desk);
    *studio.desk.lock() = Some(desk.clone());
    if let Err(fault) = remember(studio, &desk.path) {
        studio.notice(fault);
    }
    let first_file = desk.workspace().project().files.first().map(|file| file.name.to_string());
    Ok(OpenedWorkspace {
        view: desk.view(),
        drafts: Drafts::list(&desk, studio),
        asked_for: desk.name_of(path),
        first_file,
    })
}

pub fn close(studio: &Studio) -> Result<(), Fault> {
    *studio.desk.lock() = None;
    studio.store().delete_setting(LAST_OPEN)
}

fn watch(studio: &Arc<Studio>, desk: &Arc<Desk>) {
    let (weak_studio, weak_desk) = (Arc::downgrade(studio), Arc::downgrade(desk));
    let changed = move || {
        if let (Some(studio), Some(desk)) = (weak_studio.upgrade(), weak_desk.upgrade()) {
            desk.refresh(&studio, false);
        }
    };
    match Watcher::start(&desk.root, !desk.is_lone(), changed) {
        Ok(watcher) => *desk.watcher.lock() = Some(watcher),
        Err(error) => studio.notice(fault!(
            "cannot-watch",
            "无法监视文件夹，磁盘上的修改只在切回窗口或保存时才会被发现：{error}",
            "The folder cannot be watched, so changes on disk are noticed only on saving or returning to the window: {error}"
        )),
    }
}

fn recent_paths(studio: &Studio) -> Vec<PathBuf> {
    studio.store().value(RECENT).ok().flatten().unwrap_or_default()
}

fn remember(studio: &Studio, path: &Path) -> Result<(), Fault> {
    let others = recent_paths(studio).into_iter().filter(|other| other != path);
    let recent: Vec<_> = std::iter::once(path.to_owned()).chain(others).take(MOST_RECENT).collect();
    studio.store().set_value(RECENT, &recent)?;
    studio.store().set_value(LAST_OPEN, &path)
}

pub fn shelf(studio: &Studio) -> Shelf {
    let recent = recent_paths(studio).into_iter().filter(|path| path.exists()).map(|path| RecentEntry {
        name: path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
        folder: path.is_dir(),
        path,
    });
    Shelf { recent: recent.collect(), examples: examples::list() }
}
