//! What the rows say of one chat, whatever file it ran on.

use jiff::ZonedDateTime;
use mode_engine::secrets::Secrets;
use mode_engine::{ModelReply, Purpose, StoredMessage, ToolCall, Wire};
use mode_syntax::Role;

/// In place of a prompt's name, on the row that marks a rebuild by `cachedSeconds`.
pub const REBUILD_MARK: &str = "system_rebuild";

pub struct ProductionChat {
    pub ai_id: Option<i64>,
    /// These four are columns of `AI_CHAT`, which an export has only if it joins that table.
    pub request_id: Option<String>,
    pub mode: Option<String>,
    pub provider: Option<String>,
    pub model: Option<String>,
    /// Every row has its time, to the second.
    pub has_exact_times: bool,
    /// What the export did to its rows.
    pub damage: Option<Flaw>,
    pub turns: Vec<ProductionTurn>,
    /// What its calls to endpoints and commands carried. The provider's key is in none of its texts.
    pub secrets: Secrets,
}

/// Why a chat's rows cannot be held against a file.
#[derive(Clone, Copy)]
pub enum Flaw {
    Lacks(&'static str),
    LostLineBreaks,
    CutShort { characters: usize },
    UnknownFormat,
    StartsLate,
}

#[derive(Default)]
pub struct ProductionTurn {
    /// The user's. A turn that only runs an action does not store it.
    pub message: Option<String>,
    pub time: Option<ZonedDateTime>,
    /// The step of its last row.
    pub step: Option<String>,
    pub route: Option<Route>,
    /// The step whose prompts `cachedSeconds` had built again.
    pub rebuilt_step: Option<String>,
    /// What was said, with `skip` as the export has it. A prompt whose name was not exported has an empty one.
    pub messages: Vec<StoredMessage>,
    pub model_calls: Vec<ModelCall>,
    pub endpoint_calls: Vec<EndpointCall>,
    /// What the step's action returned.
    pub action_results: Vec<String>,
    /// The library's labels are in English.
    pub is_english: bool,
}

pub struct Route {
    pub mode: String,
}

pub struct ModelCall {
    pub purpose: Purpose,
    /// The step, the check prompt or the other mode. Empty if its column was not exported.
    pub name: String,
    pub step: String,
    /// The call of an `innerCall` step on a new chat.
    pub is_hidden: bool,
    pub request: StoredRequest,
    /// The `AIM_ID` of that request.
    pub row: Option<i64>,
    pub reply: ModelReply,
    /// The tools that a check picked.
    pub picked: Vec<ToolCall>,
    /// For `useMode`: the check that picked it, among the turn's model calls.
    pub check: Option<usize>,
    /// How many of the turn's messages were stored before it.
    pub messages_before: usize,
}

pub enum StoredRequest {
    Read(SentRequest),
    Unreadable(Flaw),
    /// The library stores none for this call, or the export left it out.
    Absent,
}

#[derive(Clone, Default)]
pub struct SentRequest {
    pub url: String,
    pub body: String,
    pub model: Option<String>,
    pub messages: Vec<SentMessage>,
    pub stream: bool,
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    pub json_object: bool,
    /// Absent where the provider's format does not say.
    pub thinking: Option<bool>,
    pub thinking_budget: Option<u32>,
    pub enable_search: bool,
}

#[derive(Clone)]
pub struct SentMessage {
    pub role: String,
    pub text: String,
}

/// A call of an API, or a command.
pub struct EndpointCall {
    /// The curl line or the command line.
    pub written: String,
    /// Its `AIM_ID`.
    pub row: Option<i64>,
    pub http: Option<SentHttp>,
    /// The prompt that fetched it. The library then stores the response only within that prompt's text.
    pub prompt: Option<String>,
    pub result: Option<String>,
    pub step: String,
    /// The check that picked it, among the turn's model calls.
    pub check: Option<usize>,
    pub model_calls_before: usize,
}

pub struct SentHttp {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

impl From<&SentRequest> for Wire {
    fn from(sent: &SentRequest) -> Self {
        Self { url: sent.url.clone(), body: sent.body.clone(), ..Self::default() }
    }
}

impl ProductionChat {
    pub fn provider_and_model(&self) -> (String, String) {
        let named = |name: &Option<String>| name.clone().unwrap_or("production".into());
        (named(&self.provider), named(&self.model))
    }

    pub fn flaw(&self) -> Option<Flaw> {
        let unreadable = self.turns.iter().flat_map(|turn| &turn.model_calls).find_map(|call| match call.request {
            StoredRequest::Unreadable(flaw) => Some(flaw),
            _ => None,
        });
        self.damage.or(unreadable).or(self.starts_late().then_some(Flaw::StartsLate))
    }

    /// The first step's request has a message in a role that no row before it has.
    fn starts_late(&self) -> bool {
        let Some(turn) = self.turns.first() else { return false };
        let Some(call) = turn.model_calls.iter().find(|call| call.purpose == Purpose::Reply && call.is_stored()) else {
            return false;
        };
        let rows = &turn.messages[..call.messages_before];
        let sent = || call.sent().into_iter().flat_map(|sent| &sent.messages);
        let has_rows_of = |role: Role| {
            sent().all(|message| Role::parse(&message.role) != Some(role)) || rows.iter().any(|row| row.role == role)
        };
        !Role::ALL.iter().all(|&role| has_rows_of(role))
    }

    pub fn stored_requests(&self) -> usize {
        self.turns.iter().flat_map(|turn| &turn.model_calls).filter(|call| call.is_stored()).count()
    }
}

impl ProductionTurn {
    /// False if production failed before it could ask the model or run the action. The rows do not say why.
    pub fn is_complete(&self) -> bool {
        self.messages.iter().any(|message| message.by_user) || !self.action_results.is_empty()
    }

    pub fn sent_messages(&self) -> impl Iterator<Item = &SentMessage> {
        self.model_calls.iter().filter_map(ModelCall::sent).flat_map(|request| &request.messages)
    }
}

impl ModelCall {
    pub fn is_stored(&self) -> bool {
        !matches!(self.request, StoredRequest::Absent)
    }

    pub fn sent(&self) -> Option<&SentRequest> {
        match &self.request {
            StoredRequest::Read(request) => Some(request),
            StoredRequest::Unreadable(_) | StoredRequest::Absent => None,
        }
    }
}
