//! What `modectl test --json` prints.

use crate::batch::Batch;
use crate::outcome::{Attempt, CaseResult, Status};
use crate::tally::Tally;
use mode_syntax::Lang;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// It is written case by case, so that a large batch is never held twice.
#[derive(Serialize)]
pub struct TestJson<'b> {
    version: u32,
    ok: bool,
    passed: u32,
    only_ran: u32,
    failed: u32,
    errors: u32,
    not_run: u32,
    kept_answers: u32,
    notices: Vec<&'b str>,
    cases: Cases<'b>,
}

struct Cases<'b>(&'b [Batch], Lang);

impl<'b> TestJson<'b> {
    pub fn of(batches: &'b [Batch], lang: Lang) -> Self {
        let tally = Tally::of(batches);
        let Tally { passed, only_ran, failed, errors, not_run, kept_answers } = tally;
        let notices = batches.iter().flat_map(|batch| &batch.info.notices).map(|notice| notice.get(lang)).collect();
        let cases = Cases(batches, lang);
        Self {
            version: 1,
            ok: tally.all_passed(),
            passed,
            only_ran,
            failed,
            errors,
            not_run,
            kept_answers,
            notices,
            cases,
        }
    }
}

impl Serialize for Cases<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().flat_map(|batch| batch.cases().map(|case| case_json(batch, case, self.1))))
    }
}

fn case_json(batch: &Batch, case: CaseResult<'_>, lang: Lang) -> Value {
    let first = &case.attempts[0];
    let status: Status = case.status();
    json!({
        "workspace": batch.info.title, "id": first.case, "file": first.file, "line": first.line,
        "status": status, "only_ran": case.only_ran(), "pass_rate": case.pass_rate(), "message": first.message,
        "runs": case.attempts.iter().map(|attempt| attempt_json(attempt, lang)).collect::<Vec<_>>(),
    })
}

fn attempt_json(attempt: &Attempt, lang: Lang) -> Value {
    let failures = attempt.misses.iter().map(|miss| {
        json!({"turn": miss.turn, "expectation": miss.expectation, "message": miss.message.get(lang), "event": miss.event})
    });
    let scores = attempt.scores.iter().map(|score| {
        json!({"turn": score.turn, "metric": score.metric, "score": score.value, "reason": score.reason.get(lang), "scripted": score.scripted})
    });
    json!({
        "status": attempt.status, "run": attempt.run, "live": attempt.live, "reply": attempt.reply,
        "ms": attempt.elapsed_ms, "tokens": attempt.tokens, "tokens_estimated": attempt.tokens_estimated,
        "cost": attempt.cost, "citation_coverage": attempt.citation_coverage,
        "scores": scores.collect::<Vec<_>>(), "failures": failures.collect::<Vec<_>>(),
    })
}
