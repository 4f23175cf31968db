//! Help for the `{{slots}}` of the text files that stand-ins use as templates.

use super::findings::{self, FileProblems, OfferedFix};
use crate::files::Desk;
use crate::files::edits::EditorRange;
use mode_analysis::{CompletionItem, CompletionKind};
use mode_syntax::edge::Offsets;
use mode_syntax::{Msg, Span};
use mode_workspace::Workspace;

pub fn problems(desk: &Desk, workspace: &Workspace) -> Vec<FileProblems> {
    let check = |file: &str| {
        let text = desk.text(file).ok()?;
        Some(FileProblems::new(file, &Offsets::new(&text), workspace.template_diagnostics(file, &text)))
    };
    workspace.template_names().into_iter().filter_map(check).collect()
}

pub fn fixes(workspace: &Workspace, file: &str, text: &str, utf16: usize) -> Vec<OfferedFix> {
    let offsets = Offsets::new(text);
    findings::fixes(&offsets, workspace.template_diagnostics(file, text), offsets.from_utf16(utf16), |_| None)
}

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
