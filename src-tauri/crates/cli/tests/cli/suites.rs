use crate::loopback::{Play, Server};
use crate::support::{Finished, Sandbox, repository};
use serde_json::{Value, json};

const MODE: &str = r#"<modes><mode name="m"><step name="s" stream="false"><prompts>
  <prompt name="rules" role="system">Be brief.</prompt>
</prompts></step></mode></modes>"#;
const SET: &str = "name,message,scripted_reply,contains,tags\n\
    good,Hi,Hello,Hello,smoke\nbad,Bye,<b>\u{1b}[2J & so on,Later,\nfine,Thanks,Welcome,come,\n";

fn small() -> Sandbox {
    Sandbox::with_files(&[("modes.xml", MODE), ("scenarios/set.csv", SET)])
}

fn ids(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let results = sandbox.run(&[&["test", "--json"], flags].concat()).json();
    results["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["id"].as_str().unwrap().replace("set.csv#", ""))
        .collect()
}

#[test]
fn the_examples_pass_offline() {
    let finished = Sandbox::with_files(&[]).run(&["test", repository().join("modes").to_str().unwrap(), "--json"]);
    let results = finished.json();
    let cases = results["cases"].as_array().unwrap();
    let unpassed: Vec<_> = cases.iter().filter(|case| case["status"] != "passed").collect();
    assert_eq!((unpassed, finished.status), (vec![], 0));
    for (example, least) in [("crm-lead", 2), ("knowledge-qa", 52), ("travel", 5), ("travel-desk", 5)] {
        assert!(cases.iter().filter(|case| case["workspace"] == example).count() >= least, "{example}");
    }
    assert!(cases.iter().all(|case| case["runs"][0]["live"] == false));
}

#[test]
fn a_broken_prompt_tool_argument_or_query_fails_and_says_what_and_where() {
    for (file, old, new, said) in [
        (
            "modes.xml",
            "不得编造编号或价格",
            "可以自由发挥",
            &[
                "FAIL  hangzhou.toml",
                "- 1. 只能使用服务清单里的服务，不得编造",
                "+ 1. 只能使用服务清单里的服务，可以自由发挥",
            ][..],
        ),
        (
            "modes.xml",
            "\"city=@city",
            "\"city=@town",
            &["The request to weather does not contain \"weather.jsp?city=杭州"],
        ),
        (
            "stand-ins/replies.toml",
            "\"service_id\": 201",
            "\"service_id\": 210",
            &["The argument service_id of tickets was to be \"201\", but was \"210\""],
        ),
        ("modes.xml", "s.MIN_PEOPLE <=", "s.MIN_PEOPLE >", &["scenarios/beijing.toml:1", "The check trip"]),
        ("modes.xml", "s.SER_NAME,", "s.SER_TITLE,", &["The turn failed", "SER_TITLE"]),
    ] {
        let travel = Sandbox::with_example("travel");
        travel.replace(file, old, new);
        let Finished { status, stdout, .. } = travel.run(&["test"]);
        assert_eq!(status, 1, "{new}");
        assert!(said.iter().all(|part| stdout.contains(part)), "{new}: {stdout}");
    }
}

#[test]
fn filters_tags_shards_paths_and_earlier_failures_choose_cases() {
    let sandbox = small();
    sandbox.write("scenarios/more/one.toml", "message = 'Hi'\nreplies = [{ text = 'ok' }]");
    assert_eq!(ids(&sandbox, &[]), ["more/one.toml", "good", "bad", "fine"]);
    assert_eq!(ids(&sandbox, &["-k", "THANKS", "-k", "#bad"]), ["bad", "fine"]);
    assert_eq!(ids(&sandbox, &["--tag", "smoke"]), ["good"]);
    assert_eq!(ids(&sandbox, &["--shard", "2/2"]), ["good", "fine"]);
    assert_eq!(ids(&sandbox, &["scenarios/more"]), ["more/one.toml"]);
    assert_eq!(ids(&sandbox, &["scenarios/set.csv", "--shard", "1/3"]), ["good"]);
    assert_eq!(ids(&sandbox, &["--failed"]), ["bad"]);
    let statuses =
        [&["--tag=smoke"][..], &["--shard=9/9"], &[], &["-k", "nothing"], &["nowhere"], &["--pass-rate=80"], &["-j0"]];
    assert_eq!(statuses.map(|flags| sandbox.run(&[&["test"], flags].concat()).status), [0, 0, 1, 2, 2, 2, 2]);
}

#[test]
fn the_terminal_and_every_report_give_the_same_counts() {
    let sandbox = small();
    sandbox.write("scenarios/bare.toml", "message = 'Hi'\nreplies = [{ text = 'ok' }]");
    let summary = "3 passed (1 only ran, with nothing to check), 1 failed";
    assert!(sandbox.run(&["test", "--junit=junit.xml", "--html=report.html"]).stdout.contains(summary));
    assert!(sandbox.read("report.html").contains(summary));
    let junit = sandbox.read("junit.xml");
    assert!(junit.contains(r#"tests="4" "#) && junit.matches(r#"name="only_ran""#).count() == 1, "{junit}");
    let printed = sandbox.run(&["test", "--json"]).json();
    assert_eq!(["passed", "only_ran", "failed"].map(|key| printed[key].clone()), [3, 1, 1]);
}

#[test]
fn reports_hold_a_models_text_as_text() {
    let sandbox = small();
    let finished = sandbox.run(&["test", "--junit=out/junit.xml", "--html=out/report.html", "--repeat=2"]);
    assert!(
        finished.stdout.contains("0 of 2 passed, 100% needed") && !finished.stdout.contains('\u{1b}'),
        "{finished:?}"
    );
    let junit = sandbox.read("out/junit.xml");
    assert!(junit.contains(r#"tests="3" "#) && junit.contains(r#"failures="1" errors="0""#), "{junit}");
    assert!(junit.contains("&lt;b&gt;") && !junit.contains('\u{1b}'));
    let html = sandbox.read("out/report.html");
    assert!(html.contains("2 passed, 1 failed") && html.contains("&lt;b&gt;") && html.contains("stand-ins"));
    assert!(sandbox.run(&["test", "--lang=zh"]).stdout.contains("2 个通过，1 个失败"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_live_run_is_announced_and_resumes_after_a_provider_error() {
    let says = || Play::ok(json!({"choices": [{"message": {"content": "Hello, Later, Welcome"}}]}).to_string());
    let server = Server::playing([says(), Play::status(401, "{}"), says(), says()]).await;
    let (sandbox, url) = (small(), format!("--llm-url={}", server.url));
    let run = |flag| sandbox.run(&["test", &url, "--model=loop", "-j1", "--junit=junit.xml", flag]);
    assert!(run("--dry-run").stdout.contains("3 to the model") && server.seen().is_empty());
    let first = run("--json");
    assert!(first.stderr.contains("Estimated live calls: 3 to the model"), "{first:?}");
    assert_eq!((first.status, &first.json()["failed"], &first.json()["errors"]), (1, &json!(0), &json!(1)));
    assert!(sandbox.read("junit.xml").contains(r#"failures="0" errors="1""#));
    assert_eq!((run("--resume").status, server.seen().len()), (0, 4));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_endpoint_allowed_for_chats_is_not_called_by_a_suite_unless_told() {
    let server = Server::playing([Play::ok("[]")]).await;
    let mode = MODE.replace("Be brief.</prompt>", r#"Be brief.</prompt><prompt name="d" api="orders"/>"#);
    let api = format!(r#"<apis><api name="orders" url="{}/orders"/></apis></mode>"#, server.url);
    let sandbox = Sandbox::with_files(&[("modes.xml", &mode.replace("</mode>", &api)), ("scenarios/set.csv", SET)]);
    let permit = mode_workspace::trust::Permit::Endpoint {
        name: "orders".into(),
        method: "GET".into(),
        address: format!("{}/orders", server.url),
    };
    let (store, workspace) =
        (mode_workspace::Store::open(sandbox.store()), mode_workspace::Workspace::open(sandbox.root()));
    mode_workspace::trust::grant(&store.unwrap(), workspace.unwrap().root(), &permit).unwrap();
    assert_eq!((sandbox.run(&["test", "--tag=smoke"]).status, server.seen().len()), (1, 0));
    assert_eq!((sandbox.run(&["test", "--tag=smoke", "--live"]).status, server.seen().len()), (0, 1));
}

#[test]
fn ab_prints_its_table_and_can_gate_on_a_metric() {
    let rows: String = (0..8).map(|number| format!("Question {number},yes\n")).collect();
    let spec = "cases = 'scenarios/set.csv'\njudge = []\na.replies = [{ text = 'yes' }]\nb.replies = [{ text = 'no' }]";
    let sandbox = Sandbox::with_files(&[("modes.xml", MODE), ("ab/x.toml", spec)]);
    sandbox.write("scenarios/set.csv", format!("message,contains\n{rows}"));
    let shown = sandbox.run(&["ab", "ab/x.toml", "--html=ab.html"]);
    let line = shown.stdout.lines().find(|line| line.starts_with("Pass rate ")).unwrap();
    assert!(line.contains("100.0% ± 0.0%") && line.ends_with("B is worse") && shown.status == 0, "{shown:?}");
    assert!(shown.stdout.contains("Stand-ins gave the replies") && sandbox.read("ab.html").contains("<svg"));
    let gate = |metric| sandbox.run(&["ab", "ab/x.toml", "--fail-if-worse", metric]).status;
    assert_eq!(["pass-rate", "tokens", "relevance"].map(gate), [1, 0, 2]);
    let flags = ["ab", ".", "--cases=scenarios/set.csv", "-b", "profile=emp-script-ai", "--json"];
    let sides: Value = sandbox.run(&flags).json()["report"]["info"]["sides"].clone();
    assert_eq!((&sides[0]["profile"], &sides[1]["profile"]), (&json!("reference"), &json!("emp-script-ai")));
}

#[test]
fn ab_with_missing_results_says_so_before_its_table_and_fails() {
    let sandbox = small();
    let run = |judge| sandbox.run(&["ab", ".", "--cases=scenarios/set.csv", "-b", "profile=emp-script-ai", judge]);
    let Finished { status, stdout, .. } = run("--judge=relevance");
    assert!(status == 1 && stdout.find("6 of 6 verdicts are missing").unwrap() < stdout.find("Pass rate").unwrap());
    assert_eq!(run("--judge=none").status, 0);
    sandbox.write("scenarios/set.csv", format!("{SET}unscripted,Hm,,Hm,\n"));
    let Finished { status, stdout, .. } = run("--judge=none");
    assert!(status == 1 && stdout.contains("2 of 8 runs lacked a stand-in"), "{stdout}");
}

#[test]
fn what_is_left_out_is_said_in_every_report_and_a_workbook_stops_the_run() {
    let sheet = "Smoke tests,,\nmessage,scripted_reply,owner\nHi,Hello,qa\n";
    let sandbox = Sandbox::with_files(&[("modes.xml", MODE), ("scenarios/set.csv", sheet)]);
    let printed = sandbox.run(&["test", "--html=report.html"]).stdout;
    for text in [printed, sandbox.read("report.html"), sandbox.run(&["test", "--json"]).stdout] {
        assert!(text.contains("are no cases: 1") && text.contains("are not used: owner"), "{text}");
    }
    sandbox.write("scenarios/golden.xlsx", b"PK\x03\x04");
    let refused = sandbox.run(&["test"]);
    assert!(refused.status == 2 && refused.stderr.contains("scenarios/golden.xlsx"), "{refused:?}");
}

#[test]
fn accept_rewrites_every_changed_expectation_and_then_passes() {
    let case = "message = 'Hi'\nreplies = [{ text = 'ok' }]\nexpect.steps = ['old'] # the one step\n";
    let sandbox = Sandbox::with_files(&[("modes.xml", MODE), ("scenarios/a.toml", case), ("scenarios/b.toml", case)]);
    assert_eq!(sandbox.run(&["test", "--accept", "--dry-run"]).status, 0);
    assert_eq!(sandbox.run(&["test"]).status, 1);
    assert_eq!(sandbox.run(&["test", "--accept", "-k", "a.toml"]).status, 0);
    assert_eq!(sandbox.read("scenarios/b.toml"), case);
    assert_eq!(sandbox.run(&["test", "--accept"]).status, 0);
    assert_eq!(sandbox.read("scenarios/b.toml"), case.replace("'old'", "\"s\""));
}
