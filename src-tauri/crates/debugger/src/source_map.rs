//! Finds the places of a run's source in today's text.

use mode_syntax::{Loc, Span};
use mode_workspace::{Source, Workspace};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::collections::HashMap;
use std::sync::Arc;

/// Bytes that both texts have: where they start in the old and in the new, and how many.
type Stretch = (usize, usize, usize);

/// Holds the files that have changed: `None` for one that is gone.
pub struct SourceMap(HashMap<Arc<str>, Option<Vec<Stretch>>>);

impl SourceMap {
    pub fn new(then: &Arc<[Source]>, workspace: &Workspace) -> Self {
        let now = workspace.sources();
        let changes = |old: &Source| match now.iter().find(|new| new.name == old.name) {
            Some(new) if Arc::ptr_eq(&new.text, &old.text) || new.text == old.text => None,
            new => Some((old.name.clone(), new.map(|new| stretches(&old.text, &new.text)))),
        };
        Self(then.iter().filter_map(changes).collect())
    }

    /// A place that was edited away shrinks to where it was. `None` if its file is gone.
    pub fn today(&self, loc: &Loc) -> Option<Loc> {
        let Some(stretches) = self.0.get(&loc.file) else { return Some(loc.clone()) };
        let stretches = stretches.as_ref()?;
        // Text inserted at either edge of the place stays outside it.
        let moved = |offset: usize, is_end: bool| {
            let before = stretches.partition_point(|&(old, ..)| old < offset || (old == offset && !is_end));
            stretches[..before].last().map_or(0, |&(old, new, length)| new + length.min(offset - old))
        };
        let start = moved(loc.span.start as usize, false);
        Some(Loc { file: loc.file.clone(), span: Span::new(start, moved(loc.span.end as usize, true).max(start)) })
    }
}

fn stretches(old: &str, new: &str) -> Vec<Stretch> {
    let [old_lines, new_lines] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let (mut stretches, mut from, mut to) = (Vec::new(), 0, 0);
    for operation in capture_diff_slices(Algorithm::Patience, &old_lines, &new_lines) {
        let bytes = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
        let before = &old[from..from + bytes(&old_lines[operation.old_range()])];
        let after = &new[to..to + bytes(&new_lines[operation.new_range()])];
        let head = if matches!(operation, DiffOp::Equal { .. }) {
            before.len()
        } else {
            shared(before.chars(), after.chars())
        };
        let tail = shared(before[head..].chars().rev(), after[head..].chars().rev());
        stretches.push((from, to, head));
        (from, to) = (from + before.len(), to + after.len());
        stretches.push((from - tail, to - tail, tail));
    }
    stretches.retain(|&(.., length)| length > 0);
    stretches
}

/// The number of bytes for which two texts agree.
fn shared(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
