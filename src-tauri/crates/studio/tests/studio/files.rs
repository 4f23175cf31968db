use crate::support::Bench;
use serde_json::{Value, json};
use std::fs;

const XML: &str = "<modes>\n<mode name=\"行程\" description=\"为客人安排每天的景点和酒店\"/>\n</modes>\n";

/// Plays the editor's part for one file: it keeps the text in UTF-16 and sends changes.
pub struct Editor<'b> {
    bench: &'b Bench,
    file: &'static str,
    text: Vec<u16>,
    opened: Value,
}

impl<'b> Editor<'b> {
    pub fn open(bench: &'b Bench, file: &'static str) -> Self {
        let opened = bench.call("files.open_document", json!([file])).unwrap();
        Self { bench, file, text: opened["text"].as_str().unwrap().encode_utf16().collect(), opened }
    }

    pub fn apply(&mut self, changes: Value) -> Value {
        for change in changes.as_array().unwrap().iter().rev() {
            let [from, to] = ["from", "to"].map(|end| change[end].as_u64().unwrap() as usize);
            self.text.splice(from..to, change["insert"].as_str().unwrap().encode_utf16());
        }
        self.bench.call("files.edit_document", json!([self.file, changes, self.text.len()])).unwrap()
    }

    pub fn replace(&mut self, old: &str, new: &str) -> Value {
        let old: Vec<_> = old.encode_utf16().collect();
        let from = self.text.windows(old.len()).position(|window| window == old).unwrap();
        self.apply(json!([{ "from": from, "to": from + old.len(), "insert": new }]))
    }

    pub fn status(&mut self) -> Value {
        self.apply(json!([]))
    }

    pub fn save(&self) -> Value {
        self.bench.call("files.save_document", json!([self.file])).unwrap()
    }

    fn wait_for_disk(&mut self, kind: &str) -> Value {
        self.bench.wait_until(|| self.status()["disk"]["kind"] == kind);
        self.status()
    }
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
}

pub fn gbk(text: &str) -> Vec<u8> {
    encoding_rs::GBK.encode(text).0.into_owned()
}

#[test]
fn every_encoding_and_line_ending_is_saved_as_it_was_found() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        gbk,
    ];
    let bench = Bench::with_files(&[]);
    for (encode, ending) in encodings.into_iter().flat_map(|encode| [(encode, "\n"), (encode, "\r\n")]) {
        let original = XML.replace('\n', ending);
        bench.write("a.xml", encode(&original));
        let mut editor = Editor::open(&bench, "a.xml");
        assert_eq!(editor.opened["text"], XML);
        editor.save();
        assert_eq!(bench.read("a.xml"), encode(&original));
        editor.replace("行程", "旅行");
        editor.save();
        assert_eq!(bench.read("a.xml"), encode(&original.replace("行程", "旅行")));
        bench.call("files.close_document", json!(["a.xml"])).unwrap();
    }
}

#[test]
fn mixed_line_endings_survive_on_lines_that_were_not_edited() {
    let bench = Bench::with_files(&[("a.txt", "one\r\ntwo\nthree\r")]);
    let mut editor = Editor::open(&bench, "a.txt");
    assert_eq!(editor.replace("two", "2")["edited"], true);
    assert_eq!(editor.replace("2", "two")["edited"], false);
    editor.save();
    assert_eq!(bench.read("a.txt"), b"one\r\ntwo\nthree\r");
    editor.replace("one", "一");
    editor.save();
    assert_eq!(bench.read("a.txt"), "一\r\ntwo\nthree\r".as_bytes());
}

#[test]
fn a_character_that_gbk_lacks_stops_the_save_until_the_encoding_is_changed() {
    let bench = Bench::with_files(&[]);
    bench.write("a.xml", gbk(XML));
    let mut editor = Editor::open(&bench, "a.xml");
    editor.replace("行程", "行程😀");
    assert_eq!(editor.save(), json!({ "kind": "unencodable", "character": "😀", "from": 22, "to": 24 }));
    assert_eq!(bench.read("a.xml"), gbk(XML));

    bench.call("files.set_format", json!(["a.xml", "UTF-8", false, false])).unwrap();
    assert_eq!(editor.save()["kind"], "saved");
    assert_eq!(bench.read("a.xml"), XML.replace("行程", "行程😀").as_bytes());
}

#[test]
fn edits_that_do_not_fit_are_refused() {
    let bench = Bench::with_files(&[("a.txt", "😀 text")]);
    let editor = Editor::open(&bench, "a.txt");
    let past_the_end = json!(["a.txt", [{ "from": 40, "to": 42, "insert": "" }], 5]);
    assert_eq!(bench.call("files.edit_document", past_the_end).unwrap_err().code, "out-of-step");
    editor.save();
    assert_eq!(bench.read("a.txt"), "😀 text".as_bytes());
}

#[test]
fn other_areas_see_unsaved_text_until_it_is_dropped() {
    let bench = Bench::with_files(&[("a.xml", XML)]);
    let names = || bench.studio.workspace().unwrap().project().entry_names();
    Editor::open(&bench, "a.xml").replace("行程", "旅行");
    assert_eq!(names(), ["旅行"]);
    bench.call("files.close_document", json!(["a.xml"])).unwrap();
    assert_eq!(names(), ["行程"]);
}

#[cfg(unix)]
#[test]
fn a_save_goes_through_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let bench = Bench::with_files(&[("../elsewhere/real.xml", XML)]);
    let real = bench.path("../elsewhere/real.xml");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, bench.path("a.xml")).unwrap();
    let mut editor = Editor::open(&bench, "a.xml");
    editor.replace("行程", "旅行");
    editor.save();
    assert!(bench.path("a.xml").is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), XML.replace("行程", "旅行"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    fs::write(&real, XML).unwrap();
    bench.wait_until(|| !bench.events("DiskChanged").is_empty());
}

#[test]
fn an_unedited_file_follows_a_save_by_renaming() {
    let bench = Bench::with_files(&[("a.txt", "一\n😀\nthree\nfour")]);
    let mut editor = Editor::open(&bench, "a.txt");
    bench.write("a.txt.new", "一\r\n😀\r\n3\r\nfour\r\n");
    fs::rename(bench.path("a.txt.new"), bench.path("a.txt")).unwrap();
    editor.wait_for_disk("changed");
    assert_eq!(bench.events("DiskChanged")[0]["file"], "a.txt");

    let changes = bench.call("files.reload_edits", json!(["a.txt", true])).unwrap();
    assert_eq!(changes[0]["from"], 5, "the lines before are left alone");
    let status = editor.apply(changes);
    assert_eq!(String::from_utf16(&editor.text).unwrap(), "一\n😀\n3\nfour\n");
    assert_eq!((&status["edited"], &status["disk"]["kind"]), (&json!(false), &json!("same")));
    assert_eq!(status["format"]["crlf"], true);
}

#[test]
fn only_the_version_that_the_user_saw_can_be_overwritten() {
    let bench = Bench::with_files(&[("a.txt", "base")]);
    let mut editor = Editor::open(&bench, "a.txt");
    editor.replace("base", "mine");
    bench.write("a.txt", "theirs");
    assert_eq!(editor.save()["kind"], "conflict");
    assert!(bench.call("files.reload_edits", json!(["a.txt", true])).unwrap().is_null());

    let seen = editor.status()["disk"]["fingerprint"].clone();
    bench.write("a.txt", "theirs, again");
    bench.call("files.keep_mine", json!(["a.txt", seen])).unwrap();
    assert_eq!(editor.save()["kind"], "conflict");
    assert_eq!(bench.read("a.txt"), b"theirs, again");

    bench.call("files.keep_mine", json!(["a.txt", editor.status()["disk"]["fingerprint"]])).unwrap();
    assert_eq!(editor.save()["kind"], "saved");
    assert_eq!(bench.read("a.txt"), b"mine");
}

#[test]
fn a_deleted_file_keeps_its_text_and_can_be_saved_again() {
    let bench = Bench::with_files(&[("folder/a.txt", "text")]);
    let mut editor = Editor::open(&bench, "folder/a.txt");
    fs::remove_dir_all(bench.path("folder")).unwrap();
    editor.wait_for_disk("missing");
    assert_eq!(editor.save()["kind"], "saved");
    assert_eq!(bench.read("folder/a.txt"), b"text");
}

#[test]
fn a_draft_comes_back_and_knows_whether_the_disk_moved_on() {
    let mut bench = Bench::with_files(&[("a.txt", "base"), ("b.txt", "base")]);
    for file in ["a.txt", "b.txt"] {
        Editor::open(&bench, file).replace("base", "draft");
    }
    bench.studio.refresh();
    bench.write("b.txt", "theirs");
    assert_eq!(bench.restart()["workspace"]["drafts"], json!(["a.txt", "b.txt"]));

    let [a, b] = ["a.txt", "b.txt"].map(|file| Editor::open(&bench, file));
    assert_eq!((&a.opened["text"], &a.opened["recovered"]), (&json!("draft"), &json!(true)));
    assert_eq!(a.save()["kind"], "saved");
    assert_eq!((&b.opened["text"], &b.save()["kind"]), (&json!("draft"), &json!("conflict")));

    bench.call("files.close_document", json!(["b.txt"])).unwrap();
    assert_eq!(bench.restart()["workspace"]["drafts"], json!([]));
}

#[test]
fn files_are_made_and_renamed_only_inside_the_workspace_and_never_over_another() {
    let bench = Bench::with_files(&[("a.txt", "a"), ("b.txt", "b"), ("logo.png", "\0\0")]);
    let code = |name, arguments| bench.call(name, arguments).unwrap_err().code;
    assert_eq!(code("files.create_file", json!(["a.txt", null])), "file-exists");
    assert_eq!(code("files.rename_file", json!(["a.txt", "b.txt"])), "file-exists");
    assert_eq!(code("files.create_file", json!(["../c.txt", null])), "outside-workspace");
    assert_eq!(code("files.open_document", json!([bench.path("a.txt")])), "outside-workspace");
    assert_eq!(code("files.open_document", json!(["logo.png"])), "not-text");

    bench.call("files.rename_file", json!(["a.txt", "notes/a.txt"])).unwrap();
    bench.call("files.delete_file", json!(["logo.png"])).unwrap();
    let view = bench.events("WorkspaceChanged").pop().unwrap();
    let paths: Vec<_> = view["view"]["files"].as_array().unwrap().iter().map(|entry| &entry["path"]).collect();
    assert_eq!(paths, ["notes", "notes/a.txt", "b.txt"]);
}

#[test]
fn a_copy_can_be_saved_elsewhere() {
    let bench = Bench::with_files(&[("a.txt", "base")]);
    Editor::open(&bench, "a.txt").replace("base", "unsaved");
    bench.will_pick(bench.path("../copy.txt"));
    bench.call("files.save_copy", json!(["a.txt"])).unwrap();
    assert_eq!((bench.read("a.txt"), bench.read("../copy.txt")), (b"base".into(), b"unsaved".into()));
}

#[test]
fn a_list_of_mode_files_in_the_settings_follows_the_tree() {
    let bench = Bench::with_files(&[("a.xml", XML), ("studio.toml", "files = [\"a.xml\"]\n")]);
    let listed = || bench.studio.workspace().unwrap().settings().files.clone().unwrap();
    let template = bench.call("editor.list_templates", json!([])).unwrap()[0]["id"].clone();
    bench.call("files.create_file", json!(["b.xml", template])).unwrap();
    bench.call("files.rename_file", json!(["a.xml", "c.xml"])).unwrap();
    assert_eq!(listed(), ["c.xml", "b.xml"]);
    bench.call("files.delete_file", json!(["c.xml"])).unwrap();
    assert_eq!(bench.studio.workspace().unwrap().project().entry_names(), ["b"]);
}

#[test]
fn a_folder_is_renamed_and_deleted_with_its_listed_files_and_stays_where_there_is_no_trash() {
    let settings = "files = [\"old/a.xml\", \"older.xml\"]\n";
    let bench = Bench::with_files(&[("old/a.xml", XML), ("older.xml", "<modes/>"), ("studio.toml", settings)]);
    let listed = || bench.studio.workspace().unwrap().settings().files.clone().unwrap();
    assert_eq!(bench.call("files.rename_file", json!(["old", "old/in"])).unwrap_err().code, "inside-itself");
    bench.call("files.rename_file", json!(["old", "new"])).unwrap();
    assert_eq!(bench.call("files.trash_file", json!(["new"])).unwrap_err().code, "no-trash");
    assert_eq!(listed(), ["new/a.xml", "older.xml"]);
    assert_eq!(bench.read("new/a.xml"), XML.as_bytes());

    bench.call("files.delete_file", json!(["new"])).unwrap();
    assert_eq!(listed(), ["older.xml"]);
    assert!(!bench.path("new").exists());
}
