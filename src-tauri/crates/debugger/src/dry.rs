//! A `World` that calls nothing: it has stand-ins, an earlier run's answers, and holes for the rest.

use crate::rewind::{Follower, input_of, is_rebuilt, start_for};
use crate::session::workspace_for;
use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::{Answer, Answerer, Call, Effect, EffectKey, Finding, Host, Output, TurnRecord, World};
use mode_syntax::{Fault, ProfileId, msg};
use mode_workspace::{Run, RunKind, Stage, StageOptions, Workspace};
use mode_world::replay::first_difference;
use uuid::Uuid;

/// The code of the finding on an answer that was given to a somewhat different request.
pub const BORROWED: &str = "borrowed-answer";

pub(crate) struct Dry<'d> {
    /// It must have nothing live.
    pub stage: &'d Stage,
    /// The same turn of an earlier run.
    pub recorded: Option<&'d TurnRecord>,
    /// Otherwise every answer of the model is a hole.
    pub answers_for_model: bool,
}

impl Dry<'_> {
    /// The answer that the same step got for the same message, or for the same arguments.
    fn recorded(&self, call: &Call<'_>) -> Option<(&Effect, &Answer)> {
        let turn = self.recorded.filter(|turn| turn.input.message == call.message)?;
        let is_alike = |key: &EffectKey, effect: &Effect| {
            let has_same_arguments = match (effect, &call.secrets.masked(call.effect)) {
                (Effect::Http(then), Effect::Http(now)) => then.args == now.args,
                (Effect::Command(then), Effect::Command(now)) => then.args == now.args,
                _ => key.occurrence <= call.key.occurrence,
            };
            (&key.step, &key.name) == (&call.key.step, &call.key.name) && has_same_arguments
        };
        let answered =
            turn.events.iter().filter_map(|event| event.effect()).filter(|(key, effect, _)| is_alike(key, effect));
        answered
            .filter_map(|(_, effect, answer)| Some((effect, answer.filter(|answer| answer.by != Answerer::Nobody)?)))
            .next_back()
    }
}

fn borrow(call: &Call<'_>, (effect, answer): (&Effect, &Answer), host: &mut dyn Host) -> Answer {
    if let Some(how) = first_difference(effect, &call.secrets.masked(call.effect)) {
        let message = msg!(
            "这个回答借自原来的运行，而那次的请求与此不同",
            "This answer is borrowed from the original run, whose request was different"
        );
        host.finding(Finding::new(BORROWED, message.because(&how), None));
    }
    let by = if answer.by == Answerer::Live { Answerer::Recording } else { answer.by };
    Answer { output: answer.output.clone(), by, replayed: true }
}

#[async_trait]
impl World for Dry<'_> {
    fn now(&self) -> ZonedDateTime {
        self.stage.now()
    }

    fn uuid(&self) -> Uuid {
        self.stage.uuid()
    }

    async fn perform(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        let hole = Answer::new(Output::Hole, Answerer::Nobody);
        if matches!(call.effect, Effect::Model(_)) && !self.answers_for_model {
            return hole;
        }
        let recorded = self.recorded(call);
        // What a stand-in answered then, it answers now, as it is written today.
        if let Some(own) = recorded.filter(|(_, answer)| !matches!(answer.by, Answerer::StandIn | Answerer::SampleData))
        {
            return borrow(call, own, host);
        }
        let answer = self.stage.perform(call, host).await;
        match answer.output {
            Output::Missing(_) => recorded.map_or(hole, |recorded| borrow(call, recorded, host)),
            _ => answer,
        }
    }
}

/// A run's messages, played again under a profile on today's text. Of `options`, nothing live is used.
pub async fn under_profile(
    run: &Run,
    profile: ProfileId,
    today: &Workspace,
    options: &StageOptions,
) -> Result<Run, Fault> {
    let forked_from = run.events().next().map(|first| (run.id.clone(), first.id));
    let mut again = Run { kind: RunKind::Fork, forked_from, ..start_for(run, 0) };
    for (index, turn) in run.turns.iter().enumerate() {
        let (workspace, _) = workspace_for(today, run, index);
        let host_base = workspace.settings().host_base.clone().filter(|_| is_rebuilt(run, index));
        let options = StageOptions {
            profile: Some(profile),
            host_base,
            params: options.params.clone(),
            ..StageOptions::default()
        };
        let stage = Stage::new(&workspace, options.pinned_to(turn)?, again.database.clone())?;
        let world = Dry { stage: &stage, recorded: Some(turn), answers_for_model: true };
        again.play(&stage, &world, input_of(turn), &mut Follower::of(turn), std::future::pending()).await?;
    }
    Ok(again)
}
