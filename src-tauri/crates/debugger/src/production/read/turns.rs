//! A chat's rows as turns: where each begins, and its requests with their answers.

use super::curl::{self, USE_MODE};
use super::entry::{Entry, Kind};
use super::time::check_ending;
use crate::production::chat::{EndpointCall, ModelCall, ProductionTurn, REBUILD_MARK, Route, StoredRequest};
use mode_engine::{ModelReply, Purpose, StoredMessage};
use mode_syntax::edge::to_lf;
use mode_syntax::{Fault, Msg, fault};
use serde_json::Value;
use std::collections::{HashMap, HashSet};

/// The library keeps a failed call in the history as this, and then the error.
const FAILED_REPLY: &str = "null\n";
/// In a child chat, `multiOnlyUserMsg` stores earlier inputs in front of this.
const CURRENT_INPUT: &str = "【当前输入】\n";

pub fn turns(mut entries: Vec<Entry>) -> Vec<ProductionTurn> {
    let mut turns = Vec::new();
    for start in turn_starts(&entries).into_iter().rev() {
        let mut reader = TurnReader::default();
        entries.split_off(start).into_iter().for_each(|entry| reader.add(entry));
        turns.push(reader.finish());
    }
    turns.reverse();
    for (index, turn) in turns.iter_mut().enumerate() {
        turn.messages.iter_mut().for_each(|message| message.turn = index as u32 + 1);
    }
    restore_sent_texts(&mut turns);
    turns
}

fn turn_starts(entries: &[Entry]) -> Vec<usize> {
    let mut starts = vec![0];
    let mut input: Option<&Entry> = None;
    // The rows after an input and its hidden reply are the next turn's, if the user then says something else.
    let mut after_input = 0;
    let mut interaction = None;
    for (index, entry) in entries.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| &entries[before]);
        // The count moves on within a new chat's first turn, when its hidden call follows the routing.
        let follows_first_route = index == 1 && entries[0].kind == Kind::Route;
        let is_counted_on = interaction.zip(entry.interaction).is_some_and(|(was, is)| was != is);
        let follows_end = before.is_some_and(|before| match before.kind {
            Kind::Reply => entry.kind != Kind::ActionResult || entry.step != before.step,
            Kind::ActionResult => true,
            _ => entry.kind == Kind::Route,
        });
        if follows_end || (is_counted_on && !follows_first_route) {
            starts.push(index);
            input = None;
        } else if entry.kind == Kind::Input && input.is_some_and(|input| !entry.text.ends_with(&input.text)) {
            starts.push(after_input);
        }
        interaction = entry.interaction.or(interaction);
        if entry.kind == Kind::Input {
            input = Some(entry);
        }
        if matches!(entry.kind, Kind::Input | Kind::HiddenReply) {
            after_input = index + 1;
        }
    }
    starts
}

#[derive(Default)]
struct TurnReader {
    turn: ProductionTurn,
    before: Option<Kind>,
    /// The latest tool check, while its tools run.
    check: Option<usize>,
}

impl TurnReader {
    fn add(&mut self, entry: Entry) {
        if self.turn.time.is_none() {
            self.turn.time = entry.time.as_ref().map(|time| time.at.clone());
        }
        if !matches!(entry.kind, Kind::UseModeRequest | Kind::UseModeReply | Kind::Other) && !entry.step.is_empty() {
            self.turn.step = Some(entry.step.clone());
        }
        match entry.kind {
            Kind::Prompt | Kind::Aside => {}
            Kind::Input => self.add_input(&entry),
            Kind::Request => self.add_request(&entry),
            Kind::Reply | Kind::HiddenReply => self.add_reply(&entry),
            Kind::CheckText => self.add_check(&entry),
            Kind::CheckRequest => {
                if self.before != Some(Kind::CheckText) {
                    self.add_check(&entry);
                }
                store_request(self.last_call(Purpose::Tools, &entry), &entry);
            }
            Kind::CheckReply => self.add_check_reply(&entry),
            Kind::UseModeRequest => {
                let mode = entry.text[USE_MODE.len()..].lines().next().unwrap_or_default().trim();
                store_request(self.open_call(Purpose::UseMode, mode, &entry), &entry);
            }
            Kind::UseModeReply => self.last_call(Purpose::UseMode, &entry).reply = reply(&entry, &entry.text),
            Kind::Call => self.add_endpoint_call(&entry),
            Kind::CallResult => {
                if let Some(call) = self.turn.endpoint_calls.iter_mut().rfind(|call| call.result.is_none()) {
                    call.result = Some(entry.text.clone());
                }
            }
            Kind::ActionResult => self.turn.action_results.push(entry.text.clone()),
            Kind::Route => self.turn.route = route(&entry.text),
            Kind::Rebuild => self.turn.rebuilt_step = Some(entry.step.clone()),
            Kind::Other => return,
        }
        self.before = Some(entry.kind);
        self.turn.messages.extend(stored_message(entry));
    }

    fn open_call(&mut self, purpose: Purpose, name: &str, entry: &Entry) -> &mut ModelCall {
        let failure =
            fault!("production-failed", "线上没有存下这个请求的回答", "Production stored no answer to this request");
        self.turn.model_calls.push_mut(ModelCall {
            purpose,
            name: name.into(),
            step: entry.step.clone(),
            is_hidden: false,
            request: StoredRequest::Absent,
            row: entry.row,
            reply: ModelReply { failure: Some(failure), ..ModelReply::default() },
            picked: Vec::new(),
            check: self.check.filter(|_| purpose == Purpose::UseMode),
            messages_before: self.turn.messages.len() + usize::from(entry.kind == Kind::Input),
        })
    }

    /// The call that an earlier row has opened, or a new one if that row was not exported.
    fn last_call(&mut self, purpose: Purpose, entry: &Entry) -> &mut ModelCall {
        if self.turn.model_calls.last().is_none_or(|call| call.purpose != purpose) {
            self.open_call(purpose, &entry.step, entry);
        }
        self.turn.model_calls.last_mut().expect("one was just opened")
    }

    /// The user's message is stored again for each step that asks the model.
    fn add_input(&mut self, entry: &Entry) {
        // An earlier call of this turn that no request and no reply followed was a hidden one, and failed.
        for earlier in self.turn.model_calls.iter_mut().filter(|call| call.purpose == Purpose::Reply) {
            earlier.is_hidden = true;
        }
        let message = entry.text.rsplit(CURRENT_INPUT).next().unwrap_or_default();
        self.turn.message = Some(message.into());
        self.check = None;
        self.open_call(Purpose::Reply, &entry.step, entry);
    }

    /// The request has the user's message as it was typed. A spreadsheet may have taken its own row for a number or a date.
    fn add_request(&mut self, entry: &Entry) {
        let call = self.last_call(Purpose::Reply, entry);
        store_request(call, entry);
        let typed = call.sent().and_then(|sent| sent.messages.last()).map(|last| last.text.clone());
        let row = self.turn.messages.last_mut().filter(|row| row.by_user && !row.text.is_empty());
        if let Some((row, typed)) = row.zip(typed) {
            self.turn.message = typed.rsplit(CURRENT_INPUT).next().map(String::from);
            row.text = typed;
        }
    }

    fn add_reply(&mut self, entry: &Entry) {
        let call = self.last_call(Purpose::Reply, entry);
        call.is_hidden = entry.kind == Kind::HiddenReply;
        call.reply = match entry.text.strip_prefix(FAILED_REPLY) {
            Some(error) => ModelReply {
                failure: Some(Fault::new("production-failed", Msg::verbatim(error))),
                ..ModelReply::default()
            },
            None => reply(entry, &entry.text),
        };
    }

    fn add_check(&mut self, entry: &Entry) {
        if let Some(ending) = check_ending(&entry.text) {
            self.turn.is_english = ending.is_english;
            if self.turn.model_calls.is_empty() && entry.time.as_ref().is_none_or(|time| !time.has_seconds) {
                self.turn.time = Some(ending.time);
            }
            self.turn.message.get_or_insert(ending.message.into());
        }
        self.check = Some(self.turn.model_calls.len());
        self.open_call(Purpose::Tools, entry.prompt.as_deref().unwrap_or_default(), entry);
    }

    /// The row is written before the call, and stays empty if that fails.
    fn add_check_reply(&mut self, entry: &Entry) {
        if entry.text.is_empty() {
            return;
        }
        let call = self.last_call(Purpose::Tools, entry);
        call.reply = match curl::answer_in(&entry.text) {
            Some(answer) => ModelReply { body: Some(entry.text.clone()), ..reply(entry, &answer) },
            None => reply(entry, &entry.text),
        };
        call.picked = curl::picked_tools(&call.reply.text);
    }

    fn add_endpoint_call(&mut self, entry: &Entry) {
        let prompt = entry.prompt.as_deref().and_then(|name| name.strip_suffix("_curl"));
        self.turn.endpoint_calls.push(EndpointCall {
            written: entry.text.clone(),
            row: entry.row,
            http: curl::http(&entry.text),
            prompt: prompt.map(String::from),
            result: None,
            step: entry.step.clone(),
            check: self.check.filter(|_| prompt.is_none()),
            model_calls_before: self.turn.model_calls.len(),
        });
    }

    fn finish(mut self) -> ProductionTurn {
        // Only a tool's call has its result in a row of its own.
        for call in self.turn.endpoint_calls.iter_mut().filter(|call| call.result.is_none()) {
            call.check = None;
        }
        self.turn
    }
}

fn store_request(call: &mut ModelCall, entry: &Entry) {
    (call.request, call.row) = (curl::model_request(&entry.text, entry.exported_length), entry.row);
}

fn reply(entry: &Entry, text: &str) -> ModelReply {
    ModelReply { usage: entry.usage, ..ModelReply::of(text) }
}

fn route(text: &str) -> Option<Route> {
    let json: Value = serde_json::from_str(text).ok()?;
    Some(Route { mode: json["route_mode"].as_str()?.into() })
}

/// Nothing for the library's log rows.
fn stored_message(entry: Entry) -> Option<StoredMessage> {
    let (prompt, skip) = match entry.kind {
        Kind::Prompt => (Some(entry.prompt.unwrap_or_default()), entry.skip),
        Kind::Input | Kind::Reply => (None, entry.skip),
        Kind::HiddenReply | Kind::CheckReply | Kind::Aside => (None, true),
        Kind::Rebuild => (Some(REBUILD_MARK.into()), true),
        _ => return None,
    };
    let time = entry.time.map(|time| time.at);
    Some(StoredMessage {
        role: entry.role,
        text: entry.text,
        step: entry.step,
        prompt,
        action: entry.action,
        by_user: entry.kind == Kind::Input,
        skip,
        usage: entry.usage,
        time: time.as_ref().map(|time| time.strftime("%F %T").to_string()).unwrap_or_default(),
        unix_time: time.map_or(0, |time| time.timestamp().as_second()),
        ..StoredMessage::default()
    })
}

/// An export changes line endings, and may trim cells. Within a request's JSON the same texts are intact.
fn restore_sent_texts(turns: &mut [ProductionTurn]) {
    let plain = |text: &str| to_lf(text).trim().to_owned();
    let sent: HashSet<&str> = turns.iter().flat_map(ProductionTurn::sent_messages).map(|sent| &*sent.text).collect();
    let mut intact: HashMap<String, String> = HashMap::new();
    for message in turns.iter().flat_map(ProductionTurn::sent_messages) {
        intact.entry(plain(&message.text)).or_insert_with(|| message.text.clone());
    }
    let changed = turns.iter().flat_map(|turn| &turn.messages).filter(|message| !sent.contains(&*message.text));
    let restored: HashMap<String, String> = changed
        .filter_map(|message| Some((message.text.clone(), intact.get(&plain(&message.text))?.clone())))
        .collect();

    for turn in turns {
        for text in turn.messages.iter_mut().map(|message| &mut message.text).chain(&mut turn.message) {
            if let Some(intact) = restored.get(text) {
                text.clone_from(intact);
            }
        }
        let with_returns: Vec<String> =
            turn.sent_messages().filter(|sent| sent.text.contains('\r')).map(|sent| sent.text.clone()).collect();
        for result in turn.endpoint_calls.iter_mut().flat_map(|call| &mut call.result) {
            let returned = result.replace('\n', "\r\n");
            if with_returns.iter().any(|sent| sent.contains(&returned)) {
                *result = returned;
            }
        }
    }
}
