//! Requests to the model: their sampling, and the reading of JSON answers.

use crate::effect::{Effect, Message, ModelReply, ModelRequest, Output, Purpose};
use crate::event::{Dropped, EventId, Finding};
use crate::turn::{Turn, fault_of};
use mode_extract::{NoJson, find_json_where};
use mode_syntax::{Attr, Difference, Element, Fault, Mode, msg};
use serde_json::Value;

impl<'a> Turn<'a> {
    /// The reply is absent for a hole.
    pub(crate) async fn ask_model(
        &mut self,
        request: ModelRequest,
        at: Option<Element<'a>>,
        dropped: Vec<Dropped>,
    ) -> Result<(EventId, Option<ModelReply>), Fault> {
        let (id, output) = self.perform(Effect::Model(request), at, dropped).await?;
        let result = match output {
            Output::Model(ModelReply { failure: Some(fault), .. }) => Err(fault),
            Output::Model(reply) => {
                if reply.cut_off {
                    let message = msg!("回复达到长度上限，被截断了。", "The reply was cut off by the token limit.");
                    self.record(Finding::new("reply-cut-off", message, None));
                }
                Ok(Some(reply))
            }
            Output::Hole => Ok(None),
            other => Err(fault_of(other)),
        };
        Ok((id, self.end(id, result).await?))
    }

    pub(super) async fn ask_helper(
        &mut self,
        purpose: Purpose,
        at: Element<'a>,
        messages: Vec<Message>,
    ) -> Result<(EventId, Option<ModelReply>), Fault> {
        let request = ModelRequest {
            purpose,
            name: at.name().into(),
            messages,
            temperature: Some(0.3),
            top_p: Some(0.3),
            json_object: true,
            ..ModelRequest::default()
        };
        self.ask_model(request, Some(at), Vec::new()).await
    }

    pub(super) fn thinks(&self, mode: Mode<'a>) -> bool {
        self.values.switch("ai_thinking").unwrap_or(mode.flag(Attr::Thinking))
    }

    /// A request with a mode's own sampling, and no messages yet.
    pub(super) fn sampled(&mut self, mode: Mode<'a>, purpose: Purpose, name: &str) -> ModelRequest {
        let mut sample = |value: f64, kind: Attr| {
            if value == 0.0 {
                let name = kind.name();
                let message = msg!(
                    "库不发送 {name}=0，服务商会改用自己的默认值。",
                    "The library does not send {name}=0, so the provider uses its own default."
                );
                let row = Difference::Sampling;
                self.library_loses(row, "zero-not-sent", message, self.attribute_loc(*mode, kind));
            }
            Some(value).filter(|&value| value != 0.0 || !self.profile.has(Difference::Sampling))
        };
        let (temperature, top_p) = (sample(mode.temperature(), Attr::Temperature), sample(mode.top_p(), Attr::TopP));
        if mode.wants_json() && purpose != Purpose::UseMode {
            let message =
                msg!("库不会为步骤发送 responseFormat。", "The library does not send responseFormat for a step.");
            let row = Difference::Sampling;
            self.library_loses(row, "format-not-sent", message, self.attribute_loc(*mode, Attr::ResponseFormat));
        }
        // The request's overrides are for the chat's own mode.
        let is_own = purpose != Purpose::UseMode;
        let budget = self.values.setting("ai_thinking_budget").and_then(|budget| budget.parse().ok());
        let budget = budget.filter(|&budget| is_own && budget > 0);
        ModelRequest {
            purpose,
            name: name.into(),
            temperature,
            top_p,
            json_object: mode.wants_json() && (!self.profile.has(Difference::Sampling) || purpose == Purpose::UseMode),
            thinking: if is_own { self.thinks(mode) } else { mode.flag(Attr::Thinking) },
            thinking_budget: budget.or(mode.thinking_budget()),
            enable_search: mode.flag(Attr::EnableSearch),
            ..ModelRequest::default()
        }
    }

    /// The JSON in a reply, and whether it stood there alone. What had to be stripped or mended is a finding.
    pub(super) fn read_json(&mut self, reply: &str, accept: fn(&Value) -> bool) -> Result<(Value, bool), NoJson> {
        let found = find_json_where(reply, accept)?;
        let is_plain = found.repairs.is_empty();
        for repair in found.repairs {
            let message = msg!("回复不是纯 JSON", "The reply is not plain JSON").because(&repair);
            self.record(Finding::new("repaired-json", message, None));
        }
        Ok((found.value, is_plain))
    }
}
