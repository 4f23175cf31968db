//! Suites and their results, as the panes list them.

use mode_suites::{Batch, BatchInfo, CaseResult, Comparison, Status, Suite, Tally};
use mode_syntax::Msg;
use mode_workspace::Workspace;
use serde::Serialize;
use ts_rs::TS;

const LISTED_CHARACTERS: usize = 160;

#[derive(Serialize, TS)]
pub struct SuiteListing {
    suites: Vec<SuiteEntry>,
    comparisons: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct SuiteEntry {
    file: String,
    description: Option<String>,
    /// Why it cannot be read.
    error: Option<Msg>,
    cases: Vec<CaseEntry>,
}

#[derive(Serialize, TS)]
pub struct CaseEntry {
    id: String,
    message: String,
    file: String,
    line: u32,
}

fn shortened(text: &str) -> String {
    text.chars().take(LISTED_CHARACTERS).collect()
}

impl SuiteListing {
    pub(super) fn of(workspace: &Workspace) -> Self {
        let entry = |(file, suite): (String, Result<Suite, mode_syntax::Fault>)| match suite {
            Ok(Suite { description, cases, .. }) => {
                let cases = cases.iter().map(|case| CaseEntry {
                    id: case.id.clone(),
                    message: shortened(case.message()),
                    file: case.file.to_string(),
                    line: case.line,
                });
                SuiteEntry { file, description, error: None, cases: cases.collect() }
            }
            Err(fault) => SuiteEntry { file, description: None, error: Some(fault.message), cases: Vec::new() },
        };
        Self {
            suites: Suite::all(workspace).into_iter().map(entry).collect(),
            comparisons: Comparison::files(workspace),
        }
    }
}

/// A case in the grid.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TestRow {
    order: u32,
    case: String,
    status: Status,
    /// How many of its repeats did.
    passed: u32,
    message: String,
    /// The first thing that went wrong.
    problem: Option<Msg>,
    /// It has a change that can be accepted.
    acceptable: bool,
    elapsed_ms: f64,
    tokens: u32,
}

impl TestRow {
    pub(super) fn of(case: CaseResult<'_>) -> Self {
        let attempt = case.telling();
        Self {
            order: attempt.order,
            case: attempt.case.clone(),
            status: case.status(),
            passed: case.count(Status::Passed) as u32,
            message: shortened(&attempt.message),
            problem: attempt
                .misses
                .first()
                .map(|miss| Msg::new(shortened(&miss.message.zh), shortened(&miss.message.en))),
            acceptable: !attempt.live && attempt.misses.iter().any(|miss| miss.acceptable),
            elapsed_ms: attempt.elapsed_ms,
            tokens: attempt.tokens,
        }
    }
}

#[derive(Serialize, TS)]
pub struct TestResults {
    info: BatchInfo,
    tally: Tally,
    rows: Vec<TestRow>,
}

impl TestResults {
    pub(super) fn of(batch: Batch) -> Self {
        Self { tally: batch.tally(), rows: batch.cases().map(TestRow::of).collect(), info: batch.info }
    }
}
