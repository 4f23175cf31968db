//! What goes into a turn, and what is kept of it.

use crate::effect::Usage;
use crate::event::{Event, EventId, Finding};
use indexmap::IndexMap;
use mode_sql::Dialect;
use mode_syntax::{Fault, ProfileId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The server that the file is imagined to run on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Deployment {
    pub profile: ProfileId,
    pub dialect: Dialect,
    pub host_base: String,
    pub provider: String,
    pub model: String,
    pub instructions: Instructions,
}

impl Default for Deployment {
    fn default() -> Self {
        Self {
            profile: ProfileId::default(),
            dialect: Dialect::default(),
            // A reserved name, so that an unconfigured workspace cannot reach anything.
            host_base: "https://host.invalid/app".into(),
            provider: "stand-in".into(),
            model: "scripted".into(),
            instructions: Instructions::default(),
        }
    }
}

/// A deployment's own wording for the two helper requests whose instructions are built into the library.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Instructions {
    /// Comes before the list of routes.
    pub routing: Option<String>,
    /// Comes before the list of parameters.
    pub extraction: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct TurnInput {
    /// A mode or a router.
    pub mode: String,
    pub step: Option<String>,
    pub message: String,
    pub params: IndexMap<String, String>,
    /// The caller's HTTP headers.
    pub headers: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TurnRecord {
    pub input: TurnInput,
    pub deployment: Deployment,
    /// The clock and the time zone, as `jiff::ZonedDateTime` writes them.
    pub now: String,
    /// The value of `@sys_unid`.
    pub uuid: String,
    pub outcome: Outcome,
    pub events: Vec<Event>,
}

/// What the user of the chat gets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Outcome {
    /// The mode that ran, after routing.
    pub mode: Option<String>,
    /// The model's last visible answer, or the question put to the user.
    pub reply: Option<String>,
    /// The model call or gate that gave it.
    pub reply_event: Option<EventId>,
    pub is_question: bool,
    /// What the page shows before the reply, in order.
    pub shown: Vec<Shown>,
    pub complete_html: Option<String>,
    pub actions: Vec<ActionRun>,
    pub error: Option<Fault>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Shown {
    pub kind: ShownKind,
    pub text: String,
    pub event: EventId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ShownKind {
    /// A prompt with `showInChat`.
    Prompt,
    /// A tool call or a raw reply, under `debugOutput`.
    Debug,
    /// The reply of a visible step that was not the last.
    Reply,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ActionRun {
    pub name: String,
    pub input: String,
    pub event: EventId,
}

impl TurnRecord {
    pub fn event(&self, id: EventId) -> Option<&Event> {
        self.events.get(id.checked_sub(self.events.first()?.id)? as usize)
    }

    pub fn findings(&self) -> impl Iterator<Item = (&Event, &Finding)> {
        self.events.iter().flat_map(|event| event.findings.iter().map(move |finding| (event, finding)))
    }

    /// The sum of what providers reported, if any did.
    pub fn usage(&self) -> Option<Usage> {
        self.events.iter().filter_map(|event| event.model_reply()?.usage).reduce(|a, b| Usage {
            prompt_tokens: a.prompt_tokens.saturating_add(b.prompt_tokens),
            cached_tokens: a.cached_tokens.saturating_add(b.cached_tokens),
            completion_tokens: a.completion_tokens.saturating_add(b.completion_tokens),
            reasoning_tokens: a.reasoning_tokens.saturating_add(b.reasoning_tokens),
            cost: a.cost.into_iter().chain(b.cost).reduce(|a, b| a + b),
        })
    }
}
