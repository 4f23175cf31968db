//! The outcome of an A/B: its metrics, what they add up to, and what to bear in mind.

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
    pub conclusion: Msg,
    /// What to bear in mind: stand-ins, errors, a run that was stopped.
    pub cautions: Vec<Msg>,
    pub metrics: Vec<Metric>,
    /// Every case ran on both sides, and none erred.
    pub is_whole: bool,
}

impl AbReport {
    pub fn of(batch: &Batch) -> Self {
        let measure = |id: &str, title, unit, more_is_better, read: &dyn Fn(&Attempt) -> Option<f64>| {
            Measure { id, title, unit, more_is_better, read }.over(batch)
        };
        let passed = |a: &Attempt| (a.status != Status::Error).then(|| f64::from(a.status == Status::Passed));
        let mut metrics = vec![measure("pass-rate", msg!("通过率", "Pass rate"), Unit::Share, Some(true), &passed)];
        let scores = || batch.attempts.iter().flat_map(|attempt| &attempt.scores);
        for name in scores().map(|score| score.metric.as_str()).collect::<IndexSet<_>>() {
            let score = |attempt: &Attempt| attempt.scores.iter().find(|score| score.metric == name)?.value;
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
            measure("cost", msg!("花费", "Cost"), Unit::Decimals(5), less, &|a| answered(a, a.cost)),
            measure("length", msg!("回复字数", "Reply length"), whole, None, &|a| a.length.map(f64::from)),
            measure("time", msg!("用时（毫秒）", "Time (ms)"), whole, less, &|a| {
                answered(a, a.live.then_some(a.elapsed_ms))
            }),
        ];
        metrics.extend(computed.into_iter().filter(|metric| metric.statistics.is_some()));
        let (erred, absent) = shortfalls(batch);
        Self {
            info: batch.info.clone(),
            conclusion: conclusion(&metrics),
            cautions: cautions(batch, &metrics),
            is_whole: erred + absent == 0,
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

fn conclusion(metrics: &[Metric]) -> Msg {
    let named = |verdict, zh: &str, en: &str| {
        let titles = || metrics.iter().filter(|metric| metric.verdict == verdict).map(|metric| &metric.title);
        let (zh_titles, en_titles): (Vec<_>, Vec<_>) = titles().map(|title| (&*title.zh, &*title.en)).unzip();
        titles()
            .next()
            .map(|_| (format!("{zh}：{}。", zh_titles.join("、")), format!("{en}: {}.", en_titles.join(", "))))
    };
    let parts = [named(Verdict::Better, "B 更好", "B is better in"), named(Verdict::Worse, "B 更差", "B is worse in")];
    let (zh, en): (Vec<_>, Vec<_>) = parts.into_iter().flatten().unzip();
    if metrics.iter().all(|metric| metric.verdict == Verdict::Missing) {
        msg!("没有可比较的结果。", "There is nothing to compare.")
    } else if en.is_empty() {
        msg!(
            "看不出哪一边更好：差异在噪声范围内。",
            "Neither side is shown to be better: the differences are within noise."
        )
    } else {
        let (zh_rest, en_rest) = named(Verdict::WithinNoise, "在噪声范围内", "Within noise").unwrap_or_default();
        Msg::new(zh.concat() + &zh_rest, format!("{} {en_rest}", en.join(" ")).trim_end())
    }
}

/// How many attempts erred, and how many never ran.
fn shortfalls(Batch { info, attempts }: &Batch) -> (usize, usize) {
    let erred = attempts.iter().filter(|attempt| attempt.status == Status::Error).count();
    (erred, (info.cases * info.repeat * 2) as usize - attempts.len())
}

fn cautions(batch: &Batch, metrics: &[Metric]) -> Vec<Msg> {
    let (erred, absent) = shortfalls(batch);
    let unscored = || batch.attempts.iter().flat_map(|attempt| &attempt.scores).filter(|score| score.value.is_none());
    let count = unscored().count();
    let first_error =
        batch.attempts.iter().filter(|attempt| attempt.status == Status::Error).find_map(|a| a.misses.first());
    let cautions = [
        (batch.info.sides.iter().any(|side| side.model.is_none())).then(|| {
            msg!(
                "回复来自替身而不是模型，不能说明模型会怎样对待这些提示词。",
                "Stand-ins gave the replies, so this does not show what a model would make of the prompts."
            )
        }),
        (metrics.iter().any(|metric| metric.scripted))
            .then(|| msg!("评分来自脚本评审，而不是模型。", "The scores come from a scripted judge, not a model.")),
        unscored().next().map(|first| {
            msg!(
                "{count} 个评分缺失，没有按零分计算。第一个",
                "{count} verdicts are missing, and are not counted as zero. The first"
            )
            .because(&first.reason)
        }),
        first_error.map(|first| {
            msg!("{erred} 次运行出错，没有计入。第一次", "{erred} runs erred, and are left out. The first")
                .because(&first.message)
        }),
        (absent > 0).then(|| msg!("还有 {absent} 次没有运行。", "{absent} runs have not been made.")),
    ];
    cautions.into_iter().flatten().collect()
}
