//! `modectl run`: one turn of a chat.

mod json;
mod watcher;

use crate::output::{print_json, print_notice};
use crate::signals::interrupted;
use crate::stage_flags::{StageFlags, block_on};
use mode_debugger::share::{self, RunFile};
use mode_engine::{Chat, Sink, TurnInput, Unwatched};
use mode_syntax::{Fault, fault, msg};
use mode_workspace::replay::{MISMATCH, Policy, Replay};
use mode_workspace::{Run, RunKind, Stage, StageOptions, Store, Workspace, write_atomically};
use std::path::PathBuf;
use std::process::ExitCode;
use watcher::{Verbosity, Watcher};

/// Run one turn, and show each step of it
///
/// A second call with the same --request-id goes on with the chat.
#[derive(clap::Args)]
pub struct Args {
    /// A mode file, or a workspace's folder
    file: PathBuf,
    /// The user's message
    #[arg(long, short, required_unless_present = "replay", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// A mode or a router [default: the first]
    #[arg(long, value_name = "NAME")]
    mode: Option<String>,
    /// Runs only this step
    #[arg(long, value_name = "NAME")]
    step: Option<String>,
    /// The chat to begin or go on with [default: a new one]
    #[arg(long, value_name = "UUID")]
    request_id: Option<String>,
    /// Begins the chat as a child of the stored chat with this request id
    #[arg(long, value_name = "UUID")]
    parent: Option<String>,
    /// A header of the caller, which refRequest may forward; may be repeated
    #[arg(long = "header", value_name = "NAME: VALUE", value_parser = header)]
    headers: Vec<(String, String)>,
    /// Writes the chat so far to a run file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Answers every request from a run file, and fails at the first that differs. Without --prompt, plays all its turns
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Writes the chat so far as an HTML report
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Prints one JSON object, with the whole trace
    #[arg(long)]
    json: bool,
    /// Prints only the reply
    #[arg(long, short, conflicts_with_all = ["json", "verbose"])]
    quiet: bool,
    /// Prints every message, query and response whole
    #[arg(long, short, conflicts_with = "json")]
    verbose: bool,
    #[command(flatten)]
    stage: StageFlags,
}

fn header(text: &str) -> Result<(String, String), &'static str> {
    text.split_once(':')
        .map(|(name, value)| (name.trim().into(), value.trim().into()))
        .ok_or("write it as 'Name: value'")
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let result = block_on(play(&args));
    if let (Err(fault), true) = (&result, args.json) {
        print_json(&json::Report::of_fault(fault));
    }
    result
}

async fn play(args: &Args) -> Result<ExitCode, Fault> {
    let workspace = Workspace::open(&args.file)?;
    let store = args.stage.open_store()?;
    let options = args.stage.options(&store, &workspace)?;
    let recorded = args.replay.as_deref().map(RunFile::read).transpose()?.map(|file| file.into_run(&workspace));
    let mut run = find_run(args, &store, &workspace, recorded.as_ref())?;
    run.damage().for_each(print_notice);
    let verbosity = if args.quiet {
        Verbosity::Reply
    } else if args.verbose {
        Verbosity::Whole
    } else {
        Verbosity::Steps
    };
    let mut watcher = Watcher::new(workspace.project(), verbosity);
    let sink: &mut dyn Sink = if args.json { &mut Unwatched } else { &mut watcher };
    match &recorded {
        Some(recorded) => replay(args, &workspace, options, recorded, &mut run, sink).await?,
        None => {
            let stage = Stage::new(&workspace, options, run.database.clone())?;
            run.play(&stage, &stage, args.laid_over(TurnInput::default()), sink, interrupted()).await?;
        }
    }
    let Some(turn) = run.turns.last() else { return Ok(ExitCode::SUCCESS) };
    // The reply is printed even if it cannot be kept.
    let kept = keep(args, &store, &run);
    if args.json {
        print_json(&json::Report::of_turn(&run, turn, kept.as_ref().err()));
    } else {
        watcher.conclude(&run, turn);
    }
    if let Err(fault) = kept {
        crate::output::print_fault(&fault);
        return Ok(ExitCode::from(2));
    }
    Ok(ExitCode::from(u8::from(turn.outcome.error.is_some())))
}

impl Args {
    fn laid_over(&self, input: TurnInput) -> TurnInput {
        TurnInput {
            mode: self.mode.clone().unwrap_or(input.mode),
            step: self.step.clone().or(input.step),
            message: self.prompt.clone().unwrap_or(input.message),
            params: input.params.into_iter().chain(self.stage.params.iter().cloned()).collect(),
            headers: if self.headers.is_empty() { input.headers } else { self.headers.clone() },
        }
    }
}

fn find_run(args: &Args, store: &Store, workspace: &Workspace, recorded: Option<&Run>) -> Result<Run, Fault> {
    let stored = args.request_id.as_deref().map(|id| store.chat(id)).transpose()?.flatten();
    match (stored, recorded) {
        (Some(run), None) => return Ok(run),
        // A replay goes on with a stored chat only while the recording has turns left for it.
        (Some(run), Some(recorded)) if args.prompt.is_some() && run.turns.len() < recorded.turns.len() => {
            return Ok(run);
        }
        _ => {}
    }
    let mut run = Run::new(workspace, args.request_id.as_deref().or(recorded.map(|run| run.chat.request_id.as_str())))?;
    if let Some(recorded) = recorded {
        run.chat = Chat { request_id: run.chat.request_id, ..recorded.rewound(0).chat };
        if args.request_id.is_none() {
            run.kind = RunKind::Fork;
        }
    }
    if recorded.is_none() {
        // Two processes that begin one chat at once then meet in the store, and the later one is refused.
        run.id = run.chat.request_id.to_lowercase();
    }
    if let Some(id) = &args.parent {
        let parent = store.chat(id)?.ok_or_else(|| {
            fault!("unknown-run", "没有 request_id 为 {id} 的对话", "There is no chat with the request id {id}")
        })?;
        run.chat = run.chat.child_of(parent.chat);
    }
    Ok(run)
}

async fn replay(
    args: &Args,
    workspace: &Workspace,
    options: StageOptions,
    recorded: &Run,
    run: &mut Run,
    sink: &mut dyn Sink,
) -> Result<(), Fault> {
    let turns = recorded.turns.iter().skip(run.turns.len());
    // With a message, it is the turn that had that message: the earlier ones are played first, to rebuild the history.
    let wanted = |message: &String| {
        turns.clone().position(|turn| turn.input.message == *message).filter(|_| args.request_id.is_none())
    };
    let count = args.prompt.as_ref().map_or(turns.len(), |message| wanted(message).unwrap_or(0) + 1);
    let replay = Replay::new(&recorded.turns, Policy::Strict);
    for (index, turn) in turns.take(count).enumerate() {
        let stage = Stage::new(workspace, options.offline().pinned_to(turn)?, run.database.clone())?;
        let input = if index + 1 == count { args.laid_over(turn.input.clone()) } else { turn.input.clone() };
        let played = replay.play(run, &stage, input, sink, interrupted()).await?;
        if played.outcome.error.as_ref().is_some_and(|fault| fault.code == MISMATCH) {
            break;
        }
    }
    Ok(())
}

/// Writes all that it can, and gives the first failure.
fn keep(args: &Args, store: &Store, run: &Run) -> Result<(), Fault> {
    let stored = match store.failure().map_or_else(|| store.save_run(run), Err) {
        // Without a request id, no later call counts on this turn.
        Err(fault) if args.request_id.is_none() => {
            print_notice(&msg!("这一轮没有保存", "This turn was not stored").because(&fault.message));
            Ok(())
        }
        Err(fault) => Err(fault.within(msg!(
            "这一轮没有保存，对话的下一轮看不到它",
            "This turn was not stored, so the chat's next turn will not see it"
        ))),
        Ok(()) => Ok(()),
    };
    let recorded = args.record.as_ref().map_or(Ok(()), |path| RunFile::of(run).write(path));
    let report = || share::report(&RunFile::of(run), crate::output::lang());
    let reported = args.report.as_ref().map_or(Ok(()), |path| write_atomically(path, report().as_bytes()));
    stored.and(recorded).and(reported)
}
