//! Checks on a reply, for any set of tags.

mod evidence;
mod leaks;
mod run;
mod sequence;
mod suggest;

pub use evidence::{DataSet, Evidence, RowRef};
pub use run::{CheckKind, CheckResult, CheckStatus, Mark};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What a sound reply looks like. Every tag is named by a selector.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields, default)]
#[ts(rename = "ReplyChecks")]
#[schemars(rename = "ReplyChecks")]
pub struct Checks {
    /// Tags that must occur, with text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    /// For each match of a key, the tags that must occur in it, with text.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub each: IndexMap<String, Vec<String>>,
    /// Tags whose values must occur in the run's SQL or API data.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub known: Vec<KnownIds>,
    /// Tags that must come in complete groups, such as `id` then `num`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<PairedTags>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub counts: Vec<ItemCount>,
    /// Tags whose dates or whole numbers must each be one more than the last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub consecutive: Vec<String>,
    /// Tags whose values must all occur in another tag.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub contained: Vec<ContainedValues>,
    /// No ids or raw JSON outside tags.
    pub no_leaks: bool,
    /// The tag that must come last, closed, to show that the reply is whole.
    pub closing: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub struct KnownIds {
    pub select: String,
    /// The name of the SQL or API to look in. Without it, all of them.
    pub source: Option<String>,
    /// The column or JSON key to look in. Without it, all whose names end in `id`.
    pub column: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub struct PairedTags {
    pub tags: Vec<String>,
    /// Checked in each match of this. Without it, in the whole reply.
    pub within: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub struct ItemCount {
    pub select: String,
    pub equals: Option<usize>,
    pub min: Option<usize>,
    pub max: Option<usize>,
    /// A parameter of the run that holds the expected number.
    pub param: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub struct ContainedValues {
    /// Its text is split at commas, semicolons and spaces.
    pub values: String,
    #[serde(rename = "in")]
    pub among: String,
    /// Checked in each match of this. Without it, in the whole reply.
    pub within: Option<String>,
}

impl Checks {
    /// How many of its selectors match in a reply. The set with the most is the one meant for it.
    pub fn fit(&self, tree: &crate::TagTree) -> usize {
        let matches = |selector: &&str| tree.select(selector).is_ok_and(|found| !found.is_empty());
        self.selectors().into_iter().filter(matches).count()
    }

    /// Every selector that the checks use.
    pub fn selectors(&self) -> Vec<&str> {
        let selectors = (self.required.iter().chain(&self.closing).chain(&self.consecutive))
            .chain(self.each.iter().flat_map(|(outer, inner)| inner.iter().chain([outer])))
            .chain(self.known.iter().map(|known| &known.select))
            .chain(self.pairs.iter().flat_map(|pair| pair.tags.iter().chain(&pair.within)))
            .chain(self.counts.iter().map(|count| &count.select))
            .chain(self.contained.iter().flat_map(|c| [&c.values, &c.among].into_iter().chain(&c.within)));
        selectors.map(String::as_str).collect()
    }
}
