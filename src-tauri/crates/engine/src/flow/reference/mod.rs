//! A turn as the authoring reference describes it: every step in order, each behind its gate.

mod gate;

use super::extraction::Extracted;
use super::history::STEP_API;
use super::request::Draft;
use super::step::{Answered, StepEnd, idle};
use super::tool_check::Pass;
use crate::effect::{Delivery, Message};
use crate::event::{Detail, PromptSource};
use crate::java;
use crate::record::ShownKind;
use crate::text::Traced;
use crate::turn::Turn;
use crate::values::argument_text;
use mode_syntax::{Attr, Fault, Mode, PlannedStep, Role, Step};
use serde_json::Value;

impl<'a> Turn<'a> {
    pub(super) async fn reference_turn(&mut self, mode: Mode<'a>, steps: &[PlannedStep<'a>]) -> Result<(), Fault> {
        let mut last_reply = None;
        for &planned in steps {
            self.filing.action = planned.step.value(Attr::Action).map(String::from);
            let id = self.begin_step(planned).await?;
            let end = self.reference_step(planned).await;
            match self.end(id, end).await? {
                StepEnd::Asked => return Ok(()),
                StepEnd::Replied(text) => last_reply = Some((text, planned.step)),
                StepEnd::Silent => {}
            }
            self.has_history |= planned.calls_model;
        }
        let Some((reply, step)) = last_reply else { return Ok(()) };
        self.complete(mode, &reply, step).await?;
        self.remark_extraction(mode);
        Ok(())
    }

    async fn reference_step(&mut self, planned: PlannedStep<'a>) -> Result<StepEnd, Fault> {
        let step = planned.step;
        let action = self.action_of(step)?;
        self.remark_gate(step);
        if !self.pass_gate(step).await? {
            return Ok(StepEnd::Asked);
        }
        if !planned.calls_model {
            match action {
                Some(action) => self.export(step, action).await?,
                None if planned.hidden || !step.validated_params().is_empty() => {}
                None => return Err(idle(step)),
            }
            return Ok(StepEnd::Silent);
        }

        let draft = self.reference_request(step).await?;
        let answered = self.send(planned, draft, Delivery::Reply).await?;
        let text = answered.reply.text.clone();
        self.chat.messages.push(self.reply_message(&answered, text.clone()));
        if !planned.hidden {
            self.answer(text.clone(), answered.event, false);
        } else if !self.heed_hidden_reply(step, &answered) {
            return Ok(StepEnd::Asked);
        }

        if let Some(action) = action {
            self.remark_action_input(step);
            let has_query = step.given(Attr::ActionSqlRef).is_some();
            let input = if has_query { self.queried_input(step).await? } else { Some(text.clone()) };
            if let Some(input) = input {
                self.hand_over(action, input, None).await?;
            }
        }
        Ok(if planned.hidden { StepEnd::Silent } else { StepEnd::Replied(text) })
    }

    /// The history, the prompts that it lacks, the results of all checks, the step's API, and the user's message.
    async fn reference_request(&mut self, step: Step<'a>) -> Result<Draft<'a>, Fault> {
        let mut draft = self.draft(step)?;
        if step.flag(Attr::MultiOnlyUserMsg) {
            draft.messages.splice(..0, self.parent_inputs().map(|text| Message { role: Role::User, text }));
        }
        let last_check = step.prompts().rfind(|prompt| prompt.is_tool_check());
        if let Some(check) = last_check.filter(|_| self.has_history) {
            self.remark_tools_twice(check);
        }
        let mut results = self.check_tools(step, Pass::Final).await?;
        results.retain(|results| self.is_selected(results.check));
        let results: Vec<_> = results.into_iter().map(|results| self.results_as_prompt(results)).collect();

        for prompt in step.prompts().filter(|prompt| !prompt.is_tool_check()).collect::<Vec<_>>() {
            self.add_prompt(&mut draft, prompt).await?;
        }
        if let Some(check) = last_check.filter(|_| !results.is_empty()) {
            if self.is_in_history(&draft, check) {
                self.remark_earlier_results(check);
            }
            self.add_tool_results(
                &mut draft,
                check,
                Message { role: Role::System, text: Traced::join(results, ",\n") },
            );
        }
        self.add_step_api(&mut draft, step).await?;
        if !self.input.message.trim().is_empty() {
            self.add_user_message(&mut draft, Traced::default());
        }
        Ok(draft)
    }

    async fn add_step_api(&mut self, draft: &mut Draft<'a>, step: Step<'a>) -> Result<(), Fault> {
        let Some(name) = step.api_reference().map(|reference| reference.trimmed()) else { return Ok(()) };
        self.remark_step_api(step);
        let detail = |text| Detail::Prompt { source: PromptSource::Api, role: Role::User, text };
        let id = self.begin(&name, Some(*step), detail(Traced::default())).await?;
        let text = self.fetch_named(&name).await;
        if let Ok(text) = &text {
            self.event(id).detail = detail(text.clone());
        }
        let text = self.end(id, text).await?;
        if !text.is_blank() {
            self.add(draft, STEP_API, Message { role: Role::User, text }, id);
        }
        Ok(())
    }

    /// Saves the reply's `params`. False when its `message` ends the turn.
    fn heed_hidden_reply(&mut self, step: Step<'a>, answered: &Answered) -> bool {
        let reply = &answered.reply.text;
        self.show(ShownKind::Debug, reply.clone());
        self.remark_hidden_reply(step);
        let Ok(Value::Object(object)) = self.find_json(reply, Value::is_object) else { return true };
        if java::read_json(reply).is_none() {
            self.remark_unreadable_hidden_reply(step);
        }
        let top = Extracted(object);
        self.save_hidden_params(&top.nested("params"));
        let message = top.0.get("message").map(argument_text).filter(|text| !top.says_yes() && !text.is_empty());
        let Some(message) = message else { return true };
        self.answer(message, answered.event, true);
        false
    }
}
