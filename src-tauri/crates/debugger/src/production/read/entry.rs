//! What each row of a chat is. Its role says most of it, and its neighbours the rest, since any column may be missing.

use super::credentials::ProviderKeys;
use super::curl::USE_MODE;
use super::grouping::{ChatRow, ChatRows};
use super::rows::{MESSAGE, Row};
use super::time::{RowTime, check_ending, row_time};
use crate::production::chat::REBUILD_MARK;
use jiff::tz::TimeZone;
use mode_engine::Usage;
use mode_syntax::Role;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Prompt,
    Input,
    Request,
    Reply,
    HiddenReply,
    CheckText,
    CheckRequest,
    CheckReply,
    UseModeRequest,
    UseModeReply,
    Call,
    CallResult,
    ActionResult,
    Route,
    /// The mark of a rebuild by `cachedSeconds`.
    Rebuild,
    /// Said, but part of no request.
    Aside,
    Other,
}

pub struct Entry {
    pub kind: Kind,
    /// Its `AIM_ID`.
    pub row: Option<i64>,
    pub role: Role,
    pub text: String,
    /// Of the text as it was exported, with its key. In UTF-16 units, as the tools that cut it count.
    pub exported_length: usize,
    pub step: String,
    pub prompt: Option<String>,
    pub action: Option<String>,
    pub skip: bool,
    /// The library's count of turns. A child chat has its own, which is left out.
    pub interaction: Option<i64>,
    pub time: Option<RowTime>,
    pub usage: Option<Usage>,
}

/// What holds for a whole chat.
struct Export {
    has_requests: bool,
    has_prompt_names: bool,
}

fn role_name(row: &Row) -> String {
    row.text("AIM_ROLE").unwrap_or_default().trim().to_ascii_lowercase()
}

pub fn is_said(row: &Row) -> bool {
    Role::parse(&role_name(row)).is_some()
}

pub fn entries(rows: &ChatRows, keys: &ProviderKeys) -> Vec<Entry> {
    let export = Export {
        has_requests: rows.own().any(|row| role_name(row) == "curl"),
        has_prompt_names: rows.own().any(|row| row.text("AIM_PROMPT_NAME").is_some()),
    };
    let checks = rows.own().filter(|row| role_name(row) == "api_tools_checks");
    let stated = checks.filter_map(|row| check_ending(row.text(MESSAGE)?)).next();
    let zone = stated.map_or_else(TimeZone::system, |ending| ending.time.time_zone().clone());

    let mut entries: Vec<Entry> = Vec::new();
    for (index, ChatRow { row, is_child }) in rows.0.iter().enumerate() {
        let next = rows.0.get(index + 1).map(|next| &next.row);
        let before = entries.last().map(|entry| entry.kind);
        let tokens = |column| row.number(column).and_then(|count| u32::try_from(count).ok());
        let usage = tokens("AIM_PROMPT_TOKENS").zip(tokens("AIM_COMPLETION_TOKENS"));
        let text = row.text(MESSAGE).unwrap_or_default();
        entries.push(Entry {
            kind: if *is_child { kind_in_child(row) } else { export.kind(row, before, next) },
            row: row.number("AIM_ID"),
            role: Role::parse(&role_name(row)).unwrap_or_default(),
            text: keys.blot_out(text),
            exported_length: text.encode_utf16().count(),
            step: row.name("AIM_STEP").unwrap_or_default(),
            prompt: row.name("AIM_PROMPT_NAME"),
            action: row.name("AIM_ACTION"),
            skip: row.flag("AIM_SKIP_APPEND").unwrap_or(false),
            interaction: row.number("AIM_NOI").filter(|_| !is_child),
            time: row.text("AIM_TIME_BEGIN").and_then(|time| row_time(time, &zone)),
            usage: usage.map(|(prompt_tokens, completion_tokens)| Usage {
                prompt_tokens,
                completion_tokens,
                cached_tokens: tokens("AIM_CACHED_TOKENS").unwrap_or_default(),
                ..Usage::default()
            }),
        });
    }
    entries
}

fn kind_in_child(row: &Row) -> Kind {
    match role_name(row).as_str() {
        "api_call_curl" if row.text(MESSAGE).is_some_and(|text| text.starts_with(USE_MODE)) => Kind::UseModeRequest,
        "assistant" => Kind::UseModeReply,
        _ => Kind::Other,
    }
}

impl Export {
    fn kind(&self, row: &Row, before: Option<Kind>, next: Option<&Row>) -> Kind {
        let (text, prompt) = (row.text(MESSAGE).unwrap_or_default(), row.text("AIM_PROMPT_NAME"));
        match role_name(row).as_str() {
            "curl" => Kind::Request,
            "api_tools_checks" => Kind::CheckText,
            "api_check_curl" => Kind::CheckRequest,
            // A child chat whose parent was not exported.
            "api_call_curl" if text.starts_with(USE_MODE) => Kind::Other,
            "api_call_curl" => Kind::Call,
            "api_call_content" => Kind::CallResult,
            "agent" => Kind::ActionResult,
            "mode_route" => Kind::Route,
            "system" if prompt == Some(REBUILD_MARK) || text.starts_with("系统提示词重建：") => Kind::Rebuild,
            "system" => Kind::Prompt,
            "user" if self.is_input(row, next) => Kind::Input,
            "user" => Kind::Prompt,
            "assistant" => self.assistant_kind(row, before),
            // A prompt's role is stored as it is written.
            _ if prompt.is_some() => Kind::Prompt,
            _ => Kind::Other,
        }
    }

    fn is_input(&self, row: &Row, next: Option<&Row>) -> bool {
        if let Some(by_user) = row.flag("AIM_BY_USER") {
            return by_user;
        }
        if self.has_prompt_names || !self.has_requests {
            return row.text("AIM_PROMPT_NAME").is_none();
        }
        next.is_none_or(|next| matches!(role_name(next).as_str(), "curl" | "assistant"))
    }

    fn assistant_kind(&self, row: &Row, before: Option<Kind>) -> Kind {
        let skip = row.flag("AIM_SKIP_APPEND");
        match before {
            Some(Kind::Request) => Kind::Reply,
            Some(Kind::CheckText | Kind::CheckRequest) => Kind::CheckReply,
            Some(Kind::Input) if skip.unwrap_or(self.has_requests) => Kind::HiddenReply,
            Some(Kind::Input) => Kind::Reply,
            _ if row.text("AIM_PROMPT_NAME").is_some() => Kind::Prompt,
            _ if skip == Some(true) => Kind::Aside,
            _ if self.has_requests => Kind::Prompt,
            _ => Kind::Reply,
        }
    }
}
