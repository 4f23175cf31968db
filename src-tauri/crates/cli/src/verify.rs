//! `modectl verify`: whether a file gives the requests that production stored.

use crate::output::{BOLD, DIM, ERROR, GOOD, inert, lang, print, print_json, print_notice, say};
use crate::stage_flags::{block_on, parameter};
use mode_debugger::production::{Known, Mismatch, RequestPlace, Verification, verify_file};
use mode_syntax::{Fault, msg};
use mode_workspace::Workspace;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const MOST_REQUESTS_LISTED: usize = 4;

/// Compare the requests in production's AI_CHAT_MSG rows with those that a file gives, calling nothing
#[derive(clap::Args)]
pub struct Args {
    /// The rows, as CSV, TSV, a workbook or JSON
    rows: PathBuf,
    /// The mode file or folder that is thought to be deployed
    #[arg(default_value = ".")]
    file: PathBuf,
    /// The mode that the chats ran on [default: AI_MODE, or the one that fits each chat]
    #[arg(long)]
    mode: Option<String>,
    /// A request parameter that every turn had, such as prompts; may be repeated. Others are learnt from the rows
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parameter)]
    params: Vec<(String, String)>,
    /// Prints the result as JSON
    #[arg(long)]
    json: bool,
    /// Also prints the parameters that were learnt
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let workspace = Workspace::open(&args.file)?;
    let known = Known { mode: args.mode, params: args.params.into_iter().collect() };
    let result = block_on(verify_file(&args.rows, &workspace, &known))?;
    let paths = Paths { given: &args.file, workspace: &workspace };
    if args.json {
        print_json(&to_json(&result, &paths));
    } else {
        result.mismatches.iter().for_each(|mismatch| print_mismatch(mismatch, &paths));
        result.skipped.iter().for_each(print_notice);
        for learnt in result.learnt.iter().filter(|_| args.verbose) {
            print(format_args!("{DIM}@{} = {}{DIM:#}\n", inert(&learnt.name), inert(&learnt.values.join(" | "))));
        }
        let style = if result.passed { GOOD } else { ERROR };
        print(format_args!("{style}{}{style:#}\n", say(&result.summary)));
    }
    Ok(if result.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Names a file of the workspace as the user would from here.
struct Paths<'p> {
    given: &'p Path,
    workspace: &'p Workspace,
}

impl Paths<'_> {
    fn of(&self, file: &str) -> String {
        let path = match self.workspace.opened_file() {
            Some(opened) if opened == file => self.given.into(),
            None if self.given == Path::new(".") => file.into(),
            None => self.given.join(file),
            Some(_) => self.workspace.root().join(file),
        };
        path.display().to_string()
    }
}

fn print_mismatch(mismatch: &Mismatch, paths: &Paths<'_>) {
    let place = mismatch.place.as_ref().map(|at| format!("{}:{}:{}: ", paths.of(&at.loc.file), at.line, at.column));
    print(format_args!("{BOLD}{}{}{BOLD:#}\n", inert(&place.unwrap_or_default()), inert(say(&mismatch.message))));
    let labels = [lang().pick("文件：    ", "the file:   "), lang().pick("线上：", "production: ")];
    for (label, text) in labels.into_iter().zip([&mismatch.predicted, &mismatch.sent]) {
        // Quoted, so that a difference in white space shows.
        if let Some(text) = text {
            print(format_args!("  {DIM}{label}{DIM:#}{}\n", inert(&json!(text).to_string())));
        }
    }
    let mut requests: Vec<String> = mismatch.requests.iter().take(MOST_REQUESTS_LISTED).map(request_place).collect();
    let more = mismatch.requests.len() - requests.len();
    if more > 0 {
        requests.push(say(&msg!("另有 {more} 处", "and {more} more")).into());
    }
    print(format_args!("  {DIM}{}{DIM:#}\n\n", requests.join(lang().pick("；", "; "))));
}

fn request_place(request: &RequestPlace) -> String {
    let turn = request.turn;
    let chat = request.chat.map(|id| format!("AI_ID {id}"));
    let row = request.row.map(|id| format!("AIM_ID {id}"));
    let parts: Vec<String> =
        [chat, Some(say(&msg!("第 {turn} 轮", "turn {turn}")).into()), row].into_iter().flatten().collect();
    parts.join(lang().pick("，", ", "))
}

fn to_json(result: &Verification, paths: &Paths<'_>) -> Value {
    let difference = |mismatch: &Mismatch| {
        let place = mismatch.place.as_ref();
        json!({
            "kind": mismatch.kind,
            "file": place.map(|place| paths.of(&place.loc.file)),
            "line": place.map(|place| place.line),
            "column": place.map(|place| place.column),
            "message": say(&mismatch.message),
            "predicted": mismatch.predicted,
            "sent": mismatch.sent,
            "requests": mismatch.requests,
        })
    };
    json!({
        "passed": result.passed,
        "summary": say(&result.summary),
        "chats": result.chats,
        "modes": result.modes,
        "requests": result.requests,
        "predicted": result.predicted,
        "endpoint_calls": result.endpoint_calls,
        "differences": Vec::from_iter(result.mismatches.iter().map(difference)),
        "learnt": result.learnt,
        "skipped": Vec::from_iter(result.skipped.iter().map(say)),
    })
}
