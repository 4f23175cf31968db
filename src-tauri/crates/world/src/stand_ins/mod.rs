//! What answers in place of the model, an endpoint, a query or an action, as a workspace's files declare it.

mod asked;
mod fit;
mod kept;
mod kept_index;
mod replies;
mod reply_index;
mod responses;

pub use asked::{Asked, AskedKind};
pub use fit::{Misfit, Reuse};
pub use kept::{ANSWERS_FOLDER, AnswerFile, KeptAnswer, Scope, nothing_to_keep, one_row_a_line};
pub use kept_index::KeptAnswers;
pub use replies::{ScriptedReply, play_reply};
pub use reply_index::Replies;
pub use responses::{ApiStandIn, QueryStandIn};

use crate::action::ActionStandIn;
use crate::files::Files;
use indexmap::IndexMap;
use mode_engine::secrets::has_mask;
use mode_engine::{Call, CommandRequest, Effect, HttpRequest, ModelReply, Output, argument_text};
use mode_syntax::{Fault, same_name};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StandIns {
    /// Scripted replies of the model.
    #[serde(skip_serializing_if = "Replies::is_empty")]
    pub replies: Replies,
    /// Fixed responses of APIs, and outputs of commands.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub apis: Vec<ApiStandIn>,
    /// Fixed rows for queries.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub queries: Vec<QueryStandIn>,
    /// By the name of the `<action>`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub actions: IndexMap<String, ActionStandIn>,
    /// Answers that the studio kept, each with the question that it was given to.
    #[serde(skip_serializing_if = "KeptAnswers::is_empty")]
    pub kept: KeptAnswers,
}

/// The stand-in that answers a call.
#[derive(Clone, Copy)]
pub enum Found<'s> {
    Kept(&'s KeptAnswer),
    Reply(&'s ScriptedReply),
    /// For an API or a command.
    Api(&'s ApiStandIn),
    Query(&'s QueryStandIn),
    Action(&'s ActionStandIn),
}

impl StandIns {
    /// Turns an answered call into a stand-in, which answers that question and no other.
    ///
    /// `Asked::of` describes a call that is running, and `Asked::recorded` one in a stored turn.
    pub fn keeping(asked: Asked, output: &Output) -> Result<Self, Fault> {
        Ok(Self { kept: vec![KeptAnswer::new(asked, output)?].into(), ..Self::default() })
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn extend(&mut self, other: Self) {
        self.replies.append(other.replies);
        self.kept.extend(other.kept);
        self.apis.extend(other.apis);
        self.queries.extend(other.queries);
        for (name, action) in other.actions {
            self.actions.entry(name).or_insert(action);
        }
    }

    /// An answer kept for these very values comes first, then what was written by hand, then one kept for any value,
    /// and last a snapshot's.
    pub fn find(&self, call: &Call<'_>) -> Option<Found<'_>> {
        let kept = if self.kept.is_empty() { None } else { fit::fitting(&self.kept, &Asked::of(call)) };
        match kept {
            Some(kept) if kept.scope < Scope::AnyValue && !kept.from_snapshot => Some(Found::Kept(kept)),
            _ => self.written_by_hand(call).or(kept.map(Found::Kept)),
        }
    }

    /// The reply that stands in for the model, if the call is to the model and one fits.
    pub fn reply(&self, call: &Call<'_>, files: &Files) -> Option<Result<ModelReply, Fault>> {
        match (self.find(call)?, call.effect) {
            (Found::Reply(scripted), _) => Some(scripted.reply(files)),
            (Found::Kept(kept), Effect::Model(_)) => Some(kept.reply(files)),
            _ => None,
        }
    }

    /// Whether a stand-in's `args` ask about a credential of which the call has only the mask.
    pub fn chooses_by_mask(&self, call: &Call<'_>) -> bool {
        let asks_about = |wanted: &IndexMap<String, String>, name: &str| wanted.keys().any(|key| same_name(key, name));
        match call.effect {
            Effect::Http(HttpRequest { name, args, .. }) | Effect::Command(CommandRequest { name, args, .. }) => {
                let mut masked = args.iter().filter(|(_, value)| has_mask(value));
                masked.any(|(arg, _)| {
                    self.apis.iter().any(|api| same_name(&api.name, name) && asks_about(&api.args, arg))
                })
            }
            Effect::Sql(request) => {
                let named = || self.queries.iter().filter(|query| same_name(&query.name, &request.name));
                let mut masked = request.bindings.iter().filter(|bound| has_mask(&bound.value.to_string()));
                masked.any(|bound| named().any(|query| asks_about(&query.args, &bound.name)))
            }
            Effect::Model(_) | Effect::Action(_) => false,
        }
    }

    fn written_by_hand(&self, call: &Call<'_>) -> Option<Found<'_>> {
        match call.effect {
            Effect::Model(request) => {
                let candidates = self.replies.candidates(call.message, call.key.turn, &call.key.step);
                closest(candidates.into_iter(), |reply| reply.fit(call, request)).map(Found::Reply)
            }
            Effect::Http(HttpRequest { name, args, .. }) | Effect::Command(CommandRequest { name, args, .. }) => {
                let named = self.apis.iter().filter(|api| same_name(&api.name, name));
                closest(named, |api| fit_arguments(&api.args, args)).map(Found::Api)
            }
            Effect::Sql(request) => {
                let bound =
                    request.bindings.iter().map(|bound| (bound.name.clone(), bound.value.to_string())).collect();
                let named = self.queries.iter().filter(|query| same_name(&query.name, &request.name));
                closest(named, |query| fit_arguments(&query.args, &bound)).map(Found::Query)
            }
            Effect::Action(request) => {
                let named = self.actions.iter().find(|(name, _)| same_name(name, &request.name));
                named.map(|(_, action)| Found::Action(action))
            }
        }
    }
}

/// The candidate that fits most closely; of equals, the first.
fn closest<'c, T, Fit: Ord>(
    candidates: impl DoubleEndedIterator<Item = &'c T>,
    fit: impl Fn(&T) -> Option<Fit>,
) -> Option<&'c T> {
    let fitting = candidates.rev().filter_map(|candidate| Some((fit(candidate)?, candidate)));
    fitting.max_by(|a, b| a.0.cmp(&b.0)).map(|(_, candidate)| candidate)
}

fn fit_arguments(wanted: &IndexMap<String, String>, given: &IndexMap<String, String>) -> Option<usize> {
    let is_given = |(name, value): (&String, &String)| given.iter().any(|(n, v)| same_name(n, name) && v == value);
    wanted.iter().all(is_given).then_some(wanted.len())
}

/// Reads a table of parameters, in which people write `3` and `2026-12-20` as often as `"3"`.
pub fn scalars<'de, D: Deserializer<'de>>(deserializer: D) -> Result<IndexMap<String, String>, D::Error> {
    let text = |value: Value| match value.as_object().and_then(|object| object.get("$__toml_private_datetime")) {
        Some(date) => argument_text(date),
        None => argument_text(&value),
    };
    Ok(IndexMap::<String, Value>::deserialize(deserializer)?
        .into_iter()
        .map(|(name, value)| (name, text(value)))
        .collect())
}
