//! The provider's own bytes, where the library keeps those in place of a reply. A scripted reply has none, so it gets
//! the least that an OpenAI one would have.

use crate::effect::{ModelReply, ModelRequest};
use crate::event::Event;
use crate::java::write_indented_json;
use mode_syntax::Fault;
use serde_json::{Value, json};

pub(in crate::flow) fn response_body(reply: &ModelReply) -> String {
    let least = || json!({"choices": [{"message": {"role": "assistant", "content": reply.text}}]}).to_string();
    reply.body.clone().unwrap_or_else(least)
}

pub(super) fn stream(reply: &ModelReply) -> String {
    let least = || format!("data: {}\n\ndata: [DONE]\n\n", json!({"choices": [{"delta": {"content": reply.text}}]}));
    reply.body.clone().unwrap_or_else(least)
}

/// What the history keeps of a call that failed. In production the curl line has the key itself.
pub(super) fn failure_text(fault: &Fault, call: Option<&Event>, model: &str) -> String {
    let reply = call.and_then(Event::model_reply);
    let cause = match reply.and_then(|reply| reply.refusal.as_ref()) {
        Some(response) => format!("HTTP error code: {}, Response: {}", response.status, response.body),
        None => fault.message.en.clone(),
    };
    let url = reply.and_then(|reply| reply.wire.as_ref()).map_or("", |wire| &wire.url);
    let body = call.and_then(Event::model_request).map(|request| request_body(request, model)).unwrap_or_default();
    let curl = [
        &format!("curl -X POST '{url}'"),
        "-H 'Content-Type: application/json'",
        "-H 'Authorization: Bearer ******'",
        &format!("-d '{}'", write_indented_json(&body)),
    ];
    format!("null\n发生错误，{cause}\n\nCURL: {}", curl.join(" \\\n "))
}

/// A step's request as the library sends it to an OpenAI-compatible provider.
fn request_body(request: &ModelRequest, model: &str) -> Value {
    let messages = request.messages.iter().map(|it| json!({"role": it.role, "content": it.text.to_string()}));
    let members = [
        ("model", model.into()),
        ("stream", request.stream.into()),
        ("temperature", request.temperature.into()),
        ("top_p", request.top_p.into()),
        ("messages", messages.collect()),
        ("stream_options", request.stream.then(|| json!({"include_usage": true})).into()),
        ("thinking", request.thinking.into()),
    ];
    members.into_iter().filter(|(_, value): &(_, Value)| !value.is_null()).collect()
}
