//! Plays a run again to look at it: as it was at one moment, or under the other profile. Nothing is called.

use crate::session::workspace_for;
use async_trait::async_trait;
use mode_engine::{Chat, Control, Event, EventId, Sink, Unwatched};
use mode_syntax::{Fault, ProfileId, fault};
use mode_workspace::replay::{Policy, Replay};
use mode_workspace::{Run, RunKind, Source, Stage, StageOptions, Workspace};
use std::future::pending;

pub(crate) fn event_of(run: &Run, id: EventId) -> Result<&Event, Fault> {
    run.event(id).ok_or_else(|| fault!("unknown-event", "这次运行里没有事件 {id}", "This run has no event {id}"))
}

/// The index of the turn that holds an event.
pub(crate) fn turn_index(run: &Run, id: EventId) -> usize {
    run.turns.iter().position(|turn| turn.event(id).is_some()).unwrap_or_default()
}

/// Keeps the chat as it is at one event, as long as the replay is on the recorded course.
struct ChatAt<'r> {
    replay: &'r Replay<'r>,
    event: EventId,
    has_ended: bool,
    found: Option<Chat>,
}

impl ChatAt<'_> {
    fn look(&mut self, event: &Event, chat: &Chat) {
        if event.id == self.event && !self.replay.has_mismatch() {
            self.found = Some(chat.clone());
        }
    }
}

#[async_trait]
impl Sink for ChatAt<'_> {
    async fn begin(&mut self, event: &Event, chat: &Chat) -> Control {
        self.look(event, chat);
        Control::Go
    }

    async fn end(&mut self, event: &Event, chat: &Chat) -> Control {
        if self.has_ended {
            self.look(event, chat);
        }
        Control::Go
    }
}

/// The chat when an event ended, or else when it began. A run keeps only its last state, so this replays it.
pub async fn chat_at(run: &Run, id: EventId, workspace: &Workspace) -> Result<Chat, Fault> {
    let (event, index) = (event_of(run, id)?, turn_index(run, id));
    if run.is_rebuilt(index) {
        return Ok(run.rewound(index + 1).chat);
    }
    let mut replayed = run.rewound(index);
    let replay = Replay::new(&run.turns, Policy::Strict);
    let mut watcher = ChatAt { replay: &replay, event: id, has_ended: event.elapsed_ms.is_some(), found: None };
    for (turn, sources) in run.turns[..=index].iter().zip(&run.sources).skip(replayed.turns.len()) {
        let workspace = workspace.with_project(Source::project(sources));
        let stage = Stage::new(&workspace, StageOptions::default().pinned_to(turn)?, replayed.database.clone())?;
        replay.play(&mut replayed, &stage, turn.input.clone(), &mut watcher, pending()).await?;
        if replay.has_mismatch() {
            break;
        }
    }
    let chat = watcher.found.ok_or_else(|| {
        fault!(
            "not-replayable",
            "无法回到这个事件：工作区的模拟数据或设置在这次运行之后变了",
            "This moment cannot be rebuilt: the workspace's stand-ins or settings have changed since the run"
        )
    })?;
    Ok(replayed.secrets.masked(&chat))
}

/// A run's messages, played again under a profile on today's text.
pub async fn under_profile(
    run: &Run,
    profile: ProfileId,
    today: &Workspace,
    options: &StageOptions,
) -> Result<Run, Fault> {
    let forked_from = run.events().next().map(|first| (run.id.clone(), first.id));
    let mut again = Run { kind: RunKind::Fork, forked_from, ..run.rewound(0) };
    let replay = Replay::new(&run.turns, Policy::Approximate);
    for (index, turn) in run.turns.iter().enumerate() {
        let (workspace, _) = workspace_for(today, run, index);
        // The run's own host is used, so that its requests stay the same. A rebuilt turn has none.
        let host_base = workspace.settings().host_base.clone().filter(|_| run.is_rebuilt(index));
        let options = StageOptions { profile: Some(profile), host_base, ..options.offline() }.pinned_to(turn)?;
        let stage = Stage::new(&workspace, options, again.database.clone())?;
        replay.play(&mut again, &stage, turn.input.clone(), &mut Unwatched, pending()).await?;
    }
    Ok(again)
}
