//! What answers in place of the model, an endpoint, a query or an action, as a workspace's files declare it.

mod replies;
mod responses;

pub use replies::{ScriptedReply, play_reply};
pub use responses::{ApiStandIn, QueryStandIn};

use crate::action::ActionStandIn;
use indexmap::IndexMap;
use mode_engine::{Call, ModelRequest, SqlRequest, argument_text};
use mode_syntax::same_name;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StandIns {
    /// Scripted replies of the model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replies: Vec<ScriptedReply>,
    /// Fixed responses of APIs, and outputs of commands.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub apis: Vec<ApiStandIn>,
    /// Fixed rows for queries.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub queries: Vec<QueryStandIn>,
    /// By the name of the `<action>`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub actions: IndexMap<String, ActionStandIn>,
}

impl StandIns {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn extend(&mut self, other: Self) {
        self.replies.extend(other.replies);
        self.apis.extend(other.apis);
        self.queries.extend(other.queries);
        for (name, action) in other.actions {
            self.actions.entry(name).or_insert(action);
        }
    }

    pub fn reply(&self, call: &Call<'_>, request: &ModelRequest) -> Option<&ScriptedReply> {
        closest(&self.replies, |reply| reply.fit(call, request))
    }

    pub fn api(&self, name: &str, args: &IndexMap<String, String>) -> Option<&ApiStandIn> {
        closest(&self.apis, |api| same_name(&api.name, name).then(|| fit_arguments(&api.args, args)).flatten())
    }

    pub fn query(&self, request: &SqlRequest) -> Option<&QueryStandIn> {
        closest(&self.queries, |query| {
            let bound = || request.bindings.iter().map(|bound| (bound.name.clone(), bound.value.to_string())).collect();
            same_name(&query.name, &request.name).then(|| fit_arguments(&query.args, &bound())).flatten()
        })
    }

    pub fn action(&self, name: &str) -> Option<&ActionStandIn> {
        self.actions.iter().find(|(declared, _)| same_name(declared, name)).map(|(_, action)| action)
    }
}

/// The candidate that fits most closely; of equals, the first.
fn closest<T, Fit: Ord>(candidates: &[T], fit: impl Fn(&T) -> Option<Fit>) -> Option<&T> {
    let fitting = candidates.iter().rev().filter_map(|candidate| Some((fit(candidate)?, candidate)));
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
