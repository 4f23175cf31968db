//! Punctuation of markup that was typed with a Chinese input method still on: `》` for `>`, `”` for `"`.

use crate::{Edit, Fix};
use mode_syntax::{Span, msg};

/// The character that the same key gives with the input method off.
fn narrow(wide: char) -> Option<char> {
    match wide {
        '《' | '〈' | '＜' => Some('<'),
        '》' | '〉' | '＞' => Some('>'),
        '【' | '［' => Some('['),
        '】' | '］' => Some(']'),
        '“' | '”' | '＂' => Some('"'),
        '‘' | '’' => Some('\''),
        '、' | '／' => Some('/'),
        '＝' => Some('='),
        '！' => Some('!'),
        '？' => Some('?'),
        '；' => Some(';'),
        '－' => Some('-'),
        _ => None,
    }
}

/// Whether `wide` ends a title or a quotation that the text before it began, and so belongs to the text.
fn closes_pair(before: &str, wide: char) -> bool {
    let pairs = [('“', '”'), ('‘', '’'), ('《', '》'), ('【', '】')];
    let is_open = |opening: char| {
        let last_mark = before.chars().rev().find(|&it| [opening, wide, '"', '\n'].contains(&it));
        last_mark == Some(opening)
    };
    pairs.iter().any(|&(opening, closing)| wide == closing && is_open(opening))
}

/// Where `token` is written at `start` with some of its punctuation wide.
pub(super) fn spelling_of(token: &str, text: &str, start: usize) -> Option<Span> {
    let mut written = text[start..].chars();
    let first = written.clone().next()?;
    let is_same = token.chars().all(|wanted| written.next().is_some_and(|it| narrow(it).unwrap_or(it) == wanted));
    let end = text.len() - written.as_str().len();
    (is_same && end - start != token.len() && !closes_pair(&text[..start], first)).then(|| Span::new(start, end))
}

/// One fix for each wide character in `within` that may be markup.
pub(super) fn retypings(text: &str, within: Span) -> impl Iterator<Item = Fix> {
    text[within.range()].char_indices().filter_map(move |(offset, wide)| {
        let start = within.start as usize + offset;
        let wanted = narrow(wide).filter(|_| !closes_pair(&text[..start], wide))?;
        let edit = Edit::replace(Span::new(start, start + wide.len_utf8()), wanted.to_string());
        Some(Fix::new(msg!("把 {wide} 改为英文的 {wanted}", "Change {wide} to {wanted}"), [edit], false))
    })
}
