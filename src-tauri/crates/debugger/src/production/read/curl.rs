//! The curl lines in which the library stores its requests, and the response bodies beside them.
//!
//! The library does not escape what it quotes, so a shell's rules would cut a body at its first apostrophe.

use crate::production::chat::{Flaw, SentHttp, SentMessage, SentRequest, StoredRequest};
use mode_engine::ToolCall;
use mode_extract::find_json;
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

/// In front of the request of a `useMode` tool, with the other mode's name.
pub const USE_MODE: &str = "useMode: ";

static BODY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\s(?:-d|--data(?:-raw|-binary)?)\s+'").expect("the pattern is valid"));
static HEADER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"-H\s+'([^:'\n]+):\s*([^\n]*?)'(?:\s|$)").expect("the pattern is valid"));

/// A curl line without its body, and the body.
pub fn split_body(curl: &str) -> (&str, Option<&str>) {
    let Some(flag) = BODY.find(curl) else { return (curl, None) };
    let body = curl[flag.end()..].trim_end();
    (&curl[..flag.start()], Some(body.strip_suffix('\'').unwrap_or(body)))
}

/// Nothing for a command, even one that runs curl with other flags.
pub fn http(curl: &str) -> Option<SentHttp> {
    let (head, body) = split_body(curl);
    let (method, rest) = head.trim_start().strip_prefix("curl -X ")?.split_once(char::is_whitespace)?;
    let url = rest.trim_start_matches(['\\', ' ', '\n']).strip_prefix('\'')?;
    let url = url.split_once("' ").map_or(url.trim_end().trim_end_matches('\''), |(url, _)| url);
    let headers = HEADER.captures_iter(head).map(|found| (found[1].to_owned(), found[2].to_owned())).collect();
    Some(SentHttp { method: method.to_uppercase(), url: url.into(), headers, body: body.map(String::from) })
}

pub fn model_request(curl: &str, characters: usize) -> StoredRequest {
    let is_whole = curl.trim_end().ends_with("}'");
    let flaw = if is_whole { Flaw::UnknownFormat } else { Flaw::CutShort { characters } };
    read_model_request(curl).map_or(StoredRequest::Unreadable(flaw), StoredRequest::Read)
}

fn read_model_request(curl: &str) -> Option<SentRequest> {
    let SentHttp { url, body, .. } = http(&curl[curl.find("curl -X ")?..])?;
    let body = body?;
    let json: Value =
        serde_json::from_str(&body).or_else(|_| serde_json::from_str(&body.replace(r"'\''", "'"))).ok()?;
    let message =
        |item: &Value| Some(SentMessage { role: item["role"].as_str()?.into(), text: text_of(&item["content"])? });
    let system = json["system"].as_str().map(|text| Some(SentMessage { role: "system".into(), text: text.into() }));
    let messages = system.into_iter().chain(json["messages"].as_array()?.iter().map(message)).collect::<Option<_>>()?;
    let thinking = &json["thinking"];
    let budget = [&thinking["budget"], &thinking["budget_tokens"], &json["thinking_budget"]];
    Some(SentRequest {
        url,
        model: json["model"].as_str().map(String::from),
        messages,
        stream: json["stream"] == true,
        temperature: json["temperature"].as_f64(),
        top_p: json["top_p"].as_f64(),
        json_object: json["response_format"]["type"] == "json_object",
        thinking: (thinking.as_bool().or(json["enable_thinking"].as_bool()))
            .or(thinking["type"].as_str().map(|kind| kind != "disabled")),
        thinking_budget: budget.into_iter().find_map(|budget| u32::try_from(budget.as_u64()?).ok()),
        enable_search: json["enable_search"] == true,
        body,
    })
}

/// A text, or a list of parts.
fn text_of(content: &Value) -> Option<String> {
    match content {
        Value::String(text) => Some(text.clone()),
        Value::Array(parts) => Some(parts.iter().filter_map(|part| part["text"].as_str()).collect()),
        _ => None,
    }
}

/// The answer within a provider's whole response. Nothing if the text is not one.
pub fn answer_in(body: &str) -> Option<String> {
    let json: Value = serde_json::from_str(body).ok()?;
    let anthropic = Some(&json["content"]).filter(|_| json["type"] == "message");
    let places = [&json["choices"][0]["message"]["content"], &json["candidates"][0]["content"]["parts"]];
    places.into_iter().chain(anthropic).find_map(text_of)
}

/// The calls that a tool check's answer asks for.
pub fn picked_tools(answer: &str) -> Vec<ToolCall> {
    let items = match find_json(answer).map(|found| found.value) {
        Ok(Value::Array(items)) => items,
        Ok(item) => vec![item],
        Err(_) => Vec::new(),
    };
    let call = |item: &Value| {
        let tool = item["tool"].as_str().filter(|tool| !tool.eq_ignore_ascii_case("none"))?;
        Some(ToolCall { tool: tool.into(), args: Some(item["args"].as_object()?.clone()) })
    };
    items.iter().filter_map(call).collect()
}
