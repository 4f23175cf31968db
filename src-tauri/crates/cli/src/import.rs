//! `modectl import`: brings runs from elsewhere into the store.

use crate::output::{inert, print, print_json, say};
use crate::stage_flags::{block_on, open_store};
use mode_debugger::share::import_file;
use mode_syntax::{Fault, Msg, msg};
use mode_workspace::{Run, Workspace};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::process::ExitCode;

/// Store a run file, or rows of AI_CHAT_MSG, as runs to inspect in the window or to go on with
#[derive(clap::Args)]
pub struct Args {
    /// A run file, or the rows as CSV, a workbook or JSON
    file: PathBuf,
    /// The mode file or folder that the runs belong to
    #[arg(default_value = ".")]
    workspace: PathBuf,
    /// The folder that keeps runs [default: the studio's own]
    #[arg(long, value_name = "DIR")]
    store: Option<PathBuf>,
    /// Prints each run's request id and turns as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let workspace = Workspace::open(&args.workspace)?;
    let store = open_store(args.store.as_deref())?;
    let mut summaries = Vec::new();
    block_on(import_file(&args.file, &workspace, &store, |run, is_new| {
        if args.json {
            summaries.push(summary(run, is_new));
        } else {
            print(inert(say(&line(run, is_new))));
        }
    }))?;
    if args.json {
        print_json(&summaries);
    }
    Ok(ExitCode::SUCCESS)
}

fn line(run: &Run, is_new: bool) -> Msg {
    let (id, mode, turns) = (&run.chat.request_id, &run.chat.mode, run.turns.len());
    if is_new {
        msg!("--request-id={id}  {mode}，{turns} 轮\n", "--request-id={id}  {mode}, turns: {turns}\n")
    } else {
        msg!("--request-id={id}  {mode}，之前已导入\n", "--request-id={id}  {mode}, imported before\n")
    }
}

fn summary(run: &Run, is_new: bool) -> Value {
    let turns = run.turns.iter().map(|turn| json!({"message": turn.input.message, "reply": turn.outcome.reply}));
    json!({"request_id": run.chat.request_id, "mode": run.chat.mode, "turns": turns.collect::<Vec<_>>(), "new": is_new})
}
