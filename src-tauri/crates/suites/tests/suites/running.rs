use crate::loopback::{End, Play, Server};
use crate::support::{Lab, PLAIN, live, problems, says};
use mode_suites::{Batch, Estimate, Plan, Status, Tally, history};
use mode_workspace::StageOptions;
use mode_workspace::store::RunQuery;
use mode_workspace::trust::Trust;
use serde_json::Value;

fn numbered(cases: usize) -> Lab {
    let rows: String = (1..=cases).map(|number| format!("Question {number},yes\n")).collect();
    Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.csv", &format!("message,contains\n{rows}"))])
}

fn refusal() -> Play {
    Play::status(401, r#"{"error": {"message": "Bad key"}}"#)
}

#[tokio::test]
async fn a_provider_error_is_not_a_failed_expectation_and_is_tried_again_on_resuming() {
    let server = Server::playing([says("yes"), refusal(), says("no"), says("yes")]).await;
    let lab = numbered(3);
    let plan = lab.plan(live(&server)).unwrap();
    let batch = lab.run(&plan).await;
    assert_eq!(batch.tally(), Tally { passed: 1, failed: 1, errors: 1, ..Tally::default() });
    assert!(matches!(&batch.attempts[1].misses[..], [miss] if miss.expectation == "provider" && miss.undecided));

    let mut resumed = Batch::resume(&plan, &lab.store).unwrap().unwrap();
    resumed.run(&plan, &lab.store, |_| {}, std::future::pending()).await.unwrap();
    assert_eq!((resumed.tally(), server.seen().len()), (Tally { passed: 2, failed: 1, ..Tally::default() }, 4));
    assert_eq!(history::load(&lab.store, batch.info.id).unwrap().attempts.len(), 3);
}

#[tokio::test]
async fn a_provider_error_that_the_turn_survives_still_leaves_the_case_undecided() {
    let router = PLAIN.replace("<modes>", r#"<modes><routerMode name="r" default="m"><route>m</route></routerMode>"#);
    let lab = Lab::with_files(&[("modes.xml", &router), ("scenarios/a.toml", "mode = 'r'\nmessage = 'Hi'")]);
    let server = Server::playing([refusal(), says("ok")]).await;
    assert_eq!(lab.run(&lab.plan(live(&server)).unwrap()).await.attempts[0].status, Status::Error);
}

#[tokio::test]
async fn a_stopped_batch_keeps_its_results_and_goes_on_only_with_the_same_files() {
    let silent = Play::chunks([""]).then(End::Silence);
    let server = Server::playing([says("yes"), says("yes"), silent, says("yes"), says("yes")]).await;
    let lab = numbered(4);
    let plan = lab.plan(live(&server)).unwrap();
    let mut batch = Batch::start(&plan, &lab.store, "lab", Value::Null).unwrap();
    let third_is_asked = async {
        while server.seen().len() < 3 {
            tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        }
    };
    batch.run(&plan, &lab.store, |_| {}, third_is_asked).await.unwrap();
    assert_eq!(batch.tally(), Tally { passed: 2, not_run: 2, ..Tally::default() });

    lab.replace("modes.xml", "brief", "kind");
    assert!(Batch::resume(&lab.plan(live(&server)).unwrap(), &lab.store).unwrap().is_none());
    lab.replace("modes.xml", "kind", "brief");
    assert!(Batch::resume(&lab.plan(StageOptions::default()).unwrap(), &lab.store).unwrap().is_none());
    let mut resumed = Batch::resume(&lab.plan(live(&server)).unwrap(), &lab.store).unwrap().unwrap();
    resumed.run(&plan, &lab.store, |_| {}, std::future::pending()).await.unwrap();
    assert_eq!((resumed.tally().passed, server.seen().len()), (4, 5));
}

#[tokio::test]
async fn repeats_give_a_pass_rate_that_errors_can_leave_undecided() {
    let outcomes = ["yyyyn", "yyynn", "yyyye", "yyyne", "yynne"];
    let play = |outcome| match outcome {
        'y' => says("yes"),
        'n' => says("no"),
        _ => refusal(),
    };
    let server = Server::playing(outcomes.concat().chars().map(play)).await;
    let lab = numbered(outcomes.len());
    let batch = lab.run(&Plan { repeat: 5, pass_rate: 0.8, ..lab.plan(live(&server)).unwrap() }).await;
    let found: Vec<_> = batch.cases().map(|case| (case.status(), case.pass_rate().unwrap())).collect();
    use Status::*;
    assert_eq!(found, [(Passed, 0.8), (Failed, 0.6), (Passed, 1.0), (Error, 0.75), (Failed, 0.5)]);
}

#[tokio::test]
async fn no_more_cases_run_at_once_than_allowed() {
    let server = Server::playing(vec![Play::chunks([""]).then(End::Silence); 9]).await;
    let lab = numbered(9);
    let plan = Plan { concurrency: 3, ..lab.plan(live(&server)).unwrap() };
    let settled = async {
        while server.seen().len() < 3 {
            tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        }
        // A fourth would have been sent with the first three.
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    };
    Batch::start(&plan, &lab.store, "lab", Value::Null).unwrap().run(&plan, &lab.store, |_| {}, settled).await.unwrap();
    assert_eq!(server.seen().len(), 3);
}

#[tokio::test]
async fn the_estimate_counts_live_calls_and_makes_none() {
    let (lab, server) = (Lab::with_example("travel"), Server::playing([]).await);
    let case = "[[cases]]\nmessage = '北京2日亲子游，一家三口，2027年5月1日出发'\n";
    lab.write("scenarios/a.toml", format!("expect.judge = [{{ metric = 'relevance' }}]\n{}", case.repeat(40)));
    assert!(!lab.plan(StageOptions::default()).unwrap().estimate().await.unwrap().is_live());

    let host_base = Some(server.url.clone());
    let options = StageOptions { trust: Trust::All, prefer_live: true, host_base, ..live(&server) };
    let estimate = Plan { repeat: 2, ..lab.plan(options).unwrap() }.estimate().await.unwrap();
    // Parameters, the hidden step, the tool check and the plan; notices, weather and tickets.
    assert_eq!(estimate, Estimate { model_calls: 320, judge_calls: 80, endpoint_calls: 240, ..estimate });
    assert!(server.seen().is_empty());
}

#[tokio::test]
async fn history_keeps_the_latest_batches_and_drops_the_traces_of_older_ones() {
    let lab = numbered(1);
    let (workspace, kept) = (lab.workspace(), history::KEPT_BATCHES as usize);
    for _ in 0..kept + 2 {
        lab.test().await;
    }
    let runs = |with_tests| lab.store.runs(workspace.root(), &RunQuery { with_tests, ..RunQuery::default() }).unwrap();
    assert_eq!((history::list(&lab.store, workspace.root()).unwrap().len(), runs(true).len()), (kept, kept));
    assert!(runs(false).is_empty());
    let latest = history::latest(&lab.store, workspace.root(), ["a.csv#1", "gone"]).unwrap();
    assert_eq!(latest, [("a.csv#1", Status::Failed)].into());
}

#[tokio::test]
async fn a_recording_answers_until_the_request_changes() {
    let (lab, server) = (numbered(1), Server::playing([says("yes, recorded")]).await);
    let first = lab.run(&lab.plan(live(&server)).unwrap()).await;
    let run = lab.store.run(first.attempts[0].run.as_ref().unwrap()).unwrap();
    std::fs::remove_file(lab.path("scenarios/a.csv")).unwrap();
    lab.write("recordings/a.json", mode_debugger::share::RunFile::of(&run).to_json());
    lab.write("scenarios/a.toml", "recording = 'recordings/a.json'\nexpect.reply.contains = 'recorded'");
    let replayed = lab.test().await;
    assert_eq!((problems(&replayed), replayed.attempts[0].live), (vec![], false));
    lab.replace("modes.xml", "brief", "kind");
    let stale = lab.test().await;
    assert!(problems(&stale)[0].contains(r#"it was "Be brief.", and is "Be kind.""#), "{:?}", problems(&stale));
}
