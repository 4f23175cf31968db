//! What the analysis needs to know of a workspace.

use mode_sql::{Dialect, Schema};
use mode_syntax::{PageSteps, ProfileId};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub profile: ProfileId,
    /// Nobody has chosen the profile, so what would break a chat in production is a warning.
    pub is_profile_open: bool,
    /// The steps that the page names, by mode.
    pub page: BTreeMap<String, PageSteps>,
    /// The request parameter `ai_stream`, if every turn has it.
    pub ai_stream: Option<bool>,
    pub dialect: Dialect,
    /// Empty until the sample data has been loaded.
    pub schema: Arc<Schema>,
    /// Rules that are silenced everywhere.
    pub allowed: Vec<String>,
    /// The names of the request parameters that the workspace gives a value.
    pub parameters: Vec<String>,
    /// The tools and queries that actions call, with arguments of their own.
    pub called_by_actions: Vec<String>,
    pub extractions: Vec<ExtractedTags>,
}

/// The output tags that an action's extraction rule waits for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExtractedTags {
    pub action: String,
    pub tags: Vec<String>,
}

impl Settings {
    /// With the profile that a flag or an editor's option names, if one does.
    pub fn under(self, profile: Option<ProfileId>) -> Self {
        match profile {
            Some(profile) => Self { profile, is_profile_open: false, ..self },
            None => self,
        }
    }

    pub(crate) fn is_called_by_action(&self, name: &str) -> bool {
        self.called_by_actions.iter().any(|called| mode_syntax::same_name(called, name))
    }

    pub(crate) fn tags_extracted_by(&self, action: &str) -> impl Iterator<Item = &str> + use<'_> {
        let extraction = self.extractions.iter().find(|known| mode_syntax::same_name(&known.action, action));
        extraction.into_iter().flat_map(|extraction| extraction.tags.iter().map(String::as_str))
    }
}
