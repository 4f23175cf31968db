//! `modectl ab`: compares two variants on one golden set.

use super::SuiteFlags;
use super::test::name_within;
use crate::output::{BOLD, DIM, ERROR, GOOD, WARNING, inert, lang, print, print_json, say};
use crate::stage_flags::block_on;
use mode_suites::grid::{AB_FOLDER, AbReport, Metric, Verdict};
use mode_suites::report::ab_html;
use mode_suites::{Comparison, Criterion, Variant};
use mode_syntax::{Fault, fault};
use mode_workspace::{Workspace, write_atomically};
use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use unicode_width::UnicodeWidthStr;

/// Of each metric, so many cases that got better are named, and as many that got worse.
const NAMED_CASES: usize = 3;

/// Compare two versions of a mode, two models or the two profiles on one golden set
#[derive(clap::Args)]
#[group(id = "ab")]
pub struct Args {
    /// A comparison in a workspace's ab/ folder; or a workspace, with --cases
    path: PathBuf,
    /// The golden set, within the workspace
    #[arg(long, value_name = "FILE")]
    cases: Option<String>,
    /// Sets mode, profile, provider, model, revision or label for side A; may be repeated
    #[arg(short, value_name = "KEY=VALUE")]
    a: Vec<String>,
    /// The same for side B
    #[arg(short, value_name = "KEY=VALUE")]
    b: Vec<String>,
    /// What the judge scores, such as correctness, in place of the file's list; may be repeated. `none` scores nothing
    #[arg(long, value_name = "METRIC")]
    judge: Vec<String>,
    /// Exits with 1 if B is worse beyond noise in this metric, such as pass-rate; may be repeated
    #[arg(long, value_name = "METRIC")]
    fail_if_worse: Vec<String>,
    #[command(flatten)]
    suite: SuiteFlags,
}

pub fn run(args: Args) -> Result<ExitCode, Fault> {
    let (store, flags) = (args.suite.stage.open_store()?, &args.suite);
    let (workspace, title, comparison) = comparison(&args)?;
    let options = flags.options(&store, &workspace)?;
    let names_provider = args.a.iter().chain(&args.b).any(|setting| setting.starts_with("provider="));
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
    let report = AbReport::of(&batch);
    if flags.json {
        print_json(&serde_json::json!({"version": 1, "report": report, "runs": batch.attempts}));
    } else {
        let mut text = String::new();
        let _ = describe(&mut text, &report);
        print(text);
    }
    if let Some(path) = &flags.html {
        write_atomically(path, ab_html(&batch, lang()).as_bytes())?;
    }
    let mut passes = report.is_whole;
    for id in &args.fail_if_worse {
        let measured = report.metrics.iter().filter(|metric| metric.verdict != Verdict::Missing);
        let known = measured.clone().map(|metric| metric.id.as_str()).collect::<Vec<_>>().join(", ");
        let metric = measured.clone().find(|metric| metric.id == *id);
        let metric = metric.ok_or_else(|| {
            fault!("unknown-metric", "这次没有测量 {id}，只有 {known}", "{id} was not measured, only {known}")
        })?;
        passes &= metric.verdict != Verdict::Worse;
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
    let unwritten = || Comparison::default().upgraded();
    let mut comparison = file.as_ref().map_or_else(unwritten, |file| Comparison::read(&workspace, file))?;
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
    for (variant, settings) in comparison.columns.iter_mut().zip([&args.a, &args.b]) {
        settings.iter().try_for_each(|setting| set(variant, setting))?;
    }
    Ok((workspace, file.or(comparison.cases.clone()).unwrap_or_default(), comparison))
}

fn set(variant: &mut Variant, setting: &str) -> Result<(), Fault> {
    let wrong = || {
        fault!(
            "bad-flag",
            "“{setting}”应形如 mode=…、profile=reference、provider=…、model=…、revision=… 或 label=…",
            "\"{setting}\" is to be mode=…, profile=reference, provider=…, model=…, revision=… or label=…"
        )
    };
    let (key, value) = setting.split_once('=').ok_or_else(wrong)?;
    match key {
        "mode" => variant.mode = Some(value.into()),
        "profile" => variant.profile = Some(value.parse().map_err(|_| wrong())?),
        "provider" => variant.provider = Some(value.into()),
        "model" => variant.model = Some(value.into()),
        "revision" => variant.revision = Some(value.into()),
        "label" => variant.label = Some(value.into()),
        _ => return Err(wrong()),
    }
    Ok(())
}

fn describe(text: &mut String, report: &AbReport) -> std::fmt::Result {
    for (name, side) in ["A", "B"].iter().zip(&report.info.sides) {
        let label = if side.label.is_empty() { lang().pick("当前文件", "as it is") } else { &side.label };
        writeln!(text, "{BOLD}{name}{BOLD:#}  {} {DIM}({}){DIM:#}", inert(label), inert(say(&side.answerer())))?;
    }
    if !report.is_whole {
        writeln!(text, "\n{ERROR}{}{ERROR:#}", lang().pick("有结果缺失：", "Results are missing:"))?;
        report.gaps.iter().try_for_each(|gap| writeln!(text, "  {}", inert(say(gap))))?;
    }
    let headings = lang().pick(
        ["指标", "用例", "A（均值 ± 标准差）", "B", "B − A", "95% 置信区间"],
        ["Metric", "Cases", "A (mean ± SD)", "B", "B − A", "95% interval"],
    );
    let cells = |metric: &Metric| -> Vec<String> {
        let scripted = if metric.scripted { lang().pick(" [模拟]", " [scripted]") } else { "" };
        let pairs = metric.statistics.map_or(0, |statistics| statistics.pairs);
        [format!("{}{scripted}", inert(say(&metric.title))), pairs.to_string()]
            .into_iter()
            .chain(metric.figures.clone())
            .collect()
    };
    let rows: Vec<_> =
        std::iter::once(headings.map(String::from).to_vec()).chain(report.metrics.iter().map(cells)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let line = |row: &Vec<String>| -> String {
        row.iter()
            .enumerate()
            .map(|(column, cell)| format!("{cell}{}", " ".repeat(width(column) + 2 - cell.width())))
            .collect()
    };
    writeln!(text, "\n{BOLD}{}{BOLD:#}", line(&rows[0]).trim_end())?;
    for (row, metric) in rows[1..].iter().zip(&report.metrics) {
        let style = match metric.verdict {
            Verdict::Better => GOOD,
            Verdict::Worse => ERROR,
            _ => DIM,
        };
        writeln!(text, "{}{style}{}{style:#}", line(row), say(&metric.conclusion))?;
    }
    for metric in
        report.metrics.iter().filter(|metric| metric.more_is_better == Some(true) && !metric.changes.is_empty())
    {
        let better = metric.changes.iter().filter(|change| change.gained).count();
        let (title, worse) = (inert(say(&metric.title)), metric.changes.len() - better);
        let heading = mode_syntax::msg!(
            "{title}：{better} 个用例变好，{worse} 个变差",
            "{title}: {better} got better, {worse} worse"
        );
        writeln!(text, "\n{}", say(&heading))?;
        let gains = metric.changes.iter().take(better.min(NAMED_CASES));
        for change in gains.chain(metric.changes.iter().rev().take(worse.min(NAMED_CASES))) {
            let style = if change.gained { GOOD } else { ERROR };
            writeln!(text, "  {style}{} → {}{style:#}  {}", change.a, change.b, inert(&change.case))?;
        }
    }
    writeln!(text, "\n{BOLD}{}{BOLD:#}", inert(say(&report.conclusion)))?;
    report.cautions.iter().try_for_each(|caution| writeln!(text, "{WARNING}{}{WARNING:#}", inert(say(caution))))
}
