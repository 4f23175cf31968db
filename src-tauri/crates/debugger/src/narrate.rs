//! An event in words, for the terminal and for reports.

use crate::highlight::Syntax;
use mode_engine::{
    Answerer, Detail, Effect, Event, Output, ParamState, Purpose, Resolved, Traced, ValueSource, rows_to_csv,
};
use mode_syntax::{Msg, estimate_tokens, msg};
use serde_json::Value;

/// One labelled text about an event.
#[derive(Default)]
pub struct Passage {
    pub label: Msg,
    pub text: String,
    pub syntax: Option<Syntax>,
    /// The same text, with its origins.
    pub traced: Option<Traced>,
    /// What the model said.
    pub is_reply: bool,
}

impl Passage {
    fn new(label: Msg, text: impl ToString) -> Self {
        Self { label, text: text.to_string(), ..Self::default() }
    }

    fn code(label: Msg, text: impl ToString, syntax: Option<Syntax>) -> Self {
        Self { syntax, ..Self::new(label, text) }
    }

    fn traced(label: Msg, text: &Traced) -> Self {
        Self { traced: Some(text.clone()), ..Self::new(label, text) }
    }

    /// One that is all our own words.
    fn statement(label: Msg, statement: &Msg) -> Self {
        Self::new(label.because(statement), "")
    }

    fn remark(label: Msg, remark: &Msg, text: impl ToString) -> Self {
        Self::new(Msg::new(format!("{}（{}）", label.zh, remark.zh), format!("{} ({})", label.en, remark.en)), text)
    }
}

pub fn kind(event: &Event) -> Msg {
    let (zh, en) = match &event.detail {
        Detail::Turn { .. } => {
            let turn = event.turn;
            return msg!("第 {turn} 轮", "turn {turn}");
        }
        Detail::Route { .. } => ("路由", "router"),
        Detail::Step { hidden: true } => ("隐藏步骤", "hidden step"),
        Detail::Step { hidden: false } => ("步骤", "step"),
        Detail::Gate { .. } => ("参数", "parameters"),
        Detail::Prompt { .. } => ("提示词", "prompt"),
        Detail::ToolCheck { .. } => ("工具检查", "tool check"),
        Detail::Tool { .. } => ("工具", "tool"),
        Detail::Complete(_) => ("页面", "page"),
        Detail::Note(note) => return note.title.clone(),
        Detail::Effect { effect, .. } => match effect {
            Effect::Model(request) if request.purpose == Purpose::Reply => ("模型", "model"),
            Effect::Model(_) => ("辅助请求", "helper request"),
            Effect::Http(_) => ("API", "API"),
            Effect::Sql(_) => ("SQL", "SQL"),
            Effect::Command(_) => ("命令", "command"),
            Effect::Action(_) => ("动作", "action"),
        },
    };
    Msg::new(zh, en)
}

pub fn answerer(by: Answerer) -> Msg {
    match by {
        Answerer::Live => msg!("真实调用", "live"),
        Answerer::StandIn => msg!("模拟数据", "a stand-in"),
        Answerer::SampleData => msg!("示例数据", "a stand-in: sample data"),
        Answerer::Recording => msg!("录制的回答", "a stand-in: a recording"),
        Answerer::Typed => msg!("手动输入的回答", "a stand-in: typed by hand"),
        Answerer::Nobody => msg!("没有回答", "nobody"),
    }
}

fn placeholder(used: &Resolved) -> Passage {
    let source = match used.source {
        _ if !used.replaced => msg!("未替换", "not replaced"),
        Some(ValueSource::Edited) => msg!("调试器里修改", "edited"),
        Some(ValueSource::Argument) => msg!("工具参数", "tool argument"),
        Some(ValueSource::Gate) => msg!("参数校验", "from the gate"),
        Some(ValueSource::Request) => msg!("请求参数", "request parameter"),
        Some(ValueSource::Saved) => msg!("已保存的参数", "saved parameter"),
        Some(ValueSource::Builtin) | None => msg!("内置", "built-in"),
    };
    Passage::remark(Msg::verbatim(format_args!("@{}", used.name)), &source, used.value.as_deref().unwrap_or("—"))
}

fn placeholders(event: &Event) -> Vec<Passage> {
    let mut seen = std::collections::HashSet::new();
    event.placeholders.iter().filter(|used| seen.insert(&used.name)).map(placeholder).collect()
}

/// What is known when the event begins.
pub fn request(event: &Event) -> Vec<Passage> {
    match &event.detail {
        Detail::Turn { message } => vec![Passage::new(msg!("用户", "user"), message)],
        Detail::Tool { args, .. } => {
            vec![Passage::code(msg!("参数", "arguments"), Value::Object(args.clone()), Some(Syntax::Json))]
        }
        Detail::Effect { effect, dropped, .. } => {
            let mut passages = placeholders(event);
            passages.extend(effect_request(effect));
            passages.extend(dropped.iter().map(|gone| {
                Passage::remark(
                    msg!("未发送", "left out"),
                    &gone.reason,
                    format!("{} {}", gone.name, gone.excerpt).trim(),
                )
            }));
            passages
        }
        _ => Vec::new(),
    }
}

fn effect_request(effect: &Effect) -> Vec<Passage> {
    match effect {
        Effect::Model(request) => {
            let message = |message: &mode_engine::Message| {
                let label = format!("{} ≈{}", message.role.name(), estimate_tokens(&message.text.to_string()));
                Passage::traced(Msg::verbatim(label), &message.text)
            };
            request.messages.iter().map(message).collect()
        }
        Effect::Http(request) => {
            let headers = request.headers.iter().map(|(name, value)| Passage::new(Msg::verbatim(name), value));
            let body = request.body.iter().map(|body| Passage::code(msg!("请求体", "body"), body, Syntax::guess(body)));
            std::iter::once(Passage::new(Msg::verbatim(&request.method), &request.url))
                .chain(headers)
                .chain(body)
                .collect()
        }
        Effect::Sql(request) => vec![Passage::code(msg!("原文", "as written"), &request.text, Some(Syntax::Sql))],
        Effect::Command(request) => {
            vec![Passage::code(msg!("参数", "arguments"), Value::from(request.argv.clone()), Some(Syntax::Json))]
        }
        Effect::Action(request) => {
            request.input.iter().map(|input| Passage::new(msg!("输入", "input"), input)).collect()
        }
    }
}

/// What is known only when it has ended.
pub fn result(event: &Event) -> Vec<Passage> {
    let mut passages = if event.effect().is_some() { Vec::new() } else { placeholders(event) };
    match &event.detail {
        Detail::Route { chosen: Some(mode), reason: Some(reason) } => {
            passages.push(Passage::remark(msg!("模式", "mode"), reason, mode))
        }
        Detail::Gate { verdicts, .. } => passages.extend(verdicts.iter().map(|verdict| {
            let mark = if matches!(verdict.state, ParamState::Missing | ParamState::Invalid) { "✗" } else { "✓" };
            Passage::remark(
                Msg::verbatim(format!("{mark} {}", verdict.name)),
                &verdict.reason,
                verdict.value.as_deref().unwrap_or("—"),
            )
        })),
        Detail::Prompt { role, text, .. } => passages.push(Passage::traced(Msg::verbatim(role.name()), text)),
        Detail::ToolCheck { calls } if event.failure.is_none() => {
            let tools: Vec<_> = calls.iter().map(|call| call.tool.as_str()).collect();
            passages.push(Passage::new(
                msg!("选中", "chosen"),
                if tools.is_empty() { "none".into() } else { tools.join(", ") },
            ));
        }
        Detail::Tool { result, .. } => passages.push(Passage::traced(msg!("回传", "fed back"), result)),
        Detail::Effect { answer: Some(answer), .. } => {
            passages.extend(effect_output(&answer.output));
            passages.push(Passage::statement(msg!("回答来源", "answered by"), &answerer(answer.by)));
        }
        Detail::Complete(completion) => passages.push(match (&completion.html, &completion.reason) {
            (Some(html), _) => Passage::code(Msg::verbatim("HTML"), html, Some(Syntax::Html)),
            (None, reason) => Passage::remark(
                msg!("未显示", "not shown"),
                &reason.clone().unwrap_or_default(),
                completion.test.as_deref().unwrap_or("—"),
            ),
        }),
        Detail::Note(note) => {
            passages.extend(note.facts.iter().map(|(label, fact)| Passage::statement(label.clone(), fact)));
            passages.extend(note.text.iter().map(|text| Passage::traced(msg!("文本", "text"), text)));
            passages.extend(note.rows.iter().map(|rows| Passage::new(msg!("行", "rows"), rows_to_csv(rows))));
        }
        _ => {}
    }
    passages.extend(event.failure.iter().map(|fault| Passage::statement(msg!("失败", "failed"), &fault.message)));
    passages
}

fn effect_output(output: &Output) -> Vec<Passage> {
    match output {
        Output::Model(reply) => {
            let said = [(msg!("思考过程", "reasoning"), &reply.reasoning), (msg!("回复", "reply"), &reply.text)];
            let said = said.into_iter().filter(|(_, text)| !text.is_empty());
            let usage = reply.usage.map(|usage| {
                Passage::new(Msg::verbatim("tokens"), format!("{} → {}", usage.prompt_tokens, usage.completion_tokens))
            });
            said.map(|(label, text)| Passage { is_reply: true, ..Passage::new(label, text) }).chain(usage).collect()
        }
        Output::Http(response) => {
            vec![Passage::code(Msg::verbatim(response.status), &response.body, Syntax::guess(&response.body))]
        }
        Output::Sql(result) => {
            let count = result.rows.rows.len();
            let translated =
                result.translated.iter().map(|sql| Passage::code(Msg::verbatim("SQLite"), sql, Some(Syntax::Sql)));
            translated.chain([Passage::new(msg!("{count} 行", "rows ({count})"), rows_to_csv(&result.rows))]).collect()
        }
        Output::Command(result) => vec![Passage::new(msg!("输出", "output"), &result.output)],
        Output::Action(result) => {
            let written = result
                .written
                .iter()
                .map(|(table, rows)| Passage::new(msg!("写入 {table}", "written to {table}"), rows_to_csv(rows)));
            written
                .chain((!result.text.is_blank()).then(|| Passage::traced(msg!("文本", "text"), &result.text)))
                .collect()
        }
        Output::Failed(_) | Output::Missing(_) | Output::Hole => Vec::new(),
    }
}
