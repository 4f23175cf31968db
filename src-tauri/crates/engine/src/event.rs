//! The trace of a turn: nested events, in the order they began.

use crate::effect::{Answer, Effect, EffectKey, ModelReply, ModelRequest, Output};
use crate::text::Traced;
use crate::values::Resolved;
use mode_sql::{Rows, Verdict};
use mode_syntax::{Difference, Fault, Loc, Msg, Role};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

/// Counts on across a chat's turns, from 0.
pub type EventId = u32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub id: EventId,
    pub parent: Option<EventId>,
    /// From 1.
    pub turn: u32,
    /// The name in the file of the step, prompt, query, API, tool or action.
    pub name: String,
    /// The opening tag of its element.
    pub loc: Option<Loc>,
    pub detail: Detail,
    pub placeholders: Vec<Resolved>,
    pub findings: Vec<Finding>,
    /// The parameters that the sink changed here.
    #[serde(default)]
    pub edits: indexmap::IndexMap<String, String>,
    /// Set on the event where a turn failed, not on those around it.
    pub failure: Option<Fault>,
    /// Not counting time spent paused in a sink, or waiting for the user. Absent until the event ends.
    pub elapsed_ms: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[expect(clippy::large_enum_variant, reason = "the large variant is a common one")]
pub enum Detail {
    Turn {
        message: String,
    },
    Route {
        chosen: Option<String>,
        reason: Option<Msg>,
    },
    Step {
        hidden: bool,
    },
    /// Parameters are checked, or extracted and saved.
    Gate {
        verdicts: Vec<ParamVerdict>,
        question: Option<String>,
    },
    /// `text` is what the prompt adds to the request, prefix included.
    Prompt {
        source: PromptSource,
        role: Role,
        text: Traced,
    },
    ToolCheck {
        calls: Vec<ToolCall>,
    },
    /// `result` is the text fed back to the model.
    Tool {
        args: Map<String, Value>,
        result: Traced,
    },
    /// `dropped` lists what was left out of a model request.
    Effect {
        key: EffectKey,
        effect: Effect,
        answer: Option<Answer>,
        dropped: Vec<Dropped>,
    },
    Complete(Completion),
    Note(Note),
}

impl Event {
    pub fn effect(&self) -> Option<(&EffectKey, &Effect, Option<&Answer>)> {
        match &self.detail {
            Detail::Effect { key, effect, answer, .. } => Some((key, effect, answer.as_ref())),
            _ => None,
        }
    }

    pub fn model_request(&self) -> Option<&ModelRequest> {
        match self.effect()?.1 {
            Effect::Model(request) => Some(request),
            _ => None,
        }
    }

    pub fn output(&self) -> Option<&Output> {
        Some(&self.effect()?.2?.output)
    }

    pub fn model_reply(&self) -> Option<&ModelReply> {
        match self.output()? {
            Output::Model(reply) => Some(reply),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PromptSource {
    Text,
    Sql,
    Api,
    Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolCall {
    pub tool: String,
    pub args: Option<Map<String, Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ParamState {
    Valid,
    Missing,
    Invalid,
    /// Taken without a look at its type.
    Unchecked,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ParamVerdict {
    pub name: String,
    /// Its `des`.
    pub label: String,
    pub value: Option<String>,
    pub state: ParamState,
    /// Where the value came from, or what is wrong with it.
    pub reason: Msg,
    pub loc: Option<Loc>,
}

/// A message that a request might have held, and why it does not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Dropped {
    /// A prompt's name, or empty for a message of the history.
    pub name: String,
    pub role: Role,
    /// Its beginning.
    pub excerpt: String,
    pub reason: Msg,
    pub loc: Option<Loc>,
}

/// How a `<complete>` was judged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Completion {
    pub test: Option<String>,
    /// The test, part by part.
    pub verdict: Option<Verdict>,
    /// The snippet, if it fired.
    pub html: Option<String>,
    /// Why it did not.
    pub reason: Option<Msg>,
}

/// An action's own account of what it does: a round of a loop, passages dropped, citations resolved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Note {
    /// A stable kebab-case name.
    pub topic: String,
    pub title: Msg,
    pub loc: Option<Loc>,
    pub facts: Vec<(Msg, Msg)>,
    pub text: Option<Traced>,
    pub rows: Option<Rows>,
    /// For each of `rows`, the event that it leads to.
    pub links: Vec<Option<EventId>>,
}

/// Something that was, or under the library would be, silently lost or broken.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Finding {
    pub code: String,
    pub message: Msg,
    pub loc: Option<Loc>,
    /// The difference between the profiles that explains it.
    pub difference: Option<Difference>,
    /// Nothing went wrong in this run: the library would only have behaved differently.
    pub hypothetical: bool,
}

impl Finding {
    pub fn new(code: &str, message: Msg, loc: Option<Loc>) -> Self {
        Self { code: code.into(), message, loc, difference: None, hypothetical: false }
    }

    pub fn about(self, difference: Difference) -> Self {
        Self { difference: Some(difference), ..self }
    }
}

/// The first release stored a difference as a number, in `row`.
impl<'de> Deserialize<'de> for Finding {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Stored {
            code: String,
            message: Msg,
            loc: Option<Loc>,
            difference: Option<Difference>,
            row: Option<u8>,
            hypothetical: bool,
        }
        let Stored { code, message, loc, difference, row, hypothetical } = Stored::deserialize(deserializer)?;
        let difference = difference.or_else(|| Difference::of_row(row?, &code));
        Ok(Self { code, message, loc, difference, hypothetical })
    }
}
