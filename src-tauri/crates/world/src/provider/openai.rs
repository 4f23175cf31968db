//! The OpenAI chat completions format.

use super::connection::Connection;
use super::presets::{Preset, ThinkingSwitch};
use super::progress::{Ending, Progress, count, filled, items};
use mode_engine::{ModelRequest, Usage};
use serde_json::{Value, json};

pub(super) fn must_stream(preset: &Preset, request: &ModelRequest) -> bool {
    request.thinking && preset.thinking == ThinkingSwitch::EnableThinking
}

pub(super) fn body(preset: &Preset, connection: &Connection, request: &ModelRequest) -> Value {
    let stream = request.stream || must_stream(preset, request);
    let messages: Vec<Value> =
        request.messages.iter().map(|m| json!({ "role": m.role, "content": m.text.to_string() })).collect();
    let format = request.json_object.then_some("json_object").or(request.text_format.then_some("text"));
    let mut body = json!({
        "model": connection.model,
        "messages": [],
        "stream": stream,
        "stream_options": stream.then(|| json!({ "include_usage": true })),
        "temperature": request.temperature,
        "top_p": request.top_p,
        "response_format": format.map(|format| json!({ "type": format })),
        preset.max_tokens_field: connection.max_tokens,
    });
    body["messages"] = messages.into();
    let on = request.thinking;
    let budget = request.thinking_budget.filter(|budget| on && *budget > 0);
    match preset.thinking {
        ThinkingSwitch::None => {}
        ThinkingSwitch::Effort => body["reasoning_effort"] = on.then(|| effort(budget)).into(),
        ThinkingSwitch::EnableThinking => {
            body["enable_thinking"] = on.into();
            body["thinking_budget"] = budget.into();
        }
        ThinkingSwitch::TypeField => body["thinking"] = json!({ "type": if on { "enabled" } else { "disabled" } }),
        ThinkingSwitch::ReasoningObject => {
            body["reasoning"] = on.then(|| json!({ "enabled": true, "max_tokens": budget })).into();
        }
        ThinkingSwitch::TemplateArgument => body["chat_template_kwargs"] = json!({ "enable_thinking": on }),
    }
    body
}

/// For models that take a level instead of a number of tokens.
pub(super) fn effort(budget: Option<u32>) -> &'static str {
    match budget {
        Some(..=2048) => "low",
        Some(16384..) => "high",
        _ => "medium",
    }
}

/// Reads a chunk or a whole response.
pub(super) fn read(event: &Value, progress: &mut Progress) {
    let choice = &event["choices"][0];
    let part = if choice["delta"].is_object() { &choice["delta"] } else { &choice["message"] };
    progress.whole |= !choice["delta"].is_object() && part.is_object();
    let reasoning_field = if filled(&part["reasoning_content"]).is_some() { "reasoning_content" } else { "reasoning" };
    progress.reasoning(&part[reasoning_field]);
    progress.answer(&part["content"]);
    items(&part["content"]).iter().for_each(|piece| progress.answer(&piece["text"]));
    progress.answer(&part["refusal"]);
    progress.finish(&choice["finish_reason"], |reason| match reason {
        "length" => Ending::TokenLimit,
        "content_filter" | "sensitive" => Ending::Filtered,
        "insufficient_system_resource" | "aborted" | "abort" | "error" => Ending::Aborted,
        _ => Ending::Complete,
    });

    let usage = &event["usage"];
    if usage.is_object() {
        let prompt_tokens = count(&usage["prompt_tokens"]);
        // Grok leaves reasoning out of `completion_tokens`, but not out of the total.
        let generated = count(&usage["total_tokens"]).saturating_sub(prompt_tokens);
        progress.usage = Some(Usage {
            prompt_tokens,
            cached_tokens: count(&usage["prompt_tokens_details"]["cached_tokens"])
                .max(count(&usage["prompt_cache_hit_tokens"])),
            completion_tokens: count(&usage["completion_tokens"]).max(generated),
            reasoning_tokens: count(&usage["completion_tokens_details"]["reasoning_tokens"]),
            cost: None,
        });
    }
}
