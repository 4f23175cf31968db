//! A new chat's call of its `innerCall` step, whose JSON reply can give parameters or end the turn.

use crate::chat::StoredMessage;
use crate::effect::Delivery;
use crate::event::{ParamState, ParamVerdict};
use crate::flow::extraction::Extracted;
use crate::flow::step::StepEnd;
use crate::record::ShownKind;
use crate::turn::Turn;
use crate::values::argument_text;
use mode_syntax::{Fault, Mode, PlannedStep, msg};
use serde_json::Value;

/// A reply with no `params` that has one of these is a travel tool's raw answer, and is taken for the `params`.
const RAW_ANSWER_KEYS: [&str; 3] = ["people", "departure_date", "cities"];

impl<'a> Turn<'a> {
    pub(super) async fn hidden_call(&mut self, mode: Mode<'a>, planned: PlannedStep<'a>) -> Result<StepEnd, Fault> {
        let draft = self.library_request(planned.step).await?;
        let answered = self.send(planned, draft, Delivery::Reply).await?;
        let reply = &answered.reply.text;
        self.chat.messages.push(StoredMessage { skip: true, ..self.reply_message(&answered, reply.clone()) });
        self.show(ShownKind::Debug, reply.clone());

        let Some(Value::Object(object)) = self.read_as_library(reply) else {
            if self.find_json(reply, Value::is_object).is_ok() {
                self.remark_unreadable_hidden_reply(planned.step);
            }
            return Ok(StepEnd::Silent);
        };
        let top = Extracted(object);
        match top.0.get("message").filter(|_| !top.says_yes()).map(argument_text) {
            Some(message) if !message.is_empty() => {
                self.answer(message, answered.event, true);
                return Ok(StepEnd::Asked);
            }
            // An empty message asks nothing, but skips the check all the same.
            Some(_) => {}
            None if self.has_required_values(mode, &top).await? => {}
            None => return Ok(StepEnd::Asked),
        }

        let params = top.nested("params");
        let is_raw = params.0.is_empty() && RAW_ANSWER_KEYS.iter().any(|key| top.0.contains_key(*key));
        let given = if is_raw { &top } else { &params };
        self.save_hidden_params(given);
        let values = [self.texts_of(given), self.texts_of(&given.nested("people"))].concat();
        self.values.gate.extend(values);
        Ok(StepEnd::Silent)
    }

    /// Asks the user for what the reply lacks of the first `validateParams` of any `innerCall` step.
    async fn has_required_values(&mut self, mode: Mode<'a>, top: &Extracted) -> Result<bool, Fault> {
        let gate = mode.steps().find(|step| step.is_inner() && !step.validated_params().is_empty());
        let Some(gate) = gate else { return Ok(true) };
        let id = self.begin_gate(gate).await?;
        let verdicts = gate.validated_params().iter().map(|name| self.presence(mode, name, top)).collect();
        let passed = self.conclude_gate(verdicts);
        self.end(id, Ok(passed)).await
    }

    fn presence(&self, mode: Mode<'a>, name: &str, top: &Extracted) -> ParamVerdict {
        let verdict = self.missing_verdict(name, mode.param_checks().find(|check| check.name() == name));
        let at_top = top.0.get(name).filter(|value| value.as_object().is_none_or(|members| !members.is_empty()));
        let nested = ["people", "params"].into_iter().filter_map(|key| top.0.get(key)?.get(name));
        let counts = |value: &&Value| match value {
            Value::Number(number) => number.as_f64() != Some(0.0),
            Value::String(text) => !text.trim().is_empty(),
            _ => true,
        };
        let Some(value) = at_top.into_iter().chain(nested).find(counts) else { return verdict };
        let reason = msg!("来自隐藏步骤的回复，未检查类型", "From the hidden reply; its type is not checked");
        ParamVerdict { value: Some(self.values.text_of(name, value)), state: ParamState::Unchecked, reason, ..verdict }
    }
}
