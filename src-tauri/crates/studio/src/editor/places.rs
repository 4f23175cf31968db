//! Places in any of the workspace's files, for the editor to go to.

use crate::files::Desk;
use crate::files::edits::EditorRange;
use mode_syntax::edge::Offsets;
use mode_syntax::{Loc, Span};
use regex::RegexBuilder;
use serde::Serialize;
use std::collections::HashMap;
use std::sync::Arc;
use ts_rs::TS;

const MOST_MATCHES: usize = 1000;
const EXCERPT_BEFORE: usize = 40;
const EXCERPT_AFTER: usize = 120;

#[derive(Serialize, TS)]
#[ts(rename = "EditorPlace")]
pub struct Place {
    file: String,
    #[serde(flatten)]
    pub range: EditorRange,
    /// From 1.
    line: u32,
    /// What stands around it on its line.
    excerpt: String,
}

impl Place {
    fn new(file: &str, text: &str, offsets: &Offsets, span: Span) -> Self {
        let at = text.floor_char_boundary(span.start as usize);
        let start = text.floor_char_boundary(at.saturating_sub(EXCERPT_BEFORE));
        let before = text[start..at].rsplit('\n').next();
        let is_cut =
            !text[start..at].contains('\n') && text[..start].trim_end_matches([' ', '\t']).ends_with(|it| it != '\n');
        let after = text[at..text.floor_char_boundary(at + EXCERPT_AFTER)].split('\n').next();
        let excerpt =
            [is_cut.then_some("…"), before, after].into_iter().flatten().collect::<String>().trim().to_owned();
        let line = offsets.to_utf16_position(at).line + 1;
        Self { file: file.to_owned(), range: EditorRange::new(offsets, span), line, excerpt }
    }
}

/// In the same order, with `None` for a file that cannot be read. Each file is indexed once.
pub fn locate(desk: &Desk, locs: &[Loc]) -> Vec<Option<Place>> {
    let mut texts = HashMap::<&str, Option<Arc<str>>>::new();
    for loc in locs {
        texts.entry(&loc.file).or_insert_with(|| desk.text(&loc.file).ok());
    }
    let indexed: HashMap<_, _> = texts
        .iter()
        .filter_map(|(file, text)| text.as_deref().map(|text| (*file, (text, Offsets::new(text)))))
        .collect();
    let place =
        |loc: &Loc| indexed.get(&*loc.file).map(|(text, offsets)| Place::new(&loc.file, text, offsets, loc.span));
    locs.iter().map(place).collect()
}

/// Plain text, in any letter case, in unsaved text too.
pub fn search(desk: &Desk, wanted: &str) -> Vec<Place> {
    let pattern = RegexBuilder::new(&regex::escape(wanted)).case_insensitive(true).build();
    let Some(pattern) = pattern.ok().filter(|_| !wanted.trim().is_empty()) else { return Vec::new() };
    let mut places = Vec::new();
    for file in desk.file_names() {
        let Some(text) = desk.text(&file).ok().filter(|text| pattern.is_match(text)) else { continue };
        let offsets = Offsets::new(&text);
        let matches = pattern.find_iter(&text).take(MOST_MATCHES - places.len());
        places.extend(matches.map(|found| Place::new(&file, &text, &offsets, Span::new(found.start(), found.end()))));
        if places.len() == MOST_MATCHES {
            break;
        }
    }
    places
}
