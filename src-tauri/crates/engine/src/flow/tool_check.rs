//! `apisCheck` prompts: the model is asked which tools to call, and their results are gathered.

use super::library::response_body;
use crate::effect::{Message, Purpose};
use crate::event::{Detail, Finding, ToolCall};
use crate::filing::LogRow;
use crate::record::ShownKind;
use crate::text::{Origin, Traced};
use crate::turn::Turn;
use crate::values::Place;
use mode_extract::NoJson;
use mode_syntax::{Attr, Difference, Fault, Prompt, Role, Step, msg};
use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    /// The library's extra run on an old chat, which keeps the results of every check.
    First,
    Final,
}

/// What the tools that one check picked have answered.
pub(super) struct Results<'a> {
    pub check: Prompt<'a>,
    pub text: Traced,
}

impl<'a> Turn<'a> {
    /// Runs a step's checks in order, and gives the results of those that have any.
    pub(super) async fn check_tools(&mut self, step: Step<'a>, pass: Pass) -> Result<Vec<Results<'a>>, Fault> {
        let checks: Vec<_> = step.prompts().filter(|prompt| prompt.is_tool_check()).collect();
        let (mut results, mut earlier) = (Vec::new(), Traced::default());
        for &check in &checks {
            let id = self.begin(&check.name(), Some(*check), Detail::ToolCheck { calls: Vec::new() }).await?;
            let text = self.run_check(step, check, earlier.clone()).await;
            if pass == Pass::Final && text.as_ref().is_ok_and(|text| !text.0.is_empty()) {
                self.remark_results(check, Some(&check) == checks.last());
            }
            let text = self.end(id, text).await?;
            if !earlier.0.is_empty() && (!text.0.is_empty() || self.profile.has(Difference::ToolResults)) {
                earlier.push_wording(",\n");
            }
            earlier.append(text.clone());
            if !text.0.is_empty() {
                results.push(Results { check, text });
            }
        }
        Ok(results)
    }

    /// Results are treated as their check's own text: they get its prefix, and are searched for placeholders.
    pub(super) fn results_as_prompt(&mut self, results: Results<'a>) -> Traced {
        let text = self.with_prefix(results.check, Place::Prompt, |turn| turn.values.fill_data(results.text));
        self.keep_notes();
        text
    }

    async fn run_check(&mut self, step: Step<'a>, check: Prompt<'a>, earlier: Traced) -> Result<Traced, Fault> {
        let mut messages = Vec::new();
        if !earlier.0.is_empty() {
            messages.push(Message { role: Role::Assistant, text: earlier });
        }
        let text = self.check_text(step, check).await?;
        self.log(LogRow::Check(&check.name()), text.to_string());
        messages.push(Message { role: self.role_of(check), text });
        let (event, reply) = self.ask_helper(Purpose::Tools, *check, messages).await?;
        let Some(reply) = reply else { return Ok(self.hole(event)) };
        self.log(LogRow::CheckResponse, response_body(&reply));
        self.show(ShownKind::Debug, reply.text.clone());

        let choice = self.read_choice(check, &reply.text)?;
        let calls = self.calls_in(check, choice);
        self.current().detail = Detail::ToolCheck { calls: calls.clone() };
        let mut results = Vec::new();
        for call in calls {
            if call.args.is_none() {
                self.remark_call_without_args(check, &call.tool);
            }
            if call.args.is_some() || !self.profile.has(Difference::ToolArgs) {
                results.push(self.run_tool(&call, true).await?);
            }
        }
        Ok(Traced::join(results, ",\n"))
    }

    async fn check_text(&mut self, step: Step<'a>, check: Prompt<'a>) -> Result<Traced, Fault> {
        let mut own = self.build_prompt(check, Place::Prompt).await?.1;
        if own.0.is_empty() && self.profile.has(Difference::EmptyMessages) {
            own = self.with_prefix(check, Place::Prompt, |_| Traced::default());
        }
        let mut parts = vec![own];
        let appended = step.prompts().filter(|prompt| prompt.flag(Attr::AppendToolCheck) && !prompt.is_tool_check());
        for prompt in appended.collect::<Vec<_>>() {
            parts.push(self.build_prompt(prompt, Place::Prompt).await?.1);
        }
        let labels = self.labels();
        let apis = self.scope()?.apis_under(self.profile);
        let usage = apis.into_iter().map(|api| Self::verbatim(&self.written(*api, api.text())));
        let usage = Traced::join(usage.filter(|line| !line.is_blank()), "\n");
        if !usage.is_blank() {
            parts.push(Traced::join([Traced::new(labels.tools, Origin::Wording), usage], ""));
        }
        let mut ending = Traced::new(format!("{}\n{}", self.time_line(), labels.input), Origin::Wording);
        ending.push(&self.input.message, Origin::User);
        parts.push(ending);
        Ok(Traced::join(parts.into_iter().filter(|part| !part.0.is_empty()), "\n\n"))
    }

    /// The object, or array of objects, in a check's reply.
    fn read_choice(&mut self, check: Prompt<'a>, reply: &str) -> Result<Value, Fault> {
        let names_tools = |value: &Value| match value {
            Value::Array(items) => !items.is_empty() && items.iter().all(|item| item.get("tool").is_some()),
            other => other.get("tool").is_some(),
        };
        let is_objects = |value: &Value| value.as_array().is_none_or(|items| items.iter().all(Value::is_object));
        let is_strict = self.profile.has(Difference::ToolJson);
        let as_library = self.read_as_library(reply).filter(is_objects);
        if is_strict && let Some(choice) = as_library {
            return Ok(choice);
        }

        let found = match self.find_json(reply, names_tools) {
            Err(NoJson::Absent) => self.find_json(reply, is_objects),
            found => found,
        };
        let name = check.name();
        let context = || msg!("无法读取 {name} 的工具选择", "The choice of tools for {name} cannot be read");
        let choice = found.map_err(|absent| Fault::from(absent).within(context()))?;
        if as_library.is_none() {
            let reason = self.remark_unreadable_choice(check);
            if is_strict {
                return Err(Fault::new("wrapped-json", context().because(&reason)));
            }
        }
        Ok(choice)
    }

    /// Without those of `none`.
    fn calls_in(&mut self, check: Prompt<'a>, choice: Value) -> Vec<ToolCall> {
        let items = if let Value::Array(items) = choice { items } else { vec![choice] };
        let mut calls = Vec::new();
        for item in items {
            let tool = self.profile.trimmed(item.get("tool").and_then(Value::as_str).unwrap_or_default());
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
        calls
    }
}
