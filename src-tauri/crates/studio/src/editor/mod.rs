//! `mode-analysis` for the window: the same answers, with places counted as the editor counts them.

pub(crate) mod commands;
mod findings;
mod places;
pub(crate) mod proposals;
mod templates;

use crate::Studio;
use crate::files::Desk;
use crate::files::edits::{EditorRange, TextEdit};
use mode_analysis::{Analysis, Edit, Template};
use mode_editing::{Checked, Names};
use mode_syntax::edge::Offsets;
use mode_syntax::{Fault, SourceFile, Span, fault};
use mode_workspace::Workspace;

/// One mode file, analysed for one request.
struct Subject<'w> {
    workspace: &'w Workspace,
    source: &'w SourceFile,
    analysis: Analysis<'w>,
    offsets: Offsets<'w>,
}

impl Subject<'_> {
    fn range(&self, span: Span) -> EditorRange {
        EditorRange::new(&self.offsets, span)
    }

    fn changes(&self, edits: Vec<Edit>) -> Vec<TextEdit> {
        changes(&self.offsets, edits)
    }
}

fn changes(offsets: &Offsets, edits: Vec<Edit>) -> Vec<TextEdit> {
    edits.into_iter().map(|edit| TextEdit::new(offsets, edit.span, edit.text)).collect()
}

/// `None` for XML that is not one of the workspace's mode files.
fn examine<T>(workspace: &Workspace, file: &str, ask: impl FnOnce(&Subject) -> T) -> Option<T> {
    let source = workspace.project().file(file)?;
    let settings = workspace.analysis_settings();
    let analysis = Analysis::new(source, workspace.project(), &settings);
    Some(ask(&Subject { workspace, source, analysis, offsets: Offsets::new(source.document.text()) }))
}

/// For questions about the place at `utf16`; `ask` gets it in bytes.
fn examine_at<T>(
    studio: &Studio,
    file: &str,
    utf16: usize,
    ask: impl FnOnce(&Subject, usize) -> T,
) -> Result<Option<T>, Fault> {
    Ok(examine(&*studio.workspace()?, file, |subject| ask(subject, subject.offsets.from_utf16(utf16))))
}

fn problems(desk: &Desk, is_wanted: impl Fn(&str) -> bool) -> Vec<Checked> {
    let workspace = desk.workspace();
    desk.schema_loader.start(&workspace);
    mode_editing::problems(&workspace, &workspace.analysis_settings(), &desk.scans, is_wanted)
}

/// For questions about the name at `utf16`, in any file; `ask` gets the place in bytes.
fn ask_names<T>(desk: &Desk, file: &str, utf16: usize, ask: impl FnOnce(&Names, &Offsets, usize) -> T) -> T {
    let names = Names::new(&desk.workspace_in_order(), &desk.scans);
    let offsets = Offsets::new(names.text(file).unwrap_or_default());
    ask(&names, &offsets, offsets.from_utf16(utf16))
}

/// For what the user asked for outright, and should hear about if it cannot be done.
fn insist<T>(answer: Option<Result<T, Fault>>, file: &str) -> Result<T, Fault> {
    answer.unwrap_or_else(|| Err(fault!("not-a-mode-file", "{file} 不是模式文件", "{file} is not a mode file")))
}

pub(crate) fn template(id: &str) -> Result<&'static Template, Fault> {
    Template::find(id).ok_or_else(|| fault!("unknown-template", "没有模板 {id}", "There is no template named {id}"))
}
