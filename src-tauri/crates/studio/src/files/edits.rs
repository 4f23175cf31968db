//! Changes to a text as the editor counts them, in UTF-16 units.

use mode_syntax::Span;
use mode_syntax::edge::Offsets;
use serde::{Deserialize, Serialize};
use similar::{DiffTag, TextDiff};
use std::time::Duration;
use ts_rs::TS;

/// A list of these is in order, does not overlap, and counts in the text before any of them.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "EditorChange")]
pub struct TextEdit {
    pub from: usize,
    pub to: usize,
    pub insert: String,
}

impl TextEdit {
    pub fn new(offsets: &Offsets, span: Span, insert: impl Into<String>) -> Self {
        let EditorRange { from, to } = EditorRange::new(offsets, span);
        Self { from, to, insert: insert.into() }
    }
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct EditorRange {
    pub from: usize,
    pub to: usize,
}

impl EditorRange {
    pub fn new(offsets: &Offsets, span: Span) -> Self {
        Self { from: offsets.to_utf16(span.start as usize), to: offsets.to_utf16(span.end as usize) }
    }
}

/// `None` if the edits are out of order.
pub fn apply(text: &str, edits: &[TextEdit]) -> Option<String> {
    let offsets = Offsets::new(text);
    let mut result = String::with_capacity(text.len() + edits.iter().map(|edit| edit.insert.len()).sum::<usize>());
    let mut copied = 0;
    for edit in edits {
        result += text.get(copied..offsets.from_utf16(edit.from))?;
        result += &edit.insert;
        copied = offsets.from_utf16(edit.to);
    }
    Some(result + &text[copied..])
}

/// Only the lines that differ, so that the cursor, folds and breakpoints elsewhere stay where they are.
pub fn between(before: &str, after: &str) -> Vec<TextEdit> {
    let offsets = Offsets::new(before);
    changed_lines(before, after).into_iter().map(|(span, text)| TextEdit::new(&offsets, span, text)).collect()
}

/// Spans of `before`, each with what replaces it.
pub fn changed_lines(before: &str, after: &str) -> Vec<(Span, String)> {
    let old: Vec<_> = before.split_inclusive('\n').collect();
    let new: Vec<_> = after.split_inclusive('\n').collect();
    let start_of = |line: usize| old.get(line).map_or(before.len(), |line| Span::of(line, before).start as usize);
    let diff = TextDiff::configure().timeout(Duration::from_millis(500)).diff_slices(&old, &new);
    let mut changes = Vec::new();
    let mut line = 0;
    for (tag, removed, added) in diff.ops().iter().map(|operation| operation.as_tag_tuple()) {
        let span = Span::new(start_of(line), start_of(line + removed.len()));
        line += removed.len();
        if tag != DiffTag::Equal {
            changes.push((span, new[added].concat()));
        }
    }
    changes
}

pub struct Merged {
    pub text: String,
    /// Some lines were changed in both, and are as in `winning`.
    pub has_conflict: bool,
}

/// `base` with the changes of two texts that were both made from it.
pub fn merge(base: &str, yielding: &str, winning: &str) -> Merged {
    let mut changes = changed_lines(base, winning);
    let clash = |a: Span, b: Span| a == b || (a.start < b.end && b.start < a.end);
    let others = changed_lines(base, yielding).into_iter().filter(|change| !changes.contains(change));
    let (lost, kept): (Vec<_>, Vec<_>) =
        others.partition(|(span, _)| changes.iter().any(|(taken, _)| clash(*span, *taken)));
    changes.extend(kept);
    changes.sort_by_key(|(span, _)| (span.start, span.end));
    let mut text = base.to_owned();
    for (span, insert) in changes.iter().rev() {
        text.replace_range(span.range(), insert);
    }
    Merged { text, has_conflict: !lost.is_empty() }
}
