use crate::loopback::{End, Play, Seen, Server};
use crate::support::{Lab, PLAIN, live, problems, says};
use mode_suites::{Batch, Estimate, Plan, Status, Tally, history};
use mode_syntax::estimate_tokens;
use mode_workspace::StageOptions;
use mode_workspace::store::RunQuery;
use mode_workspace::trust::Trust;
use serde_json::Value;
use std::collections::VecDeque;
use std::time::Duration;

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
            tokio::time::sleep(Duration::from_millis(5)).await;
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
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        // A fourth would have been sent with the first three.
        tokio::time::sleep(Duration::from_millis(200)).await;
    };
    Batch::start(&plan, &lab.store, "lab", Value::Null).unwrap().run(&plan, &lab.store, |_| {}, settled).await.unwrap();
    assert_eq!(server.seen().len(), 3);
}

#[tokio::test]
async fn the_estimate_counts_live_calls_and_makes_none() {
    let (lab, server) = (Lab::with_example("travel"), Server::playing([]).await);
    // A scripted reply fits whatever the spaces around the message, and the model is sent them.
    let case =
        |spaces| format!("[[cases]]\nmessage = '北京2日亲子游，一家三口，2027年5月1日出发{}'\n", " ".repeat(spaces));
    lab.write(
        "scenarios/a.toml",
        format!("expect.judge = [{{ metric = 'relevance' }}]\n{}", String::from_iter((0..40).map(case))),
    );
    assert!(!lab.plan(StageOptions::default()).unwrap().estimate(&lab.store, None).await.unwrap().is_live());

    let host_base = Some(server.url.clone());
    let options = StageOptions { trust: Trust::All, prefer_live: true, host_base, ..live(&server) };
    let estimate = Plan { repeat: 2, ..lab.plan(options).unwrap() }.estimate(&lab.store, None).await.unwrap();
    // Parameters, the hidden step, the tool check and the plan; notices, weather and tickets.
    assert_eq!(estimate, Estimate { model_calls: 320, judge_calls: 80, endpoint_calls: 240, ..estimate.clone() });
    assert!(server.seen().is_empty());
}

const GATED: &str = r#"<modes><routerMode name="r"><route>m</route></routerMode><mode name="m">
    <step name="plan" stream="false" validateParams="days"><prompts><prompt name="data" api="services"/></prompts></step>
    <paramChecks><paramCheck name="days" type="int"/></paramChecks>
    <apis><api name="services" url="@EWA.HOST_BASE/services"/></apis></mode></modes>"#;

#[tokio::test]
async fn the_estimate_is_of_whole_turns_though_a_scripted_reply_would_end_them_at_the_gate() {
    let settings = format!(
        "[[replies]]\nkind = 'params'\ntext = '{{}}'\n[[apis]]\nname = 'services'\nbody = '{}'",
        "tour ".repeat(8000)
    );
    let set = "mode = 'r'\nexpect.judge = [{ metric = 'faithfulness' }]\ncases = [{ message = 'Three days' }, { message = '3 days' }]";
    let lab = Lab::with_files(&[("modes.xml", GATED), ("studio.toml", &settings), ("scenarios/a.toml", set)]);
    let server = Server::responding(|_| says(r#"{"mode": "m", "days": 3, "score": 5, "reason": "Sound."}"#)).await;
    let plan = lab.plan(live(&server)).unwrap();
    let estimate = plan.estimate(&lab.store, None).await.unwrap();

    lab.run(&plan).await;
    let tokens = |seen: Seen| {
        let messages = seen.json()["messages"].as_array().unwrap().clone();
        messages.iter().map(|message| estimate_tokens(message["content"].as_str().unwrap())).sum::<usize>()
    };
    let sent: usize = server.seen().into_iter().map(tokens).sum();
    assert_eq!((estimate.model_calls, estimate.judge_calls, server.seen().len()), (6, 2, 8));
    let estimated = (estimate.prompt_tokens + estimate.judge_tokens) as usize;
    assert!(sent > 40_000 && estimated.abs_diff(sent) < sent / 100, "{estimated} for {sent}");

    lab.write("studio.toml", "");
    let anew = Plan { ask_again: true, ..lab.plan(live(&server)).unwrap() };
    let cautions = anew.estimate(&lab.store, None).await.unwrap().cautions;
    assert!(cautions[0].en.contains("fail midway") && cautions[0].en.contains("services"), "{cautions:?}");
}

#[tokio::test]
async fn a_live_endpoint_that_fails_leaves_its_case_undecided_but_a_stand_in_that_does_is_tested() {
    let set = "mode = 'm'\nmessage = 'Hi'\nparams.days = 3\nreplies = [{ text = 'ok' }]\nexpect.reply.equals = 'ok'";
    let lab = Lab::with_files(&[("modes.xml", GATED), ("scenarios/a.toml", set)]);
    let login = "<html><title>Sign in</title><input type=password></html>";
    for (play, status) in [
        (Play::ok("[]"), Status::Passed),
        (Play::status(500, "boom"), Status::Error),
        (Play::status(404, ""), Status::Error),
        (Play::ok(login), Status::Error),
    ] {
        let server = Server::playing([play]).await;
        let options = StageOptions { trust: Trust::All, host_base: Some(server.url), ..StageOptions::default() };
        let batch = lab.run(&lab.plan(options).unwrap()).await;
        assert_eq!(batch.attempts[0].status, status, "{:?}", problems(&batch));
    }
    lab.write("studio.toml", "[[apis]]\nname = 'services'\nstatus = 500");
    assert!(lab.test().await.tally().all_passed());
}

#[tokio::test]
async fn many_cases_at_once_all_get_through_a_rate_limit() {
    const WINDOW: Duration = Duration::from_millis(250);
    let mut admitted = VecDeque::new();
    let server = Server::responding(move |seen| {
        admitted.retain(|&at| seen.at.saturating_duration_since(at) < WINDOW);
        if admitted.len() >= 10 {
            return Play::status(429, "");
        }
        admitted.push_back(seen.at);
        says("yes")
    })
    .await;
    let lab = numbered(256);
    let batch = lab.run(&Plan { concurrency: 64, ..lab.plan(live(&server)).unwrap() }).await;
    assert_eq!((batch.tally().passed, problems(&batch)), (256, vec![]));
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
