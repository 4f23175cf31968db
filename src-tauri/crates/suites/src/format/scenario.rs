//! `scenarios/*.toml`: one chat with what is expected of it, or a golden set of many.

use super::{Expect, Scalar};
use indexmap::IndexMap;
use mode_syntax::ProfileId;
use mode_world::action::ActionStandIn;
use mode_world::stand_ins::{ApiStandIn, KeptAnswer, QueryStandIn, ScriptedReply, StandIns, scalars};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A test of a mode. With `cases` it is a golden set, and its other keys hold for each of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// The version of this file's format: 1.
    pub version: Option<u32>,
    /// Tells a case from the others of its file. Unless given, its number does.
    pub name: Option<Scalar>,
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// A mode or a router. Unless given, the workspace's.
    pub mode: Option<String>,
    pub step: Option<String>,
    pub profile: Option<ProfileId>,
    /// The clock and the time zone, such as `2026-06-02T09:05:07+08:00`.
    pub now: Option<Scalar>,
    pub request_id: Option<String>,
    /// The value of `@sys_unid`.
    pub uuid: Option<String>,
    /// An exported run that answers every request. Without turns of its own, the scenario takes the run's.
    pub recording: Option<String>,
    /// The share of repeats that must pass, from 0 to 1.
    pub pass_rate: Option<f64>,
    /// The user's message, for a chat of one turn.
    pub message: Option<Scalar>,
    /// A good answer, for the judge to compare with.
    pub reference: Option<String>,
    /// CSV or JSONL files of further cases.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cases_from: Vec<String>,
    /// Request parameters of every turn.
    #[serde(deserialize_with = "scalars", skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, Value>")]
    pub params: IndexMap<String, String>,
    /// What is expected of the last turn.
    pub expect: Option<Box<Expect>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<TurnSpec>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replies: Vec<ScriptedReply>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub apis: Vec<ApiStandIn>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub queries: Vec<QueryStandIn>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub actions: IndexMap<String, ActionStandIn>,
    /// The answers that a saved chat got, each with its question.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<KeptAnswer>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<Scenario>,
}

/// One turn of a chat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TurnSpec {
    pub message: Scalar,
    pub mode: Option<String>,
    pub step: Option<String>,
    /// The clock, from this turn on.
    pub now: Option<Scalar>,
    /// The value of `@sys_unid`.
    pub uuid: Option<String>,
    #[serde(default, deserialize_with = "scalars", skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, Value>")]
    pub params: IndexMap<String, String>,
    pub expect: Option<Box<Expect>>,
}

impl TurnSpec {
    pub fn of(message: Scalar) -> Self {
        Self { message, mode: None, step: None, now: None, uuid: None, params: IndexMap::new(), expect: None }
    }
}

impl Scenario {
    pub(crate) fn take_stand_ins(&mut self) -> StandIns {
        use std::mem::take;
        StandIns {
            replies: take(&mut self.replies).into(),
            apis: take(&mut self.apis),
            queries: take(&mut self.queries),
            actions: take(&mut self.actions),
            kept: take(&mut self.kept),
        }
    }
}
