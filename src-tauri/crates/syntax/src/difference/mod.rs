//! Each way in which the library departs from the authoring reference, as one named value that owns its wording, its
//! fix and its consequence. The engine's findings, the rules and the manual all refer to these.

mod released;
mod requests;
mod steps;
mod tools;
mod values;

use crate::{Msg, msg};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What a difference does to a chat in production. The gravest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Consequence {
    BreaksChat,
    ChangesPrompt,
    CostsMoney,
    Cosmetic,
}

impl Consequence {
    pub const ALL: [Self; 4] = [Self::BreaksChat, Self::ChangesPrompt, Self::CostsMoney, Self::Cosmetic];

    pub fn label(self) -> Msg {
        match self {
            Self::BreaksChat => msg!("导致对话出错", "Breaks the chat"),
            Self::ChangesPrompt => msg!("改变模型看到的内容", "Changes what the model sees"),
            Self::CostsMoney => msg!("增加费用", "Costs money"),
            Self::Cosmetic => msg!("没有影响", "Cosmetic"),
        }
    }
}

/// Chinese, then English.
type Words = (&'static str, &'static str);

struct Entry {
    consequence: Consequence,
    topic: Words,
    reference: Words,
    library: Words,
    fix: Words,
}

macro_rules! differences {
    ($($variant:ident = $name:literal, $entry:path;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
        #[serde(rename_all = "kebab-case")]
        pub enum Difference {
            $($variant,)*
        }

        impl Difference {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// As stored findings and the manual spell it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            fn entry(self) -> &'static Entry {
                match self {
                    $(Self::$variant => &$entry,)*
                }
            }
        }
    };
}

differences! {
    OneStep = "one-step", steps::ONE_STEP;
    HiddenReplyForgotten = "hidden-reply-forgotten", steps::HIDDEN_REPLY_FORGOTTEN;
    HiddenStepShown = "hidden-step-shown", steps::HIDDEN_STEP_SHOWN;
    HiddenJson = "hidden-json", steps::HIDDEN_JSON;
    HiddenFailure = "hidden-failure", steps::HIDDEN_FAILURE;
    HiddenAction = "hidden-action", steps::HIDDEN_ACTION;
    Streaming = "streaming", steps::STREAMING;
    Gate = "gate", steps::GATE;
    Extraction = "extraction", steps::EXTRACTION;
    Promptless = "promptless", steps::PROMPTLESS;
    ActionInput = "action-input", steps::ACTION_INPUT;
    ActionHistory = "action-history", steps::ACTION_HISTORY;
    ActionHidesReply = "action-hides-reply", steps::ACTION_HIDES_REPLY;
    Complete = "complete", steps::COMPLETE;
    CompleteDialect = "complete-dialect", steps::COMPLETE_DIALECT;
    Routing = "routing", steps::ROUTING;
    Encoding = "encoding", steps::ENCODING;
    StepApi = "step-api", requests::STEP_API;
    StaleResponse = "stale-response", requests::STALE_RESPONSE;
    Sampling = "sampling", requests::SAMPLING;
    OnlyUserMessages = "only-user-messages", requests::ONLY_USER_MESSAGES;
    FailedCall = "failed-call", requests::FAILED_CALL;
    EmptyMessages = "empty-messages", requests::EMPTY_MESSAGES;
    CacheClock = "cache-clock", requests::CACHE_CLOCK;
    ThinkBlock = "think-block", requests::THINK_BLOCK;
    Spelling = "spelling", requests::SPELLING;
    HiddenRows = "hidden-rows", requests::HIDDEN_ROWS;
    KeyInError = "key-in-error", requests::KEY_IN_ERROR;
    ProviderFields = "provider-fields", requests::PROVIDER_FIELDS;
    PromptPlaceholders = "prompt-placeholders", values::PROMPT_PLACEHOLDERS;
    UndefinedPlaceholder = "undefined-placeholder", values::UNDEFINED_PLACEHOLDER;
    PlaceholderNames = "placeholder-names", values::PLACEHOLDER_NAMES;
    Builtins = "builtins", values::BUILTINS;
    SavedParams = "saved-params", values::SAVED_PARAMS;
    RawValues = "raw-values", values::RAW_VALUES;
    SqlPlaceholders = "sql-placeholders", values::SQL_PLACEHOLDERS;
    Cells = "cells", values::CELLS;
    JsonText = "json-text", values::JSON_TEXT;
    GroupedPasswords = "grouped-passwords", values::GROUPED_PASSWORDS;
    Body = "body", tools::BODY;
    RefRequest = "ref-request", tools::REF_REQUEST;
    ApiKey = "api-key", tools::API_KEY;
    ApiStatus = "api-status", tools::API_STATUS;
    Addresses = "addresses", tools::ADDRESSES;
    ToolsTwice = "tools-twice", tools::TOOLS_TWICE;
    ToolJson = "tool-json", tools::TOOL_JSON;
    ToolArgs = "tool-args", tools::TOOL_ARGS;
    ToolResults = "tool-results", tools::TOOL_RESULTS;
    RepeatedFetch = "repeated-fetch", tools::REPEATED_FETCH;
    PostSubmit = "post-submit", tools::POST_SUBMIT;
    Commands = "commands", tools::COMMANDS;
    DuplicateTools = "duplicate-tools", tools::DUPLICATE_TOOLS;
}

/// A difference in words, for a view.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct DifferenceText {
    pub name: Difference,
    pub consequence: Consequence,
    pub topic: Msg,
    /// What the `reference` profile does.
    pub reference: Msg,
    /// What the library does.
    pub library: Msg,
    /// What an author can do about it.
    pub fix: Msg,
}

impl Difference {
    pub fn consequence(self) -> Consequence {
        self.entry().consequence
    }

    pub fn text(self) -> DifferenceText {
        let entry = self.entry();
        let say = |(zh, en): Words| Msg::new(zh, en);
        DifferenceText {
            name: self,
            consequence: entry.consequence,
            topic: say(entry.topic),
            reference: say(entry.reference),
            library: say(entry.library),
            fix: say(entry.fix),
        }
    }

    /// False for what the studio only reports, because doing it would be unsafe or would not work.
    pub fn is_imitated(self) -> bool {
        !matches!(self, Self::RawValues | Self::KeyInError | Self::ProviderFields)
    }
}
