//! A mode file as a run keeps it: with an asterisk for each byte of a credential, so that every span still fits.

use super::Secrets;
use mode_syntax::{Document, is_starred_out, looks_generated, written_credentials};
use std::ops::Range;

impl Secrets {
    /// Stars out what the file gives as a credential, and any known one that it repeats elsewhere.
    pub fn star_out(&self, document: &Document) -> String {
        let written = written_credentials(document).into_iter().filter(|found| found.placeholder().is_none());
        let starred = starred(document.text(), written.map(|found| found.span.range()));
        self.star_out_known(&starred).unwrap_or(starred)
    }

    /// A file's text with the known values starred out, if it has any.
    pub fn star_out_known(&self, text: &str) -> Option<String> {
        // A password that is a plain word, such as `prompt`, may also be a part of the markup.
        let is_distinct = |value: &str| looks_generated(value) && !is_starred_out(value);
        let mut hits = self.hits(text);
        hits.retain(|hit| is_distinct(&hit.known.value));
        (!hits.is_empty()).then(|| starred(text, hits.into_iter().map(|hit| hit.place)))
    }
}

fn starred(text: &str, places: impl Iterator<Item = Range<usize>>) -> String {
    let mut starred = text.to_owned();
    for place in places {
        starred.replace_range(place.clone(), &"*".repeat(place.len()));
    }
    starred
}
