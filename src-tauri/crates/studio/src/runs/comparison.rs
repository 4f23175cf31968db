//! Two runs side by side, with what the window needs to name each event.

use mode_debugger::compare::{Comparison, compare};
use mode_debugger::view::{TimelineRow, timeline_row};
use mode_syntax::ProfileId;
use mode_workspace::Run;
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct ComparedRun {
    id: String,
    title: String,
    profile: ProfileId,
    rows: Vec<TimelineRow>,
    /// How many of its answers were given to a somewhat different request of another run.
    borrowed: usize,
}

#[derive(Serialize, TS)]
pub struct ComparisonView {
    left: ComparedRun,
    right: ComparedRun,
    comparison: Comparison,
}

impl ComparisonView {
    pub fn of(left: &Run, right: &Run) -> Self {
        let side = |run: &Run| ComparedRun {
            id: run.id.clone(),
            title: run.turns.first().map(|turn| turn.input.message.clone()).unwrap_or_default(),
            profile: run.turns.last().map(|turn| turn.deployment.profile).unwrap_or_default(),
            rows: run.events().map(|event| timeline_row(run, event)).collect(),
            borrowed: run
                .events()
                .flat_map(|event| &event.findings)
                .filter(|found| found.code == mode_workspace::replay::BORROWED)
                .count(),
        };
        Self { left: side(left), right: side(right), comparison: compare(left, right) }
    }
}
