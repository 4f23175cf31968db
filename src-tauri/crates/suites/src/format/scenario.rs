//! `scenarios/*.toml`: one chat with what is expected of it, or a golden set of many.

use super::{ColumnMap, Expect, Scalar, parse_toml};
use indexmap::IndexMap;
use mode_syntax::{Fault, ProfileId};
use mode_world::action::ActionStandIn;
use mode_world::stand_ins::{ApiStandIn, KeptAnswer, QueryStandIn, ScriptedReply, StandIns, scalars};
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toml::Spanned;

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
    /// What the headings of those files mean, such as `"客户说" = "message"`. `"ignore"` leaves a column out.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub columns: ColumnMap,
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
    /// The server that the chat was held on, from this turn on.
    pub deployment: Option<DeploymentSpec>,
    #[serde(default, deserialize_with = "scalars", skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, Value>")]
    pub params: IndexMap<String, String>,
    /// Parameters that change partway through the turn, as at a breakpoint.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<EditSpec>,
    pub expect: Option<Box<Expect>>,
}

/// What the placeholders that describe the server hold, wherever the case runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DeploymentSpec {
    /// In place of the scenario's.
    pub profile: Option<ProfileId>,
    /// `@EWA.HOST_BASE`. It is not used when an endpoint may be called for real.
    pub host_base: Option<String>,
    /// `@ai_provider`.
    pub provider: Option<String>,
    /// `@ai_model`.
    pub model: Option<String>,
}

/// From the beginning of one event, these values hold for the rest of the turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditSpec {
    /// The kind of event, such as `step`, `prompt`, `tool`, `sql` or `http`.
    pub kind: String,
    pub name: String,
    /// Which of the turn's events of that kind and name, from 1.
    pub round: Option<u32>,
    #[serde(deserialize_with = "scalars")]
    #[schemars(with = "IndexMap<String, Value>")]
    pub params: IndexMap<String, String>,
}

impl TurnSpec {
    pub fn of(message: Scalar) -> Self {
        Self {
            message,
            mode: None,
            step: None,
            now: None,
            uuid: None,
            deployment: None,
            params: IndexMap::new(),
            edits: Vec::new(),
            expect: None,
        }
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
            kept: take(&mut self.kept).into(),
        }
    }
}

/// What holds for the whole file, and each case with its line.
pub(crate) fn read_toml(file: &str, text: &str) -> Result<(Scenario, Vec<(u32, Scenario)>), Fault> {
    #[derive(Deserialize)]
    struct Places {
        cases: Vec<Spanned<IgnoredAny>>,
    }
    let mut top = parse_toml(file, text, |top: &Scenario| top.version)?;
    if top.cases.is_empty() {
        return Ok((top, Vec::new()));
    }
    let places: Places = parse_toml(file, text, |_| None)?;
    let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_of = |place: &Spanned<IgnoredAny>| line_ends.partition_point(|&end| end < place.span().start) as u32 + 1;
    let cases = places.cases.iter().map(line_of).zip(std::mem::take(&mut top.cases)).collect();
    Ok((top, cases))
}

/// The `cases_from` of a file, whatever else is wrong with it.
pub(crate) fn sheets_of(text: &str) -> Vec<String> {
    #[derive(Deserialize)]
    struct Sheets {
        cases_from: Vec<String>,
    }
    toml::from_str::<Sheets>(text).map(|sheets| sheets.cases_from).unwrap_or_default()
}
