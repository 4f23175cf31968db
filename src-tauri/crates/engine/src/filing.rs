//! What a turn writes into the chat's tables.

use crate::chat::StoredMessage;
use crate::turn::Turn;
use mode_syntax::{Difference, Role};

/// What the messages that are stored from now on are filed under.
#[derive(Default)]
pub(crate) struct Filing {
    /// The request's spelling of the step's name, where that is used instead of the file's.
    pub step: Option<String>,
    pub action: Option<String>,
}

/// A row that the library writes for its own record. A mode's SQL sees it, and no request does.
#[derive(Clone, Copy)]
pub(crate) enum LogRow<'n> {
    /// The text of the tool check of this name.
    Check(&'n str),
    CheckResponse,
    ToolResponse,
    ActionResult,
    /// `cachedSeconds` has had a step's prompts built again.
    Rebuild,
}

impl LogRow<'_> {
    fn role(self) -> Role {
        match self {
            Self::Check(_) => Role::Other("api_tools_checks"),
            Self::CheckResponse => Role::Assistant,
            Self::ToolResponse => Role::Other("api_call_content"),
            Self::ActionResult => Role::Other("agent"),
            Self::Rebuild => Role::System,
        }
    }

    fn prompt(self) -> Option<String> {
        match self {
            Self::Check(name) => Some(name.into()),
            Self::Rebuild => Some("system_rebuild".into()),
            _ => None,
        }
    }
}

impl Turn<'_> {
    /// A message of the current step, ready to be stored.
    pub(crate) fn message(&self, role: Role, text: String) -> StoredMessage {
        StoredMessage {
            turn: self.chat.turns,
            role,
            text,
            step: self.filing.step.as_ref().unwrap_or(&self.chat.step).clone(),
            action: self.filing.action.clone(),
            time: self.values.local_time(),
            unix_time: self.values.now().timestamp().as_second(),
            event: Some(self.current_id()),
            ..StoredMessage::default()
        }
    }

    /// Stores one of the library's hidden rows, if the profile has those.
    pub(crate) fn log(&mut self, row: LogRow<'_>, text: String) {
        if self.profile.has(Difference::HiddenRows) {
            let message = self.message(row.role(), text);
            self.chat.messages.push(StoredMessage { prompt: row.prompt(), skip: true, is_log: true, ..message });
        }
    }

    pub(crate) fn save(&mut self, name: &str, value: &str) {
        let check = self.mode.and_then(|mode| mode.param_check(name));
        self.chat.save_param(name, value, check.map(|check| check.kind()).unwrap_or_default().name());
        self.values.secrets.learn_parameter(name, value);
        self.values.saved.insert(name.into(), value.into());
    }
}
