use crate::chat::offline_options;
use crate::{Studio, commands};
use mode_sql::Rows;
use mode_syntax::{Fault, same_name};
use mode_workspace::connections;
use mode_workspace::needs::{Need, NeedKind, Surroundings};
use mode_workspace::trust::Trust;
use serde::Serialize;
use std::sync::Arc;
use ts_rs::TS;

const SAMPLE_FILES: [&str; 6] = ["csv", "tsv", "sql", "db", "sqlite", "sqlite3"];

/// A stand-in for an endpoint or a command.
#[derive(Serialize, TS)]
pub struct FixedResponse {
    /// The values that it is for; none for any.
    values: Vec<(String, String)>,
    /// The file of the workspace that holds or makes it.
    file: Option<String>,
    text: Option<String>,
}

commands!(
    async fn list_needs(studio: &Arc<Studio>) -> Result<Vec<Need>, Fault> {
        let workspace = studio.workspace()?;
        workspace.needs(&Surroundings {
            model: connections::active_name(studio.store())?,
            trust: Trust::granted(studio.store(), workspace.root())?,
            params: offline_options(studio, &workspace)?.params,
            database: mode_workspace::environments::chosen_address(studio.store(), &workspace)?,
        })
    }

    /// The first thousand.
    async fn sample_rows(studio: &Arc<Studio>, table: String) -> Result<Rows, Fault> {
        studio.workspace()?.sample_rows(&table)
    }

    async fn fixed_responses(studio: &Arc<Studio>, name: String) -> Result<Vec<FixedResponse>, Fault> {
        use mode_world::stand_ins::AskedKind::{Api, Command};
        let workspace = studio.workspace()?;
        let mut responses = Vec::new();
        for api in workspace.stand_ins().apis.iter().filter(|api| same_name(&api.name, &name)) {
            responses.push(FixedResponse {
                values: api.args.clone().into_iter().collect(),
                file: api.script.clone().or(api.file.clone()),
                text: if api.script.is_some() { None } else { Some(api.response(workspace.files())?.body) },
            });
        }
        let kept = workspace.stand_ins().kept.iter();
        for kept in kept.filter(|kept| matches!(kept.asked.kind, Api | Command) && same_name(&kept.asked.name, &name)) {
            let values = kept.asked.values.clone().into_iter().collect();
            responses.push(FixedResponse { values, file: kept.file.clone(), text: kept.text.clone() });
        }
        Ok(responses)
    }

    async fn supply_need(studio: &Arc<Studio>, kind: NeedKind, name: String, text: String) -> Result<(), Fault> {
        studio.workspace()?.supply(kind, &name, &text)?;
        studio.refresh();
        Ok(())
    }

    /// Asks for a sheet, a script or a SQLite file. A sheet becomes `table`.
    async fn add_sample_file(studio: &Arc<Studio>, table: String) -> Result<(), Fault> {
        let Some(path) = studio.native().pick_file(&SAMPLE_FILES) else { return Ok(()) };
        studio.workspace()?.add_sample_file(&path, &table)?;
        studio.refresh();
        Ok(())
    }
);
