//! What nearly every rule uses.

pub(crate) use super::remedies::*;
pub(crate) use crate::check::{Check, Context, Harm, Level, Rule, led_by, name_span};
pub(crate) use crate::cues::Cues;
pub(crate) use crate::edit::*;
pub(crate) use crate::index::Place;
pub(crate) use crate::schema::{Symbol, Value};
pub(crate) use crate::site::{Site, SiteKind, Use};
pub(crate) use crate::suggest::{is_respelling, nearest};
use crate::tool_names::mentions;
pub(crate) use crate::{Fix, RequestTime};
pub(crate) use mode_syntax::{
    Api, Attr, Attribute, Builtin, Consequence, Difference, Element, Method, Mode, Msg, Names, ParamCheck, ParamType,
    Prompt, Role, Source, Span, Step, Tag, msg,
};

pub(crate) const APIS: &[Tag] = &[Tag::Api, Tag::Tool];
pub(crate) const SNIPPETS: &[Tag] = &[Tag::Welcome, Tag::Complete];

/// The `name=value` pairs of a `url`'s query string, or of `parameters`, as slices of `text`.
pub(crate) fn query_pairs(attr: Attr, text: &str) -> impl Iterator<Item = (&str, &str)> {
    let query = if attr == Attr::Url { text.split_once('?').map_or("", |(_, query)| query) } else { text };
    query
        .split('&')
        .filter_map(|pair| pair.split_once('='))
        .map(|(name, value)| (name.trim_ascii(), value.trim_ascii()))
}

/// Whether `test` holds for the text or the `prefix` of one of the prompts. A text that an action writes cannot be
/// seen, and may say anything.
pub(crate) fn may_say<'d>(mut prompts: impl Iterator<Item = Prompt<'d>>, mut test: impl FnMut(&str) -> bool) -> bool {
    prompts.any(|prompt| {
        matches!(prompt.source(), Source::Action(_))
            || test(prompt.text().as_str())
            || prompt.value(Attr::Prefix).is_some_and(|prefix| test(&prefix))
    })
}

pub(crate) fn prompts_of(mode: Element<'_>) -> impl Iterator<Item = Prompt<'_>> {
    mode.find_all(Tag::Prompt).map(Prompt)
}

/// The tools that a step's checks tell the model of: by a usage line, or by name in a prompt.
pub(crate) fn offered_tools<'a>(cx: &Context<'a>, mode: Mode<'a>, step: Step<'a>) -> Vec<Api<'a>> {
    let told: Vec<_> = step.prompts().filter(|it| cx.file.speaks_of_tools(**it)).map(|it| it.text()).collect();
    let is_offered = |api: &Api<'_>| {
        let name = api.name();
        let is_mentioned = || told.iter().any(|text| mentions(text.as_str(), &name).next().is_some());
        !name.is_empty() && (!api.text().is_empty() || is_mentioned())
    };
    mode.apis().into_iter().filter(is_offered).collect()
}

/// The attribute by which a prompt takes its text from a query or an API.
pub(crate) fn data_source(prompt: Prompt<'_>) -> Option<Attribute<'_>> {
    match prompt.source() {
        Source::Sql(attribute) | Source::Api(attribute) => Some(attribute),
        Source::Action(_) | Source::Text => None,
    }
}
