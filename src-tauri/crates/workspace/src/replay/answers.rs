//! The `World` of a replay: what each policy does with an earlier answer that fits, one that does not, and none.

use super::recording::{Earlier, Found};
use super::{BORROWED, Fork, MISMATCH, Policy, Replay, STALE, mismatch};
use crate::Stage;
use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::secrets::NEEDS_SECRET;
use mode_engine::{Answer, Answerer, Call, Detail, Effect, Event, Finding, Host, Output, World};
use mode_syntax::{Fault, msg};
use mode_world::stand_ins::play_reply;
use serde_json::Value;
use uuid::Uuid;

pub(super) struct Answers<'w, 'r> {
    pub replay: &'w Replay<'r>,
    pub stage: &'w Stage,
}

#[async_trait]
impl World for Answers<'_, '_> {
    fn now(&self) -> ZonedDateTime {
        self.stage.now()
    }

    fn uuid(&self) -> Uuid {
        self.stage.uuid()
    }

    async fn perform(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        match &self.replay.policy {
            Policy::Strict => self.strictly(call, host).await,
            Policy::Fork(fork) => self.for_fork(fork, call, host).await,
            Policy::Draft { answers_for_model: false } if matches!(call.effect, Effect::Model(_)) => Answer::hole(),
            Policy::Approximate | Policy::Draft { .. } => self.approximately(call, host).await,
        }
    }
}

impl<'r> Answers<'_, 'r> {
    async fn strictly(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        self.replay.progress.lock().asked.insert(call.key.clone());
        let how = match self.replay.recording.find(call) {
            Found::Same(earlier) => return self.repeat(call, earlier, host).await,
            Found::Changed(_, how) => how,
            Found::Absent => msg!("录制里没有这个请求", "the recording has no such request"),
        };
        let mut progress = self.replay.progress.lock();
        Answer::missing(progress.mismatch.get_or_insert_with(|| mismatch(call.key, &how)).clone())
    }

    async fn for_fork(&self, fork: &Fork, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        self.replay.progress.lock().fork.meet(call.key);
        if let Some((_, output)) = fork.answer.as_ref().filter(|(key, _)| key == call.key) {
            return self.stage.deliver(call, Answer::new(output.clone(), Answerer::Typed), host).await;
        }
        let found = self.replay.recording.find(call);
        match self.replay.is_repeating() {
            true => self.before_point(call, found, host).await,
            false => self.after_point(fork, call, found, host).await,
        }
    }

    async fn before_point(&self, call: &Call<'_>, found: Found<'r>, host: &mut dyn Host) -> Answer {
        let has_diverged = self.replay.progress.lock().fork.has_diverged;
        let (was_local, how) = match found {
            Found::Same(earlier) if has_diverged && earlier.answer.by == Answerer::SampleData => {
                return self.stage.perform_offline(call, host).await;
            }
            Found::Same(earlier) => return self.repeat(call, earlier, host).await,
            // It is the action that the fork point lies in, or a new one.
            Found::Absent if matches!(call.effect, Effect::Action(_)) => {
                return self.stage.perform_offline(call, host).await;
            }
            Found::Changed(earlier, how) => (earlier.was_local(), how),
            Found::Absent => (true, msg!("原来的运行没有这个请求", "the original run made no such request")),
        };
        self.replay.progress.lock().fork.has_diverged = true;
        let reason = msg!(
            "分叉点之前的这个请求变了，没有回放原来的回答",
            "This request, before the fork point, has changed, so its old answer is not replayed"
        )
        .because(&how);
        if was_local {
            let answer = self.stage.perform_offline(call, host).await;
            if needs_secret(&answer) {
                return answer;
            } else if answer.missing_fault().is_none() {
                host.finding(Finding::new(STALE, reason, None));
                return answer;
            }
        }
        Answer::missing(Fault::new(MISMATCH, reason))
    }

    async fn after_point(&self, fork: &Fork, call: &Call<'_>, found: Found<'r>, host: &mut dyn Host) -> Answer {
        let Found::Same(earlier) = found else { return self.stage.perform(call, host).await };
        if !fork.goes_live && matches!(earlier.answer.by, Answerer::Live | Answerer::Recording) {
            return self.repeat(call, earlier, host).await;
        }
        let answer = self.stage.perform(call, host).await;
        // A live call that only lacks its credential is to be asked about, since the user wanted it made.
        let is_wanted_live = fork.goes_live && needs_secret(&answer);
        if answer.missing_fault().is_none() || is_wanted_live || earlier.answer.by == Answerer::Nobody {
            return answer;
        }
        self.stage.deliver(call, earlier.answer.reused(), host).await
    }

    async fn approximately(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        let may_differ = matches!(self.replay.policy, Policy::Approximate) || matches!(call.effect, Effect::Model(_));
        let (earlier, difference) = match self.replay.recording.find_alike(call) {
            Found::Same(earlier) => (Some(earlier), None),
            Found::Changed(earlier, how) if may_differ => (Some(earlier), Some(how)),
            Found::Changed(..) | Found::Absent => (None, None),
        };
        if earlier.is_none_or(|earlier| earlier.was_local()) {
            let answer = self.stage.perform_offline(call, host).await;
            if answer.missing_fault().is_none() {
                return answer;
            }
        }
        let Some(earlier) = earlier else { return Answer::hole() };
        if let Some(how) = difference {
            let message = msg!(
                "这个回答借自原来的运行，而那次的请求与此不同",
                "This answer is borrowed from the original run, whose request was different"
            );
            host.finding(Finding::new(BORROWED, message.because(&how), None));
        }
        earlier.answer.reused()
    }

    /// Gives the answer again, and repeats what it did locally, so that the run's database holds the same afterwards.
    async fn repeat(&self, call: &Call<'_>, earlier: Earlier<'r>, host: &mut dyn Host) -> Answer {
        match (call.effect, &earlier.answer.output) {
            _ if earlier.answer.by == Answerer::Typed => {}
            (Effect::Sql(_), Output::Sql(result)) if result.changed > 0 => {
                let again = self.stage.perform_offline(call, host).await;
                // Only a fork goes on to read what was written.
                if needs_secret(&again) && matches!(self.replay.policy, Policy::Fork(_)) {
                    return again;
                }
            }
            (Effect::Action(_), Output::Action(_) | Output::Failed(_)) => {
                let again = self.stage.perform_offline(call, host).await;
                if again.missing_fault().is_none() {
                    return again;
                }
                if let Err(fault) = self.reenact(earlier.event, host).await {
                    return Answer::new(Output::Failed(fault), Answerer::Recording);
                }
            }
            _ => {}
        }
        let answer = earlier.answer.reused();
        match (&self.replay.policy, call.effect, &answer.output) {
            // A fork hurries to its point.
            (Policy::Fork(_), Effect::Model(request), Output::Model(reply)) if request.stream => {
                play_reply(reply, None, host).await;
                answer
            }
            _ => self.stage.deliver(call, answer, host).await,
        }
    }

    /// Repeats what an action did through its host, for when its stand-in is not at hand.
    async fn reenact(&self, event: &'r Event, host: &mut dyn Host) -> Result<(), Fault> {
        for child in self.replay.recording.children(event) {
            // A call that fails here failed then, and the action's recorded result already allows for that.
            match &child.detail {
                Detail::Note(note) => {
                    let id = host.begin_note(note.clone()).await?;
                    Box::pin(self.reenact(child, host)).await?;
                    host.end_note(id, note.clone()).await?;
                }
                Detail::Tool { args, .. } => drop(host.call_tool(&child.name, args.clone()).await),
                Detail::Effect { effect: Effect::Model(request), .. } => drop(host.ask(request.clone()).await),
                Detail::Effect { effect: Effect::Sql(request), .. } => {
                    let bound = request.bindings.iter().filter(|bound| !bound.value.is_null());
                    let args = bound.map(|bound| (bound.name.clone(), Value::from(bound.value.to_string()))).collect();
                    drop(host.query(&request.name, args).await);
                }
                _ => {}
            }
        }
        for finding in &event.findings {
            host.finding(finding.clone());
        }
        Ok(())
    }
}

fn needs_secret(answer: &Answer) -> bool {
    answer.missing_fault().is_some_and(|fault| fault.code == NEEDS_SECRET)
}
