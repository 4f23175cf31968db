//! Phrases that show what a prompt says.

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};
use mode_syntax::Span;
use std::sync::OnceLock;

/// Phrases in lower case, between bars. They match in any letter case.
pub(crate) struct Cues {
    phrases: &'static str,
    searcher: OnceLock<AhoCorasick>,
}

impl Cues {
    pub const fn new(phrases: &'static str) -> Self {
        Self { phrases, searcher: OnceLock::new() }
    }

    pub fn spans(&self, text: &str) -> impl Iterator<Item = Span> {
        let (lowered, mut at) = (text.to_ascii_lowercase(), 0);
        // Told to ignore case, the searcher would give up its SIMD, so the text is put in lower case instead.
        let searcher = self.searcher.get_or_init(|| {
            // Text that is pasted from a web page has no-break spaces.
            let pasted = self.phrases.replace(' ', "\u{a0}");
            let phrases = self.phrases.split('|').chain(pasted.split('|').filter(|phrase| phrase.contains('\u{a0}')));
            let built = AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostFirst)
                .kind(Some(AhoCorasickKind::NoncontiguousNFA))
                .build(phrases);
            built.expect("a few short phrases are within the searcher's limits")
        });
        std::iter::from_fn(move || {
            let found = searcher.find(Input::new(&lowered).range(at..))?;
            at = found.end();
            Some(Span::new(found.start(), at))
        })
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.spans(text).next().is_some()
    }
}

pub(crate) static JSON: Cues = Cues::new("json");

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The ASCII letters, digits and underscores that a text starts with.
pub(crate) fn leading_word(text: &str) -> &str {
    &text[..text.bytes().take_while(|&byte| is_word_byte(byte)).count()]
}

/// The name in each `<name>`, `<name …>` and `</name>` of a text.
pub(crate) fn tag_names(text: &str) -> impl Iterator<Item = &str> {
    memchr::memchr_iter(b'<', text.as_bytes()).filter_map(|at| {
        let rest = &text[at + 1..];
        let rest = rest.strip_prefix('/').unwrap_or(rest);
        let length = rest.bytes().take_while(|&byte| is_word_byte(byte) || byte == b'-').count();
        rest.starts_with(|first: char| first.is_ascii_alphabetic()).then(|| &rest[..length])
    })
}
