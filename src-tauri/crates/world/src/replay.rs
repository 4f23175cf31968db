//! Answers from an earlier run. A recording matches the whole request, and never answers one that has changed.

use crate::stand_ins::play_reply;
use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::{
    Answer, Answerer, Call, Chat, Control, Delta, Detail, Effect, EffectKey, Event, EventId, Host, HttpRequest,
    ModelRequest, Output, Sink, TurnRecord, World,
};
use mode_syntax::{Fault, Msg, msg};
use parking_lot::Mutex;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::pin::Pin;
use uuid::Uuid;

/// The code of the fault with which a replay ends when it no longer fits.
pub const MISMATCH: &str = "replay-mismatch";

/// The effects of some turns, by their keys.
pub struct Recording<'r> {
    effects: HashMap<&'r EffectKey, &'r Event>,
    children: HashMap<EventId, Vec<&'r Event>>,
}

pub enum Recorded<'r> {
    /// The very same request was made, at this event.
    Fits(&'r Event, &'r Answer),
    /// It was made differently: how.
    Stale(Msg),
    Absent,
}

impl<'r> Recording<'r> {
    pub fn of(turns: &'r [TurnRecord]) -> Self {
        let mut recording = Self { effects: HashMap::new(), children: HashMap::new() };
        for event in turns.iter().flat_map(|turn| &turn.events) {
            recording.effects.extend(event.effect().map(|(key, ..)| (key, event)));
            if let Some(parent) = event.parent {
                recording.children.entry(parent).or_default().push(event);
            }
        }
        recording
    }

    pub fn find(&self, call: &Call<'_>) -> Recorded<'r> {
        let Some(event) = self.effects.get(call.key) else { return Recorded::Absent };
        let Some((_, recorded, Some(answer))) = event.effect() else { return Recorded::Absent };
        first_difference(recorded, &call.secrets.masked(call.effect))
            .map_or(Recorded::Fits(event, answer), Recorded::Stale)
    }

    /// Repeats what an action did through its host, for when its stand-in is not at hand.
    fn reenact<'f>(
        &'f self,
        event: &'r Event,
        host: &'f mut dyn Host,
    ) -> Pin<Box<dyn Future<Output = Result<(), Fault>> + Send + 'f>> {
        Box::pin(async move {
            for &child in self.children.get(&event.id).map_or(&[][..], Vec::as_slice) {
                match &child.detail {
                    Detail::Note(note) => {
                        let id = host.begin_note(note.clone()).await?;
                        self.reenact(child, host).await?;
                        host.end_note(id, note.clone()).await?;
                    }
                    Detail::Tool { args, .. } => drop(host.call_tool(&child.name, args.clone()).await),
                    Detail::Effect { effect: Effect::Model(request), .. } => drop(host.ask(request.clone()).await),
                    Detail::Effect { effect: Effect::Sql(request), .. } => {
                        let bound = request.bindings.iter().filter(|bound| !bound.value.is_null());
                        let args =
                            bound.map(|bound| (bound.name.clone(), Value::from(bound.value.to_string()))).collect();
                        drop(host.query(&request.name, args).await);
                    }
                    _ => {}
                }
            }
            event.findings.iter().for_each(|finding| host.finding(finding.clone()));
            Ok(())
        })
    }
}

/// A `World` that calls no model, endpoint or command. `local` supplies the clock, and repeats actions and writes.
pub struct Replay<'r> {
    recording: Recording<'r>,
    local: &'r dyn World,
    /// As `StageOptions::pace`.
    pace: Option<u32>,
    asked: Mutex<HashSet<EffectKey>>,
    mismatch: Mutex<Option<Fault>>,
}

impl<'r> Replay<'r> {
    pub fn new(turns: &'r [TurnRecord], local: &'r dyn World, pace: Option<u32>) -> Self {
        Self { recording: Recording::of(turns), local, pace, asked: Mutex::default(), mismatch: Mutex::default() }
    }

    /// After a turn: the first request that differed, or else the first recorded one that was not made.
    /// The turn's own outcome does not tell, since it may go on past a failed effect.
    pub fn mismatch(&self, turn: u32) -> Option<Fault> {
        let asked = self.asked.lock();
        let unasked = self.recording.effects.iter().filter(|(key, _)| key.turn == turn && !asked.contains(**key));
        let unasked = unasked.min_by_key(|(_, event)| event.id);
        self.mismatch
            .lock()
            .clone()
            .or(unasked.map(|(key, _)| mismatch(key, &msg!("不再发出这个请求", "this request is no longer made"))))
    }
}

fn mismatch(key: &EffectKey, how: &Msg) -> Fault {
    let EffectKey { turn, step, name, .. } = key;
    let place =
        msg!("与录制不符：第 {turn} 轮，步骤 {step}，{name}", "Not as recorded, at turn {turn}, step {step}, {name}");
    Fault::new(MISMATCH, place.because(how))
}

#[async_trait]
impl World for Replay<'_> {
    fn now(&self) -> ZonedDateTime {
        self.local.now()
    }

    fn uuid(&self) -> Uuid {
        self.local.uuid()
    }

    async fn perform(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        self.asked.lock().insert(call.key.clone());
        let how = match self.recording.find(call) {
            Recorded::Fits(event, answer) => return self.repeat(call, event, answer, host).await,
            Recorded::Stale(how) => how,
            Recorded::Absent => msg!("录制里没有这个请求", "the recording has no such request"),
        };
        Answer::missing(self.mismatch.lock().get_or_insert_with(|| mismatch(call.key, &how)).clone())
    }
}

impl<'r> Replay<'r> {
    async fn repeat(&self, call: &Call<'_>, event: &'r Event, answer: &Answer, host: &mut dyn Host) -> Answer {
        match (call.effect, &answer.output) {
            (Effect::Model(request), Output::Model(reply)) if request.stream => {
                play_reply(reply, self.pace, host).await
            }
            // The run's database should hold the same afterwards, where there is sample data to write to.
            (Effect::Sql(_), Output::Sql(result)) if result.changed > 0 => drop(self.local.perform(call, host).await),
            (Effect::Action(_), Output::Action(_) | Output::Failed(_)) => {
                let again = self.local.perform(call, host).await;
                if !matches!(again.output, Output::Missing(_)) {
                    return again;
                }
                if let Err(fault) = self.recording.reenact(event, host).await {
                    return Answer::new(Output::Failed(fault), Answerer::Recording);
                }
            }
            _ => {}
        }
        let by = if answer.by == Answerer::Live { Answerer::Recording } else { answer.by };
        Answer { output: answer.output.clone(), by, replayed: true }
    }
}

/// Passes events on, and changes parameters where they were changed when the turn was recorded.
pub struct RepeatEdits<'s>(pub &'s TurnRecord, pub &'s mut dyn Sink);

#[async_trait]
impl Sink for RepeatEdits<'_> {
    async fn begin(&mut self, event: &Event, chat: &Chat) -> Control {
        match (self.1.begin(event, chat).await, self.0.event(event.id)) {
            (Control::Go, Some(recorded)) if !recorded.edits.is_empty() => Control::Override(recorded.edits.clone()),
            (control, _) => control,
        }
    }

    async fn delta(&mut self, event: EventId, delta: &Delta) {
        self.1.delta(event, delta).await;
    }

    async fn end(&mut self, event: &Event, chat: &Chat) -> Control {
        self.1.end(event, chat).await
    }
}

/// How a request differs from the recorded one in what it sends. Where its text came from does not count.
pub fn first_difference(recorded: &Effect, now: &Effect) -> Option<Msg> {
    let (before, after) = (sent(recorded), sent(now));
    let count = before.len().max(after.len());
    (0..count).find_map(|index| match (before.get(index), after.get(index)) {
        (Some(before), Some(after)) if before == after => None,
        (Some((part, before)), Some((other, after))) if part == other => {
            let common = before.chars().zip(after.chars()).take_while(|(a, b)| a == b).count();
            let around = |text: &str| text.chars().skip(common.saturating_sub(12)).take(48).collect::<String>();
            let (at, before, after) = (common + 1, around(before), around(after));
            Some(msg!(
                "{part} 从第 {at} 个字符起不同：原为 {before:?}，现为 {after:?}",
                "{part} differs from character {at}: it was {before:?}, and is {after:?}"
            ))
        }
        (Some((part, _)), Some((other, _))) => {
            Some(msg!("原为 {part}，现为 {other}", "it had {part} where it now has {other}"))
        }
        (Some((part, _)), None) => Some(msg!("少了 {part}", "{part} is gone")),
        (None, Some((part, _))) => Some(msg!("多了 {part}", "{part} is new")),
        (None, None) => None,
    })
}

/// The parts of a request that leave the engine, each under a name.
pub fn sent(effect: &Effect) -> Vec<(String, String)> {
    match effect {
        Effect::Model(request) => model_parts(request),
        Effect::Http(HttpRequest { method, url, headers, body, .. }) => {
            let line = ("url".into(), format!("{method} {url}"));
            std::iter::once(line)
                .chain(headers.iter().cloned())
                .chain(body.clone().map(|body| ("body".into(), body)))
                .collect()
        }
        Effect::Sql(request) => {
            let value = |value| serde_json::json!(value).to_string();
            let bound = request.bindings.iter().map(|bound| (format!("@{}", bound.name), value(&bound.value)));
            std::iter::once(("sql".into(), request.text.clone())).chain(bound).collect()
        }
        Effect::Command(request) => request
            .argv
            .iter()
            .enumerate()
            .map(|(index, argument)| (format!("argv[{index}]"), argument.clone()))
            .collect(),
        Effect::Action(request) => request.input.iter().map(|input| ("input".into(), input.clone())).collect(),
    }
}

fn model_parts(request: &ModelRequest) -> Vec<(String, String)> {
    let ModelRequest { stream, temperature, top_p, json_object, thinking, thinking_budget, enable_search, .. } =
        request;
    let settings = serde_json::json!({
        "stream": stream, "temperature": temperature, "top_p": top_p, "json_object": json_object,
        "thinking": thinking, "thinking_budget": thinking_budget, "enable_search": enable_search,
    });
    let settings = settings.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), value.to_string()));
    let messages = request.messages.iter().enumerate();
    settings
        .chain(messages.map(|(index, m)| (format!("messages[{index}] ({})", m.role.name()), m.text.to_string())))
        .collect()
}
