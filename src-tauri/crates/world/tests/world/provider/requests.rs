//! What goes to each provider.

use super::*;
use mode_world::provider::{PRESETS, curl};

fn body(preset: &str, model: &str, request: &ModelRequest) -> Value {
    let provider = keyed(connection(preset, "http://127.0.0.1/v1")).with_model(model);
    serde_json::from_str(&provider.wire(request).body).unwrap()
}

fn conversation() -> ModelRequest {
    let turns = [
        (Role::System, "s1"),
        (Role::User, "u1"),
        (Role::Assistant, "a"),
        (Role::System, "s2"),
        (Role::User, "u2"),
        (Role::User, "u3"),
    ];
    let messages = turns.map(|(role, text)| message(role, text)).into();
    ModelRequest { messages, temperature: Some(0.3), top_p: Some(0.5), json_object: true, ..request(true) }
}

#[test]
fn an_address_may_be_a_base_or_the_full_endpoint() {
    let cases = [
        ("openai_compat", "http://h", "http://h/v1/chat/completions"),
        ("openai_compat", " http://h/v1/ ", "http://h/v1/chat/completions"),
        ("openai_compat", "http://h/api/paas/v4", "http://h/api/paas/v4/chat/completions"),
        ("openai_compat", "http://h/x/chat/completions?api-version=1", "http://h/x/chat/completions?api-version=1"),
        ("openai_compat", "http://h/llm/ask", "http://h/llm/ask"),
        ("openai_compat", "http://h/llm/", "http://h/llm/chat/completions"),
        ("Qwen", "https://h", "https://h/compatible-mode/v1/chat/completions"),
        ("deepseek", "", "https://api.deepseek.com/chat/completions"),
        ("llama.cpp", "http://h:1", "http://h:1/v1/chat/completions"),
        ("anthropic_compat", "http://h/anthropic", "http://h/anthropic/v1/messages"),
        ("anthropic_compat", "http://h/v1/messages", "http://h/v1/messages"),
        ("gemini", "http://h", "http://h/v1beta/models/m:streamGenerateContent?alt=sse"),
        ("gemini", "http://h/v1/models/x:generateContent", "http://h/v1/models/m:streamGenerateContent?alt=sse"),
    ];
    for (preset, typed, endpoint) in cases {
        assert_eq!(connection(preset, typed).endpoint().unwrap().as_str(), endpoint);
    }
}

#[test]
fn a_bad_connection_is_refused_by_name() {
    let cases = [
        (connection("nobody", ""), "unknown-provider"),
        (connection("openai_compat", ""), "no-url"),
        (connection("ollama", "localhost:1"), "bad-url"),
        (connection("gemini", "http://h/v1beta?key=abc"), "key-in-url"),
        (connection("openai", "http://me:abc@h"), "key-in-url"),
        (Connection { extra_body: "[1]".into(), ..connection("openai", "") }, "bad-extra-body"),
    ];
    for (connection, code) in cases {
        assert_eq!(Provider::new(connection, None).unwrap_err().code, code);
    }
}

#[test]
fn a_providers_own_variable_counts_only_at_its_own_address() {
    assert_eq!(connection("openai", "").key_variable(), Some("OPENAI_API_KEY"));
    assert_eq!(connection("openai", "https://api.openai.com/v1").key_variable(), Some("OPENAI_API_KEY"));
    assert_eq!(connection("openai", "http://127.0.0.1/v1").key_variable(), None);
}

#[tokio::test]
async fn every_preset_sends_its_key_and_exactly_the_wire_that_is_shown() {
    for preset in &PRESETS {
        let (reply, _, server) = exchange(preset.id, true, vec![Play::status(400, "")]).await;
        let (wire, seen) = (reply.wire.unwrap(), &server.seen()[0]);
        assert_eq!((&wire.body, wire.url.replace(&server.url, "POST ")), (&seen.body, seen.line.clone()));
        for (name, value) in &wire.headers {
            assert_eq!(seen.header(name), Some(&*value.replace("***", KEY)));
        }
        assert!(curl(&wire).contains("***") && !curl(&wire).contains(KEY));
        assert!(!format!("{:?}", keyed(connection(preset.id, &server.url))).contains(KEY));
    }
}

#[test]
fn a_curl_line_keeps_each_text_one_argument() {
    let request = ModelRequest { messages: vec![message(Role::User, "it's $(x) `y` \"z\"")], ..request(false) };
    let wire = keyed(connection("ollama", "")).wire(&request);
    assert_eq!(shlex::split(&curl(&wire)).unwrap().last(), Some(&wire.body));
}

#[test]
fn openai_gets_only_fields_that_it_knows() {
    let request = ModelRequest { temperature: Some(0.0), enable_search: true, json_object: true, ..request(true) };
    let expected = json!({
        "model": "m", "messages": [{ "role": "user", "content": "你好" }], "stream": true, "temperature": 0.0,
        "stream_options": { "include_usage": true }, "response_format": { "type": "json_object" },
    });
    assert_eq!(body("openai", "m", &request), expected);
    assert_eq!(body("openai", "m", &super::request(false)).get("stream_options"), None);
}

#[test]
fn each_provider_has_its_own_thinking_switch() {
    let thinking = ModelRequest { thinking: true, thinking_budget: Some(600), enable_search: true, ..request(false) };
    let cases = [
        ("openai", "m", "/reasoning_effort", json!("low"), Value::Null),
        ("qwen", "m", "/enable_thinking", json!(true), json!(false)),
        ("qwen", "m", "/thinking_budget", json!(600), Value::Null),
        ("qwen", "m", "/stream", json!(true), json!(false)),
        ("qwen", "m", "/enable_search", json!(true), Value::Null),
        ("doubao", "m", "/thinking/type", json!("enabled"), json!("disabled")),
        ("deepseek", "m", "/thinking/type", json!("enabled"), json!("disabled")),
        ("openrouter", "m", "/reasoning/max_tokens", json!(600), Value::Null),
        ("gemini", "m", "/generationConfig/thinkingConfig/thinkingBudget", json!(600), Value::Null),
        ("anthropic", "claude-haiku-4-5", "/thinking/budget_tokens", json!(1024), Value::Null),
        ("anthropic", "claude-haiku-4-5", "/max_tokens", json!(9216), json!(8192)),
        ("anthropic", "claude-opus-4-7", "/thinking/type", json!("adaptive"), Value::Null),
    ];
    for (preset, model, field, on, off) in cases {
        let value = |request| body(preset, model, request).pointer(field).cloned().unwrap_or_default();
        assert_eq!((value(&thinking), value(&request(false))), (on, off), "{preset} {field}");
    }
}

#[test]
fn anthropic_takes_system_text_apart_and_one_sampling_setting() {
    let turn = |role: &str, content: &str| json!({ "role": role, "content": content });
    let messages = [turn("user", "u1"), turn("assistant", "a"), turn("user", "u2"), turn("user", "u3")];
    let expected = json!({
        "model": "claude-haiku-4-5", "max_tokens": 8192, "system": "s1\n\ns2", "messages": messages, "stream": true, "temperature": 0.3,
    });
    assert_eq!(body("anthropic", "claude-haiku-4-5", &conversation()), expected);
    assert_eq!(body("anthropic", "claude-opus-4-7", &conversation()).get("temperature"), None);

    let only_system = ModelRequest { messages: vec![message(Role::System, "s")], ..request(false) };
    assert_eq!(body("anthropic", "m", &only_system)["messages"], json!([turn("user", "s")]));
}

#[test]
fn gemini_alternates_roles() {
    let expected = json!({
        "systemInstruction": { "parts": [{ "text": "s1\n\ns2" }] },
        "contents": [
            { "role": "user", "parts": [{ "text": "u1" }] },
            { "role": "model", "parts": [{ "text": "a" }] },
            { "role": "user", "parts": [{ "text": "u2" }, { "text": "u3" }] },
        ],
        "generationConfig": { "temperature": 0.3, "topP": 0.5, "responseMimeType": "application/json" },
    });
    assert_eq!(body("gemini", "m", &conversation()), expected);
}

#[test]
fn extra_fields_are_laid_over_the_body() {
    let extra_body = r#"{"generationConfig": {"topP": null, "seed": 7}}"#.into();
    let wire = keyed(Connection { extra_body, ..connection("gemini", "") }).wire(&conversation());
    let config = &serde_json::from_str::<Value>(&wire.body).unwrap()["generationConfig"];
    assert_eq!(config, &json!({ "temperature": 0.3, "responseMimeType": "application/json", "seed": 7 }));
}

#[tokio::test]
async fn models_are_listed_and_a_connection_is_tested() {
    let gemini = json!({ "models": [
        { "name": "models/g", "supportedGenerationMethods": ["generateContent"] },
        { "name": "models/e", "supportedGenerationMethods": ["embedContent"] },
    ] });
    let plays = [r#"{"data":[{"id":"b"},{"id":"a"}]}"#.into(), gemini.to_string(), whole_stream("OK"), "<html>".into()];
    let server = Server::playing(plays.map(Play::ok)).await;
    let provider = keyed(connection("openai_compat", &format!("{}/v1/chat/completions", server.url)));
    assert_eq!(provider.models().await.unwrap(), ["a", "b"]);
    assert_eq!(keyed(connection("gemini", &server.url)).models().await.unwrap(), ["g"]);
    assert_eq!(provider.test().await.unwrap().reply, "OK");
    assert_eq!(provider.test().await.unwrap_err().code, "bad-reply");
    assert_eq!(server.seen()[0].line, "GET /v1/models");
}
