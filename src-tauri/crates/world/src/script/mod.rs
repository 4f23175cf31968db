//! JavaScript stand-ins. A script runs on a thread of its own, and reaches the turn only by asking for steps.

mod sandbox;

use mode_engine::{Call, Note, Traced};
use mode_practice::{Datum, Stage, Step, note};
use mode_syntax::{Fault, Loc, Msg, Span, fault};
use sandbox::{Job, Report};
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;

/// Time spent waiting for the model, a tool or the debugger does not count.
pub const SCRIPT_TIME_LIMIT: Duration = Duration::from_secs(2);
pub const SCRIPT_MEMORY_BYTES: usize = 64 << 20;
pub const MAX_SCRIPT_REQUESTS: usize = 2000;
pub const MAX_SCRIPT_LOG_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Step(Box<Step>),
    Value(String),
    Log(String),
}

/// Calls the file's `main` with `given` and the turn's facts. A step that fails ends the script with that fault.
pub(crate) async fn run(
    file: &str,
    source: String,
    mut given: Value,
    call: &Call<'_>,
    stage: &mut Stage<'_>,
) -> Result<Datum, Fault> {
    let chat = stage.host.chat();
    let history: Vec<_> = (chat
        .messages
        .iter()
        .filter(|message| message.turn < call.key.turn && message.prompt.is_none() && !message.is_log))
    .map(|message| json!({"role": message.role.name(), "text": message.text}))
    .collect();
    for (name, value) in
        [("question", json!(stage.question)), ("input", json!(stage.input)), ("history", json!(history))]
    {
        given[name] = value;
    }
    let setting = json!({
        "now": call.now.timestamp().as_millisecond(),
        "offset": call.now.offset().seconds() * 1000,
        "seed": format!("{}/{}/{}/{}", chat.request_id, call.key.turn, call.key.name, call.key.occurrence),
        "kinds": Step::kind_names().collect::<Vec<_>>(),
        "given": given,
    });
    let (mut reports, answers) = sandbox::start(Job { file: file.into(), source, setting })?;
    // A text that a step gave keeps its origins if the script returns it as it is.
    let mut texts: Vec<Traced> = Vec::new();
    let mut logged = 0;
    for _ in 0..=MAX_SCRIPT_REQUESTS {
        let request = match reports.recv().await {
            Some(Report::Request(request)) => request,
            Some(Report::Done(outcome)) => {
                let value = outcome?;
                let traced = texts.into_iter().rfind(|text| value.as_str() == Some(&text.to_string()));
                return Ok(Datum { value, traced });
            }
            None => return Err(fault!("script-failed", "{file} 意外终止", "{file} ended unexpectedly")),
        };
        stage.count_text(request.len())?;
        let request = serde_json::from_str(&request).map_err(|error| {
            fault!(
                "script-failed",
                "{file} 传给 studio 的参数有误：{error}",
                "{file} gave studio wrong arguments: {error}"
            )
        })?;
        let answer = match request {
            Request::Step(step) => stage.run_for_script(&step).await?,
            Request::Value(name) => stage.lookup(&name).unwrap_or_default(),
            Request::Log(text) => {
                logged += text.len();
                if logged > MAX_SCRIPT_LOG_BYTES {
                    let megabytes = MAX_SCRIPT_LOG_BYTES >> 20;
                    return Err(fault!(
                        "script-log",
                        "{file} 已被终止：它用 console.log 输出了超过 {megabytes} MB",
                        "{file} was stopped: it wrote more than {megabytes} MB with console.log"
                    ));
                }
                let loc = Some(Loc { file: file.into(), span: Span::empty(0) });
                let (title, facts) = (
                    text.chars().take(100).collect::<String>(),
                    vec![(Msg::verbatim("console.log"), Msg::verbatim(&text))],
                );
                stage.note(Note { loc, facts, ..note("log", Msg::verbatim(title)) }).await?;
                Datum::default()
            }
        };
        let json = answer.value.to_string();
        stage.count_text(json.len())?;
        texts.extend(answer.traced);
        // A script that has gone reports why by itself.
        answers.send(json).ok();
    }
    Err(fault!(
        "script-requests",
        "{file} 调用 studio 超过了 {MAX_SCRIPT_REQUESTS} 次",
        "{file} called studio more than {MAX_SCRIPT_REQUESTS} times"
    ))
}
