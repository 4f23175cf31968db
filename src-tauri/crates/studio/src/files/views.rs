//! What the UI is told of a workspace.

use super::document::DocumentStatus;
use super::listing::FileEntry;
use mode_syntax::{Loc, ProfileId, Project};
use mode_workspace::examples::Example;
use serde::Serialize;
use std::collections::HashSet;
use std::path::PathBuf;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkspaceView {
    /// What was opened: the root, or a lone file in it.
    pub path: PathBuf,
    pub root: PathBuf,
    pub name: String,
    pub lone: bool,
    pub files: Vec<FileEntry>,
    /// The folder holds more than the tree can list.
    pub has_more_files: bool,
    pub modes: Vec<ModeEntry>,
    pub default_mode: Option<String>,
    pub profile: ProfileId,
    pub profile_chosen: bool,
}

/// Something that a chat can be started with.
#[derive(Serialize, TS)]
pub struct ModeEntry {
    name: String,
    description: String,
    router: bool,
    pub loc: Loc,
}

impl ModeEntry {
    pub fn list(project: &Project) -> Vec<Self> {
        let mut seen = HashSet::new();
        let mut entries = Vec::new();
        for file in &project.files {
            let routers = file.document.routers().map(|router| (router.0, true));
            for (element, router) in routers.chain(file.document.modes().map(|mode| (mode.0, false))) {
                let (name, description) = (element.name().into_owned(), element.description().into_owned());
                if !name.is_empty() && seen.insert(name.clone()) {
                    entries.push(Self { name, description, router, loc: file.loc(element.tag_name_span()) });
                }
            }
        }
        entries
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OpenedWorkspace {
    pub view: WorkspaceView,
    /// Files with unsaved text from last time.
    pub drafts: Vec<String>,
    /// The file that was named, when it was not a folder.
    pub asked_for: Option<String>,
    /// What to show when there are no tabs to restore.
    pub first_file: Option<String>,
}

#[derive(Serialize, TS)]
pub struct OpenedDocument {
    pub text: String,
    pub status: DocumentStatus,
    /// The text is a draft.
    pub recovered: bool,
}

/// What the welcome page offers.
#[derive(Serialize, TS)]
pub struct Shelf {
    pub recent: Vec<RecentEntry>,
    pub examples: Vec<Example>,
}

#[derive(Serialize, TS)]
pub struct RecentEntry {
    pub name: String,
    pub path: PathBuf,
    pub folder: bool,
}

#[derive(Serialize, TS)]
pub struct WorkspaceChanged {
    pub view: WorkspaceView,
}

/// A form has changed studio.toml in the editor, and did not save it, because it has other unsaved text.
#[derive(Serialize, TS)]
pub struct SettingsLeftUnsaved;

/// An open file's standing with the disk has changed, or a form has changed its text.
#[derive(Serialize, TS)]
pub struct DiskChanged {
    pub file: String,
}
