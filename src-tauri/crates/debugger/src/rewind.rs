//! Going back in a run: where a replay starts, and what it must do again at which event.

use crate::share::chat_before;
use crate::view::EventKind;
use async_trait::async_trait;
use indexmap::IndexMap;
use mode_engine::{Chat, Control, Event, EventId, Output, STOPPED, Sink, TurnInput, TurnRecord};
use mode_syntax::{Fault, fault};
use mode_workspace::{Run, Source, Stage, StageOptions, Workspace};
use mode_world::replay::{MISMATCH, Replay};
use std::collections::HashMap;

/// Names an event within its turn, so that it is found again after the file was edited.
pub(crate) type Mark = (EventKind, String, u32);

#[derive(Default)]
pub(crate) struct Marker(HashMap<(EventKind, String), u32>);

impl Marker {
    /// To be called for each event of a turn, in order.
    pub fn mark(&mut self, event: &Event) -> Mark {
        let kind = EventKind::of(event);
        let count = self.0.entry((kind, event.name.clone())).or_default();
        *count += 1;
        (kind, event.name.clone(), *count)
    }
}

/// What the user did as an event began.
#[derive(Default)]
pub(crate) struct Cue {
    pub edits: IndexMap<String, String>,
    pub stops: bool,
    pub is_fork_point: bool,
}

impl Cue {
    pub fn control(self) -> Control {
        match self {
            Self { stops: true, .. } => Control::Stop,
            Self { edits, .. } if edits.is_empty() => Control::Go,
            Self { edits, .. } => Control::Override(edits),
        }
    }
}

pub(crate) type Cues = HashMap<Mark, Cue>;

/// The cues of a recorded turn, each passed through `adjust`.
pub(crate) fn cues_of(turn: &TurnRecord, mut adjust: impl FnMut(&Event, &mut Cue)) -> Cues {
    let was_stopped = turn.outcome.error.as_ref().is_some_and(|fault| fault.code == STOPPED);
    let last = turn.events.last().filter(|last| was_stopped && last.output().is_none()).map(|last| last.id);
    let mut marker = Marker::default();
    let cue = |event: &Event| {
        let mut cue = Cue { edits: event.edits.clone(), stops: last == Some(event.id), is_fork_point: false };
        adjust(event, &mut cue);
        (marker.mark(event), cue)
    };
    turn.events.iter().map(cue).collect()
}

pub(crate) fn input_of(turn: &TurnRecord) -> TurnInput {
    turn.input.clone()
}

pub(crate) fn event_of(run: &Run, id: EventId) -> Result<&Event, Fault> {
    run.event(id).ok_or_else(|| fault!("unknown-event", "这次运行里没有事件 {id}", "This run has no event {id}"))
}

/// The index of the turn that holds an event.
pub(crate) fn turn_index(run: &Run, id: EventId) -> usize {
    run.turns.iter().position(|turn| turn.event(id).is_some()).unwrap_or_default()
}

/// A turn rebuilt from production's rows has no source: it says what was said, but not how, so it cannot be replayed.
pub(crate) fn is_rebuilt(run: &Run, index: usize) -> bool {
    run.sources.get(index).is_none_or(|sources| sources.is_empty())
}

/// The run from which replaying reaches the turn at `index`: empty, but for turns that cannot be replayed.
pub(crate) fn start_for(run: &Run, index: usize) -> Run {
    let kept = (0..index).take_while(|&at| is_rebuilt(run, at)).count();
    let mut chat = chat_before(run);
    if let Some(last) = run.turns[..kept].last().and_then(|turn| turn.events.last()) {
        chat = Chat {
            turns: last.turn,
            events: last.id + 1,
            params: Vec::new(),
            exported: Vec::new(),
            ..run.chat.clone()
        };
        chat.messages.retain(|message| message.turn <= last.turn);
    }
    let (turns, sources) = (run.turns[..kept].to_vec(), run.sources[..kept].to_vec());
    Run {
        id: uuid::Uuid::new_v4().to_string(),
        workspace: run.workspace.clone(),
        secrets: run.secrets.clone(),
        chat,
        turns,
        sources,
        ..Run::default()
    }
}

/// Follows a recorded turn's cues, and keeps the chat as it is at one event.
pub(crate) struct Follower {
    cues: Cues,
    marker: Marker,
    wanted: Option<(EventId, bool)>,
    found: Option<Chat>,
    /// The replay has left the recorded course.
    is_lost: bool,
}

impl Follower {
    pub fn of(turn: &TurnRecord) -> Self {
        Self { cues: cues_of(turn, |_, _| {}), marker: Marker::default(), wanted: None, found: None, is_lost: false }
    }

    fn look(&mut self, event: &Event, chat: &Chat, is_done: bool) {
        self.is_lost |= matches!(event.output(), Some(Output::Missing(fault)) if fault.code == MISMATCH);
        if !self.is_lost && self.wanted.is_some_and(|(id, after)| id == event.id && (after || !is_done)) {
            self.found = Some(chat.clone());
        }
    }
}

#[async_trait]
impl Sink for Follower {
    async fn begin(&mut self, event: &Event, chat: &Chat) -> Control {
        self.look(event, chat, false);
        self.cues.remove(&self.marker.mark(event)).unwrap_or_default().control()
    }

    async fn end(&mut self, event: &Event, chat: &Chat) -> Control {
        self.look(event, chat, true);
        Control::Go
    }
}

/// The chat when an event ended, or else when it began. A run keeps only its last state, so this replays it.
pub async fn chat_at(run: &Run, id: EventId, workspace: &Workspace) -> Result<Chat, Fault> {
    let (event, index) = (event_of(run, id)?, turn_index(run, id));
    if is_rebuilt(run, index) {
        return Ok(start_for(run, index + 1).chat);
    }
    let mut replayed = start_for(run, index);
    let mut found = None;
    for (turn, sources) in run.turns[..=index].iter().zip(&run.sources).skip(replayed.turns.len()) {
        let workspace = workspace.with_project(Source::project(sources));
        let stage = Stage::new(&workspace, StageOptions::default().pinned_to(turn)?, replayed.database.clone())?;
        let mut follower = Follower { wanted: Some((id, event.elapsed_ms.is_some())), ..Follower::of(turn) };
        let world = Replay::new(std::slice::from_ref(turn), &stage, None);
        replayed.play(&stage, &world, input_of(turn), &mut follower, std::future::pending()).await?;
        found = follower.found;
        if follower.is_lost {
            break;
        }
    }
    found.map(|chat| replayed.secrets.masked(&chat)).ok_or_else(|| {
        fault!(
            "not-replayable",
            "无法重现这一刻：工作区的替身或设置在这次运行之后变了",
            "This moment cannot be rebuilt: the workspace's stand-ins or settings have changed since the run"
        )
    })
}
