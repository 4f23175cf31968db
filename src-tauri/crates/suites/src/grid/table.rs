//! A batch as a grid: a row for each case, and the counts at the head of each column. It holds no reply.

use crate::batch::{Batch, BatchInfo};
use crate::check::check_title;
use crate::outcome::{Attempt, CaseResult, Status, excerpt};
use crate::tally::Tally;
use mode_syntax::Msg;
use serde::Serialize;
use std::borrow::Cow;
use ts_rs::TS;

const LISTED_CHARACTERS: usize = 160;

/// What the columns made of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "GridAgreement")]
pub enum Agreement {
    /// In every column.
    Passed,
    Failed,
    /// It passed in one column and failed in another.
    Disagree,
    /// Some columns are undecided or have not run, and the rest agree.
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "GridRow")]
pub struct Row {
    pub order: u32,
    pub case: String,
    pub message: String,
    /// One for each side of the batch.
    pub cells: Vec<Option<Status>>,
    pub agreement: Agreement,
    /// The first thing that went wrong.
    pub problem: Option<Msg>,
    /// It has a change that can be accepted.
    pub acceptable: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "GridTotals")]
pub struct ColumnTotals {
    pub tally: Tally,
    pub checks: Vec<CheckCount>,
    /// Over the runs that gave a reply. One that broke off spent less, but is not the cheaper for it.
    pub replies: u32,
    pub mean_tokens: f64,
    pub tokens_estimated: bool,
    /// Of all its runs.
    pub cost: Option<f64>,
}

/// In runs, so a repeat counts again. A run that left the check undecided is in neither number.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "GridCheckCount")]
pub struct CheckCount {
    pub name: String,
    pub title: Msg,
    pub passed: u32,
    pub decided: u32,
}

impl ColumnTotals {
    fn count(&mut self, cell: CaseResult<'_>) {
        if cell.has_result() {
            self.tally.count(cell);
        }
        for attempt in cell.attempts {
            for outcome in &attempt.checks {
                let name = &outcome.name;
                let count = match self.checks.iter().position(|count| count.name == *name) {
                    Some(known) => &mut self.checks[known],
                    None => {
                        let title = check_title(name);
                        self.checks.push_mut(CheckCount { name: name.clone(), title, passed: 0, decided: 0 })
                    }
                };
                count.passed += u32::from(outcome.passed == Some(true));
                count.decided += u32::from(outcome.passed.is_some());
            }
            if attempt.length.is_some() {
                self.replies += 1;
                self.mean_tokens += (f64::from(attempt.tokens) - self.mean_tokens) / f64::from(self.replies);
                self.tokens_estimated |= attempt.tokens_estimated;
            }
            self.cost = attempt.cost.map(|cost| cost + self.cost.unwrap_or(0.0)).or(self.cost);
        }
    }
}

/// The repeats of one column, out of all the attempts of a case.
pub fn cell_of(attempts: &[Attempt], side: u32) -> Cow<'_, [Attempt]> {
    match attempts.iter().all(|attempt| attempt.side == side) {
        true => attempts.into(),
        false => attempts.iter().filter(|attempt| attempt.side == side).cloned().collect(),
    }
}

/// Counts a batch case by case, so that a running one and a stored one are counted alike.
pub struct Table {
    /// One for each side of the batch.
    pub columns: Vec<ColumnTotals>,
    repeat: u32,
    takes_changes: bool,
    /// The sides whose agreement counts.
    shown: Vec<u32>,
}

impl Table {
    pub fn new(info: &BatchInfo) -> Self {
        let empty = ColumnTotals { tally: Tally::before_running(info.cases), ..ColumnTotals::default() };
        Self {
            columns: vec![empty; info.sides.len()],
            repeat: info.repeat,
            takes_changes: !info.is_comparison(),
            shown: (0..info.sides.len() as u32).collect(),
        }
    }

    pub fn showing(self, shown: Vec<u32>) -> Self {
        Self { shown, ..self }
    }

    pub fn add_all(&mut self, batch: &Batch) -> Vec<Row> {
        batch.started_cases().filter_map(|case| self.add(case.attempts)).collect()
    }

    /// Takes all the attempts of one case. It has a row once any column has a result.
    pub fn add(&mut self, attempts: &[Attempt]) -> Option<Row> {
        let first = attempts.first()?;
        let mut row = Row::unrun(first.order, &first.case, &first.message);
        for (side, totals) in (0..).zip(&mut self.columns) {
            let own = cell_of(attempts, side);
            let cell = (!own.is_empty()).then(|| CaseResult { attempts: &own, repeat: self.repeat });
            cell.inspect(|&cell| totals.count(cell));
            let cell = cell.filter(|cell| cell.has_result());
            row.cells.push(cell.map(CaseResult::status));
            let Some(telling) = cell.map(CaseResult::telling) else { continue };
            row.problem = row.problem.or_else(|| telling.misses.first().map(|miss| shortened(&miss.message)));
            row.acceptable |= self.takes_changes && !telling.live && telling.misses.iter().any(|miss| miss.acceptable);
        }
        let shown = || self.shown.iter().map(|&side| row.cells.get(side as usize).copied().flatten());
        let count = |status| shown().filter(|&cell| cell == Some(status)).count();
        row.agreement = match (count(Status::Passed), count(Status::Failed)) {
            (1.., 1..) => Agreement::Disagree,
            (passed @ 1.., _) if passed == self.shown.len() => Agreement::Passed,
            (_, failed @ 1..) if failed == self.shown.len() => Agreement::Failed,
            _ => Agreement::Error,
        };
        row.cells.iter().any(Option::is_some).then_some(row)
    }
}

impl Row {
    pub fn unrun(order: u32, case: &str, message: &str) -> Self {
        Self {
            order,
            case: case.into(),
            message: excerpt(message, LISTED_CHARACTERS),
            cells: Vec::new(),
            agreement: Agreement::Error,
            problem: None,
            acceptable: false,
        }
    }
}

fn shortened(message: &Msg) -> Msg {
    Msg::new(excerpt(&message.zh, LISTED_CHARACTERS), excerpt(&message.en, LISTED_CHARACTERS))
}
