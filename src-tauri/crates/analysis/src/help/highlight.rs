//! What an editor colours beyond XML: embedded languages and placeholders.

use crate::{Analysis, PlaceholderState};
use mode_syntax::{Attr, Difference, Element, LeafKind, Span, Tag};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "EmbeddedLanguage")]
pub enum Language {
    Sql,
    Json,
    Html,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "EmbeddedRegion")]
pub struct Region {
    pub span: Span,
    pub language: Language,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct PlaceholderMark {
    pub span: Span,
    pub state: PlaceholderState,
}

impl Analysis<'_> {
    pub fn regions(&self) -> Vec<Region> {
        let mut regions = Vec::new();
        for element in self.document.elements() {
            let test = element.given(Attr::Test).filter(|_| element.tag() == Tag::Complete);
            regions.extend(test.map(|test| Region { span: test.value_span(), language: Language::Sql }));
            for span in text_spans(element) {
                let text = self.document.slice(span);
                match element.tag() {
                    Tag::Sql => regions.push(Region { span, language: Language::Sql }),
                    Tag::Welcome | Tag::Complete => regions.push(Region { span, language: Language::Html }),
                    Tag::Body if text.trim_ascii_start().starts_with(['{', '[']) => {
                        regions.push(Region { span, language: Language::Json });
                    }
                    Tag::Prompt | Tag::Api | Tag::Tool => regions.extend(
                        json_spans(text).map(|json| Region { span: span.slice(json), language: Language::Json }),
                    ),
                    _ => {}
                }
            }
        }
        regions.sort_by_key(|region| region.span);
        regions
    }

    /// An `@` that was not meant as a placeholder is marked only where the profile would remove it.
    pub fn placeholders(&self) -> Vec<PlaceholderMark> {
        let mut marks = Vec::new();
        for element in self.document.elements() {
            self.each_use_in(element, |found| {
                let state = self.state_of(found);
                let is_eaten =
                    state == PlaceholderState::Unsupplied && self.profile.has(Difference::UndefinedPlaceholder);
                if !found.name.is_empty() && (is_eaten || !found.is_accidental()) {
                    marks.push(PlaceholderMark { span: found.span(), state });
                }
            });
        }
        marks.sort_by_key(|mark| mark.span);
        marks
    }
}

fn text_spans(element: Element<'_>) -> impl Iterator<Item = Span> {
    let texts = element.leaves().filter(|leaf| matches!(leaf.kind, LeafKind::Text | LeafKind::CData));
    texts.map(move |leaf| leaf.content(element.document())).filter(|span| !span.is_empty())
}

/// The JSON objects in prose, and arrays of them. They need only balance, since a prompt's examples have gaps.
fn json_spans(text: &str) -> impl Iterator<Item = Span> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + text[at..].find(['{', '['])?;
            let rest = text[start..].strip_prefix('[').map_or(&text[start..], str::trim_ascii_start);
            at = start + 1;
            if rest.strip_prefix('{').is_some_and(|inner| inner.trim_ascii_start().starts_with('"')) {
                at = start + balanced_length(&text[start..])?;
                return Some(Span::new(start, at));
            }
        }
    })
}

fn balanced_length(text: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut is_escaped) = (0, false, false);
    let last = text.bytes().position(|byte| {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = in_string,
            b'"' => in_string = !in_string,
            b'\n' => in_string = false,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    last.map(|last| last + 1)
}
