//! `modectl test`: runs the scenarios and golden sets of workspaces.

use super::SuiteFlags;
use crate::output::{BOLD, DIM, ERROR, GOOD, WARNING, inert, lang, print, print_json, print_notice, say};
use crate::stage_flags::block_on;
use mode_suites::report::{TestJson, html, junit};
use mode_suites::{
    Acceptance, Batch, Case, CaseResult, KeptOffline, Plan, SCENARIOS_FOLDER, Selection, Shard, Status, Suite, Tally,
    history,
};
use mode_syntax::{Fault, Msg, fault, msg};
use mode_workspace::{Store, Workspace, find_workspaces, write_atomically};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

/// Run scenarios and golden sets. Stand-ins and recordings answer unless a flag says otherwise
#[derive(clap::Args)]
#[group(id = "test")]
pub struct Args {
    /// A workspace, a folder of workspaces, a mode file, or a file or folder within scenarios/
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Only this part of the cases, for one of several CI runners
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Only the cases that did not pass when they last ran
    #[arg(long)]
    failed: bool,
    /// The share of a case's repeats that must pass, unless the case gives its own
    #[arg(long, value_name = "SHARE", default_value_t = 1.0)]
    pass_rate: f64,
    /// Writes snapshots that are missing or differ
    #[arg(long)]
    update_snapshots: bool,
    /// First rewrites what the failing cases expect to what they now do on stand-ins, and then runs the cases
    #[arg(long)]
    accept: bool,
    /// Writes the live answers into the workspace, so that the cases then run offline on them
    #[arg(long)]
    keep_answers: bool,
    /// Writes a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also lists the cases that pass
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    suite: SuiteFlags,
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let store = args.suite.stage.open_store()?;
    if args.accept && !args.suite.dry_run {
        block_on(accept(&plans(&args, &store)?))?;
    }
    let plans = plans(&args, &store)?;
    let mut batches = block_on(async {
        args.suite.announce(plans.iter().map(|(title, plan)| (title.as_str(), plan)), &store).await?;
        let mut batches = Vec::new();
        for (title, plan) in plans.iter().filter(|_| !args.suite.dry_run) {
            let batch = batches.push_mut(args.suite.run(title, plan, &store).await?);
            if !args.suite.json {
                print(describe(batch, args.verbose));
            }
            if batch.attempts.len() < plan.attempts() {
                break;
            }
            if args.keep_answers {
                let KeptOffline { summary, notices, .. } = plan.keep_answers(batch, 0, &store).await?;
                std::iter::once(&summary).chain(&notices).for_each(print_notice);
            }
        }
        Ok(batches)
    })?;
    history::close_without_flushing(store)?;
    if args.suite.dry_run {
        return Ok(ExitCode::SUCCESS);
    }
    for (title, plan) in &plans[batches.len()..] {
        batches.push(Batch::unstarted(plan, title));
    }
    let tally = Tally::of(&batches);
    if args.suite.json {
        print_json(&TestJson::of(&batches, lang()));
    } else if batches.len() != 1 {
        let style = if tally.all_passed() { GOOD } else { ERROR };
        print(format_args!("\n{style}{}{style:#}\n", say(&tally.summary())));
    }
    if let Some(path) = &args.junit {
        write_atomically(path, junit(&batches, lang())?.as_bytes())?;
    }
    if let Some(path) = &args.suite.html {
        write_atomically(path, html(&batches, lang()).as_bytes())?;
    }
    Ok(if tally.all_passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn accept(plans: &[(String, Plan)]) -> Result<(), Fault> {
    for (title, plan) in plans {
        let Acceptance { accepted, notices } = plan.accept(None).await?;
        for id in accepted {
            print_notice(&msg!("{title}：已接受 {id} 的改动", "{title}: accepted the changes of {id}"));
        }
        notices.iter().for_each(print_notice);
    }
    Ok(())
}

/// Every file is read before any case runs, so that a mistake in the last costs no live calls.
fn plans(args: &Args, store: &Store) -> Result<Vec<(String, Plan)>, Fault> {
    let mut selection = Selection { shard: args.shard, ..args.suite.selection() };
    let mut plans = Vec::new();
    for (path, only) in args.paths.iter().flat_map(|path| targets(path)) {
        if path.is_dir() && !path.join(SCENARIOS_FOLDER).is_dir() {
            continue;
        }
        let in_workspace = |fault: Fault| fault.within(Msg::verbatim(path.display()));
        let workspace = Workspace::open(&path)?;
        workspace.settings_error().map_or(Ok(()), |error| Err(in_workspace(error.fault.clone())))?;
        let mut cases = selection.pick(cases_of(&workspace, only.as_deref()).map_err(in_workspace)?);
        if args.failed {
            let all = cases.clone();
            let latest = history::latest(store, workspace.root(), all.iter().map(|case| case.id.as_str()))?;
            cases.retain(|case| latest.get(case.id.as_str()).is_some_and(|&status| status != Status::Passed));
        }
        if !cases.is_empty() {
            let plan = Plan::test(&workspace, args.suite.options(store, &workspace)?, cases);
            let plan = Plan { pass_rate: args.pass_rate, update_snapshots: args.update_snapshots, ..plan };
            plans.push((workspace.name(), args.suite.adjust(plan, store)?));
        }
    }
    // A shard may be empty, but a misspelt filter or folder must not pass.
    match selection.seen {
        0 => Err(fault!(
            "no-cases",
            "没有找到可运行的用例。用例文件放在工作区的 scenarios/ 文件夹里；也请检查筛选条件",
            "No cases were found. Scenarios go in a workspace's scenarios/ folder; check any filters too"
        )),
        _ => Ok(plans),
    }
}

/// The workspaces that a path stands for, each with the part of its `scenarios/` that is meant.
fn targets(path: &Path) -> Vec<(PathBuf, Option<String>)> {
    let whole = dunce::canonicalize(path).unwrap_or(path.into());
    let nearest = whole
        .ancestors()
        .find(|part| part.ends_with(SCENARIOS_FOLDER) || part.join(mode_workspace::SETTINGS_FILE).exists());
    match nearest.filter(|part| part.ends_with(SCENARIOS_FOLDER) && path.exists()).and_then(Path::parent) {
        Some(root) => vec![(root.into(), Some(name_within(root, &whole)))],
        None => find_workspaces(path).into_iter().map(|found| (found, None)).collect(),
    }
}

pub(super) fn name_within(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn cases_of(workspace: &Workspace, only: Option<&str>) -> Result<Vec<Arc<Case>>, Fault> {
    if let Some(file) = only.filter(|only| workspace.root().join(only).is_file()) {
        return Ok(Suite::read(workspace, file)?.cases);
    }
    let wanted =
        Suite::all(workspace).into_iter().filter(|(file, _)| only.is_none_or(|only| Path::new(file).starts_with(only)));
    Ok(wanted
        .map(|(_, suite)| suite)
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .flat_map(|suite| suite.cases)
        .collect())
}

fn describe(batch: &Batch, verbose: bool) -> String {
    let mut text = String::new();
    for case in batch.cases().filter(|case| verbose || case.count(Status::Passed) < case.attempts.len()) {
        let _ = describe_case(&mut text, case);
    }
    let (tally, info) = (batch.tally(), &batch.info);
    for notice in &info.notices {
        let _ = writeln!(text, "{WARNING}{}{WARNING:#} {}", lang().pick("注意：", "note:"), inert(say(notice)));
    }
    let style = if tally.all_passed() { GOOD } else { ERROR };
    let is_scripted =
        batch.attempts.iter().flat_map(|attempt| &attempt.scores).any(|score| score.scripted && score.value.is_some());
    let _ = writeln!(
        text,
        "{BOLD}{}{BOLD:#}: {style}{}{style:#} {DIM}({}{}, {:.2} s){DIM:#}",
        inert(&info.title),
        say(&tally.summary()),
        inert(say(&info.sides[0].answerer())),
        if is_scripted { lang().pick("，模拟评审", ", scripted judge") } else { "" },
        info.elapsed_ms / 1000.0
    );
    text
}

fn describe_case(text: &mut String, case: CaseResult<'_>) -> std::fmt::Result {
    let (style, word) = match case.status() {
        Status::Passed => (GOOD, lang().pick("通过", "pass ")),
        Status::Failed => (ERROR, lang().pick("失败", "FAIL ")),
        Status::Error => (WARNING, lang().pick("出错", "ERROR")),
    };
    let attempt = case.telling();
    let repeats = case.repeats().map(|repeats| format!("  {}", say(&repeats))).unwrap_or_default();
    writeln!(
        text,
        "{style}{word}{style:#} {}{repeats}  {DIM}{}:{}{DIM:#}",
        inert(&attempt.case),
        inert(&attempt.file),
        attempt.line
    )?;
    for miss in &attempt.misses {
        writeln!(text, "      {}", inert(&miss.line(lang())))?;
        for line in miss.diff() {
            let style = [('-', ERROR), ('+', GOOD)]
                .iter()
                .find(|(sign, _)| line.starts_with(*sign))
                .map_or(DIM, |found| found.1);
            writeln!(text, "        {style}{}{style:#}", inert(&line))?;
        }
    }
    Ok(())
}
