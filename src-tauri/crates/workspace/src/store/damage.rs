//! A run of which some records cannot be read still opens and goes on. A finding names each part that was lost.

use crate::run::{Run, Source};
use mode_engine::{Chat, Deployment, Detail, Event, Finding, Outcome, StoredMessage, TurnInput, TurnRecord};
use mode_syntax::{Fault, Msg, msg};
use mode_world::database::Writes;
use std::sync::Arc;

const DAMAGED: &str = "damaged-record";

/// A run as it was read. Each part that is damaged is `None`.
#[derive(Default)]
pub(super) struct StoredRun {
    pub number: i64,
    /// Only what identifies it.
    pub run: Run,
    pub request_id: String,
    pub mode: String,
    /// Without its messages.
    pub chat: Option<Chat>,
    pub messages: Vec<Option<StoredMessage>>,
    pub writes: Option<Option<Writes>>,
    pub turns: Vec<StoredTurn>,
}

pub(super) struct StoredTurn {
    pub now: String,
    pub uuid: String,
    pub record: Option<TurnRecord>,
    pub sources: Option<Arc<[Source]>>,
}

impl Run {
    /// What could not be read from the store.
    pub fn damage(&self) -> impl Iterator<Item = &Msg> {
        let findings = self.turns.iter().filter_map(|turn| turn.events.first()).flat_map(|event| &event.findings);
        findings.filter(|finding| finding.code == DAMAGED).map(|finding| &finding.message)
    }

    /// At the latest turn.
    fn note_damage(&mut self, message: Msg) {
        if let Some(event) = self.turns.last_mut().and_then(|turn| turn.events.first_mut()) {
            event.findings.push(Finding::new(DAMAGED, message, None));
        }
    }
}

/// Whether it only stands in for a turn whose record was lost.
pub(super) fn is_damaged(turn: &TurnRecord) -> bool {
    turn.outcome.error.as_ref().is_some_and(|fault| fault.code == DAMAGED)
}

impl StoredRun {
    pub fn into_run(self) -> Run {
        let Self { mut run, request_id, mode, chat, messages, writes, turns, .. } = self;
        let lost_messages: Vec<_> = (1..).zip(&messages).filter(|(_, read)| read.is_none()).map(|(at, _)| at).collect();
        // Later messages keep their numbers, which saved parameters refer to.
        let skipped = || StoredMessage { skip: true, ..StoredMessage::default() };
        let messages: Vec<_> = messages.into_iter().map(|message| message.unwrap_or_else(skipped)).collect();
        for turn in turns {
            push_turn(&mut run, turn, &mode, &messages);
        }
        for number in lost_messages {
            run.note_damage(msg!(
                "对话的第 {number} 条消息已损坏，之后的请求不再包含它",
                "Message {number} of the chat is damaged in the store, so later requests leave it out"
            ));
        }
        if writes.is_none() {
            run.note_damage(msg!(
                "这个对话写入的行已损坏，之后的查询只能看到示例数据",
                "The rows that this chat wrote are damaged in the store, so later queries see only the sample data"
            ));
        }
        if chat.is_none() {
            run.note_damage(msg!(
                "对话的状态已损坏，已保存的参数和当前步骤丢失了",
                "The chat's state is damaged in the store, so its saved parameters and current step are lost"
            ));
        }
        let chat = chat.unwrap_or_else(|| Chat {
            ai_id: 1,
            request_id,
            mode,
            turns: run.turns.len() as u32,
            events: next_event(&run),
            ..Chat::default()
        });
        Run { chat: Chat { messages, ..chat }, database: writes.flatten(), ..run }
    }
}

fn next_event(run: &Run) -> mode_engine::EventId {
    run.events().next_back().map_or(0, |event| event.id + 1)
}

/// A turn with no source is never played again, like one that was imported from a table.
fn push_turn(run: &mut Run, turn: StoredTurn, mode: &str, messages: &[StoredMessage]) {
    let number = run.turns.len() as u32 + 1;
    if let Some(record) = turn.record {
        run.turns.push(record);
        if turn.sources.is_none() {
            run.note_damage(msg!(
                "第 {number} 轮的模式文件已损坏，这一轮无法回放",
                "The mode files of turn {number} are damaged in the store, so that turn cannot be replayed"
            ));
        }
        run.sources.push(turn.sources.unwrap_or_default());
        return;
    }

    let damage = msg!(
        "第 {number} 轮的记录已损坏，无法查看或回放。对话仍可继续",
        "The record of turn {number} is damaged in the store, and cannot be shown or replayed. The chat can still go on"
    );
    let said = messages.iter().find(|message| message.turn == number && message.by_user);
    let message = said.map(|said| said.text.clone()).unwrap_or_default();
    let fault = Fault::new(DAMAGED, damage.clone());
    let event = Event {
        id: next_event(run),
        parent: None,
        turn: number,
        name: mode.into(),
        loc: None,
        detail: Detail::Turn { message: message.clone() },
        placeholders: Vec::new(),
        findings: Vec::new(),
        edits: Default::default(),
        failure: Some(fault.clone()),
        elapsed_ms: Some(0.0),
    };
    run.turns.push(TurnRecord {
        input: TurnInput { mode: mode.into(), message, ..TurnInput::default() },
        deployment: Deployment::default(),
        now: turn.now,
        uuid: turn.uuid,
        outcome: Outcome { error: Some(fault), ..Outcome::default() },
        events: vec![event],
    });
    run.sources.push(Arc::default());
    run.note_damage(damage);
}
