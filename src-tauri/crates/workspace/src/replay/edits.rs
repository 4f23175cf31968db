//! Repeats what the user did in the debugger: the parameters that they changed, and where they stopped the turn.

use super::{Policy, Replay};
use async_trait::async_trait;
use indexmap::IndexMap;
use mode_engine::{Chat, Control, Delta, Detail, Effect, Event, EventId, STOPPED, Sink, TurnRecord};
use std::collections::HashMap;

/// Names an event within its turn, so that it is found again after the file was edited.
#[derive(PartialEq, Eq, Hash)]
pub struct EventKey {
    pub kind: &'static str,
    pub name: String,
    /// From 1.
    pub occurrence: u32,
}

#[derive(Default)]
pub struct EventKeys(HashMap<(&'static str, String), u32>);

impl EventKeys {
    /// To be called for each event of a turn, in order.
    pub fn next(&mut self, event: &Event) -> EventKey {
        let kind = kind_of(&event.detail);
        let name = event.effect().map_or(&event.name, |(key, ..)| &key.name).clone();
        let count = self.0.entry((kind, name.clone())).or_default();
        *count += 1;
        EventKey { kind, name, occurrence: *count }
    }
}

/// Scenario files hold these words.
fn kind_of(detail: &Detail) -> &'static str {
    match detail {
        Detail::Turn { .. } => "turn",
        Detail::Route { .. } => "route",
        Detail::Step { .. } => "step",
        Detail::Gate { .. } => "gate",
        Detail::Prompt { .. } => "prompt",
        Detail::ToolCheck { .. } => "tool-check",
        Detail::Tool { .. } => "tool",
        Detail::Effect { effect: Effect::Model(_), .. } => "model",
        Detail::Effect { effect: Effect::Http(_), .. } => "http",
        Detail::Effect { effect: Effect::Sql(_), .. } => "sql",
        Detail::Effect { effect: Effect::Command(_), .. } => "command",
        Detail::Effect { effect: Effect::Action(_), .. } => "action",
        Detail::Complete(_) => "complete",
        Detail::Note(_) => "note",
    }
}

/// What the user did as an event began.
#[derive(Default)]
struct Intervention {
    edits: IndexMap<String, String>,
    stops: bool,
    forks: bool,
}

fn interventions(turn: &TurnRecord, policy: &Policy) -> HashMap<EventKey, Intervention> {
    let was_stopped = turn.outcome.error.as_ref().is_some_and(|fault| fault.code == STOPPED);
    let stopped_at = turn.events.last().filter(|last| was_stopped && last.output().is_none()).map(|last| last.id);
    let mut keys = EventKeys::default();
    let mut found = HashMap::new();
    for event in &turn.events {
        let mut done = Intervention { edits: event.edits.clone(), stops: stopped_at == Some(event.id), forks: false };
        if let Policy::Fork(fork) = policy {
            done.forks = event.id == fork.point;
            done.stops &= turn.event(fork.point).is_none();
            if event.id > fork.point {
                done.edits.clear();
            }
            if let Some((_, edits)) = fork.edits.as_ref().filter(|(at, _)| *at == event.id) {
                done.edits.extend(edits.clone());
            }
        }
        found.insert(keys.next(event), done);
    }
    found
}

pub(super) struct RepeatEdits<'s, 'r> {
    replay: &'s Replay<'r>,
    inner: &'s mut dyn Sink,
    keys: EventKeys,
    interventions: HashMap<EventKey, Intervention>,
}

impl<'s, 'r> RepeatEdits<'s, 'r> {
    pub fn new(replay: &'s Replay<'r>, inner: &'s mut dyn Sink) -> Self {
        Self { replay, inner, keys: EventKeys::default(), interventions: HashMap::new() }
    }

    fn begin_turn(&mut self, number: u32) {
        let Replay { recording, policy, .. } = self.replay;
        let recorded = recording.turn(number).filter(|_| !matches!(policy, Policy::Draft { .. }));
        self.interventions = recorded.map(|turn| interventions(turn, policy)).unwrap_or_default();
        self.keys = EventKeys::default();
    }
}

#[async_trait]
impl Sink for RepeatEdits<'_, '_> {
    async fn begin(&mut self, event: &Event, chat: &Chat) -> Control {
        if event.parent.is_none() {
            self.begin_turn(event.turn);
        }
        let done = self.interventions.remove(&self.keys.next(event)).unwrap_or_default();
        if done.forks {
            let fork = &mut self.replay.progress.lock().fork;
            fork.is_past_point = true;
            fork.point_reached = Some(event.id);
        }
        match self.inner.begin(event, chat).await {
            Control::Go if done.stops => Control::Stop,
            Control::Go if !done.edits.is_empty() => Control::Override(done.edits),
            control => control,
        }
    }

    async fn delta(&mut self, event: EventId, delta: &Delta) {
        self.inner.delta(event, delta).await;
    }

    async fn end(&mut self, event: &Event, chat: &Chat) -> Control {
        self.inner.end(event, chat).await
    }
}
