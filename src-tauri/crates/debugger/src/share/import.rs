//! A production chat, exported as rows of `AI_CHAT_MSG` in CSV or JSON, as a run.
//!
//! The table holds what was said, not how it was made, so each request is rebuilt from the rows before its reply.

use super::message_rows::{self, Row};
use mode_engine::{
    Answer, Answerer, Deployment, Detail, Effect, EffectKey, Event, EventId, Message, ModelReply, ModelRequest, Origin,
    Outcome, Output, StoredMessage, Traced, TurnInput, TurnRecord, Usage,
};
use mode_syntax::{Fault, ProfileId, Role, fault, parse_date};
use mode_workspace::{Run, RunKind, Workspace};
use std::collections::BTreeMap;

/// In one chat. Each reply's request repeats the messages before it, so a chat takes many times the room of its rows.
pub const MAX_IMPORTED_MESSAGES: usize = 10_000;

/// One run for each `AI_ID` among the rows. Every chat is checked first, but each is built only when it is asked for.
pub fn import_messages(text: &str, workspace: &Workspace) -> Result<impl Iterator<Item = Run>, Fault> {
    let mut rows = message_rows::read(text)?;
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
    let mut checked = Vec::new();
    for rows in chats.into_values() {
        let count = rows.iter().filter_map(role).count();
        if count > MAX_IMPORTED_MESSAGES {
            return Err(fault!(
                "too-large",
                "没有导入：一个对话有 {count} 条消息，超过了 {MAX_IMPORTED_MESSAGES} 条的上限。如果这些行来自多个对话，请把 AI_ID 列一并导出",
                "Nothing was imported: one chat has {count} messages, and the limit is {MAX_IMPORTED_MESSAGES}. If the rows are of several chats, export the column AI_ID too"
            ));
        }
        if count > 0 {
            checked.push((empty_run(&rows, workspace)?, rows));
        }
    }
    if checked.is_empty() {
        return Err(fault!(
            "not-messages",
            "这些行里没有 system、user 或 assistant 消息",
            "The rows have no system, user or assistant message"
        ));
    }
    Ok(checked.into_iter().map(move |(run, rows)| import_chat(run, &rows, workspace)))
}

fn empty_run(rows: &[Row], workspace: &Workspace) -> Result<Run, Fault> {
    let id = super::imported_id(workspace, rows.iter().flat_map(Row::cells));
    let request_id = rows.iter().find_map(|row| row.text("AI_UID")).unwrap_or(&id);
    let run = Run::new(workspace, Some(request_id))?;
    Ok(Run { id, kind: RunKind::Imported, ..run })
}

/// Nothing for the library's own log rows, whose roles are `agent`, `api_call_curl` and the like, and may hold keys.
fn role(row: &Row) -> Option<Role> {
    Role::parse(row.text("AIM_ROLE")?.trim())
}

fn message(row: &Row) -> Option<StoredMessage> {
    let role = role(row)?;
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

fn import_chat(mut run: Run, rows: &[Row], workspace: &Workspace) -> Run {
    let any = |column| rows.iter().find_map(|row| row.text(column));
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
    run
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
