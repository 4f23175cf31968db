//! Counts how cases ended. The terminal, every report and the window show these counts, and work out none of their own.

use crate::batch::Batch;
use crate::outcome::{CaseResult, Status};
use mode_syntax::{Msg, msg};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Each case is in exactly one of `passed`, `failed`, `errors` and `not_run`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "TestTally")]
pub struct Tally {
    pub passed: u32,
    /// How many of those that passed had nothing to check.
    pub only_ran: u32,
    pub failed: u32,
    pub errors: u32,
    /// The suite was stopped before they were decided.
    pub not_run: u32,
    /// How many answers had been paid for before, and were used again.
    pub kept_answers: u32,
}

impl Tally {
    pub fn of(batches: &[Batch]) -> Self {
        let mut tally = Self::before_running(batches.iter().map(|batch| batch.info.cases).sum());
        for case in batches.iter().flat_map(Batch::cases) {
            tally.count(case);
        }
        tally
    }

    pub fn before_running(cases: u32) -> Self {
        Self { not_run: cases, ..Self::default() }
    }

    /// Moves a case that has a result out of those that have not run.
    pub fn count(&mut self, case: CaseResult<'_>) {
        self.not_run -= 1;
        match case.status() {
            Status::Passed => self.passed += 1,
            Status::Failed => self.failed += 1,
            Status::Error => self.errors += 1,
        }
        self.only_ran += u32::from(case.only_ran());
        self.kept_answers += case.attempts.iter().map(|attempt| attempt.kept).sum::<u32>();
    }

    pub fn all_passed(self) -> bool {
        self.failed + self.errors + self.not_run == 0
    }

    pub fn summary(self) -> Msg {
        let Self { passed, only_ran, failed, errors, not_run, kept_answers } = self;
        let mut summary = match only_ran {
            0 => msg!("{passed} 个通过", "{passed} passed"),
            _ => msg!(
                "{passed} 个通过（其中 {only_ran} 个没有设置期望，只验证了能跑通）",
                "{passed} passed ({only_ran} only ran, with nothing to check)"
            ),
        };
        let others = [
            (failed, msg!("，{failed} 个失败", ", {failed} failed")),
            (errors, msg!("，{errors} 个出错（未能判定）", ", {errors} erred (undecided)")),
            (not_run, msg!("，{not_run} 个未运行", ", {not_run} not run")),
            (
                kept_answers,
                msg!("；沿用了 {kept_answers} 个已付费的回答", "; {kept_answers} paid answers were used again"),
            ),
        ];
        for (_, part) in others.iter().filter(|(count, _)| *count > 0) {
            summary.zh += &part.zh;
            summary.en += &part.en;
        }
        summary
    }
}
