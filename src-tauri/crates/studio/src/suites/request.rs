//! What the window asks to have run, and the plan that it makes.

use mode_suites::{Comparison, Plan, Selection, Suite};
use mode_syntax::{Fault, fault};
use mode_workspace::{StageOptions, Store, Workspace, connections};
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
    /// The toolbar's model answers and judges, in place of scripted replies.
    model: bool,
    /// Allowed endpoints and commands are called, in the toolbar's environment.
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
}

impl SuiteRequest {
    /// The workspace's name stands for all of its cases.
    pub(super) fn title(&self, workspace: &Workspace) -> String {
        match &self.subject {
            SuiteSubject::File { file } | SuiteSubject::SavedComparison { file } => file.clone(),
            SuiteSubject::Comparison { spec } => spec.cases.clone(),
            SuiteSubject::Cases { ids } if ids.len() == 1 => ids[0].clone(),
            SuiteSubject::Cases { .. } | SuiteSubject::All => workspace.name(),
        }
    }

    pub(super) fn plan(&self, workspace: &Workspace, store: &Store) -> Result<Plan, Fault> {
        let SuiteChoices { repeat, pass_rate, concurrency, .. } = self.choices;
        let options = self.options(workspace, store)?;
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
                "没有可运行的用例。先把一段对话保存为场景，或导入用例集",
                "There are no cases to run. Save a chat as a scenario, or import a golden set"
            ));
        }
        Ok(Plan { pass_rate, concurrency, update_snapshots: self.update_snapshots, ..plan })
    }

    fn options(&self, workspace: &Workspace, store: &Store) -> Result<StageOptions, Fault> {
        let unconnected = || fault!("no-model", "请先在工具栏里选择一个模型", "Choose a model in the toolbar first");
        let provider = self.choices.model.then(|| connections::active(store)?.ok_or_else(unconnected)).transpose()?;
        Ok(match self.choices.endpoints {
            true => StageOptions { provider, prefer_live: true, ..StageOptions::chosen(store, workspace)? },
            false => StageOptions { provider, ..StageOptions::default() },
        })
    }
}
