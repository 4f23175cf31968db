//! The two files of a snapshot. A first and a last line tell them from the user's own, and show an edit.

use super::choices::Choices;
use crate::editing::{patch, to_value};
use crate::{STAND_INS_FOLDER, Workspace, write_atomically};
use mode_engine::digest;
use mode_sql::Dialect;
use mode_syntax::{Fault, fault};
use mode_world::files::read_text;
use std::io::Read;

const HEADING: &str = "Mode Studio snapshot, format 1. Taking a snapshot again replaces this file.";
const ENDING: &str = "End of snapshot";
const MOST_NAMES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Absent,
    AsWritten,
    Edited,
    UsersOwn,
}

#[derive(Clone, Debug)]
pub(super) struct SnapshotFile {
    /// Relative to the workspace.
    pub name: String,
    folder: &'static str,
    comment: &'static str,
    state: State,
}

impl SnapshotFile {
    pub fn for_rows(workspace: &Workspace) -> Result<Self, Fault> {
        Self::find(workspace, "data", "sql", "--")
    }

    pub fn for_answers(workspace: &Workspace) -> Result<Self, Fault> {
        Self::find(workspace, STAND_INS_FOLDER, "toml", "#")
    }

    /// The earlier snapshot's file, or else the first free name.
    fn find(
        workspace: &Workspace,
        folder: &'static str,
        extension: &str,
        comment: &'static str,
    ) -> Result<Self, Fault> {
        let numbered = (1..=MOST_NAMES).map(|number| {
            let suffix = if number == 1 { String::new() } else { format!("-{number}") };
            let name = format!("{folder}/snapshot{suffix}.{extension}");
            Self { state: state_of(workspace, &name, comment), name, folder, comment }
        });
        let usable = numbered.filter(|file| file.state != State::UsersOwn);
        usable.min_by_key(|file| file.state == State::Absent).ok_or_else(|| {
            fault!("file-exists", "{folder} 里没有空闲的文件名可给快照用", "{folder} has no free name for the snapshot")
        })
    }

    pub fn is_edited(&self) -> bool {
        self.state == State::Edited
    }

    /// `body` is whole lines.
    pub fn sealed(&self, body: &str) -> String {
        let text = format!("{} {HEADING}\n{body}\n", self.comment);
        format!("{text}{} {ENDING} {}\n", self.comment, digest(&text))
    }
}

/// Whether a script is a snapshot's, edited or not. Only its beginning is read.
pub(crate) fn is_snapshot_script(path: &std::path::Path) -> bool {
    let heading = format!("-- {HEADING}");
    let with_mark = heading.len() + '\u{FEFF}'.len_utf8();
    let mut start = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(with_mark as u64).read_to_end(&mut start));
    read.is_ok() && String::from_utf8_lossy(&start).trim_start_matches('\u{FEFF}').starts_with(&heading)
}

fn state_of(workspace: &Workspace, name: &str, comment: &str) -> State {
    let path = workspace.root().join(name);
    match path.symlink_metadata() {
        Err(_) => return State::Absent,
        Ok(found) if !found.is_file() => return State::UsersOwn,
        Ok(_) => {}
    }
    let text = read_text(&path).map(|decoded| decoded.text).unwrap_or_default();
    match text.rsplit_once(&format!("{comment} {ENDING} ")) {
        _ if !text.starts_with(&format!("{comment} {HEADING}")) => State::UsersOwn,
        Some((sealed, seal)) if digest(sealed) == seal.trim() => State::AsWritten,
        _ => State::Edited,
    }
}

/// Writes the files and the settings, or leaves all of them as they were. A file with no text is removed.
pub(super) fn commit(
    workspace: &Workspace,
    [rows, answers]: [(&SnapshotFile, Option<String>); 2],
    choices: &Choices,
    dialect: Dialect,
) -> Result<(), Fault> {
    let mut earlier = Vec::new();
    let mut write_all = || {
        for (file, text) in [&rows, &answers] {
            // A link in a workspace from someone else must not lead the write outside it.
            if workspace.root().join(file.folder).symlink_metadata().is_ok() {
                workspace.files().path(file.folder)?;
            }
            let path = workspace.root().join(&file.name);
            let old = (file.state != State::Absent).then(|| std::fs::read(&path)).transpose();
            let old = old.map_err(|error| Fault::io(&path, error))?;
            put(&path, text.as_ref().map(String::as_bytes))?;
            earlier.push((path, old));
        }
        remember(workspace, rows.0, choices, dialect)
    };
    write_all().map_err(|fault| {
        let restored: Vec<_> = earlier.iter().map(|(path, old)| put(path, old.as_deref())).collect();
        restored.into_iter().find_map(Result::err).map_or(fault.clone(), |second| second.within(fault.message))
    })
}

fn put(path: &std::path::Path, bytes: Option<&[u8]>) -> Result<(), Fault> {
    match bytes {
        Some(bytes) => write_atomically(path, bytes),
        None if path.exists() => std::fs::remove_file(path).map_err(|error| Fault::io(path, error)),
        None => Ok(()),
    }
}

fn remember(workspace: &Workspace, rows: &SnapshotFile, choices: &Choices, dialect: Dialect) -> Result<(), Fault> {
    let (settings, root) = (workspace.settings(), workspace.root());
    let is_listed =
        settings.data.iter().any(|entry| [rows.folder, &rows.name].iter().any(|it| root.join(it) == root.join(entry)));
    let data: Vec<&String> = settings.data.iter().chain((!is_listed).then_some(&rows.name)).collect();
    let mut choices = choices.clone();
    choices.retain(|_, choice| *choice != Default::default());
    let changes = [
        ("dialect", to_value(&settings.dialect)?, to_value(&dialect)?),
        ("data", to_value(&settings.data)?, to_value(&data)?),
        ("snapshot", to_value(&settings.snapshot)?, to_value(&choices)?),
    ];
    let edited = workspace.edit_settings(|document| {
        for (key, old, new) in changes.iter().filter(|(_, old, new)| old != new) {
            let old = document.contains_key(key).then_some(old);
            patch(document.as_item_mut(), key, old, new)?;
        }
        Ok(())
    });
    edited.map(drop)
}
