//! The cells of the grid that are on screen. Only these carry a reply to the window.

use crate::preview::bubbles::{Bubble, glimpse};
use mode_suites::grid::cell_of;
use mode_suites::{Attempt, CaseResult, Status, check_title, history};
use mode_syntax::{Fault, Msg};
use mode_workspace::Store;
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GridCell {
    order: u32,
    side: u32,
    /// What the user saw last.
    bubble: Option<Bubble>,
    /// How many of its repeats passed.
    passed: u32,
    checks: Vec<(Msg, Option<bool>)>,
    /// The repeat that best explains its status, with only its first miss, and without its reply.
    attempt: Attempt,
}

/// `places` are each a case and a side, with those of a case together.
pub(super) fn cells(store: &Store, batch: u32, places: &[(u32, u32)]) -> Result<Vec<GridCell>, Fault> {
    let repeat = history::info(store, batch)?.repeat;
    let mut cells = Vec::new();
    for places in places.chunk_by(|a, b| a.0 == b.0) {
        let attempts = history::attempts_of(store, batch, places[0].0)?;
        for &(order, side) in places {
            let own = cell_of(&attempts, side);
            if own.is_empty() {
                continue;
            }
            let cell = CaseResult { attempts: &own, repeat };
            let mut attempt = Attempt { message: String::new(), reply: String::new(), ..cell.telling().clone() };
            attempt.misses.truncate(1);
            attempt.misses.iter_mut().for_each(|miss| miss.difference = None);
            let run = attempt.run.as_ref().and_then(|id| store.run(id).ok());
            cells.push(GridCell {
                order,
                side,
                bubble: glimpse(run.as_ref().and_then(|run| run.turns.last()), &cell.telling().reply),
                passed: cell.count(Status::Passed) as u32,
                checks: attempt.checks.iter().map(|check| (check_title(&check.name), check.passed)).collect(),
                attempt,
            });
        }
    }
    Ok(cells)
}
