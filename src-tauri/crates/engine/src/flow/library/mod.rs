//! A turn as the library runs it: one step, on a new chat after a hidden call, and then the extraction of parameters.

mod hidden_call;
mod raw;
mod request;
mod saving;

use super::step::{Answered, StepEnd, idle};
use crate::effect::Delivery;
use crate::turn::Turn;
use mode_syntax::{Attr, Fault, Mode, Plan, PlannedStep, Role};

pub(super) use raw::response_body;

impl<'a> Turn<'a> {
    /// `main` is the last step of the plan.
    pub(super) async fn library_turn(
        &mut self,
        mode: Mode<'a>,
        plan: &Plan<'a>,
        mut main: PlannedStep<'a>,
    ) -> Result<(), Fault> {
        let began_on = plan.fallback.unwrap_or(main).step;
        self.filing.action = self.action_of(began_on)?.map(|action| action.name().into());

        if let Some((&hidden, fallback)) = plan.steps.first().zip(plan.fallback) {
            self.has_history = true;
            let id = self.begin_step(hidden).await?;
            let end = self.hidden_call(mode, hidden).await;
            match self.end(id, end).await {
                Ok(StepEnd::Asked) => return Ok(()),
                Ok(_) => {}
                Err(fault) if self.happens_in_production(&fault) => {
                    self.remark_hidden_failure(hidden.step, fallback.step, &fault);
                    self.remark_library_step(fallback);
                    main = fallback;
                }
                Err(fault) => return Err(fault),
            }
        } else {
            self.filing.step = self.input.step.clone().filter(|name| !name.trim().is_empty());
        }

        let id = self.begin_step(main).await?;
        let end = self.library_step(main).await;
        let StepEnd::Replied(reply) = self.end(id, end).await? else { return Ok(()) };
        self.complete(mode, &reply, main.step).await?;
        self.extract_after_reply(mode).await
    }

    async fn library_step(&mut self, planned: PlannedStep<'a>) -> Result<StepEnd, Fault> {
        let step = planned.step;
        let action = self.action_of(step)?;
        self.remark_gate(step);
        if !planned.calls_model {
            self.export(step, action.ok_or_else(|| idle(step))?).await?;
            return Ok(StepEnd::Silent);
        }

        let draft = self.library_request(step).await?;
        let answered = match self.send(planned, draft, delivery(planned)).await {
            Err(fault) if self.happens_in_production(&fault) => {
                let error = raw::failure_text(&fault, self.events.last(), &self.deployment.model);
                self.chat.messages.push(self.message(Role::Assistant, error));
                return Err(fault);
            }
            answered => answered?,
        };
        let Read { text, stored, for_action } = read(planned, &answered);
        self.chat.messages.push(self.reply_message(&answered, stored));
        if !planned.loses_reply() {
            self.remark_think_block(&text);
            self.answer(text.clone(), answered.event, false);
        }

        if let Some(action) = action {
            self.remark_action_input(step);
            self.hand_over(action, for_action, None).await?;
        }
        Ok(StepEnd::Replied(text))
    }
}

fn delivery(planned: PlannedStep<'_>) -> Delivery {
    match planned.step.value(Attr::Action) {
        _ if planned.loses_reply() => Delivery::Lost,
        Some(action) if planned.reads_stream => Delivery::Progress { action: action.into() },
        _ => Delivery::Reply,
    }
}

/// What a step makes of a response, which it may read in another way than it was requested.
struct Read {
    text: String,
    stored: String,
    for_action: String,
}

fn read(planned: PlannedStep<'_>, answered: &Answered) -> Read {
    let (reply, text) = (&answered.reply, answered.reply.text.clone());
    match (planned.requests_stream, planned.reads_stream) {
        (true, true) => Read { stored: text.clone(), for_action: text.clone(), text },
        (false, false) => Read { stored: text.clone(), for_action: response_body(reply), text },
        (true, false) => Read { text: String::new(), stored: raw::stream(reply), for_action: raw::stream(reply) },
        (false, true) => Read { text: String::new(), stored: String::new(), for_action: String::new() },
    }
}
