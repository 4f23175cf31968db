use crate::support::Bench;
use mode_studio_core::Order;
use serde_json::json;
use std::path::Path;

#[test]
fn the_generated_typescript_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../ui/src/api");
    let stale: Vec<_> = mode_studio_core::bindings::stale(&folder).into_iter().map(|(path, _)| path).collect();
    assert!(stale.is_empty(), "run `make bindings`: {stale:?}");
}

#[test]
fn a_wrong_call_is_a_fault() {
    let bench = Bench::with_files(&[]);
    assert_eq!(bench.call("files.nothing", json!([])).unwrap_err().code, "unknown-command");
    assert_eq!(bench.call("files.open_document", json!([7])).unwrap_err().code, "bad-argument");
    bench.call("files.close_workspace", json!([])).unwrap();
    assert_eq!(bench.call("files.open_document", json!(["a.xml"])).unwrap_err().code, "no-workspace");
}

#[test]
fn a_panic_in_a_command_leaves_the_studio_and_unsaved_text_alone() {
    let bench = Bench::with_files(&[("a.txt", "saved")]);
    bench.call("files.open_document", json!(["a.txt"])).unwrap();
    bench.call("files.replace_document", json!(["a.txt", "unsaved"])).unwrap();
    bench.break_the_window();
    assert_eq!(bench.call("app.quit", json!([])).unwrap_err().code, "panic");
    bench.call("files.save_document", json!(["a.txt"])).unwrap();
    assert_eq!(bench.read("a.txt"), b"unsaved");
}

#[test]
fn preferences_and_the_open_workspace_outlive_the_process() {
    let mut bench = Bench::with_files(&[("modes.xml", r#"<modes><mode name="one"/></modes>"#)]);
    bench.call("app.set_preference", json!(["lang", "\"zh\""])).unwrap();
    let startup = bench.restart();
    assert_eq!(startup["preferences"], json!([["lang", "\"zh\""]]));
    assert_eq!(startup["workspace"]["view"]["modes"][0]["name"], "one");

    bench.call("files.close_workspace", json!([])).unwrap();
    assert!(bench.restart()["workspace"].is_null());
    assert_eq!(bench.call("files.read_shelf", json!([])).unwrap()["recent"][0]["name"], "workspace");
}

#[test]
fn closing_asks_only_about_unsaved_text_and_never_waits_twice_for_a_hung_ui() {
    let bench = Bench::with_files(&[("a.txt", "saved")]);
    bench.call("files.open_document", json!(["a.txt"])).unwrap();
    assert!(!bench.studio.ask_before_closing());

    bench.call("files.replace_document", json!(["a.txt", "unsaved"])).unwrap();
    assert!(bench.studio.ask_before_closing());
    bench.call("app.close_request_seen", json!([])).unwrap();
    assert!(bench.studio.ask_before_closing());
    assert_eq!(bench.events("CloseRequested").len(), 2);
    assert!(!bench.studio.ask_before_closing());
}

#[test]
fn closing_waits_for_a_paused_turn_until_quit_has_stored_it() {
    let modes = r#"<modes><mode name="m"><step name="s"/></mode></modes>"#;
    let bench = Bench::with_files(&[("a.xml", modes), ("studio.toml", "profile = \"reference\"")]);
    let input = json!({ "mode": "m", "message": "unfinished", "step": null, "params": {} });
    std::thread::scope(|scope| {
        scope.spawn(|| bench.call("chat.send_message", json!([input, "debug"])).unwrap());
        bench.wait_until(|| bench.studio.ask_before_closing());
        bench.call("app.close_request_seen", json!([])).unwrap();
        bench.call("app.quit", json!([])).unwrap();
        assert!(!bench.studio.ask_before_closing());
        let runs = bench.call("runs.list_runs", json!([{ "text": "", "withTests": false, "limit": 9 }])).unwrap();
        assert_eq!(runs[0]["title"], "unfinished");
    });
}

#[test]
fn files_can_still_be_edited_when_the_store_is_refused() {
    let mut bench = Bench::with_files(&[("a.txt", "saved")]);
    bench.studio.store().write(|db| db.pragma_update(None, "user_version", 999)).unwrap();
    assert_eq!(bench.restart()["storeFault"]["code"], "newer-format");
    bench.call("files.open_workspace", json!([bench.path("")])).unwrap();
    bench.call("files.open_document", json!(["a.txt"])).unwrap();
    bench.call("files.replace_document", json!(["a.txt", "edited"])).unwrap();
    bench.call("files.save_document", json!(["a.txt"])).unwrap();
    assert_eq!(bench.read("a.txt"), b"edited");
}

#[test]
fn a_call_that_arrives_before_an_earlier_edit_waits_for_it() {
    let bench = Bench::with_files(&[("a.txt", "saved")]);
    bench.call("files.open_document", json!(["a.txt"])).unwrap();
    let save =
        bench.studio.call_in_order(Order { after: 1, holds: false }, "files.save_document", vec![json!("a.txt")]);
    let edit = async {
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        let values = vec![json!("a.txt"), json!("edited")];
        bench.studio.call_in_order(Order { after: 0, holds: true }, "files.replace_document", values).await
    };
    let (saved, edited) = tokio::runtime::Runtime::new().unwrap().block_on(async { tokio::join!(save, edit) });
    assert!(saved.is_ok() && edited.is_ok());
    assert_eq!(bench.read("a.txt"), b"edited");
}

#[test]
fn a_parameter_needs_a_name() {
    let bench = Bench::with_files(&[]);
    for name in ["", " ", "@"] {
        let change = json!({"kind": "parameter", "name": name, "value": "1"});
        assert_eq!(bench.call("chat.fork_run", json!([0, change, false, false])).unwrap_err().code, "no-name");
    }
}
