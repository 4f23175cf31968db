//! LIKE and regular expressions, in time linear in the text.

use super::Manner;
use super::logic::fold;
use mode_syntax::{Fault, fault};
use regex::Regex;
use std::cell::RefCell;
use std::collections::HashMap;

const CACHED_PATTERNS: usize = 64;

/// The stretch of a pattern between two `%`.
#[derive(Default)]
struct Segment {
    literal: String,
    regex: String,
    has_wildcard: bool,
}

pub(super) fn matches(text: &str, pattern: &str, escape: Option<char>, manner: Manner) -> Result<bool, Fault> {
    let segments = segments(pattern, escape, manner);
    let text = fold(text, manner.collation);
    let test = |text: &str| {
        if segments.iter().any(|segment| segment.has_wildcard) {
            with_regex(&format!("(?s)^{}$", regex_of(&segments)), |regex| regex.is_match(text))
        } else {
            Ok(matches_literals(text, &segments))
        }
    };
    Ok(test(&text)? || manner.has_classes && text.ends_with(' ') && test(text.trim_end_matches(' '))?)
}

/// PATINDEX: where the pattern starts, or 0.
pub(super) fn position(text: &str, pattern: &str, manner: Manner) -> Result<usize, Fault> {
    let text = fold(text, manner.collation);
    let anchor = if pattern.starts_with('%') { "" } else { "^" };
    let body = regex_of(&segments(pattern.trim_start_matches('%'), None, manner));
    with_regex(&format!("(?s){anchor}{body}$"), |regex| {
        regex.find(&text).map_or(0, |found| text[..found.start()].chars().count() + 1)
    })
}

pub(super) fn search(text: &str, pattern: &str, ignores_case: bool) -> Result<bool, Fault> {
    with_regex(&format!("{}{pattern}", if ignores_case { "(?i)" } else { "" }), |regex| regex.is_match(text))
}

fn segments(pattern: &str, escape: Option<char>, manner: Manner) -> Vec<Segment> {
    let folded = |text: &str| fold(text, manner.collation);
    let (mut segments, mut segment) = (Vec::new(), Segment::default());
    let mut chars = pattern.chars();
    while let Some(mut c) = chars.next() {
        let wildcard = match c {
            _ if Some(c) == escape => {
                c = chars.next().unwrap_or(c);
                None
            }
            '%' => {
                segments.push(std::mem::take(&mut segment));
                continue;
            }
            '_' => Some(".".to_owned()),
            '[' if manner.has_classes => {
                let (class, rest) = chars.as_str().split_once(']').unwrap_or_default();
                chars = rest.chars();
                Some(character_class(&folded(class)))
            }
            _ => None,
        };
        let literal = folded(c.encode_utf8(&mut [0; 4]));
        segment.has_wildcard |= wildcard.is_some();
        segment.regex += &wildcard.unwrap_or_else(|| regex::escape(&literal));
        segment.literal += &literal;
    }
    segments.push(segment);
    segments
}

fn character_class(class: &str) -> String {
    let (negation, members) =
        class.strip_prefix('^').filter(|rest| !rest.is_empty()).map_or(("", class), |rest| ("^", rest));
    if members.is_empty() {
        return r"[^\s\S]".to_owned();
    }
    let last = members.chars().count() - 1;
    let member = |(index, c): (usize, char)| match c {
        '-' if index != 0 && index != last => "-".to_owned(),
        _ => regex::escape(c.encode_utf8(&mut [0; 4])),
    };
    format!("[{negation}{}]", members.chars().enumerate().map(member).collect::<String>())
}

fn regex_of(segments: &[Segment]) -> String {
    segments.iter().map(|segment| segment.regex.as_str()).collect::<Vec<_>>().join(".*")
}

fn matches_literals(text: &str, segments: &[Segment]) -> bool {
    let [first, middle @ .., last] = segments else {
        return text == segments[0].literal;
    };
    let inner = text.strip_prefix(&first.literal).and_then(|rest| rest.strip_suffix(&last.literal));
    let after_each = |rest| middle.iter().try_fold(rest, |rest: &str, part| Some(rest.split_once(&part.literal)?.1));
    inner.and_then(after_each).is_some()
}

fn with_regex<T>(source: &str, apply: impl FnOnce(&Regex) -> T) -> Result<T, Fault> {
    thread_local!(static CACHE: RefCell<HashMap<String, Regex>> = RefCell::default());
    CACHE.with_borrow_mut(|cache| {
        if !cache.contains_key(source) {
            let regex = Regex::new(source)
                .map_err(|error| fault!("sql-pattern", "匹配模式无效：{error}", "The pattern is not valid: {error}"))?;
            if cache.len() == CACHED_PATTERNS {
                cache.clear();
            }
            cache.insert(source.to_owned(), regex);
        }
        Ok(apply(&cache[source]))
    })
}
