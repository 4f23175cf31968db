use super::comparison::ComparisonView;
use crate::chat::{self, offline_options, session};
use crate::{Studio, commands};
use mode_debugger::production::{Known, Verification, verify_file};
use mode_debugger::share::{Contents, RunFile, import_file, report};
use mode_debugger::under_profile;
use mode_syntax::{Fault, ProfileId, fault};
use mode_workspace::store::{RunQuery, RunSummary};
use mode_workspace::{Run, write_atomically};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;
use ts_rs::TS;

const EXPORT_ENDINGS: [&str; 8] = ["csv", "json", "jsonl", "tsv", "txt", "rpt", "xlsx", "xls"];

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RunExport {
    /// It replays on another machine.
    RunFile,
    Report,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ImportedRun {
    id: String,
    /// False if it had been imported before, and was left as it is.
    is_new: bool,
}

async fn import(studio: &Arc<Studio>, path: &Path) -> Result<Vec<ImportedRun>, Fault> {
    let mut imported = Vec::new();
    let note = |run: &Run, is_new| imported.push(ImportedRun { id: run.id.clone(), is_new });
    import_file(path, &*studio.workspace()?, studio.store(), note).await?;
    Ok(imported)
}

commands!(
    async fn list_runs(studio: &Arc<Studio>, query: RunQuery) -> Result<Vec<RunSummary>, Fault> {
        studio.store().runs(studio.workspace()?.root(), &query)
    }

    async fn delete_runs(studio: &Arc<Studio>, ids: Vec<String>) -> Result<(), Fault> {
        let session = session(studio);
        if session.read(|current| ids.contains(&current.run.id)) {
            session.open(Run::default()).await;
        }
        studio.store().delete_runs(&ids)
    }

    /// What an export of the run would give away.
    async fn export_contents(studio: &Arc<Studio>, id: String) -> Result<Contents, Fault> {
        Ok(RunFile::of(&chat::run(studio, &id)?).contents())
    }

    /// Asks where to save it. Gives the path, or nothing if the user backs out.
    async fn export_run(studio: &Arc<Studio>, id: String, format: RunExport) -> Result<Option<String>, Fault> {
        let file = RunFile::of(&chat::run(studio, &id)?);
        let ending = match format {
            RunExport::RunFile => "json",
            RunExport::Report => "html",
        };
        let name = format!("run-{}.{ending}", id.chars().take(8).collect::<String>());
        let Some(path) = studio.native().pick_save_path(&name) else { return Ok(None) };
        match format {
            RunExport::RunFile => file.write(&path)?,
            RunExport::Report => write_atomically(&path, report(&file, studio.lang()).as_bytes())?,
        }
        Ok(Some(path.display().to_string()))
    }

    /// Asks for a run file, or for rows of `AI_CHAT_MSG`.
    async fn import_runs(studio: &Arc<Studio>) -> Result<Vec<ImportedRun>, Fault> {
        let Some(path) = studio.native().pick_file(&EXPORT_ENDINGS) else { return Ok(Vec::new()) };
        import(studio, &path).await
    }

    /// The rows that `pick_rows` gave.
    async fn import_rows(studio: &Arc<Studio>, path: String) -> Result<Vec<ImportedRun>, Fault> {
        import(studio, path.as_ref()).await
    }

    /// Asks for rows of `AI_CHAT_MSG`. Gives their path, or nothing if the user backs out.
    async fn pick_rows(studio: &Arc<Studio>) -> Result<Option<String>, Fault> {
        Ok(studio.native().pick_file(&EXPORT_ENDINGS).map(|path| path.display().to_string()))
    }

    /// Holds the rows against the text on screen. Each chat is played on the mode that fits it.
    async fn verify_rows(studio: &Arc<Studio>, path: String) -> Result<Verification, Fault> {
        verify_file(path.as_ref(), &*studio.workspace()?, &Known::default()).await
    }

    /// Plays a run's messages on today's wording, with its own answers and data, and gives the id of the new run.
    async fn play_again(studio: &Arc<Studio>, id: String) -> Result<String, Fault> {
        let (run, workspace) = (chat::run(studio, &id)?, studio.workspace()?);
        let last = run.turns.last().ok_or_else(|| fault!("no-turn", "请先发送一条消息", "Send a message first"))?;
        let again =
            under_profile(&run, last.deployment.profile, &workspace, &offline_options(studio, &workspace)?).await?;
        studio.store().save_run(&again)?;
        Ok(again.id)
    }

    async fn compare_two_runs(studio: &Arc<Studio>, left: String, right: String) -> Result<ComparisonView, Fault> {
        Ok(ComparisonView::of(&chat::run(studio, &left)?, &chat::run(studio, &right)?))
    }

    /// Plays a run's messages under each profile, calling nothing, and gives the ids of the two new runs.
    async fn run_under_both_profiles(studio: &Arc<Studio>, id: String) -> Result<(String, String), Fault> {
        let (run, workspace) = (chat::run(studio, &id)?, studio.workspace()?);
        if run.turns.is_empty() {
            return Err(fault!("no-turn", "请先发送一条消息", "Send a message first"));
        }
        let options = offline_options(studio, &workspace)?;
        let reference = under_profile(&run, ProfileId::Reference, &workspace, &options).await?;
        let library = under_profile(&run, ProfileId::EmpScriptAi, &workspace, &options).await?;
        [&reference, &library].into_iter().try_for_each(|run| studio.store().save_run(run))?;
        Ok((reference.id, library.id))
    }
);
