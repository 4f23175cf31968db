//! The `World` of a case: its pinned clock, its own stand-ins, and the data that the sides of an A/B share.

use crate::case::CaseTurn;
use crate::paid::{Asking, Reply};
use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::{Answer, Answerer, Call, Effect, Host, ModelReply, ModelRequest, Output, World};
use mode_syntax::Fault;
use mode_workspace::replay::Sharing;
use mode_workspace::{Stage, Workspace};
use mode_world::provider::Provider;
use mode_world::stand_ins::StandIns;
use uuid::Uuid;

/// The stand-ins of a side, a case, its file and the workspace. The first layer that has a fitting reply answers.
#[derive(Clone, Copy)]
pub(crate) struct Layers<'a> {
    pub own: [&'a StandIns; 3],
    pub workspace: &'a Workspace,
}

impl Layers<'_> {
    pub fn reply(&self, call: &Call<'_>) -> Option<Result<ModelReply, Fault>> {
        let mut layers = self.own.into_iter().chain([self.workspace.stand_ins()]);
        layers.find_map(|layer| layer.reply(call, self.workspace.files()))
    }
}

pub(crate) struct CaseWorld<'a> {
    pub stage: &'a Stage,
    pub turn: &'a CaseTurn,
    pub stand_ins: Layers<'a>,
    pub sharing: Option<&'a Sharing<'a>>,
    pub asking: Option<&'a Asking<'a>>,
}

impl CaseWorld<'_> {
    async fn ask_once(
        &self,
        asking: &Asking<'_>,
        provider: &Provider,
        request: &ModelRequest,
        call: &Call<'_>,
        host: &mut dyn Host,
    ) -> Result<Answer, Fault> {
        let live = async {
            call.secrets.require_values(request)?;
            Ok(provider.complete(request, host).await)
        };
        Ok(match asking.ask(provider, request, call.secrets, live, |_| true).await? {
            Reply::Paid(reply) => Answer::new(Output::Model(reply), Answerer::Live),
            Reply::Reused(reply) => {
                let answer = Answer::new(Output::Model(call.secrets.restored(&reply)), Answerer::Live);
                self.stage.deliver(call, Answer { replayed: true, ..answer }, host).await
            }
        })
    }
}

#[async_trait]
impl World for CaseWorld<'_> {
    fn now(&self) -> ZonedDateTime {
        self.turn.now.clone()
    }

    fn uuid(&self) -> Uuid {
        self.turn.uuid
    }

    async fn perform(&self, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        if let (Effect::Model(_), None) = (call.effect, &self.stage.options().provider)
            && let Some(scripted) = self.stand_ins.reply(call)
        {
            return scripted.map_or_else(Answer::missing, |reply| Answer::new(Output::Model(reply), Answerer::StandIn));
        }
        if let (Effect::Model(request), Some(provider)) = (call.effect, &self.stage.options().provider)
            && let Some(asking) = self.asking
        {
            return self.ask_once(asking, provider, request, call, host).await.unwrap_or_else(Answer::missing);
        }
        match self.sharing {
            Some(sharing) => sharing.perform(self.stage, call, host).await,
            None => self.stage.perform(call, host).await,
        }
    }
}
