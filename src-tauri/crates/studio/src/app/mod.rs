//! Start-up, preferences and the window's own life.

pub(crate) mod commands;
mod startup;

use crate::Studio;
use mode_syntax::Fault;
use serde::Serialize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use ts_rs::TS;

/// Something went wrong in the background.
#[derive(Serialize, TS)]
pub struct Notice {
    pub fault: Fault,
}

#[derive(Serialize, TS)]
pub struct Dropped {
    path: PathBuf,
    /// Those of the dropped files that can be sample data.
    data: Vec<PathBuf>,
}

#[derive(Serialize, TS)]
pub struct CloseRequested;

#[derive(Default)]
struct Closing {
    unanswered: AtomicBool,
}

impl Studio {
    /// True if the window has to stay open while the UI asks about unsaved text, or has a turn stored. A UI that
    /// never saw the last request is hung, and is not waited for again: the drafts keep its text.
    pub fn ask_before_closing(self: &Arc<Self>) -> bool {
        let is_playing = || crate::chat::session(self).read(|current| current.is_playing);
        let has_unsaved = self.desk().is_ok_and(|desk| desk.has_unsaved() || is_playing());
        let asks = has_unsaved && !self.state::<Closing>().unanswered.swap(true, Ordering::Relaxed);
        if asks {
            self.emit(&CloseRequested);
        }
        asks
    }

    /// Files were dragged onto the window.
    pub fn dropped(&self, paths: &[PathBuf]) {
        if let Some(path) = paths.iter().find(|path| path.to_str().is_some()) {
            let is_data = |path: &&PathBuf| path.to_str().is_some() && mode_workspace::needs::is_sample_file(path);
            self.emit(&Dropped { path: path.clone(), data: paths.iter().filter(is_data).cloned().collect() });
        }
    }

    pub(crate) fn notice(&self, fault: Fault) {
        self.emit(&Notice { fault });
    }
}
