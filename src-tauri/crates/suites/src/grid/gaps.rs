//! The results that a comparison lacks. A verdict on the rest may mislead, so these are said first.

use crate::batch::Batch;
use crate::outcome::{Attempt, Status};
use mode_syntax::{Msg, msg};

/// Each kind of missing result, with how many there are and the cause of the first.
pub(super) fn gaps(batch: &Batch) -> Vec<Msg> {
    let (info, attempts) = (&batch.info, &batch.attempts);
    let planned = (info.cases * info.repeat) as usize * info.sides.len();
    let is_judged = attempts.iter().any(|attempt| !attempt.scores.is_empty());
    let of_runs = |is_affected: &dyn Fn(&Attempt) -> bool, what: Msg| {
        let affected: Vec<_> = attempts.iter().filter(|attempt| is_affected(attempt)).collect();
        let first = affected.first()?;
        let cause = first.misses.iter().find(|miss| miss.undecided).or(first.misses.last())?;
        let (count, Msg { zh, en }) = (affected.len(), what);
        let heading =
            msg!("{planned} 次运行中有 {count} 次{zh}。第一次的原因", "{count} of {planned} runs {en}. The first");
        Some(heading.because(&cause.message))
    };

    let mut gaps = Vec::new();
    let absent = planned - attempts.len();
    if absent > 0 {
        gaps.push(msg!("{planned} 次运行中有 {absent} 次没有进行。", "{absent} of {planned} runs have not been made."));
    }
    gaps.extend(of_runs(
        &|attempt| attempt.lacked_stand_in,
        msg!("缺少模拟数据，没有计入", "lacked a stand-in, and are left out"),
    ));
    gaps.extend(of_runs(
        &|attempt| attempt.status == Status::Error,
        msg!("未能判定，没有计入通过率", "are undecided, and are left out of the pass rate"),
    ));
    gaps.extend(of_runs(
        &|attempt| {
            is_judged
                && attempt.status == Status::Failed
                && attempt.scores.is_empty()
                && !attempt.lacked_stand_in
                && attempt.length.is_none()
        },
        msg!("中途失败，没有可评分的回复", "failed with no reply to score"),
    ));
    let scores = || attempts.iter().flat_map(|attempt| &attempt.scores);
    let lost: Vec<_> = scores().filter(|score| score.value.is_none()).collect();
    if let Some(first) = lost.first() {
        let (count, asked) = (lost.len(), scores().count());
        let heading = msg!(
            "{asked} 个评分中有 {count} 个缺失，它们不按零分计。第一个的原因",
            "{count} of {asked} verdicts are missing, and are not counted as zero. The first"
        );
        gaps.push(heading.because(&first.reason));
    }
    gaps
}
