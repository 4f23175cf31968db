//! A reply under the workspace's checks and shapes.

use super::wide;
use indexmap::IndexMap;
use mode_engine::EventId;
use mode_extract::{CheckResult, Evidence, JsonNote, JsonNoteKind, Structured, TagTree, find_json};
use mode_syntax::edge::Offsets;
use mode_syntax::{Fault, Msg, Span};
use mode_workspace::Settings;
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[ts(rename = "ReplyCheckReport")]
pub struct CheckReport {
    /// The best fit first.
    names: Vec<String>,
    /// The one that was run.
    name: Option<String>,
    results: Vec<CheckResult>,
    /// For each data set that a mark's row may name, the event that fetched it.
    events: Vec<EventId>,
    problem: Option<Msg>,
}

#[derive(Serialize, TS)]
pub struct JsonReport {
    shapes: Vec<String>,
    json: Option<String>,
    span: Option<Span>,
    degraded: bool,
    notes: Vec<JsonNote>,
}

/// Names with how many of their selectors match, the most first.
pub fn by_fit<'a, T>(
    all: &'a IndexMap<String, T>,
    tree: &TagTree,
    selectors: fn(&T) -> Vec<&str>,
) -> Vec<(&'a String, usize)> {
    let matches = |selector: &&str| tree.select(selector).is_ok_and(|found| !found.is_empty());
    let mut fits: Vec<_> =
        all.iter().map(|(name, item)| (name, selectors(item).into_iter().filter(matches).count())).collect();
    fits.sort_by_key(|&(_, fit)| std::cmp::Reverse(fit));
    fits
}

pub fn check(
    settings: &Settings,
    tree: &TagTree,
    chosen: Option<String>,
    (evidence, events): (Evidence, Vec<EventId>),
) -> CheckReport {
    let fits = by_fit(&settings.checks, tree, mode_extract::Checks::selectors);
    let chosen = chosen.filter(|name| settings.checks.contains_key(name));
    let name = chosen.or_else(|| fits.first().map(|(name, _)| name.to_string()));
    let checks = name.as_ref().map(|name| &settings.checks[name]).filter(|_| !tree.source().is_empty());
    let outcome = checks.map_or(Ok(Vec::new()), |checks| checks.run(tree, &evidence));
    let problem = outcome.as_ref().err().map(|fault| fault.message.clone());
    let (mut results, offsets) = (outcome.unwrap_or_default(), Offsets::new(tree.source()));
    results.sort_by_key(|result| std::cmp::Reverse(result.status));
    results.iter_mut().flat_map(|result| &mut result.marks).for_each(|mark| mark.span = wide(&offsets, mark.span));
    CheckReport { names: fits.into_iter().map(|(name, _)| name.clone()).collect(), name, results, events, problem }
}

pub fn json(settings: &Settings, reply: &str, shape: Option<&str>) -> JsonReport {
    let shapes = settings.shapes.keys().cloned().collect();
    let shaped = shape.and_then(|name| settings.shapes.get(name)).map(|shape| shape.read(reply));
    match shaped.map_or_else(|| find_json(reply).map(Structured::from), Ok) {
        Ok(Structured { value, degraded, span, notes }) => {
            let span = span.map(|span| wide(&Offsets::new(reply), span));
            JsonReport { shapes, json: Some(format!("{value:#}")), span, degraded, notes }
        }
        Err(reason) => {
            let note =
                JsonNote { kind: JsonNoteKind::Rejected, path: String::new(), message: Fault::from(reason).message };
            JsonReport { shapes, json: None, span: None, degraded: false, notes: vec![note] }
        }
    }
}
