//! Runs one batch at a time, and tells the window how far it is.

use super::request::SuiteRequest;
use crate::Studio;
use mode_suites::grid::{ColumnTotals, Row, Table};
use mode_suites::{Acceptance, Attempt, Batch, BatchInfo, Plan, history};
use mode_syntax::{Fault, fault};
use parking_lot::Mutex;
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};
use tokio::sync::oneshot;
use ts_rs::TS;

const REPORT_EVERY: Duration = Duration::from_millis(80);

#[derive(Serialize, TS)]
pub struct SuiteProgress {
    info: BatchInfo,
    done: u32,
    total: u32,
    totals: Vec<ColumnTotals>,
    /// The cases that have finished since the last report.
    rows: Vec<Row>,
}

/// Stops the running batch. Its other end goes when the batch does, however that ends.
#[derive(Default)]
pub(super) struct Stopper(pub Mutex<Option<oneshot::Sender<()>>>);

/// Gives what finishes when the user stops the work.
fn begin(studio: &Studio) -> Result<oneshot::Receiver<()>, Fault> {
    let (stop, stopped) = oneshot::channel();
    match &mut *studio.state::<Stopper>().0.lock() {
        Some(other) if !other.is_closed() => {
            return Err(fault!("suite-running", "已经有测试在运行", "Tests are already running"));
        }
        free => *free = Some(stop),
    }
    Ok(stopped)
}

/// Accepts the changes that a batch shows for some of its cases, and runs those again in their places.
pub(super) async fn accept(studio: &Studio, batch: u32, ids: Vec<String>) -> Result<Acceptance, Fault> {
    let (workspace, store) = (studio.workspace()?, studio.store());
    let _running = begin(studio)?;
    let mut batch = history::load(store, batch)?;
    let request = SuiteRequest::of(batch.info.clone())?;
    if request.is_live() || batch.info.is_comparison() {
        return Err(fault!(
            "not-acceptable",
            "没有接受任何改动：真实调用的结果下次会不同。请先用模拟数据运行这些用例",
            "Nothing was accepted: a live run goes differently each time. Run these cases on stand-ins first"
        ));
    }
    let whole = request.plan(&workspace, store)?;
    let was_current = history::is_current(store, batch.info.id, &whole)?;
    let ids: HashSet<String> = ids.into_iter().collect();
    let cases = whole.cases.iter().filter(|case| ids.contains(&case.id)).cloned().collect();
    let acceptance = Plan { cases, ..whole }.accept(Some(&batch)).await;
    studio.refresh();
    let acceptance = acceptance?;

    let whole = request.plan(&*studio.workspace()?, store)?;
    let whole = Plan { update_snapshots: false, ..whole };
    batch.run_again(&whole, store, &ids).await?;
    if was_current {
        history::mark_current(store, batch.info.id, &whole)?;
    }
    Ok(acceptance)
}

/// Starts a batch, or goes on with the one given. Gives its id.
pub(super) async fn run(studio: &Studio, request: SuiteRequest, resume: Option<u32>) -> Result<u32, Fault> {
    let (workspace, store) = (studio.workspace()?, studio.store());
    let stopped = begin(studio)?;
    let request = request.with_toolbar(&workspace, store)?;
    let plan = request.plan(&workspace, store)?;
    let mut batch = match resume {
        Some(id) => Batch::resume_one(&plan, store, id)?.ok_or_else(|| {
            fault!(
                "not-resumable",
                "无法继续：文件、模型或环境在那次运行之后变了。请重新运行",
                "It cannot go on: the files, the model or the environment have changed since. Run it anew"
            )
        })?,
        None => Batch::start(&plan, store, &request.title(&workspace), serde_json::json!(request))?,
    };

    let (info, total) = (batch.info.clone(), plan.attempts() as u32);
    let repeat = total / info.cases;
    let mut unfinished = HashMap::<u32, Vec<Attempt>>::new();
    let (mut done, mut rows, mut reported) = (0, Vec::new(), None::<Instant>);
    let mut table = Table::new(&info);
    let mut report = |new: &[Attempt]| {
        done += new.len() as u32;
        for attempt in new {
            let attempts = unfinished.entry(attempt.order).or_default();
            attempts.push(attempt.clone());
            if attempts.len() == repeat as usize {
                rows.extend(table.add(attempts));
                unfinished.remove(&attempt.order);
            }
        }
        if reported.is_none_or(|last| last.elapsed() >= REPORT_EVERY) {
            reported = Some(Instant::now());
            let (totals, rows) = (table.columns.clone(), std::mem::take(&mut rows));
            studio.emit(&SuiteProgress { info: info.clone(), done, total, totals, rows });
        }
    };
    report(&batch.attempts);
    batch.run(&plan, store, report, async { drop(stopped.await) }).await?;
    if plan.update_snapshots {
        studio.refresh();
    }
    Ok(batch.info.id)
}
