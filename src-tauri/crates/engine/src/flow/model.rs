//! Requests to the model: their sampling, and the reading of JSON answers.

use crate::effect::{Effect, Message, ModelReply, ModelRequest, Output, Purpose};
use crate::event::{Dropped, EventId, Finding};
use crate::java;
use crate::turn::{Turn, fault_of};
use mode_extract::{NoJson, find_json_where};
use mode_syntax::{Attr, Difference, Element, Fault, Mode, msg};
use serde_json::Value;

impl<'a> Turn<'a> {
    /// The reply is absent for a hole.
    pub(crate) async fn ask_model(
        &mut self,
        mut request: ModelRequest,
        at: Option<Element<'a>>,
        dropped: Vec<Dropped>,
    ) -> Result<(EventId, Option<ModelReply>), Fault> {
        request.keeps_think_block = request.purpose != Purpose::Action && self.profile.has(Difference::ThinkBlock);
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
        self.remark_sampling(mode, purpose);
        let is_as_library = self.profile.has(Difference::Sampling);
        let sent = |value: f64| Some(value).filter(|&value| value != 0.0 || !is_as_library);
        let wants_text = mode.value(Attr::ResponseFormat).is_some_and(|format| format.eq_ignore_ascii_case("text"));
        // The request's overrides are for the chat's own mode.
        let is_own = purpose != Purpose::UseMode;
        let budget = self.values.setting("ai_thinking_budget").and_then(|budget| budget.parse().ok());
        let budget = budget.filter(|&budget| is_own && budget > 0);
        ModelRequest {
            purpose,
            name: name.into(),
            temperature: sent(mode.temperature()),
            top_p: sent(mode.top_p()),
            json_object: mode.wants_json() && !(is_as_library && is_own),
            text_format: wants_text && is_as_library && !is_own,
            thinking: if is_own { self.thinks(mode) } else { mode.flag(Attr::Thinking) },
            thinking_budget: budget.or(mode.thinking_budget()),
            enable_search: mode.flag(Attr::EnableSearch),
            ..ModelRequest::default()
        }
    }

    /// The JSON in a reply, wherever it stands. What had to be stripped or mended is a finding.
    pub(super) fn find_json(&mut self, reply: &str, accept: fn(&Value) -> bool) -> Result<Value, NoJson> {
        self.values.json_reply = reply.into();
        let found = find_json_where(reply, accept)?;
        for repair in found.repairs {
            let message = msg!("回复不是纯 JSON", "The reply is not plain JSON").because(&repair);
            self.record(Finding::new("repaired-json", message, None));
        }
        Ok(found.value)
    }

    /// The JSON that a reply starts with, as the library reads it.
    pub(super) fn read_as_library(&mut self, reply: &str) -> Option<Value> {
        self.values.json_reply = reply.into();
        java::read_json(reply)
    }
}
