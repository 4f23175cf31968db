//! Looking through the sample data, and changing it.

use crate::support::Bench;
use serde_json::{Value, json};

const MODES: &str = r#"<modes><mode name="m"><step name="s"><prompts><prompt name="p" sqlRef="q"/></prompts></step>
    <sqls><sql name="q">SELECT * FROM TEA</sql></sqls></mode></modes>"#;

fn bench(files: &[(&str, &str)]) -> Bench {
    Bench::with_files(
        &[&[("modes.xml", MODES), ("studio.toml", "data = ['data']\n"), ("data/README.md", "")], files].concat(),
    )
}

fn table(bench: &Bench, name: &str) -> Value {
    let view = bench.call("data.sample_view", json!([])).unwrap();
    view["tables"].as_array().unwrap().iter().find(|table| table["name"] == name).unwrap().clone()
}

fn rows(bench: &Bench, wanted: &str) -> Value {
    bench.call("data.table_rows", json!(["TEA", wanted, 0, 100])).unwrap()["rows"].take()
}

fn edit(bench: &Bench, edit: Value) -> Result<(), String> {
    bench.call("data.edit_table", json!(["TEA", edit])).map(drop).map_err(|fault| fault.message.en)
}

fn text(bench: &Bench, file: &str) -> String {
    String::from_utf8(bench.read(file)).unwrap()
}

#[test]
fn rows_are_found_paged_and_changed_in_their_own_file() {
    let script = "create table TEA (ID bigint primary key, NAME nvarchar(9), PRICE decimal(9,2))";
    let csv = "ID,NAME,PRICE\r\n9007199254740993,100%,10.5\r\n2,Oolong,7\r\n";
    let bench = bench(&[("data/a.sql", script), ("data/TEA.csv", csv)]);
    assert_eq!(rows(&bench, "%"), json!([["9007199254740993", "100%", "10.50"]]));
    assert_eq!(bench.call("data.table_rows", json!(["TEA", "", 2, 9])).unwrap(), json!({"rows": [], "total": 2}));

    let row = json!({"wanted": "OOL", "index": 0, "cells": ["2", "Oolong", "7.00"]});
    let taken = edit(&bench, json!({"kind": "change", "row": row, "column": "ID", "value": "9007199254740993"}));
    assert!(taken.unwrap_err().starts_with("Nothing was changed: data"));
    assert_eq!(text(&bench, "data/TEA.csv"), csv);

    edit(&bench, json!({"kind": "change", "row": row, "column": "PRICE", "value": "8.25"})).unwrap();
    assert!(edit(&bench, json!({"kind": "delete", "row": row})).unwrap_err().contains("since it was shown"));
    edit(&bench, json!({"kind": "add", "cells": [["ID", "3"], ["NAME", "=A1"]]})).unwrap();
    let row = json!({"wanted": "%", "index": 0, "cells": rows(&bench, "%")[0]});
    edit(&bench, json!({"kind": "delete", "row": row})).unwrap();
    assert_eq!(text(&bench, "data/TEA.csv"), "ID,NAME,PRICE\r\n2,Oolong,8.25\r\n3,'=A1,\r\n");
    assert_eq!(rows(&bench, ""), json!([["2", "Oolong", "8.25"], ["3", "=A1", null]]));
}

#[test]
fn a_script_says_why_its_rows_are_not_changed_and_takes_pasted_ones() {
    let bench =
        bench(&[("data/a.sql", "create table TEA (ID int, NAME nvarchar(9)); insert into TEA values (1, 'a')")]);
    assert!(edit(&bench, json!({"kind": "add", "cells": []})).unwrap_err().contains("Edit data/a.sql"));
    bench.call("data.paste_rows", json!(["TEA", "2\t\"Best\" tea\n3\tNULL", {}, false])).unwrap();
    assert_eq!(text(&bench, "data/TEA.csv"), "\u{feff}ID,NAME\r\n2,\"\"\"Best\"\" tea\"\r\n3,NULL\r\n");
    assert_eq!(rows(&bench, ""), json!([["1", "a"], ["2", "\"Best\" tea"], ["3", null]]));
}

#[test]
fn an_ambiguous_file_is_added_and_loads_once_the_user_has_chosen() {
    let bench = bench(&[("../TEA.csv", "1,01/02/2026\n"), ("../broken.xlsx", "PK\u{3}\u{4}")]);
    let add = |file: &str, replace| bench.call("data.add_sample_file", json!([bench.path(file), null, replace]));
    assert_eq!(add("../broken.xlsx", false).unwrap_err().code, "bad-workbook");
    assert!(!bench.path("data/broken.xlsx").exists());
    assert_eq!(add("../TEA.csv", false).unwrap(), json!(["TEA"]));
    assert_eq!(add("../TEA.csv", false).unwrap_err().code, "file-exists");
    assert!(table(&bench, "TEA")["fault"]["en"].as_str().unwrap().contains("no header"));
    assert_eq!(bench.call("data.first_lines", json!(["TEA"])).unwrap(), json!([[1, "1,01/02/2026"]]));

    let choices = json!({"header": 0, "names": ["ID", "DAY"], "day_first": true});
    bench.call("data.choose_reading", json!(["TEA", choices])).unwrap();
    assert_eq!(rows(&bench, ""), json!([["1", "2026-02-01"]]));
    assert!(text(&bench, "studio.toml").contains("[sheets.\"data/TEA.csv\"]\n"), "{}", text(&bench, "studio.toml"));
    bench.call("data.choose_reading", json!(["TEA", {"header": 0, "day_first": false}])).unwrap();
    assert_eq!(
        (rows(&bench, ""), &table(&bench, "TEA")["columns"][0]["name"]),
        (json!([["1", "2026-01-02"]]), &json!("column1"))
    );
    bench.call("data.choose_reading", json!(["TEA", {}])).unwrap();
    assert_eq!(text(&bench, "studio.toml").trim(), "data = ['data']");
}

#[test]
fn pasted_rows_load_as_their_preview_showed_them() {
    let bench = bench(&[]);
    let (pasted, choices) = (
        "13800138000\t1/2/2026\t-5\t-x",
        json!({"header": 0, "names": ["PHONE"], "day_first": true, "types": {"PHONE": "text"}}),
    );
    let preview = bench.call("data.preview_paste", json!(["TEA", pasted, choices])).unwrap();
    assert_eq!(preview["rows"], json!([["13800138000", "2026-02-01", "-5", "-x"]]));
    bench.call("data.paste_rows", json!(["TEA", pasted, choices, false])).unwrap();
    assert_eq!(rows(&bench, ""), preview["rows"]);
    assert_eq!(table(&bench, "TEA")["columns"][0], json!({"name": "PHONE", "readAs": "text", "isOpen": true}));
}
