use mode_extract::{NoJson, find_json, find_json_where, reasoning_spans, split_reasoning};
use serde_json::{Value, json};

#[track_caller]
fn finds(reply: &str, expected: Value, repairs: &[&str]) {
    let found = find_json(reply).unwrap();
    assert_eq!(found.value, expected);
    assert_eq!(found.repairs.iter().map(|repair| &repair.en).collect::<Vec<_>>(), repairs);
}

const BEFORE: &str = "Stripped text before the JSON";
const AFTER: &str = "Stripped text after the JSON";
const FENCE: &str = "Stripped a code fence";
const REASONING: &str = "Stripped the reasoning";

#[test]
fn plain_json_needs_no_repair() {
    finds(" {\"a\": \"```x``` </think> \\ud83d\\ude00\"}\n", json!({"a": "```x``` </think> 😀"}), &[]);
    finds("[]", json!([]), &[]);
    finds("[1]", json!([1]), &[]);
}

#[test]
fn fences_and_prose_are_stripped() {
    finds("```json\n{\"a\": \"```\"}\n```", json!({"a": "```"}), &[FENCE]);
    finds("Sure, here [is] the call: [{\"tool\": \"a\"}] Done.", json!([{"tool": "a"}]), &[BEFORE, AFTER]);
    finds("As [1] and [2] say, {name} is {\"a\": 1}", json!({"a": 1}), &[BEFORE]);
    finds("It's {{\"a\": 1}}", json!({"a": 1}), &[BEFORE, AFTER]);
    finds("No tool is needed: []", json!([]), &[BEFORE]);
    let reply = "Like {\"a\": 0}:\n```\n{\"a\": 1}\n```";
    finds(reply, json!({"a": 1}), &[FENCE, BEFORE, "Used one of the reply's 2 JSON values"]);
    assert_eq!(&reply[find_json(reply).unwrap().span.range()], "{\"a\": 1}");
}

#[test]
fn reasoning_is_never_searched() {
    finds("<think>{\"a\": 0}</think>{\"a\": 1}", json!({"a": 1}), &[REASONING]);
    finds("maybe {\"a\": 0}\n</think>\n{\"a\": 1}", json!({"a": 1}), &[REASONING]);
    finds("maybe {\"a\": \"x\n</think>\n{\"a\": 1}", json!({"a": 1}), &[REASONING]);
    assert_eq!(find_json("<think>{\"a\": 0}</think>No."), Err(NoJson::Absent));
    assert_eq!(find_json("<think>{\"a\": 0}"), Err(NoJson::CutOff));
}

#[test]
fn slips_are_mended_and_listed() {
    finds("{\"a\": [1, 2,],}", json!({"a": [1, 2]}), &["Removed a trailing comma"]);
    let found = find_json("{a: 'it\\'s', // why\n “b”：True，\"c\": \"x\ny\"}").unwrap();
    assert_eq!(found.value, json!({"a": "it's", "b": true, "c": "x\ny"}));
    assert_eq!(found.repairs.len(), 7);
}

#[test]
fn cut_off_json_gives_neither_a_completion_nor_a_fragment() {
    let whole = "[{\"tool\": \"a\", \"args\": {\"ids\": [1, 2], \"ok\": true}}, {\"tool\": \"b\"}]";
    for end in 1..whole.len() {
        for reply in [whole[..end].to_owned(), format!("See [1]:\n```json\n{}", &whole[..end])] {
            assert_eq!(find_json(&reply), Err(NoJson::CutOff), "{reply}");
        }
    }
    assert_eq!(find_json("```json\n[{\"a\": 1}, {\"a\":\n```"), Err(NoJson::CutOff));
    assert_eq!(find_json("{\"a\": 1}\n{\"a\": 2, \"b"), Err(NoJson::CutOff));
    assert_eq!(find_json("[[1, 2], [3"), Err(NoJson::CutOff));
}

#[test]
fn prose_and_broken_json_hold_none() {
    for reply in ["", "See [1].", "- [ ] to do", "Use {name}.", "[{\"a\": 1}, {\"a\": oops}, {\"a\": 3}]", "42"] {
        assert_eq!(find_json(reply), Err(NoJson::Absent), "{reply}");
    }
}

#[test]
fn quotations_inside_a_string_are_kept() {
    for text in
        [r#"参观"断桥残雪"景点"#, r#""西湖"、"灵隐""#, r#"他说："好，走吧。"然后走了"#, r#"the "best" hotel, "by far""#]
    {
        let reply = format!(r#"{{"title":"{text}","days":2}}"#);
        finds(&reply, json!({"title": text, "days": 2}), &["Escaped quotes inside a string"]);
    }
}

#[test]
fn a_lone_backslash_puts_every_escape_of_the_value_in_doubt() {
    let mended = ["Mended an invalid escape in a string"];
    finds(r#"{"f":"\frac{1}{2} \times \alpha"}"#, json!({"f": r"\frac{1}{2} \times \alpha"}), &mended);
    finds(r#"{"a":"\beta\n所以","b":"\pi"}"#, json!({"a": "\\beta\n所以", "b": r"\pi"}), &mended);
    finds(r#"{"a":"one\ntwo"}"#, json!({"a": "one\ntwo"}), &[]);
    assert_eq!(find_json(r#"{"path":"C:\Users\tom","more":{"a":1}}"#), Err(NoJson::Absent));
}

#[test]
fn a_long_number_keeps_its_digits() {
    let reply =
        r#"{"no": 2027031022001412345678901234, "sum": 12345678901234567.89, "id": 18446744073709551615, "x": 0.1}"#;
    let expected =
        json!({"no": "2027031022001412345678901234", "sum": "12345678901234567.89", "id": u64::MAX, "x": 0.1});
    finds(reply, expected, &[]);
}

#[test]
fn no_part_of_a_broken_value_is_taken_for_the_whole() {
    for reply in [
        r#"{"t":"5"寸","u":"7"寸","d":1}"#,
        r#"{"a":"x" "b":"y"}"#,
        r#"["a" "b"]"#,
        r#"{title: 参观, "inner": {"a": 1}}"#,
        r#"[oops, {"a": 1}, 3]"#,
        r#"{"a": {"x": 1}}, "b": 2}"#,
        r#""a": {"x": 1}, "b": 2}"#,
        r#"{"a": 1}, {"a": 2}]"#,
        r#"{"a": 1}, {"a": 2}"#,
        r#"{"a":"ends in "} and goes on","b":2}"#,
        r#"{"a":"use "x} like {"b":1} here"}"#,
    ] {
        assert!(find_json(reply).is_err(), "{reply}: {:?}", find_json(reply));
    }
}

#[test]
fn a_caller_may_say_what_it_accepts() {
    let found = find_json_where("{\"note\": 1} {\"tool\": \"a\"}", |value| value.get("tool").is_some());
    assert_eq!(found.unwrap().value, json!({"tool": "a"}));
}

#[test]
fn floods_of_brackets_are_read_once() {
    for unit in ["[", "{", "{\"", "['", "[“", "[1] ", "{\"a\":", "<think>", "[/*", "{a "] {
        assert!(find_json(&unit.repeat(100_000)).is_err(), "{unit}");
    }
}

#[test]
fn reasoning_is_split_from_the_answer() {
    let split = |reply| {
        let (reasoning, answer) = split_reasoning(reply);
        format!("{reasoning}|{answer}")
    };
    assert_eq!(split("<think>\nplan\n</think>\n\nanswer"), "plan|answer");
    assert_eq!(split("plan</think>answer"), "plan|answer");
    assert_eq!(split("<think>plan"), "plan|");
    for reply in [" a < b <thi", "Models write <think> and </think>.", "{\"a\": \"</think>\"}", "Use `</think>`."] {
        assert_eq!(split(reply), format!("|{reply}"));
    }
    let reply = "<think>a</think>b\n<think>c";
    let spans: Vec<_> = reasoning_spans(reply).iter().map(|span| &reply[span.range()]).collect();
    assert_eq!(spans, ["<think>a</think>", "<think>c"]);
}
