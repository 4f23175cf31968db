use super::findings::{self, FileProblems, OfferedFix, OutlineRow, PlaceholderRange};
use super::places::{self, Place};
use super::proposals::{self, ProposedChange, Replacement};
use super::{ask_names, examine, examine_at, insist, problems, templates};
use crate::files::ModeEntry;
use crate::files::edits::{EditorRange, TextEdit};
use crate::{Studio, commands};
use mode_analysis::{CompletionItem, Hover, Rule};
use mode_editing::WorkspaceRule;
use mode_syntax::edge::Offsets;
use mode_syntax::{Fault, Loc, Msg};
use mode_workspace::environments;
use serde::Serialize;
use std::sync::Arc;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct FileAnalysis {
    problems: FileProblems,
    marks: Vec<PlaceholderRange>,
}

#[derive(Serialize, TS)]
pub struct WorkspaceSurvey {
    /// Only those with problems.
    files: Vec<FileProblems>,
    outline: Vec<OutlineRow>,
    modes: Vec<ModeEntry>,
}

#[derive(Serialize, TS)]
pub struct CompletionsAt {
    #[serde(flatten)]
    range: EditorRange,
    items: Vec<CompletionItem>,
}

#[derive(Serialize, TS)]
pub struct HoverAt {
    #[serde(flatten)]
    range: EditorRange,
    hover: Hover,
}

#[derive(Serialize, TS)]
pub struct TemplateEntry {
    id: &'static str,
    title: Msg,
    blurb: Msg,
}

commands!(
    /// What follows every keystroke.
    async fn analyse_file(studio: &Arc<Studio>, file: String) -> Result<Option<FileAnalysis>, Fault> {
        let workspace = studio.workspace()?;
        Ok(examine(&workspace, &file, |it| FileAnalysis { problems: it.problems(), marks: it.placeholders() }))
    }

    /// What follows a pause in typing. The outline is that of `file`.
    async fn survey_workspace(studio: &Arc<Studio>, file: Option<String>) -> Result<WorkspaceSurvey, Fault> {
        let desk = studio.desk()?;
        let workspace = desk.workspace();
        let checked = problems(&desk, |_| true).into_iter().filter(|checked| !checked.diagnostics.is_empty());
        let files = checked.map(|it| FileProblems::new(&it.name, &Offsets::new(&it.text), it.diagnostics)).collect();
        let outline = file.and_then(|file| examine(&workspace, &file, |it| it.outline())).unwrap_or_default();
        Ok(WorkspaceSurvey { files, outline, modes: ModeEntry::list(workspace.project()) })
    }

    /// Converts byte spans for the editor; `null` for a file that is not there.
    async fn locate(studio: &Arc<Studio>, locs: Vec<Loc>) -> Result<Vec<Option<EditorRange>>, Fault> {
        let places = places::locate(&*studio.desk()?, &locs);
        Ok(places.into_iter().map(|place| place.map(|place| place.range)).collect())
    }

    async fn search_files(studio: &Arc<Studio>, text: String) -> Result<Vec<Place>, Fault> {
        Ok(places::search(&*studio.desk()?, &text))
    }

    async fn completions_at(studio: &Arc<Studio>, file: String, at: usize) -> Result<Option<CompletionsAt>, Fault> {
        let workspace = studio.workspace()?;
        let found = if workspace.template_names().contains(file.as_str()) {
            templates::completions(&workspace, &studio.desk()?.text(&file)?, at)
        } else {
            let found = examine_at(studio, &file, at, |it, offset| {
                it.analysis.completions(offset).map(|found| (it.range(found.span), found.items))
            });
            found?.flatten()
        };
        Ok(found.map(|(range, items)| CompletionsAt { range, items }))
    }

    async fn hover_at(studio: &Arc<Studio>, file: String, at: usize) -> Result<Option<HoverAt>, Fault> {
        let environment = environments::active(studio.store(), &studio.desk()?.root)?.unwrap_or_default();
        let found = examine_at(studio, &file, at, |it, offset| {
            let hover =
                it.analysis.hover(offset, &|mode, name| it.workspace.current_value(&environment, mode, name))?;
            Some(HoverAt { range: it.range(hover.span), hover })
        });
        Ok(found?.flatten())
    }

    /// Why a rule exists, in a sentence or two.
    async fn about_rule(_studio: &Arc<Studio>, rule: String) -> Result<Option<Msg>, Fault> {
        Ok(Rule::find(&rule).map(Rule::about).or_else(|| WorkspaceRule::find(&rule).map(WorkspaceRule::about)))
    }

    async fn definition_at(studio: &Arc<Studio>, file: String, at: usize) -> Result<Option<Place>, Fault> {
        let desk = studio.desk()?;
        let loc = ask_names(&desk, &file, at, |names, _, offset| names.definition(&file, offset));
        Ok(places::locate(&desk, loc.as_slice()).pop().flatten())
    }

    async fn references_at(studio: &Arc<Studio>, file: String, at: usize) -> Result<Vec<Place>, Fault> {
        let desk = studio.desk()?;
        let locs = ask_names(&desk, &file, at, |names, _, offset| names.references(&file, offset));
        Ok(places::locate(&desk, &locs).into_iter().flatten().collect())
    }

    async fn rename_target(studio: &Arc<Studio>, file: String, at: usize) -> Result<EditorRange, Fault> {
        ask_names(&*studio.desk()?, &file, at, |names, offsets, offset| {
            Ok(EditorRange::new(offsets, names.rename_target(&file, offset)?))
        })
    }

    /// Changes nothing: the editor applies those that the user leaves ticked.
    async fn rename_at(
        studio: &Arc<Studio>,
        file: String,
        at: usize,
        name: String,
    ) -> Result<Vec<ProposedChange>, Fault> {
        ask_names(&*studio.desk()?, &file, at, |names, _, offset| {
            Ok(proposals::of_rename(names, &names.rename(&file, offset, &name)?))
        })
    }

    /// Changes nothing either.
    async fn replace_in_files(studio: &Arc<Studio>, replacement: Replacement) -> Result<Vec<ProposedChange>, Fault> {
        proposals::of_replacement(&*studio.desk()?, &replacement)
    }

    async fn fixes_at(studio: &Arc<Studio>, file: String, at: usize) -> Result<Vec<OfferedFix>, Fault> {
        if let Some(fixes) = examine_at(studio, &file, at, |it, offset| it.fixes(offset))? {
            return Ok(fixes);
        }
        let Some(checked) = problems(&*studio.desk()?, |name| name == file).pop() else { return Ok(Vec::new()) };
        let offsets = Offsets::new(&checked.text);
        Ok(findings::fixes(&offsets, checked.diagnostics, offsets.from_utf16(at), |_| None))
    }

    /// Every fix that involves no guess.
    async fn fix_all(studio: &Arc<Studio>, file: String) -> Result<Vec<TextEdit>, Fault> {
        let workspace = studio.workspace()?;
        let fixed = examine(&workspace, &file, |it| {
            Ok(it.changes(mode_analysis::fix_all(it.source, workspace.project(), &workspace.analysis_settings())))
        });
        insist(fixed, &file)
    }

    async fn format_file(studio: &Arc<Studio>, file: String) -> Result<Vec<TextEdit>, Fault> {
        let workspace = studio.workspace()?;
        insist(examine(&workspace, &file, |it| Ok(it.changes(mode_analysis::format(&it.source.document)?))), &file)
    }

    async fn list_templates(_studio: &Arc<Studio>) -> Result<Vec<TemplateEntry>, Fault> {
        let all = mode_analysis::templates().iter();
        Ok(all
            .map(|template| TemplateEntry { id: template.id, title: template.title(), blurb: template.blurb() })
            .collect())
    }

    async fn add_mode(studio: &Arc<Studio>, file: String, template: String, name: String) -> Result<TextEdit, Fault> {
        let template = super::template(&template)?;
        let added = examine(&*studio.workspace()?, &file, |it| {
            it.analysis
                .add_mode(template, &name, studio.lang())
                .map(|edit| TextEdit::new(&it.offsets, edit.span, edit.text))
        });
        insist(added, &file)
    }
);
