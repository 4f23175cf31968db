//! The one owner of `studio.toml` in the window. A form's change goes to the editor's text if the file is open.

use super::Desk;
use super::edits;
use super::views::{DiskChanged, SettingsLeftUnsaved};
use crate::Studio;
use mode_syntax::{Fault, fault};
use mode_workspace::{Rewrite, SETTINGS_FILE, SettingsOwner, Workspace};
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

const MOST_UNDOS: usize = 50;

pub struct SettingsFile {
    desk: Weak<Desk>,
    studio: Weak<Studio>,
    /// The newest is last. Locked throughout a change, so that two at once cannot lose one.
    history: Mutex<VecDeque<Change>>,
}

struct Change {
    before: String,
    after: String,
}

impl SettingsFile {
    pub fn new(desk: Weak<Desk>, studio: &Arc<Studio>) -> Self {
        Self { desk, studio: Arc::downgrade(studio), history: Mutex::default() }
    }

    fn apply(&self, workspace: &Workspace, rewrite: Rewrite<'_>) -> Result<String, Fault> {
        // A turn may end just after its workspace was closed.
        let (Some(desk), Some(studio)) = (self.desk.upgrade(), self.studio.upgrade()) else {
            return workspace.rewrite_settings_on_disk(rewrite);
        };
        desk.then_reread(&studio, || {
            let mut documents = desk.documents.lock();
            let Some(document) = documents.get_mut(SETTINGS_FILE) else {
                return workspace.rewrite_settings_on_disk(rewrite);
            };
            let rewritten = document.rewrite(rewrite);
            studio.emit(&DiskChanged { file: SETTINGS_FILE.into() });
            if rewritten.is_ok() && document.is_edited() {
                studio.emit(&SettingsLeftUnsaved);
            }
            rewritten.map(|()| document.text.to_string())
        })
    }

    /// Takes back the last change that a form made, and leaves what has been typed since.
    pub fn undo(&self, workspace: &Workspace) -> Result<(), Fault> {
        let mut history = self.history.lock();
        let nothing =
            || fault!("nothing-to-undo", "studio.toml 没有可撤销的修改", "There is no change to studio.toml to undo");
        let Change { before, after } = history.back().ok_or_else(nothing)?;
        let take_back = |now: &str| {
            let merged = edits::merge(after, now, before);
            match merged.has_conflict {
                false => Ok(merged.text),
                true => Err(fault!(
                    "edited-since",
                    "没有撤销：studio.toml 的这几行之后又改过了。请在编辑器里修改",
                    "Nothing was undone, because those lines of studio.toml have been edited since. Change them in the editor"
                )),
            }
        };
        self.apply(workspace, Box::new(take_back))?;
        history.pop_back();
        Ok(())
    }
}

impl SettingsOwner for SettingsFile {
    fn rewrite(&self, workspace: &Workspace, rewrite: Rewrite<'_>) -> Result<String, Fault> {
        let mut history = self.history.lock();
        let mut before = String::new();
        let noting = |text: &str| {
            before = text.to_owned();
            rewrite(text)
        };
        let after = self.apply(workspace, Box::new(noting))?;
        if before != after {
            history.push_back(Change { before, after: after.clone() });
        }
        if history.len() > MOST_UNDOS {
            history.pop_front();
        }
        Ok(after)
    }
}
