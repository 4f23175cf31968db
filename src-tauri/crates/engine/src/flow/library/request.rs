//! The order in which the library puts a request together.

use crate::effect::Message;
use crate::flow::request::Draft;
use crate::flow::tool_check::Pass;
use crate::text::{Origin, Traced};
use crate::turn::Turn;
use crate::values::Place;
use crate::wording::{CURRENT_INPUT, EARLIER_INPUTS};
use mode_syntax::{Attr, Fault, Source, Step};

impl<'a> Turn<'a> {
    /// The history, on an old chat the results of a first pass of checks, the prompts that the history lacks, the last
    /// check's results of a second pass, and the user's message.
    pub(super) async fn library_request(&mut self, step: Step<'a>) -> Result<Draft<'a>, Fault> {
        let mut draft = self.draft(step)?;
        let last_check = step.prompts().rfind(|prompt| prompt.is_tool_check());
        if let Some(check) = last_check.filter(|_| self.has_history) {
            self.remark_tools_twice(check);
            for results in self.check_tools(step, Pass::First).await? {
                let text = Traced::join([Self::verbatim(&self.prefix_of(results.check)), results.text], "");
                draft.messages.push(Message { role: self.role_of(results.check), text });
            }
        }
        let results = self.check_tools(step, Pass::Final).await?.pop();
        let results = results.filter(|results| Some(results.check) == last_check && self.is_selected(results.check));

        for prompt in step.prompts().collect::<Vec<_>>() {
            if !prompt.is_tool_check() {
                self.add_prompt(&mut draft, prompt).await?;
            } else if !matches!(prompt.source(), Source::Text)
                && self.is_selected(prompt)
                && !self.is_in_history(&draft, prompt)
            {
                // A check is built here like any other prompt, though its text is not sent.
                self.remark_repeated_fetch(prompt);
                self.build_prompt(prompt, Place::Prompt).await?;
            }
        }
        if let Some(results) = results {
            let check = results.check;
            let text = self.results_as_prompt(results);
            if self.is_in_history(&draft, check) {
                let reason = self.remark_earlier_results(check);
                self.leave_out(&mut draft, check, &text.to_string(), reason);
            } else {
                self.add_tool_results(&mut draft, check, Message { role: self.role_of(check), text });
            }
        }
        self.remark_step_api(step);
        if !self.input.message.is_empty() {
            let folds = step.flag(Attr::MultiOnlyUserMsg) && self.chat.parent_id.is_some();
            self.add_user_message(&mut draft, if folds { self.folded_inputs() } else { Traced::default() });
        }
        Ok(draft)
    }

    /// The earlier inputs, as they are listed in front of a child chat's message.
    fn folded_inputs(&self) -> Traced {
        let own = self.chat.messages.iter().filter(|message| message.by_user);
        let own = own.map(|message| {
            let input = message.text.rsplit(CURRENT_INPUT).next().unwrap_or_default();
            Traced::new(input, Origin::History { turn: message.turn, event: message.event })
        });
        let mut earlier: Vec<Traced> = self.parent_inputs().chain(own).collect();
        earlier.dedup_by_key(|input| input.to_string());
        let mut text = Traced::default();
        for (index, input) in earlier.into_iter().enumerate() {
            text.push_wording(format!("{}第{}轮用户输入：", if index == 0 { EARLIER_INPUTS } else { "" }, index + 1));
            text.append(input);
            text.push_wording("\n");
        }
        if !text.0.is_empty() {
            text.push_wording(CURRENT_INPUT);
        }
        text
    }
}
