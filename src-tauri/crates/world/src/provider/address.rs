//! From the address that a user typed, a base or a full endpoint, to the URLs that are called.

use super::presets::{Preset, WireFormat};
use crate::net;
use mode_syntax::is_secret_name;
use mode_syntax::{Fault, fault};
use url::Url;

#[derive(Clone, Debug)]
pub(super) struct Address {
    format: WireFormat,
    /// Supplies the origin and the query.
    url: Url,
    /// The path under which the provider's endpoints lie, with no slash at its end.
    base: String,
    chat: String,
}

impl Address {
    pub fn new(preset: &Preset, typed: &str) -> Result<Self, Fault> {
        let text = if typed.trim().is_empty() { preset.base_url } else { typed };
        if text.is_empty() {
            let [zh, en] = preset.label;
            return Err(fault!("no-url", "{zh}需要填写地址", "An {en} provider needs an address"));
        }
        let url = net::web_address(text)?;
        if url.password().is_some() || !url.username().is_empty() || url.query_pairs().any(|(n, _)| is_secret_name(&n))
        {
            return Err(fault!(
                "key-in-url",
                "地址会被保存和显示，不能含有密钥或密码：请单独提供密钥",
                "The address is stored and shown, so it cannot hold a key or password: give the key separately"
            ));
        }
        let (base, chat) = paths(preset, url.path());
        Ok(Self { format: preset.format, url, base, chat })
    }

    pub fn origin(&self) -> String {
        net::origin_of(&self.url)
    }

    pub fn chat(&self, model: &str, stream: bool) -> Url {
        let mut url = self.at(&self.chat);
        if self.format == WireFormat::Gemini {
            let method = if stream { "streamGenerateContent" } else { "generateContent" };
            if let Ok(mut segments) = url.path_segments_mut() {
                segments.push(&format!("{}:{method}", model.trim_start_matches("models/")));
            }
            url.set_query(stream.then_some("alt=sse"));
        }
        url
    }

    pub fn models(&self) -> Url {
        let mut url = self.at(&format!("{}/models", self.base));
        match self.format {
            WireFormat::OpenAi => {}
            WireFormat::Anthropic => url.set_query(Some("limit=1000")),
            WireFormat::Gemini => url.set_query(Some("pageSize=1000")),
        }
        url
    }

    fn at(&self, path: &str) -> Url {
        let mut url = self.url.clone();
        url.set_path(path);
        url
    }
}

/// The base path and the chat path.
fn paths(preset: &Preset, typed: &str) -> (String, String) {
    let (version, suffix) = match preset.format {
        WireFormat::OpenAi => ("/v1", "/chat/completions"),
        WireFormat::Anthropic => ("/v1", "/messages"),
        WireFormat::Gemini => ("/v1beta", "/models"),
    };
    let path = typed.trim_end_matches('/');
    let (parent, last) = path.rsplit_once('/').unwrap_or_default();
    let is_version = last.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let base = if let Some(base) = path.strip_suffix(suffix).or(parent.strip_suffix("/models")) {
        base.to_owned()
    } else if path.is_empty() {
        Url::parse(preset.base_url).map_or(version.to_owned(), |home| home.path().trim_end_matches('/').to_owned())
    } else if is_version || (preset.format == WireFormat::OpenAi && (last == "openai" || typed.ends_with('/'))) {
        path.to_owned()
    } else if preset.format == WireFormat::Gemini || last == "anthropic" || typed.ends_with('/') {
        // The official clients of these two formats add the version to a base themselves.
        format!("{path}{version}")
    } else {
        return (parent.to_owned(), path.to_owned());
    };
    let chat = format!("{base}{suffix}");
    (base, chat)
}
