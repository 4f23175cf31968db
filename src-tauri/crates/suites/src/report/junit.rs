//! JUnit XML, for CI servers. A failed expectation is a `failure`, and a provider's error an `error`.

use crate::batch::Batch;
use crate::outcome::{CaseResult, Status};
use mode_syntax::{Fault, Lang, Msg, msg};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::time::Duration;

pub fn junit(batches: &[Batch], lang: Lang) -> Result<String, Fault> {
    let mut report = Report::new("modectl test");
    for batch in batches {
        let cases: Vec<_> = batch.cases().collect();
        for cases in cases.chunk_by(|a, b| a.attempts[0].file == b.attempts[0].file) {
            let name = format!("{}/{}", batch.info.title, cases[0].attempts[0].file);
            let mut suite = TestSuite::new(&name);
            suite.add_property(("answered_by", batch.info.sides[0].answerer().get(lang)));
            for notice in &batch.info.notices {
                suite.add_property(("notice", notice.get(lang)));
            }
            suite.add_test_cases(cases.iter().map(|&case| test_case(&name, case, lang)));
            report.add_test_suite(suite);
        }
        // Without them, a stopped run would look like a smaller one that passed.
        let not_run = batch.tally().not_run;
        if not_run > 0 {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_message(msg!("还有 {not_run} 个用例没有运行", "{not_run} cases have not run").get(lang));
            let mut suite = TestSuite::new(&batch.info.title);
            for number in 1..=not_run {
                suite.add_test_case(TestCase::new(format!("interrupted {number}"), status.clone()));
            }
            report.add_test_suite(suite);
        }
    }
    report.to_string().map_err(|error| Fault::new("report", Msg::verbatim(error)))
}

fn test_case(suite: &str, case: CaseResult<'_>, lang: Lang) -> TestCase {
    let attempt = case.telling();
    let mut status = match case.status() {
        Status::Passed => TestCaseStatus::success(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    if let Some(first) = attempt.misses.first() {
        let lines = attempt.misses.iter().flat_map(|miss| std::iter::once(miss.line(lang)).chain(miss.diff()));
        status.set_type(&first.expectation).set_message(first.line(lang));
        status.set_description(lines.collect::<Vec<_>>().join("\n"));
    }
    let mut test = TestCase::new(&attempt.case, status);
    test.set_classname(suite).set_time(Duration::from_secs_f64(case.elapsed_ms() / 1000.0));
    if case.only_ran() {
        test.add_property(("only_ran", "true"));
    }
    if let Some(repeats) = case.repeats() {
        test.set_system_out(repeats.get(lang));
    }
    test
}
