//! What each release stored still opens. A folder under `released/` was written by that release, and never changes.

use crate::support::Bench;
use mode_debugger::share::RunFile;
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const CHAT: &str = "11111111-1111-4111-8111-111111111111";

fn releases() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/studio/released");
    let found: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!found.is_empty());
    found
}

fn with_workspace_of(release: &Path) -> Bench {
    let (bench, workspace) = (Bench::with_files(&[]), release.join("workspace"));
    for file in WalkDir::new(&workspace).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        bench.write(file.path().strip_prefix(&workspace).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    bench.call("files.open_workspace", json!([bench.path("")])).unwrap();
    bench
}

/// The second turn's request has the first turn's messages.
fn assert_goes_on(bench: &Bench, run: &Value) {
    bench.call("chat.open_run", json!([run])).unwrap();
    bench.call("chat.send_message", json!([{"message": "明天呢？"}, "run"])).unwrap();
    let update = bench.call("chat.chat_update", json!([null])).unwrap();
    let request = bench.call("debug.request_of", json!([update["rows"].as_array().unwrap().last().unwrap()["id"]]));
    let request = request.unwrap().to_string();
    for earlier in ["天气？", "晴天。", "sunny"] {
        assert!(request.contains(earlier), "{earlier} is not in {request}");
    }
}

fn with_store_of(release: &Path, edit: impl Fn(String) -> String) -> Bench {
    let mut bench = with_workspace_of(release);
    let (data, root) = (bench.path("../released"), dunce::canonicalize(bench.path("")).unwrap());
    let dump = fs::read_to_string(release.join("store.sql")).unwrap().replace("WORKSPACE", root.to_str().unwrap());
    fs::create_dir(&data).unwrap();
    let store = rusqlite::Connection::open(data.join("studio.db")).unwrap();
    store.execute_batch(&format!("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF; {}", edit(dump))).unwrap();
    drop(store);
    assert_eq!(bench.restart_on(data)["storeFault"], Value::Null);
    bench.call("files.open_workspace", json!([root])).unwrap();
    bench
}

/// Adds what release 0.1.0 would have kept: a token that was bound to the query and echoed in the reply, a key in a
/// comment, and a mode file that the run did not use.
fn with_leaks(json: String) -> String {
    let unused = r#"</modes>\n<!-- <api name=\"old\" key=\"LEAKED-key-0123456789\"/> -->"},
        {"name": "other.xml", "text": "<modes><mode name=\"LEAKED\"/></modes>"#;
    let token =
        r#""bindings": [{"name": "access_token", "span": {"start": 0, "end": 0}, "value": "LEAKED-0123456789"}, "#;
    let leaky = json.replace("</modes>", unused).replace(r#""bindings": ["#, token).replace(r#""bindings":["#, token);
    assert!(leaky.contains("access_token") && leaky.contains("other.xml"));
    leaky.replace("晴天。", "晴天。LEAKED-0123456789")
}

#[test]
fn what_the_first_release_should_not_have_kept_is_in_no_byte_of_the_store() {
    let release = releases().into_iter().find(|release| release.ends_with("0.1.0")).unwrap();
    let deleted = "INSERT INTO drafts VALUES ('gone', 'LEAKED, and then deleted', ''); DELETE FROM drafts;";
    let bench = with_store_of(&release, |dump| with_leaks(dump) + deleted);
    bench.write("run.json", with_leaks(fs::read_to_string(release.join("run.json")).unwrap()));
    bench.will_pick(bench.path("run.json"));
    let imported = bench.call("runs.import_runs", json!([])).unwrap();
    for file in fs::read_dir(bench.path("../released")).unwrap().map(|entry| entry.unwrap().path()) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).to_uppercase();
        assert!(!text.contains("LEAKED"), "{}", file.display());
    }
    for run in [&json!(CHAT), &imported[0]["id"]] {
        assert_eq!(bench.call("runs.export_contents", json!([run])).unwrap()["masked"], json!(["access_token"]));
        assert_goes_on(&bench, run);
    }
}

#[test]
fn a_damaged_record_does_not_keep_a_store_from_being_upgraded() {
    for release in releases() {
        let bench = with_store_of(&release, |dump| dump + "UPDATE turns SET record = '{' WHERE run = 1;");
        let store = mode_workspace::Store::open(&bench.path("../released")).unwrap();
        assert!(store.run(CHAT).unwrap().damage().next().unwrap().en.contains("turn 1"));
        assert_goes_on(&bench, &json!(CHAT));
    }
}

#[test]
fn a_store_keeps_its_chats_tests_and_comparisons() {
    for release in releases() {
        let bench = with_store_of(&release, |dump| dump);
        let stored = mode_workspace::Store::open(&bench.path("../released")).unwrap().run(CHAT).unwrap();
        let exported = RunFile::read(&release.join("run.json")).unwrap();
        assert!(RunFile::of(&stored) == exported, "the store and the run file were written from one chat");
        assert_eq!(exported.contents().written, [("ASKED".to_owned(), 1)]);
        assert_eq!(bench.call("suites.grid_results", json!([1, null])).unwrap()["totals"][0]["tally"]["passed"], 1);
        // It was run with no judge, so both replies are there and none of their verdicts.
        let comparison = bench.call("suites.grid_report", json!([2, 1])).unwrap();
        assert_eq!(comparison["lacksOnlyVerdicts"], true);
        assert_eq!(comparison["gaps"].as_array().unwrap().len(), 1);
        assert!(comparison["gaps"][0]["en"].as_str().unwrap().starts_with("4 of 4 verdicts are missing"));
        assert_goes_on(&bench, &json!(CHAT));
    }
}

#[test]
fn a_run_file_is_imported_and_goes_on() {
    for release in releases() {
        let bench = with_workspace_of(&release);
        bench.will_pick(release.join("run.json"));
        assert_goes_on(&bench, &bench.call("runs.import_runs", json!([])).unwrap()[0]["id"]);
    }
}

#[test]
fn a_workspace_keeps_its_scenarios_and_comparisons() {
    for release in releases() {
        let listing = with_workspace_of(&release).call("suites.list_suites", json!([])).unwrap();
        assert_eq!(listing["suites"][0]["error"], Value::Null);
        assert_eq!(listing["suites"][0]["cases"].as_array().unwrap().len(), 1);
        assert_eq!(listing["comparisons"], json!(["ab/profiles.toml"]));
    }
}
