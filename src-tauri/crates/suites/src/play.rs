//! Runs one case once, and holds each turn to its expectations.

use crate::case::Case;
use crate::check::{Checker, Patterns, Snapshots};
use crate::format::Expect;
use crate::judge::{DEFAULT_PASS_MARK, Judge};
use crate::outcome::{Attempt, JUDGE, Miss, REFERENCE, Score, Status, excerpt};
use crate::plan::{Plan, Side};
use crate::trace;
use crate::world::CaseWorld;
use mode_engine::{EventId, Unwatched};
use mode_syntax::{Fault, Msg, msg};
use mode_workspace::replay::{MISMATCH, Policy, Replay, SharedAnswers, Sharing};
use mode_workspace::{Run, RunKind};
use std::future::pending;

const SHORT_EXCERPT: usize = 120;
const LONG_EXCERPT: usize = 4000;

/// Whether all of a case's turns were played.
enum Ending {
    Whole,
    BrokenOff,
}

pub(crate) struct Player<'a> {
    pub plan: &'a Plan,
    pub patterns: &'a Patterns,
    pub side: &'a Side,
    pub case: &'a Case,
    pub shared: Option<&'a SharedAnswers>,
}

impl Player<'_> {
    /// `attempt` comes with its place in the batch.
    pub async fn play(&self, mut attempt: Attempt) -> (Attempt, Run) {
        let case = self.case;
        let mut run = Run::default();
        match self.play_turns(&mut run, &mut attempt).await {
            Ok(Ending::Whole) => {
                attempt.misses.extend(self.unread_reference(&run));
                self.judge(&run, &mut attempt).await;
            }
            Ok(Ending::BrokenOff) => {}
            Err(fault) => attempt.misses.push(miss(&run, "turn", fault.message, None)),
        }
        attempt.conclude();
        let (last, spent) = (run.turns.last(), trace::spending(&run.turns));
        // The reply to an earlier turn is not the one that the case is about.
        let answered = last.filter(|turn| run.turns.len() == case.turns.len() && turn.outcome.error.is_none());
        let reply = answered.and_then(|turn| turn.outcome.reply.as_deref());
        let is_read = self.plan.is_comparison() || attempt.status != Status::Passed;
        let kept = if is_read { LONG_EXCERPT } else { SHORT_EXCERPT };
        // A recording checks every request.
        let is_replayed = case.recording.is_some() && self.side.options.provider.is_none();
        let attempt = Attempt {
            case: case.id.clone(),
            file: case.file.to_string(),
            line: case.line,
            pass_rate: case.pass_rate.unwrap_or(self.plan.pass_rate),
            run: last.map(|_| run.id.clone()),
            message: excerpt(case.message(), kept),
            reply: excerpt(reply.unwrap_or_default(), kept),
            reply_event: last.and_then(|turn| turn.outcome.reply_event),
            length: reply.map(|reply| reply.chars().count() as u32),
            elapsed_ms: run.turns.iter().filter_map(|turn| turn.events.first()?.elapsed_ms).sum(),
            tokens: spent.tokens.try_into().unwrap_or(u32::MAX),
            tokens_estimated: spent.estimated,
            cost: spent.cost,
            citation_coverage: answered.and_then(trace::citation_coverage),
            live: spent.live,
            checks_nothing: !is_replayed && case.expects().all(Expect::is_empty),
            ..attempt
        };
        (attempt, run)
    }

    /// Asks only for the verdicts that an attempt lacks, on the replies of its stored run.
    pub async fn judge_again(&self, mut attempt: Attempt, run: &Run) -> Attempt {
        attempt.misses.retain(|miss| miss.expectation != JUDGE);
        self.judge(run, &mut attempt).await;
        attempt.conclude();
        attempt
    }

    async fn play_turns(&self, run: &mut Run, attempt: &mut Attempt) -> Result<Ending, Fault> {
        let Self { plan, side, case, patterns, .. } = *self;
        let (mut stage, sharing) = (side.stage(case)?, self.shared.map(Sharing::of));
        let recording = case.recording.as_deref().filter(|_| side.options.provider.is_none());
        let replay = recording.map(|turns| Replay::new(turns, Policy::Strict));
        *run = Run { kind: RunKind::Test, ..Run::new(&side.workspace, Some(&case.request_id))? };
        let snapshots = match plan.update_snapshots {
            _ if plan.is_comparison() => Snapshots::Ignore,
            true => Snapshots::Update,
            false => Snapshots::Compare,
        };
        for (number, turn) in (1..).zip(&case.turns) {
            let input = side.input(&turn.input);
            if let Some(replay) = &replay {
                stage = side.recorded_stage(case, number - 1, run)?;
                replay.play(run, &stage, input, &mut Unwatched, pending()).await?;
            } else {
                let world = CaseWorld { stage: &stage, turn, stand_ins: side.layers(case), sharing: sharing.as_ref() };
                run.play(&stage, &world, input, &mut Unwatched, pending()).await?;
            }
            let record = &run.turns[number - 1];
            if let Some((event, message)) = trace::outside_failure(record) {
                attempt.misses.push(Miss { undecided: true, ..miss(run, "provider", message, Some(event.id)) });
                return Ok(Ending::BrokenOff);
            }
            if let Some(fault) = record.outcome.error.clone().filter(|fault| fault.code == MISMATCH) {
                let event = record
                    .events
                    .iter()
                    .find(|event| event.output() == Some(&mode_engine::Output::Missing(fault.clone())));
                attempt.misses.push(miss(run, "recording", fault.message, event.map(|event| event.id)));
                attempt.lacked_stand_in = true;
                return Ok(Ending::BrokenOff);
            }
            let misses = &mut attempt.misses;
            if !(Checker { stage: &stage, run, turn: record, patterns, snapshots, misses }).check(&turn.expects) {
                attempt.lacked_stand_in = trace::lacks_stand_in(record);
                return Ok(Ending::BrokenOff);
            }
        }
        Ok(Ending::Whole)
    }

    /// A case whose only word on the right answer goes unread would pass with any reply.
    fn unread_reference(&self, run: &Run) -> Option<Miss> {
        if self.case.states_an_answer() || !self.plan.leaves_reference_unread(self.case) {
            return None;
        }
        let message = msg!(
            "回复没有与参考答案比较，因为只有评审才读它。要在回复里查找它，请把这一列改名为“包含”或“等于”；要由模型评审，请改名为“评审答案”，或让评审给 correctness（正确性）打分",
            "The reply was not checked against the reference answer, which only a judge reads. To look for it in the reply, head its column contains or equals. To have a model compare them, head it judged_reference, or have the judge score correctness"
        );
        let event = run.turns.last().and_then(|turn| turn.outcome.reply_event);
        Some(Miss { undecided: true, ..miss(run, REFERENCE, message, event) })
    }

    /// Scores whatever has no score yet, and holds the scores to the case's own pass marks.
    async fn judge(&self, run: &Run, attempt: &mut Attempt) {
        let mut earlier = std::mem::take(&mut attempt.scores).into_iter();
        for (turn, criterion) in self.plan.criteria_of(self.case) {
            let judge = Judge {
                provider: self.plan.judge.as_ref(),
                stand_ins: self.side.layers(self.case),
                turns: &run.turns[..turn],
                reference: self.case.reference.as_deref(),
            };
            let is_usable = |score: &Score| score.turn as usize == turn && score.value.is_some();
            let score = match earlier.next().filter(is_usable) {
                Some(kept) => kept,
                None => judge.score(criterion).await,
            };
            // What a comparison scores in every case is measured, and decides nothing.
            let is_measured = self.plan.criteria.iter().any(|shared| std::ptr::eq(shared, criterion));
            if !is_measured && let Some(message) = shortfall(&score, criterion.min.unwrap_or(DEFAULT_PASS_MARK)) {
                let event = run.turns[turn - 1].outcome.reply_event;
                let undecided = score.value.is_none();
                attempt.misses.push(Miss { turn: turn as u32, undecided, ..miss(run, JUDGE, message, event) });
            }
            attempt.scores.push(score);
        }
    }
}

fn miss(run: &Run, expectation: &str, message: Msg, event: Option<EventId>) -> Miss {
    Miss { turn: run.turns.len().max(1) as u32, expectation: expectation.into(), message, event, ..Miss::default() }
}

fn shortfall(Score { metric, value, reason, scripted, .. }: &Score, least: f64) -> Option<Msg> {
    let heading = match *value {
        Some(value) if value >= least => return None,
        Some(value) if *scripted => msg!(
            "脚本评审给 {metric} 打了 {value} 分，低于 {least}",
            "The scripted judge scored {metric} {value}, under {least}"
        ),
        Some(value) => {
            msg!("评审给 {metric} 打了 {value} 分，低于 {least}", "The judge scored {metric} {value}, under {least}")
        }
        None => msg!("{metric} 没有分数", "{metric} has no score"),
    };
    Some(if reason.en.is_empty() { heading } else { heading.because(reason) })
}
