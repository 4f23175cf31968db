//! The verdict and its problems, ready to draw.

use crate::files::Desk;
use crate::files::edits::EditorRange;
use mode_analysis::{
    Diagnostic, Group, Kind, PageRequest, Severity, Verdict, check_for_deploy, group_by_consequence, unchecked,
};
use mode_syntax::edge::Offsets;
use mode_syntax::{Consequence, Mode, Msg};
use mode_workspace::{SettingsError, Workspace};
use serde::Serialize;
use ts_rs::TS;

/// Of one kind. All are counted, and a fix for all of the kind reaches them all.
const MOST_SHOWN: usize = 50;

#[derive(Serialize, TS)]
pub struct DeployReport {
    verdict: Verdict,
    groups: Vec<DeployGroup>,
    /// The modes for which it matters which step the page names.
    pages: Vec<PageForm>,
}

#[derive(Serialize, TS)]
pub struct DeployGroup {
    consequence: Consequence,
    label: Msg,
    count: usize,
    kinds: Vec<DeployKind>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DeployKind {
    rule: &'static str,
    shown: Vec<DeployProblem>,
    omitted: usize,
    /// How many have a fix, and the files that those are in.
    fixable: usize,
    fixable_files: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct DeployProblem {
    file: String,
    #[serde(flatten)]
    range: EditorRange,
    /// From 1.
    line: u32,
    severity: Severity,
    message: Msg,
    /// Titles only; `remedyAt` gives the changes.
    fixes: Vec<Msg>,
    request: Option<RequestToSend>,
}

#[derive(Serialize, TS)]
pub struct RequestToSend {
    instruction: Msg,
    address: String,
    /// For `declareRequest`.
    request: PageRequest,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PageForm {
    mode: String,
    /// The mode's steps, then any that are declared for the page but are no longer there.
    steps: Vec<String>,
    later_step: Option<String>,
    requested_steps: Vec<String>,
}

struct Located {
    file: String,
    range: EditorRange,
    line: u32,
    found: Diagnostic,
}

impl Located {
    fn new(file: &str, offsets: &Offsets, found: Diagnostic) -> Self {
        let line = offsets.to_char_position(found.span.start as usize).line + 1;
        Self { file: file.to_owned(), range: EditorRange::new(offsets, found.span), line, found }
    }
}

impl DeployReport {
    pub fn of(desk: &Desk) -> Self {
        let workspace = desk.workspace();
        let (project, settings) = (workspace.project(), workspace.analysis_settings());
        let (mut problems, mut assumptions) = (Vec::new(), Vec::new());
        for SettingsError { loc, fault } in workspace.settings_error().into_iter().chain(workspace.unreadable()) {
            let error = Diagnostic::new("unreadable-file", Severity::Error, loc.span, fault.message.clone());
            let text = desk.text(&loc.file).unwrap_or_default();
            problems.push(Located::new(&loc.file, &Offsets::new(&text), unchecked(error)));
        }
        for file in &project.files {
            let checked = check_for_deploy(file, project, &settings);
            let offsets = Offsets::new(file.document.text());
            problems.extend(checked.diagnostics.into_iter().map(|found| Located::new(&file.name, &offsets, found)));
            assumptions.extend(checked.assumptions);
        }
        let modes = project.files.iter().flat_map(|file| file.document.modes());
        Self {
            verdict: Verdict::of(problems.iter().map(|problem| &problem.found), assumptions),
            groups: group_by_consequence(problems, |problem| &problem.found).into_iter().map(DeployGroup::of).collect(),
            pages: modes.filter_map(|mode| PageForm::of(&workspace, mode)).take(MOST_SHOWN).collect(),
        }
    }
}

impl DeployGroup {
    fn of(group: Group<Located>) -> Self {
        let (consequence, count) = (group.consequence, group.count());
        let kinds = group.kinds.into_iter().map(DeployKind::of).collect();
        Self { consequence, label: consequence.label(), count, kinds }
    }
}

impl DeployKind {
    fn of(Kind { rule, problems }: Kind<Located>) -> Self {
        let with_fix = problems.iter().filter(|problem| !problem.found.fixes.is_empty());
        let mut fixable_files: Vec<String> = with_fix.map(|problem| problem.file.clone()).collect();
        let fixable = fixable_files.len();
        fixable_files.dedup();
        let omitted = problems.len().saturating_sub(MOST_SHOWN);
        let shown = problems.into_iter().take(MOST_SHOWN).map(DeployProblem::of).collect();
        Self { rule, shown, omitted, fixable, fixable_files }
    }
}

impl DeployProblem {
    fn of(Located { file, range, line, found }: Located) -> Self {
        let to_send = |request: PageRequest| RequestToSend {
            instruction: request.instruction(),
            address: request.address(),
            request,
        };
        Self {
            file,
            range,
            line,
            severity: found.severity,
            message: found.message,
            fixes: found.fixes.into_iter().map(|fix| fix.title).collect(),
            request: found.request.map(to_send),
        }
    }
}

impl PageForm {
    fn of(workspace: &Workspace, mode: Mode<'_>) -> Option<Self> {
        let declared = workspace.page_steps(&mode.name());
        let mut steps: Vec<String> = mode.steps().map(|step| step.name().into()).collect();
        if steps.len() < 2 && declared == Default::default() {
            return None;
        }
        for name in declared.later_step.iter().chain(&declared.requested_steps) {
            if !steps.contains(name) {
                steps.push(name.clone());
            }
        }
        let (later_step, requested_steps) = (declared.later_step, declared.requested_steps);
        Some(Self { mode: mode.name().into(), steps, later_step, requested_steps })
    }
}
