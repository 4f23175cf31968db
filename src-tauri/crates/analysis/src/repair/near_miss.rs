//! Finds a piece of markup that is written with one character too many, too few, or wrong, or with wide punctuation.

use super::wide;
use crate::Edit;
use mode_syntax::Span;

pub(crate) struct NearMiss {
    /// What seems to be meant as the token.
    pub written: Span,
    pub edit: Edit,
}

/// The near misses of `token` that begin in `within`, in the order of the text.
pub(crate) fn near_misses(text: &str, within: Span, token: &str) -> Vec<NearMiss> {
    let start = text.floor_char_boundary(within.start as usize);
    let end = text.floor_char_boundary(within.end as usize).max(start);
    let mut found = Vec::new();
    for (offset, _) in text[start..end].char_indices() {
        let at = start + offset;
        let is_in_token =
            || (0..token.len().min(at + 1)).any(|back| text.as_bytes()[at - back..].starts_with(token.as_bytes()));
        let here = near_misses_at(text, at, token);
        if !here.is_empty() && !is_in_token() {
            found.extend(here);
        }
    }
    found
}

fn near_misses_at(text: &str, start: usize, token: &str) -> Vec<NearMiss> {
    if let Some(written) = wide::spelling_of(token, text, start) {
        return vec![NearMiss { written, edit: Edit::replace(written, token) }];
    }
    let pairs = text[start..].chars().zip(token.chars());
    let matched: usize = pairs.take_while(|(written, wanted)| written == wanted).map(|(it, _)| it.len_utf8()).sum();
    let Some(wanted) = token[matched..].chars().next() else { return Vec::new() };
    let (at, rest) = (start + matched, &token[matched + wanted.len_utf8()..]);
    let written = text[at..].chars().next().filter(|_| matched > 0);
    let mut found = Vec::new();
    // Each is a length of text to replace, what replaces it, and what must follow it.
    let mut consider = |length: usize, replacement: String, following: &str| {
        if text[at + length..].starts_with(following) {
            let edit = Edit::replace(Span::new(at, at + length), replacement);
            found.push(NearMiss { written: Span::new(start, at + length + following.len()), edit });
        }
    };
    if let Some(extra) = written {
        consider(extra.len_utf8(), String::new(), &token[matched..]);
    }
    // At the token's end there is nothing after it to show that a letter is not the beginning of a text.
    if let Some(wrong) = written.filter(|_| !rest.is_empty()) {
        consider(wrong.len_utf8(), wanted.into(), rest);
    }
    consider(0, wanted.into(), rest);
    found
}
