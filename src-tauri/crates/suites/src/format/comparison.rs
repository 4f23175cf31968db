//! `ab/*.toml`: two variants to compare on one golden set.

use super::Criterion;
use indexmap::IndexMap;
use mode_syntax::ProfileId;
use mode_world::stand_ins::{ScriptedReply, scalars};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// An A/B comparison.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "AbSpec", optional_fields = nullable)]
pub struct Comparison {
    /// The version of this file's format: 1.
    pub version: Option<u32>,
    pub description: Option<String>,
    /// The golden set, such as `scenarios/golden.toml`.
    pub cases: String,
    /// How often each case runs on each side.
    pub repeat: Option<u32>,
    /// What the judge scores: faithfulness and relevance unless given.
    #[ts(type = "Array<{ metric: string, rubric?: string | null }> | null", optional)]
    pub judge: Option<Vec<Criterion>>,
    #[serde(default)]
    pub a: Variant,
    #[serde(default)]
    pub b: Variant,
}

/// How one side differs from the workspace as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "AbVariant", optional_fields = nullable)]
pub struct Variant {
    pub label: Option<String>,
    /// In place of the mode that the cases name.
    pub mode: Option<String>,
    pub profile: Option<ProfileId>,
    /// A saved connection, or a provider's preset.
    pub provider: Option<String>,
    pub model: Option<String>,
    /// The mode files and templates as they are at this git revision.
    pub revision: Option<String>,
    /// The files as they are saved, without the editor's unsaved text.
    pub saved: Option<bool>,
    /// Request parameters, laid over the cases' own.
    #[serde(deserialize_with = "scalars", skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, serde_json::Value>")]
    #[ts(type = "Record<string, string>", optional)]
    pub params: IndexMap<String, String>,
    /// Each value is read in place of the file that its key names.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    #[ts(type = "Record<string, string>", optional)]
    pub files: IndexMap<String, String>,
    /// Scripted replies, tried before all others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    pub replies: Vec<ScriptedReply>,
}
