use crate::{repository, texts};
use mode_extract::{Selector, TagTree};
use serde_json::{Value, json};

#[test]
fn the_cases_recorded_from_jsoup_pass() {
    let cases: Vec<_> = std::fs::read_dir(repository().join("tests/conformance/tags")).unwrap().collect();
    assert_eq!(cases.len(), 20);
    for entry in cases {
        let case: Value = serde_json::from_slice(&std::fs::read(entry.unwrap().path()).unwrap()).unwrap();
        for (selector, expected) in case["select"].as_object().unwrap() {
            assert_eq!(json!(texts(case["reply"].as_str().unwrap(), selector)), *expected, "{}", case["about"]);
        }
    }
}

#[test]
fn an_element_knows_its_place() {
    let places = |reply: &'static str, selector| -> Vec<&str> {
        let tree = TagTree::parse(reply).unwrap();
        tree.select(selector).unwrap().iter().map(|element| &reply[element.span().range()]).collect()
    };
    assert_eq!(places("好 <day n=1><rq>一</rq></day> 完", "day, rq"), ["<day n=1><rq>一</rq></day>", "<rq>一</rq>"]);
    assert_eq!(places("<day><enj>walk</day></enj> after", "enj"), ["<enj>walk"]);
    assert_eq!(places("<day>a<day>b</day>c", "day"), ["<day>a<day>b</day>c", "<day>b</day>"]);
    assert_eq!(places("<p><day>one<div>two</div></day>", "day"), ["<day>one"]);
    assert_eq!(places("<id/>x", "id"), ["<id/>"]);
}

/// Since jsoup 1.15.4, so Debian's cannot confirm it.
#[test]
fn a_block_is_parted_from_an_inline_html_tag_after_it() {
    assert_eq!(texts("<enj><p>a</p><b>b</b><p>c</p><id>d</id></enj>", "enj"), ["a b cd"]);
}

#[test]
fn a_bad_selector_names_its_cause() {
    for (selector, cause) in [("", "missing"), ("day >", "missing"), ("day[n", "never closed"), ("a:hover", ":hover")] {
        let fault = Selector::parse(selector).unwrap_err();
        assert_eq!(fault.code, "bad-selector");
        assert!(fault.message.en.contains(cause), "{fault}");
    }
}

#[test]
fn nesting_is_limited_but_length_is_not() {
    assert_eq!(TagTree::parse(&"<day>".repeat(100_000)).unwrap_err().code, "tags-too-deep");
    assert_eq!(texts(&"<day>x".repeat(1_000), "day").len(), 1_000);
    assert_eq!(texts(&"<li>x<id>1</id>".repeat(20_000), "li + li > id").len(), 19_999);
}
