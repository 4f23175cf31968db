//! What a turn did, written as expectations. Saving a chat and accepting a change both take theirs from here.

use crate::format::{PromptExpect, RequestExpect, TextExpect, Texts, ToolExpect};
use crate::trace;
use indexmap::{IndexMap, IndexSet};
use mode_engine::{Effect, Event, Purpose, TurnRecord, argument_text};
use mode_syntax::same_name;

pub(crate) fn steps(turn: &TurnRecord) -> Vec<String> {
    trace::steps(turn).map(|event| event.name.clone()).collect()
}

/// The calls, less the repeats of the tools in `once`.
pub(crate) fn tools(turn: &TurnRecord, once: &[String]) -> Vec<ToolExpect> {
    let mut tools = Vec::new();
    for (event, args) in trace::tools_without_repeats(turn, once) {
        let args = args.iter().map(|(name, value)| (name.clone(), argument_text(value)));
        tools.push(ToolExpect { name: event.name.clone(), args: args.collect() });
    }
    tools
}

pub(crate) fn repeated_tools(turn: &TurnRecord) -> IndexSet<String> {
    trace::repeated_calls(turn).map(|event| event.name.clone()).collect()
}

pub(crate) fn finding_codes(turn: &TurnRecord) -> IndexSet<String> {
    trace::findings(turn).map(|(_, finding)| finding.code.clone()).collect()
}

/// A request to the model: the expectation that picks it out, which tests nothing yet, and its text.
pub(crate) struct Prompt {
    pub expect: PromptExpect,
    pub text: String,
}

/// The last request of each step, kind and name.
pub(crate) fn prompts(turn: &TurnRecord) -> Vec<Prompt> {
    let mut last = IndexMap::new();
    for event in &turn.events {
        let Some((key, Effect::Model(request), _)) = event.effect() else { continue };
        // The wording of these is the studio's own, and may change with its version.
        if !matches!(request.purpose, Purpose::Route | Purpose::Params) {
            last.insert((&key.step, request.purpose, &request.name), request);
        }
    }
    let mut prompts = Vec::new();
    for ((step, kind, name), request) in last {
        let is_helper = kind != Purpose::Reply;
        let expect = PromptExpect {
            step: Some(step.clone()),
            kind: is_helper.then_some(kind),
            name: is_helper.then(|| name.clone()),
            text: TextExpect::default(),
        };
        prompts.push(Prompt { expect, text: trace::prompt_text(request) });
    }
    prompts
}

/// A stand-in answers whatever the URL and body say, so those are held to what they were.
pub(crate) fn requests(turn: &TurnRecord) -> Vec<RequestExpect> {
    let mut parts = IndexMap::<&str, IndexSet<String>>::new();
    for event in turn.events.iter().filter(|event| matches!(event.effect(), Some((_, Effect::Http(_), _)))) {
        parts.entry(&event.name).or_default().extend(request_parts(event, &turn.deployment.host_base));
    }
    let is_to_be_mended = |name: &str| {
        let mut events = turn.events.iter().filter(|event| event.name == name);
        events.any(|event| trace::faulty_placeholders(event).next().is_some())
    };
    let expect = |(name, parts): (&str, IndexSet<String>)| RequestExpect {
        name: name.into(),
        declaration: declaration(turn, name).filter(|_| !is_to_be_mended(name)).map(String::from),
        text: TextExpect { contains: Texts(parts.into_iter().collect()), ..TextExpect::default() },
        ..RequestExpect::default()
    };
    parts.into_iter().map(expect).collect()
}

/// The digest of the API of this name, if the turn called it.
pub(crate) fn declaration<'t>(turn: &'t TurnRecord, name: &str) -> Option<&'t str> {
    turn.events.iter().find_map(|event| match event.effect()?.1 {
        Effect::Http(request) if same_name(&request.name, name) && !request.declaration.is_empty() => {
            Some(&*request.declaration)
        }
        _ => None,
    })
}

/// The address without its host, which may be another, and the body.
fn request_parts(event: &Event, host_base: &str) -> Vec<String> {
    let Some((_, effect @ Effect::Http(request), _)) = event.effect() else { return Vec::new() };
    let text = trace::request_text(effect);
    let line = text.lines().next().unwrap_or_default();
    let address = line.split_once(host_base.trim_end_matches('/')).map_or(line, |(_, rest)| rest);
    let mut parts: Vec<String> =
        std::iter::once(address.into()).chain(request.body.as_deref().map(|body| body.trim_end().into())).collect();
    // Mending a placeholder changes what is sent in its place, so only the text around it is held.
    let faulty: Vec<_> = trace::faulty_placeholders(event).collect();
    for used in event.placeholders.iter().filter(|used| used.loc.as_ref().is_some_and(|loc| faulty.contains(&loc))) {
        if used.replaced {
            return Vec::new();
        }
        let written = format!("@{}", used.name);
        parts = parts.iter().flat_map(|part| part.split(&written)).map(String::from).collect();
    }
    parts.retain(|part| !part.is_empty());
    parts
}
