//! What the first paint needs. It is gathered while the web view starts, which takes far longer.

use crate::Studio;
use crate::files::{self, OpenedWorkspace};
use mode_syntax::Fault;
use parking_lot::Mutex;
use serde::Serialize;
use std::sync::Arc;
use std::thread::JoinHandle;
use ts_rs::TS;

pub(super) const PREFERENCES: &str = "window.";

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Startup {
    /// Keys, each with its value as JSON text.
    preferences: Vec<(String, String)>,
    workspace: Option<OpenedWorkspace>,
    open_fault: Option<Fault>,
    store_fault: Option<Fault>,
}

#[derive(Default)]
struct Gathering(Mutex<Option<JoinHandle<Startup>>>);

impl Studio {
    /// Opens the store and the workspace in the background.
    pub fn prepare(self: &Arc<Self>) {
        let studio = self.clone();
        *self.state::<Gathering>().0.lock() = Some(std::thread::spawn(move || Startup::gather(&studio)));
    }
}

impl Startup {
    pub(super) fn of(studio: &Arc<Studio>) -> Self {
        let gathering = studio.state::<Gathering>().0.lock().take();
        gathering.and_then(|thread| thread.join().ok()).unwrap_or_else(|| Self::gather(studio))
    }

    fn gather(studio: &Arc<Studio>) -> Self {
        let (workspace, open_fault) = match files::open_at_start(studio) {
            Ok(workspace) => (workspace, None),
            Err(fault) => (None, Some(fault)),
        };
        let preferences = studio.store().entries(PREFERENCES).unwrap_or_default();
        Self { preferences, workspace, open_fault, store_fault: studio.store_fault() }
    }
}
