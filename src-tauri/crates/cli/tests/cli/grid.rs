use crate::loopback::{End, Play, Server};
use crate::support::Sandbox;
use serde_json::json;

const MODE: &str = r#"<modes><mode name="m"><step name="s" stream="false"><prompts>
  <prompt name="rules" role="system">Say no.</prompt>
</prompts></step></mode></modes>"#;
const GRID: &str = r#"version = 2
columns = [{}, { wording = "willing" }]
[[wordings]]
name = "willing"
changes = [{ mode = "m", step = "s", prompt = "rules", text = "Say yes." }]
"#;

fn sandbox() -> Sandbox {
    let set = "name,message,contains\none,1,yes\ntwo,2,yes\nthree,3,maybe\n";
    Sandbox::with_files(&[("modes.xml", MODE), ("ab/g.toml", GRID), ("scenarios/set.csv", set)])
}

/// It says what its prompt tells it to.
fn obeying(body: &str) -> Play {
    let text = if body.contains("Say yes") { "yes" } else { "no" };
    Play::ok(json!({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}).to_string())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_grid_prints_its_counts_and_then_the_cases_that_are_asked_for() {
    let (sandbox, server) = (sandbox(), Server::responding(|seen| obeying(&seen.body)).await);
    let run = |more: &[&str]| {
        let common =
            ["grid", "ab/g.toml", "--llm-url", &server.url, "--model=small", "-c", "wording=willing,model=large"];
        let shown = sandbox.run(&[&common, more].concat());
        assert_eq!(shown.status, 0, "{shown:?}");
        shown.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let all = run(&[]);
    assert!(all.contains("C willing (large) A B C Passed 0/3 2/3 2/3 Contains 0/3 2/3 2/3"), "{all}");
    assert!(all.contains("#one FAIL pass pass") && all.contains("C − A 97.5% interval"), "{all}");
    assert_eq!(server.seen().len(), 9, "no judge is asked");
    let failing = run(&["--only=failed"]);
    assert!(failing.contains("#three FAIL FAIL FAIL") && !failing.contains("FAIL pass"), "{failing}");
}

#[test]
fn a_wording_whose_prompt_is_gone_is_a_problem_and_stops_the_run() {
    let sandbox = sandbox();
    sandbox.write("studio.toml", "");
    sandbox.replace("modes.xml", "\"rules\"", "\"style\"");
    let (checked, run) = (sandbox.run(&["check", "."]), sandbox.run(&["grid", "ab/g.toml"]));
    assert!(checked.status == 1 && checked.stdout.contains("no <prompt> named rules"), "{checked:?}");
    assert!(run.status == 2 && run.stderr.contains("\"willing\" cannot be used"), "{run:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_killed_grid_resumes_with_the_cases_that_it_had_finished() {
    let mut has_stalled = false;
    let server = Server::responding(move |seen| match seen.json()["messages"][1]["content"] == "3" {
        true if !std::mem::replace(&mut has_stalled, true) => Play::chunks([" "]).then(End::Silence),
        _ => obeying(&seen.body),
    })
    .await;
    let sandbox = sandbox();
    let args = ["grid", "ab/g.toml", "--llm-url", &server.url, "--model=small", "-j1", "--json", "--resume"];
    let mut child = sandbox.command(&args).stderr(std::process::Stdio::null()).spawn().unwrap();
    let stored = || {
        let store = mode_workspace::Store::open(sandbox.store()).unwrap();
        mode_suites::history::load(&store, 1).map_or(0, |batch| batch.attempts.len())
    };
    while server.seen().len() < 5 || stored() < 4 {
        assert!(child.try_wait().unwrap().is_none());
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
    child.kill().unwrap();
    child.wait().unwrap();

    let report = &sandbox.run(&args).json()["report"];
    assert_eq!((&report["isWhole"], &report["columns"][1]["tally"]["passed"]), (&json!(true), &json!(2)));
    assert_eq!(server.seen().len(), 7, "only the call that was cut off is made again");
}
