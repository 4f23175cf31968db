//! The question that a kept answer was given to.

use mode_engine::secrets::by_name;
use mode_engine::{Call, Effect, EffectKey, Event, Purpose, TurnRecord, digest};
use mode_syntax::Loc;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A longer message or value is recorded as its beginning and a digest of the whole.
const LONGEST_QUOTED: usize = 200;
const QUOTED_BEGINNING: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AskedKind {
    #[default]
    Model,
    Query,
    Api,
    Command,
    Action,
}

/// All that an answer depends on. A credential is in it by name only.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Asked {
    pub kind: AskedKind,
    /// What the model was asked for.
    pub purpose: Option<Purpose>,
    /// The query, API, tool or action. For the model, the step, check prompt, router, other mode or template.
    pub name: String,
    /// The mode file that declares it.
    pub file: Option<String>,
    pub mode: Option<String>,
    /// A digest of the query's text, the API's request or the command as written, of the action's class, or of
    /// the whole request to the model.
    pub declaration: Option<String>,
    pub step: Option<String>,
    /// The turn of the chat, from 1.
    pub turn: u32,
    /// Which of several such requests within the step, if not the first.
    pub round: Option<u32>,
    /// The user's message, for the model or an action.
    pub message: Option<String>,
    /// The text that a step handed to its action.
    pub input: Option<String>,
    /// The bound values, the arguments, or an action's parameters. One that was NULL is left out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, String>,
}

/// What a running call and a recorded event have in common.
struct Occasion<'a> {
    key: &'a EffectKey,
    effect: &'a Effect,
    loc: Option<&'a Loc>,
    mode: &'a str,
    message: &'a str,
}

impl Asked {
    pub fn of(call: &Call<'_>) -> Self {
        let (effect, message) = (&call.secrets.masked(call.effect), &call.secrets.mask(call.message));
        Self::on(Occasion { key: call.key, effect, loc: call.loc, mode: call.mode, message })
    }

    /// The same as `of` gave while the event ran. Nothing if the event is not a call.
    pub fn recorded(turn: &TurnRecord, event: &Event) -> Option<Self> {
        let (key, effect, _) = event.effect()?;
        let mode = turn.outcome.mode.as_ref().unwrap_or(&turn.input.mode);
        Some(Self::on(Occasion { key, effect, loc: event.loc.as_ref(), mode, message: &turn.input.message }))
    }

    fn on(Occasion { key, effect, loc, mode, message }: Occasion<'_>) -> Self {
        let mut asked = Self {
            file: loc.map(|loc| loc.file.to_string()),
            step: Some(key.step.clone()),
            turn: key.turn,
            round: (key.occurrence > 0).then_some(key.occurrence + 1),
            ..Self::default()
        };
        match effect {
            Effect::Model(request) => {
                asked.name.clone_from(&request.name);
                asked.purpose = Some(request.purpose);
                asked.declaration = Some(digest(&request.identity()));
                asked.message = Some(quoted(message));
                match request.purpose {
                    // No mode has been chosen yet, and the step is that of the turn before.
                    Purpose::Route => asked.step = None,
                    _ => asked.mode = Some(mode.into()),
                }
            }
            Effect::Sql(request) => {
                asked.kind = AskedKind::Query;
                asked.name.clone_from(&request.name);
                asked.declaration = Some(digest(&without_indentation(&request.text)));
                let bound = request.bindings.iter().filter(|bound| !bound.value.is_null());
                asked.values = bound.map(|bound| named_value(&bound.name, &bound.value.to_string())).collect();
            }
            Effect::Http(request) => {
                asked.kind = AskedKind::Api;
                asked.name.clone_from(&request.name);
                // A run stored by version 0.1.0 has none.
                asked.declaration = Some(request.declaration.clone()).filter(|digest| !digest.is_empty());
                asked.values = request.args.iter().map(|(name, value)| named_value(name, value)).collect();
            }
            Effect::Command(request) => {
                asked.kind = AskedKind::Command;
                asked.name.clone_from(&request.name);
                asked.declaration = Some(digest(&by_name(&request.written)));
                asked.values = request.args.iter().map(|(name, value)| named_value(name, value)).collect();
            }
            Effect::Action(request) => {
                asked.kind = AskedKind::Action;
                asked.name.clone_from(&request.name);
                asked.mode = Some(mode.into());
                asked.declaration = Some(digest(&request.class));
                asked.message = Some(quoted(message));
                asked.input = request.input.as_deref().map(quoted);
                asked.values = request.params.iter().map(|(name, value)| named_value(name, value)).collect();
            }
        }
        asked
    }

    /// Whether each value is recorded as it was given: not cut short, and not as the items of a list.
    pub fn has_whole_values(&self) -> bool {
        self.values.iter().all(|(name, value)| !name.ends_with(']') && !value.contains(DIGEST_MARK))
    }

    /// The user's message, if it is recorded whole.
    pub fn whole_message(&self) -> Option<&String> {
        self.message.as_ref().filter(|message| !message.contains(DIGEST_MARK))
    }
}

const DIGEST_MARK: &str = "… #";

fn named_value(name: &str, value: &str) -> (String, String) {
    (name.into(), quoted(value))
}

fn quoted(text: &str) -> String {
    let text = &by_name(text);
    if text.chars().nth(LONGEST_QUOTED).is_none() {
        return text.into();
    }
    let beginning: String = text.chars().take(QUOTED_BEGINNING).collect();
    format!("{beginning}{DIGEST_MARK}{}", digest(text))
}

/// Formatting a file moves a query's lines without changing the query.
fn without_indentation(text: &str) -> String {
    text.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
}
