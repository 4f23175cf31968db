//! A credential reaches what it is sent to, and nothing that is kept or printed.

use super::*;
use mode_workspace::{Store, Workspace};
use std::path::PathBuf;

/// The files, other than the mode file itself, in which a text occurs.
fn files_holding(sandbox: &Sandbox, text: &str) -> Vec<PathBuf> {
    let holds = |path: &PathBuf| std::fs::read(path).unwrap().windows(text.len()).any(|bytes| bytes == text.as_bytes());
    sandbox.all_files().into_iter().filter(|path| !path.ends_with("modes.xml")).filter(holds).collect()
}

async fn keep_in_every_way(flow: &Flow, sandbox: &Sandbox, server: &Server, output: &str) {
    // While a connection is open, the journal stays beside the store.
    let store = Store::open(sandbox.store()).unwrap();
    let mut printed = flow.record(sandbox, server, output);

    let (workspace, run) = (Workspace::open(sandbox.root()).unwrap(), store.chat(CHAT).unwrap().unwrap());
    mode_suites::save_scenario(&workspace, &run, &Default::default()).unwrap();
    let failing = "[[turns]]\nmessage = \"first\"\nexpect.reply.equals = \"something else\"\n";
    sandbox.write("scenarios/failing.toml", failing);
    for report in [&["--junit=junit.xml", "--html=suite.html"][..], &["--json"]] {
        let mut command = sandbox.command(&["test", ".", &flow.given()]);
        printed.push(Finished::of(command.args(report).args(live_flags(server))));
        assert_eq!(printed.last().unwrap().status, 1, "{printed:?}");
    }
    for (number, finished) in printed.iter().enumerate() {
        sandbox.write(&format!("printed-{number}.txt"), format!("{}{}", finished.stdout, finished.stderr));
    }

    let distinctive = &flow.value[..15];
    for secret in [distinctive, "Ending", WRITTEN] {
        if let Some(path) = files_holding(sandbox, secret).first() {
            let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
            let at = text.find(secret).unwrap();
            let around = &text[text.floor_char_boundary(at.saturating_sub(200))..text.floor_char_boundary(at + 60)];
            panic!("{} holds {secret}: {around}", path.display());
        }
    }
    assert!(sandbox.all_files().iter().any(|path| path.to_string_lossy().ends_with("-wal")));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_planted_secret_is_in_no_byte_that_is_kept_or_printed(
        flow in flows(&["access_token", "password", "X_API_KEY"]),
        output in prop::sample::select(vec!["--verbose", "--json"]),
    ) {
        block_on(async {
            let (sandbox, server) = (flow.sandbox(), echoing_server().await);
            keep_in_every_way(&flow, &sandbox, &server, output).await;
            // The second turn, in a new process, sent the history with its real values.
            for seen in server.seen() {
                assert!(!format!("{seen:?}").contains("secret:") && !seen.line.contains("secret%3A"), "{seen:?}");
            }
        });
    }
}

#[test]
fn the_same_search_finds_a_value_that_is_no_credential() {
    let flow = Flow {
        sites: SITES[..11].into(),
        parameter: "key",
        value: "V4lue0123456789".into(),
        profile: ProfileId::Reference,
        streams: false,
    };
    block_on(async {
        let (sandbox, server) = (flow.sandbox(), echoing_server().await);
        flow.record(&sandbox, &server, "--json");
        let holding = files_holding(&sandbox, &flow.value);
        assert!(holding.contains(&sandbox.path("run.json")) && holding.contains(&sandbox.path("run.html")));
        assert!(holding.iter().any(|path| path.starts_with(sandbox.store())), "{holding:?}");
        assert!(!sandbox.read("run.json").contains("[secret:"));

        let other = sandbox.run(&["run", ".", "--replay=run.json", "--param=key=another"]);
        assert!(other.status == 1 && other.stderr.contains("Not as recorded"), "{other:?}");
    });
}

#[test]
fn a_basic_password_is_masked_as_it_was_sent_and_as_the_endpoint_decoded_it() {
    /// Of `user:` and the written credential.
    const BASE64: &str = "dXNlcjpXcjF0dGVuMG5seTRGaWxl";
    block_on(async {
        let echo =
            |seen: &Seen| Play::ok(json!({ "got": seen.header("authorization"), "decoded": WRITTEN }).to_string());
        let server = Server::responding(echo).await;
        let address = format!("{}/e", server.url);
        let in_header =
            format!(r#"url="{address}"><headers><header name="Authorization" value="Basic {BASE64}"/></headers>"#);
        let in_address = format!(r#"url="{}">"#, address.replace("://", &format!("://user:{WRITTEN}@")));
        for api in [in_header, in_address] {
            let step = r#"<step name="s"><prompts><prompt name="p" api="a"/></prompts></step>"#;
            let xml = format!(r#"<modes><mode name="m">{step}<apis><api name="a" {api}</api></apis></mode></modes>"#);
            let sandbox = Sandbox::with_files(&[("modes.xml", &xml), ("studio.toml", "replies = [{ text = 'ok' }]")]);
            let finished = sandbox.run(&["run", ".", "-p", "hi", "--trust", "--verbose", "--record=run.json"]);
            assert!(finished.stdout.contains(r#"{"got":"Basic [secret:"#), "{finished:?}");
            sandbox.write("printed.txt", finished.stdout);
            for secret in [WRITTEN, BASE64] {
                assert_eq!(files_holding(&sandbox, secret), [] as [PathBuf; 0], "{secret} of {api}");
            }
        }
    });
}
