//! One step: its gate, its request to the model, and its action.

use crate::chat::StoredMessage;
use crate::effect::{ModelReply, Purpose};
use crate::event::{Detail, EventId};
use crate::record::{Shown, ShownKind};
use crate::turn::Turn;
use mode_syntax::PlannedStep as Plan;
use mode_syntax::{Attr, Difference, Fault, Role, Step, fault};

pub(super) enum StepEnd {
    /// The turn ends with a question to the user.
    Asked,
    /// A visible step had its answer, which is empty if it was lost.
    Replied(String),
    Silent,
}

impl<'a> Turn<'a> {
    pub(super) async fn run_step(&mut self, plan: Plan<'a>) -> Result<StepEnd, Fault> {
        let name = plan.step.name();
        (self.chat.step, self.chat.stream) = (name.to_string(), plan.requests_stream);
        self.appended.clear();
        let id = self.begin(&name, Some(*plan.step), Detail::Step { hidden: plan.hidden }).await?;
        let result = self.step_body(plan).await;
        self.end(id, result).await
    }

    async fn step_body(&mut self, plan: Plan<'a>) -> Result<StepEnd, Fault> {
        let step = plan.step;
        // The library loads the action first, so an undeclared one costs no call.
        step.value(Attr::Action).map(|name| self.action_named(&name)).transpose()?;
        if !self.pass_gate(step).await? {
            return Ok(StepEnd::Asked);
        }
        if !step.has_prompts() {
            let is_gate = plan.hidden || (!self.profile.has(Difference::Gate) && !step.validated_params().is_empty());
            if step.given(Attr::Action).is_none() && !is_gate {
                let name = step.name();
                return Err(fault!(
                    "idle-step",
                    "步骤 {name} 既没有提示词，也没有动作",
                    "The step {name} has neither a prompt nor an action"
                ));
            }
            self.export(step).await?;
            return Ok(StepEnd::Silent);
        }
        let (messages, dropped) = self.assemble(step).await?;
        let mut request = self.sampled(self.scope()?, Purpose::Reply, &step.name());
        (request.messages, request.stream) = (messages, plan.requests_stream);
        let (event, reply) = self.ask_model(request, Some(*step), dropped).await?;
        let mut reply = match reply {
            Some(reply) => reply,
            None => ModelReply::of(self.hole(event).to_string()),
        };
        let is_lost = plan.requests_stream != plan.reads_stream;
        if is_lost {
            reply = ModelReply::default();
        } else {
            self.store_reply(plan, &reply, event);
        }
        if plan.hidden {
            self.show(ShownKind::Debug, reply.text.clone());
            if !self.heed_inner_reply(step, &reply.text, event).await? {
                return Ok(StepEnd::Asked);
            }
        } else if !is_lost {
            self.answer(reply.text.clone(), event, false);
        }
        self.act_on_reply(plan, &reply).await?;
        Ok(if plan.hidden { StepEnd::Silent } else { StepEnd::Replied(reply.text) })
    }

    fn store_reply(&mut self, plan: Plan<'a>, reply: &ModelReply, event: EventId) {
        self.chat.messages.push(StoredMessage {
            usage: reply.usage,
            event: Some(event),
            skip: plan.hidden && self.profile.has(Difference::HiddenReplyForgotten),
            ..self.step_message(plan.step, Role::Assistant, reply.text.clone())
        });
    }

    pub(super) fn step_message(&self, step: Step<'a>, role: Role, text: String) -> StoredMessage {
        StoredMessage { action: step.value(Attr::Action).map(String::from), ..self.message(role, text) }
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
