use super::findings::{FileProblems, OfferedFix, OutlineRow, PlaceholderRange};
use super::places::{self, Place};
use super::{changes, examine, examine_at, insist, templates};
use crate::files::ModeEntry;
use crate::files::edits::{EditorRange, TextEdit};
use crate::{Studio, commands};
use mode_analysis::{CompletionItem, Hover, Rule};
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
pub struct FileChanges {
    file: String,
    changes: Vec<TextEdit>,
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
        let mut survey =
            WorkspaceSurvey { files: Vec::new(), outline: Vec::new(), modes: ModeEntry::list(workspace.project()) };
        for source in &workspace.project().files {
            examine(&workspace, &source.name, |it| {
                survey.files.push(it.problems());
                if file.as_deref() == Some(&source.name) {
                    survey.outline = it.outline();
                }
            });
        }
        survey.files.extend(super::findings::of_loading(&desk, &workspace));
        survey.files.extend(templates::problems(&desk, &workspace));
        survey.files.retain(|file| !file.shown.is_empty());
        Ok(survey)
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
        Ok(Rule::find(&rule).map(Rule::about))
    }

    async fn definition_at(studio: &Arc<Studio>, file: String, at: usize) -> Result<Option<Place>, Fault> {
        let loc = examine_at(studio, &file, at, |it, offset| it.analysis.definition(offset))?.flatten();
        Ok(places::locate(&*studio.desk()?, loc.as_slice()).pop().flatten())
    }

    async fn references_at(studio: &Arc<Studio>, file: String, at: usize) -> Result<Vec<Place>, Fault> {
        let locs = examine_at(studio, &file, at, |it, offset| it.analysis.references(offset))?.unwrap_or_default();
        Ok(places::locate(&*studio.desk()?, &locs).into_iter().flatten().collect())
    }

    async fn rename_target(studio: &Arc<Studio>, file: String, at: usize) -> Result<EditorRange, Fault> {
        let range = examine_at(studio, &file, at, |it, offset| Ok(it.range(it.analysis.rename_target(offset)?)));
        insist(range?, &file)
    }

    async fn rename_at(studio: &Arc<Studio>, file: String, at: usize, name: String) -> Result<Vec<FileChanges>, Fault> {
        let renamed = examine_at(studio, &file, at, |it, offset| {
            let files = it.analysis.rename(offset, &name)?.into_iter().filter_map(|found| {
                let offsets = Offsets::new(it.workspace.project().file(&found.file)?.document.text());
                Some(FileChanges { file: found.file.to_string(), changes: changes(&offsets, found.edits) })
            });
            Ok(files.collect())
        });
        insist(renamed?, &file)
    }

    async fn fixes_at(studio: &Arc<Studio>, file: String, at: usize) -> Result<Vec<OfferedFix>, Fault> {
        match examine_at(studio, &file, at, |it, offset| it.fixes(offset))? {
            Some(fixes) => Ok(fixes),
            None => Ok(templates::fixes(&*studio.workspace()?, &file, &studio.desk()?.text(&file)?, at)),
        }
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
            it.analysis.add_mode(template, &name).map(|edit| TextEdit::new(&it.offsets, edit.span, edit.text))
        });
        insist(added, &file)
    }
);
