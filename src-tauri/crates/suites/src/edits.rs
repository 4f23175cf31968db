//! Parameters that were changed at a breakpoint: how a scenario writes them down, and makes the changes again.

use crate::format::EditSpec;
use async_trait::async_trait;
use mode_engine::{Chat, Control, Event, Sink, TurnRecord};
use mode_syntax::{Msg, msg, same_name};
use mode_workspace::replay::{EventKey, EventKeys};

pub(crate) fn edits_of(turn: &TurnRecord) -> Vec<EditSpec> {
    let mut keys = EventKeys::default();
    let mut edits = Vec::new();
    for event in &turn.events {
        let EventKey { kind, name, occurrence } = keys.next(event);
        if !event.edits.is_empty() {
            let round = Some(occurrence).filter(|&round| round > 1);
            edits.push(EditSpec { kind: kind.into(), name, round, params: event.edits.clone() });
        }
    }
    edits
}

impl EditSpec {
    pub(crate) fn never_made(&self) -> Msg {
        let Self { kind, name, .. } = self;
        msg!(
            "参数没有被修改：这一轮没有到达 {name}（{kind}）",
            "The parameters were not changed: the turn never came to {name} ({kind})"
        )
    }
}

pub(crate) struct Editor<'a> {
    /// Those whose event has not come yet.
    pub waiting: Vec<&'a EditSpec>,
    keys: EventKeys,
}

impl<'a> Editor<'a> {
    pub fn of(edits: &'a [EditSpec]) -> Self {
        Self { waiting: edits.iter().collect(), keys: EventKeys::default() }
    }
}

#[async_trait]
impl Sink for Editor<'_> {
    async fn begin(&mut self, event: &Event, _chat: &Chat) -> Control {
        if self.waiting.is_empty() {
            return Control::Go;
        }
        let EventKey { kind, name, occurrence } = self.keys.next(event);
        let is_due = |edit: &&EditSpec| {
            edit.kind == kind && same_name(&edit.name, &name) && edit.round.unwrap_or(1) == occurrence
        };
        match self.waiting.iter().position(is_due) {
            Some(due) => Control::Override(self.waiting.remove(due).params.clone()),
            None => Control::Go,
        }
    }
}
