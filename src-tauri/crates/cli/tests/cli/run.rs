use crate::loopback::{Play, Server};
use crate::support::{Finished, Sandbox};
use serde_json::{Value, json};

const CHAT: &str = "--request-id=0b9c1f52-6f0e-4c57-8d11-2a7e3c9d4b60";
const HANGZHOU: &str = "--prompt=杭州3日研学，20人，2027年4月10日出发";
const SECRET: &str = "sk-written-in-the-file";

const CALLER: &str = r#"<modes><mode name="m"><step name="s"><prompts>
  <prompt name="rules" role="system">Be brief.</prompt><prompt name="data" api="orders"/>
</prompts></step><apis><api name="orders" url="@EWA.HOST_BASE/orders?token=sk-written-in-the-file" key="sk-written-in-the-file">
  <headers><header name="Authorization" value="Bearer sk-written-in-the-file"/></headers>
</api></apis></mode></modes>"#;

fn caller() -> Sandbox {
    Sandbox::with_files(&[("modes.xml", CALLER), ("studio.toml", "[[replies]]\ntext = 'Done.'")])
}

fn cards(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let text = sandbox.read(file);
    let after = text.split("class=\"example-card\"").skip(1);
    after.map(|rest| format!("--prompt={}", rest.split(['>', '<']).nth(1).unwrap())).collect()
}

#[test]
fn every_card_of_the_examples_plays_offline_under_both_profiles() {
    for (example, file) in [("travel", "modes.xml"), ("crm-lead", "modes.xml"), ("travel-desk", "desk.xml")] {
        let sandbox = Sandbox::with_example(example);
        let cards = cards(&sandbox, file);
        assert!(cards.len() >= 2);
        for card in cards {
            for profile in ["--profile=reference", "--profile=emp-script-ai"] {
                let turn = sandbox.run(&["run", ".", &card, profile, "--json"]).json();
                assert_eq!(turn["error"], Value::Null, "{card} {profile}");
                let reply = turn["reply"].as_str().unwrap();
                assert!(reply.contains("</") || reply == "请确认：出发日期？", "{card} {profile}: {reply}");
            }
        }
    }
}

#[test]
fn the_gate_asks_for_the_date_and_the_next_call_goes_on() {
    let travel = Sandbox::with_example("travel");
    let first = travel.run(&["run", "modes.xml", CHAT, "--prompt=成都2日团建，12人", "--json"]).json();
    assert_eq!((&first["reply"], &first["actions"]), (&json!("请确认：出发日期？"), &json!([])));
    let second = travel.run(&["run", "modes.xml", CHAT, "--prompt=2027年6月12日", "--json"]).json();
    assert_eq!(second["params"], json!({"people": "12", "start_date": "2027-06-12", "trip_type": "TEAM"}));
    assert_eq!(second["actions"], json!([{"name": "saveTrip", "input": second["reply"]}]));
    assert!(second["complete_html"].as_str().unwrap().contains("12 人，2027-06-12 出发"));
    assert_eq!((&second["turn"], &second["answered_by"]), (&json!(2), &json!("standIn")));
}

#[test]
fn the_readable_output_shows_each_stage_in_order() {
    let shown = Sandbox::with_example("travel").run(&["run", ".", HANGZHOU]).stdout;
    let stages =
        ["hidden step check", "✓ people", "tool weather", "@city (tool argument): 杭州", "SQL services", "model plan"];
    let mut rest = shown.as_str();
    for stage in stages.into_iter().chain(["<gn>", "answered by: a stand-in", "action saveTrip", "written to days"]) {
        rest = rest.split_once(stage).unwrap_or_else(|| panic!("no {stage} in order in\n{shown}")).1;
    }
}

#[test]
fn a_reply_is_never_invented() {
    let turn = Sandbox::with_example("travel").run(&["run", ".", "--prompt=去火星", "--json"]);
    assert_eq!((turn.status, &turn.json()["reply"], &turn.json()["error_code"]), (1, &Value::Null, &json!("no-reply")));
}

#[test]
fn a_wrong_call_has_status_2_and_names_its_cause() {
    let sandbox = caller();
    for (flag, code) in
        [("--request-id=req-17", "bad-request-id"), ("--now=yesterday", "bad-time"), ("--data=absent.sql", "io")]
    {
        let turn = sandbox.run(&["run", "modes.xml", "--prompt=hi", flag, "--json"]);
        assert_eq!((turn.status, &turn.json()["error_code"]), (2, &json!(code)));
    }
}

#[test]
fn a_file_runs_the_same_however_it_was_saved() {
    let travel = Sandbox::with_example("travel");
    let sent = || {
        let turn = travel.run(&["run", ".", HANGZHOU, "--now=2027-01-02T09:00:00+08:00", CHAT, "--json"]).json();
        std::fs::remove_dir_all(travel.store()).unwrap();
        let events = turn["events"].as_array().unwrap();
        events.iter().map(|event| event["detail"]["effect"].clone()).collect::<Vec<_>>()
    };
    let (clean, text) = (sent(), travel.read("modes.xml"));
    for (encoding, bom) in [("UTF-8", true), ("UTF-16LE", true), ("GBK", false)] {
        let format = mode_syntax::edge::FileFormat { encoding, bom, crlf: true };
        travel.write("modes.xml", mode_syntax::edge::encode(&text, format).unwrap());
        assert!(sent() == clean, "{encoding}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_called_without_trust() {
    let (sandbox, server) = (caller(), Server::playing([Play::ok("[]")]).await);
    let host = format!("--host-base={}", server.url);
    let refused = sandbox.run(&["run", "modes.xml", "--prompt=hi", &host, "--json"]);
    assert_eq!((refused.status, &refused.json()["error_code"], server.connections()), (1, &json!("not-trusted"), 0));
    assert_eq!(sandbox.run(&["run", "modes.xml", "--prompt=hi", &host, "--trust", "--quiet"]).stdout, "Done.\n");
    assert_eq!(server.seen()[0].header("x-api-key"), Some(SECRET));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recording_holds_no_secret_replays_with_no_call_and_names_the_first_difference() {
    let (sandbox, server) = (caller(), Server::playing([Play::ok("[17]")]).await);
    let host = format!("--host-base={}", server.url);
    let cookie = format!("--header=Cookie: id={SECRET}");
    let args = [
        "run",
        "modes.xml",
        "--prompt=hi",
        &host,
        &cookie,
        "--trust",
        "--record=run.json",
        "--report=run.html",
        "--json",
    ];
    let recorded = sandbox.run(&args);
    let stored = std::fs::read(sandbox.store().join("studio.db")).unwrap();
    for text in [
        &recorded.stdout,
        &sandbox.read("run.json"),
        &sandbox.read("run.html"),
        &String::from_utf8_lossy(&stored).into(),
    ] {
        assert!(text.contains("Be brief.") && !text.contains(SECRET));
    }

    let elsewhere = Sandbox::with_files(&[("modes.xml", CALLER), ("run.json", &sandbox.read("run.json"))]);
    let replay = || elsewhere.run(&["run", "modes.xml", "--replay=run.json", "--json"]);
    assert_eq!((replay().status, &replay().json()["reply"], server.seen().len()), (0, &json!("Done."), 1));

    elsewhere.replace("modes.xml", "Be brief.", "Be bold.");
    let Finished { status, stdout, .. } = replay();
    assert_eq!(status, 1);
    assert!(stdout.contains("messages[0] (system) differs from character 5"), "{stdout}");

    elsewhere.write("modes.xml", CALLER.replace(r#"<prompt name="data" api="orders"/>"#, ""));
    assert_eq!(replay().json()["error_code"], "replay-mismatch");
}

#[test]
fn a_child_chat_sees_what_the_user_told_its_parent() {
    let modes = r#"<modes><mode name="m"><step name="s" multiOnlyUserMsg="true"><prompts><prompt name="p">P</prompt></prompts></step></mode></modes>"#;
    let sandbox = Sandbox::with_files(&[("modes.xml", modes), ("studio.toml", "[[replies]]\ntext = 'ok'")]);
    sandbox.run(&["run", ".", CHAT, "--prompt=first"]);
    let parent = CHAT.replace("request-id", "parent");
    let shown = sandbox.run(&["run", ".", &parent, "--prompt=second", "--profile=emp-script-ai"]).stdout;
    assert!(shown.contains("第1轮用户输入：first"), "{shown}");
}

#[test]
fn a_reply_cannot_command_the_terminal() {
    let sandbox = caller();
    sandbox.write("studio.toml", "[[replies]]\ntext = \"a\\u001b]0;title\\u0007b\"\n[[apis]]\nname = 'orders'");
    assert_eq!(sandbox.run(&["run", ".", "--prompt=hi", "--quiet"]).stdout, "a\u{fffd}]0;title\u{fffd}b\n");
}

#[test]
fn an_imported_chat_goes_on_under_its_own_request_id() {
    let sandbox = Sandbox::with_example("crm-lead");
    let id = CHAT.trim_start_matches("--request-id=");
    sandbox.write("rows.csv", format!("AI_UID,AIM_ROLE,AIM_MSG\n{id},user,Earlier note\n{id},assistant,Filed\n"));
    assert_eq!(sandbox.run(&["import", "rows.csv"]).stdout, format!("{CHAT}  crm-lead, turns: 1\n"));
    let shown = sandbox.run(&["run", ".", CHAT, "--prompt=Sample Foods"]).stdout;
    assert!(shown.starts_with("turn 2") && shown.contains("Earlier note"), "{shown}");
}
