use mode_extract::JsonNoteKind::{self, *};
use mode_extract::{Shape, Structured};
use serde_json::json;

fn read(reply: &str) -> Structured {
    let shape: Shape = toml::from_str(
        r#"
        fallback = { level = "MEDIUM" }
        [fields]
        level = { allowed = ["SIMPLE", "MEDIUM"], default = "SIMPLE" }
        score = { type = "number", min = 0, max = 1, default = 0.5 }
        query = { max_length = 3, required = true }
        notes = { type = "list", max_length = 2, default = [], items = { type = "object", fields.n = { type = "int", required = true } } }
        "#,
    )
    .unwrap();
    shape.read(reply)
}

fn notes(structured: &Structured) -> Vec<(JsonNoteKind, &str)> {
    structured.notes.iter().map(|note| (note.kind, note.path.as_str())).collect()
}

#[test]
fn a_reply_that_fits_is_left_alone() {
    let value = json!({"level": "MEDIUM", "score": 1, "query": "西湖", "notes": [{"n": 1}]});
    let structured = read(&value.to_string());
    assert_eq!((&structured.value, structured.degraded, notes(&structured)), (&value, false, vec![]));
}

#[test]
fn every_change_is_noted() {
    let structured = read(
        "```json\n{\"level\": \"medium\", \"score\": \"7\", \"Query\": \"杭州西湖\", \"notes\": [{\"n\": 1.5}, {\"n\": 2}], \"x\": 1,}\n```",
    );
    assert_eq!(structured.value, json!({"level": "MEDIUM", "score": 1, "query": "杭州西", "notes": [{"n": 2}]}));
    assert_eq!(
        notes(&structured),
        [
            (Stripped, ""),
            (Repaired, ""),
            (Repaired, "level"),
            (Repaired, "score"),
            (Repaired, "score"),
            (Repaired, "query"),
            (Repaired, "query"),
            (Rejected, "notes[0].n"),
            (Rejected, "notes[0].n"),
            (Stripped, "x"),
        ]
    );
}

#[test]
fn a_rejected_or_missing_value_takes_its_default() {
    let structured = read(r#"{"level": "HARD", "query": "a"}"#);
    assert_eq!(structured.value, json!({"level": "SIMPLE", "score": 0.5, "query": "a", "notes": []}));
    assert_eq!(
        notes(&structured),
        [(Rejected, "level"), (Defaulted, "level"), (Defaulted, "score"), (Defaulted, "notes")]
    );
}

#[test]
fn nothing_usable_gives_the_fallback() {
    for reply in ["Sorry.", r#"{"level": "SIMPLE", "query": "a"#, r#"{"other": 1}"#, r#"{"level": "SIMPLE"}"#] {
        let structured = read(reply);
        assert!(structured.degraded, "{reply}");
        assert_eq!(structured.value, json!({"level": "MEDIUM", "score": 0.5, "query": null, "notes": []}));
    }
}
