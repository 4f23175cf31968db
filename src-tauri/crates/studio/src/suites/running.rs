//! Runs one batch at a time, and tells the window how far it is.

use super::request::SuiteRequest;
use super::views::TestRow;
use crate::Studio;
use mode_suites::{Attempt, Batch, BatchInfo, CaseResult, Tally, history};
use mode_syntax::{Fault, fault};
use parking_lot::Mutex;
use serde::Serialize;
use std::collections::HashMap;
use std::time::{Duration, Instant};
use tokio::sync::oneshot;
use ts_rs::TS;

const REPORT_EVERY: Duration = Duration::from_millis(80);

#[derive(Serialize, TS)]
pub struct SuiteProgress {
    info: BatchInfo,
    done: u32,
    total: u32,
    tally: Tally,
    /// The cases that have finished since the last report.
    rows: Vec<TestRow>,
}

/// Stops the running batch. Its other end goes when the batch does, however that ends.
#[derive(Default)]
pub(super) struct Stopper(pub Mutex<Option<oneshot::Sender<()>>>);

pub(super) fn request_of(studio: &Studio, batch: u32) -> Result<SuiteRequest, Fault> {
    serde_json::from_value(history::info(studio.store(), batch)?.request).map_err(|_| {
        fault!(
            "not-resumable",
            "这次测试是从命令行启动的，请在那里加上 --resume 继续",
            "This run was started on the command line: go on there, with --resume"
        )
    })
}

/// Gives the batch's id.
pub(super) async fn run(studio: &Studio, request: &SuiteRequest, resume: bool) -> Result<u32, Fault> {
    let (workspace, store) = (studio.workspace()?, studio.store());
    let (stop, stopped) = oneshot::channel();
    match &mut *studio.state::<Stopper>().0.lock() {
        Some(other) if !other.is_closed() => {
            return Err(fault!("suite-running", "已经有测试在运行", "Tests are already running"));
        }
        free => *free = Some(stop),
    }
    let plan = request.plan(&workspace, store)?;
    let mut batch = match resume {
        true => Batch::resume(&plan, store)?.ok_or_else(|| {
            fault!(
                "not-resumable",
                "文件或模型已经改变，请重新运行",
                "The files or the model have changed since: run it anew"
            )
        })?,
        false => Batch::start(&plan, store, &request.title(&workspace), serde_json::json!(request))?,
    };

    let (info, total) = (batch.info.clone(), plan.attempts() as u32);
    let repeat = total / info.cases;
    let mut unfinished = HashMap::<u32, Vec<Attempt>>::new();
    let (mut done, mut rows, mut reported) = (0, Vec::new(), None::<Instant>);
    let mut tally = Tally::before_running(info.cases);
    let mut report = |new: &[Attempt]| {
        done += new.len() as u32;
        for attempt in new.iter().filter(|_| !plan.is_comparison()) {
            let attempts = unfinished.entry(attempt.order).or_default();
            attempts.push(attempt.clone());
            if attempts.len() == repeat as usize {
                let case = CaseResult { attempts, repeat };
                tally.count(case);
                rows.push(TestRow::of(case));
                unfinished.remove(&attempt.order);
            }
        }
        if reported.is_none_or(|last| last.elapsed() >= REPORT_EVERY) {
            reported = Some(Instant::now());
            studio.emit(&SuiteProgress { info: info.clone(), done, total, tally, rows: std::mem::take(&mut rows) });
        }
    };
    report(&batch.attempts);
    batch.run(&plan, store, report, async { drop(stopped.await) }).await?;
    if plan.update_snapshots {
        studio.refresh();
    }
    Ok(batch.info.id)
}
