use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};

const MODES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../modes");

/// The status, output and errors of modectl, run in the examples' folder.
fn modectl(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_modectl"));
    command.args(arguments).current_dir(MODES).envs([("MODE_STUDIO_LANG", "en"), ("MODE_STUDIO_KEYCHAIN", "off")]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_selector_gives_texts_for_people_or_programs() {
    let reply = "<day>a\u{1b}[2J<day>b</day>";
    let (status, output, errors) = modectl(&["extract", "-", "--select=day day, day:has(day)"], reply);
    assert_eq!((status, output.as_str()), (0, "a\u{fffd}[2Jb\nb\n"));
    assert!(errors.contains("1:1: <day> is never closed"), "{errors}");
    assert_eq!(modectl(&["extract", "-", "--select=day day", "--json"], reply), (0, "[\"b\"]\n".into(), String::new()));
    assert_eq!(modectl(&["extract", "-"], "<day><rq>1</rq></day>").1, "day 1\n  rq 1\n");
}

#[test]
fn a_reply_reads_alike_however_it_was_saved() {
    let gbk = b"<gn>\xba\xbc\xd6\xdd\xce\xf7\xba\xfe\r\n\xc8\xfd\xc8\xd5\xd3\xce</gn>".as_slice();
    for bytes in [gbk, "\u{feff}<gn>杭州西湖\r\n三日游</gn>".as_bytes()] {
        assert_eq!(modectl(&["extract", "-", "--select=gn"], bytes).1, "杭州西湖 三日游\n");
    }
}

#[test]
fn object_finds_json_and_refuses_what_was_cut_off() {
    let (status, output, errors) = modectl(&["extract", "-", "--object"], "Sure [1]:\n```json\n{\"a\": 1,}\n```");
    assert_eq!((status, parsed(&output)), (0, json!({"a": 1})));
    assert!(errors.contains("Stripped a code fence") && errors.contains("trailing comma"), "{errors}");
    for reply in ["[{\"a\": 1}, {\"a\"", "No."] {
        let (status, output, _) = modectl(&["extract", "-", "--object", "--json"], reply);
        assert_eq!((status, output.as_str()), (1, ""));
    }
}

#[test]
fn a_shape_comes_from_the_workspace() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("studio.toml"),
        "[shapes.s]\nfields.level = { allowed = ['LOW'], default = 'LOW' }",
    )
    .unwrap();
    let arguments = ["extract", "-", "--shape=s", "--json", "--workspace", folder.path().to_str().unwrap()];
    for (reply, expected) in [("{\"level\": \"low\"}", 0), ("Sorry.", 1)] {
        let (status, output, _) = modectl(&arguments, reply);
        assert_eq!((status, &parsed(&output)["value"]), (expected, &json!({"level": "LOW"})));
    }
}

#[test]
fn a_rule_gives_rows_csv_and_java() {
    let with = |format| modectl(&["extract", "crm-lead/replies/fair.md", "--rule=leads", format], "").1;
    assert_eq!(parsed(&with("--json"))[1]["needs"], json!([{"product_id": 530, "seats": 1}]));
    assert_eq!(with("--csv").lines().count(), 4);
    assert!(with("--java").contains("scope.select(\"lead\")"));
}

#[test]
fn each_examples_bad_reply_fails_its_checks_and_a_sound_one_passes() {
    let store = tempfile::tempdir().unwrap();
    let (store, id) = (format!("--store={}", store.path().display()), "11111111-1111-4111-8111-111111111111");
    let prompt = "--prompt=杭州3日研学，20人，2027年4月10日出发";
    assert_eq!(modectl(&["run", "travel/modes.xml", prompt, &store, "--request-id", id], "").0, 0);
    let check = |file| modectl(&["extract", file, "--checks=trip", "--run", id, &store], "");
    let (status, output, _) = check("travel/replies/hangzhou.md");
    assert!(status == 0 && output.lines().all(|line| line.starts_with('✓')), "{output}");
    let (status, output, _) = check("travel/samples/bad-reply.md");
    assert!(status == 1 && output.contains("999 is not in services"), "{output}");
    assert_eq!(modectl(&["extract", "crm-lead/replies/call.md", "--checks=leads"], "").0, 0);
    assert_eq!(modectl(&["extract", "crm-lead/samples/bad-reply.md", "--checks=leads"], "").0, 1);
}

#[test]
fn a_wrong_call_names_its_cause() {
    for (arguments, cause) in [
        (["extract", "missing.md", "--json"], "missing.md"),
        (["extract", "crm-lead/replies/call.md", "--select=lead >"], "a name is missing"),
        (["extract", "crm-lead/replies/call.md", "--rule=x"], "only leads"),
    ] {
        let (status, _, errors) = modectl(&arguments, "");
        assert!(status == 2 && errors.contains(cause), "{errors}");
    }
}
