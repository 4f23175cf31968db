//! A grid in the terminal: its counts, its cases, and then the statistics.

use crate::output::{BOLD, DIM, ERROR, GOOD, WARNING, inert, lang, say};
use mode_suites::Status;
use mode_suites::grid::{Agreement, GridReport, Metric, Row, Verdict, letter};
use mode_suites::report::totals_lines;
use mode_syntax::msg;
use std::fmt::{Result, Write};
use unicode_width::UnicodeWidthStr;

/// Of each metric, so many cases that got better are named, and as many that got worse.
const NAMED_CASES: usize = 3;
/// Unless some are asked for by kind.
const LISTED_ROWS: usize = 40;

/// Each row as one line, with its cells under each other.
fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let widths: Vec<_> =
        (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0)).collect();
    let padded = |(cell, width): (&String, &usize)| format!("{cell}{}", " ".repeat(width + 2 - cell.width()));
    rows.iter().map(|row| row.iter().zip(&widths).map(padded).collect()).collect()
}

pub(super) fn describe(text: &mut String, report: &GridReport, rows: &[Row], only: Option<Agreement>) -> Result {
    for (index, side) in report.info.sides.iter().enumerate() {
        let (title, answerer) = (side.title(), side.answerer());
        let (title, answerer) = (inert(say(&title)), inert(say(&answerer)));
        writeln!(text, "{BOLD}{}{BOLD:#}  {title} {DIM}({answerer}){DIM:#}", letter(index))?;
    }
    if !report.is_whole {
        writeln!(text, "\n{ERROR}{}{ERROR:#}", lang().pick("有结果缺失：", "Results are missing:"))?;
        report.gaps.iter().try_for_each(|gap| writeln!(text, "  {}", inert(say(gap))))?;
    }
    grid(text, report, rows, only)?;
    for metrics in report.metrics.chunk_by(|a, b| a.side == b.side) {
        statistics(text, report, metrics)?;
    }
    writeln!(text, "\n{BOLD}{}{BOLD:#}", inert(say(&report.conclusion)))?;
    report.cautions.iter().try_for_each(|caution| writeln!(text, "{WARNING}{}{WARNING:#}", inert(say(caution))))
}

fn grid(text: &mut String, report: &GridReport, rows: &[Row], only: Option<Agreement>) -> Result {
    let line = |first: &str, cells: Vec<String>| std::iter::once(inert(first).into_owned()).chain(cells).collect();
    let letters = (0..report.columns.len()).map(|index| letter(index).into());
    let passed = report.columns.iter().map(|column| format!("{}/{}", column.tally.passed, report.info.cases));
    let mut lines: Vec<Vec<_>> =
        vec![line("", letters.collect()), line(lang().pick("通过", "Passed"), passed.collect())];
    let figures = totals_lines(&report.columns, lang()).into_iter().skip(1);
    lines.extend(figures.map(|(title, figures)| line(&format!("  {}", say(&title)), figures)));
    let head = lines.len();

    let is_wanted = |row: &&Row| only.map_or(row.agreement != Agreement::Passed, |only| row.agreement == only);
    let wanted: Vec<_> = rows.iter().filter(is_wanted).collect();
    let listed = if only.is_some() { wanted.len() } else { wanted.len().min(LISTED_ROWS) };
    let mark = |cell: &Option<Status>| match cell {
        Some(Status::Passed) => lang().pick("通过", "pass").into(),
        Some(Status::Failed) => lang().pick("失败", "FAIL").into(),
        Some(Status::Error) => lang().pick("出错", "ERROR").into(),
        None => "–".into(),
    };
    lines.extend(wanted[..listed].iter().map(|row| line(&row.case, row.cells.iter().map(mark).collect())));
    for (index, line) in aligned(&lines).iter().enumerate() {
        let gap = if index == 0 || index == head { "\n" } else { "" };
        match index {
            0 | 1 => writeln!(text, "{gap}{BOLD}{}{BOLD:#}", line.trim_end())?,
            _ => writeln!(text, "{gap}{}", line.trim_end())?,
        }
    }
    let more = wanted.len() - listed;
    if more > 0 {
        let rest = msg!("另有 {more} 个用例：请用 --only 或 --html", "{more} more cases: use --only or --html");
        writeln!(text, "{DIM}{}{DIM:#}", say(&rest))?;
    }
    Ok(())
}

fn statistics(text: &mut String, report: &GridReport, metrics: &[Metric]) -> Result {
    let cells = |metric: &Metric| -> Vec<String> {
        let scripted = if metric.scripted { lang().pick(" [模拟评审]", " [scripted]") } else { "" };
        let pairs = metric.statistics.map_or(0, |statistics| statistics.pairs);
        let named = [format!("{}{scripted}", inert(say(&metric.title))), pairs.to_string()];
        named.into_iter().chain(metric.figures.clone()).collect()
    };
    let headings = report.headings(metrics[0].side, lang()).to_vec();
    let lines = aligned(&std::iter::once(headings).chain(metrics.iter().map(cells)).collect::<Vec<_>>());
    writeln!(text, "\n{BOLD}{}{BOLD:#}", lines[0].trim_end())?;
    for (line, metric) in lines[1..].iter().zip(metrics) {
        let style = match metric.verdict {
            Verdict::Better => GOOD,
            Verdict::Worse => ERROR,
            _ => DIM,
        };
        writeln!(text, "{line}{style}{}{style:#}", say(&metric.conclusion))?;
    }
    for metric in metrics.iter().filter(|metric| metric.more_is_better == Some(true) && !metric.changes.is_empty()) {
        let better = metric.changes.iter().filter(|change| change.gained).count();
        let (title, worse) = (inert(say(&metric.title)), metric.changes.len() - better);
        let heading =
            msg!("{title}：{better} 个用例变好，{worse} 个变差", "{title}: {better} got better, {worse} worse");
        writeln!(text, "\n{}", say(&heading))?;
        let gains = metric.changes.iter().take(better.min(NAMED_CASES));
        for change in gains.chain(metric.changes.iter().rev().take(worse.min(NAMED_CASES))) {
            let style = if change.gained { GOOD } else { ERROR };
            writeln!(text, "  {style}{} → {}{style:#}  {}", change.a, change.b, inert(&change.case))?;
        }
    }
    Ok(())
}
