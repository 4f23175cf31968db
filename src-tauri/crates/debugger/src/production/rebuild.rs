//! A chat's trace from its rows alone, for when the file at hand is not the one that it ran on.

use super::chat::{EndpointCall, ModelCall, ProductionChat, ProductionTurn};
use super::replay::{Pairs, Replayed, response};
use jiff::ZonedDateTime;
use mode_engine::{
    Answer, Answerer, CommandRequest, CommandResult, Deployment, Detail, Effect, EffectKey, Event, EventId,
    HttpRequest, Message, ModelReply, ModelRequest, Note, Origin, Outcome, Output, Purpose, StoredMessage, ToolCall,
    Traced, TurnInput, TurnRecord, Wire, argument_text,
};
use mode_syntax::{ProfileId, Role, msg, same_name};
use mode_workspace::Run;
use std::collections::HashMap;

/// Twice the default history window. Without a bound, requests that were not stored would grow with the chat's square.
const MOST_REBUILT: usize = 60;

/// `replayed` lends the parameters and the data that were learnt by playing the chat on the file.
pub fn rebuild(chat: &ProductionChat, mut run: Run, mode: &str, replayed: Option<&Replayed>) -> Run {
    let (provider, model) = chat.provider_and_model();
    let deployment = Deployment { profile: ProfileId::EmpScriptAi, provider, model, ..Deployment::default() };
    run.secrets = replayed.map_or(&chat.secrets, |replayed| &replayed.run.secrets).clone();
    if let Some(replayed) = replayed {
        run.chat.request_id.clone_from(&replayed.run.chat.request_id);
    }
    for (index, turn) in chat.turns.iter().enumerate() {
        let played = replayed.map(|replayed| (&replayed.run.turns[index], &replayed.pairs[index]));
        let mode = turn.route.as_ref().map_or(mode, |route| &route.mode);
        let bare = || TurnInput {
            mode: mode.into(),
            message: turn.message.clone().unwrap_or_default(),
            ..TurnInput::default()
        };
        let input = played.map_or_else(bare, |(record, _)| record.input.clone());
        let earlier = run.chat.messages.len();
        run.chat.messages.extend(turn.messages.iter().cloned());
        run.chat.turns += 1;
        let mut builder = TurnBuilder {
            turn,
            played,
            number: run.chat.turns,
            first: run.chat.events,
            events: Vec::new(),
            outcome: Outcome { mode: Some(input.mode.clone()), ..Outcome::default() },
            step: None,
            check: None,
            occurrences: HashMap::new(),
        };
        builder.build(&input, &run.chat.messages, earlier);
        let TurnBuilder { first, events, outcome, .. } = builder;
        for message in &mut run.chat.messages[earlier..] {
            message.event = outcome.reply_event.filter(|_| message.role == Role::Assistant).or(Some(first));
        }
        run.chat.events += events.len() as EventId;
        run.chat.mode.clone_from(&input.mode);
        let deployment = played.map_or(&deployment, |(record, _)| &record.deployment).clone();
        let now = turn.time.clone().unwrap_or_else(ZonedDateTime::now).to_string();
        run.turns.push(TurnRecord { input, deployment, now, uuid: run.chat.request_id.clone(), outcome, events });
        // The table does not say which source it ran on.
        run.sources.push(Default::default());
    }
    let time = |message: Option<&StoredMessage>| {
        message
            .map(|message| message.time.clone())
            .filter(|time| !time.is_empty())
            .unwrap_or("1970-01-01 00:00:00".into())
    };
    (run.chat.created, run.chat.modified) = (time(run.chat.messages.first()), time(run.chat.messages.last()));
    run
}

/// What an action returned is in the rows, but what it was given is not, so it is shown beside the engine's trace.
pub fn with_action_results(mut run: Run, chat: &ProductionChat) -> Run {
    for (record, turn) in run.turns.iter_mut().zip(&chat.turns) {
        let shown = |text: &String| mode_engine::Shown {
            kind: mode_engine::ShownKind::Debug,
            text: text.clone(),
            event: record.events[0].id,
        };
        let shown: Vec<_> = turn.action_results.iter().map(shown).collect();
        record.outcome.shown.extend(shown);
    }
    run
}

struct TurnBuilder<'b> {
    turn: &'b ProductionTurn,
    played: Option<(&'b TurnRecord, &'b Pairs)>,
    number: u32,
    first: EventId,
    events: Vec<Event>,
    outcome: Outcome,
    step: Option<(String, EventId)>,
    /// The open tool check, and the tools that it picked which have not come up yet.
    check: Option<(EventId, std::slice::Iter<'b, ToolCall>)>,
    occurrences: HashMap<(String, String), u32>,
}

impl<'b> TurnBuilder<'b> {
    /// `messages` has the whole chat so far, of which `earlier` are from before this turn.
    fn build(&mut self, input: &TurnInput, messages: &[StoredMessage], earlier: usize) {
        let turn = self.turn;
        self.push(None, &input.mode, Detail::Turn { message: input.message.clone() });
        for index in 0..=turn.model_calls.len() {
            let due = turn.endpoint_calls.iter().enumerate().filter(|(_, call)| call.model_calls_before == index);
            due.for_each(|(index, call)| self.add_endpoint_call(index, call));
            if let Some(call) = turn.model_calls.get(index) {
                self.add_model_call(call, &messages[..earlier + call.messages_before]);
            }
        }
        for result in &turn.action_results {
            let step = self.step(turn.step.as_deref().unwrap_or_default());
            let title = msg!("动作的返回值", "What the action returned");
            let note =
                Note { topic: "action-result".into(), title, text: Some(self.stored(result)), ..Note::default() };
            self.push(Some(step), "action", Detail::Note(note));
        }
    }

    fn stored(&self, text: &str) -> Traced {
        Traced::new(text, Origin::History { turn: self.number, event: None })
    }

    fn push(&mut self, parent: Option<EventId>, name: &str, detail: Detail) -> EventId {
        let id = self.first + self.events.len() as EventId;
        self.events.push(Event {
            id,
            parent,
            turn: self.number,
            name: name.into(),
            loc: None,
            detail,
            placeholders: Vec::new(),
            findings: Vec::new(),
            edits: Default::default(),
            failure: None,
            elapsed_ms: Some(0.0),
        });
        id
    }

    fn step(&mut self, name: &str) -> EventId {
        if let Some((_, id)) = self.step.as_ref().filter(|(open, _)| open == name) {
            return *id;
        }
        let hidden = self.turn.model_calls.iter().any(|call| call.is_hidden && call.step == name);
        let id = self.push(Some(self.first), name, Detail::Step { hidden });
        self.step = Some((name.into(), id));
        id
    }

    /// Its key is the one that the engine gives, so that a replay finds the answer.
    fn push_effect(&mut self, parent: EventId, effect: Effect, output: Output) -> EventId {
        let (name, key_name) = effect.names();
        let step = self.step.as_ref().map(|(name, _)| name.clone()).unwrap_or_default();
        let count = self.occurrences.entry((step.clone(), key_name.clone())).or_default();
        let key = EffectKey { turn: self.number, step, name: key_name, occurrence: *count };
        *count += 1;
        let answer = Some(Answer::new(output, Answerer::Recording));
        self.push(Some(parent), &name, Detail::Effect { key, effect, answer, dropped: Vec::new() })
    }

    /// The event of the next tool that the open check picked.
    fn push_tool(&mut self, result: &str) -> Option<(EventId, &'b ToolCall)> {
        let (check, picked) = self.check.as_mut()?;
        let (check, call) = (*check, picked.next()?);
        let detail = Detail::Tool { args: call.args.clone().unwrap_or_default(), result: self.stored(result) };
        Some((self.push(Some(check), &call.tool, detail), call))
    }

    fn add_model_call(&mut self, call: &'b ModelCall, history: &[StoredMessage]) {
        if !call.is_stored() && call.reply.failure.is_some() {
            return;
        }
        let parent = match call.purpose {
            Purpose::UseMode => match self.push_tool(&call.reply.text) {
                Some((tool, _)) => tool,
                None => self.step(self.turn.step.as_deref().unwrap_or_default()),
            },
            Purpose::Tools => {
                let step = self.step(&call.step);
                let check = self.push(Some(step), &call.name, Detail::ToolCheck { calls: call.picked.clone() });
                self.check = Some((check, call.picked.iter()));
                check
            }
            _ => {
                self.check = None;
                let step = self.step(&call.step);
                self.add_learnt_data(step, &call.step);
                step
            }
        };
        let reply = ModelReply { wire: call.sent().map(Wire::from), ..call.reply.clone() };
        let id = self.push_effect(parent, Effect::Model(self.request(call, history)), Output::Model(reply));
        if let Some(fault) = &call.reply.failure {
            self.events.last_mut().expect("one was just added").failure = Some(fault.clone());
            self.outcome.error = Some(fault.clone()).filter(|_| !call.is_hidden);
        } else if call.purpose == Purpose::Reply && !call.is_hidden {
            (self.outcome.reply, self.outcome.reply_event) = (Some(call.reply.text.clone()), Some(id));
        }
    }

    /// As it was stored, or else made of the rows before its reply.
    fn request(&self, call: &ModelCall, history: &[StoredMessage]) -> ModelRequest {
        let request = ModelRequest { purpose: call.purpose, name: call.name.clone(), ..ModelRequest::default() };
        let Some(sent) = call.sent() else {
            let is_sent = |row: &&StoredMessage| !row.skip && (row.action.is_none() || row.turn == self.number);
            let rows = history.iter().rev().filter(is_sent).take(if call.purpose == Purpose::Reply {
                MOST_REBUILT
            } else {
                0
            });
            let origin = |row: &StoredMessage| Origin::History { turn: row.turn, event: row.event };
            let mut messages: Vec<_> =
                rows.map(|row| Message { role: row.role, text: Traced::new(&row.text, origin(row)) }).collect();
            messages.reverse();
            return ModelRequest { messages, stream: call.purpose == Purpose::Reply, ..request };
        };
        let messages = sent.messages.iter();
        ModelRequest {
            messages: messages
                .map(|sent| Message {
                    role: Role::parse(&sent.role).unwrap_or_default(),
                    text: self.stored(&sent.text),
                })
                .collect(),
            stream: sent.stream,
            temperature: sent.temperature,
            top_p: sent.top_p,
            json_object: sent.json_object,
            thinking: sent.thinking.unwrap_or_default(),
            thinking_budget: sent.thinking_budget,
            enable_search: sent.enable_search,
            ..request
        }
    }

    fn add_endpoint_call(&mut self, index: usize, call: &EndpointCall) {
        let played = self.played.and_then(|(record, pairs)| record.event(*pairs.endpoint_calls.get(&index)?));
        let step = self.step(&call.step);
        let tool = call.check.and_then(|_| self.push_tool(call.result.as_deref()?));
        if tool.is_none() {
            self.check = None;
        }
        let name = tool.map(|(_, picked)| picked.tool.clone()).or(call.prompt.clone()).unwrap_or_default();
        let picked = tool.iter().flat_map(|(_, picked)| &picked.args).flatten();
        let args = picked.map(|(name, value)| (name.clone(), argument_text(value))).collect();
        let result = call.result.as_deref();
        let (effect, output) = match (&call.http, played.and_then(Event::effect)) {
            (Some(http), played_effect) => {
                let request = match played_effect {
                    Some((_, Effect::Http(request), _)) => request.clone(),
                    _ => HttpRequest { name, args, headers: http.headers.clone(), ..HttpRequest::default() },
                };
                let request = HttpRequest {
                    method: http.method.clone(),
                    url: http.url.clone(),
                    body: http.body.clone(),
                    ..request
                };
                let learnt = || played.and_then(Event::output).cloned().unwrap_or(Output::Hole);
                (Effect::Http(request), result.map_or_else(learnt, |result| Output::Http(response(result))))
            }
            (None, played_effect) => {
                let request = match played_effect {
                    Some((_, Effect::Command(request), _)) => request.clone(),
                    _ => CommandRequest { name, args, written: call.written.clone(), ..CommandRequest::default() },
                };
                let argv = call.written.split_whitespace().map(String::from).collect();
                let output = CommandResult { status: Some(0), output: result.unwrap_or_default().into() };
                (Effect::Command(CommandRequest { argv, ..request }), Output::Command(output))
            }
        };
        self.push_effect(tool.map_or(step, |(id, _)| id), effect, output);
    }

    /// The results of the step's queries and actions, which the rows have only within the texts of its prompts.
    fn add_learnt_data(&mut self, step: EventId, name: &str) {
        let events = self.played.iter().flat_map(|(record, _)| &record.events);
        for (key, effect, answer) in events.filter_map(Event::effect).collect::<Vec<_>>() {
            if let Some(Answer { output: output @ Output::Sql(_), .. })
            | Some(Answer { output: output @ Output::Action(_), .. }) = answer
                && same_name(&key.step, name)
            {
                self.push_effect(step, effect.clone(), output.clone());
            }
        }
    }
}
