//! The model and the environment that a batch runs with.

use mode_syntax::{Fault, fault};
use mode_workspace::trust::Trust;
use mode_workspace::{StageOptions, Store, Workspace, connections, environments};
use mode_world::provider::Provider;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What the toolbar had when the batch began.
#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[ts(rename = "SuiteToolbar")]
pub struct Toolbar {
    /// With none, scripted replies answer.
    model: Option<ChosenModel>,
    environment: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[ts(rename = "SuiteModel")]
pub struct ChosenModel {
    /// The name of a saved connection.
    connection: String,
    origin: String,
    model: String,
}

impl Toolbar {
    pub(super) fn read(workspace: &Workspace, store: &Store, with_model: bool) -> Result<Self, Fault> {
        let environment = environments::active(store, workspace.root())?;
        Ok(Self {
            model: with_model.then(|| ChosenModel::active(store)).transpose()?,
            environment: environment.filter(|name| workspace.settings().environments.contains_key(name)),
        })
    }

    /// The environment gives its host and parameters either way; its login is read only for live endpoints. Its
    /// database is never asked: cases use the rows that were recorded.
    pub(super) fn options(&self, workspace: &Workspace, store: &Store, endpoints: bool) -> Result<StageOptions, Fault> {
        let provider = self.model.as_ref().map(|model| model.provider(store)).transpose()?;
        let mut options = StageOptions { provider, ..StageOptions::default() };
        if endpoints {
            options.trust = Trust::granted(store, workspace.root())?;
            options.prefer_live = true;
        }
        let Some(name) = &self.environment else { return Ok(options) };
        let Some(environment) = workspace.settings().environments.get(name) else {
            return Err(fault!(
                "not-repeatable",
                "这次测试使用的环境“{name}”已不存在",
                "The environment \"{name}\", which this run used, no longer exists"
            ));
        };
        if endpoints {
            return options.in_environment(store, workspace, name).map(StageOptions::without_server);
        }
        Ok(StageOptions { host_base: environment.host_base.clone(), params: environment.params.clone(), ..options })
    }
}

impl ChosenModel {
    fn active(store: &Store) -> Result<Self, Fault> {
        let name = connections::active_name(store)?;
        let saved = connections::list(store)?.into_iter().find(|saved| Some(&saved.name) == name.as_ref());
        let saved = saved
            .ok_or_else(|| fault!("no-model", "请先在工具栏里选择一个模型", "Choose a model in the toolbar first"))?;
        Ok(Self { origin: saved.connection.origin()?, connection: saved.name, model: saved.connection.model })
    }

    fn provider(&self, store: &Store) -> Result<Provider, Fault> {
        let Self { connection, origin, model } = self;
        let saved = connections::list(store)?.into_iter().find(|saved| saved.name == *connection);
        match saved.filter(|saved| saved.connection.origin().is_ok_and(|now| now == *origin)) {
            Some(saved) => Ok(saved.provider()?.with_model(model)),
            None => Err(fault!(
                "not-repeatable",
                "这次测试使用的连接“{connection}”（{origin}）已被删除、改名或改了地址",
                "The connection \"{connection}\" to {origin}, which this run used, was removed, renamed or given another address"
            )),
        }
    }
}
