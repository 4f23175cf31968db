//! The chat that the window works on: sending, stepping, answering and forking.

pub(crate) mod commands;
mod update;

use crate::Studio;
use commands::ChatChanged;
use mode_debugger::{Notice, Session, Setup};
use mode_syntax::Fault;
use mode_workspace::{Run, StageOptions, Workspace, environments};
use std::sync::{Arc, OnceLock};

/// Scripted replies stream at about a fast model's pace, in characters a second.
const PACE: u32 = 240;

#[derive(Default)]
struct OpenChat(OnceLock<Arc<Session>>);

/// A paused turn must not outlive its workspace.
impl Drop for OpenChat {
    fn drop(&mut self) {
        self.0.get().inspect(|session| session.stop());
    }
}

pub(crate) fn session(studio: &Arc<Studio>) -> Arc<Session> {
    let create = || {
        let weak = Arc::downgrade(studio);
        let session = Session::new(move |notice| match (weak.upgrade(), notice) {
            (Some(studio), Notice::Changed) => studio.emit(&ChatChanged),
            (Some(studio), Notice::FilesChanged) => studio.refresh(),
            (None, _) => {}
        });
        session.set_breakpoints(crate::debug::breakpoints(studio).unwrap_or_default());
        Arc::new(session)
    };
    studio.workspace_state::<OpenChat>().0.get_or_init(create).clone()
}

/// Stops a turn that is playing or paused, and waits until it is stored.
pub(crate) async fn end_turn(studio: &Arc<Studio>) {
    if studio.desk().is_ok() {
        session(studio).open(Run::default()).await;
    }
}

/// A copy of the current run if it has this id, or else the stored one.
pub(crate) fn run(studio: &Arc<Studio>, id: &str) -> Result<Run, Fault> {
    let current = session(studio).read(|current| (current.run.id == id).then(|| current.run.clone()));
    current.map_or_else(|| studio.store().run(id), Ok)
}

/// The chosen environment's host and parameters, with nothing live. It does not touch the keychain.
pub(crate) fn offline_options(studio: &Studio, workspace: &Workspace) -> Result<StageOptions, Fault> {
    let active = environments::active(studio.store(), workspace.root())?.unwrap_or_default();
    Ok(StageOptions::offline_in(workspace, &active))
}

fn setup(studio: &Studio, is_attended: bool, starts_paused: bool) -> Result<Setup, Fault> {
    let (workspace, store) = (Workspace::clone(&*studio.workspace()?), studio.store().clone());
    let options = match is_attended {
        true => StageOptions { pace: Some(PACE), ..StageOptions::chosen(&store, &workspace)? },
        false => offline_options(studio, &workspace)?,
    };
    Ok(Setup { workspace, store, options, is_attended, starts_paused })
}
