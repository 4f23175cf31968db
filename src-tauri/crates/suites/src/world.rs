//! The `World` of a case: its pinned clock, its own stand-ins, and data that is frozen between the sides of an A/B.

use crate::case::CaseTurn;
use async_trait::async_trait;
use jiff::ZonedDateTime;
use mode_engine::{Answer, Answerer, Call, Chat, Effect, Host, ModelReply, Output, World};
use mode_syntax::Fault;
use mode_workspace::{Stage, Workspace};
use mode_world::replay::sent;
use mode_world::stand_ins::StandIns;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tokio::sync::OnceCell;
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

/// An effect's name, and what it sends.
type Request = (String, Vec<(String, String)>);
type Slot = Arc<OnceCell<Answer>>;

/// The first answer to each request of one case, which all its sides and repeats then get.
#[derive(Default)]
pub(crate) struct Frozen(Mutex<HashMap<(Request, u32), Slot>>);

/// One attempt's use of the frozen data.
pub(crate) struct Thaw<'a> {
    frozen: &'a Frozen,
    asked: Mutex<HashMap<Request, u32>>,
    has_written: AtomicBool,
}

impl<'a> Thaw<'a> {
    pub fn of(frozen: &'a Frozen) -> Self {
        Self { frozen, asked: Mutex::default(), has_written: AtomicBool::new(false) }
    }

    /// A query of the chat's tables, or one after a write, shows what this side did: that is not frozen.
    fn slot(&self, call: &Call<'_>) -> Option<Slot> {
        match call.effect {
            Effect::Model(_) | Effect::Action(_) => return None,
            Effect::Sql(request) => {
                let reads_chat = request.text.to_ascii_uppercase().contains(Chat::TABLES[0]);
                if reads_chat || self.has_written.load(Ordering::Relaxed) {
                    return None;
                }
            }
            Effect::Http(_) | Effect::Command(_) => {}
        }
        let request = (call.key.name.to_lowercase(), sent(call.effect));
        let occurrence = *self.asked.lock().entry(request.clone()).and_modify(|count| *count += 1).or_default();
        Some(self.frozen.0.lock().entry((request, occurrence)).or_default().clone())
    }

    async fn perform(&self, stage: &Stage, call: &Call<'_>, host: &mut dyn Host) -> Answer {
        let answer = match self.slot(call) {
            None => stage.perform(call, host).await,
            Some(slot) => {
                // A write must happen in each side's own database, a script's calls belong in each trace, and a
                // failure is worth another try.
                let first = async move {
                    let answer = stage.perform(call, host).await;
                    match (&answer.output, answer.by) {
                        (Output::Sql(result), _) if result.changed == 0 => Ok(answer),
                        (Output::Http(_) | Output::Command(_), Answerer::Live) => Ok(answer),
                        _ => Err(answer),
                    }
                };
                let replayed = slot.initialized();
                match slot.get_or_try_init(|| first).await {
                    Ok(answer) => Answer { replayed, ..answer.clone() },
                    Err(answer) => answer,
                }
            }
        };
        let wrote = match &answer.output {
            Output::Sql(result) => result.changed > 0,
            Output::Action(result) => !result.written.is_empty(),
            _ => false,
        };
        self.has_written.fetch_or(wrote, Ordering::Relaxed);
        answer
    }
}

pub(crate) struct CaseWorld<'a> {
    pub stage: &'a Stage,
    pub turn: &'a CaseTurn,
    pub stand_ins: Layers<'a>,
    pub thaw: Option<&'a Thaw<'a>>,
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
        match self.thaw {
            Some(thaw) => thaw.perform(self.stage, call, host).await,
            None => self.stage.perform(call, host).await,
        }
    }
}
