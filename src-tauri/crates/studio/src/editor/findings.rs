//! Problems, placeholder colours and the outline, ready to draw.

use super::{Subject, changes};
use crate::files::edits::{EditorRange, TextEdit};
use mode_analysis::{Diagnostic, Fix, OutlineItem, OutlineKind, PlaceholderState, Severity};
use mode_syntax::Msg;
use mode_syntax::edge::Offsets;
use serde::Serialize;
use std::collections::HashMap;
use ts_rs::TS;

/// Of one file. The gravest are kept, and all are counted.
const MOST_PROBLEMS: usize = 1000;

#[derive(Serialize, TS)]
#[ts(rename = "EditorProblem")]
pub struct Problem {
    #[serde(flatten)]
    range: EditorRange,
    /// From 1.
    line: u32,
    severity: Severity,
    rule: String,
    message: Msg,
    /// Titles only; `fixesAt` gives the changes.
    fixes: Vec<Msg>,
}

#[derive(Serialize, TS)]
pub struct FileProblems {
    file: String,
    pub shown: Vec<Problem>,
    omitted: usize,
    errors: usize,
    warnings: usize,
}

impl FileProblems {
    pub fn new(file: &str, offsets: &Offsets, mut found: Vec<Diagnostic>) -> Self {
        let count = |severity| found.iter().filter(|diagnostic| diagnostic.severity == severity).count();
        let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
        let omitted = found.len().saturating_sub(MOST_PROBLEMS);
        found.sort_by_key(|diagnostic| diagnostic.severity);
        let shown = found.into_iter().take(MOST_PROBLEMS).map(|diagnostic| Problem {
            range: EditorRange::new(offsets, diagnostic.span),
            line: offsets.to_char_position(diagnostic.span.start as usize).line + 1,
            severity: diagnostic.severity,
            rule: diagnostic.rule.to_owned(),
            message: diagnostic.message,
            fixes: diagnostic.fixes.into_iter().map(|fix| fix.title).collect(),
        });
        Self { file: file.to_owned(), shown: shown.collect(), omitted, errors, warnings }
    }
}

#[derive(Serialize, TS)]
pub struct PlaceholderRange {
    #[serde(flatten)]
    range: EditorRange,
    state: PlaceholderState,
}

#[derive(Serialize, TS)]
pub struct OfferedFix {
    rule: &'static str,
    title: Msg,
    changes: Vec<TextEdit>,
}

/// For the problems at `offset`, or else for those on its line. Real fixes come before silencing.
pub fn fixes(
    offsets: &Offsets,
    all: Vec<Diagnostic>,
    offset: usize,
    silence: impl Fn(&Diagnostic) -> Option<Fix>,
) -> Vec<OfferedFix> {
    let line_of = |offset| offsets.to_utf16_position(offset).line;
    let (mut found, elsewhere): (Vec<_>, Vec<_>) = all.into_iter().partition(|found| found.span.touches(offset));
    if found.is_empty() {
        found.extend(elsewhere.into_iter().filter(|found| line_of(found.span.start as usize) == line_of(offset)));
    }
    // Enter takes the first.
    found.sort_by_key(|found| found.severity);
    let mends = found.iter().flat_map(|found| found.fixes.iter().map(|fix| (found.rule, fix.clone())));
    let silences = found.iter().filter_map(|found| Some((found.rule, silence(found)?)));
    let offer = |(rule, fix): (_, Fix)| OfferedFix { rule, title: fix.title, changes: changes(offsets, fix.edits) };
    mends.chain(silences).map(offer).collect()
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OutlineRow {
    /// Survives edits elsewhere, so that a collapsed row stays so.
    id: String,
    depth: usize,
    kind: OutlineKind,
    name: String,
    detail: String,
    range: EditorRange,
    name_range: EditorRange,
}

impl Subject<'_> {
    pub fn problems(&self) -> FileProblems {
        FileProblems::new(&self.source.name, &self.offsets, self.analysis.diagnostics())
    }

    pub fn placeholders(&self) -> Vec<PlaceholderRange> {
        let marks = self.analysis.placeholders().into_iter().filter(|mark| !mark.span.is_empty());
        marks.map(|mark| PlaceholderRange { range: self.range(mark.span), state: mark.state }).collect()
    }

    pub fn fixes(&self, offset: usize) -> Vec<OfferedFix> {
        fixes(&self.offsets, self.analysis.diagnostics(), offset, |found| self.analysis.offered_silence(found))
    }

    /// Depth first.
    pub fn outline(&self) -> Vec<OutlineRow> {
        let mut rows = Vec::new();
        self.add_rows(self.analysis.outline(), "", 0, &mut rows);
        rows
    }

    fn add_rows(&self, items: Vec<OutlineItem>, parent: &str, depth: usize, rows: &mut Vec<OutlineRow>) {
        let mut namesakes = HashMap::<String, usize>::new();
        for OutlineItem { kind, name, detail, span, name_span, children } in items {
            let earlier = namesakes.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            let id = format!("{parent}/{name}#{earlier}");
            let (range, name_range) = (self.range(span), self.range(name_span));
            rows.push(OutlineRow { id: id.clone(), depth, kind, name, detail, range, name_range });
            self.add_rows(children, &id, depth + 1, rows);
        }
    }
}
