//! Which `step` the team's own page puts in its requests. A file cannot say this, so a workspace declares it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The steps that the page names in its requests to one mode.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PageSteps {
    /// Sent as `step` with every message after a chat's first.
    pub later_step: Option<String>,
    /// Requested by name once there is a reply, such as an export behind a button.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requested_steps: Vec<String>,
}

impl PageSteps {
    /// The `step` that goes with a user's message.
    pub fn step_sent(&self, is_new_chat: bool) -> Option<&str> {
        self.later_step.as_deref().filter(|name| !is_new_chat && !name.trim().is_empty())
    }
}
