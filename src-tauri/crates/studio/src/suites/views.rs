//! Suites and their results, as the panes list them.

use mode_suites::grid::{ColumnTotals, Row, Table};
use mode_suites::{Batch, BatchInfo, Comparison, Suite};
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

/// A batch's grid, without its replies.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GridResults {
    info: BatchInfo,
    /// One for each of its sides.
    totals: Vec<ColumnTotals>,
    rows: Vec<Row>,
    /// Resuming it would do something.
    is_unfinished: bool,
    lacks_only_verdicts: bool,
}

impl GridResults {
    /// `keys` are those of the columns on show, if they are not simply the batch's.
    pub(super) fn of(batch: Batch, keys: Option<Vec<String>>) -> Self {
        let is_shown = |key: &Option<String>| keys.as_ref().is_none_or(|keys| key.iter().any(|key| keys.contains(key)));
        let shown = (0..).zip(&batch.info.sides).filter(|(_, side)| is_shown(&side.key)).map(|(side, _)| side);
        let mut table = Table::new(&batch.info).showing(shown.collect());
        Self {
            rows: table.add_all(&batch),
            totals: table.columns,
            is_unfinished: batch.is_unfinished(),
            lacks_only_verdicts: batch.lacks_only_verdicts(),
            info: batch.info,
        }
    }
}
