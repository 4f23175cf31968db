//! The text of snapshots. What a fault put into a prompt is marked, and may change: mending the fault fails no case.

use crate::trace;
use indexmap::IndexMap;
use mode_engine::{Detail, Origin, Piece, TurnRecord};
use mode_syntax::Loc;

const OPEN: &str = "⟦may change: ";
const CLOSE: &str = "⟧";
/// What the engine puts between the results of tools.
const RESULT_SEPARATOR: &str = ",\n";

/// Whether a text is what the snapshot holds, its marked parts and the white space around them aside.
pub(crate) fn fits(snapshot: &str, text: &str) -> bool {
    if snapshot.trim() == text.trim() {
        return true;
    }
    let mut parts = snapshot.split(OPEN);
    let first = parts.next().unwrap_or_default().trim();
    let after_marks: Option<Vec<&str>> = parts.map(|part| Some(part.split_once(CLOSE)?.1.trim())).collect();
    let Some((last, middle)) = after_marks.as_deref().and_then(<[_]>::split_last) else { return false };
    let Some(mut rest) = text.trim().strip_prefix(first) else { return false };
    for fixed in middle {
        let Some((_, after)) = rest.split_once(fixed) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

/// The text as it was when the snapshot was taken.
pub(crate) fn without_marks(snapshot: &str) -> String {
    let mut parts = snapshot.split(OPEN);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + &part.replacen(CLOSE, "", 1))
}

fn marked(text: &str) -> String {
    format!("{OPEN}{}{CLOSE}", text.replace(OPEN, "").replace(CLOSE, ""))
}

/// Texts that a chat's faults made, each with its marked form. They are found again in later turns' history.
#[derive(Default)]
pub(crate) struct Marks(IndexMap<String, String>);

impl Marks {
    pub fn of(turns: &[TurnRecord]) -> Self {
        let mut marks = Self::default();
        for turn in turns {
            let faulty: Vec<&Loc> = turn.events.iter().flat_map(trace::faulty_placeholders).collect();
            for event in &turn.events {
                if let Detail::Prompt { text, .. } = &event.detail {
                    marks.insert(text.to_string(), text.0.iter().map(|piece| mark_piece(piece, &faulty)).collect());
                }
            }
            for event in trace::repeated_calls(turn) {
                if let Detail::Tool { result, .. } = &event.detail {
                    marks.add(&format!("{RESULT_SEPARATOR}{result}"));
                }
            }
        }
        marks
    }

    /// The whole of this text may change.
    pub fn add(&mut self, text: &str) {
        self.insert(text.into(), marked(text));
    }

    fn insert(&mut self, text: String, marked: String) {
        if text != marked && !text.trim().is_empty() {
            self.0.insert(text, marked);
        }
    }

    /// What a snapshot of this text holds.
    pub fn snapshot(&self, text: &str) -> String {
        let mut longest_first: Vec<_> = self.0.iter().filter(|(plain, _)| text.contains(*plain)).collect();
        longest_first.sort_by_key(|(plain, _)| std::cmp::Reverse(plain.len()));
        format!("{}\n", replace_each(text, &longest_first).trim_end())
    }
}

/// What one replacement has put in is not searched by the next.
fn replace_each(text: &str, replacements: &[(&String, &String)]) -> String {
    let Some(((plain, marked), others)) = replacements.split_first() else { return text.into() };
    let between: Vec<_> = text.split(plain.as_str()).map(|part| replace_each(part, others)).collect();
    between.join(marked)
}

fn mark_piece(piece: &Piece, faulty: &[&Loc]) -> String {
    match &piece.origin {
        Origin::Placeholder { loc: Some(loc), .. } | Origin::Dropped { loc: Some(loc), .. }
            if faulty.contains(&loc) =>
        {
            marked(&piece.text)
        }
        Origin::Source { loc } | Origin::Prefix { loc } if loc.span.len() == piece.text.len() => {
            mark_within(&piece.text, loc, faulty)
        }
        _ => piece.text.clone(),
    }
}

/// Marks the placeholders that were left as written in a text that stands at `loc`.
fn mark_within(text: &str, loc: &Loc, faulty: &[&Loc]) -> String {
    let inside = faulty.iter().filter(|place| place.file == loc.file && loc.span.contains(place.span));
    let offset = |at: u32| (at - loc.span.start) as usize;
    let mut ranges: Vec<_> = inside.map(|place| offset(place.span.start)..offset(place.span.end)).collect();
    ranges.sort_by_key(|range| range.start);
    let (mut result, mut copied) = (String::new(), 0);
    for range in ranges {
        if let (Some(before), Some(placeholder)) = (text.get(copied..range.start), text.get(range.clone())) {
            result += before;
            result += &marked(placeholder);
            copied = range.end;
        }
    }
    result + &text[copied..]
}
