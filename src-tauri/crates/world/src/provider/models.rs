//! What the settings dialog asks of a provider: its models, and whether it answers.

use super::connection::Provider;
use super::errors;
use super::progress::items;
use crate::http;
use mode_engine::{Message, ModelRequest, Origin, Traced, Usage};
use mode_syntax::{Fault, Role};
use reqwest::Method;
use serde::Serialize;
use serde_json::Value;
use std::time::{Duration, Instant};
use ts_rs::TS;

const LIST_TIMEOUT: Duration = Duration::from_secs(20);

/// The outcome of a successful connection test.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Probe {
    pub reply: String,
    pub milliseconds: u64,
    pub usage: Option<Usage>,
}

impl Provider {
    /// The names of the models that can chat, sorted.
    pub async fn models(&self) -> Result<Vec<String>, Fault> {
        let listed = tokio::time::timeout(LIST_TIMEOUT, self.list_models()).await;
        listed.map_err(|_| errors::silent(LIST_TIMEOUT))?.map_err(|fault| self.masker().mask_fault(fault))
    }

    async fn list_models(&self) -> Result<Vec<String>, Fault> {
        let url = self.address.models();
        let response = self.send(self.authorised(Method::GET, &url)?, &url, LIST_TIMEOUT).await;
        let body = self.masker().mask(http::text_of(response.map_err(|failure| failure.fault)?).await?);
        let list: Value = serde_json::from_str(&body).map_err(|_| errors::not_a_reply(&body))?;
        // Ollama lists `"data": null` until a model is pulled.
        let models = list.get("data").or(list.get("models")).ok_or_else(|| errors::not_a_reply(&body))?;
        let can_chat = |model: &&Value| match &model["supportedGenerationMethods"] {
            Value::Array(methods) => methods.iter().any(|method| method == "generateContent"),
            _ => true,
        };
        let names = items(models).iter().filter(can_chat).filter_map(|m| m["id"].as_str().or(m["name"].as_str()));
        let mut names: Vec<_> = names.map(|name| name.trim_start_matches("models/").to_owned()).collect();
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// Sends one short streamed message, which proves the address, the key and the model together.
    pub async fn test(&self) -> Result<Probe, Fault> {
        let messages = vec![Message { role: Role::User, text: Traced::new("Reply with one word: OK", Origin::User) }];
        let started = Instant::now();
        let reply = self.complete_with(&ModelRequest { messages, stream: true, ..Default::default() }, &mut ()).await;
        let milliseconds = u64::try_from(started.elapsed().as_millis()).unwrap_or(u64::MAX);
        reply.failure.map_or(Ok(Probe { reply: reply.text, milliseconds, usage: reply.usage }), Err)
    }
}
