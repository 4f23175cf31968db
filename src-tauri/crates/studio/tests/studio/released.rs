//! What each release stored still opens. A folder under `released/` was written by that release, and never changes.

use crate::support::Bench;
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

#[test]
fn a_store_keeps_its_chats_tests_and_comparisons() {
    for release in releases() {
        let mut bench = with_workspace_of(&release);
        let (data, root) = (bench.path("../released"), dunce::canonicalize(bench.path("")).unwrap());
        let dump = fs::read_to_string(release.join("store.sql")).unwrap().replace("WORKSPACE", root.to_str().unwrap());
        fs::create_dir(&data).unwrap();
        let store = rusqlite::Connection::open(data.join("studio.db")).unwrap();
        store.execute_batch(&format!("PRAGMA foreign_keys = OFF; {dump}")).unwrap();
        assert_eq!(bench.restart_on(data)["storeFault"], Value::Null);
        bench.call("files.open_workspace", json!([root])).unwrap();

        assert_eq!(bench.call("suites.test_results", json!([1])).unwrap()["tally"]["passed"], 1);
        assert_eq!(bench.call("suites.ab_report", json!([2])).unwrap()["isWhole"], true);
        assert_goes_on(&bench, &json!(CHAT));
    }
}

#[test]
fn a_run_file_is_imported_and_goes_on() {
    for release in releases() {
        let bench = with_workspace_of(&release);
        bench.will_pick(release.join("run.json"));
        assert_goes_on(&bench, &bench.call("runs.import_runs", json!([])).unwrap()[0]);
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
