use crate::loopback::Server;
use crate::support::{Lab, PLAIN, live, problems, says};
use mode_suites::{Acceptance, Batch, Plan};
use mode_workspace::StageOptions;

async fn accept(lab: &Lab, seen: Option<&Batch>) -> Acceptance {
    lab.plan(StageOptions::default()).unwrap().accept(seen).await.unwrap()
}

#[tokio::test]
async fn every_kind_of_change_to_saved_chats_is_accepted_at_once() {
    let lab = Lab::with_example("travel");
    for messages in [&["杭州3日研学，20人，2027年4月10日出发"][..], &["成都2日团建，12人", "2027年6月12日"]]
    {
        lab.save(&lab.chat(StageOptions::default(), messages).await);
    }
    for (file, old, new, kind) in [
        ("modes.xml", "不得编造编号或价格", "随意发挥", "prompts"),
        ("modes.xml", "\"city=@city", "\"town=@city", "requests"),
        ("modes.xml", "\"town=@city", "\"town=@city&amp;v=2", "requests"),
        ("modes.xml", "v=2", "v=@nobody", "findings"),
        ("studio.toml", "record = \"day\"", "record = \"enj\"", "written"),
        ("studio.toml", "closing = \"prices\"", "closing = \"gn\"", "reply"),
        ("scenarios/成都2日团建-12人.toml", "steps = [", "steps = [\"gone\", ", "steps"),
        ("scenarios/成都2日团建-12人.toml", "city = \"成都\" } }", "city = \"昆明\" } }", "tools"),
        ("scenarios/成都2日团建-12人.toml", "people = \"12\"", "people = 13", "params"),
        ("scenarios/成都2日团建-12人.toml", "complete = true", "complete = false", "complete"),
        ("scenarios/成都2日团建-12人.toml", "asks = true", "asks = false", "asks"),
        ("scenarios/成都2日团建-12人.toml", "findings = []", "findings = [\"mended\"]", "findings"),
    ] {
        lab.replace(file, old, new);
        let seen = lab.test().await;
        let misses: Vec<_> = seen.attempts.iter().flat_map(|attempt| &attempt.misses).collect();
        assert!(misses.iter().any(|miss| miss.expectation == kind), "{new}: {misses:?}");
        assert!(misses.iter().all(|miss| miss.acceptable), "{new}: {misses:?}");
        let acceptance = accept(&lab, Some(&seen)).await;
        assert_eq!((acceptance.accepted.len() as u32, acceptance.notices), (seen.tally().failed, vec![]));
        assert_eq!(problems(&lab.test().await), [""; 0], "{new}");
    }
    // The accepted warning is allowed, not expected.
    lab.replace("modes.xml", "@nobody", "3");
    assert_eq!(problems(&lab.test().await), [""; 0]);
}

#[tokio::test]
async fn a_new_step_gets_a_snapshot_and_a_removed_one_loses_its_own() {
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("studio.toml", "replies = [{ text = 'ok' }]")]);
    lab.save(&lab.chat(StageOptions::default(), &["Hi"]).await);
    lab.replace("modes.xml", "\"answer\"", "\"respond\"");
    accept(&lab, None).await;
    assert_eq!(problems(&lab.test().await), [""; 0]);
    lab.replace("modes.xml", "brief", "kind");
    assert!(problems(&lab.test().await)[0].starts_with("The prompt of respond differs"));
}

const SET: &str = "# Ours.\r
replies = [{ text = 'ok' }]\r
\r
[[cases]] # first\r
message = 'One'\r
expect.steps = [\r
  # before\r
  'gone', # going\r
  'answer', # stays\r
]\r
expect.reply.equals   = 'old' # 旧的\r
\r
[[cases]]\r
[[cases.turns]]\r
message = 'Two'\r
expect = { steps = [], reply = { contains = 'mine' } }\r
";

#[tokio::test]
async fn comments_layout_encoding_and_what_a_person_claims_are_kept() {
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/set.toml", &format!("\u{feff}{SET}"))]);
    accept(&lab, None).await;
    let expected = SET.replace("'gone', ", "").replace("'old'", "\"ok\"").replace("[]", "[\"answer\"]");
    assert_eq!(lab.read("scenarios/set.toml"), format!("\u{feff}{expected}"));
    let batch = lab.test().await;
    assert!(matches!(&batch.attempts[1].misses[..], [left] if !left.acceptable && left.message.en.contains("mine")));
}

#[tokio::test]
async fn what_is_shared_in_a_sheet_unseen_or_unsaved_is_not_accepted() {
    let shared = "replies = [{ text = 'ok' }]\nexpect.steps = ['old']\n[[cases]]\nmessage = 'One'\n";
    let sheet = "message,scripted_reply,equals\nHi,ok,old\n";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", shared), ("scenarios/b.csv", sheet)]);
    assert_eq!(accept(&lab, None).await.notices.len(), 2);
    assert_eq!([lab.read("scenarios/a.toml"), lab.read("scenarios/b.csv")], [shared, sheet]);

    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("studio.toml", "replies = [{ text = 'ok' }]")]);
    let file = lab.save(&lab.chat(StageOptions::default(), &["Hi"]).await);
    lab.replace("modes.xml", "brief", "kind");
    let seen = lab.test().await;
    lab.replace("modes.xml", "kind", "rude");
    assert!(accept(&lab, Some(&seen)).await.notices[0].en.contains("in another way than was shown"));
    assert!(lab.read("scenarios/snapshots/hi/1-1.txt").contains("brief"));

    let mut plan = lab.plan(StageOptions::default()).unwrap();
    plan.sides[0].workspace = lab.workspace().with_text(&file, format!("# typed\n{}", lab.read(&file)).into());
    assert_eq!(plan.accept(None).await.unwrap_err().code, "unsaved-scenario");
}

#[tokio::test]
async fn updating_or_accepting_with_a_live_model_leaves_a_scenario_that_passes_offline() {
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("studio.toml", "replies = [{ text = 'ok' }]")]);
    lab.save(&lab.chat(StageOptions::default(), &["One", "Two"]).await);
    let server = Server::playing([says("another answer"), says("and another")]).await;
    lab.replace("modes.xml", "brief", "kind");
    lab.run(&Plan { update_snapshots: true, ..lab.plan(live(&server)).unwrap() }).await;
    assert_eq!((problems(&lab.test().await), server.seen().len()), (vec![], 2));

    lab.replace("modes.xml", "kind", "warm");
    lab.plan(live(&server)).unwrap().accept(None).await.unwrap();
    assert_eq!((problems(&lab.test().await), server.seen().len()), (vec![], 2));
}

#[tokio::test]
async fn a_case_with_no_stand_ins_takes_its_snapshots_from_the_live_run() {
    let case = "message = 'Hi'\nexpect.reply.snapshot = 'scenarios/a.txt'";
    let lab = Lab::with_files(&[("modes.xml", PLAIN), ("scenarios/a.toml", case)]);
    let server = Server::playing([says("live")]).await;
    lab.run(&Plan { update_snapshots: true, ..lab.plan(live(&server)).unwrap() }).await;
    assert_eq!(lab.read("scenarios/a.txt"), "live\n");
}
