use crate::chat::offline_options;
use crate::{Studio, commands};
use mode_syntax::{Fault, fault, same_name};
use mode_workspace::connections;
use mode_workspace::needs::{
    Need, NeedKind, PastePreview, SampleView, Surroundings, TableEdit, TableRows, sample_extensions,
};
use mode_workspace::trust::Trust;
use mode_world::sheets::Choices;
use parking_lot::Mutex;
use serde::Serialize;
use std::path::PathBuf;
use std::sync::Arc;
use ts_rs::TS;

/// Held while a file of the sample data is changed, since each change starts from the one before.
#[derive(Default)]
struct Changing(Mutex<()>);

fn change_sample<T>(
    studio: &Studio,
    change: impl FnOnce(&mode_workspace::Workspace) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let changing = studio.workspace_state::<Changing>();
    let _held = changing.0.lock();
    let outcome = change(&*studio.workspace()?);
    studio.refresh();
    outcome
}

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

    async fn sample_view(studio: &Arc<Studio>) -> Result<SampleView, Fault> {
        studio.workspace()?.sample_view()
    }

    /// Of the rows that have `wanted` in some cell.
    async fn table_rows(
        studio: &Arc<Studio>,
        table: String,
        wanted: String,
        start: u32,
        count: u32,
    ) -> Result<TableRows, Fault> {
        studio.workspace()?.table_rows(&table, &wanted, start as usize, count as usize)
    }

    async fn first_lines(studio: &Arc<Studio>, table: String) -> Result<Vec<(u32, String)>, Fault> {
        studio.workspace()?.first_lines(&table)
    }

    async fn choose_reading(studio: &Arc<Studio>, table: String, choices: Choices) -> Result<(), Fault> {
        change_sample(studio, |workspace| workspace.choose_reading(&table, &choices))
    }

    async fn edit_table(studio: &Arc<Studio>, table: String, edit: TableEdit) -> Result<(), Fault> {
        let tables = studio.workspace()?.sample_view()?.tables;
        let file = tables.into_iter().find(|known| known.name == table).map(|known| known.file).unwrap_or_default();
        if studio.desk()?.with_document(&file, |document| document.is_edited()).unwrap_or(false) {
            return Err(fault!(
                "unsaved",
                "没有修改：{file} 在编辑器里还有没保存的改动",
                "Nothing was changed: {file} has unsaved changes in the editor"
            ));
        }
        change_sample(studio, |workspace| workspace.edit_table(&table, edit))
    }

    async fn preview_paste(
        studio: &Arc<Studio>,
        table: String,
        text: String,
        choices: Choices,
    ) -> Result<PastePreview, Fault> {
        studio.workspace()?.preview_paste(&table, &text, &choices)
    }

    async fn paste_rows(
        studio: &Arc<Studio>,
        table: String,
        text: String,
        choices: Choices,
        replace: bool,
    ) -> Result<(), Fault> {
        change_sample(studio, |workspace| workspace.paste_rows(&table, &text, &choices, replace))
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

    /// Asks for a sheet, a script or a SQLite file.
    async fn pick_sample_file(studio: &Arc<Studio>) -> Result<Option<PathBuf>, Fault> {
        Ok(studio.native().pick_file(&sample_extensions()))
    }

    /// Gives the tables that it fills. One sheet becomes `table`, if that is given.
    async fn add_sample_file(
        studio: &Arc<Studio>,
        path: PathBuf,
        table: Option<String>,
        replace: bool,
    ) -> Result<Vec<String>, Fault> {
        change_sample(studio, |workspace| workspace.add_sample_file(&path, table.as_deref(), replace))
    }
);
