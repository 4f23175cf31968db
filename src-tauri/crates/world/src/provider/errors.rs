//! A provider's errors: what to tell the user, and whether to try again.

use super::presets::Preset;
use super::progress::{filled, items};
use jiff::Timestamp;
use mode_engine::HttpResponse;
use mode_syntax::{Fault, Msg, fault, msg};
use reqwest::header::HeaderMap;
use serde_json::Value;
use std::time::Duration;

const QUOTED_CHARS: usize = 500;

pub(super) struct Failure {
    pub fault: Fault,
    pub remedy: Remedy,
    /// The status and the body, if the provider answered with an error.
    pub refusal: Option<Box<HttpResponse>>,
}

pub(super) enum Remedy {
    None,
    /// Try again: after the server's delay, if it named one.
    Wait(Option<Duration>),
    /// The same, but the server has too many calls, so all of them are to wait.
    SlowDown(Option<Duration>),
    /// The model refuses `temperature` or `top_p`.
    DropSampling,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self { fault, remedy: Remedy::None, refusal: None }
    }
}

/// The error that a response body or an event holds, whatever its HTTP status was.
pub(super) fn error_in(value: &Value) -> Option<&Value> {
    let nested = [&value["error"], &value["choices"][0]["error"], &value[0]["error"]];
    let is_error = |error: &&Value| error.as_object().is_some_and(|e| !e.is_empty()) || filled(error).is_some();
    let flat = value["message"].is_string() && value["choices"].is_null();
    nested.into_iter().find(is_error).or(flat.then_some(value))
}

/// An error under HTTP 200.
pub(super) fn reported(preset: &Preset, error: &Value) -> Failure {
    let status = match error["type"].as_str() {
        Some("overloaded_error") => Some(529),
        Some("rate_limit_error") => Some(429),
        _ => error["code"].as_u64().and_then(|code| u16::try_from(code).ok()).filter(|code| (400..600).contains(code)),
    };
    classify(preset, status, error, &error.to_string(), None)
}

pub(super) fn refused(preset: &Preset, status: u16, headers: &HeaderMap, body: &str) -> Failure {
    let value = serde_json::from_str(body).unwrap_or(Value::Null);
    let location = headers.get("location").and_then(|value| value.to_str().ok());
    let failure = classify(
        preset,
        Some(status),
        error_in(&value).unwrap_or(&Value::Null),
        location.unwrap_or(body),
        delay_in(headers),
    );
    let response = HttpResponse { status, body: body.trim().into(), ..HttpResponse::default() };
    Failure { refusal: Some(Box::new(response)), ..failure }
}

fn classify(preset: &Preset, status: Option<u16>, error: &Value, body: &str, delay: Option<Duration>) -> Failure {
    let is = |name: &str| error["code"] == name || error["type"] == name;
    let unpaid = is("insufficient_quota") && !preset.quota_renews;
    let delay = delay.or_else(|| delay_in_body(error));
    let wait = if matches!(status, Some(429 | 503 | 529)) { Remedy::SlowDown(delay) } else { Remedy::Wait(delay) };
    let sampling = matches!(error["param"].as_str(), Some("temperature" | "top_p"))
        && (is("unsupported_value") || is("unsupported_parameter"));
    let (code, lead, remedy) = match status {
        _ if unpaid || status == Some(402) => {
            ("provider-billing", msg!("账户余额或额度不足", "The account has no credit left"), Remedy::None)
        }
        Some(401 | 403) => {
            ("provider-auth", msg!("服务商未接受密钥", "The provider did not accept the key"), Remedy::None)
        }
        Some(404) => ("provider-not-found", msg!("找不到该地址或模型", "No such address or model"), Remedy::None),
        Some(300..=399) => (
            "provider-redirect",
            msg!("该地址被重定向，密钥不会随之发送", "The address redirects, and the key is not sent along"),
            Remedy::None,
        ),
        Some(429) => ("provider-rate-limit", msg!("请求过于频繁", "The provider's rate limit was reached"), wait),
        Some(408 | 500 | 502..=504 | 529) => {
            ("provider-busy", msg!("服务商暂时不可用", "The provider is unavailable"), wait)
        }
        _ => (
            "provider-error",
            msg!("服务商返回错误", "The provider reported an error"),
            if sampling { Remedy::DropSampling } else { Remedy::None },
        ),
    };
    let Msg { zh, en } = lead;
    let mut message = match status {
        Some(status) => msg!("{zh}（HTTP {status}）", "{en} (HTTP {status})"),
        None => Msg { zh, en },
    };
    let detail = excerpt(filled(&error["message"]).or(filled(error)).unwrap_or(body));
    if !detail.is_empty() {
        message = message.because(&Msg::verbatim(detail));
    }
    Failure { fault: Fault::new(code, message), remedy, refusal: None }
}

fn delay_in(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    header("retry-after-ms").and_then(seconds).map(|delay| delay / 1000).or_else(|| {
        let text = header("retry-after")?;
        seconds(text).or_else(|| {
            let date = jiff::fmt::rfc2822::parse(text).ok()?.timestamp();
            Some(date.duration_since(Timestamp::now()).try_into().unwrap_or_default())
        })
    })
}

/// Gemini's `RetryInfo`, such as `"retryDelay": "1.5s"`.
fn delay_in_body(error: &Value) -> Option<Duration> {
    items(&error["details"]).iter().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?))
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

/// Cut between words, so that no part of an echoed key escapes being masked.
fn excerpt(text: &str) -> String {
    let text = text.trim();
    let Some((limit, _)) = text.char_indices().nth(QUOTED_CHARS) else { return text.to_owned() };
    format!("{}…", text[..limit].trim_end_matches(|c: char| c.is_ascii_graphic() && !"\"<>,".contains(c)))
}

pub(super) fn not_a_reply(body: &str) -> Fault {
    match excerpt(body) {
        body if body.is_empty() => fault!("bad-reply", "服务器的响应为空", "The server's response is empty"),
        body => fault!(
            "bad-reply",
            "响应不是所选服务商的格式，请检查地址：{body}",
            "The response is not in this provider's format; check the address: {body}"
        ),
    }
}

pub(super) fn silent(timeout: Duration) -> Fault {
    let seconds = timeout.as_secs_f64();
    fault!("idle-timeout", "服务器已 {seconds} 秒没有发送任何内容", "The server has sent nothing for {seconds} seconds")
}
