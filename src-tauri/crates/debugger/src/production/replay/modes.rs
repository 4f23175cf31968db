//! Which mode a chat ran on. That is in `AI_CHAT`, so most exports only have the names of its steps and prompts.

use crate::production::chat::ProductionChat;
use mode_syntax::{Mode, Project, same_name};
use std::cmp::Reverse;
use std::collections::HashSet;

/// The modes that declare the most of those names, the best first.
pub fn likely_modes(chat: &ProductionChat, project: &Project) -> Vec<String> {
    let messages = chat.turns.iter().flat_map(|turn| &turn.messages);
    let used: HashSet<(&str, Option<&str>)> =
        messages.map(|message| (&*message.step, message.prompt.as_deref())).collect();
    let declares = |mode: Mode<'_>, step: &str, prompt: Option<&str>| {
        let Some(step) = mode.step(step) else { return false };
        prompt.is_none_or(|name| step.prompts().any(|prompt| same_name(&prompt.name(), name)))
    };
    let score = |name: &str| {
        let mode = project.mode(name)?;
        Some(used.iter().filter(|(step, prompt)| declares(mode, step, *prompt)).count())
    };
    let mut scored: Vec<_> = project.entry_names().into_iter().filter_map(|name| Some((score(&name)?, name))).collect();
    scored.sort_by_key(|&(score, _)| Reverse(score));
    let best = scored.first().map_or(0, |&(score, _)| score);
    scored.into_iter().filter(|&(score, _)| score == best).map(|(_, name)| name).collect()
}
