//! `modectl grid`, also called `modectl ab`: compares variants on the same cases.

use super::SuiteFlags;
use super::grid_text::describe;
use super::test::name_within;
use crate::output::{lang, print, print_json};
use crate::stage_flags::block_on;
use mode_suites::grid::{AB_FOLDER, Agreement, GridReport, Table, Verdict};
use mode_suites::report::html;
use mode_suites::{Comparison, Criterion, Variant};
use mode_syntax::{Fault, fault};
use mode_workspace::{Workspace, write_atomically};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

/// Compare wordings, models, revisions or profiles on the same cases
#[derive(clap::Args)]
#[group(id = "grid")]
pub struct Args {
    /// A grid in a workspace's ab/ folder; or a workspace, with --cases
    path: PathBuf,
    /// The golden set, within the workspace
    #[arg(long, value_name = "FILE")]
    cases: Option<String>,
    /// Sets wording, mode, profile, provider, model, temperature, top_p, revision or label for column A; may be repeated
    #[arg(short, value_name = "KEY=VALUE")]
    a: Vec<String>,
    /// The same for column B
    #[arg(short, value_name = "KEY=VALUE")]
    b: Vec<String>,
    /// Adds a column, such as wording=short,model=qwen-plus; may be repeated
    #[arg(long = "column", short = 'c', value_name = "KEY=VALUE,…")]
    columns: Vec<String>,
    /// Lists all the cases of this kind, and no others
    #[arg(long, value_enum, value_name = "KIND")]
    only: Option<Only>,
    /// What the judge scores, such as correctness, in place of the file's list; may be repeated. `none` scores nothing
    #[arg(long, value_name = "METRIC")]
    judge: Vec<String>,
    /// Exits with 1 if any column is worse than A beyond noise in this metric, such as pass-rate; may be repeated
    #[arg(long, value_name = "METRIC")]
    fail_if_worse: Vec<String>,
    #[command(flatten)]
    suite: SuiteFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Only {
    /// Passed in one column and failed in another
    Disagree,
    /// Failed in every column
    Failed,
    /// Passed in every column
    Passed,
}

impl From<Only> for Agreement {
    fn from(only: Only) -> Self {
        match only {
            Only::Disagree => Self::Disagree,
            Only::Failed => Self::Failed,
            Only::Passed => Self::Passed,
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let (store, flags) = (args.suite.stage.open_store()?, &args.suite);
    let (workspace, title, comparison) = comparison(&args)?;
    let options = flags.options(&store, &workspace)?;
    let mut settings =
        args.a.iter().chain(&args.b).map(String::as_str).chain(args.columns.iter().flat_map(|it| it.split(',')));
    let names_provider = settings.any(|setting| setting.trim().starts_with("provider="));
    let may_connect = flags.stage.live || flags.dry_run || names_provider;
    let mut plan = flags.adjust(comparison.plan(&workspace, options, &store, may_connect)?, &store)?;
    plan.cases = flags.selection().pick(plan.cases);
    if plan.cases.is_empty() {
        return Err(fault!("no-cases", "没有符合筛选条件的用例", "No case fits the filters"));
    }
    let batch = block_on(async {
        flags.announce([(title.as_str(), &plan)], &store).await?;
        Ok(if flags.dry_run { None } else { Some(flags.run(&title, &plan, &store).await?) })
    })?;
    let Some(batch) = batch else { return Ok(ExitCode::SUCCESS) };
    let report = GridReport::of(&batch);
    if flags.json {
        print_json(&serde_json::json!({"version": 1, "report": report, "runs": batch.attempts}));
    } else {
        let mut text = String::new();
        let rows = Table::new(&batch.info).add_all(&batch);
        let _ = describe(&mut text, &report, &rows, args.only.map(Into::into));
        print(text);
    }
    if let Some(path) = &flags.html {
        write_atomically(path, html(&[batch], lang()).as_bytes())?;
    }
    let mut passes = report.is_whole;
    let measured = report.metrics.iter().filter(|metric| metric.verdict != Verdict::Missing);
    for id in &args.fail_if_worse {
        let known: BTreeSet<_> = measured.clone().map(|metric| metric.id.as_str()).collect();
        if !known.contains(id.as_str()) {
            let known = Vec::from_iter(known).join(", ");
            return Err(fault!(
                "unknown-metric",
                "这次没有测量 {id}，只有 {known}",
                "{id} was not measured, only {known}"
            ));
        }
        passes &= !measured.clone().any(|metric| metric.id == *id && metric.verdict == Verdict::Worse);
    }
    Ok(if passes { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn comparison(args: &Args) -> Result<(Workspace, String, Comparison), Fault> {
    let path = dunce::canonicalize(&args.path).map_err(|error| Fault::io(&args.path, error))?;
    let folder = path.ancestors().skip(1).find(|folder| folder.ends_with(AB_FOLDER));
    let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    let root = folder.and_then(|folder| folder.parent()).filter(|_| is_toml);
    let workspace = Workspace::open(root.unwrap_or(&path))?;
    let file = root.map(|root| name_within(root, &path));
    let mut comparison = file.as_ref().map_or(Ok(Comparison::new()), |file| Comparison::read(&workspace, file))?;
    comparison.cases = args.cases.clone().or(comparison.cases);
    if file.is_none() && comparison.cases.is_none() {
        return Err(fault!(
            "no-cases",
            "请指定 ab/ 下的文件，或用 --cases 指定用例集",
            "Name a file in ab/, or a golden set with --cases"
        ));
    }
    if !args.judge.is_empty() {
        let metrics = args.judge.iter().filter(|metric| *metric != "none");
        let criterion = |metric: &String| {
            let in_file = comparison.judge.iter().flatten().find(|criterion| criterion.metric == *metric);
            in_file.cloned().unwrap_or_else(|| Criterion { metric: metric.clone(), ..Criterion::default() })
        };
        comparison.judge = Some(metrics.map(criterion).collect());
    }
    if file.is_none() && args.judge.is_empty() {
        // To ask that a score be no worse is to choose its judge.
        let is_judged = |metric: &&String| ["faithfulness", "relevance", "correctness"].contains(&metric.as_str());
        let judged: BTreeSet<_> = args.fail_if_worse.iter().filter(is_judged).collect();
        let criterion = |metric: &String| Criterion { metric: metric.clone(), ..Criterion::default() };
        comparison.judge = Some(judged.into_iter().map(criterion).collect());
    }
    let is_ab = !args.b.is_empty() || file.is_none() && args.columns.is_empty();
    if is_ab && comparison.columns.len() < 2 {
        comparison.columns.push(Variant::default());
    }
    for (variant, settings) in comparison.columns.iter_mut().zip([&args.a, &args.b]) {
        settings.iter().try_for_each(|setting| set(variant, setting))?;
    }
    for settings in &args.columns {
        let variant = comparison.columns.push_mut(Variant::default());
        settings.split(',').try_for_each(|setting| set(variant, setting.trim()))?;
    }
    Ok((workspace, file.or(comparison.cases.clone()).unwrap_or_default(), comparison))
}

fn set(variant: &mut Variant, setting: &str) -> Result<(), Fault> {
    let wrong = || {
        fault!(
            "bad-flag",
            "“{setting}”应形如 wording=…、mode=…、profile=reference、provider=…、model=…、temperature=0.5、top_p=0.9、revision=… 或 label=…",
            "\"{setting}\" is to be wording=…, mode=…, profile=reference, provider=…, model=…, temperature=0.5, top_p=0.9, revision=… or label=…"
        )
    };
    let (key, value) = setting.split_once('=').ok_or_else(wrong)?;
    let number = || value.parse().map(Some).map_err(|_| wrong());
    match key {
        "wording" => variant.wording = Some(value.into()),
        "mode" => variant.mode = Some(value.into()),
        "profile" => variant.profile = Some(value.parse().map_err(|_| wrong())?),
        "provider" => variant.provider = Some(value.into()),
        "model" => variant.model = Some(value.into()),
        "temperature" => variant.sampling.get_or_insert_default().temperature = number()?,
        "top_p" => variant.sampling.get_or_insert_default().top_p = number()?,
        "revision" => variant.revision = Some(value.into()),
        "label" => variant.label = Some(value.into()),
        _ => return Err(wrong()),
    }
    Ok(())
}
