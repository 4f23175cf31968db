//! A production chat, exported as rows of `AI_CHAT_MSG` in CSV or JSON, as a run.
//!
//! The table holds what was said, not how it was made, so each request is rebuilt from the rows before its reply.

use mode_engine::{
    Answer, Answerer, Deployment, Detail, Effect, EffectKey, Event, EventId, Message, ModelReply, ModelRequest, Origin,
    Outcome, Output, StoredMessage, Traced, TurnInput, TurnRecord, Usage, argument_text,
};
use mode_syntax::{Fault, ProfileId, Role, fault, parse_date};
use mode_workspace::{Run, RunKind, Workspace};
use mode_world::database::read_rows;
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};

/// One row, by its column names in capitals. NULLs are left out.
struct Row(HashMap<String, String>);

impl Row {
    fn of(cells: impl Iterator<Item = (impl AsRef<str>, String)>) -> Self {
        Self(
            cells
                .filter(|(_, text)| !text.is_empty())
                .map(|(name, text)| (name.as_ref().trim().to_uppercase(), text))
                .collect(),
        )
    }

    fn text(&self, column: &str) -> Option<&str> {
        self.0.get(column).map(String::as_str)
    }

    fn number(&self, column: &str) -> Option<i64> {
        self.text(column)?.trim().parse().ok()
    }

    fn flag(&self, column: &str) -> Option<bool> {
        self.text(column).map(|text| ["1", "true", "y"].iter().any(|yes| text.trim().eq_ignore_ascii_case(yes)))
    }
}

fn read(text: &str) -> Result<Vec<Row>, Fault> {
    if !text.trim_start().starts_with(['[', '{']) {
        let table = read_rows(text)?;
        return Ok(table
            .rows
            .iter()
            .map(|row| Row::of(table.columns.iter().zip(row.iter().map(ToString::to_string))))
            .collect());
    }
    let mut rows = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<Value>() {
        let value =
            value.map_err(|error| fault!("bad-json", "不是有效的 JSON：{error}", "This is not valid JSON: {error}"))?;
        // Database tools give an array, an array under the table's name, or an object on each line.
        let items = value.as_array().or(value.as_object().and_then(|object| object.values().find_map(Value::as_array)));
        let objects = items.map_or(std::slice::from_ref(&value), Vec::as_slice).iter().filter_map(Value::as_object);
        rows.extend(objects.map(|object| Row::of(object.iter().map(|(name, value)| (name, argument_text(value))))));
    }
    Ok(rows)
}

/// One run for each `AI_ID` among the rows.
pub fn import_messages(text: &str, workspace: &Workspace) -> Result<Vec<Run>, Fault> {
    let mut rows = read(text)?;
    if let Some(column) =
        ["AIM_ROLE", "AIM_MSG"].into_iter().find(|column| rows.iter().all(|row| row.text(column).is_none()))
    {
        return Err(fault!(
            "not-messages",
            "没有找到 {column} 列。请导出 AI_CHAT_MSG 表的行",
            "No {column} column was found. Export rows of AI_CHAT_MSG"
        ));
    }
    rows.sort_by_key(|row| row.number("AIM_ID"));
    let mut chats: BTreeMap<Option<i64>, Vec<Row>> = BTreeMap::new();
    rows.into_iter().for_each(|row| chats.entry(row.number("AI_ID")).or_default().push(row));
    let runs: Vec<Run> = chats.values().map(|rows| import_chat(rows, workspace)).collect::<Result<_, _>>()?;
    let runs: Vec<Run> = runs.into_iter().filter(|run| !run.turns.is_empty()).collect();
    match runs.is_empty() {
        true => Err(fault!(
            "not-messages",
            "这些行里没有 system、user 或 assistant 消息",
            "The rows have no system, user or assistant message"
        )),
        false => Ok(runs),
    }
}

/// Nothing for the library's own log rows, whose roles are `agent`, `api_call_curl` and the like, and may hold keys.
fn message(row: &Row) -> Option<StoredMessage> {
    let role = Role::parse(row.text("AIM_ROLE")?.trim())?;
    let tokens = |column| row.number(column).and_then(|count| u32::try_from(count).ok());
    let usage = tokens("AIM_PROMPT_TOKENS").zip(tokens("AIM_COMPLETION_TOKENS"));
    let prompt = row.text("AIM_PROMPT_NAME").map(String::from);
    let time = row.text("AIM_TIME_BEGIN").and_then(|time| time.parse().ok().or_else(|| Some(parse_date(time)?.into())));
    let time = time.and_then(|time: jiff::civil::DateTime| time.to_zoned_datetime(jiff::tz::TimeZone::system()).ok());
    Some(StoredMessage {
        role,
        text: row.text("AIM_MSG").unwrap_or_default().into(),
        step: row.text("AIM_STEP").unwrap_or_default().into(),
        action: row.text("AIM_ACTION").map(String::from),
        by_user: role == Role::User && row.flag("AIM_BY_USER").unwrap_or(prompt.is_none()),
        prompt,
        skip: row.flag("AIM_SKIP_APPEND").unwrap_or(false),
        usage: usage.map(|(prompt_tokens, completion_tokens)| Usage {
            prompt_tokens,
            completion_tokens,
            ..Usage::default()
        }),
        time: time.as_ref().map(|time| time.strftime("%F %T").to_string()).unwrap_or_default(),
        unix_time: time.map_or(0, |time| time.timestamp().as_second()),
        ..StoredMessage::default()
    })
}

fn import_chat(rows: &[Row], workspace: &Workspace) -> Result<Run, Fault> {
    let any = |column| rows.iter().find_map(|row| row.text(column));
    let mut run = Run { kind: RunKind::Imported, ..Run::new(workspace, any("AI_UID"))? };
    let mut messages: Vec<StoredMessage> = rows.iter().filter_map(message).collect();
    number_turns(&mut messages);
    let has_steps = |name: &String| {
        let mode = workspace.project().mode(name);
        mode.is_some_and(|mode| {
            messages.iter().all(|message| message.step.is_empty() || mode.step(&message.step).is_some())
        })
    };
    let by_steps = || workspace.project().entry_names().into_iter().find(has_steps);
    let mode = any("AI_MODE").map(String::from).or_else(by_steps).or(workspace.default_mode().ok()).unwrap_or_default();
    let deployment = Deployment {
        profile: ProfileId::EmpScriptAi,
        provider: any("AI_PROVIDER").unwrap_or("production").into(),
        model: any("AI_MODEL").unwrap_or("production").into(),
        ..Deployment::default()
    };
    let chat = &mut run.chat;
    chat.ai_id = any("AI_ID").and_then(|id| id.trim().parse().ok()).filter(|id| (1..1 << 40).contains(id)).unwrap_or(1);
    for turn in messages.chunk_by(|a, b| a.turn == b.turn) {
        let mut builder = TurnBuilder::new(chat.events, &mode, turn);
        for message in turn {
            let event = builder.add(message, &chat.messages);
            chat.messages.push(StoredMessage { event: Some(event), ..message.clone() });
        }
        (chat.turns, chat.events) = (chat.turns + 1, chat.events + builder.events.len() as EventId);
        let TurnBuilder { input, outcome, events, .. } = builder;
        let now = jiff::Timestamp::from_second(turn[0].unix_time)
            .ok()
            .filter(|_| turn[0].unix_time != 0)
            .unwrap_or_else(jiff::Timestamp::now);
        let (now, uuid) = (now.to_zoned_datetime(jiff::tz::TimeZone::system()).to_string(), chat.request_id.clone());
        run.turns.push(TurnRecord { input, deployment: deployment.clone(), now, uuid, outcome, events });
        // The table does not say which source it ran on.
        run.sources.push(Default::default());
    }
    let time = |message: Option<&StoredMessage>| {
        message.map(|m| m.time.clone()).filter(|time| !time.is_empty()).unwrap_or("1970-01-01 00:00:00".into())
    };
    (chat.created, chat.modified, chat.mode) = (time(messages.first()), time(messages.last()), mode);
    Ok(run)
}

/// A turn ends with a reply that the user saw, or where the user says something new. The prompts before that begin the next.
fn number_turns(messages: &mut [StoredMessage]) {
    let (mut turn, mut said, mut prompts_from) = (1, None, 0);
    for index in 0..messages.len() {
        if messages[index].by_user {
            if said.is_some_and(|said: usize| messages[said].text != messages[index].text) {
                turn += 1;
                messages[prompts_from..index].iter_mut().for_each(|prompt| prompt.turn = turn);
            }
            said = Some(index);
        }
        let message = &mut messages[index];
        message.turn = turn;
        if message.prompt.is_none() {
            prompts_from = index + 1;
        }
        if message.role == Role::Assistant && !message.skip {
            (turn, said) = (turn + 1, None);
        }
    }
}

struct TurnBuilder {
    first: EventId,
    input: TurnInput,
    outcome: Outcome,
    events: Vec<Event>,
    step: Option<(String, EventId)>,
}

impl TurnBuilder {
    fn new(first: EventId, mode: &str, messages: &[StoredMessage]) -> Self {
        let message =
            messages.iter().find(|message| message.by_user).map(|message| message.text.clone()).unwrap_or_default();
        let input = TurnInput { mode: mode.into(), message: message.clone(), ..TurnInput::default() };
        let outcome = Outcome { mode: Some(mode.into()), ..Outcome::default() };
        let mut builder = Self { first, input, outcome, events: Vec::new(), step: None };
        builder.push(messages[0].turn, None, mode, Detail::Turn { message });
        builder
    }

    fn push(&mut self, turn: u32, parent: Option<EventId>, name: &str, detail: Detail) -> EventId {
        let id = self.first + self.events.len() as EventId;
        let (placeholders, findings) = (Vec::new(), Vec::new());
        self.events.push(Event {
            id,
            parent,
            turn,
            name: name.into(),
            loc: None,
            detail,
            placeholders,
            findings,
            edits: Default::default(),
            failure: None,
            elapsed_ms: Some(0.0),
        });
        id
    }

    /// Gives the event that the message belongs to.
    fn add(&mut self, message: &StoredMessage, earlier: &[StoredMessage]) -> EventId {
        let StoredMessage { turn, step: name, .. } = message.clone();
        let step = match self.step.as_ref().filter(|(open, _)| *open == name) {
            Some(&(_, id)) => id,
            None => self.push(turn, Some(self.first), &name, Detail::Step { hidden: false }),
        };
        self.step = Some((name.clone(), step));
        if message.role != Role::Assistant || message.skip {
            return step;
        }
        let sent = |stored: &StoredMessage| Message {
            role: stored.role,
            text: Traced::new(&stored.text, Origin::History { turn: stored.turn, event: stored.event }),
        };
        let is_sent = |stored: &&StoredMessage| !stored.skip && (stored.action.is_none() || stored.turn == turn);
        let mut messages: Vec<_> = earlier.iter().rev().filter(is_sent).take(MOST_REBUILT).map(sent).collect();
        messages.reverse();
        let effect =
            Effect::Model(ModelRequest { name: name.clone(), messages, stream: true, ..ModelRequest::default() });
        let key = EffectKey { turn, step: name.clone(), name: format!("model:reply:{name}"), occurrence: 0 };
        let reply = ModelReply { usage: message.usage, ..ModelReply::of(&message.text) };
        let answer = Some(Answer::new(Output::Model(reply), Answerer::Recording));
        let id = self.push(turn, Some(step), &name, Detail::Effect { key, effect, answer, dropped: Vec::new() });
        (self.outcome.reply, self.outcome.reply_event) = (Some(message.text.clone()), Some(id));
        id
    }
}

/// Twice the default history window. Without a bound, a long chat's requests would grow with its square.
const MOST_REBUILT: usize = 60;
