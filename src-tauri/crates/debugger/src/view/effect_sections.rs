//! The details of a call: what was asked of the model, an endpoint, a query, a command or an action, and what came back.

use super::Viewer;
use super::request::settings;
use super::sections::{Body, Section};
use crate::highlight::Syntax;
use crate::narrate;
use mode_engine::{Answer, Effect, Event, ModelRequest, Output, SqlResult, TurnRecord};
use mode_sql::{Rows, SqlValue, Type};
use mode_syntax::{Msg, msg};
use mode_world::provider::{self, Connection, Provider};

impl Viewer<'_> {
    pub(super) fn effect_sections(
        &self,
        event: &Event,
        effect: &Effect,
        answer: Option<&Answer>,
        turn: &TurnRecord,
    ) -> Vec<Section> {
        let mut sections = Vec::new();
        let curl =
            |command: &str| Section::new("curl", Msg::verbatim("curl"), Body::code(command, Syntax::Shell)).closed();
        let output = answer.map(|answer| &answer.output);
        match effect {
            Effect::Model(request) => return model_sections(request, answer, turn),
            Effect::Http(request) => {
                let headers = request.headers.iter().map(|(name, value)| format!("\n{name}: {value}"));
                let head = format!("{} {}{}", request.method, request.url, headers.collect::<String>());
                sections.push(Section::new("request", msg!("HTTP 请求", "HTTP request"), Body::plain(&head)));
                sections.push(Section::new(
                    "body",
                    msg!("请求体", "Request body"),
                    Body::guessed(request.body.as_deref().unwrap_or_default()),
                ));
                if let Some(Output::Http(response)) = output {
                    let about = [
                        Some(response.status.to_string()),
                        response.content_type.clone(),
                        response.redirected_to.clone(),
                    ];
                    let about = about.into_iter().flatten().collect::<Vec<_>>().join(" · ");
                    sections.push(Section::new(
                        "response",
                        msg!("响应：{about}", "Response: {about}"),
                        Body::guessed(&response.body),
                    ));
                }
                sections.push(curl(&mode_world::http::curl(request)));
            }
            Effect::Sql(request) => {
                let result = if let Some(Output::Sql(result)) = output { Some(result) } else { None };
                let rows = result.map(|result| {
                    Section::new("rows", super::timeline::summary(event), Body::rows(&with_places(result)))
                });
                sections.extend(rows.filter(|_| event.effect().is_some()));
                sections.push(Section::new(
                    "sql",
                    msg!("SQL 原文", "SQL as written"),
                    Body::code(&request.text, Syntax::Sql),
                ));
                let translated =
                    Body::code(result.and_then(|result| result.translated.as_deref()).unwrap_or_default(), Syntax::Sql);
                sections.push(
                    Section::new("translated", msg!("翻译为 SQLite", "As translated for SQLite"), translated).closed(),
                );
            }
            Effect::Command(request) => {
                sections.push(Section::new(
                    "request",
                    msg!("程序和参数", "Program and arguments"),
                    Body::json(&request.argv),
                ));
                if let Some(Output::Command(result)) = output {
                    let status = result.status.map_or("—".into(), |status| status.to_string());
                    sections.push(Section::new(
                        "response",
                        msg!("输出（退出码 {status}）", "Output (status {status})"),
                        Body::guessed(&result.output),
                    ));
                }
            }
            Effect::Action(request) => {
                if let Some(Output::Action(result)) = output {
                    let written = |(table, rows): &(String, Rows)| {
                        Section::new("written", msg!("写入 {table}", "Written to {table}"), Body::rows(rows))
                    };
                    sections.extend(result.written.iter().map(written));
                    sections.push(Section::new(
                        "text",
                        msg!("返回的文本", "Text returned"),
                        Body::Pieces { pieces: self.pieces(event, &result.text) },
                    ));
                }
                sections.push(Section::new(
                    "input",
                    msg!("输入", "Input"),
                    Body::guessed(request.input.as_deref().unwrap_or_default()),
                ));
                sections.push(Section::new("class", Msg::verbatim("class"), Body::plain(&request.class)).closed());
                sections.push(
                    Section::new("parameters", msg!("参数", "Parameters"), Body::pairs(&request.params)).closed(),
                );
            }
        }
        sections
    }
}

fn model_sections(request: &ModelRequest, answer: Option<&Answer>, turn: &TurnRecord) -> Vec<Section> {
    let reply = if let Some(Output::Model(reply)) = answer.map(|answer| &answer.output) {
        reply.clone()
    } else {
        Default::default()
    };
    let usage = reply.usage;
    let count = |count: Option<u32>| count.filter(|&count| count > 0).map(|count| count.to_string());
    let Body::Facts { mut facts } = Body::facts([
        (msg!("采样", "Sampling"), Some(settings(request))),
        (msg!("结束原因", "Finish reason"), reply.finish_reason.clone()),
        (msg!("输入 token", "Prompt tokens"), count(usage.map(|usage| usage.prompt_tokens))),
        (msg!("其中缓存", "of them cached"), count(usage.map(|usage| usage.cached_tokens))),
        (msg!("输出 token", "Completion tokens"), count(usage.map(|usage| usage.completion_tokens))),
        (msg!("其中思考过程", "of them reasoning"), count(usage.map(|usage| usage.reasoning_tokens))),
        (msg!("费用", "Cost"), usage.and_then(|usage| usage.cost).map(|cost| format!("{cost:.6}"))),
    ]) else {
        return Vec::new();
    };
    facts.extend(answer.map(|answer| (msg!("回答来源", "Answered by"), narrate::answerer(answer.by))));
    facts
        .extend(reply.wire.iter().flat_map(|wire| &wire.retries).map(|cause| (msg!("重试", "Retried"), cause.clone())));
    let (title, wire) = match reply.wire {
        Some(wire) => (msg!("发出的请求体", "The exact body"), Some(wire)),
        None => (
            msg!("请求体（未发送；按 OpenAI 格式）", "The body (not sent; in OpenAI's format)"),
            unsent_wire(request, turn),
        ),
    };
    let (body, curl) = wire.map(|wire| (wire.body.clone(), provider::curl(&wire))).unwrap_or_default();
    vec![
        Section::new("reasoning", msg!("思考过程", "Reasoning"), Body::plain(&reply.reasoning)),
        Section::new("reply", msg!("回复", "Reply"), Body::guessed(&reply.text)),
        Section::new("call", msg!("调用", "The call"), Body::Facts { facts }),
        Section::new("body", title, Body::code(&body, Syntax::Json)).closed(),
        Section::new("curl", Msg::verbatim("curl"), Body::code(&curl, Syntax::Shell)).closed(),
        Section::new("raw", msg!("原始响应", "The raw response"), Body::guessed(&reply.body.unwrap_or_default()))
            .closed(),
    ]
}

fn unsent_wire(request: &ModelRequest, turn: &TurnRecord) -> Option<mode_engine::Wire> {
    let (url, model) = ("https://provider.invalid/v1".into(), turn.deployment.model.clone());
    let connection = Connection { preset: "openai_compat".into(), url, model, ..Connection::default() };
    Some(Provider::new(connection, None).ok()?.wire(request))
}

/// A decimal reads `10.50`, as in the prompt.
fn with_places(result: &SqlResult) -> Rows {
    let mut rows = result.rows.clone();
    for (cell, kind) in rows.rows.iter_mut().flat_map(|row| row.iter_mut().zip(&result.types)) {
        if matches!(kind, Type::Decimal(1..)) && !cell.is_null() {
            *cell = SqlValue::Text(cell.written_as(*kind));
        }
    }
    rows
}
