//! A run as one HTML file, with no script and nothing to fetch.

use super::RunFile;
use crate::highlight::{self, TokenClass};
use crate::narrate::{self, Passage};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text as escape};
use mode_engine::{Detail, Event, Origin, Piece, TurnRecord};
use mode_syntax::{Lang, Msg, msg};

pub fn report(file: &RunFile, lang: Lang) -> String {
    let title = escape(file.turns.first().map_or("", |turn| &turn.input.message)).into_owned();
    let (id, mode) = (escape(&file.chat.request_id), escape(&file.chat.mode));
    let turns: String = file.turns.iter().map(|turn| turn_section(turn, lang)).collect();
    let source = |source: &mode_workspace::Source| {
        format!(
            "<details><summary><b>{}</b></summary><pre>{}</pre></details>",
            escape(&source.name),
            code(&source.text, Some(highlight::Syntax::Html))
        )
    };
    let sources: String = file.last_sources().iter().map(source).collect();
    format!(
        "<!doctype html>\n<html lang=\"{}\"><meta charset=\"utf-8\">\
        <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
        <meta name=\"viewport\" content=\"width=device-width\"><title>{title}</title><style>{}</style>\
        <h1>{mode}</h1><p class=\"faint\">Mode Studio · request_id {id}</p>{turns}<h2>{}</h2>{sources}</html>\n",
        lang.pick("zh-CN", "en"),
        include_str!("report.css"),
        lang.pick("源文件", "Source"),
    )
}

fn turn_section(turn: &TurnRecord, lang: Lang) -> String {
    let outcome = &turn.outcome;
    let mut html = format!(
        "<h2>{} <span class=\"faint\">{} · {} · {}</span></h2><pre class=\"said user\">{}</pre>",
        turn.events.first().map(|event| escape(narrate::kind(event).get(lang)).into_owned()).unwrap_or_default(),
        turn.deployment.profile.name(),
        escape(&turn.deployment.model),
        escape(turn.now.get(..19).unwrap_or_default()),
        escape(&turn.input.message),
    );
    if let Some(reply) = &outcome.reply {
        let by = outcome
            .reply_event
            .and_then(|id| Some(narrate::answerer(turn.event(id)?.effect()?.2?.by)))
            .unwrap_or_default();
        html += &format!("<pre class=\"said\">{}</pre><p class=\"faint\">{}</p>", escape(reply), escape(by.get(lang)));
    }
    html.extend(
        outcome.error.iter().map(|fault| format!("<p class=\"failure\">{}</p>", escape(fault.message.get(lang)))),
    );
    let mut open = Vec::new();
    for event in &turn.events {
        while open.pop_if(|id| Some(*id) != event.parent).is_some() {
            html += "</details>";
        }
        open.push(event.id);
        html += &event_opening(event, lang);
    }
    html + &"</details>".repeat(open.len())
}

fn event_opening(event: &Event, lang: Lang) -> String {
    let is_frame = matches!(event.detail, Detail::Turn { .. } | Detail::Step { .. } | Detail::ToolCheck { .. });
    let is_notable = event.failure.is_some() || event.findings.iter().any(|finding| !finding.hypothetical);
    let mut html = format!(
        "<details id=\"e{}\"{}><summary>{} <b>{}</b> <span class=\"faint\">{:.0} ms</span></summary>",
        event.id,
        if is_frame || is_notable { " open" } else { "" },
        escape(narrate::kind(event).get(lang)),
        escape(&event.name),
        event.elapsed_ms.unwrap_or_default(),
    );
    for passage in narrate::request(event).iter().chain(&narrate::result(event)) {
        html += &format!("<h3>{}</h3>{}", escape(passage.label.get(lang)), passage_text(passage, lang));
    }
    for finding in &event.findings {
        let class = if finding.hypothetical { "faint" } else { "finding" };
        html += &format!(
            "<p class=\"{class}\">{} <code>{}</code></p>",
            escape(finding.message.get(lang)),
            escape(&finding.code)
        );
    }
    html
}

fn passage_text(passage: &Passage, lang: Lang) -> String {
    match &passage.traced {
        Some(traced) => format!("<pre>{}</pre>", traced.0.iter().map(|part| piece(part, lang)).collect::<String>()),
        None if passage.text.is_empty() => String::new(),
        None => format!("<pre>{}</pre>", code(&passage.text, passage.syntax)),
    }
}

fn code(text: &str, syntax: Option<highlight::Syntax>) -> String {
    let span = |(class, text): (TokenClass, String)| match class {
        TokenClass::Plain => escape(&text).into_owned(),
        class => format!("<span class=\"{class:?}\">{}</span>", escape(&text)),
    };
    syntax.map_or_else(|| escape(text).into(), |syntax| highlight::tokens(text, syntax).into_iter().map(span).collect())
}

fn piece(piece: &Piece, lang: Lang) -> String {
    let (class, title) = match &piece.origin {
        Origin::Source { loc } => ("source", Msg::verbatim(&loc.file)),
        Origin::Prefix { .. } => ("prefix", Msg::verbatim("prefix")),
        Origin::Placeholder { name, .. } => ("value", Msg::verbatim(format!("@{name}"))),
        Origin::Slot { name, .. } => ("value", Msg::verbatim(format!("{{{{{name}}}}}"))),
        Origin::Rows { .. } => ("rows", msg!("SQL 结果", "SQL rows")),
        Origin::Response { .. } => ("response", msg!("API 响应", "API response")),
        Origin::Tool { .. } => ("response", msg!("工具结果", "Tool result")),
        Origin::Action { .. } => ("response", msg!("动作的文本", "An action's text")),
        Origin::History { turn, .. } => ("faint", msg!("历史：第 {turn} 轮", "History, from turn {turn}")),
        Origin::User => ("user", msg!("用户消息", "The user's message")),
        Origin::Wording | Origin::Hole { .. } | Origin::Instructions { replaced: true } => {
            ("wording", msg!("内置措辞", "Built-in wording"))
        }
        Origin::Instructions { replaced: false } => {
            ("wording", msg!("Mode Studio 自己的措辞，与 Java 库不同", "The studio's own wording, not the library's"))
        }
        Origin::Dropped { written, reason, .. } => {
            return format!("<del title=\"{}\">{}</del>", attribute(reason.get(lang)), escape(written));
        }
    };
    format!("<span class=\"{class}\" title=\"{}\">{}</span>", attribute(title.get(lang)), escape(&piece.text))
}
