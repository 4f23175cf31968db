//! `modectl data`, and what a run says of sample data that did not all load.

use crate::support::Sandbox;
use serde_json::json;

const MODES: &str = r#"<modes><mode name="m"><step name="s"><prompts>
    <prompt name="p" role="user" sqlRef="q" dataType="json" showInChat="true"/></prompts></step>
    <sqls><sql name="q">SELECT NAME FROM CITY</sql></sqls></mode></modes>"#;
const SCRIPT: &str = "USE Desk\nCREATE TABLE CITY (NAME nvarchar(9))\nINSERT CITY VALUES (N'杭州')\nGO\n";

fn with_script(script: &str) -> Sandbox {
    let settings = "data = ['a.sql']\n[[replies]]\ntext = 'ok'";
    Sandbox::with_files(&[("modes.xml", MODES), ("studio.toml", settings), ("a.sql", script)])
}

#[test]
fn it_lists_what_loaded_what_was_passed_over_and_what_failed() {
    let sound = with_script(SCRIPT).run(&["data"]);
    let listed =
        "Tables and views loaded: 1\n  CITY  rows: 1, a.sql\nPassed over, since it changes no rows\n  a.sql:1  USE\n";
    assert_eq!((sound.status, sound.stdout.as_str()), (0, listed));

    let sandbox = with_script(&format!("{SCRIPT}CREATE TABLE BAD (N int)\nINSERT BAD VALUES ('x')\nEXEC fill"));
    let shown = sandbox.run(&["data"]);
    assert_eq!(shown.status, 1);
    assert!(shown.stdout.contains("a.sql: SQL line 6: Cannot convert") && shown.stdout.contains("line 7: EXEC fill"));
    let report = sandbox.run(&["data", "--json"]).json();
    let table = |name: &str| report["tables"].as_array().unwrap().iter().find(|table| table["name"] == name).unwrap();
    assert_eq!(
        (&table("CITY")["columns"], &table("BAD")["error"]["code"]),
        (&json!(["NAME"]), &json!("sql-conversion"))
    );

    let turn = sandbox.run(&["run", ".", "--prompt", "hi", "--json"]).json();
    assert_eq!(turn["shown"][0]["text"], r#"[{"NAME":"杭州"}]"#);
    let findings = turn["findings"].to_string();
    assert!(findings.contains("sample-incomplete") && findings.contains("EXEC fill"), "{findings}");
}

#[test]
fn only_an_edit_to_the_data_loads_it_again() {
    let sandbox = with_script(SCRIPT);
    let run = || {
        let turn = sandbox.run(&["run", ".", "--prompt", "hi", "--json"]).json();
        let mut files = sandbox.all_files();
        files.retain(|path| {
            path.starts_with(sandbox.store().join("cache")) && path.extension().is_some_and(|it| it == "db")
        });
        assert_eq!(files.len(), 1);
        (turn["shown"][0]["text"].to_string(), files[0].metadata().unwrap().modified().unwrap())
    };
    let first = run();
    sandbox.replace("studio.toml", "'ok'", "'fine'");
    sandbox.replace("modes.xml", "SELECT", "select");
    assert_eq!(run(), first);
    sandbox.replace("a.sql", "杭州", "苏州");
    assert!(run().0.contains("苏州"));
}

#[test]
fn a_doubt_about_a_sheet_is_told_wherever_its_table_is_used_until_it_is_settled() {
    let sandbox = Sandbox::with_files(&[
        ("modes.xml", MODES),
        ("studio.toml", "data = ['CITY.csv', 'OTHER.csv']\n[[replies]]\ntext = 'ok'\n"),
        ("CITY.csv", "Cities\nNAME,SIZE\nRome,3\nOslo,n/a\n"),
        ("OTHER.csv", "IDS,N\n\"101,102\",1\n"),
    ]);
    let listed = sandbox.run(&["data"]).stdout;
    assert!(listed.contains("Line 1 is no row: Cities") && listed.contains("line 4 has “n/a”"), "{listed}");
    let findings = || sandbox.run(&["run", ".", "--prompt", "hi", "--json"]).json()["findings"].to_string();
    let told = findings();
    assert!(told.contains("CITY: SIZE is read as text") && !told.contains("OTHER"), "{told}");
    sandbox.replace("studio.toml", "[[replies]]", "[sheets.'CITY.csv']\nnulls = ['n/a']\n[[replies]]");
    assert!(!findings().contains("sheet-in-doubt"));
}

#[test]
fn names_that_sound_alike_are_sorted_with_a_finding_and_others_without() {
    let sandbox = with_script(&format!("{SCRIPT}INSERT CITY VALUES (N'北京'), (N'亳州')"));
    sandbox.replace("modes.xml", "FROM CITY", "FROM CITY ORDER BY NAME");
    let run = || sandbox.run(&["run", ".", "--prompt", "hi", "--json"]).json();
    let turn = run();
    assert_eq!(turn["shown"][0]["text"], r#"[{"NAME":"北京"},{"NAME":"亳州"},{"NAME":"杭州"}]"#);
    assert_eq!(turn["findings"][0]["code"], "order-in-doubt");
    assert!(turn["findings"][0]["message"].to_string().contains("“亳州”"), "{turn}");
    sandbox.replace("a.sql", "亳州", "安庆");
    assert_eq!(run()["findings"], json!([]));
}
