//! Tests of what mode-practice offers on its own. Its steps are tested through whole turns, in mode-workspace.

use indexmap::IndexMap;
use mode_engine::Origin;
use mode_practice::{Screened, check_template, screen, slots, split_document};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{from_value, json};

fn problems(file: &str, text: &str) -> Vec<(&'static str, String, Option<String>)> {
    let steps = json!([
        {"ask": {"template": "q.txt", "shape": "query"}, "as": "query"},
        {"query": {"name": "cities"}, "as": "rows"},
        {"answer": {"good": "good.txt", "none": "./none.txt"}},
    ]);
    let actions: IndexMap<_, _> = from_value(json!({"a": {"steps": steps}})).unwrap();
    let shapes: IndexMap<_, _> = from_value(json!({"query": {"fields": {"scope": {}}}})).unwrap();
    let found = check_template(file, text, &actions, &shapes, &|name| name == "city");
    found.into_iter().map(|problem| (problem.code, text[problem.span.range()].into(), problem.suggestion)).collect()
}

#[test]
fn a_sound_template_has_no_problems() {
    let text = r#"{{question}} {{ city }} {{EWA.DATE.STR}} {{query.scope}} {{query.degraded}} {{rows.0.NAME}} {{passages}} {"a": {"b": 1}} {x}"#;
    assert_eq!(problems("good.txt", text), []);
    assert_eq!(problems("notes.txt", "{{anything}}"), []);
}

#[test]
fn slots_that_will_not_be_filled_are_found() {
    let problem = |code, written: &str, meant: Option<&str>| (code, written.to_owned(), meant.map(String::from));
    assert_eq!(
        problems("none.txt", "{{qestion}} {{query.scop}} {{passages}} {{city} ｛｛city｝｝"),
        [
            problem("unknown-slot", "{{qestion}}", Some("{{question}}")),
            problem("unknown-slot", "{{query.scop}}", Some("{{query.scope}}")),
            problem("unknown-slot", "{{passages}}", None),
            problem("malformed-slot", "{{city}", Some("{{city}}")),
            problem("malformed-slot", "｛｛city｝｝", Some("{{city}}")),
        ]
    );
    assert_eq!(problems("good.txt", "Answer.\n{{question}}"), [problem("unused-slot", "Answer.", None)]);
}

#[test]
fn screening() {
    assert_eq!(screen("  喜欢靠窗 ", 2), Screened::Kept("喜欢"));
    assert_eq!([screen(" ", 9), screen("NULL", 9)], [Screened::Empty, Screened::Empty]);
    for text in ["a <SCRIPT>", "a ```", "a </p>", "a System：b", "a ignore\nprevious"] {
        assert!(matches!(screen(text, 1), Screened::Dropped(_)), "{text}");
    }
}

#[test]
fn a_document_is_split_at_headings_pages_and_long_paragraphs() {
    let long = "长".repeat(600);
    let text = format!("intro\n# Guide\n## A\n```\n# code\n```\n<!-- page 7 -->\n{long}\n\nrest\u{c}next");
    let found: Vec<_> =
        split_document("kb/guide.md", &text).into_iter().map(|p| (p.document, p.section, p.page, p.text)).collect();
    let passage =
        |document: &str, section: &str, page, text: &str| (document.into(), section.into(), Some(page), text.into());
    let expected = [
        passage("guide", "", 1, "intro"),
        passage("Guide", "A", 1, "```\n# code\n```"),
        passage("Guide", "A", 7, &long),
        passage("Guide", "A", 7, "rest"),
        passage("Guide", "A", 8, "next"),
    ];
    assert_eq!(found, expected);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spans_hold_what_they_claim(text in "(\\{\\{|\\}\\}|# |```|[{}｛a名. \n\x0c]){0,30}") {
        for slot in slots(&text) {
            prop_assert_eq!(text[slot.span.range()].replace(' ', ""), format!("{{{{{}}}}}", slot.name));
        }
        prop_assert!(problems("q.txt", &text).iter().all(|(_, written, _)| written.starts_with(['{', '｛'])), "a span is off");
        for passage in split_document("a.md", &text) {
            let Origin::Source { loc } = passage.origin else { panic!() };
            prop_assert_eq!(&text[loc.span.range()], passage.text);
        }
    }
}
