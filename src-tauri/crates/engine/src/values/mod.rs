//! The values of placeholders, and where each comes from.

mod arguments;
mod builtins;
mod contrast;
mod escape;
mod fill;
mod modifiers;

pub use arguments::argument_text;
pub(crate) use escape::{Place, percent_encode};
pub(crate) use fill::Written;
pub(crate) use modifiers::modified;

use crate::chat::Chat;
use crate::event::{Detail, Finding};
use crate::record::{Deployment, TurnInput, TurnRecord};
use crate::secrets::Secrets;
use indexmap::IndexMap;
use jiff::ZonedDateTime;
use mode_syntax::{Builtin, BuiltinGroup, Difference, LibraryName, Loc, ProfileId};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;
use uuid::Uuid;

/// From the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ValueSource {
    /// Changed in the debugger.
    Edited,
    /// A tool call's argument.
    Argument,
    /// Passed by this turn's parameter gate.
    Gate,
    Builtin,
    Request,
    Saved,
}

/// One use of a placeholder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Resolved {
    pub name: String,
    pub loc: Option<Loc>,
    pub value: Option<String>,
    pub source: Option<ValueSource>,
    /// The weaker values of the same name.
    pub overrode: Vec<(ValueSource, String)>,
    /// False where the profile leaves it as written, or there is no value.
    pub replaced: bool,
}

type Layer = IndexMap<String, String>;

#[derive(Clone, Debug)]
pub struct Values {
    profile: ProfileId,
    now: ZonedDateTime,
    uuid: Uuid,
    host_base: String,
    request_id: String,
    ai_id: i64,
    provider: String,
    model: String,
    message: String,
    request: Layer,
    arguments: Vec<Layer>,
    user_agent: Option<String>,
    pub(crate) mode: String,
    pub(crate) step: String,
    pub(crate) thinking: bool,
    pub(crate) stream: bool,
    /// The last reply that was read as JSON.
    pub(crate) json_reply: String,
    pub(crate) full_text: Option<String>,
    pub(crate) overrides: Layer,
    pub(crate) gate: Layer,
    pub(crate) saved: Layer,
    /// A prompt with `sqlRef` has run, which is when the library loads the saved parameters.
    pub(crate) saved_are_loaded: bool,
    /// An action is running, and can read the saved parameters for itself.
    pub(crate) is_in_action: bool,
    pub(crate) secrets: Secrets,
    /// What filling texts has used and found, until an event takes it.
    used: Vec<Resolved>,
    findings: Vec<Finding>,
}

impl Values {
    pub fn new(deployment: &Deployment, chat: &Chat, input: &TurnInput, now: ZonedDateTime, uuid: Uuid) -> Self {
        let user_agent = input.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("user-agent"));
        Self {
            profile: deployment.profile,
            now,
            uuid,
            host_base: deployment.host_base.clone(),
            request_id: chat.request_id.clone(),
            ai_id: chat.ai_id,
            provider: deployment.provider.clone(),
            model: deployment.model.clone(),
            message: input.message.clone(),
            request: input.params.clone(),
            arguments: Vec::new(),
            user_agent: user_agent.map(|(_, value)| value.clone()),
            mode: input.mode.clone(),
            step: chat.step.clone(),
            thinking: chat.thinking,
            stream: chat.stream,
            json_reply: String::new(),
            saved_are_loaded: false,
            is_in_action: false,
            full_text: None,
            overrides: Layer::new(),
            gate: Layer::new(),
            saved: chat.params.iter().map(|param| (param.name.clone(), param.value.clone())).collect(),
            secrets: Secrets::default(),
            used: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// Takes the parameters that a turn's `complete` had, which the chat may no longer have.
    pub fn recall(&mut self, turn: &TurnRecord) {
        let complete = turn.events.iter().filter(|event| matches!(event.detail, Detail::Complete(_)));
        let used = complete.flat_map(|event| &event.placeholders);
        let of_turn = used.filter(|used| matches!(used.source, Some(ValueSource::Gate | ValueSource::Saved)));
        self.gate.extend(of_turn.filter_map(|used| Some((used.name.clone(), used.value.clone()?))));
    }

    pub fn lookup(&self, name: &str) -> Resolved {
        self.lookup_under(name, self.profile)
    }

    fn lookup_under(&self, name: &str, profile: ProfileId) -> Resolved {
        let from = |source, layer: &Layer| {
            let loosely =
                || layer.iter().rfind(|(known, _)| profile.names().matches(known, name)).map(|(_, value)| value);
            layer.get(name).or_else(loosely).map(|value| (source, value.clone()))
        };
        let builtin = Builtin::find(name, profile.names());
        let library_name = LibraryName::find(name).filter(|_| profile.has(Difference::Builtins));
        let builtin_value = match library_name {
            Some(found) => self.library_name(found),
            None => builtin.and_then(|found| self.builtin(found, profile)),
        };
        let builtin_value = builtin_value.map(|value| (ValueSource::Builtin, value));
        let mut found = Vec::new();
        // Addresses go into URLs unescaped, so neither a model nor a request may set them.
        if library_name.is_some_and(LibraryName::is_address)
            || builtin.is_some_and(|builtin| builtin.group() != BuiltinGroup::Chat)
        {
            found.extend(builtin_value);
        } else {
            found.extend(from(ValueSource::Edited, &self.overrides));
            found.extend(self.arguments.iter().rev().filter_map(|layer| from(ValueSource::Argument, layer)));
            found.extend(from(ValueSource::Gate, &self.gate));
            let mut saved = from(ValueSource::Saved, &self.saved);
            if profile.has(Difference::SavedParams) && self.saved_are_loaded {
                found.extend(saved.take());
            } else if profile.has(Difference::SavedParams) && !self.is_in_action {
                saved = None;
            }
            let mut given = [builtin_value, from(ValueSource::Request, &self.request)];
            if builtin == Some(Builtin::Text) {
                given.reverse();
            }
            found.extend(given.into_iter().flatten().chain(saved));
        }
        let (source, value) = (!found.is_empty()).then(|| found.remove(0)).unzip();
        found.retain(|(_, weaker)| Some(weaker) != value.as_ref());
        Resolved { name: name.into(), loc: None, replaced: value.is_some(), value, source, overrode: found }
    }

    /// A parameter that steers the engine, such as `ai_stream`. Its letter case never matters.
    pub(crate) fn setting(&self, name: &str) -> Option<&str> {
        let mut given = self.overrides.iter().chain(&self.request);
        given
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim())
            .filter(|v| !v.is_empty())
    }

    /// A setting that is on or off.
    pub fn switch(&self, name: &str) -> Option<bool> {
        self.setting(name).and_then(mode_syntax::parse_switch)
    }

    /// Every parameter, with the strongest value of each name.
    pub(crate) fn parameters(&self) -> Layer {
        let layers =
            [&self.saved, &self.request, &self.gate].into_iter().chain(&self.arguments).chain([&self.overrides]);
        layers.flatten().map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    pub(crate) fn push_arguments(&mut self, args: &Map<String, Value>) {
        let arguments: Layer = args.iter().map(|(name, value)| (name.clone(), self.text_of(name, value))).collect();
        self.secrets.learn_parameters(&arguments);
        self.arguments.push(arguments);
    }

    pub(crate) fn pop_arguments(&mut self) {
        self.arguments.pop();
    }

    /// What tells one call of an API from another: the values that it used, and the tool's arguments.
    pub(crate) fn call_arguments(&self) -> Layer {
        let is_constant = |used: &Resolved| {
            used.source == Some(ValueSource::Builtin) && !matches!(&*used.name.to_ascii_lowercase(), "prompt" | "text")
        };
        let used = self.used.iter().filter(|used| used.replaced && !is_constant(used));
        let given = self.arguments.last().into_iter().flatten().map(|(name, _)| self.lookup(name));
        given.chain(used.cloned()).filter_map(|used| Some((used.name, used.value?))).collect()
    }

    pub(crate) fn note_use(&mut self, used: Resolved) {
        if let Some(value) = &used.value {
            self.secrets.learn_use(&used.name, value);
        }
        self.used.push(used);
    }

    pub(crate) fn supply_secret(&mut self, name: &str, value: &str) {
        self.secrets.supply(name, value);
        self.secrets.restore_all(&mut self.arguments);
        for layer in [&mut self.request, &mut self.overrides, &mut self.gate, &mut self.saved] {
            self.secrets.restore_all(layer);
        }
    }

    pub(crate) fn note_finding(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub(crate) fn take_notes(&mut self) -> (Vec<Resolved>, Vec<Finding>) {
        (std::mem::take(&mut self.used), std::mem::take(&mut self.findings))
    }

    pub fn now(&self) -> &ZonedDateTime {
        &self.now
    }

    pub(crate) fn uuid(&self) -> Uuid {
        self.uuid
    }

    pub(crate) fn profile(&self) -> ProfileId {
        self.profile
    }

    pub(crate) fn local_time(&self) -> String {
        self.now.strftime("%F %T").to_string()
    }
}
