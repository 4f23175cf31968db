//! `ab/*.toml`: the columns of a grid, and the wordings that they try.

use super::{Criterion, Sampling, Wording};
use indexmap::IndexMap;
use mode_syntax::{Fault, ProfileId, fault};
use mode_world::stand_ins::{ScriptedReply, scalars};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A grid: variants to compare on the same cases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "GridSpec", optional_fields = nullable)]
pub struct Comparison {
    /// The version of this file's format: 2. Version 1 has `a` and `b` in place of `columns`.
    pub version: Option<u32>,
    pub description: Option<String>,
    /// The golden set, such as `scenarios/golden.toml`. Unless given, all of the workspace's cases.
    pub cases: Option<String>,
    /// How often each case runs in each column.
    pub repeat: Option<u32>,
    /// What a judge scores. Unless given, nothing; in version 1, faithfulness and relevance.
    #[ts(type = "Array<{ metric: string, rubric?: string | null }> | null", optional)]
    pub judge: Option<Vec<Criterion>>,
    #[ts(skip)]
    pub a: Option<Variant>,
    #[ts(skip)]
    pub b: Option<Variant>,
    /// The others are compared with the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Variant>>", optional)]
    pub columns: Vec<Variant>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Wording>>", optional)]
    pub wordings: Vec<Wording>,
}

/// How one column differs from the workspace as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct Variant {
    pub label: Option<String>,
    /// The name of one of the file's `wordings`.
    pub wording: Option<String>,
    /// In place of the mode that the cases name.
    pub mode: Option<String>,
    pub profile: Option<ProfileId>,
    /// A saved connection, or a provider's preset.
    pub provider: Option<String>,
    pub model: Option<String>,
    pub sampling: Option<Sampling>,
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

impl Comparison {
    pub const VERSION: u32 = 2;

    /// The workspace as it is, on all its cases.
    pub fn new() -> Self {
        Self { version: Some(Self::VERSION), columns: vec![Variant::default()], ..Self::default() }
    }

    /// In today's format, meaning what it meant in its own.
    pub fn upgraded(mut self) -> Result<Self, Fault> {
        let has_sides = self.a.is_some() || self.b.is_some();
        if has_sides && !self.columns.is_empty() {
            return Err(fault!(
                "bad-grid",
                "[a]、[b] 不能和 [[columns]] 同用：请把它们也写成 [[columns]]",
                "[a] and [b] cannot stand beside [[columns]]: write them as [[columns]] too"
            ));
        }
        let is_first_format = self.columns.is_empty() && self.version != Some(Self::VERSION);
        if is_first_format && self.judge.is_none() {
            let criterion = |metric: &str| Criterion { metric: metric.into(), ..Criterion::default() };
            self.judge = Some(["faithfulness", "relevance"].map(criterion).into());
        }
        if is_first_format || has_sides {
            self.columns = [self.a.take(), self.b.take()].map(Option::unwrap_or_default).into();
        }
        if self.columns.is_empty() {
            self.columns.push(Variant::default());
        }
        Ok(Self { version: Some(Self::VERSION), ..self })
    }

    pub fn wording(&self, name: &str) -> Result<&Wording, Fault> {
        let mut named = self.wordings.iter().filter(|wording| wording.name == name);
        match (named.next(), named.next()) {
            (Some(wording), None) => Ok(wording),
            (None, _) => Err(fault!("unknown-wording", "没有名为 {name} 的写法", "There is no wording named {name}")),
            _ => Err(fault!("bad-grid", "有多个写法都叫 {name}", "Several wordings are named {name}")),
        }
    }
}
