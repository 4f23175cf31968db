//! The text of an element or attribute as it is read, with the way back to where it is written.

use super::characters::{Reference, read_reference};
use super::{Document, Element, LeafKind};
use crate::Span;
use std::borrow::Cow;

/// A stretch that is either copied from the source, or one character that an entity or line break stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// In the text as read.
    pub read: Span,
    /// In the document.
    pub written: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Text<'d> {
    string: Cow<'d, str>,
    /// Most texts are one run, and need no list.
    first: Option<Run>,
    rest: Vec<Run>,
}

impl<'d> Text<'d> {
    pub(super) fn of_element(element: Element<'d>) -> Self {
        let document = element.document();
        let mut text = Self::default();
        for leaf in element.leaves().filter(|leaf| matches!(leaf.kind, LeafKind::Text | LeafKind::CData)) {
            // Java's `trim`, which leaves no-break and ideographic spaces alone.
            let written = document.slice(leaf.content(document)).trim_ascii();
            match leaf.kind {
                LeafKind::CData => text.push_copy(document, written),
                _ => text.push_decoded(document, trim_space_references(written), false),
            }
        }
        text
    }

    pub(super) fn of_attribute(document: &'d Document, value: Span) -> Self {
        let mut text = Self::default();
        text.push_decoded(document, document.slice(value), true);
        text
    }

    fn push_decoded(&mut self, document: &'d Document, mut rest: &'d str, is_attribute: bool) {
        let (line_break, tab) = if is_attribute { (b'\n', b'\t') } else { (b'&', b'&') };
        while let Some(at) = memchr::memchr3(b'&', line_break, tab, rest.as_bytes()) {
            self.push_copy(document, &rest[..at]);
            let (character, length) = match read_reference(&rest[at..]) {
                _ if !rest[at..].starts_with('&') => (' ', 1),
                Reference::Character(character, length) => (character, length),
                _ => ('&', 1),
            };
            self.push_run(character.len_utf8(), Span::of(&rest[at..at + length], document.text()));
            self.string.to_mut().push(character);
            rest = &rest[at + length..];
        }
        self.push_copy(document, rest);
    }

    fn push_copy(&mut self, document: &'d Document, written: &'d str) {
        if !written.is_empty() {
            self.push_run(written.len(), Span::of(written, document.text()));
            self.string += written;
        }
    }

    fn push_run(&mut self, length: usize, written: Span) {
        let run = Run { read: Span::new(self.string.len(), self.string.len() + length), written };
        match self.first {
            None => self.first = Some(run),
            Some(_) => self.rest.push(run),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn into_string(self) -> Cow<'d, str> {
        self.string
    }

    pub fn is_empty(&self) -> bool {
        self.string.is_empty()
    }

    /// The runs that overlap a part of the text, cut to it.
    pub fn runs_in(&self, part: Span) -> impl Iterator<Item = Run> {
        let skipped = self.rest.partition_point(|run| run.read.end <= part.start);
        let runs = self.first.iter().chain(&self.rest[skipped..]);
        runs.take_while(move |run| run.read.start < part.end).filter(move |run| run.read.end > part.start).map(
            move |&run| {
                if run.read.len() != run.written.len() {
                    return run;
                }
                let read = Span { start: run.read.start.max(part.start), end: run.read.end.min(part.end) };
                let inner = Span { start: read.start - run.read.start, end: read.end - run.read.start };
                Run { read, written: run.written.slice(inner) }
            },
        )
    }

    /// Where a part of the text is written. An empty part maps to the character after it, or else to the end.
    pub fn written(&self, part: Span) -> Span {
        let wanted = Span { start: part.start, end: part.end.max(part.start + 1) };
        let end = || Span::empty(self.rest.last().or(self.first.as_ref()).map_or(0, |run| run.written.end as usize));
        match self.runs_in(wanted).map(|run| run.written).reduce(Span::cover) {
            Some(span) if part.is_empty() => Span::empty(span.start as usize),
            Some(span) => span,
            None => end(),
        }
    }

    /// The offset in the text of a place in the document, if the text is written there.
    pub fn read_offset(&self, written: usize) -> Option<usize> {
        let run = self.first.iter().chain(&self.rest).find(|run| run.written.touches(written))?;
        Some(run.read.start as usize + (written - run.written.start as usize).min(run.read.len()))
    }
}

/// The library trims after reading entities, so `&#10;` at either end goes too.
fn trim_space_references(mut written: &str) -> &str {
    let space_length = |text: &str| match read_reference(text) {
        Reference::Character(character, length) if character <= ' ' => Some(length),
        _ => None,
    };
    while let Some(length) = space_length(written) {
        written = written[length..].trim_ascii_start();
    }
    while written.ends_with(';')
        && let Some(at) = written.rfind('&')
        && space_length(&written[at..]) == Some(written.len() - at)
    {
        written = written[..at].trim_ascii_end();
    }
    written
}
