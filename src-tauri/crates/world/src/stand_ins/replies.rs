//! Scripted replies. They are matched by what is asked for, not by the prompt, so they survive edits to it.

use crate::files::Files;
use mode_engine::{Call, Delta, Host, ModelReply, ModelRequest, Purpose};
use mode_extract::split_reasoning;
use mode_syntax::{Fault, same_name};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Every condition that is given must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ScriptedReply {
    pub mode: Option<String>,
    pub step: Option<String>,
    /// What the model is asked for.
    pub kind: Purpose,
    /// The check prompt, router, other mode or template that asks.
    pub name: Option<String>,
    /// The user's message, whole.
    pub message: Option<String>,
    /// A part of the user's message.
    pub contains: Option<String>,
    /// The turn of the chat, from 1.
    pub turn: Option<u32>,
    /// Which of several such requests within the step, from 1.
    pub round: Option<u32>,
    /// The reply. Reasoning goes in a `<think>` block.
    pub text: Option<String>,
    /// A file of the workspace that holds the reply.
    pub file: Option<String>,
}

impl ScriptedReply {
    /// How closely it fits: first by the message, then by the number of other conditions.
    pub(super) fn fit(&self, call: &Call<'_>, request: &ModelRequest) -> Option<(bool, bool, usize)> {
        let is = |wanted: &Option<String>, actual: &str| wanted.as_deref().map(|wanted| same_name(wanted, actual));
        let conditions = [
            is(&self.mode, call.mode),
            is(&self.step, &call.key.step),
            is(&self.name, &request.name),
            self.turn.map(|turn| turn == call.key.turn),
            self.round.map(|round| round == call.key.occurrence + 1),
        ];
        let fits =
            self.kind == request.purpose && !conditions.contains(&Some(false)) && self.fits_message(call.message);
        fits.then(|| (self.message.is_some(), self.contains.is_some(), conditions.iter().flatten().count()))
    }

    pub fn fits_message(&self, message: &str) -> bool {
        self.message.as_deref().is_none_or(|whole| whole.split_whitespace().eq(message.split_whitespace()))
            && self.contains.as_deref().is_none_or(|part| message.to_lowercase().contains(&part.to_lowercase()))
    }

    pub fn reply(&self, files: &Files) -> Result<ModelReply, Fault> {
        let (reasoning, text) = match &self.file {
            Some(file) => split_reasoning(files.read(file)?.trim_end()),
            None => split_reasoning(self.text.as_deref().unwrap_or_default()),
        };
        Ok(ModelReply { text, reasoning, ..ModelReply::default() })
    }
}

const FRAME: Duration = Duration::from_millis(25);
/// However long a reply is, playing it takes no more frames than this.
const MAX_FRAMES: usize = 400;

/// Streams a reply that is already known: at once, or at so many characters a second.
pub async fn play_reply(reply: &ModelReply, pace: Option<u32>, host: &mut dyn Host) {
    for (text, is_reasoning) in [(&reply.reasoning, true), (&reply.text, false)] {
        if text.is_empty() {
            continue;
        }
        let delta = if is_reasoning { Delta::Reasoning } else { Delta::Answer };
        let Some(pace) = pace else {
            host.delta(delta(text.into())).await;
            continue;
        };
        let characters: Vec<char> = text.chars().collect();
        let per_frame = ((pace as f64 * FRAME.as_secs_f64()) as usize).max(characters.len().div_ceil(MAX_FRAMES));
        for chunk in characters.chunks(per_frame) {
            host.delta(delta(chunk.iter().collect())).await;
            tokio::time::sleep(FRAME).await;
        }
    }
}
