//! What the engine asks of the outside, and what comes back.

use crate::secrets::by_name;
use crate::text::Traced;
use indexmap::IndexMap;
use mode_sql::{Dialect, Rows, SqlValue, Type};
use mode_syntax::{Fault, Msg, Role, Span};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use ts_rs::TS;

/// A short fingerprint of a text. It is written to users' files, so it must never change.
pub fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..6])
}

/// Names an effect within a chat, so that a replay finds it again after the file was edited.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct EffectKey {
    pub turn: u32,
    pub step: String,
    /// The kind of effect and what it is for, such as `sql:cities` or `model:tools:route`.
    pub name: String,
    pub occurrence: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Effect {
    Model(ModelRequest),
    Http(HttpRequest),
    Sql(SqlRequest),
    Command(CommandRequest),
    Action(ActionRequest),
}

impl Effect {
    /// Its name in the file, and the `name` of its key.
    pub fn names(&self) -> (String, String) {
        let (kind, name) = match self {
            Self::Model(request) => (format!("model:{}", request.purpose.name()), &request.name),
            Self::Http(request) => ("http".into(), &request.name),
            Self::Sql(request) => ("sql".into(), &request.name),
            Self::Command(request) => ("command".into(), &request.name),
            Self::Action(request) => ("action".into(), &request.name),
        };
        (name.clone(), format!("{kind}:{name}"))
    }
}

/// Why the model is asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// A step's own request.
    #[default]
    Reply,
    /// A router picks a mode.
    Route,
    /// Parameters are read out of the conversation.
    Params,
    /// An `apisCheck` prompt picks tools.
    Tools,
    /// Another mode runs as a tool.
    UseMode,
    /// An action's stand-in asks.
    Action,
    /// A suite has a reply scored.
    Judge,
}

impl Purpose {
    pub fn name(self) -> &'static str {
        match self {
            Self::Reply => "reply",
            Self::Route => "route",
            Self::Params => "params",
            Self::Tools => "tools",
            Self::UseMode => "use-mode",
            Self::Action => "action",
            Self::Judge => "judge",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Message {
    pub role: Role,
    pub text: Traced,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelRequest {
    pub purpose: Purpose,
    /// The step, check prompt, router, other mode or template that asks.
    pub name: String,
    pub messages: Vec<Message>,
    pub stream: bool,
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    pub json_object: bool,
    pub thinking: bool,
    pub thinking_budget: Option<u32>,
    pub enable_search: bool,
    /// Asks for the response format `text` in so many words.
    #[serde(default)]
    pub text_format: bool,
    /// A `<think>` block in the content stays there, and is not taken for reasoning.
    #[serde(default)]
    pub keeps_think_block: bool,
    #[serde(default)]
    pub delivery: Delivery,
}

impl ModelRequest {
    /// A text that two masked requests share exactly when the same answer serves both, whoever asks and wherever their
    /// words came from. Its digest is written to users' files, so it must never change.
    pub fn identity(&self) -> String {
        let Self { stream, temperature, top_p, json_object, thinking, thinking_budget, enable_search, .. } = self;
        let sent = json!([stream, temperature, top_p, json_object, thinking, thinking_budget, enable_search]);
        let read = json!([self.text_format, self.keeps_think_block, self.delivery == Delivery::Lost]);
        let message = |message: &Message| json!([message.role.name(), by_name(&message.text.to_string())]);
        json!([sent, read, Vec::from_iter(self.messages.iter().map(message))]).to_string()
    }
}

/// What the page gets of a visible step's answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Delivery {
    #[default]
    Reply,
    /// A notice and dots, while the answer is collected for the step's action.
    Progress { action: String },
    /// Nothing: it is requested one way and read the other.
    Lost,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Cached tokens included.
    pub prompt_tokens: u32,
    pub cached_tokens: u32,
    /// Reasoning tokens included.
    pub completion_tokens: u32,
    pub reasoning_tokens: u32,
    /// In the currency of the connection's prices; absent when it has none.
    pub cost: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct ModelReply {
    /// The answer alone. After a failure, as much of it as had arrived.
    pub text: String,
    pub reasoning: String,
    pub finish_reason: Option<String>,
    /// The token limit ended the answer.
    pub cut_off: bool,
    pub usage: Option<Usage>,
    /// The whole response body of an unstreamed call, or of a stream that is `Delivery::Lost`.
    pub body: Option<String>,
    pub wire: Option<Wire>,
    pub failure: Option<Fault>,
    /// The response, if the failure was a status that is no success.
    pub refusal: Option<HttpResponse>,
}

impl ModelReply {
    pub fn of(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// What went to a provider. It holds no key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Wire {
    pub url: String,
    /// With the key masked.
    pub headers: Vec<(String, String)>,
    pub body: String,
    /// Why each earlier attempt was repeated.
    pub retries: Vec<Msg>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", content = "text", rename_all = "camelCase")]
pub enum Delta {
    Answer(String),
    Reasoning(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HttpRequest {
    /// The `<api>` or `<tool>`.
    pub name: String,
    /// A `digest` of the request as it is written, which tells a kept response that the declaration has been edited.
    #[serde(default)]
    pub declaration: String,
    /// In capitals.
    pub method: String,
    pub url: String,
    /// `Content-Type` is among them when there is a body.
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
    pub timeout_ms: u64,
    /// The placeholders' values and the tool's arguments, by which a stand-in is chosen.
    pub args: IndexMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct HttpResponse {
    pub status: u16,
    pub content_type: Option<String>,
    pub body: String,
    /// Where redirects ended, if there were any.
    pub redirected_to: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SqlRequest {
    pub name: String,
    /// After the framework's rewrite, with its placeholders. Most queries are as written.
    pub text: String,
    pub dialect: Dialect,
    /// One for each entry of `mode_sql::parameters`, in order. After those come the values that only shaped the text,
    /// each with an empty span.
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Binding {
    /// Within the query's text.
    pub span: Span,
    pub name: String,
    pub value: SqlValue,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct SqlResult {
    /// The last result set.
    pub rows: Rows,
    /// The type of each column. Empty for rows that come without any.
    pub types: Vec<Type>,
    /// What SQLite ran; absent for fixed rows.
    pub translated: Option<String>,
    /// Rows inserted, updated or deleted.
    pub changed: u32,
    /// Why the server may sort the rows otherwise. It becomes a finding, and is recorded only as that.
    #[serde(skip)]
    pub order_doubt: Option<Msg>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CommandRequest {
    pub name: String,
    /// As written, with its placeholders: this is what the user allows.
    pub written: String,
    /// The program, then its arguments.
    pub argv: Vec<String>,
    pub timeout_ms: u64,
    pub args: IndexMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct CommandResult {
    pub status: Option<i32>,
    pub output: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ActionRequest {
    pub name: String,
    pub class: String,
    /// The text handed to a step's action. A prompt's action has none, and returns the prompt's text.
    pub input: Option<String>,
    /// The request's and the saved parameters.
    pub params: IndexMap<String, String>,
    /// The `aiProvider` and `aiModel` attributes.
    pub provider: Option<String>,
    pub model: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct ActionResult {
    pub text: Traced,
    /// Rows put in the run's database, by table.
    pub written: Vec<(String, Rows)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[expect(clippy::large_enum_variant, reason = "the large variant is the common one")]
pub enum Output {
    Model(ModelReply),
    Http(HttpResponse),
    Sql(SqlResult),
    Command(CommandResult),
    Action(ActionResult),
    /// It was tried, and went wrong: a time-out, a refused connection, a bad query.
    Failed(Fault),
    /// Nothing here can answer: no stand-in fits, a table is absent, or a live call is not allowed.
    Missing(Fault),
    /// Left unanswered on purpose. The turn goes on with a labelled hole in its place.
    Hole,
}

/// Who answered. Everything but `Live` is shown as a stand-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Answerer {
    Live,
    /// A scripted reply, a fixed response, fixed rows or an action's stand-in.
    StandIn,
    SampleData,
    Recording,
    /// Typed or edited in the debugger.
    Typed,
    Nobody,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Answer {
    pub output: Output,
    pub by: Answerer,
    /// An earlier run's answer, used again without repeating the effect.
    #[serde(default)]
    pub replayed: bool,
}

impl Answer {
    pub fn new(output: Output, by: Answerer) -> Self {
        Self { output, by, replayed: false }
    }

    pub fn hole() -> Self {
        Self::new(Output::Hole, Answerer::Nobody)
    }

    /// The same answer, given again without repeating the effect.
    pub fn reused(&self) -> Self {
        let by = if self.by == Answerer::Live { Answerer::Recording } else { self.by };
        Self { output: self.output.clone(), by, replayed: true }
    }

    /// Why nothing could answer.
    pub fn missing_fault(&self) -> Option<&Fault> {
        match &self.output {
            Output::Missing(fault) => Some(fault),
            _ => None,
        }
    }

    pub fn missing(fault: Fault) -> Self {
        Self::new(Output::Missing(fault), Answerer::Nobody)
    }
}
