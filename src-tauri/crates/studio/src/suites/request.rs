//! What the window asks to have run, and the plan that it makes.

use super::toolbar::Toolbar;
use mode_suites::{BatchInfo, Comparison, Plan, Selection, Suite};
use mode_syntax::{Fault, fault};
use mode_workspace::{Store, Workspace};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum SuiteSubject {
    All,
    File { file: String },
    Cases { ids: Vec<String> },
    SavedComparison { file: String },
    Comparison { spec: Box<Comparison> },
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SuiteChoices {
    /// A real model answers and judges, in place of scripted replies.
    model: bool,
    /// Allowed endpoints and commands are called.
    endpoints: bool,
    repeat: u32,
    pass_rate: f64,
    concurrency: usize,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SuiteRequest {
    subject: SuiteSubject,
    choices: SuiteChoices,
    update_snapshots: bool,
    /// The answers that earlier runs paid for are not used.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    ask_again: bool,
    /// Unless given, what the toolbar has now. A batch keeps it, and so is resumed or rerun as it first ran.
    #[serde(default)]
    toolbar: Option<Toolbar>,
}

impl SuiteRequest {
    /// What a batch was asked to run.
    pub(super) fn of(info: BatchInfo) -> Result<Self, Fault> {
        let Ok(mut request) = serde_json::from_value::<Self>(info.request) else {
            return Err(fault!(
                "not-repeatable",
                "这次测试是从命令行启动的，窗口不知道它的选项。请在命令行里加上 --failed、--resume 或 --accept",
                "This run was started on the command line, and the window does not know its options. Use --failed, --resume or --accept there"
            ));
        };
        if request.toolbar.is_none() && request.is_live() {
            return Err(fault!(
                "not-repeatable",
                "这次测试没有记下它使用的连接和环境",
                "This run did not record which connection and environment it used"
            ));
        }
        request.toolbar.get_or_insert_default();
        Ok(request)
    }

    pub(super) fn is_live(&self) -> bool {
        self.choices.model || self.choices.endpoints
    }

    pub(super) fn with_subject(self, subject: SuiteSubject) -> Self {
        Self { subject, update_snapshots: false, ask_again: false, ..self }
    }

    pub(super) fn with_toolbar(self, workspace: &Workspace, store: &Store) -> Result<Self, Fault> {
        Ok(Self { toolbar: Some(self.toolbar(workspace, store)?), ..self })
    }

    fn toolbar(&self, workspace: &Workspace, store: &Store) -> Result<Toolbar, Fault> {
        self.toolbar.clone().map_or_else(|| Toolbar::read(workspace, store, self.choices.model), Ok)
    }

    /// The workspace's name stands for all of its cases.
    pub(super) fn title(&self, workspace: &Workspace) -> String {
        match &self.subject {
            SuiteSubject::File { file } | SuiteSubject::SavedComparison { file } => file.clone(),
            SuiteSubject::Comparison { spec } => spec.cases.clone().unwrap_or_else(|| workspace.name()),
            SuiteSubject::Cases { ids } if ids.len() == 1 => ids[0].clone(),
            SuiteSubject::Cases { .. } | SuiteSubject::All => workspace.name(),
        }
    }

    pub(super) fn plan(&self, workspace: &Workspace, store: &Store) -> Result<Plan, Fault> {
        let SuiteChoices { repeat, pass_rate, concurrency, .. } = self.choices;
        let options = self.toolbar(workspace, store)?.options(workspace, store, self.choices.endpoints)?;
        let test = |cases| Plan { repeat, ..Plan::test(workspace, options.clone(), cases) };
        let suites = || Suite::all(workspace).into_iter().map(|(_, suite)| suite);
        // The window shows the live calls of a comparison, and asks, before it runs one.
        let compare = |spec: &Comparison| spec.plan(workspace, options.clone(), store, true);
        let plan = match &self.subject {
            SuiteSubject::All => {
                test(suites().collect::<Result<Vec<_>, _>>()?.into_iter().flat_map(|suite| suite.cases).collect())
            }
            SuiteSubject::File { file } => test(Suite::read(workspace, file)?.cases),
            SuiteSubject::Cases { ids } => {
                let mut selection = Selection { ids: Some(ids.iter().cloned().collect()), ..Selection::default() };
                let cases = selection.pick(suites().flatten().flat_map(|suite| suite.cases));
                // A broken file stands in the way only of its own cases.
                if cases.len() < ids.len() {
                    suites().try_for_each(|suite| suite.map(drop))?;
                }
                test(cases)
            }
            SuiteSubject::SavedComparison { file } => compare(&Comparison::read(workspace, file)?)?,
            SuiteSubject::Comparison { spec } => compare(spec)?,
        };
        if plan.cases.is_empty() {
            return Err(fault!(
                "no-cases",
                "没有可运行的用例。先把一段对话保存为用例，或导入用例集",
                "There are no cases to run. Save a chat as a scenario, or import a golden set"
            ));
        }
        Ok(Plan { pass_rate, concurrency, update_snapshots: self.update_snapshots, ask_again: self.ask_again, ..plan })
    }
}
