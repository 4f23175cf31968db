//! The Anthropic messages format.

use super::connection::Connection;
use super::openai::effort;
use super::progress::{Ending, Progress, count, items};
use mode_engine::{Message, ModelRequest};
use mode_syntax::Role;
use serde_json::{Value, json};

const DEFAULT_MAX_TOKENS: u32 = 8192;
const DEFAULT_BUDGET: u32 = 4096;
const SMALLEST_BUDGET: u32 = 1024;
/// Parts of the names of the Claude models that take a token budget and sampling settings. Later ones refuse both.
const WITH_BUDGET: [&str; 6] = ["claude-3", "-4-0", "-4-1", "-4-2025", "-4-5", "-4-6"];

/// For formats that keep system text in a field of its own, and refuse an empty message or conversation.
pub(super) fn split_system(messages: &[Message]) -> (Option<String>, Vec<&Message>) {
    let filled = messages.iter().filter(|message| !message.text.is_blank());
    let (system, rest): (Vec<_>, Vec<_>) = filled.partition(|message| message.role == Role::System);
    if rest.is_empty() {
        return (None, system);
    }
    let texts: Vec<_> = system.iter().map(|message| message.text.to_string()).collect();
    ((!texts.is_empty()).then(|| texts.join("\n\n")), rest)
}

pub(super) fn body(connection: &Connection, request: &ModelRequest) -> Value {
    let (system, messages) = split_system(&request.messages);
    let role = |message: &Message| if message.role == Role::Assistant { "assistant" } else { "user" };
    let messages: Vec<_> = messages.iter().map(|m| json!({ "role": role(m), "content": m.text.to_string() })).collect();
    let max_tokens = connection.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS);
    let mut body = json!({
        "model": connection.model,
        "max_tokens": max_tokens,
        "system": system,
        "messages": messages,
        "stream": request.stream,
    });
    let is_claude = connection.model.contains("claude");
    let adaptive = is_claude && !WITH_BUDGET.iter().any(|part| connection.model.contains(part));
    let budget = request.thinking_budget.filter(|budget| *budget > 0);
    match (request.thinking, adaptive) {
        (true, true) => {
            body["thinking"] = json!({ "type": "adaptive", "display": "summarized" });
            body["output_config"] = budget.map(|_| json!({ "effort": effort(budget) })).into();
        }
        (true, false) => {
            // Thinking counts against `max_tokens`, and allows no sampling settings.
            let budget = budget.unwrap_or(DEFAULT_BUDGET).max(SMALLEST_BUDGET);
            body["thinking"] = json!({ "type": "enabled", "budget_tokens": budget });
            body["max_tokens"] = max_tokens.saturating_add(budget).into();
        }
        (false, true) => {}
        (false, false) if is_claude => {
            // Claude takes only one of the two, and 1 is the default of both.
            let temperature = request.temperature.filter(|value| *value < 1.0);
            body["temperature"] = temperature.into();
            body["top_p"] = request.top_p.filter(|value| *value < 1.0 && temperature.is_none()).into();
        }
        (false, false) => {
            body["temperature"] = request.temperature.into();
            body["top_p"] = request.top_p.into();
        }
    }
    body
}

/// Reads an event or a whole response.
pub(super) fn read(event: &Value, progress: &mut Progress) {
    match event["type"].as_str().unwrap_or("message") {
        "message_start" => read_usage(&event["message"]["usage"], progress),
        "content_block_start" => read_block(&event["content_block"], progress),
        "content_block_delta" => read_block(&event["delta"], progress),
        "message_delta" => read_ending(&event["delta"], &event["usage"], progress),
        "message_stop" => progress.closed = true,
        "message" => {
            items(&event["content"]).iter().for_each(|block| read_block(block, progress));
            progress.whole |= event["content"].is_array();
            read_ending(event, &event["usage"], progress);
        }
        _ => {}
    }
}

fn read_block(block: &Value, progress: &mut Progress) {
    progress.reasoning(&block["thinking"]);
    progress.answer(&block["text"]);
}

fn read_ending(ending: &Value, usage: &Value, progress: &mut Progress) {
    progress.finish(&ending["stop_reason"], |reason| match reason {
        "max_tokens" | "model_context_window_exceeded" => Ending::TokenLimit,
        "refusal" => Ending::Filtered,
        _ => Ending::Complete,
    });
    read_usage(usage, progress);
}

/// A later event may repeat only some of the counts.
fn read_usage(reported: &Value, progress: &mut Progress) {
    if reported.is_object() {
        let usage = progress.usage.get_or_insert_default();
        let inputs = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
        let prompt_tokens = inputs.iter().map(|field| count(&reported[field])).fold(0, u32::saturating_add);
        usage.prompt_tokens = usage.prompt_tokens.max(prompt_tokens);
        usage.cached_tokens = usage.cached_tokens.max(count(&reported["cache_read_input_tokens"]));
        usage.completion_tokens = usage.completion_tokens.max(count(&reported["output_tokens"]));
    }
}
