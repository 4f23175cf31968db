//! The store grows with what is new, and shrinks when that is deleted.

use crate::support::{chat, folder, say};
use mode_workspace::{Run, StageOptions, Store, Workspace};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::path::Path;
use tempfile::TempDir;

const REPLY: &str = "[[replies]]\ntext = 'Noted.'";

fn mode(name: &str, prompt: &str) -> String {
    let prompt = format!(r#"<prompt name="p" role="system">{prompt}</prompt>"#);
    format!(r#"<modes><mode name="{name}"><step name="s"><prompts>{prompt}</prompts></step></mode></modes>"#)
}

fn workspace(prompt: &str) -> (TempDir, Workspace) {
    let root = folder(&[("a.xml", &mode("m", prompt)), ("studio.toml", REPLY)]);
    let workspace = Workspace::open(root.path()).unwrap();
    (root, workspace)
}

fn new_store() -> (TempDir, Store) {
    let folder = TempDir::new().unwrap();
    let store = Store::open(folder.path()).unwrap();
    (folder, store)
}

/// The database, its log and any journal, as they are while the store is open.
fn bytes_in(folder: &Path) -> Vec<u8> {
    std::fs::read_dir(folder).unwrap().flat_map(|entry| std::fs::read(entry.unwrap().path()).unwrap()).collect()
}

fn copies_of(text: &str, folder: &Path) -> usize {
    String::from_utf8_lossy(&bytes_in(folder)).matches(text).count()
}

fn flush(store: &Store) {
    store.read(|db| db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")).unwrap();
}

/// What its tables and indexes hold, without the room left in their pages.
fn payload(store: &Store) -> i64 {
    let sql = "SELECT sum(payload) FROM dbstat WHERE name <> 'sqlite_schema'";
    store.read(|db| db.query_row(sql, [], |row| row.get(0))).unwrap()
}

#[tokio::test]
async fn a_chat_takes_room_in_proportion_to_its_turns() {
    let ((_root, workspace), (_data, store)) = (workspace(&"Be brief. ".repeat(50)), new_store());
    let mut run = Run::new(&workspace, None).unwrap();
    let mut sizes = Vec::new();
    for turn in 1..=90 {
        say(&mut run, &workspace, StageOptions::default(), &format!("Question {turn}")).await;
        store.save_run(&run).unwrap();
        if turn % 30 == 0 {
            sizes.push(payload(&store));
        }
    }
    let (second, third) = (sizes[1] - sizes[0], sizes[2] - sizes[1]);
    assert!(third < second * 105 / 100 && third < sizes[0] * 3 / 2, "{sizes:?}");
    assert!(store.run(&run.id).unwrap() == run);
}

#[tokio::test]
async fn a_prompt_is_stored_once_however_many_requests_and_runs_hold_it() {
    let ((_root, workspace), (data, store)) = (workspace(&format!("{} MARKER", "Be brief. ".repeat(20))), new_store());
    for _ in 0..3 {
        store.save_run(&chat(&workspace, &["one", "two", "three"]).await).unwrap();
    }
    flush(&store);
    assert_eq!(copies_of("MARKER", data.path()), 2, "in the mode file, and as a text of its own");
}

#[tokio::test]
async fn a_run_keeps_the_files_that_it_can_reach_each_version_once() {
    let router = r#"<modes><routerMode name="r" default="fallback"><route>Caller</route></routerMode></modes>"#;
    let caller = mode("caller", "P").replace("</mode>", r#"<tools><tool name="t" useMode="inner"/></tools></mode>"#);
    let root = folder(&[
        ("caller.xml", &caller),
        ("fallback.xml", &mode("fallback", "P")),
        ("inner.xml", &mode("inner", "UNCHANGED")),
        ("other.xml", &mode("other", "UNRELATED")),
        ("router.xml", router),
        ("studio.toml", &format!("mode = 'r'\n{REPLY}")),
    ]);
    let (workspace, (data, store)) = (Workspace::open(root.path()).unwrap(), new_store());
    for edit in 0..5 {
        let edited = workspace.with_text("fallback.xml", mode("fallback", &format!("Edit {edit}")).into());
        let run = chat(&edited, &["hi"]).await;
        let names: Vec<_> = run.sources[0].iter().map(|source| &*source.name).collect();
        assert_eq!(names, ["caller.xml", "fallback.xml", "inner.xml", "router.xml"]);
        store.save_run(&run).unwrap();
    }
    flush(&store);
    assert_eq!([copies_of("UNCHANGED", data.path()), copies_of("UNRELATED", data.path())], [1, 0]);
}

#[tokio::test]
async fn deleting_erases_the_text_returns_the_space_and_spares_what_is_shared() {
    let ((_root, workspace), (data, store)) = (workspace(&"Be brief. ".repeat(20)), new_store());
    let kept = chat(&workspace, &["stays"]).await;
    store.save_run(&kept).unwrap();
    flush(&store);
    let before = bytes_in(data.path()).len();
    let doomed = chat(&workspace, &["private", &"private ".repeat(50_000)]).await;
    store.save_run(&doomed).unwrap();
    assert!(copies_of("private", data.path()) > 40_000);

    store.delete_runs(&[doomed.id]).unwrap();
    assert_eq!(copies_of("private", data.path()), 0);
    assert!(bytes_in(data.path()).len() < before + 20_000);
    assert!(store.run(&kept.id).unwrap() == kept);
}

#[tokio::test]
async fn a_value_that_turns_out_to_be_a_credential_is_erased_from_earlier_turns() {
    const TOKEN: &str = "tok-0123456789";
    let ((_root, workspace), (data, store)) = (workspace("P"), new_store());
    let mut run = chat(&workspace, &[&format!("my token is {TOKEN}")]).await;
    store.save_run(&run).unwrap();
    assert!(copies_of(TOKEN, data.path()) > 0);

    let options = StageOptions { params: [("access_token".into(), TOKEN.into())].into(), ..StageOptions::default() };
    say(&mut run, &workspace, options, "again").await;
    store.save_run(&run).unwrap();
    assert_eq!((run.rewrites, copies_of(TOKEN, data.path())), (1, 0));
    assert!(store.run(&run.id).unwrap() == run);
}

#[tokio::test]
async fn a_damaged_record_is_named_and_its_chat_goes_on() {
    let damages = [
        ("UPDATE turns SET record = '{' WHERE number = 1", "record of turn 1"),
        ("UPDATE turns SET record = x'ff' WHERE number = 2", "record of turn 2"),
        ("UPDATE turns SET sources = '[[\"a.xml\", 999]]' WHERE number = 1", "mode files of turn 1"),
        ("UPDATE messages SET message = '', digest = x'' WHERE number = 2", "Message 3"),
        ("UPDATE run_states SET chat = 'x'", "saved parameters"),
        ("UPDATE run_states SET writes = 'x'", "rows that this chat wrote"),
        ("UPDATE texts SET text = char(1) || id || char(1) WHERE text LIKE '\"Be brief%'", "record of turn 1"),
    ];
    for (damage, named) in damages {
        let ((_root, workspace), (_data, store)) = (workspace(&"Be brief. ".repeat(20)), new_store());
        let original = chat(&workspace, &["one", "two"]).await;
        store.save_run(&original).unwrap();
        store.write(|db| db.execute(damage, [])).unwrap();

        let mut run = store.run(&original.id).unwrap();
        assert!(run.damage().any(|message| message.en.contains(named)), "{damage}");
        say(&mut run, &workspace, StageOptions::default(), "three").await;
        store.save_run(&run).unwrap();
        let stored = store.run(&run.id).unwrap();
        let messages: Vec<_> = stored.turns.iter().map(|turn| turn.input.message.as_str()).collect();
        assert_eq!((messages, stored.turns[2].outcome.reply.as_deref()), (vec!["one", "two", "three"], Some("Noted.")));
    }
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = [
        "\"",
        "\\",
        "\u{1}",
        "\u{1}7\u{1}",
        "{\"role\":",
        "],\"",
        "\"rows\":[",
        "}",
        "杭州",
        "a long, plain run of words ",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_comes_back_as_it_was_stored(messages in prop::collection::vec(awkward_text(), 1..4)) {
        let ((_root, workspace), store) = (workspace("P"), Store::in_memory());
        let messages: Vec<&str> = messages.iter().map(String::as_str).collect();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let run = runtime.block_on(chat(&workspace, &messages));
        store.save_run(&run).unwrap();
        prop_assert!(store.run(&run.id).unwrap() == run);
    }
}
