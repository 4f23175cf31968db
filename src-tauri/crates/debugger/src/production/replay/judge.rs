//! Holds one playing of a turn against its rows: what that teaches, and where they differ.

use super::answers::Pairs;
use super::learnt::Opener;
use crate::production::chat::{ModelCall, ProductionTurn, SentRequest};
use crate::production::mismatch::{Mismatch, MismatchKind, RequestPlace};
use crate::production::pattern::{Capture, Lesson};
use mode_engine::{Detail, Event, EventId, Message, ModelRequest, Origin, Purpose, StoredMessage, TurnRecord};
use mode_syntax::{Attr, Element, Loc, Mode, Msg, Project, msg, same_name};
use std::collections::HashMap;

#[derive(Default)]
pub struct Judgement {
    pub captures: Vec<Capture>,
    /// Request parameters that explain a setting of a request.
    pub settings: Vec<(&'static str, String)>,
    pub mismatches: Vec<Mismatch>,
    /// The messages of each request that was predicted, with production's text in their open parts.
    pub predicted: HashMap<EventId, Vec<Message>>,
    pub endpoint_calls: usize,
}

pub struct Judge<'j> {
    pub project: &'j Project,
    pub mode: Mode<'j>,
    /// With the real values of its credentials, as the rows have them.
    pub record: &'j TurnRecord,
    pub turn: &'j ProductionTurn,
    pub history: &'j [StoredMessage],
    pub opener: Opener<'j>,
    /// With no row yet.
    pub place: RequestPlace,
    /// Production's tool checks that the file does not make. Their results are no further difference.
    pub unasked_checks: Vec<String>,
    pub found: Judgement,
}

impl<'j> Judge<'j> {
    pub fn judge(mut self, pairs: &mut Pairs) -> Judgement {
        let record = self.record;
        self.pair_prompt_calls(pairs);
        self.learn_from_prompts(pairs);
        for (&index, &event) in &pairs.endpoint_calls {
            self.compare_call(record.event(event), &self.turn.endpoint_calls[index]);
        }
        let has_failed = self.note_failure();
        for (index, call) in self.turn.model_calls.iter().enumerate() {
            match (pairs.model_calls.get(&index).and_then(|&event| record.event(event)), call.sent()) {
                (Some(event), Some(sent)) => self.compare_request(event, call, sent),
                (None, _) if !has_failed && !is_within_unasked_check(call, pairs) => self.note_unasked(call),
                _ => {}
            }
        }
        if self.turn.is_complete() {
            let is_unpaired = |event: &&Event| !pairs.model_calls.values().any(|&paired| paired == event.id);
            record.events.iter().filter(is_unpaired).for_each(|event| self.note_unsent(event));
        }
        self.found
    }

    pub fn note(&mut self, row: Option<i64>, mismatch: Mismatch) {
        self.found.mismatches.push(Mismatch { requests: vec![RequestPlace { row, ..self.place.clone() }], ..mismatch });
    }

    pub fn parent(&self, event: &Event) -> Option<&'j Event> {
        self.record.event(event.parent?)
    }

    /// Whether it is a prompt that was built for a step's own request.
    pub fn is_step_prompt(&self, event: &Event) -> bool {
        let is_in_step = self.parent(event).is_some_and(|parent| matches!(parent.detail, Detail::Step { .. }));
        is_in_step && matches!(event.detail, Detail::Prompt { .. })
    }

    pub fn element_at(&self, loc: &Loc) -> Option<Element<'j>> {
        self.project.file(&loc.file)?.document.element_at(loc.span.start as usize)
    }

    /// The opening tag, with its name alone, of the element that a place is in.
    pub fn label(&self, loc: Option<&Loc>) -> Option<String> {
        let element = self.element_at(loc?)?;
        let named = std::iter::once(element).chain(element.ancestors()).find(|it| it.given(Attr::Name).is_some())?;
        Some(format!("<{} name=\"{}\">", named.tag_name(), named.name()))
    }

    /// A prompt's own row teaches even when the request lacks the prompt, as it does while all its values are unknown.
    fn learn_from_prompts(&mut self, pairs: &Pairs) {
        for event in self.record.events.iter().filter(|event| self.is_step_prompt(event)).collect::<Vec<_>>() {
            let Detail::Prompt { text, .. } = &event.detail else { continue };
            let step = self.parent(event).map_or("", |step| &step.name);
            let is_its_row = |row: &&StoredMessage| {
                same_name(&row.step, step) && row.prompt.as_deref().is_some_and(|name| same_name(name, &event.name))
            };
            let hole = text.0.iter().find_map(|piece| match piece.origin {
                Origin::Hole { event } => Some(event),
                _ => None,
            });
            let data = |event, text: &str| Capture { lesson: Lesson::Data(event), text: text.into(), is_certain: true };
            let Some(row) = self.turn.messages.iter().find(is_its_row) else {
                // An endpoint that was called and left no prompt gave no text.
                let was_called = |hole: &EventId| pairs.endpoint_calls.values().any(|called| called == hole);
                self.found.captures.extend(hole.filter(was_called).map(|hole| data(hole, "")));
                continue;
            };
            let comparison = self.opener.pattern(text).compare(&row.text);
            self.found.captures.extend(comparison.captures);
            if let Some(hole) = hole.filter(|_| !comparison.gaps.is_empty()) {
                let text = super::data::structured_end(&row.text).unwrap_or(&row.text);
                self.found.captures.push(Capture { is_certain: false, ..data(hole, text) });
            }
        }
    }

    fn note_failure(&mut self) -> bool {
        let Some(fault) = &self.record.outcome.error else { return false };
        let has_failed_too = self.turn.model_calls.iter().any(|call| call.reply.failure.is_some() && !call.is_hidden);
        if self.turn.is_complete() && !has_failed_too {
            let failed = self.record.events.iter().rfind(|event| event.failure.is_some());
            let loc = failed.and_then(|event| event.loc.clone()).or_else(|| self.tag_loc(*self.mode));
            let message =
                msg!("线上完成了这一轮，按这个文件却会失败", "Production played a turn that fails on this file");
            self.note(None, Mismatch::new(MismatchKind::Failure, message.because(&fault.message), loc));
        }
        true
    }

    pub fn tag_loc(&self, element: Element<'_>) -> Option<Loc> {
        self.project.file_of(element).map(|file| file.loc(element.start_tag()))
    }

    fn note_unasked(&mut self, call: &ModelCall) {
        self.unasked_checks.extend((call.purpose == Purpose::Tools).then(|| call.name.clone()));
        let what = request_name(call.purpose, &call.name);
        let message = msg!("线上发出了文件不会发出的请求", "Production made a request that the file does not");
        let loc = self.tag_loc(self.mode.step(&call.step).map_or(*self.mode, |step| *step));
        let sent = call.sent().and_then(|sent| sent.messages.last()).map(|last| last.text.clone());
        self.note(call.row, Mismatch::new(MismatchKind::NotPredicted, message.because(&what), loc).quoting(None, sent));
    }

    fn note_unsent(&mut self, event: &Event) {
        let is_logged =
            |request: &&ModelRequest| matches!(request.purpose, Purpose::Reply | Purpose::Tools | Purpose::UseMode);
        let Some(request) = event.model_request().filter(is_logged) else { return };
        let message = msg!("文件会发出线上没有发出的请求", "The file makes a request that production did not");
        let what = request_name(request.purpose, &request.name);
        self.note(None, Mismatch::new(MismatchKind::NotSent, message.because(&what), event.loc.clone()));
    }

    fn compare_request(&mut self, event: &Event, call: &ModelCall, sent: &SentRequest) {
        let Some(request) = event.model_request() else { return };
        let before = self.found.mismatches.len();
        self.compare_settings(event, request, call, sent);
        let messages = self.compare_messages(event, request, call, sent);
        if self.found.mismatches.len() == before {
            self.found.predicted.insert(event.id, messages);
        }
    }
}

/// The request of a tool follows from its check, which is reported in its place.
fn is_within_unasked_check(call: &ModelCall, pairs: &Pairs) -> bool {
    call.check.is_some_and(|check| !pairs.model_calls.contains_key(&check))
}

fn request_name(purpose: Purpose, name: &str) -> Msg {
    match purpose {
        Purpose::Tools => msg!("工具检查 {name}", "the tool check {name}"),
        Purpose::UseMode => msg!("作为工具的模式 {name}", "the mode {name}, as a tool"),
        _ => msg!("步骤 {name} 的请求", "that of the step {name}"),
    }
}
