//! The outcome of a grid: its metrics, what they add up to, and what to bear in mind.

use super::gaps::gaps;
use super::metrics::{Measure, Metric, Unit, Verdict};
use super::sides::letter;
use super::statistics::confidence;
use super::table::{ColumnTotals, Table};
use crate::batch::{Batch, BatchInfo};
use crate::outcome::{Attempt, Status};
use indexmap::{IndexMap, IndexSet};
use mode_syntax::{Msg, msg};
use serde::Serialize;
use ts_rs::TS;

const PASS_RATE: &str = "pass-rate";

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GridReport {
    pub info: BatchInfo,
    /// Every case has a result and all its verdicts, in every column.
    pub is_whole: bool,
    /// What is missing. It is shown before any verdict.
    pub gaps: Vec<Msg>,
    /// Every reply is there, so resuming calls only the judge.
    pub lacks_only_verdicts: bool,
    pub conclusion: Msg,
    /// What else to bear in mind, such as that stand-ins answered.
    pub cautions: Vec<Msg>,
    pub columns: Vec<ColumnTotals>,
    /// Of each interval. It is above 0.95 when several columns are compared with the first.
    pub confidence: f64,
    /// Those of the second column, then of the third, and so on.
    pub metrics: Vec<Metric>,
}

impl GridReport {
    pub fn of(batch: &Batch) -> Self {
        let sides = batch.info.sides.len() as u32;
        let metrics: Vec<_> = (1..sides).flat_map(|side| metrics_of(batch, side)).collect();
        let gaps = gaps(batch);
        let mut table = Table::new(&batch.info);
        table.add_all(batch);
        Self {
            info: batch.info.clone(),
            is_whole: gaps.is_empty(),
            lacks_only_verdicts: batch.lacks_only_verdicts(),
            conclusion: conclusion(&metrics, gaps.is_empty()),
            cautions: cautions(batch, &metrics),
            columns: table.columns,
            confidence: confidence(sides - 1),
            gaps,
            metrics,
        }
    }

    /// Such as `95% interval`.
    pub fn interval_title(&self) -> Msg {
        let percent = (self.confidence * 10_000.0).round() / 100.0;
        msg!("{percent}% 置信区间", "{percent}% interval")
    }
}

impl Batch {
    /// Whether resuming it would do anything.
    pub fn is_unfinished(&self) -> bool {
        !self.is_played() || self.attempts.iter().any(Attempt::lacks_a_verdict)
    }

    /// Every reply is there, so resuming calls only the judge.
    pub fn lacks_only_verdicts(&self) -> bool {
        self.is_played() && self.is_unfinished()
    }

    fn is_played(&self) -> bool {
        self.attempts.len() == (self.info.cases * self.info.repeat) as usize * self.info.sides.len()
            && !self.attempts.iter().any(Attempt::needs_playing_again)
    }
}

fn metrics_of(batch: &Batch, side: u32) -> Vec<Metric> {
    let measure = |id: &str, title, unit, more_is_better, read: &dyn Fn(&Attempt) -> Option<f64>| {
        Measure { side, id, title, unit, more_is_better, read }.over(batch)
    };
    let passed = |attempt: &Attempt| {
        let is_decided = attempt.status != Status::Error && !attempt.lacked_stand_in;
        is_decided.then(|| f64::from(attempt.status == Status::Passed))
    };
    let mut metrics = vec![measure(PASS_RATE, msg!("通过率", "Pass rate"), Unit::Share, Some(true), &passed)];
    let scores = || batch.attempts.iter().flat_map(|attempt| &attempt.scores);
    for name in scores().map(|score| score.metric.as_str()).collect::<IndexSet<_>>() {
        let score = |attempt: &Attempt| attempt.scores.iter().rfind(|score| score.metric == name)?.value;
        let scripted = scores().any(|score| score.metric == name && score.scripted && score.value.is_some());
        metrics.push(Metric { scripted, ..measure(name, judged_title(name), Unit::Decimals(2), Some(true), &score) });
    }
    // A turn that broke off spent less, but is not the cheaper for it.
    let answered = |attempt: &Attempt, value: Option<f64>| attempt.length.and(value);
    let tokens = match batch.attempts.iter().any(|attempt| attempt.tokens_estimated) {
        true => msg!("token 数（估计）", "Tokens (estimated)"),
        false => msg!("token 数", "Tokens"),
    };
    let (whole, less) = (Unit::Decimals(1), Some(false));
    let computed = [
        measure("citation-coverage", msg!("引用覆盖率", "Citation coverage"), Unit::Share, Some(true), &|a| {
            a.citation_coverage
        }),
        measure("tokens", tokens, whole, less, &|a| answered(a, Some(a.tokens.into()))),
        measure("cost", msg!("费用", "Cost"), Unit::Decimals(5), less, &|a| answered(a, a.cost)),
        measure("length", msg!("回复字数", "Reply length"), whole, None, &|a| a.length.map(f64::from)),
        measure("time", msg!("用时（毫秒）", "Time (ms)"), whole, less, &|a| {
            // An answer that was paid for before comes at once, which says nothing of its column.
            answered(a, (a.live && a.kept == 0).then_some(a.elapsed_ms))
        }),
    ];
    metrics.extend(computed.into_iter().filter(|metric| metric.statistics.is_some()));
    metrics
}

fn judged_title(metric: &str) -> Msg {
    match metric {
        "faithfulness" => msg!("忠实度（1–5）", "Faithfulness (1–5)"),
        "relevance" => msg!("相关性（1–5）", "Relevance (1–5)"),
        "correctness" => msg!("正确性（1–5）", "Correctness (1–5)"),
        other => msg!("{other}（1–5）", "{other} (1–5)"),
    }
}

fn conclusion(metrics: &[Metric], is_whole: bool) -> Msg {
    if metrics.is_empty() {
        return msg!("只有一列，没有可比较的内容。", "There is one column, and so nothing to compare.");
    }
    if metrics.iter().all(|metric| metric.verdict == Verdict::Missing) {
        return msg!("结果缺失，没有可比较的内容。", "Results are missing, and there is nothing to compare.");
    }
    if is_whole {
        return verdicts(metrics);
    }
    let Msg { zh, en } = verdicts(metrics);
    msg!(
        "有结果缺失，这次对比不完整。只看其余的结果，{zh}",
        "Results are missing, so this comparison is incomplete. On the rest alone: {en}"
    )
}

fn verdicts(metrics: &[Metric]) -> Msg {
    if metrics.iter().any(|metric| metric.side > 1) {
        return verdicts_by_metric(metrics);
    }
    let named = |verdict, zh: &str, en: &str| {
        let titles = || metrics.iter().filter(|metric| metric.verdict == verdict).map(|metric| &metric.title);
        let (zh_titles, en_titles): (Vec<_>, Vec<_>) = titles().map(|title| (&*title.zh, &*title.en)).unzip();
        titles()
            .next()
            .map(|_| (format!("{zh}：{}。", zh_titles.join("、")), format!("{en}: {}.", en_titles.join(", "))))
    };
    let parts = [named(Verdict::Better, "B 更好", "B is better in"), named(Verdict::Worse, "B 更差", "B is worse in")];
    let (zh, en): (Vec<_>, Vec<_>) = parts.into_iter().flatten().unzip();
    if en.is_empty() {
        msg!(
            "看不出哪一边更好：差异在噪声范围内。",
            "Neither side is shown to be better: the differences are within noise."
        )
    } else {
        let (zh_rest, en_rest) = named(Verdict::WithinNoise, "在噪声范围内", "Within noise").unwrap_or_default();
        Msg::new(zh.concat() + &zh_rest, format!("{} {en_rest}", en.join(" ")).trim_end())
    }
}

/// Of many columns: a sentence for the pass rate, and for each other metric in which any is better or worse than A.
fn verdicts_by_metric(metrics: &[Metric]) -> Msg {
    let titles: IndexMap<_, _> = metrics.iter().map(|metric| (&metric.id, &metric.title)).collect();
    let sentence = |(id, title): (&String, &Msg)| {
        let named = |verdict, zh: &str, en: &str| {
            let own = metrics.iter().filter(|metric| metric.id == *id && metric.verdict == verdict);
            let letters: Vec<_> = own.map(|metric| letter(metric.side as usize).to_string()).collect();
            letters.first().map(|_| (format!("{} {zh}", letters.join("、")), format!("{en} {}", letters.join(", "))))
        };
        let parts = [
            named(Verdict::Better, "比 A 好", "better than A in"),
            named(Verdict::Worse, "比 A 差", "worse than A in"),
        ];
        let (zh, en): (Vec<_>, Vec<_>) = parts.into_iter().flatten().unzip();
        let verdict = match en.is_empty() {
            false => Msg::new(zh.join("；"), en.join("; ")),
            true if id == PASS_RATE => msg!("看不出哪一列与 A 有差别", "no column is shown to differ from A"),
            true => return None,
        };
        Some((format!("{}：{}。", title.zh, verdict.zh), format!("{}: {}.", title.en, verdict.en)))
    };
    let (zh, en): (Vec<_>, Vec<_>) = titles.into_iter().filter_map(sentence).unzip();
    Msg::new(zh.concat(), en.join(" "))
}

fn cautions(batch: &Batch, metrics: &[Metric]) -> Vec<Msg> {
    let mut cautions = Vec::new();
    if batch.info.sides.iter().any(|side| side.model.is_none()) {
        cautions.push(msg!(
            "回复是模拟的，不来自模型，不能说明模型会怎样对待这些提示词。",
            "Stand-ins gave the replies, so this does not show what a model would make of the prompts."
        ));
    }
    if metrics.iter().any(|metric| metric.scripted) {
        cautions.push(msg!("评分来自模拟评审，而不是模型。", "The scores come from a scripted judge, not a model."));
    }
    let comparisons = batch.info.sides.len() - 1;
    if comparisons > 1 {
        cautions.push(msg!(
            "有 {comparisons} 列与 A 比较，其中可能有一列碰巧显得更好，所以区间已相应放宽。",
            "Of {comparisons} columns compared with A, one may look better by luck, so the intervals are widened to allow for that."
        ));
    }
    let only_ran = batch.tally().only_ran;
    if only_ran > 0 {
        cautions.push(msg!(
            "{only_ran} 个用例没有可检查的内容，只要运行完就算通过。",
            "{only_ran} cases have nothing to check, so they pass just by running."
        ));
    }
    cautions.extend(batch.info.notices.iter().cloned());
    cautions
}
