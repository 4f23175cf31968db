//! QuickJS with a time limit and a memory limit. It has no module loader, and nothing that reaches files or sockets.

use super::{SCRIPT_MEMORY_BYTES, SCRIPT_TIME_LIMIT};
use mode_syntax::{Fault, fault};
use rquickjs::context::EvalOptions;
use rquickjs::promise::MaybePromise;
use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Exception, Function, Runtime};
use serde_json::Value;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::mpsc;
use std::time::Instant;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

const SCRIPT_STACK_BYTES: usize = 2 << 20;

pub(super) struct Job {
    pub file: String,
    pub source: String,
    /// The argument of `prelude.js`.
    pub setting: Value,
}

pub(super) enum Report {
    /// JSON. The script waits for JSON in return.
    Request(String),
    Done(Result<Value, Fault>),
}

/// Dropping the two ends stops the script.
pub(super) fn start(job: Job) -> Result<(UnboundedReceiver<Report>, mpsc::Sender<String>), Fault> {
    let ((reports, received), (answers, awaited)) = (unbounded_channel(), mpsc::channel());
    let thread = std::thread::Builder::new().name("script".into()).stack_size(4 * SCRIPT_STACK_BYTES);
    let started = thread.spawn(move || reports.send(Report::Done(execute(&job, reports.clone(), awaited))).ok());
    started.map_err(|error| {
        fault!("script-failed", "无法启动脚本：{error}", "The script could not be started: {error}")
    })?;
    Ok((received, answers))
}

fn execute(job: &Job, reports: UnboundedSender<Report>, answers: mpsc::Receiver<String>) -> Result<Value, Fault> {
    let file = &job.file;
    let failed = |detail: String| fault!("script-failed", "{file} 出错：{detail}", "{file} failed: {detail}");
    let runtime = Runtime::new().map_err(|error| failed(error.to_string()))?;
    runtime.set_memory_limit(SCRIPT_MEMORY_BYTES);
    runtime.set_max_stack_size(SCRIPT_STACK_BYTES);
    let deadline = Rc::new(Cell::new(Instant::now() + SCRIPT_TIME_LIMIT));
    let (watched, moved, listener) = (deadline.clone(), deadline.clone(), reports.clone());
    runtime.set_interrupt_handler(Some(Box::new(move || Instant::now() > watched.get() || listener.is_closed())));
    let ask = move |ctx: Ctx, request: String| {
        let asked = Instant::now();
        let answer = reports.send(Report::Request(request)).ok().and_then(|()| answers.recv().ok());
        moved.set(moved.get() + asked.elapsed());
        answer.ok_or_else(|| Exception::throw_message(&ctx, "the turn has ended"))
    };
    let context = Context::full(&runtime).map_err(|error| failed(error.to_string()))?;
    let outcome = context.with(|ctx| {
        let run = || -> rquickjs::Result<String> {
            let prepare: Function = evaluate(&ctx, "prelude.js", include_str!("prelude.js"))?;
            let finish: Function =
                prepare.call((Function::new(ctx.clone(), ask)?, ctx.json_parse(job.setting.to_string())?))?;
            evaluate::<()>(&ctx, file, &job.source)?;
            finish.call::<_, MaybePromise>(())?.finish()
        };
        run().catch(&ctx).map_err(describe)
    });
    match outcome {
        Ok(json) => serde_json::from_str(&json).map_err(|error| failed(error.to_string())),
        Err(_) if Instant::now() > deadline.get() => {
            let seconds = SCRIPT_TIME_LIMIT.as_secs();
            Err(fault!(
                "script-timeout",
                "{file} 运行超过 {seconds} 秒，已被终止",
                "{file} was stopped after {seconds} s"
            ))
        }
        Err(detail) => Err(failed(detail)),
    }
}

fn evaluate<'js, T: rquickjs::FromJs<'js>>(ctx: &Ctx<'js>, file: &str, source: &str) -> rquickjs::Result<T> {
    let mut options = EvalOptions::default();
    options.filename = Some(file.into());
    ctx.eval_with_options(source, options)
}

/// The message, and the script's own line that it came from.
fn describe(error: CaughtError) -> String {
    match error {
        CaughtError::Exception(exception) => {
            let stack = exception.stack().unwrap_or_default();
            let place =
                stack.lines().map(str::trim).find(|line| !line.contains("prelude.js") && !line.contains("(native)"));
            format!("{} {}", exception.message().unwrap_or_default(), place.unwrap_or_default()).trim().to_owned()
        }
        // With no memory left for an error object, QuickJS throws null.
        CaughtError::Value(value) if value.is_null() => "out of memory".to_owned(),
        CaughtError::Value(value) => value.get::<rquickjs::Coerced<String>>().map(|text| text.0).unwrap_or_default(),
        CaughtError::Error(rquickjs::Error::WouldBlock) => "a promise never settled".to_owned(),
        CaughtError::Error(error) => error.to_string(),
    }
}
