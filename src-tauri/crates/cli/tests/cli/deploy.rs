//! `modectl check --deploy`, and the steps that a workspace declares for its page.

use crate::check::CLEAN;
use crate::support::{Sandbox, repository};

const OLD_CHAT: &str = "00000000-0000-4000-8000-000000000001";
const NEW_CHAT: &str = "00000000-0000-4000-8000-000000000002";

fn with_file_by_the_manual() -> Sandbox {
    let text = std::fs::read_to_string(repository().join("tests/deploying/repairs.xml")).unwrap();
    Sandbox::with_files(&[("repairs.xml", &text)])
}

#[test]
fn the_verdict_is_grouped_by_consequence_and_sets_the_status() {
    let report = with_file_by_the_manual().run(&["check", "--deploy"]);
    let place = |part: &str| report.stdout.find(part).unwrap_or_else(|| panic!("no {part} in {}", report.stdout));
    let order = [
        "== Breaks the chat",
        "error[stream-mismatch]: The user gets no reply to the first message",
        "stream.jsp?mode=chat&step=export&",
        "== Changes what the model sees",
        "== Costs money",
        "== Cosmetic",
        "provider key",
        "Not safe to deploy",
    ];
    assert!(order.map(place).is_sorted(), "{}", report.stdout);
    assert_eq!(report.status, 1);

    let clean = Sandbox::with_files(&[("a.xml", CLEAN)]).run(&["check", "--deploy", "--json"]);
    assert_eq!((clean.status, clean.stdout.trim()), (0, "[]"));
    assert!(clean.stderr.contains("provider key") && clean.stderr.contains("Safe to deploy"), "{clean:?}");
}

#[test]
fn what_was_not_read_is_never_called_safe() {
    let sandbox = Sandbox::with_files(&[("a.xml", CLEAN)]);
    let missing = sandbox.run(&["check", "--deploy", "a.xml", "gone.xml"]);
    assert!(missing.status == 2 && !missing.stdout.contains("Safe"), "{missing:?}");
    sandbox.write("studio.toml", "profil = 1");
    let broken = sandbox.run(&["check", "--deploy"]);
    assert!(broken.status == 1 && broken.stdout.contains("error[bad-settings]"), "{broken:?}");
}

#[test]
fn a_plain_check_warns_of_a_broken_chat_until_a_profile_is_chosen() {
    let sandbox = with_file_by_the_manual();
    let warns = |more: &[&str]| sandbox.run(&[&["check"], more].concat()).stdout.contains("warning[stream-mismatch]");
    assert_eq!([warns(&[]), warns(&["--profile=reference"])], [true, false]);
    sandbox.write("studio.toml", "profile = \"reference\"");
    assert!(!warns(&[]));
}

#[test]
fn rewrites_leave_only_what_the_page_must_send() {
    let sandbox = with_file_by_the_manual();
    let rules = "--fix-all=stream-mismatch,inner-call-reply,body-placeholder,complete-may-not-fire";
    let left = sandbox.run(&["check", "--deploy", "--json", rules]).json();
    let breaking: Vec<_> = left.as_array().unwrap().iter().filter(|it| it["consequence"] == "breaks-chat").collect();
    assert_eq!(breaking.len(), 1, "{breaking:?}");
    assert!(breaking[0]["request"].as_str().unwrap().contains("step=export"));

    sandbox.write("studio.toml", "[page.chat]\nrequested_steps = [\"export\"]");
    let safe = sandbox.run(&["check", "--deploy"]);
    assert!(safe.status == 0 && safe.stdout.contains("assumes that the page requests step=export"), "{safe:?}");
}

#[test]
fn a_run_sends_the_declared_step_and_a_recording_its_own() {
    let step = |name: &str| format!(r#"<step name="{name}"><prompts><prompt name="p">P</prompt></prompts></step>"#);
    let modes = format!(r#"<modes><mode name="m">{}{}</mode></modes>"#, step("a"), step("b"));
    let settings = r#"profile = "emp-script-ai"
        replies = [{ step = "a", text = "from a" }, { step = "b", text = "from b" }]"#;
    let sandbox = Sandbox::with_files(&[("m.xml", &modes), ("studio.toml", settings)]);
    let run = |chat: &str, more: &[&str]| {
        let finished =
            sandbox.run(&[&["run", "m.xml", "--prompt", "hi", "--request-id", chat, "--json"], more].concat());
        finished.json()["reply"].as_str().unwrap().to_owned()
    };
    assert_eq!([run(OLD_CHAT, &[]), run(OLD_CHAT, &["--record", "old.json"])], ["from a", "from a"]);

    sandbox.write("studio.toml", format!("{settings}\n[page.m]\nlater_step = \"b\""));
    assert_eq!(
        [run(NEW_CHAT, &[]), run(NEW_CHAT, &[]), run(NEW_CHAT, &["--step", "a"])],
        ["from a", "from b", "from a"]
    );
    let replayed = sandbox.run(&["run", "m.xml", "--replay", "old.json"]);
    assert!(replayed.status == 0 && !replayed.stdout.contains("from b"), "{replayed:?}");
}
