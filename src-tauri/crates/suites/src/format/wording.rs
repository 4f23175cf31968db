//! A named way to word some prompts, as a grid's file holds it.

use indexmap::IndexMap;
use mode_world::stand_ins::scalars;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Changes to the mode files and templates, which are tried without being written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct Wording {
    pub name: String,
    /// Why it is worth trying.
    pub note: Option<String>,
    pub changes: Vec<Change>,
}

/// What one element or template is to say. `mode` alone means the mode itself, and with `step` that step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "WordingChange", optional_fields = nullable)]
pub struct Change {
    /// A mode or a router.
    pub mode: Option<String>,
    pub step: Option<String>,
    /// A prompt of that step. It is empty for one that has no name.
    pub prompt: Option<String>,
    /// A query that the mode can reach.
    pub sql: Option<String>,
    /// A tool or an API that the mode can reach.
    pub tool: Option<String>,
    /// A template's file, in place of all the above.
    pub template: Option<String>,
    /// A digest of what it replaced when it was written. It tells apart prompts of one name, and shows a later edit.
    pub was: Option<String>,
    /// In place of its whole text.
    pub text: Option<String>,
    /// An empty value removes the attribute.
    #[serde(deserialize_with = "scalars", skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, serde_json::Value>")]
    #[ts(type = "Record<string, string>", optional)]
    pub attributes: IndexMap<String, String>,
}

/// In place of what every mode says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct Sampling {
    /// From 0 to 2.
    pub temperature: Option<f64>,
    /// From 0 to 1.
    pub top_p: Option<f64>,
}
