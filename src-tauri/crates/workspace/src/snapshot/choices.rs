//! What the user has chosen for each table, as `[snapshot.TABLE]` in `studio.toml` keeps it.

use indexmap::IndexMap;
use mode_syntax::same_name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub const USUAL_LIMIT: u32 = 10_000;
pub const HIGHEST_LIMIT: u32 = 1_000_000;

/// By the table's name, without its schema.
pub type Choices = IndexMap<String, TableChoice>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "SnapshotChoice")]
pub struct TableChoice {
    /// The most rows to copy: 10,000 unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub limit: Option<u32>,
    /// An SQL condition that the copied rows meet. It may use the workspace's parameters.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[ts(as = "Option<String>", optional)]
    pub filter: String,
    /// The columns whose values are replaced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub mask: Vec<String>,
    /// Nothing of the table is copied.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub skip: bool,
}

/// What every entry for the table says, in whatever letter case it names it.
pub(super) fn choice_for(choices: &Choices, table: &str) -> TableChoice {
    let mut all = TableChoice::default();
    for (_, choice) in choices.iter().filter(|(name, _)| same_name(name, table)) {
        all.limit = choice.limit.or(all.limit);
        all.skip |= choice.skip;
        all.mask.extend(choice.mask.iter().cloned());
        if !choice.filter.trim().is_empty() {
            all.filter = choice.filter.trim().into();
        }
    }
    all
}
