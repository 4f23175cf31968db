//! What lasts between the turns of a chat: the contents of the library's three tables.

use crate::effect::Usage;
use crate::event::EventId;
use mode_sql::{Rows, SqlValue};
use mode_syntax::{Fault, Role, fault};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use uuid::Uuid;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Chat {
    pub ai_id: i64,
    pub request_id: String,
    /// The `ai_id` of the chat that this one is a child of.
    pub parent_id: Option<i64>,
    /// That chat as it was when this one began, if the studio knows it.
    pub parent: Option<Box<Chat>>,
    pub provider: String,
    pub model: String,
    pub mode: String,
    pub step: String,
    pub thinking: bool,
    pub stream: bool,
    /// Local time, as `YYYY-MM-DD HH:MM:SS`.
    pub created: String,
    pub modified: String,
    pub turns: u32,
    /// How many events those turns had.
    pub events: EventId,
    pub messages: Vec<StoredMessage>,
    pub params: Vec<SavedParam>,
    /// Digests of the texts that actions have had from `actionSqlRef`.
    pub exported: Vec<String>,
    pub owner: Owner,
    /// `AIM_NOI` is 0 in the first turn.
    pub counts_from_zero: bool,
}

/// What, and whom, a chat belongs to, as its first request said.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "ChatOwner")]
pub struct Owner {
    pub reference: Option<String>,
    pub reference_id: Option<String>,
    pub admin_id: Option<i64>,
    pub user_id: Option<i64>,
    pub supplier_id: Option<i64>,
}

impl Owner {
    pub(crate) fn of_request<'v>(parameter: impl Fn(&str) -> Option<&'v str>) -> Self {
        let number = |name| parameter(name)?.parse().ok();
        Self {
            reference: parameter("ai_ref").map(String::from),
            reference_id: parameter("ai_ref_id").map(String::from),
            admin_id: number("g_adm_id"),
            user_id: number("g_web_usr_id").or(number("g_usr_id")),
            supplier_id: number("g_sup_id"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct StoredMessage {
    pub turn: u32,
    pub role: Role,
    pub text: String,
    pub step: String,
    /// The prompt that it was made from.
    pub prompt: Option<String>,
    pub action: Option<String>,
    pub by_user: bool,
    /// Kept in the table, but left out of later requests.
    pub skip: bool,
    /// One of the library's hidden rows, and no part of the conversation.
    pub is_log: bool,
    pub usage: Option<Usage>,
    /// Local time, as `YYYY-MM-DD HH:MM:SS`.
    pub time: String,
    /// The same moment, in seconds since 1970.
    pub unix_time: i64,
    pub event: Option<EventId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SavedParam {
    pub name: String,
    pub value: String,
    /// The `type` of its `paramCheck`.
    pub kind: String,
    /// How many messages the chat had when it was saved.
    pub after_message: u32,
}

/// Row ids of one chat start at a multiple of this, so that a parent's never meet its child's.
const IDS_PER_CHAT: i64 = 1_000_000;

impl Chat {
    pub const TABLES: [&str; 3] = ["AI_CHAT", "AI_CHAT_MSG", "AI_CHAT_PARAMS"];

    pub fn new(request_id: &str) -> Result<Self, Fault> {
        // `Uuid` also reads forms without hyphens, which the library's tables do not hold.
        if request_id.len() != 36 || Uuid::try_parse(request_id).is_err() {
            return Err(fault!(
                "bad-request-id",
                "request_id 必须是 UUID（8-4-4-4-12 位十六进制数），而不是“{request_id}”",
                "request_id must be a UUID (8-4-4-4-12 hexadecimal digits), not \"{request_id}\""
            ));
        }
        Ok(Self { ai_id: 1, request_id: request_id.into(), ..Self::default() })
    }

    pub fn child_of(self, parent: Chat) -> Self {
        Self { ai_id: parent.ai_id + 1, parent_id: Some(parent.ai_id), parent: Some(Box::new(parent)), ..self }
    }

    pub(crate) fn save_param(&mut self, name: &str, value: &str, kind: &str) {
        self.params.retain(|param| param.name != name);
        let after_message = self.messages.len() as u32;
        self.params.push(SavedParam { name: name.into(), value: value.into(), kind: kind.into(), after_message });
    }

    /// The three tables, in the order of `TABLES`, with the rows of this chat and its ancestors.
    pub fn tables(&self) -> [(&'static str, Rows); 3] {
        let mut line: Vec<&Chat> = std::iter::successors(Some(self), |chat| chat.parent.as_deref()).collect();
        line.reverse();
        let table = |columns: &str, rows: fn(&Chat) -> Vec<Vec<SqlValue>>| Rows {
            columns: columns.split_whitespace().map(String::from).collect(),
            rows: line.iter().flat_map(|chat| rows(chat)).collect(),
        };
        let chats = "AI_ID AI_UID AI_PID AI_PROVIDER AI_MODEL AI_MODE AI_CUR_STEP AI_THINKING AI_STREAM AI_CDATE \
            AI_MDATE AI_REF AI_REF_ID ADM_ID USR_ID SUP_ID";
        let messages = "AIM_ID AI_ID AIM_NOI AIM_ROLE AIM_MSG AIM_STEP AIM_PROMPT_NAME AIM_ACTION AIM_BY_USER \
            AIM_SKIP_APPEND AIM_PROMPT_TOKENS AIM_COMPLETION_TOKENS AIM_TOTAL_TOKENS AIM_TIME_BEGIN AIM_TIME_END";
        [
            (Self::TABLES[0], table(chats, |chat| vec![chat.chat_row()])),
            (Self::TABLES[1], table(messages, Chat::message_rows)),
            (Self::TABLES[2], table("AIP_ID AI_ID AIM_ID AIP_NAME AIP_VAL AIP_TYPE", Chat::param_rows)),
        ]
    }

    fn row_id(&self, number: usize) -> SqlValue {
        SqlValue::Int((self.ai_id - 1) * IDS_PER_CHAT + number as i64)
    }

    fn chat_row(&self) -> Vec<SqlValue> {
        vec![
            SqlValue::Int(self.ai_id),
            text(&self.request_id),
            self.parent_id.map_or(SqlValue::Null, SqlValue::Int),
            text(&self.provider),
            text(&self.model),
            text(&self.mode),
            text(&self.step),
            SqlValue::Int(self.thinking.into()),
            SqlValue::Int(self.stream.into()),
            text(&self.created),
            text(&self.modified),
            self.owner.reference.clone().into(),
            self.owner.reference_id.clone().into(),
            self.owner.admin_id.into(),
            self.owner.user_id.into(),
            self.owner.supplier_id.into(),
        ]
    }

    fn message_rows(&self) -> Vec<Vec<SqlValue>> {
        let row = |(index, message): (usize, &StoredMessage)| {
            let tokens =
                |count: fn(Usage) -> u32| message.usage.map_or(SqlValue::Null, |u| SqlValue::Int(count(u).into()));
            vec![
                self.row_id(index + 1),
                SqlValue::Int(self.ai_id),
                SqlValue::Int(i64::from(message.turn) - i64::from(self.counts_from_zero)),
                text(message.role.name()),
                text(&message.text),
                text(&message.step),
                message.prompt.as_deref().map_or(SqlValue::Null, text),
                message.action.as_deref().map_or(SqlValue::Null, text),
                SqlValue::Int(message.by_user.into()),
                SqlValue::Int(message.skip.into()),
                tokens(|usage| usage.prompt_tokens),
                tokens(|usage| usage.completion_tokens),
                tokens(|usage| usage.prompt_tokens.saturating_add(usage.completion_tokens)),
                text(&message.time),
                text(&message.time),
            ]
        };
        self.messages.iter().enumerate().map(row).collect()
    }

    fn param_rows(&self) -> Vec<Vec<SqlValue>> {
        let row = |(index, param): (usize, &SavedParam)| {
            vec![
                self.row_id(index + 1),
                SqlValue::Int(self.ai_id),
                self.row_id(param.after_message as usize),
                text(&param.name),
                text(&param.value),
                text(&param.kind),
            ]
        };
        self.params.iter().enumerate().map(row).collect()
    }
}

fn text(value: &str) -> SqlValue {
    SqlValue::Text(value.into())
}
