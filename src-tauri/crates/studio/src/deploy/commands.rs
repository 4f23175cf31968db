use super::report::DeployReport;
use crate::files::edits::TextEdit;
use crate::{Studio, commands};
use mode_analysis::{Diagnostic, Edit, PageRequest, Settings, check_for_deploy, fix_until_settled};
use mode_syntax::edge::Offsets;
use mode_syntax::{Consequence, Fault, PageSteps, Project, SourceFile};
use std::sync::Arc;

/// The changes that `work` makes to a mode file, as production would read it. None if the file has gone.
fn changes_to(
    studio: &Studio,
    file: &str,
    work: impl FnOnce(&SourceFile, &Project, &Settings, &Offsets) -> Vec<Edit>,
) -> Result<Vec<TextEdit>, Fault> {
    let workspace = studio.workspace()?;
    let Some(source) = workspace.project().file(file) else { return Ok(Vec::new()) };
    let offsets = Offsets::new(source.document.text());
    let edits = work(source, workspace.project(), &workspace.analysis_settings().in_production(), &offsets);
    Ok(edits.into_iter().map(|edit| TextEdit::new(&offsets, edit.span, edit.text)).collect())
}

commands!(
    async fn check_deployment(studio: &Arc<Studio>) -> Result<DeployReport, Fault> {
        Ok(DeployReport::of(&*studio.desk()?))
    }

    /// The fix with this English title, of the problem that starts at `at`. Empty if the text has changed since.
    async fn remedy_at(
        studio: &Arc<Studio>,
        file: String,
        at: usize,
        rule: String,
        title: String,
    ) -> Result<Vec<TextEdit>, Fault> {
        changes_to(studio, &file, |source, project, settings, offsets| {
            let start = offsets.from_utf16(at);
            let all = check_for_deploy(source, project, settings).diagnostics.into_iter();
            let here = all.filter(|found| found.rule == rule && found.span.start as usize == start);
            let fix = here.flat_map(|found| found.fixes).find(|fix| fix.title.en == title);
            fix.map(|fix| fix.edits).unwrap_or_default()
        })
    }

    /// The first fix of every problem of one kind in a file.
    async fn remedy_all(
        studio: &Arc<Studio>,
        file: String,
        rule: String,
        consequence: Consequence,
    ) -> Result<Vec<TextEdit>, Fault> {
        let choose = |found: Diagnostic| {
            let is_of_kind = found.rule == rule && found.consequence == Some(consequence);
            found.fixes.into_iter().next().filter(|_| is_of_kind)
        };
        changes_to(studio, &file, |source, project, settings, _| fix_until_settled(source, project, settings, choose))
    }

    /// Notes in studio.toml that the page sends this request.
    async fn declare_request(studio: &Arc<Studio>, request: PageRequest) -> Result<(), Fault> {
        let workspace = studio.workspace()?;
        let mut steps = workspace.page_steps(&request.mode);
        request.declare_in(&mut steps);
        workspace.set_page_steps(&request.mode, &steps)
    }

    async fn set_page_steps(
        studio: &Arc<Studio>,
        mode: String,
        later_step: Option<String>,
        requested_steps: Vec<String>,
    ) -> Result<(), Fault> {
        studio.workspace()?.set_page_steps(&mode, &PageSteps { later_step, requested_steps })
    }
);
