//! An event as one line of the timeline.

use super::{ancestors, excerpt};
use crate::change::descendants;
use crate::narrate;
use mode_engine::{Answerer, Detail, Effect, Event, EventId, Origin, Output, ParamState, Purpose, STOPPED};
use mode_syntax::{Msg, estimate_tokens, msg};
use mode_workspace::Run;
use serde::Serialize;
use std::collections::HashSet;
use ts_rs::TS;

const SUMMARY_LENGTH: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum EventKind {
    Turn,
    Route,
    Step,
    Gate,
    Prompt,
    ToolCheck,
    Tool,
    Model,
    Http,
    Sql,
    Command,
    Action,
    Complete,
    Note,
}

impl EventKind {
    pub fn of(event: &Event) -> Self {
        match &event.detail {
            Detail::Turn { .. } => Self::Turn,
            Detail::Route { .. } => Self::Route,
            Detail::Step { .. } => Self::Step,
            Detail::Gate { .. } => Self::Gate,
            Detail::Prompt { .. } => Self::Prompt,
            Detail::ToolCheck { .. } => Self::ToolCheck,
            Detail::Tool { .. } => Self::Tool,
            Detail::Effect { effect: Effect::Model(_), .. } => Self::Model,
            Detail::Effect { effect: Effect::Http(_), .. } => Self::Http,
            Detail::Effect { effect: Effect::Sql(_), .. } => Self::Sql,
            Detail::Effect { effect: Effect::Command(_), .. } => Self::Command,
            Detail::Effect { effect: Effect::Action(_), .. } => Self::Action,
            Detail::Complete(_) => Self::Complete,
            Detail::Note(_) => Self::Note,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TokenCount {
    pub sent: usize,
    pub received: usize,
    /// No provider reported some of them.
    pub is_estimate: bool,
    pub cost: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TimelineRow {
    pub id: EventId,
    pub parent: Option<EventId>,
    pub turn: u32,
    pub depth: u32,
    pub kind: EventKind,
    /// Its kind, in words.
    pub label: Msg,
    pub name: String,
    /// Its name, or what it is where the name would only repeat its parent's.
    pub title: Msg,
    /// What came of it.
    pub summary: Msg,
    /// It is, or is in, a step that the user does not see.
    pub hidden: bool,
    pub by: Option<Answerer>,
    pub replayed: bool,
    /// A parameter was changed here.
    pub edited: bool,
    /// Absent until it ends.
    pub elapsed_ms: Option<f64>,
    pub tokens: Option<TokenCount>,
    pub findings: usize,
    /// Places where only the library would go another way.
    pub differences: usize,
    pub failed: bool,
    pub stopped: bool,
}

pub fn timeline_row(run: &Run, event: &Event) -> TimelineRow {
    let answer = event.effect().and_then(|(_, _, answer)| answer);
    let is_hidden = |event: &Event| matches!(event.detail, Detail::Step { hidden: true });
    let is_turn = event.parent.is_none();
    let within = || std::iter::once(event).chain(descendants(run, event.id).take_while(|_| is_turn));
    let findings = |hypothetical| {
        let found = within().flat_map(|event| &event.findings).filter(|finding| finding.hypothetical == hypothetical);
        found.map(|finding| &finding.message.en).collect::<HashSet<_>>().len()
    };
    let error = run
        .turns
        .iter()
        .find(|turn| is_turn && turn.event(event.id).is_some())
        .and_then(|turn| turn.outcome.error.as_ref());
    let failure = event.failure.as_ref().or(error);
    TimelineRow {
        id: event.id,
        parent: event.parent,
        turn: event.turn,
        depth: ancestors(run, event).count() as u32,
        kind: EventKind::of(event),
        label: narrate::kind(event),
        name: event.name.clone(),
        title: title(event),
        summary: event
            .failure
            .as_ref()
            .filter(|_| !is_turn)
            .map_or_else(|| summary(event), |fault| fault.message.clone()),
        hidden: is_hidden(event) || ancestors(run, event).any(is_hidden),
        by: answer.map(|answer| answer.by),
        replayed: answer.is_some_and(|answer| answer.replayed),
        edited: !event.edits.is_empty(),
        elapsed_ms: event.elapsed_ms,
        tokens: tokens_within(run, event),
        findings: findings(false),
        differences: findings(true),
        failed: failure.is_some_and(|fault| fault.code != STOPPED),
        stopped: failure.is_some_and(|fault| fault.code == STOPPED),
    }
}

fn title(event: &Event) -> Msg {
    let turn = event.turn;
    match (&event.detail, event.model_request().map(|request| request.purpose)) {
        (Detail::Turn { .. }, _) => msg!("第 {turn} 轮", "Turn {turn}"),
        (Detail::Note(note), _) => note.title.clone(),
        (_, Some(Purpose::Reply)) => msg!("模型回复", "Reply"),
        (_, Some(Purpose::Params)) => msg!("提取参数", "Extraction"),
        (_, Some(Purpose::Tools)) => msg!("选择工具", "Tool choice"),
        (_, Some(Purpose::Route)) => msg!("选择模式", "Mode choice"),
        _ if event.name.is_empty() => narrate::kind(event),
        _ => Msg::verbatim(&event.name),
    }
}

fn tokens_within(run: &Run, event: &Event) -> Option<TokenCount> {
    let is_frame = matches!(event.detail, Detail::Turn { .. } | Detail::Step { .. });
    let events = std::iter::once(event).chain(descendants(run, event.id).take_while(|_| is_frame));
    total_tokens(events)
}

pub fn total_tokens<'e>(events: impl Iterator<Item = &'e Event>) -> Option<TokenCount> {
    events.filter_map(tokens).reduce(|a, b| TokenCount {
        sent: a.sent + b.sent,
        received: a.received + b.received,
        is_estimate: a.is_estimate || b.is_estimate,
        cost: a.cost.into_iter().chain(b.cost).reduce(|a, b| a + b),
    })
}

fn tokens(event: &Event) -> Option<TokenCount> {
    let (request, reply) = (event.model_request()?, event.model_reply());
    Some(match reply.and_then(|reply| reply.usage) {
        Some(usage) => TokenCount {
            sent: usage.prompt_tokens as usize,
            received: usage.completion_tokens as usize,
            is_estimate: false,
            // A replayed answer was paid for by the run that it came from.
            cost: usage
                .cost
                .filter(|_| event.effect().and_then(|found| found.2).is_some_and(|answer| !answer.replayed)),
        },
        None => TokenCount {
            sent: request.messages.iter().map(|message| estimate_tokens(&message.text.to_string())).sum(),
            received: reply.map_or(0, |reply| estimate_tokens(&reply.text)),
            is_estimate: true,
            cost: None,
        },
    })
}

pub(super) fn summary(event: &Event) -> Msg {
    let short = |text: &str| Msg::verbatim(excerpt(text, SUMMARY_LENGTH));
    let is_done = event.elapsed_ms.is_some();
    match &event.detail {
        Detail::Turn { message } => short(message),
        Detail::Route { chosen: Some(mode), .. } => Msg::verbatim(format!("→ {mode}")),
        Detail::Gate { question: Some(question), .. } => short(question),
        Detail::Gate { verdicts, .. } => {
            let known = verdicts.iter().filter(|verdict| verdict.state != ParamState::Missing);
            short(&known.filter_map(|verdict| verdict.value.as_deref()).collect::<Vec<_>>().join(" · "))
        }
        Detail::Prompt { text, .. } if is_done && text.is_blank() => msg!("（空）", "(empty)"),
        Detail::Prompt { text, .. } if text.0.iter().any(|piece| matches!(piece.origin, Origin::Hole { .. })) => {
            msg!("（未获取）", "(not fetched)")
        }
        Detail::Prompt { text, .. } => short(&text.to_string()),
        Detail::ToolCheck { calls } if is_done && calls.is_empty() => msg!("未选工具", "no tool chosen"),
        Detail::ToolCheck { calls } => {
            short(&calls.iter().map(|call| call.tool.as_str()).collect::<Vec<_>>().join(", "))
        }
        Detail::Tool { args, .. } => short(&serde_json::json!(args).to_string()),
        Detail::Complete(completion) if completion.html.is_some() => msg!("已显示", "shown"),
        Detail::Complete(_) if is_done => msg!("未显示", "not shown"),
        Detail::Note(note) => note.facts.first().map(|(label, fact)| label.because(fact)).unwrap_or_default(),
        _ => match event.output() {
            Some(Output::Model(reply)) => short(&reply.text),
            Some(Output::Http(response)) => {
                short(&format!("{} {}", response.status, excerpt(&response.body, SUMMARY_LENGTH)))
            }
            Some(Output::Sql(result)) => match (result.rows.rows.len(), result.changed) {
                (0, changed @ 1..) => msg!("改动 {changed} 行", "{changed} changed"),
                (1, _) => msg!("1 行", "1 row"),
                (rows, _) => msg!("{rows} 行", "{rows} rows"),
            },
            Some(Output::Command(result)) => short(&result.output),
            Some(Output::Action(result)) if !result.written.is_empty() => {
                let tables = result.written.iter().map(|(table, rows)| format!("{table} +{}", rows.rows.len()));
                short(&tables.collect::<Vec<_>>().join(", "))
            }
            Some(Output::Action(result)) => short(&result.text.to_string()),
            Some(Output::Failed(fault) | Output::Missing(fault)) => fault.message.clone(),
            Some(Output::Hole) => msg!("已跳过", "skipped"),
            None => Msg::default(),
        },
    }
}
