use crate::support::Bench;
use serde_json::{Value, json};

const MODES: &str = r#"<modes><mode name="shop" description="😀导购😀">
<step name="answer" description="回答"><prompts>
<prompt name="role" role="system">😀 @city @EWA.HOST_BASE @api_token</prompt><prompt name="stock" sqlRef="goodz"/>
</prompts></step>
<sqls><sql name="goods">SELECT 1</sql></sqls>
</mode></modes>"#;

const ROUTER: &str =
    r#"<modes><!-- 🚦 --><routerMode name="desk" default="shop"><route>shop</route></routerMode></modes>"#;

/// The UTF-16 offset at which `needle` starts.
fn at(text: &str, needle: &str) -> usize {
    text[..text.find(needle).unwrap()].encode_utf16().count()
}

fn covered(text: &str, range: &Value) -> String {
    let [from, to] = ["from", "to"].map(|end| range[end].as_u64().unwrap() as usize);
    String::from_utf16(&text.encode_utf16().collect::<Vec<_>>()[from..to]).unwrap()
}

fn all_covered(text: &str, ranges: &Value) -> Vec<String> {
    ranges.as_array().unwrap().iter().map(|range| covered(text, range)).collect()
}

#[test]
fn places_stay_exact_after_emoji_and_chinese() {
    let bench = Bench::with_files(&[("a.xml", MODES)]);
    let analysis = bench.call("editor.analyse_file", json!(["a.xml"])).unwrap();
    let gravest = &analysis["problems"]["shown"][0];
    assert_eq!((covered(MODES, gravest).as_str(), &gravest["line"]), ("goodz", &json!(3)));
    assert_eq!(all_covered(MODES, &analysis["marks"]), ["@city", "@EWA.HOST_BASE", "@api_token"]);

    let fixes = bench.call("editor.fixes_at", json!(["a.xml", at(MODES, "goodz")])).unwrap();
    let fix = fixes.as_array().unwrap().iter().find(|fix| fix["changes"][0]["insert"] == "goods").unwrap();
    assert_eq!(all_covered(MODES, &fix["changes"]), ["goodz"]);

    let start = MODES.find("SELECT").unwrap();
    let span = json!({ "start": start, "end": start + 6 });
    let located =
        bench.call("editor.locate", json!([[{ "file": "gone.xml", "span": span }, { "file": "a.xml", "span": span }]]));
    let located = located.unwrap();
    assert_eq!((&located[0], covered(MODES, &located[1]).as_str()), (&Value::Null, "SELECT"));
}

#[test]
fn a_rename_counts_in_each_file_by_itself() {
    let bench = Bench::with_files(&[("a.xml", MODES), ("b.xml", ROUTER)]);
    let renamed = bench.call("editor.rename_at", json!(["a.xml", at(MODES, "shop"), "store"])).unwrap();
    let changes = |file| {
        let own = renamed.as_array().unwrap().iter().filter(|found| found["file"] == file);
        own.map(|found| found["change"].clone()).collect()
    };
    assert_eq!(all_covered(MODES, &changes("a.xml")), ["shop"]);
    assert_eq!(all_covered(ROUTER, &changes("b.xml")), ["shop", "shop"]);
}

#[test]
fn the_window_has_the_problems_that_the_command_line_has() {
    let scenario = "message = \"😀\"\nexpect = { route = \"shpo\" }";
    let files = [("a.xml", MODES), ("studio.toml", "data = [\"gone\"]"), ("scenarios/a.toml", scenario)];
    let bench = Bench::with_files(&files);
    let survey = bench.call("editor.survey_workspace", json!([null])).unwrap();
    let workspace = mode_workspace::Workspace::open(&bench.path("")).unwrap();
    let checked = mode_editing::problems(&workspace, &workspace.analysis_settings(), &Default::default(), |_| true);
    let shown = survey["files"].as_array().unwrap().iter();
    let shown: Vec<_> = shown.map(|it| (it["file"].as_str().unwrap(), it["shown"].as_array().unwrap().len())).collect();
    assert_eq!(shown, checked.iter().map(|it| (it.name.as_str(), it.diagnostics.len())).collect::<Vec<_>>());
    assert_eq!(shown[..2], [("scenarios/a.toml", 1), ("studio.toml", 1)]);

    let fixes = bench.call("editor.fixes_at", json!(["scenarios/a.toml", at(scenario, "shpo")])).unwrap();
    assert_eq!(all_covered(scenario, &fixes[0]["changes"]), ["shpo"]);
    assert_eq!(fixes[0]["changes"][0]["insert"], "shop");
}

#[test]
fn of_two_copies_the_one_last_in_front_runs() {
    let copy = MODES.replace("answer", "copied");
    let bench = Bench::with_files(&[("a.xml", MODES), ("a_bak.xml", &copy), ("b.xml", ROUTER)]);
    let step_after = |file: &str| {
        bench.call("files.bring_to_front", json!([file])).unwrap();
        bench.call("chat.mode_inputs", json!(["shop"])).unwrap()["steps"][0].clone()
    };
    assert_eq!(["b.xml", "a_bak.xml", "b.xml", "a.xml"].map(step_after), ["answer", "copied", "copied", "answer"]);
}

#[test]
fn a_replacement_is_proposed_for_every_file() {
    let bench = Bench::with_files(&[("a.txt", "😀 用Price_1和price"), ("b.csv", "x\nPRICE,$1")]);
    let propose = |search: &str, replace: &str, [case_sensitive, whole_word, regexp]: [bool; 3]| {
        let asked = json!({
            "search": search, "replace": replace,
            "caseSensitive": case_sensitive, "wholeWord": whole_word, "regexp": regexp,
        });
        let found = bench.call("editor.replace_in_files", json!([asked]))?;
        let show = |it: &Value| format!("{}>{}", it["old"].as_str().unwrap(), it["change"]["insert"].as_str().unwrap());
        Ok::<_, mode_syntax::Fault>(found.as_array().unwrap().iter().map(show).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(propose("price", "$1", [false; 3]).unwrap(), "Price>$1 price>$1 PRICE>$1");
    assert_eq!(propose("price", "x", [true, false, false]).unwrap(), "price>x");
    assert_eq!(propose("price", "x", [false, true, false]).unwrap(), "price>x PRICE>x");
    assert_eq!(propose(r"price_(\d)", "$1st", [false, false, true]).unwrap(), "Price_1>1st");
    assert_eq!(propose("(", "", [false, false, true]).unwrap_err().code, "bad-pattern");
}

#[test]
fn hover_gives_a_placeholders_value_but_not_a_secret() {
    let settings = "profile = \"emp-script-ai\"\nhost_base = \"https://shop.example/app\"\n[params]\ncity = \"杭州\"\napi_token = \"hunter2\"\n";
    let bench = Bench::with_files(&[("a.xml", MODES), ("studio.toml", settings)]);
    let hover = |needle| bench.call("editor.hover_at", json!(["a.xml", at(MODES, needle)])).unwrap().to_string();
    assert!(hover("city").contains("杭州") && hover("city").contains("studio.toml"));
    assert!(hover("HOST_BASE").contains("https://shop.example/app"));
    assert!(hover("api_token").contains("@api_token") && !hover("api_token").contains("hunter2"));
}

#[test]
fn broken_settings_are_a_problem_until_they_are_mended_in_the_editor() {
    let settings = "# 说明 😀\nprofile = \"libary\"\n";
    let bench = Bench::with_files(&[("studio.toml", settings)]);
    let problems = || bench.call("editor.survey_workspace", json!([null])).unwrap()["files"].clone();
    assert_eq!(all_covered(settings, &problems()[0]["shown"]), ["\"libary\""]);

    bench.call("files.open_document", json!(["studio.toml"])).unwrap();
    bench.call("files.replace_document", json!(["studio.toml", "profile = \"reference\""])).unwrap();
    assert_eq!(problems(), json!([]));
}

#[test]
fn search_reads_unsaved_text_in_any_letter_case() {
    let bench = Bench::with_files(&[("a.txt", "nothing"), ("b.sql", "-- 😀\nSELECT (Price)")]);
    bench.call("files.open_document", json!(["a.txt"])).unwrap();
    bench.call("files.replace_document", json!(["a.txt", "😀 (PRICE)"])).unwrap();
    assert_eq!(
        bench.call("editor.search_files", json!(["(price"])).unwrap(),
        json!([
            { "file": "a.txt", "from": 3, "to": 9, "line": 1, "excerpt": "😀 (PRICE)" },
            { "file": "b.sql", "from": 13, "to": 19, "line": 2, "excerpt": "SELECT (Price)" },
        ])
    );
}

#[test]
fn a_templates_slots_are_checked_fixed_and_completed() {
    let template = "😀 {{qestion}}";
    let settings = "[params]\ncity = \"杭州\"\n[actions.greet]\ntemplate = \"greet.txt\"\n";
    let bench = Bench::with_files(&[("greet.txt", template), ("studio.toml", settings)]);
    let survey = bench.call("editor.survey_workspace", json!([null])).unwrap();
    assert_eq!((&survey["files"][0]["file"], &survey["files"][0]["warnings"]), (&json!("greet.txt"), &json!(1)));

    let place = json!(["greet.txt", at(template, "stion")]);
    let fixes = bench.call("editor.fixes_at", place.clone()).unwrap();
    assert!(fixes[0]["changes"][0]["insert"].as_str().unwrap().contains("question"));
    let completions = bench.call("editor.completions_at", place).unwrap();
    assert_eq!(covered(template, &completions), "qestion");
    assert!(completions["items"].as_array().unwrap().iter().any(|item| item["label"] == "city"));
}

#[test]
fn columns_are_checked_once_the_sample_has_loaded_but_not_against_a_snapshot() {
    let modes = MODES.replace("SELECT 1", "SELECT PRICE, NMAE FROM GOODS");
    for (heading, unknown_columns, hints) in
        [("-- Goods", 2, 0), ("-- Mode Studio snapshot, format 1. Taking a snapshot again replaces this file.", 0, 1)]
    {
        let script = format!("{heading}\nCREATE TABLE GOODS (NAME nvarchar(9))");
        let bench = Bench::with_files(&[("a.xml", &modes), ("studio.toml", "data = ['t.sql']"), ("t.sql", &script)]);
        let survey = || bench.call("editor.survey_workspace", json!(["a.xml"])).unwrap().to_string();
        survey();
        bench.wait_until(|| !bench.events("WorkspaceChanged").is_empty());
        let count = |rule: &str| survey().matches(&format!("\"{rule}\"")).count();
        assert_eq!((count("sql-unknown-column"), count("not-in-sample")), (unknown_columns, hints), "{}", survey());
    }
}
