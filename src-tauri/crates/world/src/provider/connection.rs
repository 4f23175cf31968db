//! A provider as the user set it up, and the request that it would be sent.

use super::address::Address;
use super::back_off::BackOff;
use super::presets::{Preset, WireFormat, preset};
use super::{anthropic, gemini, openai};
use crate::net;
use crate::secrets::{KEY_VARIABLE, Masker, Secret};
use mode_engine::secrets::BLOT;
use mode_engine::{ModelRequest, Usage, Wire};
use mode_syntax::{Fault, fault};
use reqwest::{Method, RequestBuilder};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::sync::Arc;
use std::time::Duration;
use ts_rs::TS;
use url::Url;

const DEFAULT_IDLE: Duration = Duration::from_secs(120);

/// Everything about a provider but its key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Connection {
    pub preset: String,
    /// A base or the full endpoint. Empty stands for the preset's own.
    pub url: String,
    pub model: String,
    pub prices: Option<Prices>,
    pub max_tokens: Option<u32>,
    /// How long the server may stay silent.
    pub idle_timeout_ms: Option<u64>,
    /// A JSON object laid over every request body, where `null` removes a field. May be empty.
    pub extra_body: String,
}

/// For a million tokens, in any one currency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Prices {
    pub input: Option<f64>,
    /// The same as `input` when absent.
    pub cached_input: Option<f64>,
    pub output: Option<f64>,
}

impl Prices {
    pub fn cost(&self, usage: &Usage) -> f64 {
        let parts = [
            (usage.prompt_tokens.saturating_sub(usage.cached_tokens), self.input),
            (usage.cached_tokens, self.cached_input.or(self.input)),
            (usage.completion_tokens, self.output),
        ];
        parts.iter().map(|(tokens, price)| f64::from(*tokens) * price.unwrap_or(0.0)).sum::<f64>() / 1e6
    }
}

impl Connection {
    /// Where a streamed request goes.
    pub fn endpoint(&self) -> Result<Url, Fault> {
        Ok(Address::new(preset(&self.preset)?, &self.url)?.chat(self.model.trim(), true))
    }

    /// The scheme, host and port that the key goes to.
    pub fn origin(&self) -> Result<String, Fault> {
        Ok(net::origin_of(&self.endpoint()?))
    }

    /// The provider's own variable, such as `OPENAI_API_KEY`, counts only for the provider's own address.
    pub fn key_variable(&self) -> Option<&'static str> {
        let preset = preset(&self.preset).ok()?;
        let home = Address::new(preset, "").ok()?.origin();
        preset.key_variable.filter(|_| self.origin().is_ok_and(|origin| origin == home))
    }

    /// For a connection that the user, not a workspace file, has named.
    pub fn key_from_environment(&self) -> Option<Secret> {
        Secret::from_variable(KEY_VARIABLE).or_else(|| Secret::from_variable(self.key_variable()?))
    }
}

/// A checked connection with its key.
#[derive(Clone, Debug)]
pub struct Provider {
    connection: Connection,
    pub(super) preset: &'static Preset,
    pub(super) address: Address,
    extra_body: Map<String, Value>,
    key: Option<Secret>,
    pub(super) back_off: Arc<BackOff>,
}

impl Provider {
    pub fn new(mut connection: Connection, key: Option<Secret>) -> Result<Self, Fault> {
        let preset = preset(&connection.preset)?;
        let address = Address::new(preset, &connection.url)?;
        let extra_body = match connection.extra_body.trim() {
            "" => Map::new(),
            text => serde_json::from_str(text).map_err(|error| {
                fault!(
                    "bad-extra-body",
                    "附加请求字段不是 JSON 对象：{error}",
                    "The extra request fields are not a JSON object: {error}"
                )
            })?,
        };
        connection.preset = preset.id.to_owned();
        connection.model = connection.model.trim().to_owned();
        let back_off = BackOff::of(address.origin());
        Ok(Self { connection, preset, address, extra_body, key: key.filter(|key| !key.is_empty()), back_off })
    }

    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// The same provider and key, asked for another model, whose prices are not known.
    pub fn with_model(mut self, model: &str) -> Self {
        if self.connection.model != model.trim() {
            (self.connection.model, self.connection.prices) = (model.trim().to_owned(), None);
        }
        self
    }

    pub(super) fn endpoint(&self, stream: bool) -> Url {
        self.address.chat(&self.connection.model, stream)
    }

    /// What `complete` would send, with the key masked. Nothing is sent.
    pub fn wire(&self, request: &ModelRequest) -> Wire {
        let mut headers = vec![("Content-Type".to_owned(), "application/json".to_owned())];
        headers.extend(self.version_header().map(|(name, value)| (name.to_owned(), value.to_owned())));
        if self.key.is_some() {
            let (name, prefix) = self.key_header();
            headers.push((name.to_owned(), format!("{prefix}{BLOT}")));
        }
        let url = self.endpoint(self.streams(request)).into();
        Wire { url, headers, body: self.body(request), retries: Vec::new() }
    }

    pub(super) fn streams(&self, request: &ModelRequest) -> bool {
        request.stream || openai::must_stream(self.preset, request)
    }

    fn body(&self, request: &ModelRequest) -> String {
        let mut body = match self.preset.format {
            WireFormat::OpenAi => openai::body(self.preset, &self.connection, request),
            WireFormat::Anthropic => anthropic::body(&self.connection, request),
            WireFormat::Gemini => gemini::body(&self.connection, request),
        };
        if let Some((field, value)) = self.preset.search.filter(|_| request.enable_search) {
            body[field] = serde_json::from_str(value).unwrap_or_default();
        }
        if let Some(fields) = body.as_object_mut() {
            overlay(fields, &self.extra_body);
            drop_nulls(fields);
        }
        body.to_string()
    }

    fn key_header(&self) -> (&'static str, &'static str) {
        match self.preset.format {
            WireFormat::OpenAi => ("Authorization", "Bearer "),
            WireFormat::Anthropic => ("x-api-key", ""),
            WireFormat::Gemini => ("x-goog-api-key", ""),
        }
    }

    fn version_header(&self) -> Option<(&'static str, &'static str)> {
        (self.preset.format == WireFormat::Anthropic).then_some(("anthropic-version", "2023-06-01"))
    }

    pub(super) fn authorised(&self, method: Method, url: &Url) -> Result<RequestBuilder, Fault> {
        let mut builder = net::client_for(url)?.request(method, url.clone());
        if let Some((name, value)) = self.version_header() {
            builder = builder.header(name, value);
        }
        match (&self.key, self.connection.key_variable()) {
            (Some(key), _) => {
                let (name, prefix) = self.key_header();
                Ok(builder.header(name, net::secret_header(prefix, key)?))
            }
            (None, Some(variable)) => {
                let [zh, en] = self.preset.label;
                Err(fault!(
                    "no-key",
                    "{zh} 需要 API 密钥：请在设置中填写，或设置环境变量 {variable}",
                    "{en} needs an API key: enter one in the settings, or set {variable}"
                ))
            }
            (None, None) => Ok(builder),
        }
    }

    pub(super) fn masker(&self) -> Masker {
        Masker::of(self.key.as_ref().map(Secret::expose))
    }

    pub(super) fn idle_timeout(&self) -> Duration {
        self.connection.idle_timeout_ms.filter(|ms| *ms > 0).map_or(DEFAULT_IDLE, Duration::from_millis)
    }
}

fn overlay(body: &mut Map<String, Value>, extra: &Map<String, Value>) {
    for (name, value) in extra {
        match (body.get_mut(name), value) {
            (Some(Value::Object(inner)), Value::Object(extra)) => overlay(inner, extra),
            _ => drop(body.insert(name.clone(), value.clone())),
        }
    }
}

/// The formats write `null` for a setting that is absent, and some providers refuse that.
fn drop_nulls(fields: &mut Map<String, Value>) {
    fields.retain(|_, value| !value.is_null());
    fields.values_mut().filter_map(Value::as_object_mut).for_each(drop_nulls);
}

/// A shell command that repeats a model call, with its key masked.
pub fn curl(wire: &Wire) -> String {
    net::curl_line("POST", &wire.url, &wire.headers, Some(&wire.body))
}
