//! Actions: what a step hands to one, and the text that one gives a prompt.

use crate::effect::{ActionRequest, Effect, ModelReply, Output};
use crate::event::{EventId, Finding};
use crate::record::ActionRun;
use crate::text::Traced;
use crate::turn::{Turn, fault_of, undeclared};
use mode_syntax::PlannedStep as Plan;
use mode_syntax::{Action, Attr, Difference, Fault, Step, fault, msg};
use serde_json::json;
use sha2::{Digest, Sha256};

const INPUT: Difference = Difference::ActionInput;

impl<'a> Turn<'a> {
    pub(super) fn action_named(&self, name: &str) -> Result<Action<'a>, Fault> {
        self.scope()?.action(name).ok_or_else(|| undeclared("action", name))
    }

    /// A step without prompts hands its action the text of `actionSqlRef`, once for each distinct text.
    pub(super) async fn export(&mut self, step: Step<'a>) -> Result<(), Fault> {
        let Some(name) = step.value(Attr::Action) else { return Ok(()) };
        let action = self.action_named(&name)?;
        let Some(input) = self.queried_input(step).await? else { return Ok(()) };
        let digest = hex::encode(Sha256::digest(format!("{}\n{input}", action.name())));
        if !self.chat.exported.contains(&digest) {
            self.hand_over(action, input).await?;
            self.chat.exported.push(digest);
        }
        Ok(())
    }

    pub(super) async fn act_on_reply(&mut self, plan: Plan<'a>, reply: &ModelReply) -> Result<(), Fault> {
        let step = plan.step;
        let Some(name) = step.value(Attr::Action) else { return Ok(()) };
        let action = self.action_named(&name)?;
        let has_query = step.given(Attr::ActionSqlRef).is_some();
        if has_query {
            let message = msg!(
                "步骤有提示词时，库不使用 actionSqlRef。",
                "The library ignores actionSqlRef on a step with prompts."
            );
            self.library_loses(INPUT, "action-query-ignored", message, self.attribute_loc(*step, Attr::ActionSqlRef));
        }
        if !step.streams() {
            let message = msg!(
                "非流式时，库交给动作的是服务商的整个响应体，而不是回复文本。",
                "Unstreamed, the library hands the action the provider's whole response body, not the reply's text."
            );
            self.library_loses(INPUT, "action-gets-body", message, self.attribute_loc(*step, Attr::Stream));
        }
        let input = match !self.profile.has(Difference::ActionInput) {
            true if has_query => self.queried_input(step).await?,
            // A scripted reply has no body, so it gets the least that an OpenAI one would have.
            false if !plan.reads_stream => Some(reply.body.clone().unwrap_or_else(|| {
                json!({"choices": [{"message": {"role": "assistant", "content": reply.text}}]}).to_string()
            })),
            _ => Some(reply.text.clone()),
        };
        match input {
            Some(input) => self.hand_over(action, input).await,
            None => Ok(()),
        }
    }

    /// The `full_text` of every row, joined with nothing between. Nothing if there is no text to hand over.
    async fn queried_input(&mut self, step: Step<'a>) -> Result<Option<String>, Fault> {
        let Some(name) = step.value(Attr::ActionSqlRef) else { return Ok(Some(String::new())) };
        let (_, Some(rows)) = self.run_query(&name).await? else { return Ok(None) };
        let column = (rows.column("full_text")).ok_or_else(|| {
            fault!("no-full-text", "查询 {name} 没有 full_text 列", "The query {name} has no full_text column")
        })?;
        let text: String = rows.rows.iter().filter_map(|row| row.get(column)).map(ToString::to_string).collect();
        if text.is_empty() {
            let message =
                msg!("{name} 没有返回任何文本，动作未运行。", "{name} gave no text, so the action did not run.");
            self.record(Finding::new("nothing-to-export", message, self.attribute_loc(*step, Attr::ActionSqlRef)));
        }
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    async fn hand_over(&mut self, action: Action<'a>, input: String) -> Result<(), Fault> {
        let (event, output) = self.perform_action(action, Some(input.clone())).await?;
        self.outcome.actions.push(ActionRun { name: action.name().into(), input, event });
        // With no stand-in, having recorded the input is all there is to do.
        let result = if let Output::Action(_) | Output::Missing(_) | Output::Hole = output {
            Ok(())
        } else {
            Err(fault_of(output))
        };
        self.end(event, result).await
    }

    pub(super) async fn action_text(&mut self, name: &str) -> Result<Traced, Fault> {
        let action = self.action_named(name)?;
        let (event, output) = self.perform_action(action, None).await?;
        let result = match output {
            Output::Action(result) => Ok(result.text),
            Output::Hole => Ok(self.hole(event)),
            Output::Missing(fault) => {
                let message = msg!("这条提示词是空的", "The prompt is left empty").because(&fault.message);
                self.record(Finding::new("no-stand-in", message, self.tag_loc(*action)));
                Ok(Traced::default())
            }
            other => Err(fault_of(other)),
        };
        self.end(event, result).await
    }

    async fn perform_action(&mut self, action: Action<'a>, input: Option<String>) -> Result<(EventId, Output), Fault> {
        let request = ActionRequest {
            name: action.name().into(),
            class: action.value(Attr::Class).unwrap_or_default().into(),
            input,
            params: self.values.parameters(),
            provider: action.value(Attr::AiProvider).map(String::from),
            model: action.value(Attr::AiModel).map(String::from),
        };
        self.perform(Effect::Action(request), Some(*action), Vec::new()).await
    }
}
