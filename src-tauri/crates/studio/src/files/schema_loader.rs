//! Loads sample data for the editor's sake, so that typing never waits for it.

use super::Desk;
use super::views::WorkspaceChanged;
use crate::Studio;
use mode_workspace::Workspace;
use parking_lot::Mutex;
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

pub struct SchemaLoader {
    desk: Weak<Desk>,
    studio: Weak<Studio>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl SchemaLoader {
    pub fn new(desk: Weak<Desk>, studio: &Arc<Studio>) -> Self {
        Self { desk, studio: Arc::downgrade(studio), thread: Mutex::default() }
    }

    /// Unless the schema is known or on its way. When it arrives, the window is told to ask for its problems again.
    pub fn start(&self, workspace: &Arc<Workspace>) {
        let mut thread = self.thread.lock();
        if thread.as_ref().is_some_and(|thread| !thread.is_finished()) || !workspace.awaits_schema() {
            return;
        }
        let (workspace, desk, studio) = (workspace.clone(), self.desk.clone(), self.studio.clone());
        *thread = Some(std::thread::spawn(move || {
            if workspace.load_schema()
                && !workspace.awaits_schema()
                && let (Some(desk), Some(studio)) = (desk.upgrade(), studio.upgrade())
            {
                studio.emit(&WorkspaceChanged { view: desk.view() });
            }
        }));
    }
}
