//! The file tree: what it lists, and making and renaming files in it.

use crate::files::Editor;
use crate::support::Bench;
use serde_json::{Value, json};
use std::fs;

const XML: &str = "<modes><mode name=\"shop\"/></modes>";

fn reopen(bench: &Bench) -> Value {
    bench.call("files.open_workspace", json!([bench.path("")])).unwrap()["view"].take()
}

#[test]
fn a_name_typed_without_its_ending_keeps_it() {
    let bench = Bench::with_files(&[]);
    let call = |name, arguments| bench.call(name, arguments).unwrap();
    assert_eq!(call("files.create_file", json!(["订单", "chat"])), "订单.xml");
    assert_eq!(call("files.rename_file", json!(["订单.xml", "sales\\订单 v1.2"])), "sales/订单 v1.2.xml");
    assert_eq!(call("files.rename_file", json!(["sales", "销售"])), "销售");
    assert_eq!(bench.studio.workspace().unwrap().project().entry_names(), ["订单"]);
    assert_eq!(call("files.rename_file", json!(["销售/订单 v1.2.xml", "old.bak"])), "old.bak");

    bench.will_pick(bench.path("../退款"));
    assert_eq!(call("files.pick_new_file", json!(["chat"])), json!(bench.path("../退款.xml")));
}

#[test]
fn unsaved_text_goes_with_a_renamed_file() {
    let mut bench = Bench::with_files(&[("old/a.txt", "saved")]);
    Editor::open(&bench, "old/a.txt").replace("saved", "unsaved");
    bench.call("files.rename_file", json!(["old", "new"])).unwrap();
    assert_eq!(bench.read("new/a.txt"), b"saved");
    assert_eq!(bench.restart()["workspace"]["drafts"], json!(["new/a.txt"]));
    Editor::open(&bench, "new/a.txt").save();
    assert_eq!(bench.read("new/a.txt"), b"unsaved");
}

#[test]
fn in_a_huge_folder_the_workspaces_own_files_are_listed_and_followed() {
    let bench = Bench::with_files(&[("modes.xml", XML), ("studio.toml", ""), ("src/deep/down/more.xml", "<modes/>")]);
    bench.call("files.close_workspace", json!([])).unwrap();
    fs::create_dir(bench.path("assets")).unwrap();
    for number in 0..20_001 {
        fs::File::create(bench.path(&format!("assets/{number}"))).unwrap();
    }
    let view = reopen(&bench);
    assert_eq!(view["hasMoreFiles"], true);
    let files = view["files"].as_array().unwrap();
    let last: Vec<_> = files[files.len() - 6..].iter().map(|entry| &entry["path"]).collect();
    assert_eq!(last, ["src", "src/deep", "src/deep/down", "src/deep/down/more.xml", "modes.xml", "studio.toml"]);

    bench.write("modes.xml", XML.replace("shop", "store"));
    bench.write("src/deep/new.xml", XML);
    bench.wait_until(|| bench.studio.workspace().unwrap().project().entry_names() == ["store", "shop"]);
}

#[test]
fn what_a_killed_save_left_is_removed_but_not_a_save_that_is_going_on() {
    let bench = Bench::with_files(&[("a.xml", XML), (".mode-studio-notes.txt", "mine")]);
    let going_on = fs::File::create(bench.path(".mode-studio-Busy00")).unwrap();
    going_on.lock().unwrap();
    going_on.set_len(1).unwrap();
    bench.write("scenarios/.mode-studio-aB3dE9", "half");
    reopen(&bench);
    let left = ["scenarios/.mode-studio-aB3dE9", ".mode-studio-Busy00", ".mode-studio-notes.txt"];
    assert_eq!(left.map(|file| bench.path(file).exists()), [false, true, true]);
}

#[test]
fn paths_follow_a_renamed_folder_in_open_and_closed_files() {
    let files = [
        ("a.xml", XML),
        ("data/rows.csv", "ID\n1"),
        ("studio.toml", "data = ['./data'] # rows\n"),
        ("scenarios/a.toml", "[[queries]]\r\nname = 'q'\r\nfile = 'data/rows.csv'\r\n"),
        ("scenarios/b.toml", "message = 'saved'\nqueries = [{ name = 'q', file = 'data/rows.csv' }]\n"),
    ];
    let bench = Bench::with_files(&files);
    Editor::open(&bench, "scenarios/b.toml").replace("saved", "typed");
    bench.call("files.rename_file", json!(["data", "tom's"])).unwrap();
    assert_eq!(bench.read("studio.toml"), b"data = [\"tom's\"] # rows\n");
    assert_eq!(bench.read("scenarios/a.toml"), b"[[queries]]\r\nname = 'q'\r\nfile = \"tom's/rows.csv\"\r\n");
    let unsaved = bench.studio.workspace().unwrap().files().read("scenarios/b.toml").unwrap();
    assert_eq!(&*unsaved, "message = 'typed'\nqueries = [{ name = 'q', file = \"tom's/rows.csv\" }]\n");
    assert_eq!(bench.read("scenarios/b.toml"), files[4].1.as_bytes());
}
