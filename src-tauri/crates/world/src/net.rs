//! What model calls and API calls share: the HTTP clients, addresses and the words for a network failure.

use crate::secrets::Secret;
use mode_syntax::{Fault, fault, msg};
use reqwest::header::HeaderValue;
use reqwest::{Client, redirect};
use std::error::Error;
use std::sync::OnceLock;
use url::{Host, Url};

pub(crate) const TOO_LARGE: &str = "response-too-large";

/// Parses an http or https address.
pub fn web_address(text: &str) -> Result<Url, Fault> {
    Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        fault!(
            "bad-url",
            "“{text}”不是以 http:// 或 https:// 开头的有效地址",
            "\"{text}\" is not a valid address that starts with http:// or https://"
        )
    })
}

/// Scheme, host and port, such as `https://example.com:8443`: what a secret is bound to.
pub fn origin_of(url: &Url) -> String {
    url.origin().ascii_serialization()
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// A shared client, built on first use. It follows no redirect, so no header goes where its caller did not send it.
pub(crate) fn client_for(url: &Url) -> Result<&'static Client, Fault> {
    static CLIENTS: [[OnceLock<Result<Client, Fault>>; 2]; 2] = [const { [const { OnceLock::new() }; 2] }; 2];
    let (local, secure) = (is_loopback(url), url.scheme() == "https");
    let client = CLIENTS[usize::from(local)][usize::from(secure)].get_or_init(|| {
        let mut builder = Client::builder()
            .user_agent(concat!("mode-studio/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none());
        if local {
            // A system proxy would look for the server on its own machine.
            builder = builder.no_proxy();
        }
        if !secure {
            // Reading the system's certificates takes longer than a whole local turn.
            builder = builder.tls_certs_only([]);
        }
        builder.build().map_err(|error| unreachable_server(url, &error))
    });
    client.as_ref().map_err(Fault::clone)
}

/// The innermost cause: reqwest's own text names only the step that failed, and the whole URL.
pub(crate) fn root_cause(mut error: &(dyn Error + 'static)) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}

pub(crate) fn unreachable_server(url: &Url, error: &reqwest::Error) -> Fault {
    let (origin, cause) = (origin_of(url), root_cause(error));
    fault!("network", "无法连接 {origin}：{cause}", "Cannot reach {origin}: {cause}")
}

pub(crate) fn broken_off(error: &reqwest::Error) -> Fault {
    let cause = root_cause(error);
    fault!("network", "响应中途断开：{cause}", "The response broke off: {cause}")
}

pub(crate) fn too_large(mebibytes: usize) -> Fault {
    Fault::new(TOO_LARGE, msg!("响应超过 {mebibytes} MiB 的上限", "The response is over the limit of {mebibytes} MiB"))
}

pub(crate) fn secret_header(prefix: &str, secret: &Secret) -> Result<HeaderValue, Fault> {
    let text = format!("{prefix}{}", secret.expose());
    let mut value = HeaderValue::from_str(&text).ok().filter(|_| text.is_ascii()).ok_or_else(|| {
        fault!(
            "bad-secret",
            "密钥或 Cookie 中含有换行或非 ASCII 字符，请重新粘贴",
            "The key or cookie has a line break or a character outside ASCII; paste it again"
        )
    })?;
    value.set_sensitive(true);
    Ok(value)
}

/// A POSIX shell command that repeats a request. The caller has already masked its secrets.
pub(crate) fn curl_line(method: &str, url: &str, headers: &[(String, String)], body: Option<&str>) -> String {
    let quote = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    let mut lines = vec![format!("curl --globoff -X {method} {}", quote(url))];
    lines.extend(headers.iter().map(|(name, value)| format!("-H {}", quote(&format!("{name}: {value}")))));
    lines.extend(body.map(|body| format!("--data-raw {}", quote(body))));
    lines.join(" \\\n  ")
}
