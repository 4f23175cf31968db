use mode_extract::{Piece, ReasoningSplitter, TagTree, check_balance, citations, find_json, reply_html};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::Value;

const PIECES: &str = "<day>|</day>|<id/>|<b>|</b>|<a x=1>|</a>|<p>|</p>|<table>|<tr>|<td>|</table>|<select>|</select>|\
    <option>|<svg>|</svg>|<math>|<title>|</title>|<script>|</script>|<template>|</template>|<frameset>|<plaintext>|\
    <textarea>|<pre>|<ruby>|<head>|<noscript>|</body>|<!--|-->|<![CDATA[|]]>|<think>|</think>|<|</|>|/|=|\"|'|`|```|&|\
    &amp|&#x|{|}|[|]|[1]|:|,|\\|。|. |\n| |x|西|😀|\0";

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES.split('|').collect::<Vec<_>>()), 0..30).prop_map(|pieces| pieces.concat())
}

fn json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![Just(Value::Null), any::<i64>().prop_map(Value::from), soup().prop_map(Value::from)];
    let value = leaf.prop_recursive(3, 12, 3, |inner| prop::collection::vec(inner, 0..3).prop_map(Value::from));
    (soup(), value).prop_map(|(key, value)| serde_json::json!({ key: value }))
}

fn split<'a>(chunks: impl Iterator<Item = &'a str>) -> (String, String) {
    let mut splitter = ReasoningSplitter::default();
    let mut pieces: Vec<_> = chunks.flat_map(|chunk| splitter.push(chunk)).collect();
    pieces.extend(splitter.finish());
    pieces.into_iter().fold(Default::default(), |(reasoning, answer): (String, String), piece| match piece {
        Piece::Reasoning(text) => (reasoning + &text, answer),
        Piece::Answer(text) => (reasoning, answer + &text),
        Piece::AnswerWasReasoning => (reasoning + &answer, String::new()),
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_spans_that_lie_in_it(reply in soup()) {
        let tree = TagTree::parse(&reply).unwrap();
        for element in tree.written() {
            prop_assert!(reply[element.span().range()].starts_with('<') || element.children().next().is_some());
            prop_assert!(element.parent().unwrap().span().contains(element.span()));
            prop_assert!(element.text().len() <= 3 * reply.len());
        }
        let pitfalls = tree.pitfalls().into_iter().chain(check_balance(&reply)).map(|pitfall| pitfall.span);
        let sentences = citations(&reply, 1).sentences.into_iter().map(|sentence| sentence.span);
        for span in pitfalls.chain(sentences).chain(find_json(&reply).map(|found| found.span)) {
            prop_assert!(reply.get(span.range()).is_some());
        }
    }

    #[test]
    fn a_rendered_reply_holds_only_our_elements(reply in soup()) {
        let html = reply_html(&reply);
        for element in TagTree::parse(&html).unwrap().written() {
            prop_assert!(["p", "br", "span", "section", "pre", "code", "blockquote", "h1", "h2", "h3", "hr", "ul", "li"].contains(&element.name()), "{}", html);
            prop_assert!(element.attributes().all(|(name, value)| name == "data-tag" || (name, &*value) == ("class", "tag")));
        }
    }

    #[test]
    fn json_survives_any_wrapping(value in json(), wrapping in select(vec!["@", "好的[1]：@ 完", "<think>{</think>```json\n@\n```"])) {
        prop_assert_eq!(find_json(&wrapping.replace('@', &value.to_string())).map(|found| found.value), Ok(value));
    }

    #[test]
    fn a_stream_splits_alike_however_it_is_cut(reply in soup()) {
        prop_assert_eq!(split(reply.split_inclusive(|_| true)), split([reply.as_str()].into_iter()));
    }
}
