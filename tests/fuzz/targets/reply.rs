//! Any text as a reply: JSON and tags are found at spans that fit, and its HTML holds nothing live.
#![no_main]

use mode_extract::{TagTree, citations, find_json, reply_html, split_reasoning};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(found) = find_json(text) {
        let written = &text[found.span.range()];
        assert!(
            !found.repairs.is_empty() || serde_json::from_str::<serde_json::Value>(written).unwrap() == found.value
        );
    }
    if let Ok(tree) = TagTree::parse(text) {
        for element in tree.select("*").unwrap() {
            drop(element.text());
        }
        assert!(tree.pitfalls().iter().all(|pitfall| text.get(pitfall.span.range()).is_some()));
        drop(tree.select(text.lines().next().unwrap_or_default()));
    }
    drop((split_reasoning(text), citations(text, 3)));
    let html = reply_html(text).to_lowercase();
    assert!(["<script", "<img", "<iframe", "<link", "<style"].iter().all(|tag| !html.contains(tag)));
});
