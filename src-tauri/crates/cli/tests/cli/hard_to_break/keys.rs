//! Keys and cookies reach their servers, and no file or output, even when every server repeats them.

use super::*;
use crate::loopback::{Play, Server};
use serde_json::json;

const KEY: &str = "sk-leak-test-0123456789";
const COOKIE: &str = "SID=cookie-leak-0123456789";
const TOKEN: &str = "header-leak-0123456789";
const FILE_KEY: &str = "file-leak-0123456789";

const MODES: &str = r#"<modes><mode name="m">
  <step name="s"><prompts>
    <prompt name="page" api="page"/><prompt name="variables" api="variables"/>
  </prompts></step>
  <apis><api name="page" url="@EWA.HOST_BASE/page" key="file-leak-0123456789" refRequest="true"/></apis>
  <tools><tool name="variables" command="env" timeout="60000"/></tools>
</mode></modes>"#;

#[tokio::test(flavor = "multi_thread")]
async fn no_key_reaches_the_store_an_export_a_report_or_the_terminal() {
    let sandbox = Sandbox::with_files(&[("modes.xml", MODES), ("scenarios/one.toml", "[[turns]]\nmessage = \"hi\"\n")]);
    let echo = format!("you sent {KEY}");
    let answer = json!({ "choices": [{ "delta": { "content": echo }, "finish_reason": "stop" }] });
    let refusal = Play::status(401, json!({ "error": { "message": echo } }).to_string());
    let answer = Play::ok(format!("data: {answer}\n\n"));
    let model = Server::playing([answer.clone(), refusal, answer]).await;
    let host = Server::playing([TOKEN, FILE_KEY, FILE_KEY].map(|key| Play::ok(format!("{COOKIE} {key}")))).await;

    let header = format!("--header=Authorization: Bearer {TOKEN}");
    let calls: [(&[&str], i32); 3] = [
        (
            &[
                "run",
                ".",
                "-p",
                "hi",
                "--json",
                "--profile=emp-script-ai",
                &header,
                "--record=a.json",
                "--report=a.html",
            ],
            0,
        ),
        (&["run", ".", "-p", "hi", "--verbose", &header, "--record=b.json", "--report=b.html"], 1),
        (&["test", ".", "--junit=junit.xml", "--html=suite.html"], 0),
    ];
    for (number, (args, status)) in calls.into_iter().enumerate() {
        let mut command = sandbox.command(args);
        command.args(["--trust", "--model=m", "--llm-url", &model.url, "--host-base", &host.url]);
        command.env("MODE_STUDIO_API_KEY", KEY).env("OPENAI_API_KEY", KEY).env("MODE_STUDIO_SECRET_COOKIE", COOKIE);
        let finished = Finished::of(&mut command);
        assert_eq!(finished.status, status, "{finished:?}");
        sandbox.write(&format!("terminal-{number}.txt"), finished.stdout + &finished.stderr);
    }

    assert_eq!(model.seen()[2].header("authorization"), Some(&*format!("Bearer {KEY}")));
    assert_eq!(host.seen()[0].header("authorization"), Some(&*format!("Bearer {TOKEN}")));
    assert_eq!((host.seen()[1].header("cookie"), host.seen()[1].header("x-api-key")), (Some(COOKIE), Some(FILE_KEY)));
    assert!(model.seen()[0].body.contains("MODE_STUDIO_LANG=en"), "the command should have listed its variables");

    let mut leaks = Vec::new();
    for path in sandbox.all_files().into_iter().filter(|path| !path.ends_with("modes.xml")) {
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        leaks.extend(
            [KEY, &COOKIE[4..], TOKEN, FILE_KEY].into_iter().filter(|s| text.contains(s)).map(|s| (path.clone(), s)),
        );
    }
    assert_eq!(leaks, []);
    // The model is sent what the endpoint answered, as in production. A command never learns the model's key.
    assert!(model.seen().iter().all(|request| request.body.contains(COOKIE) && !request.body.contains(KEY)));
}
