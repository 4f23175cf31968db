use crate::support::Bench;
use serde_json::{Value, json};

const MODES: &str = r#"<modes><mode name="m"><step name="answer"><prompts>
  <prompt name="rules" role="system">Camp @camp_id of @EWA.HOST_BASE</prompt>
</prompts></step></mode></modes>"#;
const SETTINGS: &str = "profile = 'emp-script-ai'
replies = [{ text = 'ok' }]
[environments.test]
host_base = 'https://test.invalid/app'
params = { camp_id = 7 }
";

fn run_all(bench: &Bench) -> Value {
    let choices = json!({"model": false, "endpoints": false, "repeat": 1, "passRate": 1, "concurrency": 1});
    let request = json!({"subject": {"kind": "all"}, "choices": choices, "updateSnapshots": false});
    bench.call("suites.run_suite", json!([request, null])).unwrap()
}

fn run_again(bench: &Bench, batch: &Value, ids: Value, resume: &Value) -> Result<Value, mode_syntax::Fault> {
    let request = bench.call("suites.batch_request", json!([batch, ids]))?;
    bench.call("suites.run_suite", json!([request, resume]))
}

fn statuses(bench: &Bench, batch: &Value) -> Vec<String> {
    let results = bench.call("suites.grid_results", json!([batch, null])).unwrap();
    results["rows"].as_array().unwrap().iter().map(|row| row["cells"][0].as_str().unwrap().into()).collect()
}

#[test]
fn tests_take_the_toolbars_environment_and_a_rerun_takes_its_own() {
    let case = "message = 'Hi'\nexpect.prompts = [{ contains = 'Camp 7 of https://test.invalid/app' }]";
    let bench = Bench::with_files(&[("modes.xml", MODES), ("studio.toml", SETTINGS), ("scenarios/a.toml", case)]);
    bench.call("settings.choose_environment", json!(["test"])).unwrap();
    let first = run_all(&bench);
    assert_eq!(statuses(&bench, &first), ["passed"]);

    bench.call("settings.choose_environment", json!([null])).unwrap();
    assert_eq!(statuses(&bench, &run_all(&bench)), ["failed"]);
    assert_eq!(statuses(&bench, &run_again(&bench, &first, json!(["a.toml"]), &Value::Null).unwrap()), ["passed"]);

    bench.write("studio.toml", "replies = [{ text = 'ok' }]");
    bench.studio.refresh();
    let refusal = run_again(&bench, &first, json!(["a.toml"]), &Value::Null).unwrap_err();
    assert!(refusal.code == "not-repeatable" && refusal.message.en.contains("\"test\""), "{refusal:?}");
}

#[test]
fn resuming_goes_on_with_the_run_that_is_named_and_not_the_latest() {
    let bench =
        Bench::with_files(&[("modes.xml", MODES), ("studio.toml", SETTINGS), ("scenarios/a.toml", "message = 'Hi'")]);
    let (earlier, latest) = (run_all(&bench), run_all(&bench));
    assert_ne!(earlier, latest);
    assert_eq!(run_again(&bench, &earlier, Value::Null, &earlier).unwrap(), earlier);
}

#[test]
fn accepting_some_cases_keeps_the_results_of_the_others() {
    let case = "[[cases]]\nmessage = 'Hi'\nexpect.steps = ['old']\n";
    let bench =
        Bench::with_files(&[("modes.xml", MODES), ("studio.toml", SETTINGS), ("scenarios/a.toml", &case.repeat(3))]);
    let batch = run_all(&bench);
    bench.call("suites.accept_changes", json!([batch, ["a.toml#1", "a.toml#3"]])).unwrap();
    assert_eq!(statuses(&bench, &batch), ["passed", "failed", "passed"]);
    assert_eq!(run_again(&bench, &batch, Value::Null, &batch).unwrap(), batch);
    bench.call("suites.accept_changes", json!([batch, ["a.toml#2"]])).unwrap();
    assert_eq!(statuses(&bench, &batch), ["passed"; 3]);
}
