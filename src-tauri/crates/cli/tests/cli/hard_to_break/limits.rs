//! Input past each limit is refused with its cause, in a process that may use only 1.5 GB and 60 s of processor time.

use crate::support::{Finished, MODECTL, Sandbox};

fn capped(sandbox: &Sandbox, args: &[&str]) -> Finished {
    let caps = "ulimit -d 1500000; ulimit -t 60; exec \"$@\"";
    Finished::of(sandbox.program("sh").args(["-c", caps, "sh", MODECTL]).args(args))
}

#[track_caller]
fn assert_refused(finished: Finished, limit: &str) {
    let said = finished.stdout + &finished.stderr;
    assert!(matches!(finished.status, 1 | 2) && said.contains(limit), "{}: {:.600}", finished.status, said);
}

fn turn(prompt: &str, declarations: &str, files: &[(&str, &str)]) -> Finished {
    let sandbox = Sandbox::with_files(files);
    let step = format!("<step name=\"s\"><prompts><prompt name=\"p\" {prompt}/></prompts></step>");
    sandbox.write("m.xml", format!("<modes><mode name=\"m\">{step}{declarations}</mode></modes>"));
    capped(&sandbox, &["run", "m.xml", "--prompt=hi", "--quiet"])
}

#[test]
fn a_file_that_is_too_large_or_too_deep() {
    let sandbox = Sandbox::with_files(&[("deep.xml", &format!("<modes>{}", "<a>".repeat(1_000_000)))]);
    std::fs::File::create(sandbox.path("large.xml")).unwrap().set_len(8 << 30).unwrap();
    assert_refused(capped(&sandbox, &["check", "large.xml"]), "64 MB");
    assert_refused(capped(&sandbox, &["run", "large.xml", "--prompt=hi"]), "64 MB");
    assert_refused(capped(&sandbox, &["extract", "large.xml", "--select=a"]), " MB");
    assert_refused(capped(&sandbox, &["check", "deep.xml", "--json"]), "256");
}

#[test]
fn a_reply_that_is_too_deep() {
    let sandbox = Sandbox::with_files(&[("tags.md", &"<a1>".repeat(500_000)), ("json.md", &"[".repeat(500_000))]);
    assert_refused(capped(&sandbox, &["extract", "tags.md", "--select=a1"]), "2048");
    assert_refused(capped(&sandbox, &["extract", "json.md", "--object"]), "JSON");
}

#[test]
fn a_query_with_too_many_rows_or_no_end() {
    let endless = "with n(i) as (select 1 union all select i + 1 from n)";
    for (select, limit) in [("select i from n", "100000"), ("select max(i) as m from n", "5 s")] {
        let declared = format!("<sqls><sql name=\"q\">{endless} {select}</sql></sqls>");
        assert_refused(turn("sqlRef=\"q\"", &declared, &[]), limit);
    }
}

#[test]
fn a_script_that_never_ends_or_keeps_growing() {
    for (body, limit) in [
        ("for (;;);", "2 s"),
        ("for (const all = []; ; ) all.push(new ArrayBuffer(1e7));", "out of memory"),
        ("for (const text = 'x'.repeat(1e6); ; ) console.log(text);", "console.log"),
        ("for (const text = 'x'.repeat(1e5); ; ) studio.text(text);", "64 MB of text"),
    ] {
        let files =
            [("studio.toml", "[actions.a]\nscript = 'a.js'"), ("a.js", &format!("function main() {{ {body} }}"))];
        assert_refused(turn("action=\"a\"", "<actions><action name=\"a\"/></actions>", &files), limit);
    }
}

#[test]
fn a_model_that_asks_for_tools_without_end() {
    let calls = vec![r#"{"tool":"a","args":{}}"#; 50_000].join(",");
    let settings = format!("[[replies]]\nkind = 'tools'\ntext = '[{calls}]'\n[[apis]]\nname = 'a'\nbody = 'x'");
    let declared = "<apis><api name=\"a\" url=\"https://h.example/\"/></apis>";
    assert_refused(turn("apisCheck=\"true\"", declared, &[("studio.toml", &settings)]), "20000 events");
}

#[test]
fn steps_that_multiply_a_text() {
    let settings = format!(
        "[actions.a]\nsteps = [{{ text = 'x', as = 't' }}, {}]",
        "{ text = '{{t}}{{t}}', as = 't' },".repeat(60)
    );
    let declared = "<actions><action name=\"a\"/></actions>";
    assert_refused(turn("action=\"a\"", declared, &[("studio.toml", &settings)]), "64 MB of text");
}

#[test]
fn an_imported_chat_that_is_too_long() {
    let sandbox = Sandbox::with_files(&[("rows.csv", &format!("AIM_ROLE,AIM_MSG\n{}", "user,hi\n".repeat(10_001)))]);
    assert_refused(capped(&sandbox, &["import", "rows.csv"]), "10000");
}
