//! What the recorded cases cannot show of the library's profile.

use crate::support::{Bench, calling, last_request, step};
use mode_engine::{Received, TurnRecord, write_json};
use mode_syntax::Difference;
use mode_syntax::ProfileId::{EmpScriptAi, Reference};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn received(record: &TurnRecord) -> Vec<String> {
    let describe = |received| match received {
        Received::Reply { text, .. } => format!("reply {text}"),
        Received::Progress { action, .. } => format!("progress {action}"),
        Received::Exporting { action } => format!("exporting {action}"),
        Received::Action { name, .. } => format!("action {name}"),
        Received::Lost(_) => "lost".into(),
        other => format!("{other:?}"),
    };
    record.received().into_iter().map(describe).collect()
}

fn with_action(attributes: &str) -> String {
    step(r#"<prompt name="p">P</prompt>"#).replace("<step ", &format!(r#"<step action="keep" {attributes} "#))
        + r#"<actions><action name="keep"/></actions>"#
}

fn checking(tool: &str) -> String {
    step(r#"<prompt name="t" apisCheck="true">?</prompt>"#) + &format!("<tools>{tool}</tools>")
}

#[tokio::test]
async fn the_page_gets_dots_in_place_of_a_streamed_reply_that_an_action_takes() {
    let page = async |mut bench: Bench| received(&bench.turn(&["ok"]).await);
    let (streamed, unstreamed) = (with_action(""), with_action(r#"stream="false""#));
    assert_eq!(page(Bench::new(EmpScriptAi, &streamed)).await, ["progress keep", "action keep"]);
    assert_eq!(page(Bench::new(EmpScriptAi, &unstreamed)).await, ["reply ok", "action keep"]);
    assert_eq!(page(Bench::new(Reference, &streamed)).await, ["reply ok", "action keep"]);
    assert_eq!(page(Bench::new(EmpScriptAi, &streamed).param("ai_stream", "false")).await, ["lost", "action keep"]);
}

#[tokio::test]
async fn a_failure_that_the_library_passes_over_is_a_finding() {
    let hidden = r#"<step name="h" innerCall="true"><prompts><prompt name="x" api="gone"/></prompts></step>"#;
    let mut bench = Bench::new(EmpScriptAi, &(step(r#"<prompt name="p">P</prompt>"#) + hidden));
    let record = bench.turn(&["ok"]).await;
    assert_eq!(received(&record), ["reply ok"]);
    let differences: Vec<_> = bench.findings(&record, false).into_iter().map(|(_, difference, _)| difference).collect();
    assert_eq!(differences, [Some(Difference::HiddenFailure)]);
}

#[tokio::test]
async fn a_body_is_plain_text_unless_the_caller_or_a_header_says_otherwise() {
    let api = |attributes| {
        format!(r#"<tool name="a" url="https://h.example/" method="post" {attributes}><body>{{}}</body></tool>"#)
    };
    for (profile, attributes, expected) in [
        (Reference, "", "application/json"),
        (EmpScriptAi, "", "text/plain; charset=UTF-8"),
        (EmpScriptAi, r#"refRequest="true""#, "text/x-caller"),
    ] {
        let mut bench = Bench::new(profile, &calling(&api(attributes)));
        bench.input.headers.push(("Content-Type".into(), "text/x-caller".into()));
        bench.turn(&["ok"]).await;
        assert_eq!(bench.http()[0].headers, [("Content-Type".into(), expected.into())]);
    }
}

#[tokio::test]
async fn a_provider_whose_fields_the_library_misses_is_pointed_out() {
    for (provider, thinking, count) in [("qwen", "true", 1), ("qwen", "false", 0), ("anthropic", "false", 1)] {
        let mut bench = Bench::new(EmpScriptAi, &step(r#"<prompt name="p">P</prompt>"#)).param("ai_thinking", thinking);
        bench.deployment.provider = provider.into();
        let record = bench.turn(&["ok"]).await;
        let found = record.findings().filter(|(_, finding)| finding.difference == Some(Difference::ProviderFields));
        assert_eq!(found.count(), count, "{provider}");
    }
}

#[tokio::test]
async fn a_decimal_argument_keeps_its_digits_under_both_profiles() {
    for profile in [Reference, EmpScriptAi] {
        for (written, sent) in [("12.50", "12.50"), ("-0.050", "-0.050"), ("1.5e3", "1.5E%2B3"), ("25e-1", "2.5")] {
            let mut bench = Bench::new(profile, &checking(r#"<tool name="a" url="https://h.example/?n=@n"/>"#));
            bench.turn(&[&format!(r#"[{{"tool": "a", "args": {{"n": {written}}}}}]"#), "ok"]).await;
            assert_eq!(bench.http()[0].url, format!("https://h.example/?n={sent}"));
        }
    }
}

#[tokio::test]
async fn only_the_library_knows_its_further_names_and_no_request_can_move_its_address() {
    let prompts = step(r#"<prompt name="p">@SYS_REMOTE_URL @AIM_STEP</prompt>"#);
    let sent = async |profile| {
        last_request(&Bench::new(profile, &prompts).param("SYS_REMOTE_URL", "x").turn(&["ok"]).await).remove(0)
    };
    assert_eq!(sent(EmpScriptAi).await, "https://host.invalid/app/back_admin/ai/stream.jsp s");
    assert_eq!(sent(Reference).await, "@SYS_REMOTE_URL @AIM_STEP");
}

#[test]
fn a_hash_map_grows_with_its_thirteenth_key() {
    // A letter's hash is its code: `p` is 112, in bucket 0 of 16 and bucket 16 of 32.
    let keys = |letters: &str| {
        let object: Value = letters.chars().map(|letter| (letter, 1)).collect();
        write_json(&object).matches(char::is_alphabetic).collect::<String>()
    };
    assert_eq!(keys("abcdefghijkp"), "pabcdefghijk");
    assert_eq!(keys("abcdefghijklp"), "abcdefghijklp");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_the_library_writes_is_json_and_it_reads_it_back(text in "(\\PC|[\\x00-\\x1f\"\\\\“]|</){0,12}") {
        let choice = json!([{"tool": "a", "args": {"q": text, "n": [1, null, true]}}]);
        let written = write_json(&choice);
        prop_assert_eq!(&serde_json::from_str::<Value>(&written).unwrap(), &choice);

        let mut bench = Bench::new(EmpScriptAi, &checking(r#"<tool name="a" url="https://h.example/"/>"#));
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(bench.turn(&[&written, "ok"]));
        prop_assert_eq!(&bench.http()[0].args["q"], &text);
    }
}
