//! What every step does: it opens an event, asks the model, and files its messages.

use super::request::Draft;
use crate::chat::StoredMessage;
use crate::effect::{Delivery, ModelReply, Purpose};
use crate::event::{Detail, EventId};
use crate::record::{Shown, ShownKind};
use crate::turn::Turn;
use mode_syntax::{Fault, PlannedStep, Role, Step, fault};

pub(super) enum StepEnd {
    /// The turn ends with a question to the user.
    Asked,
    /// A visible step had its answer, which is empty if it was lost.
    Replied(String),
    Silent,
}

/// A model's answer to a step, and the call that gave it.
pub(super) struct Answered {
    pub reply: ModelReply,
    pub event: EventId,
}

impl<'a> Turn<'a> {
    pub(super) async fn begin_step(&mut self, planned: PlannedStep<'a>) -> Result<EventId, Fault> {
        let name = planned.step.name();
        (self.chat.step, self.chat.stream) = (name.to_string(), planned.requests_stream);
        (self.values.step, self.values.stream) = (name.to_string(), planned.requests_stream);
        self.appended.clear();
        self.begin(&name, Some(*planned.step), Detail::Step { hidden: planned.hidden }).await
    }

    pub(super) async fn send(
        &mut self,
        planned: PlannedStep<'a>,
        draft: Draft<'a>,
        delivery: Delivery,
    ) -> Result<Answered, Fault> {
        let (step, mode) = (planned.step, self.scope()?);
        let mut request = self.sampled(mode, Purpose::Reply, &step.name());
        self.remark_provider(mode, request.thinking);
        let (messages, dropped) = draft.finish();
        (request.messages, request.stream, request.delivery) = (messages, planned.requests_stream, delivery);
        match self.ask_model(request, Some(*step), dropped).await {
            Ok((event, Some(reply))) => Ok(Answered { reply, event }),
            Ok((event, None)) => Ok(Answered { reply: ModelReply::of(self.hole(event).to_string()), event }),
            Err(fault) => {
                if !planned.hidden && self.happens_in_production(&fault) {
                    self.remark_failed_call();
                }
                Err(fault)
            }
        }
    }

    /// A reply, ready to be stored with this text.
    pub(super) fn reply_message(&self, answered: &Answered, text: String) -> StoredMessage {
        StoredMessage {
            usage: answered.reply.usage,
            event: Some(answered.event),
            ..self.message(Role::Assistant, text)
        }
    }

    /// Makes a text the turn's reply. An earlier step's stays on the page.
    pub(super) fn answer(&mut self, text: String, event: EventId, is_question: bool) {
        let outcome = &mut self.outcome;
        if let Some((text, event)) = outcome.reply.replace(text).zip(outcome.reply_event.replace(event)) {
            let before = outcome.shown.partition_point(|shown| shown.event < event);
            outcome.shown.insert(before, Shown { kind: ShownKind::Reply, text, event });
        }
        outcome.is_question = is_question;
    }
}

pub(super) fn idle(step: Step<'_>) -> Fault {
    let name = step.name();
    fault!("idle-step", "步骤 {name} 既没有提示词，也没有动作", "The step {name} has neither a prompt nor an action")
}
