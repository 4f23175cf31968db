//! Providers against a loopback server. `captures/` holds response bodies of a real llama.cpp.

mod failures;
mod requests;
mod streams;

use crate::loopback::{Play, Server};
use async_trait::async_trait;
use mode_engine::{Delta, Message, ModelReply, ModelRequest, Origin, Traced};
use mode_syntax::Role;
use mode_world::provider::{Connection, Listener, Provider};
use mode_world::secrets::Secret;
use serde_json::{Value, json};

const KEY: &str = "sk-test-0123456789";

fn connection(preset: &str, url: &str) -> Connection {
    Connection { preset: preset.into(), url: url.into(), model: "m".into(), ..Connection::default() }
}

fn keyed(connection: Connection) -> Provider {
    Provider::new(connection, Some(Secret::new(KEY))).unwrap()
}

fn message(role: Role, text: &str) -> Message {
    Message { role, text: Traced::new(text, Origin::User) }
}

fn request(stream: bool) -> ModelRequest {
    ModelRequest { messages: vec![message(Role::User, "你好")], stream, ..ModelRequest::default() }
}

#[derive(Default)]
struct Heard {
    answer: String,
    reasoning: String,
}

#[async_trait]
impl Listener for Heard {
    async fn delta(&mut self, delta: Delta) {
        match delta {
            Delta::Answer(text) => self.answer += &text,
            Delta::Reasoning(text) => self.reasoning += &text,
        }
    }
}

async fn exchange(preset: &str, stream: bool, plays: Vec<Play>) -> (ModelReply, Heard, Server) {
    let server = Server::playing(plays).await;
    let mut heard = Heard::default();
    let reply = keyed(connection(preset, &server.url)).complete_with(&request(stream), &mut heard).await;
    (reply, heard, server)
}

async fn streamed(preset: &str, body: impl AsRef<[u8]>) -> ModelReply {
    exchange(preset, true, vec![Play::ok(body)]).await.0
}

/// The text, and the failure's code or "ok".
fn outcome(reply: &ModelReply) -> (&str, &str) {
    (&reply.text, reply.failure.as_ref().map_or("ok", |fault| &fault.code))
}

fn event(value: Value) -> String {
    format!("data: {value}\n\n")
}

fn text(content: &str) -> String {
    event(json!({ "choices": [{ "delta": { "content": content } }] }))
}

fn finish(reason: &str) -> String {
    event(json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }))
}

fn whole_stream(content: &str) -> String {
    text(content) + &finish("stop") + "data: [DONE]\n\n"
}
