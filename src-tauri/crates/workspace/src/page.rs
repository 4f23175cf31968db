//! What the workspace declares about the requests of the team's own page.

use crate::Workspace;
use mode_engine::{Chat, TurnInput};
use mode_syntax::{Fault, PageSteps};

impl Workspace {
    pub fn page_steps(&self, mode: &str) -> PageSteps {
        self.settings().page.get(mode).cloned().unwrap_or_default()
    }

    pub fn set_page_steps(&self, mode: &str, steps: &PageSteps) -> Result<(), Fault> {
        if *steps != PageSteps::default() {
            return self.change_setting(&["page", mode], self.settings().page.get(mode), steps);
        }
        self.edit_settings(|document| {
            if let Some(page) = document.get_mut("page").and_then(|page| page.as_table_like_mut()) {
                page.remove(mode);
            }
            Ok(())
        })?;
        Ok(())
    }

    /// The `step` that the page would send with this message. A request to a router names none.
    pub(crate) fn step_sent_by_page(&self, input: &TurnInput, chat: &Chat) -> Option<String> {
        if self.project().router(&input.mode).is_some() {
            return None;
        }
        let mode = self.project().mode(&input.mode)?;
        self.settings().page.get(&*mode.name())?.step_sent(chat.turns == 0).map(String::from)
    }
}
