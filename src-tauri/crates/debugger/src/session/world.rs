//! The `World` of a watched turn: a fork's past first, then the stage, and last of all the user.

use super::fork::offline;
use super::past::Past;
use super::question::{Question, QuestionKind, Resolution};
use super::{Notice, Session, Setup};
use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::{Answer, Answerer, Call, Effect, Finding, Host, Output, World};
use mode_syntax::{Fault, Msg, msg};
use mode_workspace::{Stage, StageOptions};
use mode_world::provider::Provider;
use mode_world::replay::{MISMATCH, Recorded, Recording, Replay, first_difference};
use mode_world::stand_ins::{Asked, StandIns, play_reply};
use parking_lot::Mutex;
use std::time::Instant;
use uuid::Uuid;

/// The code of the finding on a request that is no longer the one that was answered.
pub const STALE: &str = "stale-request";

struct Rerun<'s> {
    past: &'s Past,
    recording: Recording<'s>,
    replay: Replay<'s>,
    /// The stand-ins alone, for a stage that would call what is live.
    stand_ins: Stage,
}

pub(super) struct Attended<'s> {
    session: &'s Session,
    setup: &'s Setup,
    stage: &'s Stage,
    rerun: Option<Rerun<'s>>,
    /// A model that the user turned to during this turn.
    provider: Mutex<Option<Provider>>,
    /// What the user has answered in this turn, so that the same request is not put to them twice.
    supplied: Mutex<Vec<(Effect, Answer)>>,
}

impl<'s> Attended<'s> {
    pub fn new(
        session: &'s Session,
        setup: &'s Setup,
        stage: &'s Stage,
        past: Option<&'s Past>,
    ) -> Result<Self, Fault> {
        let rerun = |past: &'s Past| {
            let options = StageOptions { pace: None, ..offline(stage.options()) };
            let stand_ins = Stage::new(stage.workspace(), options, stage.snapshot())?;
            let (recording, replay) = (Recording::of(&past.turns), Replay::new(&past.turns, stage, past.pace));
            Ok::<_, Fault>(Rerun { past, recording, replay, stand_ins })
        };
        let (provider, supplied) = Default::default();
        Ok(Self { session, setup, stage, rerun: past.map(rerun).transpose()?, provider, supplied })
    }

    async fn typed(&self, call: &Call<'_>, output: Output, host: &mut dyn Host) -> Answer {
        if let (Effect::Model(request), Output::Model(reply)) = (call.effect, &output)
            && request.stream
        {
            play_reply(reply, self.setup.options.pace, host).await;
        }
        Answer::new(output, Answerer::Typed)
    }

    async fn before_point(&self, rerun: &Rerun<'s>, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        let how = match rerun.recording.find(call) {
            Recorded::Fits(_, answer) if answer.by == Answerer::Typed && matches!(call.effect, Effect::Action(_)) => {
                return Answer { replayed: true, ..answer.clone() };
            }
            Recorded::Fits(_, answer) if answer.by == Answerer::SampleData && rerun.past.has_diverged() => {
                return self.stage.perform(call, host).await;
            }
            Recorded::Fits(..) => return rerun.replay.perform(call, host).await,
            // It is the action that the fork point lies in, or a new one. Either way it is local.
            Recorded::Absent if matches!(call.effect, Effect::Action(_)) => return self.afresh(call, host, None).await,
            Recorded::Stale(how) => how,
            Recorded::Absent => msg!("原来的运行没有这个请求", "the original run made no such request"),
        };
        rerun.past.diverge();
        let reason = msg!(
            "分叉点之前的这个请求变了，没有重放原来的回答",
            "This request, before the fork point, has changed, so its old answer is not replayed"
        );
        let reason = reason.because(&how);
        let events = rerun.past.turns.iter().flat_map(|turn| &turn.events);
        let old =
            events.filter_map(|event| event.effect()).find(|(key, ..)| *key == call.key).and_then(|found| found.2);
        if old.is_none_or(|old| matches!(old.by, Answerer::StandIn | Answerer::SampleData | Answerer::Nobody)) {
            let is_local = matches!(call.effect, Effect::Sql(_) | Effect::Action(_));
            let answer = if is_local { self.stage } else { &rerun.stand_ins }.perform(call, host).await;
            if !matches!(answer.output, Output::Missing(_)) {
                host.finding(Finding::new(STALE, reason, None));
                return answer;
            }
        }
        if !self.setup.is_attended {
            return Answer::missing(Fault::new(MISMATCH, reason));
        }
        let answer = self.ask(call, host, reason.clone(), old).await;
        let message = match answer.replayed {
            true => msg!(
                "请求变了，按你的选择沿用了原来的回答",
                "The request has changed, and you chose to keep its old answer"
            )
            .because(&how),
            false => reason,
        };
        host.finding(Finding::new(STALE, message, None));
        if answer.by == Answerer::Live {
            rerun.past.end();
        }
        answer
    }

    async fn after_point(&self, rerun: &Rerun<'s>, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        let is_live = self.session.state.lock().is_live;
        match rerun.recording.find(call) {
            Recorded::Fits(_, answer) if !is_live && matches!(answer.by, Answerer::Live | Answerer::Recording) => {
                rerun.replay.perform(call, host).await
            }
            Recorded::Fits(_, answer) if answer.by != Answerer::Nobody => self.afresh(call, host, Some(answer)).await,
            _ => self.afresh(call, host, None).await,
        }
    }

    /// `fitting` is an earlier answer to this very request, for when the stage has none.
    async fn afresh(&self, call: &Call<'_>, host: &mut dyn Host, fitting: Option<&Answer>) -> Answer {
        let provider = self.provider.lock().clone();
        if let (Effect::Model(request), Some(provider)) = (call.effect, provider) {
            return Answer::new(Output::Model(provider.complete(request, host).await), Answerer::Live);
        }
        let answer = self.stage.perform(call, host).await;
        let Output::Missing(fault) = &answer.output else { return answer };
        let is_same = |(asked, _): &&(Effect, Answer)| {
            QuestionKind::of(asked) == QuestionKind::of(call.effect) && first_difference(asked, call.effect).is_none()
        };
        let supplied = self.supplied.lock().iter().find(is_same).map(|(_, answer)| answer.clone());
        if let Some(known) = supplied.as_ref().or(fitting) {
            let by = if known.by == Answerer::Live { Answerer::Recording } else { known.by };
            return Answer { by, replayed: true, ..self.typed(call, known.output.clone(), host).await };
        }
        let is_waived =
            matches!(call.effect, Effect::Action(action) if self.session.is_waived(QuestionKind::Action, &action.name));
        if !self.setup.is_attended || is_waived {
            return answer;
        }
        let asked = self.ask(call, host, fault.message.clone(), None).await;
        match call.effect {
            Effect::Action(_) if asked.output == Output::Hole => return answer,
            Effect::Action(_) => {}
            effect => self.supplied.lock().push((effect.clone(), asked.clone())),
        }
        asked
    }

    async fn ask(&self, call: &Call<'_>, host: &mut dyn Host, reason: Msg, old: Option<&Answer>) -> Answer {
        let asking = Instant::now();
        let resolution = self.session.ask(Question::for_effect(call, reason, old, self.stage)).await;
        host.discount(asking.elapsed());
        let (answer, keeps) = match (resolution, old) {
            (Resolution::Supplied { output, keeps }, _) => (self.typed(call, *output, host).await, keeps),
            (Resolution::Live { options, keeps }, _) => (self.call_live(call, *options, host).await, keeps),
            (Resolution::KeepOld, Some(old)) => {
                (Answer { replayed: true, ..self.typed(call, old.output.clone(), host).await }, false)
            }
            _ => (Answer::new(Output::Hole, Answerer::Nobody), false),
        };
        if keeps {
            let stand_in = StandIns::keeping(Asked::of(call), &call.secrets.masked(&answer.output));
            match stand_in.and_then(|stand_in| self.setup.workspace.keep_stand_ins(&stand_in)) {
                Ok(_) => (self.session.notify)(Notice::FilesChanged),
                Err(fault) => {
                    let message = msg!("没有存为替身", "It was not kept as a stand-in").because(&fault.message);
                    host.finding(Finding::new("not-kept", message, None));
                }
            }
        }
        answer
    }

    async fn call_live(&self, call: &Call<'_>, options: StageOptions, host: &mut dyn Host) -> Answer {
        if matches!(call.effect, Effect::Model(_)) {
            self.provider.lock().clone_from(&options.provider);
        }
        match Stage::new(self.stage.workspace(), StageOptions { prefer_live: true, ..options }, None) {
            Ok(live) => live.perform(call, host).await,
            Err(fault) => Answer::missing(fault),
        }
    }
}

#[async_trait]
impl World for Attended<'_> {
    fn now(&self) -> ZonedDateTime {
        self.stage.now()
    }

    fn uuid(&self) -> Uuid {
        self.stage.uuid()
    }

    async fn perform(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        let Some(rerun) = &self.rerun else { return self.afresh(call, host, None).await };
        let is_before_point = rerun.past.is_before_point(call.key);
        match rerun.past.answer.as_ref().filter(|(key, _)| key == call.key) {
            Some((_, output)) => self.typed(call, output.clone(), host).await,
            None if is_before_point => self.before_point(rerun, call, host).await,
            None => self.after_point(rerun, call, host).await,
        }
    }
}
