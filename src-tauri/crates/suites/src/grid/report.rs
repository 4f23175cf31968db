//! The outcome of an A/B: its metrics, what they add up to, and what to bear in mind.

use super::gaps::gaps;
use super::metrics::{Measure, Metric, Unit, Verdict};
use crate::batch::{Batch, BatchInfo};
use crate::outcome::{Attempt, Status};
use indexmap::IndexSet;
use mode_syntax::{Msg, msg};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AbReport {
    pub info: BatchInfo,
    /// Every case has a result and all its verdicts, on both sides.
    pub is_whole: bool,
    /// What is missing. It is shown before any verdict.
    pub gaps: Vec<Msg>,
    /// Every reply is there, so resuming calls only the judge.
    pub lacks_only_verdicts: bool,
    pub conclusion: Msg,
    /// What else to bear in mind, such as that stand-ins answered.
    pub cautions: Vec<Msg>,
    pub metrics: Vec<Metric>,
}

impl AbReport {
    pub fn of(batch: &Batch) -> Self {
        let measure = |id: &str, title, unit, more_is_better, read: &dyn Fn(&Attempt) -> Option<f64>| {
            Measure { id, title, unit, more_is_better, read }.over(batch)
        };
        let passed = |attempt: &Attempt| {
            let is_decided = attempt.status != Status::Error && !attempt.lacked_stand_in;
            is_decided.then(|| f64::from(attempt.status == Status::Passed))
        };
        let mut metrics = vec![measure("pass-rate", msg!("通过率", "Pass rate"), Unit::Share, Some(true), &passed)];
        let scores = || batch.attempts.iter().flat_map(|attempt| &attempt.scores);
        for name in scores().map(|score| score.metric.as_str()).collect::<IndexSet<_>>() {
            let score = |attempt: &Attempt| attempt.scores.iter().rfind(|score| score.metric == name)?.value;
            let scripted = scores().any(|score| score.metric == name && score.scripted && score.value.is_some());
            metrics
                .push(Metric { scripted, ..measure(name, judged_title(name), Unit::Decimals(2), Some(true), &score) });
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
                answered(a, a.live.then_some(a.elapsed_ms))
            }),
        ];
        metrics.extend(computed.into_iter().filter(|metric| metric.statistics.is_some()));
        let gaps = gaps(batch);
        let is_played = batch.attempts.len() == (batch.info.cases * batch.info.repeat * 2) as usize
            && !batch.attempts.iter().any(Attempt::needs_playing_again);
        Self {
            info: batch.info.clone(),
            is_whole: gaps.is_empty(),
            lacks_only_verdicts: is_played && batch.attempts.iter().any(Attempt::lacks_a_verdict),
            conclusion: conclusion(&metrics, gaps.is_empty()),
            cautions: cautions(batch, &metrics),
            gaps,
            metrics,
        }
    }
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
