//! When two requests are the same: by what they send. Where their text came from does not count.

use mode_engine::secrets::{NAMELESS, by_name};
use mode_engine::{Call, Effect, ModelRequest};
use mode_syntax::{Msg, msg};
use serde_json::json;

const CONTEXT_BEFORE: usize = 12;
const QUOTED_CHARACTERS: usize = 48;

/// What a request sends, part by part.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request(Vec<(String, String)>);

impl Request {
    /// With its real values: two credentials of one name make two requests.
    pub fn exactly(effect: &Effect) -> Self {
        Self(sent(effect))
    }

    /// As a run holds it, with its credentials by name.
    pub fn recorded(effect: &Effect) -> Self {
        Self(sent(effect).into_iter().map(|(part, text)| (part, by_name(&text))).collect())
    }

    /// As a run would hold it.
    pub fn of(call: &Call<'_>) -> Self {
        Self::recorded(&call.secrets.masked(call.effect))
    }

    /// The first way in which a request of today differs from this one.
    pub fn difference(&self, now: &Self) -> Option<Msg> {
        let count = self.0.len().max(now.0.len());
        (0..count).find_map(|index| match (self.0.get(index), now.0.get(index)) {
            (Some((part, before)), Some((other, after))) if part == other => text_difference(part, before, after),
            (Some((part, _)), Some((other, _))) => {
                Some(msg!("原为 {part}，现为 {other}", "it had {part} where it now has {other}"))
            }
            (Some((part, _)), None) => Some(msg!("少了 {part}", "{part} is gone")),
            (None, Some((part, _))) => Some(msg!("多了 {part}", "{part} is new")),
            (None, None) => None,
        })
    }
}

fn text_difference(part: &str, before: &str, after: &str) -> Option<Msg> {
    if before == after || fits_around_nameless_masks(before, after) {
        return None;
    }
    let common = before.chars().zip(after.chars()).take_while(|(a, b)| a == b).count();
    let around = |text: &str| {
        text.chars().skip(common.saturating_sub(CONTEXT_BEFORE)).take(QUOTED_CHARACTERS).collect::<String>()
    };
    let (at, before, after) = (common + 1, around(before), around(after));
    Some(msg!(
        "{part} 从第 {at} 个字符起不同：原为 {before:?}，现为 {after:?}",
        "{part} differs from character {at}: it was {before:?}, and is {after:?}"
    ))
}

/// A mask without a name fits whatever stands in its place.
fn fits_around_nameless_masks(recorded: &str, now: &str) -> bool {
    let Some((first, after_first)) = recorded.split_once(NAMELESS) else { return false };
    let (between, last) = after_first.rsplit_once(NAMELESS).unwrap_or(("", after_first));
    let middle = now.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let after_each = |rest| between.split(NAMELESS).try_fold(rest, |rest: &str, text| Some(rest.split_once(text)?.1));
    middle.and_then(after_each).is_some()
}

/// The parts of a request that leave the engine, each under a name.
pub fn sent(effect: &Effect) -> Vec<(String, String)> {
    let mut parts = Vec::new();
    match effect {
        Effect::Model(request) => return model_parts(request),
        Effect::Http(request) => {
            parts.push(("url".into(), format!("{} {}", request.method, request.url)));
            parts.extend(request.headers.iter().cloned());
            parts.extend(request.body.clone().map(|body| ("body".into(), body)));
        }
        Effect::Sql(request) => {
            parts.push(("sql".into(), request.text.clone()));
            for bound in &request.bindings {
                parts.push((format!("@{}", bound.name), json!(bound.value).to_string()));
            }
        }
        Effect::Command(request) => {
            for (index, argument) in request.argv.iter().enumerate() {
                parts.push((format!("argv[{index}]"), argument.clone()));
            }
        }
        Effect::Action(request) => parts.extend(request.input.clone().map(|input| ("input".into(), input))),
    }
    parts
}

fn model_parts(request: &ModelRequest) -> Vec<(String, String)> {
    let ModelRequest { stream, temperature, top_p, json_object, thinking, thinking_budget, enable_search, .. } =
        request;
    let settings = json!({
        "stream": stream, "temperature": temperature, "top_p": top_p, "json_object": json_object,
        "thinking": thinking, "thinking_budget": thinking_budget, "enable_search": enable_search,
    });
    let mut parts: Vec<_> =
        settings.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), value.to_string())).collect();
    for (index, message) in request.messages.iter().enumerate() {
        parts.push((format!("messages[{index}] ({})", message.role.name()), message.text.to_string()));
    }
    parts
}
