//! Applies every safe fix, or every fix of one rule, again and again until none is left.

use crate::{Analysis, Diagnostic, Edit, Fix, Settings, apply};
use mode_syntax::edge::Decoded;
use mode_syntax::{Project, SourceFile, Span};
use std::collections::BTreeMap;

/// One fix can uncover the next problem, but no chain is nearly this long.
const MAX_ROUNDS: usize = 32;

/// The edits, of the file's present text, after which no safe fix remains.
pub fn fix_all(file: &SourceFile, project: &Project, settings: &Settings) -> Vec<Edit> {
    fix_until_settled(file, project, settings, |found| found.fixes.into_iter().find(|fix| fix.safe))
}

/// The edits after which `choose` picks no further fix.
pub fn fix_until_settled(
    file: &SourceFile,
    project: &Project,
    settings: &Settings,
    choose: impl Fn(Diagnostic) -> Option<Fix>,
) -> Vec<Edit> {
    let mut total = Vec::new();
    let mut fixed: Option<SourceFile> = None;
    for _ in 0..MAX_ROUNDS {
        let current = fixed.as_ref().unwrap_or(file);
        let round = compatible_edits(Analysis::check(current, project, settings).into_iter().filter_map(&choose));
        let text = apply(current.document.text(), &round);
        if text == current.document.text() {
            break;
        }
        total = compose(&total, &round, &text);
        fixed = Some(SourceFile::new(&file.name, Decoded { text, format: file.format }));
    }
    total
}

/// The edits of each fix that touches no earlier one. The others wait for the next round.
fn compatible_edits(fixes: impl Iterator<Item = Fix>) -> Vec<Edit> {
    let mut taken = BTreeMap::<u32, (Span, Vec<Edit>)>::new();
    for fix in fixes {
        let Some(whole) = fix.edits.iter().map(|edit| edit.span).reduce(Span::cover) else { continue };
        if taken.range(..=whole.end).next_back().is_none_or(|(_, (earlier, _))| earlier.end < whole.start) {
            taken.insert(whole.start, (whole, fix.edits));
        }
    }
    taken.into_values().flat_map(|(_, edits)| edits).collect()
}

/// Edits of the first text that do what `first` and then `second` do. `result` is the text after both.
fn compose(first: &[Edit], second: &[Edit], result: &str) -> Vec<Edit> {
    let growth = |edit: &Edit| edit.text.len() as i64 - edit.span.len() as i64;
    // Each change as a range of the text in between, with how much `first` or `second` grew there.
    let mut shift = 0;
    let mut changes: Vec<(i64, i64, i64, i64)> = Vec::new();
    for edit in first {
        let start = i64::from(edit.span.start) + shift;
        changes.push((start, start + edit.text.len() as i64, growth(edit), 0));
        shift += growth(edit);
    }
    changes.extend(second.iter().map(|edit| (edit.span.start.into(), edit.span.end.into(), 0, growth(edit))));
    changes.sort_unstable();
    let (mut back, mut on, mut edits) = (0, 0, Vec::new());
    let mut changes = changes.into_iter().peekable();
    while let Some(&(start, mut end, ..)) = changes.peek() {
        let (old_start, new_start) = (start - back, start + on);
        while let Some((_, next_end, earlier, later)) = changes.next_if(|next| next.0 <= end) {
            (end, back, on) = (end.max(next_end), back + earlier, on + later);
        }
        let span = Span::new(old_start as usize, (end - back) as usize);
        edits.push(Edit::replace(span, &result[new_start as usize..(end + on) as usize]));
    }
    edits
}
