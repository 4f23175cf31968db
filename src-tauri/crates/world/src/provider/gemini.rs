//! The Gemini generateContent format.

use super::anthropic::split_system;
use super::connection::Connection;
use super::progress::{Ending, Progress, count, items};
use mode_engine::{Message, ModelRequest, Usage};
use mode_syntax::Role;
use serde_json::{Value, json};

pub(super) fn body(connection: &Connection, request: &ModelRequest) -> Value {
    let (system, messages) = split_system(&request.messages);
    let from_model = |message: &Message| message.role == Role::Assistant;
    // Roles must alternate, so neighbours of one role become parts of one turn.
    let turns = messages.chunk_by(|a, b| from_model(a) == from_model(b)).map(|turn| {
        let parts: Vec<_> = turn.iter().map(|message| json!({ "text": message.text.to_string() })).collect();
        json!({ "role": if from_model(turn[0]) { "model" } else { "user" }, "parts": parts })
    });
    // Some models cannot stop thinking, and refuse a budget of 0: without thinking, nothing is said.
    let budget = request.thinking_budget.filter(|budget| *budget > 0);
    json!({
        "systemInstruction": system.map(|text| json!({ "parts": [{ "text": text }] })),
        "contents": turns.collect::<Vec<_>>(),
        "generationConfig": {
            "temperature": request.temperature,
            "topP": request.top_p,
            "maxOutputTokens": connection.max_tokens,
            "responseMimeType": request.json_object.then_some("application/json"),
            "thinkingConfig": request.thinking.then(|| json!({ "includeThoughts": true, "thinkingBudget": budget })),
        },
    })
}

/// Reads a chunk or a whole response.
pub(super) fn read(event: &Value, progress: &mut Progress) {
    let candidate = &event["candidates"][0];
    for part in items(&candidate["content"]["parts"]) {
        if part["thought"] == true { progress.reasoning(&part["text"]) } else { progress.answer(&part["text"]) }
    }
    progress.finish(&event["promptFeedback"]["blockReason"], |_| Ending::Filtered);
    progress.finish(&candidate["finishReason"], |reason| match reason {
        "STOP" => Ending::Complete,
        "MAX_TOKENS" => Ending::TokenLimit,
        "SAFETY" | "RECITATION" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII" => Ending::Filtered,
        _ => Ending::Aborted,
    });

    let usage = &event["usageMetadata"];
    if usage.is_object() {
        let reasoning_tokens = count(&usage["thoughtsTokenCount"]);
        progress.usage = Some(Usage {
            prompt_tokens: count(&usage["promptTokenCount"]),
            cached_tokens: count(&usage["cachedContentTokenCount"]),
            completion_tokens: count(&usage["candidatesTokenCount"]).saturating_add(reasoning_tokens),
            reasoning_tokens,
            cost: None,
        });
    }
}
