use crate::support::Bench;
use serde_json::json;

const REPLY: &str = "😀好<day><rq>1</rq></day><day>";

fn bench() -> Bench {
    let settings = "# ours\n[extract.other]\nrecord = 'lead'\n";
    Bench::with_files(&[
        ("modes.xml", "<modes><mode name='m'/></modes>"),
        ("studio.toml", settings),
        ("samples/a.md", "a\r\nb"),
    ])
}

#[test]
fn places_count_as_the_window_does() {
    let found = bench().call("tags.inspect_reply", json!([REPLY, "rq", true])).unwrap();
    assert_eq!(found["nodes"][1]["span"], json!({"start": 8, "end": 18}));
    assert_eq!((&found["nodes"][1]["matched"], &found["matches"]), (&json!(true), &json!(["1"])));
    assert_eq!(found["pitfalls"][0]["span"], json!({"start": 24, "end": 29}));
}

#[test]
fn a_sample_is_offered_and_read() {
    let bench = bench();
    let offered = bench.call("tags.read_reply", json!([null, {"kind": "latest"}])).unwrap();
    assert_eq!(bench.call("tags.read_reply", json!([null, offered["choices"][1]["source"]])).unwrap()["text"], "a\nb");
}

#[test]
fn a_saved_rule_joins_the_others_and_replaces_none_by_accident() {
    let (bench, rule) = (bench(), json!({"record": "day", "fields": {"n": {"select": "rq", "type": "int"}}}));
    assert_eq!(bench.call("tags.save_rule", json!(["other", rule, false])).unwrap_err().code, "name-taken");
    bench.call("tags.save_rule", json!(["days", rule, false])).unwrap();
    assert!(bench.read("studio.toml").starts_with(b"# ours\n"));
    assert_eq!(
        bench.call("tags.list_rules", json!([REPLY])).unwrap(),
        json!([["days", rule], ["other", {"record": "lead"}]])
    );

    bench.will_pick(bench.path("days.csv"));
    bench.call("tags.export_rows", json!(["days", rule, REPLY, "csv"])).unwrap();
    assert_eq!(bench.read("days.csv"), "\u{feff}n\r\n1\r\n\"\"\r\n".as_bytes());
}

#[test]
fn checks_made_from_a_sound_reply_catch_a_bad_one() {
    let bench = bench();
    bench.call("tags.add_checks", json!(["days", "<day><rq>1</rq></day>", null])).unwrap();
    let report = bench.call("tags.check_reply", json!([REPLY, null, null])).unwrap();
    assert_eq!(report["results"][0]["marks"][0]["message"]["en"], "rq is missing");
    let span = &bench.call("tags.find_section", json!(["checks", "days"])).unwrap()["span"];
    assert!(bench.read("studio.toml")[span["start"].as_u64().unwrap() as usize..].starts_with(b"days]"));
}
