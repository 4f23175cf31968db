//! Which chat each row belongs to. A `useMode` tool logs to a child chat, and the rows do not name its parent.

use super::curl::{USE_MODE, answer_in, picked_tools};
use super::rows::{MESSAGE, Row};
use mode_engine::{ToolCall, argument_text};
use std::collections::{BTreeMap, HashMap};

type ChatId = Option<i64>;

/// So many chats may be between a tool check and its tools at one moment.
const MOST_WAITING_CHATS: usize = 500;

#[derive(Default)]
pub struct ChatRows(pub Vec<ChatRow>);

pub struct ChatRow {
    pub row: Row,
    pub is_child: bool,
}

impl ChatRows {
    pub fn all(&self) -> impl Iterator<Item = &Row> {
        self.0.iter().map(|member| &member.row)
    }

    pub fn own(&self) -> impl Iterator<Item = &Row> {
        self.0.iter().filter(|member| !member.is_child).map(|member| &member.row)
    }
}

/// A chat whose latest tool check has picked tools.
struct Waiting {
    chat: ChatId,
    calls: Vec<ToolCall>,
}

pub fn by_chat(rows: Vec<Row>) -> impl Iterator<Item = ChatRows> {
    let mut chats: BTreeMap<ChatId, ChatRows> = BTreeMap::new();
    let mut parents: HashMap<ChatId, ChatId> = HashMap::new();
    let mut waiting: Vec<Waiting> = Vec::new();
    for row in rows {
        let id = row.number("AI_ID");
        if id.is_some() && is_use_mode(&row) && !chats.contains_key(&id) {
            let named = row.number("AI_PID").map(Some).filter(|parent| chats.contains_key(parent));
            parents.extend(named.or_else(|| take_waiting(&mut waiting, &row)).map(|parent| (id, parent)));
        }
        let parent = parents.get(&id).copied();
        let members = &mut chats.entry(parent.unwrap_or(id)).or_default().0;
        if parent.is_none() && has_role(&row, "assistant") {
            waiting.retain(|other| other.chat != id);
            if members.last().is_some_and(|before| has_role(&before.row, "api_check_curl")) {
                let body = row.text(MESSAGE).unwrap_or_default();
                waiting.push(Waiting { chat: id, calls: picked_tools(answer_in(body).as_deref().unwrap_or(body)) });
                waiting.drain(..waiting.len().saturating_sub(MOST_WAITING_CHATS));
            }
        }
        // With no AI_ID, a child chat is the request and the two rows after it.
        let follows_child = id.is_none()
            && match &members[..] {
                [.., request] if is_use_mode(&request.row) => has_role(&row, "user"),
                [.., request, _] if is_use_mode(&request.row) => has_role(&row, "assistant"),
                _ => false,
            };
        let is_child = parent.is_some() || follows_child || (id.is_none() && is_use_mode(&row));
        members.push(ChatRow { row, is_child });
    }
    chats.into_values()
}

fn has_role(row: &Row, role: &str) -> bool {
    row.text("AIM_ROLE").is_some_and(|own| own.trim().eq_ignore_ascii_case(role))
}

fn is_use_mode(row: &Row) -> bool {
    has_role(row, "api_call_curl") && row.text(MESSAGE).is_some_and(|text| text.starts_with(USE_MODE))
}

/// The latest chat that picked this tool, and best with these arguments. A child's step is the tool's name.
fn take_waiting(waiting: &mut [Waiting], request: &Row) -> Option<ChatId> {
    let (tool, text) = (request.name("AIM_STEP"), request.text(MESSAGE).unwrap_or_default());
    let mut candidates = Vec::new();
    for (chat_at, chat) in waiting.iter().enumerate() {
        for (call_at, call) in chat.calls.iter().enumerate().rev() {
            if tool.as_ref().is_none_or(|tool| tool.eq_ignore_ascii_case(&call.tool)) {
                let has_arguments = call.args.iter().flatten().all(|(_, value)| text.contains(&argument_text(value)));
                candidates.push((has_arguments, chat_at, call_at));
            }
        }
    }
    let (_, chat_at, call_at) =
        candidates.into_iter().max_by_key(|&(has_arguments, chat_at, _)| (has_arguments, chat_at))?;
    waiting[chat_at].calls.remove(call_at);
    Some(waiting[chat_at].chat)
}
