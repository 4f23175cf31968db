//! Responses that are no success, retries, and what becomes of the key.

use super::*;
use crate::loopback::End;
use std::time::Duration;

#[tokio::test]
async fn an_error_after_some_text_keeps_the_text_and_is_not_repeated() {
    let error = json!({ "error": { "message": "boom", "code": 503 } });
    let gemini = event(json!({ "candidates": [{ "content": { "parts": [{ "text": "半" }] } }] }));
    let anthropic = event(json!({ "type": "content_block_delta", "delta": { "text": "半" } }));
    let overloaded = json!({ "type": "error", "error": { "type": "overloaded_error", "message": "boom" } });
    let cases = [
        ("openai", text("半") + &event(error.clone())),
        (
            "openrouter",
            text("半") + &event(json!({ "choices": [{ "error": error["error"], "finish_reason": "error" }] })),
        ),
        ("doubao", format!("{}{error}\n\ndata: [DONE]\n\n", text("半"))),
        ("gemini", format!("{gemini}{error:#}")),
        ("anthropic", format!("{anthropic}event: error\n{}", event(overloaded))),
    ];
    for (preset, body) in cases {
        let (reply, _, server) = exchange(preset, true, vec![Play::ok(&body)]).await;
        assert_eq!(outcome(&reply), ("半", "provider-busy"), "{body}");
        assert!(reply.failure.unwrap().message.zh.ends_with("boom"));
        assert_eq!(server.seen().len(), 1);
    }
}

#[tokio::test]
async fn a_stream_without_a_good_finish_reason_fails_with_its_text() {
    let cases = [
        (Play::ok(text("半")), "unfinished"),
        (Play::ok(text("半") + "data: [DONE]\n\n"), "unfinished"),
        (Play::ok(text("半") + "data: {\"choi").then(End::Disconnect), "network"),
        (Play::ok(text("半") + "data: {oops}\n\n" + &whole_stream("lost")), "bad-reply"),
        (Play::ok(text("半") + "event: error\ndata: plain words\n\n"), "provider-error"),
        (Play::ok(text("半") + &finish("insufficient_system_resource")), "aborted"),
        (Play::ok(text("半") + &finish("aborted")), "aborted"),
        (Play::ok(text("半") + &finish("content_filter")), "filtered"),
    ];
    for (play, code) in cases {
        assert_eq!(outcome(&exchange("deepseek", true, vec![play]).await.0), ("半", code));
    }
    let blocked = event(json!({ "promptFeedback": { "blockReason": "SAFETY" } }));
    assert_eq!(outcome(&streamed("gemini", blocked).await), ("", "filtered"));
}

#[tokio::test]
async fn a_silent_stream_times_out_with_its_text() {
    let server = Server::playing([Play::ok(text("半")).then(End::Silence)]).await;
    let provider = keyed(Connection { idle_timeout_ms: Some(1500), ..connection("openai", &server.url) });
    assert_eq!(outcome(&provider.complete_with(&request(true), &mut ()).await), ("半", "idle-timeout"));
}

#[tokio::test]
async fn dropping_the_call_closes_the_connection() {
    struct Signal(tokio::sync::mpsc::UnboundedSender<()>);
    #[async_trait]
    impl Listener for Signal {
        async fn delta(&mut self, _: Delta) {
            self.0.send(()).unwrap();
        }
    }
    let server = Server::playing([Play::ok(text("半")).then(End::Silence)]).await;
    let (provider, request) = (keyed(connection("openai", &server.url)), request(true));
    let (sender, mut heard) = tokio::sync::mpsc::unbounded_channel();
    let mut listener = Signal(sender);
    tokio::select! {
        reply = provider.complete_with(&request, &mut listener) => panic!("it ended by itself: {reply:?}"),
        _ = heard.recv() => {}
    }
    tokio::time::timeout(Duration::from_secs(30), server.hung_up()).await.unwrap();
}

#[tokio::test]
async fn refusals_name_their_cause_and_are_not_repeated() {
    let quota = r#"{"error":{"message":"over quota","code":"insufficient_quota"}}"#;
    let cases = [
        (Play::status(401, include_str!("captures/error-401.txt")), "provider-auth", "Invalid API Key"),
        (
            Play::status(400, include_str!("captures/error-context.txt")),
            "provider-error",
            "exceeds the available context",
        ),
        (Play::status(404, "no route"), "provider-not-found", "no route"),
        (Play::status(429, quota), "provider-billing", "over quota"),
        (Play::status(429, "").header("Retry-After", "3600"), "provider-rate-limit", "3600 seconds"),
        (Play::status(307, "").header("Location", "/elsewhere"), "provider-redirect", "/elsewhere"),
        (Play::ok(r#"{"error":{"message":"no such model"}}"#), "provider-error", "no such model"),
        (Play::ok("<html>Sign in</html>"), "bad-reply", "Sign in"),
        (Play::ok(""), "bad-reply", "empty"),
    ];
    for (play, code, words) in cases {
        let (reply, _, server) = exchange("openai", false, vec![play]).await;
        assert_eq!(outcome(&reply), ("", code));
        assert!(reply.failure.as_ref().unwrap().message.en.contains(words), "{reply:?}");
        assert_eq!(server.seen().len(), 1);
    }
}

#[tokio::test]
async fn a_retry_waits_as_long_as_the_server_asks() {
    let in_body = r#"{"error":{"code":429,"message":"slow","details":[{"retryDelay":"0.9s"}]}}"#;
    let quota = r#"{"error":{"message":"per minute","code":"insufficient_quota"}}"#;
    let gemini =
        event(json!({ "candidates": [{ "content": { "parts": [{ "text": "a" }] }, "finishReason": "STOP" }] }));
    let cases = [
        ("openai", Play::status(429, "").header("retry-after-ms", "800").header("Retry-After", "3600"), 800),
        ("openai", Play::status(529, "").header("Retry-After", "1"), 1000),
        ("openai", Play::status(503, "").header("Retry-After", "Sun, 06 Nov 1994 08:49:37 GMT"), 0),
        ("qwen", Play::status(429, quota), 500),
        ("openrouter", Play::ok(event(json!({ "error": { "code": 502, "message": "upstream" } }))), 500),
        ("gemini", Play::status(429, in_body), 900),
    ];
    let checks = cases.map(async |(preset, refusal, least)| {
        let answer = Play::ok(if preset == "gemini" { gemini.clone() } else { whole_stream("a") });
        let (reply, _, server) = exchange(preset, true, vec![refusal, answer]).await;
        assert_eq!(outcome(&reply), ("a", "ok"));
        assert_eq!(reply.wire.unwrap().retries.len(), 1);
        let seen = server.seen();
        assert!(seen[1].at - seen[0].at >= Duration::from_millis(least));
    });
    futures_util::future::join_all(checks).await;
}

#[tokio::test]
async fn one_refusal_holds_back_the_other_calls_to_that_server() {
    let refusal = Play::status(429, "").header("retry-after-ms", "400");
    let server = Server::playing([refusal, Play::ok(whole_stream("a")), Play::ok(whole_stream("a"))]).await;
    let (first, request) = (keyed(connection("openai", &server.url)), request(true));
    let later = async {
        while server.seen().is_empty() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
        keyed(connection("openai", &server.url)).complete_with(&request, &mut ()).await
    };
    let (first, second) = tokio::join!(async { first.complete_with(&request, &mut ()).await }, later);
    assert_eq!([outcome(&first), outcome(&second)], [("a", "ok"); 2]);
    let seen = server.seen();
    assert!(seen[1].at - seen[0].at >= Duration::from_millis(400));
}

#[tokio::test]
async fn retries_are_bounded() {
    let (reply, _, server) =
        exchange("openai", true, vec![Play::status(503, "").header("retry-after-ms", "1"); 9]).await;
    assert_eq!((outcome(&reply), server.seen().len()), (("", "provider-busy"), 3));
}

#[tokio::test]
async fn a_model_that_refuses_sampling_is_asked_again_without_and_the_wire_says_so() {
    let refusal = r#"{"error":{"message":"only 1","param":"temperature","code":"unsupported_value"}}"#;
    let server = Server::playing([Play::status(400, refusal), Play::ok(whole_stream("a"))]).await;
    let request = ModelRequest { temperature: Some(0.3), top_p: Some(0.3), ..request(true) };
    let wire = keyed(connection("openai", &server.url)).complete_with(&request, &mut ()).await.wire.unwrap();
    assert_eq!(server.seen()[1].json().get("temperature"), None);
    assert_eq!((wire.body, wire.retries.len()), (server.seen()[1].body.clone(), 1));
}

#[tokio::test]
async fn a_key_that_the_server_echoes_is_masked() {
    let (first, second) = KEY.split_at(7);
    let cases = [
        (true, Play::status(401, json!({ "error": { "message": format!("bad key {KEY}") } }).to_string())),
        (true, Play::ok(text(&format!("it is {first}")) + &whole_stream(second))),
        (false, Play::ok(json!({ "choices": [{ "message": { "content": KEY, "reasoning": KEY } }] }).to_string())),
    ];
    for (stream, play) in cases {
        let (mut reply, heard, _) = exchange("openai", stream, vec![play]).await;
        assert!(!format!("{reply:?}{}", heard.answer).contains(second), "{reply:?}");
        reply.wire = None;
        assert!(format!("{reply:?}").contains("***"));
    }
}

#[tokio::test]
async fn a_key_that_is_echoed_a_character_at_a_time_is_masked_to_its_end() {
    let pieces: String = KEY.chars().map(|character| text(&character.to_string())).collect();
    let (reply, heard, _) = exchange("openai", true, vec![Play::ok(pieces + &whole_stream("!"))]).await;
    assert_eq!((&*reply.text, &*heard.answer), ("***!", "***!"));
}

#[tokio::test]
async fn a_response_past_the_limit_is_refused() {
    let comment = format!(":{}\n", "x".repeat(1 << 20));
    let (reply, ..) = exchange("openai", true, vec![Play::chunks(vec![&comment; 129])]).await;
    assert_eq!(outcome(&reply), ("", "response-too-large"));
}
