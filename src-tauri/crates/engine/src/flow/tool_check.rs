//! `apisCheck` prompts: the model is asked which tools to call, and their results are gathered.

use crate::effect::{Message, Purpose};
use crate::event::{Detail, Finding, ToolCall};
use crate::record::ShownKind;
use crate::text::{Origin, Traced};
use crate::turn::Turn;
use crate::values::Place;
use mode_extract::NoJson;
use mode_syntax::{Attr, Difference, Fault, Prompt, Role, Step, msg};
use serde_json::Value;

const MERGED: Difference = Difference::ToolResults;

/// What becomes of a check's results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// They are treated as the check prompt's text: filtered, and searched for placeholders.
    AsPrompt,
    /// The library's extra run, whose results go in as they are.
    AfterHistory,
}

impl<'a> Turn<'a> {
    /// Runs a step's checks in order, and gives the message that their results make, if any.
    pub(super) async fn check_tools(&mut self, step: Step<'a>, purpose: Use) -> Result<Option<Message>, Fault> {
        let checks: Vec<_> = step.prompts().filter(|prompt| prompt.is_tool_check()).collect();
        let Some(&last) = checks.last() else { return Ok(None) };
        let mut results: Vec<(Prompt<'a>, Traced)> = Vec::new();
        for check in checks {
            let earlier = Traced::join(results.iter().map(|(_, result)| result.clone()), ",\n");
            let id = self.begin(&check.name(), Some(*check), Detail::ToolCheck { calls: Vec::new() }).await?;
            let result = self.run_check(step, check, earlier).await;
            if result.as_ref().is_ok_and(|result| !result.0.is_empty()) {
                self.contrast_results(check, check == last);
            }
            let result = self.end(id, result).await?;
            if !result.0.is_empty() {
                results.push((check, result));
            }
        }
        results.retain(|&(check, _)| {
            (!self.profile.has(Difference::ToolResults) || check == last)
                && (purpose == Use::AfterHistory || self.is_selected(check))
        });
        let prefixed = |(check, result)| match purpose {
            Use::AsPrompt => self.with_prefix(check, Place::Prompt, |turn| turn.values.fill_data(result)),
            Use::AfterHistory => {
                Traced::join([Self::verbatim(&self.written_attribute(*check, Attr::Prefix)), result], "")
            }
        };
        let text = Traced::join(results.into_iter().map(prefixed).collect::<Vec<_>>(), ",\n");
        self.keep_notes();
        let role = if !self.profile.has(Difference::ToolResults) { Role::System } else { last.role() };
        Ok((!text.0.is_empty()).then_some(Message { role, text }))
    }

    fn contrast_results(&mut self, check: Prompt<'a>, is_last: bool) {
        let (name, loc) = (check.name(), self.tag_loc(*check));
        if !is_last {
            let message = msg!(
                "库只把最后一个检查的结果交给步骤，{name} 的结果会丢失。",
                "The library gives the step only the last check's results, and loses those of {name}."
            );
            self.library_loses(MERGED, "result-dropped", message, loc);
        } else if check.role() != Role::System {
            let message = msg!(
                "库把工具结果作为用户消息发送，而不是系统消息。",
                "The library sends the results as a user message, not a system one."
            );
            self.library_differs(MERGED, "result-role", message, loc);
        }
    }

    async fn run_check(&mut self, step: Step<'a>, check: Prompt<'a>, earlier: Traced) -> Result<Traced, Fault> {
        let mut messages = Vec::new();
        if !earlier.0.is_empty() {
            messages.push(Message { role: Role::Assistant, text: earlier });
        }
        messages.push(Message { role: check.role(), text: self.check_text(step, check).await? });
        let (event, reply) = self.ask_helper(Purpose::Tools, *check, messages).await?;
        let Some(reply) = reply else { return Ok(self.hole(event)) };
        self.show(ShownKind::Debug, reply.text.clone());
        let calls = self.read_calls(check, &reply.text)?;
        self.current().detail = Detail::ToolCheck { calls: calls.clone() };
        let mut results = Vec::new();
        for call in calls {
            if call.args.is_none() {
                let tool = &call.tool;
                let message = msg!(
                    "对 {tool} 的调用没有 args，库会跳过它。",
                    "The call of {tool} has no args, so the library skips it."
                );
                self.library_loses(Difference::ToolArgs, "call-skipped", message, self.tag_loc(*check));
            }
            if call.args.is_some() || !self.profile.has(Difference::ToolArgs) {
                results.push(self.run_tool(&call, true).await?);
            }
        }
        Ok(Traced::join(results, ",\n"))
    }

    async fn check_text(&mut self, step: Step<'a>, check: Prompt<'a>) -> Result<Traced, Fault> {
        let appended = step.prompts().filter(|prompt| prompt.flag(Attr::AppendToolCheck) && !prompt.is_tool_check());
        let mut parts = Vec::new();
        for prompt in std::iter::once(check).chain(appended).collect::<Vec<_>>() {
            parts.push(self.build_prompt(prompt, Place::Prompt).await?.1);
        }
        let labels = self.labels();
        let usage = self.scope()?.apis().into_iter().map(|api| Self::verbatim(&self.written(*api, api.text())));
        let usage = Traced::join(usage.filter(|line| !line.is_blank()), "\n");
        if !usage.is_blank() {
            parts.push(Traced::join([Traced::new(labels.tools, Origin::Wording), usage], ""));
        }
        let mut ending = Traced::new(format!("{}\n{}", self.time_line(), labels.input), Origin::Wording);
        ending.push(&self.input.message, Origin::User);
        parts.push(ending);
        Ok(Traced::join(parts.into_iter().filter(|part| !part.0.is_empty()), "\n\n"))
    }

    /// The calls in a reply, without those of `none`.
    fn read_calls(&mut self, check: Prompt<'a>, reply: &str) -> Result<Vec<ToolCall>, Fault> {
        let names_tools = |value: &Value| match value {
            Value::Array(items) => !items.is_empty() && items.iter().all(|item| item.get("tool").is_some()),
            other => other.get("tool").is_some(),
        };
        let is_objects = |value: &Value| value.as_array().is_none_or(|items| items.iter().all(Value::is_object));
        let found = match self.read_json(reply, names_tools) {
            Err(NoJson::Absent) => self.read_json(reply, is_objects),
            found => found,
        };
        let name = check.name();
        let context = || msg!("无法读取 {name} 的工具选择", "The choice of tools for {name} cannot be read");
        let (value, is_plain) = found.map_err(|absent| Fault::from(absent).within(context()))?;
        if !is_plain {
            let message = msg!(
                "库只接受纯 JSON，这样的回复会使本轮失败。",
                "The library takes only plain JSON: this reply fails the turn."
            );
            self.library_loses(Difference::ToolJson, "wrapped-json", message.clone(), self.tag_loc(*check));
            if self.profile.has(Difference::ToolJson) {
                return Err(Fault::new("wrapped-json", context().because(&message)));
            }
        }
        let items = if let Value::Array(items) = value { items } else { vec![value] };
        let mut calls = Vec::new();
        for item in items {
            let tool = item.get("tool").and_then(Value::as_str).unwrap_or_default().trim();
            let args = item.get("args").and_then(Value::as_object).cloned();
            if tool.is_empty() && args.is_none() {
                let message = msg!(
                    "回复里有一项没有写 \"tool\"，已跳过。",
                    "An item of the reply names no \"tool\", and was skipped."
                );
                self.record(Finding::new("call-skipped", message, self.tag_loc(*check)));
            } else if !tool.eq_ignore_ascii_case("none") {
                calls.push(ToolCall { tool: tool.into(), args });
            }
        }
        Ok(calls)
    }
}
