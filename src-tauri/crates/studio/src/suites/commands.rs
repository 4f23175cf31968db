use super::cells::{GridCell, cells};
use super::grids::{self, Adoption, GridFile, Proposed};
use super::request::{SuiteRequest, SuiteSubject};
use super::running::{self, Stopper, SuiteProgress};
use super::views::{GridResults, SuiteListing};
use crate::preview::bubbles::{Painter, drawing_stage};
use crate::{Studio, commands};
use mode_suites::grid::{GridEdit, GridReport, Part};
use mode_suites::{
    Acceptance, Attempt, BatchInfo, ColumnMap, Estimate, Handling, Handlings, KeptOffline, Review, SHEET_ENDINGS,
    SheetPreview, Status, history, report,
};
use mode_suites::{Change, Wording};
use mode_syntax::{Fault, Loc, Span};
use mode_workspace::{connections, write_atomically};
use std::collections::HashMap;
use std::sync::Arc;

commands!(
    type Events = (SuiteProgress,);

    async fn list_suites(studio: &Arc<Studio>) -> Result<SuiteListing, Fault> {
        Ok(SuiteListing::of(&*studio.workspace()?))
    }

    /// How each of these cases ended when it last ran.
    async fn case_statuses(studio: &Arc<Studio>, ids: Vec<String>) -> Result<HashMap<String, Status>, Fault> {
        let latest = history::latest(studio.store(), studio.workspace()?.root(), ids.iter().map(String::as_str))?;
        Ok(latest.into_iter().map(|(id, status)| (id.into(), status)).collect())
    }

    async fn locate_case(studio: &Arc<Studio>, file: String, line: usize) -> Result<Loc, Fault> {
        let text = studio.workspace()?.files().read(&file)?;
        let start = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        Ok(Loc { file: file.into(), span: Span::empty(start) })
    }

    /// What saving a chat would leave out, and the faults to ask about.
    async fn review_chat(
        studio: &Arc<Studio>,
        run: String,
        handlings: HashMap<String, Handling>,
    ) -> Result<Review, Fault> {
        Ok(Review::of(&*studio.workspace()?, &crate::chat::run(studio, &run)?, &Handlings(handlings)))
    }

    /// Gives the new file's name.
    async fn save_scenario(
        studio: &Arc<Studio>,
        run: String,
        handlings: HashMap<String, Handling>,
    ) -> Result<String, Fault> {
        let run = crate::chat::run(studio, &run)?;
        let file = mode_suites::save_scenario(&*studio.workspace()?, &run, &Handlings(handlings))?;
        studio.refresh();
        Ok(file)
    }

    /// Asks for a sheet or a JSONL file.
    async fn choose_golden_set(studio: &Arc<Studio>) -> Result<Option<SheetPreview>, Fault> {
        studio.native().pick_file(&SHEET_ENDINGS).map(|path| SheetPreview::of(&path)).transpose()
    }

    /// Gives the new file's name and how many cases it has.
    async fn import_golden_set(
        studio: &Arc<Studio>,
        path: String,
        mode: Option<String>,
        columns: ColumnMap,
    ) -> Result<(String, usize), Fault> {
        let imported = mode_suites::import_golden_set(&*studio.workspace()?, path.as_ref(), mode, columns)?;
        studio.refresh();
        Ok(imported)
    }

    /// Changes a grid's file, or with none, makes one. Gives its name.
    async fn edit_grid(studio: &Arc<Studio>, file: Option<String>, edits: Vec<GridEdit>) -> Result<String, Fault> {
        let file = grids::edit(studio, file, edits);
        studio.refresh();
        file
    }

    async fn read_grid(studio: &Arc<Studio>, file: String) -> Result<GridFile, Fault> {
        GridFile::read(&*studio.workspace()?, studio.store(), file)
    }

    /// The prompts and templates that a wording can change.
    async fn list_parts(studio: &Arc<Studio>) -> Result<Vec<Part>, Fault> {
        Ok(Part::all(&*studio.workspace()?))
    }

    async fn part_at(studio: &Arc<Studio>, file: String, offset: usize) -> Result<Part, Fault> {
        Part::at(&*studio.workspace()?, &file, studio.byte_offset(&file, offset)?)
    }

    async fn part_of(studio: &Arc<Studio>, change: Change) -> Result<Part, Fault> {
        Part::of(&*studio.workspace()?, &change)
    }

    async fn plan_adoption(studio: &Arc<Studio>, wording: Wording) -> Result<Adoption, Fault> {
        grids::adoption(&*studio.workspace()?, &wording)
    }

    /// Has the model of a connection reword one prompt, from the failures of a column.
    async fn propose_wordings(
        studio: &Arc<Studio>,
        file: String,
        column: String,
        target: Change,
        connection: String,
    ) -> Result<Proposed, Fault> {
        let proposed = grids::propose(studio, file, &column, target, &connection).await;
        studio.refresh();
        proposed
    }

    /// The model that a connection was saved with, and all that it offers, or why it does not say.
    async fn connection_models(
        studio: &Arc<Studio>,
        name: String,
    ) -> Result<(String, Vec<String>, Option<Fault>), Fault> {
        let provider = connections::named_by_file(studio.store(), &name, None)?;
        let listed = provider.models().await;
        Ok((provider.connection().model.clone(), listed.clone().unwrap_or_default(), listed.err()))
    }

    /// For the cells of the grid: the workspace's own, as the preview has it.
    async fn reply_stylesheet(studio: &Arc<Studio>) -> Result<String, Fault> {
        let stage = drawing_stage(studio)?;
        Ok(Painter::new(&stage).page(Vec::new()).stylesheet)
    }

    /// Nothing if the run would make no live call.
    async fn estimate_suite(
        studio: &Arc<Studio>,
        request: SuiteRequest,
        resume: Option<u32>,
    ) -> Result<Option<Estimate>, Fault> {
        let plan = request.plan(&*studio.workspace()?, studio.store())?;
        let estimate = plan.estimate(studio.store(), resume).await?;
        let is_paid_for = !estimate.is_live() && estimate.kept_answers > 0;
        Ok((estimate.is_live() || plan.has_live_model() && !is_paid_for).then_some(estimate))
    }

    /// Writes the live answers of one column into the workspace, so that its cases run offline on them.
    async fn keep_live_answers(studio: &Arc<Studio>, batch: u32, column: u32) -> Result<KeptOffline, Fault> {
        let batch = history::load(studio.store(), batch)?;
        let plan = SuiteRequest::of(batch.info.clone())?.plan(&*studio.workspace()?, studio.store())?;
        let kept = plan.keep_answers(&batch, column, studio.store()).await;
        studio.refresh();
        kept
    }

    /// Lasts until the batch ends or is stopped, and gives its id.
    async fn run_suite(studio: &Arc<Studio>, request: SuiteRequest, resume: Option<u32>) -> Result<u32, Fault> {
        running::run(studio, request, resume).await
    }

    async fn accept_changes(studio: &Arc<Studio>, batch: u32, ids: Vec<String>) -> Result<Acceptance, Fault> {
        running::accept(studio, batch, ids).await
    }

    async fn stop_suite(studio: &Arc<Studio>) -> Result<(), Fault> {
        studio.state::<Stopper>().0.lock().take();
        Ok(())
    }

    /// What runs a batch again with its own model and options: all of it, or only some of its cases.
    async fn batch_request(studio: &Arc<Studio>, batch: u32, ids: Option<Vec<String>>) -> Result<SuiteRequest, Fault> {
        let request = SuiteRequest::of(history::info(studio.store(), batch)?)?;
        Ok(match ids {
            Some(ids) => request.with_subject(SuiteSubject::Cases { ids }),
            None => request,
        })
    }

    /// The latest first, those of the command line included.
    async fn list_batches(studio: &Arc<Studio>) -> Result<Vec<BatchInfo>, Fault> {
        history::list(studio.store(), studio.workspace()?.root())
    }

    async fn delete_batch(studio: &Arc<Studio>, batch: u32) -> Result<(), Fault> {
        history::delete(studio.store(), batch)
    }

    /// `keys` are those of the columns on show, if they are not simply the batch's.
    async fn grid_results(studio: &Arc<Studio>, batch: u32, keys: Option<Vec<String>>) -> Result<GridResults, Fault> {
        Ok(GridResults::of(history::load(studio.store(), batch)?, keys))
    }

    /// Each place is a case and a side.
    async fn grid_cells(studio: &Arc<Studio>, batch: u32, places: Vec<(u32, u32)>) -> Result<Vec<GridCell>, Fault> {
        cells(studio.store(), batch, &places)
    }

    /// With the metrics of one side.
    async fn grid_report(studio: &Arc<Studio>, batch: u32, side: u32) -> Result<GridReport, Fault> {
        let mut report = GridReport::of(&history::load(studio.store(), batch)?);
        report.metrics.retain(|metric| metric.side == side);
        Ok(report)
    }

    /// Whether the files, the cases or the columns have changed since it ran. Of a run of the command line, unknown.
    async fn is_batch_stale(studio: &Arc<Studio>, batch: u32) -> Result<Option<bool>, Fault> {
        let Ok(request) = SuiteRequest::of(history::info(studio.store(), batch)?) else { return Ok(None) };
        let Ok(plan) = request.plan(&*studio.workspace()?, studio.store()) else { return Ok(Some(true)) };
        Ok(Some(!history::is_current(studio.store(), batch, &plan)?))
    }

    async fn case_attempts(studio: &Arc<Studio>, batch: u32, order: u32) -> Result<Vec<Attempt>, Fault> {
        history::attempts_of(studio.store(), batch, order)
    }

    /// Asks where to save it, and gives the path.
    async fn export_batch(studio: &Arc<Studio>, batch: u32, junit: bool) -> Result<Option<String>, Fault> {
        let (batches, lang) = ([history::load(studio.store(), batch)?], studio.lang());
        let (name, text) = match &batches {
            _ if junit => ("junit.xml", report::junit(&batches, lang)?),
            [batch] if batch.info.is_comparison() => ("grid-report.html", report::html(&batches, lang)),
            _ => ("test-report.html", report::html(&batches, lang)),
        };
        let Some(path) = studio.native().pick_save_path(name) else { return Ok(None) };
        write_atomically(&path, text.as_bytes())?;
        Ok(Some(path.display().to_string()))
    }
);
