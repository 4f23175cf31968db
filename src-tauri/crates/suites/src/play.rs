//! Runs one case once, and holds each turn to its expectations.

use crate::accept::Revision;
use crate::case::Case;
use crate::check::{Checker, Patterns, Snapshots, outcomes, restored};
use crate::edits::Editor;
use crate::format::Expect;
use crate::judge::{DEFAULT_PASS_MARK, Judge};
use crate::outcome::{Attempt, JUDGE, Miss, REFERENCE, Score, Status, excerpt};
use crate::paid::Asking;
use crate::plan::{Plan, Side};
use crate::trace;
use crate::world::CaseWorld;
use mode_engine::EventId;
use mode_engine::secrets::Secrets;
use mode_syntax::{Fault, Msg, msg};
use mode_workspace::replay::{MISMATCH, Policy, Replay, SharedAnswers, Sharing};
use mode_workspace::{Run, RunKind, Stage};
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
    /// With none, each call to a model is made.
    pub asking: Option<&'a Asking<'a>>,
}

/// What one play of a case does besides holding it to its expectations.
pub(crate) struct Pass {
    pub snapshots: Snapshots,
    /// If present, it gathers the expectations as they would hold.
    pub revisions: Option<Vec<Revision>>,
}

impl Pass {
    pub fn with(snapshots: Snapshots) -> Self {
        Self { snapshots, revisions: None }
    }
}

impl Player<'_> {
    /// `attempt` comes with its place in the batch.
    pub async fn play(&self, mut attempt: Attempt) -> (Attempt, Run) {
        let case = self.case;
        let mut run = Run::default();
        let mut pass = Pass::with(self.prepare_snapshots().await);
        let ending = self.play_turns(&mut run, &mut attempt, &mut pass).await;
        let broken_at = (!matches!(ending, Ok(Ending::Whole))).then_some(run.turns.len().max(1) as u32);
        match ending {
            Ok(Ending::Whole) => {
                attempt.misses.extend(self.unread_reference(&run));
                self.judge(&run, &mut attempt).await;
            }
            Ok(Ending::BrokenOff) => {}
            Err(fault) => attempt.misses.push(miss(&run, "turn", fault.message, None)),
        }
        attempt.checks = outcomes(case, &attempt, broken_at, !self.plan.is_comparison());
        attempt.conclude();
        let secrets = self.secrets(&run);
        attempt.misses.iter_mut().for_each(|miss| miss.mask(&secrets));
        let (last, spent) = (run.turns.last(), trace::spending(&run.turns));
        // The reply to an earlier turn is not the one that the case is about.
        let answered = last.filter(|turn| run.turns.len() == case.turns.len() && turn.outcome.error.is_none());
        let reply = answered.and_then(|turn| turn.outcome.reply.as_deref());
        let is_read = self.plan.is_comparison() || attempt.status != Status::Passed;
        let kept = if is_read { LONG_EXCERPT } else { SHORT_EXCERPT };
        // A recording checks every request.
        let is_replayed = case.recording.is_some() && self.side.options.provider.is_none();
        let reused = self.asking.map(Asking::reused).unwrap_or_default();
        let elapsed_ms: f64 = run.turns.iter().filter_map(|turn| turn.events.first()?.elapsed_ms).sum();
        let attempt = Attempt {
            case: case.id.clone(),
            file: case.file.to_string(),
            line: case.line,
            pass_rate: case.pass_rate.unwrap_or(self.plan.pass_rate),
            run: last.map(|_| run.id.clone()),
            message: excerpt(&secrets.mask(case.message()), kept),
            reply: excerpt(reply.unwrap_or_default(), kept),
            reply_event: last.and_then(|turn| turn.outcome.reply_event),
            length: reply.map(|reply| secrets.restore(reply).chars().count() as u32),
            elapsed_ms: elapsed_ms + reused.elapsed_ms,
            kept: reused.answers,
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
        attempt.kept += self.asking.map_or(0, |asking| asking.reused().answers);
        // The other checks stay, since not all of their misses need have been kept.
        let mut judged = outcomes(self.case, &attempt, None, false);
        judged.retain(|check| check.name.starts_with(JUDGE));
        attempt.checks.retain(|check| !check.name.starts_with(JUDGE));
        attempt.checks.extend(judged);
        attempt.conclude();
        attempt
    }

    /// A run that was read from the store, or that broke off, has not met all of its case's credentials.
    fn secrets(&self, run: &Run) -> Secrets {
        if !run.secrets.is_empty() && run.turns.len() == self.case.turns.len() {
            return run.secrets.clone();
        }
        let Side { workspace, options, .. } = self.side;
        let stage = Stage::new(workspace, options.clone(), None);
        let mut secrets = stage.as_ref().map_or(workspace.secrets(), Stage::secrets).clone();
        for turn in &self.case.turns {
            secrets.learn_input(&self.side.input(&turn.input));
        }
        secrets.with_values_of(&run.secrets)
    }

    /// Plays the case without keeping a result, and gives what did not hold.
    pub async fn rehearse(&self, pass: &mut Pass) -> Vec<Miss> {
        let (mut run, mut attempt) = (Run::default(), Attempt::default());
        if let Err(fault) = self.play_turns(&mut run, &mut attempt, pass).await {
            attempt.misses.push(miss(&run, "turn", fault.message, None));
        }
        let secrets = self.secrets(&run);
        attempt.misses.iter_mut().for_each(|miss| miss.mask(&secrets));
        attempt.misses
    }

    /// A live answer would get into the snapshots of later prompts, and the case would then fail on its stand-ins. So
    /// a live run updates them by playing the case offline first. Only a case that has no stand-ins takes live ones.
    async fn prepare_snapshots(&self) -> Snapshots {
        if self.plan.is_comparison() {
            return Snapshots::Ignore;
        }
        if !self.plan.update_snapshots {
            return Snapshots::Compare;
        }
        if !self.side.is_live() || self.case.snapshots().next().is_none() {
            return Snapshots::Update;
        }
        let offline = Player { side: &self.side.offline(), ..*self };
        let misses = offline.rehearse(&mut Pass::with(Snapshots::Update)).await;
        let has_own = self.case.recording.is_some()
            || self.case.stand_ins.iter().any(|own| !own.replies.is_empty() || !own.kept.is_empty());
        match misses.iter().find(|miss| matches!(&*miss.expectation, "turn" | "recording")) {
            None => Snapshots::Ignore,
            Some(failure) if failure.turn == 1 && !has_own => Snapshots::Update,
            Some(_) => Snapshots::Compare,
        }
    }

    async fn play_turns(&self, run: &mut Run, attempt: &mut Attempt, pass: &mut Pass) -> Result<Ending, Fault> {
        let Self { side, case, patterns, .. } = *self;
        let (mut stage, sharing) = (side.stage(case)?, self.shared.map(Sharing::of));
        let recording = case.recording.as_deref().filter(|_| side.options.provider.is_none());
        let replay = recording.map(|turns| Replay::new(turns, Policy::Strict));
        *run = Run { kind: RunKind::Test, ..Run::new(&side.workspace, Some(&case.request_id))? };
        for (number, turn) in (1..).zip(&case.turns) {
            let (input, mut editor) = (side.input(&turn.input), Editor::of(&turn.edits));
            if let Some(replay) = &replay {
                stage = side.recorded_stage(case, number - 1, run)?;
                replay.play(run, &stage, input, &mut editor, pending()).await?;
            } else {
                if number > 1 && turn.deployment != case.turns[number - 2].deployment {
                    stage = side.stage_from(case, turn, run)?;
                }
                let (stand_ins, sharing) = (side.layers(case), sharing.as_ref());
                let world = CaseWorld { stage: &stage, turn, stand_ins, sharing, asking: self.asking };
                run.play(&stage, &world, input, &mut editor, pending()).await?;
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
            if let Some(edit) = editor.waiting.first().filter(|_| record.outcome.error.is_none()) {
                attempt.misses.push(miss(run, "edits", edit.never_made(), None));
            }
            let restored = restored(run, &run.secrets);
            let mut checker = Checker {
                stage: &stage,
                run: &restored,
                turn: &restored.turns[number - 1],
                masked: run,
                patterns,
                snapshots: pass.snapshots,
                misses: &mut attempt.misses,
            };
            if !checker.check(&turn.expects) {
                attempt.lacked_stand_in = trace::lacks_stand_in(record);
                return Ok(Ending::BrokenOff);
            }
            if let Some(revisions) = &mut pass.revisions {
                revisions.extend(Revision::all_of(&checker, number - 1, &turn.expects));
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
        let criteria = self.plan.criteria_of(self.case);
        if criteria.is_empty() {
            return;
        }
        let secrets = self.secrets(run);
        let restored = restored(run, &secrets);
        for (turn, criterion) in criteria {
            let judge = Judge {
                provider: self.plan.judge.as_ref(),
                asking: self.asking,
                stand_ins: self.side.layers(self.case),
                turns: &restored.turns[..turn],
                secrets: &secrets,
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
                let check = format!("{JUDGE}.{}", criterion.metric);
                attempt.misses.push(Miss { turn: turn as u32, check, undecided, ..miss(run, JUDGE, message, event) });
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
            "模拟评审给 {metric} 打了 {value} 分，低于 {least}",
            "The scripted judge scored {metric} {value}, under {least}"
        ),
        Some(value) => {
            msg!("评审给 {metric} 打了 {value} 分，低于 {least}", "The judge scored {metric} {value}, under {least}")
        }
        None => msg!("{metric} 没有分数", "{metric} has no score"),
    };
    Some(if reason.en.is_empty() { heading } else { heading.because(reason) })
}
