//! On every path that writes a file, its bytes are in the encoding that it declares.

use crate::files::{Editor, gbk};
use crate::support::Bench;
use serde_json::json;

fn xml(encoding: &str, name: &str) -> String {
    format!("<?xml version=\"1.0\" encoding=\"{encoding}\"?>\n<modes><mode name=\"{name}\"/></modes>\n")
}

#[test]
fn chinese_typed_into_a_gbk_file_that_was_all_ascii_is_saved_as_gbk() {
    let bench = Bench::with_files(&[("a.xml", &xml("GBK", "visa"))]);
    let mut editor = Editor::open(&bench, "a.xml");
    editor.replace("visa", "签证");
    editor.save();
    assert_eq!(bench.read("a.xml"), gbk(&xml("GBK", "签证")));
    assert_eq!(bench.studio.workspace().unwrap().project().entry_names(), ["签证"]);
}

#[test]
fn a_draft_of_a_deleted_file_is_saved_as_it_declares() {
    let mut bench = Bench::with_files(&[("a.xml", &xml("GBK", "visa"))]);
    Editor::open(&bench, "a.xml").replace("visa", "行程");
    bench.studio.refresh();
    std::fs::remove_file(bench.path("a.xml")).unwrap();
    bench.restart();
    Editor::open(&bench, "a.xml").save();
    assert_eq!(bench.read("a.xml"), gbk(&xml("GBK", "行程")));
}

#[test]
fn a_copy_has_the_files_encoding_or_else_declares_utf8() {
    let bench = Bench::with_files(&[("a.xml", &xml("GBK", "visa"))]);
    let copy = || {
        bench.will_pick(bench.path("../copy.xml"));
        bench.call("files.save_copy", json!(["a.xml"])).unwrap();
        bench.read("../copy.xml")
    };
    let mut editor = Editor::open(&bench, "a.xml");
    editor.replace("visa", "行程");
    assert_eq!(copy(), gbk(&xml("GBK", "行程")));
    editor.replace("行程", "😀");
    assert_eq!(copy(), xml("UTF-8", "😀").as_bytes());
}

#[test]
fn a_declaration_that_is_typed_converts_the_file() {
    let bench = Bench::with_files(&[("a.xml", &xml("UTF-8", "行程"))]);
    let mut editor = Editor::open(&bench, "a.xml");
    assert_eq!(editor.replace("UTF-8", "GBK")["format"]["encoding"], "GBK");
    editor.save();
    assert_eq!(bench.read("a.xml"), gbk(&xml("GBK", "行程")));
}

#[test]
fn a_declaration_that_was_false_already_is_corrected_and_the_editor_follows() {
    let bench = Bench::with_files(&[("a.xml", &xml("GBK", "行程"))]);
    let mut editor = Editor::open(&bench, "a.xml");
    editor.replace("行程", "旅行");
    assert_eq!(editor.save(), json!({ "kind": "redeclared", "encoding": "UTF-8" }));
    assert_eq!(bench.read("a.xml"), xml("UTF-8", "旅行").as_bytes());
    let status = editor.apply(bench.call("files.catch_up_edits", json!(["a.xml"])).unwrap());
    assert_eq!((&status["edited"], &status["behind"]), (&json!(false), &json!(false)));
}
