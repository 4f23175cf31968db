//! Two runs side by side: their events aligned, their texts diffed, and the differences explained.

mod align;
mod explain;

use mode_engine::{Detail, Effect, Event, EventId, Output, rows_to_csv};
use mode_syntax::{Difference, DifferenceText};
use mode_workspace::Run;
use mode_workspace::replay::sent;
use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub pairs: Vec<EventPair>,
    /// The differences between the profiles that the pairs name. None unless the runs' profiles differ.
    pub differences: Vec<DifferenceText>,
}

/// The same event in both runs, or one that only one of them has.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EventPair {
    pub left: Option<EventId>,
    pub right: Option<EventId>,
    pub depth: u32,
    pub same: bool,
    /// What the event sent and got. Empty when the two are the same.
    pub parts: Vec<PartPair>,
    /// The differences between the profiles that explain it.
    pub causes: Vec<Difference>,
}

/// A message, URL, bound value or result, on each side that has it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PartPair {
    pub name: String,
    pub left: Option<String>,
    pub right: Option<String>,
}

pub fn compare(left: &Run, right: &Run) -> Comparison {
    let mut pairs = Vec::new();
    for (ours, theirs, depth) in align::align(left, right) {
        let [before, after] = [(left, ours), (right, theirs)]
            .map(|(run, event)| event.map(|event| parts(run, event)).unwrap_or_default());
        let same = ours.is_some() && theirs.is_some() && before == after;
        let parts = if same { Vec::new() } else { pair_parts(&before, &after) };
        pairs.push(EventPair {
            left: ours.map(|event| event.id),
            right: theirs.map(|event| event.id),
            depth,
            same,
            parts,
            causes: Vec::new(),
        });
    }
    let profile = |run: &Run| run.turns.last().map(|turn| turn.deployment.profile);
    if profile(left) != profile(right) {
        explain::explain(&mut pairs, left, right);
    }
    let named = Difference::ALL.iter().filter(|difference| pairs.iter().any(|pair| pair.causes.contains(difference)));
    let differences = named.map(|difference| difference.text()).collect();
    Comparison { pairs, differences }
}

/// What is compared of an event. Messages are named by their role alone, so that one more does not shift the rest.
fn parts(run: &Run, event: &Event) -> Vec<(String, String)> {
    let part = |name: &str, text: &dyn ToString| (name.to_owned(), text.to_string());
    let mut parts = match &event.detail {
        Detail::Turn { message } => {
            let outcome = run.turns.iter().find(|turn| turn.event(event.id).is_some()).map(|turn| &turn.outcome);
            let reply = outcome.and_then(|outcome| outcome.reply.as_ref());
            std::iter::once(part("message", message)).chain(reply.map(|reply| part("reply", reply))).collect()
        }
        Detail::Route { chosen, .. } => chosen.iter().map(|mode| part("mode", mode)).collect(),
        Detail::Step { hidden } => vec![part("hidden", hidden)],
        Detail::Gate { verdicts, question } => {
            let values =
                verdicts.iter().map(|verdict| part(&verdict.name, &verdict.value.as_deref().unwrap_or_default()));
            values.chain(question.iter().map(|question| part("question", question))).collect()
        }
        Detail::Prompt { role, text, .. } => vec![part(role.name(), text)],
        Detail::ToolCheck { calls } => vec![part("calls", &serde_json::json!(calls))],
        Detail::Tool { args, result } => vec![part("args", &serde_json::json!(args)), part("result", result)],
        Detail::Complete(completion) => completion.html.iter().map(|html| part("html", html)).collect(),
        Detail::Note(note) => note
            .text
            .iter()
            .map(|text| part("text", text))
            .chain(note.rows.iter().map(|rows| part("rows", &rows_to_csv(rows))))
            .collect(),
        Detail::Effect { effect, .. } => {
            let by_role = |(name, text): (String, String)| match (effect, name.split_once(" (")) {
                (Effect::Model(_), Some((_, role))) => (role.trim_end_matches(')').to_owned(), text),
                _ => (name, text),
            };
            sent(effect).into_iter().map(by_role).collect()
        }
    };
    parts.extend(match event.output() {
        Some(Output::Model(reply)) => Some(part("reply", &reply.text)),
        Some(Output::Http(response)) => Some(part("response", &format!("{} {}", response.status, response.body))),
        Some(Output::Sql(result)) => Some(part("rows", &rows_to_csv(&result.rows))),
        Some(Output::Command(result)) => Some(part("output", &result.output)),
        Some(Output::Action(result)) => Some(part("text", &result.text)),
        _ => None,
    });
    parts.extend(event.failure.iter().map(|fault| part("error", &fault.code)));
    parts
}

/// Equal parts anchor the two lists; between them, parts of one name are taken for each other.
fn pair_parts(before: &[(String, String)], after: &[(String, String)]) -> Vec<PartPair> {
    let mut pairs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Patience, before, after) {
        let (before, after) = (&before[operation.old_range()], &after[operation.new_range()]);
        let names = |parts: &[(String, String)]| parts.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
        for (left, right) in aligned(&names(before), &names(after)) {
            let (left, right) = (left.map(|index| &before[index]), right.map(|index| &after[index]));
            let name = left.or(right).map(|(name, _)| name.clone()).unwrap_or_default();
            pairs.push(PartPair {
                name,
                left: left.map(|(_, text)| text.clone()),
                right: right.map(|(_, text)| text.clone()),
            });
        }
    }
    pairs
}

/// The indexes of two lists, with equal items side by side.
fn aligned<T: Ord + std::hash::Hash>(left: &[T], right: &[T]) -> Vec<(Option<usize>, Option<usize>)> {
    let pairs = |operation: DiffOp| -> Vec<_> {
        let (old, new) = (operation.old_range().map(Some), operation.new_range().map(Some));
        match operation {
            DiffOp::Equal { .. } => old.zip(new).collect(),
            _ => old.map(|index| (index, None)).chain(new.map(|index| (None, index))).collect(),
        }
    };
    capture_diff_slices(Algorithm::Myers, left, right).into_iter().flat_map(pairs).collect()
}
