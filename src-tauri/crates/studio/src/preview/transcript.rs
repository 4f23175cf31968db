//! A run as far as it has got, and the parts of it that its end user sees.

use crate::Studio;
use mode_debugger::Stream;
use mode_debugger::share::RunFile;
use mode_engine::{Detail, Event, TurnRecord};
use mode_syntax::{Attr, Project};
use mode_workspace::{Run, Workspace};
use std::sync::Arc;

const RECORDINGS: &str = "recordings";

pub struct Transcript {
    pub run: Run,
    /// While the last turn is being played: what has arrived of the reply that it waits for.
    pub partial: Option<Stream>,
}

impl Transcript {
    pub fn of(studio: &Arc<Studio>, id: Option<&str>) -> Option<Self> {
        let id = id?;
        let current = crate::chat::session(studio).read(|view| {
            let partial = view.is_playing.then(|| view.stream.clone().unwrap_or_default());
            (view.run.id == id).then(|| Self { run: view.run.clone(), partial })
        });
        // A chat that was reset before its first turn ended has never been stored.
        current.or_else(|| studio.store().run(id).ok().map(|run| Self { run, partial: None }))
    }

    pub fn latest_reply(&self) -> Option<&Event> {
        let replies = self.run.turns.iter().flat_map(TurnRecord::visible_replies);
        replies.filter(|event| event.model_reply().is_some() || event.elapsed_ms.is_none()).last()
    }
}

/// The `showInChat` prompts of a turn that has no outcome yet.
pub fn shown_prompts(turn: &TurnRecord, project: &Project) -> Vec<String> {
    let shown = |event: &Event| {
        let (Detail::Prompt { text, .. }, Some(loc)) = (&event.detail, &event.loc) else { return None };
        let mut prompts =
            project.file(&loc.file)?.document.modes().flat_map(|mode| mode.steps()).flat_map(|step| step.prompts());
        prompts.any(|prompt| prompt.start_tag() == loc.span && prompt.flag(Attr::ShowInChat)).then(|| text.to_string())
    };
    turn.events.iter().filter_map(shown).filter(|text| !text.is_empty()).collect()
}

/// The run files in the workspace's folder of recordings, by name.
pub fn recordings(workspace: &Workspace) -> Vec<(String, Run)> {
    let entries = std::fs::read_dir(workspace.root().join(RECORDINGS)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    let read = |name: String| {
        let text = workspace.files().read(&format!("{RECORDINGS}/{name}")).ok()?;
        Some((name, RunFile::parse(&text).ok()?.into_run(workspace)))
    };
    names.into_iter().filter_map(read).collect()
}
