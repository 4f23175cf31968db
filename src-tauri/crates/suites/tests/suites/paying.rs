//! A model's answer is paid for once, and can be kept for offline runs.

use crate::loopback::{Play, Seen, Server};
use crate::support::{Lab, PLAIN, connection, live, problems, says};
use mode_suites::{Batch, Plan, Side, history};
use mode_workspace::StageOptions;
use mode_workspace::trust::Trust;
use mode_world::provider::{Connection, Prices, Provider};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicUsize, Ordering};

const THREE_CASES: &str = "[[cases]]\nmessage = 'one'\n[[cases]]\nmessage = 'two'\n[[cases]]\nmessage = 'three'";

/// No two of its answers are the same.
async fn numbering_model() -> Server {
    let calls = AtomicUsize::new(0);
    Server::responding(move |_| says(&format!("answer {}", calls.fetch_add(1, Ordering::Relaxed)))).await
}

fn replies(batch: &Batch) -> Vec<&str> {
    batch.attempts.iter().map(|attempt| attempt.reply.as_str()).collect()
}

fn with_wording(plan: Plan, lab: &Lab, wording: &str) -> Plan {
    let workspace = lab.workspace().with_text("modes.xml", lab.read("modes.xml").replace("Be brief.", wording).into());
    let column = Side { workspace, ..plan.sides[0].clone() };
    Plan { sides: [plan.sides.clone(), vec![column]].concat(), ..plan }
}

#[tokio::test]
async fn a_new_column_or_repeat_costs_only_its_own_calls() {
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", THREE_CASES)]);
    let server = numbering_model().await;
    let plan = || lab.plan(live(&server)).unwrap();
    let first = lab.run(&plan()).await;
    assert_eq!((server.seen().len(), first.tally().kept_answers), (3, 0));

    let again = lab.run(&plan()).await;
    assert_eq!((server.seen().len(), replies(&again)), (3, replies(&first)));
    assert!(again.tally().summary().en.contains("3 paid answers were used again"));
    assert!(again.attempts.iter().all(|attempt| attempt.kept == 1 && attempt.live && attempt.tokens == 120));

    let wider = Plan { repeat: 2, ..with_wording(plan(), &lab, "Be kind.") };
    let estimate = wider.estimate(&lab.store, None).await.unwrap();
    assert_eq!((estimate.model_calls, estimate.kept_answers), (9, 3));
    lab.run(&wider).await;
    assert_eq!(server.seen().len(), 12);
}

#[tokio::test]
async fn asking_again_another_model_or_another_setting_is_paid_for() {
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", "message = 'one'")]);
    let server = numbering_model().await;
    let plan = || lab.plan(live(&server)).unwrap();
    lab.run(&plan()).await;
    assert_eq!(replies(&lab.run(&Plan { ask_again: true, ..plan() }).await), ["answer 1"]);
    assert_eq!(replies(&lab.run(&plan()).await), ["answer 1"]);

    let others = [
        Connection { model: "other".into(), ..connection(&server) },
        Connection { extra_body: r#"{"seed": 1}"#.into(), ..connection(&server) },
    ];
    for other in others {
        let options = StageOptions { provider: Some(Provider::new(other, None).unwrap()), ..StageOptions::default() };
        assert_eq!(lab.run(&lab.plan(options).unwrap()).await.tally().kept_answers, 0);
    }
    lab.replace("modes.xml", "<mode ", "<mode temperature=\"0.2\" ");
    assert_eq!(replies(&lab.run(&plan()).await), ["answer 4"]);
}

#[tokio::test]
async fn cases_that_run_at_once_share_a_call_and_a_failure_is_not_kept() {
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", &"[[cases]]\nmessage = 'one'\n".repeat(8))]);
    let server = Server::playing([Play::status(400, "no"), says("fine")]).await;
    let batch = lab.run(&Plan { concurrency: 8, ..lab.plan(live(&server)).unwrap() }).await;
    assert_eq!((server.seen().len(), batch.tally().errors, batch.tally().passed), (2, 1, 7));
}

#[tokio::test]
async fn a_run_that_is_cut_off_within_a_case_loses_no_answer() {
    let chat = "turns = [{ message = 'one' }, { message = 'two' }]";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", chat)]);
    let server = numbering_model().await;
    let plan = Plan { ask_again: true, ..lab.plan(live(&server)).unwrap() };
    let mut batch = Batch::start(&plan, &lab.store, "lab", Value::Null).unwrap();
    let first_is_stored = async {
        let count = |db: &rusqlite::Connection| db.query_row("SELECT count(*) FROM paid_answers", [], |row| row.get(0));
        while lab.store.read(count) != Ok(1) {
            tokio::task::yield_now().await;
        }
    };
    // Dropping the run leaves the store as a kill would.
    tokio::select! {
        biased;
        () = first_is_stored => {}
        _ = batch.run(&plan, &lab.store, |_| {}, std::future::pending()) => panic!("it was not cut off"),
    }
    let mut resumed = Batch::resume(&plan, &lab.store).unwrap().unwrap();
    resumed.run(&plan, &lab.store, |_| {}, std::future::pending()).await.unwrap();
    let first_turns = server.seen().into_iter().filter(|seen| !seen.body.contains("two"));
    assert_eq!((first_turns.count(), resumed.tally().passed, resumed.tally().kept_answers), (1, 1, 1));
}

#[tokio::test]
async fn an_answer_goes_with_the_last_run_that_used_it() {
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", "message = 'one'")]);
    let server = Server::responding(|_| says("a remark to forget")).await;
    let plan = lab.plan(live(&server)).unwrap();
    let (first, second) = (lab.run(&plan).await, lab.run(&plan).await);
    history::delete(&lab.store, first.info.id).unwrap();
    assert_eq!(plan.estimate(&lab.store, None).await.unwrap().kept_answers, 1);
    history::delete(&lab.store, second.info.id).unwrap();
    for file in std::fs::read_dir(lab.path("../store")).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains("remark to forget"));
    }
}

/// It counts a token for every two bytes, far from the studio's own guess, and writes more for a longer question.
fn counted(seen: &Seen) -> (usize, usize) {
    let messages = seen.json()["messages"].as_array().unwrap().clone();
    let lengths: Vec<usize> = messages.iter().map(|message| message["content"].as_str().unwrap().len()).collect();
    (lengths.iter().sum::<usize>() / 2, 200 + 10 * lengths.last().unwrap())
}

#[tokio::test]
async fn once_a_model_has_answered_the_estimate_is_within_a_quarter_of_the_bill() {
    let chats = (1..=10)
        .map(|size| format!("[[cases]]\nturns = [{{ message = '{}' }}, {{ message = 'more' }}]\n", "w".repeat(size)));
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", &chats.collect::<String>())]);
    let server = Server::responding(|seen| {
        let (prompt, completion) = counted(seen);
        let usage = json!({"prompt_tokens": prompt, "completion_tokens": completion});
        let message = json!({"content": "a ".repeat(completion)});
        Play::ok(json!({"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}).to_string())
    })
    .await;
    let prices = Some(Prices { input: Some(2.0), cached_input: None, output: Some(8.0) });
    let provider = Some(Provider::new(Connection { prices, ..connection(&server) }, None).unwrap());
    let plan = || lab.plan(StageOptions { provider: provider.clone(), ..StageOptions::default() }).unwrap();
    let blind = plan().estimate(&lab.store, None).await.unwrap();
    assert!(blind.cautions[0].en.contains("no model has answered yet"), "{blind:?}");
    lab.run(&plan()).await;

    let wider = with_wording(plan(), &lab, &"Answer with care. ".repeat(60));
    let estimate = wider.estimate(&lab.store, None).await.unwrap();
    let batch = lab.run(&wider).await;
    let bill: f64 = batch.attempts.iter().filter(|attempt| attempt.side == 1).map(|it| it.cost.unwrap()).sum();
    assert_eq!((estimate.model_calls, estimate.kept_answers, server.seen().len()), (20, 20, 40));
    assert!((estimate.cost.unwrap() - bill).abs() < bill / 4.0, "{estimate:?} for {bill}");
}

const WITH_ENDPOINT: &str = r#"<modes><mode name="m"><step name="answer" stream="false"><prompts>
  <prompt name="rules" role="system">Be brief.</prompt><prompt name="data" api="stock"/></prompts></step>
  <apis><api name="stock" url="@EWA.HOST_BASE/stock" parameters="shop=@shop&amp;token=@access_token"/></apis></mode></modes>"#;

#[tokio::test]
async fn kept_answers_and_verdicts_play_offline_until_the_prompt_changes() {
    let set = "message = 'Any tea?'\nexpect.judge = [{ metric = 'relevance' }]
        [[cases]]\nparams.shop = 'east'\nexpect.reply.contains = ['east']
        [[cases]]\nparams.shop = 'west'\nexpect.reply.contains = ['west']";
    let lab = Lab::with_files(&[("modes.xml", WITH_ENDPOINT), ("scenarios/shops/a.toml", set)]);
    let server = Server::responding(|seen| match seen.line.strip_prefix("GET /stock?") {
        Some(query) => Play::ok(query),
        None if seen.body.contains("You grade") => says(r#"{"reason": "Apt.", "score": 5}"#),
        None => says(&format!("{}\n{}", seen.json()["messages"][1]["content"], "line\n".repeat(20))),
    })
    .await;
    let params = [("access_token".to_owned(), "Zq8vKp3mXw71LtRb".to_owned())].into();
    let options = StageOptions { trust: Trust::All, host_base: Some(server.url.clone()), params, ..live(&server) };
    let plan = lab.plan(options.clone()).unwrap();
    let kept = plan.keep_answers(&lab.run(&plan).await, 0, &lab.store).await.unwrap();
    assert!(kept.notices.is_empty() && kept.summary.en.starts_with("6 answers"), "{kept:?}");
    assert_eq!(kept.files, ["stand-ins/live/shops/a.toml"]);
    for file in walkdir::WalkDir::new(lab.path("")).into_iter().flatten().filter(|file| file.path().is_file()) {
        assert!(!std::fs::read_to_string(file.path()).unwrap().contains("Zq8vKp3m"), "{file:?}");
    }

    let (calls, offline) = (server.seen().len(), || lab.plan(options.offline()).unwrap());
    let batch = lab.run(&offline()).await;
    assert_eq!((batch.tally().passed, problems(&batch), server.seen().len()), (2, vec![], calls));
    assert!(plan.keep_answers(&batch, 0, &lab.store).await.is_err_and(|fault| fault.code == "nothing-live"));

    let only_first = Plan { cases: plan.cases[..1].to_vec(), ..lab.plan(options.clone()).unwrap() };
    only_first.keep_answers(&lab.run(&only_first).await, 0, &lab.store).await.unwrap();
    assert_eq!(lab.run(&offline()).await.tally().passed, 2);

    lab.replace("modes.xml", "Be brief.", "Be kind.");
    let stale = lab.run(&offline()).await;
    assert!(stale.tally().failed == 2 && problems(&stale)[0].contains("has changed since"), "{:?}", problems(&stale));
}
