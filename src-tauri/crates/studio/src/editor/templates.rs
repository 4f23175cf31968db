//! Help for the `{{slots}}` of the text files that stand-ins use as templates.

use crate::files::edits::EditorRange;
use mode_analysis::{CompletionItem, CompletionKind};
use mode_syntax::edge::Offsets;
use mode_syntax::{Msg, Span};
use mode_workspace::Workspace;

/// The names that may follow `{{`.
pub fn completions(workspace: &Workspace, text: &str, utf16: usize) -> Option<(EditorRange, Vec<CompletionItem>)> {
    let offsets = Offsets::new(text);
    let (before, after) = text.split_at(offsets.from_utf16(utf16));
    let is_in_name = |character: char| character.is_alphanumeric() || matches!(character, '_' | '.');
    let (head, tail) = (before.trim_end_matches(is_in_name), after.trim_start_matches(is_in_name));
    head.trim_end_matches(' ').strip_suffix("{{")?;
    let mut names = mode_practice::slot_names(&workspace.stand_ins().actions, &workspace.settings().shapes);
    names.extend(workspace.analysis_settings().parameters);
    names.sort();
    names.dedup();
    let item = |label: String| CompletionItem {
        snippet: label.clone(),
        label,
        kind: CompletionKind::Placeholder,
        detail: Msg::default(),
        reopen: false,
    };
    let range = EditorRange::new(&offsets, Span::new(head.len(), text.len() - tail.len()));
    Some((range, names.into_iter().map(item).collect()))
}
