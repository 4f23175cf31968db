//! What a suite costs the store, and what a slow query costs a suite.

use crate::loopback::Server;
use crate::support::{Lab, live, problems, says};
use mode_suites::{Batch, Plan, history};
use mode_workspace::StageOptions;

const ENDLESS: &str = "with n(i) as (select 1 union all select i + 1 from n) select count(*) from n";

fn mode(name: &str, sql: &str) -> String {
    let step = r#"<step name="s"><prompts><prompt name="p" sqlRef="q"/></prompts></step>"#;
    format!(r#"<mode name="{name}">{step}<sqls><sql name="q">{sql}</sql></sqls></mode>"#)
}

fn texts_in(lab: &Lab) -> Vec<String> {
    let all = "SELECT text FROM texts UNION ALL SELECT record FROM turns UNION ALL SELECT writes FROM run_states";
    lab.store.read(|db| db.prepare(all)?.query_map([], |row| row.get(0))?.collect()).unwrap()
}

#[tokio::test]
async fn written_works_on_a_large_table_and_none_of_it_is_stored() {
    let rows =
        "with n(i) as (select 1 union all select i + 1 from n where i < 100001) insert into BIG select 'old' from n";
    let lab = Lab::with_files(&[
        ("modes.xml", &format!("<modes>{}</modes>", mode("m", "insert into BIG values (@prompt)"))),
        ("big.sql", &format!("create table BIG (NOTE varchar(9)); {rows}")),
        ("studio.toml", "data = ['big.sql']\n[[replies]]\ntext = 'ok'"),
        (
            "scenarios/a.toml",
            "message = 'new'\nexpect.written = [{ table = 'BIG', count = 1, rows = [{ NOTE = 'new' }] }]",
        ),
    ]);
    assert_eq!(problems(&lab.test().await), Vec::<&str>::new());
    assert!(texts_in(&lab).concat().len() < 20_000);
}

#[tokio::test]
async fn a_slow_query_holds_up_neither_another_case_nor_stop() {
    let server = Server::playing([says("done")]).await;
    let lab = Lab::with_files(&[
        ("modes.xml", &format!("<modes>{}{}</modes>", mode("slow", ENDLESS), mode("quick", "select 1 as N"))),
        ("scenarios/a.toml", "mode = 'slow'\nmessage = 'hi'"),
        ("scenarios/b.toml", "mode = 'quick'\nmessage = 'hi'\nexpect.reply.contains = 'done'"),
    ]);
    let plan = Plan { concurrency: 2, ..lab.plan(live(&server)).unwrap() };
    let mut batch = Batch::start(&plan, &lab.store, "", serde_json::Value::Null).unwrap();
    let first_result = tokio::sync::Notify::new();
    batch.run(&plan, &lab.store, |_| first_result.notify_one(), first_result.notified()).await.unwrap();
    // The slow case would have ended first, with a timeout, had it kept the thread.
    let ended: Vec<_> = batch.attempts.iter().map(|attempt| attempt.reply.as_str()).collect();
    assert_eq!(ended, ["done"]);
}

#[tokio::test]
async fn the_bodies_of_a_chats_requests_share_their_messages() {
    let server = Server::playing(vec![says("ok"); 4]).await;
    let turns: String =
        ["MARKER", "b", "c", "d"].map(|message| format!("[[turns]]\nmessage = '{message} and more'\n")).concat();
    let lab = Lab::with_files(&[
        ("modes.xml", &format!("<modes>{}</modes>", mode("m", "select 1 as N"))),
        ("scenarios/a.toml", &turns),
    ]);
    lab.run(&lab.plan(live(&server)).unwrap()).await;
    assert_eq!(texts_in(&lab).iter().filter(|text| text.contains(r#"\"MARKER and more\""#)).count(), 1);
}

#[tokio::test]
async fn the_text_of_pruned_and_deleted_batches_is_erased() {
    let lab = Lab::with_files(&[
        ("modes.xml", &format!("<modes>{}</modes>", mode("m", "select 1 as N"))),
        ("studio.toml", "[[replies]]\ntext = 'ok'"),
    ]);
    let path = lab.store.read(|db| Ok(db.path().unwrap().to_owned())).unwrap();
    let is_on_disk = |text: &str| {
        let files = ["", "-wal"].map(|ending| std::fs::read(format!("{path}{ending}")).unwrap_or_default());
        String::from_utf8_lossy(&files.concat()).contains(text)
    };
    let test = async |message: &str| {
        lab.write("scenarios/a.toml", format!("message = '{message}'"));
        lab.run(&lab.plan(StageOptions::default()).unwrap()).await.info.id
    };
    test("oldest words").await;
    let deleted = test("deleted words").await;
    history::delete(&lab.store, deleted).unwrap();
    assert!(is_on_disk("oldest words") && !is_on_disk("deleted words"));
    for _ in 0..history::KEPT_BATCHES {
        test("later").await;
    }
    assert!(!is_on_disk("oldest words"));
}
