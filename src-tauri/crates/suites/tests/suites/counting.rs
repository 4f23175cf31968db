use crate::loopback::{Play, Server};
use crate::support::{Lab, PLAIN, live, says};
use mode_suites::grid::Table;
use mode_suites::report::{TestJson, html, junit};
use mode_suites::{Batch, Plan, Status, Tally, history};
use mode_syntax::Lang;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use std::task::Poll;

/// Every view of a batch gives the counts of its tally, and they add up to its cases.
fn assert_views_agree(lab: &Lab, batch: Batch) {
    let (tally, cases) = (batch.tally(), batch.info.cases);
    assert_eq!(tally.passed + tally.failed + tally.errors + tally.not_run, cases);
    assert_eq!(history::info(&lab.store, batch.info.id).unwrap().tally, Some(tally));
    assert_eq!(history::load(&lab.store, batch.info.id).unwrap().tally(), tally);

    let batches = [batch];
    let printed = json!(TestJson::of(&batches, Lang::En));
    let (page, xml) = (html(&batches, Lang::En), junit(&batches, Lang::En).unwrap());
    let listed = printed["cases"].as_array().unwrap();
    for (key, word, count) in
        [("passed", "passed", tally.passed), ("failed", "failed", tally.failed), ("errors", "error", tally.errors)]
    {
        assert_eq!(printed[key], count);
        assert_eq!(listed.iter().filter(|case| case["status"] == word).count(), count as usize);
    }
    // The page has a cell for each column of a case.
    let mut table = Table::new(&batches[0].info);
    table.add_all(&batches[0]);
    let columns: Vec<_> = table.columns.iter().map(|column| column.tally).collect();
    assert!(columns.len() > 1 || columns == [tally]);
    for own in &columns {
        assert_eq!(own.passed + own.failed + own.errors + own.not_run, cases);
        assert!(page.contains(&own.summary().en));
    }
    let cells = ["passed", "failed", "error"].map(|word| page.matches(&format!("\">{word}</b>")).count() as u32);
    let sum = |count: fn(&Tally) -> u32| columns.iter().map(count).sum::<u32>();
    assert_eq!(cells, [sum(|own| own.passed), sum(|own| own.failed), sum(|own| own.errors)]);
    assert_eq!((&printed["not_run"], &printed["only_ran"]), (&json!(tally.not_run), &json!(tally.only_ran)));
    let totals = xml.lines().find(|line| line.contains("<testsuites")).unwrap();
    for (name, count) in [("tests", cases), ("failures", tally.failed), ("errors", tally.errors + tally.not_run)] {
        assert!(totals.contains(&format!(" {name}=\"{count}\"")), "{totals}");
    }
}

/// Runs a plan until the server has been asked so many times.
async fn stopped(lab: &Lab, plan: &Plan, server: &Server, asked: usize) -> Batch {
    let stop = std::future::poll_fn(|_| if server.seen().len() >= asked { Poll::Ready(()) } else { Poll::Pending });
    let mut batch = Batch::start(plan, &lab.store, "lab", Value::Null).unwrap();
    batch.run(plan, &lab.store, |_| {}, stop).await.unwrap();
    batch
}

fn numbered(cases: usize) -> Lab {
    let rows: String = (1..=cases).map(|number| format!("Question {number},yes\n")).collect();
    Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.csv", &format!("message,contains\n{rows}"))])
}

#[tokio::test]
async fn a_case_stopped_between_its_repeats_has_not_run_and_is_no_error() {
    let (lab, server) = (numbered(3), Server::playing(vec![says("yes"); 9]).await);
    let plan = Plan { repeat: 3, ..lab.plan(live(&server)).unwrap() };
    let batch = stopped(&lab, &plan, &server, 5).await;
    assert_eq!((batch.attempts.len(), batch.tally()), (4, Tally { passed: 1, not_run: 2, ..Tally::default() }));
    assert_eq!(batch.cases().map(|case| case.status()).collect::<Vec<_>>(), [Status::Passed]);
    assert_views_agree(&lab, batch);
}

#[tokio::test]
async fn the_summary_says_how_many_cases_had_nothing_to_check() {
    let set = "message,scripted_reply,contains\nOne,yes,yes\nTwo,yes,\nThree,yes,\nFour,,\n";
    let empty = "message = 'Hi'\nreplies = [{ text = 'ok' }]\n[expect]\nallowed_findings = ['repaired-json']";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.csv", set), ("scenarios/b.toml", empty)]);
    let batch = lab.test().await;
    assert_eq!(batch.tally().summary().en, "4 passed (3 only ran, with nothing to check), 1 failed");
    assert_views_agree(&lab, batch);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn results_add_up_to_the_cases_wherever_a_run_is_stopped(
        (cases, repeat, sides, concurrency) in (1..5_usize, 1..4_u32, 1..3_usize, 1..4_usize),
        pass_rate in prop::sample::select(vec![0.3, 0.6, 1.0]),
        outcomes in "[yyyne]{24}",
        stop in any::<prop::sample::Index>(),
    ) {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let play = |outcome| match outcome {
                'y' => says("yes"),
                'n' => says("no"),
                _ => Play::status(401, "{}"),
            };
            let (lab, server) = (numbered(cases), Server::playing(outcomes.chars().map(play)).await);
            let plan = lab.plan(live(&server)).unwrap();
            let plan = Plan { repeat, pass_rate, concurrency, sides: vec![plan.sides[0].clone(); sides], ..plan };
            let batch = stopped(&lab, &plan, &server, stop.index(plan.attempts() + 2)).await;
            assert_views_agree(&lab, batch);
        });
    }
}
