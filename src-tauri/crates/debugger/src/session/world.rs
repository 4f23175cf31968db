//! The `World` of a watched turn: the replay or the stage first, and then the user.

use super::question::{Question, QuestionKind, Resolution};
use super::{Notice, Session, Setup};
use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::secrets::NEEDS_SECRET;
use mode_engine::{Answer, Answerer, Call, Effect, Finding, Host, Output, World};
use mode_syntax::{Msg, msg};
use mode_workspace::replay::{MISMATCH, Replay, Request, STALE};
use mode_workspace::{Stage, StageOptions};
use mode_world::stand_ins::{Asked, StandIns};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::time::Instant;
use uuid::Uuid;

pub(super) struct Attended<'s> {
    session: &'s Session,
    setup: &'s Setup,
    stage: &'s Stage,
    replay: Option<&'s Replay<'s>>,
    /// Set once the user has turned to the model, which then answers for the rest of the turn.
    with_model: Mutex<Option<StageOptions>>,
    /// What the user has answered in this turn, so that the same request is not put to them twice.
    supplied: Mutex<HashMap<(QuestionKind, Request), Answer>>,
}

impl<'s> Attended<'s> {
    pub fn new(session: &'s Session, setup: &'s Setup, stage: &'s Stage, replay: Option<&'s Replay<'s>>) -> Self {
        Self { session, setup, stage, replay, with_model: Mutex::default(), supplied: Mutex::default() }
    }

    async fn without_asking(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        let with_model = self.with_model.lock().clone().filter(|_| matches!(call.effect, Effect::Model(_)));
        match (with_model, self.replay) {
            (Some(options), _) => self.call_live(call, options, host).await,
            (None, Some(replay)) => replay.world(self.stage).perform(call, host).await,
            (None, None) => self.stage.perform(call, host).await,
        }
    }

    async fn put(&self, question: Question, host: &mut dyn Host) -> Resolution {
        let asking = Instant::now();
        let resolution = self.session.ask(question).await;
        host.discount(asking.elapsed());
        resolution
    }

    /// Asks for the credentials of which the call has only masks, and makes it with them.
    async fn with_credentials(&self, call: &Call<'_>, live: Option<StageOptions>, host: &mut dyn Host) -> Answer {
        let Resolution::Credentials(values) = self.put(Question::for_credentials(call), host).await else {
            return Answer::hole();
        };
        let mut secrets = call.secrets.clone();
        for (name, value) in &values {
            secrets.supply(name, value);
            host.supply_secret(name, value);
        }
        let call = &Call { effect: &secrets.restored(call.effect), secrets: &secrets, ..*call };
        match live {
            Some(options) => self.call_live(call, options, host).await,
            None => self.perform(call, host).await,
        }
    }

    /// For a request before the fork point that is no longer the one that was answered.
    async fn ask_about_change(&self, replay: &Replay<'_>, call: &Call<'_>, reason: Msg, host: &mut dyn Host) -> Answer {
        let outdated = replay.outdated_answer(call);
        let answer = self.ask(call, host, reason.clone(), outdated.as_ref().map(|outdated| outdated.answer)).await;
        let message = match outdated.filter(|_| answer.replayed) {
            Some(outdated) => msg!(
                "请求变了，按你的选择沿用了原来的回答",
                "The request has changed, and you chose to keep its old answer"
            )
            .because(&outdated.change),
            None => reason,
        };
        host.finding(Finding::new(STALE, message, None));
        if answer.by == Answerer::Live {
            replay.leave_recording();
        }
        answer
    }

    async fn ask_for_missing(&self, call: &Call<'_>, missing: Answer, reason: Msg, host: &mut dyn Host) -> Answer {
        // Without an action the turn goes on, so skipping one leaves no hole.
        if let Effect::Action(action) = call.effect {
            if self.session.is_waived(QuestionKind::Action, &action.name) {
                return missing;
            }
            let answer = self.ask(call, host, reason, None).await;
            return if answer.output == Output::Hole { missing } else { answer };
        }
        let request = (QuestionKind::of(call.effect), Request::exactly(call.effect));
        let supplied = self.supplied.lock().get(&request).map(Answer::reused);
        if let Some(answer) = supplied {
            return self.stage.deliver(call, answer, host).await;
        }
        let answer = self.ask(call, host, reason, None).await;
        self.supplied.lock().insert(request, answer.clone());
        answer
    }

    async fn ask(&self, call: &Call<'_>, host: &mut dyn Host, reason: Msg, old: Option<&Answer>) -> Answer {
        let typed = |output: Output| Answer::new(output, Answerer::Typed);
        let question = Question::for_effect(call, reason, old, self.stage);
        let question = question.offering(self.setup.options.server.as_ref(), call, self.stage);
        let (answer, keeps) = match (self.put(question, host).await, old) {
            (Resolution::Supplied { output, keeps }, _) => {
                (self.stage.deliver(call, typed(*output), host).await, keeps)
            }
            (Resolution::Live { options, keeps }, _) if call.secrets.lacking_in(call.effect).is_empty() => {
                (self.call_live(call, *options, host).await, keeps)
            }
            (Resolution::Live { options, keeps }, _) => {
                (self.with_credentials(call, Some(*options), host).await, keeps)
            }
            (Resolution::KeepOld, Some(old)) => {
                (self.stage.deliver(call, typed(old.output.clone()).reused(), host).await, false)
            }
            _ => (Answer::hole(), false),
        };
        if keeps {
            self.keep(call, &answer.output, host);
        }
        answer
    }

    fn keep(&self, call: &Call<'_>, output: &Output, host: &mut dyn Host) {
        // The turn may have learnt a credential since the call began.
        let stand_in = StandIns::keeping(Asked::of(call), &host.secrets().masked(output));
        match stand_in.and_then(|stand_in| self.setup.workspace.keep_stand_ins(&stand_in)) {
            Ok(_) => (self.session.notify)(Notice::FilesChanged),
            Err(fault) => {
                let message = msg!("没有存为模拟数据", "It was not kept as a stand-in").because(&fault.message);
                host.finding(Finding::new("not-kept", message, None));
            }
        }
    }

    async fn call_live(&self, call: &Call<'_>, options: StageOptions, host: &mut dyn Host) -> Answer {
        if matches!(call.effect, Effect::Model(_)) {
            *self.with_model.lock() = Some(options.clone());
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
        let answer = self.without_asking(call, host).await;
        let Some(fault) = answer.missing_fault().filter(|_| self.setup.is_attended).cloned() else { return answer };
        match (&*fault.code, self.replay) {
            (NEEDS_SECRET, _) => self.with_credentials(call, None, host).await,
            (MISMATCH, Some(replay)) => self.ask_about_change(replay, call, fault.message, host).await,
            _ => self.ask_for_missing(call, answer, fault.message, host).await,
        }
    }
}
