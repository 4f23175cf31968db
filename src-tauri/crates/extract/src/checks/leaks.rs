//! Ids and raw JSON in the prose outside tags, where the end user would read them.

use super::Mark;
use crate::{TagTree, find_json_where, reasoning_spans};
use mode_syntax::{Span, msg};
use regex::Regex;
use rustc_hash::FxHashSet;
use serde_json::Value;
use std::sync::LazyLock;

/// Shorter ids cannot be told from the numbers of ordinary prose, unless they are labelled.
const MIN_BARE_ID: usize = 3;
const BEFORE_A_QUANTITY: &[char] = &['¥', '￥', '$', '€', '£', '第'];
const UNITS: &str = "%元块人天年月日号名位个次份间米分秒时公千万岁晚路";

/// A word, and in front of it perhaps a label such as `SER_ID=`, `cityId:` or `编号`.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let label = r"(?:(?:[A-Za-z]+_)*(?:ID|Id|id)|[a-z]+(?:Id|ID)|编号)[ *]*[ :：=#为是][ *]*";
    Regex::new(&format!("({label})?([A-Za-z0-9]+(?:[-_.:/][A-Za-z0-9]+)*)")).expect("a valid pattern")
});

pub(super) fn leaks(tree: &TagTree, ids: &FxHashSet<String>) -> Vec<Mark> {
    let mut marks = Vec::new();
    for prose in outside_tags(tree) {
        let mut rest = prose;
        while let Ok(json) = find_json_where(&tree.source()[rest.range()], has_keys) {
            let span = rest.slice(json.span);
            leaked_ids(tree.source(), Span { end: span.start, ..rest }, ids, &mut marks);
            marks.push(Mark::failure(span, msg!("标签之外出现了原始 JSON", "Raw JSON outside any tag")));
            rest.start = span.end;
            // Each search reads the rest again, and one mark has already failed the check.
            if marks.len() >= 32 {
                break;
            }
        }
        leaked_ids(tree.source(), rest, ids, &mut marks);
    }
    marks
}

fn has_keys(value: &Value) -> bool {
    match value {
        Value::Object(members) => !members.is_empty(),
        Value::Array(items) => items.iter().any(has_keys),
        _ => false,
    }
}

fn outside_tags(tree: &TagTree) -> Vec<Span> {
    let tags = tree.written().filter_map(|element| match element.traits().layout {
        true => element.start_tag(),
        false => Some(element.span()),
    });
    let mut covered: Vec<_> = tags.chain(reasoning_spans(tree.source())).collect();
    covered.sort_unstable();
    covered.push(Span::empty(tree.source().len()));
    let mut at = 0;
    let gaps = covered.into_iter().filter_map(|span| {
        let gap = (at < span.start).then_some(Span { start: at, end: span.start });
        at = at.max(span.end);
        gap
    });
    gaps.collect()
}

fn leaked_ids(source: &str, prose: Span, ids: &FxHashSet<String>, marks: &mut Vec<Mark>) {
    let text = &source[prose.range()];
    for found in WORD.captures_iter(text) {
        let Some(word) = found.get(2) else { continue };
        let id = word.as_str();
        let labelled = found.get(1).is_some() && (ids.contains(id) || id.starts_with(|c: char| c.is_ascii_digit()));
        let quantity = text[..word.start()].trim_end().ends_with(BEFORE_A_QUANTITY)
            || text[word.end()..].trim_start_matches(' ').starts_with(|c| UNITS.contains(c));
        if labelled || (id.len() >= MIN_BARE_ID && !quantity && ids.contains(id)) {
            let span = prose.slice(Span::new(word.start(), word.end()));
            marks.push(Mark::failure(span, msg!("ID {id} 出现在标签之外", "The id {id} is outside any tag")));
        }
    }
}
