//! Responses that must be read correctly, however odd.

use super::*;
use crate::loopback::End;
use mode_world::provider::Prices;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn tokens(reply: &ModelReply) -> [u32; 4] {
    let usage = reply.usage.unwrap();
    [usage.prompt_tokens, usage.cached_tokens, usage.completion_tokens, usage.reasoning_tokens]
}

#[tokio::test]
async fn a_real_server_reads_the_same_in_both_formats_streamed_or_not() {
    let captures = [
        ("llama_cpp", true, include_str!("captures/openai-stream.txt"), 36),
        ("llama_cpp", false, include_str!("captures/openai-nonstream.txt"), 0),
        ("anthropic_compat", true, include_str!("captures/anthropic-stream.txt"), 36),
        ("anthropic_compat", false, include_str!("captures/anthropic-nonstream.txt"), 24),
    ];
    let answer = "The capital of France is Paris. It is a city known for its historical landmarks, cultural \
                  institutions, and cultural attractions. Paris is a major global city, and";
    for (preset, stream, body, cached) in captures {
        let (reply, heard, _) = exchange(preset, stream, vec![Play::ok(body)]).await;
        assert_eq!(outcome(&reply), (answer, "ok"));
        assert_eq!(heard.answer, if stream { answer } else { "" });
        assert_eq!(reply.body.as_deref(), (!stream).then_some(body.trim()));
        assert_eq!(tokens(&reply), [37, cached, 32, 0]);
        assert!(reply.cut_off);
    }
}

#[tokio::test]
async fn characters_line_endings_and_the_bom_may_be_split_across_chunks() {
    let body =
        format!("\u{feff}{}", text("北京") + &whole_stream("三日游")).replace('\n', "\r\n").replace("data: ", "data:");
    let (reply, heard, _) = exchange("openai", true, vec![Play::chunks(body.as_bytes().chunks(1))]).await;
    assert_eq!(outcome(&reply), ("北京三日游", "ok"));
    assert_eq!(heard.answer, "北京三日游");
}

#[tokio::test]
async fn empty_choices_and_null_content_are_skipped_and_late_usage_is_priced() {
    let usage = json!({ "prompt_tokens": 1000, "completion_tokens": 500, "prompt_cache_hit_tokens": 400 });
    let body = [
        event(json!({ "choices": [], "error": null })),
        event(json!({ "choices": [{ "delta": { "content": null }, "finish_reason": "" }], "usage": null })),
        text("a"),
        finish("stop"),
        event(json!({ "choices": [], "usage": usage })),
        "data: [DONE]\n\n".into(),
    ];
    let server = Server::playing([Play::chunks(body)]).await;
    let prices = Some(Prices { input: Some(2.0), cached_input: Some(0.5), output: Some(8.0) });
    let provider = keyed(Connection { prices, ..connection("deepseek", &server.url) });
    let reply = provider.complete_with(&request(true), &mut ()).await;
    assert_eq!(outcome(&reply), ("a", "ok"));
    assert_eq!(reply.usage.unwrap().cost, Some(0.0054));
}

#[tokio::test]
async fn usage_in_every_chunk_is_cumulative_and_includes_reasoning() {
    let usage = |completion: u32, total: u32| {
        let details = json!({ "reasoning_tokens": 4 });
        let usage = json!({ "prompt_tokens": 9, "completion_tokens": completion, "total_tokens": total, "completion_tokens_details": details });
        event(json!({ "choices": [], "usage": usage }))
    };
    assert_eq!(tokens(&streamed("doubao", usage(5, 14) + &usage(6, 15) + &finish("stop")).await), [9, 0, 6, 4]);
    assert_eq!(tokens(&streamed("grok", finish("stop") + &usage(2, 15)).await), [9, 0, 6, 4]);
}

#[tokio::test]
async fn a_finish_reason_is_enough() {
    let body = text("a") + &finish("stop");
    for play in [
        Play::ok(body.trim_end()),
        Play::ok(&body).then(End::Disconnect),
        Play::ok(whole_stream("a")).then(End::Silence),
    ] {
        assert_eq!(outcome(&exchange("openai", true, vec![play]).await.0), ("a", "ok"));
    }
}

#[tokio::test]
async fn keep_alives_hold_off_the_idle_time_out() {
    let beats = std::iter::repeat_n(": keep-alive\n\n".to_owned(), 25).chain([whole_stream("a")]);
    let server = Server::playing([Play::chunks(beats).pausing(100)]).await;
    let provider = keyed(Connection { idle_timeout_ms: Some(2000), ..connection("deepseek", &server.url) });
    assert_eq!(outcome(&provider.complete_with(&request(true), &mut ()).await), ("a", "ok"));
}

#[tokio::test]
async fn a_server_may_stream_or_not_whatever_it_was_asked() {
    let whole = "\n\n\n{\n  \"choices\": [{\"message\": {\"content\": \"a\"}}]\n}";
    for (stream, body) in [(false, whole), (true, whole), (false, &whole_stream("a"))] {
        assert_eq!(outcome(&exchange("deepseek", stream, vec![Play::ok(body)]).await.0), ("a", "ok"));
    }
}

#[tokio::test]
async fn reasoning_is_kept_apart_from_the_answer() {
    let field = |name: &str| event(json!({ "choices": [{ "delta": { name: "想{}" } }] })) + &whole_stream("答");
    let block = |delta: Value| event(json!({ "type": "content_block_delta", "delta": delta }));
    let anthropic = block(json!({ "type": "thinking_delta", "thinking": "想{}" }))
        + &event(json!({ "type": "ping" }))
        + &block(json!({ "type": "text_delta", "text": "答" }))
        + &event(json!({ "type": "message_delta", "delta": { "stop_reason": "end_turn" } }));
    let parts = json!([{ "text": "想{}", "thought": true }, { "text": "答" }]);
    let gemini = event(json!({ "candidates": [{ "content": { "parts": parts }, "finishReason": "STOP" }] }));
    let cases = [
        ("deepseek", field("reasoning_content")),
        ("openrouter", format!(": OPENROUTER PROCESSING\n\n{}", field("reasoning"))),
        ("ollama", text("<thi") + &text("nk>想{}</th") + &whole_stream("ink>\n\n答")),
        ("ollama", text("想{}") + &whole_stream("</think>答")),
        ("anthropic", anthropic),
        ("gemini", gemini),
    ];
    for (preset, body) in cases {
        let reply = streamed(preset, &body).await;
        assert_eq!((outcome(&reply), reply.reasoning.as_str()), (("答", "ok"), "想{}"), "{body}");
    }
}

#[tokio::test]
async fn gemini_counts_thoughts_as_output() {
    let usage = json!({ "promptTokenCount": 7, "cachedContentTokenCount": 2, "candidatesTokenCount": 3, "thoughtsTokenCount": 5 });
    let candidate = json!({ "content": { "parts": [{ "text": "a" }] }, "finishReason": "MAX_TOKENS" });
    let body = format!("{:#}", json!({ "candidates": [candidate], "usageMetadata": usage }));
    let (reply, ..) = exchange("gemini", false, vec![Play::ok(body)]).await;
    assert_eq!((outcome(&reply), tokens(&reply), reply.cut_off), (("a", "ok"), [7, 2, 8, 5], true));
}

#[tokio::test]
async fn backticks_in_json_survive_and_a_tool_call_cut_off_by_the_limit_is_marked() {
    let call = r#"[{"tool":"run","args":{"code":"```sh\nls\n```"}}]"#;
    let reply = streamed("openai", whole_stream(call)).await;
    assert_eq!(mode_extract::find_json(&reply.text).unwrap().value[0]["args"]["code"], "```sh\nls\n```");
    assert!(!reply.cut_off);

    let reply = streamed("openai", text(r#"[{"tool":"book","args":{"seats":1"#) + &finish("length")).await;
    assert!(reply.cut_off);
    assert!(mode_extract::find_json(&reply.text).is_err());
}

#[tokio::test]
async fn calls_share_a_connection() {
    let server = Server::playing(vec![Play::ok(whole_stream("a")); 40]).await;
    let provider = keyed(connection("openai_compat", &server.url));
    for _ in 0..40 {
        assert_eq!(outcome(&provider.complete_with(&request(true), &mut ()).await), ("a", "ok"));
    }
    assert!(server.connections() < 20, "{} connections", server.connections());
}

fn cut(bytes: &[u8], sizes: &[usize]) -> Vec<Vec<u8>> {
    let mut rest = bytes;
    let pieces =
        sizes.iter().cycle().map_while(|size| rest.split_off(..rest.len().min(*size)).filter(|p| !p.is_empty()));
    pieces.map(<[u8]>::to_vec).collect()
}

fn played(preset: &str, chunks: Vec<Vec<u8>>) -> (ModelReply, Heard) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let (reply, heard, _) = runtime.block_on(exchange(preset, true, vec![Play::chunks(chunks)]));
    (reply, heard)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_chunking_gives_the_same_answer(
        pieces in prop::collection::vec("(data: |\\[DONE\\]|sk-te|<thi|[a 北😀\"\\\\\r\n:{}`]){0,6}", 0..8),
        ending in prop::sample::select(vec!["\n", "\r\n", "\r"]),
        sizes in prop::collection::vec(1..40usize, 1..6),
    ) {
        let body = (pieces.iter().map(|piece| text(piece)).collect::<String>() + &whole_stream("")).replace('\n', ending);
        let (reply, heard) = played("openai", cut(body.as_bytes(), &sizes));
        prop_assert_eq!(outcome(&reply), (&*pieces.concat(), "ok"));
        prop_assert_eq!(heard.answer, reply.text);
    }

    #[test]
    fn a_stream_cut_short_anywhere_is_no_success(at in any::<prop::sample::Index>(), sizes in prop::collection::vec(1..200usize, 1..4)) {
        let body = text("北京") + &text("三日游") + finish("stop").trim_end();
        let (reply, _) = played("openai", cut(&body.as_bytes()[..at.index(body.len())], &sizes));
        prop_assert!(reply.failure.is_some());
        prop_assert!("北京三日游".starts_with(&reply.text));
    }

    #[test]
    fn noise_is_no_success(
        preset in prop::sample::select(vec!["openai", "anthropic", "gemini"]),
        noise in proptest::string::bytes_regex(r#"(data:|\n|\r|\{|\}|\[|\]|"choices":|"usage":|null|1|,|(?-u:[\x00-\xff])){0,40}"#).unwrap(),
    ) {
        prop_assert!(played(preset, vec![noise]).0.failure.is_some());
    }
}
