//! Reads from a turn's trace what expectations, judges and new scenarios ask about.

use mode_engine::{
    Answerer, Detail, Effect, Event, Message, ModelRequest, Note, Origin, Output, TurnRecord, rows_to_csv,
};
use mode_extract::citations;
use mode_syntax::{Msg, Role, estimate_tokens, msg};
use mode_workspace::replay::sent;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

pub(crate) fn steps(turn: &TurnRecord) -> impl Iterator<Item = &Event> {
    turn.events.iter().filter(|event| matches!(event.detail, Detail::Step { .. }))
}

pub(crate) fn tools(turn: &TurnRecord) -> impl Iterator<Item = (&Event, &Map<String, Value>)> {
    turn.events.iter().filter_map(|event| match &event.detail {
        Detail::Tool { args, .. } => Some((event, args)),
        _ => None,
    })
}

/// The calls, each with whether the same tool had the same arguments earlier in the turn.
fn calls(turn: &TurnRecord) -> impl Iterator<Item = (&Event, &Map<String, Value>, bool)> {
    let mut made = std::collections::HashSet::new();
    tools(turn).map(move |(event, args)| (event, args, !made.insert((&event.name, args))))
}

pub(crate) fn repeated_calls(turn: &TurnRecord) -> impl Iterator<Item = &Event> {
    calls(turn).filter(|&(.., is_repeat)| is_repeat).map(|(event, ..)| event)
}

/// The calls, less the repeats of the tools that are named.
pub(crate) fn tools_without_repeats<'t>(
    turn: &'t TurnRecord,
    names: &'t [String],
) -> impl Iterator<Item = (&'t Event, &'t Map<String, Value>)> {
    let is_named = |event: &Event| names.iter().any(|name| mode_syntax::same_name(name, &event.name));
    calls(turn)
        .filter(move |&(event, _, is_repeat)| !(is_repeat && is_named(event)))
        .map(|(event, args, _)| (event, args))
}

/// What went wrong in this turn, without what only the library would do.
pub(crate) fn findings(turn: &TurnRecord) -> impl Iterator<Item = (&Event, &mode_engine::Finding)> {
    turn.findings().filter(|(_, finding)| !finding.hypothetical)
}

/// Where a placeholder of this event was not given its value.
pub(crate) fn faulty_placeholders(event: &Event) -> impl Iterator<Item = &mode_syntax::Loc> {
    const CODES: [&str; 3] = ["undefined-placeholder", "eaten-placeholder", "literal-placeholder"];
    let faulty = event.findings.iter().filter(|finding| !finding.hypothetical && CODES.contains(&&*finding.code));
    faulty.filter_map(|finding| finding.loc.as_ref())
}

pub(crate) fn notes<'t>(turn: &'t TurnRecord, topic: &'t str) -> impl Iterator<Item = (&'t Event, &'t Note)> {
    turn.events.iter().filter_map(move |event| match &event.detail {
        Detail::Note(note) if note.topic == topic => Some((event, note)),
        _ => None,
    })
}

/// The messages of a request, each under its role.
pub(crate) fn prompt_text(request: &ModelRequest) -> String {
    let messages =
        request.messages.iter().map(|message| format!("--- {} ---\n{}\n", message.role.name(), message.text));
    messages.collect()
}

/// What an API, query, command or action is sent, a part a line. A URL is decoded, to be written as it is read.
pub(crate) fn request_text(effect: &Effect) -> String {
    let line = |(part, text): (String, String)| match part.as_str() {
        "url" => format!("{}\n", percent_decode_str(&text).decode_utf8_lossy()),
        "sql" | "body" | "input" => format!("{text}\n"),
        _ => format!("{part}: {text}\n"),
    };
    sent(effect).into_iter().map(line).collect()
}

pub(crate) fn note_text(note: &Note) -> String {
    let facts = note.facts.iter().map(|(name, value)| format!("{}: {}", name.en, value.en));
    let rest = note.text.iter().map(ToString::to_string).chain(note.rows.iter().map(rows_to_csv));
    std::iter::once(note.title.en.clone()).chain(facts).chain(rest).collect::<Vec<_>>().join("\n")
}

/// A model, live endpoint or command that failed, even if the turn went on without it.
pub(crate) fn outside_failure(turn: &TurnRecord) -> Option<(&Event, Msg)> {
    turn.events.iter().find_map(|event| Some((event, live_failure(event)?)))
}

fn live_failure(event: &Event) -> Option<Msg> {
    let (.., answer) = event.effect()?;
    let (answer, name) = (answer.filter(|answer| answer.by == Answerer::Live)?, &event.name);
    match &answer.output {
        Output::Model(reply) => Some(reply.failure.as_ref()?.message.clone()),
        Output::Failed(fault) => Some(fault.message.clone()),
        Output::Http(response) if !(200..300).contains(&response.status) => {
            let status = response.status;
            Some(msg!("真实接口 {name} 返回了 HTTP {status}", "The live endpoint {name} answered HTTP {status}"))
        }
        Output::Http(_) => Some(event.findings.iter().find(|finding| finding.code == "login-page")?.message.clone()),
        Output::Command(result) => {
            let status = result.status.filter(|&status| status != 0)?;
            Some(msg!("命令 {name} 以状态 {status} 退出", "The command {name} ended with status {status}"))
        }
        _ => None,
    }
}

/// Whether a turn failed because nothing was there to answer one of its calls.
pub(crate) fn lacks_stand_in(turn: &TurnRecord) -> bool {
    let Some(error) = &turn.outcome.error else { return false };
    turn.events.iter().any(|event| matches!(event.output(), Some(Output::Missing(fault)) if fault.code == error.code))
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Spending {
    pub tokens: u64,
    pub estimated: bool,
    pub cost: Option<f64>,
    pub live: bool,
    /// A real model answered, at an unknown price.
    pub unpriced: bool,
}

pub(crate) fn prompt_tokens(request: &ModelRequest) -> u64 {
    request.messages.iter().map(|message| estimate_tokens(&message.text.to_string()) as u64).sum()
}

pub(crate) fn spending(turns: &[TurnRecord]) -> Spending {
    let mut spent = Spending::default();
    for event in turns.iter().flat_map(|turn| &turn.events) {
        let (Some(request), Some(reply)) = (event.model_request(), event.model_reply()) else { continue };
        let is_live = event.effect().and_then(|(.., answer)| answer).is_some_and(|answer| answer.by == Answerer::Live);
        let cost = reply.usage.and_then(|usage| usage.cost);
        spent.tokens += match reply.usage {
            Some(usage) => u64::from(usage.prompt_tokens) + u64::from(usage.completion_tokens),
            None => prompt_tokens(request) + estimate_tokens(&reply.text) as u64,
        };
        spent.cost = spent.cost.into_iter().chain(cost).reduce(|a, b| a + b);
        spent.estimated |= reply.usage.is_none();
        spent.live |= is_live;
        spent.unpriced |= is_live && cost.is_none();
    }
    spent
}

/// Absent if the reply was given no passages to cite.
pub(crate) fn citation_coverage(turn: &TurnRecord) -> Option<f64> {
    let (reply, passages) = (turn.outcome.reply.as_ref()?, notes(turn, "passage").count());
    (passages > 0).then(|| citations(reply, passages).coverage)
}

/// The messages that the model had when it wrote a turn's reply, less the question and its own earlier replies.
/// Absent if no model wrote it.
pub(crate) fn given_to_the_model(turn: &TurnRecord) -> Option<Vec<String>> {
    let request = turn.event(turn.outcome.reply_event?)?.model_request()?;
    let is_own_reply = |message: &&Message| {
        let is_stored = message.text.0.iter().all(|piece| matches!(piece.origin, Origin::History { .. }));
        message.role == Role::Assistant && is_stored
    };
    let given = request.messages.iter().filter(|message| !is_own_reply(message));
    Some(given.map(|message| message.text.to_string()).filter(|text| *text != turn.input.message).collect())
}

/// What the last reply could rest on: its numbered passages, or else the data that the chat fetched.
pub(crate) fn sources(turns: &[TurnRecord]) -> Vec<String> {
    let passages = turns.last().into_iter().flat_map(|turn| notes(turn, "passage"));
    let passages: Vec<_> = passages.map(|(_, note)| note_text(note)).collect();
    if turns.last().is_some_and(|turn| notes(turn, "evidence").next().is_some()) || !passages.is_empty() {
        return passages;
    }
    let fetched = turns.iter().rev().flat_map(|turn| &turn.events).filter_map(|event| match event.output()? {
        Output::Sql(result) if !result.rows.rows.is_empty() => Some(rows_to_csv(&result.rows)),
        Output::Http(response) => Some(response.body.clone()),
        Output::Command(result) => Some(result.output.clone()),
        _ => None,
    });
    fetched.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}
