//! Runs one case once, and holds each turn to its expectations.

use crate::case::Case;
use crate::check::{Checker, Patterns, Snapshots};
use crate::format::Expect;
use crate::judge::{DEFAULT_PASS_MARK, Judge};
use crate::outcome::{Attempt, Miss, Score, Status, excerpt};
use crate::plan::{Plan, Side};
use crate::trace;
use crate::world::{CaseWorld, Frozen, Thaw};
use mode_engine::{EventId, Unwatched, World};
use mode_syntax::{Fault, Msg, msg};
use mode_workspace::{Run, RunKind};
use mode_world::replay::Replay;

const MAX_MISSES: usize = 20;
const SHORT_EXCERPT: usize = 120;
const LONG_EXCERPT: usize = 4000;

pub(crate) struct Player<'a> {
    pub plan: &'a Plan,
    pub patterns: &'a Patterns,
    pub side: &'a Side,
    pub case: &'a Case,
    pub frozen: Option<&'a Frozen>,
}

impl Player<'_> {
    /// `attempt` comes with its place in the batch.
    pub async fn play(&self, mut attempt: Attempt) -> (Attempt, Run) {
        let case = self.case;
        let mut run = Run::default();
        if let Err(fault) = self.play_turns(&mut run, &mut attempt).await {
            attempt.misses.push(miss(&run, "turn", fault.message, None));
        }
        attempt.status = match attempt.misses.iter().map(|miss| miss.undecided).min() {
            None => Status::Passed,
            Some(false) => Status::Failed,
            Some(true) => Status::Error,
        };
        attempt.misses.truncate(MAX_MISSES);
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

    async fn play_turns(&self, run: &mut Run, attempt: &mut Attempt) -> Result<(), Fault> {
        let Self { plan, side, case, patterns, .. } = *self;
        let (stage, thaw) = (side.stage(case)?, self.frozen.map(Thaw::of));
        *run = Run { kind: RunKind::Test, ..Run::new(&side.workspace, Some(&case.request_id))? };
        let snapshots = match plan.update_snapshots {
            _ if plan.is_comparison() => Snapshots::Ignore,
            true => Snapshots::Update,
            false => Snapshots::Compare,
        };
        for (number, turn) in (1..).zip(&case.turns) {
            let local = CaseWorld { stage: &stage, turn, stand_ins: side.layers(case), thaw: thaw.as_ref() };
            let recording = case.recording.as_ref().filter(|_| side.options.provider.is_none());
            let replay = recording.map(|turns| Replay::new(turns, &local, None));
            let world: &dyn World = replay.as_ref().map_or(&local, |replay| replay);
            run.play(&stage, world, side.input(&turn.input), &mut Unwatched, std::future::pending()).await?;
            let record = &run.turns[number - 1];
            if let Some((event, fault)) = trace::outside_failure(record) {
                attempt
                    .misses
                    .push(Miss { undecided: true, ..miss(run, "provider", fault.message.clone(), Some(event.id)) });
                return Ok(());
            }
            if let Some(fault) = replay.and_then(|replay| replay.mismatch(number as u32)) {
                let event = record
                    .events
                    .iter()
                    .find(|event| event.output() == Some(&mode_engine::Output::Missing(fault.clone())));
                attempt.misses.push(miss(run, "recording", fault.message, event.map(|event| event.id)));
                return Ok(());
            }
            let misses = &mut attempt.misses;
            if !(Checker { stage: &stage, run, turn: record, patterns, snapshots, misses }).check(&turn.expects) {
                return Ok(());
            }
            attempt.scores.clear();
            for criterion in turn.expects.iter().flat_map(|expect| &expect.judge) {
                let score = attempt.scores.push_mut(self.judge(run).score(criterion).await);
                let shortfall = shortfall(score, criterion.min.unwrap_or(DEFAULT_PASS_MARK));
                let undecided = score.value.is_none();
                let event = record.outcome.reply_event;
                attempt
                    .misses
                    .extend(shortfall.map(|message| Miss { undecided, ..miss(run, "judge", message, event) }));
            }
        }
        for criterion in &plan.criteria {
            if attempt.scores.iter().all(|score| score.metric != criterion.metric) {
                attempt.scores.push(self.judge(run).score(criterion).await);
            }
        }
        Ok(())
    }

    fn judge<'j>(&'j self, run: &'j Run) -> Judge<'j> {
        Judge {
            provider: self.plan.judge.as_ref(),
            stand_ins: self.side.layers(self.case),
            turns: &run.turns,
            reference: self.case.reference.as_deref(),
        }
    }
}

fn miss(run: &Run, expectation: &str, message: Msg, event: Option<EventId>) -> Miss {
    Miss { turn: run.turns.len().max(1) as u32, expectation: expectation.into(), message, event, ..Miss::default() }
}

fn shortfall(Score { metric, value, reason, scripted }: &Score, least: f64) -> Option<Msg> {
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
