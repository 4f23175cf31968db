//! Actions: what a step hands to one, and the text that one gives a prompt.

use crate::effect::{ActionRequest, Effect, Output};
use crate::event::{EventId, Finding};
use crate::filing::LogRow;
use crate::java;
use crate::record::ActionRun;
use crate::text::Traced;
use crate::turn::{Turn, fault_of, undeclared};
use md5::Md5;
use mode_syntax::{Action, Attr, Difference, Fault, Step, fault, msg};
use serde_json::json;
use sha2::{Digest, Sha256};

impl<'a> Turn<'a> {
    fn action_named(&self, name: &str) -> Result<Action<'a>, Fault> {
        self.scope()?.action(name).ok_or_else(|| undeclared("action", name))
    }

    /// A step asks for this first, so that an undeclared action costs no call.
    pub(super) fn action_of(&self, step: Step<'a>) -> Result<Option<Action<'a>>, Fault> {
        step.value(Attr::Action).map(|name| self.action_named(&name)).transpose()
    }

    /// A step without prompts hands its action the text of `actionSqlRef`, once for each distinct text.
    pub(super) async fn export(&mut self, step: Step<'a>, action: Action<'a>) -> Result<(), Fault> {
        let input = match step.given(Attr::ActionSqlRef) {
            Some(_) => self.queried_input(step).await?,
            None => self.without_text(step).map(|()| Some(String::new()))?,
        };
        let Some(input) = input else { return Ok(()) };
        let digest = hex::encode(Sha256::digest(format!("{}\n{input}", action.name())));
        if !self.chat.exported.contains(&digest) {
            let source_md5 = hex::encode_upper(Md5::digest(&input));
            self.hand_over(action, input, Some(source_md5)).await?;
            self.chat.exported.push(digest);
        }
        Ok(())
    }

    /// Fails, if the profile does when a step without prompts has no text for its action.
    fn without_text(&mut self, step: Step<'a>) -> Result<(), Fault> {
        if !step.has_prompts() {
            self.remark_empty_export(step);
        }
        if !self.profile.has(Difference::Promptless) {
            return Ok(());
        }
        let name = step.name();
        Err(fault!(
            "nothing-to-export",
            "步骤 {name} 没有可交给动作的文本：它需要一个有结果的 actionSqlRef",
            "The step {name} has no text for its action: it needs an actionSqlRef that gives some"
        ))
    }

    /// The `full_text` of every row, joined with nothing between. Nothing if there is no text to hand over.
    pub(super) async fn queried_input(&mut self, step: Step<'a>) -> Result<Option<String>, Fault> {
        let Some(name) = step.value(Attr::ActionSqlRef) else { return Ok(Some(String::new())) };
        let (_, Some(result)) = self.run_query(&name).await? else { return Ok(None) };
        let rows = result.rows;
        let column = (rows.column("full_text")).ok_or_else(|| {
            fault!("no-full-text", "查询 {name} 没有 full_text 列", "The query {name} has no full_text column")
        })?;
        let text: String = rows.rows.iter().filter_map(|row| row.get(column)).map(ToString::to_string).collect();
        if text.is_empty() {
            self.without_text(step)?;
            let message =
                msg!("{name} 没有返回任何文本，动作未运行。", "{name} gave no text, so the action did not run.");
            self.record(Finding::new("nothing-to-export", message, self.attribute_loc(*step, Attr::ActionSqlRef)));
        }
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    /// `source_md5` is what the library's record of an export knows its text by.
    pub(super) async fn hand_over(
        &mut self,
        action: Action<'a>,
        input: String,
        source_md5: Option<String>,
    ) -> Result<(), Fault> {
        let (event, output) = self.perform_action(action, Some(input.clone())).await?;
        self.outcome.actions.push(ActionRun { name: action.name().into(), input, event });
        // With no stand-in, having recorded the input is all there is to do.
        let result = if let Output::Action(_) | Output::Missing(_) | Output::Hole = output {
            let row = source_md5.map_or(json!({"RST": true}), |md5| json!({"RST": true, "source_md5": md5}));
            self.log(LogRow::ActionResult, java::write_json(&row));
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
        let was_in_action = std::mem::replace(&mut self.values.is_in_action, true);
        let performed = self.perform(Effect::Action(request), Some(*action), Vec::new()).await;
        self.values.is_in_action = was_in_action;
        performed
    }
}
