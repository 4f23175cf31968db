//! Reaches every text of a trace or a chat that a credential could land in.

use super::mask::Mask;
use crate::*;
use indexmap::IndexMap;
use mode_sql::{ConditionPart, Rows, SqlValue, Verdict};
use mode_syntax::{Fault, Msg};
use serde_json::{Map, Value};

/// A value that holds texts. Names, codes and places are not among them.
pub trait Texts {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String));
}

/// Implements `Texts` for structs. Every field is named, so that a new one cannot be forgotten.
#[macro_export]
macro_rules! texts {
    ($($kind:ident { $($text:ident),* } but not { $($other:ident),* })*) => {$(
        impl $crate::secrets::Texts for $kind {
            fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
                let Self { $($text,)* $($other: _,)* } = self;
                $($crate::secrets::Texts::visit($text, change);)*
            }
        }
    )*};
}

texts! {
    Msg { zh, en } but not {}
    Fault { message } but not { code }
    Rows { columns, rows } but not {}
    Verdict { parts } but not { holds }
    ConditionPart { text } but not { span, depth, holds }

    Chat { parent, messages, params, owner } but not {
        ai_id, request_id, parent_id, provider, model, mode, step, thinking, stream, created, modified, turns, events, exported,
        counts_from_zero
    }
    Owner { reference, reference_id } but not { admin_id, user_id, supplier_id }
    StoredMessage { text } but not { turn, role, step, prompt, action, by_user, skip, is_log, usage, time, unix_time, event }
    SavedParam { value } but not { name, kind, after_message }

    TurnRecord { input, deployment, outcome, events } but not { now, uuid }
    TurnInput { message, params, headers } but not { mode, step }
    Deployment { host_base, instructions } but not { profile, dialect, provider, model }
    Instructions { routing, extraction } but not {}
    Outcome { reply, shown, complete_html, actions, error } but not { mode, reply_event, is_question }
    Shown { text } but not { kind, event }
    ActionRun { input } but not { name, event }

    Event { detail, placeholders, findings, edits, failure } but not { id, parent, turn, name, loc, elapsed_ms }
    Finding { message } but not { code, loc, difference, hypothetical }
    ToolCall { args } but not { tool }
    ParamVerdict { value, reason } but not { name, label, state, loc }
    Dropped { excerpt, reason } but not { name, role, loc }
    Completion { test, verdict, html, reason } but not {}
    Note { title, facts, text, rows } but not { topic, loc, links }
    Resolved { value, overrode } but not { name, loc, source, replaced }

    Message { text } but not { role }
    ModelRequest { messages } but not {
        purpose, name, stream, temperature, top_p, json_object, thinking, thinking_budget, enable_search, text_format,
        keeps_think_block, delivery
    }
    HttpRequest { url, headers, body, args } but not { name, method, timeout_ms, declaration }
    SqlRequest { text, bindings } but not { name, dialect }
    Binding { value } but not { span, name }
    CommandRequest { written, argv, args } but not { name, timeout_ms }
    ActionRequest { input, params } but not { name, class, provider, model }

    Answer { output } but not { by, replayed }
    ModelReply { text, reasoning, body, wire, failure, refusal } but not { finish_reason, cut_off, usage }
    Wire { url, body, retries } but not { headers }
    HttpResponse { body, redirected_to } but not { status, content_type }
    SqlResult { rows, translated, order_doubt } but not { types, changed }
    CommandResult { output } but not { status }
    ActionResult { text, written } but not {}
}

impl Texts for Detail {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        match self {
            Self::Turn { message } => message.visit(change),
            Self::Route { chosen: _, reason } => reason.visit(change),
            Self::Step { hidden: _ } => {}
            Self::Gate { verdicts, question } => {
                verdicts.visit(change);
                question.visit(change);
            }
            Self::Prompt { source: _, role: _, text } => text.visit(change),
            Self::ToolCheck { calls } => calls.visit(change),
            Self::Tool { args, result } => {
                args.visit(change);
                result.visit(change);
            }
            Self::Effect { key: _, effect, answer, dropped } => {
                effect.visit(change);
                answer.visit(change);
                dropped.visit(change);
            }
            Self::Complete(completion) => completion.visit(change),
            Self::Note(note) => note.visit(change),
        }
    }
}

impl Texts for Effect {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        match self {
            Self::Model(request) => request.visit(change),
            Self::Http(request) => request.visit(change),
            Self::Sql(request) => request.visit(change),
            Self::Command(request) => request.visit(change),
            Self::Action(request) => request.visit(change),
        }
    }
}

impl Texts for Output {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        match self {
            Self::Model(reply) => reply.visit(change),
            Self::Http(response) => response.visit(change),
            Self::Sql(result) => result.visit(change),
            Self::Command(result) => result.visit(change),
            Self::Action(result) => result.visit(change),
            Self::Failed(fault) | Self::Missing(fault) => fault.visit(change),
            Self::Hole => {}
        }
    }
}

impl Texts for Traced {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        for piece in &mut self.0 {
            change(&mut piece.text);
            if let Origin::Dropped { written, reason, .. } = &mut piece.origin {
                change(written);
                reason.visit(change);
            }
        }
        if self.0.len() > 1 {
            let joined = self.to_string();
            let mut changed = joined.clone();
            change(&mut changed);
            if changed != joined {
                merge_changed_pieces(&mut self.0, &changed);
            }
        }
    }
}

/// A credential that runs over several pieces makes them one, with the origin of the first.
fn merge_changed_pieces(pieces: &mut Vec<Piece>, mut changed: &str) {
    let mut start = 0;
    while start + 1 < pieces.len()
        && let Some(rest) = changed.strip_prefix(&pieces[start].text)
    {
        (changed, start) = (rest, start + 1);
    }
    let mut end = pieces.len();
    while end - 1 > start
        && let Some(rest) = changed.strip_suffix(&pieces[end - 1].text)
    {
        (changed, end) = (rest, end - 1);
    }
    pieces[start].text = changed.into();
    pieces.drain(start + 1..end);
}

/// Marks the mask of a number, so that it is restored as one.
const NUMBER: &str = "number";

/// The text that takes a number's place, if it changes.
fn changed_number(number: &impl ToString, change: &mut dyn FnMut(&mut String)) -> Option<String> {
    let digits = number.to_string();
    let mut text = digits.clone();
    change(&mut text);
    (text != digits).then(|| Mask::whole(&text).map_or(text, |mask| mask.then(NUMBER).to_string()))
}

/// Changes a text, and gives the number that it becomes if it was the mask of one.
fn restored_number(text: &mut String, change: &mut dyn FnMut(&mut String)) -> Option<i64> {
    let was_number = Mask::whole(text).is_some_and(|mask| mask.steps.last().is_some_and(|step| step == NUMBER));
    change(text);
    text.parse().ok().filter(|_| was_number)
}

impl Texts for SqlValue {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        let changed = match self {
            Self::Int(number) => changed_number(number, change).map(Self::Text),
            Self::Text(text) => restored_number(text, change).map(Self::Int),
            Self::Null | Self::Real(_) => None,
        };
        if let Some(changed) = changed {
            *self = changed;
        }
    }
}

impl Texts for Value {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        let changed = match self {
            Self::Number(number) => changed_number(number, change).map(Self::from),
            Self::String(text) => restored_number(text, change).map(Self::from),
            Self::Array(items) => return items.visit(change),
            Self::Object(members) => return members.visit(change),
            Self::Null | Self::Bool(_) => None,
        };
        if let Some(changed) = changed {
            *self = changed;
        }
    }
}

impl Texts for Map<String, Value> {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        self.values_mut().for_each(|value| value.visit(change));
    }
}

impl Texts for String {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        change(self);
    }
}

impl<T: Texts> Texts for Option<T> {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        self.iter_mut().for_each(|value| value.visit(change));
    }
}

impl<T: Texts> Texts for Box<T> {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        T::visit(self, change);
    }
}

impl<T: Texts> Texts for Vec<T> {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        self.iter_mut().for_each(|value| value.visit(change));
    }
}

/// A name and its value.
impl<Name, T: Texts> Texts for (Name, T) {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        self.1.visit(change);
    }
}

impl<T: Texts> Texts for IndexMap<String, T> {
    fn visit(&mut self, change: &mut dyn FnMut(&mut String)) {
        self.values_mut().for_each(|value| value.visit(change));
    }
}
