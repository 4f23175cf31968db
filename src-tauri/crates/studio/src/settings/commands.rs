use super::views::{
    Choices, ChosenDatabase, ConnectionList, ConnectionPreview, ConnectionRow, DatabasePreview, EnvironmentRow,
    PresetRow,
};
use crate::{Studio, commands};
use mode_engine::Instructions;
use mode_syntax::Fault;
use mode_workspace::connections::{self, ConnectionDraft, SavedConnection};
use mode_workspace::environments::{self, DatabaseDraft, EnvironmentDraft};
use mode_workspace::trust::{self, Permit};
use mode_world::net;
use mode_world::provider::{PRESETS, Probe};
use mode_world::server::Probe as DatabaseProbe;
use std::sync::Arc;

commands!(
    async fn get_instructions(studio: &Arc<Studio>) -> Result<Instructions, Fault> {
        Ok(studio.workspace()?.settings().instructions.clone())
    }

    async fn set_instructions(studio: &Arc<Studio>, instructions: Instructions) -> Result<(), Fault> {
        let workspace = studio.workspace()?;
        workspace.change_setting(&["instructions"], Some(&workspace.settings().instructions), &instructions)
    }

    /// For the toolbar. It leaves the keychain alone, which might prompt the user.
    async fn get_choices(studio: &Arc<Studio>) -> Result<Choices, Fault> {
        let store = studio.store();
        let described = |SavedConnection { name, connection }| {
            let detail = format!("{} · {}", connection.model, connection.origin().unwrap_or_default());
            (name, detail)
        };
        let mut choices = Choices {
            models: connections::list(store)?.into_iter().map(described).collect(),
            active_model: connections::active_name(store)?,
            ..Choices::default()
        };
        if let Ok(workspace) = studio.workspace() {
            let all = &workspace.settings().environments;
            choices.environments =
                all.iter().map(|(n, e)| (n.clone(), e.host_base.clone().unwrap_or_default())).collect();
            choices.active_environment = environments::active(store, workspace.root())?.filter(|n| all.contains_key(n));
            if let Some(environment) = choices.active_environment.as_ref().and_then(|name| all.get(name)) {
                choices.database = ChosenDatabase::of(store, workspace.root(), environment)?;
            }
        }
        Ok(choices)
    }

    /// With no name, only stand-ins answer.
    async fn choose_model(studio: &Arc<Studio>, name: Option<String>) -> Result<(), Fault> {
        connections::set_active(studio.store(), name.as_deref())?;
        studio.refresh();
        Ok(())
    }

    async fn list_connections(studio: &Arc<Studio>) -> Result<ConnectionList, Fault> {
        let row = |saved: SavedConnection| ConnectionRow { key: saved.key().map(|(_, place)| place), saved };
        let rows = connections::list(studio.store())?.into_iter().map(row).collect();
        Ok(ConnectionList { presets: PRESETS.iter().map(PresetRow::of).collect(), rows })
    }

    async fn preview_connection(studio: &Arc<Studio>, draft: ConnectionDraft) -> Result<ConnectionPreview, Fault> {
        let endpoint = draft.saved.connection.endpoint()?;
        Ok(ConnectionPreview {
            key: draft.standing_key(studio.store())?.map(|(_, place)| place),
            key_variable: draft.saved.connection.key_variable(),
            unencrypted: endpoint.scheme() == "http" && !net::is_loopback(&endpoint),
            endpoint: endpoint.into(),
        })
    }

    async fn list_models(studio: &Arc<Studio>, draft: ConnectionDraft) -> Result<Vec<String>, Fault> {
        draft.provider(studio.store())?.models().await
    }

    async fn test_connection(studio: &Arc<Studio>, draft: ConnectionDraft) -> Result<Probe, Fault> {
        draft.provider(studio.store())?.test().await
    }

    /// Gives its name. A new connection becomes the active one.
    async fn save_connection(studio: &Arc<Studio>, draft: ConnectionDraft) -> Result<String, Fault> {
        let name = draft.save(studio.store())?.name;
        if draft.replaces.is_none() {
            connections::set_active(studio.store(), Some(&name))?;
        }
        studio.refresh();
        Ok(name)
    }

    async fn remove_connection(studio: &Arc<Studio>, name: String) -> Result<(), Fault> {
        connections::remove(studio.store(), &name)?;
        studio.refresh();
        Ok(())
    }

    async fn choose_environment(studio: &Arc<Studio>, name: Option<String>) -> Result<(), Fault> {
        environments::set_active(studio.store(), studio.workspace()?.root(), name.as_deref())?;
        studio.refresh();
        Ok(())
    }

    async fn list_environments(studio: &Arc<Studio>) -> Result<Vec<EnvironmentRow>, Fault> {
        let workspace = studio.workspace()?;
        let all = workspace.settings().environments.iter();
        all.map(|(name, environment)| EnvironmentRow::of(studio.store(), workspace.root(), name, environment)).collect()
    }

    /// Gives its name. A new environment becomes the active one.
    async fn save_environment(studio: &Arc<Studio>, draft: EnvironmentDraft) -> Result<String, Fault> {
        let workspace = studio.workspace()?;
        let name = draft.save(studio.store(), &workspace)?;
        if draft.replaces.is_none() {
            environments::set_active(studio.store(), workspace.root(), Some(&name))?;
        }
        studio.refresh();
        Ok(name)
    }

    async fn remove_environment(studio: &Arc<Studio>, name: String) -> Result<(), Fault> {
        environments::remove(studio.store(), &*studio.workspace()?, &name)?;
        studio.refresh();
        Ok(())
    }

    /// It reads the text, and connects to nothing.
    async fn preview_database(studio: &Arc<Studio>, draft: DatabaseDraft) -> Result<DatabasePreview, Fault> {
        Ok(DatabasePreview::of(studio.workspace()?.root(), draft.parsed()?))
    }

    async fn test_database(studio: &Arc<Studio>, draft: DatabaseDraft) -> Result<DatabaseProbe, Fault> {
        draft.server(studio.workspace()?.root())?.test().await
    }

    /// Tests a database. If that succeeds, it is allowed and put to use.
    async fn connect_database(studio: &Arc<Studio>, draft: DatabaseDraft) -> Result<DatabaseProbe, Fault> {
        let root = studio.workspace()?.root().to_owned();
        let probe = draft.server(&root)?.test().await?;
        let workspace = studio.workspace()?;
        if workspace.root() == root {
            draft.connect(studio.store(), &workspace)?;
            studio.refresh();
        }
        Ok(probe)
    }

    /// Each with the line that describes it.
    async fn list_permits(studio: &Arc<Studio>) -> Result<Vec<(Permit, String)>, Fault> {
        let permits = trust::list(studio.store(), studio.workspace()?.root())?;
        Ok(permits.into_iter().map(|permit| (permit.clone(), permit.summary())).collect())
    }

    async fn revoke_permits(studio: &Arc<Studio>, permits: Vec<Permit>) -> Result<(), Fault> {
        let workspace = studio.workspace()?;
        permits.iter().try_for_each(|permit| trust::revoke(studio.store(), workspace.root(), permit))?;
        studio.refresh();
        Ok(())
    }
);
